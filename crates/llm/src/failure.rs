use std::error::Error;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value as Json;
use tenon_messages::{Label, msg};

use crate::ModelError;

const DETAIL_CHARS: usize = 400;
/// A shorter key is a placeholder, and masking it would only garble the message.
const SHORTEST_KEY: usize = 4;

/// DashScope reports its rate limit with the same words as an empty balance. Only this link in the
/// message differs.
const THROTTLED: &str = "error-code#token-limit";
const THROTTLE_WAIT: Duration = Duration::from_secs(30);

/// The text that comes before the context size, in the errors of servers that state it.
const BEFORE_CONTEXT_SIZE: [&str; 5] = [
    "maximum context length is ",
    "available context size (",
    "tokens > ",
    "input length should be [1, ",
    "number of tokens allowed (",
];

/// Lower-case phrases that reveal the real cause when a provider uses a misleading status.
const KNOWN_CAUSES: &[(&str, FailureKind)] = &[
    ("api key not valid", FailureKind::Unauthorized),
    ("valid api key", FailureKind::Unauthorized),
    ("authentication_error", FailureKind::Unauthorized),
    (THROTTLED, FailureKind::Busy),
    ("insufficient_quota", FailureKind::Rejected),
    ("unexpected endpoint or method", FailureKind::Garbled),
    ("does not support tools", FailureKind::NoTools),
    ("does not support function calling", FailureKind::NoTools),
    ("support tool use", FailureKind::NoTools),
    ("requires --jinja", FailureKind::NoTools),
    ("--enable-auto-tool-choice", FailureKind::NoTools),
    ("data_inspection_failed", FailureKind::Declined),
    ("content exists risk", FailureKind::Declined),
    ("context length", FailureKind::Overflow),
    ("context size", FailureKind::Overflow),
    ("context window", FailureKind::Overflow),
    ("prompt is too long", FailureKind::Overflow),
    ("range of input length", FailureKind::Overflow),
    ("exceeds the maximum number of tokens", FailureKind::Overflow),
];

/// Why one attempt failed. Its detail may contain a key, so it has no `Debug` and is only exposed
/// as a `ModelError`.
pub(crate) struct Failure {
    pub fault: FailureKind,
    pub status: Option<u16>,
    pub retry_after: Option<Duration>,
    detail: Label,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FailureKind {
    Unreachable,
    Busy,
    Unauthorized,
    /// Something in the request's body was refused.
    Invalid,
    NoTools,
    Rejected,
    Overflow,
    Declined,
    Garbled,
}

impl FailureKind {
    pub fn may_pass(self) -> bool {
        matches!(self, Self::Unreachable | Self::Busy)
    }

    pub fn because(self, detail: Label) -> Failure {
        Failure { fault: self, status: None, retry_after: None, detail }
    }

    /// Adds the server's own message.
    pub fn quoting(self, said: impl Into<String>) -> Failure {
        self.because(Label::verbatim(said))
    }

    fn of(status: u64, report: &str) -> Self {
        let report = report.to_lowercase();
        let told = KNOWN_CAUSES.iter().find(|(words, _)| report.contains(words));
        told.map_or_else(
            || match status {
                400 | 422 => Self::Invalid,
                401 | 403 => Self::Unauthorized,
                413 => Self::Overflow,
                408 | 409 | 429 | 500.. => Self::Busy,
                _ => Self::Rejected,
            },
            |(_, fault)| *fault,
        )
    }
}

impl Failure {
    pub fn broke_off() -> Self {
        FailureKind::Busy.because(msg!("model.answer_broke_off"))
    }

    /// Only the innermost cause: the outer ones say little, and quote the address.
    pub fn unreachable(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
        FailureKind::Unreachable.because(Label::of_error(causes.last().unwrap_or(&error)))
    }

