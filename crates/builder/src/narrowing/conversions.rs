//! The steps that turn one kind of content into another.

use std::collections::VecDeque;

use super::kind::Kind;
use super::phrasebook::{Operation, Role, phrasebook};

pub(super) fn reaches(from: Kind, to: Kind) -> bool {
    way(from, to, &|_| true).is_some() || (from == Kind::Table && to == Kind::Json)
}

/// The fewest conversions.
pub(super) fn way(
    from: Kind,
    to: Kind,
    may_use: &dyn Fn(&Operation) -> bool,
) -> Option<Vec<&'static Operation>> {
    let (mut waiting, mut seen) = (VecDeque::from([(from, Vec::new())]), vec![from]);
    while let Some((kind, steps)) = waiting.pop_front() {
        if to.accepts(kind) {
            return Some(steps);
        }
        let converts = |it: &&Operation| {
            (it.bridges || it.role == Role::Reader) && it.takes.accepts(kind) && may_use(it)
        };
        for operation in phrasebook().all().filter(converts) {
            // Only what was written as a page is read as one.
            let gives = operation.gives.filter(|it| {
                !seen.contains(it) && (*it != Kind::Html || to == Kind::Html || kind == Kind::Url)
            });
            if let Some(gives) = gives {
                seen.push(gives);
                waiting.push_back((gives, [&steps[..], &[operation]].concat()));
            }
        }
    }
    None
}
