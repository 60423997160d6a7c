//! One message to a team, from the choice of who reads it to the checked answer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indexmap::IndexSet;
use tenon_agent::{Budget, Limits, ReAct, Trace};
use tenon_llm::Model;
use tenon_workflow::Language;

use crate::context::RECALLED;
use crate::facts::{Facts, check_figures, check_plain};
use crate::{GraphState, Team, TeamError, TeamKind, TeamTool, ToolContext, routing, triage};

pub const MAX_MESSAGE_CHARS: usize = 2000;

const SPECIALIST_CONTEXT: usize = 6000;
const SUPERVISOR_CONTEXT: usize = 8000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exchange {
    pub said: String,
    pub answered: String,
}

pub struct Turn<'a> {
    pub team: &'a Team,
    /// One for each role, by its name.
    pub models: &'a HashMap<String, Arc<dyn Model>>,
    /// Every tool that the team's file names.
    pub tools: &'a [Box<dyn TeamTool + 'a>],
    pub history: &'a [Exchange],
    pub message: &'a str,
    /// The time budget of a specialist whose role sets none. A supervisor has twice that.
    pub time: Duration,
    /// Hears a routing team's state after each step.
    pub on_state: &'a (dyn Fn(&GraphState) + Send + Sync),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TeamReply {
    pub answer: String,
    /// The roles that worked on it.
    pub route: Vec<String>,
    /// The tools that gave a result.
    pub tools: Vec<String>,
}

/// A turn that is under way.
pub(crate) struct TurnState<'a> {
    pub turn: &'a Turn<'a>,
    pub context: ToolContext,
    route: Mutex<IndexSet<String>>,
}

impl Turn<'_> {
    pub fn check_message(message: &str) -> Result<(), TeamError> {
        match message.trim().chars().count() {
            0 => Err(TeamError::Empty),
            1..=MAX_MESSAGE_CHARS => Ok(()),
            characters => Err(TeamError::TooLong { characters }),
        }
    }

    /// For a supervisor or a routing team. A review team is led by the builder's own loop.
    pub async fn answer(&self, trace: &Trace) -> Result<TeamReply, TeamError> {
        Self::check_message(self.message)?;
        let context = ToolContext::new(self.message, self.history);
        let state = TurnState { turn: self, context, route: Mutex::default() };
        let answer = match self.team.kind {
            TeamKind::Routing => routing::run(&state, trace).await?,
            TeamKind::Supervisor | TeamKind::Review => {
                triage::reader(&state, trace).await?.answer(self.message, trace).await?
            }
        };
        let tools = state.context.notes.own().into_iter().map(|note| note.tool).collect();
        let route = state.route.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(TeamReply { answer, route: route.into_iter().collect(), tools })
    }
}

impl<'a> TurnState<'a> {
    /// A role's instructions, which are the same in every turn of one language.
    pub fn persona(&self, role: &str) -> String {
        let language = self.context.pick("Write in English.", "请用中文回答。");
        format!("{}\n{language}", self.turn.team.roles[role].persona.trim())
    }

    pub fn recalled(&self) -> &'a [Exchange] {
        let history = self.turn.history;
        &history[history.len().saturating_sub(RECALLED)..]
    }

    pub fn with_history<'r>(&self, agent: ReAct<'r>) -> ReAct<'r> {
        self.recalled().iter().fold(agent, |agent, it| agent.exchange(&it.said, &it.answered))
    }

    pub fn apology(&self) -> &'static str {
        self.context.pick(
            "I couldn't finish everything. Please ask again for what is missing.",
            "有一部分没能处理完，缺少的内容请再问我一次。",
        )
    }

    pub fn model(&self, role: &str) -> &'a dyn Model {
        &*self.turn.models[role]
    }

    pub fn tool(&self, name: &str) -> Option<&'a dyn TeamTool> {
        let tool = self.turn.tools.iter().find(|tool| tool.spec().name == name)?;
        Some(&**tool)
    }

    pub fn limits(&self, role: &str) -> Limits {
        let (default, steps) = (Limits::default(), self.turn.team.roles[role].steps);
        Limits { steps: steps.map_or(default.steps, usize::from), ..default }
    }

    pub fn budget(&self, role: &str) -> Budget {
        let role = &self.turn.team.roles[role];
        let (context, time) = match self.turn.team.supervises(role) {
            true => (SUPERVISOR_CONTEXT, self.turn.time.saturating_mul(2)),
            false => (SPECIALIST_CONTEXT, self.turn.time),
        };
        Budget {
            context: Some(role.context.map_or(context, usize::from)),
            time: Some(role.seconds.map_or(time, |seconds| Duration::from_secs(seconds.get()))),
        }
    }

    pub fn visit(&self, role: &str) {
        self.route.lock().unwrap_or_else(PoisonError::into_inner).insert(role.to_owned());
    }

    /// What another agent says is no source: only tools, the user, and answers checked before.
    pub fn check_facts(&self, answer: &str) -> Result<(), String> {
        if self.turn.team.kind == TeamKind::Routing {
            let notes = self.context.notes.own();
            let earlier = self.turn.history.iter().flat_map(|it| [&*it.said, &*it.answered]);
            let results = notes.iter().map(|note| &*note.observation.text);
            // A team that uses no tool answers from what its models know.
            return match notes.is_empty() {
                true => Ok(()),
                false => check_figures(answer, earlier.chain(results).chain([self.turn.message])),
            };
        }
        let mut facts = Facts::default();
        facts.learn_all(self.turn.message);
        for Exchange { said, answered } in self.turn.history {
            facts.learn_all(said);
            facts.learn_marked(answered);
        }
        for note in self.context.notes.own() {
            match crate::shop::TOOLS.contains(&&*note.tool) {
                true => facts.learn_marked(&note.observation.text),
                false => facts.learn_all(&note.observation.text),
            }
        }
        facts.check(answer)
    }

    /// What the user is shown is in their language, and shows none of the workings.
    pub fn check_manner(&self, answer: &str) -> Result<(), String> {
        let roles = self.turn.team.roles.iter();
        let names = roles.flat_map(|(name, role)| role.tools.iter().chain([name]));
        check_plain(answer, names.map(String::as_str))?;
        let is_foreign = match self.context.language {
            Language::En => Language::of(answer) == Language::Zh,
            Language::Zh => !answer.contains(Language::is_han),
        };
        match is_foreign {
            true => Err(format!("write it in {}", self.context.pick("English", "Chinese"))),
            false => Ok(()),
        }
    }
}
