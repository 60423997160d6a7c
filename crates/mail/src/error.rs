use thiserror::Error;

/// `cause` is what the server or the system said.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum MailError {
    #[error("\"{0}\" is no mail address")]
    BadAddress(String),
    #[error("\"{0}\" is no mail server")]
    BadServer(String),
    #[error("the password would travel to {host} unencrypted")]
    Insecure { host: String },
    #[error("the connection to {host} failed: {cause}")]
    NoConnection { host: String, cause: String },
    #[error("{host} refused the login: {cause}")]
    LoginFailed { host: String, cause: String },
    #[error("{host} takes no password for this mailbox: {cause}")]
    PasswordsOff { host: String, cause: String },
    #[error("{host} didn't take the mail: {cause}")]
    NotSent { host: String, cause: String },
    #[error("{host} refused the request: {cause}")]
    Refused { host: String, cause: String },
    #[error("the mailbox has no folder \"{name}\"")]
    NoFolder { name: String, known: Vec<String> },
    #[error("the email is no longer where it was found")]
    Gone,
    #[error("an email is over the limit of {0} MB")]
    TooLarge(usize),
    #[error("signing in failed: {0}")]
    SignIn(String),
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

    pub fn hint(&self) -> String {
        let hint = match self {
            Self::BadAddress(_) => "Write it like name@example.com.",
            Self::BadServer(_) => "Write it like imap.example.com, or imap.example.com:993.",
            Self::Insecure { .. } => "Set security to tls or starttls.",
            Self::NoConnection { .. } => "Check the server, its port and its security.",
            Self::LoginFailed { .. } => {
                "Check the user and the password. Many providers want an app password (授权码)."
            }
            Self::PasswordsOff { .. } => {
                "Connect the mailbox to Tenon by signing in with Microsoft, or ask its administrator to allow SMTP AUTH."
            }
            Self::NotSent { .. } => "Check the sender and the recipients.",
            Self::Refused { .. } => "Check that IMAP is on for the mailbox, and that it has room.",
            Self::NoFolder { known, .. } => return format!("It has: {}.", known.join(", ")),
            Self::Gone => "It was moved or deleted meanwhile. Run again.",
            Self::TooLarge(_) => "Narrow the search so that it leaves that email out.",
            Self::SignIn(_) => "Check the client ID, and connect the mailbox again.",
        };
        hint.to_owned()
    }

    pub(crate) fn no_connection(host: &str, cause: impl ToString) -> Self {
        Self::NoConnection { host: host.to_owned(), cause: cause.to_string() }
    }
}
