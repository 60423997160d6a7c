//! The Coder and Reviewer loop, for work that no node covers.
//!
//! A [`Coding`] is the state that the lead keeps. The two roles never talk to each other: the lead
//! asks whose turn it is, and dispatches that role with a fresh context and its own model.

mod coder;
mod declaration;
mod reviewer;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_agent::{AgentError, SpanKind, Trace, clip};
use tenon_llm::Model;
use tenon_workflow::Language;

pub use self::declaration::{Declaration, Verdict};
pub use self::reviewer::{Finding, Severity};
use crate::Card;
use crate::subagents::PromptLimits;

pub const MAX_REVISIONS: usize = 3;

/// Really runs code, as the JavaScript step of a workflow will.
#[async_trait]
pub trait Sandbox: Send + Sync {
    /// `code` is the body of a function of `input`. Gives what it returns, or why it failed.
    async fn run(&self, code: &str, input: &Json) -> Result<Json, String>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CodingRole {
    Coder,
    Reviewer,
}

impl CodingRole {
    pub const ALL: [Self; 2] = [Self::Coder, Self::Reviewer];

    /// Its name is also that of its model setting.
    pub fn card(self) -> Card {
        match self {
            Self::Coder => {
                Card { name: "coder", description: "Writes JavaScript where no node fits." }
            }
            Self::Reviewer => Card {
                name: "reviewer",
                description: "Finds faults in the Coder's code, and writes none.",
            },
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    /// What the code must do, in the user's words.
    pub request: String,
    /// Real data for `input`. Without it, the Coder makes up an example to run its code on.
    pub sample: Option<Json>,
    pub language: Language,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Coding {
    assignment: Assignment,
    rounds: Vec<Round>,
    /// A role had nothing more to give, so another round would only repeat the last.
    is_stuck: bool,
}

/// One version of the code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Round {
    code: String,
    input: Json,
    run: Result<Json, String>,
    /// `None` until it is reviewed.
    findings: Option<Vec<Finding>>,
}

impl Coding {
    pub fn new(assignment: Assignment) -> Self {
        Self { assignment, rounds: Vec::new(), is_stuck: false }
    }

    /// Whose turn it is, or `None` when the loop has ended.
    pub fn turn(&self) -> Option<CodingRole> {
        let Some(round) = self.rounds.last() else { return Some(CodingRole::Coder) };
        match &round.findings {
            _ if self.is_stuck => None,
            None => Some(CodingRole::Reviewer),
            Some(findings) if findings.is_empty() || self.rounds.len() > MAX_REVISIONS => None,
            Some(_) => Some(CodingRole::Coder),
        }
    }

    /// Has the role whose turn it is do its work on `model`. After an error it is still its turn.
    pub async fn dispatch(
        &mut self,
        model: &dyn Model,
        sandbox: &dyn Sandbox,
        trace: &Trace,
    ) -> Result<(), AgentError> {
        let outcome = match self.turn() {
            Some(CodingRole::Coder) => self.write(model, sandbox, trace).await,
            Some(CodingRole::Reviewer) => self.review(model, trace).await,
            None => Ok(()),
        };
        match outcome {
            // There is code already, so the loop ends with what is known about it.
            Err(AgentError::NoFit { .. }) if !self.rounds.is_empty() => {
                self.is_stuck = true;
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Leads the loop to its end, with each dispatch as a call of the lead's `task` tool.
    pub async fn lead<'m>(
        &mut self,
        model_of: impl Fn(CodingRole) -> &'m dyn Model,
        sandbox: &dyn Sandbox,
        trace: &Trace,
    ) -> Result<Declaration, AgentError> {
        while let Some(role) = self.turn() {
            let (model, coding) = (model_of(role), &mut *self);
            let work = |trace: Trace| async move { coding.dispatch(model, sandbox, &trace).await };
            let task = |trace: Trace| async move {
                trace.span(SpanKind::Agent, role.card().name, work).await
            };
            trace.span(SpanKind::Tool, "task", task).await?;
        }
        Ok(self.declaration().expect("the loop ends only after a first round"))
    }

    /// How the loop ended, once it has.
    pub fn declaration(&self) -> Option<Declaration> {
        let has_ended = self.turn().is_none();
        has_ended.then(|| Declaration::of(&self.rounds, self.assignment.language)).flatten()
    }

    async fn write(
        &mut self,
        model: &dyn Model,
        sandbox: &dyn Sandbox,
        trace: &Trace,
    ) -> Result<(), AgentError> {
        let previous = self.rounds.last();
        let draft = coder::write(&self.assignment, previous, model, trace).await?;
        let earlier = previous.map(|round| round.input.clone());
        let input = self.assignment.sample.clone().or(draft.example).or(earlier);
        let (code, input) = (draft.code, input.unwrap_or_default());
        if self.rounds.iter().any(|round| round.code == code && round.input == input) {
            self.is_stuck = true;
            return Ok(());
        }
        let (script, data) = (&code, &input);
        let run = |trace: Trace| async move {
            let run = sandbox.run(script, data).await;
            trace.note(run.as_ref().map_or_else(String::clone, Json::to_string));
            run
        };
        let run = trace.span(SpanKind::Tool, "runJavaScript", run).await;
        self.rounds.push(Round { code, input, run, findings: None });
        Ok(())
    }

    async fn review(&mut self, model: &dyn Model, trace: &Trace) -> Result<(), AgentError> {
        let round = self.rounds.last_mut().expect("the Reviewer's turn follows the Coder's");
        round.findings = Some(reviewer::review(&self.assignment, round, model, trace).await?);
        Ok(())
    }
}

/// As much of a value as `model` can afford to read.
fn shown(value: &Json, model: &dyn Model) -> String {
    let characters = PromptLimits::of(model).data_characters;
    clip(&value.to_string(), characters)
}
