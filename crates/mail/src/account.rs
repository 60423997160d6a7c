use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::oauth::OAuthClient;
use crate::{MailError, MailServer};

/// A mailbox that the user has connected. It holds nothing secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MailAccount {
    /// In lower case.
    pub address: String,
    pub user: String,
    pub imap: MailServer,
    pub smtp: MailServer,
    /// The name of the secret that is its password, or with `oauth` its refresh token.
    pub secret: String,
    pub oauth: Option<OAuthClient>,
}

/// `text` as an [`MailAccount`]'s address.
pub fn address(text: &str) -> Result<String, MailError> {
    let address = text.trim().to_lowercase();
    // A slash ends the address in an email's id.
    if address.parse::<lettre::Address>().is_err() || address.contains('/') {
        return Err(MailError::BadAddress(text.to_owned()));
    }
    Ok(address)
}

#[derive(Debug, Clone)]
pub enum MailCredential {
    Password(SecretString),
    AccessToken(SecretString),
}

#[derive(Debug, Clone)]
pub struct Login {
    pub user: String,
    pub credential: MailCredential,
}

impl Login {
    pub(crate) fn secret(&self) -> &str {
        let (MailCredential::Password(secret) | MailCredential::AccessToken(secret)) =
            &self.credential;
        secret.expose_secret()
    }

    pub(crate) fn xoauth2(&self) -> String {
        let (user, token) = (&self.user, self.secret());
        BASE64_STANDARD.encode(format!("user={user}\x01auth=Bearer {token}\x01\x01"))
    }

    /// Masks the secret in `text`, in every encoding that it was sent in, since a server may echo
    /// it.
    pub(crate) fn mask(&self, text: &str) -> String {
        let secret = self.secret();
        let spellings = [
            self.xoauth2(),
            BASE64_STANDARD.encode(format!("\0{}\0{secret}", self.user)),
            BASE64_STANDARD.encode(secret),
            crate::imap::escaped(secret),
            secret.to_owned(),
        ];
        let spellings = spellings.iter().filter(|spelling| !spelling.is_empty());
        spellings.fold(text.to_owned(), |text, spelling| text.replace(spelling, "[secret]"))
    }
}
