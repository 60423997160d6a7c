//! Typed functions over the nodes that read files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value as Json};
use tenon_engine::{
    Fault, FieldType, Files, Image, Pdf, Registry, SourceFile, SourceFolder, Table, Value,
    run_node, text_path,
};
use tenon_workflow::WatchedFolder;
use tokio_util::sync::CancellationToken;

use crate::extension;

/// Reads files as the steps of a workflow do. All of its methods block.
#[derive(Clone)]
pub struct Reader {
    registry: Arc<Registry>,
    files: Files,
    cancel: CancellationToken,
}

impl Reader {
    /// Relative paths lie in `folder`.
    pub fn new(registry: Arc<Registry>, folder: impl Into<PathBuf>) -> Self {
        Self::over(registry, Files::new(folder))
    }

    /// For files other than those on the disk, such as a preview's.
    pub fn over(registry: Arc<Registry>, files: Files) -> Self {
        Self { registry, files, cancel: CancellationToken::new() }
    }

    /// Makes long work, such as a query, stop on `cancel`.
    pub fn until(self, cancel: CancellationToken) -> Self {
        Self { cancel, ..self }
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The files in `folder`, by name, without the system's hidden ones.
    pub fn list(&self, folder: &Path, recursive: bool) -> Result<Vec<PathBuf>, Fault> {
        self.paths([("folder", path_value(folder)), ("recursive", Value::Boolean(recursive))])
    }

    /// The files that have a folder trigger's kind and pattern.
    pub fn list_watched(&self, watched: &WatchedFolder) -> Result<Vec<PathBuf>, Fault> {
        let WatchedFolder { folder, file_kind, pattern } = watched.clone();
        self.paths([
            ("folder", Value::Path(text_path(&folder))),
            ("kind", file_kind.into_value()),
            ("pattern", pattern.into_value()),
        ])
    }

    pub fn subfolders(&self, folder: &Path) -> Result<Vec<PathBuf>, Fault> {
        let folders: Vec<SourceFolder> =
            self.call("file.folders", [("folder", path_value(folder))], "folders")?;
        Ok(folders.into_iter().map(|folder| folder.0).collect())
    }

    /// A text file, in whatever encoding it has.
    pub fn text(&self, path: &Path) -> Result<String, Fault> {
        self.call("file.read", [("file", path_value(path))], "text")
    }

    /// The words of a PDF, a Word file or a web page. Any other file is read as text.
    pub fn document_text(&self, path: &Path) -> Result<String, Fault> {
        match extension(path).as_str() {
            "pdf" => self.call("pdf.text", [("pdf", Value::Pdf(self.pdf(path)?))], "text"),
            "docx" | "dotx" => self.call("word.text", [("file", path_value(path))], "text"),
            "html" | "htm" => self.text_of_html(&self.text(path)?),
            _ => self.text(path),
        }
    }

    pub fn text_of_html(&self, html: &str) -> Result<String, Fault> {
        self.call("html.to_text", [("html", text_value(html))], "text")
    }

    /// A number that is too long to hold exactly becomes text.
    pub fn json(&self, path: &Path) -> Result<Json, Fault> {
        let arguments = [("file", path_value(path)), ("long_numbers", text_value("text"))];
        self.call("json.read", arguments, "data").map(|data: Value| data.to_json())
    }

    pub fn image(&self, path: &Path) -> Result<Image, Fault> {
        self.call("image.read", [("path", path_value(path))], "image")
    }

    pub fn pdf(&self, path: &Path) -> Result<Pdf, Fault> {
        self.call("pdf.read", [("path", path_value(path))], "pdf")
    }

    /// Without a `sheet`, the first that has data.
    pub fn table(&self, path: &Path, sheet: Option<&str>) -> Result<Table, Fault> {
        let sheet = sheet.map_or(Value::Null, text_value);
        self.call("table.read", [("path", path_value(path)), ("sheet", sheet)], "table")
    }

    /// With the `settings` of a `table.read` step, such as its header row.
    pub fn table_with(&self, path: &Path, settings: &Map<String, Json>) -> Result<Table, Fault> {
        let settings = settings.iter().map(|(name, it)| (name.as_str(), Value::from_json(it)));
        self.call("table.read", settings.chain([("path", path_value(path))]), "table")
    }

    /// It fails for a file that is no workbook.
    pub fn sheet_names(&self, path: &Path) -> Result<Vec<String>, Fault> {
        self.call("table.sheets", [("path", path_value(path))], "names")
    }

    /// The first table in a Word file.
    pub fn word_table(&self, path: &Path) -> Result<Table, Fault> {
        self.call("word.tables", [("file", path_value(path))], "table")
    }

    pub(crate) fn first_rows(&self, table: Table, count: u32) -> Result<Table, Fault> {
        let arguments = [("table", Value::Table(table)), ("count", count.into_value())];
        self.call("table.top", arguments, "table")
    }

    /// With its numbers and dates in one spelling.
    pub(crate) fn standardized(&self, table: Table) -> Result<Table, Fault> {
        self.call("table.standardize", [("table", Value::Table(table))], "table")
    }

    /// With the cells of `column` read as a `kind` of `table.format`, such as `date`.
    pub fn with_column_as(&self, table: Table, column: &str, kind: &str) -> Result<Table, Fault> {
        let arguments = [
            ("table", Value::Table(table)),
            ("column", text_value(column)),
            ("kind", text_value(kind)),
        ];
        self.call("table.format", arguments, "table")
    }

    /// One SELECT over tables that are called `t`, `t2`, `t3` and so on.
    pub fn query(&self, tables: Vec<Table>, sql: &str) -> Result<Table, Fault> {
        let mut tables = tables.into_iter().map(Value::Table);
        let first = tables.next().unwrap_or_default();
        let arguments =
            [("table", first), ("others", Value::List(tables.collect())), ("sql", text_value(sql))];
        self.call("table.query", arguments, "table")
    }

    /// One object for each row, without any Total rows.
    pub fn records(&self, table: Table) -> Result<Vec<Json>, Fault> {
        let rows: Vec<Value> =
            self.call("table.rows", [("table", Value::Table(table))], "items")?;
        Ok(rows.iter().map(Value::to_json).collect())
    }

    fn paths<'a>(
        &self,
        filter: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Vec<PathBuf>, Fault> {
        let files: Vec<SourceFile> = self.call("file.list", filter, "files")?;
        Ok(files.into_iter().map(|file| file.0).collect())
    }

    fn call<'a, T: FieldType>(
        &self,
        node: &str,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
        output: &str,
    ) -> Result<T, Fault> {
        let given = arguments.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let mut outputs = run_node(&self.registry, node, given, self.files.clone(), &self.cancel)?;
        T::take(&mut outputs, output)
    }
}

fn path_value(path: &Path) -> Value {
    Value::Path(path.to_owned())
}

fn text_value(text: &str) -> Value {
    Value::Text(text.into())
}
