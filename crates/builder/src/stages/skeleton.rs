use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tenon_workflow::{Figure, MAX_DEPTH, Origin, PlanKind, PlanStep};
use ts_rs::TS;

use super::{Requirement, free_id};

/// The control blocks, with a slot for each action.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Skeleton {
    pub blocks: Vec<SkeletonBlock>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SkeletonBlock {
    /// The place of the action with this id.
    Slot {
        id: String,
    },
    ForEach {
        id: String,
        words: String,
        body: Vec<SkeletonBlock>,
    },
    While {
        id: String,
        words: String,
        body: Vec<SkeletonBlock>,
    },
    If {
        id: String,
        words: String,
        then: Vec<SkeletonBlock>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        else_if: Vec<Case>,
        otherwise: Vec<SkeletonBlock>,
    },
    Parallel {
        id: String,
        words: String,
        lanes: Vec<Vec<SkeletonBlock>>,
    },
    Try {
        id: String,
        words: String,
        body: Vec<SkeletonBlock>,
        catch: Vec<SkeletonBlock>,
    },
}

/// A further branch of an if.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Case {
    pub words: String,
    pub then: Vec<SkeletonBlock>,
}

impl SkeletonBlock {
    pub fn id(&self) -> &str {
        let (Self::Slot { id }
        | Self::ForEach { id, .. }
        | Self::While { id, .. }
        | Self::If { id, .. }
        | Self::Parallel { id, .. }
        | Self::Try { id, .. }) = self;
        id
    }

