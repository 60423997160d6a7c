//! The embedded model as a [`Model`].

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use tenon_llm::{Delta, Model, ModelError, Profile, Reply, Request, Tier, Usage};
use tokio::sync::Mutex;

use crate::dialog::Dialog;
use crate::process::Worker;
use crate::protocol::{EXIT_UNUSABLE, Event, Failure, Generation, Job, Order, Summary};

const DEFAULT_MAX_TOKENS: u32 = 1024;

#[derive(Debug, Clone)]
pub struct LocalConfig {
    pub name: String,
    pub gguf: PathBuf,
    /// Where the state of fixed prompt prefixes is saved. Models can share one folder.
    pub cache_dir: PathBuf,
    /// The executable to start as the worker: one that calls [`crate::run_if_worker`].
    pub program: PathBuf,
    /// For one answer, counted from when its turn in the queue comes.
    pub timeout: Duration,
}

/// Starts its worker at the first call and keeps it. Calls take turns.
pub struct LocalModel {
    profile: Profile,
    config: LocalConfig,
    state: Mutex<State>,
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
            tier: Tier::Small,
            takes_grammar: true,
            context_tokens: None,
            may_see_samples: true,
        };
        Self { profile, config, state: Mutex::default() }
    }

    /// The worker's process id, once the calls in the queue are done.
    pub async fn worker_pid(&self) -> Option<u32> {
        self.state.lock().await.worker.as_ref()?.pid()
    }

    fn running<'a>(&self, slot: &'a mut Option<Worker>) -> Result<&'a mut Worker, ModelError> {
        if let Some(worker) = slot.take_if(|worker| worker.is_running()) {
            return Ok(slot.insert(worker));
        }
        let LocalConfig { gguf, cache_dir, program, .. } = &self.config;
        let job = Job::Serve { gguf: gguf.clone(), cache_dir: cache_dir.clone() };
        let worker = Worker::start(program, &job)
            .map_err(|error| ModelError::WorkerDied { detail: error.to_string() })?;
        Ok(slot.insert(worker))
    }

    fn error(&self, failure: Failure) -> ModelError {
        match failure {
            Failure::TooLong { tokens, limit } => ModelError::TooLong { tokens, limit },
            Failure::Rejected { detail } => {
                ModelError::Rejected { endpoint: self.profile.name.clone(), detail }
            }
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

        let mut state = self.state.lock().await;
        state.calls += 1;
        let generation = Generation { call: state.calls, turns, fixed_turns, grammar, max_tokens };
        let (mut output, mut shown) = (String::new(), 0);
        let on_text = |text: &str| {
            output.push_str(text);
            let visible = dialog.visible(&output);
            if let Some(new) = visible.get(shown..).filter(|new| !new.is_empty()) {
                on_delta(Delta::Text(new.to_owned()));
                shown = visible.len();
            }
        };
        let answer = generate(self.running(&mut state.worker)?, generation, on_text);

        let summary = match tokio::time::timeout(self.config.timeout, answer).await {
            Ok(Some(outcome)) => outcome.map_err(|failure| self.error(failure))?,
            Ok(None) => {
                let exit = state.worker.take().expect("the call had a worker").exit().await;
                return Err(match exit.code {
                    Some(EXIT_UNUSABLE) => ModelError::Unusable { detail: exit.detail },
                    _ => ModelError::WorkerDied { detail: exit.detail },
                });
            }
            Err(_) => {
                // It may be stuck, and would then hold up every later call.
                state.worker = None;
                return Err(ModelError::Timeout { seconds: self.config.timeout.as_secs() });
            }
        };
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
        Ok(Reply { stop, usage, ..dialog.reply(&output) })
    }
}

/// `None` if the worker ends before the call does.
async fn generate(
    worker: &mut Worker,
    generation: Generation,
    mut on_text: impl FnMut(&str),
) -> Option<Result<Summary, Failure>> {
    let running = CancelOnDrop { call: generation.call, worker };
    running.worker.send(&Order::Generate(generation));
    loop {
        match running.worker.next_event().await? {
            Event::Text { call, text } if call == running.call => on_text(&text),
            Event::Ended { call, outcome } if call == running.call => return Some(outcome),
            // Left over from a cancelled call.
            _ => {}
        }
    }
}

/// Cancelling a call that has ended does nothing, so this needs no disarming.
struct CancelOnDrop<'a> {
    call: u64,
    worker: &'a mut Worker,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.worker.send(&Order::Cancel { call: self.call });
    }
}
