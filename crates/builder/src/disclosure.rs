//! All that a model is told of the user's files. [`PARTS`] makes both the prompts' text and the
//! table in `docs/building.md`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value as Json, json};

use crate::literals::{mentions, quoted, regex};
use crate::{ColumnKind, ColumnSample, FileSummary, TrialFailure};

const FILE_NAMES: usize = 4;
const WITHHELD: &str = "…";

/// A file, a column or a key whose name says that it holds secrets.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?i)pass(?:word|wd|code|phrase)|secret|token|credential|(?:api|access|private|licen[cs]e).?key",
        r"|(?:^|[^a-z])(?:pass|pwd?|pin|cvv|cvc|otp|keys?|auth)(?:$|[^a-z])|密码|口令|密钥|秘钥|令牌|验证码",
    ))
});
/// A long run with no space, as keys are, or a password in an address.
static SECRET_VALUE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"[A-Za-z0-9+/=_-]{20,}|://[^\s/:]*:[^\s/]+@|-----BEGIN"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Disclosure<'a> {
    /// Names, and no content.
    Structure,
    Samples {
        /// For each column of text.
        values: usize,
        /// The values that these words name go first.
        said: &'a str,
    },
}

pub struct DisclosedPart {
    pub what: &'static str,
    pub structure: &'static str,
    pub samples: &'static str,
    describe: fn(&FileSummary, Disclosure) -> Option<String>,
}

pub const PARTS: [DisclosedPart; 7] = [
    DisclosedPart {
        what: "A folder",
        structure: "Its commonest extensions, the names of 4 files and 4 subfolders, and one of its files as below",
        samples: "",
        describe: |it, _| {
            let lists = [("files such as", &it.files), ("subfolders", &it.subfolders)];
            let lists =
                lists.into_iter().filter_map(|(what, names)| names_of(what, names, FILE_NAMES));
            let kinds =
                (it.extensions.len() > 1).then(|| format!(" of {}", it.extensions.join(", ")));
            let folder = [format!("folder{}", kinds.unwrap_or_default())].into_iter().chain(lists);
            it.is_folder.then(|| folder.collect::<Vec<_>>().join("; "))
        },
    },
    DisclosedPart {
        what: "A table",
        structure: "Up to 60 columns, each with its kind: number, date or text",
        samples: "A few short values of each, from the first 300 rows",
        describe: |it, level| it.sheets.is_empty().then(|| columns(&it.columns, level)).flatten(),
    },
    DisclosedPart {
        what: "A workbook",
        structure: "Up to 12 sheets' names, and for the first 4, the columns with their letters",
        samples: "As for a table",
        describe: |it, level| {
            let sheets = it.sheets.iter().map(|sheet| {
                let columns = columns(&sheet.columns, level).map(|it| format!(" with {it}"));
                format!("sheet {}{}", name(&sheet.name), columns.unwrap_or_default())
            });
            sheets.reduce(|all, sheet| format!("{all}; {sheet}"))
        },
    },
    DisclosedPart {
        what: "JSON",
        structure: "Up to 60 keys, nested ones too",
        samples: "A list of records counts as a table",
        describe: |it, _| names_of("keys", &it.keys, usize::MAX),
    },
    DisclosedPart {
        what: "A Word file",
        structure: "Its `{placeholders}`, and its first table's header",
        samples: "",
        describe: |it, _| names_of("placeholders", &it.placeholders, usize::MAX),
    },
    DisclosedPart {
        what: "`.txt`, `.md`, `.log`",
        structure: "",
        samples: "The first 5 lines, cut at 160 characters",
        describe: |it, level| {
            let lines =
                it.first_lines.iter().filter(|it| !SECRET_NAME.is_match(it) && !is_secret(it));
            let lines: Vec<String> = lines.cloned().collect();
            names_of("first lines", &lines, usize::MAX).filter(|_| level != Disclosure::Structure)
        },
    },
    DisclosedPart {
        what: "A path that isn't there",
        structure: "The nearest name",
        samples: "",
        describe: |it, _| {
            Some(format!("new file; a similar name is {}", name(it.nearest.as_ref()?)))
        },
    },
];

