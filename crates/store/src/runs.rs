use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sqlx::{FromRow, query, query_as, query_scalar};
use tracing::instrument;
use ts_rs::TS;

use crate::store::OrFail;
use crate::{DefinitionId, RunId, Store, StoreError, column};

/// What is run.
#[derive(Debug, Clone, Copy)]
pub enum RunSource<'a> {
    /// An id and a version.
    Definition(DefinitionId, u32),
    /// A canvas that was never registered, such as a file's.
    Canvas(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum RunStatus {
    Succeeded,
    Failed,
    Cancelled,
    /// Its process died.
    Interrupted,
}

/// How much of a run was taken back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum RunUndone {
    Partly,
    Wholly,
}

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, Deserialize, TS)]
pub struct RunSummary {
    pub id: RunId,
    pub name: String,
    pub definition_id: Option<DefinitionId>,
    pub version: Option<u32>,
    #[sqlx(try_from = "String")]
    pub folder: PathBuf,
    /// `None` while it runs.
    pub status: Option<RunStatus>,
    pub started_at: String,
    pub finished_at: Option<String>,
    pub undone: Option<RunUndone>,
}

#[derive(Debug, Clone, PartialEq, FromRow)]
pub struct Run {
    #[sqlx(flatten)]
    pub summary: RunSummary,
    /// What was run, from either source.
    pub canvas: String,
    pub inputs: Json,
    pub report: Option<Json>,
    /// What a retry starts from. It is kept until the run is retried or undone.
    pub checkpoint: Option<Json>,
    /// The files that its latest undo left alone.
    pub left_alone: Option<Json>,
    /// Its own id, or for a retry that of the run that failed first.
    pub first_run: RunId,
}

impl Store {
    /// Only a retry has a `first_run`.
    #[instrument(level = "debug", skip_all, fields(%id))]
    pub async fn start_run(
        &self,
        id: RunId,
        source: RunSource<'_>,
        name: &str,
        folder: &Path,
        inputs: &Json,
        first_run: Option<RunId>,
    ) -> Result<RunSummary, StoreError> {
        let mut tx = self.write().await?;
        let (definition_id, version, canvas) = match source {
            RunSource::Definition(id, version) => {
                (Some(id), Some(self.find_version(&mut tx, id, Some(version)).await?), None)
            }
            RunSource::Canvas(canvas) => (None, None, Some(canvas)),
        };

        let summary = query_as(
            "INSERT INTO runs
                 (id, name, definition_id, version, canvas, folder, inputs, first_run, started_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
             RETURNING id, name, definition_id, version, folder, status, started_at, finished_at, undone",
        )
        .bind(id)
        .bind(name)
        .bind(definition_id)
        .bind(version)
        .bind(canvas)
        .bind(column::folder(folder)?)
        .bind(column::json(inputs)?)
        .bind(first_run)
        .bind(column::now())
        .fetch_one(&mut *tx)
        .await
        .or_fail(self)?;
        tx.commit().await.or_fail(self).map(|()| summary)
    }

    /// Fails if the run has already finished.
    #[instrument(level = "debug", skip(self, report))]
    pub async fn finish_run(
        &self,
        id: RunId,
        status: RunStatus,
        report: Option<&Json>,
    ) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        let finished = query_scalar("SELECT status IS NOT NULL FROM runs WHERE id = ?").bind(id);
        match finished.fetch_optional(&mut *tx).await.or_fail(self)? {
            None => return Err(id.not_found()),
            Some(true) => return Err(StoreError::AlreadyFinished { id }),
            Some(false) => {}
        }
        query("UPDATE runs SET status = ?, report = ?, finished_at = ? WHERE id = ?")
            .bind(status)
            .bind(report.map(column::json).transpose()?)
            .bind(column::now())
            .bind(id)
            .execute(&mut *tx)
            .await
            .or_fail(self)?;
        tx.commit().await.or_fail(self)
    }

    pub async fn save_checkpoint(&self, id: RunId, checkpoint: &Json) -> Result<(), StoreError> {
        let update = query("UPDATE runs SET checkpoint = ? WHERE id = ?");
        let update = update.bind(column::json(checkpoint)?).bind(id);
        update.execute(&self.pool).await.or_fail(self).map(drop)
    }

    /// Returns whether the run had a checkpoint. Of two retries that begin at once, one gets true.
    pub async fn clear_checkpoint(&self, id: RunId) -> Result<bool, StoreError> {
        let update =
            query("UPDATE runs SET checkpoint = NULL WHERE id = ? AND checkpoint IS NOT NULL");
        Ok(update.bind(id).execute(&self.pool).await.or_fail(self)?.rows_affected() > 0)
    }

    pub async fn note_undone(
        &self,
        id: RunId,
        undone: RunUndone,
        left_alone: &Json,
    ) -> Result<(), StoreError> {
        let update =
            query("UPDATE runs SET undone = ?, left_alone = ?, checkpoint = NULL WHERE id = ?");
        let update = update.bind(undone).bind(column::json(left_alone)?).bind(id);
        update.execute(&self.pool).await.or_fail(self).map(drop)
    }

    pub async fn run(&self, id: RunId) -> Result<Run, StoreError> {
        let run = query_as(
            "SELECT id, name, definition_id, version, folder, status, started_at, finished_at,
                 undone, inputs, report, checkpoint, left_alone, coalesce(first_run, id) AS first_run,
                 coalesce(runs.canvas, definition_versions.canvas) AS canvas
             FROM runs LEFT JOIN definition_versions USING (definition_id, version) WHERE id = ?",
        );
        run.bind(id).fetch_optional(&self.pool).await.or_fail(self)?.ok_or_else(|| id.not_found())
    }

    /// `first_run` and its retries, the latest first.
    pub async fn attempts(&self, first_run: RunId) -> Result<Vec<RunId>, StoreError> {
        let ids = query_scalar(
            "SELECT id FROM runs WHERE id = ?1 OR first_run = ?1 ORDER BY started_at DESC, id DESC",
        );
        ids.bind(first_run).fetch_all(&self.pool).await.or_fail(self)
    }

    pub async fn unfinished_runs(&self) -> Result<Vec<RunId>, StoreError> {
        let ids = query_scalar("SELECT id FROM runs WHERE status IS NULL");
        ids.fetch_all(&self.pool).await.or_fail(self)
    }

    /// The runs, `of` one definition or of any, whose name then or now contains `words`.
    /// The most recently started first.
    pub async fn find_runs(
        &self,
        words: &str,
        of: Option<DefinitionId>,
        limit: u32,
    ) -> Result<Vec<RunSummary>, StoreError> {
        let summaries = query_as(
            "SELECT id, name, definition_id, version, folder, status, started_at, finished_at, undone
             FROM runs
             WHERE (?2 IS NULL OR definition_id = ?2) AND (instr(lower(name), lower(?1))
                 OR definition_id IN (SELECT id FROM definitions WHERE instr(lower(name), lower(?1))))
             ORDER BY started_at DESC, id DESC LIMIT ?3",
        );
        summaries.bind(words).bind(of).bind(limit).fetch_all(&self.pool).await.or_fail(self)
    }
}
