use serde_json::json;
use tenon_app::{AppError, NodeSummary};
use tenon_messages::msg;
use tenon_workflow::Language;

use crate::Cli;
use crate::args::Nodes;
use crate::outcome::Outcome;

impl Cli {
    pub async fn nodes(&self, command: Nodes) -> Result<Outcome, AppError> {
        match command {
            Nodes::List => Ok(listing(&self.app.catalog.list().await?, self.terminal.language())),
            Nodes::Search { words } => {
                let words = words.join(" ");
                let language = self.terminal.follow_language_of(&words);
                let found = self.app.catalog.search(words).await?;
                if found.is_empty() {
                    self.terminal.say([self.terminal.text(msg!("cli.no_node_matches"))]);
                }
                Ok(listing(&found, language))
            }
            Nodes::Show { id } => {
                Ok(Outcome::document(format!("{:#}", self.app.catalog.form(id).await?)))
            }
        }
    }
}

fn listing(nodes: &[NodeSummary], language: Language) -> Outcome {
    let width = nodes.iter().map(|node| node.id.len()).max().unwrap_or(0);
    let line =
        |node: &NodeSummary| format!("{:width$}  {}", node.id, node.description.get(language));
    Outcome::done(json!(nodes), nodes.iter().map(line))
}
