//! The LeadAgent. It does no stage's work: it finds out what the user wants, and dispatches.

mod checking;
mod reading;
mod remembering;
mod scripts;
mod weighing;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_agent::{ContextProvider, Cost, SpanKind, Trace};
use tenon_llm::{Model, Usage};
use tenon_messages::Translation;
use tenon_workflow::Catalog;
use ts_rs::TS;

use self::reading::{Action, Intent};
use crate::checks::missing_sources;
use crate::coding::Sandbox;
use crate::{
    AgentContext, Brief, BuildError, Memory, NodeSearch, Previewer, Recipe, RecipeIndex, Session,
    Stage, StageRecord, SubAgentReport, SubAgents, Task, TranscriptEntry, Workspace,
};

/// The lead's name, for its model setting.
pub const LEAD: &str = "lead";
const TASK_TOOL: &str = "task";

/// What the user does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Move {
    /// The request, or later any typed message.
    Say {
        text: String,
    },
    Confirm {
        stage: Stage,
    },
    Adjust {
        stage: Stage,
        text: String,
    },
    GoBack {
        stage: Stage,
    },
    /// Gives an input of a step another value, with no model. Null takes its value away.
    SetValue {
        step: String,
        input: String,
        value: Json,
    },
    /// Puts another node in a step's place, with no model.
    Swap {
        step: String,
        node: String,
    },
    /// Takes a step out, with no model.
    Remove {
        step: String,
    },
    /// Takes back the last step of the conversation, or gives up work that didn't get through.
    Undo,
    Redo,
    /// Checks and tries the cards on the files as they are now, with no model.
    Recheck,
    /// Takes the other reading that a doubt offers.
    TakeOther,
    /// Tries the pending work again, if there is any.
    Resume,
}

impl Move {
    /// One step back from where the user is: out of a correction that didn't get through, or else
    /// to the stage before.
    pub fn back(session: &Session) -> Option<Self> {
        if session.has_open_correction() {
            return Some(Self::Undo);
        }
        session.previous_stage().map(|stage| Self::GoBack { stage })
    }
}

/// The model of each agent.
#[derive(Clone)]
pub struct Models {
    pub default: Arc<dyn Model>,
    /// By the name of a SubAgent, or [`LEAD`].
    pub by_agent: HashMap<String, Arc<dyn Model>>,
}

impl Models {
    pub fn all(default: Arc<dyn Model>) -> Self {
        Self { default, by_agent: HashMap::new() }
    }

    fn of(&self, agent: &str) -> &dyn Model {
        self.by_agent.get(agent).unwrap_or(&self.default).as_ref()
    }
}

/// Saves the session. It is called before every model call and after every result.
#[async_trait]
pub trait SessionSaver: Send + Sync {
    async fn keep(&self, session: &Session)
    -> Result<(), Box<dyn std::error::Error + Send + Sync>>;
}

pub struct Lead<'a> {
    pub subagents: &'a SubAgents,
    pub models: &'a Models,
    pub catalog: &'a dyn Catalog,
    pub search: &'a NodeSearch,
    pub recipes: &'a RecipeIndex,
    /// The workflows that the user has run and kept.
    pub learned: &'a [Recipe],
    pub workspace: &'a dyn Workspace,
    pub saver: &'a dyn SessionSaver,
    pub previewer: &'a dyn Previewer,
    pub sandbox: &'a dyn Sandbox,
    pub memory: &'a dyn Memory,
    /// What else a SubAgent is told besides the remembered facts, such as [`crate::Skills`].
    pub providers: &'a [&'a dyn ContextProvider],
}

