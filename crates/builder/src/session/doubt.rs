//! What the builder isn't sure of. It waits at the gate, also when all gates are accepted.

use serde::{Deserialize, Serialize};
use tenon_messages::msg;
use tenon_workflow::Label;
use ts_rs::TS;

use crate::{Difference, DifferenceKind, Finding, Selection, SettingChange, TrialFailure};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Doubt {
    pub question: Label,
    /// The other reading, which [`crate::Move::TakeOther`] puts in this one's place.
    #[ts(type = "unknown")]
    pub other: Option<Selection>,
}

impl Doubt {
    pub(crate) fn about(finding: &Finding) -> Self {
        let finding = finding.describe();
        let question = msg!("build.ask_about_finding", finding);
        Self { question, other: None }
    }

    pub(crate) fn about_failure(failure: &TrialFailure) -> Self {
        let zh = failure.zh.as_ref().map_or(&failure.message, |it| &it.message);
        let failure = Label::new(failure.message.clone(), zh.clone());
        Self { question: msg!("build.ask_about_failure", failure), other: None }
    }

    pub(crate) fn guess() -> Self {
        let question = msg!("build.ask_about_guess");
        Self { question, other: None }
    }

    /// `differences` lead from the reading on the card to the `other`.
    pub(crate) fn between(differences: &[Difference], other: Selection) -> Self {
        // A step that another one pushes along has a new id, and so looks removed and added.
        let is_renamed = |one: &Difference| {
            let kinds = differences.iter().filter(|it| it.title == one.title).map(|it| it.kind);
            kinds.eq([DifferenceKind::Removed, DifferenceKind::Added])
        };
        let mut telling: Vec<&Difference> =
            differences.iter().filter(|it| !is_renamed(it)).collect();
        if telling.is_empty() {
            telling.extend(differences);
        }
        let described = telling.into_iter().map(in_words);
        let reading = described.reduce(|first, next| msg!("build.reading_and", first, next));
        let question = msg!("build.ask_which_reading", reading = reading.unwrap_or_default());
        Self { question, other: Some(other) }
    }
}

fn in_words(difference: &Difference) -> Label {
    let setting = |SettingChange { name, before, after }: &SettingChange| {
        let new = after.clone().unwrap_or_else(|| Label::verbatim("–"));
        match before {
            None => msg!("build.reading_sets", name, new),
            Some(old) => msg!("build.reading_replaces", name, new, old),
        }
    };
    let title = &difference.title;
    let change = match difference.kind {
        DifferenceKind::Added => msg!("build.reading_adds", title),
        DifferenceKind::Removed => msg!("build.reading_removes", title),
        DifferenceKind::Changed => msg!("build.reading_changes", title),
        DifferenceKind::Moved => msg!("build.reading_moves", title),
    };
    if difference.settings.is_empty() {
        return change;
    }
    let settings = Label::list(difference.settings.iter().map(setting));
    msg!("build.reading_with_settings", change, settings)
}
