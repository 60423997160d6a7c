//! `tenon workflows` and `tenon import`, and finding a workflow by its name.

use std::path::PathBuf;

use serde_json::json;
use tenon_app::{AppError, Source, app_error};
use tenon_messages::msg;
use tenon_store::{DefinitionId, DefinitionSummary};
use tenon_workflow::closest;

use crate::outcome::Outcome;
use crate::{Cli, cards};

impl Cli {
    pub async fn workflows(&self) -> Result<Outcome, AppError> {
        let (mut listed, mut lines) = (Vec::new(), Vec::new());
        for summary in self.app.workflows.list().await? {
            let DefinitionSummary { id, name, version, .. } = &summary;
            let numbered = self.terminal.text(msg!("cli.version", version));
            lines.push(format!("{id}  {name}  ({numbered})"));
            let mut json = json!(summary);
            // One that can't be opened doesn't hide the others.
            match self.app.workflows.get(*id, None).await {
                Ok(definition) => {
                    let language = self.terminal.language();
                    lines.extend(definition.inputs.iter().map(|it| cards::input(it, language)));
                    json["inputs"] = json!(definition.inputs);
                }
                Err(error) => {
                    lines.push(format!("  {}", self.terminal.text(error.message())));
                    json["problem"] = json!(error);
                }
            }
            listed.push(json);
        }
        if lines.is_empty() {
            let none = self.terminal.text(msg!("cli.no_workflow_yet"));
            lines.push(none);
        }
        Ok(Outcome::done(json!(listed), lines))
    }

    pub async fn import(&self, file: PathBuf) -> Result<Outcome, AppError> {
        let imported = self.app.workflows.import(file).await?;
        let (id, name) = (imported.id, &imported.name);
        let language = self.terminal.follow_workflow_language(name);
        let said = self.terminal.text(msg!("cli.imported", name, id));
        let json = json!({ "definition_id": id, "name": name, "inputs": imported.inputs });
        Ok(Outcome::done(json, [vec![said], cards::inputs(&imported.inputs, language)].concat()))
    }

    /// Treats a path that isn't a file as the name of a workflow.
    pub async fn find(&self, source: Source) -> Result<Source, AppError> {
        let Source::File { path } = &source else { return Ok(source) };
        if path.exists() && !path.is_dir() {
            return Ok(source);
        }
        let found = self.id_of(&path.to_string_lossy()).await;
        match found {
            Ok(id) => Ok(Source::Definition { id, version: None }),
            Err(error) if error.code == UNKNOWN && path.extension().is_some() => Ok(source),
            Err(error) => Err(error),
        }
    }

    /// `name` may be an id too. Letter case counts only in a tie.
    pub async fn id_of(&self, name: &str) -> Result<DefinitionId, AppError> {
        if let Ok(id) = name.parse() {
            return Ok(id);
        }
        let all = self.app.workflows.list().await?;
        let mut found: Vec<_> = all.iter().filter(|it| it.name == name).collect();
        if found.is_empty() {
            let folded = name.trim().to_lowercase();
            found.extend(all.iter().filter(|it| it.name.to_lowercase() == folded));
        }
        match found[..] {
            [only] => Ok(only.id),
            [] => {
                let hint = match closest(name, all.iter().map(|it| it.name.as_str())) {
                    Some(known) => msg!("hint.did_you_mean", known),
                    None => msg!("cli.see_tenon_workflows"),
                };
                Err(AppError::new(UNKNOWN, msg!("cli.no_workflow_file", name), hint))
            }
            _ => {
                let ids: Vec<_> = found.iter().map(|it| it.id.to_string()).collect();
                Err(app_error!("workflow.ambiguous", count = ids.len(), name, ids = ids.join(", ")))
            }
        }
    }
}

/// The code for an unknown name. It is the same as for a missing file, since the user may have
/// meant either.
const UNKNOWN: &str = "file.not_found";
