//! A run's access to everything other than files: the network, mail, programs and models.

use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::mail::OpenMailboxes;
use super::{Host, MailChange};
use crate::Grant;
use crate::run::Handled;

/// A preview lists at most this many effects, and then says that there are more.
const MAX_WITHHELD: usize = 10_000;

pub(crate) struct ExternalAccess {
    pub host: Arc<dyn Host>,
    pub grant: Arc<Grant>,
    pub mailboxes: OpenMailboxes,
    pub handled: Handled,
    /// `Some` only in a preview.
    withheld: Option<Mutex<Vec<Withheld>>>,
}

/// An external effect that a preview lists instead of performing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Withheld {
    Request {
        method: String,
        address: String,
        body: String,
    },
    Mail {
        to: Vec<String>,
        subject: String,
        #[serde(default)]
        body: String,
        /// The attachments' file names.
        #[serde(default)]
        attachments: Vec<String>,
        #[serde(default)]
        is_draft: bool,
    },
    /// A change to an email in a mailbox.
    MailChange {
        subject: String,
        change: MailChange,
    },
    Command {
        program: String,
        arguments: Vec<String>,
    },
    /// A call to a tool of an MCP server.
    Tool {
        server: String,
        tool: String,
        arguments: Vec<String>,
    },
    Notification {
        text: String,
    },
    /// There were more than a preview lists.
    More,
}

impl ExternalAccess {
    pub fn new(host: Arc<dyn Host>, grant: Arc<Grant>, is_preview: bool) -> Self {
        Self {
            host,
            grant,
            mailboxes: OpenMailboxes::default(),
            handled: Handled::default(),
            withheld: is_preview.then(Mutex::default),
        }
    }

    /// In a preview, records the effect and returns true, which means that it must be skipped.
    pub fn withholds(&self, deed: impl FnOnce() -> Withheld) -> bool {
        let Some(withheld) = &self.withheld else { return false };
        let mut withheld = withheld.lock().unwrap_or_else(PoisonError::into_inner);
        match withheld.len() {
            ..MAX_WITHHELD => withheld.push(deed()),
            MAX_WITHHELD => withheld.push(Withheld::More),
            _ => {}
        }
        true
    }

    pub fn into_withheld(self) -> Vec<Withheld> {
        let withheld = self.withheld.unwrap_or_default();
        withheld.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
