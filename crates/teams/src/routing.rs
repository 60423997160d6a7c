//! A routing team: the lead names who works next, and each worker returns to it.

use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use tenon_agent::{AgentError, Answer, ReAct, SpanKind, Trace, clip, parse};
use tenon_llm::Tier;

use crate::graph::{Edge, Graph, Update};
use crate::member::Member;
use crate::turn::Desk;
use crate::{GraphMessage, GraphState, picking};

pub(crate) const FINISH: &str = "FINISH";

const ROUTING: &str = include_str!("../prompts/routing.md");

#[derive(Deserialize)]
struct Route {
    next: String,
    answer: Option<String>,
}

pub(crate) async fn run(desk: &Desk<'_>, trace: &Trace) -> Result<String, AgentError> {
    let lead = desk.turn.team.lead.as_str();
    desk.visit(lead);
    let failures = &Mutex::new(Vec::new());
    let mut graph = Graph::default();
    graph.add(lead, Edge::ToNext, move |state| {
        let route = move |trace: Trace| async move { route(desk, &state, &trace).await };
        Box::pin(trace.span(SpanKind::Agent, lead, route))
    });
    for worker in &desk.turn.team.roles[lead].tools {
        graph.add(worker, Edge::To(lead), move |state| {
            Box::pin(async move {
                let member = Member::new(desk, worker, &desk.notes);
                let text = member.answer(&transcript(&state, 3000), trace).await;
                let text = text.unwrap_or_else(|error| {
                    let text = format!("Error: {error}");
                    failures
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push((text.clone(), error));
                    text
                });
                let message = GraphMessage { from: Some(worker.clone()), text };
                Ok(Update { messages: vec![message], next: None })
            })
        });
    }
    let question = GraphMessage { from: None, text: desk.turn.message.to_owned() };
    let mut state = GraphState { messages: vec![question], next: None };
    // Each of the lead's steps is followed by a worker's.
    let steps = desk.limits(lead).steps.saturating_mul(2);
    let ran =
        desk.budget(lead).timed(trace, graph.run(&mut state, steps, desk.turn.on_state)).await;

    let failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
    let has_failed =
        |message: &GraphMessage| failures.iter().any(|(text, _)| *text == message.text);
    // If the lead was stopped, the last result still stands.
    match state.messages[1..].iter().rfind(|message| !has_failed(message)) {
        Some(message) => Ok(message.text.clone()),
        None => Err(failures.last().map(|(_, error)| error.clone()).or(ran.err()).expect(
            "the lead can't finish before a worker has answered or failed, or it has answered itself",
        )),
    }
}

async fn route(desk: &Desk<'_>, state: &GraphState, trace: &Trace) -> Result<Update, AgentError> {
    let team = desk.turn.team;
    let (lead, role) = (team.lead.as_str(), &team.roles[&team.lead]);
    let mut menu: Vec<_> = role.tools.iter().map(|it| (&**it, &*team.roles[it].card)).collect();
    menu.push((FINISH, "The question is answered."));
    let mut names: Vec<&str> = menu.iter().map(|(name, _)| *name).collect();
    let has_result = state.messages.len() > 1;

    let (next, answer) = if desk.model(lead).profile().tier == Tier::Small {
        // Asked again, a worker would give the same result.
        let has_worked = |name| state.messages.iter().any(|it| it.from.as_deref() == Some(name));
        names.retain(|&name| if name == FINISH { has_result } else { !has_worked(name) });
        let input = transcript(state, 160);
        (picking::choose(desk, lead, "Who works next?", &menu, &names, &input, trace).await?, None)
    } else {
        let cards: String = menu.iter().map(|(name, card)| format!("- {name}: {card}\n")).collect();
        let instructions = format!("{}\n\n{ROUTING}{cards}", role.persona.trim());
        let mut agent = ReAct::new(desk.model(lead), instructions).budget(desk.budget(lead));
        for exchange in desk.turn.history {
            agent = agent.exchange(&exchange.said, &exchange.answered);
        }
        let accept = |answer: Answer| {
            let Route { next, answer } = parse(answer.text())
                .unwrap_or_else(|_| Route { next: answer.text().to_owned(), answer: None });
            let next = normalize(&next, &names)
                .ok_or_else(|| format!("`next` must be one of: {}", names.join(", ")))?;
            let answer = answer.filter(|answer| next == FINISH && !answer.trim().is_empty());
            if next == FINISH && answer.is_none() && !has_result {
                return Err("nobody has answered yet. Name a worker, or give the answer".to_owned());
            }
            Ok((next, answer))
        };
        agent.run(transcript(state, 3000), trace, accept).await?
    };
    trace.note(next);
    let messages = answer.map(|text| GraphMessage { from: Some(lead.to_owned()), text });
    Ok(Update { messages: messages.into_iter().collect(), next: Some(next.to_owned()) })
}

/// The question, and up to `characters` of each result so far.
fn transcript(state: &GraphState, characters: usize) -> String {
    let line = |GraphMessage { from, text }: &GraphMessage| match from {
        Some(from) => format!("[{from}] {}", clip(text, characters)),
        None => text.clone(),
    };
    state.messages.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The one of `names` that a sloppy answer means, such as "Coder." or "next: **coder**".
pub(crate) fn normalize<'n>(answer: &str, names: &[&'n str]) -> Option<&'n str> {
    let words = || answer.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut meant = names.iter().filter(|name| words().any(|word| word.eq_ignore_ascii_case(name)));
    meant.next().copied().filter(|_| meant.next().is_none())
}
