//! The servers and users of connected mailboxes.

use serde_json::Value as Json;
use sqlx::{query, query_scalar};

use crate::store::OrFail;
use crate::{Store, StoreError, column};

impl Store {
    /// In the order in which they were first connected.
    pub async fn mailboxes(&self) -> Result<Vec<Json>, StoreError> {
        let accounts = query_scalar("SELECT account FROM mailboxes ORDER BY connected_at, rowid");
        accounts.fetch_all(&self.pool).await.or_fail(self)
    }

    /// A mailbox that is connected again keeps its place.
    pub async fn save_mailbox(&self, address: &str, account: &Json) -> Result<(), StoreError> {
        let save = query(
            "INSERT INTO mailboxes VALUES (?, ?, ?)
             ON CONFLICT (address) DO UPDATE SET account = excluded.account",
        );
        let save = save.bind(address).bind(column::json(account)?).bind(column::now());
        save.execute(&self.pool).await.or_fail(self).map(drop)
    }

    pub async fn remove_mailbox(&self, address: &str) -> Result<(), StoreError> {
        let delete = query("DELETE FROM mailboxes WHERE address = ?").bind(address);
        delete.execute(&self.pool).await.or_fail(self).map(drop)
    }
}
