//! A program that Tenon has started.

use std::io;
use std::process::Stdio;

use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

/// Dropped before its end, it is killed along with the programs that it started.
pub struct Process(Child);

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

impl Process {
    /// The program inherits no variable for whose name `is_secret` holds.
    pub fn start(
        mut command: Command,
        is_secret: impl Fn(&str) -> bool,
    ) -> io::Result<(Self, Pipes)> {
        const PIPED: &str = "all three streams are piped";
        for (name, _) in std::env::vars_os() {
            let is_set = || command.as_std().get_envs().any(|(set, _)| set == name);
            if is_secret(&name.to_string_lossy()) && !is_set() {
                command.env_remove(name);
            }
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.kill_on_drop(true).spawn()?;
        let pipes = Pipes {
            stdin: child.stdin.take().expect(PIPED),
            stdout: child.stdout.take().expect(PIPED),
            stderr: child.stderr.take().expect(PIPED),
        };
        Ok((Self(child), pipes))
    }

    /// Its exit code, or `None` if a signal ended it.
    pub async fn wait(&mut self) -> io::Result<Option<i32>> {
        Ok(self.0.wait().await?.code())
    }
}

#[cfg(unix)]
impl Drop for Process {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        // A child that was waited for has no id, so this is never another process's group.
        if let Some(group) = self.0.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            kill_process_group(group, Signal::KILL).ok();
        }
    }
}
