use sqlx::{query, query_scalar};

use crate::store::OrFail;
use crate::{Store, StoreError, column};

impl Store {
    pub async fn grant(&self, fingerprint: &str) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        let insert = query("INSERT OR IGNORE INTO grants (fingerprint, granted_at) VALUES (?, ?)");
        insert.bind(fingerprint).bind(column::now()).execute(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self)
    }

    pub async fn is_granted(&self, fingerprint: &str) -> Result<bool, StoreError> {
        let found = query_scalar("SELECT EXISTS (SELECT 1 FROM grants WHERE fingerprint = ?)");
        found.bind(fingerprint).fetch_one(&self.pool).await.or_fail(self)
    }

    /// Returns how many there were.
    pub async fn revoke_grants(&self) -> Result<u64, StoreError> {
        let mut tx = self.write().await?;
        let deleted = query("DELETE FROM grants").execute(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self).map(|()| deleted.rows_affected())
    }
}
