//! `tenon serve`: keeps the armed triggers working with no window, and logs to stderr.

use jiff::Timestamp;
use serde_json::json;
use tenon_app::{AppError, Event};
use tenon_messages::msg;
use tokio_util::sync::CancellationToken;

use crate::Cli;
use crate::outcome::{FAILED, Outcome};
use crate::terminal::{self, Terminal};
use crate::triggers::local;

impl Cli {
    /// The first signal stops the runs that are under way. A second one ends the program.
    pub async fn serve(&self) -> Result<Outcome, AppError> {
        let stop = CancellationToken::new();
        let signalled = async {
            signal().await;
            stop.cancel();
            self.app.cancel_all();
            signal().await;
        };
        tokio::select! {
            biased;
            () = signalled => std::process::exit(FAILED.into()),
            served = self.app.triggers.serve(&stop) => served?,
        }
        log(&self.terminal, &self.terminal.text(msg!("cli.stopped")));
        Ok(Outcome::done(json!({}), []))
    }
}

/// One line for each event of the triggers.
pub fn handle_event(terminal: &Terminal, event: &Event) {
    let line = match event {
        Event::Serving { here: true } => terminal.text(msg!("cli.serving_armed_triggers")),
        Event::Serving { here: false } => terminal.text(msg!("cli.another_tenon_serves")),
        Event::TriggerReady { name, .. } => terminal.text(msg!("cli.ready", name)),
        Event::Triggered { name, run, error, .. } => {
            let run = run.map(|run| format!(" ({run})")).unwrap_or_default();
            match error {
                None => terminal.text(msg!("cli.done", name, run)),
                Some(error) => {
                    let language = terminal.language();
                    let problems: String = error
                        .problems
                        .iter()
                        .map(|it| format!(" {}", it.line().get(language)))
                        .collect();
                    let (code, message, hint) = (&error.code, error.message(), error.hint());
                    terminal.text(msg!(
                        "cli.trigger_failed",
                        name,
                        code,
                        message,
                        problems,
                        hint,
                        run
                    ))
                }
            }
        }
        _ => return,
    };
    log(terminal, &line);
}

fn log(terminal: &Terminal, line: &str) {
    terminal.say([format!("{} {line}", local(&Timestamp::now().to_string()))]);
}

/// Ends at the next Ctrl-C, or when a service manager asks the program to end.
pub async fn signal() {
    tokio::select! {
        biased;
        () = terminal::interrupt() => {}
        () = tenon_platform::process::termination_signal() => {}
    }
}
