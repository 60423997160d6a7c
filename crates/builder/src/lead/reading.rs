//! The lead's model reads a typed message and says which `task` it calls for. That is checked here,
//! and carried out by the session's gates.

use tenon_agent::{AgentError, Answer, ReAct, Trace};
use tenon_llm::Model;
use tenon_workflow::Catalog;

use crate::answers::plan::PlanText;
use crate::answers::{flow, requirement};
use crate::subagents::{Allowance, Turn};
use crate::{Session, Stage, SubAgents, grammar};

const PROMPT: &str = include_str!("../../prompts/lead.md");
const SAY: &str = "say ";

pub(super) enum Intent {
    Confirm(Stage),
    Adjust(Stage),
    GoBack(Stage),
    Consult(String),
    Answer(String),
    Unclear,
}

pub(super) async fn read(
    model: &dyn Model,
    subagents: &SubAgents,
    session: &Session,
    message: &str,
    catalog: &dyn Catalog,
    trace: &Trace,
) -> Result<Intent, AgentError> {
    let Some(current) = session.latest() else { return Ok(Intent::Unclear) };
    let mut others = subagents.cards();
    others.retain(|card| Stage::named(card.name).is_none());
    let consults =
        others.iter().map(|card| format!("consult {}: {}\n", card.name, card.description));
    let of_stages =
        Stage::ALL.into_iter().flat_map(|it| [format!("adjust {it}"), format!("back {it}")]);
    let moves = ["confirm", "back"].map(str::to_owned).into_iter().chain(of_stages);
    let moves: Vec<String> =
        moves.chain(others.iter().map(|it| format!("consult {}", it.name))).collect();

    let turn = Turn {
        request: session.request().to_owned(),
        current: state(session, catalog),
        ..Turn::default()
    };
    let under_review = if session.is_finished() { "nothing" } else { current.name() };
    let input = format!("{}\nUnder review: {under_review}\nMessage: {message}", turn.text());
    let accept = |answer: Answer| {
        let answer = answer.text().trim();
        if let Some(text) = answer.strip_prefix(SAY).or(answer.strip_prefix("say:")) {
            return Ok(Intent::Answer(text.trim().to_owned()));
        }
        let line = answer.trim_matches(['`', '.', ' ']).to_lowercase();
        let known = moves.iter().find(|it| **it == line);
        let known =
            known.ok_or_else(|| format!("it is one of: {}, {SAY}TEXT", moves.join(", ")))?;
        Ok(intent(known, session, current))
    };
    let (instructions, examples) = PROMPT.split_once("\n---\n").unwrap_or((PROMPT, ""));
    let mut agent = ReAct::new(model, format!("{instructions}\n{}", String::from_iter(consults)));
    for (said, answer) in examples.lines().filter_map(|line| line.split_once(" → ")) {
        agent = agent.exchange(format!("Message: {said}"), answer);
    }
    // A finished workflow has no gate to confirm.
    let offered = &moves[usize::from(session.is_finished())..];
    let agent = agent.grammar(grammar::choice(offered, SAY)).limits(Allowance::of(model).limits);
    agent.run(input, trace, accept).await
}

/// The workflow as far as it is known.
fn state(session: &Session, catalog: &dyn Catalog) -> Option<String> {
    let requirement = session.requirement()?;
    let lines = requirement::write(requirement);
    let Some(skeleton) = session.skeleton() else { return Some(lines) };
    let steps = match session.selection() {
        Some(selection) => {
            PlanText { requirement, skeleton, catalog, previous: None }.write(selection)
        }
        None => flow::write(skeleton, requirement, |place| requirement.actions[place].verb.clone()),
    };
    Some(format!("{lines}\n{steps}"))
}

fn intent(line: &str, session: &Session, current: Stage) -> Intent {
    let (action, name) = line.split_once(' ').unwrap_or((line, ""));
    // A stage that isn't reached yet can't be named into being.
    let stage = Stage::named(name).map(|stage| stage.min(current));
    match action {
        "confirm" => Intent::Confirm(current),
        "adjust" => Intent::Adjust(stage.unwrap_or(current)),
        "back" if session.is_finished() => Intent::GoBack(stage.unwrap_or(current)),
        "back" => {
            let earlier = stage.filter(|stage| *stage < current).or(current.previous());
            Intent::GoBack(earlier.unwrap_or(current))
        }
        _ => Intent::Consult(name.to_owned()),
    }
}
