//! `tenon export` and `tenon compile`: a file or stdout, and the notes on stderr.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;
use tenon_app::{AppError, Export, ExportFormat, Source};

use crate::Cli;
use crate::outcome::{Outcome, escaped};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// Tenon's own file
    Canvas,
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
    ) -> Result<Outcome, AppError> {
        let format = match to {
            Format::Canvas => ExportFormat::Canvas,
            Format::Plan => ExportFormat::Plan,
            Format::N8n => ExportFormat::N8n,
            Format::Dify => ExportFormat::Dify,
            Format::Mermaid => ExportFormat::Mermaid,
            Format::Svg => ExportFormat::Svg,
        };
        let language = self.terminal.speak_like(&self.app.check(source.clone()).await?.name);
        let Export { text, notes } = self.app.export(source, format, language, out.clone()).await?;
        self.terminal.say(notes.iter().map(|note| match &note.steps[..] {
            [] => format!("note: {}", note.text.get(language)),
            steps => format!("note: {}: {}", steps.join(", "), note.text.get(language)),
        }));
        Ok(match out.map(|path| path.display().to_string()) {
            Some(path) => {
                Outcome::done(json!({ "out": path, "notes": notes }), [format!("Wrote {path}.")])
            }
            None if format == ExportFormat::Canvas => Outcome::document(text),
            None => {
                let json = json!({ "text": text, "notes": notes });
                Outcome::done(json, escaped(&text).lines().map(str::to_owned))
            }
        })
    }
}
