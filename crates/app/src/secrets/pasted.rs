//! Refuses what a user gives if it holds a key or a password, before it is stored or sent.

use std::sync::LazyLock;

use regex::RegexSet;
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::Value as Json;
use tenon_messages::msg;
use tenon_workflow::Label;

use super::{Secrets, VARIABLE_PREFIX, stored_secrets};
use crate::app_error;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::settings::ModelChoice;

/// A shorter key turns up in ordinary words, as `ollama` does.
const MIN_KNOWN_BYTES: usize = 8;

#[derive(Clone, Copy)]
enum Kind {
    Token,
    Webhook,
    PrivateKey,
    Password,
}

impl Kind {
    fn label(self) -> Label {
        match self {
            Self::Token => msg!("secret.access_token"),
            Self::Webhook => msg!("secret.chat_webhook_address"),
            Self::PrivateKey => msg!("secret.private_key"),
            Self::Password => msg!("secret.password_address"),
        }
    }
}

/// Only what can be nothing else, since a refusal can't be overridden.
const OBVIOUS: [(Kind, &str); 12] = [
    (Kind::Token, r"(?i)\bbearer +[\w.~+/-]{19,}[\w=]"),
    (Kind::Token, r"\bsk-(?:(?:proj|ant|or|svcacct)-[\w-]{32,}|[A-Za-z0-9]{32,})"),
    (Kind::Token, r"\b(?:gh[pousr]_|github_pat_|[sr]k_live_)\w{24,}"),
    (Kind::Token, r"\b(?:xox[abpr]-[0-9]+-[\w-]{16,}|AIza[\w-]{35}|AQ\.[\w-]{40,})"),
    (Kind::PrivateKey, r"-----BEGIN [A-Z ]*PRIVATE KEY-----"),
    (Kind::Password, r"://[\w.%+-]*:[!$%&*+.=^~\w-]+@[\w\[]"),
    (Kind::Webhook, r"(?i)hooks\.slack\.com/(?:services|workflows|triggers)/\w+/\w"),
    (Kind::Webhook, r"(?i)discord(?:app)?\.com/api/webhooks/[0-9]+/\w"),
    (Kind::Webhook, r"(?i)\.webhook\.office\.com/webhook\w*/\w"),
    (Kind::Webhook, r"(?i)\.(?:powerplatform\.com|logic\.azure\.com)(?::443)?/[!-~]*[?&]sig=[\w-]"),
    (Kind::Webhook, r"(?i)(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/\w"),
    (
        Kind::Webhook,
        r"(?i)(?:dingtalk\.com/robot/send\?access_token|qq\.com/cgi-bin/webhook/send\?key)=\w",
    ),
];

static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    // In ASCII, so that a word also ends where Chinese follows it without a space.
    RegexSet::new(OBVIOUS.map(|(_, pattern)| format!("(?-u){pattern}"))).expect("they are valid")
});

impl Secrets {
    /// Looks at every text inside `given`. The error doesn't repeat what was found.
    pub(crate) async fn refuse_in(&self, given: &(impl Serialize + Sync)) -> Result<(), AppError> {
        let given = serde_json::to_value(given).map_err(AppError::internal)?;
        let mut texts = texts_in(&given);
        texts.retain(|text| text.len() >= MIN_KNOWN_BYTES);
        if texts.is_empty() {
            return Ok(());
        }
        let is_given = |secret: &SecretString| {
            let secret = secret.expose_secret().trim();
            secret.len() >= MIN_KNOWN_BYTES && texts.iter().any(|text| text.contains(secret))
        };
        let found = if self.known_secrets().await.iter().any(is_given) {
            Some(msg!("secret.stored_key"))
        } else {
            let first = texts.iter().find_map(|text| PATTERNS.matches(text).into_iter().next());
            first.map(|place| OBVIOUS[place].0.label())
        };
        let Some(found) = found else { return Ok(()) };
        Err(app_error!("secret.pasted", found))
    }

    /// A keychain or settings that can't be read are no reason to refuse a message.
    async fn known_secrets(&self) -> Vec<SecretString> {
        let mut known: Vec<_> = self.environment_keys.all().cloned().collect();
        let named = std::env::vars_os()
            .filter(|(name, _)| name.to_string_lossy().starts_with(VARIABLE_PREFIX));
        known.extend(named.map(|(_, value)| value.to_string_lossy().as_ref().into()));

        let settings = self.settings.get().await.unwrap_or_default();
        let services = settings
            .models()
            .filter_map(ModelChoice::service)
            .chain(self.environment_keys.endpoint.clone());
        let mut accounts: Vec<_> = services.map(|service| service.address().to_owned()).collect();
        let keychain = self.keychain.clone();
        let stored = blocking(move || {
            accounts.extend(stored_secrets(&*keychain)?);
            accounts.iter().filter_map(|account| keychain.get(account).transpose()).collect()
        });
        let stored: Vec<SecretString> = stored.await.unwrap_or_default();
        known.extend(stored);
        known
    }
}

fn texts_in(json: &Json) -> Vec<&str> {
    match json {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(texts_in).collect(),
        Json::Object(entries) => entries.values().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}
