//! Turns the files and folders that a workflow names into inputs, with those paths as defaults.
//!
//! The steps keep their plain paths, which is what models, cards, the editor and exports see. A run
//! that is given another path uses a copy of the workflow with that path substituted.

mod mentions;

use std::path::{Component, Path, PathBuf, is_separator};

use serde_json::json;

use self::mentions::{Mention, Use, rewrite};
use crate::{
    Access, Catalog, Field, Label, NodeRole, Param, Reference, START, Shape, Step, StepKind,
    Workflow, unique,
};

/// A path that one or more steps name.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedPath {
    /// The name of its input: `source`, `target`, `template` or `logo`, with a number from the
    /// second on.
    pub name: String,
    pub title: Label,
    pub path: String,
    pub role: PathRole,
    pub is_folder: bool,
    /// Whether it must exist before the run. That includes a target that is edited in place.
    pub is_read: bool,
    pub is_written: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PathRole {
    Source,
    /// Belongs to the workflow and not to its data, as a template or a logo does.
    Asset,
    Target,
}

impl NamedPath {
    pub fn input(&self) -> Field {
        let access = if self.is_read { Access::Read } else { Access::Write };
        let shape = if self.is_folder { Shape::Folder { access } } else { Shape::File { access } };
        let input = Field::new(&self.name, self.title.clone(), shape).default(self.path.as_str());
        let input = Field { is_named_path: true, ..input };
        match access {
            Access::Read => input,
            Access::Write => input.help((
                "It can hold {today}, {month}, or {source} for the source's name.",
                "可以写 {today}（今天）、{month}（本月）或 {source}（来源的名称）。",
            )),
        }
    }

    /// Whether `path` is the same path, however it is written.
    pub fn is(&self, path: &str) -> bool {
        plain(&self.path) == plain(path)
    }

    /// `path` relative to this one, if it is the same path or is inside this target.
    fn relative_path(&self, path: &str) -> Option<PathBuf> {
        let (own, path) = (plain(&self.path), plain(path));
        let holds_others = self.is_folder && !self.is_read && own.components().next().is_some();
        let way = path.strip_prefix(&own).ok()?;
        (holds_others || path == own).then(|| way.to_owned())
    }

    fn first_named_by(mention: Mention) -> Self {
        let (role, name, title) = match mention.usage {
            Use::Asset { name, title } => (PathRole::Asset, name.to_owned(), title.clone()),
            Use::Read | Use::Edit => (PathRole::Source, String::new(), Label::default()),
            Use::Write => (PathRole::Target, String::new(), Label::default()),
        };
        Self {
            name,
            title,
            path: mention.path.to_owned(),
            role,
            is_folder: mention.is_folder,
            is_read: role != PathRole::Target,
            is_written: mention.writes(),
        }
    }

    fn usual_name_and_title(&self) -> (&str, Label) {
        match (self.role, self.is_folder) {
            (PathRole::Asset, _) => (&self.name, self.title.clone()),
            (PathRole::Source, false) => ("source", Label::new("Source file", "来源文件")),
            (PathRole::Source, true) => ("source", Label::new("Source folder", "来源文件夹")),
            (PathRole::Target, false) => ("target", Label::new("Target file", "目标文件")),
            (PathRole::Target, true) => ("target", Label::new("Target folder", "目标文件夹")),
        }
    }
}

