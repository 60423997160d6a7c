//! Forgetting runs: when they are old, and when the user asks.

use jiff::{SignedDuration, Timestamp};
use tenon_store::RunId;

use crate::app::blocking;
use crate::{App, AppError};

/// Longer than a run can be undone.
const HISTORY_TIME: SignedDuration = SignedDuration::from_hours(90 * 24);

impl App {
    pub async fn erase_run(&self, run: RunId) -> Result<(), AppError> {
        self.mark_interrupted_runs().await?;
        let is_running = self.store.run(run).await?.summary.status.is_none();
        if is_running || self.journals.is_alive(&run.to_string()) {
            return Err(AppError::still_running());
        }
        // The journal goes first, since that makes room for the rest on a full disk.
        let journals = self.journals.clone();
        blocking(move || Ok(journals.erase(&run.to_string())?)).await?;
        self.newest_run.forget(run);
        Ok(self.store.erase_run(run).await?)
    }

    pub async fn erase_history(&self) -> Result<u64, AppError> {
        self.turns.cancel_all();
        self.chats.cancel_all();
        tokio::join!(self.turns.ended(), self.chats.ended());
        self.mark_interrupted_runs().await?;
        let journals = self.journals.clone();
        blocking(move || Ok(journals.erase_all()?)).await?;
        self.newest_run.set(None);
        self.last_preview.set(None);
        Ok(self.store.erase_history().await?)
    }

    /// Clears the journals and the records whose time is over.
    pub(crate) async fn prune(&self) -> Result<(), AppError> {
        let journals = self.journals.clone();
        tokio::task::spawn_blocking(move || journals.prune()).await.map_err(AppError::internal)?;
        Ok(self.store.prune_runs(Timestamp::now() - HISTORY_TIME).await?)
    }
}
