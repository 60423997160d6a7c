//! Results as an assistant gets them: in English, and short enough for its context.

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value as Json, json};
use tenon_app::{
    AppError, NodeSummary, Review, RunInputs, TEMPLATE_PREFIX, TemplateView, WorkflowView,
    app_error,
};
use tenon_engine::{RunOutcome, RunReport};
use tenon_store::DefinitionSummary;
use tenon_workflow::{ChipSource, FigureKind, Placed, as_schema};

use crate::running::{plain, step_error};

const MAX_LISTED: usize = 200;
const MAX_VALUE_CHARACTERS: usize = 50_000;

pub enum Answer {
    Done(Json),
    /// It has an `error`.
    Failed(Json),
}

impl From<AppError> for Answer {
    fn from(error: AppError) -> Self {
        Self::Failed(json!({ "error": error }))
    }
}

pub fn nodes(nodes: &[NodeSummary]) -> Json {
    let node = |it: &NodeSummary| json!({ "id": it.id, "description": it.description.en });
    json!({ "nodes": nodes.iter().map(node).collect::<Json>() })
}

pub fn workflows(saved: &[DefinitionSummary], templates: &[TemplateView]) -> Json {
    let saved: Json = saved.iter().map(|it| json!({ "id": it.id, "name": it.name })).collect();
    let template = |it: &TemplateView| json!({ "id": format!("{TEMPLATE_PREFIX}{}", it.name), "description": it.description.en });
    json!({ "workflows": saved, "templates": templates.iter().map(template).collect::<Json>() })
}

pub fn workflow(id: &str, workflow: &WorkflowView) -> Result<Json, AppError> {
    let inputs = as_schema::serialize(&workflow.inputs, serde_json::value::Serializer);
    let is_step = |it: &&Placed| !matches!(it.figure.kind, FigureKind::Start | FigureKind::End);
    Ok(json!({
        "id": id,
        "name": workflow.name,
        "inputs": inputs.map_err(AppError::internal)?,
        "steps": workflow.diagram.boxes.iter().filter(is_step).map(step).collect::<Json>(),
    }))
}

fn step(Placed { figure, parent, .. }: &Placed) -> Json {
    let chips = figure.chips.iter().filter(|chip| chip.source != ChipSource::Default);
    let values: Json = chips.map(|chip| (chip.name.en.as_str(), chip.value.en.as_str())).collect();
    let does = figure.node.as_ref().unwrap_or(&figure.title.en);
    json!({ "id": figure.id, "inside": parent, "does": does, "values": values })
}

/// Adds the fields that runs and previews have in common to `json`.
pub fn report(mut json: Json, report: RunReport) -> Answer {
    let outputs = report.outputs.into_iter().map(|(name, value)| (name, clipped(value)));
    json["status"] = json!(report.status);
    json["outputs"] = outputs.collect::<Map<_, _>>().into();
    list(&mut json, "changes", &report.changes);
    list(&mut json, "withheld", &report.withheld);
    list(&mut json, "notes", &report.notes);
    if report.status == RunOutcome::Succeeded {
        return Answer::Done(json);
    }
    json["error"] = json!(report.failure.map_or_else(cancelled, step_error));
    Answer::Failed(json)
}

pub fn cancelled() -> AppError {
    app_error!("run.cancelled.stopped")
}

fn list(json: &mut Json, name: &str, items: &[impl Serialize]) {
    json[name] = items.iter().take(MAX_LISTED).map(|item| clipped(json!(item))).collect();
    if items.len() > MAX_LISTED {
        json[format!("{name}_not_listed")] = (items.len() - MAX_LISTED).into();
    }
}

fn clipped(value: Json) -> Json {
    let text = plain(&value);
    match text.char_indices().nth(MAX_VALUE_CHARACTERS) {
        Some((end, _)) => json!({ "too_long": true, "beginning": text[..end] }),
        None => value,
    }
}

pub fn grant_needed(
    id: &str,
    name: &str,
    folder: &Path,
    inputs: &RunInputs,
    review: &Review,
) -> Answer {
    let mut command = format!("tenon grant {id} --folder {}", quoted(&folder.to_string_lossy()));
    for (name, value) in inputs.iter().filter(|(_, value)| !value.is_null()) {
        command += &format!(" --input {}", quoted(&format!("{name}={}", plain(value))));
    }
    let mut error = AppError::grant_needed();
    error.message = "the user hasn't allowed what this workflow would touch".to_owned();
    error.hint = format!(
        "Only the user can allow it. Ask them to run `user_command` in a terminal, which shows \
         what it would touch and runs nothing, or to run \"{name}\" once in Tenon's window with \
         the same folder and inputs. Then call again."
    );
    let asks: Json = review.permissions.iter().map(|it| it.text.en.as_str()).collect();
    Answer::Failed(json!({ "error": error, "would_be_allowed_to": asks, "user_command": command }))
}

/// Quotes `text` as one argument for a POSIX shell, or on Windows for PowerShell.
fn quoted(text: &str) -> String {
    let escaped = |c| match c {
        '\'' | '‘' | '’' | '‚' | '‛' if cfg!(windows) => format!("{c}{c}"),
        '\'' => r"'\''".to_owned(),
        _ => c.to_string(),
    };
    format!("'{}'", text.chars().map(escaped).collect::<String>())
}
