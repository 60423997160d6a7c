//! Decides when an effect may happen: never after a cancellation or a timeout, and within a loop
//! only in the order of its passes.
//!
//! Passes run on all cores, but the result is the same as if they had run in sequence. A pass
//! computes speculatively, and its first effect waits until all earlier passes are done. If a file
//! that it read has changed by then, the pass starts again, which is safe because it has had no
//! effect yet.

use std::fs::Metadata;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use tokio_util::sync::CancellationToken;

use crate::Fault;

/// Reads the current version of one file.
type VersionReader = Box<dyn Fn() -> Option<FileVersion> + Send>;

#[derive(Clone, Default)]
pub(crate) struct EffectGate {
    pub cancel: CancellationToken,
    pub deadline: Option<Instant>,
    /// Set during a pass that runs in parallel with earlier ones.
    pub pass: Option<Arc<Pass>>,
}

impl EffectGate {
    pub fn check(&self) -> Result<(), Fault> {
        if self.cancel.is_cancelled() {
            Err(Fault::cancelled())
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Fault::timed_out())
        } else {
            Ok(())
        }
    }

    /// Blocks until an effect may happen.
    pub fn wait_until_allowed(&self) -> Result<(), Fault> {
        self.pass.as_deref().map_or(Ok(()), Pass::take_turn)?;
        self.check()
    }

    /// Records that the pass depends on a file's current version, or on its absence.
    pub fn depend_on(&self, file: impl FnOnce() -> VersionReader) {
        if let Some(pass) = &self.pass
            && let State::Ahead(seen) = &mut *lock(&pass.state)
        {
            let look = file();
            seen.push((look(), look));
        }
    }

    pub fn with_timeout(&self, timeout: Duration) -> Self {
        let own = Instant::now() + timeout;
        Self { deadline: Some(self.deadline.map_or(own, |outer| outer.min(own))), ..self.clone() }
    }
}

/// Gives the passes of one loop their turns, in order.
#[derive(Debug)]
pub(crate) struct PassOrder {
    /// The pass whose turn it is. `None` once the loop has failed.
    current: Mutex<Option<usize>>,
    moved: Condvar,
}

impl PassOrder {
    pub fn starting_at(index: usize) -> Self {
        Self { current: Mutex::new(Some(index)), moved: Condvar::new() }
    }

    /// Ends the current pass's turn. `None` stops all passes that are still waiting.
    pub fn give_turn_to(&self, next: Option<usize>) {
        *lock(&self.current) = next;
        self.moved.notify_all();
    }

    /// Blocks until it is the turn of pass `index`. False if the loop failed first.
    fn wait_for(&self, index: usize) -> bool {
        let is_early = |current: &mut Option<usize>| current.is_some_and(|current| current < index);
        let current = self.moved.wait_while(lock(&self.current), is_early);
        current.unwrap_or_else(PoisonError::into_inner).is_some()
    }
}

pub(crate) struct Pass {
    turnstile: Arc<PassOrder>,
    index: usize,
    state: Mutex<State>,
}

enum State {
    /// Running speculatively. Holds the version of each file that it has read.
    Ahead(Vec<(Option<FileVersion>, VersionReader)>),
    InTurn,
    Stopped(Fault),
}

impl Pass {
    pub fn new(turnstile: Arc<PassOrder>, index: usize) -> Self {
        Self { turnstile, index, state: Mutex::new(State::Ahead(Vec::new())) }
    }

    /// Waits for the earlier passes. Fails as stale if they changed what this one has seen, and as
    /// cancelled if one of them failed.
    pub fn take_turn(&self) -> Result<(), Fault> {
        let mut state = lock(&self.state);
        if let State::Ahead(seen) = &*state {
            *state = if !self.turnstile.wait_for(self.index) {
                State::Stopped(Fault::cancelled())
            } else if seen.iter().any(|(stamp, look)| look() != *stamp) {
                State::Stopped(Fault::stale())
            } else {
                State::InTurn
            };
        }
        match &*state {
            State::Stopped(fault) => Err(fault.clone()),
            _ => Ok(()),
        }
    }
}

/// Identifies one version of a file, whichever path leads to it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FileVersion {
    bytes: u64,
    modified: Option<SystemTime>,
    /// The inode. It tells a replaced file apart even if the size and the date are the same.
    identity: u64,
}

impl FileVersion {
    pub fn of(facts: &Metadata) -> Self {
        let identity = tenon_platform::disk::identity(facts);
        Self { bytes: facts.len(), modified: facts.modified().ok(), identity }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
