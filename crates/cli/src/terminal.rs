//! The conversation with the person: lines on stderr, answers from stdin.

use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tenon_app::AppError;
use tenon_workflow::{Label, Language};

const TICK: Duration = Duration::from_millis(120);

pub struct Terminal(Mutex<State>);

struct State {
    /// The user's language, from the settings or else the system. Errors use it.
    own_language: Language,
    /// The language of other output, which follows the request or the workflow.
    language: Language,
    /// The line that shows what is going on. Only a real terminal has one.
    status: Option<ProgressBar>,
}

impl Terminal {
    /// Starts in the system's language.
    pub fn new() -> Self {
        let variables = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter();
        let locale = variables.filter_map(|name| std::env::var(name).ok()).find(|l| !l.is_empty());
        let is_chinese = locale.is_some_and(|locale| locale.starts_with("zh"));
        let language = if is_chinese { Language::Zh } else { Language::En };
        Self(Mutex::new(State { own_language: language, language, status: None }))
    }

    pub fn set_language(&self, language: Language) {
        let mut state = self.state();
        state.own_language = language;
        state.language = language;
    }

    pub fn own_language(&self) -> Language {
        self.state().own_language
    }

    pub fn follow_language_of(&self, text: &str) -> Language {
        let mut state = self.state();
        if !text.is_empty() {
            state.language = Language::of(text);
        }
        state.language
    }

    /// As [`Terminal::follow_language_of`], but a Chinese user stays with Chinese, since templates and
    /// imported workflows often have English names.
    pub fn follow_workflow_language(&self, name: &str) -> Language {
        match self.own_language() {
            Language::Zh => self.language(),
            Language::En => self.follow_language_of(name),
        }
    }

    pub fn language(&self) -> Language {
        self.state().language
    }

    pub fn text(&self, message: Label) -> String {
        message.text(self.language())
    }

    pub fn describe(&self, error: &AppError) -> Vec<String> {
        crate::outcome::describe(error, self.own_language())
    }

    pub fn say(&self, lines: impl IntoIterator<Item: AsRef<str>>) {
        self.clear_status();
        to_stderr(&printable(lines));
    }

    /// The next line, trimmed. `None` at the end of the input or at Ctrl-C: ask no more then.
    pub async fn ask(&self, question: &str) -> Option<String> {
        self.say([question]);
        let read = || {
            to_stderr("> ");
            let mut line = Vec::new();
            let length = io::stdin().lock().read_until(b'\n', &mut line).ok()?;
            (length > 0).then(|| String::from_utf8_lossy(&line).trim().to_owned())
        };
        let answer = tokio::select! {
            biased;
            () = interrupt() => None,
            line = async { tokio::task::spawn_blocking(read).await } => line.ok().flatten(),
        };
        if answer.is_none() || !io::stdin().is_terminal() {
            to_stderr("\n");
        }
        answer
    }

    /// A yes-or-no question, where Enter means yes and the end of input means no.
    pub async fn ask_default_yes(&self, question: &str) -> bool {
        self.ask(question).await.is_some_and(|answer| answer.is_empty() || is_yes(&answer))
    }

    /// A yes-or-no question, where Enter means no.
    pub async fn ask_default_no(&self, question: &str) -> bool {
        self.ask(question).await.is_some_and(|answer| is_yes(&answer))
    }

    /// Shows `text` until something else is shown. Without a terminal it does nothing.
    pub fn show_status(&self, text: &str) {
        let mut state = self.state();
        let status = state.status.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}");
            let spinner = ProgressBar::new_spinner().with_style(style.expect("a fixed template"));
            spinner.enable_steady_tick(TICK);
            spinner
        });
        status.set_message(printable([text]).trim_end().to_owned());
    }

    pub fn clear_status(&self) {
        if let Some(status) = self.state().status.take() {
            status.finish_and_clear();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn is_yes(answer: &str) -> bool {
    matches!(answer.to_lowercase().as_str(), "y" | "yes" | "是" | "好")
}

/// Ends at the next Ctrl-C.
pub async fn interrupt() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// Puts each item on exactly one line, without control characters, since much of the text comes
/// from models and files.
pub fn printable(lines: impl IntoIterator<Item: AsRef<str>>) -> String {
    let mut text = String::new();
    for line in lines {
        let spaced = line.as_ref().chars().map(|c| if matches!(c, '\n' | '\t') { ' ' } else { c });
        text.extend(spaced.filter(|&c| !is_unprintable(c)));
        text.push('\n');
    }
    text
}

/// Control characters, and those that change the direction of text.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// If stderr is closed, there is nobody to tell.
pub fn to_stderr(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}
