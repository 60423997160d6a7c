//! A mailbox on an IMAP server. Reading never changes it: not even an email's unread mark.

mod changing;
mod connection;
mod folders;
mod id;
mod reading;

use std::time::Duration;

use imap_proto::{Capability, Response, ResponseCode};

pub use self::changing::Flag;
pub(crate) use self::connection::escaped;
use self::connection::{Connection, Responses, quoted};
pub use self::folders::INBOX;
use self::folders::{Listing, is_inbox};
pub use self::id::MailId;
pub use self::reading::Criteria;
use crate::{Login, MailAccount, MailError};

pub struct Mailbox {
    connection: Connection,
    address: String,
    /// In upper case.
    capabilities: Vec<String>,
    selected: Option<(MailFolder, Mode)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MailFolder {
    /// As the server spells it.
    pub name: String,
    pub validity: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mode {
    Read,
    Write,
}

impl Mailbox {
    pub async fn open(account: &MailAccount, login: Login) -> Result<Self, MailError> {
        let mut connection = Connection::open(&account.imap, login).await?;
        let mut capabilities = Vec::new();
        for response in connection.run("CAPABILITY").await? {
            let Response::Capabilities(listed) = response else { continue };
            capabilities.extend(listed.iter().filter_map(|capability| match capability {
                Capability::Atom(name) => Some(name.to_uppercase()),
                _ => None,
            }));
        }
        let address = account.address.clone();
        let mut mailbox = Self { connection, address, capabilities, selected: None };
        // NetEase opens no folder for a program that hasn't said its name.
        if mailbox.offers("ID") {
            let version = env!("CARGO_PKG_VERSION");
            mailbox
                .connection
                .run(&format!(r#"ID ("name" "Tenon" "version" "{version}")"#))
                .await?;
        }
        Ok(mailbox)
    }

    /// Servers hang up on a connection that has been quiet for a while.
    pub async fn is_connected(&mut self) -> bool {
        self.connection.run("NOOP").await.is_ok()
    }

    /// Opens the folder that a person calls `name`.
    pub async fn folder(&mut self, name: &str) -> Result<MailFolder, MailError> {
        if is_inbox(name) {
            return self.select(INBOX, Mode::Read).await;
        }
        let listing = self.listing().await?;
        match listing.find(name) {
            Some(name) => self.select(&name, Mode::Read).await,
            None => Err(MailError::NoFolder { name: name.to_owned(), known: listing.shown() }),
        }
    }

    /// Waits for `time`, or less if the server tells of a change in the open folder.
    pub async fn wait_for_change(&mut self, time: Duration) -> Result<(), MailError> {
        if self.offers("IDLE") {
            return self.connection.idle(time).await;
        }
        tokio::time::sleep(time).await;
        Ok(())
    }

    fn offers(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|offered| offered == capability)
    }

    async fn listing(&mut self) -> Result<Listing, MailError> {
        self.connection.run(r#"LIST "" "*""#).await.map(Listing::read)
    }

    async fn select(&mut self, name: &str, mode: Mode) -> Result<MailFolder, MailError> {
        self.selected = None;
        let verb = if mode == Mode::Read { "EXAMINE" } else { "SELECT" };
        let responses = self.connection.run(&format!("{verb} {}", quoted(name))).await?;
        let validity = codes(&responses).find_map(|code| match code {
            ResponseCode::UidValidity(validity) => Some(*validity),
            _ => None,
        });
        let folder = MailFolder { name: name.to_owned(), validity: validity.unwrap_or_default() };
        self.selected = Some((folder.clone(), mode));
        Ok(folder)
    }

    /// Selects `folder` if need be, and checks that its UIDVALIDITY hasn't changed.
    async fn enter(&mut self, folder: &MailFolder, mode: Mode) -> Result<(), MailError> {
        let is_open = self.selected.as_ref().is_some_and(|it| it.0 == *folder && it.1 == mode);
        if is_open || self.select(&folder.name, mode).await? == *folder {
            return Ok(());
        }
        Err(MailError::Gone)
    }

    pub fn id(&self, folder: &MailFolder, uid: u32) -> MailId {
        let MailFolder { name, validity } = folder.clone();
        MailId { account: self.address.clone(), folder: name, validity, uid }
    }
}

impl From<&MailId> for MailFolder {
    fn from(id: &MailId) -> Self {
        Self { name: id.folder.clone(), validity: id.validity }
    }
}

fn codes(responses: &Responses) -> impl Iterator<Item = &ResponseCode<'static>> {
    responses.iter().filter_map(|response| match response {
        Response::Data { outcome, .. } | Response::Done { outcome, .. } => outcome.code.as_ref(),
        _ => None,
    })
}
