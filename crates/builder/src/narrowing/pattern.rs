//! Regular expressions over marked text, in a notation that is short enough to read.
//!
//! | Written | Matches |
//! |---|---|
//! | a space | spaces, or none where no word would be cut |
//! | `…` | any words within the clause; `.*` also crosses clauses |
//! | `~` | the rest of a word: `rotat~` |
//! | `<number>`, `<column>`, `<word>` and the like | such a value, which is captured |
//! | `<remove>` and the like | a phrase of `phrasebook/phrases.toml` |
//!
//! Parentheses only group. A match never begins or ends within an English word.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde::Deserialize;

use super::marks::Class;

const START: &str = r"(?-u:\b{start-half})";
const END: &str = r"(?-u:\b{end-half})";
const TOKEN: &str =
    r"[a-z0-9_\u{c0}-\u{24f}\u{370}-\u{52f}][a-z0-9_\u{c0}-\u{24f}\u{370}-\u{52f}./+#@&-]*";
const HAN: &str = r"[\u{3400}-\u{9fff}]";

static PHRASES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../phrasebook/phrases.toml")).expect("a test reads the phrases")
});

/// Compiled when it is first used, since a request needs few of them.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Pattern {
    source: Cow<'static, str>,
    regex: OnceLock<Regex>,
}

/// A `&'static Pattern`.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: $crate::narrowing::pattern::Pattern =
            $crate::narrowing::pattern::Pattern::new($source);
        &PATTERN
    }};
}
pub(super) use pattern;

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { source: source.into(), regex: OnceLock::new() }
    }
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source: Cow::Borrowed(source), regex: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| self.compile().expect("a test compiles every pattern"))
    }

    pub fn compile(&self) -> Result<Regex, String> {
        let expanded = format!("{START}(?:{}){END}", expand(&self.source)?);
        Regex::new(&expanded).map_err(|error| format!("{}: {error}", self.source))
    }

    /// `text` is marked text in any letter case.
    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_match(&text.to_ascii_lowercase())
    }
}

fn expand(source: &str) -> Result<String, String> {
    let (mut expanded, mut rest) = (String::new(), source);
    while let Some(next) = rest.chars().next() {
        let name = rest.strip_prefix('<').and_then(|rest| Some(rest.split_once('>')?.0));
        let name = name
            .filter(|it| !it.is_empty() && it.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
        let (taken, meaning) = match (next, name) {
            (_, Some(name)) => (name.len() + 2, Some(placeholder(name)?)),
            ('\\', _) => (rest.char_indices().nth(2).map_or(rest.len(), |(at, _)| at), None),
            ('[', _) => (rest.find(']').map_or(rest.len(), |at| at + 1), None),
            ('(', _) => (1, Some("(?:".to_owned())),
            (' ', _) => (1, Some(format!("(?: *{START}|{END})"))),
            ('…', _) => (next.len_utf8(), Some("[^,]*?".to_owned())),
            ('~', _) => (1, Some("[a-z]*".to_owned())),
            _ => (next.len_utf8(), None),
        };
        expanded += meaning.as_deref().unwrap_or(&rest[..taken]);
        rest = &rest[taken..];
    }
    Ok(expanded)
}

fn placeholder(name: &str) -> Result<String, String> {
    use Class::{
        Cell, Date, Dated, Extension, Key, Number, Numeric, Path, Quote, SampleDate, Sheet, Size,
        Text, Url,
    };
    let any = |classes: &[Class]| {
        format!("[{}]", classes.iter().map(|it| it.range()).collect::<String>())
    };
    let (column, mark) = (any(&[Text, Numeric, Dated]), any(&Class::ALL));
    let value = match name {
        "end" => return Ok("(?:,|$)".to_owned()),
        "path" => any(&[Path]),
        "url" => any(&[Url]),
        "quote" => any(&[Quote]),
        "column" => column,
        "numeric" => any(&[Numeric]),
        "dated" => any(&[Dated]),
        "cell" => any(&[Cell]),
        "number" => any(&[Number]),
        "size" => any(&[Size]),
        "date" => any(&[Date]),
        "sample_date" => any(&[SampleDate]),
        "bound" => any(&[Number, Date]),
        "ext" => any(&[Extension]),
        "key" => any(&[Key]),
        "sheet" => any(&[Sheet]),
        "aside" => any(&[Class::Aside]),
        "mark" => mark,
        "columns" => {
            format!("{column}(?:(?:[ ,、&+/和与及跟]|and|then|the|以及|还有|列)*{column})*")
        }
        "token" => TOKEN.to_owned(),
        "word" => format!("{mark}|{TOKEN}|{HAN}+"),
        "words" => "[^,]+?".to_owned(),
        "affix" => "[^ ,]+".to_owned(),
        _ => {
            let phrase = PHRASES.get(name).ok_or_else(|| format!("there is no phrase <{name}>"))?;
            return Ok(format!("(?:{})", expand(phrase)?));
        }
    };
    Ok(format!("({value})"))
}
