use serde::{Deserialize, Serialize};
use sqlx::{FromRow, SqliteConnection, query, query_as, query_scalar};
use tracing::instrument;
use ts_rs::TS;

use crate::store::OrFail;
use crate::{DefinitionId, Store, StoreError, column};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Registered {
    pub id: DefinitionId,
    /// Counts from 1.
    pub version: u32,
}

/// One version of a workflow. Its canvas never changes.
#[derive(Debug, Clone, PartialEq, Eq, FromRow)]
pub struct Definition {
    pub id: DefinitionId,
    pub version: u32,
    /// The latest name, whatever the version.
    pub name: String,
    pub canvas: String,
    /// When this version was registered.
    pub created_at: String,
    pub is_deleted: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, Deserialize, TS)]
pub struct VersionSummary {
    pub version: u32,
    pub created_at: String,
}

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, Deserialize, TS)]
pub struct DefinitionSummary {
    pub id: DefinitionId,
    pub name: String,
    /// The latest version.
    pub version: u32,
    pub created_at: String,
    pub updated_at: String,
    pub deleted_at: Option<String>,
}

impl Store {
    /// Starts a definition, or adds a version to an `existing` one and gives it `name`.
    /// The same canvas as the latest version's gives that version again. A name that came before
    /// doesn't undo a renaming, and a deleted definition is brought back.
    #[instrument(level = "debug", skip_all, ret)]
    pub async fn register(
        &self,
        existing: Option<DefinitionId>,
        name: &str,
        canvas: &str,
    ) -> Result<Registered, StoreError> {
        let mut tx = self.write().await?;
        let latest = match existing {
            Some(id) => Some(self.read_definition(&mut tx, id, None).await?),
            None => None,
        };
        let (id, now) = (existing.unwrap_or_else(DefinitionId::generate), column::now());
        let naming = query(
            "INSERT INTO definitions (id, name, registered_name, created_at, updated_at)
             VALUES (?1, ?2, ?2, ?3, ?3)
             ON CONFLICT DO UPDATE SET name = iif(registered_name = ?2, name, ?2),
                 registered_name = ?2, updated_at = ?3, deleted_at = NULL",
        );
        naming.bind(id).bind(name).bind(&now).execute(&mut *tx).await.or_fail(self)?;

        let version = match latest {
            Some(latest) if latest.canvas == canvas => latest.version,
            _ => {
                let version = latest.map_or(1, |latest| latest.version + 1);
                let insert = query(
                    "INSERT INTO definition_versions (definition_id, version, created_at, canvas)
                     VALUES (?, ?, ?, ?)",
                );
                let insert = insert.bind(id).bind(version).bind(&now).bind(canvas);
                insert.execute(&mut *tx).await.or_fail(self)?;
                version
            }
        };
        tx.commit().await.or_fail(self)?;
        Ok(Registered { id, version })
    }

    /// Without a `version`, the latest.
    pub async fn definition(
        &self,
        id: DefinitionId,
        version: Option<u32>,
    ) -> Result<Definition, StoreError> {
        let mut connection = self.pool.acquire().await.or_fail(self)?;
        self.read_definition(&mut connection, id, version).await
    }

    /// The definitions that are not deleted, the most recently registered first.
    pub async fn definitions(&self) -> Result<Vec<DefinitionSummary>, StoreError> {
        self.summaries(false).await
    }

    /// The most recently deleted first.
    pub async fn deleted_definitions(&self) -> Result<Vec<DefinitionSummary>, StoreError> {
        self.summaries(true).await
    }

    /// The latest first.
    pub async fn versions(&self, id: DefinitionId) -> Result<Vec<VersionSummary>, StoreError> {
        let versions = query_as(
            "SELECT version, created_at FROM definition_versions WHERE definition_id = ?
             ORDER BY version DESC",
        );
        let versions = versions.bind(id).fetch_all(&self.pool).await.or_fail(self)?;
        if versions.is_empty() { Err(id.not_found()) } else { Ok(versions) }
    }

    /// Renaming adds no version.
    pub async fn rename_definition(&self, id: DefinitionId, name: &str) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        self.find_version(&mut tx, id, None).await?;
        let rename = query("UPDATE definitions SET name = ? WHERE id = ?").bind(name).bind(id);
        rename.execute(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self)
    }

    /// Marks a definition as deleted, and turns its trigger off. Its versions and its runs stay.
    pub async fn delete_definition(&self, id: DefinitionId) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        self.find_version(&mut tx, id, None).await?;
        let mark = query("UPDATE definitions SET deleted_at = ? WHERE id = ?");
        mark.bind(column::now()).bind(id).execute(&mut *tx).await.or_fail(self)?;
        let disarm = query("DELETE FROM triggers WHERE definition_id = ?").bind(id);
        disarm.execute(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self)
    }

    /// Brings a deleted definition back. Its trigger stays off.
    pub async fn bring_back_definition(&self, id: DefinitionId) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        self.find_version(&mut tx, id, None).await?;
        let unmark = query("UPDATE definitions SET deleted_at = NULL WHERE id = ?").bind(id);
        unmark.execute(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self)
    }

    async fn summaries(&self, deleted: bool) -> Result<Vec<DefinitionSummary>, StoreError> {
        let summaries = query_as(
            "SELECT id, name, created_at, updated_at, deleted_at,
                 (SELECT max(version) FROM definition_versions WHERE definition_id = id) AS version
             FROM definitions WHERE (deleted_at IS NOT NULL) = ?
             ORDER BY coalesce(deleted_at, updated_at) DESC, id DESC",
        );
        summaries.bind(deleted).fetch_all(&self.pool).await.or_fail(self)
    }

    /// The `wanted` version if there is one, or with `None` the latest.
    pub(crate) async fn find_version(
        &self,
        db: &mut SqliteConnection,
        id: DefinitionId,
        wanted: Option<u32>,
    ) -> Result<u32, StoreError> {
        let latest =
            query_scalar("SELECT max(version) FROM definition_versions WHERE definition_id = ?");
        let latest: Option<u32> = latest.bind(id).fetch_one(db).await.or_fail(self)?;
        let latest = latest.ok_or_else(|| id.not_found())?;
        let version = wanted.unwrap_or(latest);
        (1..=latest)
            .contains(&version)
            .then_some(version)
            .ok_or(StoreError::NoSuchVersion { id, version })
    }

    async fn read_definition(
        &self,
        db: &mut SqliteConnection,
        id: DefinitionId,
        version: Option<u32>,
    ) -> Result<Definition, StoreError> {
        let version = self.find_version(db, id, version).await?;
        let definition = query_as(
            "SELECT id, version, name, canvas, definition_versions.created_at,
                 deleted_at IS NOT NULL AS is_deleted
             FROM definitions JOIN definition_versions ON definition_id = id
             WHERE id = ? AND version = ?",
        );
        definition.bind(id).bind(version).fetch_one(db).await.or_fail(self)
    }
}
