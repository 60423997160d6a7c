//! Prints the results of a stage's checks, under its card and in `build --json`.

use serde_json::{Value as Json, json};
use tenon_builder::{
    CodeReview, Difference, DifferenceKind, FileChange, SettingChange, StageRecord, Trial,
    TrialEnd, TrialResults, TrialSample,
};
use tenon_messages::msg;
use tenon_workflow::{Label, Language};

use crate::account::{indented, table};

pub fn add_to(json: &mut Json, stages: &[StageRecord]) {
    let Some(last) = stages.last() else { return };
    let mut findings = Vec::new();
    for finding in stages.iter().flat_map(|record| &record.findings) {
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    json["findings"] = json!(findings);
    let mut trial = last.trial.clone();
    // Thumbnails are for the window.
    if let Some(trial) = &mut trial {
        trial.results.samples.retain(|sample| !matches!(sample, TrialSample::Picture { .. }));
    }
    json["trial"] = json!(trial);
    json["reviews"] = json!(last.reviews);
    json["difference"] = json!(last.difference);
}

pub fn lines(record: &StageRecord, language: Language) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(differences) = record.difference.as_ref().filter(|it| !it.is_empty()) {
        lines.push(msg!("cli.differences").text(language));
        lines.extend(differences.iter().flat_map(|it| difference(it, language)));
    }
    lines.extend(record.context.iter().map(|it| crate::memory::cited(it, language)));
    lines.extend(record.reviews.iter().flat_map(|it| review(it, language)));
    lines.extend(record.trial.iter().flat_map(|it| trial(it, language)));
    lines.extend(record.findings.iter().map(|it| format!("! {}", it.describe().get(language))));
    lines.extend(record.doubt.iter().map(|it| format!("? {}", it.question.get(language))));
    lines.into_iter().map(|line| format!("  {line}")).collect()
}

fn difference(difference: &Difference, language: Language) -> Vec<String> {
    let kind = match difference.kind {
        DifferenceKind::Added => msg!("cli.step_added").text(language),
        DifferenceKind::Removed => msg!("cli.step_removed").text(language),
        DifferenceKind::Changed => msg!("cli.step_changed").text(language),
        DifferenceKind::Moved => msg!("cli.step_moved").text(language),
    };
    let text = |value: &Option<Label>| value.as_ref().map_or("–", |it| it.get(language)).to_owned();
    let setting = |SettingChange { name, before, after }: &SettingChange| match before {
        Some(_) => format!("    {}: {} → {}", name.get(language), text(before), text(after)),
        None => format!("    {}: {}", name.get(language), text(after)),
    };
    let heading = format!("  {kind}: {}", difference.title.get(language));
    [heading].into_iter().chain(difference.settings.iter().map(setting)).collect()
}

fn review(CodeReview { declaration, .. }: &CodeReview, language: Language) -> Vec<String> {
    let heading = msg!("cli.script").text(language);
    let risks = declaration.risks.iter().map(|risk| format!("  - {}", risk.problem));
    [heading + &declaration.summary].into_iter().chain(risks).collect()
}

fn trial(trial: &Trial, language: Language) -> Vec<String> {
    let verdict = match &trial.end {
        TrialEnd::Passed if trial.results.lines.iter().any(|line| line.is_warning) => {
            msg!("cli.trial_warns").text(language)
        }
        TrialEnd::Passed => msg!("cli.trial_passed").text(language),
        TrialEnd::Failed { failure } => {
            msg!("cli.trial_failed", failure = failure.explanation()).text(language)
        }
        TrialEnd::NeedsInputs => msg!("cli.trial_needs_inputs").text(language),
        TrialEnd::NeedsGrant { .. } => msg!("cli.trial_needs_grant").text(language),
        TrialEnd::TookTooLong => msg!("cli.trial_too_long").text(language),
    };
    let mut lines = vec![verdict];
    lines.extend(indented(results(&trial.results, language)));
    lines.extend(trial.notes.iter().map(|note| format!("  {}", note.get(language))));
    let change = |FileChange { kind, path, from }: &FileChange| match (kind.as_str(), from) {
        (_, Some(from)) => format!("  {} {from} → {path}", msg!("cli.would_move").text(language)),
        ("created", _) => format!("  {} {path}", msg!("cli.would_create").text(language)),
        ("replaced", _) => format!("  {} {path}", msg!("cli.would_replace").text(language)),
        _ => format!("  {} {path}", msg!("cli.would_delete").text(language)),
    };
    lines.extend(trial.changes.iter().map(change));
    let count = trial.change_count;
    if count > trial.changes.len() {
        lines.push(msg!("cli.changes_in_all", count).text(language));
    }
    lines
}

fn results(results: &TrialResults, language: Language) -> Vec<String> {
    let mut lines = Vec::new();
    for line in &results.lines {
        lines.push(format!(
            "{}{}",
            if line.is_warning { "! " } else { "" },
            line.text.get(language)
        ));
    }
    for step in &results.steps {
        lines.push(msg!("cli.named", name = step.title, value = step.counts).text(language));
    }
    for sample in &results.samples {
        match sample {
            TrialSample::Table { title, columns, rows, row_count, .. } => {
                let title = title.get(language);
                lines.push(msg!("cli.after", title).text(language));
                lines.extend(indented(table(columns, rows, *row_count, language)));
            }
            TrialSample::Text { title, text } => {
                lines.push(msg!("cli.heading", name = title).text(language));
                lines.extend(indented(text.lines()));
            }
            TrialSample::Picture { .. } => {}
        }
    }
    lines
}
