//! What code can read off a request with no model: paths, numbers, quoted text and clauses.

mod paths;

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

use self::paths::Mention;
use crate::{Sighting, ThingRole, Workspace};

/// Looking at a file costs time, and a request that names more is a list, not a chore.
const MAX_PATHS: usize = 16;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed and valid")
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedPath {
    pub path: String,
    pub role: ThingRole,
    pub sighting: Sighting,
    /// The place of the last message that names it.
    message: usize,
}

impl NamedPath {
    /// A path that doesn't exist yet is a folder if it has no extension.
    pub fn is_folder(&self) -> bool {
        let is_bare = self.path.ends_with(['/', '\\']) || paths::extension(&self.path).is_none();
        if self.sighting.exists { self.sighting.is_folder } else { is_bare }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Literals {
    pub paths: Vec<NamedPath>,
}

impl Literals {
    pub fn find(messages: &[&str], workspace: &dyn Workspace) -> Self {
        let names = workspace.names();
        let mut found: Vec<(NamedPath, bool)> = Vec::new();
        for (message, text) in messages.iter().enumerate() {
            for Mention { path, is_pointed_to } in paths::mentions(text, &names) {
                if let Some((known, was_pointed_to)) =
                    found.iter_mut().find(|(known, _)| known.path == path)
                {
                    known.message = message;
                    *was_pointed_to |= is_pointed_to;
                } else if found.len() < MAX_PATHS {
                    let (sighting, role) = (workspace.look(&path), ThingRole::Source);
                    found.push((NamedPath { path, role, sighting, message }, is_pointed_to));
                }
            }
        }
        // What exists is read and what doesn't is written, unless the words say otherwise.
        let any_exists = found.iter().any(|(named, _)| named.sighting.exists);
        let is_alone = found.len() == 1;
        for (place, (named, is_pointed_to)) in found.iter_mut().enumerate() {
            let is_target = if named.sighting.exists {
                *is_pointed_to && !is_alone
            } else {
                *is_pointed_to || any_exists || place > 0
            };
            if is_target {
                named.role = ThingRole::Target;
            }
        }
        Self { paths: found.into_iter().map(|(named, _)| named).collect() }
    }

    /// The paths in this role, from the last message that names any: it corrects the ones before.
    pub fn latest(&self, role: ThingRole) -> Vec<&NamedPath> {
        let in_role = || self.paths.iter().filter(move |named| named.role == role);
        let last = in_role().map(|named| named.message).max();
        in_role().filter(|named| Some(named.message) == last).collect()
    }

    pub fn get(&self, path: &str) -> Option<&NamedPath> {
        self.paths.iter().find(|named| named.path == path)
    }

    /// `text` with `a.png`, `b` and so on for the paths, whose words and digits would mislead.
    pub fn mask(&self, text: &str) -> String {
        self.replace(text, |named| {
            let letter = if named.role == ThingRole::Target { "b" } else { "a" };
            paths::extension(&named.path).map_or(letter.to_owned(), |end| format!("{letter}.{end}"))
        })
    }

    /// `text` without the paths, for telling what its own words say.
    pub fn strip(&self, text: &str) -> String {
        self.replace(text, |_| "…".to_owned())
    }

    fn replace(&self, text: &str, stand_in: impl Fn(&NamedPath) -> String) -> String {
        let paths: Vec<_> = self.paths.iter().map(|named| (named.path.as_str(), named)).collect();
        rewrite(text, &paths, |_, named| stand_in(named))
    }
}

/// `text` with each of `phrases` rewritten, the longest where several begin at one place.
pub fn rewrite<T>(text: &str, phrases: &[(&str, T)], new: impl Fn(&str, &T) -> String) -> String {
    let (mut rewritten, mut at) = (String::new(), 0);
    while let Some(next) = text[at..].chars().next() {
        let begins_here = |phrase: &str| {
            let span = at..at + phrase.len();
            text.get(span.clone()).is_some_and(|it| it.eq_ignore_ascii_case(phrase))
                && stands_alone(text, span)
        };
        let found = phrases.iter().filter(|(phrase, _)| !phrase.is_empty() && begins_here(phrase));
        match found.min_by_key(|(phrase, _)| std::cmp::Reverse(phrase.len())) {
            Some((phrase, meaning)) => {
                rewritten += &new(&text[at..at + phrase.len()], meaning);
                at += phrase.len();
            }
            None => {
                rewritten.push(next);
                at += next.len_utf8();
            }
        }
    }
    rewritten
}

/// The numbers in `text`, in order, each as often as it stands there.
pub fn numbers(text: &str) -> Vec<Json> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:(?:^|[\s(])(-))?([0-9]+(?:,[0-9]+)*)(\.[0-9]+)?"));
    static THOUSANDS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^-?[0-9]{1,3}(,[0-9]{3})+(\.|$)"));
    let parse = |digits: &str| {
        digits.parse::<i64>().map(Json::from).or(digits.parse::<f64>().map(Json::from))
    };
    let mut found = Vec::new();
    for parts in NUMBER.captures_iter(text) {
        let digits: String = parts.iter().skip(1).flatten().map(|part| part.as_str()).collect();
        let digits = if THOUSANDS.is_match(&digits) { digits.replace(',', "") } else { digits };
        found.extend(digits.split(',').filter_map(|digits| parse(digits).ok()));
    }
    found
}

pub fn quoted(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#""([^"\n]+)"|“([^”\n]+)”|「([^」\n]+)」|`([^`\n]+)`|\B['‘]([^'’\n]+)['’]\B"#)
    });
    QUOTED.captures_iter(text).filter_map(|parts| parts.iter().skip(1).flatten().next())
}

