//! A workflow in a form that other programs take.

use std::path::PathBuf;

use serde::Deserialize;
use tenon_builder::linked_plan;
use tenon_engine::Registry;
use tenon_export::{Export, ExportNote};
use tenon_messages::msg;
use tenon_nodes::drawing_as_png;
use tenon_workflow::{Language, NamedPath, PathRole, Problems, Workflow};
use ts_rs::TS;

use super::Workflows;
use super::loading::{LoadedWorkflow, Source, invalid_plan};
use crate::app_error;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::paths::write_whole;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Canvas,
    /// In the notation.
    Plan,
    N8n,
    Dify,
    Mermaid,
    Svg,
    /// Its text is the SVG that it is drawn from.
    Png,
}

impl Workflows {
    pub async fn export(
        &self,
        source: Source,
        format: ExportFormat,
        language: Language,
        path: Option<PathBuf>,
    ) -> Result<Export, AppError> {
        let LoadedWorkflow { workflow, text, .. } = self.load(source).await?;
        // A key that was typed into a header would travel with every format.
        self.secrets.refuse_in(&text).await?;
        let registry = self.registry.clone();
        blocking(move || {
            let export = match format {
                ExportFormat::Canvas => Export { text, notes: left_behind(&workflow, &registry) },
                ExportFormat::Plan => {
                    let plan = linked_plan(&workflow, &*registry).map_err(invalid_plan)?;
                    Export { text: tenon_notation::write(&plan, &*registry), notes: Vec::new() }
                }
                ExportFormat::N8n => tenon_export::n8n(&workflow, &*registry),
                ExportFormat::Dify => tenon_export::dify(&workflow, &*registry).map_err(refusal)?,
                ExportFormat::Mermaid => tenon_export::mermaid(&workflow, &*registry, language),
                ExportFormat::Svg => tenon_export::svg(&workflow, &*registry, language),
                ExportFormat::Png => for_png(tenon_export::svg(&workflow, &*registry, language)),
            };
            match (path, format) {
                (None, _) => {}
                (Some(path), ExportFormat::Png) => {
                    write_whole(&path, drawing_as_png(&export.text)?)?
                }
                (Some(path), _) => write_whole(&path, &export.text)?,
            }
            Ok(export)
        })
        .await
    }
}

fn left_behind(workflow: &Workflow, registry: &Registry) -> Vec<ExportNote> {
    let assets = workflow.named_paths(registry).into_iter().filter(|it| it.role == PathRole::Asset);
    let note = |NamedPath { path, .. }| ExportNote {
        code: "file_left_behind".to_owned(),
        steps: Vec::new(),
        text: msg!("export.needs_bundle", path),
    };
    assets.map(note).collect()
}

/// Pixels have nothing to show under the pointer.
fn for_png(mut drawing: Export) -> Export {
    for note in drawing.notes.iter_mut().filter(|note| note.code == "cut_short") {
        note.text = msg!("export.cut_short_in_png");
    }
    drawing
}

fn refusal(problems: Problems) -> AppError {
    app_error!("export.unsupported.dify").with_problems(problems)
}
