//! The limits on an agent's context and time.

use std::future::Future;
use std::time::Duration;

use tenon_llm::{Message, Request};

use crate::text::clip;
use crate::{AgentError, Trace};

/// A tool's result is cut to this length when the context is full.
const SHORTENED: usize = 300;
const MIN_SLEEP: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Budget {
    /// The most tokens in one request, as [`estimate_tokens`] counts them.
    pub context: Option<usize>,
    /// For one run. Waiting for the user doesn't count.
    pub time: Option<Duration>,
}

/// Counts four ASCII characters, or one other character, as a token. Providers' tokenizers aren't
/// available.
pub fn estimate_tokens(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum::<usize>().div_ceil(4)
}

impl Budget {
    pub async fn timed<T>(
        self,
        trace: &Trace,
        work: impl Future<Output = Result<T, AgentError>>,
    ) -> Result<T, AgentError> {
        let Some(time) = self.time else { return work.await };
        let deadline = trace.worked().saturating_add(time);
        let expiry = async {
            while let Some(left) = deadline.checked_sub(trace.worked()) {
                tokio::time::sleep(left.max(MIN_SLEEP)).await;
            }
        };
        tokio::select! {
            biased;
            done = work => done,
            () = expiry => Err(AgentError::OutOfTime { seconds: time.as_secs() }),
        }
    }

    /// Fits the request into the context: first drops the oldest exchanges, then shortens the
    /// oldest results. `history` is the number of messages, after the fixed ones, that belong to
    /// earlier exchanges.
    pub(crate) fn fit(self, request: &mut Request, history: &mut usize) -> Result<(), AgentError> {
        let Some(limit) = self.context else { return Ok(()) };
        let tools = serde_json::to_string(&request.tools).unwrap_or_default();
        let messages = &mut request.messages;
        let mut tokens = estimate_tokens(&tools) + messages.iter().map(size).sum::<usize>();
        while tokens > limit && *history > 0 {
            let oldest = request.fixed_messages..request.fixed_messages + 2;
            tokens -= messages.drain(oldest).map(|message| size(&message)).sum::<usize>();
            *history -= 2;
        }
        for message in messages {
            if tokens > limit
                && let Message::Tool { text, .. } = message
            {
                let short = clip(text, SHORTENED);
                tokens = tokens + estimate_tokens(&short) - estimate_tokens(text);
                *text = short;
            }
        }
        if tokens > limit { Err(AgentError::OutOfTokens { tokens, limit }) } else { Ok(()) }
    }
}

fn size(message: &Message) -> usize {
    match message {
        Message::System { text } | Message::User { text } | Message::Tool { text, .. } => {
            estimate_tokens(text)
        }
        Message::Assistant { text, calls, .. } => {
            let calls = calls.iter().map(|call| estimate_tokens(&call.arguments));
            estimate_tokens(text) + calls.sum::<usize>()
        }
    }
}
