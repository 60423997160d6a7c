//! Code finds the files and their family of nodes. The model picks operations from that family's
//! menu, and code ties each to the user's words. Reading and saving follow from the paths.

use tenon_agent::AgentError;
use tenon_workflow::{Form, Label, Language, Role, Type};

use super::menu::{Menu, acts_on_file};
use crate::literals::{Literals, NamedPath, clauses, condition_in, mentions};
use crate::subagents::narrowing::{beyond_a_small_model, names, verb_of};
use crate::subagents::{Bench, Brief};
use crate::{Action, Obstacle, Output, Requirement, Thing, ThingRole, Trait};

pub async fn run(brief: &Brief, bench: &Bench<'_>) -> Result<Output, AgentError> {
    let literals = brief.literals(bench);
    let (sources, targets) =
        (literals.latest(ThingRole::Source), literals.latest(ThingRole::Target));
    if sources.len() > 1 || targets.len() > 1 {
        let what = Label::new("a chore that names this many files", "涉及这么多文件的任务");
        return Ok(beyond_a_small_model(what, brief));
    }
    let (source, target) = (sources.first().copied(), targets.first().copied());
    let repeats = source.is_some_and(NamedPath::is_folder);
    if repeats && target.is_some_and(|target| !target.is_folder()) {
        let what = Label::new("combining many files into one", "把多个文件合成一个的任务");
        return Ok(beyond_a_small_model(what, brief));
    }

    let wording = brief.wording();
    let family = (source.into_iter().chain(target).find_map(|named| named.sighting.family.clone()))
        .or_else(|| Menu::family_in(&literals.strip(&wording), bench.catalog));
    let menu = Menu::new(family.as_deref(), target.is_some(), bench.catalog);
    let Some(operations) = menu.choose(brief, &literals, bench).await? else {
        return Ok(Output::Obstacle(Obstacle::Question(menu.question(brief.language()))));
    };

    let clauses = clauses(&wording);
    let naming = |named: Option<&NamedPath>| {
        named
            .and_then(|named| clauses.iter().rfind(|clause| mentions(clause, &named.path)).copied())
    };
    let mut steps = tie(&operations, &clauses, &literals, bench);
    let operations: Vec<&Form> = steps.iter().map(|(form, _)| *form).collect();
    let content =
        menu.content.as_ref().filter(|_| !operations.iter().any(|form| acts_on_file(form)));
    if let Some(reader) = content.and_then(|ty| bench.catalog.reader(ty)) {
        let asking =
            clauses.iter().find(|clause| names(clause, reader, bench.catalog)).or(clauses.first());
        steps.insert(0, (reader, naming(source).or(asking.copied()).unwrap_or_default()));
    }
    steps.extend(content.and_then(|ty| bench.catalog.writer(ty)).zip(naming(target)));

    // A condition on a table picks rows, which is one operation and no branch.
    let branches = clauses.iter().any(|clause| condition_in(clause).is_some())
        && content != Some(&Type::Table);
    let traits = [(repeats, Trait::Repeated), (branches, Trait::Conditional)];
    let traits: Vec<Trait> = traits.into_iter().filter_map(|(has, it)| has.then_some(it)).collect();
    let title = |form: &Form| form.title.get(brief.language()).to_owned();
    let headline = if operations.is_empty() { steps.last() } else { None };
    let mut titles: Vec<_> =
        operations.iter().chain(headline.map(|s| &s.0)).map(|f| title(f)).collect();
    titles.dedup();
    let action = |(place, (form, words)): (usize, &(&Form, &str))| {
        Action::numbered(place, verb_of(form), title(form), (*words).to_owned())
    };
    Ok(Output::Requirement(Requirement {
        title: titles.join(" + "),
        objects: objects(source, target, steps.first().map(|step| step.0), brief.language()),
        actions: steps.iter().enumerate().map(action).collect(),
        traits: if traits.is_empty() { vec![Trait::Serial] } else { traits },
        ..Requirement::default()
    }))
}

/// Each operation with the clause that asked for it. The same operation twice takes two clauses.
fn tie<'a>(
    operations: &[&'a Form],
    clauses: &[&'a str],
    literals: &Literals,
    bench: &Bench,
) -> Vec<(&'a Form, &'a str)> {
    let mut tied: Vec<(&Form, &str)> = Vec::new();
    for &form in operations {
        let free = clauses.iter().copied().filter(|&clause| !tied.contains(&(form, clause)));
        let masked: Vec<(&str, String)> =
            free.map(|clause| (clause, literals.strip(clause))).collect();
        let score = |text: &str| {
            let hit = bench.search.scores(text).into_iter().find(|(id, _)| *id == form.id);
            hit.map_or(0.0, |(_, score)| score)
        };
        let naming = masked.iter().find(|(_, text)| names(text, form, bench.catalog));
        let likeliest = || masked.iter().rev().max_by(|a, b| score(&a.1).total_cmp(&score(&b.1)));
        tied.extend(naming.or_else(likeliest).map(|(clause, _)| (form, *clause)));
    }
    // A small model's usual slip is a second step for words that plainly name the first.
    let is_named =
        |&(form, clause): &(&Form, &str)| names(&literals.strip(clause), form, bench.catalog);
    let claimed: Vec<&str> = tied.iter().filter(|step| is_named(step)).map(|step| step.1).collect();
    tied.retain(|step| is_named(step) || !claimed.contains(&step.1));
    tied
}

fn objects(
    source: Option<&NamedPath>,
    target: Option<&NamedPath>,
    first_step: Option<&Form>,
    language: Language,
) -> Vec<Thing> {
    let named = |named: &NamedPath| Thing {
        name: named.path.clone(),
        role: named.role,
        path: Some(named.path.clone()),
    };
    let unnamed = || {
        let form = first_step?;
        let field =
            if form.role == Some(Role::Reader) { form.outputs.first() } else { form.subject() };
        Some(Thing {
            name: field?.title.get(language).to_owned(),
            role: ThingRole::Source,
            path: None,
        })
    };
    source.map(named).or_else(unnamed).into_iter().chain(target.map(named)).collect()
}
