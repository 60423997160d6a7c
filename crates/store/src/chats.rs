//! Conversations with a team.

use std::path::Path;

use serde::Serialize;
use serde_json::Value as Json;
use sqlx::{FromRow, SqliteConnection, query, query_as, query_scalar};
use ts_rs::TS;

use crate::store::OrFail;
use crate::{ChatId, Store, StoreError, column};

#[derive(Debug, Clone, PartialEq, Eq, FromRow, Serialize, TS)]
pub struct Chat {
    pub id: ChatId,
    pub team: String,
    /// Whom the team's tools act for. Empty for a visitor.
    pub customer: String,
    /// What the researcher may search.
    pub folder: Option<String>,
    /// Empty before the first turn.
    pub title: String,
    pub updated_at: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TurnRecord {
    pub chat: ChatId,
    /// The id of the turn's trace. Saving a turn with the same id replaces the earlier one.
    pub trace: String,
    /// Becomes the chat's title if it has none yet.
    pub title: String,
    pub turn: Json,
}

impl Store {
    pub async fn create_chat(
        &self,
        team: &str,
        customer: &str,
        folder: Option<&Path>,
    ) -> Result<Chat, StoreError> {
        let mut tx = self.write().await?;
        let insert = query_as("INSERT INTO chats VALUES (?, ?, ?, ?, '', ?) RETURNING *")
            .bind(ChatId::generate())
            .bind(team)
            .bind(customer)
            .bind(folder.map(column::folder).transpose()?)
            .bind(column::now());
        let chat = insert.fetch_one(&mut *tx).await.or_fail(self)?;
        tx.commit().await.or_fail(self)?;
        Ok(chat)
    }

    /// The chat and its turns, in order.
    pub async fn chat(&self, id: ChatId) -> Result<(Chat, Vec<Json>), StoreError> {
        let chat = query_as("SELECT * FROM chats WHERE id = ?").bind(id);
        let chat = chat.fetch_optional(&self.pool).await.or_fail(self)?;
        let turns = query_scalar("SELECT turn FROM chat_turns WHERE chat_id = ? ORDER BY position");
        let turns = turns.bind(id).fetch_all(&self.pool).await.or_fail(self)?;
        Ok((chat.ok_or_else(|| id.not_found())?, turns))
    }

    /// The chats that have a turn, the most recent first.
    pub async fn chats(&self, limit: u32) -> Result<Vec<Chat>, StoreError> {
        let chats =
            query_as("SELECT * FROM chats WHERE title <> '' ORDER BY updated_at DESC LIMIT ?");
        chats.bind(limit).fetch_all(&self.pool).await.or_fail(self)
    }

    pub async fn set_chat_folder(
        &self,
        id: ChatId,
        folder: Option<&Path>,
    ) -> Result<(), StoreError> {
        let update = query("UPDATE chats SET folder = ? WHERE id = ?");
        let update = update.bind(folder.map(column::folder).transpose()?).bind(id);
        update.execute(&self.pool).await.map(drop).or_fail(self)
    }

    pub async fn save_chat_turn(&self, turn: &TurnRecord) -> Result<(), StoreError> {
        let mut tx = self.write().await?;
        self.write_turn(&mut tx, turn).await?;
        tx.commit().await.or_fail(self)
    }

    /// Saves a turn as part of a larger transaction.
    pub async fn write_turn(
        &self,
        db: &mut SqliteConnection,
        TurnRecord { chat, trace, title, turn }: &TurnRecord,
    ) -> Result<(), StoreError> {
        let update = query(
            "UPDATE chats SET title = iif(title = '', ?, title), updated_at = ? WHERE id = ?",
        );
        let update = update.bind(title).bind(column::now()).bind(*chat);
        if update.execute(&mut *db).await.or_fail(self)?.rows_affected() == 0 {
            return Err(chat.not_found());
        }
        let insert = query(
            "INSERT INTO chat_turns (chat_id, trace, turn) VALUES (?1, ?2, ?3)
             ON CONFLICT (trace) DO UPDATE SET turn = ?3",
        );
        let insert = insert.bind(*chat).bind(trace).bind(column::json(turn)?);
        insert.execute(db).await.map(drop).or_fail(self)
    }

    pub async fn delete_chat(&self, id: ChatId) -> Result<(), StoreError> {
        let delete = query("DELETE FROM chats WHERE id = ?").bind(id);
        delete.execute(&self.pool).await.map(drop).or_fail(self)
    }
}
