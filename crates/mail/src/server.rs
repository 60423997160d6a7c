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
#[ts(rename = "MailSecurity")]
pub enum Security {
    Tls,
    StartTls,
    #[serde(rename = "none")]
    Plain,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "MailServer")]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
}

impl Server {
    /// Takes the usual security and port where either is left out.
    pub fn new(
        protocol: Protocol,
        host: &str,
        security: Option<Security>,
        port: Option<u16>,
    ) -> Self {
        let host = host.trim().to_owned();
        let lacks_tls = || ONLY_STARTTLS.iter().any(|end| host.to_lowercase().ends_with(end));
        let security = security.unwrap_or(match (protocol, port) {
            (Protocol::Imap, Some(143)) | (Protocol::Smtp, Some(587 | 25)) => Security::StartTls,
            (Protocol::Smtp, None) if lacks_tls() => Security::StartTls,
            _ => Security::Tls,
        });
        let usual = match (protocol, security) {
            (Protocol::Imap, Security::Tls) => 993,
            (Protocol::Imap, _) => 143,
            (Protocol::Smtp, Security::Tls) => 465,
            (Protocol::Smtp, Security::StartTls) => 587,
            (Protocol::Smtp, Security::Plain) => 25,
        };
        Self { host, port: port.unwrap_or(usual), security }
    }

    /// Reads `host` or `host:port`, after an optional `tls://`, `starttls://` or `none://`.
    pub fn parse(protocol: Protocol, text: &str) -> Result<Self, MailError> {
        let bad = || MailError::BadServer(text.to_owned());
        let (security, rest) = match text.trim().split_once("://") {
            None => (None, text.trim()),
            Some(("tls", rest)) => (Some(Security::Tls), rest),
            Some(("starttls", rest)) => (Some(Security::StartTls), rest),
            Some(("none", rest)) => (Some(Security::Plain), rest),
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
        if self.security == Security::Plain && !is_this_computer(&self.host) {
            return Err(MailError::Insecure { host: self.host.clone() });
        }
        Ok(())
    }
}

pub(crate) fn is_this_computer(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}
