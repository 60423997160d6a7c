//! The user's yes to what a run may touch. It holds for one version of a workflow and one set of
//! folders, hosts and programs.

mod permissions;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};
use tenon_engine::{CalledWorkflows, Checkpoint, Fingerprint, Grant, Inputs, MailboxUse, Registry};
use tenon_store::Store;
use tenon_workflow::{Canvas, Workflow};
use ts_rs::TS;

use self::permissions::permissions;
pub use self::permissions::{Permission, PermissionKind, command_line};
use crate::app_error;
use crate::error::AppError;
use crate::inputs::{Bound, Replaced, RunInputs, bind};
use crate::mailboxes::Mailboxes;
use crate::models::Models;
use crate::paths::existing_folder;
use crate::resources::Resources;
use crate::secrets::Secrets;
use crate::workflows::{Source, Workflows};

/// What to show the user before a run.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Review {
    pub grant: Grant,
    /// The grant in plain words.
    pub permissions: Vec<Permission>,
    /// What the command `grant` takes.
    pub fingerprint: String,
    /// The user has allowed just this before, or there is nothing to allow.
    pub granted: bool,
    /// A preview changes nothing, so it needs the grant only if it sends data somewhere.
    pub preview_needs_grant: bool,
}

/// A run that is ready to start.
#[derive(Clone)]
pub(crate) struct PreparedRun {
    pub workflow: Workflow,
    pub folder: PathBuf,
    pub inputs: Inputs,
    /// The run calls these very versions, whatever is registered meanwhile.
    pub called: Arc<CalledWorkflows>,
    pub grant: Grant,
    /// For a retry.
    pub checkpoint: Option<Checkpoint>,
    /// Set if `workflow` has other paths than it was stored with.
    pub replaced: Option<Replaced>,
    /// The items that its earlier runs have handled.
    pub handled: Arc<HashSet<Fingerprint>>,
}

pub struct Grants {
    store: Store,
    registry: Arc<Registry>,
    secrets: Arc<Secrets>,
    models: Arc<Models>,
    mailboxes: Arc<Mailboxes>,
    workflows: Arc<Workflows>,
    /// Tenon's data folder, which is closed to workflows.
    home: PathBuf,
}

impl Grants {
    pub(crate) fn new(
        resources: &Resources,
        secrets: &Arc<Secrets>,
        models: &Arc<Models>,
        mailboxes: &Arc<Mailboxes>,
        workflows: &Arc<Workflows>,
    ) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            secrets: secrets.clone(),
            models: models.clone(),
            mailboxes: mailboxes.clone(),
            workflows: workflows.clone(),
            home: resources.environment.home.clone(),
        }
    }

    pub async fn review(
        &self,
        source: Source,
        folder: PathBuf,
        inputs: RunInputs,
    ) -> Result<Review, AppError> {
        let workflow = self.workflows.load(source).await?.workflow;
        self.review_of(&self.prepare(workflow, &folder, &inputs).await?).await
    }

    pub async fn grant(&self, fingerprint: String) -> Result<(), AppError> {
        Ok(self.store.grant(&fingerprint).await?)
    }

    pub async fn revoke_all(&self) -> Result<u64, AppError> {
        Ok(self.store.revoke_grants().await?)
    }

    pub(crate) async fn prepare(
        &self,
        workflow: Workflow,
        folder: &Path,
        inputs: &RunInputs,
    ) -> Result<PreparedRun, AppError> {
        self.secrets.refuse_in(inputs).await?;
        let folder = existing_folder(folder)?;
        let Bound { workflow, inputs, replaced } =
            bind(workflow, &*self.registry, &folder, inputs)?;
        let mut called = CalledWorkflows::new();
        loop {
            let widest = replaced.as_ref().map_or(&workflow, |it| &it.for_grant);
            let mut grant = Grant::derive(widest, &inputs, &folder, &*self.registry, &called);
            let Some(id) = grant.workflows.iter().find(|id| !called.contains_key(*id)) else {
                grant.close(&self.home, &folder);
                let (called, checkpoint, handled) = (called.into(), None, Arc::default());
                return Ok(PreparedRun {
                    workflow,
                    folder,
                    inputs,
                    called,
                    grant,
                    checkpoint,
                    replaced,
                    handled,
                });
            };
            called.insert(id.clone(), self.workflows.load(called_source(id)?).await?.workflow);
        }
    }

    pub(crate) async fn review_of(&self, run: &PreparedRun) -> Result<Review, AppError> {
        let model = if run.grant.model { self.models.choices().await?.model } else { None };
        let model_host = model.and_then(|model| Some(model.service()?.address().to_owned()));
        // A step that names no mailbox is granted the one that is first now.
        let mut grant = Grant { mailboxes: Default::default(), ..run.grant.clone() };
        for MailboxUse { account, action } in &run.grant.mailboxes {
            let account = self.mailboxes.account(Some(account)).await?.address;
            grant.mailboxes.insert(MailboxUse { account, action: *action });
        }
        let permissions = permissions(&grant, model_host.as_deref());
        let text = |workflow: &Workflow| {
            // A new name, such as a template's in another language, is no new version.
            let workflow = Workflow { name: String::new(), ..workflow.clone() };
            Canvas { workflow, history: None }.write(&*self.registry)
        };
        let called: Vec<_> = run.grant.workflows.iter().map(|id| text(&run.called[id])).collect();
        // The folder is part of the grant if a program runs in it, or if it is Tenon's data folder.
        let folder_counts = !run.grant.commands.is_empty() || run.grant.closed.is_none();
        let folder = folder_counts.then(|| run.folder.to_string_lossy());
        let stored = run.replaced.as_ref().map_or(&run.workflow, |it| &it.original);
        let whole = json!([text(stored), called, grant, model_host, folder]);
        let fingerprint = format!("{:x}", Sha256::digest(whole.to_string()));
        Ok(Review {
            granted: permissions.is_empty() || self.store.is_granted(&fingerprint).await?,
            preview_needs_grant: run.grant.preview_sends_data(),
            grant,
            permissions,
            fingerprint,
        })
    }

    pub(crate) async fn ensure_granted(&self, run: &PreparedRun) -> Result<(), AppError> {
        if self.review_of(run).await?.granted { Ok(()) } else { Err(AppError::grant_needed()) }
    }
}

impl AppError {
    pub fn grant_needed() -> Self {
        app_error!("grant.needed")
    }
}

fn called_source(id: &str) -> Result<Source, AppError> {
    Source::named(id).ok_or_else(|| app_error!("run.bad_value.not_id", id))
}
