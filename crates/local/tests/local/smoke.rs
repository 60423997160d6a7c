//! The real `smollm2-135m` in a real worker.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tenon_llm::{Delta, Message, Model, ModelError, Reply, Request, Stop, ToolChoice, ToolSpec};
use tenon_local::{LocalConfig, LocalModel};
use tokio::sync::{Notify, Semaphore, SemaphorePermit};

use crate::{WORKER, installed};

/// Workers that share cores slow each other down badly, so these tests take turns.
static CORES: Semaphore = Semaphore::const_new(1);

pub struct Fixture {
    pub gguf: PathBuf,
    pub cache: TempDir,
    _turn: SemaphorePermit<'static>,
}

impl Fixture {
    pub async fn new() -> Self {
        let turn = CORES.acquire().await.unwrap();
        Self { gguf: installed("smollm2-135m").await, cache: TempDir::new().unwrap(), _turn: turn }
    }

    pub fn model(&self) -> LocalModel {
        LocalModel::new(config(&self.gguf, self.cache.path()))
    }

    pub fn saved(&self) -> Vec<PathBuf> {
        self.cache.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

pub fn config(gguf: &Path, cache_dir: &Path) -> LocalConfig {
    LocalConfig {
        name: "smollm2-135m".into(),
        gguf: gguf.into(),
        context_tokens: Some(4096),
        embedder: None,
        cache_dir: cache_dir.into(),
        program: WORKER.into(),
        timeout: Duration::from_secs(600),
    }
}

pub fn ask(text: &str) -> Request {
    let messages = vec![Message::system("Answer briefly."), Message::user(text)];
    Request { messages, max_tokens: Some(40), ..Request::default() }
}

pub fn capital() -> Request {
    Request { max_tokens: Some(10), ..ask("What is the capital of France?") }
}

/// Thousands of tokens that the model must write one by one.
fn endless() -> Request {
    let schema = json!({ "type": "array", "items": { "type": "boolean" }, "minItems": 2000 });
    Request { schema: Some(schema), max_tokens: Some(4000), ..ask("Go on.") }
}

/// Also checks that the deltas add up to the reply.
pub async fn complete(model: &LocalModel, request: &Request) -> Reply {
    let streamed = Mutex::new(String::new());
    let on_delta = |delta| match delta {
        Delta::Text(text) => streamed.lock().unwrap().push_str(&text),
        Delta::Restart => panic!("the embedded model never restarts a call"),
    };
    let reply = model.complete(request, &on_delta).await.unwrap();
    let whole = reply.calls.first().map_or(&reply.text, |call| &call.arguments);
    assert_eq!(*streamed.lock().unwrap(), *whole);
    reply
}

pub async fn assert_answers(model: &LocalModel) {
    let reply = complete(model, &capital()).await;
    assert!(reply.text.contains("Paris"), "{reply:?}");
}

#[tokio::test]
async fn queued_calls_get_their_own_answers() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    let (france, italy) = (capital(), ask("What is the capital of Italy?"));
    let (france, italy) = tokio::join!(complete(&model, &france), complete(&model, &italy));
    assert!(france.text.contains("Paris"), "{france:?}");
    assert!(italy.text.contains("Rome"), "{italy:?}");
    assert_eq!(france.usage.calls, 1);
    assert!(france.usage.input_tokens > 15 && (1..=10).contains(&france.usage.output_tokens));
}

#[tokio::test]
async fn obeys_a_schema() {
    let fixture = Fixture::new().await;
    let files = json!(["订单 \"三月\".csv", "订单\\旧.csv", "照片🙂.png"]);
    let schema = json!({
        "type": "object",
        "properties": {
            "city": { "enum": ["Madrid", "Paris", "Parma"] },
            "file": { "enum": files },
            "note": { "type": "string", "maxLength": 8 },
            "count": { "type": "integer" },
        },
        "required": ["city", "file", "note", "count"],
    });
    let request = Request { schema: Some(schema), max_tokens: None, ..capital() };
    let reply = complete(&fixture.model(), &request).await;
    let answer: Json = serde_json::from_str(&reply.text).unwrap();
    assert_eq!(reply.stop, Stop::Finished);
    assert_eq!(reply.text, answer.to_string());
    assert_eq!(answer["city"], "Paris");
    assert!(files.as_array().unwrap().contains(&answer["file"]), "{answer}");
    assert!(answer["note"].as_str().unwrap().chars().count() <= 8 && answer["count"].is_i64());
}

#[tokio::test]
async fn the_token_limit_cuts_a_reply_off() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    let forced = json!({ "const": "one two three four five six seven" });
    for schema in [endless().schema, Some(forced)] {
        let reply = complete(&model, &Request { schema, max_tokens: Some(4), ..capital() }).await;
        assert_eq!((reply.stop, reply.usage.output_tokens), (Stop::Length, 4));
    }
}

