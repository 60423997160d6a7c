//! Markdown as people write it, for HTML, Word and PDF alike.

use std::sync::LazyLock;

use pulldown_cmark::{CowStr, Event, Options, Parser};
use regex::Regex;
use tenon_engine::Context;
use tenon_messages::msg;

/// A character that no text has, and that Markdown takes for a letter.
const FILLER: char = '\u{FDD0}';

/// Settings for a site generator, in YAML, between two lines of dashes at the very top.
static FRONT_MATTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\A---[ \t]*\r?\n[\w-]+:(?:[ \t].*)?\r?\n(?:(?:[\w-]+:|[ \t#]|- ).*\n|\r?\n)*?---[ \t]*\r?(?:\n|\z)",
    )
});
static TITLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^title:(.*)"));

/// CommonMark wants a space on the far side of a `**` that touches punctuation, and Chinese has no
/// spaces: `**注意：**请` would keep its stars. The filler goes between the two groups.
static TIGHT_STARS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let (mark, wide_mark) = (r"[\p{P}\p{S}--[*\\]]", r"[\p{P}--\p{ASCII}]");
    [
        pattern(&format!(r"({mark})(\*\*\p{{Han}})")),
        pattern(&format!(r"(\p{{Han}}\*\*)({mark})")),
        pattern(&format!(r"({wide_mark})(\*\*[[:alnum:]])")),
        pattern(&format!(r"([[:alnum:]]\*\*)({wide_mark})")),
    ]
});

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

pub struct MarkdownSource(String);

impl MarkdownSource {
    pub fn new(text: &str, context: &Context) -> Self {
        let mut text = without_front_matter(text, context);
        if !text.is_ascii() && text.contains("**") {
            for stars in TIGHT_STARS.iter() {
                text = stars.replace_all(&text, format!("${{1}}{FILLER}${{2}}")).into_owned();
            }
        }
        Self(text)
    }

    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS;
        Parser::new_ext(&self.0, options).map(|mut event| {
            if let Event::Text(text)
            | Event::Code(text)
            | Event::Html(text)
            | Event::InlineHtml(text) = &mut event
                && text.contains(FILLER)
            {
                *text = CowStr::from(text.replace(FILLER, ""));
            }
            event
        })
    }
}

/// Its title becomes the heading of a text that starts with none.
fn without_front_matter(text: &str, context: &Context) -> String {
    let Some(settings) = FRONT_MATTER.find(text) else { return text.to_owned() };
    context.note("markdown.front_matter", msg!("markdown.front_matter"));
    let body = &text[settings.end()..];
    match TITLE.captures(settings.as_str()).filter(|_| !body.trim_start().starts_with("# ")) {
        Some(title) => format!("# {}\n\n{body}", title[1].trim().trim_matches(['"', '\''])),
        None => body.to_owned(),
    }
}
