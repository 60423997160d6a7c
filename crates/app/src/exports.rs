//! A workflow in a form that other programs take.

use std::path::PathBuf;

use serde::Deserialize;
use tenon_export::Export;
use tenon_workflow::{Language, Problems};
use ts_rs::TS;

use crate::app::blocking;
use crate::definitions::{Loaded, write_whole};
use crate::{App, AppError, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Canvas,
    N8n,
    Dify,
    Mermaid,
    Svg,
}

impl App {
    pub async fn export(
        &self,
        source: Source,
        format: ExportFormat,
        language: Language,
        path: Option<PathBuf>,
    ) -> Result<Export, AppError> {
        let Loaded { workflow, text, .. } = self.open_workflow(source).await?;
        // A key that was typed into a header would travel with every format.
        self.refuse_secrets(&text).await?;
        let registry = self.registry.clone();
        blocking(move || {
            let export = match format {
                ExportFormat::Canvas => Export { text, notes: Vec::new() },
                ExportFormat::N8n => tenon_export::n8n(&workflow, &*registry),
                ExportFormat::Dify => tenon_export::dify(&workflow, &*registry).map_err(refusal)?,
                ExportFormat::Mermaid => tenon_export::mermaid(&workflow, &*registry, language),
                ExportFormat::Svg => tenon_export::svg(&workflow, &*registry, language),
            };
            path.map_or(Ok(()), |path| write_whole(&path, &export.text))?;
            Ok(export)
        })
        .await
    }
}

fn refusal(problems: Problems) -> AppError {
    let hint = "Change the steps that are listed, or export it to n8n, which takes every workflow.";
    AppError::new("export.unsupported", "Dify can't express this workflow", hint)
        .with_problems(problems)
}
