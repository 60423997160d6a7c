//! Serves one armed trigger: waits for it to fire, runs the workflow, and tells how that went.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::json;
use tenon_engine::RunOutcome;
use tenon_engine::triggers::{Call, Refusal, Timetable, TokenDigest, Webhook};
use tenon_messages::msg;
use tenon_platform::notify;
use tenon_store::{ArmedTrigger, DefinitionId, KnownFile};
use tenon_workflow::{Field, Language, Trigger};
use tokio_util::sync::CancellationToken;

use super::{Triggers, time, trigger_of, unusable};
use crate::app_error;
use crate::error::{AppError, remove_translations};
use crate::events::Event;
use crate::history::RunView;
use crate::inputs::{RunInputs, refuse_named_paths};
use crate::workflows::Source;

/// The clock is read this often, since a timer stands still while the computer sleeps.
pub(super) const TICK: Duration = Duration::from_millis(250);
/// The same failure is put on the desktop no more often than this.
const QUIET_TIME: Duration = Duration::from_secs(600);

pub(super) struct TriggerTask<'a> {
    pub triggers: &'a Triggers,
    pub armed: ArmedTrigger,
    name: String,
    /// Cancelled when no further run is to start.
    pub stop: CancellationToken,
    /// The code of the last notification, and its time.
    notified: Option<(String, Instant)>,
}

/// The run, if one started, and why it didn't end well.
pub(super) struct Fired {
    run: Option<RunView>,
    error: Option<AppError>,
}

impl<'a> TriggerTask<'a> {
    /// Ends on `stop`. If the trigger can't be served, that is reported once and tried again.
    pub async fn run(
        triggers: &'a Triggers,
        armed: ArmedTrigger,
        stop: CancellationToken,
    ) -> DefinitionId {
        let name = armed.definition_id.to_string();
        let mut task = Self { triggers, armed, name, stop, notified: None };
        let mut reported = None;
        while let Err(error) = task.serve().await {
            let (obstacle, wait) = (Some(json!(error)), retry_time(&error));
            if reported != obstacle || task.armed.obstacle.is_none() {
                (reported, task.armed.obstacle) = (obstacle.clone(), obstacle);
                // The error may be that the database can't be written.
                task.save(&[]).await.ok();
                task.report(None, Some(error)).await;
            }
            if !task.pause(wait).await {
                break;
            }
        }
        task.armed.definition_id
    }

    async fn serve(&mut self) -> Result<(), AppError> {
        let workflow = self.triggers.workflows.load(self.source()).await?.workflow;
        self.name.clone_from(&workflow.name);
        if self.armed.is_running {
            let error = app_error!("trigger.interrupted");
            self.finish(&Fired { run: None, error: Some(error) }).await?;
        }
        match trigger_of(&workflow)? {
            Trigger::Schedule(schedule) => {
                self.follow_schedule(&Timetable::new(schedule).map_err(unusable)?).await
            }
            Trigger::Mail(watched) => self.watch_mail(watched, &workflow).await,
            Trigger::Folder(watched) => self.watch_folder(watched, &workflow).await,
            Trigger::Webhook {} => {
                self.listen(&workflow.run_inputs(&*self.triggers.registry)).await
            }
        }
    }

    async fn follow_schedule(&mut self, timetable: &Timetable) -> Result<(), AppError> {
        self.report_ready().await?;
        let mut served = time(&self.armed.served_until)?;
        while self.pause(TICK).await {
            if timetable.take_due(&mut served, Timestamp::now()) {
                self.armed.served_until = served.to_string();
                self.fire(RunInputs::new(), &[]).await?;
            }
        }
        Ok(())
    }

    async fn listen(&mut self, fields: &[Field]) -> Result<(), AppError> {
        let address = self.armed.port.zip(self.armed.token_digest.clone());
        let (port, digest) = address.ok_or_else(|| AppError::internal("a webhook has no port"))?;
        let mut webhook = Webhook::open(port, TokenDigest(digest)).await?;
        self.report_ready().await?;
        while let Some(Call { inputs, answer }) =
            self.stop.run_until_cancelled(webhook.next_call()).await.flatten()
        {
            if let Err(error) = refuse_named_paths(fields, &inputs) {
                let mut body = json!({ "error": error });
                remove_translations(&mut body);
                answer.send(Err(Refusal::BadInputs(body))).ok();
                continue;
            }
            let Some(Fired { run, error }) = self.fire(inputs, &[]).await? else { break };
            let mut body = json!({});
            if let Some(RunView { summary, report: Some(report), .. }) = &run {
                body = json!({ "run_id": summary.id, "outputs": report.outputs, "changes": report.changes, "notes": report.notes });
            }
            let outcome = match error {
                None => Ok(body),
                Some(error) => {
                    body["error"] = json!(error);
                    remove_translations(&mut body);
                    Err(match error.code.as_str() {
                        "run.bad_inputs" => Refusal::BadInputs(body),
                        code if code.starts_with("grant.") => Refusal::NotGranted(body),
                        _ => Refusal::Failed(body),
                    })
                }
            };
            // The caller need not have waited.
            answer.send(outcome).ok();
        }
        Ok(())
    }

