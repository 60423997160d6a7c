//! A bounded sample of what is in a file, read with the nodes that a workflow would use.

use std::io::Read;
use std::path::Path;

use indexmap::IndexSet;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};
use tenon_builder::{ColumnKind, ColumnSample, FileSummary, SheetSample};
use tenon_engine::{Files, Registry};
use tenon_nodes::content_type;
use tenon_workflow::Type;

use crate::chain::chain;

/// Of a larger file only the head is read. That serves for text, and for no workbook or JSON.
const WHOLE_BYTES: u64 = 4 << 20;
const HEAD_BYTES: u64 = 256 << 10;
const ROWS: usize = 300;
const SHEETS: usize = 12;
const SHEETS_WITH_COLUMNS: usize = 4;
const VALUES: usize = 12;
const VALUE_CHARS: usize = 40;
const LINES: usize = 5;
const LINE_CHARS: usize = 160;

pub(crate) struct Sampler<'a> {
    pub registry: &'a Registry,
    pub root: &'a Path,
    pub files: &'a Files,
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Sampler<'_> {
    /// Fills only the parts of a summary that tell of content.
    pub fn sample(&self, path: &Path) -> Option<FileSummary> {
        let read: fn(&Self, &str, &mut FileSummary) -> Option<()> = match extension(path).as_str() {
            _ if content_type(path) == Some(Type::Table) => Self::table,
            "json" => Self::json,
            "docx" | "dotx" => Self::word,
            "txt" | "md" | "markdown" | "log" => Self::text,
            _ => return None,
        };
        let mut summary = FileSummary::default();
        if self.files.entry(path).ok()?.bytes <= WHOLE_BYTES {
            read(self, path.to_str()?, &mut summary)?;
        } else {
            let mut head = Vec::new();
            self.files.open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
            let whole_lines = &head[..=head.iter().rposition(|&byte| byte == b'\n')?];
            let scratch = tempfile::tempdir().ok()?;
            let copy = scratch.path().join(path.file_name()?);
            std::fs::write(&copy, whole_lines).ok()?;
            read(self, copy.to_str()?, &mut summary)?;
        }
        Some(summary)
    }

    fn run<T: DeserializeOwned>(&self, nodes: &[(&str, Json)]) -> Option<T> {
        serde_json::from_value(chain(self.registry, self.root, nodes).ok()?).ok()
    }

    fn table(&self, path: &str, summary: &mut FileSummary) -> Option<()> {
        summary.columns = self.columns(("table.read", json!({ "path": path })))?;
        let names: Vec<String> =
            self.run(&[("table.sheets", json!({ "path": path }))]).unwrap_or_default();
        let sheet = |(place, name): (usize, &String)| {
            let read = || self.columns(("table.read", json!({ "path": path, "sheet": name })));
            let columns = (place < SHEETS_WITH_COLUMNS).then(read).flatten().unwrap_or_default();
            SheetSample { name: name.clone(), columns }
        };
        if names.len() > 1 {
            summary.sheets = names.iter().take(SHEETS).enumerate().map(sheet).collect();
        }
        Some(())
    }

    /// What is too long is left out: cut short, it would match nothing in the table.
    fn columns(&self, reading: (&str, Json)) -> Option<Vec<ColumnSample>> {
        let head = [reading, ("table.top", json!({ "count": ROWS }))];
        let rows_after = |nodes: &[&'static str]| -> Option<Vec<Map<String, Json>>> {
            let more = nodes.iter().map(|&node| (node, json!({})));
            self.run(&head.iter().cloned().chain(more).collect::<Vec<_>>())
        };
        let rows = rows_after(&["table.rows"])?;
        let standard = rows_after(&["table.standardize", "table.rows"]);
        let summary = self.run::<Json>(&head)?;
        let all_names: Vec<String> = serde_json::from_value(summary["columns"].clone()).ok()?;
        let cells = |rows: &[Map<String, Json>], name: &str| -> Vec<String> {
            let text = |cell: &Json| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
            rows.iter()
                .filter_map(|row| row.get(name))
                .map(text)
                .filter(|it| !it.trim().is_empty())
                .collect()
        };
        let sample = |name: String| {
            let place = all_names.iter().position(|known| *known == name);
            let letter = place.and_then(|it| summary["letters"][it].as_str()).map(str::to_owned);
            let short =
                cells(&rows, &name).into_iter().filter(|it| it.chars().count() <= VALUE_CHARS);
            let values = short.collect::<IndexSet<_>>().into_iter().take(VALUES).collect();
            let kind = ColumnKind::of(&cells(standard.as_ref().unwrap_or(&rows), &name));
            ColumnSample { name, letter, kind, values }
        };
        Some(FileSummary::bounded(all_names.clone()).into_iter().map(sample).collect())
    }

    fn json(&self, path: &str, summary: &mut FileSummary) -> Option<()> {
        let data: Json =
            self.run(&[("json.read", json!({ "file": path, "long_numbers": "text" }))])?;
        summary.keys = FileSummary::keys_of(&data);
        if data[0].is_object() {
            summary.columns =
                self.columns(("table.read", json!({ "path": path }))).unwrap_or_default();
        }
        Some(())
    }

    fn word(&self, path: &str, summary: &mut FileSummary) -> Option<()> {
        let text: String = self.run(&[("word.text", json!({ "file": path }))])?;
        summary.placeholders = FileSummary::placeholders_in(&text);
        summary.columns =
            self.columns(("word.tables", json!({ "file": path }))).unwrap_or_default();
        Some(())
    }

    fn text(&self, path: &str, summary: &mut FileSummary) -> Option<()> {
        let text: String = self.run(&[("file.read", json!({ "file": path }))])?;
        let lines = text.lines().filter(|line| !line.trim().is_empty()).take(LINES);
        summary.first_lines = lines.map(|line| line.chars().take(LINE_CHARS).collect()).collect();
        Some(())
    }
}
