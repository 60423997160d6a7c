//! Writes the plan. Code searches for each action's nodes beforehand, so that the model seldom
//! needs its tools.

mod comments;
mod constraints;
mod decoding;
mod signature;
mod tools;

use async_trait::async_trait;
use indexmap::{IndexMap, IndexSet};
use tenon_agent::{AgentAnswer, AgentError, ReAct};
use tenon_llm::Model;
use tenon_messages::msg;
use tenon_workflow::{Form, NodeRole, Type};

use self::constraints::Constraints;
use self::decoding::LineByLine;
use self::tools::{GetNodeDetail, SearchNodes};
use super::turn::objection;
use super::{AgentContext, Brief, Card, PromptLimits, SubAgent, SubAgentReport, Turn, upstream};
use crate::answers::plan::{PlanText, full_comment};
use crate::answers::{flow, obstacle_in};
use crate::recipes::{Example, Query, TermSet, kinds};
use crate::{
    Action, Disclosure, FileSummary, Obstacle, Output, Requirement, Skeleton, Stage, ThingRole,
};

const PROMPT: &str = include_str!("../../../prompts/selection.md");
const NOTATION: &str = include_str!("../../../prompts/notation.md");
const FENCE: &str = "```python\n";
const END: &str = "```";

pub struct SelectionAgent;

#[async_trait]
impl SubAgent for SelectionAgent {
    fn card(&self) -> Card {
        Card {
            name: Stage::Selection.name(),
            description: "Chooses a node for each action, and its values.",
        }
    }

