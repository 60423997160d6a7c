//! `tenon run` and `tenon retry`: ask for the missing inputs and the grant, and print the result.

use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tenon_app::{AppError, Permission, RetryState, Review, RunInputs, RunView, Source, app_error};
use tenon_engine::{RunOutcome, RunReport, StepFailure, UndoState};
use tenon_messages::msg;
use tenon_workflow::{Field, Shape};

use crate::outcome::Outcome;
use crate::{Cli, account, current_folder};

impl Cli {
    pub async fn run(
        &self,
        source: Source,
        inputs: RunInputs,
        yes: bool,
    ) -> Result<Outcome, AppError> {
        let (inputs, review) = self.get_ready(&source, inputs, yes).await?;
        self.consent(&review, yes).await?;
        let run = self.interruptible(self.app.runs.run(source, current_folder()?, inputs)).await?;
        Ok(self.ended(run))
    }

    pub async fn retry(&self, run: &str) -> Result<Outcome, AppError> {
        let workflow = self.app.history.workflow(run.parse()?).await?;
        self.terminal.follow_workflow_language(&workflow.name);
        self.progress.expect_run(workflow.diagram);
        Ok(self.ended(self.interruptible(self.app.runs.retry(None, run.parse()?)).await?))
    }

    fn ended(&self, run: RunView) -> Outcome {
        let (id, next) = (run.summary.id, self.next_commands(&run));
        let report = run.report.expect("a run that has ended has a report");
        let mut lines = account::lines(&report, &run.account, false, self.terminal.language());
        lines.extend(next);
        let json = json!({
            "run_id": id,
            "account": run.account.lines,
            "can_retry": run.retry == RetryState::Ready,
        });
        outcome(json, report, lines)
    }

    fn next_commands(&self, run: &RunView) -> Vec<String> {
        let (id, language, mut lines) = (run.summary.id, self.terminal.language(), Vec::new());
        match &run.retry {
            RetryState::Ready => {
                let to_retry = self.terminal.text(msg!("cli.to_retry"));
                lines.push(format!("{to_retry} tenon retry {id}"));
            }
            RetryState::Blocked { reason } => lines.push(reason.get(language).to_owned()),
            RetryState::Unavailable => {}
        }
        if run.undo == UndoState::Ready {
            let to_undo = self.terminal.text(msg!("cli.to_undo"));
            lines.push(format!("{to_undo} tenon undo {id}"));
            if run.other_changes > 0 {
                lines.push(self.terminal.text(msg!("cli.undone_together")));
            }
        }
        lines
    }

    pub async fn preview(
        &self,
        source: Source,
        inputs: RunInputs,
        yes: bool,
    ) -> Result<Outcome, AppError> {
        let (inputs, review) = self.get_ready(&source, inputs, yes).await?;
        if review.preview_needs_grant {
            self.consent(&review, yes).await?;
        }
        let preview =
            self.interruptible(self.app.runs.preview(source, current_folder()?, inputs)).await?;
        let lines =
            account::lines(&preview.report, &preview.account, true, self.terminal.language());
        let json = json!({
            "run_id": preview.id,
            "preview": true,
            "account": preview.account.lines,
            "grant": review.grant,
            "withheld": preview.report.withheld,
        });
        Ok(outcome(json, preview.report, lines))
    }

    /// Adds inputs for the files and folders in `paths` to `inputs`.
    pub async fn with_files(
        &self,
        source: &Source,
        paths: Vec<PathBuf>,
        inputs: Vec<(String, Json)>,
    ) -> Result<RunInputs, AppError> {
        if paths.is_empty() {
            return Ok(inputs.into_iter().collect());
        }
        let placed =
            self.app.workflows.inputs_for_files(source.clone(), current_folder()?, paths).await?;
        if placed.is_guess || inputs.iter().any(|(name, _)| placed.inputs.contains_key(name)) {
            return Err(app_error!("run.bad_inputs.unclear_files"));
        }
        Ok(placed.inputs.into_iter().chain(inputs).collect())
    }

    /// The exit status is 0 even if the run failed.
    pub async fn show_run(&self, run: &str) -> Result<Outcome, AppError> {
        let run = self.app.history.get(run.parse()?).await?;
        let language = self.terminal.follow_workflow_language(&run.summary.name);
        let folder = run.summary.folder.display();
        let mut lines =
            vec![self.run_line(&run.summary), self.terminal.text(msg!("cli.in_folder", folder))];
        let given = run.inputs.as_object().into_iter().flatten();
        lines.extend(given.map(|(name, value)| format!("  --input {name}={}", plain(value))));
        let mut json = json!(run.summary);
        json["inputs"] = run.inputs.clone();
        json["undo"] = json!(run.undo);
        json["can_retry"] = json!(run.retry == RetryState::Ready);
        if let Some(report) = &run.report {
            lines.extend(account::lines(report, &run.account, false, language));
            let failure = report.failure.clone().map(step_error);
            lines.extend(failure.iter().map(|error| error.explanation().text(language)));
            json["failure"] = json!(failure);
            json["account"] = json!(run.account.lines);
            add_report(&mut json, report);
        }
        lines.extend(self.next_commands(&run));
        Ok(Outcome::done(json, lines))
    }

