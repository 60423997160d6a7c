//! Serves a watched mailbox. It only reads: what has been dealt with is noted in the database.

use std::time::{Duration, Instant};

use serde_json::json;
use tenon_mail::{Criteria, INBOX, MailError, MailFolder, MailId, Mailbox, TextFilter};
use tenon_workflow::{NEW_MAIL, WatchedMailbox, Workflow};

use super::task::TriggerTask;
use super::{Triggers, time};
use crate::error::AppError;
use crate::inputs::RunInputs;

/// For a server that tells of no arrivals, and to keep the connection alive.
const POLL_INTERVAL: Duration = Duration::from_secs(60);

struct OpenFolder {
    mailbox: Mailbox,
    folder: MailFolder,
}

impl Triggers {
    /// What is there when the trigger is armed has not arrived.
    pub(super) async fn newest_mail(&self, watched: &WatchedMailbox) -> Result<MailId, AppError> {
        let OpenFolder { mut mailbox, folder } = self.open_mail_folder(watched).await?;
        let uids = mailbox.search(&folder, Criteria::default()).await?;
        Ok(mailbox.id(&folder, uids.last().copied().unwrap_or_default()))
    }

    async fn open_mail_folder(&self, watched: &WatchedMailbox) -> Result<OpenFolder, AppError> {
        let account = self.mailboxes.account(watched.account.as_deref()).await?;
        let mut mailbox = Mailbox::open(&account, self.mailboxes.login(&account).await?).await?;
        let folder = mailbox.folder(watched.folder.as_deref().unwrap_or(INBOX)).await?;
        Ok(OpenFolder { mailbox, folder })
    }
}

impl TriggerTask<'_> {
    pub(super) async fn watch_mail(
        &mut self,
        watched: &WatchedMailbox,
        workflow: &Workflow,
    ) -> Result<(), AppError> {
        let takes_id = workflow.inputs.iter().any(|input| input.name == NEW_MAIL);
        loop {
            let opened = Instant::now();
            match self.follow_mail(watched, takes_id).await {
                // Servers and routers end old connections, which is no news for the user.
                Err(error)
                    if error.code == "mail.no_connection"
                        && self.armed.obstacle.is_none()
                        && opened.elapsed() > 2 * POLL_INTERVAL => {}
                ended => return ended,
            }
        }
    }

    /// Fires for each email, for as long as one connection lasts.
    async fn follow_mail(
        &mut self,
        watched: &WatchedMailbox,
        takes_id: bool,
    ) -> Result<(), AppError> {
        let stop = self.stop.clone();
        let filter = TextFilter::new(watched.sender.as_deref(), watched.subject.as_deref());
        let opening = stop.run_until_cancelled(self.triggers.open_mail_folder(watched));
        let Some(mut open) = opening.await.transpose()? else { return Ok(()) };
        let mut last_uid = self.last_uid(&mut open).await?;
        self.report_ready().await?;
        let OpenFolder { mailbox, folder } = &mut open;
        loop {
            let next = stop.run_until_cancelled(async {
                let criteria = Criteria { after_uid: last_uid, ..Criteria::default() };
                loop {
                    let mut uids = mailbox.search(folder, criteria).await?;
                    uids.truncate(Mailbox::BATCH);
                    if let Some(&newest) = uids.last() {
                        return Ok::<_, MailError>((mailbox.headers(folder, &uids).await?, newest));
                    }
                    mailbox.wait_for_change(POLL_INTERVAL).await?;
                }
            });
            let Some((headers, newest)) = next.await.transpose()? else { return Ok(()) };
            // Otherwise a workflow that writes to its own mailbox would start itself for ever.
            for header in headers.iter().filter(|it| !it.is_own && filter.matches(it)) {
                let id = header.id.to_string();
                let input = takes_id.then(|| (NEW_MAIL.to_owned(), json!(id)));
                let served = time(&self.armed.served_until)?.max(header.received);
                (self.armed.last_mail, self.armed.served_until) = (Some(id), served.to_string());
                if self.fire(RunInputs::from_iter(input), &[]).await?.is_none() {
                    return Ok(());
                }
            }
            last_uid = newest;
            self.armed.last_mail = Some(mailbox.id(folder, newest).to_string());
            self.save(&[]).await?;
        }
    }

    /// If the server has numbered the folder anew, the emails' times tell which are new.
    async fn last_uid(&self, open: &mut OpenFolder) -> Result<u32, AppError> {
        let OpenFolder { mailbox, folder } = open;
        let stored = self.armed.last_mail.as_deref().and_then(MailId::parse);
        if let Some(last) = stored.filter(|last| *last == mailbox.id(folder, last.uid)) {
            return Ok(last.uid);
        }
        let served = time(&self.armed.served_until)?;
        let all = mailbox.search(folder, Criteria::default()).await?;
        let recent = Criteria { since: Some(served), ..Criteria::default() };
        for uids in mailbox.search(folder, recent).await?.chunks(Mailbox::BATCH) {
            let headers = mailbox.headers(folder, uids).await?;
            if let Some(first_new) = headers.iter().find(|header| header.received > served) {
                return Ok(first_new.id.uid - 1);
            }
        }
        Ok(all.last().copied().unwrap_or_default())
    }
}
