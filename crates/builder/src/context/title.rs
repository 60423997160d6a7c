//! What a conversation is listed as.

use std::sync::LazyLock;

use regex::Regex;
use tenon_agent::sentences;
use tenon_workflow::Language;

use crate::literals::regex;

/// In Latin letters. A Chinese character is as wide as two.
const MAX_WIDTH: usize = 60;

static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^(?:(?:(?:hi|hello|please|(?:can|could|would) you|i(?: want| need|'d like) to|(?:create|build|make) (?:me )?a workflow (?:that|to))\b|你好|请|麻烦你?|帮[我忙]|我想要?|(?:创建|生成|做|建)一?个工作流)[\s,.!:，。！：]*)+",
    )
});

/// The analyst's title if it is in the request's language, or else the request's first words.
pub(crate) fn title(request: &str, proposed: Option<&str>) -> String {
    let has_han = |text: &str| text.chars().any(Language::is_han);
    let fits = |title: &&str| {
        if has_han(title) { has_han(request) } else { Language::of(request) == Language::En }
    };
    let chore = &request[PREAMBLE.find(request).map_or(0, |words| words.end())..];
    let opening =
        || sentences(chore).first().map_or(request, |it| it.trim_end_matches(['.', '。']));
    shorten_title(proposed.filter(fits).unwrap_or_else(opening))
}

/// The first line of `text`, cut to fit a list.
pub fn shorten_title(text: &str) -> String {
    let text = text.lines().next().unwrap_or_default();
    let mut width = 0;
    let overflow = text.char_indices().find(|&(_, character)| {
        width += if Language::is_han(character) { 2 } else { 1 };
        width > MAX_WIDTH
    });
    let Some((end, _)) = overflow else { return text.to_owned() };
    let whole_words = text[..end].rfind(' ').filter(|space| *space > end / 2).unwrap_or(end);
    format!("{}…", &text[..whole_words])
}