/// The parts between punctuation and words such as "and then".
pub fn clauses(text: &str) -> Vec<&str> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)[,.;:!?](?:\s+|$)|[，。；：！？\n]|\s-\s|\b(?:and then|and|then)\b|然后|并且|接着",
        )
    });
    BREAK.split(text).map(str::trim).filter(|clause| !clause.is_empty()).collect()
}

/// The words after an "if" in `clause`.
pub fn condition_in(clause: &str) -> Option<&str> {
    static CONDITION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)(?:\bif\b|如果|要是|假如)\s*([^就则]+)|(\bunless\b.+)"));
    Some(CONDITION.captures(clause)?.iter().skip(1).flatten().next()?.as_str().trim())
}

/// Whether `text` has a word that can mean several files.
pub fn may_mean_many(text: &str) -> bool {
    static MANY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(?:all|every\w*|each|these|those|batch|bulk|folders?|(?:file|photo|picture|image|pic|scan|sheet|table|csv|pdf)s)\b|[每各都]|所有|全部|批量|[这那一]些|一批|多[张个份]|文件夹|目录",
        )
    });
    MANY.is_match(text)
}

/// The word or two after each "not", "no", "不是" and the like.
pub fn negated(text: &str) -> impl Iterator<Item = &str> {
    static NEGATION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)(?:\b(?:not|no|skip|without|instead of)|n't)((?: [\w-]+){1,2})|(?:不是|不要|不用|别)(\w{2,3})",
        )
    });
    NEGATION
        .captures_iter(text)
        .filter_map(|parts| Some(parts.iter().skip(1).flatten().next()?.as_str()))
}

/// Whether `text` says what to leave out, which turns its comparisons around.
pub fn excludes(text: &str) -> bool {
    static EXCLUSION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(?:not|without|except|remove|drop|delete|exclude|rid|out)\b|n't\b|去掉|删|排除|除了|不要|剔除",
        )
    });
    EXCLUSION.is_match(text)
}

/// Whether `part` stands in `text`, and not as a piece of a longer word.
pub fn mentions(text: &str, part: &str) -> bool {
    let (text, part) = (text.to_lowercase(), part.to_lowercase());
    !part.is_empty()
        && text.match_indices(&part).any(|(at, _)| stands_alone(&text, at..at + part.len()))
}

/// Chinese has no spaces, so only Latin letters and digits can run into each other.
fn stands_alone(text: &str, span: std::ops::Range<usize>) -> bool {
    let is_latin = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_');
    let (before, inside, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let runs_in = is_latin(before.chars().next_back()) && is_latin(inside.chars().next());
    let runs_on = is_latin(inside.chars().next_back()) && is_latin(after.chars().next());
    !runs_in && !runs_on
}
