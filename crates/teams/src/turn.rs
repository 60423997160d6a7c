//! One message to a team, from the choice of who reads it to the checked answer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indexmap::IndexSet;
use serde::Deserialize;
use tenon_agent::{Budget, Limits, ReAct, Trace, clip};
use tenon_llm::Model;
use tenon_workflow::Language;

use crate::checks::{Evidence, FactCheck, check_figures, check_plain};
use crate::context::REMEMBERED_TURNS;
use crate::{GraphState, Team, TeamError, TeamKind, TeamTool, ToolContext, routing, triage};

pub const MAX_MESSAGE_CHARS: usize = 2000;

const SPECIALIST_CONTEXT: usize = 6000;
const SUPERVISOR_CONTEXT: usize = 8000;
/// A longer run of Chinese is a sentence rather than a name.
const NAME_CHARACTERS: usize = 8;
const NAMED_FILES: usize = 12;
const ERROR_CHARACTERS: usize = 300;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exchange {
    pub said: String,
    pub answered: String,
}

pub struct TeamTurn<'a> {
    pub team: &'a Team,
    /// One for each role, by its name.
    pub models: &'a HashMap<String, Arc<dyn Model>>,
    /// Every tool that the team's file names.
    pub tools: &'a [Box<dyn TeamTool + 'a>],
    pub history: &'a [Exchange],
    pub message: &'a str,
    /// The time budget of a specialist whose role sets none. A supervisor has twice that.
    pub time: Duration,
    /// For the answers of a supervisor team. A routing team's figures are checked by this crate.
    pub check_facts: FactCheck,
    /// Receives a routing team's state after each step.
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
    pub turn: &'a TeamTurn<'a>,
    pub context: ToolContext,
    route: Mutex<IndexSet<String>>,
}

impl TeamTurn<'_> {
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
                triage::responder(&state, trace).await?.answer(self.message, trace).await?
            }
        };
        let answer = [answer].into_iter().chain(state.footnotes()).collect::<Vec<_>>().join("\n\n");
        let tools = state.context.results.all().into_iter().map(|result| result.tool).collect();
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

    pub fn recent_history(&self) -> &'a [Exchange] {
        let history = self.turn.history;
        &history[history.len().saturating_sub(REMEMBERED_TURNS)..]
    }

    pub fn with_history<'r>(&self, agent: ReAct<'r>) -> ReAct<'r> {
        self.recent_history().iter().fold(agent, |agent, it| agent.exchange(&it.said, &it.answered))
    }

    /// Added to an answer that covers only part of the message.
    pub fn incomplete_notice(&self) -> &'static str {
        self.context.pick(
            "I couldn't finish everything. Please ask again for what is missing.",
            "有一部分没能处理完，缺少的内容请再问我一次。",
        )
    }

    /// What code adds under the answer, whatever the model wrote: a failure, and the sources.
    fn footnotes(&self) -> Vec<String> {
        let (context, results) = (&self.context, self.context.results.all());
        let listed = |heading: &str, names: IndexSet<&String>| {
            let mut shown: Vec<String> =
                names.iter().take(NAMED_FILES).map(|it| code(it)).collect();
            let more = names.len() - shown.len();
            if more > 0 {
                shown.push(context.pick(format!("and {more} more"), format!("另有 {more} 个")));
            }
            (!shown.is_empty()).then(|| format!("{heading}{}", context.list(shown)))
        };
        // A supervisor's tools fail only on a model's own mistakes, and it reports those itself.
        let error = context.last_error().filter(|_| self.turn.team.kind == TeamKind::Routing);
        let failure = error.map(|error| {
            let heading = context.pick(
                "My last step failed, so this may be incomplete: ",
                "最后一步失败了，回答可能不完整：",
            );
            format!("{heading}{}", code(&clip(&error, ERROR_CHARACTERS)))
        });
        let sources = results.iter().flat_map(|it| &it.observation.sources).collect();
        let unread = results.iter().flat_map(|it| &it.observation.unread).collect();
        let sources = listed(context.pick("Sources: ", "来源："), sources);
        let unread = listed(context.pick("Not read: ", "未能读取："), unread);
        [failure, sources, unread].into_iter().flatten().collect()
    }

    pub fn model(&self, role: &str) -> &'a dyn Model {
        &*self.turn.models[role]
    }

    /// Whether the role runs on the embedded model, the one kind that takes a grammar.
    pub fn has_small_model(&self, role: &str) -> bool {
        self.model(role).profile().takes_grammar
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

    pub fn add_to_route(&self, role: &str) {
        self.route.lock().unwrap_or_else(PoisonError::into_inner).insert(role.to_owned());
    }

    /// Refuses an answer that states what neither a tool nor the user did.
    pub fn check_facts(&self, answer: &str) -> Result<(), String> {
        if self.turn.team.kind == TeamKind::Routing {
            let results = self.context.results.all();
            let earlier = self.turn.history.iter().flat_map(|it| [&*it.said, &*it.answered]);
            let texts = results.iter().map(|result| &*result.observation.text);
            // A team that uses no tool answers from what its models know.
            return match results.is_empty() && self.context.last_error().is_none() {
                true => Ok(()),
                false => check_figures(answer, earlier.chain(texts).chain([self.turn.message])),
            };
        }
        let (message, history) = (self.turn.message, self.turn.history);
        let evidence = Evidence { message, history, results: &self.context.results.all() };
        (self.turn.check_facts)(answer, &evidence)
    }

    /// Removes the Chinese names that the conversation holds, which an English answer may keep.
    fn without_chinese_names(&self, answer: &str) -> String {
        let runs = |text: &str| -> Vec<String> {
            let runs = text.split(|c: char| !Language::is_han(c));
            runs.filter(|run| run.chars().count() <= NAME_CHARACTERS).map(str::to_owned).collect()
        };
        let names = self.context.mentioned(runs);
        let characters: Vec<char> = answer.chars().collect();
        let parts = characters.chunk_by(|&a, &b| Language::is_han(a) == Language::is_han(b));
        parts.map(String::from_iter).filter(|part| !names.contains(part)).collect()
    }

    /// Refuses an answer that is not in the user's language, or that shows the team's internals.
    pub fn check_presentation(&self, answer: &str) -> Result<(), String> {
        let roles = self.turn.team.roles.iter();
        let names = roles.flat_map(|(name, role)| role.tools.iter().chain([name]));
        check_plain(answer, names.map(String::as_str))?;
        let is_foreign = match self.context.language {
            Language::En => Language::of(&self.without_chinese_names(answer)) == Language::Zh,
            Language::Zh => !answer.contains(Language::is_han),
        };
        match is_foreign {
            true => Err(format!("write it in {}", self.context.pick("English", "Chinese"))),
            false => Ok(()),
        }
    }
}

/// Quotes `text` as Markdown code, in which a file's name stays text.
fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace(char::is_control, " "))
}
