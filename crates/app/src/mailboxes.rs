//! Connecting the user's mailboxes, and logging in to them.

use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use tenon_mail::oauth::{OAuthClient, Tokens};
use tenon_mail::{
    Login, MailAccount, MailCredential, MailError, MailProvider, MailServer, Mailbox, PROVIDERS,
    Protocol, smtp,
};
use tenon_messages::msg;
use tenon_store::Store;
use tokio::sync::Mutex;
use ts_rs::TS;

use crate::app_error;
use crate::error::AppError;
use crate::events::{Event, Events};
use crate::jobs::{Jobs, blocking};
use crate::resources::Resources;
use crate::secrets::{ApiKey, Secrets};

#[derive(Debug, Clone, Deserialize, TS)]
pub struct MailSetup {
    pub address: String,
    /// Without one, the address.
    pub user: Option<String>,
    /// `host` or `host:port`, after an optional `tls://`, `starttls://` or `none://`.
    pub imap: String,
    /// As `imap`.
    pub smtp: String,
    pub login: MailLogin,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MailLogin {
    Password {
        password: ApiKey,
    },
    /// The password is in a secret, which may be an environment variable.
    Secret {
        name: String,
    },
    /// The user opens the page of the event `mail_sign_in`.
    SignIn {
        client: OAuthClient,
    },
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ConnectedMailbox {
    pub account: MailAccount,
    /// Why it can't send. It can still be read, and take drafts.
    pub sending_problem: Option<AppError>,
}

pub struct Mailboxes {
    store: Store,
    events: Events,
    secrets: Arc<Secrets>,
    sign_ins: Jobs<()>,
    /// Held during a login, because using a refresh token may replace it.
    logging_in: Mutex<()>,
}

impl Mailboxes {
    pub(crate) fn new(resources: &Resources, secrets: &Arc<Secrets>) -> Self {
        Self {
            store: resources.store.clone(),
            events: resources.events.clone(),
            secrets: secrets.clone(),
            sign_ins: Jobs::new(),
            logging_in: Mutex::new(()),
        }
    }

    pub async fn providers(&self) -> Result<Vec<MailProvider>, AppError> {
        Ok(PROVIDERS.to_vec())
    }

    pub async fn list(&self) -> Result<Vec<MailAccount>, AppError> {
        let stored = self.store.mailboxes().await?;
        serde_json::from_value(stored.into()).map_err(AppError::internal)
    }

    pub async fn connect(&self, setup: MailSetup) -> Result<ConnectedMailbox, AppError> {
        let mut account = setup.account()?;
        let (credential, to_keep) = match setup.login {
            MailLogin::Password { password } => {
                (MailCredential::Password(password.0.clone()), Some(password.0))
            }
            MailLogin::Secret { name } => {
                account.secret = name;
                (MailCredential::Password(self.secrets.get(&account.secret).await?), None)
            }
            MailLogin::SignIn { client } => {
                let (access, refresh) = self.sign_in(&client, &account.user).await?;
                account.oauth = Some(client);
                (MailCredential::AccessToken(access), Some(refresh))
            }
        };
        let login = Login { user: account.user.clone(), credential };
        Mailbox::open(&account, login.clone()).await?;
        let server = account.smtp.clone();
        let sending = blocking(move || {
            smtp::Connection::open(&server, Some(login))?.close();
            Ok(())
        });
        let sending_problem = sending.await.err();
        if let Some(secret) = to_keep {
            self.secrets.set(account.secret.clone(), ApiKey(secret)).await?;
        }
        self.store.save_mailbox(&account.address, &json!(account)).await?;
        Ok(ConnectedMailbox { account, sending_problem })
    }

    pub async fn cancel_sign_in(&self) -> Result<(), AppError> {
        self.sign_ins.cancel_all();
        Ok(())
    }

    pub async fn remove(&self, address: String) -> Result<(), AppError> {
        let account = self.account(Some(&address)).await?;
        // A secret that the user has named may serve other workflows too.
        if account.secret == secret_name(&account.address) {
            self.secrets.remove(account.secret).await?;
        }
        Ok(self.store.remove_mailbox(&account.address).await?)
    }

    pub(crate) fn cancel_all(&self) {
        self.sign_ins.cancel_all();
    }

    /// The connected mailbox with this address, or without one the first.
    pub(crate) async fn account(&self, address: Option<&str>) -> Result<MailAccount, AppError> {
        let address = address.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
        let mut accounts = self.list().await?.into_iter();
        let found = accounts.find(|it| address.as_ref().is_none_or(|wanted| it.address == *wanted));
        found.ok_or_else(|| {
            let message = match address {
                Some(address) => msg!("mail.not_connected", address),
                None => msg!("mail.none_connected"),
            };
            let hint = msg!("mail.not_connected.hint");
            AppError::new("mail.not_connected", message, hint)
        })
    }

    pub(crate) async fn login(&self, account: &MailAccount) -> Result<Login, AppError> {
        let _only_one = self.logging_in.lock().await;
        let secret = self.secrets.get(&account.secret).await?;
        let credential = match &account.oauth {
            None => MailCredential::Password(secret),
            Some(client) => {
                let Tokens { access, refresh } = client.refresh(&secret).await?;
                if let Some(new) = refresh.filter(|it| it.expose_secret() != secret.expose_secret())
                {
                    self.secrets.set(account.secret.clone(), ApiKey(new)).await?;
                }
                MailCredential::AccessToken(access)
            }
        };
        Ok(Login { user: account.user.clone(), credential })
    }

    /// The access token and the refresh token.
    async fn sign_in(
        &self,
        client: &OAuthClient,
        user: &str,
    ) -> Result<(SecretString, SecretString), AppError> {
        let failed = MailError::SignIn;
        let job = self.sign_ins.start(()).ok_or_else(|| failed(msg!("mail.sign_in_busy")))?;
        let signing_in = client.sign_in(user, |url| self.events.emit(Event::MailSignIn { url }));
        let Tokens { access, refresh } = job
            .cancel
            .run_until_cancelled(signing_in)
            .await
            .ok_or_else(|| app_error!("mail.cancelled"))??;
        Ok((access, refresh.ok_or_else(|| failed(msg!("mail.no_refresh_token")))?))
    }
}

impl MailSetup {
    fn account(&self) -> Result<MailAccount, MailError> {
        let address = tenon_mail::address(&self.address)?;
        let user = self.user.as_deref().map(str::trim).filter(|user| !user.is_empty());
        Ok(MailAccount {
            user: user.unwrap_or(&address).to_owned(),
            imap: MailServer::parse(Protocol::Imap, &self.imap)?,
            smtp: MailServer::parse(Protocol::Smtp, &self.smtp)?,
            secret: secret_name(&address),
            oauth: None,
            address,
        })
    }
}

/// The hash tells apart addresses that differ only in what a name can't hold.
fn secret_name(address: &str) -> String {
    let plain = address.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    let hash = format!("{:x}", Sha256::digest(address));
    format!("mail_{}_{}", String::from_iter(plain), &hash[..6])
}
