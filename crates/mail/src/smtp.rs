//! Sends mail. Every call blocks.

use lettre::Message;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS, Mechanism};
use lettre::transport::smtp::client::{SmtpConnection, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use tenon_messages::Label;

use crate::server::SILENCE_TIMEOUT;
use crate::{Login, MailCredential, MailError, MailSecurity, MailServer};

/// Microsoft answers with these where no password will do, whether or not it is right.
const PASSWORDS_OFF: [&str; 2] = ["5.7.139", "5.7.30"];

pub struct Connection {
    connection: SmtpConnection,
    host: String,
    login: Option<Login>,
}

impl Connection {
    pub fn open(server: &MailServer, login: Option<Login>) -> Result<Self, MailError> {
        if login.is_some() {
            server.ensure_private()?;
        }
        let host = server.host.clone();
        match connect(server, login.as_ref()) {
            Ok(connection) => Ok(Self { connection, host, login }),
            Err(error) => Err(explained(&error, host, login.as_ref())),
        }
    }

    pub fn send(mut self, mail: &Message) -> Result<(), MailError> {
        if let Err(error) = self.connection.send(mail.envelope(), &mail.formatted()) {
            return Err(explained(&error, self.host, self.login.as_ref()));
        }
        self.close();
        Ok(())
    }

    pub fn close(mut self) {
        // The mail has been accepted, so an error on QUIT doesn't matter.
        self.connection.quit().ok();
    }
}

fn connect(server: &MailServer, login: Option<&Login>) -> Result<SmtpConnection, Error> {
    let (client, tls) = (ClientId::default(), || TlsParameters::new(server.host.clone()));
    let wrapper = (server.security == MailSecurity::Tls).then(tls).transpose()?;
    let (address, timeout) = ((server.host.as_str(), server.port), Some(SILENCE_TIMEOUT));
    let mut connection =
        SmtpConnection::connect(address, timeout, &client, wrapper.as_ref(), None)?;
    if server.security == MailSecurity::StartTls {
        connection.starttls(&tls()?, &client)?;
    }
    if let Some(login) = login {
        let mechanisms = match login.credential {
            MailCredential::Password(_) => DEFAULT_MECHANISMS,
            MailCredential::AccessToken(_) => &[Mechanism::Xoauth2],
        };
        let credentials = Credentials::new(login.user.clone(), login.secret().to_owned());
        connection.auth(mechanisms, &credentials)?;
    }
    Ok(connection)
}

fn explained(error: &Error, host: String, login: Option<&Login>) -> MailError {
    let cause = error.to_string();
    let cause = Label::verbatim(login.map_or_else(|| cause.clone(), |login| login.mask(&cause)));
    match error.status().map(u16::from) {
        Some(_) if PASSWORDS_OFF.iter().any(|code| cause.en.contains(code)) => {
            MailError::PasswordsOff { host, cause }
        }
        Some(530 | 534 | 535) => MailError::LoginFailed { host, cause },
        Some(_) => MailError::NotSent { host, cause },
        None => MailError::NoConnection { host, cause },
    }
}
