//! The system's keychain, behind a trait so that a test can have its own.

use secrecy::{ExposeSecret, SecretString};
use tenon_messages::msg;

use crate::error::AppError;

const KEYCHAIN_SERVICE: &str = "tenon";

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
