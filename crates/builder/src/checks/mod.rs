//! What code finds out about a stage's result, whichever model wrote it.

mod coverage;
mod difference;
mod effects;
mod files;
mod results;
mod trial;

use serde::{Deserialize, Serialize};
use tenon_messages::msg;
use tenon_workflow::Label;
use ts_rs::TS;

pub(crate) use self::coverage::Coverage;
pub use self::difference::{Difference, DifferenceKind, SettingChange, difference};
pub(crate) use self::effects::Effects;
pub(crate) use self::files::{missing_sources, slips};
pub(crate) use self::results::{inputs_in_use, unused_results};
pub use self::trial::{FileChange, Preview, Previewer, Trial, TrialEnd, TrialFailure};
pub use self::trial::{TrialLine, TrialResults, TrialSample, TrialStep};

/// Something that is valid, and may still not be what the user meant.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
#[ts(rename = "StageFinding")]
pub enum Finding {
    /// A part of the request that no action or step stands for.
    UnusedWords {
        words: String,
    },
    UnusedPath {
        path: String,
    },
    /// A number, or text in quotes.
    UnusedValue {
        value: String,
    },
    UnaskedStep {
        step: String,
        title: Label,
    },
    /// A step whose work no other step takes up.
    UnusedResult {
        step: String,
        title: Label,
    },
    /// Times that no trigger can keep, such as "every 45 minutes".
    ImpossibleSchedule {
        words: String,
    },
    MissingPath {
        path: String,
        nearest: Option<String>,
    },
    UnknownColumn {
        step: String,
        column: String,
        nearest: Option<String>,
    },
    /// The steps have other loops or conditions than the confirmed skeleton.
    FlowMended,
    /// In the trial, no file came to be at a place that the request names for its results.
    UnwrittenTarget {
        path: String,
    },
    /// In the trial, the steps that write or move files changed none.
    NothingChanged,
    /// In the trial, a table was saved that has no rows.
    NoRows,
}

impl Finding {
    /// Whether a model could do anything about it.
    pub(crate) fn is_mendable(&self) -> bool {
        !matches!(
            self,
            Self::FlowMended
                | Self::ImpossibleSchedule { .. }
                | Self::MissingPath { nearest: None, .. }
        )
    }

    /// Whether the plan is likely wrong, so that the user is asked if the finding stays.
    pub(crate) fn is_serious(&self) -> bool {
        match self {
            Self::UnusedPath { path } => crate::literals::extension(path).is_some(),
            Self::UnaskedStep { .. }
            | Self::UnusedResult { .. }
            | Self::UnwrittenTarget { .. }
            | Self::NothingChanged
            | Self::NoRows => true,
            _ => false,
        }
    }

    /// Whether it holds the user's own words against the result.
    pub(crate) fn is_about_words(&self) -> bool {
        matches!(
            self,
            Self::UnusedWords { .. } | Self::UnusedPath { .. } | Self::UnusedValue { .. }
        )
    }

    /// For a model, which knows a step by its id.
    pub(crate) fn describe_with_id(&self) -> String {
        match self {
            Self::UnaskedStep { step, title } => {
                format!("Nobody asked for the step “{}” ({step}).", title.en)
            }
            Self::UnusedResult { step, title } => {
                format!("No step uses the result of “{}” ({step}).", title.en)
            }
            Self::UnknownColumn { step, .. } => {
                self.describe().en.replacen("The table", &format!("The table of step {step}"), 1)
            }
            _ => self.describe().en,
        }
    }

    pub fn describe(&self) -> Label {
        let with = |nearest: &Option<String>, finding: Label| match nearest {
            Some(name) => msg!("build.nearest", finding, name),
            None => finding,
        };
        match self {
            Self::UnusedWords { words } => msg!("build.unused_words", words),
            Self::UnusedPath { path: it } | Self::UnusedValue { value: it } => {
                msg!("build.unused_value", it)
            }
            Self::UnaskedStep { title, .. } => msg!("build.unasked_step", title),
            Self::UnusedResult { title, .. } => msg!("build.unused_result", title),
            Self::ImpossibleSchedule { words } => msg!("build.impossible_schedule", words),
            Self::MissingPath { path, nearest } => with(nearest, msg!("build.missing_path", path)),
            Self::UnknownColumn { column, nearest, .. } => {
                with(nearest, msg!("build.unknown_column", column))
            }
            Self::UnwrittenTarget { path } => msg!("build.unwritten_target", path),
            Self::NothingChanged => msg!("build.nothing_changed"),
            Self::NoRows => msg!("build.no_rows"),
            Self::FlowMended => msg!("build.flow_mended"),
        }
    }
}
