//! What code found out about a stage's result: under its card, and in `build --json`.

use serde_json::{Value as Json, json};
use tenon_builder::{
    Difference, DifferenceKind, FileChange, Review, SettingChange, StageRecord, Trial, TrialEnd,
    TrialResults, TrialSample,
};
use tenon_workflow::{Label, Language};

use crate::account::{indented, table};
use crate::terminal::pick;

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
        lines.push(pick(language, "What is different:", "改动：").to_owned());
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
        DifferenceKind::Added => pick(language, "Added", "新增"),
        DifferenceKind::Removed => pick(language, "Removed", "删除"),
        DifferenceKind::Changed => pick(language, "Changed", "修改"),
        DifferenceKind::Moved => pick(language, "Moved", "移动"),
    };
    let text = |value: &Option<Label>| value.as_ref().map_or("–", |it| it.get(language)).to_owned();
    let setting = |SettingChange { name, before, after }: &SettingChange| match before {
        Some(_) => format!("    {}: {} → {}", name.get(language), text(before), text(after)),
        None => format!("    {}: {}", name.get(language), text(after)),
    };
    let heading = format!("  {kind}: {}", difference.title.get(language));
    [heading].into_iter().chain(difference.settings.iter().map(setting)).collect()
}

fn review(Review { declaration, .. }: &Review, language: Language) -> Vec<String> {
    let heading = pick(language, "The script: ", "脚本：").to_owned();
    let risks = declaration.risks.iter().map(|risk| format!("  - {}", risk.problem));
    [heading + &declaration.summary].into_iter().chain(risks).collect()
}

fn trial(trial: &Trial, language: Language) -> Vec<String> {
    let said = |english: &str, chinese: &str| pick(language, english, chinese).to_owned();
    let mut lines = vec![match &trial.end {
        TrialEnd::Passed if trial.results.lines.iter().any(|line| line.is_warning) => said(
            "Tried on your files, without changing them: it runs, but look at this.",
            "已用你的文件试运行（未改动文件）：能运行，但有需要留意的地方。",
        ),
        TrialEnd::Passed => said(
            "Tried on your files, without changing them: it works.",
            "已用你的文件试运行（未改动文件）：通过。",
        ),
        TrialEnd::Failed { failure } => {
            let start = said("! Tried on your files, it fails: ", "! 用你的文件试运行失败：");
            format!("{start}{}. {}", failure.message, failure.hint)
        }
        TrialEnd::NeedsInputs => {
            said("Not tried: it asks for values when it runs.", "未试运行：运行时需要填写输入。")
        }
        TrialEnd::NeedsGrant { .. } => said(
            "Tried up to the step that needs your permission.",
            "已试运行到需要你授权的步骤为止。",
        ),
        TrialEnd::TookTooLong => {
            said("Not tried to its end: it takes a while.", "耗时较长，未试运行完。")
        }
    }];
    lines.extend(indented(results(&trial.results, language)));
    lines.extend(trial.notes.iter().map(|note| format!("  {}", note.get(language))));
    let change = |FileChange { kind, path, from }: &FileChange| match (kind.as_str(), from) {
        (_, Some(from)) => format!("  {} {from} → {path}", said("Would move", "将移动")),
        ("created", _) => format!("  {} {path}", said("Would create", "将创建")),
        ("replaced", _) => format!("  {} {path}", said("Would replace", "将覆盖")),
        _ => format!("  {} {path}", said("Would delete", "将删除")),
    };
    lines.extend(trial.changes.iter().map(change));
    let count = trial.change_count;
    if count > trial.changes.len() {
        lines.push(pick(
            language,
            format!("  … {count} changes in all."),
            format!("  … 共 {count} 处改动。"),
        ));
    }
    lines
}

fn results(results: &TrialResults, language: Language) -> Vec<String> {
    let colon = pick(language, ": ", "：");
    let mut lines = Vec::new();
    for line in &results.lines {
        lines.push(format!(
            "{}{}",
            if line.is_warning { "! " } else { "" },
            line.text.get(language)
        ));
    }
    for step in &results.steps {
        lines.push(format!("{}{colon}{}", step.title.get(language), step.counts.get(language)));
    }
    for sample in &results.samples {
        match sample {
            TrialSample::Table { title, columns, rows, row_count, .. } => {
                let title = title.get(language);
                lines.push(pick(language, format!("After “{title}”:"), format!("“{title}”之后：")));
                lines.extend(indented(table(columns, rows, *row_count, language)));
            }
            TrialSample::Text { title, text } => {
                lines.push(format!("{}{}", title.get(language), colon.trim_end()));
                lines.extend(indented(text.lines()));
            }
            TrialSample::Picture { .. } => {}
        }
    }
    lines
}
