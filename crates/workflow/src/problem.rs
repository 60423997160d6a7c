use std::fmt;

use serde::{Deserialize, Serialize};
use tenon_messages::{Translation, impl_explanation, msg};
use thiserror::Error;
use ts_rs::TS;

use crate::Label;

/// One thing that is wrong with a plan, a workflow or a canvas, for people and models alike.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub code: Code,
    pub step: Option<String>,
    pub field: Option<String>,
    pub message: String,
    pub hint: String,
    /// The message and the hint in Chinese.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub zh: Option<Box<Translation>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    NotACanvas,
    NotAPlan,
    NewerFormat,
    NotATree,
    TooLarge,
    Empty,
    BadId,
    DuplicateId,
    UnknownNode,
    UnknownInput,
    MissingInput,
    BadValue,
    BadReference,
    WrongType,
    BadFormula,
    BadBlock,
}

impl_explanation!(Problem);

impl Problem {
    pub fn new(code: Code, message: Label, hint: Label) -> Self {
        let (message, hint, zh) = Translation::split(message, hint);
        Self { code, step: None, field: None, message, hint, zh }
    }

    pub fn at(self, step: &str) -> Self {
        Self { step: Some(step.to_owned()), ..self }
    }

    pub fn in_field(self, field: &str) -> Self {
        Self { field: Some(field.to_owned()), ..self }
    }

    /// Its place, its message and its hint.
    pub fn line(&self) -> Label {
        let place: Vec<&str> = self.step.iter().chain(&self.field).map(String::as_str).collect();
        if place.is_empty() {
            return self.explanation();
        }
        msg!("problem.at", place = place.join("."), problem = self.explanation())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line().en)
    }
}

/// Every problem that was found; at least one.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("{}", self.lines().en)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn lines(&self) -> Label {
        Label::join(self.0.iter().map(Problem::line), "\n")
    }

    pub(crate) fn or_ok<T>(found: Vec<Problem>, value: T) -> Result<T, Self> {
        if found.is_empty() { Ok(value) } else { Err(Self(found)) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

/// The name in `known` that `wrong` is most likely a typo of.
pub fn closest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LIKELY: f64 = 0.7;
    const LONGEST_NAME: usize = 200;
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase());
    let scored = known.into_iter().map(|name| (likeness(name), name));
    scored.filter(|(score, _)| *score >= LIKELY).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, n)| n)
}

/// A hint that suggests the closest name, or else lists some of the options.
pub(crate) fn suggest(wrong: &str, known: &[&str]) -> Label {
    const SHOWN: usize = 12;
    match closest(wrong, known.iter().copied()) {
        Some(name) => msg!("workflow.did_you_mean", name),
        None if known.is_empty() => msg!("workflow.remove_it"),
        None => msg!("hint.use_one_of", known = known[..known.len().min(SHOWN)].join(", ")),
    }
}
