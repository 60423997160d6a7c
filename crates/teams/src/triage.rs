//! Decides whether a message needs the lead, or only the general agent.

use serde_json::json;
use tenon_agent::{AgentError, Answer, ReAct, SpanKind, Trace, clip};

use crate::Exchange;
use crate::member::Member;
use crate::routing::normalize;
use crate::tool::object;
use crate::turn::TurnState;

const PROMPT: &str = include_str!("../prompts/triage.md");
const KINDS: [&str; 3] = ["chat", "simple", "team"];
const LAST_ANSWER_CHARACTERS: usize = 200;

/// The role that is to answer the message.
pub(crate) async fn responder<'a>(
    state: &'a TurnState<'a>,
    trace: &Trace,
) -> Result<Member<'a>, AgentError> {
    let team = state.turn.team;
    let Some(general) = &team.general else {
        return Ok(Member::responder(state, &team.lead, false));
    };
    let ask = |trace: Trace| async move { kind(state, general, &trace).await };
    Ok(match trace.span(SpanKind::Agent, "triage", ask).await? {
        Some("chat") => Member::responder(state, general, false),
        Some("simple") => Member::responder(state, general, true),
        // The lead can answer anything, so it also gets what is unclear.
        _ => Member::responder(state, &team.lead, false),
    })
}

async fn kind(
    state: &TurnState<'_>,
    general: &str,
    trace: &Trace,
) -> Result<Option<&'static str>, AgentError> {
    let team = state.turn.team;
    let card = |name: &String| Some(format!("- {}\n", team.roles.get(name)?.card));
    let members: String = team.roles[&team.lead].tools.iter().filter_map(card).collect();
    let instructions =
        PROMPT.replace("{general}", &team.roles[general].card).replace("{members}", &members);
    let earlier = state.turn.history.last().map(|Exchange { said, answered }| {
        format!("Earlier message: {said}\nIts answer: {}\n", clip(answered, LAST_ANSWER_CHARACTERS))
    });
    let input = format!("{}Message: {}", earlier.unwrap_or_default(), state.turn.message);
    let kind = ReAct::new(state.model(&team.lead), instructions.trim())
        .schema(object([("kind", json!({ "type": "string", "enum": KINDS }))]))
        .budget(state.budget(&team.lead))
        .run(input, trace, |answer: Answer| Ok(normalize(answer.text(), &KINDS)))
        .await?;
    trace.note(kind.unwrap_or_default());
    Ok(kind)
}
