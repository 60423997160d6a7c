//! One action at a time: code searches for its node and hands it the paths, and the model picks
//! the other values from the user's words.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::{AgentError, Answer, parse};
use tenon_workflow::{Access, Argument, Arguments, Choice, Field, Form, Label, Shape};

use super::arguments::Filler;
use super::tools::{GetNodeDetail, SearchNodes};
use crate::literals::{Literals, NamedPath, clauses, condition_in, mentions, numbers};
use crate::prompt::Prompt;
use crate::subagents::narrowing::{beyond_a_small_model, gloss, names, pick, refuses, verb_of};
use crate::subagents::{Bench, Brief, upstream};
use crate::{Action, Block, Output, Pick, Requirement, Selection, ThingRole};

const NODE_PROMPT: Prompt = Prompt(include_str!("../../../prompts/small/selection.node.txt"));
const CONDITION_PROMPT: Prompt =
    Prompt(include_str!("../../../prompts/small/selection.condition.txt"));

pub async fn run(brief: &Brief, bench: &Bench<'_>) -> Result<Output, AgentError> {
    let (requirement, skeleton) = (upstream(&brief.requirement)?, upstream(&brief.skeleton)?);
    let literals = brief.literals(bench);
    let selector = Selector { requirement, literals: &literals, bench };

    let mut selection = match (&brief.previous, brief.adjustments.last()) {
        (Some(Output::Selection(previous)), Some(change)) => {
            selector.change(previous, change).await?
        }
        _ => selector.nodes(&brief.wording()).await?,
    };
    for (_, block) in skeleton.walk() {
        match block {
            Block::Slot { .. }
            | Block::While { .. }
            | Block::Parallel { .. }
            | Block::Try { .. } => {}
            Block::ForEach { id, .. } => {
                let folder = selector.path(ThingRole::Source).map(|named| named.path.as_str());
                selection.loops.insert(id.clone(), folder.map(Argument::constant));
                if let Some(only) = selector.kind_of_files(&brief.wording()) {
                    selection.only.insert(id.clone(), only);
                }
            }
            Block::If { id, .. } if selection.conditions.contains_key(id) => {}
            Block::If { id, words, .. } => match selector.condition(words, &selection).await? {
                Some(expression) => drop(selection.conditions.insert(id.clone(), expression)),
                None => {
                    return Ok(beyond_a_small_model(
                        Label::new("this condition", "这个条件"),
                        brief,
                    ));
                }
            },
        }
    }
    selector.hand_out_paths(&mut selection.steps);

    if let Some(path) = selection.unused_path(requirement).filter(|_| brief.adjustments.is_empty())
    {
        let what = Label::new(format!("what to do with {path}"), format!("如何处理 {path}"));
        return Ok(beyond_a_small_model(what, brief));
    }
    selection
        .check(requirement, skeleton, bench.catalog)
        .map_err(|reason| AgentError::NoFit { reason })?;
    Ok(Output::Selection(selection))
}

struct Selector<'a> {
    requirement: &'a Requirement,
    literals: &'a Literals,
    bench: &'a Bench<'a>,
}

impl<'a> Selector<'a> {
    async fn nodes(&self, wording: &str) -> Result<Selection, AgentError> {
        let mut chosen = Vec::new();
        for action in &self.requirement.actions {
            // A small model's action names its node. A capable model's only describes it.
            let is_named = |form: &Form| verb_of(form) == action.verb;
            let names_one = self.bench.catalog.forms().iter().any(is_named);
            let shortlist = self.search(&action.verb, |form| !names_one || is_named(form)).await;
            chosen.push((action, self.pick_node(&shortlist, &action.words).await?));
        }
        let mut selection = Selection::default();
        for &(action, form) in &chosen {
            let rivals =
                chosen.iter().filter(|(other, form)| other.id != action.id && form.role.is_none());
            let words = words_for(action, rivals.map(|(other, _)| *other), wording, form);
            let arguments = self.filler(form).fill(&words, true).await?;
            selection.steps.push(Pick {
                slot: action.id.clone(),
                node: form.id.clone(),
                arguments,
            });
        }
        Ok(selection)
    }

