//! Finds the paths that steps name, and replaces them.

use std::path::{Path, is_separator};

use serde_json::Value as Json;

use crate::output::ITEM;
use crate::{
    Access, Catalog, Field, Form, Label, Names, NodeRole, Outside, Param, Params, Reference, Shape,
    Step, StepKind, TextPiece, Type, Workflow,
};

const TARGET_FOLDER: Shape = Shape::Folder { access: Access::Write };

#[derive(Clone, Copy)]
pub(super) struct Mention<'a> {
    pub path: &'a str,
    pub is_folder: bool,
    pub usage: Use<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Use<'a> {
    Read,
    Write,
    /// The step changes the file that it works on.
    Edit,
    Asset {
        name: &'a str,
        title: &'a Label,
    },
}

impl Mention<'_> {
    pub fn writes(&self) -> bool {
        matches!(self.usage, Use::Write | Use::Edit)
    }
}

/// Returns the replacement for a path, or `None` to leave it.
type Visit<'v> = dyn FnMut(Mention) -> Option<String> + 'v;

/// Visits the mentions of the steps that are switched on, in reading order.
pub(super) fn rewrite(workflow: &Workflow, catalog: &dyn Catalog, visit: &mut Visit) -> Workflow {
    let finder = Finder { workflow, catalog, names: Names::new(workflow, catalog) };
    let mut rewritten = workflow.clone();
    let mut waiting: Vec<&mut Step> = rewritten.steps.iter_mut().rev().collect();
    while let Some(step) = waiting.pop() {
        if !step.disabled {
            finder.step(step, visit);
            waiting.extend(step.bodies_mut().into_iter().flatten().rev());
        }
    }
    rewritten
}

struct Finder<'a> {
    workflow: &'a Workflow,
    catalog: &'a dyn Catalog,
    names: Names<'a>,
}

impl<'a> Finder<'a> {
    fn step(&self, step: &mut Step, visit: &mut Visit) {
        match &mut step.kind {
            StepKind::Node { node, params } => {
                let Some(form) = self.catalog.form(node) else { return };
                let has_folder = has_target_folder(form, params);
                // The folder goes first, since a file's path may repeat it.
                let (folders, others): (Vec<_>, Vec<_>) =
                    form.inputs.iter().partition(|it| has_folder && it.shape == TARGET_FOLDER);
                let folder = folders.first().and_then(|it| params.get(&it.name)).cloned();
                let (sources, targets): (Vec<_>, Vec<_>) =
                    others.into_iter().partition(|it| access(&it.shape) == Some(Access::Read));
                for field in sources.into_iter().chain(folders).chain(targets) {
                    let usage = self.usage(&step.id, form, field);
                    let Some((usage, param)) = usage.zip(params.get_mut(&field.name)) else {
                        continue;
                    };
                    let is_name = matches!(usage, Use::Write) && field.shape != TARGET_FOLDER;
                    self.param(param, field, usage, &mut |mention| match &folder {
                        Some(folder) if is_name && lies_in(mention.path, folder) => None,
                        _ => visit(mention),
                    });
                }
            }
            StepKind::ForEach { items: items @ Param::Constant(_), .. } => {
                let item = Reference::new(&step.id, ITEM);
                let consumers = self.consumers(|reference| *reference == item);
                let used = consumers
                    .into_iter()
                    .find_map(|(id, form, field)| Some((field, self.usage(id, form, field)?)));
                if let Some((field, usage)) = used {
                    self.param(items, field, usage, visit);
                }
            }
            _ => {}
        }
    }

