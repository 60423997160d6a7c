//! One turn of a recipe, as it is found and shown.

use std::sync::{Arc, LazyLock};

use indexmap::IndexSet;
use regex::Regex;
use tenon_workflow::{Catalog, Language};

use super::Recipe;
use super::files::InlineFiles;
use super::needs::DETAIL;
use super::regression::TermSet;
use crate::literals::{ADDRESS, extension, masked, regex, without_paths};
use crate::{Action, FileSummary, Requirement, Skeleton, ThingRole, Workspace};

/// How the plans that have each kind of block begin it.
pub const BLOCKS: [&str; 5] = ["for ", "if ", "while ", "try:", "with parallel"];

/// The kind of a request that names a folder.
pub const FOLDER: &str = "folder";

pub struct Example {
    pub recipe: Recipe,
    /// `None` for a question or a refusal.
    pub stages: Option<(Requirement, Skeleton)>,
    /// For a revision: the turn before.
    pub revises: Option<Arc<Example>>,
    /// What it is found by.
    pub(super) text: String,
    pub(super) language: Language,
    pub(super) kinds: TermSet,
    /// What it shows: its nodes, details and blocks, its kind of trigger, or that it declines or asks.
    /// For a revision, only in the lines that change.
    pub(super) labels: TermSet,
}

impl Example {
    /// Its turns. A recipe that can't be read gives none.
    pub fn of(recipe: &Recipe, catalog: &dyn Catalog) -> Vec<Arc<Self>> {
        let mut examples: Vec<Arc<Self>> = Vec::new();
        for recipe in recipe.turns() {
            let Ok(stages) = recipe.stages(catalog) else { break };
            let files = named_files(&recipe, stages.as_ref().map(|(wanted, _)| wanted));
            examples.push(Arc::new(Self {
                language: Language::of(&recipe.request),
                revises: examples.last().cloned(),
                text: search_text(&recipe.request, &files),
                kinds: kinds(&recipe.request, &files),
                labels: labels(&recipe, examples.last().map(|it| &it.recipe), catalog),
                recipe,
                stages,
            }));
        }
        examples
    }

    /// Those of its files that it names.
    pub fn files(&self) -> Vec<(String, FileSummary)> {
        named_files(&self.recipe, self.stages.as_ref().map(|(wanted, _)| wanted))
    }

    /// Each action, and the lines under its comment up to the next comment or block.
    pub(super) fn sections(&self) -> Vec<(&Action, String)> {
        let margin = |line: &str| line.len() - line.trim_start().len();
        let mut lines = self.recipe.plan.iter().flat_map(|plan| plan.lines());
        let actions = self.stages.iter().flat_map(|(wanted, _)| &wanted.actions);
        let sections = actions.map_while(|action| {
            let comment =
                lines.find(|line| line.trim().strip_prefix("# ") == Some(&action.verb))?;
            let is_own = |line: &&str| {
                margin(line) == margin(comment)
                    && !line.trim().starts_with('#')
                    && !line.ends_with(':')
            };
            let own: Vec<&str> = lines.clone().take_while(is_own).map(str::trim).collect();
            Some((action, own.join("\n")))
        });
        sections.collect()
    }
}

fn named_files(recipe: &Recipe, wanted: Option<&Requirement>) -> Vec<(String, FileSummary)> {
    let paths = wanted
        .into_iter()
        .flat_map(|it| it.paths(ThingRole::Source).chain(it.paths(ThingRole::Target)));
    let (files, paths) = (InlineFiles(&recipe.files), paths.collect::<IndexSet<&str>>());
    paths.into_iter().map(|path| (path.to_owned(), files.look(path))).collect()
}

