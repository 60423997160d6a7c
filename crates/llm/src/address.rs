//! Normalizes the address that a user pasted into an endpoint's base URL.

use std::net::IpAddr;

use reqwest::Url;
use tenon_messages::msg;

use crate::{ModelError, Provider};

/// One spelling for all the ways to write an endpoint's address, without any password or query.
pub fn base_address(provider: Provider, base_url: &str) -> Result<String, ModelError> {
    let base = base(provider, base_url)?;
    Ok(format!("{}{}", base.origin().ascii_serialization(), base.path().trim_end_matches('/')))
}

pub(crate) fn base(provider: Provider, base_url: &str) -> Result<Url, ModelError> {
    let (facts, base_url) = (provider.facts(), base_url.trim());
    let given = if base_url.is_empty() { provider.default_base_url() } else { Some(base_url) };
    let url = given.and_then(|url| Url::parse(url).ok());
    let mut url = url
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| ModelError::misconfigured(msg!("model.bad_address")))?;

    let default =
        provider.default_base_url().or(Provider::from_base_url(base_url).default_base_url());
    let default = default.and_then(|url| Url::parse(url).ok());
    let given = url.path().trim_end_matches('/');
    let path = match &default {
        Some(default) if given.is_empty() || Some(given) == facts.other_api_path => default.path(),
        _ => given,
    };
    let path = facts.wire.base_path(path).to_owned();
    url.set_path(&path);
    Ok(url)
}

pub(crate) fn is_this_computer(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
