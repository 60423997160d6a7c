//! The refunds that wait for the user's decision.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use tenon_store::ChatId;
use tokio::sync::oneshot;
use ts_rs::TS;

use crate::{RefundDecision, RefundRequest};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Approval {
    /// What the command `answer_approval` takes.
    pub id: u32,
    pub request: RefundRequest,
}

type Waiting = HashMap<ChatId, (Approval, oneshot::Sender<RefundDecision>)>;

/// At most one for each chat, since tools that write run one at a time.
#[derive(Default)]
pub struct Approvals {
    waiting: Mutex<Waiting>,
    count: AtomicU32,
}

impl Approvals {
    /// Passes the new approval to `announce`, and waits until it is answered.
    pub async fn ask(
        &self,
        chat: ChatId,
        request: RefundRequest,
        announce: impl FnOnce(Approval),
    ) -> RefundDecision {
        let (answer, answered) = oneshot::channel();
        let approval = Approval { id: self.count.fetch_add(1, Ordering::Relaxed), request };
        self.waiting().insert(chat, (approval.clone(), answer));
        announce(approval);
        answered.await.unwrap_or(RefundDecision::Decline)
    }

    /// Returns false if no approval with that id is waiting.
    pub fn answer(&self, id: u32, decision: RefundDecision) -> bool {
        let found = self.waiting().extract_if(|_, (approval, _)| approval.id == id).next();
        found.is_some_and(|(_, (_, answer))| answer.send(decision).is_ok())
    }

    pub fn of(&self, chat: ChatId) -> Option<Approval> {
        self.waiting().get(&chat).map(|(approval, _)| approval.clone())
    }

    pub fn waiting_chats(&self) -> Vec<ChatId> {
        self.waiting().keys().copied().collect()
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        // A turn that was stopped has dropped its receiver.
        waiting.retain(|_, (_, answer)| !answer.is_closed());
        waiting
    }
}
