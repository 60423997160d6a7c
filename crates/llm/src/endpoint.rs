use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use backon::{ExponentialBuilder, Retryable};
use futures::{StreamExt, TryStreamExt};
use reqwest::{Client, Url, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value as Json;
use tokio::time::Instant;
use tracing::{debug, instrument, warn};

use crate::draft::{Draft, Progress};
use crate::failure::{Failure, Fault};
use crate::wire::Ask;
use crate::{Delta, Model, ModelError, Profile, Provider, Reply, Request, Tier, transport};

const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(500))
    .with_max_times(2)
    .with_jitter();
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(30);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LIST_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug, Clone)]
pub struct EndpointConfig {
    pub provider: Provider,
    /// Empty for the provider's default.
    pub base_url: String,
    pub model: String,
    pub api_key: Option<SecretString>,
    /// For one answer, retries included. An answer that has begun and then stays silent for a
    /// third of this has stalled, and is asked for again.
    pub timeout: Duration,
    pub tier: Tier,
}

/// A model behind an HTTP endpoint.
#[derive(Debug)]
pub struct Endpoint {
    provider: Provider,
    profile: Profile,
    url: Url,
    key: Option<SecretString>,
    timeout: Duration,
    client: Client,
}

impl Endpoint {
    pub fn new(config: EndpointConfig) -> Result<Self, ModelError> {
        let endpoint = Self::at(config)?;
        if endpoint.profile.name.is_empty() {
            return Err(misconfigured("the model has no name"));
        }
        Ok(endpoint)
    }

    /// The names of the models that the server offers, sorted. `config.model` may be empty.
    pub async fn offered(config: EndpointConfig) -> Result<Vec<String>, ModelError> {
        let server = Self::at(config)?;
        let (wire, timeout) = (server.provider.facts().wire, server.timeout.min(LIST_TIMEOUT));
        let listing = async {
            let get = server.client.get(wire.list_url(&server.url));
            let answer = transport::events(get, timeout).await?.try_next().await?;
            wire.read_list(&answer.unwrap_or_default())
        };
        let listed = tokio::time::timeout(timeout, listing).await;
        let listed = listed.map_err(|_| ModelError::Timeout { seconds: timeout.as_secs() })?;
        let mut names = listed.map_err(|f| f.into_error(server.label(), server.key.as_ref()))?;
        names.sort();
        names.dedup();
        Ok(names)
    }

