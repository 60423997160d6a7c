//! The embedded model as a [`Model`].

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use tenon_llm::{Delta, Embedder, Model, ModelError, Profile, Reply, Request, Usage};
use tenon_messages::Label;
use tokio::sync::Mutex;
use tokio::time::error::Elapsed;
use tokio::time::{Instant, timeout};

use crate::cache::file_identity;
use crate::catalog::{CONTEXT_TOKENS, EMBEDDER};
use crate::dialog::Dialog;
use crate::process::Worker;
use crate::protocol::{
    EXIT_UNUSABLE, Event, Failure, Generation, Instruction, Job, Serve, Summary, Task,
};
use crate::vectors::VectorCache;
use crate::{Library, LibraryError};

const DEFAULT_MAX_TOKENS: u32 = 1024;
/// How many texts go to the worker at a time. Each lot is saved as it comes back.
const EMBED_TEXTS: usize = 128;

#[derive(Debug, Clone)]
pub struct LocalConfig {
    pub name: String,
    pub gguf: PathBuf,
    /// `None` for a file that isn't in the catalog, whose limit only the worker finds out.
    pub context_tokens: Option<u32>,
    /// The embedding model's file. It is used once it exists.
    pub embedder: Option<PathBuf>,
    /// Where embeddings and the state of fixed prompt prefixes are saved. Models can share one folder.
    pub cache_dir: PathBuf,
    /// The executable to start as the worker: one that calls [`crate::run_if_worker`].
    pub program: PathBuf,
    /// For one answer, counted from when its turn in the queue comes. Reading a prompt's fixed part
    /// for the first time doesn't count, or a slow computer would never get past that.
    pub timeout: Duration,
}

impl LocalConfig {
    /// For an installed model's name, or the path of a GGUF file.
    pub fn new(
        library: &Library,
        name: &str,
        program: PathBuf,
        timeout: Duration,
    ) -> Result<Self, LibraryError> {
        let entry = library.entry(name).ok();
        let embedder = entry.map_or(Some(&EMBEDDER), |entry| entry.embedder);
        Ok(Self {
            name: name.to_owned(),
            gguf: library.find(name)?,
            context_tokens: entry.map(|entry| entry.context_tokens),
            embedder: embedder.map(|embedder| library.path(embedder, "gguf")),
            cache_dir: library.cache_dir(),
            program,
            timeout,
        })
    }
}

/// Starts its worker at the first call and keeps it. Calls take turns.
pub struct LocalModel {
    profile: Profile,
    config: LocalConfig,
    state: Mutex<State>,
    vectors: Mutex<Option<VectorCache>>,
}

#[derive(Default)]
struct State {
    worker: Option<Worker>,
    calls: u64,
}

impl LocalModel {
    pub fn new(config: LocalConfig) -> Self {
        let profile = Profile {
            name: config.name.clone(),
            takes_grammar: true,
            context_tokens: config.context_tokens,
            may_see_samples: true,
        };
        Self { profile, config, state: Mutex::default(), vectors: Mutex::default() }
    }

    /// The worker's process id, once the calls in the queue are done.
    pub async fn worker_pid(&self) -> Option<u32> {
        self.state.lock().await.worker.as_ref()?.pid()
    }

    fn running<'a>(&self, slot: &'a mut Option<Worker>) -> Result<&'a mut Worker, ModelError> {
        if let Some(worker) = slot.take_if(|worker| worker.is_running()) {
            return Ok(slot.insert(worker));
        }
        let LocalConfig { gguf, cache_dir, program, .. } = self.config.clone();
        let context_tokens = self.config.context_tokens.unwrap_or(CONTEXT_TOKENS);
        let job = Job::Serve(Serve { gguf, cache_dir, context_tokens });
        let worker = Worker::start(&program, &job)
            .map_err(|error| ModelError::WorkerDied { detail: error.to_string() })?;
        Ok(slot.insert(worker))
    }

    /// Sends a task to the worker, and passes its events to `on_event` until that returns a result.
    async fn call<T>(
        &self,
        task: Task,
        mut on_event: impl FnMut(Event) -> Option<Result<T, Failure>>,
    ) -> Result<T, ModelError> {
        let mut state = self.state.lock().await;
        state.calls += 1;
        let call = state.calls;
        let worker = self.running(&mut state.worker)?;
        let answer = async {
            let running = CancelOnDrop { call, worker };
            running.worker.send(&Instruction::Call { call, task });
            let mut began = Instant::now();
            loop {
                let left = self.config.timeout.saturating_sub(began.elapsed());
                let Some(event) = timeout(left, running.worker.next_event()).await? else {
                    return Ok(None);
                };
                if matches!(event, Event::Preparing { .. }) {
                    began = Instant::now();
                }
                // Events of other calls are left over from a cancelled one.
                if event.call() == Some(call)
                    && let Some(outcome) = on_event(event)
                {
                    return Ok(Some(outcome));
                }
            }
        };
        let answered: Result<_, Elapsed> = answer.await;
        match answered {
            Ok(Some(outcome)) => outcome.map_err(|failure| self.error(failure)),
            Ok(None) => {
                let exit = state.worker.take().expect("the call had a worker").exit().await;
                Err(match exit.code {
                    Some(EXIT_UNUSABLE) => ModelError::Unusable { detail: exit.detail },
                    _ => ModelError::WorkerDied { detail: exit.detail },
                })
            }
            Err(_) => {
                // It may be stuck, and would then hold up every later call.
                state.worker = None;
                Err(ModelError::Timeout { seconds: self.config.timeout.as_secs() })
            }
        }
    }

    fn error(&self, failure: Failure) -> ModelError {
        match failure {
            Failure::TooLong { tokens, limit } => ModelError::TooLong { tokens, limit },
            Failure::Rejected { detail } => ModelError::Rejected {
                endpoint: self.profile.name.clone(),
                detail: Label::verbatim(detail),
            },
            Failure::Unusable { detail } => ModelError::Unusable { detail },
            Failure::Cancelled => unreachable!("nobody waits for a cancelled call"),
        }
    }
}

