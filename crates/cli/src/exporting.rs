//! `tenon export` and `tenon compile`: a file or stdout, and the notes on stderr.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;
use tenon_app::{AppError, Export, ExportFormat, Source, app_error};
use tenon_messages::msg;

use crate::outcome::{Outcome, escaped};
use crate::{Cli, current_folder};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// Tenon's own file
    Canvas,
    /// A zip file of that, with its templates and logos
    Bundle,
    /// Calls that look like Python, for `tenon compile`
    Plan,
    /// An n8n workflow, as JSON
    N8n,
    /// A Dify app, as YAML
    Dify,
    /// A Mermaid flowchart
    Mermaid,
    /// A picture
    Svg,
}

impl Cli {
    pub async fn export(
        &self,
        source: Source,
        to: Format,
        out: Option<PathBuf>,
        with: Vec<String>,
    ) -> Result<Outcome, AppError> {
        let format = match to {
            Format::Bundle => return self.bundle(source, out.unwrap_or_default(), with).await,
            _ if !with.is_empty() => {
                return Err(app_error!("export.unsupported.files"));
            }
            Format::Canvas => ExportFormat::Canvas,
            Format::Plan => ExportFormat::Plan,
            Format::N8n => ExportFormat::N8n,
            Format::Dify => ExportFormat::Dify,
            Format::Mermaid => ExportFormat::Mermaid,
            Format::Svg => ExportFormat::Svg,
        };
        let language = self
            .terminal
            .follow_workflow_language(&self.app.workflows.check(source.clone()).await?.name);
        let Export { text, notes } =
            self.app.workflows.export(source, format, language, out.clone()).await?;
        self.terminal.say(notes.iter().map(|note| match &note.steps[..] {
            [] => format!("note: {}", note.text.get(language)),
            steps => format!("note: {}: {}", steps.join(", "), note.text.get(language)),
        }));
        Ok(match out.map(|path| path.display().to_string()) {
            Some(path) => Outcome::done(
                json!({ "out": path, "notes": notes }),
                [msg!("cli.wrote", path).text(language)],
            ),
            None if format == ExportFormat::Canvas => Outcome::document(text),
            None => {
                let json = json!({ "text": text, "notes": notes });
                Outcome::done(json, escaped(&text).lines().map(str::to_owned))
            }
        })
    }

    async fn bundle(
        &self,
        source: Source,
        out: PathBuf,
        mut inputs: Vec<String>,
    ) -> Result<Outcome, AppError> {
        let mut files = self.app.workflows.bundle_files(source.clone()).await?;
        files.retain(|file| file.is_asset || inputs.contains(&file.input));
        inputs.extend(files.iter().map(|file| file.input.clone()));
        self.app.workflows.export_bundle(source, current_folder()?, inputs, out.clone()).await?;
        let (out, paths) = (out.display().to_string(), files.iter().map(|file| &file.path));
        let json = json!({ "out": out, "notes": [], "files": Vec::from_iter(paths.clone()) });
        let lines = paths.map(|path| self.terminal.text(msg!("cli.with_file", path)));
        Ok(Outcome::done(
            json,
            std::iter::once(self.terminal.text(msg!("cli.wrote", path = out))).chain(lines),
        ))
    }
}
