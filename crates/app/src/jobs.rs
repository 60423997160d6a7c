//! Work that is under way, and work that blocks.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::error::AppError;

/// The work that is under way, at most one job for each key.
pub(crate) struct Jobs<K>(watch::Sender<HashMap<K, CancellationToken>>);

/// Dropping it frees its key, and cancels whatever still works for it.
pub(crate) struct Job<'a, K: Eq + Hash + Clone> {
    jobs: &'a Jobs<K>,
    key: K,
    pub cancel: CancellationToken,
}

impl<K: Eq + Hash + Clone> Jobs<K> {
    pub fn new() -> Self {
        Self(watch::Sender::default())
    }

    /// `None` if `key` has a job already.
    pub fn start(&self, key: K) -> Option<Job<'_, K>> {
        let mut cancel = None;
        self.0.send_modify(|jobs| {
            if let Entry::Vacant(free) = jobs.entry(key.clone()) {
                cancel = Some(free.insert(CancellationToken::new()).clone());
            }
        });
        cancel.map(|cancel| Job { jobs: self, key, cancel })
    }

    pub fn has(&self, key: &K) -> bool {
        self.0.borrow().contains_key(key)
    }

    /// The job may have ended a moment ago, so none is no error.
    pub fn cancel(&self, key: &K) {
        if let Some(token) = self.0.borrow().get(key) {
            token.cancel();
        }
    }

    pub fn cancel_all(&self) {
        self.0.borrow().values().for_each(CancellationToken::cancel);
    }

    pub async fn ended(&self) {
        self.0.subscribe().wait_for(HashMap::is_empty).await.ok();
    }
}

impl<K: Eq + Hash + Clone> Drop for Job<'_, K> {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.jobs.0.send_modify(|jobs| drop(jobs.remove(&self.key)));
    }
}

/// Does `work` off the async threads, in the current span.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, AppError> + Send + 'static,
) -> Result<T, AppError> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await.map_err(AppError::internal)?
}
