use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tenon_workflow::{Argument, Arguments, Catalog, Plan, PlanBranch, PlanKind, PlanStep, enrich};

use super::{Block, Requirement, Skeleton, ThingRole};

/// A node for each slot, with the arguments that the request fixes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// A slot may take several nodes, which run in this order.
    pub steps: Vec<Pick>,
    /// What each loop goes over, where the request says so.
    pub loops: IndexMap<String, Option<Argument>>,
    /// Which of its folder's files each loop takes, as arguments of the node that lists them.
    pub only: IndexMap<String, Arguments>,
    /// The expression of each if.
    pub conditions: IndexMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    pub slot: String,
    pub node: String,
    #[serde(default)]
    pub arguments: Arguments,
}

impl Selection {
    /// The three stages as one plan.
    pub fn plan(&self, requirement: &Requirement, skeleton: &Skeleton) -> Plan {
        Plan {
            name: requirement.title.clone(),
            trigger: None,
            inputs: Vec::new(),
 outputs: None,
            steps: self.fill(&skeleton.blocks, requirement),
        }
    }

    /// Why this selection can't be shown to the user. Whatever passes compiles to a valid canvas.
    pub fn check(
        &self,
        requirement: &Requirement,
        skeleton: &Skeleton,
        catalog: &dyn Catalog,
    ) -> Result<(), String> {
        let blocks: Vec<&Block> = skeleton.walk().into_iter().map(|(_, block)| block).collect();
        let mut faults = Vec::new();
        for block in &blocks {
            match block {
                Block::Slot { id } if self.steps.iter().all(|pick| pick.slot != *id) => {
                    faults.push(format!("{id} has no node."));
                }
                Block::If { id, .. } if !self.conditions.contains_key(id) => {
                    faults.push(format!("{id} has no condition."));
                }
                _ => {}
            }
        }
        let block = |id: &str| blocks.iter().copied().find(|block| block.id() == id);
        let slots = self.steps.iter().map(|pick| &pick.slot);
        let strays = (slots.filter(|id| !matches!(block(id), Some(Block::Slot { .. }))))
            .chain(
                self.loops
                    .keys()
                    .chain(self.only.keys())
                    .filter(|id| !matches!(block(id), Some(Block::ForEach { .. }))),
            )
            .chain(
                self.conditions.keys().filter(|id| !matches!(block(id), Some(Block::If { .. }))),
            );
        faults.extend(strays.map(|id| format!("The skeleton has no such place as \"{id}\".")));

        if faults.is_empty() {
            let problems = enrich(&self.plan(requirement, skeleton), catalog).err();
            faults.extend(problems.map(|problems| problems.to_string()));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
    }

    /// A path of the requirement that no step takes.
    pub(crate) fn unused_path<'r>(&self, requirement: &'r Requirement) -> Option<&'r str> {
        let arguments = self.steps.iter().flat_map(|pick| pick.arguments.values());
        let texts: Vec<String> = (arguments.chain(self.loops.values().flatten()))
            .map(|argument| match argument {
                Argument::Expression { expression: text }
                | Argument::Template { template: text } => text.clone(),
                Argument::Constant(value) => {
                    value.as_str().map_or_else(|| value.to_string(), Into::into)
                }
            })
            .collect();
        // A path may be given in parts, such as a folder and a name.
        let is_used = |path: &str| {
            path.split(['/', '\\']).all(|part| texts.iter().any(|text| text.contains(part)))
        };
        let paths =
            requirement.paths(ThingRole::Source).chain(requirement.paths(ThingRole::Target));
        paths.into_iter().find(|path| !is_used(path))
    }

    fn fill(&self, blocks: &[Block], requirement: &Requirement) -> Vec<PlanStep> {
        let mut steps = Vec::new();
        for block in blocks {
            match block {
                Block::Slot { id } => {
                    let words = requirement.action(id).map_or("", |action| &action.words);
                    let picks = self.steps.iter().filter(|pick| pick.slot == *id);
                    for (number, Pick { node, arguments, .. }) in (1..).zip(picks.cloned()) {
                        let id = if number == 1 { id.clone() } else { format!("{id}_{number}") };
                        steps.push(PlanStep::new(&id, words, PlanKind::Node { node, arguments }));
                    }
                }
                Block::ForEach { id, words, body } => {
                    let kind = PlanKind::ForEach {
                        over: self.loops.get(id).cloned().flatten(),
                        only: self.only.get(id).cloned().unwrap_or_default(),
                        batch: None,
                        keep_going: false,
                        body: self.fill(body, requirement),
                        collect: Arguments::new(),
                    };
                    steps.push(PlanStep::new(id, words, kind));
                }
                Block::If { id, words, then, otherwise } => {
                    let condition = self.conditions.get(id).cloned().unwrap_or_default();
                    let branches =
                        vec![PlanBranch { condition, steps: self.fill(then, requirement) }];
                    let otherwise = self.fill(otherwise, requirement);
                    steps.push(PlanStep::new(id, words, PlanKind::If { branches, otherwise }));
                }
            }
        }
        steps
    }
}