    /// A slot has none: its action has.
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::Slot { .. } => None,
            Self::ForEach { words, .. }
            | Self::While { words, .. }
            | Self::If { words, .. }
            | Self::Parallel { words, .. }
            | Self::Try { words, .. } => Some(words),
        }
    }

    /// The keys of its conditions in a selection: its id, then `if1.2` and so on.
    pub fn condition_keys(&self) -> Vec<String> {
        match self {
            Self::While { id, .. } => vec![id.clone()],
            Self::If { id, else_if, .. } => {
                (0..=else_if.len()).map(|place| condition_key(id, place)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What the ids of its kind begin with. A slot has its action's id.
    pub(crate) fn prefix(&self) -> Option<&'static str> {
        match self {
            Self::Slot { .. } => None,
            Self::ForEach { .. } => Some("each"),
            Self::While { .. } => Some("while"),
            Self::If { .. } => Some("if"),
            Self::Parallel { .. } => Some("parallel"),
            Self::Try { .. } => Some("try"),
        }
    }

    fn children(&self) -> Vec<&SkeletonBlock> {
        match self {
            Self::Slot { .. } => Vec::new(),
            Self::ForEach { body, .. } | Self::While { body, .. } => body.iter().collect(),
            Self::If { then, else_if, otherwise, .. } => {
                let cases = else_if.iter().flat_map(|case| &case.then);
                then.iter().chain(cases).chain(otherwise).collect()
            }
            Self::Parallel { lanes, .. } => lanes.iter().flatten().collect(),
            Self::Try { body, catch, .. } => body.iter().chain(catch).collect(),
        }
    }

    /// Gives each control block, in reading order, the id that `name` has for it.
    fn rename(&mut self, name: &mut dyn FnMut(&SkeletonBlock, &'static str) -> String) {
        let Some(new) = self.prefix().map(|prefix| name(self, prefix)) else { return };
        let (Self::Slot { id }
        | Self::ForEach { id, .. }
        | Self::While { id, .. }
        | Self::If { id, .. }
        | Self::Parallel { id, .. }
        | Self::Try { id, .. }) = self;
        *id = new;
        self.bodies_mut().into_iter().flatten().for_each(|child| child.rename(name));
    }

    /// The lists of blocks directly inside this one, in reading order.
    pub(crate) fn bodies_mut(&mut self) -> Vec<&mut Vec<SkeletonBlock>> {
        match self {
            Self::Slot { .. } => Vec::new(),
            Self::ForEach { body, .. } | Self::While { body, .. } => vec![body],
            Self::If { then, else_if, otherwise, .. } => {
                let cases = else_if.iter_mut().map(|case| &mut case.then);
                [then].into_iter().chain(cases).chain([otherwise]).collect()
            }
            Self::Parallel { lanes, .. } => lanes.iter_mut().collect(),
            Self::Try { body, catch, .. } => vec![body, catch],
        }
    }

    pub(crate) fn slots(&self) -> HashSet<&str> {
        match self {
            Self::Slot { id } => [id.as_str()].into(),
            _ => self.children().into_iter().flat_map(Self::slots).collect(),
        }
    }
}

pub(super) fn condition_key(id: &str, place: usize) -> String {
    if place == 0 { id.to_owned() } else { format!("{id}.{}", place + 1) }
}

impl Skeleton {
    /// Numbers the control blocks, and checks that every action has exactly one place.
    pub fn new(mut blocks: Vec<SkeletonBlock>, requirement: &Requirement) -> Result<Self, String> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut number = |_: &SkeletonBlock, prefix: &'static str| {
            format!("{prefix}{}", counts.entry(prefix).and_modify(|n| *n += 1).or_insert(1))
        };
        blocks.iter_mut().for_each(|block| block.rename(&mut number));
        let skeleton = Self { blocks };
        let mut placed = Vec::new();
        for (depth, block) in skeleton.walk() {
            match block {
                SkeletonBlock::Slot { id } if requirement.action(id).is_none() => {
                    return Err(format!("there is no action \"{id}\""));
                }
                SkeletonBlock::Slot { id } if placed.contains(&id) => {
                    return Err(format!("{id} stands twice; put a shared action after the block"));
                }
                SkeletonBlock::Slot { id } => placed.push(id),
                _ if depth == MAX_DEPTH => return Err("the blocks are nested too deep".to_owned()),
                _ if block.children().is_empty() => return Err("a block is empty".to_owned()),
                _ => {}
            }
        }
        match requirement.actions.iter().find(|action| !placed.contains(&&action.id)) {
            Some(action) => Err(format!("{} has no place", action.id)),
            None => Ok(skeleton),
        }
    }

    /// The shape of a plan's steps, with a slot for each node.
    pub(crate) fn of(steps: &[PlanStep]) -> Self {
        let inner = |steps: &[PlanStep]| Self::of(steps).blocks;
        let block = |step: &PlanStep| {
            let (id, words) = (step.id.clone(), step.words.clone());
            match &step.kind {
                PlanKind::Node { .. } => SkeletonBlock::Slot { id },
                PlanKind::ForEach { body, .. } => {
                    SkeletonBlock::ForEach { id, words, body: inner(body) }
                }
                PlanKind::While { body, .. } => {
                    SkeletonBlock::While { id, words, body: inner(body) }
                }
                PlanKind::If { branches, otherwise } => {
                    let mut cases = branches
                        .iter()
                        .map(|it| Case { words: it.condition.clone(), then: inner(&it.steps) });
                    let then = cases.next().map(|case| case.then).unwrap_or_default();
                    let (else_if, otherwise) = (cases.collect(), inner(otherwise));
                    SkeletonBlock::If { id, words, then, else_if, otherwise }
                }
                PlanKind::Parallel { lanes } => SkeletonBlock::Parallel {
                    id,
                    words,
                    lanes: lanes.iter().map(|it| inner(it)).collect(),
                },
                PlanKind::Try { body, catch } => {
                    SkeletonBlock::Try { id, words, body: inner(body), catch: inner(catch) }
                }
            }
        };
        Self { blocks: steps.iter().map(block).collect() }
    }

    /// Every block in reading order, with how many blocks it lies in.
    pub fn walk(&self) -> Vec<(usize, &SkeletonBlock)> {
        let mut found = Vec::new();
        let mut waiting: Vec<_> = self.blocks.iter().rev().map(|block| (0, block)).collect();
        while let Some((depth, block)) = waiting.pop() {
            found.push((depth, block));
            waiting.extend(block.children().into_iter().rev().map(|child| (depth + 1, child)));
        }
        found
    }

    /// Calls `edit` with each block's id, the place of a branch in it, and the words there.
    pub(crate) fn edit_words(&mut self, edit: &mut dyn FnMut(&str, usize, &mut String)) {
        let mut waiting: Vec<&mut SkeletonBlock> = self.blocks.iter_mut().collect();
        while let Some(block) = waiting.pop() {
            match &mut *block {
                SkeletonBlock::Slot { .. } => {}
                SkeletonBlock::If { id, words, else_if, .. } => {
                    let all = [words].into_iter().chain(else_if.iter_mut().map(|it| &mut it.words));
                    all.enumerate().for_each(|(place, words)| edit(id, place, words));
                }
                SkeletonBlock::ForEach { id, words, .. }
                | SkeletonBlock::While { id, words, .. }
                | SkeletonBlock::Parallel { id, words, .. }
                | SkeletonBlock::Try { id, words, .. } => edit(id, 0, words),
            }
            waiting.extend(block.bodies_mut().into_iter().flatten());
        }
    }

    /// The kinds of its control blocks in reading order, which is the flow that a user confirms.
    pub(crate) fn outline(&self) -> Vec<&'static str> {
        self.walk().into_iter().filter_map(|(_, block)| block.prefix()).collect()
    }

    /// A block takes the id of the `earlier` one of its kind that held one of its actions, or
    /// else of one whose actions are all gone.
    pub(crate) fn keep_ids(&mut self, earlier: &Self) {
        let mut unclaimed: Vec<&SkeletonBlock> =
            earlier.walk().into_iter().map(|(_, it)| it).collect();
        let mut taken: Vec<String> = unclaimed.iter().map(|it| it.id().to_owned()).collect();
        let own = self.clone();
        let kept: HashSet<&str> = own.blocks.iter().flat_map(SkeletonBlock::slots).collect();
        let mut name = |block: &SkeletonBlock, prefix: &'static str| {
            let is_same = |old: &&SkeletonBlock| {
                old.prefix() == Some(prefix) && !old.slots().is_disjoint(&block.slots())
            };
            let of_its_kind = |old: &&SkeletonBlock| {
                old.prefix() == Some(prefix) && old.slots().is_disjoint(&kept)
            };
            match unclaimed.iter().position(is_same).or(unclaimed.iter().position(of_its_kind)) {
                Some(place) => unclaimed.remove(place).id().to_owned(),
                None => free_id(prefix, &mut taken),
            }
        };
        self.blocks.iter_mut().for_each(|block| block.rename(&mut name));
    }

    pub(crate) fn figures(&self, requirement: &Requirement) -> Vec<Figure> {
        figures(&self.blocks, requirement)
    }
}

