//! The gallery: the plan files of `templates/`, which are part of the binary.

use serde::Serialize;
use tenon_engine::Registry;
use tenon_messages::msg;
use tenon_workflow::{Field, Label, Language, Plan, PlanFile, closest};
use ts_rs::TS;

use super::loading::LoadedWorkflow;
use super::{DefinitionView, Workflows};
use crate::error::AppError;

/// What marks a template's name where an id or a path can stand.
pub const TEMPLATE_PREFIX: &str = "template:";

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$(($name, include_bytes!(concat!("../../../../templates/", $name, ".json")))),*]
    };
}

/// In the gallery's order.
const FILES: &[(&str, &[u8])] = embed![
    "convert-table",
    "merge-tables",
    "dedupe-table",
    "append-to-workbook",
    "reconcile-tables",
    "customer-statements",
    "invoice-register",
    "resize-photos",
    "compress-photos",
    "limit-photo-size",
    "watermark-photos",
    "strip-photo-details",
    "sort-photos-by-month",
    "photos-to-pdf",
    "merge-pdfs",
    "split-pdf",
    "pdf-to-text",
    "make-searchable",
    "markdown-to-pdf",
    "markdown-to-html",
    "convert-to-utf8",
    "save-attachments",
    "move-files",
    "sort-files-by-type",
    "set-aside-duplicates",
    "zip-folder",
    "unzip",
];

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TemplateView {
    pub name: String,
    pub title: Label,
    pub description: Label,
    pub inputs: Vec<Field>,
}

impl Workflows {
    pub async fn templates(&self) -> Result<Vec<TemplateView>, AppError> {
        FILES.iter().map(|(name, _)| Ok(find(name)?.0)).collect()
    }

    pub async fn import_template(
        &self,
        name: String,
        language: Language,
    ) -> Result<DefinitionView, AppError> {
        self.register(None, open_template(&name, language, &self.registry)?).await
    }
}

/// The template's workflow, named by its title.
pub(super) fn open_template(
    name: &str,
    language: Language,
    registry: &Registry,
) -> Result<LoadedWorkflow, AppError> {
    let (view, plan) = find(name)?;
    LoadedWorkflow::compile(&Plan { name: view.title.get(language).to_owned(), ..plan }, registry)
}

fn find(name: &str) -> Result<(TemplateView, Plan), AppError> {
    let found = FILES.iter().find(|(known, _)| *known == name);
    let (_, bytes) = found.ok_or_else(|| unknown(name))?;
    let PlanFile { plan, title, description } =
        PlanFile::read(bytes).map_err(AppError::internal)?;
    let view = TemplateView {
        name: name.to_owned(),
        title: title.unwrap_or_else(|| Label::verbatim(name)),
        description: description.unwrap_or_default(),
        inputs: plan.inputs.clone(),
    };
    Ok((view, plan))
}

fn unknown(name: &str) -> AppError {
    let known = || FILES.iter().map(|(name, _)| *name);
    let hint = match closest(name, known()) {
        Some(known) => msg!("hint.did_you_mean", known),
        None => msg!("hint.use_one_of", known = known().collect::<Vec<_>>().join(", ")),
    };
    AppError::new("template.unknown", msg!("template.not_found", name), hint)
}