    /// Runs the workflow with `given` on top of the inputs that it was armed with. `None` if it is
    /// armed no more. That it fired is saved first, so that a kill can't make it fire twice.
    pub async fn fire(
        &mut self,
        given: RunInputs,
        files: &[KnownFile],
    ) -> Result<Option<Fired>, AppError> {
        if self.stop.is_cancelled() {
            return Ok(None);
        }
        let claim = ArmedTrigger { is_running: true, ..self.armed.clone() };
        if !self.triggers.store.save_trigger(&claim, files).await? {
            self.stop.cancel();
            return Ok(None);
        }
        let mut inputs = self.armed.inputs.as_object().cloned().unwrap_or_default();
        inputs.extend(given);
        let fired =
            match self.triggers.runs.run(self.source(), self.armed.folder.clone(), inputs).await {
                Ok(run) => Fired { error: failure(&run), run: Some(run) },
                Err(error) => Fired { run: None, error: Some(error) },
            };
        self.finish(&fired).await?;
        Ok(Some(fired))
    }

    async fn finish(&mut self, Fired { run, error }: &Fired) -> Result<(), AppError> {
        self.armed.is_running = false;
        self.armed.last_run = run.as_ref().map(|run| run.summary.id).or(self.armed.last_run);
        self.armed.failure = error.as_ref().map(|error| json!(error));
        let saved = self.save(&[]).await;
        self.report(run.as_ref(), error.clone()).await;
        saved
    }

    pub async fn report_ready(&mut self) -> Result<(), AppError> {
        if self.armed.obstacle.take().is_some() {
            self.save(&[]).await?;
        }
        self.triggers
            .events
            .emit(Event::TriggerReady { id: self.armed.definition_id, name: self.name.clone() });
        Ok(())
    }

    pub async fn save(&self, files: &[KnownFile]) -> Result<(), AppError> {
        if !self.triggers.store.save_trigger(&self.armed, files).await? {
            self.stop.cancel();
        }
        Ok(())
    }

    /// False if the task was stopped meanwhile.
    pub async fn pause(&self, time: Duration) -> bool {
        self.stop.run_until_cancelled(tokio::time::sleep(time)).await.is_some()
    }

    async fn report(&mut self, run: Option<&RunView>, error: Option<AppError>) {
        let (id, name) = (self.armed.definition_id, self.name.clone());
        let run = run.map(|run| run.summary.id);
        self.triggers.events.emit(Event::Triggered { id, name, run, error: error.clone() });
        let Some(error) = error else { return };
        let is_repeat =
            |(last, at): &(String, Instant)| *last == error.code && at.elapsed() < QUIET_TIME;
        if !self.notified.as_ref().is_some_and(is_repeat) {
            let chosen =
                self.triggers.settings.get().await.ok().and_then(|settings| settings.language);
            let language = chosen.unwrap_or_else(|| Language::of(&self.name));
            let title = msg!("trigger.failed", name = self.name);
            notify(title.get(language), error.explanation().get(language)).await;
            self.notified = Some((error.code, Instant::now()));
        }
    }

    fn source(&self) -> Source {
        Source::Definition { id: self.armed.definition_id, version: Some(self.armed.version) }
    }
}

/// Mail providers lock out a program that logs in too often, above all with a wrong password.
fn retry_time(obstacle: &AppError) -> Duration {
    Duration::from_secs(match obstacle.code.as_str() {
        "mail.login_failed" | "mail.sign_in_failed" => 600,
        code if code.starts_with("mail.") => 30,
        _ => 2,
    })
}

fn failure(run: &RunView) -> Option<AppError> {
    let report = run.report.as_ref().filter(|report| report.status != RunOutcome::Succeeded)?;
    Some(match &report.failure {
        Some(failure) => failure.fault.clone().into(),
        None => app_error!("run.cancelled.triggered"),
    })
}
