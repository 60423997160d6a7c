//! Forgetting runs: when they are old, and when the user asks.

use jiff::{SignedDuration, Timestamp};
use tenon_store::RunId;

use super::History;
use crate::error::AppError;
use crate::jobs::blocking;

/// Longer than a run can be undone.
const HISTORY_TIME: SignedDuration = SignedDuration::from_hours(90 * 24);

impl History {
    pub(crate) async fn erase(&self, run: RunId) -> Result<(), AppError> {
        self.mark_interrupted_runs().await?;
        let is_running = self.store.run(run).await?.summary.status.is_none();
        if is_running || self.journals.is_alive(&run.to_string()) {
            return Err(AppError::still_running());
        }
        // The journal goes first, since that makes room for the rest on a full disk.
        let journals = self.journals.clone();
        blocking(move || Ok(journals.erase(&run.to_string())?)).await?;
        Ok(self.store.erase_run(run).await?)
    }

    pub(crate) async fn erase_all(&self) -> Result<u64, AppError> {
        self.mark_interrupted_runs().await?;
        let journals = self.journals.clone();
        blocking(move || Ok(journals.erase_all()?)).await?;
        Ok(self.store.erase_history().await?)
    }

    /// Clears the journals and the records whose time is over.
    pub(crate) async fn prune(&self) -> Result<(), AppError> {
        let journals = self.journals.clone();
        tokio::task::spawn_blocking(move || journals.prune()).await.map_err(AppError::internal)?;
        Ok(self.store.prune_runs(Timestamp::now() - HISTORY_TIME).await?)
    }
}
