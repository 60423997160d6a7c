//! Keeps what each workflow has handled from one run to the next.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use sha2::{Digest, Sha256};
use tenon_engine::{Files, RunReport, StepNote, fingerprints_of_changes};
use tenon_messages::msg;
use tenon_store::{Registered, RunId};

use super::Runs;
use crate::error::AppError;
use crate::grants::PreparedRun;
use crate::jobs::blocking;

impl Runs {
    /// Tells the run what earlier ones have handled, and gives the name that this is kept under.
    /// All versions of a definition share one. A canvas file is known by its name and its folder.
    ///
    /// A retry gets the list that its `first_run` had, since it finds the failed items in that.
    pub(super) async fn recall_handled(
        &self,
        run: &mut PreparedRun,
        registered: Option<Registered>,
        first_run: Option<RunId>,
    ) -> Result<String, AppError> {
        let owner = match registered {
            Some(Registered { id, .. }) => id.to_string(),
            None => {
                let known_by = json!([run.workflow.name, run.folder.to_string_lossy()]);
                format!("{:x}", Sha256::digest(known_by.to_string()))
            }
        };
        let stored = self.store.handled_items(&owner, first_run).await?;
        run.handled = Arc::new(stored.into_iter().filter_map(|it| it.try_into().ok()).collect());
        Ok(owner)
    }

    /// A retry's items are kept with those of its `first_run`, since one undo forgets them all.
    pub(super) async fn keep_handled(
        &self,
        owner: &str,
        first_run: RunId,
        folder: &Path,
        report: &mut RunReport,
    ) -> Result<(), AppError> {
        if report.handled.is_empty() {
            return Ok(());
        }
        let (folder, changes) = (folder.to_owned(), report.changes.clone());
        let mut handled =
            blocking(move || Ok(fingerprints_of_changes(&Files::new(&folder), &changes))).await?;
        handled.extend(&report.handled);
        self.store.add_handled_items(owner, first_run, &handled).await?;
        report.notes.push(handled_note(report.handled.len()));
        Ok(())
    }
}

fn handled_note(count: usize) -> StepNote {
    let message = match count {
        1 => msg!("run.handled.one"),
        _ => msg!("run.handled", count),
    };
    StepNote { step: String::new(), code: "run.handled".into(), message, item: None, more: 0 }
}
