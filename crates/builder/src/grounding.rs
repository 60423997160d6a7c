//! What the builder knows of the files that a request names. It is data, never instructions.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;
use serde_json::Value as Json;

use crate::literals::{extension, places_of, quoted, regex, stands_alone};

/// Of columns, keys or placeholders.
const MAX_NAMES: usize = 60;
const MAX_NAME_CHARS: usize = 100;
const KEY_DEPTH: usize = 6;
const MAX_PATHS: usize = 16;
const MAX_PATH_CHARS: usize = 200;

/// The folder that a conversation's relative paths lie in. Looking changes nothing.
pub trait Workspace: Send + Sync {
    /// The names of the files and folders directly in it. They stay on this computer: code uses
    /// them to find, in a request, names with spaces and names amid Chinese text.
    fn names(&self) -> Vec<String>;

    fn look(&self, path: &str) -> FileSummary;

    /// Cheaper than looking.
    fn has(&self, path: &str) -> bool {
        self.look(path).exists
    }
}

/// For a folder, what is said of content is said of the first file of its commonest kind.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FileSummary {
    pub exists: bool,
    pub is_folder: bool,
    /// For a path that doesn't exist, the one that it is most likely a slip for.
    pub nearest: Option<String>,
    /// Those of a folder's files, the commonest first.
    pub extensions: Vec<String>,
    /// The names of some of a folder's files.
    pub files: Vec<String>,
    pub subfolders: Vec<String>,
    /// The name of the folder's file whose content is described.
    pub sampled: Option<String>,
    /// A table's, as it is read when no sheet is named.
    pub columns: Vec<ColumnSample>,
    /// A workbook's, if it has several.
    pub sheets: Vec<SheetSample>,
    /// A JSON file's, such as `owner.name` and `pets[0].age`.
    pub keys: Vec<String>,
    /// A Word template's, without their braces.
    pub placeholders: Vec<String>,
    /// A text file's.
    pub first_lines: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SheetSample {
    pub name: String,
    pub columns: Vec<ColumnSample>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ColumnSample {
    pub name: String,
    /// In a workbook.
    pub letter: Option<String>,
    pub kind: ColumnKind,
    /// Different, short values from the first rows.
    pub values: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    Number,
    Date,
    Text,
}

impl ColumnKind {
    /// What most of these cells are. Digits that are too many to calculate with, or that begin
    /// with a zero, are an id, and so text.
    pub fn of(cells: &[String]) -> Self {
        const ID_DIGITS: usize = 11;
        let mostly =
            |is: fn(&str) -> bool| cells.iter().filter(|it| is(it)).count() * 2 > cells.len();
        let is_id = |cell: &String| {
            let is_padded = cell.len() > 1 && cell.starts_with('0');
            cell.bytes().all(|it| it.is_ascii_digit()) && (is_padded || cell.len() >= ID_DIGITS)
        };
        if mostly(|cell| cell.parse::<serde_json::Number>().is_ok()) && !cells.iter().any(is_id) {
            Self::Number
        } else if mostly(|cell| cell.contains('-') && cell.parse::<jiff::civil::Date>().is_ok()) {
            Self::Date
        } else {
            Self::Text
        }
    }
}

impl FileSummary {
    /// The first of `names`, without those that are too long: cut short, they would match nothing.
    pub fn bounded(names: impl IntoIterator<Item = String>) -> Vec<String> {
        let short = names.into_iter().filter(|name| name.chars().count() <= MAX_NAME_CHARS);
        short.collect::<IndexSet<_>>().into_iter().take(MAX_NAMES).collect()
    }

    pub fn keys_of(data: &Json) -> Vec<String> {
        let mut found = IndexSet::new();
        add_keys(data, String::new(), KEY_DEPTH, &mut found);
        Self::bounded(found)
    }

    pub fn placeholders_in(text: &str) -> Vec<String> {
        static BRACED: LazyLock<Regex> = LazyLock::new(|| regex(r"[{｛]([^{}｛｝\n]+)[}｝]"));
        Self::bounded(BRACED.captures_iter(text).map(|it| it[1].trim().to_owned()))
    }

    /// The names of its columns, on any sheet.
    pub(crate) fn column_names(&self) -> impl Iterator<Item = &str> {
        let of_sheets = self.sheets.iter().flat_map(|sheet| &sheet.columns);
        self.columns.iter().chain(of_sheets).map(|column| column.name.as_str())
    }
}

/// The paths to the leaves of `data`. A list's first items all count, as some may lack a key.
fn add_keys(data: &Json, path: String, depth: usize, found: &mut IndexSet<String>) {
    const ITEMS: usize = 5;
    match data {
        _ if found.len() == MAX_NAMES => {}
        Json::Object(record) if depth > 0 && !record.is_empty() => {
            for (key, value) in record {
                let inner = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                add_keys(value, inner, depth - 1, found);
            }
        }
        Json::Array(items) if depth > 0 && !items.is_empty() => {
            for item in items.iter().take(ITEMS) {
                add_keys(item, format!("{path}[0]"), depth - 1, found);
            }
        }
        _ => found.extend((!path.is_empty()).then_some(path)),
    }
}

/// What `messages` name that is there, or that looks like a slip for a file that is. Only the disk
/// decides, so `m/s` is no path. What each is for, the model says.
pub(crate) fn named_files(
    messages: &[&str],
    workspace: &dyn Workspace,
) -> Vec<(String, FileSummary)> {
    static ROOT: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:~|\.\.?)?/|[A-Za-z]:[/\\]|\\\\"));
    let (names, mut paths) = (workspace.names(), IndexSet::new());
    for message in messages {
        let named = names
            .iter()
            .flat_map(|name| places_of(message, name).map(move |it| (it, name.as_str())));
        let is_start = |at: usize| {
            !message[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || "/:.".contains(c))
        };
        let rooted = ROOT
            .find_iter(message)
            .filter(|it| is_start(it.start()))
            .map(|it| (it.range(), it.as_str()));
        let mut found: Vec<_> = named
            .chain(rooted)
            .take(8 * MAX_PATHS)
            .filter_map(|(place, start)| {
                let rest = longest_rest(start, &message[place.end..], workspace)?;
                Some((place.start..place.end + rest.len(), format!("{start}{rest}")))
            })
            .collect();
        found.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
        let mut end = 0;
        for (place, path) in found {
            if place.start >= end {
                end = place.end;
                paths.insert(path);
            }
        }
        let words = message.split(|c: char| !c.is_ascii_graphic() || ",;\"'()".contains(c));
        let spelled = words
            .map(|word| word.trim_end_matches(['.', '?', '!', ':']))
            .chain(quoted(message).map(|it| it.as_str()));
        let is_new = |word: &&str| {
            !word.contains("://") && paths.iter().all(|it: &String| !it.contains(word))
        };
        let files: Vec<&str> = spelled
            .filter(|word| extension(word).is_some())
            .filter(is_new)
            .take(MAX_PATHS)
            .collect();
        paths.extend(files.into_iter().map(str::to_owned));
    }
    let seen = paths.into_iter().map(|path| (workspace.look(&path), path));
    let known = seen.filter(|(summary, _)| summary.exists || summary.nearest.is_some());
    known.take(MAX_PATHS).map(|(summary, path)| (path, summary)).collect()
}

/// The longest beginning of `text` that makes `start` a path that is there.
fn longest_rest<'t>(start: &str, text: &'t str, workspace: &dyn Workspace) -> Option<&'t str> {
    let is_root = start.ends_with(['/', '\\']);
    if !is_root && !text.starts_with(['/', '\\']) {
        return Some("");
    }
    let line = text.lines().next().unwrap_or_default();
    let ends = line.char_indices().take(MAX_PATH_CHARS).map(|(at, c)| at + c.len_utf8());
    let rests: Vec<&str> =
        ends.filter(|&end| stands_alone(line, 0..end)).map(|end| &line[..end]).collect();
    let is_there = |rest: &&str| {
        !rest.ends_with(['/', '\\', '.', ' ']) && workspace.has(&format!("{start}{rest}"))
    };
    rests.into_iter().rev().find(is_there).or((!is_root).then_some(""))
}
