use tenon_messages::{Label, MessageArgument, msg};
use thiserror::Error;

/// `cause` is what the server or the system said.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("{}", self.message().en)]
pub enum MailError {
    BadAddress(String),
    BadServer(String),
    Insecure { host: String },
    NoConnection { host: String, cause: Label },
    LoginFailed { host: String, cause: Label },
    PasswordsOff { host: String, cause: Label },
    NotSent { host: String, cause: Label },
    Refused { host: String, cause: Label },
    NoFolder { name: String, known: Vec<String> },
    Gone,
    TooLarge(usize),
    SignIn(Label),
}

impl MailError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadAddress(_) => "mail.bad_address",
            Self::BadServer(_) => "mail.bad_server",
            Self::Insecure { .. } => "mail.insecure",
            Self::NoConnection { .. } => "mail.no_connection",
            Self::LoginFailed { .. } => "mail.login_failed",
            Self::PasswordsOff { .. } => "mail.passwords_off",
            Self::NotSent { .. } => "mail.refused",
            Self::Refused { .. } => "mail.request_refused",
            Self::NoFolder { .. } => "mail.no_folder",
            Self::Gone => "mail.gone",
            Self::TooLarge(_) => "mail.message_too_large",
            Self::SignIn(_) => "mail.sign_in_failed",
        }
    }

    pub fn message(&self) -> Label {
        match self {
            Self::BadAddress(address) => msg!("mail.bad_address", address),
            Self::BadServer(server) => msg!("mail.bad_server", server),
            Self::Insecure { host } => msg!("mail.insecure", host),
            Self::NoConnection { host, cause } => msg!("mail.no_connection", host, cause),
            Self::LoginFailed { host, cause } => msg!("mail.login_failed", host, cause),
            Self::PasswordsOff { host, cause } => msg!("mail.passwords_off", host, cause),
            Self::NotSent { host, cause } => msg!("mail.refused", host, cause),
            Self::Refused { host, cause } => msg!("mail.request_refused", host, cause),
            Self::NoFolder { name, .. } => msg!("mail.no_folder", name),
            Self::Gone => msg!("mail.gone"),
            Self::TooLarge(limit) => msg!("mail.message_too_large", limit),
            Self::SignIn(cause) => msg!("mail.sign_in_failed", cause),
        }
    }

    pub fn hint(&self) -> Label {
        match self {
            Self::BadAddress(_) => msg!("mail.bad_address.hint"),
            Self::BadServer(_) => msg!("mail.bad_server.hint"),
            Self::Insecure { .. } => msg!("mail.insecure.hint"),
            Self::NoConnection { .. } => msg!("mail.no_connection.hint"),
            Self::LoginFailed { .. } => msg!("mail.login_failed.hint"),
            Self::PasswordsOff { .. } => msg!("mail.passwords_off.hint"),
            Self::NotSent { .. } => msg!("mail.refused.hint"),
            Self::Refused { .. } => msg!("mail.request_refused.hint"),
            Self::NoFolder { known, .. } => msg!("mail.no_folder.hint", known = known.join(", ")),
            Self::Gone => msg!("mail.gone.hint"),
            Self::TooLarge(_) => msg!("mail.message_too_large.hint"),
            Self::SignIn(_) => msg!("mail.sign_in_failed.hint"),
        }
    }

    pub(crate) fn no_connection(host: &str, cause: impl MessageArgument) -> Self {
        Self::NoConnection { host: host.to_owned(), cause: cause.to_label() }
    }
}
