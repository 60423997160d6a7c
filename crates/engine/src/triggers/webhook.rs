//! An address on this computer that starts a workflow for whoever has its token.

use std::collections::VecDeque;
use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tenon_messages::msg;
use tenon_workflow::Label;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{Fault, fault};

pub const MAX_BODY_BYTES: usize = 1 << 20;
pub const MAX_CALLS_A_MINUTE: usize = 120;
const MAX_WAITING: usize = 32;
const MINUTE: Duration = Duration::from_secs(60);
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

/// A token's hash. Tokens are random, so they need no salt.
#[derive(Debug, Clone)]
pub struct TokenDigest(pub Vec<u8>);

impl TokenDigest {
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token).to_vec())
    }

    fn accepts(&self, token: &str) -> bool {
        self.0.ct_eq(&Self::of(token).0).into()
    }
}

/// A request that had the token. Its sender waits for the answer.
#[derive(Debug)]
pub struct Call {
    pub inputs: Map<String, Value>,
    pub answer: oneshot::Sender<Result<Value, Refusal>>,
}

/// Why a call failed, with the body of the response.
#[derive(Debug)]
pub enum Refusal {
    BadInputs(Value),
    NotGranted(Value),
    Failed(Value),
}

/// Listens on the loopback address until it is dropped.
pub struct Webhook {
    port: u16,
    calls: mpsc::Receiver<Call>,
    _open: DropGuard,
}

struct WebhookHandler {
    port: u16,
    digest: TokenDigest,
    calls: mpsc::Sender<Call>,
    /// When the calls of the last minute came.
    recent: Mutex<VecDeque<Instant>>,
}

impl Webhook {
    /// With `port` 0, the system picks one.
    pub async fn open(port: u16, digest: TokenDigest) -> Result<Self, Fault> {
        let taken =
            |error: io::Error| fault!("webhook.port", port, error = Label::of_error(&error));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(taken)?;
        let port = listener.local_addr().map_err(taken)?.port();
        let (sender, calls) = mpsc::channel(MAX_WAITING);
        let door =
            Arc::new(WebhookHandler { port, digest, calls: sender, recent: Mutex::default() });
        let closed = CancellationToken::new();
        let server = axum::serve(listener, Router::new().route("/", post(knock)).with_state(door));
        tokio::spawn(server.with_graceful_shutdown(closed.clone().cancelled_owned()).into_future());
        Ok(Self { port, calls, _open: closed.drop_guard() })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(port: u16) -> String {
        format!("http://{}:{port}/", Ipv4Addr::LOCALHOST)
    }

    pub async fn next_call(&mut self) -> Option<Call> {
        self.calls.recv().await
    }
}

struct Rejection(StatusCode, Fault);

impl Rejection {
    fn new(status: StatusCode, code: &str, message: Label, hint: Label) -> Self {
        Self(status, Fault::new(code, message, hint))
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": Fault { zh: None, ..self.1 } }))).into_response()
    }
}

async fn knock(
    State(door): State<Arc<WebhookHandler>>,
    request: Request,
) -> Result<(StatusCode, Json<Value>), Rejection> {
    door.admit(request.headers())?;
    let inputs = inputs(request).await?;
    let closed = || {
        let (message, hint) = (msg!("webhook.closed"), msg!("webhook.closed.hint"));
        Rejection::new(StatusCode::SERVICE_UNAVAILABLE, "webhook.closed", message, hint)
    };
    let (answer, answered) = oneshot::channel();
    door.calls.try_send(Call { inputs, answer }).map_err(|error| match error {
        mpsc::error::TrySendError::Full(_) => {
            too_many(msg!("webhook.calls_waiting", limit = MAX_WAITING))
        }
        mpsc::error::TrySendError::Closed(_) => closed(),
    })?;
    let (status, body) = match answered.await.map_err(|_| closed())? {
        Ok(body) => (StatusCode::OK, body),
        Err(Refusal::BadInputs(body)) => (StatusCode::UNPROCESSABLE_ENTITY, body),
        Err(Refusal::NotGranted(body)) => (StatusCode::FORBIDDEN, body),
        Err(Refusal::Failed(body)) => (StatusCode::INTERNAL_SERVER_ERROR, body),
    };
    Ok((status, Json(body)))
}

impl WebhookHandler {
    fn admit(&self, headers: &HeaderMap) -> Result<(), Rejection> {
        let text = |name| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
        // Checking the Host header keeps out web pages that use DNS rebinding.
        let is_host =
            |name| text(header::HOST).eq_ignore_ascii_case(&format!("{name}:{}", self.port));
        if !["127.0.0.1", "localhost"].into_iter().any(is_host) {
            let message = msg!("webhook.host");
            let hint = msg!("webhook.host.hint", url = Webhook::url(self.port));
            return Err(Rejection::new(StatusCode::FORBIDDEN, "webhook.host", message, hint));
        }
        let (scheme, token) = text(header::AUTHORIZATION).split_once(' ').unwrap_or_default();
        if !(scheme.eq_ignore_ascii_case("bearer") && self.digest.accepts(token.trim())) {
            let message = msg!("webhook.token");
            let hint = msg!("webhook.token.hint");
            return Err(Rejection::new(StatusCode::UNAUTHORIZED, "webhook.token", message, hint));
        }
        // Only calls with the token count towards the rate limit, so that nobody else can exhaust
        // it.
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|time| time.elapsed() < MINUTE);
        if recent.len() >= MAX_CALLS_A_MINUTE {
            return Err(too_many(msg!("webhook.too_frequent", limit = MAX_CALLS_A_MINUTE)));
        }
        recent.push_back(Instant::now());
        Ok(())
    }
}

async fn inputs(request: Request) -> Result<Map<String, Value>, Rejection> {
    let bad = |why: Label| {
        let hint = msg!("webhook.body.hint");
        Rejection::new(StatusCode::BAD_REQUEST, "webhook.body", msg!("webhook.body", why), hint)
    };
    let read = timeout(BODY_TIMEOUT, axum::body::to_bytes(request.into_body(), MAX_BODY_BYTES));
    let body = read.await.map_err(|_| bad(msg!("webhook.body_late")))?.map_err(|_| {
        let message = msg!("webhook.too_large", limit = MAX_BODY_BYTES >> 20);
        let hint = msg!("webhook.too_large.hint");
        Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, "webhook.too_large", message, hint)
    })?;
    if body.trim_ascii().is_empty() {
        return Ok(Map::new());
    }
    serde_json::from_slice(&body).map_err(|error| bad(msg!("webhook.no_json_object", error)))
}

fn too_many(message: Label) -> Rejection {
    Rejection::new(
        StatusCode::TOO_MANY_REQUESTS,
        "webhook.busy",
        message,
        msg!("webhook.call_again_later"),
    )
}
