//! What a correction does to the operations and values that there are.

use serde_json::Value as Json;
use tenon_workflow::Catalog;

use super::candidates::{candidates, claimed, is_refused};
use super::marks::Class;
use super::pattern::pattern;
use super::phrasebook::{Role, phrasebook};
use super::route::Wanted;
use super::said::Said;
use super::values::Draft;
use super::{Chore, objects};
use crate::{Brief, Requirement, Stage, Workspace};

/// `earlier` without what `change` refuses, and with what it asks for.
pub(crate) fn revised(mut earlier: Vec<Wanted>, asked: Vec<Wanted>, change: &Said) -> Vec<Wanted> {
    let is_new = |wanted: &&Wanted| earlier.iter().all(|it| !it.operation.is(wanted.operation));
    let has_no_rival = |wanted: &&Wanted| {
        earlier.iter().all(|it| {
            it.operation.role != Role::Combiner
                || !wanted.operation.unless.iter().any(|name| name == it.operation.name())
        })
    };
    let new: Vec<Wanted> = asked.iter().filter(is_new).filter(has_no_rival).cloned().collect();
    let count = earlier.len();
    earlier.retain(|it| {
        !is_refused(it.operation, change)
            || asked.iter().any(|again| again.operation.is(it.operation))
    });
    let is_swap = change.has(pattern!("instead( of that)? <end>"))
        && !change.has(pattern!("also|too|as well"));
    if is_swap && count == 1 && new.len() == 1 {
        earlier.clear();
    }
    // A file goes to one place.
    if new.iter().any(|it| it.operation.role == Role::Placer) {
        let placers =
            earlier.iter_mut().filter(|it| it.operation.role == Role::Placer && it.case.is_some());
        placers.for_each(|it| {
            it.operation = new
                .iter()
                .map(|it| it.operation)
                .rfind(|it| it.role == Role::Placer)
                .unwrap_or(it.operation)
        });
        earlier.retain(|it| it.operation.role != Role::Placer || it.case.is_some());
    }
    for wanted in earlier.iter_mut().filter(|it| it.case.is_none()) {
        wanted.clauses.extend(change.chore.meant_for(wanted, change, &new));
    }
    let has_placer = earlier.iter().any(|it| it.operation.role == Role::Placer);
    earlier
        .into_iter()
        .chain(new.into_iter().filter(|it| !has_placer || it.operation.role != Role::Placer))
        .collect()
}

impl Chore {
    /// The clauses of a correction that may hold new values for a step that is there already.
    pub(crate) fn meant_for(
        &self,
        wanted: &Wanted,
        change: &Said,
        others: &[Wanted],
    ) -> Vec<usize> {
        let cues = wanted.operation.sure.iter().flat_map(|cue| change.hits(cue));
        let mut clauses = claimed(wanted.operation, change);
        clauses.extend(cues.flat_map(|hit| hit.clauses()));
        let wins = |other: &&Wanted| {
            wanted.operation.needs.is_empty()
                || wanted.operation.unless.is_empty()
                || other.operation.name() == "sort"
        };
        clauses.retain(|it| {
            !others
                .iter()
                .filter(wins)
                .any(|other| other.clauses.contains(it) && other.operation.name() != "filter")
        });
        clauses.into_iter().collect()
    }
}

/// The first stage that the newest message of `brief` has to run again, if code can tell that it
/// is a correction at all.
pub(crate) fn changed_stage(
    brief: &Brief,
    before: &Requirement,
    workspace: &dyn Workspace,
    catalog: &dyn Catalog,
) -> Option<Stage> {
    let objects = objects(brief, Some(before), workspace);
    let chore = Chore::new(brief, &objects, workspace);
    let change = chore.message(chore.newest);
    let is_question = pattern!(
        "^(what|why|which|where|how (does|do|many|long)|does|is|are|will)\
         |.*(什么|为啥|哪|是不是|会不会)"
    )
    .is_in(&chore.clauses.last()?.marked);
    if is_question && brief.wording().trim_end().ends_with(['?', '？']) {
        return None;
    }
    let planned: Vec<_> =
        before.actions.iter().filter_map(|it| phrasebook().by_verb(&it.verb)).collect();
    let sure = candidates(&change, catalog).sure;
    let has_new = sure.iter().any(|wanted| planned.iter().all(|it| !it.is(wanted.operation)));
    let paths = |things: &[crate::Thing]| {
        things.iter().filter_map(|it| it.path.clone()).collect::<Vec<_>>()
    };
    let may_convert = change.has(pattern!("<ext>"))
        && chore.target_kind().is_some_and(|it| it != chore.source_kind());
    if has_new
        || may_convert
        || paths(&objects) != paths(&before.objects)
        || planned.iter().any(|it| is_refused(it, &change))
    {
        return Some(Stage::Requirement);
    }
    let has_values = planned.iter().any(|it| !claimed(it, &change).is_empty());
    (has_values || !sure.is_empty() || change.has(pattern!("<mark>|<other_way>")))
        .then_some(Stage::Selection)
}

