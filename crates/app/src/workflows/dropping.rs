//! Finds the inputs for files that are dropped on a workflow.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value as Json, json};
use tenon_engine::{FileEntry, Files};
use tenon_nodes::content_type;
use tenon_workflow::{
    Catalog, Effect, Field, NEW_FILE, NamedPath, PathRole, Shape, Workflow, closest,
};
use ts_rs::TS;

use super::Workflows;
use super::loading::Source;
use crate::app_error;
use crate::error::AppError;
use crate::inputs::{RunInputs, is_read};
use crate::paths::existing_folder;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Dropped {
    pub inputs: RunInputs,
    /// A file would fit several inputs, and has been given to the likeliest.
    pub is_guess: bool,
    pub next: AfterDrop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AfterDrop {
    Run,
    /// A run could replace an earlier result, or do what can't be undone.
    Preview,
    /// There are inputs to give or to check.
    Ask,
}

impl Workflows {
    pub async fn inputs_for_files(
        &self,
        source: Source,
        folder: PathBuf,
        paths: Vec<PathBuf>,
    ) -> Result<Dropped, AppError> {
        let (workflow, folder) = (self.load(source).await?.workflow, existing_folder(&folder)?);
        let (catalog, files) = (&*self.registry, Files::new(&folder));
        let (fields, named) = (workflow.run_inputs(catalog), workflow.named_paths(catalog));
        // A file is the data to work on rather than a new template, or a ledger to add to.
        let role = |field: &Field| {
            let path = named.iter().find(|path| path.name == field.name);
            path.map_or(PathRole::Source, |path| path.role)
        };
        let (mut inputs, mut is_guess) = (RunInputs::new(), false);
        for path in &paths {
            let entry = files.entry(path)?;
            let text = path.strip_prefix(&folder).unwrap_or(path).to_string_lossy();
            let text = if text.is_empty() { ".".into() } else { text };
            let fit = |field: &Field| match inputs.get(&field.name) {
                _ if field.name == NEW_FILE => None,
                taken => fit(field, &entry, taken, &workflow, catalog),
            };
            let ranked: Vec<_> =
                fields.iter().filter_map(|it| Some(((role(it), fit(it)?), it))).collect();
            let best = ranked.iter().map(|(rank, _)| *rank).min().ok_or_else(|| no_place(path))?;
            let fitting: Vec<_> = ranked.iter().filter(|it| it.0 == best).map(|it| it.1).collect();
            is_guess |= fitting.len() > 1;
            let field = likeliest(&fitting, &text);
            let value = match (inputs.shift_remove(&field.name), &field.shape) {
                (Some(Json::Array(all)), _) => all.into_iter().chain([json!(text)]).collect(),
                (Some(first), _) => json!([first, text]),
                (None, Shape::List { .. }) => json!([text]),
                (None, _) => json!(text),
            };
            inputs.insert(field.name.clone(), value);
        }
        let is_open = |field: &Field| field.is_required() && !inputs.contains_key(&field.name);
        let next = if is_guess || fields.iter().any(is_open) {
            AfterDrop::Ask
        } else if named.iter().any(|it| may_replace(it, &files))
            || has_lasting_effect(&workflow, catalog)
        {
            AfterDrop::Preview
        } else {
            AfterDrop::Run
        };
        Ok(Dropped { inputs, is_guess, next })
    }
}

/// How well a file or folder suits an input, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    SameKind,
    AnyKind,
    /// As one of a folder's files.
    InFolder,
}

/// `taken` is what the input has got from the same drop.
fn fit(
    field: &Field,
    dropped: &FileEntry,
    taken: Option<&Json>,
    workflow: &Workflow,
    catalog: &dyn Catalog,
) -> Option<Fit> {
    let named = field.default.as_ref().and_then(Json::as_str).map(Path::new);
    let extension = |path: &Path| path.extension().map(|it| it.to_ascii_lowercase());
    match (&field.shape, dropped.is_folder) {
        (Shape::List { item }, _) => is_read(item).then_some(Fit::AnyKind),
        (shape, _) if !is_read(shape) => None,
        (Shape::Folder { .. }, true) => taken.is_none().then_some(Fit::SameKind),
        (Shape::Folder { .. }, false) => {
            workflow.with_only_files(catalog, &field.name, &[]).map(|_| Fit::InFolder)
        }
        _ if dropped.is_folder || taken.is_some() => None,
        _ => match (named.and_then(content_type), content_type(&dropped.path)) {
            (Some(wanted), kind) => (kind == Some(wanted)).then_some(Fit::SameKind),
            _ if named.is_some_and(|it| extension(it) == extension(&dropped.path)) => {
                Some(Fit::SameKind)
            }
            _ => (!field.is_named_path).then_some(Fit::AnyKind),
        },
    }
}

/// The one whose path is spelled most like `path`, or else the first.
fn likeliest<'f>(fields: &[&'f Field], path: &str) -> &'f Field {
    fn name(path: &str) -> Option<&str> {
        Path::new(path).file_name()?.to_str()
    }
    let named = |field: &'f Field| name(field.default.as_ref()?.as_str()?);
    let nearest = name(path).and_then(|it| closest(it, fields.iter().filter_map(|it| named(it))));
    fields.iter().find(|field| nearest.is_some() && named(field) == nearest).unwrap_or(&fields[0])
}

fn may_replace(named: &NamedPath, files: &Files) -> bool {
    named.is_written && (named.is_read || !matches!(files.find(Path::new(&named.path)), Ok(None)))
}

fn has_lasting_effect(workflow: &Workflow, catalog: &dyn Catalog) -> bool {
    let forms = workflow.nodes().into_iter().filter_map(|node| catalog.form(node));
    let mut effects = forms.flat_map(|form| &form.effects);
    effects.any(|it| !matches!(it, Effect::ReadsFiles | Effect::WritesFiles | Effect::Notifies))
}

fn no_place(path: &Path) -> AppError {
    app_error!("run.no_place_for_file", path = path.display())
}
