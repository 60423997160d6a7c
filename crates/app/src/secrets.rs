//! The passwords and tokens that workflows name. No command gives one back.

use secrecy::{ExposeSecret, SecretString};
use tenon_messages::msg;

use crate::app::blocking;
use crate::{ApiKey, App, AppError, Keychain, app_error};

pub(crate) const VARIABLE_PREFIX: &str = "TENON_SECRET_";
const MAX_NAME_CHARACTERS: usize = 64;
/// A keychain can't be listed, so this account holds those of the secrets, one a line.
const INDEX_ACCOUNT: &str = "secrets";

impl App {
    pub async fn secrets(&self) -> Result<Vec<String>, AppError> {
        let keychain = self.keychain.clone();
        let accounts = blocking(move || stored_secrets(&*keychain)).await?;
        let names = accounts.iter().filter_map(|account| account.strip_prefix(VARIABLE_PREFIX));
        Ok(names.map(str::to_lowercase).collect())
    }

    pub async fn set_secret(&self, name: String, value: ApiKey) -> Result<(), AppError> {
        if value.0.expose_secret().is_empty() {
            return Err(app_error!("secret.empty"));
        }
        self.write_secret(&name, Some(value.0)).await
    }

    pub async fn remove_secret(&self, name: String) -> Result<(), AppError> {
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

    pub(crate) async fn secret(&self, name: &str) -> Result<SecretString, AppError> {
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

/// The accounts of the secrets that are in the keychain.
pub(crate) fn stored_secrets(keychain: &dyn Keychain) -> Result<Vec<String>, AppError> {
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
