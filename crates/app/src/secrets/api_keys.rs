//! API keys. They come from the environment or the system's keychain, and go only to an endpoint.

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Secrets;
use crate::app_error;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::settings::Service;

/// It can't be serialized, and debug output hides it.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(from = "String")]
pub struct ApiKey(#[ts(type = "string")] pub(crate) SecretString);

impl From<String> for ApiKey {
    fn from(key: String) -> Self {
        Self(key.trim().into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeySource {
    Environment,
    Keychain,
}

impl Secrets {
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

    pub async fn api_key_source(&self, service: Service) -> Result<Option<KeySource>, AppError> {
        Ok(self.api_key(service).await?.map(|(source, _)| source))
    }

    pub(crate) async fn api_key(
        &self,
        service: Service,
    ) -> Result<Option<(KeySource, SecretString)>, AppError> {
        if let Some(key) = self.environment_keys.of(&service) {
            return Ok(Some((KeySource::Environment, key)));
        }
        let keychain = self.keychain.clone();
        let key = blocking(move || keychain.get(service.address())).await?;
        Ok(key.map(|key| (KeySource::Keychain, key)))
    }
}
