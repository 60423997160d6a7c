//! The lead's model reads a typed message and says which `task` it calls for. That is checked here,
//! and carried out by the session's gates.

use indexmap::IndexMap;
use tenon_agent::{AgentAnswer, AgentError, ReAct, Trace};
use tenon_llm::Model;
use tenon_workflow::{Catalog, Language};

use crate::answers::plan::PlanText;
use crate::answers::{flow, requirement};
use crate::stages::fold;
use crate::subagents::{PromptLimits, Turn, split_prompt};
use crate::{Move, Notice, Obstacle, Session, Stage, SubAgents, grammar};

const PROMPT: &str = include_str!("../../prompts/lead.md");
const SAY: &str = "say ";
const MAX_ANSWER_CHARS: usize = 1_500;

#[derive(Clone)]
pub(super) enum Intent {
    Act(Action),
    Consult(String),
    Answer(String),
    /// There is nothing to do but to say so.
    Tell(Notice),
}

#[derive(Clone)]
pub(super) enum Action {
    /// What a button does too.
    Play(Move),
    Adjust(Stage),
    Retry,
    NewRequest,
    AddToRequest,
}

pub(super) async fn read(
    model: &dyn Model,
    subagents: &SubAgents,
    session: &Session,
    message: &str,
    catalog: &dyn Catalog,
    trace: &Trace,
) -> Result<Intent, AgentError> {
    // Where the user was when they typed it.
    let mut before = session.clone();
    before.resume_postponed();
    let mut others = subagents.cards();
    others.retain(|card| Stage::named(card.name).is_none() && session.requirement().is_some());
    let consults =
        others.iter().map(|card| format!("consult {}: {}\n", card.name, card.description));
    let mut options: IndexMap<String, Intent> =
        actions(&before).into_iter().map(|(line, it)| (line, Intent::Act(it))).collect();
    options.entry("back".to_owned()).or_insert(Intent::Tell(Notice::NothingEarlier));
    options.extend(
        others.iter().map(|it| (format!("consult {}", it.name), Intent::Consult(it.name.into()))),
    );
    let lines: Vec<String> = options.keys().cloned().collect();

    let turn = Turn {
        request: session.request().to_owned(),
        current: state(session, catalog),
        ..Turn::default()
    };
    let input = format!("{}\n{}\nMessage: {message}", turn.text(), situation(&before));
    let accept = |answer: AgentAnswer| {
        let answer = answer.text().trim();
        if let Some(text) = answer.strip_prefix(SAY).or(answer.strip_prefix("say:")) {
            let text = text.trim();
            return check_answer(text, message, &lines).map(|()| Intent::Answer(text.to_owned()));
        }
        let known = options.get(&answer.trim_matches(['`', '.', ' ']).to_lowercase()).cloned();
        known.ok_or_else(|| format!("it is one of: {}, {SAY}TEXT", lines.join(", ")))
    };
    let (instructions, examples) = split_prompt(PROMPT);
    let mut agent = ReAct::new(model, format!("{instructions}\n{}", String::from_iter(consults)));
    for (said, answer) in examples {
        agent = agent.fixed_exchange(format!("Message: {said}"), answer);
    }
    let agent = agent.grammar(grammar::choice(&lines, SAY)).limits(PromptLimits::of(model).limits);
    match agent.run(input, trace, accept).await {
        Err(AgentError::NoFit { .. }) => Ok(Intent::Tell(Notice::NotUnderstood)),
        read => read,
    }
}

/// What can be done from here, by the line that asks for it. No line begins another, so a model
/// that means one stage back can't run on into the name of a stage.
fn actions(session: &Session) -> Vec<(String, Action)> {
    let mut actions = Vec::new();
    let mut offer = |line: &str, action| actions.push((line.to_owned(), action));
    let is_declined = matches!(session.obstacle(), Some(Obstacle::Declined(_)));
    if session.pending().is_some() || is_declined {
        offer("retry", Action::Retry);
    }
    if session.can_undo() {
        offer("undo", Action::Play(Move::Undo));
    }
    if session.can_redo() {
        offer("redo", Action::Play(Move::Redo));
    }
    let has_start =
        session.requirement().is_some() || (session.obstacle().is_some() && !is_declined);
    let Some(current) = session.latest().filter(|_| has_start) else {
        offer("new", Action::NewRequest);
        offer("adjust requirement", Action::AddToRequest);
        return actions;
    };
    if !session.is_finished() && (session.obstacle().is_none() || session.proposal().is_some()) {
        offer("confirm", Action::Play(Move::Confirm { stage: current }));
    }
    if let Some(back) = Move::back(session) {
        offer("back", Action::Play(back));
    }
    for stage in Stage::ALL {
        // A stage that isn't reached yet can't be named into being.
        offer(&format!("adjust {stage}"), Action::Adjust(stage.min(current)));
        if stage <= current {
            offer(&format!("open {stage}"), Action::Play(Move::GoBack { stage }));
        }
    }
    actions
}

fn situation(session: &Session) -> String {
    let stage =
        session.latest().filter(|_| !session.is_finished() && session.requirement().is_some());
    let asking = session.proposal().map(|it| it.stage).or(session.latest());
    let trouble = match (session.pending(), session.obstacle().zip(asking)) {
        (Some(_), _) => "\nThe last work failed or was stopped.".to_owned(),
        (None, Some((Obstacle::Declined(why), _))) => format!("\nTenon declined: {why}"),
        (None, Some((Obstacle::Question(text), stage))) => {
            format!("\nTenon asked: {text}\nAn answer to that is: adjust {stage}")
        }
        (None, None) => String::new(),
    };
    format!("Under review: {}{trouble}", stage.map_or("nothing", Stage::name))
}

/// Whether `text` can be shown as Tenon's answer to `message`.
fn check_answer(text: &str, message: &str, options: &[String]) -> Result<(), String> {
    let bare = |text: &str| fold(text.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_echo = options.iter().map(String::as_str).chain([message, "TEXT"]);
    let is_markup = text.starts_with(['{', '[', '<']) || text.contains("```");
    if bare(text).is_empty() || is_markup || is_echo.map(bare).any(|it| it == bare(text)) {
        return Err("after say comes a plain sentence that answers the message".to_owned());
    }
    if text.chars().count() > MAX_ANSWER_CHARS {
        return Err("the answer is too long".to_owned());
    }
    if Language::of(message) == Language::Zh && !text.contains(Language::is_han) {
        return Err("the answer must be in Chinese".to_owned());
    }
    Ok(())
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