    async fn run(
        &self,
        brief: &Brief,
        context: &AgentContext<'_>,
    ) -> Result<SubAgentReport, AgentError> {
        let (requirement, skeleton) = (upstream(&brief.requirement)?, upstream(&brief.skeleton)?);
        let previous = match &brief.previous {
            Some(Output::Selection(previous)) => Some(previous),
            _ => None,
        };
        let text = PlanText { requirement, skeleton, catalog: context.catalog, previous };
        let (prompt_limits, files, wording) =
            (PromptLimits::of(context.model), brief.files(context.workspace), brief.wording());
        let current = previous.map(|previous| text.write(previous));
        // In a revision, an action's words may hold the very value that is to change.
        let comment = if previous.is_some() { verb } else { full_comment };

        let query = Query {
            text: &wording,
            files: &files,
            requirement: Some(requirement),
            skeleton: Some(skeleton),
            ..Query::default()
        };
        let mut examples = context.examples(&query).await;
        if brief.has_other_examples {
            examples = context.examples(&Query { besides: &examples, ..query }).await;
        }
        if let Some(change) = brief.change() {
            examples.drain(..examples.len() / 2);
            examples
                .extend(context.examples(&Query { text: change, revises: true, ..query }).await);
        }
        let shown: Vec<_> =
            examples.iter().filter_map(|it| exchange(it, comment, context)).collect();

        let search = SearchNodes {
            search: context.search,
            recipes: context.recipes,
            catalog: context.catalog,
        };
        let detail =
            GetNodeDetail { catalog: context.catalog, has_help: prompt_limits.has_reference };
        let (kinds, mut hits) = (kinds(&wording, &files), Vec::new());
        for action in &requirement.actions {
            hits.push(search.for_action(action, &kinds, prompt_limits.nodes, context.trace).await);
        }
        let mut turn = Turn {
            current: current.as_deref().map(fenced),
            given: steps(requirement, skeleton),
            ..Turn::of(brief)
        };
        let calls = other_calls(requirement, &hits, &kinds, &shown, context);
        let mut signatures = vec!["Nodes:".to_owned()];
        for (form, is_likely) in shortlist(&hits, &files, brief, &search, prompt_limits) {
            let is_called = |text: &String| text.contains(&format!("{}(", form.id));
            let is_shown = shown.iter().map(|it| &it.1).chain(&calls).any(is_called);
            // A small model fills in every option that it is shown, and saving has many.
            if is_shown && form.role == Some(NodeRole::Writer) && !prompt_limits.has_reference {
                continue;
            }
            signatures.push(detail.for_model(form, is_likely && !is_shown, context.trace).await);
        }
        signatures.extend(
            (!calls.is_empty()).then(|| format!("From other plans:\n{}", calls.join("\n"))),
        );
        turn.reference.insert(0, signatures.join("\n"));
        let samples = Disclosure::Samples { values: prompt_limits.values, said: &wording };
        let level =
            if context.model.profile().may_see_samples { samples } else { Disclosure::Structure };
        let describe = |(path, summary): &(String, FileSummary)| {
            let is_source = requirement.paths(ThingRole::Source).any(|source| source == path);
            let level =
                if is_source && is_read(summary, &hits) { level } else { Disclosure::Structure };
            level.describe(path, summary)
        };
        turn.files = files.iter().map(describe).collect();

        let mut input = turn.text();
        let attempted = match &brief.attempt {
            Some(Output::Selection(attempt)) => Some(attempt),
            _ => None,
        };
        let attempt = attempted.map(|attempt| text.with_comments(&text.write(attempt), comment));
        let known = format!("{input}{}", attempt.as_deref().unwrap_or_default());
        let failure = brief.failure.as_ref().map(|failure| level.failure(failure, &known));
        let mut history = shown;
        if let Some(attempt) = &attempt {
            history.push((input, fenced(attempt)));
            input = objection(&brief.findings, failure);
        } else if failure.is_some() {
            input = format!("{input}\n{}", objection(&[], failure));
        }

        let constraints = Constraints::new(&text, brief, &files, current.as_deref(), &hits);
        let line_by_line = LineByLine::new(context.model, constraints, brief.fork.clone());
        let model: &dyn Model =
            if context.model.profile().takes_grammar { &line_by_line } else { context.model };
        let mut agent = match prompt_limits.has_reference {
            true => ReAct::new(model, format!("{PROMPT}{NOTATION}")).tool(&search).tool(&detail),
            false => ReAct::new(model, PROMPT),
        };
        let basics = context.basics().iter().filter_map(|it| exchange(it, full_comment, context));
        for (said, answered) in basics {
            agent = agent.fixed_exchange(said, answered);
        }
        for (said, answered) in history {
            agent = agent.exchange(said, answered);
        }
        let accept = |answer: AgentAnswer| {
            if let Some(obstacle) = obstacle_in(answer.text()) {
                return Ok(Output::Obstacle(obstacle));
            }
            let mut selection = text.read(answer.text())?;
            let failed = brief.failure.as_ref().and_then(|failure| failure.step.as_deref());
            // A repair keeps the scripts of the attempt that it mends.
            let previous = attempted.or(previous);
            PlanText { previous, ..text }.assign_code(&mut selection, failed);
            Ok(Output::Selection(selection))
        };
        let answered =
            agent.limits(prompt_limits.for_plans()).run(input, context.trace, accept).await;
        let is_first = !brief.has_other_examples && brief.fork.is_none();
        let output = match (answered, line_by_line.stuck_at()) {
            (Err(AgentError::NoFit { .. }), Some(Action { words, .. })) if is_first => {
                let why = msg!("build.no_step_for", words).get(brief.language()).to_owned();
                Output::Obstacle(Obstacle::Declined(why))
            }
            (answered, _) => answered?,
        };
        Ok(SubAgentReport::Stage { output: Box::new(output), tokens: line_by_line.tokens() })
    }
}

fn verb(action: &Action) -> String {
    action.verb.clone()
}

fn fenced(plan: &str) -> String {
    format!("{FENCE}{}\n{END}", plan.trim_end())
}

fn steps(wanted: &Requirement, skeleton: &Skeleton) -> Option<(&'static str, String)> {
    let comment = |place: usize| format!("# {}", wanted.actions[place].verb);
    Some(("Steps", flow::write(skeleton, wanted, comment)))
}

