//! The gates, as a state machine. Only its methods move a conversation, so no model can skip one.

mod blocks;
mod conditions;
mod correction;
mod disabled;
mod doubt;
mod editing;
mod history;
mod record;
mod removing;
mod requirement;
mod revision;
mod transcript;
mod values;
mod versions;

use serde::{Deserialize, Serialize};
use tenon_workflow::{Catalog, Figure, Names, Workflow, enrich};
use ts_rs::TS;

use self::conditions::Conditions;
pub use self::correction::Proposal;
pub use self::doubt::Doubt;
pub use self::editing::{EditableValue, StepControls};
use self::history::UndoHistory;
pub use self::record::{CodeReview, StageRecord};
use self::revision::Original;
pub use self::transcript::{Notice, TranscriptEntry};
use self::versions::SavedVersion;
use crate::context::title;
use crate::{
    Brief, BuildError, Obstacle, Output, Requirement, Selection, Skeleton, Stage, TrialFailure,
};

pub const MAX_MESSAGE_CHARS: usize = 4_000;

/// One conversation about one workflow.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Session {
    request: String,
    /// The stages so far, in order. All but the last are confirmed.
    stages: Vec<StageRecord>,
    /// Whether the last stage of all is confirmed too.
    finished: bool,
    /// Work that is under way, or that failed or was cut short and can be tried again.
    pending: Option<Task>,
    transcript: Vec<TranscriptEntry>,
    /// What the user said after the request, and before the revision that is under way.
    #[serde(default)]
    #[ts(skip)]
    earlier: Vec<String>,
    #[serde(default)]
    #[ts(skip)]
    original: Option<Original>,
    /// The failed run that is being fixed.
    #[serde(default)]
    #[ts(skip)]
    failure: Option<TrialFailure>,
    #[serde(default)]
    proposal: Option<Proposal>,
    /// The results from before a correction, until it has been through all their stages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    set_aside: Vec<StageRecord>,
    /// The work that was pending when a message came, the newest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    postponed: Vec<Task>,
    /// The newest version that the conversation knows.
    #[serde(default)]
    #[ts(skip)]
    saved: Option<SavedVersion>,
    #[serde(default)]
    #[ts(skip)]
    history: UndoHistory,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "PendingTask")]
pub enum Task {
    /// The lead has yet to find out what the user's message means.
    Read {
        text: String,
    },
    Run {
        stage: Stage,
        adjustment: Option<String>,
    },
    /// The nodes were changed with no model, and have yet to be checked and tried again.
    Check,
}

impl Session {
    pub fn request(&self) -> &str {
        &self.request
    }

    /// Short, and in the user's language. Empty before the request.
    pub fn title(&self) -> String {
        title(&self.request, self.requirement().map(|wanted| wanted.title.as_str()))
    }

    pub fn stages(&self) -> &[StageRecord] {
        &self.stages
    }

    pub fn transcript(&self) -> &[TranscriptEntry] {
        &self.transcript
    }

    pub fn pending(&self) -> Option<&Task> {
        self.pending.as_ref()
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// The latest stage that has a result.
    pub fn latest(&self) -> Option<Stage> {
        self.stages.last().map(|record| record.stage)
    }

    /// The question or refusal that a correction or the latest stage ended in.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.proposal.as_ref().map(|it| &it.obstacle).or_else(|| self.obstacle_on_card())
    }

    /// The stage before the one that the user is at. A finished workflow is past the last.
    pub fn previous_stage(&self) -> Option<Stage> {
        match &self.pending {
            _ if self.finished => self.latest(),
            Some(Task::Run { stage, .. }) => stage.previous(),
            _ => self.latest()?.previous(),
        }
    }

    fn obstacle_on_card(&self) -> Option<&Obstacle> {
        match &self.stages.last()?.output {
            Output::Obstacle(obstacle) => Some(obstacle),
            _ => None,
        }
    }

    /// What the builder asks about the plan that waits at the last gate.
    pub fn doubt(&self) -> Option<&Doubt> {
        self.stages.last()?.doubt.as_ref().filter(|_| !self.finished)
    }

    /// The request and each correction of it.
    pub fn messages(&self) -> Vec<&str> {
        let adjustments = self.stages.iter().flat_map(|record| &record.adjustments);
        let later = self.earlier.iter().chain(adjustments);
        std::iter::once(&self.request).chain(later).map(String::as_str).collect()
    }

    pub fn requirement(&self) -> Option<&Requirement> {
        match self.output(Stage::Requirement)? {
            Output::Requirement(requirement) => Some(requirement),
            _ => None,
        }
    }

