//! What the files have a name for: columns, cells, sheets and keys. Quoted text may be any of them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Class, Finder, Vocabulary};
use crate::literals::{places_of, quoted, regex};
use crate::narrowing::pattern::pattern;
use crate::{ColumnKind, ColumnSample};

impl Finder<'_> {
    pub(super) fn quotes(&mut self, words: &Vocabulary) {
        for quote in quoted(self.text) {
            let (place, text) = (self.with_quotes(quote.range()), quote.as_str());
            if words.sheets.iter().any(|sheet| sheet == text) {
                self.add(place, Class::Sheet, text);
            } else if let Some(column) = words.columns.iter().find(|it| it.name == text) {
                self.add(place, Class::of(column.kind), text);
            } else if let Some(key) = words.key(text, &self.text[place.end..]) {
                self.add(place, Class::Key, &key);
            } else {
                let columns = words.columns_with(text);
                let class = if columns.is_empty() { Class::Quote } else { Class::Cell };
                self.add(place, class, text).into_iter().for_each(|it| it.more = columns.clone());
            }
        }
    }

    /// Columns, cells, sheets and keys, the longest first.
    pub(super) fn names(&mut self, words: &Vocabulary) {
        static DOTTED: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"[A-Za-z_][A-Za-z0-9_-]*(?:\.[A-Za-z_][A-Za-z0-9_]+|\[-?[0-9]+\])+")
        });
        for key in DOTTED.find_iter(self.text).filter(|_| words.has_keys) {
            self.add(key.range(), Class::Key, key.as_str());
        }
        let mut names: Vec<(String, Class, &str)> = Vec::new();
        for column in &words.columns {
            let (name, spaced) = (&column.name, column.name.replace(['_', '-'], " "));
            let plural =
                Some(format!("{spaced}s")).filter(|it| !words.names.contains(&it.to_lowercase()));
            let bare = name.split(['(', '（']).next().map(|it| it.trim().to_owned());
            let spellings = [name.clone(), spaced].into_iter().chain(plural).chain(bare);
            names.extend(spellings.map(|it| (it, Class::of(column.kind), name.as_str())));
        }
        names.extend(words.sheets.iter().map(|it| (it.clone(), Class::Sheet, it.as_str())));
        let cells =
            words.columns.iter().filter(|it| it.kind == ColumnKind::Text).flat_map(|it| &it.values);
        let cells = cells.filter(|it| it.len() > 1 || it.chars().all(|c| c.is_ascii_uppercase()));
        names.extend(cells.map(|it| (it.clone(), Class::Cell, it.as_str())));
        for key in &words.keys {
            let leaf = key.rsplit('.').next().unwrap_or(key);
            if words.key(leaf, "").as_ref() == Some(key) {
                names.extend(
                    [leaf.to_owned(), leaf.replace('_', " ")]
                        .map(|it| (it, Class::Key, key.as_str())),
                );
            }
        }
        names.sort_by_key(|(spelling, ..)| std::cmp::Reverse(spelling.len()));
        for (spelling, class, value) in &names {
            for place in places_of(self.text, spelling) {
                if self.is_ordinary_word(&place, *class, value) {
                    continue;
                }
                let columns =
                    if *class == Class::Cell { words.columns_with(value) } else { Vec::new() };
                self.add(place, *class, value).into_iter().for_each(|it| it.more = columns.clone());
            }
        }
    }

    /// "In that order" names no column `order`, nor "no header" the cell `no`.
    fn is_ordinary_word(&self, place: &Range<usize>, class: Class, value: &str) -> bool {
        let (before, written) = (&self.text[..place.start], &self.text[place.clone()]);
        let around = format!("{}_{}", before, &self.text[place.end..]);
        let is_common = pattern!(
            "^(a|i|no|yes|all|in|out|on|off|new|none|other|total|file|first|last|one|same\
             |是|否|有|无|中|高|低|大|小|好|其他)$"
        );
        let is_capitals = value == value.to_uppercase();
        match class {
            Class::Cell if is_common.is_in(written) || written.len() == 1 => {
                let is_said_as_value =
                    pattern!("(is|=|are|says?|to|as|是|为|等于|成) $").is_in(before);
                !is_said_as_value || (written.len() == 1 && written != value)
            }
            // The department IT is not "it".
            Class::Cell => value.len() <= 3 && value.is_ascii() && is_capitals && written != value,
            _ if written.eq_ignore_ascii_case("order") => pattern!(
                "(that|this|same|any|in|ing|al|original|the) _ (<end>|\\.|of)|_ (by|them|it)"
            )
            .is_in(&around),
            _ if written.eq_ignore_ascii_case("name") => {
                pattern!("(file|column|same) _|_ (it|the)").is_in(&around)
            }
            _ => false,
        }
    }
}

impl Vocabulary {
    fn columns_with(&self, cell: &str) -> Vec<String> {
        let has_it = |column: &&ColumnSample| column.values.iter().any(|it| it == cell);
        self.columns.iter().filter(has_it).map(|column| column.name.clone()).collect()
    }

    /// The key that `name` stands for, if there is no doubt which.
    fn key(&self, name: &str, after: &str) -> Option<String> {
        if self.keys.iter().any(|key| key == name) {
            return Some(name.to_owned());
        }
        let mut ending = self.keys.iter().filter(|key| key.ends_with(&format!(".{name}")));
        match (ending.next(), ending.next()) {
            (Some(key), None) => Some(key.clone()),
            _ => (self.has_keys
                && pattern!("^ (field|key|value|list|array|字段|的值)").is_in(after))
            .then(|| name.to_owned()),
        }
    }
}
