use std::fmt;

/// Names one email for as long as it stays in its folder.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct MailId {
    /// The mailbox's address.
    pub account: String,
    /// As the server spells it.
    pub folder: String,
    /// The folder's UIDVALIDITY, which changes if its emails are numbered anew.
    pub validity: u32,
    pub uid: u32,
}

impl MailId {
    pub fn parse(text: &str) -> Option<Self> {
        let (account, rest) = text.split_once('/')?;
        let mut parts = rest.rsplitn(3, '/');
        let (uid, validity) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self { account: account.to_owned(), folder: parts.next()?.to_owned(), validity, uid })
    }
}

impl fmt::Display for MailId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}/{}", self.account, self.folder, self.validity, self.uid)
    }
}
