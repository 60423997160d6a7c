//! Runs a program. No shell comes between, so each argument arrives as it is.

use std::io::{self, ErrorKind};
use std::path::{Path, is_separator};
use std::process::Stdio;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use super::Withheld;
use crate::{Context, Fault};

const MAX_OUTPUT_MEGABYTES: u64 = 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exit {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Context<'_> {
    /// Runs `program` in the run's folder, and kills it if the step is stopped first.
    pub fn command(
        &self,
        program: &str,
        arguments: &[String],
        input: &[u8],
    ) -> Result<Exit, Fault> {
        let failed = |error| fault(program, &error);
        let mut command = match program.contains(is_separator) {
            true => std::path::absolute(self.files.resolve(Path::new(program))).map(Command::new),
            false => Ok(Command::new(program)),
        }
        .map_err(failed)?;
        command.args(arguments).current_dir(self.files.resolve(Path::new(".")));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for (name, _) in std::env::vars_os() {
            if self.outside.host.is_secret_variable(&name.to_string_lossy()) {
                command.env_remove(name);
            }
        }
        #[cfg(unix)]
        command.process_group(0);
        self.perform(async {
            self.outside.grant.admit_program(program)?;
            let deed =
                || Withheld::Command { program: program.into(), arguments: arguments.into() };
            if self.outside.withholds(deed) {
                return Ok(Exit { code: Some(0), stdout: Vec::new(), stderr: Vec::new() });
            }
            let mut running = Running(command.kill_on_drop(true).spawn().map_err(failed)?);
            running.finish(input).await.map_err(failed)
        })
    }
}

/// Dropped before its end, it takes along the programs that it started.
struct Running(Child);

impl Running {
    async fn finish(&mut self, input: &[u8]) -> io::Result<Exit> {
        const PIPED: &str = "all three streams are piped";
        let mut stdin = self.0.stdin.take().expect(PIPED);
        let feed = async move {
            // A program is free not to read all of its input.
            stdin.write_all(input).await.ok();
            Ok(())
        };
        let stdout = gather(self.0.stdout.take().expect(PIPED));
        let stderr = gather(self.0.stderr.take().expect(PIPED));
        let ((), stdout, stderr) = tokio::try_join!(feed, stdout, stderr)?;
        Ok(Exit { code: self.0.wait().await?.code(), stdout, stderr })
    }
}

#[cfg(unix)]
impl Drop for Running {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        // A child that was waited for has no id, so this is never another process's group.
        if let Some(group) = self.0.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            kill_process_group(group, Signal::KILL).ok();
        }
    }
}

async fn gather(stream: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (MAX_OUTPUT_MEGABYTES * 1_000_000, Vec::new());
    let count = stream.take(limit + 1).read_to_end(&mut bytes).await?;
    if count as u64 > limit { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

fn fault(program: &str, error: &io::Error) -> Fault {
    match error.kind() {
        ErrorKind::NotFound => Fault::new(
            "command.not_found",
            format!("there is no program \"{program}\""),
            "Give only the program's name or path, and the rest as its arguments.",
        ),
        ErrorKind::FileTooLarge => Fault::new(
            "command.too_much_output",
            format!("\"{program}\" printed over the limit of {MAX_OUTPUT_MEGABYTES} MB"),
            "Have it write to a file.",
        ),
        _ => Fault::new(
            "command.not_started",
            format!("\"{program}\" can't be run: {error}"),
            "Check that it is a program, and that you may run it.",
        ),
    }
}
