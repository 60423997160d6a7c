//! Tracing of agents, model calls and tool calls, with their times and tokens.

use std::future::Future;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tenon_llm::Usage;
use tokio::time::Instant;
use tracing::Instrument;
use ts_rs::TS;
use uuid::Uuid;

use crate::text::clip;

const RESULT_CHARACTERS: usize = 600;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Activity {
    Started {
        trace: Uuid,
        span: Uuid,
        parent: Option<Uuid>,
        kind: SpanKind,
        name: String,
        /// Milliseconds into the trace, by [`Trace::worked`].
        start: f64,
    },
    /// A piece of a model's answer.
    Wrote { span: Uuid, text: String },
    /// The model starts its answer over.
    Restarted { span: Uuid },
    Completed {
        trace: Uuid,
        span: Uuid,
        parent: Option<Uuid>,
        succeeded: bool,
        milliseconds: f64,
        cost: Cost,
        /// The start of its answer or error.
        result: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SpanKind {
    Agent,
    Model,
    Tool,
}

/// The cost of a span, including the spans inside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Cost {
    pub usage: Usage,
    pub tool_calls: u32,
}

type Listener = dyn Fn(Activity) + Send + Sync;

/// A handle on the current span in the tree of calls.
#[derive(Clone)]
pub struct Trace {
    id: Uuid,
    listener: Arc<Listener>,
    clock: Arc<Mutex<Clock>>,
    span: Option<Uuid>,
    result: Arc<Mutex<String>>,
    /// The costs of the enclosing spans, outermost first, and then this span's own.
    costs: Vec<Arc<Mutex<Cost>>>,
}

/// A stopwatch for the whole trace.
struct Clock {
    before: Duration,
    /// `None` while it is paused.
    since: Option<Instant>,
}

impl Trace {
    pub fn new(listener: impl Fn(Activity) + Send + Sync + 'static) -> Self {
        let clock = Clock { before: Duration::ZERO, since: Some(Instant::now()) };
        Self {
            id: Uuid::now_v7(),
            listener: Arc::new(listener),
            clock: Arc::new(Mutex::new(clock)),
            span: None,
            result: Arc::default(),
            costs: vec![Arc::default()],
        }
    }

    pub fn id(&self) -> Uuid {
        self.id
    }

    pub fn cost(&self) -> Cost {
        self.costs.last().map(|cost| *lock(cost)).unwrap_or_default()
    }

    /// Sets the result that this span completes with.
    pub fn note(&self, result: impl AsRef<str>) {
        *lock(&self.result) = clip(result.as_ref(), RESULT_CHARACTERS);
    }

    /// Pauses the trace's clock while waiting for the user, so that the wait counts against no time
    /// limit.
    pub async fn while_paused<T>(&self, waiting: impl Future<Output = T>) -> T {
        let before = self.worked();
        *lock(&self.clock) = Clock { before, since: None };
        let answer = waiting.await;
        lock(&self.clock).since = Some(Instant::now());
        answer
    }

    /// The time since the trace began, without its waits for the user.
    pub fn worked(&self) -> Duration {
        let clock = lock(&self.clock);
        clock.before + clock.since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Does `work` in a span inside this one.
    pub async fn span<T, E, F>(
        &self,
        kind: SpanKind,
        name: &str,
        work: impl FnOnce(Trace) -> F,
    ) -> Result<T, E>
    where
        F: Future<Output = Result<T, E>>,
    {
        let span = Uuid::now_v7();
        let mut inner = Self { span: Some(span), result: Arc::default(), ..self.clone() };
        inner.costs.push(Arc::default());
        if kind == SpanKind::Tool {
            self.add_cost(|cost| cost.tool_calls += 1);
        }
        let (trace, parent, started) = (self.id, self.span, self.worked());
        let start = milliseconds(started);
        (self.listener)(Activity::Started { trace, span, parent, kind, name: name.into(), start });
        let mut end = SpanGuard { span, parent, trace: inner.clone(), started, succeeded: false };
        let result = work(inner).instrument(tracing::info_span!("call", ?kind, name)).await;
        end.succeeded = result.is_ok();
        result
    }

    pub(crate) fn add_cost(&self, add: impl Fn(&mut Cost)) {
        for cost in &self.costs {
            add(&mut lock(cost));
        }
    }

    pub(crate) fn report(&self, activity: impl FnOnce(Uuid) -> Activity) {
        if let Some(span) = self.span {
            (self.listener)(activity(span));
        }
    }
}

/// Completes a span when dropped, so that a cancelled one is completed too.
struct SpanGuard {
    span: Uuid,
    parent: Option<Uuid>,
    trace: Trace,
    started: Duration,
    succeeded: bool,
}

impl Drop for SpanGuard {
    fn drop(&mut self) {
        let result = std::mem::take(&mut *lock(&self.trace.result));
        (self.trace.listener)(Activity::Completed {
            trace: self.trace.id,
            span: self.span,
            parent: self.parent,
            succeeded: self.succeeded,
            milliseconds: milliseconds(self.trace.worked().saturating_sub(self.started)),
            cost: self.trace.cost(),
            result,
        });
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
