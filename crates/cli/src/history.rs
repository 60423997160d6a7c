//! `tenon runs`, `tenon undo` and `tenon erase`.

use serde_json::json;
use tenon_app::AppError;
use tenon_engine::{Left, LeftBecause, UndoState};
use tenon_store::{RunId, RunStatus, RunSummary, RunUndone};

use crate::outcome::Outcome;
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
        let runs = self.app.runs().await?;
        Ok(Outcome::done(json!(runs), runs.iter().map(|run| self.run_line(run))))
    }

    pub fn run_line(&self, run: &RunSummary) -> String {
        let RunSummary { id, name, status, started_at, undone, .. } = run;
        let (en, zh) = match status {
            _ if *undone == Some(RunUndone::Wholly) => ("undone", "已撤销"),
            _ if *undone == Some(RunUndone::Partly) => ("part undone", "已部分撤销"),
            None => ("running", "运行中"),
            Some(RunStatus::Succeeded) => ("succeeded", "成功"),
            Some(RunStatus::Failed) => ("failed", "失败"),
            Some(RunStatus::Cancelled) => ("cancelled", "已停止"),
            Some(RunStatus::Interrupted) => ("interrupted", "被中断"),
        };
        format!("{id}  {started_at}  {:<11}  {name}", self.terminal.pick(en, zh))
    }

    pub async fn undo(&self, run: &str) -> Result<Outcome, AppError> {
        let run: RunId = run.parse()?;
        let before = self.app.past_run(run).await?;
        let language = self.terminal.speak_like(&before.summary.name);
        let undone = self.app.undo(run).await?;
        let json = json!({ "run_id": run, "restored": undone.restored, "left": undone.left });
        if let UndoState::Done | UndoState::Unavailable = before.undo {
            let hint = "The run changed no file, or has been undone already.";
            let error = AppError::new("undo.nothing", "there is nothing to undo", hint);
            return Ok(Outcome::done(json, []).failing(error));
        }
        let outcome = Outcome::done(json, changes::undone(&undone, language));
        let has_failed = |left: &Left| matches!(left.because, LeftBecause::Failed { .. });
        Ok(if undone.left.iter().any(has_failed) {
            let hint = "Mend the cause that is listed, and undo it again.";
            outcome.failing(AppError::new("undo.failed", "some files couldn't be put back", hint))
        } else if !undone.left.is_empty() {
            let hint = "They are listed, each with its reason. Once that is gone, undo it again.";
            outcome.failing(AppError::new("undo.incomplete", "some files were left alone", hint))
        } else {
            outcome
        })
    }

    pub async fn erase(&self, Erase { run_id, all, yes }: Erase) -> Result<Outcome, AppError> {
        let run: Option<RunId> = run_id.map(|id| id.parse()).transpose()?;
        let question = if all {
            self.terminal.pick(
                "Erase every run, conversation and chat? No run can be undone afterwards. [y/N]",
                "清除所有运行记录、对话和聊天吗？之后任何运行都无法撤销。[y/N]",
            )
        } else {
            self.terminal.pick(
                "Erase this run? It can't be undone afterwards. [y/N]",
                "清除这次运行的记录吗？之后它就无法撤销了。[y/N]",
            )
        };
        if !yes && !self.terminal.insists(question).await {
            let hint = "Answer y, or add --yes.";
            return Err(AppError::new("erase.unconfirmed", "nothing was erased", hint));
        }
        let count = match run {
            Some(run) => self.app.erase_run(run).await.map(|()| 1)?,
            None => self.app.erase_history().await?,
        };
        let line = self.terminal.pick("Erased.", "已清除。");
        Ok(Outcome::done(json!({ "erased_runs": count }), [line.to_owned()]))
    }

    pub async fn revoke(&self) -> Result<Outcome, AppError> {
        let count = self.app.revoke_grants().await?;
        let line =
            self.terminal.pick("Every workflow will ask again.", "每个工作流都会重新请求许可。");
        Ok(Outcome::done(json!({ "revoked": count }), [line.to_owned()]))
    }
}
