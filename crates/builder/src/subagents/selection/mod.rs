mod capable;
mod draft;
mod small;
mod tools;

use async_trait::async_trait;
use tenon_agent::AgentError;
use tenon_llm::Tier;

use super::{Bench, Brief, Card, Report, SubAgent};
use crate::Stage;

pub struct SelectionAgent;

#[async_trait]
impl SubAgent for SelectionAgent {
    fn card(&self) -> Card {
        Card {
            name: Stage::Selection.name(),
            description: "Chooses a node for each action, and its values.",
        }
    }

    async fn run(&self, brief: &Brief, bench: &Bench<'_>) -> Result<Report, AgentError> {
        let output = match bench.model.profile().tier {
            Tier::Small => small::run(brief, bench).await,
            Tier::Capable => capable::run(brief, bench).await,
        };
        Ok(Report::Stage(Box::new(output?)))
    }
}