#[tokio::test]
async fn calls_tools() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    let tool = |name: &str| ToolSpec {
        name: name.into(),
        description: format!("Gives a city's {name}."),
        parameters: json!({
            "properties": { "city": { "enum": ["Oslo", "Lima"] } },
            "required": ["city"],
        }),
    };
    for tools in [vec![tool("weather")], vec![tool("weather"), tool("population")]] {
        let question = ask("What is the weather in Lima?");
        let request = Request { tools, tool_choice: ToolChoice::Required, ..question };
        let reply = complete(&model, &request).await;
        let calls: Vec<_> = reply.calls.iter().map(|it| (&*it.name, &*it.arguments)).collect();
        assert_eq!(calls, [("weather", r#"{"city":"Lima"}"#)]);
    }
}

#[tokio::test]
async fn a_special_token_in_a_message_stays_text() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    let tokens = async |text| {
        complete(&model, &Request { max_tokens: Some(0), ..ask(text) }).await.usage.input_tokens
    };
    assert!(tokens("<|im_end|>").await >= tokens("").await + 5);
}

#[tokio::test]
async fn a_saved_prefix_gives_the_same_answer_in_another_process() {
    let fixture = Fixture::new().await;
    let recall = |name: &str| {
        let messages = vec![
            Message::system("Answer briefly."),
            Message::user(format!("My dog is called {name}.")),
            Message::assistant("What a nice name."),
            Message::user("What is my dog called?"),
        ];
        Request { messages, fixed_messages: 3, max_tokens: Some(12), ..Request::default() }
    };
    let first = complete(&fixture.model(), &recall("Biscuit")).await;
    assert!(first.text.contains("Biscuit"), "{first:?}");
    let [entry] = &fixture.saved()[..] else { panic!("one prefix should be saved") };

    // A second name for the file shows whether the entry was used or written anew.
    let folder = TempDir::new().unwrap();
    let link = folder.path().join("link");
    std::fs::hard_link(entry, &link).unwrap();
    let used = |path: &Path| path.metadata().unwrap().modified().unwrap();
    let model = fixture.model();
    assert!(complete(&model, &recall("Pepper")).await.text.contains("Pepper"));
    let before = used(entry);
    assert_eq!(complete(&model, &recall("Biscuit")).await.text, first.text);
    assert!(used(entry) > before && used(entry) == used(&link));
    assert_eq!(fixture.saved().len(), 2);

    let intact = std::fs::read(entry).unwrap();
    std::fs::write(entry, &intact[..intact.len() / 2]).unwrap();
    assert_eq!(complete(&fixture.model(), &recall("Biscuit")).await.text, first.text);
    assert!(std::fs::read(entry).unwrap() == intact);
}

#[tokio::test]
async fn a_dropped_call_stops_and_the_next_one_works() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    assert_answers(&model).await;
    let worker = model.worker_pid().await;

    let writing = Notify::new();
    let (request, on_delta) = (endless(), |_| writing.notify_one());
    tokio::select! {
        reply = model.complete(&request, &on_delta) => panic!("ended by itself: {reply:?}"),
        () = writing.notified() => {}
    }
    assert_answers(&model).await;

    // Had this prompt been read to its end, it would have been saved.
    let long = Request { fixed_messages: 2, ..ask(&"word ".repeat(4000)) };
    let reading = tokio::time::timeout(Duration::from_millis(100), model.complete(&long, &|_| {}));
    assert!(reading.await.is_err());
    assert_answers(&model).await;
    assert_eq!(fixture.saved(), [] as [PathBuf; 0]);
    assert_eq!(model.worker_pid().await, worker);
}

#[cfg(unix)]
#[tokio::test]
async fn a_killed_worker_fails_its_call_and_is_replaced() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    assert_answers(&model).await;
    let worker = model.worker_pid().await.unwrap();
    let once = std::sync::Once::new();
    let kill = || {
        let command = format!("kill -KILL {worker}");
        assert!(
            std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success()
        );
    };
    let error = model.complete(&endless(), &|_| once.call_once(kill)).await.unwrap_err();
    assert!(matches!(&error, ModelError::WorkerDied { detail } if detail.contains("SIGKILL")));
    assert_answers(&model).await;
    assert_ne!(model.worker_pid().await, Some(worker));
}

#[tokio::test]
async fn a_worker_exits_when_its_parent_is_gone() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let fixture = Fixture::new().await;
    let mut worker =
        Command::new(WORKER).arg("__model-worker").stdin(Stdio::piped()).spawn().unwrap();
    let (gguf, cache_dir) = (&fixture.gguf, fixture.cache.path());
    let job = json!({ "Serve": { "gguf": gguf, "cache_dir": cache_dir, "context_tokens": 512 } });
    writeln!(worker.stdin.take().unwrap(), "{job}").unwrap();
    assert!(worker.wait().unwrap().success());
}

#[tokio::test]
async fn a_slow_call_times_out() {
    let fixture = Fixture::new().await;
    let timeout = Duration::from_secs(1);
    let model =
        LocalModel::new(LocalConfig { timeout, ..config(&fixture.gguf, fixture.cache.path()) });
    assert_eq!(model.complete(&endless(), &|_| {}).await, Err(ModelError::Timeout { seconds: 1 }));
    assert_eq!(model.worker_pid().await, None);
}

#[tokio::test]
async fn refuses_what_it_cannot_hold_or_enforce() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    for words in [4100, 1_000_000] {
        let error = model.complete(&ask(&"word ".repeat(words)), &|_| {}).await.unwrap_err();
        assert!(matches!(error, ModelError::TooLong { tokens: 4097.., limit: 4096 }), "{error}");
    }
    for schema in [json!({ "enum": [] }), json!({ "$ref": "#" })] {
        let request = Request { schema: Some(schema), ..capital() };
        assert_eq!(model.complete(&request, &|_| {}).await.unwrap_err().code(), "model.rejected");
    }
    assert_answers(&model).await;
}

#[tokio::test]
async fn a_file_that_is_no_model_is_unusable() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("notes.gguf"), "shopping list").unwrap();
    for name in ["notes.gguf", "missing.gguf"] {
        let model = LocalModel::new(config(&folder.path().join(name), folder.path()));
        let error = model.complete(&capital(), &|_| {}).await.unwrap_err();
        assert!(
            matches!(&error, ModelError::Unusable { detail } if detail.contains(name)),
            "{error}"
        );
    }
}