    pub fn skeleton(&self) -> Option<&Skeleton> {
        match self.output(Stage::Skeleton)? {
            Output::Skeleton(skeleton) => Some(skeleton),
            _ => None,
        }
    }

    pub fn selection(&self) -> Option<&Selection> {
        match self.output(Stage::Selection)? {
            Output::Selection(selection) => Some(selection),
            _ => None,
        }
    }

    fn output(&self, stage: Stage) -> Option<&Output> {
        self.stages.get(stage as usize).map(|record| &record.output)
    }

    /// The enriched workflow, once the nodes are chosen, with the steps that are switched off.
    pub fn workflow(&self, catalog: &dyn Catalog) -> Result<Workflow, BuildError> {
        match (self.requirement(), self.skeleton(), self.selection()) {
            (Some(requirement), Some(skeleton), Some(selection)) => {
                let enriched = enrich(&selection.plan(requirement, skeleton), catalog)?;
                Ok(self.with_disabled(enriched, catalog))
            }
            _ => Err(BuildError::NotReached(Stage::Selection)),
        }
    }

    /// The workflow as far as it is known: actions, then blocks around them, then nodes.
    pub fn figures(&self, catalog: &dyn Catalog) -> Vec<Figure> {
        if let (Ok(workflow), Some(skeleton)) = (self.workflow(catalog), self.skeleton()) {
            let mut figures = workflow.figures(catalog);
            let is_adjusted = !self.earlier.is_empty()
                || self.stages.last().is_some_and(|record| !record.adjustments.is_empty());
            let names = Names::new(&workflow, catalog);
            Conditions { names, skeleton, is_adjusted }.reword(&mut figures);
            return figures;
        }
        let middle = match (self.requirement(), self.skeleton()) {
            (Some(requirement), Some(skeleton)) => skeleton.figures(requirement),
            (Some(requirement), None) => requirement.actions.iter().map(|a| a.figure()).collect(),
            (None, _) => return Vec::new(),
        };
        [vec![Figure::start()], middle, vec![Figure::end()]].concat()
    }

    /// Adds to what is shown. It moves no gate.
    pub fn note(&mut self, notice: Notice) {
        self.transcript.push(TranscriptEntry::Notice { notice });
    }

    pub(crate) fn show(&mut self, entry: TranscriptEntry) {
        self.transcript.push(entry);
    }

    /// Takes down what the user typed, and returns it trimmed.
    pub(crate) fn hear(&mut self, text: &str) -> Result<String, BuildError> {
        let text = text.trim();
        match text.chars().count() {
            0 => Err(BuildError::Empty),
            characters if characters > MAX_MESSAGE_CHARS => Err(BuildError::TooLong { characters }),
            _ => {
                self.show(TranscriptEntry::User { text: text.to_owned() });
                Ok(text.to_owned())
            }
        }
    }

    /// A message that says nothing of what it is for. Only a request, or the answer to a question
    /// about one, can mean nothing else.
    pub(crate) fn say(&mut self, text: String) {
        let is_asked = matches!(self.obstacle_on_card(), Some(Obstacle::Question(_)));
        match self.pending.take() {
            None if self.stages.is_empty() => self.begin_anew(text),
            None if is_asked && self.requirement().is_none() && self.set_aside.is_empty() => {
                self.pending = Some(Task::Run { stage: Stage::Requirement, adjustment: Some(text) })
            }
            interrupted => {
                self.postponed.extend(interrupted);
                self.pending = Some(Task::Read { text });
            }
        }
    }

    pub(crate) fn begin_anew(&mut self, request: String) {
        self.checkpoint();
        self.drop_work();
        self.clear_from(Stage::Requirement);
        self.request = request;
        self.pending = Some(Task::Run { stage: Stage::Requirement, adjustment: None });
    }

    /// Naming the stage keeps a double click from confirming the next one unseen. A correction
    /// that didn't get through is given up.
    pub(crate) fn confirm(&mut self, stage: Stage) -> Result<(), BuildError> {
        if self.latest() != Some(stage) {
            return Err(BuildError::NotReached(stage));
        }
        if self.obstacle_on_card().is_some() {
            return Err(BuildError::OpenQuestion);
        }
        // A confirmed change is undone as a whole.
        if stage.next().is_none() && self.saved.is_none() {
            self.checkpoint();
        }
        self.drop_work();
        self.pending = stage.next().map(|stage| Task::Run { stage, adjustment: None });
        self.finished = self.pending.is_none();
        self.stages[stage as usize].doubt = None;
        Ok(())
    }

