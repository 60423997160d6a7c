use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_messages::msg;
use tenon_workflow::Language;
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
            (Ok(_), 0) => msg!("build.code_passed", count),
            (Ok(_), _) => msg!("build.code_has_findings", count, open),
            (Err(_), _) => msg!("build.code_still_failed", count),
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
    let problem = msg!("build.unreviewed");
    let suggestion = msg!("build.check_result_yourself");
    Finding {
        problem: problem.get(language).to_owned(),
        severity: Severity::Medium,
        suggestion: suggestion.get(language).to_owned(),
        doubt: true,
    }
}
