//! Between a SubAgent and the user: code checks the result, tries it, and sends it back a few times.

use std::time::{Duration, Instant};

use tenon_agent::{Cost, SpanKind, Trace};
use tenon_llm::ScoredToken;
use tenon_workflow::{Workflow, enrich};

use super::Lead;
use crate::checks::{Coverage, Effects, difference, missing_sources, slips, unused_results};
use crate::subagents::PromptLimits;
use crate::{
    Brief, BuildError, Finding, Output, Selection, Session, Stage, StageRecord, SubAgentReport,
    Trial, TrialFailure,
};

const PREVIEW_TOOL: &str = "preview";
const MAX_REPAIRS: u32 = 2;
/// No further repair begins once the repairs so far have taken this much.
const REPAIR_TIME: Duration = Duration::from_secs(120);
const REPAIR_TOKENS: u32 = 20_000;

/// One answer of a SubAgent, checked and tried.
#[derive(Clone)]
pub(super) struct Candidate {
    pub record: StageRecord,
    /// What it answers.
    pub brief: Brief,
    pub tokens: Vec<ScoredToken>,
    /// `None` unless its trial ran to the end.
    pub effects: Option<Effects>,
}

impl Candidate {
    /// Lower is better.
    pub fn faults(&self) -> (bool, usize, usize) {
        let findings = self.record.findings.iter().filter(|finding| finding.is_mendable());
        let serious = findings.clone().filter(|finding| finding.is_serious()).count()
            + usize::from(self.record.changes_nothing());
        (mendable_failure(&self.record).is_some(), serious, findings.count())
    }
}

