//! Editing a workflow by hand.
//!
//! A draft is the text of a canvas file whose steps may still have problems. An edit turns one
//! text into the next, so undoing is going back to an earlier text.

mod arranging;
mod candidates;
mod columns;
mod edit;
mod entries;
mod error;
mod inserting;
mod inspection;
mod keys;
mod lost_work;
mod places;
mod problems;
mod relinking;
mod sections;
mod watched_folder;

use std::path::PathBuf;

use serde::Serialize;
use tenon_workflow::{Canvas, Catalog, Diagram, Names, Spacing, Workflow};
use ts_rs::TS;

pub use self::candidates::{LinkCandidate, OperatorView, PointerUsage};
pub use self::columns::TableSource;
pub use self::edit::DraftEdit;
pub use self::entries::SettingEntry;
pub use self::error::EditError;
pub use self::inserting::NewStep;
pub use self::inspection::{Inspection, StepSection, StepSectionItem, StepSetting, TriggerSetting};
pub use self::keys::SettingKey;
pub use self::places::{DraftGap, DraftPlace};
pub use self::problems::DraftProblem;
pub use self::sections::StepSectionKind;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DraftView {
    /// What the other commands take.
    pub draft: String,
    pub name: String,
    pub diagram: Diagram,
    /// Every place where a step can be put, in reading order.
    pub gaps: Vec<DraftGap>,
    /// It can be saved when there are none.
    pub problems: Vec<DraftProblem>,
    /// The step to select after this edit.
    pub focus: Option<String>,
}

/// A workflow that is being edited, and that may still have problems.
pub struct Draft<'a> {
    workflow: Workflow,
    history: Option<serde_json::Value>,
    catalog: &'a dyn Catalog,
}

/// Gives the real location of a folder, however its path is spelled.
pub type Locate<'a> = &'a dyn Fn(&str) -> Option<PathBuf>;

impl<'a> Draft<'a> {
    /// A workflow without steps.
    pub fn new(name: String, catalog: &'a dyn Catalog) -> Self {
        Self { workflow: Workflow { name, ..Workflow::default() }, history: None, catalog }
    }

    /// `text` is a canvas file, or the `draft` of a [`DraftView`].
    pub fn read(text: &str, catalog: &'a dyn Catalog) -> Result<Self, EditError> {
        let Canvas { workflow, history } =
            Canvas::read_draft(text.as_bytes()).map_err(EditError::Unreadable)?;
        let mut draft = Self { workflow, history, catalog };
        draft.widen();
        Ok(draft)
    }

    pub fn edit(mut self, edit: DraftEdit, locate: Locate) -> Result<DraftView, EditError> {
        let trigger_before = self.workflow.trigger.clone();
        let focus = self.apply(edit)?;
        self.unify_watched_folder(locate);
        self.workflow.follow_mail_trigger(trigger_before, self.catalog);
        Ok(DraftView { focus, ..self.into_view() })
    }

    pub fn into_view(mut self) -> DraftView {
        let problems = self.problems();
        self.narrow();
        let diagram = Diagram::spaced(&self.workflow.figures(self.catalog), Spacing::ROOMY);
        let gaps = self.gaps(&diagram);
        let Self { workflow, history, catalog } = self;
        let name = workflow.name.clone();
        let draft = Canvas { workflow, history }.write(catalog);
        DraftView { draft, name, diagram, gaps, problems, focus: None }
    }

    fn names(&self) -> Names<'_> {
        Names::new(&self.workflow, self.catalog)
    }
}
