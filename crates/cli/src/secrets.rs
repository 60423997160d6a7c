//! `tenon secrets`. A value comes from stdin, which keeps it out of the shell's history.

use std::io::{IsTerminal, Read, stdin};

use console::Term;
use serde_json::json;
use tenon_app::{AppError, app_error};
use tenon_messages::msg;

use crate::Cli;
use crate::args::Secrets;
use crate::outcome::Outcome;

const MAX_BYTES: usize = 16_384;

impl Cli {
    pub async fn secrets(&self, command: Secrets) -> Result<Outcome, AppError> {
        let (name, is_stored, said) = match command {
            Secrets::Set { name } => {
                let value = self.read_secret(&self.terminal.text(msg!("cli.paste_value")))?;
                self.app.secrets.set(name.clone(), value.into()).await?;
                (name, true, self.terminal.text(msg!("cli.secret_stored")))
            }
            Secrets::Remove { name } => {
                self.app.secrets.remove(name.clone()).await?;
                (name, false, self.terminal.text(msg!("cli.secret_removed")))
            }
        };
        Ok(Outcome::done(json!({ "name": name, "stored": is_stored }), [format!("{name} {said}")]))
    }

    pub fn read_secret(&self, prompt: &str) -> Result<String, AppError> {
        let mut value = String::new();
        let read = if stdin().is_terminal() {
            self.terminal.say([prompt]);
            Term::stderr().read_secure_line().map(|line| {
                value = line;
                value.len()
            })
        } else {
            stdin().take(MAX_BYTES as u64 + 1).read_to_string(&mut value)
        };
        if read.is_ok_and(|bytes| bytes <= MAX_BYTES) {
            return Ok(value);
        }
        Err(app_error!("secret.unreadable", limit = MAX_BYTES))
    }
}
