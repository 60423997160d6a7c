//! `tenon serve`: keeps the armed triggers working with no window, and logs to stderr.

use jiff::Timestamp;
use serde_json::json;
use tenon_app::{AppError, Event};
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
            served = self.app.serve(&stop) => served?,
        }
        log(&self.terminal, self.terminal.pick("Stopped.", "已停止。"));
        Ok(Outcome::done(json!({}), []))
    }
}

/// One line for each event of the triggers.
pub fn hear(terminal: &Terminal, event: &Event) {
    let line = match event {
        Event::Serving { here: true } => terminal
            .pick(
                "Serving the armed triggers. Ctrl-C stops.",
                "正在守候已启用的触发器，按 Ctrl-C 停止。",
            )
            .to_owned(),
        Event::Serving { here: false } => terminal
            .pick(
                "Another Tenon serves the triggers. This one takes over when it ends.",
                "另一个 Tenon 正在守候触发器，它退出后由这里接手。",
            )
            .to_owned(),
        Event::TriggerReady { name, .. } => format!("{name}: {}", terminal.pick("ready", "已就绪")),
        Event::Triggered { name, run, error, .. } => {
            let run = run.map(|run| format!(" ({run})")).unwrap_or_default();
            match error {
                None => format!("{name}: {}{run}", terminal.pick("done", "已完成")),
                Some(error) => {
                    let problems: String =
                        error.problems.iter().map(|it| format!(" {it}")).collect();
                    format!("{name}: error[{}]: {error}.{problems} {}{run}", error.code, error.hint)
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
        () = tenon_platform::process::asked_to_end() => {}
    }
}
