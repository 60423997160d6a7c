//! Binds a run's inputs to its workflow, which may replace the paths that the workflow names.

mod placeholders;

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Map, Value as Json};
use tenon_engine::{Files, Inputs};
use tenon_workflow::{Access, Catalog, Field, NamedPath, PathRole, Shape, Workflow};

use self::placeholders::Placeholders;
use crate::app_error;
use crate::error::AppError;

/// By the name of the input. Text that spells a number or a date is taken for one.
pub type RunInputs = Map<String, Json>;

/// A workflow with what one run was given.
pub(crate) struct Bound {
    pub workflow: Workflow,
    pub inputs: Inputs,
    pub replaced: Option<Replaced>,
}

/// How a run's paths differ from the named ones.
#[derive(Clone)]
pub(crate) struct Replaced {
    /// As it is stored. A grant is for this, so it holds for other files of the same folders.
    pub original: Workflow,
    /// What the grant's folders are derived from. They don't change with the date in a name.
    pub for_grant: Workflow,
    /// Each path that is read, with the one in its place.
    pub sources: Vec<(String, String)>,
}

pub(crate) fn bind(
    original: Workflow,
    catalog: &dyn Catalog,
    folder: &Path,
    given: &RunInputs,
) -> Result<Bound, AppError> {
    if given.is_empty() {
        let inputs = check(&original.inputs, given)?;
        return Ok(Bound { workflow: original, inputs, replaced: None });
    }
    let (fields, named) = (original.run_inputs(catalog), original.named_paths(catalog));
    let (mut workflow, mut given) = (original.clone(), given.clone());
    let mut source_name = None;
    for field in fields.iter().filter(|it| it.shape == Shape::Folder { access: Access::Read }) {
        if let Some((parent, names)) = given.get(&field.name).and_then(|it| files_in(it, folder))
            && let Some(narrowed) = workflow.with_only_files(catalog, &field.name, &names)
        {
            workflow = narrowed;
            given.insert(field.name.clone(), parent.into());
            source_name = source_name.or(names.into_iter().next());
        }
    }
    check(&fields, &given)?;
    let mut paths: HashMap<&str, String> = HashMap::new();
    for path in &named {
        let value = given.shift_remove(&path.name).filter(|it| it.as_str() != Some(""));
        let value = value.as_ref().and_then(Json::as_str).filter(|value| !path.is(value));
        paths.extend(value.map(|value| (path.name.as_str(), value.to_owned())));
    }
    let inputs = check(&original.inputs, &given)?;
    if paths.is_empty() && workflow == original {
        return Ok(Bound { workflow, inputs, replaced: None });
    }

    let new = |path: &NamedPath| paths.get(path.name.as_str()).cloned();
    let first_source = named.iter().find(|path| path.role == PathRole::Source);
    let source = source_name
        .or_else(|| first_source.map(|path| new(path).unwrap_or_else(|| path.path.clone())))
        .or_else(|| given_source(&original.inputs, &given));
    let placeholders = Placeholders::now(source.as_deref());
    let for_grant = workflow.with_paths(catalog, |it| Some(placeholders.widen(it, &new(it)?)));
    let workflow = workflow.with_paths(catalog, |it| Some(placeholders.fill(it, &new(it)?)));
    let read = named.iter().filter(|path| path.is_read);
    let sources = read.filter_map(|path| Some((path.path.clone(), new(path)?))).collect();
    Ok(Bound { workflow, inputs, replaced: Some(Replaced { original, for_grant, sources }) })
}

/// For a caller that may give a workflow's own inputs, and may not send it to other files.
pub(crate) fn refuse_named_paths(fields: &[Field], given: &RunInputs) -> Result<(), AppError> {
    let is_given = |field: &&Field| field.is_named_path && given.contains_key(&field.name);
    let Some(Field { name, .. }) = fields.iter().find(is_given) else { return Ok(()) };
    Err(app_error!("run.bad_inputs.fixed", name))
}

fn check(fields: &[Field], given: &RunInputs) -> Result<Inputs, AppError> {
    Inputs::check(fields, given)
        .map_err(|problems| app_error!("run.bad_inputs.misfit").with_problems(problems))
}

/// If `value` is one or more files of one folder: that folder, and their names.
fn files_in(value: &Json, folder: &Path) -> Option<(String, Vec<String>)> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let paths: Vec<&Path> =
        values.iter().map(|it| it.as_str().map(Path::new)).collect::<Option<_>>()?;
    let (files, parent) = (Files::new(folder), paths.first()?.parent()?);
    let name = |path: &&Path| {
        let is_file = !files.find(path).ok()??.is_folder && path.parent() == Some(parent);
        Some(path.file_name().filter(|_| is_file)?.to_str()?.to_owned())
    };
    let names = paths.iter().map(name).collect::<Option<_>>()?;
    Some((parent.to_str().filter(|it| !it.is_empty()).unwrap_or(".").to_owned(), names))
}

fn given_source(fields: &[Field], given: &RunInputs) -> Option<String> {
    let mut read = fields.iter().filter(|field| is_read(&field.shape));
    read.find_map(|field| Some(given.get(&field.name)?.as_str()?.to_owned()))
}

pub(crate) fn is_read(shape: &Shape) -> bool {
    matches!(shape, Shape::File { access: Access::Read } | Shape::Folder { access: Access::Read })
}
