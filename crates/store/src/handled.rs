//! The fingerprints of the items that each workflow has handled.

use sqlx::{query, query_scalar};

use crate::store::OrFail;
use crate::{RunId, Store, StoreError};

impl Store {
    /// The fingerprints from all of a workflow's runs but `except`.
    pub async fn handled_items(
        &self,
        workflow: &str,
        except: Option<RunId>,
    ) -> Result<Vec<Vec<u8>>, StoreError> {
        let items = query_scalar(
            "SELECT fingerprint FROM handled_items WHERE workflow = ? AND run_id IS NOT ?",
        );
        items.bind(workflow).bind(except).fetch_all(&self.pool).await.or_fail(self)
    }

    pub async fn add_handled_items(
        &self,
        workflow: &str,
        run: RunId,
        fingerprints: &[[u8; 32]],
    ) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        for fingerprint in fingerprints {
            let insert = query("INSERT OR IGNORE INTO handled_items VALUES (?, ?, ?)");
            let insert = insert.bind(workflow).bind(&fingerprint[..]).bind(run);
            insert.execute(&mut *tx).await.or_fail(self)?;
        }
        tx.commit().await.or_fail(self)
    }

    pub async fn has_handled_items(&self, run: RunId) -> Result<bool, StoreError> {
        let found = query_scalar("SELECT EXISTS (SELECT 1 FROM handled_items WHERE run_id = ?)");
        found.bind(run).fetch_one(&self.pool).await.or_fail(self)
    }

    pub async fn forget_handled_items(&self, run: RunId) -> Result<(), StoreError> {
        let delete = query("DELETE FROM handled_items WHERE run_id = ?").bind(run);
        delete.execute(&self.pool).await.or_fail(self).map(drop)
    }
}
