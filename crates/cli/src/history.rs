//! `tenon runs` and `tenon undo`.

use serde_json::json;
use tenon_app::AppError;
use tenon_engine::{Left, LeftBecause};
use tenon_store::{RunId, RunStatus, RunSummary, RunUndone};

use crate::outcome::Outcome;
use crate::{Cli, changes};

impl Cli {
    pub async fn runs(&self) -> Result<Outcome, AppError> {
        let runs = self.app.runs().await?;
        let line = |RunSummary { id, name, status, started_at, undone, .. }: &RunSummary| {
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
        };
        Ok(Outcome::done(json!(runs), runs.iter().map(line)))
    }

    pub async fn undo(&self, run: &str) -> Result<Outcome, AppError> {
        let run: RunId = run.parse()?;
        let language = self.terminal.speak_like(&self.app.past_run(run).await?.summary.name);
        let undone = self.app.undo(run).await?;
        let json = json!({ "run_id": run, "restored": undone.restored, "left": undone.left });
        let outcome = Outcome::done(json, changes::undone(&undone, language));
        let has_failed = |left: &Left| matches!(left.because, LeftBecause::Failed { .. });
        Ok(if undone.left.iter().any(has_failed) {
            let hint = "Mend the cause that is listed, and undo it again.";
            outcome.failing(AppError::new("undo.failed", "some files couldn't be put back", hint))
        } else {
            outcome
        })
    }

    pub async fn revoke(&self) -> Result<Outcome, AppError> {
        let count = self.app.revoke_grants().await?;
        let line =
            self.terminal.pick("Every workflow will ask again.", "每个工作流都会重新请求许可。");
        Ok(Outcome::done(json!({ "revoked": count }), [line.to_owned()]))
    }
}
