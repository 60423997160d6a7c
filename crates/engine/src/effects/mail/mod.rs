//! Mail that a run sends, and the mailboxes that it reads and changes.

mod mailbox;
mod sending;

use tenon_mail::{MailAccount, MailError};

pub(crate) use self::mailbox::OpenMailboxes;
pub use self::mailbox::{MailChange, MailReader};
pub use self::sending::{MailRelay, Outgoing};
use crate::grant::{FIRST_MAILBOX, address_in};
use crate::{Context, Fault, MailAction};

impl Context<'_> {
    /// The connected mailbox with this address, or without one the first, if `action` is granted.
    pub fn mail_account(
        &self,
        named: Option<&str>,
        action: MailAction,
    ) -> Result<MailAccount, Fault> {
        let (grant, host) = (&self.outside.grant, &self.outside.host);
        let address = address_in(named.unwrap_or_default());
        let by_name = grant.admit_mailbox(&address, action);
        // An email that was found in the first mailbox names that mailbox by its address.
        if by_name.is_err() && grant.admit_mailbox(FIRST_MAILBOX, action).is_ok() {
            let first = self.perform(host.mail_account(None))?;
            if first.address == address {
                return Ok(first);
            }
        }
        by_name?;
        self.perform(host.mail_account(Some(address.as_str()).filter(|it| *it != FIRST_MAILBOX)))
    }
}

impl From<MailError> for Fault {
    fn from(error: MailError) -> Self {
        Self::new(error.code(), error.message(), error.hint())
    }
}
