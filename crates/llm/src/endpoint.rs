use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use backon::{ExponentialBuilder, Retryable};
use futures::{StreamExt, TryStreamExt};
use reqwest::{Client, Url, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};
use tenon_messages::{Label, msg};
use tokio::time::Instant;
use tracing::{debug, instrument, warn};

use crate::capabilities::{Capabilities, Feature};
use crate::failure::{Failure, FailureKind};
use crate::partial::{PartialReply, Progress};
use crate::wire::WireRequest;
use crate::{
    Delta, Message, Model, ModelError, Profile, Provider, Reply, Request, Stop, ToolChoice, Usage,
    address, prompted_tools, transport,
};

const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(500))
    .with_max_times(2)
    .with_jitter();
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(30);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LIST_TIMEOUT: Duration = Duration::from_secs(20);
/// About the longest prompt of a build, in words of one token.
const CHECK_WORDS: usize = 3000;
const CHECK_ANSWER_TOKENS: u32 = 64;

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
}

/// A model behind an HTTP endpoint.
#[derive(Debug)]
pub struct Endpoint {
    provider: Provider,
    profile: Profile,
    base: Url,
    key: Option<SecretString>,
    timeout: Duration,
    client: Client,
    known: Mutex<Capabilities>,
    /// Where `known` is saved.
    file: Option<PathBuf>,
}

struct Attempt {
    reply: Reply,
    has_thought: bool,
}

impl Endpoint {
    pub fn new(config: EndpointConfig) -> Result<Self, ModelError> {
        let endpoint = Self::at(config)?;
        if endpoint.profile.name.is_empty() {
            return Err(ModelError::misconfigured(msg!("model.no_name")));
        }
        Ok(endpoint)
    }

    /// Caches the model's capabilities in `folder`, and loads any that are there.
    pub fn remembering_in(mut self, folder: &Path) -> Self {
        let identity = format!("{} {} {}", self.provider.id(), self.base, self.profile.name);
        let file = folder.join(format!("{:x}.json", Sha256::digest(identity)));
        let known = Capabilities::load(&file).unwrap_or_default();
        self.profile.context_tokens = known.context_tokens;
        Self { known: Mutex::new(known), file: Some(file), ..self }
    }

    /// Sets [`Profile::may_see_samples`], which takes the user's consent.
    pub fn seeing_samples(mut self, is_allowed: bool) -> Self {
        self.profile.may_see_samples = is_allowed;
        self
    }

    /// Sends a request of the shape and size of a build's, and finds out anew what the model can do.
    pub async fn check(&self) -> Result<(), ModelError> {
        let filler = " word".repeat(CHECK_WORDS);
        let messages = vec![
            Message::system(format!("This is a connection test. Ignore this filler:{filler}")),
            Message::user("Answer with the one word: hello"),
            Message::assistant("hello"),
            Message::user("Answer with the one word: ready"),
        ];
        let max_tokens = Some(CHECK_ANSWER_TOKENS);
        let request = Request { messages, fixed_messages: 1, max_tokens, ..Request::default() };
        let reply = self.answer(&request, Capabilities::default(), &drop).await?;
        if reply.text.trim().is_empty() {
            return Err(self.error(FailureKind::Garbled.because(msg!("model.no_reply"))));
        }
        Ok(())
    }

    /// The names of the models that the server offers, sorted. `config.model` may be empty.
    pub async fn offered(config: EndpointConfig) -> Result<Vec<String>, ModelError> {
        let server = Self::at(config)?;
        let (wire, timeout) = (server.provider.facts().wire, server.timeout.min(LIST_TIMEOUT));
        let listing = async {
            let get = server.client.get(wire.list_url(&server.base));
            let answer = transport::events(get, timeout).await?.try_next().await?;
            wire.read_list(&answer.unwrap_or_default())
        };
        let listed = tokio::time::timeout(timeout, listing).await;
        let listed = listed.map_err(|_| ModelError::Timeout { seconds: timeout.as_secs() })?;
        let mut names = listed.map_err(|failure| server.error(failure))?;
        names.sort();
        names.dedup();
        Ok(names)
    }