impl Disclosure<'_> {
    /// One line. Every name and value in it is quoted, so that none reads as an instruction.
    pub fn describe(self, path: &str, summary: &FileSummary) -> String {
        let sampled = summary.sampled.as_deref().unwrap_or_default();
        let is_private = SECRET_NAME.is_match(path) || SECRET_NAME.is_match(sampled);
        let level = if is_private { Self::Structure } else { self };
        let parts: Vec<_> =
            PARTS.iter().filter_map(|part| (part.describe)(summary, level)).collect();
        let parts = if parts.is_empty() { "file".to_owned() } else { parts.join("; ") };
        format!("{}: {parts}", json!(path))
    }

    /// A failure may quote a cell or a line. Only what is `known` already is always repeated.
    pub(crate) fn failure(
        self,
        TrialFailure { message, hint, .. }: &TrialFailure,
        known: &str,
    ) -> String {
        let mut text = format!("{message}. {hint}");
        let hides_all = self == Self::Structure || SECRET_NAME.is_match(message);
        let quotes: Vec<_> = quoted(&text).map(|quote| quote.range()).collect();
        for quote in quotes.into_iter().rev() {
            let value = &text[quote.clone()];
            if (hides_all || is_secret(value)) && !mentions(known, value) {
                text.replace_range(quote, WITHHELD);
            }
        }
        // A loop's failure ends with its item, which may be a whole row.
        match text.split_once(" (at ").filter(|_| hides_all) {
            Some((cause, _)) => cause.to_owned(),
            None => text,
        }
    }

    /// Data for the Coder to try its code on. What is withheld keeps its shape.
    pub(crate) fn data(self, value: Json) -> Json {
        match value {
            Json::Array(items) => items.into_iter().map(|item| self.data(item)).collect(),
            Json::Object(entries) => {
                let entry = |(key, value): (String, Json)| {
                    let level = if SECRET_NAME.is_match(&key) { Self::Structure } else { self };
                    (key, level.data(value))
                };
                entries.into_iter().map(entry).collect()
            }
            Json::String(text)
                if self == Self::Structure || is_secret(&text) || SECRET_NAME.is_match(&text) =>
            {
                let shape = |c: char| match c {
                    _ if c.is_numeric() => '1',
                    _ if c.is_alphabetic() => 'x',
                    _ => c,
                };
                text.chars().map(shape).collect::<String>().into()
            }
            Json::Number(_) if self == Self::Structure => 1.into(),
            other => other,
        }
    }
}

fn is_secret(value: &str) -> bool {
    let has_digit = |run: regex::Match| {
        run.as_str().contains(|c: char| c.is_ascii_digit() || "@ -".contains(c))
    };
    SECRET_VALUE.find_iter(value).any(has_digit)
}

/// A file without a header has its first row for names.
fn name(text: &str) -> String {
    let is_key = text.len() >= 32 && !text.contains([' ', '.']) && is_secret(text);
    json!(if is_key { WITHHELD } else { text }).to_string()
}

fn names_of(what: &str, names: &[String], most: usize) -> Option<String> {
    let names: Vec<String> = names.iter().take(most).map(|it| name(it)).collect();
    (!names.is_empty()).then(|| format!("{what} {}", names.join(", ")))
}

fn columns(columns: &[ColumnSample], level: Disclosure) -> Option<String> {
    let column = |column: &ColumnSample| {
        let mut facts = match column.kind {
            ColumnKind::Number => vec!["number".to_owned()],
            ColumnKind::Date => vec!["date".to_owned()],
            ColumnKind::Text => Vec::new(),
        };
        if let Disclosure::Samples { values, said } = level
            && !SECRET_NAME.is_match(&column.name)
        {
            let mut shown: Vec<&String> =
                column.values.iter().filter(|it| !is_secret(it)).collect();
            shown.sort_by_key(|value| !mentions(said, value));
            let count = if column.kind == ColumnKind::Text { values } else { 1 };
            facts.extend(shown.into_iter().take(count).map(|value| json!(value).to_string()));
        }
        let letter = column.letter.as_ref().map(|letter| format!("{letter} ")).unwrap_or_default();
        let facts =
            if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
        format!("{letter}{}{facts}", name(&column.name))
    };
    let all: Vec<String> = columns.iter().map(column).collect();
    (!all.is_empty()).then(|| format!("columns {}", all.join(", ")))
}
