use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tenon_workflow::{
    Argument, Arguments, Catalog, Field, Formula, NEW_FILE, Plan, PlanBranch, PlanKind, PlanStep,
    Policy, START, as_schema, enrich,
};

use super::skeleton::condition_key;
use super::{Action, Requirement, Skeleton, SkeletonBlock, watching};

/// The passes of a while whose request sets no limit.
const MAX_PASSES: u32 = 100;

/// A node for each slot, with the arguments that the request fixes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// A slot may take several nodes, which run in this order.
    pub steps: Vec<Pick>,
    /// What each loop goes over, where the request says so.
    #[serde(skip_serializing_if = "is_default")]
    pub loops: IndexMap<String, Option<Argument>>,
    /// Which of its folder's files each loop takes, as arguments of the node that lists them.
    #[serde(skip_serializing_if = "is_default")]
    pub only: IndexMap<String, Arguments>,
    /// The expressions of ifs and whiles, by [`SkeletonBlock::condition_keys`].
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: IndexMap<String, String>,
    /// By the id of a step or a block.
    #[serde(skip_serializing_if = "is_default")]
    pub details: IndexMap<String, Details>,
    /// Inputs that formulas read as `start.NAME`.
    #[serde(with = "as_schema", skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Field>,
    /// See [`Plan::outputs`].
    #[serde(skip_serializing_if = "is_default")]
    pub outputs: Option<Arguments>,
    /// Takes the skeleton's place where the nodes need another shape. Its slots are steps' ids.
    #[serde(skip_serializing_if = "is_default")]
    pub flow: Option<Skeleton>,
    /// The plan as the model wrote it, for it to revise. A change by hand takes it away.
    #[serde(skip_serializing_if = "is_default")]
    pub notation: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    pub slot: String,
    pub node: String,
    #[serde(default)]
    pub arguments: Arguments,
}

