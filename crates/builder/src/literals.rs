//! What code can read off a request with no model: numbers, quoted text and clauses.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

pub static ADDRESS: LazyLock<Regex> = LazyLock::new(|| regex(r"https?://[!-~]+"));

pub fn regex(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed and valid")
}

pub fn extension(path: &str) -> Option<&str> {
    let (_, end) = path.rsplit_once('.')?;
    let is_extension = (2..=8).contains(&end.len())
        && end.starts_with(|c: char| c.is_ascii_alphabetic())
        && end.chars().all(|c| c.is_ascii_alphanumeric());
    is_extension.then_some(end)
}

/// `text` with only the extension of each of `paths`, and no web address.
pub fn without_paths(text: &str, paths: &[&str]) -> String {
    let stand_in = |path: &str| extension(path).map_or("X".to_owned(), |it| format!("X.{it}"));
    masked(&ADDRESS.replace_all(text, "URL"), paths, stand_in)
}

/// `text` with a stand-in for each of `names`, the longest first.
pub fn masked(text: &str, names: &[&str], stand_in: impl Fn(&str) -> String) -> String {
    let (mut text, mut names) = (text.to_owned(), names.to_vec());
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    for name in names {
        for place in places_of(&text, name).collect::<Vec<_>>().into_iter().rev() {
            text.replace_range(place, &stand_in(name));
        }
    }
    text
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
pub fn stands_alone(text: &str, span: Range<usize>) -> bool {
    let is_latin = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_');
    let (before, inside, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let runs_in = is_latin(before.chars().next_back()) && is_latin(inside.chars().next());
    let runs_on = is_latin(inside.chars().next_back()) && is_latin(after.chars().next());
    let is_joined = before.ends_with('_') || (after.starts_with('_') && !inside.ends_with('_'));
    !(runs_in || runs_on || is_joined)
}
