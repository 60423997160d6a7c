//! API keys. They come from the environment or the system's keychain, and go only to an endpoint.

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use tenon_llm::Provider;
use tenon_messages::msg;
use ts_rs::TS;

use crate::app::blocking;
use crate::{App, AppError, EndpointChoice, app_error};

const KEYCHAIN_SERVICE: &str = "tenon";

/// It can't be serialized, and debug output hides it.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(from = "String")]
pub struct ApiKey(#[ts(type = "string")] pub(crate) SecretString);

impl From<String> for ApiKey {
    fn from(key: String) -> Self {
        Self(key.trim().into())
    }
}

/// Whom a key is for. The address is part of it, so a changed address is not sent the old key.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
pub struct Service {
    pub provider: Provider,
    /// Empty for the provider's own.
    pub base_url: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeySource {
    Environment,
    Keychain,
}

/// Its calls may block, such as while the user is asked to unlock it.
pub trait Keychain: Send + Sync {
    fn get(&self, account: &str) -> Result<Option<SecretString>, AppError>;

    /// `None` deletes the key, if there is one.
    fn set(&self, account: &str, key: Option<&SecretString>) -> Result<(), AppError>;
}

/// Keychain Services, the Windows Credential Manager or the Secret Service.
pub struct SystemKeychain;

impl Keychain for SystemKeychain {
    fn get(&self, account: &str) -> Result<Option<SecretString>, AppError> {
        match keyring::Entry::new(KEYCHAIN_SERVICE, account).and_then(|key| key.get_password()) {
            Ok(key) => Ok(Some(key.into())),
            Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(None),
            Err(cause) => Err(unavailable(&cause)),
        }
    }

    fn set(&self, account: &str, key: Option<&SecretString>) -> Result<(), AppError> {
        let written = keyring::Entry::new(KEYCHAIN_SERVICE, account).and_then(|entry| match key {
            Some(key) => entry.set_password(key.expose_secret()),
            None => entry.delete_credential(),
        });
        match written {
            Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
            Err(cause) => Err(unavailable(&cause)),
        }
    }
}

/// The cause is not kept, since some of its variants hold the secret's bytes.
fn unavailable(cause: &keyring::Error) -> AppError {
    let message = match cause {
        keyring::Error::NoDefaultStore => msg!("key.no_keychain"),
        cause => msg!("key.keychain_unusable", cause),
    };
    let hint = msg!("key.no_keychain.hint");
    AppError::new("key.no_keychain", message, hint)
}

impl Service {
    pub(crate) fn address(&self) -> &str {
        match self.base_url.trim().trim_end_matches('/') {
            "" => self.provider.default_base_url().unwrap_or_default(),
            address => address,
        }
    }
}

impl EndpointChoice {
    pub fn service(&self) -> Service {
        Service { provider: self.provider, base_url: self.base_url.clone() }
    }
}

impl App {
    pub async fn set_api_key(&self, service: Service, key: ApiKey) -> Result<(), AppError> {
        if key.0.expose_secret().is_empty() {
            return Err(app_error!("key.empty"));
        }
        let keychain = self.keychain.clone();
        blocking(move || keychain.set(service.address(), Some(&key.0))).await
    }

    pub async fn clear_api_key(&self, service: Service) -> Result<(), AppError> {
        let keychain = self.keychain.clone();
        blocking(move || keychain.set(service.address(), None)).await
    }

    pub async fn has_api_key(&self, service: Service) -> Result<Option<KeySource>, AppError> {
        Ok(self.key(service).await?.map(|(source, _)| source))
    }

    pub(crate) async fn key(
        &self,
        service: Service,
    ) -> Result<Option<(KeySource, SecretString)>, AppError> {
        if let Some(key) = self.environment.key(&service) {
            return Ok(Some((KeySource::Environment, key)));
        }
        let keychain = self.keychain.clone();
        let key = blocking(move || keychain.get(service.address())).await?;
        Ok(key.map(|key| (KeySource::Keychain, key)))
    }
}
