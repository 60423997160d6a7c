//! A recipe's files as a workspace, so that an example describes them as a request's are described.

use indexmap::{IndexMap, IndexSet};

use crate::literals::extension;
use crate::{ColumnKind, ColumnSample, FileSummary, SheetSample, Workspace};

pub struct InlineFiles<'a>(pub &'a IndexMap<String, String>);

impl InlineFiles<'_> {
    /// What lies directly in a folder, with a `/` after each subfolder.
    fn entries(&self, folder: &str) -> IndexSet<&str> {
        let start = if folder == "." {
            String::new()
        } else {
            format!("{}/", folder.trim_end_matches('/'))
        };
        let inside = self.0.keys().filter_map(|path| path.strip_prefix(&start));
        inside.map(|rest| rest.split_inclusive('/').next().unwrap_or_default()).collect()
    }
}

impl Workspace for InlineFiles<'_> {
    fn names(&self) -> Vec<String> {
        self.entries(".").iter().map(|name| name.trim_end_matches('/').to_owned()).collect()
    }

    fn look(&self, path: &str) -> FileSummary {
        if let Some(content) = self.0.get(path) {
            return FileSummary { exists: true, ..content_of(path, content) };
        }
        let entries = self.entries(path);
        let exists = !entries.is_empty();
        let named = entries.into_iter().filter(|name| !name.is_empty());
        let (subfolders, files): (Vec<&str>, Vec<&str>) = named.partition(|it| it.ends_with('/'));
        let extensions: IndexSet<_> =
            files.iter().filter_map(|it| extension(it)).map(str::to_lowercase).collect();
        let first = files.first().map(|name| self.look(&format!("{path}/{name}")));
        FileSummary {
            exists,
            is_folder: exists,
            extensions: extensions.into_iter().collect(),
            files: files.into_iter().map(str::to_owned).collect(),
            subfolders: subfolders.into_iter().map(|it| it.trim_end_matches('/').into()).collect(),
            columns: first.map(|first| first.columns).unwrap_or_default(),
            ..FileSummary::default()
        }
    }
}

fn content_of(path: &str, content: &str) -> FileSummary {
    let mut summary = FileSummary::default();
    match extension(path).unwrap_or_default() {
        "csv" | "tsv" => summary.columns = columns(content, false),
        "xlsx" | "xlsm" => {
            let sheet = |text: &str| {
                let (name, rows) = text.split_once('\n')?;
                Some(SheetSample { name: name.to_owned(), columns: columns(rows, true) })
            };
            summary.sheets = content.split("## ").skip(1).filter_map(sheet).collect();
            summary.columns = match summary.sheets.first() {
                Some(first) => first.columns.clone(),
                None => columns(content, true),
            };
        }
        "json" => {
            summary.keys = FileSummary::keys_of(&serde_json::from_str(content).unwrap_or_default())
        }
        "docx" => summary.placeholders = FileSummary::placeholders_in(content),
        _ => {}
    }
    summary
}

fn columns(rows: &str, has_letters: bool) -> Vec<ColumnSample> {
    let mut rows = rows.lines().filter(|row| !row.starts_with("encoding "));
    let mut cells = || rows.next().unwrap_or_default().split([',', '\t', ';']).collect::<Vec<_>>();
    let (names, first) = (cells(), cells());
    let column = |((place, name), letter): ((usize, &str), char)| {
        let kind = ColumnKind::of(
            &first.get(place).map(|&cell| cell.to_owned()).into_iter().collect::<Vec<_>>(),
        );
        let letter = has_letters.then(|| letter.to_string());
        ColumnSample { name: name.trim_matches('"').to_owned(), letter, kind, values: Vec::new() }
    };
    names.into_iter().enumerate().zip('A'..='Z').map(column).collect()
}
