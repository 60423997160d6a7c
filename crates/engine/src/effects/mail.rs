//! Sends mail by SMTP.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use lettre::Message;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{SmtpConnection, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use secrecy::ExposeSecret;

use super::Withheld;
use super::host::is_this_computer;
use super::secret::Mask;
use crate::{Context, Fault};

const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);

crate::choices! {
    pub enum MailSecurity {
        Tls = ("tls", "SSL/TLS (port 465)", "SSL/TLS（465 端口）"),
        StartTls = ("starttls", "STARTTLS (port 587)", "STARTTLS（587 端口）"),
        Plain = ("none", "None (port 25)", "不加密（25 端口）"),
    }
}

#[derive(Debug, Clone)]
pub struct MailServer {
    pub host: String,
    pub port: u16,
    pub security: MailSecurity,
    pub user: String,
    /// The name of the secret that is the password, if the server wants one.
    pub secret: Option<String>,
}

impl Context<'_> {
    /// The mail is handed over as an effect of its own, so a run that is stopped while it still
    /// connects sends nothing.
    pub fn send_mail(&self, server: &MailServer, mail: Message) -> Result<(), Fault> {
        let (host, outside) = (server.host.as_str(), self.outside);
        let is_exposed = server.security == MailSecurity::Plain && !is_this_computer(host);
        if is_exposed && server.secret.is_some() {
            let message = format!("the password would travel to {host} unencrypted");
            return Err(Fault::new("mail.insecure", message, "Set security to tls or starttls."));
        }
        self.files.gate.pass_through()?;
        outside.grant.admit_mail_server(host)?;
        server.secret.iter().try_for_each(|name| outside.grant.admit_secret(name, host))?;
        let deed = || Withheld::Mail {
            to: mail.envelope().to().iter().map(ToString::to_string).collect(),
            subject: mail.headers().get_raw("Subject").unwrap_or_default().to_owned(),
        };
        if outside.withholds(deed) {
            return Ok(());
        }
        let password = server.secret.as_ref().map(|name| self.perform(outside.host.secret(name)));
        let password = password.transpose()?.map(|secret| secret.expose_secret().to_owned());
        // A server may repeat the login as it was sent.
        let spellings = password.iter().flat_map(|password| {
            let encoded = [password.clone(), format!("\0{}\0{password}", server.user)];
            encoded.map(|login| BASE64_STANDARD.encode(login)).into_iter().chain([password.clone()])
        });
        let mask = Mask::of(&spellings.collect::<Vec<_>>());
        let failed = |error: Error| fault(host, &error, &mask);

        let server = server.clone();
        let mut connection = self.off_thread(move || connect(server, password))?.map_err(failed)?;
        let sent = self.off_thread(move || {
            connection.send(mail.envelope(), &mail.formatted())?;
            // The server has taken the mail, however it says goodbye.
            connection.quit().ok();
            Ok(())
        });
        sent?.map_err(failed)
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

fn connect(server: MailServer, password: Option<String>) -> Result<SmtpConnection, Error> {
    let MailServer { host, port, security, user, .. } = server;
    let (client, tls) = (ClientId::default(), || TlsParameters::new(host.clone()));
    let wrapper = (security == MailSecurity::Tls).then(tls).transpose()?;
    let (address, timeout) = ((host.as_str(), port), Some(SILENCE_TIMEOUT));
    let mut connection =
        SmtpConnection::connect(address, timeout, &client, wrapper.as_ref(), None)?;
    if security == MailSecurity::StartTls {
        connection.starttls(&tls()?, &client)?;
    }
    if let Some(password) = password {
        connection.auth(DEFAULT_MECHANISMS, &Credentials::new(user, password))?;
    }
    Ok(connection)
}

fn fault(host: &str, error: &Error, mask: &Mask) -> Fault {
    let (code, hint) = match error.status().map(u16::from) {
        Some(530 | 534 | 535) => (
            "mail.login_failed",
            "Check the user and the secret. Many providers want an app password (授权码).",
        ),
        Some(_) => ("mail.refused", "Check the sender and the recipients."),
        None => ("mail.no_connection", "Check the server, its port and its security."),
    };
    Fault::new(code, mask.text(format!("{host} didn't take the mail: {error}")), hint)
}
