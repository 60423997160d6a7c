//! The operations that a request's words may ask for.

use std::collections::BTreeSet;

use tenon_workflow::Catalog;

use super::Chore;
use super::chore::Place;
use super::clauses::Clause;
use super::conversions::reaches;
use super::kind::Kind;
use super::pattern::pattern;
use super::phrasebook::{Operation, Role, phrasebook};
use super::route::Wanted;
use super::said::{Hit, Said};
use super::values::{Reading, Sheet};

/// Options of which the words mean one at most.
pub(super) type Choice = Vec<Wanted>;

pub(super) struct Candidates {
    /// Each stands alone: its words ask for it, and give the values that it needs.
    pub sure: Vec<Wanted>,
    /// For words that ask for none of those.
    pub doubtful: Vec<Choice>,
}

pub(super) fn candidates(said: &Said, catalog: &dyn Catalog) -> Candidates {
    let chore = said.chore;
    let fitting: Vec<&Operation> =
        phrasebook().all().filter(|it| it.is_asked_for() && fits(it, chore)).collect();
    let cued = |sure: bool| -> Vec<Wanted> {
        fitting.iter().flat_map(|it| cued(it, said, sure)).collect()
    };
    let has_values = |wanted: Wanted| with_values(wanted, said, catalog);

    let rivals: Vec<Wanted> =
        cued(true).into_iter().filter(|it| has_values(it.clone()).is_some()).collect();
    let mut sure = Vec::new();
    for mut wanted in rivals.iter().cloned() {
        let winners = rivals
            .iter()
            .filter(|it| wanted.operation.yields_to.iter().any(|name| name == it.operation.name()));
        for winner in winners.filter_map(|it| has_values(it.clone())) {
            wanted.clauses.retain(|clause| !winner.clauses.contains(clause));
        }
        sure.extend(has_values(wanted));
    }
    let all = sure.clone();
    sure.retain(|wanted| !is_silenced(wanted, &all) && !is_refused_later(wanted, said));

    let taken: BTreeSet<usize> = sure.iter().flat_map(|it| it.clauses.iter().copied()).collect();
    let has_placer = sure.iter().any(|it| it.operation.role == Role::Placer);
    let has_use_for_other = sure
        .iter()
        .any(|it| it.operation.with_other.is_some() || it.operation.role == Role::Combiner);
    let mut doubtful: Vec<Choice> = Vec::new();
    // With no file to look at, "sort a table" gives no column, and is meant all the same.
    let valueless = cued(true)
        .into_iter()
        .filter(|it| sure.is_empty() && chore.sources.is_empty() && it.operation.rank > 2);
    let has_subject = !chore.sources.is_empty() || chore.url.is_some();
    let hinted = cued(false).into_iter().filter(|_| has_subject).filter_map(has_values);
    for wanted in hinted.chain(valueless) {
        let Operation { role, with_other, .. } = wanted.operation;
        let is_for_sources = with_other.is_some() || *role == Role::Combiner;
        let is_open = match role {
            // Tables with the same columns have nothing to look up in each other.
            _ if with_other.is_some() && have_the_same_columns(chore) => false,
            _ if is_for_sources => !has_use_for_other,
            // "Put the cheap ones in b.csv" is no copy.
            Role::Placer if wanted.operation.name() == "unzip" => {
                !has_placer && chore.source_kind() == Kind::Zip
            }
            Role::Placer
                if !chore.targets.iter().any(|it| it.is_folder)
                    || chore.target_extension().is_some() =>
            {
                false
            }
            Role::Placer if chore.whole().has(pattern!("<column>|<cell>")) => false,
            Role::Placer => !has_placer && !is_silenced(&wanted, &sure),
            _ => wanted.clauses.is_disjoint(&taken) && !is_silenced(&wanted, &sure),
        };
        if !is_open || sure.iter().any(|it| it.operation.is(wanted.operation)) {
            continue;
        }
        let is_rival = |choice: &&mut Choice| {
            choice.iter().any(|it| is_for_sources || !it.clauses.is_disjoint(&wanted.clauses))
        };
        match doubtful.iter_mut().find(is_rival) {
            Some(choice) => choice.push(wanted),
            None => doubtful.push(vec![wanted]),
        }
    }
    Candidates { sure, doubtful }
}

