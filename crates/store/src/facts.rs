//! What the user has told Tenon to remember.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sqlx::{FromRow, query, query_as, query_scalar};
use ts_rs::TS;

use crate::store::OrFail;
use crate::{Store, StoreError, column};

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, TS)]
pub struct RememberedFact {
    pub id: u32,
    /// In the user's own words.
    pub text: String,
    /// What lies at `path`, if the fact says where something is.
    pub subject: Option<String>,
    pub path: Option<String>,
    /// The conversation's folder, which a relative `path` is resolved against.
    #[sqlx(try_from = "String")]
    pub folder: PathBuf,
    pub noted_at: String,
}

#[derive(Debug, Clone, Copy)]
pub struct NewFact<'a> {
    /// A new fact replaces the stored one with the same topic.
    pub topic: &'a str,
    pub text: &'a str,
    /// A subject and its path.
    pub place: Option<(&'a str, &'a str)>,
    pub folder: &'a Path,
}

impl Store {
    /// Stores nothing, and returns `None`, if there would be more than `limit` facts.
    pub async fn remember(
        &self,
        fact: NewFact<'_>,
        limit: u32,
    ) -> Result<Option<RememberedFact>, StoreError> {
        let mut tx = self.write().await?;
        let others = query_scalar("SELECT COUNT(*) FROM facts WHERE topic <> ?").bind(fact.topic);
        let others: u32 = others.fetch_one(&mut *tx).await.or_fail(self)?;
        if others >= limit {
            return Ok(None);
        }
        let (subject, path) = fact.place.unzip();
        let insert = query_as(
            "INSERT OR REPLACE INTO facts (topic, text, subject, path, folder, noted_at)
             VALUES (?, ?, ?, ?, ?, ?) RETURNING *",
        )
        .bind(fact.topic)
        .bind(fact.text)
        .bind(subject)
        .bind(path)
        .bind(column::folder(fact.folder)?)
        .bind(column::now());
        let kept = insert.fetch_one(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self)?;
        Ok(Some(kept))
    }

    /// The newest first.
    pub async fn facts(&self) -> Result<Vec<RememberedFact>, StoreError> {
        query_as("SELECT * FROM facts ORDER BY id DESC").fetch_all(&self.pool).await.or_fail(self)
    }

    /// Returns whether the fact existed.
    pub async fn forget_fact(&self, id: u32) -> Result<bool, StoreError> {
        let mut tx = self.write().await?;
        let delete = query("DELETE FROM facts WHERE id = ?").bind(id);
        let deleted = delete.execute(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self).map(|()| deleted.rows_affected() > 0)
    }
}
