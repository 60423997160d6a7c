use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::{AgentAnswer, AgentError, ReAct, Trace, parse};
use tenon_llm::Model;

use super::{Assignment, Finding, Round, shown};

const PROMPT: &str = include_str!("../../prompts/coder.md");

const REVIEW_HEADING: &str = "Review, not new requirements. Fix these and change nothing else:";

#[derive(Deserialize)]
pub(super) struct Draft {
    /// An input to run the code on, where the assignment has none.
    pub example: Option<Json>,
    pub code: String,
}

pub(super) async fn write(
    assignment: &Assignment,
    previous: Option<&Round>,
    model: &dyn Model,
    trace: &Trace,
) -> Result<Draft, AgentError> {
    let mut lines = vec![format!("Task: {}", assignment.request)];
    let input = assignment.sample.as_ref().or(previous.map(|round| &round.input));
    lines.extend(input.map(|input| format!("input = {}", shown(input, model))));
    if let Some(Round { code, findings, .. }) = previous {
        lines.extend([format!("Your code: {code}"), REVIEW_HEADING.to_owned()]);
        lines.extend(findings.iter().flatten().map(Finding::as_line));
    }
    let mut agent = ReAct::new(model, PROMPT);
    if model.profile().takes_grammar {
        agent = agent.schema(schema(input.is_none()));
    }
    let accept = |answer: AgentAnswer| match parse::<Draft>(answer.text())? {
        draft if draft.code.trim().is_empty() => Err("`code` is empty".to_owned()),
        draft => Ok(draft),
    };
    agent.run(lines.join("\n"), trace, accept).await
}

fn schema(needs_example: bool) -> Json {
    let names = if needs_example { &["example", "code"][..] } else { &["code"] };
    let schema_of = |name| if name == "code" { json!({ "type": "string" }) } else { json!({}) };
    let properties: Json = names.iter().map(|&name| (name, schema_of(name))).collect();
    json!({ "type": "object", "properties": properties, "required": names })
}
