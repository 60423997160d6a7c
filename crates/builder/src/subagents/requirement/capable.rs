use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tenon_agent::{AgentError, Answer, ReAct, parse};
use tenon_workflow::{START, Trigger, Workflow, validate};

use crate::stages::MAX_ACTIONS;
use crate::subagents::{Bench, Brief, index_of, obstacle_in};
use crate::{Action, Output, Requirement, Thing, Trait};

const PROMPT: &str = include_str!("../../../prompts/requirement.md");
const MAX_TITLE_CHARS: usize = 80;
/// Cell values for each file: enough to tell what a column holds.
const VALUES: usize = 12;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Draft {
    title: String,
    objects: Vec<Thing>,
    actions: Vec<DraftAction>,
    traits: Vec<Trait>,
    remarks: Vec<String>,
    trigger: Option<Trigger>,
}

#[derive(Deserialize, Serialize)]
struct DraftAction {
    verb: String,
    name: String,
    words: String,
}

pub async fn run(brief: &Brief, bench: &Bench<'_>) -> Result<Output, AgentError> {
    let previous = match &brief.previous {
        Some(Output::Requirement(requirement)) => Some(requirement),
        _ => None,
    };
    let shown = json!(previous.cloned().map(draft_of));
    let input = brief.input([("files", brief.files(bench, VALUES)), ("previous", shown)]);
    let accept = |answer: Answer| match obstacle_in(&parse::<Json>(answer.text())?) {
        Some(obstacle) => Ok(Output::Obstacle(obstacle)),
        None => check(parse(answer.text())?, previous, brief, bench).map(Output::Requirement),
    };
    let instructions = PROMPT.to_owned() + &index_of(bench.catalog.forms());
    ReAct::new(bench.model, instructions).run(input, bench.trace, accept).await
}

fn draft_of(requirement: Requirement) -> Draft {
    let Requirement { title, objects, actions, traits, remarks, trigger } = requirement;
    let action = |Action { verb, name, words, .. }| DraftAction { verb, name, words };
    Draft {
        title,
        objects,
        actions: actions.into_iter().map(action).collect(),
        traits,
        remarks,
        trigger,
    }
}

/// Words and paths must be the user's, or stand in `previous`, which may have been made by hand.
/// A path may also come from the context.
fn check(
    draft: Draft,
    previous: Option<&Requirement>,
    brief: &Brief,
    bench: &Bench,
) -> Result<Requirement, String> {
    let Draft { title, objects, actions, traits, mut remarks, trigger } = draft;
    if !(1..=MAX_ACTIONS).contains(&actions.len()) {
        return Err(format!("it needs 1 to {MAX_ACTIONS} actions, or a question, or a refusal"));
    }
    let title = title.trim().to_owned();
    let is_kept = previous.is_some_and(|previous| previous.title == title);
    if !is_kept && !(1..=MAX_TITLE_CHARS).contains(&title.chars().count()) {
        return Err("it needs a short title".to_owned());
    }
    let was_said = |words: &str| {
        brief.has_said(words)
            || previous.iter().flat_map(|it| &it.actions).any(|it| it.words == words)
    };
    if let Some(action) = actions.iter().find(|action| !was_said(&action.words)) {
        return Err(format!("the user didn't say \"{}\": copy their words exactly", action.words));
    }
    let known: Vec<String> = (previous.into_iter().flat_map(|it| &it.objects))
        .filter_map(|thing| thing.path.clone())
        .chain(brief.literals(bench).paths.into_iter().filter_map(|named| named.sighting.nearest))
        .collect();
    let was_named = |path: &str| {
        let is_known = |part| known.iter().any(|it| it.split(['/', '\\']).any(|it| it == part));
        path.split(['/', '\\'])
            .all(|part| ["", "."].contains(&part) || brief.has_said(part) || is_known(part))
            || brief.context.contains(path)
    };
    if let Some(path) = objects.iter().filter_map(|it| it.path.as_deref()).find(|it| !was_named(it))
    {
        return Err(format!("the user named no path \"{path}\": copy it exactly, or give null"));
    }
    let triggered = Workflow { trigger: trigger.clone(), ..Workflow::default() };
    let mut problems = validate(&triggered, bench.catalog).err().into_iter().flat_map(|it| it.0);
    if let Some(problem) = problems.find(|problem| problem.step.as_deref() == Some(START)) {
        return Err(problem.to_string());
    }
    remarks.retain(|words| brief.has_said(words));
    let action =
        |(place, DraftAction { verb, name, words })| Action::numbered(place, verb, name, words);
    let actions = actions.into_iter().enumerate().map(action).collect();
    Ok(Requirement { title, objects, actions, traits, remarks, trigger })
}
