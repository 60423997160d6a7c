//! A refund waits for approval, which is an event that a command answers, and is then recorded.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use tenon_agent::Trace;
use tenon_llm::Usage;
use tenon_store::{ChatId, Order, Refund};
use tenon_teams::shop::{Decision, REFUND_TOOL, RefundHandler, RefundRequest};
use tokio::sync::oneshot;

use super::{Approval, ChatTurn};
use crate::{App, AppError, Event, app_error};

type Waiting = HashMap<ChatId, (Approval, oneshot::Sender<Decision>)>;

/// At most one for each chat, since tools that write take turns.
#[derive(Default)]
pub(crate) struct Approvals {
    waiting: Mutex<Waiting>,
    count: AtomicU32,
}

impl Approvals {
    pub fn of(&self, chat: ChatId) -> Option<Approval> {
        self.waiting().get(&chat).map(|(approval, _)| approval.clone())
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        // A turn that was stopped no longer listens.
        waiting.retain(|_, (_, answer)| !answer.is_closed());
        waiting
    }
}

impl App {
    pub async fn waiting_chats(&self) -> Result<Vec<ChatId>, AppError> {
        Ok(self.approvals.waiting().keys().copied().collect())
    }

    pub async fn answer_approval(&self, id: u32, decision: Decision) -> Result<(), AppError> {
        let found =
            self.approvals.waiting().extract_if(|_, (approval, _)| approval.id == id).next();
        found
            .and_then(|(_, (_, answer))| answer.send(decision).ok())
            .ok_or_else(|| app_error!("chat.no_approval"))
    }
}

/// The refunds of one turn.
pub(super) struct TurnRefunds<'a> {
    app: &'a App,
    chat: ChatId,
    /// The turn as far as it has refunds to show. Its answer is their receipts.
    unfinished: Mutex<ChatTurn>,
}

impl<'a> TurnRefunds<'a> {
    pub fn new(app: &'a App, chat: ChatId, message: &str, trace: &Trace) -> Self {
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
        Self { app, chat, unfinished: Mutex::new(turn) }
    }

    fn turn(&self) -> MutexGuard<'_, ChatTurn> {
        self.unfinished.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl RefundHandler for TurnRefunds<'_> {
    async fn decide(&self, request: RefundRequest) -> Decision {
        let (approvals, (answer, answered)) = (&self.app.approvals, oneshot::channel());
        let approval = Approval { id: approvals.count.fetch_add(1, Ordering::Relaxed), request };
        approvals.waiting().insert(self.chat, (approval.clone(), answer));
        self.app.emit(Event::ChatApproval { chat: self.chat, approval });
        answered.await.unwrap_or(Decision::Decline)
    }

    /// The chat gets the turn now, in case it is stopped or Tenon ends before the answer.
    async fn record(&self, order: &Order, refund: &Refund, receipt: &str) -> Result<bool, String> {
        let mut turn = self.turn().clone();
        turn.answer = format!("{}\n\n{receipt}", turn.answer).trim_start().to_owned();
        let record = turn.record(self.chat);
        let recorded = self.app.store.record_refund(order, refund, Some(&record)).await;
        let is_recorded = recorded.map_err(|error| error.to_string())?;
        if is_recorded {
            *self.turn() = turn;
        }
        Ok(is_recorded)
    }
}
