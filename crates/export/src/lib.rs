//! A workflow as n8n JSON, Dify DSL, Mermaid or SVG.
//!
//! What a format can't keep is said in a [`ExportNote`], or else the workflow is refused.

mod dify;
mod mermaid;
mod n8n;
mod reads;
mod settings;
mod svg;
mod term;

use serde::Serialize;
use tenon_messages::msg;
use tenon_workflow::{Label, Workflow};
use ts_rs::TS;

pub use dify::dify;
pub use mermaid::mermaid;
pub use n8n::n8n;
pub use svg::svg;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Export {
    pub text: String,
    pub notes: Vec<ExportNote>,
}

/// Something that the user has to set up or know before using the export.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct ExportNote {
    /// Stable, such as `calls_tenon`.
    pub code: String,
    /// The ids of the steps that it is about. None if it is about the whole workflow.
    pub steps: Vec<String>,
    pub text: Label,
}

#[derive(Default)]
struct Notes(Vec<ExportNote>);

impl Notes {
    fn of_disabled(workflow: &Workflow) -> Self {
        let mut notes = Self::default();
        for step in workflow.all_steps().into_iter().filter(|step| step.disabled) {
            notes.add("disabled_left_out", Some(&step.id), msg!("export.disabled_left_out"));
        }
        notes
    }

    /// The same words about several steps make one note.
    fn add(&mut self, code: &str, step: Option<&str>, text: Label) {
        let step = step.map(str::to_owned);
        match self.0.iter_mut().find(|note| note.text == text) {
            Some(note) => note.steps.extend(step),
            None => {
                self.0.push(ExportNote { code: code.to_owned(), steps: Vec::from_iter(step), text })
            }
        }
    }
}
