//! Which endpoints may see samples of the user's files.

use sqlx::{query, query_scalar};

use crate::store::OrFail;
use crate::{Store, StoreError, column};

impl Store {
    /// `None` until the user has decided.
    pub async fn sample_consent(&self, address: &str) -> Result<Option<bool>, StoreError> {
        let found = query_scalar("SELECT is_allowed FROM sample_consents WHERE address = ?");
        found.bind(address).fetch_optional(&self.pool).await.or_fail(self)
    }

    pub async fn set_sample_consent(
        &self,
        address: &str,
        is_allowed: bool,
    ) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        let insert = query("INSERT OR REPLACE INTO sample_consents VALUES (?, ?, ?)");
        let insert = insert.bind(address).bind(is_allowed).bind(column::now());
        insert.execute(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self)
    }
}
