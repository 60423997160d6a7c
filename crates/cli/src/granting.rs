//! `tenon grant`: allows a workflow without running it, for an assistant or a team to run.

use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tenon_app::{AppError, RunInputs, Source};
use tenon_messages::msg;

use crate::args::{input, source};
use crate::outcome::Outcome;
use crate::{Cli, cards, current_folder};

#[derive(clap::Args)]
pub struct Grant {
    /// A workflow's name or id, a canvas file, or one of `tenon templates`
    #[arg(value_name = "NAME|ID|FILE|template:NAME", value_parser = source)]
    workflow: Source,
    /// The value of one of the workflow's inputs
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = input)]
    inputs: Vec<(String, Json)>,
    /// Where it will run, if not in the current folder
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Allow it without being asked
    #[arg(long, short)]
    yes: bool,
}

impl Cli {
    pub async fn grant(&self, grant: Grant) -> Result<Outcome, AppError> {
        let Grant { workflow: source, inputs, folder, yes } = grant;
        let source = self.find(source).await?;
        let workflow = self.app.workflows.check(source.clone()).await?;
        let language = self.terminal.follow_workflow_language(&workflow.name);
        let folder = folder.map_or_else(current_folder, Ok)?;
        let review = self.app.grants.review(source, folder, RunInputs::from_iter(inputs)).await?;
        self.terminal.say([workflow.name]);
        self.terminal.say(cards::steps(&workflow.diagram, language));
        self.consent(&review, yes).await?;
        let said = self.terminal.text(msg!("cli.allowed"));
        Ok(Outcome::done(json!({ "grant": review.grant }), [format!("{said} tenon revoke")]))
    }
}
