//! The worker process: the only code that calls llama.cpp.

mod decoder;
pub mod draft;
mod embedding;
mod ffi;
pub mod gguf;
mod import;
mod kv_cache;
mod matcher;
mod session;
mod vocabulary;

use std::error::Error;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;

use crate::PullFailure;
use crate::cache::file_identity;
use crate::protocol::{
    EXIT_DISK_FULL, EXIT_UNUSABLE, Event, Failure, Instruction, Job, SUBCOMMAND, Serve, Task,
};
use ffi::exit;
use session::Session;

/// A worker that fails can only print why, so any error will do.
type Fallible<T> = Result<T, Box<dyn Error>>;

/// Beyond this, memory sets the speed.
const MAX_THREADS: usize = 8;

/// The number of the last call that the parent gave up on.
static CANCELLED: AtomicU64 = AtomicU64::new(0);

/// Serves as the worker and exits, if this process was started as one. Call it first in `main`.
pub fn run_if_worker() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != SUBCOMMAND) {
        return;
    }
    let Err(error) = run() else { exit(0) };
    eprintln!("{error}");
    match error.downcast::<io::Error>().map(|error| PullFailure::from(*error)) {
        Ok(PullFailure::DiskFull) => exit(EXIT_DISK_FULL),
        _ => exit(EXIT_UNUSABLE),
    }
}

fn run() -> Fallible<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let job = serde_json::from_str(&line)?;
    let (sender, tasks) = mpsc::channel();
    std::thread::spawn(move || listen(&sender));

    ffi::log_errors_only();
    match job {
        Job::Serve(job) => serve(&job, tasks),
        Job::Import(job) => {
            import::run(&job, |done, total| emit(&Event::Converted { done, total }))
        }
    }
}

/// Reads instructions from stdin while the main thread computes. The end of stdin means that the
/// parent is gone.
fn listen(tasks: &Sender<(u64, Task)>) {
    for line in io::stdin().lines().map_while(Result::ok) {
        match serde_json::from_str(&line) {
            Ok(Instruction::Call { call, task }) => drop(tasks.send((call, task))),
            Ok(Instruction::Cancel { call }) => CANCELLED.store(call, Ordering::Relaxed),
            Err(error) => {
                eprintln!("an order can't be read: {error}");
                exit(1);
            }
        }
    }
    exit(0);
}

fn serve(job: &Serve, tasks: Receiver<(u64, Task)>) -> Fallible<()> {
    let gguf = &job.gguf;
    let file = file_identity(gguf).map_err(|error| format!("{}: {error}", gguf.display()))?;
    let backend = LlamaBackend::init()?;
    let model = load(&backend, gguf)?;
    let mut session = Session::new(&backend, &model, &file, job)?;
    let mut embedder = None;
    for (call, task) in tasks {
        let is_cancelled = || CANCELLED.load(Ordering::Relaxed) >= call;
        match task {
            Task::Generate(generation) => {
                let on_text = |text| emit(&Event::Text { call, text });
                let on_preparing = || emit(&Event::Preparing { call });
                let outcome = session.generate(&generation, &is_cancelled, &on_preparing, on_text);
                emit(&Event::Ended { call, outcome });
            }
            Task::Embed { gguf, texts } => {
                let loaded = embedder.take().map_or_else(|| load(&backend, &gguf), Ok);
                let vectors =
                    loaded.and_then(|it| embedding::embed(&backend, embedder.insert(it), &texts));
                let outcome =
                    vectors.map_err(|error| Failure::Unusable { detail: error.to_string() });
                emit(&Event::Embedded { call, outcome });
            }
        }
    }
    Ok(())
}

/// On the GPU if there is one that can hold the model, and otherwise on the processor.
fn load(backend: &LlamaBackend, gguf: &Path) -> Fallible<LlamaModel> {
    let load = |params| LlamaModel::load_from_file(backend, gguf, &params);
    let model = match load(LlamaModelParams::default()) {
        Err(_) if backend.supports_gpu_offload() => {
            load(LlamaModelParams::default().with_n_gpu_layers(0))
        }
        outcome => outcome,
    };
    Ok(model.map_err(|_| format!("{} isn't a model that llama.cpp can load", gguf.display()))?)
}

fn threads() -> i32 {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS) as i32
}

fn emit(event: &Event) {
    let line = serde_json::to_string(event).expect("an event is plain data");
    if writeln!(io::stdout(), "{line}").is_err() {
        exit(0);
    }
}
