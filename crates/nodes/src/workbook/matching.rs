//! Works out which rows and columns of a sheet those of a table came from.
//!
//! Steps don't keep track of that, so it goes by content. A poor match only moves a format or a
//! comment: every value that differs from the matched one is written anyway.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use tenon_workbook::NewSheet;

use super::contents::Contents;
use crate::table::spelling::fold;

/// For each new row or column, the place of the old one.
pub type Sources = Vec<Option<usize>>;

/// A table's columns, with a hash in place of each cell.
pub struct Hashes {
    columns: Vec<Vec<u64>>,
    rows: usize,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Hashes {
    pub fn of(contents: &Contents, rows: &[usize]) -> Self {
        let cell = |row: usize, place| hash(fold(&contents.content(row, place).value.to_string()));
        let column = |place| rows.iter().map(|&row| cell(row, place)).collect();
        Self { columns: (0..contents.columns().len()).map(column).collect(), rows: rows.len() }
    }

    fn key(&self, row: usize, places: impl Iterator<Item = usize>) -> u64 {
        places.fold(0, |key, place| hash((key, self.columns[place][row])))
    }
}

fn is_within(new: &[u64], old: &[u64]) -> bool {
    let old: HashSet<_> = old.iter().collect();
    new.iter().all(|cell| old.contains(cell))
}

pub fn by_name(old: &[String], new: &[String]) -> Sources {
    let (mut sources, mut taken) = (vec![None; new.len()], HashSet::new());
    for spelling in [str::to_owned as fn(&str) -> String, fold] {
        let free = (0..old.len()).rev().filter(|place| !taken.contains(place));
        let mut free: HashMap<String, usize> =
            free.map(|place| (spelling(&old[place]), place)).collect();
        for (source, name) in sources.iter_mut().zip(new).filter(|it| it.0.is_none()) {
            *source = free.remove(&spelling(name));
            taken.extend(*source);
        }
    }
    sources
}

/// By name. A column under a new name is known by its values.
pub fn columns(old: (&[String], &Hashes), new: (&[String], &Hashes)) -> Sources {
    let mut sources = by_name(old.0, new.0);
    let mut free: Vec<usize> =
        (0..old.0.len()).filter(|&it| !sources.contains(&Some(it))).collect();
    let blank = hash(String::new());
    for (source, cells) in sources.iter_mut().zip(&new.1.columns).filter(|it| it.0.is_none()) {
        if cells.iter().any(|&cell| cell != blank) {
            let found = free.iter().position(|&place| is_within(cells, &old.1.columns[place]));
            *source = found.map(|found| free.remove(found));
        }
    }
    sources
}

/// By all shared columns, then by those that no step rewrote, then by any that is a key. What is
/// left is paired in order.
pub fn rows(old: &Hashes, new: &Hashes, columns: &Sources) -> Sources {
    let shared: Vec<(usize, usize)> =
        columns.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new))).collect();
    let is_kept = |&(from, to): &(usize, usize)| is_within(&new.columns[to], &old.columns[from]);
    let is_key = |&(from, _): &(usize, usize)| {
        old.columns[from].iter().collect::<HashSet<_>>().len() == old.rows
    };
    let kept = Some(shared.iter().copied().filter(is_kept).collect::<Vec<_>>())
        .filter(|it| !it.is_empty());
    let keys = shared.iter().copied().filter(is_key).map(|column| vec![column]);
    let (mut sources, mut is_taken) = (vec![None; new.rows], vec![false; old.rows]);
    for columns in [shared.clone()].into_iter().chain(kept).chain(keys).chain([Vec::new()]) {
        if !sources.contains(&None) {
            break;
        }
        let mut free: HashMap<u64, BTreeSet<usize>> = HashMap::new();
        for row in (0..old.rows).filter(|&row| !is_taken[row]) {
            free.entry(old.key(row, columns.iter().map(|it| it.0))).or_default().insert(row);
        }
        let mut previous = 0;
        for (row, source) in sources.iter_mut().enumerate() {
            if source.is_none()
                && let Some(alike) = free.get_mut(&new.key(row, columns.iter().map(|it| it.1)))
                // Among equal rows, the one that keeps the order.
                && let Some(&found) = alike.range(previous..).next().or(alike.first())
            {
                alike.remove(&found);
                (*source, is_taken[found]) = (Some(found), true);
            }
            previous = source.unwrap_or(previous);
        }
    }
    sources
}