fn labels(recipe: &Recipe, before: Option<&Recipe>, catalog: &dyn Catalog) -> TermSet {
    const COMMON_LINES: [&str; 5] = ["title", "from", "to", "-", "note"];
    let plan = new_lines(&recipe.plan, before.map(|it| &it.plan));
    let has_block = |start: &&str| plan.iter().any(|line| line.starts_with(start));
    let lines = new_lines(&recipe.requirement, before.map(|it| &it.requirement));
    let keys = lines.into_iter().filter_map(|line| line.split([':', ' ']).next());
    let others = keys.filter(|key| !COMMON_LINES.contains(key));
    let others = others.chain(BLOCKS.into_iter().filter(has_block)).map(str::to_owned);
    shown_in(&plan.join("\n"), catalog).into_iter().chain(others).collect()
}

fn new_lines<'a>(text: &'a Option<String>, before: Option<&Option<String>>) -> Vec<&'a str> {
    let old = before.into_iter().flatten().flat_map(|it| it.lines()).map(str::trim);
    let lines = text.iter().flat_map(|it| it.lines()).map(str::trim);
    lines.filter(|line| old.clone().all(|it| it != *line)).collect()
}

/// The nodes that `code` calls, and its details: the options that it sets, and the functions and
/// attributes that it uses. A small model copies an example's options, so they have to fit too.
pub fn shown_in(code: &str, catalog: &dyn Catalog) -> TermSet {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?<node>[a-z]+\.[a-z_]+)\(",
            r#"|(?<detail>[a-z_]+=(?:"[a-z_]+"|True|False)?|\.[a-z_]+|[a-z_]+\(|\{[a-z]+\})"#,
            r#"|#.*|"[^"{}\n]*""#,
        ))
    });
    let label = |token: regex::Captures| match (token.name("node"), token.name("detail")) {
        (Some(id), _) if catalog.form(id.as_str()).is_some() => Some(id.as_str().to_owned()),
        (Some(call), _) => call.as_str().split_once('.').map(|(_, it)| format!("{DETAIL}.{it}")),
        (_, detail) => detail.map(|it| format!("{DETAIL}{}", it.as_str())),
    };
    TOKEN.captures_iter(code).filter_map(label).collect()
}

/// The name of a file or a column says what a chore is about, and not what is to be done.
pub fn search_text(request: &str, files: &[(String, FileSummary)]) -> String {
    let paths: Vec<&str> = files.iter().filter(|it| it.1.exists).map(|it| it.0.as_str()).collect();
    let columns = files.iter().flat_map(|(_, summary)| summary.column_names());
    let columns: Vec<&str> = columns.filter(|name| name.chars().count() > 1).collect();
    masked(&without_paths(request, &paths), &columns, |_| "COL".to_owned())
}

/// What a request is about: the extensions of its files, whether one is a folder or a web address,
/// and the extensions of the files that it only speaks of, which are mostly its results.
pub fn kinds(request: &str, files: &[(String, FileSummary)]) -> TermSet {
    static FILE_NAME: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(X?)\.([a-z][a-z0-9]{1,3})(?-u:\b)"));
    let files: Vec<_> = files.iter().filter(|it| it.1.exists).cloned().collect();
    let of_file = |(path, summary): &(String, FileSummary)| match summary.is_folder {
        true => [Some(FOLDER.to_owned()), summary.extensions.first().cloned()],
        false => [None, extension(path).map(str::to_lowercase)],
    };
    let of_address = |address: regex::Match| {
        let path = address.as_str().trim_end_matches(['.', ',']).splitn(4, '/').nth(3);
        [Some("web".to_owned()), path.and_then(extension).map(|it| format!("web {it}"))]
    };
    let mut kinds: TermSet = files.iter().flat_map(of_file).flatten().collect();
    kinds.extend(ADDRESS.find_iter(request).flat_map(of_address).flatten());
    kinds.extend((files.len() > 1).then(|| "several".to_owned()));
    let rest = search_text(request, &files);
    let others = FILE_NAME.captures_iter(&rest).filter(|name| name[1].is_empty());
    kinds.extend(others.map(|name| format!("to {}", &name[2])));
    kinds
}
