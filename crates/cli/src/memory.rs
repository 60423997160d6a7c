//! `tenon memory` and `tenon skills`: what the builder knows besides the request.

use clap::Subcommand;
use serde_json::json;
use tenon_agent::ContextCitation;
use tenon_app::{AppError, ConversationView};
use tenon_builder::TranscriptEntry;
use tenon_messages::msg;
use tenon_store::RememberedFact;
use tenon_workflow::Language;

use crate::outcome::Outcome;
use crate::{Cli, current_folder};

#[derive(Subcommand)]
pub enum Memory {
    /// List the facts with their numbers, the newest first
    List,
    /// Remember a fact, such as "my invoices are in ~/bills"
    Add {
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// Delete a fact
    Forget { number: u32 },
}

impl Cli {
    pub async fn memory(&self, command: Memory) -> Result<Outcome, AppError> {
        match command {
            Memory::List => {
                let facts = self.app.facts.list().await?;
                if facts.is_empty() {
                    self.terminal.say([self.terminal.text(msg!("cli.nothing_remembered"))]);
                }
                Ok(Outcome::done(json!(facts), facts.iter().map(line)))
            }
            Memory::Add { words } => {
                let fact =
                    self.app.facts.remember(words.join(" "), Some(current_folder()?)).await?;
                Ok(Outcome::done(json!(fact), [line(&fact)]))
            }
            Memory::Forget { number } => {
                self.app.facts.forget(number).await?;
                let said = self.terminal.text(msg!("cli.forgotten"));
                Ok(Outcome::done(json!({ "forgotten": number }), [said]))
            }
        }
    }

    pub async fn skills(&self) -> Result<Outcome, AppError> {
        let list = self.app.skills.list().await?;
        self.terminal.say(list.problems.iter().flat_map(|it| self.terminal.describe(it)));
        let mut lines = Vec::new();
        for skill in &list.skills {
            let origin = if skill.built_in {
                self.terminal.text(msg!("cli.built_in"))
            } else {
                String::new()
            };
            lines.push(format!("{}{origin}  {}", skill.name, skill.description));
            lines.push(format!("  when: {}", skill.when.join(", ")));
        }
        let own = self.terminal.text(msg!("cli.own_skills_folder"));
        lines.push(format!("{own} {}", list.folder.display()));
        Ok(Outcome::done(json!(list), lines))
    }
}

/// The replies to show if the user only gave facts to remember, and no request.
pub fn only_remembered(view: &ConversationView) -> Option<Vec<String>> {
    let told = view.session.transcript().iter().filter_map(|entry| match entry {
        TranscriptEntry::Answer { text } => Some(text.clone()),
        _ => None,
    });
    Some(told.collect::<Vec<_>>()).filter(|it| !it.is_empty() && view.session.request().is_empty())
}

/// Names a fact or a skill that a stage used, for its card.
pub fn cited(ContextCitation { provider, title }: &ContextCitation, language: Language) -> String {
    let kind = match provider.as_str() {
        "skills" => msg!("cli.with_skill").text(language),
        _ => msg!("cli.from_memory").text(language),
    };
    format!("{kind}{title}")
}

fn line(fact: &RememberedFact) -> String {
    format!("{:>3}  {}", fact.id, fact.text)
}
