use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use sqlx::{FromRow, SqliteConnection, query, query_as, query_scalar};

use crate::store::OrFail;
use crate::{DefinitionId, Registered, RunId, Store, StoreError, column};

/// A file's name, and its size and time of change. Without those, the file is forgotten.
pub type KnownFile = (String, Option<(i64, i64)>);

pub struct Arming<'a> {
    pub definition: Registered,
    pub folder: &'a Path,
    pub inputs: &'a Json,
    /// A webhook's port, and the digest of its token.
    pub webhook: Option<(u16, Vec<u8>)>,
    pub known_files: &'a [KnownFile],
    pub last_mail: Option<String>,
}

#[derive(Debug, Clone, PartialEq, FromRow)]
pub struct ArmedTrigger {
    pub definition_id: DefinitionId,
    pub version: u32,
    #[sqlx(try_from = "String")]
    pub folder: PathBuf,
    pub inputs: Json,
    pub port: Option<u16>,
    pub token_digest: Option<Vec<u8>>,
    /// Tells one arming from the next. A write for an earlier one changes nothing.
    pub armed_at: String,
    /// What happened up to this time has been dealt with.
    pub served_until: String,
    /// Stays set if the process is killed while the trigger fires.
    pub is_running: bool,
    pub last_run: Option<RunId>,
    /// Why the last firing didn't end well.
    pub failure: Option<Json>,
    /// Why it can't fire.
    pub obstacle: Option<Json>,
    /// For a mail trigger, the id of the newest email that has been dealt with.
    pub last_mail: Option<String>,
}

impl Store {
    /// Replaces an earlier arming of the same definition.
    pub async fn arm(&self, arming: Arming<'_>) -> Result<(), StoreError> {
        let Arming { definition: Registered { id, version }, folder, inputs, .. } = arming;
        let (port, digest) = arming.webhook.unzip();
        let mut tx = self.write().await?;
        self.find_version(&mut tx, id, Some(version)).await?;
        let earlier = query("DELETE FROM triggers WHERE definition_id = ?").bind(id);
        earlier.execute(&mut *tx).await.or_fail(self)?;
        query(
            "INSERT INTO triggers
                 (definition_id, version, folder, inputs, port, token_digest, armed_at, served_until,
                  last_mail)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8)",
        )
        .bind(id)
        .bind(version)
        .bind(column::folder(folder)?)
        .bind(column::json(inputs)?)
        .bind(port)
        .bind(digest)
        .bind(column::now())
        .bind(arming.last_mail)
        .execute(&mut *tx)
        .await
        .or_fail(self)?;
        write_files(&mut tx, id, arming.known_files).await.or_fail(self)?;
        tx.commit().await.or_fail(self)
    }

    /// Returns whether the trigger was armed.
    pub async fn disarm(&self, id: DefinitionId) -> Result<bool, StoreError> {
        let delete = query("DELETE FROM triggers WHERE definition_id = ?").bind(id);
        Ok(delete.execute(&self.pool).await.or_fail(self)?.rows_affected() > 0)
    }

    pub async fn armed_triggers(&self) -> Result<Vec<ArmedTrigger>, StoreError> {
        query_as("SELECT * FROM triggers ORDER BY armed_at")
            .fetch_all(&self.pool)
            .await
            .or_fail(self)
    }

    pub async fn armed_trigger(
        &self,
        id: DefinitionId,
    ) -> Result<Option<ArmedTrigger>, StoreError> {
        let armed = query_as("SELECT * FROM triggers WHERE definition_id = ?").bind(id);
        armed.fetch_optional(&self.pool).await.or_fail(self)
    }

    /// Each file's name, size and time of change.
    pub async fn known_files(
        &self,
        id: DefinitionId,
    ) -> Result<Vec<(String, i64, i64)>, StoreError> {
        let files =
            query_as("SELECT name, bytes, modified FROM known_files WHERE definition_id = ?");
        files.bind(id).fetch_all(&self.pool).await.or_fail(self)
    }

    /// Saves the trigger's state together with the changes to its known files.
    /// `false` if it has been disarmed or armed anew.
    pub async fn save_trigger(
        &self,
        armed: &ArmedTrigger,
        files: &[KnownFile],
    ) -> Result<bool, StoreError> {
        let mut tx = self.write().await?;
        let saved = query(
            "UPDATE triggers
             SET served_until = ?, is_running = ?,
                 last_run = (SELECT id FROM runs WHERE id = ?), failure = ?, obstacle = ?,
                 last_mail = ?
             WHERE definition_id = ? AND armed_at = ?",
        )
        .bind(&armed.served_until)
        .bind(armed.is_running)
        .bind(armed.last_run)
        .bind(armed.failure.as_ref().map(column::json).transpose()?)
        .bind(armed.obstacle.as_ref().map(column::json).transpose()?)
        .bind(&armed.last_mail)
        .bind(armed.definition_id)
        .bind(&armed.armed_at)
        .execute(&mut *tx)
        .await
        .or_fail(self)?;
        if saved.rows_affected() == 0 {
            return Ok(false);
        }
        write_files(&mut tx, armed.definition_id, files).await.or_fail(self)?;
        tx.commit().await.or_fail(self).map(|()| true)
    }

    /// The latest runs of any of its versions, however they were started.
    pub async fn runs_of(&self, id: DefinitionId, limit: usize) -> Result<Vec<RunId>, StoreError> {
        let runs = query_scalar(
            "SELECT id FROM runs WHERE definition_id = ? ORDER BY started_at DESC LIMIT ?",
        );
        runs.bind(id).bind(limit as i64).fetch_all(&self.pool).await.or_fail(self)
    }
}

async fn write_files(
    db: &mut SqliteConnection,
    id: DefinitionId,
    files: &[KnownFile],
) -> sqlx::Result<()> {
    for (name, stamp) in files {
        let statement = match stamp {
            Some((bytes, modified)) => query("REPLACE INTO known_files VALUES (?, ?, ?, ?)")
                .bind(id)
                .bind(name)
                .bind(bytes)
                .bind(modified),
            None => query("DELETE FROM known_files WHERE definition_id = ? AND name = ?")
                .bind(id)
                .bind(name),
        };
        statement.execute(&mut *db).await?;
    }
    Ok(())
}
