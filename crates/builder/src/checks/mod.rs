//! What code finds out about a stage's result, whichever model wrote it.

mod coverage;
mod difference;
mod effects;
mod files;
mod results;
mod trial;

use serde::{Deserialize, Serialize};
use tenon_workflow::Label;
use ts_rs::TS;

pub(crate) use self::coverage::Coverage;
pub use self::difference::{Difference, DifferenceKind, SettingChange, difference};
pub(crate) use self::effects::Effects;
pub(crate) use self::files::{missing_sources, slips};
pub(crate) use self::results::{inputs_in_use, unused_results};
pub use self::trial::{Failure, FileChange, Preview, Previewer, Trial, TrialEnd};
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
        let with = |nearest: &Option<String>, en: String, zh: String| match nearest {
            Some(name) => Label::new(
                format!("{en} The nearest is “{name}”."),
                format!("{zh}最接近的是“{name}”。"),
            ),
            None => Label::new(en, zh),
        };
        match self {
            Self::UnusedWords { words } => Label::new(
                format!("No step stands for “{words}”."),
                format!("没有步骤对应“{words}”。"),
            ),
            Self::UnusedPath { path: it } | Self::UnusedValue { value: it } => {
                Label::new(format!("No step uses “{it}”."), format!("没有步骤用到“{it}”。"))
            }
            Self::UnaskedStep { title: Label { en, zh }, .. } => Label::new(
                format!("Nobody asked for the step “{en}”."),
                format!("步骤“{zh}”不在需求之内。"),
            ),
            Self::UnusedResult { title: Label { en, zh }, .. } => Label::new(
                format!("No step uses the result of “{en}”."),
                format!("没有步骤用到“{zh}”的结果。"),
            ),
            Self::ImpossibleSchedule { words } => Label::new(
                format!(
                    "No schedule can keep to “{words}”, so that is left out. Give a gap that divides \
                     an hour or a day, such as 30 minutes, or a time on days of the week or month."
                ),
                format!(
                    "定时做不到“{words}”，因此没有采用。\
                     请改用能整除一小时或一天的间隔（如 30 分钟），或每天、每周、每月的某个时刻。"
                ),
            ),
            Self::MissingPath { path, nearest } => {
                with(nearest, format!("There is no “{path}”."), format!("找不到“{path}”。"))
            }
            Self::UnknownColumn { column, nearest, .. } => with(
                nearest,
                format!("The table has no column “{column}”."),
                format!("表格里没有“{column}”列。"),
            ),
            Self::UnwrittenTarget { path } => Label::new(
                format!("Nothing would be written to “{path}”."),
                format!("不会有任何内容写入“{path}”。"),
            ),
            Self::NothingChanged => Label::new(
                "On your files as they are now, it would change nothing.",
                "按你现在的文件，它不会产生任何改动。",
            ),
            Self::NoRows => Label::new(
                "On your files as they are now, the saved table would have no rows.",
                "按你现在的文件，保存的表格将没有任何数据行。",
            ),
            Self::FlowMended => Label::new(
                "The loops and conditions were changed to fit the nodes.",
                "为配合所选节点，循环和条件有所调整。",
            ),
        }
    }
}
