//! Talks to mail servers: IMAP, SMTP and their logins. It knows nothing of workflows or grants.

mod account;
mod error;
mod header;
mod imap;
pub mod oauth;
mod providers;
mod server;
pub mod smtp;

pub use account::{Login, MailAccount, MailCredential, address};
pub use error::MailError;
pub use header::{Header, MAILER, TextFilter, header_text};
pub use imap::{Criteria, Flag, INBOX, MailFolder, MailId, Mailbox};
pub use providers::{MailProvider, PROVIDERS};
pub use server::{MailSecurity, MailServer, Protocol};
