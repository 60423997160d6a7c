use std::net::IpAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::MailError;

pub(crate) const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);

/// These send only on port 587.
const ONLY_STARTTLS: [&str; 4] =
    [".office365.com", ".outlook.com", ".partner.outlook.cn", ".mail.me.com"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Imap,
    Smtp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum MailSecurity {
    Tls,
    StartTls,
    #[serde(rename = "none")]
    Plain,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MailServer {
    pub host: String,
    pub port: u16,
    pub security: MailSecurity,
}

impl MailServer {
    /// Takes the usual security and port where either is left out.
    pub fn new(
        protocol: Protocol,
        host: &str,
        security: Option<MailSecurity>,
        port: Option<u16>,
    ) -> Self {
        let host = host.trim().to_owned();
        let lacks_tls = || ONLY_STARTTLS.iter().any(|end| host.to_lowercase().ends_with(end));
        let security = security.unwrap_or(match (protocol, port) {
            (Protocol::Imap, Some(143)) | (Protocol::Smtp, Some(587 | 25)) => {
                MailSecurity::StartTls
            }
            (Protocol::Smtp, None) if lacks_tls() => MailSecurity::StartTls,
            _ => MailSecurity::Tls,
        });
        let usual = match (protocol, security) {
            (Protocol::Imap, MailSecurity::Tls) => 993,
            (Protocol::Imap, _) => 143,
            (Protocol::Smtp, MailSecurity::Tls) => 465,
            (Protocol::Smtp, MailSecurity::StartTls) => 587,
            (Protocol::Smtp, MailSecurity::Plain) => 25,
        };
        Self { host, port: port.unwrap_or(usual), security }
    }

    /// Reads `host` or `host:port`, after an optional `tls://`, `starttls://` or `none://`.
    pub fn parse(protocol: Protocol, text: &str) -> Result<Self, MailError> {
        let bad = || MailError::BadServer(text.to_owned());
        let (security, rest) = match text.trim().split_once("://") {
            None => (None, text.trim()),
            Some(("tls", rest)) => (Some(MailSecurity::Tls), rest),
            Some(("starttls", rest)) => (Some(MailSecurity::StartTls), rest),
            Some(("none", rest)) => (Some(MailSecurity::Plain), rest),
            Some(_) => return Err(bad()),
        };
        let (host, port) = match rest.split_once(':') {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| bad())?)),
            None => (rest, None),
        };
        let host = url::Host::parse(host).map_err(|_| bad())?;
        Ok(Self::new(protocol, &host.to_string(), security, port))
    }

    /// Fails if a login would cross a network unencrypted.
    pub fn ensure_private(&self) -> Result<(), MailError> {
        if self.security == MailSecurity::Plain && !is_this_computer(&self.host) {
            return Err(MailError::Insecure { host: self.host.clone() });
        }
        Ok(())
    }
}

pub(crate) fn is_this_computer(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}
