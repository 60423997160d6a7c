//! The checks that a model's answer must pass.

use std::sync::LazyLock;

use regex::Regex;

use crate::literals::{half_width, regex};
use crate::{Exchange, ToolResult};

/// What an answer may rest on. Another agent's words are not part of it.
pub struct Evidence<'a> {
    pub message: &'a str,
    /// Earlier answers count, since they were checked too.
    pub history: &'a [Exchange],
    /// What the tools have returned in this turn.
    pub results: &'a [ToolResult],
}

/// Checks an answer against the evidence. The error tells the model what to correct.
pub type FactCheck = fn(&str, &Evidence<'_>) -> Result<(), String>;

/// The numbers in `text`, without their thousands separators.
fn numbers(text: &str) -> Vec<String> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"));
    NUMBER.find_iter(&half_width(text)).map(|it| it.as_str().replace(',', "")).collect()
}

/// A stricter check for a small model, which drops facts and copies figures from its examples.
/// `findings` are a supervisor's: the answers that it is to merge.
pub(crate) fn check_faithful(
    answer: &str,
    evidence: &Evidence<'_>,
    findings: &[String],
) -> Result<(), String> {
    let values = |text: &str| -> Vec<f64> {
        numbers(text).iter().filter_map(|number| number.parse().ok()).collect()
    };
    let bare = |text: &str| text.to_lowercase().replace(char::is_whitespace, "");
    let (written, asked) = (values(answer), values(evidence.message));
    let observations = || evidence.results.iter().map(|result| &result.observation);

    let earlier = evidence.history.iter().flat_map(|it| [&it.said, &it.answered]);
    let sources = earlier.chain(observations().map(|it| &it.text)).chain(findings);
    let known: Vec<f64> = sources.flat_map(|text| values(text)).collect();
    if let Some(number) = written.iter().find(|it| !known.contains(it) && !asked.contains(it)) {
        return Err(format!("{number} came from no tool and not from the user"));
    }
    let mut key_facts = observations().flat_map(|it| &it.key_facts);
    if let Some(fact) = key_facts.find(|fact| !bare(answer).contains(&bare(fact))) {
        return Err(format!("it leaves out: {fact}"));
    }
    let is_kept = |number: &f64| written.contains(number);
    let mut found = observations().next_back().map(|it| values(&it.text)).unwrap_or_default();
    found.retain(|number| !asked.contains(number));
    let has_figures = match findings {
        [] => found.is_empty() || found.iter().any(is_kept),
        _ => findings.iter().all(|finding| values(finding).iter().all(is_kept)),
    };
    if has_figures { Ok(()) } else { Err("it leaves out the figures that were found".to_owned()) }
}

/// Refuses a number that none of `sources` holds, exactly, rounded or as a percentage.
pub(crate) fn check_figures<'a>(
    answer: &str,
    sources: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    /// Up to here, a whole number may be a day, a count or the number of a list's item.
    const SMALL: f64 = 31.0;
    // In a JSON list, a comma separates two numbers.
    let known = sources.into_iter().flat_map(|it| [numbers(it), numbers(&it.replace(',', " "))]);
    let known: Vec<f64> = known.flatten().filter_map(|number| number.parse().ok()).collect();
    let has_source = |written: &String| {
        let number: f64 = written.parse().unwrap_or_default();
        let decimals = written.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let rounding = 0.5001 / 10_f64.powi(decimals as i32);
        let is_near = |source: f64| (source - number).abs() <= rounding;
        (decimals == 0 && number <= SMALL)
            || known.iter().any(|&it| is_near(it) || (it < 1.0 && is_near(it * 100.0)))
    };
    match numbers(answer).into_iter().find(|number| !has_source(number)) {
        Some(number) => Err(format!(
            "{number} came from no tool and not from the user. Give figures as the tools do, and \
             do no sums of your own"
        )),
        None => Ok(()),
    }
}

/// Refuses an answer that shows the team's internals: JSON, or one of `names`.
pub(crate) fn check_plain<'a>(
    answer: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    static JSON: LazyLock<Regex> = LazyLock::new(|| regex(r#"\{\s*"[^"]*"\s*:"#));
    if JSON.is_match(answer) {
        return Err("it shows JSON. Write plain sentences".to_owned());
    }
    // A name such as "supervisor" is also a plain word.
    let is_code = |name: &&str| name.chars().skip(1).any(|c| c.is_ascii_uppercase() || c == '_');
    match names.into_iter().filter(is_code).find(|name| answer.contains(name)) {
        Some(name) => Err(format!("it shows the internal name {name}. Leave that out")),
        None => Ok(()),
    }
}