impl Lead<'_> {
    /// The best result that the stage's SubAgent gives, with what is left to say about it.
    pub(super) async fn work_out(
        &self,
        session: &Session,
        stage: Stage,
        brief: &Brief,
        trace: &Trace,
    ) -> Result<StageRecord, BuildError> {
        let mut cost = Cost::default();
        let mut best = self.attempt(session, stage, brief.clone(), &mut cost, trace).await?;
        let (began, spent, mut repairs) = (Instant::now(), tokens(cost), 0);
        let takes_objections = PromptLimits::of(self.models.of(stage.name())).takes_objections;
        while takes_objections
            && repairs < MAX_REPAIRS
            && began.elapsed() < REPAIR_TIME
            && tokens(cost) - spent < REPAIR_TOKENS
        {
            let failure = mendable_failure(&best.record).cloned();
            // Findings go back once.
            let findings =
                best.record.findings.iter().filter(|it| repairs == 0 && goes_back(it, stage));
            let findings: Vec<Finding> = findings.cloned().collect();
            if failure.is_none() && findings.is_empty() {
                break;
            }
            repairs += 1;
            let attempt = Some(best.record.output.clone());
            let again = Brief { attempt, failure, findings, ..brief.clone() };
            let Some(mut next) =
                self.further_attempt(session, stage, again, &mut cost, trace).await?
            else {
                break;
            };
            let fails_anew = next.record.failure() != best.record.failure() && best.faults().0;
            if next.record.output == best.record.output
                || !(next.faults() < best.faults() || fails_anew)
            {
                break;
            }
            // A requirement goes back for what it lacks, and must not come back with less.
            let actions = |candidate: &Candidate| match &candidate.record.output {
                Output::Requirement(wanted) => wanted.actions.len(),
                _ => 0,
            };
            if actions(&next) < actions(&best) {
                break;
            }
            next.record.keep_reviews(&best.record);
            best = next;
        }
        let mut best = self.weigh(best, session, &mut cost, trace).await?;
        let earlier = session.stages().get(stage as usize).into_iter();
        earlier.chain(session.original_record(stage)).for_each(|record| best.keep_reviews(record));
        let edits = session.stages().get(stage as usize).map_or(0, |record| record.edits);
        Ok(StageRecord { adjustments: brief.adjustments.clone(), edits, cost, repairs, ..best })
    }

    /// Checks and tries nodes that the user has changed. Nothing goes back to a model.
    pub(super) async fn check_again(
        &self,
        session: &mut Session,
        trace: &Trace,
    ) -> Result<(), BuildError> {
        let stage = Stage::Selection;
        let edited = session.stages().get(stage as usize).ok_or(BuildError::NotReached(stage))?;
        let checked =
            self.examine(edited.clone(), session, session.brief(stage, None), trace).await?;
        session.deliver_check(checked.record);
        Ok(())
    }

    /// There is a valid result already, so a model that fails now fails nothing.
    pub(super) async fn further_attempt(
        &self,
        session: &Session,
        stage: Stage,
        brief: Brief,
        cost: &mut Cost,
        trace: &Trace,
    ) -> Result<Option<Candidate>, BuildError> {
        match self.attempt(session, stage, brief, cost, trace).await {
            Err(BuildError::Agent(_)) => Ok(None),
            other => other.map(Some),
        }
    }

    async fn attempt(
        &self,
        session: &Session,
        stage: Stage,
        brief: Brief,
        cost: &mut Cost,
        trace: &Trace,
    ) -> Result<Candidate, BuildError> {
        let informed = self.inform(&brief, session);
        let (mut output, tokens) = match self.task(stage.name(), &informed, cost, trace).await? {
            SubAgentReport::Stage { output, tokens } if output.suits(stage) => (*output, tokens),
            _ => return Err(BuildError::BadSubAgent(stage.name().to_owned())),
        };
        let mut reviews = Vec::new();
        match (&mut output, session.original_stages()) {
            (Output::Requirement(wanted), Some((before, ..))) => wanted.keep_ids(before),
            (Output::Skeleton(skeleton), Some((_, before, _))) => skeleton.keep_ids(before),
            (Output::Selection(selection), _) => {
                reviews = self.write_code(selection, &brief, cost, trace).await?;
            }
            _ => {}
        }
        let context = informed.context.citations();
        let record = StageRecord { reviews, context, ..StageRecord::new(stage, output) };
        Ok(Candidate { tokens, ..self.examine(record, session, brief, trace).await? })
    }

    async fn examine(
        &self,
        mut record: StageRecord,
        session: &Session,
        brief: Brief,
        trace: &Trace,
    ) -> Result<Candidate, BuildError> {
        let (earlier, message) = session.newest_message(&brief);
        let files = brief.files(self.workspace);
        let original = session.original_workflow(self.catalog);
        let coverage = |requirement| Coverage {
            message,
            earlier: &earlier,
            original: original.as_ref(),
            files: &files,
            requirement,
        };
        let mut effects = None;
        match (&record.output, &brief.requirement, &brief.skeleton) {
            (Output::Requirement(wanted), ..) => {
                let missing = missing_sources(wanted, &files, self.workspace);
                let impossible = wanted.impossible_schedule.clone();
                let impossible =
                    Vec::from_iter(impossible.map(|words| Finding::ImpossibleSchedule { words }));
                record.findings = [missing, impossible, coverage(wanted).of_requirement()].concat();
            }
            (Output::Selection(selection), Some(requirement), Some(skeleton)) => {
                let whole = session.with_disabled(self.workflow(selection, &brief)?, self.catalog);
                let workflow = whole.enabled(self.catalog).into_owned();
                let unused = coverage(requirement).of_selection(
                    selection,
                    skeleton,
                    &workflow,
                    self.catalog,
                );
                let slips = slips(&workflow, self.catalog, self.workspace);
                let idle = unused_results(selection, &whole, self.catalog);
                record.findings = [slips, unused, idle].concat();
                record.difference =
                    original.as_ref().map(|it| difference(it, &workflow, self.catalog));
                let preview = |_| async {
                    Ok::<_, BuildError>(Trial::of(workflow.clone(), self.previewer).await)
                };
                let (trial, preview) = trace.span(SpanKind::Tool, PREVIEW_TOOL, preview).await?;
                effects = Effects::of(&workflow, &trial, preview, self.catalog);
                // A later message, or the user's hand, may have named another target.
                let targets = Some(requirement).filter(|_| earlier.is_empty() && record.edits == 0);
                record.findings.extend(
                    effects.iter().flat_map(|it| it.findings(targets, &workflow, self.catalog)),
                );
                record.findings.dedup();
                record.trial = Some(trial);
            }
            _ => {}
        }
        Ok(Candidate { record, brief, tokens: Vec::new(), effects })
    }

    pub(super) fn workflow(
        &self,
        selection: &Selection,
        brief: &Brief,
    ) -> Result<Workflow, BuildError> {
        let stages = brief.requirement.as_ref().zip(brief.skeleton.as_ref());
        let (requirement, skeleton) = stages.ok_or(BuildError::NotReached(Stage::Skeleton))?;
        Ok(enrich(&selection.plan(requirement, skeleton), self.catalog)?)
    }
}

fn tokens(cost: Cost) -> u32 {
    cost.usage.input_tokens.saturating_add(cost.usage.output_tokens)
}

/// The analyst was told what is missing, and has had its say on that.
fn goes_back(finding: &Finding, stage: Stage) -> bool {
    let was_told = stage == Stage::Requirement && matches!(finding, Finding::MissingPath { .. });
    finding.is_mendable() && !was_told
}

/// No other choice of steps brings back a file that isn't there.
pub(super) fn mendable_failure(record: &StageRecord) -> Option<&TrialFailure> {
    let failure = record.failure().filter(|failure| failure.step.is_some())?;
    let is_its_cause = |finding: &Finding| matches!(finding, Finding::MissingPath { path, nearest: None } if failure.message.contains(path));
    (!record.findings.iter().any(is_its_cause)).then_some(failure)
}
