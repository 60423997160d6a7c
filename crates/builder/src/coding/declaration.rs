use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_workflow::{Label, Language};
use ts_rs::TS;

use super::{Finding, Round, Severity};

/// How a Coder and Reviewer loop ended. Code writes it from what happened, so it can't overstate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Declaration {
    pub verdict: Verdict,
    /// The versions of the code that were written.
    pub rounds: u32,
    /// What the Reviewer still holds against `code`.
    pub risks: Vec<Finding>,
    pub summary: String,
    /// The body of a function of `input`: the last version that ran, or else the last.
    pub code: String,
    /// What it was run on.
    pub input: Json,
    /// What it returned, or nothing if it failed.
    pub result: Option<Json>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CodingVerdict")]
pub enum Verdict {
    /// The code ran, and the Reviewer found no issues.
    Passed,
    Partial,
}

impl Declaration {
    pub(super) fn of(rounds: &[Round], language: Language) -> Option<Self> {
        let best = rounds.iter().rfind(|round| round.run.is_ok()).or(rounds.last())?;
        let risks = best.findings.clone().unwrap_or_else(|| match &best.run {
            Ok(_) => vec![unreviewed(language)],
            Err(error) => vec![Finding::of_failed_run(error, language)],
        });
        let (count, open) = (rounds.len(), risks.len());
        let summary = match (&best.run, open) {
            (Ok(_), 0) => Label::new(
                format!("The code ran, and the Reviewer found no issues in round {count}."),
                format!("代码已实际运行，第 {count} 轮审查未发现问题。"),
            ),
            (Ok(_), _) => Label::new(
                format!("The code ran, but round {count} ended with open findings: {open}."),
                format!("代码已实际运行，但第 {count} 轮结束时仍有 {open} 条意见未解决。"),
            ),
            (Err(_), _) => Label::new(
                format!("The code still failed to run in round {count}."),
                format!("到第 {count} 轮，代码仍然无法运行。"),
            ),
        };
        Some(Self {
            verdict: if risks.is_empty() { Verdict::Passed } else { Verdict::Partial },
            rounds: count as u32,
            risks,
            summary: summary.get(language).to_owned(),
            code: best.code.clone(),
            input: best.input.clone(),
            result: best.run.clone().ok(),
        })
    }
}

fn unreviewed(language: Language) -> Finding {
    let problem =
        Label::new("The Reviewer gave no usable review.", "审查员没有给出可用的审查意见。");
    let suggestion = Label::new("Check the result yourself.", "请自行核对结果。");
    Finding {
        problem: problem.get(language).to_owned(),
        severity: Severity::Medium,
        suggestion: suggestion.get(language).to_owned(),
        doubt: true,
    }
}
