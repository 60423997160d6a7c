//! Operations that no words ask for, and that the sources and the target leave no doubt about.

use super::Wanted;
use crate::narrowing::Chore;
use crate::narrowing::candidates::have_the_same_columns;
use crate::narrowing::kind::Kind;
use crate::narrowing::pattern::pattern;
use crate::narrowing::phrasebook::{Role, phrasebook};

/// Tables with other columns don't stack: one says more of the other's rows.
pub(super) fn join(chore: &Chore, wanted: &[Wanted]) -> Option<Wanted> {
    let [_, second] = &chore.sources[..] else { return None };
    let is_put_together =
        |it: &Wanted| it.operation.role == Role::Combiner || it.operation.with_other.is_some();
    let kinds = [Some(chore.source_kind()), Some(second.kind()), chore.target_kind()];
    let is_implied = kinds == [Some(Kind::Table); 3]
        && !wanted.iter().any(is_put_together)
        && !chore.columns.is_empty()
        && !have_the_same_columns(chore);
    let clauses = chore.naming(&second.path).into_iter().collect();
    is_implied.then(|| Wanted { operation: phrasebook().known("join table"), clauses, case: None })
}

/// Into a zip file, or out of one.
pub(super) fn packing(chore: &Chore, wanted: &[Wanted]) -> Option<Wanted> {
    let target = chore.targets.first();
    let verb = match (chore.source_kind(), chore.target_kind()) {
        _ if wanted.iter().any(|it| it.operation.role == Role::Placer) => return None,
        (_, Some(Kind::Zip)) => "create zip",
        (Kind::Zip, _) if target.is_some_and(|it| it.is_folder) => "extract zip",
        _ => return None,
    };
    Some(Wanted::unasked(phrasebook().known(verb), target, chore, None))
}

/// With the steps that make one file of many. `None` if there are none.
pub(super) fn with_gathering(chore: &Chore, mut wanted: Vec<Wanted>) -> Option<Vec<Wanted>> {
    let (kind, said) = (chore.source_kind(), chore.whole());
    let lists_files = said.has(pattern!(
        "list~ (of )?(every|each|all|the) files?|file ?name.* (size|bytes)|.*文件名.*(大小|字节)"
    ));
    if chore.target_kind() == Some(Kind::Table)
        && (lists_files || !matches!(kind, Kind::Table | Kind::Json))
    {
        let sums_up =
            said.has(pattern!("(<sum>|<count>) … (per|by) [a-z]+|.*按[^,]*(汇总|统计|合计)"));
        let step = |verb| Wanted {
            operation: phrasebook().known(verb),
            clauses: said.clauses().collect(),
            case: None,
        };
        return (!sums_up).then(|| ["measure file", "tabulate facts"].map(step).into());
    }
    let unasked = |operation| Wanted::unasked(operation, chore.targets.first(), chore, None);
    match kind {
        _ if wanted
            .iter()
            .any(|it| it.operation.role == Role::Combiner || it.operation.gathers) => {}
        Kind::Image if chore.target_kind() == Some(Kind::Image) => {
            wanted.push(unasked(phrasebook().known("stitch image")));
        }
        Kind::Image => {}
        _ => {
            let kind = if kind.is_text() || kind == Kind::Word { Kind::Text } else { kind };
            let combiner =
                phrasebook().all().find(|it| it.role == Role::Combiner && it.takes == kind)?;
            wanted.insert(0, unasked(combiner));
        }
    }
    Some(wanted)
}