    /// How the field uses its path. `None` unless it takes paths.
    fn usage(&self, step: &str, form: &'a Form, field: &'a Field) -> Option<Use<'a>> {
        let is_subject = form.subject() == Some(field);
        let gives_asset = || {
            let consumers = self.consumers(|reference| reference.step == step);
            let field = consumers.into_iter().find(|(.., field)| field.asset.is_some())?.2;
            Some((field.asset?, &field.title))
        };
        Some(match access(&field.shape)? {
            Access::Write if is_subject && field.shape != TARGET_FOLDER => Use::Edit,
            Access::Write => Use::Write,
            Access::Read => {
                let own = field.asset.map(|name| (name, &field.title));
                let is_reader = is_subject && form.role != Some(NodeRole::Lister);
                let asset = own.or_else(|| is_reader.then(gives_asset)?);
                asset.map_or(Use::Read, |(name, title)| Use::Asset { name, title })
            }
        })
    }

    /// The steps, with their forms and fields, that read an output for which `is_it` holds.
    fn consumers(&self, is_it: impl Fn(&Reference) -> bool) -> Vec<(&'a str, &'a Form, &'a Field)> {
        let linked = settings(self.workflow, self.catalog)
            .filter(|(.., param)| matches!(param, Param::Ref(reference) if is_it(reference)));
        linked.map(|(id, form, field, _)| (id, form, field)).collect()
    }

    fn param(&self, param: &mut Param, field: &Field, usage: Use, visit: &mut Visit) {
        match param {
            Param::Constant(Json::Array(items)) => {
                items.iter_mut().for_each(|item| constant(item, field, usage, visit));
            }
            Param::Constant(value) => constant(value, field, usage, visit),
            Param::Template(source) => {
                let Some((path, rest)) = self.folder_of(source, usage) else { return };
                // The folder counts as a source or a target, even if its files are edited or used
                // as assets.
                let usage = if matches!(usage, Use::Write) { usage } else { Use::Read };
                if let Some(folder) = visit(Mention { path, is_folder: true, usage }) {
                    let text = format!("{}/", folder.trim_end_matches(is_separator));
                    *source = TextPiece::join(&[TextPiece::Text { text }]) + rest;
                }
            }
            Param::Ref(_) | Param::Expression(_) => {}
        }
    }

    /// The fixed folder of a template, and the rest: `blog` for `blog/{{ item.name }}`.
    fn folder_of<'s>(&self, template: &'s str, usage: Use) -> Option<(&'s str, &'s str)> {
        let fixed = &template[..template.find('{').unwrap_or(template.len())];
        if let Some(end) = fixed.rfind(is_separator) {
            return (end > 0).then(|| (&template[..end], &template[end + 1..]));
        }
        let starts_with_name = || match TextPiece::split(template)?.first()? {
            TextPiece::Pointer { pointer } => Some(self.names.shape(pointer).ty() == Type::Text),
            TextPiece::Text { .. } => None,
        };
        let is_here = !fixed.is_empty() || starts_with_name() == Some(true);
        (is_here && matches!(usage, Use::Write)).then_some((".", template))
    }
}

fn constant(value: &mut Json, field: &Field, usage: Use, visit: &mut Visit) {
    let Some(path) = value.as_str().filter(|path| !path.trim().is_empty()) else { return };
    let is_folder = match &field.shape {
        Shape::Folder { .. } => true,
        _ if path.ends_with(is_separator) => true,
        _ => matches!(usage, Use::Read) && Path::new(path).extension().is_none(),
    };
    if let Some(new) = visit(Mention { path, is_folder, usage }) {
        *value = new.into();
    }
}

fn has_target_folder(form: &Form, params: &Params) -> bool {
    let is_given = |param: &Param| *param != Param::Constant(Json::Null);
    let mut folders = form.inputs.iter().filter(|field| field.shape == TARGET_FOLDER);
    folders.any(|field| params.get(&field.name).is_some_and(is_given))
}

/// Whether a step that has both `path` and `folder` resolves the path relative to the folder.
fn lies_in(path: &str, folder: &Param) -> bool {
    let path = Path::new(path);
    let repeats_folder =
        matches!(folder, Param::Constant(Json::String(it)) if path.starts_with(it));
    !path.is_absolute() && !repeats_folder
}

/// Whether `path` also appears in a formula for a path, or in the arguments of a program or a
/// called workflow.
pub(super) fn is_spelled_elsewhere(
    workflow: &Workflow,
    catalog: &dyn Catalog,
    path: &Path,
) -> bool {
    let path = path.to_string_lossy();
    let quotes_it =
        |source: &str| ['"', '\''].iter().any(|it| source.contains(&format!("{it}{path}")));
    let has_it = |(_, _, field, param): (&str, &Form, &Field, &Param)| match (param, field.reaches)
    {
        (Param::Constant(value), Some(Outside::Arguments | Outside::WorkflowInputs)) => {
            texts(value).iter().any(|text| text.contains(&*path))
        }
        (_, Some(Outside::Arguments | Outside::WorkflowInputs)) => {
            param.formula().is_some_and(|formula| formula.source().contains(&*path))
        }
        (Param::Expression(source), _) => access(&field.shape).is_some() && quotes_it(source),
        _ => false,
    };
    !path.is_empty() && settings(workflow, catalog).any(has_it)
}

/// Each value that a node is given, with its step's id, its form and its field.
fn settings<'a>(
    workflow: &'a Workflow,
    catalog: &'a dyn Catalog,
) -> impl Iterator<Item = (&'a str, &'a Form, &'a Field, &'a Param)> {
    let nodes = workflow.all_steps().into_iter().filter_map(|step| match &step.kind {
        StepKind::Node { node, params } => Some((step.id.as_str(), catalog.form(node)?, params)),
        _ => None,
    });
    nodes.flat_map(|(id, form, params)| {
        form.inputs
            .iter()
            .filter_map(move |field| Some((id, form, field, params.get(&field.name)?)))
    })
}

/// The texts in a value, at any depth.
pub(super) fn texts(value: &Json) -> Vec<&str> {
    match value {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(texts).collect(),
        Json::Object(entries) => entries.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

fn access(shape: &Shape) -> Option<Access> {
    match shape {
        Shape::File { access } | Shape::Folder { access } => Some(*access),
        Shape::List { item } => access(item),
        _ => None,
    }
}
