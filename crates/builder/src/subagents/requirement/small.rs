//! Code finds the paths, and the operations that the words may ask for. The model says which are
//! meant. Reading, converting and saving follow from the paths.

use tenon_agent::AgentError;
use tenon_workflow::{Catalog, Label};

use crate::narrowing::{
    Chore, Role, Wanted, asks_for_conversion, beyond_a_small_model, beyond_reach,
    choose_operations, objects, phrasebook, question, revised, route,
};
use crate::subagents::{Bench, Brief};
use crate::{Action, Output, Requirement, Thing, ThingRole, Trait};

pub async fn run(brief: &Brief, bench: &Bench<'_>) -> Result<Output, AgentError> {
    let earlier = match &brief.previous {
        // Asked again about the same words, it would say the same.
        Some(same @ Output::Requirement(_)) if brief.adjustments.is_empty() => {
            return Ok(same.clone());
        }
        Some(Output::Requirement(earlier)) => Some(earlier),
        _ => None,
    };
    let objects = objects(brief, earlier, bench.workspace);
    let chore = Chore::new(brief, &objects, bench.workspace);
    let said = if earlier.is_some() { chore.message(chore.newest) } else { chore.whole() };
    if let Some(refusal) = beyond_reach(&said, bench).await? {
        return Ok(refusal);
    }
    let known = earlier.map(|it| asked_for(it, &chore)).unwrap_or_default();
    let mut wanted = choose_operations(&said, &known, bench).await?;
    if let Some(earlier) = earlier {
        wanted = revised(known, wanted, &said);
        if !follows_from_its_words(earlier, brief, bench) {
            return Ok(Output::Requirement(patched(
                earlier,
                objects,
                &wanted,
                &chore,
                bench.catalog,
            )));
        }
    } else if !(wanted.is_empty() && asks_for_conversion(&chore, bench).await?)
        && let Some(question) = question(&chore, &wanted)
    {
        return Ok(question);
    }
    tracing::debug!(operations = ?wanted.iter().map(|it| it.operation.name()).collect::<Vec<_>>(), ?objects);
    let Some(steps) = route(&chore, wanted) else {
        return Ok(beyond_a_small_model(brief.messages()[chore.newest], chore.language));
    };
    Ok(Output::Requirement(requirement(objects, &steps, &chore, bench.catalog)))
}

/// Whether its actions are those that code would make of what was said before the last message.
fn follows_from_its_words(earlier: &Requirement, brief: &Brief, bench: &Bench) -> bool {
    let mut brief = brief.clone();
    brief.adjustments.pop();
    let chore = Chore::new(&brief, &earlier.objects, bench.workspace);
    let verbs = route(&chore, asked_for(earlier, &chore))
        .into_iter()
        .flatten()
        .map(|it| it.operation.verb());
    verbs.eq(earlier.actions.iter().map(|it| it.verb.clone()))
}

/// The operations of `requirement` that are there for the user's words.
fn asked_for(requirement: &Requirement, chore: &Chore) -> Vec<Wanted> {
    let wanted = |action: &Action| {
        let (operation, clauses) =
            (phrasebook().by_verb(&action.verb)?, chore.clauses_of(&action.words));
        operation.is_asked_for().then(|| Wanted { operation, case: chore.case_of(action), clauses })
    };
    requirement.actions.iter().filter_map(wanted).collect()
}

fn action(place: usize, wanted: &Wanted, chore: &Chore, catalog: &dyn Catalog) -> Action {
    let title =
        catalog.form(&wanted.operation.node).map_or("", |form| form.title.get(chore.language));
    Action::numbered(place, wanted.operation.verb(), title.to_owned(), chore.words(&wanted.clauses))
}

fn requirement(
    mut objects: Vec<Thing>,
    steps: &[Wanted],
    chore: &Chore,
    catalog: &dyn Catalog,
) -> Requirement {
    let actions: Vec<Action> =
        steps.iter().enumerate().map(|(place, it)| action(place, it, chore, catalog)).collect();
    let is_the_point = |wanted: &Wanted| {
        !matches!(wanted.operation.role, Role::Reader | Role::Writer | Role::Probe)
    };
    let mut titles: Vec<&str> =
        steps.iter().zip(&actions).filter(|it| is_the_point(it.0)).map(|it| &*it.1.name).collect();
    titles.extend(actions.last().filter(|_| titles.is_empty()).map(|it| &*it.name));
    titles.dedup();
    if chore.sources.is_empty() {
        let unnamed = Label::new("A file that you choose", "你选择的文件");
        let name = chore.url.as_deref().unwrap_or(unnamed.get(chore.language)).to_owned();
        objects.insert(0, Thing { name, role: ThingRole::Source, path: None });
    }
    let repeats =
        chore.folder().is_some() || steps.iter().any(|it| it.operation.role == Role::Splitter);
    let traits = [(repeats, Trait::Repeated), (!chore.cases().is_empty(), Trait::Conditional)];
    let traits: Vec<Trait> = traits.into_iter().filter_map(|(has, it)| has.then_some(it)).collect();
    Requirement {
        title: titles.join(" + "),
        objects,
        traits: if traits.is_empty() { vec![Trait::Serial] } else { traits },
        actions,
        ..Requirement::default()
    }
}

/// A workflow that was made by hand or by another model keeps its shape: a refused operation goes,
/// and a new one comes after the last step that gives what it takes.
fn patched(
    earlier: &Requirement,
    objects: Vec<Thing>,
    wanted: &[Wanted],
    chore: &Chore,
    catalog: &dyn Catalog,
) -> Requirement {
    let operation = |action: &Action| phrasebook().by_verb(&action.verb);
    let is_wanted = |action: &Action| wanted.iter().any(|it| it.operation.verb() == action.verb);
    let mut actions = earlier.actions.clone();
    let refused = actions
        .iter()
        .position(|it| operation(it).is_some_and(|it| it.is_asked_for()) && !is_wanted(it));
    actions.retain(|it| is_wanted(it) || operation(it).is_none_or(|it| !it.is_asked_for()));
    for new in
        wanted.iter().filter(|it| earlier.actions.iter().all(|old| old.verb != it.operation.verb()))
    {
        let comes_before = |old: &Action| {
            operation(old).is_some_and(|old| {
                old.role != Role::Writer
                    && old.gives.unwrap_or(old.takes) == new.operation.takes
                    && old.rank <= new.operation.rank
            })
        };
        let place = refused
            .or(actions.iter().rposition(comes_before).map(|it| it + 1))
            .unwrap_or(0)
            .min(actions.len());
        let id = format!("a{}", earlier.actions.len() + actions.len() + 1);
        actions.insert(place, Action { id, ..action(0, new, chore, catalog) });
    }
    Requirement { objects, actions, ..earlier.clone() }
}
