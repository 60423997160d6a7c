//! What a stage is asked, in the one layout that requests and examples share.

use crate::recipes::Example;
use crate::{Brief, Disclosure, FileSummary};

#[derive(Default)]
pub(crate) struct Turn {
    /// What is known besides the request, such as nodes' signatures.
    pub reference: Vec<String>,
    pub files: Vec<String>,
    pub request: String,
    pub later: Vec<String>,
    /// The earlier stages' results, under a heading.
    pub given: Option<(&'static str, String)>,
    /// The answer that is to be changed.
    pub current: Option<String>,
    pub change: Option<String>,
}

impl Turn {
    pub(super) fn of(brief: &Brief) -> Self {
        let mut later: Vec<String> =
            brief.messages()[1..].iter().map(|it| format!("Then: {it}")).collect();
        if let Some(question) = &brief.question {
            later.insert(later.len().saturating_sub(1), format!("You asked: {question}"));
        }
        let change = brief.change().map(str::to_owned);
        later.truncate(later.len() - usize::from(change.is_some()));
        let notes = brief.context.to_json();
        let notes = (!brief.context.citations().is_empty()).then(|| format!("Context: {notes}"));
        Self {
            reference: Vec::from_iter(notes),
            request: brief.request.clone(),
            later,
            change,
            ..Self::default()
        }
    }

    /// `current` gives a turn's answer at this stage.
    pub(super) fn of_example(
        example: &Example,
        current: impl Fn(&Example) -> Option<String>,
    ) -> Self {
        let first = std::iter::successors(Some(example), |it| it.revises.as_deref());
        let before = example.revises.as_deref();
        Self {
            files: Self::structure(&example.files()),
            request: first.last().unwrap_or(example).recipe.request.clone(),
            current: before.and_then(current),
            change: before.map(|_| example.recipe.request.clone()),
            ..Self::default()
        }
    }

    pub(super) fn structure(files: &[(String, FileSummary)]) -> Vec<String> {
        let known = files.iter().filter(|(_, it)| it.exists || it.nearest.is_some());
        known.map(|(path, summary)| Disclosure::Structure.describe(path, summary)).collect()
    }

    pub fn text(self) -> String {
        let mut lines = self.reference;
        lines
            .extend((!self.files.is_empty()).then(|| format!("Files:\n{}", self.files.join("\n"))));
        lines.push(format!("Request: {}", self.request));
        lines.extend(self.later);
        lines.extend(self.current.map(|current| format!("Current:\n{}", current.trim_end())));
        lines.extend(self.change.map(|change| format!("Change: {change}")));
        lines.extend(self.given.map(|(heading, text)| format!("{heading}:\n{text}")));
        lines.join("\n")
    }
}

/// What an attempt goes back to its model with.
pub(super) fn objection(findings: &[crate::Finding], failure: Option<String>) -> String {
    let failure = failure.map(|failure| format!("On the user's files it fails: {failure}"));
    let faults = failure.into_iter().chain(findings.iter().map(crate::Finding::describe_with_id));
    format!(
        "{}\nMend what is really wrong, keep the rest, and answer again in full.",
        faults.collect::<Vec<_>>().join("\n")
    )
}
