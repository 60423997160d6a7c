//! Keeps what each workflow has handled from one run to the next.

use std::sync::Arc;

use serde_json::json;
use sha2::{Digest, Sha256};
use tenon_engine::{Files, Note, Report, fingerprints_of_changes};
use tenon_messages::msg;
use tenon_store::{Registered, RunId};

use crate::app::blocking;
use crate::grants::Prepared;
use crate::runs::read_report;
use crate::{App, AppError};

impl App {
    /// Tells the run what earlier ones have handled, and gives the name that this is kept under.
    /// All versions of a definition share one. A canvas file is known by its name and its folder.
    ///
    /// A retry gets the list that the `retried` run had, since it finds the failed items in that.
    pub(crate) async fn recall_handled(
        &self,
        run: &mut Prepared,
        registered: Option<Registered>,
        retried: Option<RunId>,
    ) -> Result<String, AppError> {
        let owner = match registered {
            Some(Registered { id, .. }) => id.to_string(),
            None => {
                let known_by = json!([run.workflow.name, run.folder.to_string_lossy()]);
                format!("{:x}", Sha256::digest(known_by.to_string()))
            }
        };
        let stored = self.store.handled_items(&owner, retried).await?;
        run.handled = Arc::new(stored.into_iter().filter_map(|it| it.try_into().ok()).collect());
        Ok(owner)
    }

    /// Whether the run handled items, and changed no file.
    pub(crate) async fn only_handled_items(&self, run: RunId) -> Result<bool, AppError> {
        if !self.store.has_handled_items(run).await? {
            return Ok(false);
        }
        let stored = self.store.run(run).await?.report;
        Ok(stored.as_ref().map(read_report).transpose()?.is_some_and(|it| it.changes.is_empty()))
    }

    pub(crate) async fn keep_handled(
        &self,
        owner: &str,
        run: RunId,
        report: &mut Report,
    ) -> Result<(), AppError> {
        if report.handled.is_empty() {
            return Ok(());
        }
        let (folder, changes) = (self.store.run(run).await?.summary.folder, report.changes.clone());
        let mut handled =
            blocking(move || Ok(fingerprints_of_changes(&Files::new(&folder), &changes))).await?;
        handled.extend(&report.handled);
        self.store.add_handled_items(owner, run, &handled).await?;
        report.notes.push(handled_note(report.handled.len()));
        Ok(())
    }
}

fn handled_note(count: usize) -> Note {
    let message = match count {
        1 => msg!("run.handled.one", count),
        _ => msg!("run.handled", count),
    };
    Note { step: String::new(), code: "run.handled".into(), message, item: None, more: 0 }
}
