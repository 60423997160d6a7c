use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sqlx::{FromRow, query, query_as, query_scalar};
use tracing::instrument;
use ts_rs::TS;

use crate::store::OrFail;
use crate::{ConversationId, DefinitionId, Store, StoreError, column};

#[derive(Debug, Clone, PartialEq, FromRow)]
pub struct Conversation {
    pub id: ConversationId,
    pub title: String,
    /// What relative paths resolve against.
    #[sqlx(try_from = "String")]
    pub folder: PathBuf,
    /// Where the conversation stands. `null` at first.
    pub state: Json,
    pub definition_id: Option<DefinitionId>,
    #[sqlx(skip)]
    pub messages: Vec<Json>,
    /// In order, each name once.
    #[sqlx(skip)]
    pub stages: Vec<StageRecord>,
    pub created_at: String,
    pub updated_at: String,
}

#[derive(Debug, Clone, PartialEq, FromRow)]
pub struct StageRecord {
    pub name: String,
    pub output: Json,
}

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, Deserialize, TS)]
pub struct ConversationSummary {
    pub id: ConversationId,
    pub title: String,
    #[sqlx(try_from = "String")]
    pub folder: PathBuf,
    pub definition_id: Option<DefinitionId>,
    pub created_at: String,
    pub updated_at: String,
}

impl Store {
    #[instrument(level = "debug", skip_all)]
    pub async fn create_conversation(
        &self,
        title: &str,
        folder: &Path,
    ) -> Result<Conversation, StoreError> {
        let mut tx = self.write().await?;
        let conversation = query_as(
            "INSERT INTO conversations (id, title, folder, state, created_at, updated_at)
             VALUES (?1, ?2, ?3, 'null', ?4, ?4) RETURNING *",
        )
        .bind(ConversationId::generate())
        .bind(title)
        .bind(column::folder(folder)?)
        .bind(column::now())
        .fetch_one(&mut *tx)
        .await
        .or_fail(self)?;
        tx.commit().await.or_fail(self)?;
        Ok(conversation)
    }

    /// Makes the stored conversation equal to this one, all at once: messages and stages that it
    /// no longer has are deleted. The store keeps the times itself.
    #[instrument(level = "debug", skip_all, fields(id = %conversation.id))]
    pub async fn save_conversation(&self, conversation: &Conversation) -> Result<(), StoreError> {
        let id = conversation.id;
        let mut tx = self.write().await?;
        if let Some(definition) = conversation.definition_id {
            self.find_version(&mut tx, definition, None).await?;
        }
        let updated = query(
            "UPDATE conversations
             SET title = ?, folder = ?, state = ?, definition_id = ?, updated_at = ? WHERE id = ?",
        )
        .bind(&conversation.title)
        .bind(column::folder(&conversation.folder)?)
        .bind(column::json(&conversation.state)?)
        .bind(conversation.definition_id)
        .bind(column::now())
        .bind(id);
        if updated.execute(&mut *tx).await.or_fail(self)?.rows_affected() == 0 {
            return Err(id.not_found());
        }

        let surplus = query("DELETE FROM messages WHERE conversation_id = ? AND position >= ?");
        let kept = conversation.messages.len() as i64;
        surplus.bind(id).bind(kept).execute(&mut *tx).await.or_fail(self)?;
        for (position, entry) in (0_i64..).zip(&conversation.messages) {
            let message = query(
                "INSERT INTO messages (conversation_id, position, entry) VALUES (?1, ?2, ?3)
                 ON CONFLICT DO UPDATE SET entry = ?3 WHERE entry <> ?3",
            );
            let message = message.bind(id).bind(position).bind(column::json(entry)?);
            message.execute(&mut *tx).await.or_fail(self)?;
        }

        let stale = query("DELETE FROM stages WHERE conversation_id = ?");
        stale.bind(id).execute(&mut *tx).await.or_fail(self)?;
        for (position, stage) in (0_i64..).zip(&conversation.stages) {
            query(
                "INSERT INTO stages (conversation_id, name, position, output) VALUES (?, ?, ?, ?)",
            )
            .bind(id)
            .bind(&stage.name)
            .bind(position)
            .bind(column::json(&stage.output)?)
            .execute(&mut *tx)
            .await
            .or_fail(self)?;
        }
        tx.commit().await.or_fail(self)
    }

    pub async fn conversation(&self, id: ConversationId) -> Result<Conversation, StoreError> {
        // One snapshot, so that a save by another process is seen whole or not at all.
        let mut tx = self.pool.begin().await.or_fail(self)?;
        let row = query_as("SELECT * FROM conversations WHERE id = ?").bind(id);
        let row = row.fetch_optional(&mut *tx).await.or_fail(self)?;
        let conversation = row.ok_or_else(|| id.not_found())?;
        let messages =
            query_scalar("SELECT entry FROM messages WHERE conversation_id = ? ORDER BY position");
        let messages = messages.bind(id).fetch_all(&mut *tx).await.or_fail(self)?;
        let stages =
            query_as("SELECT name, output FROM stages WHERE conversation_id = ? ORDER BY position");
        let stages = stages.bind(id).fetch_all(&mut *tx).await.or_fail(self)?;
        Ok(Conversation { messages, stages, ..conversation })
    }

    /// Deletes the conversation with its messages and stages, but not its definition.
    pub async fn delete_conversation(&self, id: ConversationId) -> Result<(), StoreError> {
        let delete = query("DELETE FROM conversations WHERE id = ?").bind(id);
        delete.execute(&self.pool).await.map(drop).or_fail(self)
    }

    /// The conversations that have a title, the most recently saved first.
    pub async fn conversations(&self, limit: u32) -> Result<Vec<ConversationSummary>, StoreError> {
        let summaries = query_as(
            "SELECT id, title, folder, definition_id, created_at, updated_at
             FROM conversations WHERE title <> '' ORDER BY updated_at DESC, id DESC LIMIT ?",
        );
        summaries.bind(limit).fetch_all(&self.pool).await.or_fail(self)
    }
}
