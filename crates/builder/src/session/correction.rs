//! A correction is worked out on a copy of the session, and replaces a card only once it has a
//! result. The later cards are then set aside, and each is made again from what it was.

use serde::{Deserialize, Serialize};
use tenon_workflow::Catalog;
use ts_rs::TS;

use super::{Notice, Session, StageRecord, Task, TranscriptEntry};
use crate::{Brief, BuildError, Obstacle, Output, Stage};

/// A correction that has met a question or a refusal. The cards stand as they were.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Proposal {
    pub stage: Stage,
    /// The correction, and the answers to earlier questions about it.
    pub messages: Vec<String>,
    pub obstacle: Obstacle,
}

/// A stage's run, ready for its SubAgent.
pub(crate) struct Work {
    stage: Stage,
    /// The session as it will be if the run gives a result.
    pub session: Session,
    pub brief: Brief,
    /// What the user has said about this run.
    messages: Vec<String>,
}

impl Session {
    pub fn proposal(&self) -> Option<&Proposal> {
        self.proposal.as_ref()
    }

    /// Whether a correction has yet to replace any card.
    pub fn has_open_correction(&self) -> bool {
        let is_correction = |task: &Task| match task {
            Task::Run { stage, .. } => self.has_result(*stage),
            Task::Read { .. } => true,
            Task::Check => false,
        };
        self.proposal.is_some() || self.pending.as_ref().is_some_and(is_correction)
    }

    /// With a question open, `text` is its answer.
    pub(crate) fn adjust(&mut self, stage: Stage, text: String) -> Result<(), BuildError> {
        self.output(stage).ok_or(BuildError::NotReached(stage))?;
        let asked = self.proposal.take().filter(|it| matches!(it.obstacle, Obstacle::Question(_)));
        self.drop_work();
        let stage = asked.as_ref().map_or(stage, |it| it.stage.min(stage));
        self.proposal = asked;
        self.pending = Some(Task::Run { stage, adjustment: Some(text) });
        Ok(())
    }

    /// Adds to a request that has had no result yet.
    pub(crate) fn add_to_request(&mut self, text: String) {
        let earlier = self.postponed.iter().filter_map(|task| match task {
            Task::Run { adjustment, .. } => adjustment.clone(),
            Task::Read { .. } | Task::Check => None,
        });
        let adjustment = Some(Vec::from_iter(earlier.chain([text])).join("\n"));
        self.drop_work();
        self.pending = Some(Task::Run { stage: Stage::Requirement, adjustment });
    }

    /// Takes up the work that a message interrupted, or else that which was declined.
    pub(crate) fn retry(&mut self) {
        if self.resume_postponed() {
            return;
        }
        self.pending = match self.proposal.take() {
            Some(Proposal { stage, messages, .. }) => {
                let adjustment = (!messages.is_empty()).then(|| messages.join("\n"));
                Some(Task::Run { stage, adjustment })
            }
            None => self.latest().map(|stage| Task::Run { stage, adjustment: None }),
        };
    }

    pub(crate) fn prepare(
        &self,
        stage: Stage,
        adjustment: Option<String>,
        catalog: &dyn Catalog,
    ) -> Work {
        let mut session = self.clone();
        // Redoing the later stages belongs to the step that set them aside.
        if adjustment.is_some() || self.set_aside.is_empty() {
            session.checkpoint();
        }
        if session.finished {
            session.begin_revision(catalog);
        }
        session.set_aside_after(stage);
        session.finished = false;
        let asked = session.proposal.take();
        let earlier = asked.iter().flat_map(|it| it.messages.clone());
        let messages: Vec<String> = earlier.chain(adjustment).collect();
        let mut brief = session.brief(stage, None);
        brief.adjustments.extend(messages.clone());
        if let Some(Proposal { obstacle: Obstacle::Question(text), .. }) = asked {
            brief.question = Some(text);
        }
        Work { stage, session, brief, messages }
    }

    /// Ends the pending run. A question or a refusal takes no result's place.
    pub(crate) fn conclude(&mut self, work: Work, record: StageRecord, catalog: &dyn Catalog) {
        let Work { stage, mut session, brief, messages } = work;
        if let Output::Obstacle(obstacle) = &record.output {
            if self.has_result(stage) {
                self.show_obstacle(obstacle);
                self.proposal = Some(Proposal { stage, messages, obstacle: obstacle.clone() });
                self.pending = None;
                return;
            }
            let said = self.stages.iter().flat_map(|it| it.adjustments.iter().map(|_| it.stage));
            let (first, correction) = (said.min().unwrap_or(stage), brief.messages());
            let correction = correction[1 + self.earlier.len()..].iter().map(|&it| it.to_owned());
            let messages = correction.collect();
            if matches!(obstacle, Obstacle::Declined(_))
                && !self.set_aside.is_empty()
                && self.undo_correction(catalog)
            {
                self.show_obstacle(obstacle);
                self.proposal =
                    Some(Proposal { stage: first, messages, obstacle: obstacle.clone() });
                return;
            }
        }
        let said = match session.selection() {
            Some(_) => messages.join("\n"),
            None => brief.messages()[1 + session.earlier.len()..].join("\n"),
        };
        let before = session.starting_point(catalog).filter(|_| stage == Stage::Selection);
        session.deliver(record);
        if let Some(before) = before.filter(|_| session.selection().is_some()) {
            session.reconcile(&before, &said, catalog);
        }
        if session.stages.len() < self.stages.len() && !session.set_aside.is_empty() {
            session.note(Notice::CardsSetAside);
        }
        session.show_card(stage);
        *self = session;
    }

    pub(super) fn has_result(&self, stage: Stage) -> bool {
        self.output(stage).is_some_and(|output| !matches!(output, Output::Obstacle(_)))
    }

    fn deliver(&mut self, record: StageRecord) {
        let stage = record.stage;
        if self.output(stage) == Some(&record.output) || record.changes_nothing() {
            self.note(Notice::Unchanged { stage });
        }
        match &record.output {
            Output::Requirement(wanted) if wanted.trigger.is_some() => {
                self.note(Notice::NeedsArming)
            }
            Output::Requirement(wanted) if wanted.impossible_schedule.is_some() => {
                self.note(Notice::StartsByHand)
            }
            Output::Selection(_) => self.failure = None,
            _ => {}
        }
        self.clear_from(stage);
        self.stages.push(record);
        if self.has_result(stage) && self.stages.len() >= self.set_aside.len() {
            self.set_aside.clear();
        }
    }

    /// What was said about the later stages is kept as the past, for all stages to read.
    fn set_aside_after(&mut self, stage: Stage) {
        let Some(next) = stage.next() else { return };
        if self.has_result(next) {
            for record in &mut self.stages {
                self.earlier.append(&mut record.adjustments);
                record.confirmed = None;
            }
            let results = self.stages.iter().filter(|it| self.has_result(it.stage));
            let results: Vec<StageRecord> = results.map(StageRecord::untried).collect();
            if results.len() >= self.set_aside.len() {
                self.set_aside = results;
            }
        }
        self.clear_from(next);
    }

    fn show_obstacle(&mut self, obstacle: &Obstacle) {
        let (Obstacle::Question(text) | Obstacle::Declined(text)) = obstacle;
        if matches!(obstacle, Obstacle::Declined(_)) {
            self.note(Notice::ChangeDeclined);
        }
        self.show(TranscriptEntry::Answer { text: text.clone() });
    }
}
