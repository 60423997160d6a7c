//! Finds out how sure a plan is. Where the model hesitated, it writes the plan again from that
//! token, and the two are tried. If they do different things, the user is asked.

use tenon_agent::{Cost, Trace};

use super::Lead;
use super::checking::{Candidate, mendable_failure};
use crate::checks::difference;
use crate::{Brief, BuildError, Doubt, Fork, Output, Selection, Session, Stage, StageRecord};

/// A token below this probability is worth a second reading.
const HESITANT: f32 = 0.6;
/// Below this probability, a token may be where a faulty plan went wrong.
const TORN: f32 = 0.5;
/// Further readings of a plan that has faults, and of one that has none.
const MENDING_FORKS: usize = 3;
const CHECKING_FORKS: usize = 1;
/// How many times less probable another reading can be and still be offered.
const RIVAL: f32 = 3.0;
/// A plan whose tokens together are less probable than this is a guess.
const GUESS: f32 = 0.001;

impl Candidate {
    pub(super) fn logprob(&self) -> f32 {
        self.tokens.iter().map(|token| token.logprob).sum()
    }

    fn is_sound(&self) -> bool {
        matches!(self.faults(), (false, 0, _))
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
        if !matches!(first.record.output, Output::Selection(_)) {
            return Ok(first.record);
        }
        let forks = match first.is_sound() {
            true => Fork::all(&first.tokens, HESITANT).into_iter().take(CHECKING_FORKS),
            false => mending_forks(&first).into_iter().take(MENDING_FORKS),
        };
        let mut readings = vec![first.clone()];
        for fork in forks {
            let brief = Brief { fork: Some(fork), ..first.brief.clone() };
            readings
                .extend(self.further_attempt(session, Stage::Selection, brief, cost, trace).await?);
            if readings.iter().any(Candidate::is_sound) {
                break;
            }
        }
        readings
            .sort_by(|a, b| a.faults().cmp(&b.faults()).then(b.logprob().total_cmp(&a.logprob())));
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
        let is_guess = |probability: f32| probability.min((-best.doubtfulness).exp()) < GUESS;
        if let Some(failure) = mendable_failure(&best.record).filter(|_| !best.tokens.is_empty()) {
            return Ok(Some(Doubt::about_failure(failure)));
        }
        if best.record.failure().is_some() {
            return Ok(None);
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
            } else if best.logprob() - other.logprob() < RIVAL.ln() {
                let other_workflow = self.workflow(rival, &other.brief)?;
                let differences = difference(&workflow, &other_workflow, self.catalog);
                return Ok(Some(Doubt::between(&differences, rival.clone())));
            }
        }
        Ok(is_guess(probability).then(Doubt::guess))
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
