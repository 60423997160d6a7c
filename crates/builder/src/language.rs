//! Which language to answer a request in.

use std::sync::LazyLock;

use regex::Regex;
use tenon_workflow::Language;

use crate::literals::regex;

/// Latin text in quotes, or with a slash, a dot, a dash or an underscore inside.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r#""[ -~]*?"|“[ -~]*”|[!-~]*[/\\._-][!-~]*[A-Za-z0-9]"#));

/// A path or an address counts as one short word, however long it is.
pub fn language_of(request: &str) -> Language {
    Language::of(&NAME.replace_all(request, "name"))
}
