use serde_json::json;
use tenon_app::{AppError, TemplateView};
use tenon_messages::msg;

use crate::Cli;
use crate::outcome::Outcome;

impl Cli {
    pub async fn templates(&self) -> Result<Outcome, AppError> {
        let templates = self.app.workflows.templates().await?;
        let width = templates.iter().map(|template| template.name.len()).max().unwrap_or(0);
        let line = |TemplateView { name, description, .. }: &TemplateView| {
            format!("{name:width$}  {}", description.get(self.terminal.language()))
        };
        self.terminal.say([self.terminal.text(msg!("cli.how_to_run_template"))]);
        Ok(Outcome::done(json!(templates), templates.iter().map(line)))
    }
}
