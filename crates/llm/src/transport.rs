//! Sends an HTTP request, and splits its response into events.

use std::io;
use std::time::{Duration, SystemTime};

use eventsource_stream::{EventStreamError, Eventsource};
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt, future};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{RequestBuilder, Response};
use serde::de::IgnoredAny;
use tenon_messages::msg;
use tokio::io::AsyncReadExt;
use tokio::time::timeout;
use tokio_util::bytes::Bytes;
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};
use tokio_util::io::StreamReader;

use crate::failure::{Failure, FailureKind};

/// A streamed token takes about 250 bytes, so this is some 130,000 tokens.
const ANSWER_MIB: usize = 32;
const ERROR_BYTES: u64 = 64 << 10;
const SSE_OPENINGS: [&str; 5] = ["data:", "event:", "id:", "retry:", ":"];

type Texts = BoxStream<'static, Result<String, Failure>>;

/// Servers mislabel their answers, so the first line decides: server-sent events, JSON lines, or
/// one JSON document from a server that doesn't stream.
pub(crate) async fn events(
    request: RequestBuilder,
    idle_timeout: Duration,
) -> Result<Texts, Failure> {
    let response = request.send().await.map_err(Failure::unreachable)?;
    if !response.status().is_success() {
        return Err(refusal(response, idle_timeout).await);
    }

    let mut rest = lines(response, idle_timeout);
    let first = loop {
        let line = rest.try_next().await?.ok_or_else(Failure::broke_off)?;
        let line = line.trim_start_matches('\u{feff}').trim_start();
        if !line.is_empty() {
            break line.to_owned();
        }
    };
    let lines = stream::once(future::ok(first.clone())).chain(rest).map_ok(|line| line + "\n");

    if SSE_OPENINGS.iter().any(|opening| first.starts_with(opening)) {
        let events = lines.eventsource().map_ok(|event| event.data).map_err(|error| match error {
            EventStreamError::Transport(failure) => failure,
            _ => FailureKind::Garbled.because(msg!("model.events_damaged")),
        });
        Ok(events.boxed())
    } else if first.starts_with('<') {
        Err(FailureKind::Garbled.because(msg!("model.sent_web_page")))
    } else if !first.starts_with(['{', '[']) {
        Err(FailureKind::Garbled.quoting(first))
    } else if serde_json::from_str::<IgnoredAny>(&first).is_ok() {
        Ok(lines.boxed())
    } else {
        Ok(stream::once(lines.try_collect()).boxed())
    }
}

fn lines(response: Response, idle_timeout: Duration) -> Texts {
    FramedRead::new(StreamReader::new(bytes(response, idle_timeout)), LinesCodec::new())
        .map_err(|error| match error {
            LinesCodecError::Io(error) if error.kind() == io::ErrorKind::TimedOut => {
                FailureKind::Busy.because(msg!("model.answer_stalled"))
            }
            LinesCodecError::Io(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                FailureKind::Garbled
                    .because(msg!("model.answer_too_large", answer_mib = ANSWER_MIB))
            }
            _ => Failure::broke_off(),
        })
        .boxed()
}

/// The body, bounded in size and in the silence between chunks. The first chunk may take as long
/// as it likes: a model can be loading, or thinking.
fn bytes(response: Response, idle_timeout: Duration) -> BoxStream<'static, io::Result<Bytes>> {
    stream::try_unfold((response, 0), move |(mut response, so_far)| async move {
        let next = response.chunk();
        let next = if so_far == 0 { next.await } else { timeout(idle_timeout, next).await? };
        let Some(chunk) = next.map_err(io::Error::other)? else { return Ok(None) };
        let so_far = so_far + chunk.len();
        if so_far > ANSWER_MIB << 20 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(Some((chunk, (response, so_far))))
    })
    .boxed()
}

async fn refusal(response: Response, idle_timeout: Duration) -> Failure {
    let (status, retry_after) = (response.status(), retry_after(response.headers()));
    let mut reader = StreamReader::new(bytes(response, idle_timeout)).take(ERROR_BYTES);
    let mut body = Vec::new();
    // The status is reason enough if the body never arrives whole.
    if !matches!(timeout(idle_timeout, reader.read_to_end(&mut body)).await, Ok(Ok(_))) {
        body.clear();
    }
    let mut failure = Failure::of_status(status, &String::from_utf8_lossy(&body));
    failure.retry_after = retry_after.or(failure.retry_after);
    failure
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?;
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok(),
    }
}
