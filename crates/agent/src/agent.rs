//! Agents as tools, so that a supervisor is only an agent whose tools are agents.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use tenon_llm::ToolSpec;

use crate::text::{clip, sentences};
use crate::{AgentError, SpanKind, Tool, Trace, parse, schema_of};

/// A longer answer is condensed, so that one agent can't fill its supervisor's context.
const LONG_ANSWER: usize = 1200;
const POINTS: usize = 6;
const POINT_CHARACTERS: usize = 200;

#[async_trait]
pub trait Agent: Send + Sync {
    fn name(&self) -> &str;

    /// A description of the agent, which is all that a supervisor knows of it.
    fn description(&self) -> &str;

    /// Whether any of its tools changes anything.
    fn writes(&self) -> bool;

    async fn run(&self, task: &str, trace: &Trace) -> Result<Outcome, AgentError>;
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outcome {
    pub answer: String,
    /// What its tools returned.
    pub evidence: Vec<String>,
}

/// An agent as a tool with one `task` argument. If it fails, the supervisor gets the error as the
/// tool's result.
pub struct AgentTool<A>(pub A);

#[derive(Deserialize, JsonSchema)]
struct Delegation {
    /// What to do, complete in itself.
    task: String,
}

#[async_trait]
impl<A: Agent> Tool for AgentTool<A> {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: self.0.name().to_owned(),
            description: self.0.description().to_owned(),
            parameters: schema_of::<Delegation>(),
        }
    }

    fn kind(&self) -> SpanKind {
        SpanKind::Agent
    }

    fn writes(&self) -> bool {
        self.0.writes()
    }

    async fn call(&self, arguments: &str, trace: &Trace) -> Result<String, String> {
        let Delegation { task } = parse(arguments)?;
        match self.0.run(&task, trace).await {
            Ok(outcome) if outcome.answer.chars().count() > LONG_ANSWER => Ok(outcome.digest()),
            Ok(outcome) => Ok(outcome.answer),
            Err(error) => Err(format!("{} failed: {error}", self.0.name())),
        }
    }
}

impl Outcome {
    /// A shortened answer: its opening, its conclusion and the sentences with figures, then the
    /// evidence.
    fn digest(&self) -> String {
        let sentences = sentences(&self.answer);
        let (summary, rest) = sentences.split_at(sentences.len().min(2));
        let mut places: Vec<usize> = (0..rest.len()).collect();
        places.sort_by_key(|&place| {
            (place + 1 < rest.len(), !rest[place].contains(|c: char| c.is_ascii_digit()))
        });
        places.truncate(POINTS);
        places.sort_unstable();
        let item = |text: &str| format!("\n- {}", clip(text, POINT_CHARACTERS));
        format!(
            "Summary: {}\nKey points:{}\nEvidence:{}",
            clip(&summary.join(" "), 2 * POINT_CHARACTERS),
            places.iter().map(|&place| item(rest[place])).collect::<String>(),
            self.evidence.iter().take(POINTS).map(|text| item(text)).collect::<String>(),
        )
    }
}
