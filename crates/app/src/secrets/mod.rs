//! API keys, and the passwords and tokens that workflows name. No command gives one back.

mod api_keys;
mod keychain;
mod pasted;

use std::sync::Arc;

use async_trait::async_trait;
use secrecy::{ExposeSecret, SecretString};
use tenon_engine::Fault;
use tenon_llm::Provider;
use tenon_mcp::SecretSource;
use tenon_messages::msg;

pub use self::api_keys::{ApiKey, KeySource};
pub use self::keychain::{Keychain, SystemKeychain};
use crate::app_error;
use crate::environment::EnvironmentKeys;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::resources::Resources;
use crate::settings::SavedSettings;

const VARIABLE_PREFIX: &str = "TENON_SECRET_";
const MAX_NAME_CHARACTERS: usize = 64;
/// A keychain can't be listed, so this account holds those of the secrets, one a line.
const INDEX_ACCOUNT: &str = "secrets";

pub struct Secrets {
    keychain: Arc<dyn Keychain>,
    environment_keys: EnvironmentKeys,
    settings: Arc<SavedSettings>,
}

impl Secrets {
    pub(crate) fn new(
        resources: &Resources,
        settings: &Arc<SavedSettings>,
        keychain: Arc<dyn Keychain>,
    ) -> Self {
        Self {
            keychain,
            environment_keys: resources.environment.keys.clone(),
            settings: settings.clone(),
        }
    }

    pub async fn names(&self) -> Result<Vec<String>, AppError> {
        let keychain = self.keychain.clone();
        let accounts = blocking(move || stored_secrets(&*keychain)).await?;
        let names = accounts.iter().filter_map(|account| account.strip_prefix(VARIABLE_PREFIX));
        Ok(names.map(str::to_lowercase).collect())
    }

    pub async fn set(&self, name: String, value: ApiKey) -> Result<(), AppError> {
        if value.0.expose_secret().is_empty() {
            return Err(app_error!("secret.empty"));
        }
        self.write_secret(&name, Some(value.0)).await
    }

    pub async fn remove(&self, name: String) -> Result<(), AppError> {
        self.write_secret(&name, None).await
    }

    async fn write_secret(&self, name: &str, value: Option<SecretString>) -> Result<(), AppError> {
        let (variable, keychain) = (variable(name)?, self.keychain.clone());
        blocking(move || {
            keychain.set(&variable, value.as_ref()).map_err(|error| hinted(error, &variable))?;
            let mut accounts = stored_secrets(&*keychain)?;
            accounts.retain(|account| *account != variable);
            accounts.extend(value.map(|_| variable));
            let index = (!accounts.is_empty()).then(|| accounts.join("\n").into());
            keychain.set(INDEX_ACCOUNT, index.as_ref())
        })
        .await
    }

    pub(crate) async fn get(&self, name: &str) -> Result<SecretString, AppError> {
        let (variable, keychain) = (variable(name)?, self.keychain.clone());
        if let Some(value) = std::env::var(&variable).ok().filter(|it| !it.trim().is_empty()) {
            return Ok(value.trim().into());
        }
        let message = msg!("secret.not_found", name);
        let hint = msg!("secret.not_found.hint", name, variable);
        blocking(move || keychain.get(&variable).map_err(|error| hinted(error, &variable)))
            .await?
            .ok_or_else(|| AppError::new("secret.not_found", message, hint))
    }
}

#[async_trait]
impl SecretSource for Secrets {
    async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        Ok(self.get(name).await?)
    }

    fn is_secret_variable(&self, name: &str) -> bool {
        let name = name.to_uppercase();
        let mut keys = Provider::ALL.into_iter().filter_map(Provider::key_variable);
        name.starts_with(VARIABLE_PREFIX) || name == "TENON_API_KEY" || keys.any(|key| key == name)
    }
}

/// The accounts of the secrets that are in the keychain.
fn stored_secrets(keychain: &dyn Keychain) -> Result<Vec<String>, AppError> {
    let index = keychain.get(INDEX_ACCOUNT)?.unwrap_or_default();
    Ok(index.expose_secret().lines().map(str::to_owned).collect())
}

/// The secret's environment variable. It is its account in the keychain too, where no name can
/// then stand for a model's key.
fn variable(name: &str) -> Result<String, AppError> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if !is_plain || !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
        // It isn't repeated, since it may be the value, put in the name's place.
        return Err(app_error!("secret.bad_name", limit = MAX_NAME_CHARACTERS));
    }
    Ok(format!("{VARIABLE_PREFIX}{}", name.to_uppercase().replace('-', "_")))
}

fn hinted(error: AppError, variable: &str) -> AppError {
    error.with_hint(msg!("secret.install_unlock_keychain", variable))
}
