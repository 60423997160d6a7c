//! Between a SubAgent and the user: code checks the result, tries it, and sends it back a few times.

use std::time::{Duration, Instant};

use tenon_agent::{Cost, SpanKind, Trace};
use tenon_llm::Tier;
use tenon_workflow::{Workflow, enrich};

use super::Lead;
use crate::checks::{Coverage, difference, missing_sources, slips, unused_results};
use crate::literals::Literals;
use crate::{
    Brief, BuildError, Failure, Finding, Output, Report, Requirement, Selection, Session, Stage,
    StageRecord, ThingRole, Trait, Trial, trigger,
};

const PREVIEW_TOOL: &str = "preview";
/// No further repair begins once the repairs so far have taken this much.
const REPAIR_TIME: Duration = Duration::from_secs(120);
const REPAIR_TOKENS: u32 = 20_000;

impl Lead<'_> {
    /// The best result that the stage's SubAgent gives, with what is left to say about it.
    pub(super) async fn work_out(
        &self,
        session: &Session,
        stage: Stage,
        brief: &Brief,
        trace: &Trace,
    ) -> Result<StageRecord, BuildError> {
        let is_small = self.is_small(stage);
        let mut cost = Cost::default();
        let mut best = self.attempt(session, stage, brief, &mut cost, trace).await?;
        let (began, spent, mut repairs) = (Instant::now(), tokens(cost), 0);
        while repairs < if is_small { 1 } else { 2 }
            && began.elapsed() < REPAIR_TIME
            && tokens(cost) - spent < REPAIR_TOKENS
        {
            let failure = mendable_failure(&best).cloned();
            // Findings go back once. A small model is slow, so only along with a failure.
            let is_due = repairs == 0 && (!is_small || failure.is_some());
            let findings = best.findings.iter().filter(|it| is_due && goes_back(it, stage));
            let findings: Vec<Finding> = findings.cloned().collect();
            if failure.is_none() && findings.is_empty() {
                break;
            }
            repairs += 1;
            let previous = Some(best.output.clone());
            let again = Brief { previous, failure, findings, ..brief.clone() };
            let mut next = match self.attempt(session, stage, &again, &mut cost, trace).await {
                Ok(next) => next,
                // There is a valid result already, and its card says what is wrong with it.
                Err(BuildError::Agent(_)) => break,
                Err(error) => return Err(error),
            };
            if next.output == best.output || (next.failure().is_some() && best.failure().is_none())
            {
                break;
            }
            next.keep_reviews(&best);
            best = next;
        }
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
            self.examine(edited.clone(), session, &session.brief(stage, None), trace).await?;
        session.deliver_check(checked);
        Ok(())
    }

    async fn attempt(
        &self,
        session: &Session,
        stage: Stage,
        brief: &Brief,
        cost: &mut Cost,
        trace: &Trace,
    ) -> Result<StageRecord, BuildError> {
        let informed = self.inform(brief, stage, session);
        let mut output = match self.task(stage.name(), &informed, cost, trace).await? {
            Report::Stage(output) if output.suits(stage) => *output,
            _ => return Err(BuildError::BadSubAgent(stage.name().to_owned())),
        };
        let original = session.original_stages();
        let mut reviews = Vec::new();
        match &mut output {
            Output::Requirement(wanted) => {
                if let Some((before, ..)) = original {
                    wanted.keep_ids(before);
                }
                self.find_trigger(wanted, brief);
            }
            Output::Skeleton(skeleton) => {
                if let Some((_, before, _)) = original {
                    skeleton.keep_ids(before);
                }
            }
            Output::Selection(selection) => {
                reviews = self.write_code(selection, brief, cost, trace).await?
            }
            Output::Obstacle(_) => {}
        }
        let context = informed.context.citations();
        let record = StageRecord { reviews, context, ..StageRecord::new(stage, output) };
        self.examine(record, session, brief, trace).await
    }

    async fn examine(
        &self,
        mut record: StageRecord,
        session: &Session,
        brief: &Brief,
        trace: &Trace,
    ) -> Result<StageRecord, BuildError> {
        let (earlier, message) = session.newest_message(brief);
        let literals = Literals::find(&[message], self.workspace);
        let original = session.original_workflow(self.catalog);
        let coverage = |requirement| Coverage {
            message,
            earlier: &earlier,
            original: original.as_ref(),
            literals: &literals,
            requirement,
        };
        match (&record.output, &brief.requirement, &brief.skeleton) {
            (Output::Requirement(wanted), ..) => {
                let missing = missing_sources(wanted, &literals, self.workspace);
                let impossible = trigger::impossible(message).into_iter();
                let impossible = impossible.map(|words| Finding::ImpossibleSchedule { words });
                record.findings =
                    [missing, impossible.collect(), coverage(wanted).of_requirement()].concat();
            }
            (Output::Selection(selection), Some(requirement), Some(skeleton)) => {
                let whole = session.with_disabled(self.workflow(selection, brief)?, self.catalog);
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
                let preview =
                    |_| async { Ok::<_, BuildError>(Trial::of(workflow, self.previewer).await.0) };
                record.trial = Some(trace.span(SpanKind::Tool, PREVIEW_TOOL, preview).await?);
            }
            _ => {}
        }
        Ok(record)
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

    /// Code reads schedules and watched folders for any model. A capable one may write its own,
    /// or take one away.
    fn find_trigger(&self, wanted: &mut Requirement, brief: &Brief) {
        let (before, words) = match &brief.previous {
            Some(Output::Requirement(before)) => {
                (before.trigger.clone(), brief.adjustments.last().unwrap_or(&brief.request).clone())
            }
            _ => (None, brief.wording()),
        };
        // What a model writes for such words would run at other times than they say.
        if let Some(words) = trigger::impossible(&words) {
            wanted.trigger = before;
            wanted.traits.retain(|it| *it != Trait::Triggered || wanted.trigger.is_some());
            wanted.remarks.extend(Some(words).filter(|words| !wanted.remarks.contains(words)));
            return;
        }
        let is_dropped =
            before.is_some() && !brief.adjustments.is_empty() && !self.is_small(Stage::Requirement);
        let is_folder = |path: &&str| self.workspace.look(path).is_folder;
        let found = trigger::find(&words, wanted.paths(ThingRole::Source).find(is_folder));
        let (trigger, words) = found.map(|found| (found.trigger, found.words)).unzip();
        if wanted.trigger.is_none() && !is_dropped {
            wanted.trigger = trigger.or(before);
        }
        if wanted.trigger.is_some() {
            wanted.remarks.extend(words.filter(|words| !wanted.remarks.contains(words)));
            if !wanted.traits.contains(&Trait::Triggered) {
                wanted.traits.push(Trait::Triggered);
            }
        }
    }

    pub(super) fn is_small(&self, stage: Stage) -> bool {
        self.models.of(stage.name()).profile().tier == Tier::Small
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
fn mendable_failure(record: &StageRecord) -> Option<&Failure> {
    let failure = record.failure().filter(|failure| failure.step.is_some())?;
    let is_its_cause = |finding: &Finding| matches!(finding, Finding::MissingPath { path, nearest: None } if failure.message.contains(path));
    (!record.findings.iter().any(is_its_cause)).then_some(failure)
}
