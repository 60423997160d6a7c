//! Editing a workflow by hand.
//!
//! A draft is the text of a canvas file whose steps may still have problems. Each command takes one
//! and keeps nothing, so undoing is going back to an earlier text.

mod arranging;
mod chains;
mod columns;
mod edit;
mod entries;
mod flaws;
mod inserting;
mod inspection;
mod keys;
mod lost_work;
mod offers;
mod places;
mod sections;
mod watching;

use serde::Serialize;
use tenon_messages::msg;
use tenon_store::DefinitionId;
use tenon_workflow::{Canvas, Catalog, Diagram, Names, Pointer, Spacing, Workflow};
use ts_rs::TS;

pub use self::edit::Edit;
pub use self::entries::Entry;
pub use self::flaws::Flaw;
pub use self::inserting::NewStep;
pub use self::inspection::{Inspection, Setting};
pub use self::keys::Key;
pub use self::offers::Offer;
pub use self::places::{Gap, Place};
pub use self::sections::SectionKind;
use crate::app::blocking;
use crate::definitions::Loaded;
use crate::{App, AppError, Source, app_error};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DraftView {
    /// What the other commands take.
    pub draft: String,
    pub name: String,
    pub diagram: Diagram,
    /// Every place where a step can be put, in reading order.
    pub gaps: Vec<Gap>,
    /// It can be saved when there are none.
    pub flaws: Vec<Flaw>,
    /// The step to select after this edit.
    pub focus: Option<String>,
}

struct Draft<'a> {
    workflow: Workflow,
    history: Option<serde_json::Value>,
    catalog: &'a dyn Catalog,
}

impl Draft<'_> {
    fn names(&self) -> Names<'_> {
        Names::new(&self.workflow, self.catalog)
    }

    fn into_view(mut self, focus: Option<String>) -> DraftView {
        let flaws = self.flaws();
        self.narrow();
        let diagram = Diagram::spaced(&self.workflow.figures(self.catalog), Spacing::ROOMY);
        let gaps = self.gaps(&diagram);
        let Self { workflow, history, catalog } = self;
        let name = workflow.name.clone();
        let draft = Canvas { workflow, history }.write(catalog);
        DraftView { draft, name, diagram, gaps, flaws, focus }
    }
}

impl App {
    pub async fn new_draft(&self, name: String) -> Result<DraftView, AppError> {
        let workflow = Workflow { name, ..Workflow::default() };
        Ok(Draft { workflow, history: None, catalog: &*self.registry }.into_view(None))
    }

    pub async fn open_draft(&self, id: DefinitionId) -> Result<DraftView, AppError> {
        let text = self.canvas(Source::Definition { id, version: None }).await?;
        self.with_draft(text, |draft| Ok(draft.into_view(None))).await
    }

    pub async fn edit_draft(&self, draft: String, edit: Edit) -> Result<DraftView, AppError> {
        // The window keeps an unsaved draft on disk.
        self.refuse_secrets(&edit).await?;
        let folder = self.environment.default_folder.clone();
        self.with_draft(draft, move |mut draft| {
            let before = draft.workflow.trigger.clone();
            let focus = draft.apply(edit)?;
            draft.unify_watched_folder(&folder);
            draft.workflow.follow_mail_trigger(before, draft.catalog);
            Ok(draft.into_view(focus))
        })
        .await
    }

    pub async fn inspect_draft(&self, draft: String, id: String) -> Result<Inspection, AppError> {
        self.with_draft(draft, move |draft| draft.inspect(&id)).await
    }

    pub async fn draft_offers(
        &self,
        draft: String,
        step: String,
        key: Key,
        compared_with: Option<Pointer>,
    ) -> Result<Vec<Offer>, AppError> {
        self.with_draft(draft, move |draft| draft.offers(&step, &key, compared_with.as_ref())).await
    }

    pub async fn save_draft(
        &self,
        draft: String,
        existing: Option<DefinitionId>,
    ) -> Result<DefinitionId, AppError> {
        if !self.with_draft(draft.clone(), |draft| Ok(draft.flaws().is_empty())).await? {
            return Err(app_error!("draft.unfinished"));
        }
        self.refuse_secrets(&draft).await?;
        let loaded = Loaded::read(draft.as_bytes(), &self.registry)?;
        Ok(self.register_loaded(existing, loaded).await?.id)
    }

    async fn with_draft<T: Send + 'static>(
        &self,
        text: String,
        work: impl FnOnce(Draft) -> Result<T, AppError> + Send + 'static,
    ) -> Result<T, AppError> {
        let registry = self.registry.clone();
        blocking(move || {
            let Canvas { workflow, history } =
                Canvas::read_draft(text.as_bytes()).map_err(|problems| {
                    let (message, hint) =
                        (msg!("editor.draft_unreadable"), msg!("editor.undo_last_change"));
                    AppError::new("draft.unreadable", message, hint).with_problems(problems)
                })?;
            let mut draft = Draft { workflow, history, catalog: &*registry };
            draft.widen();
            work(draft)
        })
        .await
    }
}

/// An edit names a step, a place or a setting that the draft doesn't have.
fn not_there() -> AppError {
    app_error!("draft.not_there")
}