pub(super) fn have_the_same_columns(chore: &Chore) -> bool {
    let count = chore.columns.len();
    count > 0 && chore.sources.iter().all(|it| it.sighting.columns.len() == count)
}

/// Whether it can lie on the way from the chore's sources to its target.
fn fits(operation: &Operation, chore: &Chore) -> bool {
    let (source, target) = (chore.source_kind(), chore.target_kind());
    let (count, is_folder) = (chore.sources.len(), chore.folder().is_some());
    let has_file_target = chore.targets.iter().any(|it| !it.is_folder);
    let suits_sources = match operation.role {
        _ if operation.with_other.is_some() => {
            count == 2 && chore.sources[1].kind() == operation.takes
        }
        Role::Combiner => (is_folder || count > 1 || count == 0) && (has_file_target || count != 1),
        _ => true,
    };
    if operation.takes == Kind::File {
        let makes_one_file = operation.gathers && has_file_target;
        let other = chore.sources.get(1).filter(|it| !it.is_folder).map(Place::kind);
        return chore.url.is_none()
            && match operation.name() {
                "unzip" => source == Kind::Zip || is_folder || count == 0,
                "copy" if chore.changes_format() => false,
                "zip" => source != Kind::Zip || target == Some(Kind::Zip),
                "rename" | "checksum" => !is_folder,
                "list names" | "count files" => {
                    is_folder && makes_one_file && target.is_some_and(Kind::is_text)
                }
                "encoding" => {
                    source.is_text()
                        || (source == Kind::Table && target.is_none_or(|it| it == source))
                }
                "rename all" => is_folder && count == 1 && chore.targets.is_empty(),
                "duplicates" | "each subfolder" => is_folder,
                "each sheet" => source == Kind::Table && !is_folder && !has_file_target,
                "attach" => is_folder && other == Some(Kind::Pdf) && !has_file_target,
                "listed files" => is_folder && other == Some(Kind::Text),
                _ => {
                    target.is_none_or(|it| it == source || source == Kind::File)
                        && !((is_folder || count > 1) && has_file_target)
                }
            };
    }
    // Only pictures are made into a PDF.
    if operation.takes == Kind::Pdf && source != Kind::Pdf && target != Some(Kind::Pdf) {
        return false;
    }
    if operation.name() == "write words" {
        return !chore.cases.is_empty() && chore.targets.iter().any(|it| it.kind().is_text());
    }
    let gives = operation.gives.unwrap_or(operation.takes);
    let is_texty = |kind: Kind| kind.is_text() || kind == Kind::List;
    let is_on_the_way = match target {
        _ if operation.takes == source => true,
        _ if operation.takes == Kind::Image => target == Some(Kind::Image) && source == Kind::File,
        Some(target) if is_texty(operation.takes) => {
            is_texty(target) && !(source == Kind::Table && operation.takes != Kind::List)
        }
        Some(_) => !matches!(source, Kind::Table | Kind::Image),
        None => is_texty(source) && is_texty(operation.takes),
    };
    suits_sources
        && is_on_the_way
        && reaches(source, operation.takes)
        && target.is_none_or(|it| reaches(gives, it))
}

/// One for each branch in which the words for it stand.
fn cued(operation: &'static Operation, said: &Said, sure: bool) -> Vec<Wanted> {
    let (chore, mut found) = (said.chore, Vec::<Wanted>::new());
    let hits =
        if sure { &operation.sure } else { &operation.maybe }.iter().flat_map(|it| said.hits(it));
    for clause in
        hits.filter(|hit| operation.despite_no || !hit.is_negated()).flat_map(|hit| hit.clauses())
    {
        let Clause { case, message, is_remark, ref marked, .. } = chore.clauses[clause];
        let is_about_else = operation.unless_said.as_ref().is_some_and(|it| it.is_in(marked));
        if is_remark || is_about_else || (operation.only_first_message && message > 0) {
            continue;
        }
        match found.iter_mut().find(|it| it.case == case) {
            Some(wanted) => drop(wanted.clauses.insert(clause)),
            None => found.push(Wanted { operation, case, clauses: [clause].into() }),
        }
    }
    found
}

