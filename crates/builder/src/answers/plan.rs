//! A selection in the plan notation, with each action's verb as a comment before its calls.

use std::collections::HashMap;

use tenon_notation::ParsedStep;
use tenon_workflow::{
    Argument, Catalog, Effect, Form, NodeRole, Plan, PlanKind, PlanStep, START, enrich,
};

use super::{one_line, unfenced};
use crate::stages::linked_plan;
use crate::{Action, Requirement, Selection, Skeleton, ThingRole};

/// The argument of a code step that says what the Coder is to write.
const TASK: &str = "task";

pub struct PlanText<'a> {
    pub requirement: &'a Requirement,
    pub skeleton: &'a Skeleton,
    pub catalog: &'a dyn Catalog,
    /// The selection that is being changed.
    pub previous: Option<&'a Selection>,
}

impl PlanText<'_> {
    /// It leaves a code step's code as it is written. See [`Self::assign_code`].
    pub fn read(&self, answer: &str) -> Result<Selection, String> {
        let (header, text) = (self.header(), unfenced(answer));
        let mut naming = Naming { text: self, counts: HashMap::new() };
        let whole = format!("{header}{text}");
        let read = tenon_notation::read_naming(&whole, self.catalog, &mut |step| naming.id(step));
        let mut plan = read.map_err(|error| {
            let line = whole.lines().nth(error.line - 1).unwrap_or_default();
            format!("in `{}`, {}", line.trim(), error.message.en)
        })?;
        let done = self.actions_with_code(text);
        if done.is_empty() {
            return Err("it needs each step's comment, followed by that step's calls".to_owned());
        }
        let mut tasks = Vec::new();
        plan.edit(|step| {
            self.tie_to_words(step);
            if let PlanKind::Node { node, arguments } = &mut step.kind
                && self.takes_code(node)
                && let Some(Argument::Constant(task)) = arguments.shift_remove(TASK)
            {
                tasks.extend(task.as_str().map(|task| (step.id.clone(), task.to_owned())));
            }
        });
        if let Some(previous) = self.previous.filter(|it| it.notation.is_none()) {
            plan.outputs = plan.outputs.take().or_else(|| previous.outputs.clone());
            plan.inputs.retain(|input| {
                let is_older = previous.inputs.contains(input);
                !is_older || text.contains(&format!("{START}.{}", input.name))
            });
        }
        let mut selection = Selection::of(&plan, self.requirement, self.skeleton);
        for (step, task) in tasks {
            selection.details.entry(step).or_default().task = Some(task);
        }
        // An action may be no more than a formula, such as a count that is printed.
        let steps = plan.all_steps();
        let has_step = |action: &&Action| {
            steps.iter().any(|it| self.requirement.owner(&it.id) == Some(action))
        };
        let also: Vec<String> =
            done.into_iter().filter(|it| !has_step(it)).map(|it| it.id.clone()).collect();
        if let Some(last) = steps.last().filter(|_| !also.is_empty()) {
            selection.details.entry(last.id.clone()).or_default().also = also;
        }
        selection.check(self.requirement, self.skeleton, self.catalog)?;
        // Without the header, a text that needs one can't stand for the selection.
        selection.notation =
            header.is_empty().then(|| self.with_comments(text, |it| it.verb.clone()));
        Ok(selection)
    }

    /// Only the Coder writes code. A script stays while its task does and it hasn't `failed`.
    pub fn assign_code(&self, selection: &mut Selection, failed: Option<&str>) {
        let plan = selection.as_written(self.requirement, self.skeleton);
        for step in plan.all_steps() {
            let Some(pick) = selection.pick_mut(&step.id).filter(|it| self.takes_code(&it.node))
            else {
                continue;
            };
            let written = pick.arguments.shift_remove(Selection::CODE);
            let code_before = self.previous.and_then(|it| {
                it.steps[it.place_of(&step.id)?].arguments.get(Selection::CODE).cloned()
            });
            let task_before = self.previous.and_then(|it| it.details.get(&step.id)?.task.clone());
            let task = &mut selection.details.entry(step.id.clone()).or_default().task;
            let is_copied = written.is_some() && written == code_before;
            if task.is_none() {
                *task = if is_copied { task_before.clone() } else { Some(step.words.clone()) };
            }
            let stays = *task == task_before && (failed != Some(&step.id) || task.is_none());
            if let Some((pick, code)) =
                selection.pick_mut(&step.id).zip(code_before.filter(|_| stays))
            {
                pick.arguments.insert(Selection::CODE.to_owned(), code);
            }
        }
    }

    /// What the model wrote, or after a change by hand, the plan as it would write it.
    pub fn write(&self, selection: &Selection) -> String {
        if let Some(text) = &selection.notation {
            return text.clone();
        }
        let written = selection.as_written(self.requirement, self.skeleton);
        let written = Plan { trigger: None, ..written };
        let linked = enrich(&written, self.catalog).and_then(|it| linked_plan(&it, self.catalog));
        let mut plan = Plan { steps: linked.unwrap_or(written).steps, ..Plan::default() };
        let mut comment = String::new();
        plan.edit(|step| {
            if let Some(action) = self.requirement.owner(&step.id) {
                comment.clone_from(&action.verb);
            }
            (step.words, step.added) = (comment.clone(), false);
            let task = selection.details.get(&step.id).and_then(|it| it.task.as_deref());
            if let (PlanKind::Node { arguments, .. }, Some(task)) = (&mut step.kind, task) {
                arguments.shift_remove(Selection::CODE);
                arguments.insert(TASK.to_owned(), Argument::constant(task));
            }
        });
        tenon_notation::write(&plan, self.catalog)
    }

    /// `text` with `comment` for each action's comment.
    pub fn with_comments(&self, text: &str, comment: impl Fn(&Action) -> String) -> String {
        let mut comments = Vec::new();
        let line = |line: &str| {
            let Some((margin, words)) = line.split_once('#').filter(|it| it.0.trim().is_empty())
            else {
                return format!("{line}\n");
            };
            let before = self.action_after(&comments);
            comments.push(words.trim().to_owned());
            match self.action_after(&comments).filter(|action| Some(*action) != before) {
                Some(action) => format!("{margin}# {}\n", comment(action)),
                None => format!("{line}\n"),
            }
        };
        text.lines().map(line).collect()
    }

    /// Declares the inputs of a workflow that was made by hand, which the model isn't shown.
    pub fn header(&self) -> String {
        let made_by_hand = self.previous.filter(|previous| previous.notation.is_none());
        let inputs = made_by_hand.map(|previous| previous.inputs.clone()).unwrap_or_default();
        tenon_notation::write(&Plan { inputs, ..Plan::default() }, self.catalog)
    }

    /// Those whose comment has a line of code after it.
    fn actions_with_code(&self, text: &str) -> Vec<&Action> {
        let (mut comments, mut done) = (Vec::new(), Vec::new());
        for line in text.lines().map(str::trim).filter(|it| !["", "pass"].contains(it)) {
            match line.strip_prefix('#') {
                Some(comment) => comments.push(comment.trim().to_owned()),
                None => done.extend(self.action_after(&comments)),
            }
        }
        done.dedup();
        done
    }

    /// The action that the last of `comments` to name one names. Each is named once.
    fn action_after(&self, comments: &[String]) -> Option<&Action> {
        let mut left: Vec<&Action> = self.requirement.actions.iter().collect();
        let named = comments.iter().filter_map(|comment| {
            let names = |action: &&Action| {
                let comment = comment.to_lowercase();
                let rest = comment.strip_prefix(&action.verb.to_lowercase());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '：']))
            };
            Some(left.remove(left.iter().position(names)?))
        });
        named.fold(None, |_, action| Some(action))
    }

    /// A step has its action's words, and a block those of the skeleton's.
    fn tie_to_words(&self, step: &mut PlanStep) {
        let was_added =
            self.previous.and_then(|it| it.details.get(&step.id)).is_some_and(|it| it.added);
        let (words, is_helper) = match &step.kind {
            PlanKind::Node { node, .. } => (
                self.requirement.owner(&step.id).map(|action| action.words.as_str()),
                self.catalog.form(node).is_some_and(|form| form.role.is_some() || only_looks(form)),
            ),
            _ => {
                let block = self.skeleton.walk().into_iter().find(|it| it.1.id() == step.id);
                (block.and_then(|(_, block)| block.words()), true)
            }
        };
        step.added =
            words.is_none_or(str::is_empty) && (was_added || (words.is_none() && is_helper));
        step.words = words.unwrap_or_default().to_owned();
    }

    fn takes_code(&self, node: &str) -> bool {
        self.catalog.form(node).is_some_and(|form| form.input(Selection::CODE).is_some())
    }
}

