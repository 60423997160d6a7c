//! Erasing what Tenon has recorded of the user's work.

use jiff::Timestamp;
use sqlx::query;

use crate::store::OrFail;
use crate::{RunId, Store, StoreError, column};

impl Store {
    /// Deletes the runs that started before `time` and have ended. Their space is used again.
    pub async fn prune_runs(&self, time: Timestamp) -> Result<(), StoreError> {
        let delete = query("DELETE FROM runs WHERE started_at < ? AND status IS NOT NULL");
        delete.bind(column::time(time)).execute(&self.pool).await.or_fail(self).map(drop)
    }

    /// Leaves nothing of a run that has ended in the database's files.
    pub async fn erase_run(&self, id: RunId) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        for statement in [
            "UPDATE triggers SET failure = NULL WHERE last_run = ?",
            "DELETE FROM runs WHERE id = ? AND status IS NOT NULL",
        ] {
            query(statement).bind(id).execute(&mut *tx).await.or_fail(self)?;
        }
        tx.commit().await.or_fail(self)?;
        self.compact().await
    }

    /// Erases every run that has ended, and every conversation, chat and trace. Returns the number
    /// of runs.
    pub async fn erase_history(&self) -> Result<u64, StoreError> {
        let mut tx = self.write().await?;
        let runs = query("DELETE FROM runs WHERE status IS NOT NULL");
        let runs = runs.execute(&mut *tx).await.or_fail(self)?.rows_affected();
        for statement in [
            "DELETE FROM conversations",
            "DELETE FROM chats",
            "DELETE FROM traces",
            "UPDATE triggers SET failure = NULL",
        ] {
            query(statement).execute(&mut *tx).await.or_fail(self)?;
        }
        tx.commit().await.or_fail(self)?;
        self.compact().await.map(|()| runs)
    }

    /// Deleted rows linger in free pages and in the write-ahead log.
    async fn compact(&self) -> Result<(), StoreError> {
        for statement in ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"] {
            query(statement).execute(&self.pool).await.or_fail(self)?;
        }
        Ok(())
    }
}
