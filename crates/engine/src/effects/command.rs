//! Runs a program directly, without a shell, so that no argument is interpreted.

use std::io::{self, ErrorKind};
use std::path::{Path, is_separator};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::{Pipes, Process, Withheld};
use crate::{Context, Fault, fault};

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
        self.perform(async {
            self.outside.grant.admit_program(program)?;
            self.files.note_untracked_access();
            let deed =
                || Withheld::Command { program: program.into(), arguments: arguments.into() };
            if self.outside.withholds(deed) {
                return Ok(Exit { code: Some(0), stdout: Vec::new(), stderr: Vec::new() });
            }
            let is_secret = |name: &str| self.outside.host.is_secret_variable(name);
            let (process, pipes) = Process::start(command, is_secret).map_err(failed)?;
            finish(process, pipes, input).await.map_err(failed)
        })
    }
}

async fn finish(mut process: Process, pipes: Pipes, input: &[u8]) -> io::Result<Exit> {
    let Pipes { mut stdin, stdout, stderr } = pipes;
    let feed = async move {
        // A program is free not to read all of its input.
        stdin.write_all(input).await.ok();
        Ok(())
    };
    let ((), stdout, stderr) = tokio::try_join!(feed, gather(stdout), gather(stderr))?;
    Ok(Exit { code: process.wait().await?, stdout, stderr })
}

async fn gather(stream: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (MAX_OUTPUT_MEGABYTES * 1_000_000, Vec::new());
    let count = stream.take(limit + 1).read_to_end(&mut bytes).await?;
    if count as u64 > limit { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

fn fault(program: &str, error: &io::Error) -> Fault {
    match error.kind() {
        ErrorKind::NotFound => fault!("command.not_found", program),
        ErrorKind::FileTooLarge => {
            fault!("command.too_much_output", program, limit = MAX_OUTPUT_MEGABYTES)
        }
        _ => fault!("command.not_started", program, error),
    }
}
