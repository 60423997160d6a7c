//! Compares what a run left with what its recipe expects.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use indexmap::IndexMap;
use regex::Regex;
use serde_json::Value as Json;
use tenon_engine::Files;

use crate::web::StandIns;
use crate::{Result, formats};

const GONE: &str = "gone";

/// All that is in a run's folder. A folder's name ends in a slash, and it has no bytes.
pub struct Snapshot(BTreeMap<String, Vec<u8>>);

impl Snapshot {
    pub fn of(files: &Files) -> Result<Self> {
        let mut found = BTreeMap::new();
        for entry in files.list(Path::new("."), true).map_err(|fault| fault.to_string())? {
            let mut name = entry.path.strip_prefix(".")?.display().to_string().replace('\\', "/");
            let mut bytes = Vec::new();
            if entry.is_folder {
                name.push('/');
            } else {
                let mut file = files.open(&entry.path).map_err(|fault| fault.to_string())?;
                file.read_to_end(&mut bytes)?;
            }
            found.insert(name, bytes);
        }
        Ok(Self(found))
    }

    /// The files and empty folders that `other` lacks, or has with other bytes.
    fn not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let has_content = |name: &String| {
            name.ends_with('/') && self.0.keys().any(|it| it != name && it.starts_with(name))
        };
        let differing = self.0.iter().filter(|(name, bytes)| other.0.get(*name) != Some(*bytes));
        differing.map(|(name, _)| name).filter(move |name| !has_content(name)).map(String::as_str)
    }
}

/// Each difference between the changes and `expect`.
pub fn files(
    expect: &IndexMap<String, String>,
    before: &Snapshot,
    after: &Snapshot,
    stand_ins: &StandIns,
) -> Vec<String> {
    let difference = |name: &str, expected: &str| match (after.0.get(name), expected) {
        (None, GONE) => None,
        (None, _) => Some("it is gone".to_owned()),
        (Some(_), GONE) => Some("it is there".to_owned()),
        (Some(bytes), _) if expected.starts_with("= ") => {
            let source = &expected[2..];
            let original = before.0.get(&stand_ins.to_local(source)).or(stand_ins.page(source));
            (original != Some(bytes)).then(|| "it has other bytes".to_owned())
        }
        (Some(bytes), _) => match formats::describe(name, bytes, expected) {
            Ok(found) => {
                let (expected, found) =
                    (formats::normalize(name, expected), stand_ins.to_public(&found));
                (expected != "*" && !fits(&expected, &found)).then(|| format!("it is\n{found}"))
            }
            Err(why) => Some(format!("it can't be read: {why}")),
        },
    };

    let changed: BTreeSet<&str> = before.not_in(after).chain(after.not_in(before)).collect();
    let (mut unexpected, mut problems) = (changed.clone(), Vec::new());
    for (pattern, expected) in expect {
        let local = stand_ins.to_local(pattern);
        let is_removed_folder = pattern.ends_with('/') && expected == GONE;
        let is_meant = |name: &&str| {
            // A name that is spelled out elsewhere is not left to a wildcard.
            *name == local
                || (!expect.contains_key(*name) && fits(&local, name))
                || (is_removed_folder && name.starts_with(&local))
        };
        let names: Vec<&str> = changed.iter().copied().filter(is_meant).collect();
        if names.is_empty() {
            problems.push(format!("{pattern} was not changed"));
        }
        for name in names {
            unexpected.remove(name);
            let difference = difference(name, expected);
            problems.extend(difference.map(|it| format!("{name} should be\n{expected}\nbut {it}")));
        }
    }
    problems.extend(unexpected.iter().map(|name| format!("{name} was changed, unexpectedly")));
    problems
}

pub fn highlights(expected: &IndexMap<String, Vec<u32>>, after: &Snapshot) -> Vec<String> {
    let problem = |(name, rows): (&String, &Vec<u32>)| {
        let found = after.0.get(name).and_then(|bytes| formats::filled_rows(bytes).ok());
        (found.as_ref() != Some(rows)).then(|| format!("{name} highlights {found:?}, not {rows:?}"))
    };
    expected.iter().filter_map(problem).collect()
}

/// In `pattern`, a single `*` stands for any text within a line.
fn fits(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern == text;
    }
    let runs = Regex::new(r"\*+|[^*]+").unwrap();
    let part = |run: &str| if run == "*" { ".*".to_owned() } else { regex::escape(run) };
    let parts: String = runs.find_iter(pattern).map(|run| part(run.as_str())).collect();
    Regex::new(&format!("^{parts}$")).unwrap().is_match(text)
}

/// The names and values in `json`, a line each.
pub fn text_of(json: &Json) -> String {
    match json {
        Json::String(text) => format!("{text}\n"),
        Json::Array(items) => items.iter().map(text_of).collect(),
        Json::Object(fields) => {
            fields.iter().map(|(name, value)| format!("{name}\n{}", text_of(value))).collect()
        }
        other => format!("{other}\n"),
    }
}

/// Part of a longer number doesn't count.
pub fn mentions(text: &str, wanted: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices(wanted).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + wanted.len()..]);
        let begins_earlier = wanted.starts_with(is_digit)
            && before.strip_suffix('.').unwrap_or(before).ends_with(is_digit);
        let goes_on = wanted.ends_with(is_digit)
            && after.strip_prefix('.').unwrap_or(after).starts_with(is_digit);
        !begins_earlier && !goes_on
    })
}