    /// Shows what isn't allowed yet, and asks. Only a typed yes counts.
    pub async fn consent(&self, review: &Review, yes: bool) -> Result<(), AppError> {
        if review.granted {
            return Ok(());
        }
        let (terminal, language) = (&self.terminal, self.terminal.language());
        let line = |Permission { text, lasting, .. }: &Permission| {
            let warning = terminal.text(msg!("cli.lasting"));
            format!("  - {}{}", text.get(language), if *lasting { warning.as_str() } else { "" })
        };
        terminal.say([terminal.text(msg!("cli.workflow_may"))]);
        terminal.say(review.permissions.iter().map(line));
        if yes || terminal.ask_default_no(&terminal.text(msg!("cli.ask_to_allow"))).await {
            return self.app.grants.grant(review.fingerprint.clone()).await;
        }
        Err(AppError::grant_needed().with_hint(msg!("cli.answer_yes")))
    }

    async fn get_ready(
        &self,
        source: &Source,
        mut inputs: RunInputs,
        yes: bool,
    ) -> Result<(RunInputs, Review), AppError> {
        let workflow = self.app.workflows.check(source.clone()).await?;
        self.terminal.follow_workflow_language(&workflow.name);
        let asked = workflow.inputs.iter().filter(|f| f.name != tenon_workflow::NEW_MAIL);
        let is_open = |field: &&Field| !field.is_named_path && !inputs.contains_key(&field.name);
        let open: Vec<_> = asked.filter(is_open).collect();
        if !yes && open.iter().any(|field| field.is_required()) {
            for field in open {
                let Some(value) = self.ask_for(field).await else {
                    return Err(unanswered(field));
                };
                inputs.insert(field.name.clone(), value);
            }
        }
        self.progress.expect_run(workflow.diagram);
        let review =
            self.app.grants.review(source.clone(), current_folder()?, inputs.clone()).await?;
        Ok((inputs, review))
    }

    async fn ask_for(&self, field: &Field) -> Option<Json> {
        let title = field.title.get(self.terminal.language());
        let mut question = format!("{title} ({})", field.name);
        if let Shape::Choice { options } = &field.shape {
            let values: Vec<_> = options.iter().map(|option| option.value.as_str()).collect();
            question += &format!(": {}", values.join(" / "));
        }
        if let Some(default) = &field.default {
            question += &format!(" [{}]", plain(default));
        } else if field.optional {
            question += &self.terminal.text(msg!("cli.optional_mark"));
        }
        loop {
            let line = self.terminal.ask(&question).await?;
            let value = match (line.as_str(), &field.shape) {
                ("", _) => Json::Null,
                (path, Shape::File { .. } | Shape::Folder { .. }) => unquoted(path).into(),
                (text, _) => text.into(),
            };
            match field.coerce(&value) {
                Ok(_) => return Some(value),
                Err(why) => {
                    self.terminal.say([self.terminal.text(msg!("cli.bad_answer", title, why))])
                }
            }
        }
    }
}

/// Adds the fields that runs and previews have in common to `json`.
fn outcome(mut json: Json, report: RunReport, lines: Vec<String>) -> Outcome {
    add_report(&mut json, &report);
    let outcome = Outcome::done(json, lines);
    match (report.status, report.failure) {
        (RunOutcome::Succeeded, _) => outcome,
        (_, Some(failure)) => outcome.failing(step_error(failure)),
        (_, None) => outcome.failing(app_error!("run.cancelled.preview")),
    }
}

fn add_report(json: &mut Json, report: &RunReport) {
    json["status"] = json!(report.status);
    json["outputs"] = json!(report.outputs);
    json["changes"] = json!(report.changes);
    json["notes"] = json!(report.notes);
    json["milliseconds"] = json!(report.milliseconds);
}

fn unanswered(field: &Field) -> AppError {
    app_error!("run.bad_inputs.missing", name = field.name)
}

pub fn step_error(StepFailure { step, item, fault }: StepFailure) -> AppError {
    let message = match (step, item) {
        (Some(step), Some(item)) => {
            msg!("cli.in_step_at_item", message = fault.message(), step, item)
        }
        (Some(step), None) => msg!("cli.in_step", message = fault.message(), step),
        (None, _) => fault.message(),
    };
    fault.with_message(message).into()
}

/// A terminal puts quotes around a file that is dragged into it.
fn unquoted(path: &str) -> &str {
    let inside = |quote| path.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(path)
}

pub fn plain(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
