use std::cell::RefCell;
use std::io;
use std::sync::{Mutex, Once};
use std::time::Duration;

use serde_json::{Value as Json, json};
use tenon_llm::{
    Delta, Endpoint, EndpointConfig, Message, Model, ModelError, Provider, Reply, Request,
    ToolChoice, ToolSpec,
};
use tenon_scripted::{Answer, Scripted};

pub const KEY: &str = "sk-made-up/for-tests";
pub const QUESTION: &str = "How big is the harbour photo?";

/// An endpoint, and the scripted server that it talks to.
pub struct TestEndpoint {
    pub server: Scripted,
    pub endpoint: Endpoint,
    deltas: Mutex<Vec<Delta>>,
}

impl TestEndpoint {
    pub async fn new(provider: Provider, script: impl IntoIterator<Item = Answer>) -> Self {
        let server = Scripted::start(script).await;
        let endpoint = Endpoint::new(config(provider, &server.base_url())).unwrap();
        capture_log();
        Self { server, endpoint, deltas: Mutex::default() }
    }

    pub fn with(self, provider: Provider, change: impl FnOnce(&mut EndpointConfig)) -> Self {
        let mut config = config(provider, &self.server.base_url());
        change(&mut config);
        Self { endpoint: Endpoint::new(config).unwrap(), ..self }
    }

    pub async fn ask(&self, request: &Request) -> Result<Reply, ModelError> {
        self.endpoint.complete(request, &|delta| self.deltas.lock().unwrap().push(delta)).await
    }

    /// Asks, answers every call with `result`, and asks again. Returns the first reply.
    pub async fn tool_loop(&self, result: &str) -> Reply {
        let mut request = with_tools();
        let reply = self.ask(&request).await.unwrap();
        // Through JSON, as a stored conversation goes.
        request.messages.push(serde_json::from_value(json!(reply.to_message())).unwrap());
        request.messages.extend(reply.calls.iter().map(|call| Message::result_of(call, result)));
        self.ask(&request).await.unwrap();
        reply
    }

    /// Asks, and gives up once the endpoint waits to try again.
    pub async fn log_at_first_retry(&self) -> String {
        let request = question();
        let waiting = async {
            while !log().contains("trying again") {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
        };
        tokio::select! {
            outcome = self.ask(&request) => panic!("it didn't wait: {outcome:?}"),
            () = waiting => log(),
        }
    }

    pub fn deltas(&self) -> Vec<Delta> {
        self.deltas.lock().unwrap().clone()
    }

    /// What a window that follows the deltas would show.
    pub fn shown(&self) -> String {
        self.deltas().iter().fold(String::new(), |shown, delta| match delta {
            Delta::Text(piece) => shown + piece,
            Delta::Restart => String::new(),
        })
    }

    pub fn sent(&self, number: usize) -> Json {
        self.server.requests().swap_remove(number)
    }
}

pub fn config(provider: Provider, base_url: &str) -> EndpointConfig {
    EndpointConfig {
        provider,
        base_url: base_url.into(),
        model: "some-model".into(),
        api_key: Some(KEY.into()),
        timeout: Duration::from_secs(120),
    }
}

pub fn question() -> Request {
    let messages = vec![Message::system("Be brief."), Message::user(QUESTION)];
    Request { messages, ..Request::default() }
}

pub fn size_schema() -> Json {
    json!({"type": "object", "properties": {"width": {"type": "integer"}}, "required": ["width"]})
}

pub fn with_schema() -> Request {
    Request { schema: Some(size_schema()), ..question() }
}

pub fn with_tools() -> Request {
    let tool = |name: &str| ToolSpec {
        name: name.into(),
        description: "Looks at a file.".into(),
        parameters: size_schema(),
    };
    Request { tools: vec![tool("measure"), tool("weigh")], ..question() }
}

pub fn must_call() -> Request {
    Request { tool_choice: ToolChoice::Required, ..with_tools() }
}

/// Each call's name and arguments.
pub fn calls(reply: &Reply) -> Vec<(&str, &str)> {
    reply.calls.iter().map(|call| (call.name.as_str(), call.arguments.as_str())).collect()
}

/// An OpenAI event.
pub fn delta(delta: Json) -> Json {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

pub fn says(text: &str) -> Json {
    delta(json!({"content": text}))
}

pub fn fragment(call: Json) -> Json {
    delta(json!({"tool_calls": [call]}))
}

pub fn finish(reason: &str) -> Json {
    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
}

pub fn refusal(status: u16, message: &str) -> Answer {
    Answer::status(status, json!({"error": {"message": message}}).to_string())
}

thread_local! {
    static LOG: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Everything that this test has logged, at every level. Each test has a thread of its own.
pub fn log() -> String {
    LOG.with_borrow(|log| String::from_utf8_lossy(log).into())
}

fn capture_log() {
    struct ThreadLog;

    impl io::Write for ThreadLog {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            LOG.with_borrow_mut(|log| log.write(bytes))
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    static SUBSCRIBER: Once = Once::new();
    SUBSCRIBER.call_once(|| {
        let format = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
        format.with_ansi(false).with_writer(|| ThreadLog).init();
    });
    LOG.take();
}