    /// The previous selection, with the one step that `change` is about changed.
    async fn change(&self, previous: &Selection, change: &str) -> Result<Selection, AgentError> {
        let mut selection = previous.clone();
        let form_of =
            |pick: &Pick| self.bench.catalog.form(&pick.node).filter(|form| form.role.is_none());
        let mut steps: Vec<_> =
            selection.steps.iter_mut().filter_map(|p| Some((form_of(p)?, p))).collect();
        let masked = self.literals.strip(change);
        if steps.iter().any(|(form, _)| names(&masked, form, self.bench.catalog)) {
            steps.retain(|(form, _)| names(&masked, form, self.bench.catalog));
        }
        if steps.is_empty() {
            return Ok(selection);
        }
        let current =
            self.pick_node(&steps.iter().map(|step| step.0).collect::<Vec<_>>(), change).await?;
        let Some((_, step)) = steps.into_iter().find(|(form, _)| form.id == current.id) else {
            return Ok(selection);
        };
        let catalog = self.bench.catalog;
        let can_stand_in = |form: &Form| {
            let takes_the_same = form.subject().map(Field::ty) == current.subject().map(Field::ty);
            let is_asked_for = names(&masked, form, catalog) && !refuses(&masked, form, catalog);
            form.id != current.id && form.role.is_none() && takes_the_same && is_asked_for
        };
        let mut options = self.search(&masked, can_stand_in).await;
        if options.is_empty() || !refuses(&masked, current, catalog) {
            options.insert(0, current);
        }
        let form = self.pick_node(&options, change).await?;
        if form.id != current.id {
            (step.node, step.arguments) = (form.id.clone(), Arguments::new());
        }
        step.arguments.extend(self.filler(form).fill(change, form.id != current.id).await?);
        Ok(selection)
    }

