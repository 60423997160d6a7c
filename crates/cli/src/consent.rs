//! Whether an endpoint may see samples of the user's files: `tenon models samples`, and the
//! question before the first build.

use std::io::{self, IsTerminal};

use serde_json::json;
use tenon_app::{AppError, SampleConsent, app_error};
use tenon_messages::msg;
use tenon_workflow::Label;

use crate::Cli;
use crate::outcome::Outcome;
use crate::terminal::is_yes;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Choice {
    Allow,
    /// Names and structure only, which is the default
    Deny,
}

/// What allowing samples means, in several lines.
pub fn meaning() -> Label {
    msg!("cli.samples_meaning")
}

impl Cli {
    /// A choice is for the default model's endpoint, or the first that an agent uses.
    pub async fn samples(&self, choice: Option<Choice>) -> Result<Outcome, AppError> {
        let service = self.first_endpoint().await?.service();
        self.terminal.say(self.terminal.text(meaning()).lines());
        if let Some(choice) = choice {
            self.app.endpoints.set_sample_consent(service.clone(), choice == Choice::Allow).await?;
        }
        let consent = self.app.endpoints.sample_consent(service).await?;
        Ok(Outcome::done(json!(consent), [self.verdict(&consent)]))
    }

    /// Asks once for each endpoint, and only a person at a terminal: a program's lines of input
    /// are meant for the gates.
    pub async fn ask_about_samples(&self) -> Result<(), AppError> {
        if !io::stdin().is_terminal() {
            return Ok(());
        }
        // The build reports settings that can't be used.
        for endpoint in self.app.models.endpoints_in_use().await.unwrap_or_default() {
            let consent = self.app.endpoints.sample_consent(endpoint.service()).await;
            let Ok(SampleConsent { address, allowed: None, .. }) = consent else { continue };
            self.terminal.say(self.terminal.text(meaning()).lines());
            let question = self.terminal.text(msg!("cli.ask_about_samples", address));
            let Some(answer) = self.terminal.ask(&question).await else {
                return Err(app_error!("build.cancelled.nothing_sent"));
            };
            self.app.endpoints.set_sample_consent(endpoint.service(), is_yes(&answer)).await?;
        }
        Ok(())
    }

    fn verdict(
        &self,
        SampleConsent { address, allowed, from_environment }: &SampleConsent,
    ) -> String {
        let verdict = match allowed {
            Some(true) => self.terminal.text(msg!("cli.may_see_samples")),
            _ => self.terminal.text(msg!("cli.sees_names_structure")),
        };
        let source = if *from_environment { " (TENON_SAMPLES)" } else { "" };
        format!("{address} {verdict}{source}")
    }
}
