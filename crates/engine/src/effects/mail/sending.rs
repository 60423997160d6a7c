//! Sends mail, or leaves it as a draft.

use lettre::Message;
use tenon_mail::{Login, MailAccount, MailCredential, MailProvider, MailServer, smtp};
use tenon_messages::msg;

use crate::{Context, Fault, MailAction, Withheld};

/// A preview shows at most this much of a mail's text.
const SHOWN_CHARACTERS: usize = 5_000;

/// A server that a step names itself, in place of a connected mailbox.
#[derive(Debug, Clone)]
pub struct MailRelay {
    pub server: MailServer,
    pub user: String,
    /// The name of the secret that is the password, if the server wants one.
    pub secret: Option<String>,
}

/// A mail, and what a preview shows of it.
pub struct Outgoing {
    pub message: Message,
    pub body: String,
    /// The attachments' file names.
    pub attachments: Vec<String>,
}

impl Context<'_> {
    pub fn send_mail(&self, account: &MailAccount, mail: Outgoing) -> Result<(), Fault> {
        let account = self.mail_account(Some(&account.address), MailAction::Send)?;
        if self.outside.withholds(|| mail.shown(false)) {
            return Ok(());
        }
        let login = self.perform(self.mail_login(&account))?;
        self.submit(account.smtp.clone(), Some(login), mail.message.clone())?;
        // The mail is gone, and a step that failed now would be repeated.
        if !MailProvider::keeps_sent_mail(&account.smtp.host)
            && let Err(fault) = self.keep_as_sent(account, &mail.message)
        {
            self.note("mail.no_copy", msg!("mail.no_copy", cause = fault.message()));
        }
        Ok(())
    }

    fn keep_as_sent(&self, account: MailAccount, mail: &Message) -> Result<(), Fault> {
        let id = mail.headers().get_raw("Message-ID").unwrap_or_default();
        let mut mailbox = self.connect(&account)?;
        self.perform(async { Ok(mailbox.add_sent(&mail.formatted(), id).await?) })?;
        self.outside.mailboxes.keep(account.address, mailbox);
        Ok(())
    }

    pub fn relay_mail(&self, relay: MailRelay, mail: Outgoing) -> Result<(), Fault> {
        let (MailRelay { server, user, secret }, outside) = (relay, self.outside);
        if secret.is_some() {
            server.ensure_private()?;
        }
        self.files.gate.wait_until_allowed()?;
        outside.grant.admit_mail_server(&server.host)?;
        secret.iter().try_for_each(|name| outside.grant.admit_secret(name, &server.host))?;
        if outside.withholds(|| mail.shown(false)) {
            return Ok(());
        }
        let password = secret.map(|name| self.perform(outside.host.secret(&name))).transpose()?;
        let login = password.map(|it| Login { user, credential: MailCredential::Password(it) });
        self.submit(server, login, mail.message)
    }

    pub fn draft_mail(&self, account: &MailAccount, mail: Outgoing) -> Result<(), Fault> {
        let account = self.mail_account(Some(&account.address), MailAction::Draft)?;
        if self.outside.withholds(|| mail.shown(true)) {
            return Ok(());
        }
        let mut mailbox = self.connect(&account)?;
        self.perform(async { Ok(mailbox.add_draft(&mail.message.formatted()).await?) })?;
        self.outside.mailboxes.keep(account.address, mailbox);
        Ok(())
    }

    /// Connecting and sending are separate effects, so a run that is stopped while it connects
    /// sends nothing.
    fn submit(&self, server: MailServer, login: Option<Login>, mail: Message) -> Result<(), Fault> {
        let connection = self.off_thread(move || smtp::Connection::open(&server, login))??;
        Ok(self.off_thread(move || connection.send(&mail))??)
    }

    fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Fault> {
        self.perform(async {
            let done = tokio::task::spawn_blocking(work).await;
            Ok(done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())))
        })
    }
}

impl Outgoing {
    fn shown(&self, is_draft: bool) -> Withheld {
        let cut = self.body.chars().nth(SHOWN_CHARACTERS).map(|_| '…');
        Withheld::Mail {
            to: self.message.envelope().to().iter().map(ToString::to_string).collect(),
            subject: self.message.headers().get_raw("Subject").unwrap_or_default().to_owned(),
            body: self.body.chars().take(SHOWN_CHARACTERS).chain(cut).collect(),
            attachments: self.attachments.clone(),
            is_draft,
        }
    }
}
