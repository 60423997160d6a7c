//! Keeps the completed calls of each turn, the builder's and the teams' alike.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use jiff::Timestamp;
use tenon_agent::{Activity, Trace, clip};
use tenon_store::{SpanRecord, Store, ToolTotal, TraceSummary};

use crate::error::AppError;
use crate::events::{Event, Events};
use crate::resources::Resources;

/// Of one trace. Later ones are still shown live.
const KEPT_SPANS: usize = 1000;
const TITLE_CHARACTERS: usize = 80;

pub(crate) struct Recording {
    started: Timestamp,
    /// By id, in the order of their starts.
    spans: Arc<Mutex<IndexMap<String, SpanRecord>>>,
}

pub struct Traces {
    store: Store,
    events: Events,
}

impl Traces {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self { store: resources.store.clone(), events: resources.events.clone() }
    }

    pub async fn list(&self) -> Result<Vec<TraceSummary>, AppError> {
        Ok(self.store.traces().await?)
    }

    pub async fn timeline(&self, trace: String) -> Result<Vec<SpanRecord>, AppError> {
        Ok(self.store.spans(&trace).await?)
    }

    pub async fn tool_totals(&self) -> Result<Vec<ToolTotal>, AppError> {
        Ok(self.store.tool_totals().await?)
    }

    /// A trace whose activity is recorded, and emitted as the event that `event` makes of it.
    pub(crate) fn start(
        &self,
        event: impl Fn(Activity) -> Event + Send + Sync + 'static,
    ) -> (Trace, Recording) {
        let recording = Recording { started: Timestamp::now(), spans: Arc::default() };
        let (events, spans) = (self.events.clone(), recording.spans.clone());
        let trace = Trace::new(move |activity| {
            record(&mut spans.lock().unwrap_or_else(PoisonError::into_inner), &activity);
            events.emit(event(activity));
        });
        (trace, recording)
    }

    /// A turn doesn't fail because its trace can't be kept.
    pub(crate) async fn save(
        &self,
        trace: &Trace,
        Recording { started, spans }: Recording,
        team: Option<&str>,
        title: &str,
    ) {
        let spans = std::mem::take(&mut *spans.lock().unwrap_or_else(PoisonError::into_inner));
        let usage = trace.cost().usage;
        let summary = TraceSummary {
            id: trace.id().to_string(),
            team: team.map(str::to_owned),
            title: clip(title, TITLE_CHARACTERS),
            started_at: format!("{started:.6}"),
            milliseconds: trace.worked().as_secs_f64() * 1e3,
            model_calls: usage.calls,
            input_tokens: usage.input_tokens,
            output_tokens: usage.output_tokens,
        };
        let spans: Vec<_> = spans.into_values().collect();
        if !spans.is_empty()
            && let Err(error) = self.store.add_trace(&summary, &spans).await
        {
            tracing::warn!(code = error.code(), "a trace wasn't kept");
        }
    }
}

fn record(spans: &mut IndexMap<String, SpanRecord>, activity: &Activity) {
    match activity {
        Activity::Started { span, parent, kind, name, start, .. } if spans.len() < KEPT_SPANS => {
            let record = SpanRecord {
                id: span.to_string(),
                parent: parent.map(|parent| parent.to_string()),
                kind: format!("{kind:?}").to_lowercase(),
                name: name.clone(),
                start: *start,
                milliseconds: 0.0,
                succeeded: false,
                input_tokens: 0,
                output_tokens: 0,
                result: String::new(),
            };
            spans.insert(record.id.clone(), record);
        }
        Activity::Completed { span, succeeded, milliseconds, cost, result, .. } => {
            if let Some(record) = spans.get_mut(&span.to_string()) {
                (record.succeeded, record.milliseconds) = (*succeeded, *milliseconds);
                record.input_tokens = cost.usage.input_tokens;
                record.output_tokens = cost.usage.output_tokens;
                record.result.clone_from(result);
            }
        }
        _ => {}
    }
}