impl Lead<'_> {
    /// Plays a move up to the next gate, or with `accept_all` through all gates.
    ///
    /// A move that is refused changes nothing. Work that fails is shown in the session and stays
    /// pending, as does work that is cancelled by dropping the future.
    #[tracing::instrument(skip_all)]
    pub async fn turn(
        &self,
        session: &mut Session,
        played: Move,
        accept_all: bool,
        trace: &Trace,
    ) -> Result<(), BuildError> {
        if played == Move::Recheck {
            return self.recheck(session, trace).await;
        }
        let (facts, is_all) = self.facts_in(&played, session);
        match &played {
            Move::Say { text } | Move::Adjust { text, .. } if is_all => drop(session.hear(text)?),
            _ => *session = play(session.clone(), played, accept_all, self.catalog)?,
        }
        let outcome = match self.remember(&facts, is_all, session).await {
            Ok(()) if is_all => self.keep(session).await,
            Ok(()) => self.work(session, accept_all, trace).await,
            Err(error) => Err(error),
        };
        if let Err(error) = &outcome
            && !error.needs_model()
        {
            let (message, hint, zh) = Translation::split(error.message(), error.hint());
            session.show(TranscriptEntry::Failure {
                code: error.code().to_owned(),
                message,
                hint,
                zh,
            });
            self.keep(session).await?;
        }
        outcome
    }

    async fn work(
        &self,
        session: &mut Session,
        accept_all: bool,
        trace: &Trace,
    ) -> Result<(), BuildError> {
        loop {
            self.keep(session).await?;
            match (session.pending().cloned(), session.latest()) {
                (Some(Task::Read { text }), _) => {
                    if self.read(session, text, trace).await?.is_break() {
                        return self.keep(session).await;
                    }
                }
                (Some(Task::Run { stage, adjustment }), _) => {
                    self.run_stage(session, stage, adjustment, trace).await?;
                }
                (Some(Task::Check), _) => self.check_again(session, trace).await?,
                (None, Some(stage)) if accept_all && can_pass(session) => {
                    session.confirm(stage)?;
                }
                (None, _) => return Ok(()),
            }
        }
    }

    /// Breaks if the message was only answered, and has left earlier work waiting.
    async fn read(
        &self,
        session: &mut Session,
        text: String,
        trace: &Trace,
    ) -> Result<ControlFlow<()>, BuildError> {
        let (model, state, message) = (self.models.of(LEAD), &*session, &text);
        let read = |trace: Trace| async move {
            reading::read(model, self.subagents, state, message, self.catalog, &trace).await
        };
        let answer = match trace.span(SpanKind::Agent, LEAD, read).await? {
            Intent::Act(action) => {
                *session = act(session.clone(), action, text, self.catalog)?;
                return Ok(ControlFlow::Continue(()));
            }
            Intent::Consult(name) => {
                let brief = Brief {
                    previous: None,
                    adjustments: vec![text],
                    ..session.brief(Stage::Selection, None)
                };
                match self.task(&name, &brief, &mut Cost::default(), trace).await? {
                    SubAgentReport::Text(text) => TranscriptEntry::Answer { text },
                    SubAgentReport::Stage { .. } => return Err(BuildError::BadSubAgent(name)),
                }
            }
            Intent::Answer(text) => TranscriptEntry::Answer { text },
            Intent::Tell(notice) => TranscriptEntry::Notice { notice },
        };
        let is_notice = matches!(answer, TranscriptEntry::Notice { .. });
        session.show(answer);
        let stops = session.resume_postponed() || is_notice;
        Ok(if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    async fn run_stage(
        &self,
        session: &mut Session,
        stage: Stage,
        adjustment: Option<String>,
        trace: &Trace,
    ) -> Result<(), BuildError> {
        let work = session.prepare(stage, adjustment, self.catalog);
        // Unboxed, this large future is copied into the stack frame of each caller.
        let record = Box::pin(self.work_out(&work.session, stage, &work.brief, trace)).await?;
        session.conclude(work, record, self.catalog);
        Ok(())
    }

    /// Pending work stays pending.
    async fn recheck(&self, session: &mut Session, trace: &Trace) -> Result<(), BuildError> {
        session.forget_trial();
        if let Some(wanted) = session.requirement() {
            let files = session.brief(Stage::Requirement, None).files(self.workspace);
            session.deliver_missing_sources(missing_sources(wanted, &files, self.workspace));
        }
        if session.selection().is_some() {
            self.keep(session).await?;
            self.check_again(session, trace).await?;
        }
        self.keep(session).await
    }

    /// The `task` tool: the only way to a SubAgent, whether the lead's model or its code chose it.
    /// What the SubAgent spends is added to `cost`.
    async fn task(
        &self,
        name: &str,
        brief: &Brief,
        cost: &mut Cost,
        trace: &Trace,
    ) -> Result<SubAgentReport, BuildError> {
        let subagent =
            self.subagents.get(name).ok_or_else(|| BuildError::BadSubAgent(name.into()))?;
        let run = |trace: Trace| async move {
            let context = AgentContext {
                model: self.models.of(name),
                catalog: self.catalog,
                search: self.search,
                recipes: self.recipes,
                learned: self.learned,
                workspace: self.workspace,
                trace: &trace,
            };
            let report = subagent.run(brief, &context).await;
            charge(cost, Cost::default(), &trace);
            Ok(report?)
        };
        let dispatch = |trace: Trace| async move { trace.span(SpanKind::Agent, name, run).await };
        trace.span(SpanKind::Tool, TASK_TOOL, dispatch).await
    }

    async fn keep(&self, session: &Session) -> Result<(), BuildError> {
        self.saver.keep(session).await.map_err(BuildError::NotSaved)
    }
}

/// Accepting all stops at a question, at a doubt, and at a revision that has changed nothing.
fn can_pass(session: &Session) -> bool {
    let is_idle = session.stages().last().is_some_and(StageRecord::changes_nothing);
    !session.is_finished() && session.obstacle().is_none() && session.doubt().is_none() && !is_idle
}

/// Adds to `cost` what `trace` has spent since it stood at `before`.
fn charge(cost: &mut Cost, before: Cost, trace: &Trace) {
    let Cost { usage, tool_calls } = trace.cost();
    cost.tool_calls += tool_calls - before.tool_calls;
    cost.usage += Usage {
        calls: usage.calls - before.usage.calls,
        input_tokens: usage.input_tokens - before.usage.input_tokens,
        output_tokens: usage.output_tokens - before.usage.output_tokens,
    };
}

fn play(
    mut session: Session,
    played: Move,
    accept_all: bool,
    catalog: &dyn Catalog,
) -> Result<Session, BuildError> {
    session.mark_saved(catalog);
    match played {
        Move::Say { text } => {
            let text = session.hear(&text)?;
            session.say(text);
        }
        Move::Adjust { stage, text } => {
            let text = session.hear(&text)?;
            session.adjust(stage, text)?;
        }
        Move::Confirm { stage } => session.confirm(stage)?,
        Move::GoBack { stage } => session.go_back(stage, catalog)?,
        Move::SetValue { step, input, value } => {
            session.set_value(&step, &input, &value, catalog)?
        }
        Move::Swap { step, node } => session.swap(&step, &node, catalog)?,
        Move::Remove { step } => session.remove(&step, catalog)?,
        Move::Undo => session.undo(catalog)?,
        Move::Redo => session.redo(catalog)?,
        Move::Recheck => {}
        Move::TakeOther => session.take_other(catalog)?,
        Move::Resume if session.pending().is_some() || accept_all => {}
        Move::Resume => return Err(BuildError::NothingPending),
    }
    Ok(session)
}

/// Does what the message `text` was found to ask for.
fn act(
    mut session: Session,
    action: Action,
    text: String,
    catalog: &dyn Catalog,
) -> Result<Session, BuildError> {
    match action {
        Action::Adjust(stage) => session.adjust(stage, text)?,
        Action::NewRequest => session.begin_anew(text),
        Action::AddToRequest => session.add_to_request(text),
        Action::Retry => session.retry(),
        Action::Play(played) => {
            session.resume_postponed();
            return play(session, played, false, catalog);
        }
    }
    Ok(session)
}
