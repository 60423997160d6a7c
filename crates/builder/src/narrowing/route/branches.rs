//! The route of a chore with an "if".

use super::Wanted;
use super::router::Router;
use crate::narrowing::kind::Kind;
use crate::narrowing::phrasebook::{Role, phrasebook};

impl Router<'_> {
    /// What all branches share comes first, and a target that none of them names last.
    pub fn branch(&mut self, common: Vec<Wanted>, in_cases: &[Wanted]) -> Option<()> {
        let chore = self.chore;
        let (placers, edits): (Vec<_>, Vec<_>) =
            common.into_iter().partition(|it| it.operation.role == Role::Placer);
        let first_case = chore.clauses.iter().position(|it| it.case.is_some());
        let (before, after): (Vec<_>, Vec<_>) =
            edits.into_iter().partition(|it| it.clauses.first().copied() < first_case);
        let probes: Vec<_> =
            chore.cases.iter().filter_map(|it| it.test.as_ref()?.probe.as_ref()).collect();
        // One file is looked at, and another is worked on.
        if chore.sources.len() > 1 && probes.iter().any(|(node, _)| *node != "file.exists") {
            return None;
        }
        if probes.iter().any(|(node, _)| node.starts_with("text.")) {
            let kind = self.kind;
            self.turn_into(Kind::Text)?;
            self.kind = if kind == Kind::Word { Kind::Text } else { kind };
        } else if probes.iter().any(|(node, _)| node.starts_with("json.")) {
            self.turn_into(Kind::Json)?;
        }
        if !probes.is_empty() {
            self.steps.push(Wanted {
                operation: phrasebook().known("check file"),
                clauses: first_case.into_iter().collect(),
                case: None,
            });
        }
        let works_on_content =
            |it: &&Wanted| !matches!(it.operation.takes, Kind::File | Kind::Nothing);
        if let Some(edit) = in_cases.iter().find(works_on_content) {
            self.turn_into(edit.operation.takes)?;
        }
        // What the test looks at itself needs no step before it.
        let is_probed = |it: &Wanted| probes.iter().any(|(node, _)| *node == it.operation.node);
        before.into_iter().filter(|it| !is_probed(it)).try_for_each(|it| self.apply(it))?;

        let (start, mut placer, mut is_all_placed) = (self.clone(), placers.first().cloned(), true);
        for case in 0..chore.cases.len() {
            let mut own = start.clone();
            (own.steps, own.case) = (Vec::new(), Some(case));
            let wanted: Vec<_> =
                in_cases.iter().filter(|it| it.case == Some(case)).cloned().collect();
            // "If so, save it as b.png. Otherwise shrink it first."
            let shared = || match &chore.targets[..] {
                [only] if !wanted.is_empty() && chore.target(None).is_none() => Some(only),
                _ => None,
            };
            let target = chore.target(Some(case)).or_else(shared);
            placer = wanted.iter().find(|it| it.operation.role == Role::Placer).cloned().or(placer);
            // "Move the PDFs to a, and the rest to b."
            if let Some(earlier) = placer.as_ref().filter(|_| wanted.is_empty() && target.is_some())
            {
                own.push(Wanted {
                    clauses: target.and_then(|it| chore.naming(&it.path)).into_iter().collect(),
                    case: Some(case),
                    ..earlier.clone()
                });
            }
            wanted.into_iter().try_for_each(|it| own.apply(it))?;
            if target.is_some() {
                own.finish(target)?;
            }
            is_all_placed &=
                own.is_placed || (own.steps.is_empty() && chore.target(None).is_none());
            self.steps.append(&mut own.steps);
        }
        after.into_iter().try_for_each(|it| self.apply(it))?;
        let has_branch = self.steps.iter().any(|it| it.case.is_some());
        if is_all_placed && chore.target(None).is_none() {
            Some(())
        } else {
            self.finish(chore.target(None))
        }
        .filter(|()| has_branch)
    }
}
