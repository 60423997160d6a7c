//! What each stage proposes, and the checks that make it acceptable whichever model wrote it.

mod requirement;
mod restore;
mod selection;
mod skeleton;
mod value_source;
mod watching;

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use requirement::{Action, Requirement, Thing, ThingRole, Trait};
pub use restore::linked_plan;
pub(crate) use restore::stages_of;
pub use selection::{Details, Pick, Selection};
pub use skeleton::{Case, Skeleton, SkeletonBlock};
pub(crate) use value_source::ValueSource;

pub(crate) const MAX_ACTIONS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Requirement,
    Skeleton,
    Selection,
}

impl Stage {
    pub const ALL: [Stage; 3] = [Self::Requirement, Self::Skeleton, Self::Selection];

    /// Also the name of the stage's SubAgent.
    pub fn name(self) -> &'static str {
        match self {
            Self::Requirement => "requirement",
            Self::Skeleton => "skeleton",
            Self::Selection => "selection",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.name() == name)
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    pub fn previous(self) -> Option<Self> {
        (self as usize).checked_sub(1).map(|place| Self::ALL[place])
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
#[ts(rename = "StageOutput")]
#[expect(clippy::large_enum_variant, reason = "a session holds only three")]
pub enum Output {
    Requirement(Requirement),
    Skeleton(Skeleton),
    /// The window shows it enriched, as a diagram.
    Selection(#[ts(type = "unknown")] Selection),
    /// The stage can't go on without the user.
    Obstacle(Obstacle),
}

/// In the language of the request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Obstacle {
    Question(String),
    Declined(String),
}

impl Output {
    pub(crate) fn suits(&self, stage: Stage) -> bool {
        match self {
            Self::Requirement(_) => stage == Stage::Requirement,
            Self::Skeleton(_) => stage == Stage::Skeleton,
            Self::Selection(_) => stage == Stage::Selection,
            Self::Obstacle(_) => true,
        }
    }
}

/// Text without the letter case and spacing that a model doesn't keep when it quotes.
pub(crate) fn fold(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The parts of a quotation between its gaps.
pub(crate) fn pieces(words: &str) -> impl Iterator<Item = &str> {
    let pieces = words.split('…').flat_map(|piece| piece.split("..."));
    pieces.filter(|piece| !piece.trim().is_empty())
}

/// Whether a piece of a quotation holds `clause`, or lies in it.
pub(crate) fn overlaps(words: &str, clause: &str) -> bool {
    let clause = fold(clause);
    pieces(words).map(fold).any(|piece| clause.contains(&piece) || piece.contains(&clause))
}

/// Takes the first of `a1`, `a2` and so on that isn't taken.
fn free_id(prefix: &str, taken: &mut Vec<String>) -> String {
    let mut ids = (1..).map(|number: usize| format!("{prefix}{number}"));
    let id = ids.find(|id| !taken.contains(id)).expect("only so many are taken");
    taken.push(id.clone());
    id
}
