//! How a command ends: a result on stdout, an error on stderr, and an exit status.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use serde_json::{Value as Json, json};
use tenon_app::{AppError, remove_translations};
use tenon_messages::msg;
use tenon_workflow::{Label, Language};

use crate::terminal::{is_unprintable, printable, to_stderr};

const DONE: u8 = 0;
pub const FAILED: u8 = 1;
const WRONG_USAGE: u8 = 2;
const NEEDS_ANSWER: u8 = 3;

pub struct Outcome {
    status: u8,
    result: Content,
    error: Option<AppError>,
}

enum Content {
    Either {
        json: Json,
        lines: Vec<String>,
    },
    /// JSON text, which is the result with or without `--json`.
    Document(String),
}

impl Outcome {
    pub fn done(json: Json, lines: impl IntoIterator<Item = String>) -> Self {
        let result = Content::Either { json, lines: lines.into_iter().collect() };
        Self { status: DONE, result, error: None }
    }

    pub fn document(json: String) -> Self {
        Self { status: DONE, result: Content::Document(json), error: None }
    }

    pub fn needing_answer(self) -> Self {
        Self { status: NEEDS_ANSWER, ..self }
    }

    /// Adds an error to the outcome. The partial result is still printed.
    pub fn failing(self, error: AppError) -> Self {
        Self { status: FAILED, error: Some(error), ..self }
    }

    /// The run and its error, if a step of it failed.
    pub fn failed_run(&self) -> Option<(tenon_store::RunId, &AppError)> {
        let Content::Either { json, .. } = &self.result else { return None };
        let error = self.error.as_ref().filter(|_| json["status"] == "failed")?;
        Some((json["run_id"].as_str()?.parse().ok()?, error))
    }

    pub fn lines(&self) -> &[String] {
        match &self.result {
            Content::Either { lines, .. } => lines,
            Content::Document(_) => &[],
        }
    }

    pub fn print(self, as_json: bool, language: Language) -> ExitCode {
        let text = match self.result {
            Content::Document(text) => escaped(&text),
            Content::Either { lines, .. } if !as_json => printable(lines),
            Content::Either { mut json, .. } => {
                if let Some(error) = &self.error {
                    json["error"] = json!(error);
                }
                remove_translations(&mut json);
                escaped(&format!("{json:#}"))
            }
        };
        let written = to_stdout(&text);
        if let Some(error) = &self.error {
            let language = if as_json { Language::En } else { language };
            to_stderr(&printable(describe(error, language)));
        }
        ExitCode::from(if written { self.status } else { FAILED })
    }
}

impl From<AppError> for Outcome {
    fn from(error: AppError) -> Self {
        Self::done(json!({}), []).failing(error)
    }
}

pub fn describe(error: &AppError, language: Language) -> Vec<String> {
    let mut lines =
        vec![msg!("cli.error", code = error.code, message = error.message()).text(language)];
    lines.extend(error.problems.iter().map(|it| format!("  - {}", it.line().get(language))));
    lines.push(msg!("cli.hint_line", hint = error.hint()).text(language));
    lines
}

/// The help, the version, or what is wrong with the arguments.
pub fn print_usage(usage: &clap::Error) -> ExitCode {
    usage.print().ok();
    if !usage.use_stderr() {
        return ExitCode::from(DONE);
    }
    if std::env::args_os().any(|argument| argument == "--json") {
        let error = AppError::new(
            "cli.usage",
            Label::verbatim(usage.to_string()),
            msg!("cli.see_tenon_help"),
        );
        let mut json = json!({ "error": error });
        remove_translations(&mut json);
        to_stdout(&escaped(&format!("{json:#}")));
    }
    ExitCode::from(WRONG_USAGE)
}

/// A closed pipe, as after `| head`, is not an error.
fn to_stdout(text: &str) -> bool {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            to_stderr(&format!("error[cli.output]: the result can't be printed: {error}\n"));
            false
        }
        _ => true,
    }
}

/// Escapes the control characters that JSON allows in strings, since a terminal would interpret
/// them.
pub fn escaped(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for character in json.trim_end().chars().chain(['\n']) {
        if character != '\n' && is_unprintable(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}