/// An action's comment, with its words near the calls that have to hold their values.
pub fn full_comment(action: &Action) -> String {
    match one_line(&action.words) {
        words if words.is_empty() => action.verb.clone(),
        words => format!("{}: {words}", action.verb),
    }
}

/// Whether a node neither changes anything nor edits an image, a table or a PDF.
fn only_looks(form: &Form) -> bool {
    let ends = form.subject().zip(form.outputs.first());
    let edits = ends.is_some_and(|(given, made)| given.ty().is_handle() && given.ty() == made.ty());
    !edits
        && form
            .effects
            .iter()
            .all(|it| matches!(it, Effect::ReadsFiles | Effect::ReadsMail | Effect::Network))
}

/// Gives steps their actions' ids, and blocks those of the skeleton's.
struct Naming<'a> {
    text: &'a PlanText<'a>,
    /// The steps so far of each action.
    counts: HashMap<String, usize>,
}

impl Naming<'_> {
    fn id(&mut self, step: &ParsedStep) -> String {
        let Some(form) = step.form else { return self.block_id(step.default) };
        let action = self.text.action_after(step.comments);
        let Some(action) = action else { return step.default.to_owned() };
        let count = self.counts.entry(action.id.clone()).or_default();
        // Opening a file for the next action is no part of the one before, nor is an unasked save.
        let has_target = self.text.requirement.paths(ThingRole::Target).next().is_some();
        if *count > 0 && form.role.is_some_and(|role| role != NodeRole::Writer || !has_target) {
            return step.default.to_owned();
        }
        *count += 1;
        if *count == 1 { action.id.clone() } else { format!("{}_{count}", action.id) }
    }

    /// `default` is a kind of block and its number, such as `each2`.
    fn block_id(&self, default: &str) -> String {
        let kind = default.trim_end_matches(|c: char| c.is_ascii_digit());
        let place = default[kind.len()..].parse::<usize>().map_or(0, |number| number - 1);
        let blocks = self.text.skeleton.walk();
        let mut of_kind = blocks.iter().filter(|(_, block)| block.prefix() == Some(kind));
        of_kind.nth(place).map_or(default, |(_, block)| block.id()).to_owned()
    }
}
