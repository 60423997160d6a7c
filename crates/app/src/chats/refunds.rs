//! Asks for a refund's approval with an event, and records the refund in its chat.

use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use tenon_agent::Trace;
use tenon_bitmall::{
    Order, REFUND_TOOL, Refund, RefundDecision, RefundHandler, RefundRequest, Shop,
};
use tenon_llm::Usage;
use tenon_store::ChatId;

use super::Chats;
use super::views::ChatTurn;
use crate::events::Event;

/// The refunds of one turn.
pub(super) struct TurnRefunds<'a> {
    chats: &'a Chats,
    chat: ChatId,
    /// What the chat shows if the turn ends early: its answer is the refunds' receipts.
    unfinished: Mutex<ChatTurn>,
}

impl<'a> TurnRefunds<'a> {
    pub fn new(chats: &'a Chats, chat: ChatId, message: &str, trace: &Trace) -> Self {
        let turn = ChatTurn {
            message: message.to_owned(),
            answer: String::new(),
            route: Vec::new(),
            tools: vec![REFUND_TOOL.to_owned()],
            declaration: None,
            usage: Usage::default(),
            trace: trace.id().to_string(),
            unfinished: true,
        };
        Self { chats, chat, unfinished: Mutex::new(turn) }
    }

    fn turn(&self) -> MutexGuard<'_, ChatTurn> {
        self.unfinished.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl RefundHandler for TurnRefunds<'_> {
    async fn decide(&self, request: RefundRequest) -> RefundDecision {
        let announce =
            |approval| self.chats.events.emit(Event::ChatApproval { chat: self.chat, approval });
        self.chats.approvals.ask(self.chat, request, announce).await
    }

    /// The chat gets the turn now, in case it is stopped or Tenon ends before the answer.
    async fn record(&self, order: &Order, refund: &Refund, receipt: &str) -> Result<bool, String> {
        let mut turn = self.turn().clone();
        turn.answer = format!("{}\n\n{receipt}", turn.answer).trim_start().to_owned();
        let record = turn.record(self.chat);
        let recorded =
            Shop::new(&self.chats.store).record_refund(order, refund, Some(&record)).await;
        let is_recorded = recorded.map_err(|error| error.to_string())?;
        if is_recorded {
            *self.turn() = turn;
        }
        Ok(is_recorded)
    }
}