#[async_trait]
impl Model for LocalModel {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    async fn complete(
        &self,
        request: &Request,
        on_delta: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let dialog = Dialog::new(request);
        let (turns, fixed_turns) = dialog.turns();
        let grammar = dialog
            .grammar()
            .map_err(|error| self.error(Failure::Rejected { detail: error.to_string() }))?;
        let max_tokens = request.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS);
        let (prefill, avoid) = match dialog.is_plain() {
            true => (request.prefill.clone(), request.avoid.clone()),
            false => Default::default(),
        };
        let generation = Generation { turns, fixed_turns, grammar, prefill, avoid, max_tokens };

        let (mut output, mut shown) = (String::new(), 0);
        let on_event = |event| match event {
            Event::Text { text, .. } => {
                output.push_str(&text);
                let visible = dialog.visible(&output);
                if let Some(new) = visible.get(shown..).filter(|new| !new.is_empty()) {
                    on_delta(Delta::Text(new.to_owned()));
                    shown = visible.len();
                }
                None
            }
            Event::Ended { outcome, .. } => Some(outcome),
            _ => None,
        };
        let summary = self.call(Task::Generate(generation), on_event).await?;
        let Summary { input_tokens, output_tokens, stop, .. } = summary;
        tracing::debug!(
            model = self.profile.name,
            input_tokens,
            reused_tokens = summary.reused_tokens,
            from_disk = summary.from_disk,
            read_ms = summary.read_ms,
            output_tokens,
            forced_tokens = summary.forced_tokens,
            write_ms = summary.write_ms,
            "generated"
        );
        let usage = Usage { calls: 1, input_tokens, output_tokens };
        let tokens = if dialog.is_plain() { summary.tokens } else { Vec::new() };
        Ok(Reply { stop, usage, tokens, ..dialog.reply(&output) })
    }

    fn embedder(&self) -> Option<&dyn Embedder> {
        self.config.embedder.as_ref().is_some_and(|gguf| gguf.is_file()).then_some(self)
    }
}

#[async_trait]
impl Embedder for LocalModel {
    fn name(&self) -> &str {
        EMBEDDER.name
    }

    async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelError> {
        let missing = || ModelError::Unusable { detail: "its embedding model is missing".into() };
        let gguf = self.config.embedder.as_ref().ok_or_else(missing)?;
        let identity = file_identity(gguf).map_err(|_| missing())?;
        let mut cache = self.vectors.lock().await;
        let cache =
            cache.get_or_insert_with(|| VectorCache::open(&self.config.cache_dir, &identity));

        let mut new: Vec<_> =
            texts.iter().filter(|text| cache.get(text).is_none()).cloned().collect();
        new.sort_unstable();
        new.dedup();
        for texts in new.chunks(EMBED_TEXTS) {
            let task = Task::Embed { gguf: gguf.clone(), texts: texts.to_vec() };
            let on_event = |event| match event {
                Event::Embedded { outcome, .. } => Some(outcome),
                _ => None,
            };
            let vectors = self.call(task, on_event).await?;
            if let Err(error) = cache.extend(texts, vectors) {
                tracing::warn!(%error, "the embeddings weren't saved");
            }
        }
        texts.iter().map(|text| cache.get(text).cloned().ok_or_else(missing)).collect()
    }
}

/// Cancelling a call that has ended does nothing, so this needs no disarming.
struct CancelOnDrop<'a> {
    call: u64,
    worker: &'a mut Worker,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.worker.send(&Instruction::Cancel { call: self.call });
    }
}