    /// An answer whose status is not a success.
    pub fn of_status(status: reqwest::StatusCode, body: &str) -> Self {
        let report = serde_json::from_str::<Json>(body).ok();
        let fault = match (status.as_u16(), &report) {
            (300..400, _) | (405, _) | (404, None) => FailureKind::Garbled,
            (status, _) => FailureKind::of(status.into(), body),
        };
        let retry_after = report.as_ref().and_then(retry_delay);
        let retry_after = retry_after.or(body.contains(THROTTLED).then_some(THROTTLE_WAIT));
        let failure = match report {
            Some(report) => fault.quoting(format!("{} (HTTP {status})", message(&report))),
            None if body.trim().is_empty() || body.trim_start().starts_with('<') => {
                fault.quoting(format!("HTTP {status}"))
            }
            None => fault.quoting(format!("{body} (HTTP {status})")),
        };
        Self { status: Some(status.as_u16()), retry_after, ..failure }
    }

    pub fn filtered() -> Self {
        FailureKind::Declined.because(msg!("model.filter_stopped_answer"))
    }

    /// `words` are in lower case.
    pub fn says(&self, words: &str) -> bool {
        self.detail.en.to_lowercase().contains(words)
    }

    /// The size of the model's context, if the failure states it.
    pub fn context_tokens(&self) -> Option<u32> {
        let stated = BEFORE_CONTEXT_SIZE.into_iter().find_map(|words| self.number_after(words));
        stated.filter(|_| self.fault == FailureKind::Overflow)
    }

    /// The most tokens that the model may write, as Anthropic states it.
    pub fn output_tokens(&self) -> Option<u32> {
        self.number_after(" > ").filter(|_| self.says("number of output tokens"))
    }

    fn number_after(&self, words: &str) -> Option<u32> {
        let detail = self.detail.en.to_lowercase();
        detail.split_once(words)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    pub fn noting(self, note: Label) -> Self {
        Self { detail: Label::join([self.detail, note], "; "), ..self }
    }

    /// The error that `event` reports inside a response with a success status, if any.
    pub fn in_event(event: &Json) -> Option<Self> {
        let event = event.get(0).unwrap_or(event);
        let error = event.get("error").filter(|error| !error.is_null())?;
        let unnumbered = if error["type"] == "invalid_request_error" { 400 } else { 500 };
        let status = error["code"].as_u64().unwrap_or(unnumbered);
        Some(FailureKind::of(status, &error.to_string()).quoting(message(event)))
    }

    pub fn into_error(self, endpoint: String, key: Option<&SecretString>) -> ModelError {
        let key = key.map(ExposeSecret::expose_secret).filter(|key| key.len() >= SHORTEST_KEY);
        let shown = |text: String| {
            one_short_line(&key.map(|key| text.replace(key, "[key]")).unwrap_or(text))
        };
        let detail = Label::new(shown(self.detail.en), shown(self.detail.zh));
        match self.fault {
            FailureKind::Unreachable => ModelError::Unreachable { endpoint, detail },
            FailureKind::Busy => ModelError::Busy { endpoint, detail },
            FailureKind::Unauthorized => ModelError::Unauthorized { endpoint, detail },
            FailureKind::Invalid | FailureKind::NoTools | FailureKind::Rejected => {
                ModelError::Rejected { endpoint, detail }
            }
            FailureKind::Overflow => ModelError::Overflow { endpoint, detail },
            FailureKind::Declined => ModelError::Declined { endpoint, detail },
            FailureKind::Garbled => ModelError::Garbled { endpoint, detail },
        }
    }
}

/// The retry delay that Gemini puts in an error's body.
fn retry_delay(report: &Json) -> Option<Duration> {
    let details = report.get(0).unwrap_or(report)["error"]["details"].as_array()?;
    let delay = details.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

/// With the message of the provider behind OpenRouter, where there is one.
fn message(report: &Json) -> String {
    let own = own_message(report);
    match &report["error"]["metadata"]["raw"] {
        Json::Null => own,
        Json::String(raw) => {
            let cause = serde_json::from_str::<Json>(raw).map(|inner| own_message(&inner));
            format!("{own}: {}", cause.as_ref().unwrap_or(raw))
        }
        raw => format!("{own}: {}", own_message(raw)),
    }
}

fn own_message(report: &Json) -> String {
    ["/error/message", "/0/error/message", "/error", "/message", "/detail"]
        .into_iter()
        .find_map(|place| report.pointer(place)?.as_str())
        .map_or_else(|| report.to_string(), str::to_owned)
}

/// Also removes control characters, which a terminal would interpret.
fn one_short_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let mut line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(DETAIL_CHARS) {
        line.replace_range(end.., "…");
    }
    line
}