    fn at(config: EndpointConfig) -> Result<Self, ModelError> {
        let EndpointConfig { provider, base_url, model, api_key, timeout, tier } = config;
        let url = chat_url(provider, base_url.trim())?;
        let name = model.trim().to_owned();
        let key = api_key.as_ref().map(|key| key.expose_secret().trim()).filter(|k| !k.is_empty());
        if key.is_none() && provider.needs_key() {
            return Err(ModelError::NoKey { provider: provider.title().into() });
        }

        let headers = provider.facts().wire.headers(key);
        let headers = headers.ok_or_else(|| misconfigured("the API key has stray characters"))?;
        let mut client = Client::builder()
            .user_agent(concat!("tenon/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirect would carry the key and the prompt to a host that nobody chose.
            .redirect(redirect::Policy::none());
        if is_this_computer(&url) {
            client = client.no_proxy();
        }
        let client = client.build().map_err(|error| misconfigured(&error.to_string()))?;
        let key = key.map(SecretString::from);
        let profile = Profile { name, tier, ..Profile::default() };
        Ok(Self { provider, profile, url, key, timeout, client })
    }

    /// Which models take a format or a forced call varies even within one provider, so a request
    /// that is refused with them goes once more without.
    async fn negotiate(
        &self,
        request: &Request,
        listener: &Listener<'_>,
    ) -> Result<Reply, Failure> {
        let started = Instant::now();
        let ask = Ask::new(self.provider.facts(), &self.profile.name, request);
        match self.persist(&ask, started, listener).await {
            Err(failure) if failure.fault == Fault::Invalid && ask.is_constrained() => {
                warn!("refused; asking again without a format or a forced call");
                self.persist(&ask.unconstrained(), started, listener).await
            }
            outcome => outcome,
        }
    }

    async fn persist(
        &self,
        ask: &Ask<'_>,
        started: Instant,
        listener: &Listener<'_>,
    ) -> Result<Reply, Failure> {
        let body = ask.facts.wire.body(ask);
        (|| self.attempt(ask, &body, listener))
            .retry(BACKOFF)
            .when(|failure| failure.fault.may_pass())
            .adjust(|failure, backoff| {
                let backoff = backoff?;
                let wait = failure.retry_after.map_or(backoff, |w| w.min(LONGEST_RETRY_AFTER));
                // The failure itself says more than the timeout that the wait would end in.
                (started.elapsed() + wait < self.timeout).then_some(wait)
            })
            .notify(|failure, wait| warn!(fault = ?failure.fault, ?wait, "trying again"))
            .await
    }

    async fn attempt(
        &self,
        ask: &Ask<'_>,
        body: &Json,
        listener: &Listener<'_>,
    ) -> Result<Reply, Failure> {
        listener.begin();
        let post = self.client.post(self.url.clone()).json(body);
        let mut events = transport::events(post, self.timeout / 3).await?;
        let on_piece = |piece: &str| listener.hear(piece);
        let mut draft = Draft::new(&on_piece);
        while draft.progress != Progress::Closed {
            match events.next().await {
                Some(Ok(event)) => ask.facts.wire.read(&event, &mut draft)?,
                Some(Err(failure)) if draft.progress != Progress::Whole => return Err(failure),
                _ => break,
            }
        }
        draft.finish(ask)
    }

    /// Host and port only: the rest of an address may hold a secret.
    fn label(&self) -> String {
        let host = self.url.host_str().unwrap_or_default();
        self.url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
    }
}

#[async_trait]
impl Model for Endpoint {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    // Only codes and counts are logged: a server's message may quote the prompt.
    #[instrument(
        name = "model_call",
        skip_all,
        fields(provider = self.provider.id(), model = self.profile.name)
    )]
    async fn complete(
        &self,
        request: &Request,
        on_delta: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let listener = Listener { on_delta, has_heard: AtomicBool::new(false) };
        let outcome = tokio::time::timeout(self.timeout, self.negotiate(request, &listener)).await;
        let outcome = match outcome {
            Ok(answered) => answered.map_err(|f| f.into_error(self.label(), self.key.as_ref())),
            Err(_) => Err(ModelError::Timeout { seconds: self.timeout.as_secs() }),
        };
        match &outcome {
            Ok(Reply { usage, stop, .. }) => debug!(?usage, ?stop, "answered"),
            Err(error) => warn!(code = error.code(), "failed"),
        }
        outcome
    }
}

/// Passes pieces on, and voids them when another attempt begins.
struct Listener<'a> {
    on_delta: &'a (dyn Fn(Delta) + Send + Sync),
    has_heard: AtomicBool,
}

impl Listener<'_> {
    fn begin(&self) {
        if self.has_heard.swap(false, Ordering::Relaxed) {
            (self.on_delta)(Delta::Restart);
        }
    }

    fn hear(&self, piece: &str) {
        self.has_heard.store(true, Ordering::Relaxed);
        (self.on_delta)(Delta::Text(piece.into()));
    }
}

fn chat_url(provider: Provider, base_url: &str) -> Result<Url, ModelError> {
    let default = provider.default_base_url().and_then(|url| Url::parse(url).ok());
    let url = if base_url.is_empty() { default.clone() } else { Url::parse(base_url).ok() };
    let mut url = url
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| misconfigured("the address must be a URL with http:// or https://"))?;
    let base = match &default {
        Some(default) if url.path() == "/" => default.path(),
        _ => url.path(),
    };
    url.set_path(&provider.facts().wire.path(base));
    Ok(url)
}

fn is_this_computer(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn misconfigured(detail: &str) -> ModelError {
    ModelError::Misconfigured { detail: detail.into() }
}
