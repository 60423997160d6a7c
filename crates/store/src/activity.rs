//! The completed calls of the latest turns.

use serde::Serialize;
use sqlx::{FromRow, query, query_as};
use ts_rs::TS;

use crate::store::OrFail;
use crate::{Store, StoreError};

/// Older traces are deleted.
pub const KEPT_TRACES: u32 = 500;

/// One turn of the builder or of a team.
#[derive(Debug, Clone, PartialEq, FromRow, Serialize, TS)]
pub struct TraceSummary {
    pub id: String,
    /// `None` for a turn of the builder.
    pub team: Option<String>,
    pub title: String,
    pub started_at: String,
    pub milliseconds: f64,
    pub model_calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
}

/// One call. Its tokens include those of the calls inside it.
#[derive(Debug, Clone, PartialEq, FromRow, Serialize, TS)]
pub struct SpanRecord {
    pub id: String,
    pub parent: Option<String>,
    #[ts(type = r#""agent" | "model" | "tool""#)]
    pub kind: String,
    pub name: String,
    /// In milliseconds since its trace began.
    pub start: f64,
    pub milliseconds: f64,
    pub succeeded: bool,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub result: String,
}

#[derive(Debug, Clone, PartialEq, FromRow, Serialize, TS)]
pub struct ToolTotal {
    pub name: String,
    pub calls: u32,
    pub failures: u32,
    pub mean_milliseconds: f64,
    pub longest_milliseconds: f64,
}

impl Store {
    pub async fn add_trace(
        &self,
        trace: &TraceSummary,
        spans: &[SpanRecord],
    ) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        let insert = query("INSERT INTO traces VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
            .bind(&trace.id)
            .bind(&trace.team)
            .bind(&trace.title)
            .bind(&trace.started_at)
            .bind(trace.milliseconds)
            .bind(trace.model_calls)
            .bind(trace.input_tokens)
            .bind(trace.output_tokens);
        insert.execute(&mut *tx).await.or_fail(self)?;
        for span in spans {
            let insert = query("INSERT INTO spans VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .bind(&trace.id)
                .bind(&span.id)
                .bind(&span.parent)
                .bind(&span.kind)
                .bind(&span.name)
                .bind(span.start)
                .bind(span.milliseconds)
                .bind(span.succeeded)
                .bind(span.input_tokens)
                .bind(span.output_tokens)
                .bind(&span.result);
            insert.execute(&mut *tx).await.or_fail(self)?;
        }
        let prune = query(
            "DELETE FROM traces WHERE rowid IN
                 (SELECT rowid FROM traces ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        );
        prune.bind(KEPT_TRACES).execute(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self)
    }

    /// The most recent first.
    pub async fn traces(&self) -> Result<Vec<TraceSummary>, StoreError> {
        let traces = query_as("SELECT * FROM traces ORDER BY rowid DESC");
        traces.fetch_all(&self.pool).await.or_fail(self)
    }

    /// The calls of a trace, in the order in which they were added. Empty if it was deleted.
    pub async fn spans(&self, trace: &str) -> Result<Vec<SpanRecord>, StoreError> {
        let spans = query_as("SELECT * FROM spans WHERE trace_id = ? ORDER BY rowid");
        spans.bind(trace).fetch_all(&self.pool).await.or_fail(self)
    }

    /// The most used first.
    pub async fn tool_totals(&self) -> Result<Vec<ToolTotal>, StoreError> {
        let totals = query_as(
            "SELECT name, count(*) AS calls, sum(NOT succeeded) AS failures,
                    avg(milliseconds) AS mean_milliseconds, max(milliseconds) AS longest_milliseconds
             FROM spans WHERE kind = 'tool' GROUP BY name ORDER BY calls DESC, name",
        );
        totals.fetch_all(&self.pool).await.or_fail(self)
    }
}
