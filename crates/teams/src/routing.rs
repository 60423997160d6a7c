//! A routing team: the lead names who works next, and each worker returns to it.

use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde_json::json;
use tenon_agent::{AgentAnswer, AgentError, ReAct, SpanKind, Trace, clip, parse};

use crate::graph::{Edge, Graph, Update};
use crate::member::{Findings, Member};
use crate::tool::object;
use crate::turn::TurnState;
use crate::{GraphMessage, GraphState};

pub(crate) const FINISH: &str = "FINISH";

const PROMPT: &str = include_str!("../prompts/routing.md");
const RESULT_CHARACTERS: usize = 3000;

#[derive(Deserialize)]
struct Route {
    next: String,
    answer: Option<String>,
}

pub(crate) async fn run(state: &TurnState<'_>, trace: &Trace) -> Result<String, AgentError> {
    let lead = state.turn.team.lead.as_str();
    state.add_to_route(lead);
    let (failures, findings) = (&Mutex::new(Vec::new()), &Findings::default());
    let mut graph = Graph::default();
    graph.add(lead, Edge::ToNext, move |so_far| {
        let route = move |trace: Trace| async move { route(state, &so_far, &trace).await };
        Box::pin(trace.span(SpanKind::Agent, lead, route))
    });
    for worker in &state.turn.team.roles[lead].tools {
        graph.add(worker, Edge::To(lead), move |_| {
            Box::pin(async move {
                let member = Member::delegate(state, worker, &state.context.results, findings);
                let text = member.answer(state.turn.message, trace).await.unwrap_or_else(|error| {
                    let text = format!("Error: {error}");
                    let mut failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
                    failures.push((text.clone(), error));
                    text
                });
                let message = GraphMessage { from: Some(worker.clone()), text };
                Ok(Update { messages: vec![message], next: None })
            })
        });
    }
    let question = GraphMessage { from: None, text: state.turn.message.to_owned() };
    let mut so_far = GraphState { messages: vec![question], next: None };
    // Each of the lead's steps is followed by a worker's.
    let steps = state.limits(lead).steps.saturating_mul(2);
    let walk = graph.run(&mut so_far, steps, state.turn.on_state);
    let ran = state.budget(lead).timed(trace, walk).await;

    let failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
    let has_failed = |it: &GraphMessage| failures.iter().any(|(text, _)| *text == it.text);
    let results = &so_far.messages[1..];
    let last_work = results.iter().rfind(|it| it.from.as_deref() != Some(lead));
    let has_worked = |it: &GraphMessage| it.from.as_deref() != Some(lead) && !has_failed(it);
    if let Some((_, error)) = failures.last().filter(|_| !results.iter().any(has_worked)) {
        // Whatever the lead wrote then rests on nothing.
        return Err(error.clone());
    }
    let is_complete = ran.is_ok() && !last_work.is_some_and(has_failed);
    match results.iter().rfind(|it| !has_failed(it)) {
        Some(result) if is_complete => Ok(result.text.clone()),
        Some(result) => Ok(format!("{}\n\n{}", result.text, state.incomplete_notice())),
        None => Err(ran.expect_err("the lead finishes only with an answer or after a worker's")),
    }
}

async fn route(
    state: &TurnState<'_>,
    so_far: &GraphState,
    trace: &Trace,
) -> Result<Update, AgentError> {
    let team = state.turn.team;
    let (lead, role) = (team.lead.as_str(), &team.roles[&team.lead]);
    let card = |name: &String| format!("- {name}: {}\n", team.roles[name].card);
    let cards: String = role.tools.iter().map(card).collect();
    let instructions =
        format!("{}\n\n{PROMPT}{cards}- {FINISH}: The work is done.", state.persona(lead));

    // Asked again with nothing new, a worker would give the same result.
    let last = so_far.messages.last().and_then(|message| message.from.as_deref());
    let mut names: Vec<&str> = role.tools.iter().map(String::as_str).collect();
    names.retain(|name| Some(*name) != last);
    names.extend((last.is_some() || !role.must_call).then_some(FINISH));
    let mut schema = object([("next", json!({ "type": "string", "enum": names }))]);
    if names.contains(&FINISH) {
        schema["properties"]["answer"] = json!({ "type": "string" });
    }

    let accept = |answer: AgentAnswer| {
        let Route { next, answer } = parse(answer.text())
            .unwrap_or_else(|_| Route { next: answer.text().to_owned(), answer: None });
        let next = normalize(&next, &names)
            .ok_or_else(|| format!("`next` must be one of: {}", names.join(", ")))?;
        let answer = answer.filter(|answer| next == FINISH && !answer.trim().is_empty());
        match &answer {
            Some(answer) => state.check_facts(answer)?,
            None if next == FINISH && last.is_none() => {
                return Err("nobody has answered yet. Name a worker, or give the answer".to_owned());
            }
            None => {}
        }
        Ok((next, answer))
    };
    let agent =
        ReAct::new(state.model(lead), instructions).schema(schema).budget(state.budget(lead));
    let (next, answer) = state.with_history(agent).run(transcript(so_far), trace, accept).await?;
    trace.note(next);
    let messages = answer.map(|text| GraphMessage { from: Some(lead.to_owned()), text });
    Ok(Update { messages: messages.into_iter().collect(), next: Some(next.to_owned()) })
}

/// The question, and each result so far.
fn transcript(so_far: &GraphState) -> String {
    let line = |GraphMessage { from, text }: &GraphMessage| match from {
        Some(from) => format!("[{from}] {}", clip(text, RESULT_CHARACTERS)),
        None => text.clone(),
    };
    so_far.messages.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The one of `names` that a sloppy answer means, such as "Coder." or "next: **coder**".
pub(crate) fn normalize<'n>(answer: &str, names: &[&'n str]) -> Option<&'n str> {
    let words = || answer.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut meant = names.iter().filter(|name| words().any(|word| word.eq_ignore_ascii_case(name)));
    meant.next().copied().filter(|_| meant.next().is_none())
}
