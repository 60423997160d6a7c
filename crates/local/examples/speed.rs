//! Prints how fast the worker starts, reads, writes and embeds, for `bench/model.py`.
//!
//! Usage: speed MODELS_DIR NAME. The model is installed first if it isn't there.

use std::error::Error;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tenon_llm::{Message, Model, Reply, Request};
use tenon_local::{Library, LocalConfig, LocalModel};

type Fallible<T> = Result<T, Box<dyn Error>>;

const PROMPT_WORDS: usize = 256;
const WRITTEN_TOKENS: u32 = 48;
const EMBEDDED_TEXTS: usize = 100;
/// Forces nothing and never ends, so that the model writes every token.
const ENDLESS: &str = "root ::= [^\\x00] root";

fn main() -> Fallible<()> {
    tenon_local::run_if_worker();
    let [_, folder, name] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: speed MODELS_DIR NAME".into());
    };
    let speeds = tokio::runtime::Runtime::new()?.block_on(measure(Library::new(folder), name))?;
    println!("{speeds}");
    Ok(())
}

async fn measure(library: Library, name: &str) -> Fallible<Json> {
    let gguf = library.pull(name, &|_| {}).await?;
    let (program, timeout) = (std::env::current_exe()?, Duration::from_secs(600));
    let cache = tempfile::tempdir()?;
    let config = LocalConfig::new(&library, name, program, timeout)?;
    let config = LocalConfig { cache_dir: cache.path().into(), ..config };
    let model = LocalModel::new(config);

    // The template's opening isn't read again after the first call, so it isn't counted.
    let (opening, start_seconds) = timed(model.complete(&ask("", 0), &drop)).await;
    let opening = opening?.usage.input_tokens;
    model.complete(&ask("", 1), &drop).await?;
    let long = ask(&"word ".repeat(PROMPT_WORDS), 1);
    let (read, read_seconds) = timed(model.complete(&long, &drop)).await;
    let read = read?.usage.input_tokens - opening;

    let story = Request { grammar: Some(ENDLESS.into()), ..ask("Tell a story.", WRITTEN_TOKENS) };
    let (written, write_rate) = write(&model, &story).await?;

    let embedder = model.embedder().ok_or("the model comes with no embedding model")?;
    let text = |number| format!("Add up the amounts in report {number}.xlsx for each region");
    let texts: Vec<_> = (0..=EMBEDDED_TEXTS).map(text).collect();
    let (first, embedder_start_seconds) = timed(embedder.embed(&texts[..1])).await;
    let (rest, embed_seconds) = timed(embedder.embed(&texts[1..])).await;
    first.and(rest)?;

    Ok(json!({
        "gguf": gguf,
        "kernels": tenon_kernels::name(),
        "start_seconds": start_seconds,
        "read_tokens": read,
        "read_per_second": f64::from(read) / read_seconds,
        "written_tokens": written.usage.output_tokens,
        "written_per_second": write_rate,
        "embedder_start_seconds": embedder_start_seconds,
        "embedded_per_second": EMBEDDED_TEXTS as f64 / embed_seconds,
    }))
}

fn ask(text: &str, tokens: u32) -> Request {
    Request { messages: vec![Message::user(text)], max_tokens: Some(tokens), ..Request::default() }
}

/// The reply, and its tokens a second from the first one on.
async fn write(model: &LocalModel, request: &Request) -> Fallible<(Reply, f64)> {
    let first_token = OnceLock::new();
    let on_delta = |_| _ = first_token.get_or_init(Instant::now);
    let reply = model.complete(request, &on_delta).await?;
    let seconds = first_token.get().ok_or("the model wrote nothing")?.elapsed().as_secs_f64();
    let rate = f64::from(reply.usage.output_tokens - 1) / seconds;
    Ok((reply, rate))
}

async fn timed<T>(work: impl Future<Output = T>) -> (T, f64) {
    let started = Instant::now();
    (work.await, started.elapsed().as_secs_f64())
}
