//! The parent's handle on a worker process. Dropping it ends the process.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Split};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;

use crate::protocol::{Event, Instruction, Job, SUBCOMMAND};

const TAIL_LINES: usize = 6;

pub struct Worker {
    child: Child,
    /// A task does the writing, so that a cancelled call never leaves half a line in the pipe.
    lines: UnboundedSender<String>,
    events: Split<BufReader<ChildStdout>>,
    stderr_tail: JoinHandle<String>,
}

pub struct Exit {
    pub code: Option<i32>,
    pub detail: String,
}

impl Worker {
    pub fn start(program: &Path, job: &Job) -> io::Result<Self> {
        let job = serde_json::to_string(job)?;
        let mut command = Command::new(program);
        command.arg(SUBCOMMAND).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // A backtrace would push the reason out of the tail of stderr.
        command.env("GGML_NO_BACKTRACE", "1").env("RUST_BACKTRACE", "0");
        tenon_platform::process::in_background(command.as_std_mut());
        let mut child = command.spawn().map_err(|error| {
            io::Error::new(error.kind(), format!("{} didn't start: {error}", program.display()))
        })?;

        let stdin = child.stdin.take().expect("stdin is piped");
        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = child.stderr.take().expect("stderr is piped");
        let (lines, queue) = mpsc::unbounded_channel();
        lines.send(job).expect("the receiver is alive");
        tokio::spawn(write_lines(stdin, queue));
        let events = BufReader::new(stdout).split(b'\n');
        Ok(Self { child, lines, events, stderr_tail: tokio::spawn(tail(stderr)) })
    }

    pub fn pid(&self) -> Option<u32> {
        self.child.id()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// A write to a dead worker is ignored. The caller notices when its events end.
    pub fn send(&self, order: &Instruction) {
        self.lines.send(serde_json::to_string(order).expect("an order is plain data")).ok();
    }

    /// `None` once the worker has ended. Cancel safe.
    pub async fn next_event(&mut self) -> Option<Event> {
        loop {
            let line = self.events.next_segment().await.ok()??;
            match serde_json::from_slice(&line) {
                Ok(event) => return Some(event),
                Err(_) => tracing::debug!(line = %String::from_utf8_lossy(&line), "worker stdout"),
            }
        }
    }

    /// Waits for the worker's exit, after its events have ended.
    pub async fn exit(mut self) -> Exit {
        let status = self.child.wait().await;
        let code = status.as_ref().ok().and_then(|status| status.code());
        let status = status.map_or_else(|error| error.to_string(), |status| status.to_string());
        let tail = self.stderr_tail.await.unwrap_or_default();
        let detail = if let Some(missing) = tenon_kernels::missing_instructions() {
            format!("it needs a processor with {missing}, which this one lacks ({status})")
        } else if tail.is_empty() {
            status
        } else {
            format!("{tail} ({status})")
        };
        Exit { code, detail }
    }
}

async fn write_lines(
    mut stdin: ChildStdin,
    mut queue: UnboundedReceiver<String>,
) -> io::Result<()> {
    while let Some(line) = queue.recv().await {
        stdin.write_all((line + "\n").as_bytes()).await?;
        stdin.flush().await?;
    }
    Ok(())
}

async fn tail(stderr: ChildStderr) -> String {
    let mut lines = BufReader::new(stderr).split(b'\n');
    let mut tail = VecDeque::new();
    while let Ok(Some(line)) = lines.next_segment().await {
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        tracing::debug!(line, "worker stderr");
        if !line.is_empty() {
            tail.push_back(line);
        }
        if tail.len() > TAIL_LINES {
            tail.pop_front();
        }
    }
    Vec::from(tail).join("; ")
}
