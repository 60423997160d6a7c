//! Talks to mail servers: IMAP, SMTP and their logins. It knows nothing of workflows or grants.

mod account;
mod error;
mod header;
mod imap;
pub mod oauth;
mod providers;
mod server;
pub mod smtp;

pub use account::{Account, Credential, Login, address};
pub use error::MailError;
pub use header::{Header, MAILER, TextFilter, header_text};
pub use imap::{Criteria, Flag, Folder, INBOX, MailId, Mailbox};
pub use providers::{PROVIDERS, Provider};
pub use server::{Protocol, Security, Server};
