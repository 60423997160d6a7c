//! `tenon runs`, `tenon undo` and `tenon erase`.

use serde_json::json;
use tenon_app::{AppError, app_error};
use tenon_engine::{SkipReason, SkippedFile, UndoState};
use tenon_messages::msg;
use tenon_store::{RunId, RunStatus, RunSummary, RunUndone};

use crate::outcome::Outcome;
use crate::triggers::local;
use crate::{Cli, changes};

#[derive(clap::Args)]
pub struct Erase {
    #[arg(required_unless_present = "all")]
    run_id: Option<String>,
    /// Erase every run, conversation and chat. Workflows and settings stay
    #[arg(long, conflicts_with = "run_id")]
    all: bool,
    /// Don't ask first
    #[arg(long, short)]
    yes: bool,
}

impl Cli {
    pub async fn runs(&self) -> Result<Outcome, AppError> {
        let runs = self.app.history.list().await?;
        Ok(Outcome::done(json!(runs), runs.iter().map(|run| self.run_line(run))))
    }

    pub fn run_line(&self, run: &RunSummary) -> String {
        let RunSummary { id, name, status, started_at, undone, .. } = run;
        let status = match status {
            _ if *undone == Some(RunUndone::Wholly) => msg!("cli.undone"),
            _ if *undone == Some(RunUndone::Partly) => msg!("cli.part_undone"),
            None => msg!("cli.running"),
            Some(RunStatus::Succeeded) => msg!("cli.succeeded"),
            Some(RunStatus::Failed) => msg!("cli.failed"),
            Some(RunStatus::Cancelled) => msg!("cli.cancelled"),
            Some(RunStatus::Interrupted) => msg!("cli.interrupted"),
        };
        format!("{id}  {}  {:<11}  {name}", local(started_at), self.terminal.text(status))
    }

    pub async fn undo(&self, run: &str) -> Result<Outcome, AppError> {
        let run: RunId = run.parse()?;
        let before = self.app.history.get(run).await?;
        let language = self.terminal.follow_workflow_language(&before.summary.name);
        let undone = self.app.history.undo(run).await?;
        let json = json!({ "run_id": run, "restored": undone.restored, "left": undone.left });
        if let UndoState::Done | UndoState::Unavailable = before.undo {
            let error = app_error!("undo.nothing");
            return Ok(Outcome::done(json, []).failing(error));
        }
        let outcome = Outcome::done(json, changes::undone(&undone, language));
        let has_failed = |left: &SkippedFile| matches!(left.because, SkipReason::Failed { .. });
        Ok(if undone.left.iter().any(has_failed) {
            outcome.failing(app_error!("undo.failed"))
        } else if !undone.left.is_empty() {
            outcome.failing(app_error!("undo.incomplete"))
        } else {
            outcome
        })
    }

    pub async fn erase(&self, Erase { run_id, all, yes }: Erase) -> Result<Outcome, AppError> {
        let run: Option<RunId> = run_id.map(|id| id.parse()).transpose()?;
        let question = if all {
            self.terminal.text(msg!("cli.ask_to_erase_all"))
        } else {
            self.terminal.text(msg!("cli.ask_to_erase_run"))
        };
        if !yes && !self.terminal.ask_default_no(&question).await {
            return Err(app_error!("erase.unconfirmed"));
        }
        let count = match run {
            Some(run) => self.app.runs.erase(run).await.map(|()| 1)?,
            None => self.app.erase_history().await?,
        };
        let line = self.terminal.text(msg!("cli.erased"));
        Ok(Outcome::done(json!({ "erased_runs": count }), [line]))
    }

    pub async fn revoke(&self) -> Result<Outcome, AppError> {
        let count = self.app.grants.revoke_all().await?;
        let line = self.terminal.text(msg!("cli.revoked"));
        Ok(Outcome::done(json!({ "revoked": count }), [line]))
    }
}