/// The clauses of `said` that may hold values for `operation`.
pub(super) fn claimed(operation: &Operation, said: &Said) -> BTreeSet<usize> {
    let rules = operation.values.iter().map(|rule| (&rule.said, rule.negated_too));
    let clauses = |(pattern, in_remarks): (_, bool)| {
        let all = said.hits(pattern).into_iter().flat_map(|hit| hit.clauses());
        all.filter(move |it| in_remarks || !said.chore.clauses[*it].is_remark)
    };
    operation.claims.iter().map(|it| (it, false)).chain(rules).flat_map(clauses).collect()
}

/// With the further clauses that hold its values. `None` if they lack what it needs.
fn with_values(mut wanted: Wanted, said: &Said, catalog: &dyn Catalog) -> Option<Wanted> {
    let (chore, operation) = (said.chore, wanted.operation);
    let has_other_cue = |clause: &usize| {
        let others = phrasebook()
            .all()
            .filter(|it| it.takes == operation.takes && !it.is(operation) && !it.values.is_empty());
        others.flat_map(|it| &it.sure).any(|cue| chore.said([*clause]).find(cue).is_some())
    };
    let is_own =
        |clause: &usize| chore.clauses[*clause].case.is_none_or(|it| Some(it) == wanted.case);
    let is_free = |clause: &usize| !operation.claims.is_empty() || !has_other_cue(clause);
    let more: BTreeSet<usize> =
        claimed(operation, said).into_iter().filter(is_own).filter(is_free).collect();
    if wanted.clauses.is_empty() {
        return None;
    }
    // An action lies in the branch that all its words lie in.
    wanted.clauses.extend(more.iter().filter(|it| chore.clauses[**it].case == wanted.case));
    if operation.needs.is_empty() {
        return Some(wanted);
    }
    let form = catalog.form(&operation.node)?;
    let spent_on_needs = |clauses: &BTreeSet<usize>| {
        let words = chore.said(clauses.iter().copied());
        let mut reading = Reading::new(operation, form, Vec::new());
        reading.read(&words, &Sheet::of(chore));
        operation.needs.iter().any(|input| reading.has(input)).then(|| words.spent())
    };
    let spent = spent_on_needs(&wanted.clauses)?;
    let gave_a_value = |clause: &usize| {
        chore.clauses[*clause]
            .marked
            .chars()
            .any(|mark| chore.marks.get(mark).is_some() && spent.contains(&mark))
    };
    let mut fewer = wanted.clauses.clone();
    fewer.retain(|clause| gave_a_value(clause) || more.contains(clause));
    if fewer.iter().any(gave_a_value) && spent_on_needs(&fewer).is_some() {
        wanted.clauses = fewer;
    }
    Some(wanted)
}

fn is_silenced(wanted: &Wanted, all: &[Wanted]) -> bool {
    let Operation { unless, with, gives_way, .. } = wanted.operation;
    let beside = || {
        all.iter()
            .filter(|it| wanted.case.is_none() || it.case.is_none_or(|it| Some(it) == wanted.case))
            .map(|it| it.operation)
    };
    let has = |names: &[String]| beside().any(|it| names.iter().any(|name| name == it.name()));
    let content_is_worked_on = beside().any(|it| {
        (it.takes != Kind::File || it.gives.is_some_and(|it| it == Kind::Pdf))
            && it.unless.iter().all(|name| name != wanted.operation.name())
    });
    has(unless) || (!with.is_empty() && !has(with)) || (*gives_way && content_is_worked_on)
}

fn is_refused_later(wanted: &Wanted, said: &Said) -> bool {
    let last = wanted.clauses.last().map(|it| said.chore.message_of(*it));
    let later =
        said.chore.said(said.clauses().filter(|it| Some(said.chore.message_of(*it)) > last));
    is_refused(wanted.operation, &later)
}

/// "Don't crop it", "drop the sorting".
pub(super) fn is_refused(operation: &Operation, said: &Said) -> bool {
    let hits = operation.sure.iter().flat_map(|cue| said.hits(cue));
    let is_dropped =
        pattern!("(drop|remove|lose|scrap|cancel|undo) (the|that) $|.*(去掉|删掉|取消)$");
    let names_it = |hit: &Hit| hit.literals().next().is_none();
    !operation.despite_no
        && hits.filter(names_it).any(|hit| hit.is_negated() || is_dropped.is_in(hit.before()))
}