    pub(crate) fn go_back(
        &mut self,
        stage: Stage,
        catalog: &dyn Catalog,
    ) -> Result<(), BuildError> {
        if self.finished || self.latest() != Some(stage) {
            self.checkpoint();
        }
        let (before, was_finished) = (self.starting_point(catalog), self.finished);
        if was_finished && self.original.is_some() {
            self.begin_revision(catalog);
        }
        self.reopen(stage)?;
        if stage < Stage::Selection {
            self.stages.iter_mut().for_each(StageRecord::restore_confirmed);
        }
        if was_finished {
            self.compare_with_saved(catalog);
        }
        self.note(Notice::WentBack { stage });
        if let Some(before) = before {
            let after = self.starting_point(catalog).map(|it| it.workflow);
            self.report_replaced(&before, after.as_ref(), catalog);
        }
        self.show_card(stage);
        Ok(())
    }

    /// Makes the work that a message interrupted pending again. Says whether there was any.
    pub(crate) fn resume_postponed(&mut self) -> bool {
        self.pending = self.postponed.pop();
        self.pending.is_some()
    }

    /// Gives up whatever has not reached a card.
    fn drop_work(&mut self) {
        (self.pending, self.proposal, self.failure) = (None, None, None);
        self.postponed.clear();
    }

    /// All that the SubAgent of `stage` gets to see: nothing of the stages after it.
    pub(crate) fn brief(&self, stage: Stage, adjustment: Option<String>) -> Brief {
        let said_at = |stage: Stage| self.stages.get(stage as usize).map(|r| r.adjustments.clone());
        // A revision is one message, for whichever stage it goes to first and all after that.
        let is_revision = self.original.is_some() || !self.set_aside.is_empty();
        let is_heard = |at: &Stage| *at < stage && (*at == Stage::Requirement || is_revision);
        let clarifications = Stage::ALL.into_iter().filter(is_heard).filter_map(said_at).flatten();
        let (previous, question) = match self.output(stage) {
            Some(Output::Obstacle(Obstacle::Question(text))) => (None, Some(text.clone())),
            Some(Output::Obstacle(Obstacle::Declined(_))) | None => (None, None),
            Some(output) => (Some(output.clone()), None),
        };
        Brief {
            request: self.request.clone(),
            clarifications: self.earlier.iter().cloned().chain(clarifications).collect(),
            requirement: self.requirement().filter(|_| stage > Stage::Requirement).cloned(),
            skeleton: self.skeleton().filter(|_| stage > Stage::Skeleton).cloned(),
            previous: previous.or_else(|| self.original_output(stage)),
            question,
            adjustments: said_at(stage).into_iter().flatten().chain(adjustment).collect(),
            keeps_flow: said_at(Stage::Skeleton).is_some_and(|said| !said.is_empty()),
            failure: self.failure.clone().filter(|_| stage == Stage::Selection),
            ..Brief::default()
        }
    }

    /// The messages before the newest, and the newest. That is empty if a revision has none.
    pub(crate) fn newest_message<'b>(&self, brief: &'b Brief) -> (Vec<&'b str>, &'b str) {
        let mut messages = brief.messages();
        let is_silent = self.original.is_some() && messages.len() == 1 + self.earlier.len();
        let newest = if is_silent { None } else { messages.pop() };
        (messages, newest.unwrap_or_default())
    }

    /// How many of the messages after the request have had steps chosen for them.
    pub(crate) fn settled_messages(&self) -> usize {
        if self.selection().is_some() { usize::MAX } else { self.earlier.len() }
    }

    fn reopen(&mut self, stage: Stage) -> Result<(), BuildError> {
        self.output(stage).ok_or(BuildError::NotReached(stage))?;
        if let Some(next) = stage.next() {
            self.clear_from(next);
        }
        self.finished = false;
        self.drop_work();
        Ok(())
    }

    fn clear_from(&mut self, first: Stage) {
        // A question stays in the conversation, or its answer would make no sense.
        if let Some(stage) = self.latest().filter(|stage| *stage >= first)
            && let Some(Obstacle::Question(text) | Obstacle::Declined(text)) =
                self.obstacle_on_card().cloned()
            && let Some(card) =
                self.transcript.iter_mut().find(|it| **it == TranscriptEntry::Card { stage })
        {
            *card = TranscriptEntry::Answer { text };
        }
        self.stages.truncate(first as usize);
        self.transcript
            .retain(|entry| !matches!(entry, TranscriptEntry::Card { stage } if *stage >= first));
        self.finished = false;
        self.pending = None;
    }

    fn show_card(&mut self, stage: Stage) {
        self.transcript.retain(|entry| *entry != TranscriptEntry::Card { stage });
        self.show(TranscriptEntry::Card { stage });
    }
}
