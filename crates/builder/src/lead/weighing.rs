//! Finds out how sure a plan is. A model that gives probabilities writes an unsure or faulty plan
//! again: after other examples, or from a token where it hesitated. The readings are tried, and if
//! two likely ones do different things, the user is asked.

use tenon_agent::{Cost, Trace};

use super::Lead;
use super::checking::{Candidate, mendable_failure};
use crate::checks::difference;
use crate::{Brief, BuildError, Doubt, Fork, Output, Selection, Session, Stage, StageRecord};

/// A token below this probability is worth a second reading.
const HESITANT: f32 = 0.6;
/// Below this probability, a token may be where a faulty plan went wrong.
const TORN: f32 = 0.5;
const MENDING_FORKS: usize = 2;
/// How many times less a reading counts for each remark, such as a value that it leaves out.
const REMARK: f32 = 20.0;
/// A plan that is less probable than this is written again after other examples.
const UNSURE: f32 = 0.03;
/// How many times less probable another reading can be and still be offered.
const RIVAL: f32 = 2.0;
/// A plan whose tokens together are less probable than this is a guess, and seldom right.
const GUESS: f32 = 0.02;

impl Candidate {
    pub(super) fn logprob(&self) -> f32 {
        tenon_llm::logprob(&self.tokens)
    }

    /// Whether the grammar kept the model from writing what it wanted to.
    fn is_forced(&self) -> bool {
        self.tokens.iter().any(|token| token.is_forced_below(TORN.ln()))
    }

    fn has_plan(&self) -> bool {
        matches!(self.record.output, Output::Selection(_))
    }

    fn is_sound(&self) -> bool {
        self.has_plan() && matches!(self.faults(), (false, 0, _))
    }
}

impl Lead<'_> {
    /// The best reading, with any doubt about it.
    pub(super) async fn weigh(
        &self,
        first: Candidate,
        session: &Session,
        cost: &mut Cost,
        trace: &Trace,
    ) -> Result<StageRecord, BuildError> {
        if first.record.stage != Stage::Selection {
            return Ok(first.record);
        }
        let is_doubtful = !first.is_sound() || first.logprob() < UNSURE.ln();
        let again = (is_doubtful && !first.tokens.is_empty())
            .then(|| Brief { has_other_examples: true, ..first.brief.clone() });
        let mut readings = vec![first];
        if let Some(brief) = again {
            readings
                .extend(self.further_attempt(session, Stage::Selection, brief, cost, trace).await?);
        }
        rank(&mut readings);
        let (leader, is_alone) = (readings[0].clone(), readings.len() == 1);
        let (forks, most) = match leader.is_sound() {
            true => (Fork::all(&leader.tokens, HESITANT), usize::from(is_alone)),
            false => (mending_forks(&leader), MENDING_FORKS),
        };
        for fork in forks.into_iter().take(most) {
            let brief = Brief { fork: Some(fork), ..leader.brief.clone() };
            readings
                .extend(self.further_attempt(session, Stage::Selection, brief, cost, trace).await?);
            if readings.iter().any(Candidate::is_sound) {
                break;
            }
        }
        rank(&mut readings);
        let best = readings.remove(0);
        tracing::debug!(logprob = best.logprob(), others = readings.len(), "a plan was weighed");
        // The user has answered the last doubt, and isn't asked again.
        let was_asked =
            session.stages().get(Stage::Selection as usize).is_some_and(|it| it.doubt.is_some());
        let doubt = if was_asked { None } else { self.doubt(&best, &readings)? };
        Ok(StageRecord { doubt, ..best.record })
    }

    fn doubt(&self, best: &Candidate, others: &[Candidate]) -> Result<Option<Doubt>, BuildError> {
        let Output::Selection(selection) = &best.record.output else { return Ok(None) };
        if best.record.changes_nothing() {
            return Ok(None);
        }
        if let Some(failure) = mendable_failure(&best.record).filter(|_| !best.tokens.is_empty()) {
            return Ok(Some(Doubt::about_failure(failure)));
        }
        if best.record.failure().is_some() {
            return Ok((best.logprob() < GUESS.ln()).then(Doubt::guess));
        }
        if let Some(finding) = best.record.findings.iter().find(|finding| finding.is_serious()) {
            return Ok(Some(Doubt::about(finding)));
        }
        let workflow = self.workflow(selection, &best.brief)?;
        let mut probability = best.logprob().exp();
        for other in others.iter().filter(|other| other.faults() <= best.faults()) {
            let Output::Selection(rival) = &other.record.output else { continue };
            let does_the_same = best.effects.is_some() && best.effects == other.effects;
            if does_the_same || calls(selection).eq(calls(rival)) {
                probability += other.logprob().exp();
            } else if best.logprob() - other.logprob() < RIVAL.ln() && !other.is_forced() {
                let other_workflow = self.workflow(rival, &other.brief)?;
                let differences = difference(&workflow, &other_workflow, self.catalog);
                return Ok(Some(Doubt::between(&differences, rival.clone())));
            }
        }
        let remark = best.record.findings.iter().find(|finding| finding.is_about_words());
        Ok((probability < GUESS).then(|| remark.map_or_else(Doubt::guess, Doubt::about)))
    }
}

/// The earliest hesitations first, since a wrong turn makes the model unsure of all that follows.
fn mending_forks(faulty: &Candidate) -> Vec<Fork> {
    let mut forks = Fork::all(&faulty.tokens, 1.0);
    let hesitations = Fork::all(&faulty.tokens, TORN).len();
    forks[..hesitations].sort_by_key(|fork| fork.start.len());
    forks
}

/// Two plans that differ only in their comments give their steps other ids, and are the same.
fn calls(selection: &Selection) -> impl Iterator<Item = &str> {
    let lines = selection.notation.iter().flat_map(|it| it.lines());
    lines.filter(|line| !line.trim_start().starts_with('#'))
}

/// The best first.
fn rank(readings: &mut [Candidate]) {
    readings.sort_by(|a, b| {
        let key = |it: &Candidate| (!it.has_plan(), it.faults().0, it.faults().1);
        let score = |it: &Candidate| it.logprob() - it.faults().2 as f32 * REMARK.ln();
        key(a).cmp(&key(b)).then(score(b).total_cmp(&score(a)))
    });
}