fn figures(blocks: &[SkeletonBlock], requirement: &Requirement) -> Vec<Figure> {
    let inner = |blocks: &[SkeletonBlock]| figures(blocks, requirement);
    let figure = |block: &SkeletonBlock| {
        let figure = match block {
            SkeletonBlock::Slot { id } => {
                return requirement.action(id).map(|action| action.figure());
            }
            SkeletonBlock::If { id, words, then, else_if, otherwise } => {
                let mut branches = vec![(Some(words.clone()), inner(then))];
                branches.extend(else_if.iter().map(|it| (Some(it.words.clone()), inner(&it.then))));
                branches.push((None, inner(otherwise)));
                return Some(Figure::branches(id, branches));
            }
            SkeletonBlock::ForEach { id, body, .. } => Figure::for_each(id, inner(body)),
            SkeletonBlock::While { id, body, .. } => Figure::repeat(id, inner(body)),
            SkeletonBlock::Parallel { id, lanes, .. } => {
                Figure::lanes(id, lanes.iter().map(|it| inner(it)))
            }
            SkeletonBlock::Try { id, body, catch, .. } => {
                Figure::attempt(id, inner(body), inner(catch))
            }
        };
        let origin = block.words().map(|words| Origin::Asked { words: words.to_owned() });
        Some(Figure { origin, ..figure })
    };
    blocks.iter().filter_map(figure).collect()
}
