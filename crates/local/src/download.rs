//! Downloads one pinned file, and resumes a partial download.

use std::error::Error;
use std::io::SeekFrom;
use std::path::Path;
use std::time::Duration;

use reqwest::header::{CONTENT_RANGE, CONTENT_TYPE, RANGE};
use reqwest::{Client, Response, StatusCode};
use sha2::{Digest, Sha256};
use tenon_messages::{Label, msg};
use tokio::fs;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

use crate::catalog::RemoteFile;
use crate::error::PullFailure;

/// Called with the number of bytes downloaded so far.
type Report<'a> = &'a mut (dyn FnMut(u64) + Send);

pub struct Downloader {
    client: Client,
    base: String,
}

impl Downloader {
    pub fn new(base: String, stall_timeout: Duration) -> Result<Self, PullFailure> {
        let client = Client::builder()
            .user_agent(concat!("tenon/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(stall_timeout)
            .read_timeout(stall_timeout)
            .build()
            .map_err(|error| network(&base, &error))?;
        Ok(Self { client, base })
    }

    /// Reconnects after a break, for as long as each try gets further than the last.
    pub async fn fetch(
        &self,
        file: &RemoteFile,
        path: &Path,
        report: Report<'_>,
    ) -> Result<(), PullFailure> {
        let url = format!("{}/{}", self.base, file.name);
        loop {
            let before = size(path);
            report(before.min(file.bytes));
            if before >= file.bytes {
                return Ok(());
            }
            match self.fetch_from(before, &url, file, path, report).await {
                Err(PullFailure::Network { .. }) if size(path) > before => {}
                outcome => return outcome,
            }
        }
    }

    async fn fetch_from(
        &self,
        offset: u64,
        url: &str,
        file: &RemoteFile,
        path: &Path,
        report: Report<'_>,
    ) -> Result<(), PullFailure> {
        let mut request = self.client.get(url);
        if offset > 0 {
            request = request.header(RANGE, format!("bytes={offset}-"));
        }
        let mut response = request.send().await.map_err(|error| network(url, &error))?;
        let mut done = first_byte(&response, offset, url)?;
        // A sign-in page in the file's place must not overwrite what has arrived.
        let kind = response.headers().get(CONTENT_TYPE);
        if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"))
            || response.content_length().is_some_and(|length| done + length != file.bytes)
        {
            return Err(unexpected(url, msg!("library.other_content")));
        }

        let mut out =
            fs::File::options().write(true).create(true).truncate(false).open(path).await?;
        out.seek(SeekFrom::Start(done)).await?;
        let outcome = loop {
            match response.chunk().await {
                Ok(Some(chunk)) => {
                    out.write_all(&chunk).await?;
                    done += chunk.len() as u64;
                    report(done.min(file.bytes));
                    if done >= file.bytes {
                        break Ok(());
                    }
                }
                Ok(None) => break Err(unexpected(url, msg!("library.ended_early"))),
                Err(error) => break Err(network(url, &error)),
            }
        };
        out.flush().await?;
        outcome
    }
}

/// Where in the file the response's body starts. A server may ignore `Range` and send it all.
fn first_byte(response: &Response, asked: u64, url: &str) -> Result<u64, PullFailure> {
    let range = response.headers().get(CONTENT_RANGE).and_then(|range| range.to_str().ok());
    let as_asked = range.is_some_and(|range| range.starts_with(&format!("bytes {asked}-")));
    match response.status() {
        StatusCode::OK => Ok(0),
        StatusCode::PARTIAL_CONTENT if as_asked => Ok(asked),
        StatusCode::NOT_FOUND => Err(PullFailure::NotFound { url: url.to_owned() }),
        status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
            Err(PullFailure::Refused { url: url.to_owned(), status: status.as_u16() })
        }
        status => Err(unexpected(url, msg!("library.status", status))),
    }
}

/// Deletes the file unless it has the pinned hash.
pub async fn check(file: &RemoteFile, path: &Path, report: Report<'_>) -> Result<(), PullFailure> {
    let mut input = fs::File::open(path).await?;
    let mut hash = Sha256::new();
    let mut buffer = vec![0; 1 << 20];
    let mut done = 0;
    while let read @ 1.. = input.read(&mut buffer).await? {
        hash.update(&buffer[..read]);
        done += read as u64;
        report(done.min(file.bytes));
    }
    drop(input);
    if format!("{:x}", hash.finalize()) == file.sha256 {
        return Ok(());
    }
    fs::remove_file(path).await?;
    Err(PullFailure::WrongHash { file: file.name.to_owned() })
}

pub fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

fn network(url: &str, error: &reqwest::Error) -> PullFailure {
    if error.is_timeout() {
        return unexpected(url, msg!("library.stalled"));
    }
    let mut cause: &dyn Error = error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    unexpected(url, Label::of_error(cause))
}

fn unexpected(url: &str, detail: Label) -> PullFailure {
    PullFailure::Network { url: url.to_owned(), detail }
}