/// What few steps have. See [`PlanStep`] and [`PlanKind`] for the fields that are named as there.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Details {
    #[serde(skip_serializing_if = "is_default")]
    pub batch: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub keep_going: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub collect: Arguments,
    #[serde(skip_serializing_if = "is_default")]
    pub state: Arguments,
    #[serde(skip_serializing_if = "is_default")]
    pub next: Arguments,
    #[serde(skip_serializing_if = "is_default")]
    pub max_passes: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub policy: Policy,
    #[serde(skip_serializing_if = "is_default")]
    pub results: Vec<Arguments>,
    #[serde(skip_serializing_if = "is_default")]
    pub added: bool,
    /// For a step that no action stands for: the words that asked for it.
    #[serde(skip_serializing_if = "is_default")]
    pub words: Option<String>,
    /// Further actions that this step does.
    #[serde(skip_serializing_if = "is_default")]
    pub also: Vec<String>,
    /// Where no node fits: what the Coder's code for this step has to do.
    #[serde(skip_serializing_if = "is_default")]
    pub task: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Selection {
    /// The input of a node that holds a script, which only the Coder writes.
    pub(crate) const CODE: &str = "code";

    /// The three stages as one plan.
    pub fn plan(&self, requirement: &Requirement, skeleton: &Skeleton) -> Plan {
        let mut plan = self.as_written(requirement, skeleton);
        let takes_new_file = self.inputs.iter().any(|input| input.name == NEW_FILE);
        if let Some(trigger) = requirement.trigger.as_ref().filter(|_| !takes_new_file) {
            watching::apply(trigger, &mut plan);
        }
        plan
    }

    /// The plan before its steps are fitted to a watched folder.
    pub(crate) fn as_written(&self, requirement: &Requirement, skeleton: &Skeleton) -> Plan {
        let mut plan = Plan {
            name: requirement.title.clone(),
            trigger: requirement.trigger.clone(),
            inputs: self.inputs.clone(),
            steps: self.fill(&self.flow.as_ref().unwrap_or(skeleton).blocks, requirement),
            outputs: None,
        };
        // An output goes with the step that gave it.
        let ids: Vec<&str> = plan.all_steps().into_iter().map(|step| step.id.as_str()).collect();
        let is_there = |output: &Argument| {
            let roots = match output {
                Argument::Expression { expression } => Formula::Expression(expression).roots(),
                Argument::Template { template } => Formula::Template(template).roots(),
                Argument::Constant(_) => return true,
            };
            roots.iter().all(|root| root == START || ids.contains(&root.as_str()))
        };
        let mut outputs = self.outputs.clone();
        outputs.iter_mut().for_each(|outputs| outputs.retain(|_, output| is_there(output)));
        plan.outputs = outputs;
        plan
    }

    /// The selection that gives `plan` again. It has a flow only if the skeleton won't do.
    pub fn of(plan: &Plan, requirement: &Requirement, skeleton: &Skeleton) -> Self {
        let (inputs, outputs) = (plan.inputs.clone(), plan.outputs.clone());
        let mut own = Self { inputs, outputs, ..Self::default() };
        plan.all_steps().into_iter().for_each(|step| own.take(step, requirement));
        let mut slotted = own.clone();
        for pick in &mut slotted.steps {
            pick.slot = requirement.owner(&pick.slot).map_or(&pick.slot, |it| &it.id).clone();
        }
        let is_filled = |action: &Action| slotted.steps.iter().any(|pick| pick.slot == action.id);
        if requirement.actions.iter().all(is_filled)
            && slotted.as_written(requirement, skeleton).steps == plan.steps
        {
            return slotted;
        }
        Self { flow: Some(Skeleton::of(&plan.steps)), ..own }
    }

    /// Which of the picks is behind a step of the plan.
    pub(crate) fn place_of(&self, step: &str) -> Option<usize> {
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        self.steps.iter().position(|pick| {
            let number = counts.entry(&pick.slot).and_modify(|n| *n += 1).or_insert(1);
            step_id(&pick.slot, *number) == step
        })
    }

    pub(crate) fn pick_mut(&mut self, step: &str) -> Option<&mut Pick> {
        self.place_of(step).map(|place| &mut self.steps[place])
    }

    /// Why this selection can't be shown to the user. Whatever passes compiles to a valid canvas.
    pub fn check(
        &self,
        requirement: &Requirement,
        skeleton: &Skeleton,
        catalog: &dyn Catalog,
    ) -> Result<(), String> {
        let flow = self.flow.as_ref().unwrap_or(skeleton);
        let blocks: Vec<&SkeletonBlock> = flow.walk().into_iter().map(|(_, block)| block).collect();
        let keys: Vec<String> = blocks.iter().flat_map(|block| block.condition_keys()).collect();
        let mut faults = Vec::new();
        for block in &blocks {
            if let SkeletonBlock::Slot { id } = block
                && self.steps.iter().all(|pick| pick.slot != *id)
            {
                faults.push(format!("{id} has no node."));
            }
        }
        let open = keys.iter().filter(|key| !self.conditions.contains_key(*key));
        faults.extend(open.map(|key| format!("{key} has no condition.")));

        let block = |id: &str| blocks.iter().copied().find(|block| block.id() == id);
        let slots = self.steps.iter().map(|pick| &pick.slot);
        let loops = self.loops.keys().chain(self.only.keys());
        let strays = (slots.filter(|id| !matches!(block(id), Some(SkeletonBlock::Slot { .. }))))
            .chain(loops.filter(|id| !matches!(block(id), Some(SkeletonBlock::ForEach { .. }))))
            .chain(self.conditions.keys().filter(|key| !keys.contains(key)));
        faults.extend(strays.map(|id| format!("The skeleton has no such place as \"{id}\".")));

        if faults.is_empty() {
            let problems = enrich(&self.plan(requirement, skeleton), catalog).err();
            faults.extend(problems.map(|problems| problems.to_string()));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
    }

    /// A path may be given in parts, such as a folder and a name.
    pub(crate) fn takes(&self, path: &str) -> bool {
        let arguments = self.steps.iter().flat_map(|pick| pick.arguments.values());
        let texts: Vec<String> = (arguments.chain(self.loops.values().flatten()))
            .chain(self.only.values().flat_map(Arguments::values))
            .map(|argument| match argument {
                Argument::Expression { expression: text }
                | Argument::Template { template: text } => text.clone(),
                Argument::Constant(value) => {
                    value.as_str().map_or_else(|| value.to_string(), Into::into)
                }
            })
            .chain(self.inputs.iter().filter_map(|it| Some(it.default.as_ref()?.to_string())))
            .collect();
        path.split(['/', '\\']).all(|part| texts.iter().any(|text| text.contains(part)))
    }

    fn take(&mut self, step: &PlanStep, requirement: &Requirement) {
        let id = &step.id;
        let (policy, results, added) = (step.policy, step.results.clone(), step.added);
        let mut details = Details { policy, results, added, ..Details::default() };
        match &step.kind {
            PlanKind::Node { node, arguments } => {
                let (node, arguments) = (node.clone(), arguments.clone());
                self.steps.push(Pick { slot: id.clone(), node, arguments });
                details.words =
                    (step.words != requirement.words_of(id)).then(|| step.words.clone());
            }
            PlanKind::If { branches, .. } => {
                for (place, branch) in branches.iter().enumerate() {
                    self.conditions.insert(condition_key(id, place), branch.condition.clone());
                }
            }
            PlanKind::ForEach { over, only, batch, keep_going, collect, .. } => {
                self.loops.insert(id.clone(), over.clone());
                self.only.extend((!only.is_empty()).then(|| (id.clone(), only.clone())));
                (details.batch, details.keep_going) = (*batch, *keep_going);
                details.collect = collect.clone();
            }
            PlanKind::While { state, condition, max_passes, next, collect, .. } => {
                self.conditions.insert(id.clone(), condition.clone());
                (details.state, details.next) = (state.clone(), next.clone());
                (details.max_passes, details.collect) = (Some(*max_passes), collect.clone());
            }
            PlanKind::Parallel { .. } | PlanKind::Try { .. } => {}
        }
        self.details.extend((!is_default(&details)).then(|| (id.clone(), details)));
    }

    fn fill(&self, blocks: &[SkeletonBlock], requirement: &Requirement) -> Vec<PlanStep> {
        let inner = |blocks: &[SkeletonBlock]| self.fill(blocks, requirement);
        let details_of = |id: &str| self.details.get(id).cloned().unwrap_or_default();
        let condition = |key: &str| self.conditions.get(key).cloned().unwrap_or_default();
        let step = |id: &str, asking: &str, kind| {
            let Details { policy, results, added, words, .. } = details_of(id);
            let words = words.as_deref().unwrap_or(asking);
            PlanStep { policy, results, added, ..PlanStep::new(id, words, kind) }
        };
        let mut steps = Vec::new();
        for block in blocks {
            let Details { batch, keep_going, collect, state, next, max_passes, .. } =
                details_of(block.id());
            let kind = match block {
                SkeletonBlock::Slot { id } => {
                    let picks = self.steps.iter().filter(|pick| pick.slot == *id);
                    for (number, Pick { node, arguments, .. }) in (1..).zip(picks.cloned()) {
                        let kind = PlanKind::Node { node, arguments };
                        steps.push(step(&step_id(id, number), requirement.words_of(id), kind));
                    }
                    continue;
                }
                SkeletonBlock::ForEach { id, body, .. } => {
                    let over = self.loops.get(id).cloned().flatten();
                    let only = self.only.get(id).cloned().unwrap_or_default();
                    PlanKind::ForEach { over, only, batch, keep_going, body: inner(body), collect }
                }
                SkeletonBlock::While { id, body, .. } => {
                    let (condition, body) = (condition(id), inner(body));
                    let max_passes = max_passes.unwrap_or(MAX_PASSES);
                    PlanKind::While { state, condition, max_passes, body, next, collect }
                }
                SkeletonBlock::If { then, else_if, otherwise, .. } => {
                    let bodies = [then].into_iter().chain(else_if.iter().map(|case| &case.then));
                    let branches =
                        (block.condition_keys().into_iter().zip(bodies)).map(|(key, body)| {
                            PlanBranch { condition: condition(&key), steps: inner(body) }
                        });
                    PlanKind::If { branches: branches.collect(), otherwise: inner(otherwise) }
                }
                SkeletonBlock::Parallel { lanes, .. } => {
                    PlanKind::Parallel { lanes: lanes.iter().map(|lane| inner(lane)).collect() }
                }
                SkeletonBlock::Try { body, catch, .. } => {
                    PlanKind::Try { body: inner(body), catch: inner(catch) }
                }
            };
            steps.push(step(block.id(), block.words().unwrap_or_default(), kind));
        }
        steps
    }
}

fn step_id(slot: &str, number: usize) -> String {
    if number == 1 { slot.to_owned() } else { format!("{slot}_{number}") }
}
