//! Puts the chosen operations in order, with the reading, converting and saving that they need.

mod branches;
mod implied;
mod router;

use std::collections::BTreeSet;

use self::router::Router;
use super::Chore;
use super::candidates::claimed;
use super::chore::Place;
use super::kind::Kind;
use super::naming::Part;
use super::pattern::pattern;
use super::phrasebook::{Operation, Role};

/// An operation, with the clauses that ask for it and their branch.
#[derive(Debug, Clone)]
pub(crate) struct Wanted {
    pub operation: &'static Operation,
    pub clauses: BTreeSet<usize>,
    pub case: Option<usize>,
}

impl Wanted {
    /// A step that the paths call for. Its words are those that name `place`, or hold its values.
    fn unasked(
        operation: &'static Operation,
        place: Option<&Place>,
        chore: &Chore,
        case: Option<usize>,
    ) -> Self {
        let named = place.map(|it| &it.path).or(chore.url.as_ref()).and_then(|it| chore.naming(it));
        let mut clauses = claimed(operation, &chore.whole());
        clauses.retain(|it| chore.clauses[*it].case == case);
        clauses.extend(named.or(clauses.is_empty().then_some(0)));
        Self { operation, clauses, case }
    }

    fn said_at(&self, chore: &Chore) -> Option<(usize, usize)> {
        let said = chore.said(self.clauses.iter().copied());
        let hits = self.operation.sure.iter().flat_map(|cue| said.hits(cue));
        hits.filter_map(|hit| Some((hit.clauses().next()?, hit.before().len()))).min()
    }

    fn is_per_file(&self, chore: &Chore) -> bool {
        chore.said(self.clauses.clone()).has(pattern!("(of|from) (each|every)|.*每[个份本]"))
    }
}

/// `None` if no steps lead from the sources to the targets.
pub(crate) fn route(chore: &Chore, mut wanted: Vec<Wanted>) -> Option<Vec<Wanted>> {
    let has_placeholder = chore.targets.iter().any(|it| it.path.contains(['<', '{']));
    if has_placeholder || (chore.url.is_some() && !chore.sources.is_empty()) {
        return None;
    }
    wanted.sort_by_key(|it| (it.operation.rank, it.said_at(chore)));
    wanted.splice(..0, implied::join(chore, &wanted));
    let (kind, target) = (chore.source_kind(), chore.targets.first());
    let has_template =
        kind == Kind::Table && chore.sources.get(1).is_some_and(|it| it.kind() != Kind::Table);
    let takes_other = has_template || wanted.iter().any(|it| it.operation.with_other.is_some());
    let is_many = chore.folder().is_some() || (chore.sources.len() > 1 && !takes_other);
    let mut router = Router::new(chore, is_many);
    let (mut common, in_cases): (Vec<_>, Vec<_>) =
        wanted.into_iter().partition(|it| it.case.is_none());
    if !chore.cases.is_empty() {
        return router.branch(common, &in_cases).map(|()| router.steps);
    }
    common.extend(implied::packing(chore, &common));
    if is_misleading(chore, &common) {
        return None;
    }
    if is_many && target.is_some_and(|it| !it.is_folder) {
        common = implied::with_gathering(chore, common)?;
    }
    if (kind, chore.target_kind()) == (Kind::Pdf, Some(Kind::Pdf)) {
        common.sort_by_key(|it| {
            let combines = it.operation.role == Role::Combiner;
            (combines || !it.is_per_file(chore), !combines)
        });
    }
    common.into_iter().try_for_each(|it| router.apply(it))?;
    if has_template {
        router.fill_template(target)?;
    }
    router.finish(target)?;
    (chore.targets.len() <= 1).then_some(router.steps)
}

/// Whether a route would be found, and do something else than the words say.
fn is_misleading(chore: &Chore, wanted: &[Wanted]) -> bool {
    let has = |names: [&str; 2]| wanted.iter().any(|it| names.contains(&it.operation.name()));
    // "Page 3" of one of several files is not page 3 of them all.
    let picks_from_one = chore.source_kind() == Kind::Pdf
        && chore.sources.len() > 1
        && wanted.iter().any(|it| it.operation.name() == "pick pages" && !it.is_per_file(chore));
    // An example of the names that there are is no wish to number them.
    let mut parts = chore.naming.iter().flat_map(|it| &it.parts);
    let numbers_copies = parts.any(|it| matches!(it, Part::Number { .. })) && has(["copy", "move"]);
    // Folders that are named after a part of each file's name, or its date.
    let needs_new_folders = chore.folder().is_some()
        && chore.whole().has(pattern!("<own_folder>"))
        && !chore.whole().has(pattern!("<by_type>"))
        && !has(["unzip", "zip"]);
    picks_from_one || numbers_copies || needs_new_folders
}
