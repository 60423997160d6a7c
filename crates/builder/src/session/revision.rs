//! Changing a workflow that exists. Its stages' results stay at hand, so that only those that are
//! affected are made again, and each from what it was.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tenon_workflow::{Canvas, Catalog, Workflow, enrich};

use super::disabled::{disabled_steps, put_back};
use super::values::UserValue;
use super::versions::SavedVersion;
use super::{Session, StageRecord, Task, TranscriptEntry};
use crate::stages::{MAX_ACTIONS, stages_of};
use crate::{BuildError, Output, Requirement, Selection, Skeleton, Stage, TrialFailure};

/// The workflow that is being revised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Original {
    stages: Vec<StageRecord>,
    /// Its canvas, if the stages don't give exactly that workflow again.
    canvas: Option<String>,
}

/// What made a canvas. It holds no time or cost, so equal plans give equal files.
#[derive(Serialize, Deserialize)]
struct History {
    request: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<String>,
    stages: Vec<PastStage>,
}

#[derive(Serialize, Deserialize)]
struct PastStage {
    stage: Stage,
    adjustments: Vec<String>,
    output: Output,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    user_values: Vec<UserValue>,
}

impl Session {
    /// A finished conversation about `canvas`. Its history counts only if it still gives that
    /// workflow; after a change by hand, the stages are read off the steps.
    pub fn of(canvas: &Canvas, catalog: &dyn Catalog) -> Result<Self, BuildError> {
        let Canvas { workflow, history } = canvas;
        let is_exact = |session: &Self| session.workflow(catalog).is_ok_and(|it| it == *workflow);
        let history = history.as_ref().and_then(|history| History::deserialize(history).ok());
        let session = history.and_then(|history| Self::of_history(history, &workflow.name));
        let mut session = match session.filter(is_exact) {
            Some(session) => session,
            None => Self::of_steps(workflow, catalog)?,
        };
        session.begin_revision(catalog);
        if !is_exact(&session) {
            let canvas = Some(canvas.write(catalog));
            session.original = Some(Original { stages: session.stages.clone(), canvas });
        }
        session.transcript = Stage::ALL.map(|stage| TranscriptEntry::Card { stage }).into();
        session.finished = true;
        session.saved = Some(SavedVersion::new(workflow, &session.workflow(catalog)?, catalog));
        Ok(session)
    }

    /// Makes the repair of a failed run the first work of a conversation from [`Session::of`].
    pub fn fix(&mut self, failure: TrialFailure) -> Result<(), BuildError> {
        self.reopen(Stage::Selection)?;
        let TrialFailure { code, message, hint, zh, .. } = failure.clone();
        self.show(TranscriptEntry::Failure { code, message, hint, zh });
        self.failure = Some(failure);
        self.pending = Some(Task::Run { stage: Stage::Selection, adjustment: None });
        Ok(())
    }

    /// The workflow with what made it.
    pub fn canvas(&self, catalog: &dyn Catalog) -> Result<Canvas, BuildError> {
        let past = |StageRecord { stage, adjustments, output, user_values, .. }| PastStage {
            stage,
            adjustments,
            output,
            user_values,
        };
        let (request, earlier) = (self.request.clone(), self.earlier.clone());
        let history =
            History { request, earlier, stages: self.stages.iter().cloned().map(past).collect() };
        Ok(Canvas { workflow: self.workflow(catalog)?, history: Some(json!(history)) })
    }

    /// What the stages give, with the original's steps that are switched off.
    pub(crate) fn with_disabled(&self, enriched: Workflow, catalog: &dyn Catalog) -> Workflow {
        match self.original_canvas(catalog) {
            Some(original) => put_back(&original, enriched, catalog),
            None => enriched,
        }
    }

    fn original_canvas(&self, catalog: &dyn Catalog) -> Option<Workflow> {
        let text = self.original.as_ref()?.canvas.as_ref()?;
        Some(Canvas::read(text.as_bytes(), catalog).ok()?.workflow)
    }

