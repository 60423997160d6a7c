//! The outputs that the next step can see, oldest first.

use crate::{Reference, START, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// Read from a file and unchanged, so there is nothing to save.
    File,
    /// The item of a loop.
    Item,
    /// Used only when named explicitly, as an input of the workflow is.
    Named,
    Work,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub reference: Reference,
    pub ty: Type,
    pub source: Source,
    used: bool,
    /// A path whose file a step has moved away.
    moved: bool,
}

#[derive(Debug, Default)]
pub(super) struct Scope {
    entries: Vec<Entry>,
}

impl Scope {
    pub fn push(&mut self, reference: Reference, ty: Type, source: Source) {
        self.entries.push(Entry { reference, ty, source, used: false, moved: false });
    }

    /// The current position, to return to when a block ends.
    pub fn mark(&self) -> usize {
        self.entries.len()
    }

    /// Takes out what was added since `mark`.
    pub fn leave(&mut self, mark: usize) -> Vec<Entry> {
        self.entries.split_off(mark)
    }

    pub fn extend(&mut self, entries: Vec<Entry>) {
        self.entries.extend(entries);
    }

    /// Which paths have been moved, for [`Scope::restore_moves`].
    pub fn moves(&self) -> Vec<bool> {
        self.entries.iter().map(|entry| entry.moved).collect()
    }

    /// Forgets one branch's moves, since they don't happen in the other branches.
    pub fn restore_moves(&mut self, moves: &[bool]) {
        self.entries.iter_mut().zip(moves).for_each(|(entry, moved)| entry.moved = *moved);
    }

    /// The last step's outputs first, and within a step its main one.
    pub fn newest_first(&self) -> impl Iterator<Item = &Entry> {
        let steps = self.entries.chunk_by(|a, b| a.reference.step == b.reference.step);
        steps.rev().flatten().filter(|entry| !entry.moved && entry.source != Source::Named)
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    pub fn get(&self, reference: &Reference) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.reference == *reference)
    }

    /// The newest built-in output of a control block, such as `item`, with this name.
    pub fn local(&self, name: &str) -> Option<&Entry> {
        let is_local = |entry: &Entry| {
            matches!(entry.source, Source::Item | Source::Named) && entry.reference.step != START
        };
        self.entries.iter().rfind(|entry| is_local(entry) && entry.reference.output == name)
    }

    /// The outputs since `mark` that no step has used.
    pub fn unused(&self, mark: usize) -> impl Iterator<Item = &Entry> {
        self.entries[mark..]
            .iter()
            .filter(|entry| !entry.used && matches!(entry.source, Source::File | Source::Work))
    }

    /// Whether any image, table or PDF output of `step` is used. A step may give the same content
    /// in two forms.
    pub fn has_taken_content_of(&self, step: &str) -> bool {
        self.entries.iter().any(|it| it.used && it.ty.holds_handles() && it.reference.step == step)
    }

    pub fn mark_used(&mut self, reference: &Reference) {
        self.matching(reference).for_each(|entry| entry.used = true);
    }

    pub fn mark_moved(&mut self, reference: &Reference) {
        self.matching(reference).for_each(|entry| entry.moved = true);
    }

    fn matching(&mut self, reference: &Reference) -> impl Iterator<Item = &mut Entry> {
        self.entries.iter_mut().filter(move |entry| entry.reference == *reference)
    }
}
