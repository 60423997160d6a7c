//! The conversation as it is shown.

use serde::{Deserialize, Serialize};
use tenon_messages::Translation;
use tenon_workflow::Label;
use ts_rs::TS;

use crate::Stage;

/// One item of the conversation as it is shown.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TranscriptEntry {
    User {
        text: String,
    },
    Answer {
        text: String,
    },
    /// The place of a stage's card. A stage has at most one.
    Card {
        stage: Stage,
    },
    Notice {
        notice: Notice,
    },
    Failure {
        code: String,
        message: String,
        hint: String,
        /// The message and the hint in Chinese.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        zh: Option<Box<Translation>>,
    },
}

/// Said by code, from what really happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Notice {
    WentBack {
        stage: Stage,
    },
    /// An adjustment gave the same result again.
    Unchanged {
        stage: Stage,
    },
    /// The message was neither a confirmation, a change nor a step back.
    NotUnderstood,
    /// The request asks for a start by itself that no trigger was found for.
    StartsByHand,
    /// The workflow has a trigger, which does nothing until the user arms it.
    NeedsArming,
    Cancelled,
    Undone,
    Redone,
    /// The user asked to go back, and there is nothing before.
    NothingEarlier,
    /// A correction has changed a stage, and the later ones will be made again.
    CardsSetAside,
    /// A correction was refused, and the cards stand as they were.
    ChangeDeclined,
    /// The user gave up work that had failed, was stopped or had met a question.
    ChangeDropped,
    /// The model went back to an earlier value, and code put the user's in again.
    ValueKept {
        setting: Label,
        value: Label,
    },
    /// The user asked for another value in place of theirs, and the model chose `now`.
    ValueChanged {
        setting: Label,
        value: Label,
        now: Label,
    },
    /// A value that the user had set is another `now`, though they didn't ask for that.
    ValueReplaced {
        setting: Label,
        value: Label,
        now: Label,
    },
    /// A value that the user had set went with its step or its card.
    ValueDropped {
        setting: Label,
        value: Label,
    },
    StepRemoved {
        title: Label,
    },
    /// The workflow was changed elsewhere, and the cards now have that version.
    NewerVersion {
        version: u32,
    },
    /// The cards had unsaved changes when a newer version came. Only their values carry over.
    ChangesSetAside,
}
