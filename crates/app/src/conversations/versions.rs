//! Keeps a conversation and its workflow's versions in step, whichever of them changed.

use tenon_store::{Definition, Registered};
use tenon_workflow::Canvas;

use super::Conversations;
use super::naming::files;
use super::record::Record;
use crate::error::AppError;
use crate::workflows::{LoadedWorkflow, Source};

impl Conversations {
    /// A version that was saved elsewhere: in the editor, by a restore or in another conversation.
    pub(super) async fn newer_version(
        &self,
        record: &Record,
    ) -> Result<Option<Registered>, AppError> {
        let latest = self.latest_version(record).await?;
        let newer = latest.filter(|it| Some(it.version) != record.known_version);
        Ok(newer.map(|Definition { id, version, .. }| Registered { id, version }))
    }

    /// Follows any newer version, and registers a finished session. Says whether the cards changed.
    pub(super) async fn synchronize(&self, record: &mut Record) -> Result<bool, AppError> {
        let catalog = &*self.registry;
        let shown = record.session.transcript().to_vec();
        if let Some(newer) = self.newer_version(record).await? {
            if record.registered.is_some() {
                record.session.mark_saved(catalog);
            }
            let source = Source::Definition { id: newer.id, version: Some(newer.version) };
            let text = self.workflows.load(source).await?.text;
            let canvas = Canvas::read(text.as_bytes(), catalog).map_err(AppError::internal)?;
            record.session.follow(&canvas, newer.version, catalog)?;
            record.known_version = Some(newer.version);
            record.registered = record.session.is_finished().then_some(newer);
        }
        let has_followed = record.session.transcript() != shown;
        if record.awaits_registering(catalog) {
            let new = self.register(record).await?;
            (record.row.definition_id, record.known_version) = (Some(new.id), Some(new.version));
            (record.registered, record.is_as_opened) = (Some(new), false);
            record.session.mark_saved(catalog);
        }
        Ok(has_followed)
    }

    /// Makes the session the next version of the conversation's definition, unless the latest has
    /// its steps. What is registered is the canvas text, once it has been read back as any file
    /// would be.
    async fn register(&self, record: &Record) -> Result<Registered, AppError> {
        let text = record.session.canvas(&*self.registry)?.write(&*self.registry);
        let LoadedWorkflow { text, workflow, .. } =
            LoadedWorkflow::read(text.as_bytes(), &self.registry)?;
        let latest = self.latest_version(record).await?;
        let old_name = latest.as_ref().map(|it| it.name.clone());
        if let Some(Definition { id, version, name, canvas, .. }) = latest
            && let Ok(LoadedWorkflow { workflow: saved, .. }) =
                LoadedWorkflow::read(canvas.as_bytes(), &self.registry)
            && record.session.stands_for(saved, name, &*self.registry)
        {
            return Ok(Registered { id, version });
        }
        let new = self.store.register(record.row.definition_id, &workflow.name, &text).await?;
        if old_name != Some(self.store.definition(new.id, None).await?.name) {
            self.workflows.make_name_unique(new.id, files(&record.session)).await?;
        }
        Ok(new)
    }

    async fn latest_version(&self, record: &Record) -> Result<Option<Definition>, AppError> {
        let Some(id) = record.row.definition_id else { return Ok(None) };
        Ok(Some(self.store.definition(id, None).await?).filter(|it| !it.is_deleted))
    }
}