    async fn search(&self, query: &str, fits: impl Fn(&Form) -> bool) -> Vec<&'a Form> {
        let tool = SearchNodes { search: self.bench.search, catalog: self.bench.catalog };
        tool.for_model(query, fits, self.bench.trace).await
    }

    async fn pick_node(&self, options: &[&'a Form], words: &str) -> Result<&'a Form, AgentError> {
        if options.is_empty() {
            return Err(AgentError::NoFit { reason: format!("no node matches \"{words}\"") });
        }
        let ids: Vec<&str> = options.iter().map(|form| form.id.as_str()).collect();
        let named: Vec<_> = options.iter().map(|&form| (form.verb().to_owned(), form)).collect();
        let input = format!(
            "Options: {}\nUser: {}",
            ids.join(", "),
            gloss(&self.literals.mask(words), &named, self.bench.catalog)
        );
        let id = ids[pick(NODE_PROMPT, input, &ids, self.bench).await?];
        let detail = GetNodeDetail { catalog: self.bench.catalog };
        detail.for_model(id, self.bench.trace).await.map_err(|reason| AgentError::NoFit { reason })
    }

    fn filler(&self, form: &'a Form) -> Filler<'a> {
        let columns = self.path(ThingRole::Source).map_or(&[][..], |named| &named.sighting.columns);
        Filler { form, columns, literals: self.literals, bench: self.bench }
    }

    /// The one kind of file that `words` name, as the lister's arguments.
    fn kind_of_files(&self, words: &str) -> Option<Arguments> {
        let words = self.literals.strip(words);
        self.bench.catalog.lister()?.inputs.iter().find_map(|field| {
            let Shape::Choice { options } = &field.shape else { return None };
            let is_named = |option: &&Choice| option.phrases.iter().any(|it| mentions(&words, it));
            let [option] = options.iter().filter(is_named).collect::<Vec<_>>()[..] else {
                return None;
            };
            Some([(field.name.clone(), Argument::constant(option.value.as_str()))].into())
        })
    }

    fn path(&self, role: ThingRole) -> Option<&'a NamedPath> {
        self.literals.latest(role).first().copied()
    }

    /// The source goes to the first step, and the target to the last that has a place for it.
    fn hand_out_paths(&self, steps: &mut [Pick]) {
        let form_of = |pick: &Pick| self.bench.catalog.form(&pick.node);
        let source = self.path(ThingRole::Source).filter(|named| !named.is_folder());
        if let Some((named, first)) = source.zip(steps.first_mut())
            && let Some(subject) = form_of(first).and_then(Form::subject)
        {
            first.arguments.insert(subject.name.clone(), Argument::constant(named.path.as_str()));
        }
        let Some(target) = self.path(ThingRole::Target) else { return };
        let (file, folder) =
            (Shape::File { access: Access::Write }, Shape::Folder { access: Access::Write });
        let (wanted, other) = if target.is_folder() { (folder, file) } else { (file, folder) };
        for step in steps.iter_mut().rev() {
            let Some(form) = form_of(step) else { continue };
            let named = |shape: &Shape| form.inputs.iter().find(|field| field.shape == *shape);
            if let Some(field) = named(&wanted) {
                step.arguments
                    .retain(|name, _| named(&other).is_none_or(|field| field.name != *name));
                step.arguments.insert(field.name.clone(), Argument::constant(target.path.as_str()));
                return;
            }
        }
    }

    /// A comparison of the numbers of what is being worked on. `None` if it has none.
    async fn condition(
        &self,
        words: &str,
        selection: &Selection,
    ) -> Result<Option<String>, AgentError> {
        #[derive(Deserialize)]
        struct Comparison {
            left: String,
            is: String,
            right: Json,
        }
        const SIGNS: [&str; 6] = [">", ">=", "<", "<=", "==", "!="];

        let subjects =
            selection.steps.iter().filter_map(|p| self.bench.catalog.form(&p.node)?.subject());
        let Some(ty) = subjects.map(|field| field.ty()).find(|ty| ty.is_handle()) else {
            return Ok(None);
        };
        let attributes = ty.attributes().unwrap_or_default().iter();
        let numeric = attributes.filter(|(_, of)| *of == tenon_workflow::Type::Number);
        let lefts: Vec<Json> = numeric.map(|(name, _)| format!("{ty}.{name}").into()).collect();
        let words = self.literals.mask(words);
        let rights =
            Some(numbers(&words)).filter(|found| !found.is_empty()).unwrap_or(lefts.clone());
        let schema = json!({
            "type": "object",
            "properties": { "left": { "enum": lefts }, "is": { "enum": SIGNS }, "right": { "enum": rights } },
            "required": ["left", "is", "right"],
        });
        let accept = |answer: Answer| {
            let Comparison { left, is, right } = parse(answer.text())?;
            if !(lefts.contains(&json!(left)) && SIGNS.contains(&&*is) && rights.contains(&right)) {
                return Err(format!("it must follow {schema}"));
            }
            Ok(Some(format!(
                "{left} {is} {}",
                right.as_str().map_or(right.to_string(), str::to_owned)
            )))
        };
        let agent = CONDITION_PROMPT.agent(self.bench.model).schema(schema.clone());
        agent.run(words, self.bench.trace, accept).await
    }
}

/// The clauses that may hold an action's values: its own, and those that nothing else has claimed.
fn words_for<'a>(
    action: &Action,
    rivals: impl Iterator<Item = &'a Action> + Clone,
    wording: &str,
    form: &Form,
) -> String {
    if form.role.is_some() {
        return action.words.clone();
    }
    let is_claimed = |clause: &str| {
        condition_in(clause).is_some() && rivals.clone().next().is_some()
            || rivals.clone().any(|rival| rival.words.contains(clause))
    };
    let all = clauses(wording);
    let kept: Vec<&str> =
        all.iter().copied().filter(|c| action.words.contains(c) || !is_claimed(c)).collect();
    if kept.len() == all.len() { wording.replace('\n', " ") } else { kept.join(", ") }
}
