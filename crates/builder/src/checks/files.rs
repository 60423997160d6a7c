//! Paths and columns that the user's files don't have.

use std::collections::HashMap;

use serde_json::Value as Json;
use tenon_workflow::{
    Access, Catalog, Field, Form, NodeRole, Param, Params, Shape, StepKind, Type, Workflow, closest,
};

use crate::{FileSummary, Finding, Requirement, ThingRole, Workspace};

/// The sources that aren't there, and the names for which the nearest one was taken.
pub fn missing_sources(
    requirement: &Requirement,
    named: &[(String, FileSummary)],
    workspace: &dyn Workspace,
) -> Vec<Finding> {
    let sources: Vec<&str> = requirement.paths(ThingRole::Source).collect();
    let replaced = named.iter().filter(|(named, summary)| {
        let is_target = requirement.paths(ThingRole::Target).any(|path| path == named);
        !is_target && summary.nearest.as_deref().is_some_and(|it| sources.contains(&it))
    });
    let paths = sources.iter().copied().chain(replaced.map(|(named, _)| named.as_str()));
    paths.filter(|path| !path.contains("://")).filter_map(|path| missing(path, workspace)).collect()
}

fn missing(path: &str, workspace: &dyn Workspace) -> Option<Finding> {
    let summary = workspace.look(path);
    let is_pattern = path.contains(['*', '?']);
    (!summary.exists && !is_pattern)
        .then(|| Finding::MissingPath { path: path.to_owned(), nearest: summary.nearest })
}

/// What the steps read that isn't there. It doesn't need a run, so it holds with open inputs too.
pub fn slips(
    workflow: &Workflow,
    catalog: &dyn Catalog,
    workspace: &dyn Workspace,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut written: Vec<&str> = Vec::new();
    let mut tables: HashMap<&str, Columns> = HashMap::new();
    for step in workflow.all_steps() {
        let StepKind::Node { node, params } = &step.kind else { continue };
        let Some(form) = catalog.form(node) else { continue };
        // A step that gives only a yes or a no may well be asking whether the file is there.
        let only_asks = form.outputs.iter().all(|output| output.ty() == Type::Boolean);
        let read = constants(form, params, |shape| is_path(shape, Access::Read));
        for path in &read {
            if only_asks {
                written.push(path);
            } else if !written.iter().any(|made| path.starts_with(made) || made.starts_with(path)) {
                findings.extend(missing(path, workspace));
            }
        }
        written.extend(constants(form, params, |shape| is_path(shape, Access::Write)));

        if form.role == Some(NodeRole::Reader) {
            // A sheet or a header row of its own gives other columns than were seen.
            let is_default = |(name, param): (&String, &Param)| {
                form.input(name).and_then(|it| it.default.clone()).map(Param::Constant).as_ref()
                    == Some(param)
            };
            if let ([path], 1) = (&read[..], params.iter().filter(|it| !is_default(*it)).count()) {
                let names = workspace.look(path).columns.into_iter().map(|it| it.name);
                tables.insert(&step.id, Columns { names: names.collect(), are_all: true });
            }
            continue;
        }
        let Some(Param::Ref(source)) = form.subject().and_then(|it| params.get(&it.name)) else {
            continue;
        };
        let Some(columns) = tables.get(source.step.as_str()).filter(|it| !it.names.is_empty())
        else {
            continue;
        };
        let named = constants(form, params, |shape| *shape == Shape::Column);
        findings.extend(named.into_iter().filter_map(|column| columns.lack(column, &step.id)));
        let has_second_table = form.inputs[1..].iter().any(|it| it.ty().holds_handles());
        if !has_second_table {
            let new = constants(form, params, |shape| *shape == Shape::Text);
            let names = columns.names.iter().cloned().chain(new.into_iter().map(str::to_owned));
            tables.insert(&step.id, Columns { names: names.collect(), are_all: false });
        }
    }
    findings.dedup();
    findings
}

/// The names that a table may have at some step.
struct Columns {
    names: Vec<String>,
    /// No step has had the chance to make others.
    are_all: bool,
}

impl Columns {
    fn lack(&self, column: &str, step: &str) -> Option<Finding> {
        let fold = |name: &str| name.trim().to_lowercase();
        let has = |column: &str| self.names.iter().any(|name| fold(name) == fold(column));
        let is_letter =
            column.len() <= 5 && column.chars().all(|c| c.is_ascii_uppercase() || c == ':');
        if is_letter || has(column) || column.split([',', '，', '、']).all(has) {
            return None;
        }
        let nearest = closest(column, self.names.iter().map(String::as_str)).map(str::to_owned);
        let (step, column) = (step.to_owned(), column.to_owned());
        (self.are_all || nearest.is_some()).then_some(Finding::UnknownColumn {
            step,
            column,
            nearest,
        })
    }
}

fn is_path(shape: &Shape, wanted: Access) -> bool {
    matches!(shape, Shape::File { access } | Shape::Folder { access } if *access == wanted)
}

/// The texts that a step is given for fields of a shape that `fits`, also inside lists and records.
fn constants<'p>(form: &Form, params: &'p Params, fits: impl Fn(&Shape) -> bool) -> Vec<&'p str> {
    let given = |field: &Field| match params.get(&field.name)? {
        Param::Constant(value) => Some(value),
        _ => None,
    };
    let mut waiting: Vec<(&Shape, &Json)> =
        form.inputs.iter().rev().filter_map(|field| Some((&field.shape, given(field)?))).collect();
    let mut found = Vec::new();
    while let Some(next) = waiting.pop() {
        match next {
            (Shape::List { item }, Json::Array(items)) => {
                waiting.extend(items.iter().rev().map(|value| (&**item, value)));
            }
            (Shape::Record { fields }, value) => {
                waiting
                    .extend(fields.iter().filter_map(|it| Some((&it.shape, value.get(&it.name)?))));
            }
            (shape, Json::String(text)) if fits(shape) => found.push(text.as_str()),
            _ => {}
        }
    }
    found
}
