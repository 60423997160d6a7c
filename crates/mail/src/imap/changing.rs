//! Marking and moving emails, and adding drafts and sent mail.

use imap_proto::rfc4315::UidSetMember;
use imap_proto::{MailboxDatum, Response, ResponseCode};

use super::connection::quoted;
use super::folders::{DRAFTS, INBOX, SENT, is_inbox};
use super::reading::Fetched;
use super::{MailId, Mailbox, Mode, codes};
use crate::MailError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    Seen,
    Flagged,
}

impl Mailbox {
    pub async fn set_flag(
        &mut self,
        id: &MailId,
        flag: Flag,
        is_on: bool,
    ) -> Result<(), MailError> {
        self.enter_to_change(id).await?;
        let sign = if is_on { '+' } else { '-' };
        let flag = if flag == Flag::Seen { "\\Seen" } else { "\\Flagged" };
        self.connection.run(&format!("UID STORE {} {sign}FLAGS ({flag})", id.uid)).await.map(drop)
    }

    /// Makes the folder if there is none. Gives the email's new id, if the server tells it.
    pub async fn move_to(
        &mut self,
        id: &MailId,
        folder: &str,
    ) -> Result<Option<MailId>, MailError> {
        self.enter_to_change(id).await?;
        let folder = self.find_or_create(folder).await?;
        if folder == id.folder {
            return Ok(Some(id.clone()));
        }
        let (uid, target) = (id.uid, quoted(&folder));
        let responses = if self.offers("MOVE") {
            self.connection.run(&format!("UID MOVE {uid} {target}")).await?
        } else {
            let copied = self.connection.run(&format!("UID COPY {uid} {target}")).await?;
            self.connection.run(&format!("UID STORE {uid} +FLAGS (\\Deleted)")).await?;
            // A plain EXPUNGE would also erase what the user has marked as deleted.
            if self.offers("UIDPLUS") {
                self.connection.run(&format!("UID EXPUNGE {uid}")).await?;
            }
            copied
        };
        let place = codes(&responses).find_map(|code| match code {
            ResponseCode::CopyUid(validity, _, uids) => match uids.first()? {
                UidSetMember::Uid(uid) => Some((*validity, *uid)),
                UidSetMember::UidRange(uids) => Some((*validity, *uids.start())),
            },
            _ => None,
        });
        Ok(place.map(|(validity, uid)| MailId { folder, validity, uid, ..id.clone() }))
    }

    pub async fn add_draft(&mut self, mail: &[u8]) -> Result<(), MailError> {
        let folder = quoted(&self.find_or_create(DRAFTS).await?);
        let command = format!("APPEND {folder} (\\Draft \\Seen) {{{}}}", mail.len());
        self.connection.run_with(&command, mail).await.map(drop)
    }

    /// Adds nothing if the server has filed a copy of its own.
    pub async fn add_sent(&mut self, mail: &[u8], message_id: &str) -> Result<(), MailError> {
        let folder = self.find_or_create(SENT).await?;
        self.select(&folder, Mode::Read).await?;
        let search = format!("UID SEARCH HEADER Message-ID {}", quoted(message_id));
        let is_found = |response: &Response| matches!(response, Response::MailboxData(MailboxDatum::Search(found)) if !found.is_empty());
        if self.connection.run(&search).await.is_ok_and(|found| found.iter().any(is_found)) {
            return Ok(());
        }
        let command = format!("APPEND {} (\\Seen) {{{}}}", quoted(&folder), mail.len());
        self.connection.run_with(&command, mail).await.map(drop)
    }

    /// Selects the email's folder for writing, and checks that the email exists. A server says OK
    /// even to changing one that doesn't.
    async fn enter_to_change(&mut self, id: &MailId) -> Result<(), MailError> {
        self.enter(&id.into(), Mode::Write).await?;
        let responses = self.connection.run(&format!("UID FETCH {} (UID)", id.uid)).await?;
        let mut found = responses.into_iter().filter_map(Fetched::read);
        if found.any(|email| email.uid == id.uid) { Ok(()) } else { Err(MailError::Gone) }
    }

    async fn find_or_create(&mut self, wanted: &str) -> Result<String, MailError> {
        if is_inbox(wanted) {
            return Ok(INBOX.to_owned());
        }
        let listing = self.listing().await?;
        if let Some(name) = listing.find(wanted) {
            return Ok(name);
        }
        let name = listing.new_name(wanted);
        self.connection.run(&format!("CREATE {}", quoted(&name))).await?;
        // Some mail programs show only the folders that are subscribed to.
        self.connection.run(&format!("SUBSCRIBE {}", quoted(&name))).await.ok();
        Ok(name)
    }
}
