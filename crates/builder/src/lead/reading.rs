//! The lead's model reads a typed message and calls `task`. What it asks for is checked here, and
//! carried out by the session's gates.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::{AgentError, Answer, ReAct, Trace, parse};
use tenon_llm::{Model, Tier, ToolChoice, ToolSpec};

use super::TASK_TOOL;
use crate::prompt::Prompt;
use crate::{Card, Session, Stage, SubAgents};

const CAPABLE: &str = include_str!("../../prompts/lead.md");
const SMALL: Prompt = Prompt(include_str!("../../prompts/small/lead.txt"));

pub(super) enum Intent {
    Confirm(Stage),
    Adjust(Stage),
    GoBack(Stage),
    Consult(String),
    Answer(String),
    Unclear,
}

#[derive(Deserialize)]
struct TaskCall {
    action: Action,
    subagent: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Confirm,
    Adjust,
    GoBack,
    Consult,
    None,
}

pub(super) async fn read(
    model: &dyn Model,
    subagents: &SubAgents,
    session: &Session,
    message: &str,
    trace: &Trace,
) -> Result<Intent, AgentError> {
    let Some(current) = session.latest() else { return Ok(Intent::Unclear) };
    let cards = subagents.cards();
    let (agent, input) = match model.profile().tier {
        Tier::Small => {
            let agent = ReAct::new(model, SMALL.instructions());
            let agent = agent.handoff(task_spec(&cards, Some("none")), ToolChoice::Required);
            (SMALL.teach(agent), message.to_owned())
        }
        Tier::Capable => {
            let list = cards.iter().map(|card| format!("- {}: {}\n", card.name, card.description));
            let agent = ReAct::new(model, CAPABLE.to_owned() + &list.collect::<String>());
            let stages = session.stages();
            let input = json!({
                "request": session.request(),
                "stages": stages.iter().map(|record| &record.output).collect::<Vec<_>>(),
                "trial": stages.last().and_then(|record| record.trial.as_ref()),
                "under_review": current,
                "message": message,
            });
            (agent.handoff(task_spec(&cards, None), ToolChoice::Auto), input.to_string())
        }
    };
    let accept = |answer: Answer| match answer {
        Answer::Handoff(arguments) => intent(parse(arguments)?, session, current, &cards),
        Answer::Text(text) if text.trim().is_empty() => Err("it is empty".to_owned()),
        Answer::Text(text) => Ok(Intent::Answer(text.trim().to_owned())),
    };
    agent.run(input, trace, accept).await
}

/// `way_out` is an action for a model that must call the tool, and so can't just answer.
fn task_spec(cards: &[Card], way_out: Option<&str>) -> ToolSpec {
    let consult = cards.iter().any(|card| Stage::named(card.name).is_none()).then_some("consult");
    let actions = ["confirm", "adjust", "go_back"].into_iter().chain(consult).chain(way_out);
    ToolSpec {
        name: TASK_TOOL.to_owned(),
        description: "Dispatches a SubAgent, or moves to one's stage.".to_owned(),
        parameters: json!({
            "type": "object",
            "properties": {
                "action": { "type": "string", "enum": actions.collect::<Json>() },
                "subagent": { "type": "string", "enum": cards.iter().map(|c| c.name).collect::<Json>() },
            },
            "required": ["action"],
        }),
    }
}

fn intent(
    call: TaskCall,
    session: &Session,
    current: Stage,
    cards: &[Card],
) -> Result<Intent, String> {
    let name = call.subagent.as_deref();
    if let Some(unknown) = name.filter(|name| cards.iter().all(|card| card.name != *name)) {
        return Err(format!("there is no SubAgent \"{unknown}\""));
    }
    // A stage that isn't reached yet can't be named into being.
    let stage = name.and_then(Stage::named).map(|stage| stage.min(current));
    Ok(match call.action {
        Action::Confirm => Intent::Confirm(current),
        Action::Adjust => Intent::Adjust(stage.unwrap_or(current)),
        Action::GoBack if session.is_finished() => Intent::GoBack(stage.unwrap_or(current)),
        Action::GoBack => {
            let earlier = stage.filter(|stage| *stage < current).or(current.previous());
            Intent::GoBack(earlier.unwrap_or(current))
        }
        Action::Consult => match (name, stage) {
            (Some(name), None) => Intent::Consult(name.to_owned()),
            _ => return Err("consult needs a SubAgent that has no stage".to_owned()),
        },
        Action::None => Intent::Unclear,
    })
}
