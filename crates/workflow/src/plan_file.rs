//! A plan as a file, for workflows that are written by hand.

use std::borrow::Cow;

use serde::Deserialize;
use tenon_messages::msg;

use crate::canvas::decode;
use crate::form::as_schema;
use crate::{Arguments, Code, Field, Label, Plan, PlanStep, Problem, Problems, Trigger};

const VERSION: u64 = 1;

#[derive(Debug, Clone, PartialEq)]
pub struct PlanFile {
    pub plan: Plan,
    /// What a template shows in the gallery.
    pub title: Option<Label>,
    pub description: Option<Label>,
}

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "version")]
    _version: Option<u64>,
    name: String,
    title: Option<Label>,
    description: Option<Label>,
    trigger: Option<Trigger>,
    #[serde(default, with = "as_schema")]
    inputs: Vec<Field>,
    steps: Vec<PlanStep>,
    outputs: Option<Arguments>,
}

impl PlanFile {
    /// The text of a plan's file, whether that is JSON or the notation.
    pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Problems> {
        Ok(decode(bytes, "plan", damaged)?)
    }

    /// Checks only the file's format. [`crate::enrich`] checks its steps.
    pub fn read(bytes: &[u8]) -> Result<Self, Problems> {
        let text = Self::text(bytes)?;
        let header: Header =
            serde_json::from_str(&text).map_err(|error| damaged(msg!("plan.damaged", error)))?;
        if let Some(format) = header.format {
            let message = msg!("plan.other_format", format);
            let hint = msg!("plan.is_canvas.hint");
            return Err(Problem::new(Code::NotAPlan, message, hint).into());
        }
        if let Some(version) = header.version.filter(|&version| version > VERSION) {
            let message = msg!("workflow.format_version_newer", version, other_version = VERSION);
            return Err(Problem::new(Code::NewerFormat, message, msg!("hint.update_tenon")).into());
        }
        let Document { name, title, description, trigger, inputs, steps, outputs, .. } =
            serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text))
                .map_err(|error| damaged(msg!("plan.damaged_at", error)))?;
        Ok(Self { plan: Plan { name, trigger, inputs, steps, outputs }, title, description })
    }
}

fn damaged(message: Label) -> Problem {
    Problem::new(Code::NotAPlan, message, msg!("plan.damaged.hint"))
}
