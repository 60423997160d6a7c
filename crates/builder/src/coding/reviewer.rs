use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tenon_agent::{AgentAnswer, AgentError, ReAct, Trace, parse};
use tenon_llm::Model;
use tenon_messages::msg;
use tenon_workflow::Language;
use ts_rs::TS;

use super::{Assignment, Round, shown};

const PROMPT: &str = include_str!("../../prompts/reviewer.md");

const NO_ISSUES: &str = "no issues";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Finding {
    pub problem: String,
    pub severity: Severity,
    /// In words, never code.
    pub suggestion: String,
    /// The Reviewer isn't sure that this is a fault.
    #[serde(default)]
    pub doubt: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "FindingSeverity")]
pub enum Severity {
    High,
    Medium,
    Low,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Review {
    findings: Vec<Finding>,
}

impl Finding {
    pub(super) fn as_line(&self) -> String {
        let severity = format!("{:?}", self.severity).to_lowercase();
        let doubt = if self.doubt { ", a doubt" } else { "" };
        format!("- ({severity}{doubt}) {} Suggestion: {}", self.problem, self.suggestion)
    }

    pub(super) fn of_failed_run(error: &str, language: Language) -> Self {
        let problem = msg!("build.fails_when_run", error);
        let suggestion = msg!("build.remove_cause_error");
        Self {
            problem: problem.get(language).to_owned(),
            severity: Severity::High,
            suggestion: suggestion.get(language).to_owned(),
            doubt: false,
        }
    }
}

/// The Reviewer sees no earlier round, so it reads all of the code anew.
pub(super) async fn review(
    assignment: &Assignment,
    round: &Round,
    model: &dyn Model,
    trace: &Trace,
) -> Result<Vec<Finding>, AgentError> {
    let run = match &round.run {
        Ok(result) => format!("It returned: {}", shown(result, model)),
        Err(error) => format!("It failed: {error}"),
    };
    let (request, input, code) = (&assignment.request, shown(&round.input, model), &round.code);
    let mut agent = ReAct::new(model, PROMPT);
    if model.profile().takes_grammar {
        agent = agent.schema(schema(round.run.is_ok()));
    }
    let brief = format!("Task: {request}\ninput = {input}\nCode: {code}\n{run}");
    let mut findings = agent.run(brief, trace, findings_in).await?;
    // The run is a fact, whatever the Reviewer makes of it.
    if let Err(error) = &round.run {
        findings.insert(0, Finding::of_failed_run(error, assignment.language));
    }
    Ok(findings)
}

fn findings_in(answer: AgentAnswer) -> Result<Vec<Finding>, String> {
    let words = answer.text().trim_matches(|c: char| !c.is_alphanumeric());
    if words.eq_ignore_ascii_case(NO_ISSUES) {
        return Ok(Vec::new());
    }
    let Review { findings } = parse(answer.text())?;
    for text in findings.iter().flat_map(|finding| [&finding.problem, &finding.suggestion]) {
        if text.trim().is_empty() {
            return Err("each finding needs its problem and a suggestion".into());
        }
        if holds_code(text) {
            return Err("you never write code. Say in words what to change".into());
        }
    }
    Ok(findings)
}

/// Naming an expression is no code, but a block or several statements are.
fn holds_code(text: &str) -> bool {
    let statements = text.lines().filter(|line| line.trim_end().ends_with([';', '{', '}']));
    text.contains("```") || statements.count() > 1
}

fn schema(has_run: bool) -> Json {
    let words = json!({ "type": "string", "minLength": 1, "maxLength": 160 });
    let finding = json!({
        "type": "object",
        "properties": {
            "problem": words,
            "severity": { "enum": ["high", "medium", "low"] },
            "suggestion": words,
            "doubt": { "type": "boolean" },
        },
        "required": ["problem", "severity", "suggestion", "doubt"],
    });
    let findings = json!({ "type": "array", "items": finding, "minItems": 1, "maxItems": 3 });
    let review = json!({ "type": "object", "properties": { "findings": findings }, "required": ["findings"] });
    if has_run { json!({ "anyOf": [{ "const": NO_ISSUES }, review] }) } else { review }
}
