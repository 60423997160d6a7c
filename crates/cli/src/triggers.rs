//! `tenon trigger`: arms, disarms and lists the workflows that start by themselves.

use std::path::PathBuf;

use clap::Subcommand;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value as Json, json};
use tenon_app::{AppError, Armed, ArmedState, RunInputs, TriggerView};
use tenon_messages::msg;
use tenon_store::DefinitionId;

use crate::args::input;
use crate::outcome::Outcome;
use crate::{Cli, current_folder};

#[derive(Subcommand)]
pub enum Triggers {
    /// List the workflows that have a trigger, and how each stands
    List,
    /// Let a workflow start by itself, in the current folder
    Arm {
        /// The name or id of one of `tenon workflows`
        #[arg(value_name = "NAME|ID")]
        id: String,
        /// The value of one of the workflow's inputs
        #[arg(long = "input", value_name = "NAME=VALUE", value_parser = input)]
        inputs: Vec<(String, Json)>,
        /// A webhook's port. Without it, a free one
        #[arg(long)]
        port: Option<u16>,
        /// Allow what the workflow touches without being asked
        #[arg(long, short)]
        yes: bool,
    },
    /// Stop a workflow from starting by itself
    Disarm {
        #[arg(value_name = "NAME|ID")]
        id: String,
    },
    /// Show or choose whether Tenon starts with the computer while a trigger is armed
    Autostart {
        #[arg(value_parser = ["on", "off"])]
        choice: Option<String>,
    },
    /// Give a canvas file an id to arm it by. This arms nothing
    Import { file: PathBuf },
}

impl Cli {
    pub async fn triggers(&self, command: Triggers) -> Result<Outcome, AppError> {
        match command {
            Triggers::List => {
                let triggers = self.app.triggers.list().await?;
                let mut lines: Vec<_> = triggers.iter().flat_map(|it| self.standing(it)).collect();
                if lines.is_empty() {
                    lines.push(self.terminal.text(msg!("cli.no_workflow_trigger")));
                }
                Ok(Outcome::done(json!(triggers), lines))
            }
            Triggers::Arm { id, inputs, port, yes } => {
                self.arm(self.id_of(&id).await?, inputs.into_iter().collect(), port, yes).await
            }
            Triggers::Autostart { choice } => {
                if let Some(choice) = choice {
                    self.app.autostart.set(choice == "on").await?;
                }
                let is_on = self.app.autostart.is_on().await?;
                let line = match is_on {
                    true => self.terminal.text(msg!("cli.autostart_on")),
                    false => self.terminal.text(msg!("cli.autostart_off")),
                };
                Ok(Outcome::done(json!({ "autostart": is_on }), [line]))
            }
            Triggers::Disarm { id } => {
                let id = self.id_of(&id).await?;
                let was_armed = self.app.triggers.disarm(id).await?;
                let line = match was_armed {
                    true => self.terminal.text(msg!("cli.disarmed")),
                    false => self.terminal.text(msg!("cli.was_not_armed")),
                };
                Ok(Outcome::done(json!({ "id": id, "was_armed": was_armed }), [line]))
            }
            Triggers::Import { file } => {
                let id = self.app.workflows.import(file).await?.id;
                Ok(Outcome::done(json!({ "definition_id": id }), [id.to_string()]))
            }
        }
    }

    async fn arm(
        &self,
        id: DefinitionId,
        inputs: RunInputs,
        port: Option<u16>,
        yes: bool,
    ) -> Result<Outcome, AppError> {
        // The version that is armed is the one that was shown, even if another comes meanwhile.
        let definition = self.app.workflows.get(id, None).await?;
        let (version, folder) = (Some(definition.version), current_folder()?);
        self.terminal.follow_workflow_language(&definition.name);
        let review = self.app.triggers.review(id, version, folder.clone(), inputs.clone()).await?;
        self.consent(&review, yes).await?;
        let armed = self.app.triggers.arm(id, version, folder, inputs, port).await?;
        let Armed { trigger, token } = &armed;
        let mut lines = self.standing(trigger);
        lines.extend(token.iter().map(|token| {
            let note = self.terminal.text(msg!("cli.webhook_header"));
            format!("  {note}: Authorization: Bearer {token}")
        }));
        Ok(Outcome::done(json!(armed), lines))
    }

    fn standing(&self, view: &TriggerView) -> Vec<String> {
        let TriggerView { id, name, version, latest_version, words, armed, .. } = view;
        let terminal = &self.terminal;
        let state = match armed {
            Some(_) => terminal.text(msg!("cli.armed")),
            None => terminal.text(msg!("cli.not_armed")),
        };
        let mut lines = vec![format!("{id}  {name}: {} ({state})", words.get(terminal.language()))];
        let Some(ArmedState { folder, next_time, url, last_run, problem, is_served, .. }) = armed
        else {
            return lines;
        };
        let facts = [
            (terminal.text(msg!("cli.folder")), Some(folder.display().to_string())),
            (terminal.text(msg!("cli.next")), next_time.as_deref().map(local)),
            ("POST".to_owned(), url.clone()),
            (
                terminal.text(msg!("cli.last_run")),
                last_run.as_ref().map(|run| format!("{} ({})", local(&run.started_at), run.id)),
            ),
            (
                terminal.text(msg!("cli.problem")),
                problem.as_ref().map(|it| terminal.text(it.explanation())),
            ),
        ];
        lines.extend(facts.into_iter().filter_map(|(name, it)| Some(format!("  {name}: {}", it?))));
        if latest_version > version {
            lines.push(terminal.text(msg!("cli.older_version_armed", version, latest_version)));
        }
        if !is_served {
            let note = terminal.text(msg!("cli.not_served"));
            lines.push(note);
        }
        lines
    }
}

/// On this computer's clock.
pub fn local(time: &str) -> String {
    let zoned = time.parse().map(|time: Timestamp| time.to_zoned_datetime(TimeZone::system()));
    zoned.map_or_else(|_| time.to_owned(), |zoned| zoned.strftime("%F %T").to_string())
}
