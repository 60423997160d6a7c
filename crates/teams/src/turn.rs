//! One message to a team, from the choice of who reads it to the checked answer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indexmap::IndexSet;
use tenon_agent::{AgentError, Answer, Budget, Limits, ReAct, SpanKind, Trace};
use tenon_llm::{Model, Tier};
use tenon_workflow::Language;

use crate::facts::{Facts, check_plain};
use crate::member::Member;
use crate::picking::{self, Step};
use crate::tool::Notes;
use crate::{GraphState, Team, TeamError, TeamKind, TeamTool, Words, routing};

pub const MAX_MESSAGE_CHARS: usize = 2000;

const SPECIALIST_CONTEXT: usize = 6000;
const SUPERVISOR_CONTEXT: usize = 8000;
/// How many earlier messages travel with a task.
const RECALLED: usize = 4;
const TRIAGE: &str = include_str!("../prompts/triage.md");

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
pub(crate) struct Desk<'a> {
    pub turn: &'a Turn<'a>,
    pub words: Words,
    pub notes: Notes,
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
        let earlier = self.history.iter().rev().take(RECALLED).map(|it| it.said.clone());
        let said: Vec<_> = std::iter::once(self.message.to_owned()).chain(earlier).collect();
        // A bare order number or product name doesn't change the conversation's language.
        let is_telling =
            |text: &&String| text.contains(Language::is_han) || text.split_whitespace().count() > 2;
        let language = said.iter().find(is_telling).map_or(Language::En, |it| Language::of(it));
        let words = Words { language, focus: self.message.to_owned(), said };
        let desk =
            Desk { turn: self, words, notes: Notes::default().inner(), route: Mutex::default() };
        let answer = match self.team.kind {
            TeamKind::Routing => routing::run(&desk, trace).await?,
            TeamKind::Supervisor | TeamKind::Review => desk.supervise(trace).await?,
        };
        let tools = desk.notes.own().into_iter().map(|note| note.tool).collect();
        let route = desk.route.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(TeamReply { answer, route: route.into_iter().collect(), tools })
    }
}

impl<'a> Desk<'a> {
    async fn supervise(&self, trace: &Trace) -> Result<String, AgentError> {
        let Team { lead, general, .. } = self.turn.team;
        let (name, steps) = match general {
            Some(general) => {
                let triage = |trace: Trace| async move { self.triage(general, &trace).await };
                let (is_simple, steps) = trace.span(SpanKind::Agent, "triage", triage).await?;
                (if is_simple { general } else { lead }, steps)
            }
            None => (lead, None),
        };
        let member = Member { steps, is_front: true, ..Member::new(self, name, &self.notes) };
        member.answer(self.turn.message, trace).await
    }

    /// Whether the message is one question that `general` can answer. A small model says so by
    /// the steps that it picks, which are then not picked again.
    async fn triage(
        &self,
        general: &str,
        trace: &Trace,
    ) -> Result<(bool, Option<Vec<Step>>), AgentError> {
        let Turn { team, message, .. } = self.turn;
        let own = team.leaves(general);
        if self.model(&team.lead).profile().tier == Tier::Small {
            let steps = picking::plan(self, &team.lead, message, trace).await?;
            let is_simple = steps.len() <= 1 && steps.iter().all(|step| own.contains(&*step.tool));
            return Ok((is_simple, Some(steps)));
        }
        let card = |name: &String| Some(format!("- {}\n", team.roles.get(name)?.card));
        let members: String = team.roles[&team.lead].tools.iter().filter_map(card).collect();
        let instructions =
            TRIAGE.replace("{general}", &team.roles[general].card).replace("{members}", &members);
        let agent =
            ReAct::new(self.model(&team.lead), instructions).budget(self.budget(&team.lead));
        let earlier = self.turn.history.last().map(|Exchange { said, answered }| {
            format!("Earlier message: {said}\nIts answer: {}\n", tenon_agent::clip(answered, 400))
        });
        let input = format!("{}Message: {message}", earlier.unwrap_or_default());
        // The supervisor can answer anything, so it gets whatever isn't plainly simple.
        let is_simple = |answer: Answer| {
            Ok(routing::normalize(answer.text(), &["simple", "team"]) == Some("simple"))
        };
        Ok((agent.run(input, trace, is_simple).await?, None))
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
        let mut facts = Facts::default();
        facts.learn_all(self.turn.message);
        for Exchange { said, answered } in self.turn.history {
            facts.learn_all(said);
            facts.learn_marked(answered);
        }
        for note in self.notes.own() {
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
        let is_foreign = match self.words.language {
            Language::En => Language::of(answer) == Language::Zh,
            Language::Zh => !answer.contains(Language::is_han),
        };
        match is_foreign {
            true => Err(format!("write it in {}", self.words.pick("English", "Chinese"))),
            false => Ok(()),
        }
    }
}
