//! Signing in through the browser, as RFC 8252 has it for desktop programs: the browser comes
//! back to a port on this computer with a code, which only this process can redeem (PKCE).

use std::net::Ipv4Addr;
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use reqwest::header::CONTENT_TYPE;
use reqwest::redirect::Policy;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tenon_messages::{Label, MessageArgument, msg};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use ts_rs::TS;
use url::{Url, form_urlencoded};

use crate::MailError;
use crate::server::{SILENCE_TIMEOUT, is_this_computer};

const SIGN_IN_TIME: Duration = Duration::from_secs(600);
const LAST_PAGE: &str = "You can close this page and go back to Tenon.\n可以关闭此页，回到 Tenon。";

/// A provider's OAuth endpoints and scope.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct OAuthService {
    pub authorize_url: &'static str,
    pub token_url: &'static str,
    pub scope: &'static str,
}

/// An application that is registered with a provider.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct OAuthClient {
    pub client_id: String,
    pub authorize_url: String,
    pub token_url: String,
    pub scope: String,
}

pub struct Tokens {
    pub access: SecretString,
    /// A new refresh token, which replaces the old one.
    pub refresh: Option<SecretString>,
}

impl OAuthService {
    pub fn client(self, client_id: String) -> OAuthClient {
        OAuthClient {
            client_id,
            authorize_url: self.authorize_url.to_owned(),
            token_url: self.token_url.to_owned(),
            scope: self.scope.to_owned(),
        }
    }
}

impl OAuthClient {
    /// Gives `show` the page that the user has to open, and waits until they have signed in.
    pub async fn sign_in(
        &self,
        user: &str,
        show: impl FnOnce(String),
    ) -> Result<Tokens, MailError> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
        // Microsoft's portal accepts `localhost` with any port, but not `127.0.0.1`.
        let redirect =
            format!("http://localhost:{}", listener.local_addr().map_err(failed)?.port());
        let (state, verifier) = (random_text()?, random_text()?);
        let mut page = private_url(&self.authorize_url)?;
        page.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", &redirect),
            ("scope", &self.scope),
            ("state", &state),
            ("login_hint", user),
            ("code_challenge_method", "S256"),
            ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&verifier))),
        ]);
        show(page.into());
        let code = tokio::time::timeout(SIGN_IN_TIME, code_from_browser(listener, state)).await;
        let code = code.map_err(|_| failed(msg!("mail.sign_in_timed_out")))??;
        self.request(&[
            ("grant_type", "authorization_code"),
            ("code", &code),
            ("redirect_uri", &redirect),
            ("code_verifier", &verifier),
        ])
        .await
    }

    pub async fn refresh(&self, token: &SecretString) -> Result<Tokens, MailError> {
        let token = token.expose_secret();
        match self.request(&[("grant_type", "refresh_token"), ("refresh_token", token)]).await {
            Err(MailError::SignIn(cause)) => Err(failed(Label::new(
                cause.en.replace(token, "[secret]"),
                cause.zh.replace(token, "[secret]"),
            ))),
            outcome => outcome,
        }
    }

    async fn request(&self, fields: &[(&str, &str)]) -> Result<Tokens, MailError> {
        #[derive(Deserialize)]
        struct Answer {
            access_token: Option<String>,
            refresh_token: Option<String>,
            error: Option<String>,
            error_description: Option<String>,
        }

        let url = private_url(&self.token_url)?;
        let host = url.host_str().unwrap_or_default().to_owned();
        let body = form_urlencoded::Serializer::new(String::new())
            .append_pair("client_id", &self.client_id)
            .extend_pairs(fields)
            .finish();
        let exchange = async {
            let mut client = reqwest::Client::builder().redirect(Policy::none());
            if is_this_computer(&host) {
                client = client.no_proxy();
            }
            let request = client.timeout(SILENCE_TIMEOUT).build()?.post(url).body(body);
            let request = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded");
            request.send().await?.json::<Answer>().await
        };
        let answer = exchange.await.map_err(|error| MailError::no_connection(&host, error))?;
        let Some(access) = answer.access_token else {
            let cause = answer.error_description.or(answer.error);
            return Err(failed(cause.map_or_else(|| msg!("mail.no_token"), Label::verbatim)));
        };
        Ok(Tokens { access: access.into(), refresh: answer.refresh_token.map(Into::into) })
    }
}

/// Waits for the request that repeats `state`. Any other is not from this sign-in.
async fn code_from_browser(listener: TcpListener, state: String) -> Result<String, MailError> {
    let (sender, mut outcomes) = mpsc::unbounded_channel();
    let answer = move |address: Uri| async move {
        let query = form_urlencoded::parse(address.query().unwrap_or_default().as_bytes());
        let field = |name| query.clone().find(|(key, _)| key == name).map(|it| it.1.into_owned());
        if field("state") != Some(state) {
            return (StatusCode::BAD_REQUEST, "");
        }
        let refusal = || field("error_description").or_else(|| field("error"));
        sender.send(field("code").ok_or_else(|| failed(refusal().unwrap_or_default()))).ok();
        (StatusCode::OK, LAST_PAGE)
    };
    // Each connection has a task of its own, so the browser gets its page after this has ended.
    let server = axum::serve(listener, Router::new().route("/", get(answer)));
    tokio::select! {
        Some(outcome) = outcomes.recv() => outcome,
        _ = server.into_future() => Err(failed(msg!("mail.browser_port_closed"))),
    }
}

fn private_url(text: &str) -> Result<Url, MailError> {
    let url = Url::parse(text).map_err(|why| failed(format!("\"{text}\": {why}")))?;
    let host = url.host_str().unwrap_or_default();
    match url.scheme() {
        "https" => Ok(url),
        "http" if is_this_computer(host) => Ok(url),
        _ => Err(failed(msg!("mail.needs_https", text))),
    }
}

fn random_text() -> Result<String, MailError> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(failed)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

fn failed(cause: impl MessageArgument) -> MailError {
    MailError::SignIn(cause.to_label())
}
