//! Reads and changes connected mailboxes. A preview reads them too, since that leaves no trace.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tenon_mail::{Criteria, Flag, Header, Login, MailAccount, MailFolder, MailId, Mailbox};
use ts_rs::TS;

use crate::{Context, Fault, MailAction, Withheld};

/// Well within the hour that an access token lasts.
const LOGIN_TIME: Duration = Duration::from_secs(600);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MailChange {
    Read,
    Unread,
    Flag,
    Unflag,
    Move { folder: String },
}

/// A run logs in to each mailbox once, since providers limit how often one may.
#[derive(Default)]
pub(crate) struct OpenMailboxes {
    /// The connections that no step is using, by address.
    idle: Mutex<HashMap<String, Mailbox>>,
    /// Cached logins by address, each with the time at which it was fetched.
    logins: Mutex<HashMap<String, (Login, Instant)>>,
    /// Maps the old id of each email that this run has moved to its new id.
    moved: Mutex<HashMap<MailId, MailId>>,
}

impl OpenMailboxes {
    pub(super) fn keep(&self, address: String, mailbox: Mailbox) {
        lock(&self.idle).insert(address, mailbox);
    }

    fn current(&self, id: &MailId) -> MailId {
        lock(&self.moved).get(id).unwrap_or(id).clone()
    }
}

/// A mailbox that can only be read.
pub struct MailReader<'c> {
    context: &'c Context<'c>,
    mailbox: Mailbox,
}

impl Context<'_> {
    /// Calls `read` with the mailbox that has this address. `None` means the first mailbox.
    pub fn read_mailbox<T>(
        &self,
        named: Option<&str>,
        read: impl FnOnce(&mut MailReader) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let account = self.mail_account(named, MailAction::Read)?;
        let mut reader = MailReader { context: self, mailbox: self.connect(&account)? };
        let found = read(&mut reader)?;
        self.outside.mailboxes.keep(account.address, reader.mailbox);
        Ok(found)
    }

    /// `subject` is for a preview to show.
    pub fn change_mail(
        &self,
        id: &MailId,
        subject: &str,
        change: &MailChange,
    ) -> Result<(), Fault> {
        let account = self.mail_account(Some(&id.account), MailAction::Change)?;
        let shown = || Withheld::MailChange { subject: subject.to_owned(), change: change.clone() };
        if self.outside.withholds(shown) {
            return Ok(());
        }
        let open = &self.outside.mailboxes;
        let (mut mailbox, current) = (self.connect(&account)?, open.current(id));
        self.perform(async {
            let (flag, is_on) = match change {
                MailChange::Read => (Flag::Seen, true),
                MailChange::Unread => (Flag::Seen, false),
                MailChange::Flag => (Flag::Flagged, true),
                MailChange::Unflag => (Flag::Flagged, false),
                MailChange::Move { folder } => {
                    if let Some(moved) = mailbox.move_to(&current, folder).await? {
                        lock(&open.moved).insert(id.clone(), moved);
                    }
                    return Ok(());
                }
            };
            Ok(mailbox.set_flag(&current, flag, is_on).await?)
        })?;
        open.keep(account.address, mailbox);
        Ok(())
    }

    /// Reuses an idle connection, or opens one. A connection becomes idle only after its last
    /// command has ended, so no step finds a half-read response from one that failed.
    pub(super) fn connect(&self, account: &MailAccount) -> Result<Mailbox, Fault> {
        self.perform(async {
            let idle = lock(&self.outside.mailboxes.idle).remove(&account.address);
            if let Some(mut mailbox) = idle
                && mailbox.is_connected().await
            {
                return Ok(mailbox);
            }
            Ok(Mailbox::open(account, self.mail_login(account).await?).await?)
        })
    }

    pub(super) async fn mail_login(&self, account: &MailAccount) -> Result<Login, Fault> {
        let logins = &self.outside.mailboxes.logins;
        let known = lock(logins).get(&account.address).cloned();
        if let Some((login, _)) = known.filter(|(_, time)| time.elapsed() < LOGIN_TIME) {
            return Ok(login);
        }
        let login = self.outside.host.mail_login(account).await?;
        lock(logins).insert(account.address.clone(), (login.clone(), Instant::now()));
        Ok(login)
    }
}

impl MailReader<'_> {
    pub fn folder(&mut self, name: &str) -> Result<MailFolder, Fault> {
        self.context.perform(async { Ok(self.mailbox.folder(name).await?) })
    }

    pub fn search(&mut self, folder: &MailFolder, criteria: Criteria) -> Result<Vec<u32>, Fault> {
        self.context.perform(async { Ok(self.mailbox.search(folder, criteria).await?) })
    }

    pub fn headers(&mut self, folder: &MailFolder, uids: &[u32]) -> Result<Vec<Header>, Fault> {
        self.context.perform(async { Ok(self.mailbox.headers(folder, uids).await?) })
    }

    pub fn download(&mut self, id: &MailId) -> Result<Vec<u8>, Fault> {
        let id = self.context.outside.mailboxes.current(id);
        self.context.perform(async { Ok(self.mailbox.download(&id).await?) })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