    /// The saved workflow, as it runs.
    pub(crate) fn original_workflow(&self, catalog: &dyn Catalog) -> Option<Workflow> {
        if let Some(saved) = self.saved_workflow(catalog).or_else(|| self.original_canvas(catalog))
        {
            return Some(saved.enabled(catalog).into_owned());
        }
        // A conversation that was stored before `saved` was kept.
        let (requirement, skeleton, selection) = outputs(&self.original.as_ref()?.stages)?;
        enrich(&selection.plan(requirement, skeleton), catalog).ok()
    }

    /// The results that the stages start from when they are made again.
    pub(crate) fn original_stages(&self) -> Option<(&Requirement, &Skeleton, &Selection)> {
        outputs(self.original_records()?)
    }

    pub(crate) fn original_record(&self, stage: Stage) -> Option<&StageRecord> {
        self.original_records()?.get(stage as usize)
    }

    /// Those that a correction has set aside are newer than the original's.
    fn original_records(&self) -> Option<&[StageRecord]> {
        let set_aside = Some(&self.set_aside).filter(|it| it.len() == Stage::ALL.len());
        set_aside.or(self.original.as_ref().map(|it| &it.stages)).map(Vec::as_slice)
    }

    /// The original's result at `stage`. A selection takes along the skeleton that it was made for.
    pub(super) fn original_output(&self, stage: Stage) -> Option<Output> {
        let (_, skeleton, selection) = self.original_stages()?;
        if stage == Stage::Selection && self.skeleton() != Some(skeleton) {
            let flow = selection.flow.clone().or_else(|| Some(skeleton.clone()));
            return Some(Output::Selection(Selection { flow, ..selection.clone() }));
        }
        Some(self.original_record(stage)?.output.clone())
    }

    /// Takes the finished stages as the original. What was said about them is now the past.
    pub(super) fn begin_revision(&mut self, catalog: &dyn Catalog) {
        for record in &mut self.stages {
            self.earlier.append(&mut record.adjustments);
            (record.edits, record.difference, record.confirmed) = (0, None, None);
        }
        let is_same = |original: &Original| {
            let outputs = original.stages.iter().map(|record| &record.output);
            outputs.eq(self.stages.iter().map(|record| &record.output))
        };
        if !self.original.as_ref().is_some_and(is_same) {
            // The steps that are off are in no stage, so only a canvas carries them on.
            let whole = self.workflow(catalog).ok().filter(|it| !disabled_steps(it).is_empty());
            let canvas = whole.map(|workflow| Canvas { workflow, history: None }.write(catalog));
            let stages = self.stages.iter().map(StageRecord::untried).collect();
            self.original = Some(Original { stages, canvas });
        }
    }

    /// A workflow that was only renamed keeps its history.
    fn of_history(History { request, earlier, mut stages }: History, name: &str) -> Option<Self> {
        if let Output::Requirement(wanted) = &mut stages.first_mut()?.output {
            name.clone_into(&mut wanted.title);
        }
        let is_in_order = stages.iter().map(|past| past.stage).eq(Stage::ALL);
        let record = |PastStage { stage, adjustments, output, user_values }| StageRecord {
            adjustments,
            user_values,
            ..StageRecord::new(stage, output)
        };
        let stages = stages.into_iter().map(record).collect();
        is_in_order.then(|| Self { request, earlier, stages, ..Self::default() })
    }

    fn of_steps(workflow: &Workflow, catalog: &dyn Catalog) -> Result<Self, BuildError> {
        let steps = workflow.all_steps().len();
        if steps > MAX_ACTIONS {
            return Err(BuildError::TooManySteps { steps });
        }
        let (requirement, skeleton, selection) = stages_of(workflow, catalog)?;
        let stages = vec![
            StageRecord::new(Stage::Requirement, Output::Requirement(requirement)),
            StageRecord::new(Stage::Skeleton, Output::Skeleton(skeleton)),
            StageRecord::new(Stage::Selection, Output::Selection(selection)),
        ];
        Ok(Self { request: workflow.name.clone(), stages, ..Self::default() })
    }
}

fn outputs(records: &[StageRecord]) -> Option<(&Requirement, &Skeleton, &Selection)> {
    match Stage::ALL.map(|stage| Some(&records.get(stage as usize)?.output)) {
        [Some(Output::Requirement(a)), Some(Output::Skeleton(b)), Some(Output::Selection(c))] => {
            Some((a, b, c))
        }
        _ => None,
    }
}
