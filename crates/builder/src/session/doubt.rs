//! What the builder isn't sure of. It waits at the gate, also when all gates are accepted.

use serde::{Deserialize, Serialize};
use tenon_messages::msg;
use tenon_workflow::{Label, Language};
use ts_rs::TS;

use crate::{Difference, DifferenceKind, Failure, Finding, Selection, SettingChange};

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

    pub(crate) fn about_failure(failure: &Failure) -> Self {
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
        let list = |language, separator| {
            telling.iter().map(|it| in_words(it, language)).collect::<Vec<_>>().join(separator)
        };
        let question = Label::new(
            format!(
                "This can be read in two ways: as shown, or {}. Which did you mean?",
                list(Language::En, "; ")
            ),
            format!(
                "这句话有两种理解：一种如上所示，另一种是{}。你指的是哪一种？",
                list(Language::Zh, "；")
            ),
        );
        Self { question, other: Some(other) }
    }
}

fn in_words(difference: &Difference, language: Language) -> String {
    let text = |value: &Option<Label>| value.as_ref().map_or("–", |it| it.get(language)).to_owned();
    let setting = |SettingChange { name, before, after }: &SettingChange| {
        let (name, new, old) = (name.get(language), text(after), text(before));
        match (before, language) {
            (None, _) => format!("{name}: {new}"),
            (_, Language::En) => format!("{name}: {new} in place of {old}"),
            (_, Language::Zh) => format!("{name}：{new}，而不是 {old}"),
        }
    };
    let settings: Vec<String> = difference.settings.iter().map(setting).collect();
    let settings =
        if settings.is_empty() { String::new() } else { format!(" ({})", settings.join(", ")) };
    let title = difference.title.get(language);
    let (en, zh) = match difference.kind {
        DifferenceKind::Added => (format!("with “{title}”"), format!("加上“{title}”")),
        DifferenceKind::Removed => (format!("without “{title}”"), format!("去掉“{title}”")),
        DifferenceKind::Changed => (format!("with “{title}” changed"), format!("改动“{title}”")),
        DifferenceKind::Moved => (format!("with “{title}” moved"), format!("移动“{title}”")),
    };
    format!("{}{settings}", Label::new(en, zh).get(language))
}
