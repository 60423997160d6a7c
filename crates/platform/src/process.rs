//! Starting and stopping programs.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;

use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use crate::System;

/// A child process. Dropping it kills the process and everything that it started.
pub struct Process {
    child: Child,
    /// `None` if Windows couldn't create a job object. Then only the process itself is killed.
    #[cfg(windows)]
    job: Option<crate::windows::Job>,
}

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
        in_background(command.as_std_mut());
        let mut child = command.kill_on_drop(true).spawn()?;
        let pipes = Pipes {
            stdin: child.stdin.take().expect(PIPED),
            stdout: child.stdout.take().expect(PIPED),
            stderr: child.stderr.take().expect(PIPED),
        };
        let process = Self {
            #[cfg(windows)]
            job: crate::windows::Job::around(&child),
            child,
        };
        Ok((process, pipes))
    }

    /// Its exit code, or `None` if a signal ended it.
    pub async fn wait(&mut self) -> io::Result<Option<i32>> {
        Ok(self.child.wait().await?.code())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A child that was waited for has no id, so this is never another process's group.
        #[cfg(unix)]
        if let Some(id) = self.child.id().and_then(|id| id.try_into().ok())
            && let Some(group) = rustix::process::Pid::from_raw(id)
        {
            rustix::process::kill_process_group(group, rustix::process::Signal::KILL).ok();
        }
        #[cfg(windows)]
        if let Some(job) = self.child.id().and(self.job.as_ref()) {
            job.kill();
        }
    }
}

/// The program gets no console window, and no Ctrl-C from Tenon's terminal.
pub fn in_background(command: &mut std::process::Command) -> &mut std::process::Command {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    )
}

/// The program in the folder where its installer puts it, or else just `name`, to be found on the
/// PATH. Windows' installers leave the PATH alone, and a Mac app doesn't get the terminal's.
pub fn installed_program(name: &str) -> PathBuf {
    let places: Vec<PathBuf> = match System::CURRENT {
        System::Linux => Vec::new(),
        System::MacOs => {
            ["/opt/homebrew/bin", "/usr/local/bin", "/Applications/LibreOffice.app/Contents/MacOS"]
                .map(|folder| PathBuf::from(folder).join(name))
                .into()
        }
        System::Windows => {
            let programs = std::env::var_os("ProgramFiles").map(PathBuf::from);
            // Unlike soffice.exe, soffice.com prints to a pipe.
            [format!(r"LibreOffice\program\{name}.com"), format!(r"Tesseract-OCR\{name}.exe")]
                .iter()
                .filter_map(|file| Some(programs.as_ref()?.join(file)))
                .collect()
        }
    };
    places.into_iter().find(|place| place.is_file()).unwrap_or_else(|| name.into())
}

/// Resolves on SIGTERM. On Windows it never resolves.
pub async fn termination_signal() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let Ok(mut terminate) = signal(SignalKind::terminate()) {
            terminate.recv().await;
            return;
        }
    }
    std::future::pending().await
}
