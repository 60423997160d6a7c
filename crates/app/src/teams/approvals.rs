//! An approval is an event that a command answers.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use tenon_store::ChatId;
use tenon_teams::shop::{Approver, RefundRequest};
use tokio::sync::oneshot;

use super::Approval;
use crate::{App, AppError, Event};

type Waiting = HashMap<ChatId, (Approval, oneshot::Sender<bool>)>;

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
    pub async fn answer_approval(&self, id: u32, approved: bool) -> Result<(), AppError> {
        let found =
            self.approvals.waiting().extract_if(|_, (approval, _)| approval.id == id).next();
        found.and_then(|(_, (_, answer))| answer.send(approved).ok()).ok_or_else(|| {
            let message = "that question is no longer open";
            AppError::new("chat.no_approval", message, "Ask for it again.")
        })
    }
}

pub(super) struct AskUser<'a> {
    pub app: &'a App,
    pub chat: ChatId,
}

#[async_trait]
impl Approver for AskUser<'_> {
    async fn approves(&self, request: RefundRequest) -> bool {
        let (approvals, (answer, answered)) = (&self.app.approvals, oneshot::channel());
        let approval = Approval { id: approvals.count.fetch_add(1, Ordering::Relaxed), request };
        approvals.waiting().insert(self.chat, (approval.clone(), answer));
        self.app.emit(Event::ChatApproval { chat: self.chat, approval });
        answered.await.unwrap_or(false)
    }
}
