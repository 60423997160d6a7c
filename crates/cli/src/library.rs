//! `tenon workflows` and `tenon import`, and finding a workflow by its name.

use std::path::PathBuf;

use serde_json::json;
use tenon_app::{AppError, Source};
use tenon_store::{DefinitionId, DefinitionSummary};
use tenon_workflow::closest;

use crate::outcome::Outcome;
use crate::{Cli, cards};

impl Cli {
    pub async fn workflows(&self) -> Result<Outcome, AppError> {
        let (mut listed, mut lines) = (Vec::new(), Vec::new());
        for summary in self.app.definitions().await? {
            let DefinitionSummary { id, name, version, .. } = &summary;
            let numbered =
                self.terminal.pick(format!("version {version}"), format!("第 {version} 版"));
            lines.push(format!("{id}  {name}  ({numbered})"));
            let mut json = json!(summary);
            // One that can't be opened doesn't hide the others.
            match self.app.definition(*id, None).await {
                Ok(definition) => {
                    let language = self.terminal.language();
                    lines.extend(definition.inputs.iter().map(|it| cards::input(it, language)));
                    json["inputs"] = json!(definition.inputs);
                }
                Err(error) => {
                    lines.push(format!("  {error}"));
                    json["problem"] = json!(error);
                }
            }
            listed.push(json);
        }
        if lines.is_empty() {
            let none = self.terminal.pick(
                "There is no workflow yet. Make one with: tenon build",
                "还没有工作流。可以用 tenon build 生成一个。",
            );
            lines.push(none.to_owned());
        }
        Ok(Outcome::done(json!(listed), lines))
    }

    pub async fn import(&self, file: PathBuf) -> Result<Outcome, AppError> {
        let imported = self.app.import_canvas(file).await?;
        let (id, name) = (imported.id, &imported.name);
        let language = self.terminal.speak_like(name);
        let said = self.terminal.pick(
            format!("Imported \"{name}\". Run it with: tenon run {id}"),
            format!("已导入“{name}”。运行：tenon run {id}"),
        );
        let json = json!({ "definition_id": id, "name": name, "inputs": imported.inputs });
        Ok(Outcome::done(json, [vec![said], cards::inputs(&imported.inputs, language)].concat()))
    }

    /// Where there is no such file, the workflow of that name.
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
        let all = self.app.definitions().await?;
        let mut found: Vec<_> = all.iter().filter(|it| it.name == name).collect();
        if found.is_empty() {
            let folded = name.trim().to_lowercase();
            found.extend(all.iter().filter(|it| it.name.to_lowercase() == folded));
        }
        match found[..] {
            [only] => Ok(only.id),
            [] => {
                let hint = match closest(name, all.iter().map(|it| it.name.as_str())) {
                    Some(known) => format!("Did you mean \"{known}\"?"),
                    None => "See `tenon workflows`.".to_owned(),
                };
                Err(AppError::new(
                    UNKNOWN,
                    format!("there is no workflow or file \"{name}\""),
                    hint,
                ))
            }
            _ => {
                let ids: Vec<_> = found.iter().map(|it| it.id.to_string()).collect();
                let message = format!("{} workflows are called \"{name}\"", ids.len());
                let hint = format!("Use one of their ids, the newest first: {}.", ids.join(", "));
                Err(AppError::new("workflow.ambiguous", message, hint))
            }
        }
    }
}

/// What a mistyped file name gives too.
const UNKNOWN: &str = "file.not_found";
