//! `tenon build`: opens a conversation, and tells how it ended.

use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tenon_app::{AppError, ConversationView, ExportFormat, Runnable, Source, app_error};
use tenon_builder::{Move, Notice, Obstacle, StageRecord, TranscriptEntry, TrialFailure};
use tenon_llm::Usage;
use tenon_messages::msg;
use tenon_workflow::Label;

use crate::args::Build;
use crate::gates::Dialogue;
use crate::outcome::Outcome;
use crate::{Cli, cards, checks, current_folder, memory};

impl Cli {
    /// Also gives the workflow, if one was built.
    pub async fn build(&self, build: Build) -> Result<(Outcome, Option<Source>), AppError> {
        let Build { request, resume, from, yes, out } = build;
        let view = match (resume, from.clone()) {
            (Some(id), _) => self.app.conversations.get(id).await?,
            (None, Some(source)) => {
                self.app.conversations.revise(source, Some(current_folder()?)).await?
            }
            (None, None) => self.app.conversations.create(Some(current_folder()?)).await?,
        };
        let before = view.definition.clone();
        self.progress.join(&view);
        let first = match request {
            Some(text) => Some(Move::Say { text }),
            None => (yes || view.session.pending().is_some()).then_some(Move::Resume),
        };
        let usage = Usage::default();
        let mut dialogue =
            Dialogue { view, usage, unattended: yes, accept_all: yes, last_error: None };
        let passed = self.pass_gates(&mut dialogue, first).await;

        let Dialogue { view, usage, last_error, .. } = dialogue;
        let mut json = json!({ "conversation_id": view.id, "usage": usage });
        let last = view.session.transcript().last();
        let answer = match last {
            Some(TranscriptEntry::Answer { text }) => Some(text),
            _ => None,
        };
        let is_answered = answer.is_some() && view.session.obstacle().is_none();
        let definition = match (passed, last_error) {
            (Ok(Some(_)), _)
                if last == Some(&TranscriptEntry::Notice { notice: Notice::NotUnderstood }) =>
            {
                return Ok((self.left(&view, json, None), None));
            }
            (Ok(Some(definition)), _) => definition,
            (Err(error), _) | (_, Some(error)) => {
                return Ok((self.left(&view, json, Some(error)), None));
            }
            (Ok(None), None) if view.session.is_finished() && is_answered => {
                (json["answer"], json["difference"]) = (json!(answer), json!([]));
                let title = &view.title;
                let unchanged = self.terminal.text(msg!("cli.unchanged", title));
                let outcome = Outcome::done(json, [unchanged]);
                return Ok((self.write_out(outcome, from.zip(out)).await, None));
            }
            (Ok(None), None) => {
                let Some(told) = memory::only_remembered(&view) else {
                    return Ok((self.left(&view, json, None), None));
                };
                json["answer"] = json!(told.join("\n"));
                let built = self.terminal.text(msg!("cli.nothing_built"));
                return Ok((Outcome::done(json, [built]), None));
            }
        };
        let is_unchanged = before.as_ref() == Some(&definition);
        let Runnable { id, version, inputs } = definition;
        json["definition_id"] = json!(id);
        json["version"] = json!(version);
        let title = self.app.workflows.get(id, Some(version)).await?.name;
        json["name"] = json!(title);
        json["inputs"] = json!(inputs);
        let mut lines = Vec::new();
        let is_given_up = last == Some(&TranscriptEntry::Notice { notice: Notice::ChangeDropped });
        if is_unchanged && (is_answered || is_given_up) {
            if let Some(text) = answer {
                json["answer"] = json!(text);
            }
            json["difference"] = json!([]);
            lines.push(self.terminal.text(msg!("cli.unchanged_version", title, version, id)));
        } else {
            checks::add_to(&mut json, view.session.stages());
            let built = match view.session.stages().last().and_then(StageRecord::failure) {
                Some(failure) => {
                    json["warning"] = self.warn_of(failure);
                    msg!("cli.built_failing", title, version, id)
                }
                None => msg!("cli.built", title, version, id),
            };
            lines.push(self.terminal.text(built));
        }
        lines.extend(cards::inputs(&inputs, self.terminal.language()));
        let source = Source::Definition { id, version: Some(version) };
        let export = out.map(|path| (source.clone(), path));
        Ok((self.write_out(Outcome::done(json, lines), export).await, Some(source)))
    }

    async fn write_out(&self, outcome: Outcome, export: Option<(Source, PathBuf)>) -> Outcome {
        let Some((source, path)) = export else { return outcome };
        let language = self.terminal.language();
        match self.app.workflows.export(source, ExportFormat::Canvas, language, Some(path)).await {
            Ok(_) => outcome,
            Err(error) => outcome.failing(error),
        }
    }

    /// Repeats a failed trial as a warning at the end, since its card may have scrolled past
    /// unread.
    fn warn_of(&self, failure: &TrialFailure) -> Json {
        let code = "build.trial_failed";
        let message = msg!("build.trial_failed", cause = failure.message());
        let warning = msg!("cli.warning", code, message);
        let hint = msg!("cli.hint_line", hint = failure.hint());
        self.terminal.say([self.terminal.text(warning), self.terminal.text(hint)]);
        json!({ "code": code, "message": message.en, "hint": failure.hint })
    }

    /// After a failed run. Only a typed yes sends anything to the model.
    pub async fn offer_to_fix(&self, ran: Outcome) -> Result<Outcome, AppError> {
        let Some((run, error)) = ran.failed_run() else { return Ok(ran) };
        let message = error.message();
        let question = self.terminal.text(msg!("cli.ask_to_fix", message));
        if self.terminal.ask_default_no(&question).await {
            let resume = Some(self.app.conversations.fix_run(run).await?.id);
            let (fixed, _) = self.build(Build { resume, ..Build::default() }).await?;
            self.terminal.say(fixed.lines());
        }
        Ok(ran)
    }

    /// Reports a conversation that was left unfinished.
    fn left(&self, view: &ConversationView, mut json: Json, error: Option<AppError>) -> Outcome {
        let resume = format!("tenon build --resume {}", view.id);
        let saved = msg!("cli.conversation_saved", resume);
        let session = &view.session;
        let is_idle = session.stages().last().is_some_and(StageRecord::changes_nothing);
        let unclear = (is_idle || session.is_finished()).then(|| {
            let question = self.terminal.text(msg!("cli.ask_what_to_change"));
            Obstacle::Question(question)
        });
        let doubt = session.doubt().map(|it| it.question.get(self.terminal.language()).to_owned());
        let unclear = doubt.map(Obstacle::Question).or(unclear);
        if let (None, Some(obstacle)) = (&error, session.obstacle().or(unclear.as_ref())) {
            let (kind, text) = match obstacle {
                Obstacle::Question(text) => ("question", text),
                Obstacle::Declined(text) => ("declined", text),
            };
            json[kind] = json!(text);
            self.terminal.say([self.terminal.text(saved)]);
            return Outcome::done(json, text.lines().map(str::to_owned)).needing_answer();
        }
        let mut error = error.unwrap_or_else(|| app_error!("build.unconfirmed"));
        if !view.session.request().is_empty() {
            let hint = Label::join([error.hint(), saved], " ");
            error = error.with_hint(hint);
        }
        Outcome::done(json, []).failing(error)
    }
}
