mod capable;
mod small;

use async_trait::async_trait;
use tenon_agent::AgentError;
use tenon_llm::Tier;

use super::{Bench, Brief, Card, Report, SubAgent};
use crate::Stage;

pub struct RequirementAgent;

#[async_trait]
impl SubAgent for RequirementAgent {
    fn card(&self) -> Card {
        Card {
            name: Stage::Requirement.name(),
            description: "Says what is to be done to which files: the objects and the actions.",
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
