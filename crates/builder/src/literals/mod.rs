//! What code can read off a request with no model: paths, numbers, quoted text and clauses.

mod paths;
mod roles;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

pub use self::paths::extension;
pub use self::roles::PLACEHOLDER;
use crate::{Sighting, ThingRole};

pub fn regex(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed and valid")
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedPath {
    pub path: String,
    pub role: ThingRole,
    pub sighting: Sighting,
    /// The place of the last message that names it.
    pub message: usize,
    /// As it stands in the messages.
    pub spellings: Vec<String>,
    pub is_example: bool,
}

impl NamedPath {
    /// A path that doesn't exist yet is a folder if it has no extension.
    pub fn is_folder(&self) -> bool {
        let is_bare = self.path.ends_with(['/', '\\']) || extension(&self.path).is_none();
        if self.sighting.exists { self.sighting.is_folder } else { is_bare }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Literals {
    pub paths: Vec<NamedPath>,
    /// Examples of names, and paths that the user says no to.
    pub asides: Vec<NamedPath>,
}

impl Literals {
    /// The paths in this role, from the last message that names any: it corrects the ones before.
    pub fn latest(&self, role: ThingRole) -> Vec<&NamedPath> {
        let in_role = || self.paths.iter().filter(move |named| named.role == role);
        let last = in_role().map(|named| named.message).max();
        in_role().filter(|named| Some(named.message) == last).collect()
    }

    /// `text` without the paths, for telling what its own words say.
    pub fn strip(&self, text: &str) -> String {
        let mut spellings: Vec<_> =
            self.paths.iter().chain(&self.asides).flat_map(|it| &it.spellings).collect();
        spellings.sort_by_key(|it| std::cmp::Reverse(it.len()));
        let mut text = text.to_owned();
        for spelling in spellings {
            for place in places_of(&text, spelling).collect::<Vec<_>>().into_iter().rev() {
                text.replace_range(place, "…");
            }
        }
        text
    }
}

/// Where the web addresses in `text` are.
pub fn addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"https?://[!-~&&[^"'<>]]*[A-Za-z0-9/=_}]"#));
    ADDRESS.find_iter(text).map(|found| found.range())
}

/// The numbers in `text`, in order, each as often as it stands there.
pub fn numbers(text: &str) -> Vec<Json> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:(?:^|[\s(])(-))?([0-9]+(?:,[0-9]+)*)(\.[0-9]+)?"));
    static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| regex(r"^-?[0-9]{1,3}(,[0-9]{3})+(\.|$)"));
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
        regex(r#""([^"\n]+)"|“([^”\n]+)”|「([^」\n]+)」|`([^`\n]+)`|\B['‘]([^'’\n]+)['’]\B"#)
    });
    QUOTED.captures_iter(text).filter_map(|parts| parts.iter().skip(1).flatten().next())
}

/// The parts between punctuation and words such as "and then".
pub fn clauses(text: &str) -> Vec<&str> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)[,.;:!?](?:\s+|$)|[，。；：！？\n]|\s-\s|\b(?:and then|and|then)\b|然后|并且|接着",
        )
    });
    BREAK.split(text).map(str::trim).filter(|clause| !clause.is_empty()).collect()
}

/// Whether `text` has a word that can mean several files.
pub fn may_mean_many(text: &str) -> bool {
    static MANY: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)\b(?:all|every\w*|each|these|those|batch|bulk|folders?|(?:file|photo|picture|image|pic|scan|sheet|table|csv|pdf)s)\b|[每各都]|所有|全部|批量|[这那一]些|一批|多[张个份]|文件夹|目录",
        )
    });
    MANY.is_match(text)
}

/// Whether `part` stands in `text`, and not as a piece of a longer word.
pub fn mentions(text: &str, part: &str) -> bool {
    places_of(text, part).next().is_some()
}

/// Each place where it does, in any case of its Latin letters.
pub fn places_of<'t>(text: &'t str, part: &str) -> impl Iterator<Item = Range<usize>> + use<'t> {
    let (lower, part) = (text.to_ascii_lowercase(), part.to_ascii_lowercase());
    let places: Vec<_> = lower.match_indices(&part).map(|(at, _)| at..at + part.len()).collect();
    places.into_iter().filter(|place| !place.is_empty() && stands_alone(text, place.clone()))
}

/// Chinese has no spaces, so only Latin letters, digits and `_` can run into each other.
fn stands_alone(text: &str, span: Range<usize>) -> bool {
    let is_latin = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_');
    let (before, inside, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let runs_in = is_latin(before.chars().next_back()) && is_latin(inside.chars().next());
    let runs_on = is_latin(inside.chars().next_back()) && is_latin(after.chars().next());
    let is_joined = before.ends_with('_') || (after.starts_with('_') && !inside.ends_with('_'));
    !(runs_in || runs_on || is_joined)
}