    fn at(config: EndpointConfig) -> Result<Self, ModelError> {
        let EndpointConfig { provider, base_url, model, api_key, timeout } = config;
        let base = address::base(provider, &base_url)?;
        let name = model.trim().to_owned();
        let key = api_key.as_ref().map(|key| key.expose_secret().trim()).filter(|k| !k.is_empty());
        if key.is_none() && provider.needs_key() {
            return Err(ModelError::NoKey { provider: provider.title().into() });
        }

        let headers = provider.facts().wire.headers(key);
        let headers = headers
            .ok_or_else(|| ModelError::misconfigured(msg!("model.stray_characters_in_key")))?;
        let mut client = Client::builder()
            .user_agent(concat!("tenon/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirect would carry the key and the prompt to a host that nobody chose.
            .redirect(redirect::Policy::none());
        if address::is_this_computer(&base) {
            client = client.no_proxy();
        }
        let client =
            client.build().map_err(|error| ModelError::misconfigured(Label::of_error(&error)))?;
        let key = key.map(SecretString::from);
        let profile = Profile { name, ..Profile::default() };
        Ok(Self {
            provider,
            profile,
            base,
            key,
            timeout,
            client,
            known: Mutex::default(),
            file: None,
        })
    }

    fn known(&self) -> MutexGuard<'_, Capabilities> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn remember(&self, found: &Capabilities) {
        let before = std::mem::replace(&mut *self.known(), found.clone());
        if let Some(file) = self.file.as_ref().filter(|_| before != *found)
            && let Err(error) = found.save(file)
        {
            warn!(%error, "the model's capabilities weren't saved");
        }
    }

    /// Capabilities vary even within one provider. So a refused request is sent again without the
    /// feature that caused the error, and what works is remembered.
    async fn negotiate(
        &self,
        request: &Request,
        mut assumed: Capabilities,
        listener: &Listener<'_>,
    ) -> Result<Reply, Failure> {
        let (started, mut usage) = (Instant::now(), Usage::default());
        loop {
            let plain = (!assumed.has(Feature::Tools)).then(|| prompted_tools::request(request));
            let sent = plain.as_ref().unwrap_or(request);
            let ask = WireRequest::new(self.provider.facts(), &assumed, &self.profile.name, sent);
            match self.persist(&ask, started, listener).await {
                Ok(Attempt { reply, has_thought }) => {
                    let lacked_room = has_thought && !assumed.thinks && reply.stop == Stop::Length;
                    assumed.thinks |= has_thought;
                    self.remember(&assumed);
                    usage += reply.usage;
                    if !(lacked_room && request.max_tokens.is_some()) {
                        let reply = Reply { usage, ..reply };
                        // Some servers can't force a call, and pass one on as text if its tags
                        // are missing.
                        let lacks_call =
                            request.tool_choice == ToolChoice::Required && reply.calls.is_empty();
                        return Ok(match plain.is_some() || lacks_call {
                            true => prompted_tools::reply(request, reply),
                            false => reply,
                        });
                    }
                }
                Err(failure) => {
                    if let Some(size) = failure.context_tokens() {
                        let known = self.known().clone();
                        self.remember(&Capabilities { context_tokens: Some(size), ..known });
                    }
                    let context_tokens = failure.context_tokens().or(assumed.context_tokens);
                    let Some(next) = ask.fallback(&failure) else { return Err(failure) };
                    warn!(refused = ?next.refused, "refused; asking again with less");
                    assumed = Capabilities { context_tokens, ..next };
                }
            }
        }
    }

    async fn persist(
        &self,
        ask: &WireRequest<'_>,
        started: Instant,
        listener: &Listener<'_>,
    ) -> Result<Attempt, Failure> {
        let body = ask.wire.body(ask);
        (|| self.attempt(ask, &body, listener))
            .retry(BACKOFF)
            .when(|failure| failure.fault.may_pass())
            .adjust(|failure, backoff| {
                let backoff = backoff?;
                let wait = failure.retry_after.map_or(backoff, |w| w.min(LONGEST_RETRY_AFTER));
                // Gives up now if the wait would end in a timeout, since this failure explains
                // more.
                (started.elapsed() + wait < self.timeout).then_some(wait)
            })
            .notify(|failure, wait| warn!(fault = ?failure.fault, ?wait, "trying again"))
            .await
    }

    async fn attempt(
        &self,
        ask: &WireRequest<'_>,
        body: &Json,
        listener: &Listener<'_>,
    ) -> Result<Attempt, Failure> {
        listener.begin();
        let post = self.client.post(ask.wire.post_url(&self.base)).json(body);
        let mut events = transport::events(post, self.timeout / 3).await?;
        let on_piece = |piece: &str| listener.hear(piece);
        let mut draft = PartialReply::new(&on_piece);
        while draft.progress != Progress::Closed {
            match events.next().await {
                Some(Ok(event)) => ask.wire.read(&event, &mut draft)?,
                Some(Err(failure)) if draft.progress != Progress::Whole => return Err(failure),
                _ => break,
            }
        }
        let has_thought = draft.has_thought();
        Ok(Attempt { reply: draft.finish(ask)?, has_thought })
    }

    // Only codes and counts are logged: a server's message may quote the prompt.
    #[instrument(
        name = "model_call",
        skip_all,
        fields(provider = self.provider.id(), model = self.profile.name)
    )]
    async fn answer(
        &self,
        request: &Request,
        assumed: Capabilities,
        on_delta: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let listener = Listener { on_delta, has_heard: AtomicBool::new(false) };
        let answer = self.negotiate(request, assumed, &listener);
        let outcome = match tokio::time::timeout(self.timeout, answer).await {
            Ok(answered) => answered.map_err(|failure| self.error(failure)),
            Err(_) => Err(ModelError::Timeout { seconds: self.timeout.as_secs() }),
        };
        match &outcome {
            Ok(Reply { usage, stop, .. }) => debug!(?usage, ?stop, "answered"),
            Err(error) => warn!(code = error.code(), "failed"),
        }
        outcome
    }

    /// Names only the host and the port: the rest of an address may hold a secret.
    fn error(&self, mut failure: Failure) -> ModelError {
        if failure.fault == FailureKind::Unauthorized && !self.provider.regions().is_empty() {
            failure = failure.noting(msg!("model.other_region"));
        }
        let host = self.base.host_str().unwrap_or_default();
        let label = self.base.port().map_or_else(|| host.into(), |port| format!("{host}:{port}"));
        failure.into_error(label, self.key.as_ref())
    }
}

#[async_trait]
impl Model for Endpoint {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    async fn complete(
        &self,
        request: &Request,
        on_delta: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let known = self.known().clone();
        self.answer(request, known, on_delta).await
    }
}

/// Forwards streamed text, and sends [`Delta::Restart`] when a retry begins.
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
