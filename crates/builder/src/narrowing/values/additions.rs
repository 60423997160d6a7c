//! What is added to a text, and where.

use serde_json::json;

use super::{Reading, Sheet};
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::Said;

/// Quoted words before or after a text, or each of its lines.
pub fn words(reading: &mut Reading, said: &Said, _: &Sheet) {
    let Some(words) = said.take(pattern!("<quote>")) else { return };
    // A replacement reads `$` as the start of a group's name.
    let words = words.replace('$', "$$");
    let is_per_line = said.has(pattern!("(each|every) line|.*每一?行"));
    let wants_gap = said.chore.whole().find(pattern!("(blank|empty) line|空一?行")).is_some();
    let gap = if wants_gap { "\n\n" } else { "\n" };
    let (find, with) = match (is_per_line, said.has(pattern!("<in_front>"))) {
        (true, true) => (r"(?mR)^.", format!("{words}${{0}}")),
        (true, false) => (r"(?mR).$", format!("${{0}}{words}")),
        (false, true) => (r"\A", format!("{words}{gap}")),
        (false, false) => (r"(\r?\n)?\z", format!("{gap}{words}\n")),
    };
    reading.set("find", find);
    reading.set("with", with);
    reading.set("regex", true);
}

/// A running number before each line, followed by what follows it in the user's example.
pub fn numbers(reading: &mut Reading, said: &Said, _: &Sheet) {
    let whole = said.chore.whole();
    let sign_in = |example: &str| {
        let rest = example.strip_prefix(|c: char| c.is_ascii_digit())?;
        Some(rest.split(char::is_alphanumeric).next()?.to_owned())
    };
    let examples = whole.hits(pattern!("<quote>"));
    let signs: Vec<String> = examples
        .iter()
        .filter(|hit| hit.literal(0).and_then(|it| sign_in(&it.value)).is_some())
        .filter_map(|hit| sign_in(&hit.take(0)))
        .collect();
    said.spend(whole.spent());
    let sign = signs.first().map_or(". ", String::as_str);
    reading.set("formula", format!("(index + 1) ~ {} ~ item", json!(sign)));
}