fn exchange(
    example: &Example,
    comment: fn(&Action) -> String,
    context: &AgentContext,
) -> Option<(String, String)> {
    let plan_of = |example: &Example| {
        let (requirement, skeleton) = example.stages.as_ref()?;
        let text = PlanText { requirement, skeleton, catalog: context.catalog, previous: None };
        Some(fenced(&text.with_comments(example.recipe.plan.as_deref()?, comment)))
    };
    let (wanted, skeleton) = example.stages.as_ref()?;
    let turn = Turn { given: steps(wanted, skeleton), ..Turn::of_example(example, plan_of) };
    Some((turn.text(), plan_of(example)?))
}

/// For each action, the nearest calls of the recipes that aren't `shown` whole.
fn other_calls(
    wanted: &Requirement,
    hits: &[Vec<&Form>],
    kinds: &TermSet,
    shown: &[(String, String)],
    context: &AgentContext,
) -> Vec<String> {
    let is_shown = |text: &str| shown.iter().any(|(_, plan)| plan.contains(text));
    let mut calls = IndexSet::new();
    for (action, hits) in wanted.actions.iter().zip(hits) {
        let likeliest = hits.first();
        let has_it = |plan: &&(String, String)| likeliest.is_some_and(|it| plan.1.contains(&it.id));
        // One call is enough for a node that only reads or saves.
        let is_plain = likeliest.is_some_and(|form| form.role.is_some());
        let count = match shown.iter().filter(has_it).count() {
            _ if is_plain => 1,
            times => PromptLimits::of(context.model).calls.saturating_sub(times).max(1),
        };
        calls.extend(context.recipes.calls_for(action, kinds, count, context.catalog));
    }
    calls.into_iter().filter(|call| !call.lines().next().is_some_and(is_shown)).collect()
}

/// The nodes to show, and whether each is the likeliest for an action.
fn shortlist<'a>(
    hits: &[Vec<&'a Form>],
    files: &[(String, FileSummary)],
    brief: &Brief,
    search: &SearchNodes<'a>,
    prompt_limits: PromptLimits,
) -> Vec<(&'a Form, bool)> {
    let catalog = search.catalog;
    let mut found: IndexMap<&str, (&Form, bool)> = IndexMap::new();
    let mut add = |form: &'a Form, is_likely: bool| {
        found.entry(&form.id).or_insert((form, false)).1 |= is_likely
    };
    if files.iter().any(|(_, summary)| summary.is_folder) {
        catalog.lister().into_iter().for_each(|lister| add(lister, false));
    }
    let has_sheets = files.iter().any(|(_, summary)| !summary.sheets.is_empty());
    let subjects = hits.iter().filter_map(|hits| Some(hits.first()?.subject()?.ty()));
    for ty in subjects.filter(|_| has_sheets || prompt_limits.has_reference) {
        [catalog.reader(&ty), catalog.writer(&ty)]
            .into_iter()
            .flatten()
            .for_each(|it| add(it, false));
    }
    for (rank, form) in hits.iter().flat_map(|hits| hits.iter().enumerate()) {
        add(form, rank == 0);
    }
    for form in
        brief.change().into_iter().flat_map(|change| search.find(change, prompt_limits.nodes))
    {
        add(form, false);
    }
    catalog
        .forms()
        .iter()
        .filter(|form| brief.context.contains(&form.id))
        .for_each(|it| add(it, false));
    found.into_values().collect()
}

/// Whether the likeliest node of some action works on such a file's content. One that copies,
/// zips or sends the file doesn't.
fn is_read(summary: &FileSummary, hits: &[Vec<&Form>]) -> bool {
    let is_table = summary.column_names().next().is_some();
    hits.iter().filter_map(|hits| hits.first()).any(|form| {
        let has_column = form.inputs.iter().any(|field| field.name == "conditions");
        match form.subject().map(|subject| subject.ty()) {
            Some(Type::Table) => is_table && form.role != Some(NodeRole::Writer),
            Some(Type::Text) => !is_table && form.effects.is_empty(),
            _ => is_table && has_column,
        }
    })
}
