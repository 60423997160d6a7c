//! Installed programs that nodes use like libraries. They turn input bytes into output bytes and
//! change nothing, so they need no grant and also run in a preview.

use std::io::{self, ErrorKind};
use std::time::Duration;

use tenon_messages::{Label, msg};
use tenon_platform::process::{in_background, installed_program};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::{EffectGate, Pipes, Process};
use crate::{Context, Fault, excerpt, fault};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Utility {
    /// Recognizes text.
    Tesseract,
    /// Draws the pages of a PDF.
    Poppler,
    /// Extracts the words of a PDF with their positions.
    PopplerText,
    LibreOffice,
}

/// The time limit for one page.
const PAGE_SECONDS: u64 = 600;

impl Utility {
    fn program(self) -> &'static str {
        match self {
            Self::Tesseract => "tesseract",
            Self::Poppler => "pdftoppm",
            Self::PopplerText => "pdftotext",
            Self::LibreOffice => "soffice",
        }
    }

    /// Fails if the program isn't installed, with a hint on what to install.
    pub fn check(self) -> Result<(), Fault> {
        let (flag, needed): (_, &[&str]) = match self {
            Self::Tesseract => ("--list-langs", &["eng", "chi_sim"]),
            Self::Poppler | Self::PopplerText => ("-v", &[]),
            Self::LibreOffice => ("--version", &[]),
        };
        let mut command = std::process::Command::new(installed_program(self.program()));
        let output = in_background(&mut command).arg(flag).output();
        let printed = output.map_err(|error| self.fault(&error))?.stdout;
        let printed = String::from_utf8_lossy(&printed);
        match needed.iter().all(|needed| printed.lines().any(|line| line == *needed)) {
            true => Ok(()),
            false => Err(self.fault(&ErrorKind::NotFound.into())),
        }
    }

    fn fault(self, error: &io::Error) -> Fault {
        match (error.kind(), self) {
            (ErrorKind::NotFound, Self::Tesseract) => fault!("utility.no_tesseract"),
            (ErrorKind::NotFound, Self::Poppler | Self::PopplerText) => {
                fault!("utility.no_poppler")
            }
            (ErrorKind::NotFound, Self::LibreOffice) => fault!("utility.no_libreoffice"),
            _ => fault!("utility.failed", program = self.program(), error = Label::of_error(error)),
        }
    }
}

impl Context<'_> {
    /// What `utility` prints for `input`. It is killed if the step is stopped first.
    pub fn utility(
        &self,
        utility: Utility,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Vec<u8>, Fault> {
        self.utility_within(PAGE_SECONDS, utility, arguments, input)
    }

    pub(super) fn utility_within(
        &self,
        seconds: u64,
        utility: Utility,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Vec<u8>, Fault> {
        let mut command = Command::new(installed_program(utility.program()));
        // Tesseract's threads wait by spinning, and a loop's passes use the cores better.
        command.args(arguments).env("OMP_THREAD_LIMIT", "1");
        // This has no side effect, so a pass needn't wait for its turn.
        let files = self.files.with_gate(EffectGate { pass: None, ..self.files.gate.clone() });
        Context { files: &files, ..*self }.perform(async {
            let is_secret = |name: &str| self.outside.host.is_secret_variable(name);
            let output = async { output(Process::start(command, is_secret)?, input).await };
            let late = |_| Err(io::Error::other(msg!("utility.timed_out", seconds)));
            let output = tokio::time::timeout(Duration::from_secs(seconds), output).await;
            output.unwrap_or_else(late).map_err(|error| utility.fault(&error))
        })
    }
}

async fn output((mut process, pipes): (Process, Pipes), input: &[u8]) -> io::Result<Vec<u8>> {
    let Pipes { mut stdin, mut stdout, mut stderr } = pipes;
    let feed = async move {
        // If it stops reading, its own message says why.
        stdin.write_all(input).await.ok();
        Ok(())
    };
    let (mut printed, mut said) = (Vec::new(), Vec::new());
    tokio::try_join!(feed, stdout.read_to_end(&mut printed), stderr.read_to_end(&mut said))?;
    let said = String::from_utf8_lossy(&said);
    match process.wait().await? {
        // Tesseract goes on without a language that it lacks.
        _ if said.contains("Failed loading language") => Err(ErrorKind::NotFound.into()),
        Some(0) => Ok(printed),
        _ => Err(io::Error::other(excerpt(&said))),
    }
}
