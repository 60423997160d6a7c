//! The account of a run without a loop: how much it read, and what it made of that.

use tenon_engine::{Change, ChangeKind, Count, CountUnit, RunOutcome, RunReport, StepRecord};
use tenon_messages::msg;
use tenon_workflow::{Catalog, Label, Names, NodeRole, StepKind};

use super::counts::{in_words, plural};

#[derive(Default)]
pub(super) struct Totals {
    /// Such as "120 rows read."
    pub read: Option<Label>,
    /// Such as "8 rows saved in top.csv."
    pub changed: Vec<Label>,
}

impl Totals {
    /// Empty for a run that has a failure or a loop's items to tell of.
    pub fn new(report: &RunReport, names: &Names, catalog: &dyn Catalog, is_preview: bool) -> Self {
        if report.status != RunOutcome::Succeeded || !report.loops.is_empty() {
            return Self::default();
        }
        let role = |record: &StepRecord| match &names.step(&record.step)?.kind {
            StepKind::Node { node, .. } => catalog.form(node)?.role,
            _ => None,
        };
        let with_role = |wanted| report.steps.iter().filter(move |it| role(it) == Some(wanted));

        let (mut changed, mut others) = (Vec::new(), Vec::from_iter(&report.changes));
        // Of several steps that save one file, the last tells what is in it.
        for (count, path) in with_role(NodeRole::Writer).rev().filter_map(saved_by) {
            if let Some(place) = others.iter().position(|change| change.path == path) {
                others.remove(place);
                changed.insert(0, saved(in_words(count), path, is_preview));
            }
        }
        changed.extend(counted_changes(&others, is_preview));
        Self {
            read: read(with_role(NodeRole::Reader).filter_map(|it| it.given).collect()),
            changed,
        }
    }
}

fn read(counts: Vec<Count>) -> Option<Label> {
    let totals = [CountUnit::Rows, CountUnit::Pages, CountUnit::Pictures].map(|unit| {
        let number = counts.iter().filter(|it| it.unit == unit).map(|it| it.number).sum();
        Count { number, unit }
    });
    let things = Label::list(totals.into_iter().filter(|it| it.number > 0).map(in_words));
    (!things.en.is_empty()).then(|| msg!("account.read", things))
}

/// What a step that ran once was given to save, and where it put that.
fn saved_by(record: &StepRecord) -> Option<(Count, &str)> {
    let [pass] = &record.history[..] else { return None };
    Some((record.taken?, pass.outputs.values().next()?.as_str()?))
}

fn saved(things: Label, path: &str, is_preview: bool) -> Label {
    match is_preview {
        true => msg!("account.would_save", things, path),
        false => msg!("account.saved", things, path),
    }
}

/// A sentence for each kind of change, such as "3 files moved."
fn counted_changes(changes: &[&Change], is_preview: bool) -> Vec<Label> {
    use ChangeKind::{Created, Deleted, Moved, Replaced};
    let sentence = |kind| {
        let of_kind = changes.iter().filter(|change| change.kind == kind);
        let (folders, files): (Vec<&Change>, Vec<&Change>) =
            of_kind.partition(|change| change.before.is_none() && change.after.is_none());
        let counts = [(files.len(), "file", "个文件"), (folders.len(), "folder", "个文件夹")];
        let counts = counts.into_iter().filter(|(number, ..)| *number > 0);
        let things = Label::list(
            counts.map(|(number, en, zh)| Label::new(plural(number, en), format!("{number} {zh}"))),
        );
        let verb = match kind {
            Created => msg!("account.verb.created"),
            Replaced => msg!("account.verb.replaced"),
            Moved => msg!("account.verb.moved"),
            Deleted => msg!("account.verb.deleted"),
        };
        (!things.en.is_empty()).then(|| match is_preview {
            true => msg!("account.would_change", things, verb),
            false => msg!("account.changed", things, verb),
        })
    };
    [Created, Replaced, Moved, Deleted].into_iter().filter_map(sentence).collect()
}