impl Workflow {
    /// Sources, then assets, then targets. A path that a formula or a program's arguments also
    /// spell out is not among them, since it couldn't be changed everywhere.
    pub fn named_paths(&self, catalog: &dyn Catalog) -> Vec<NamedPath> {
        let mut paths: Vec<NamedPath> = Vec::new();
        rewrite(self, catalog, &mut |mention| {
            match paths.iter_mut().find(|known| known.relative_path(mention.path).is_some()) {
                Some(known) => {
                    known.is_written |= mention.writes();
                    known.is_folder |= mention.is_folder;
                }
                None => paths.push(NamedPath::first_named_by(mention)),
            }
            None
        });
        paths.retain(|it| !mentions::is_spelled_elsewhere(self, catalog, &plain(&it.path)));
        // If another source is only read, a file that is edited counts as the target.
        if paths.iter().any(|it| it.role == PathRole::Source && !it.is_written) {
            let changed = paths.iter_mut().filter(|it| it.is_written && !it.is_folder);
            changed.for_each(|it| it.role = PathRole::Target);
        }
        paths.sort_by_key(|it| it.role);
        let mut taken: Vec<String> = self.inputs.iter().map(|it| it.name.clone()).collect();
        for path in &mut paths {
            let (usual, title) = path.usual_name_and_title();
            let name = unique(usual, |name| taken.iter().any(|it| it == name));
            let number = name[usual.len()..].replace('_', " ");
            path.title = Label::join([title, Label::verbatim(number)], "");
            taken.push(name.clone());
            path.name = name;
        }
        paths
    }

    /// All that a run can be given: its own inputs, and then its named paths.
    pub fn run_inputs(&self, catalog: &dyn Catalog) -> Vec<Field> {
        let paths = self.named_paths(catalog);
        self.inputs.iter().cloned().chain(paths.iter().map(NamedPath::input)).collect()
    }

    /// The workflow with the paths that `new` gives in place of its named ones.
    pub fn with_paths(
        &self,
        catalog: &dyn Catalog,
        new: impl Fn(&NamedPath) -> Option<String>,
    ) -> Self {
        let named = self.named_paths(catalog);
        rewrite(self, catalog, &mut |mention| {
            let ways = named.iter().filter_map(|it| Some((it, it.relative_path(mention.path)?)));
            let (owner, way) = ways.min_by_key(|(_, way)| way.components().count())?;
            let mut path = new(owner)?;
            if way.components().next().is_some() {
                path = Path::new(&path).join(way).to_string_lossy().into_owned();
            }
            // The last slash is what tells a step that the path is a folder.
            if mention.path.ends_with(is_separator) && !path.ends_with(is_separator) {
                path.push('/');
            }
            Some(path)
        })
    }

    /// The workflow, changed to list only the files with these `names` from the folder `input`.
    /// `None` unless it processes that folder file by file.
    pub fn with_only_files(
        &self,
        catalog: &dyn Catalog,
        input: &str,
        names: &[String],
    ) -> Option<Self> {
        let named = self.named_paths(catalog).into_iter().find(|it| it.name == input);
        let is_named = |path: &str| named.as_ref().is_some_and(|it| it.is(path));
        let is_folder = |param: &Param| match param {
            Param::Constant(value) => mentions::texts(value).into_iter().any(is_named),
            _ => *param == Param::Ref(Reference::new(START, input)),
        };
        let (mut workflow, mut is_listed) = (self.clone(), false);
        let mut waiting: Vec<&mut Step> = workflow.steps.iter_mut().collect();
        while let Some(step) = waiting.pop() {
            if let StepKind::Node { node, params } = &mut step.kind
                && let Some(form) = catalog.form(node)
                && let Some(subject) = form.subject()
                && params.get(&subject.name).is_some_and(is_folder)
            {
                if form.role == Some(NodeRole::Lister) {
                    params.insert("names".to_owned(), Param::Constant(json!(names)));
                    params.insert("recursive".to_owned(), Param::Constant(false.into()));
                    is_listed = true;
                } else if subject.shape != (Shape::Folder { access: Access::Write }) {
                    return None;
                }
            }
            waiting.extend(step.bodies_mut().into_iter().flatten());
        }
        is_listed.then_some(workflow)
    }
}

/// The path without a leading `./` or a trailing slash.
fn plain(path: &str) -> PathBuf {
    Path::new(path).components().filter(|part| *part != Component::CurDir).collect()
}
