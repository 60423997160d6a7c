//! What to look for. Every search takes time in proportion to the text, whatever the pattern.

use regex::{Regex, RegexBuilder};
use tenon_engine::{Fault, fault};

/// `^` and `$` match at each line.
pub fn compile(find: &str, is_regex: bool, ignore_case: bool) -> Result<Regex, Fault> {
    if find.is_empty() {
        return Err(fault!("text.empty_pattern"));
    }
    let source = if is_regex { find.to_owned() } else { regex::escape(find) };
    let built = RegexBuilder::new(&source)
        .case_insensitive(ignore_case)
        .multi_line(true)
        .crlf(true)
        .build();
    built.map_err(|error| {
        let report = error.to_string();
        let cause = report.lines().last().unwrap_or_default().trim_start_matches("error: ");
        fault!("text.bad_pattern.invalid", cause)
    })
}
