//! Decides whether a message needs the lead, or only the general agent.

use indexmap::IndexSet;
use serde_json::{Value as Json, json};
use tenon_agent::{AgentAnswer, AgentError, ReAct, SpanKind, Trace, clip, parse};

use crate::member::Member;
use crate::routing::normalize;
use crate::tool::object;
use crate::turn::TurnState;
use crate::{Exchange, MessageKind, TriageExample};

const PROMPT: &str = include_str!("../prompts/triage.md");
const KINDS: [&str; 3] = ["chat", "simple", "team"];
const LAST_ANSWER_CHARACTERS: usize = 200;
const MAX_TOPICS: usize = 3;
const TOPIC_CHARACTERS: usize = 30;

/// The role that is to answer the message.
pub(crate) async fn responder<'a>(
    state: &'a TurnState<'a>,
    trace: &Trace,
) -> Result<Member<'a>, AgentError> {
    let team = state.turn.team;
    let Some(general) = &team.general else {
        return Ok(Member::responder(state, &team.lead, false));
    };
    let ask = |trace: Trace| async move { classify(state, general, &trace).await };
    let (kind, topics) = trace.span(SpanKind::Agent, "triage", ask).await?;
    Ok(match kind {
        MessageKind::Chat => Member::responder(state, general, false),
        MessageKind::Simple if topics.len() < 2 => Member::responder(state, general, true),
        MessageKind::Simple => Member::responder(state, general, true).with_topics(topics),
        MessageKind::Team => Member::responder(state, &team.lead, false).with_topics(topics),
    })
}

/// The message's kind and its topics.
async fn classify(
    state: &TurnState<'_>,
    general: &str,
    trace: &Trace,
) -> Result<(MessageKind, Vec<String>), AgentError> {
    let team = state.turn.team;
    let card = |name: &String| Some(format!("- {}\n", team.roles.get(name)?.card));
    let members: String = team.roles[&team.lead].tools.iter().filter_map(card).collect();
    let instructions =
        PROMPT.replace("{general}", &team.roles[general].card).replace("{members}", &members);
    let topic = json!({ "type": "string", "maxLength": TOPIC_CHARACTERS });
    let schema = object([
        ("topics", json!({ "type": "array", "items": topic, "maxItems": MAX_TOPICS })),
        ("kind", json!({ "type": "string", "enum": KINDS })),
    ]);
    let mut agent = ReAct::new(state.model(&team.lead), instructions.trim())
        .schema(schema)
        .budget(state.budget(&team.lead));
    if state.has_small_model(&team.lead) {
        for TriageExample { earlier, message, topics, kind } in &team.triage {
            let answer = json!({ "topics": topics, "kind": kind });
            agent = agent.example(input(earlier.as_ref(), message), &answer);
        }
    }
    let message = input(state.turn.history.last(), state.turn.message);
    let (kind, topics) = agent.run(message, trace, |it: AgentAnswer| Ok(read(it.text()))).await?;
    trace.note(kind.unwrap_or_default());
    let kind = match kind {
        Some("chat") => MessageKind::Chat,
        Some("simple") => MessageKind::Simple,
        // The lead can answer anything, so it also gets what is unclear.
        _ => MessageKind::Team,
    };
    Ok((kind, topics))
}

fn input(earlier: Option<&Exchange>, message: &str) -> String {
    let earlier = earlier.map(|Exchange { said, answered }| {
        format!("Earlier message: {said}\nIts answer: {}\n", clip(answered, LAST_ANSWER_CHARACTERS))
    });
    format!("{}Message: {message}", earlier.unwrap_or_default())
}

/// Not every provider enforces the schema, so a bare kind is taken too.
fn read(answer: &str) -> (Option<&'static str>, Vec<String>) {
    let json: Json = parse(answer).unwrap_or_default();
    let listed = json["topics"].as_array().into_iter().flatten().filter_map(Json::as_str);
    let distinct: IndexSet<String> = listed.map(|topic| clip(topic, TOPIC_CHARACTERS)).collect();
    let kind = normalize(json["kind"].as_str().unwrap_or(answer), &KINDS);
    (kind, distinct.into_iter().take(MAX_TOPICS).collect())
}
