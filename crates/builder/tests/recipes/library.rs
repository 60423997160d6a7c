//! The tests, each over all recipes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use tenon_builder::Recipe;
use tenon_workflow::Catalog;

use crate::run;

const MIN_RECIPES: usize = 800;
const MIN_REVISIONS: usize = 80;
const MIN_REFUSALS: usize = 20;
const MIN_PERCENT_IN_EACH_LANGUAGE: usize = 40;

/// Each file's name, with its recipes or the reason why it can't be read.
fn recipe_files() -> Vec<(String, Result<Vec<Recipe>, String>)> {
    let built_in = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../recipes");
    let source = env::var_os("TENON_RECIPES").map_or_else(built_in, PathBuf::from);
    let mut paths = if source.is_dir() {
        fs::read_dir(source).unwrap().map(|entry| entry.unwrap().path()).collect()
    } else {
        vec![source]
    };
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    assert!(!paths.is_empty(), "there is no file of recipes");
    let read = |path: &PathBuf| {
        let name = path.file_name().unwrap().display().to_string();
        (name, Recipe::read_all(&fs::read_to_string(path).unwrap()))
    };
    paths.iter().map(read).collect()
}

fn recipes() -> Vec<Recipe> {
    recipe_files().into_iter().flat_map(|(_, recipes)| recipes.unwrap()).collect()
}

#[test]
fn every_recipe_gives_its_expected_result() {
    let (files, registry) = (recipe_files(), tenon_nodes::registry());
    let failures_in = |name: &str, recipes: &Result<Vec<Recipe>, String>| {
        let failure = |recipe: &Recipe| {
            let why = run::check(recipe, &registry).err()?;
            Some(format!("{name}: {}\n{why}", recipe.request))
        };
        match recipes {
            Ok(recipes) => recipes.iter().filter_map(failure).collect(),
            Err(why) => vec![format!("{name}: {why}")],
        }
    };
    let failures: Vec<String> = thread::scope(|scope| {
        let threads: Vec<_> = files
            .iter()
            .map(|(name, recipes)| scope.spawn(|| failures_in(name, recipes)))
            .collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{}\n\n{} failed", failures.join("\n\n"), failures.len());
}

#[test]
fn there_are_enough_in_both_languages() {
    let recipes = recipes();
    assert!(recipes.len() >= MIN_RECIPES, "there are only {}", recipes.len());
    let is_chinese = |recipe: &&Recipe| recipe.request.chars().any(|c| ('一'..='鿿').contains(&c));
    let chinese = recipes.iter().filter(is_chinese).count();
    for (language, count) in [("Chinese", chinese), ("English", recipes.len() - chinese)] {
        let percent = 100 * count / recipes.len();
        assert!(percent >= MIN_PERCENT_IN_EACH_LANGUAGE, "only {percent}% are in {language}");
    }
}

#[test]
fn there_are_revisions_and_refusals() {
    let recipes = recipes();
    let revisions = recipes.iter().filter(|recipe| recipe.revision.is_some()).count();
    assert!(revisions >= MIN_REVISIONS, "there are only {revisions} revisions");
    let refusals = recipes.iter().filter(|recipe| recipe.plan.is_none()).count();
    assert!(refusals >= MIN_REFUSALS, "there are only {refusals} refusals and questions");
}

#[test]
fn no_request_comes_twice() {
    let mut seen = HashSet::new();
    let requests = recipes().into_iter().map(|recipe| recipe.request);
    let repeated: Vec<_> =
        requests.filter(|request| !seen.insert(request.to_lowercase())).collect();
    assert!(repeated.is_empty(), "{repeated:#?}");
}

#[test]
fn every_node_is_in_a_recipe() {
    let registry = tenon_nodes::registry();
    let workflows = recipes().into_iter().flat_map(|recipe| recipe.workflows(&registry));
    let workflows: Vec<_> = workflows.flatten().flatten().collect();
    let used: HashSet<&str> = workflows.iter().flat_map(run::nodes).collect();
    let ids = registry.forms().iter().map(|form| form.id.as_str());
    let missing: Vec<_> = ids.filter(|id| !used.contains(id)).collect();
    assert!(missing.is_empty(), "no recipe has {missing:?}");
}

#[test]
fn a_result_that_differs_is_reported() {
    const SORT: &str = r#"
[[recipe]]
request = "sort a.csv by n into b.csv"
requirement = '''
title: Sorted numbers
from: a.csv
to: b.csv
- sort rows: sort a.csv by n
- save table: into b.csv
'''
plan = '''
t = table.read("a.csv")
# sort rows
t = table.sort(t, "n")
# save table
table.save(t, "b.csv")
'''
files."a.csv" = "n\n2\n1"
"#;
    const RIGHT: &str = r#"expect."b.csv" = "n\n1\n2""#;
    let registry = tenon_nodes::registry();
    let check = |checks: &[&str]| {
        let recipes = Recipe::read_all(&(SORT.to_owned() + &checks.join("\n"))).unwrap();
        run::check(&recipes[0], &registry).map_err(|why| why.to_string())
    };
    assert_eq!(check(&[RIGHT]), Ok(()));
    for (checks, reason) in [
        (&[r#"expect."b.csv" = "n\n2\n1""#][..], "b.csv should be"),
        (&[r#"expect."b.csv" = "= a.csv""#], "b.csv should be"),
        (&[r#"expect."c.csv" = "n\n1\n2""#], "b.csv was changed"),
        (&[RIGHT, r#"expect."a.csv" = "gone""#], "a.csv was not changed"),
        (&[RIGHT, r#"outputs = ["seven"]"#], "the outputs lack"),
        (&[RIGHT, r#"sends = ["b.csv"]"#], "what is sent lacks"),
        (&[RIGHT, r#"output = ["b.csv"]"#], "unknown field"),
        (&[], "it expects nothing"),
    ] {
        let why = check(checks).unwrap_err();
        assert!(why.contains(reason), "{checks:?}: {why}");
    }
}
