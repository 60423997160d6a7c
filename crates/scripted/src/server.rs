use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use futures::{future, stream};
use serde_json::{Value as Json, json};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use crate::answer::{Answer, Content, Ending, completion, response};

/// Turns a test that would wait forever into one that fails.
const PATIENCE: Duration = Duration::from_secs(120);

/// An OpenAI-compatible endpoint that gives its answers in order. It stops when dropped.
pub struct Scripted {
    address: SocketAddr,
    ledger: watch::Sender<Ledger>,
    task: JoinHandle<io::Result<()>>,
}

/// One request, as it arrived.
#[derive(Debug, Clone)]
pub struct Received {
    pub path: String,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    pub body: Json,
}

type Responder = Box<dyn Fn(&Json) -> Answer + Send + Sync>;

#[derive(Default)]
struct Ledger {
    script: VecDeque<Answer>,
    responder: Option<Responder>,
    received: Vec<Received>,
    hangups: usize,
}

impl Scripted {
    pub async fn start(script: impl IntoIterator<Item = Answer>) -> Self {
        let script = script.into_iter().collect();
        let ledger = watch::Sender::new(Ledger { script, ..Ledger::default() });
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("loopback has a free port");
        let address = listener.local_addr().expect("a bound socket has an address");
        let router = Router::new()
            .fallback(respond)
            .layer(DefaultBodyLimit::disable())
            .with_state(ledger.clone());
        Self { address, ledger, task: tokio::spawn(axum::serve(listener, router).into_future()) }
    }

    pub fn push(&self, answer: Answer) {
        self.ledger.send_modify(|ledger| ledger.script.push_back(answer));
    }

    /// Answers from each request's body, whenever the script is used up.
    pub fn respond_with(&self, responder: impl Fn(&Json) -> Answer + Send + Sync + 'static) {
        self.ledger.send_modify(|ledger| ledger.responder = Some(Box::new(responder)));
    }

    pub fn base_url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    /// The bodies received so far.
    pub fn requests(&self) -> Vec<Json> {
        self.ledger.borrow().received.iter().map(|request| request.body.clone()).collect()
    }

    /// The requests so far, with their paths and headers.
    pub fn received(&self) -> Vec<Received> {
        self.ledger.borrow().received.clone()
    }

    /// How many answers the script has left.
    pub fn unanswered(&self) -> usize {
        self.ledger.borrow().script.len()
    }

    pub async fn wait_for_requests(&self, count: usize) {
        self.wait(&format!("{count} requests"), |ledger| ledger.received.len() >= count).await;
    }

    /// Waits until clients have left `count` answers that hang or stall.
    pub async fn wait_for_hangups(&self, count: usize) {
        self.wait(&format!("{count} hang-ups"), |ledger| ledger.hangups >= count).await;
    }

    async fn wait(&self, what: &str, happened: impl FnMut(&Ledger) -> bool) {
        let mut ledger = self.ledger.subscribe();
        let in_time = tokio::time::timeout(PATIENCE, ledger.wait_for(happened)).await.is_ok();
        assert!(in_time, "the scripted endpoint waited in vain for {what}");
    }
}

impl Drop for Scripted {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn respond(
    State(ledger): State<watch::Sender<Ledger>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let request = Received {
        path: uri.to_string(),
        headers: headers
            .iter()
            .map(|(name, value)| (name.to_string(), value.to_str().unwrap_or_default().into()))
            .collect(),
        body: serde_json::from_slice(&body).unwrap_or_default(),
    };
    let (mut number, mut next) = (0, None);
    ledger.send_modify(|ledger| {
        let scripted = ledger.script.pop_front();
        next = scripted.or_else(|| ledger.responder.as_ref().map(|it| it(&request.body)));
        ledger.received.push(request);
        number = ledger.received.len();
    });
    let answer = next.unwrap_or_else(|| {
        let message = format!("the script is exhausted: it has no answer for request {number}");
        Answer::status(400, json!({"error": {"message": message}}).to_string())
    });

    let chunks = match answer.content {
        Content::Completion { text, calls } if uri.path().ends_with("/responses") => {
            response(number, &text, &calls)
        }
        Content::Completion { text, calls } => completion(number, &text, &calls),
        Content::Chunks(chunks) => chunks,
        Content::Silence => return stall(ledger).await,
    };
    // No connection outlives its answer, so that a dropped server is really gone.
    let mut response = Response::builder().status(answer.status).header("connection", "close");
    for (name, value) in answer.headers {
        response = response.header(name, value);
    }
    response.body(play(chunks, answer.ending, ledger)).expect("the script's headers are valid")
}

fn play(chunks: Vec<Vec<u8>>, ending: Ending, ledger: watch::Sender<Ledger>) -> Body {
    let steps =
        stream::unfold((chunks.into_iter(), ledger), move |(mut rest, ledger)| async move {
            // Lets the server flush what it has.
            tokio::task::yield_now().await;
            let step = match (rest.next(), ending) {
                (Some(chunk), _) => Ok(chunk),
                (None, Ending::Close) => return None,
                (None, Ending::Stall) => return stall(ledger).await,
                (None, Ending::Break) => Err(io::Error::from(io::ErrorKind::ConnectionAborted)),
            };
            Some((step, (rest, ledger)))
        });
    Body::from_stream(steps)
}

/// Never ends. The server drops it when the client leaves, which counts as a hang-up.
async fn stall<T>(ledger: watch::Sender<Ledger>) -> T {
    struct Hangup(watch::Sender<Ledger>);

    impl Drop for Hangup {
        fn drop(&mut self) {
            self.0.send_modify(|ledger| ledger.hangups += 1);
        }
    }

    let _hangup = Hangup(ledger);
    future::pending().await
}