/// "Make it 300", "50 instead of 100": a value with no word for its place takes that of the value
/// that it names, or else of the only one of its kind.
pub(crate) fn change_loose_values<'d>(change: &Said, drafts: impl Iterator<Item = &'d mut Draft>) {
    let mut values = Vec::new();
    drafts.for_each(|draft| draft.arguments.values_mut().for_each(|it| leaves(it, &mut values)));
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let names_a_way = pattern!("<ascending>|<descending>|clockwise|left|right|.*(时针|左|右)");
    if change.has(pattern!("<other_way>")) && !change.has(names_a_way) {
        let ways = [["clockwise", "counterclockwise"], ["ascending", "descending"]];
        for value in &mut values {
            if let Some([a, b]) = ways.into_iter().find(|pair| pair.iter().any(|it| **value == *it))
            {
                **value = if **value == a { b } else { a }.into();
            }
        }
    }
    let hits = change.hits(pattern!("<mark>"));
    let named: Vec<&str> =
        hits.iter().filter_map(|hit| hit.literal(0)).map(|it| it.value.as_str()).collect();
    for hit in hits
        .iter()
        .filter(|hit| !hit.is_spent() && (hit.is(0, Class::Number) || hit.is(0, Class::Quote)))
    {
        let Some(new) = hit.literal(0).filter(|new| values.iter().all(|it| text(it) != new.value))
        else {
            continue;
        };
        let is_number = new.class == Class::Number;
        let is_a_count = new.is_soft && is_number && named.len() > 1;
        if is_a_count || (!is_number && change.has(pattern!("too|as well|also|.*也"))) {
            continue;
        }
        let earlier = |it: &Json| {
            change.chore.whole().hits(pattern!("<quote>")).iter().any(|hit| hit.take(0) == text(it))
        };
        let mut alike: Vec<_> = values
            .iter_mut()
            .filter(|it| if is_number { text(it).parse::<f64>().is_ok() } else { earlier(it) })
            .collect();
        if alike.iter().any(|it| named.contains(&&*text(it))) {
            alike.retain(|it| named.contains(&&*text(it)));
        }
        if alike.windows(2).all(|pair| pair[0] == pair[1]) {
            for old in alike {
                **old = if old.is_number() {
                    serde_json::from_str(&hit.take(0)).unwrap_or_default()
                } else {
                    hit.take(0).into()
                };
            }
        }
    }
    // "Go by width, not height."
    let column = |it: &&super::said::Hit| it.literal(0).is_some_and(|it| it.class.is_column());
    let mut taken_back =
        hits.iter().filter(|it| it.is(0, Class::Aside)).filter_map(|it| it.literal(0));
    if let (Some(new), Some(old)) = (hits.iter().find(column), taken_back.next_back()) {
        let olds = values.iter_mut().filter(|it| text(it) == old.value);
        olds.for_each(|it| **it = new.take(0).into());
    }
    let current: Vec<String> = values.iter().map(|it| text(it)).collect();
    let is_old = |hit: &&super::said::Hit| {
        hit.literal(0).is_some_and(|it| !current.contains(&it.value))
            && hit.after().contains(['改', '换'])
    };
    hits.iter().filter(is_old).for_each(|hit| drop(hit.take(0)));
}

fn leaves<'v>(value: &'v mut Json, found: &mut Vec<&'v mut Json>) {
    match value {
        Json::Array(items) => items.iter_mut().for_each(|it| leaves(it, found)),
        Json::Object(entries) => entries.values_mut().for_each(|it| leaves(it, found)),
        leaf => found.push(leaf),
    }
}
