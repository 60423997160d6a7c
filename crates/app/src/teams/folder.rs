//! Reads the documents and tables of a folder with the nodes, and so with the nodes' limits.
//! All of it blocks.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use tenon_engine::{Files, Inputs, Registry};
use tenon_inspect::extension;
use tenon_nodes::content_type;
use tenon_teams::research::{Document, FolderContents, TableInfo};
use tenon_workflow::{Param, Params, Reference, Step, StepKind, Type, Workflow};
use tokio_util::sync::CancellationToken;

use crate::chain::chain;
use crate::{AppError, app_error};

const DOCUMENT_TYPES: [&str; 7] = ["txt", "md", "markdown", "html", "htm", "pdf", "docx"];
const MAX_DOCUMENTS: usize = 2000;
const MAX_FOLDER_MEGABYTES: usize = 5;
const MAX_FILE_BYTES: u64 = 20_000_000;

/// Every file under `folder`, relative to it.
pub(super) fn files(registry: &Registry, folder: &Path) -> Result<Vec<PathBuf>, AppError> {
    let listed =
        chain(registry, folder, &[("file.list", json!({ "folder": ".", "recursive": true }))])?;
    let paths: Vec<PathBuf> = serde_json::from_value(listed).map_err(AppError::internal)?;
    let readable = paths.iter().filter(|path| is_document(path) || is_table(path));
    if readable.count() > MAX_DOCUMENTS { Err(too_large()) } else { Ok(paths) }
}

pub(super) fn is_document(path: &Path) -> bool {
    DOCUMENT_TYPES.contains(&extension(path).as_str())
}

pub(super) fn is_table(path: &Path) -> bool {
    content_type(path) == Some(Type::Table)
}

fn is_small(folder: &Path, path: &Path) -> bool {
    folder.join(path).metadata().is_ok_and(|file| file.len() <= MAX_FILE_BYTES)
}

fn name_of(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned()
}

/// One that can't be read, such as a scan, doesn't keep the rest from being searched.
pub(super) fn documents(
    registry: &Registry,
    folder: &Path,
) -> Result<FolderContents<Document>, AppError> {
    let (paths, mut unread) = (files(registry, folder)?, Vec::new());
    let read = paths.iter().filter(|path| !is_table(path)).filter_map(|path| {
        let is_readable = is_document(path) && is_small(folder, path);
        let read = is_readable.then(|| document(registry, folder, path).ok()).flatten();
        let read = read.filter(|document| !document.text.trim().is_empty());
        unread.extend(read.is_none().then(|| name_of(path)));
        read.map(Ok)
    });
    let read = within_limit(read)?;
    Ok(FolderContents { read, unread })
}

/// Each sheet of a workbook is a table.
pub(super) fn tables(
    registry: &Registry,
    folder: &Path,
) -> Result<FolderContents<TableInfo>, AppError> {
    let (mut read, mut unread) = (Vec::new(), Vec::new());
    for path in files(registry, folder)?.into_iter().filter(|path| is_table(path)) {
        let file = name_of(&path);
        if !is_small(folder, &path) {
            unread.push(file);
            continue;
        }
        // A text file has no sheets, and a damaged workbook fails again below.
        let names = chain(registry, folder, &[("table.sheets", json!({ "path": file }))]);
        let names = names.ok().and_then(|names| serde_json::from_value::<Vec<String>>(names).ok());
        let sheets: Vec<Option<String>> = match names {
            Some(names) if names.len() > 1 => names.into_iter().map(Some).collect(),
            _ => vec![None],
        };
        for sheet in sheets {
            match chain(registry, folder, &[("table.read", reading(&file, sheet.as_deref()))]) {
                Ok(summary) => read.push(TableInfo {
                    file: file.clone(),
                    sheet,
                    columns: serde_json::from_value(summary["columns"].clone())
                        .map_err(AppError::internal)?,
                    row_count: summary["row_count"].as_u64().unwrap_or_default(),
                    first_row: summary["first_rows"][0].clone(),
                }),
                Err(error) if error.code == "table.empty" => {}
                Err(_) => {
                    unread.push(sheet.map_or_else(|| file.clone(), |it| format!("{file} [{it}]")))
                }
            }
        }
    }
    Ok(FolderContents { read, unread })
}

fn reading(file: &str, sheet: Option<&str>) -> Json {
    sheet.map_or_else(|| json!({ "path": file }), |it| json!({ "path": file, "sheet": it }))
}

/// The records that `table.query` gives for `sql` over `tables`.
pub(super) fn query(
    registry: &Registry,
    folder: &Path,
    tables: &[TableInfo],
    sql: &str,
    cancel: &CancellationToken,
) -> Result<Vec<Json>, AppError> {
    let step = |id: String, node: &str, params: Params| {
        Step::new(id, None, StepKind::Node { node: node.into(), params })
    };
    let output = |step: &str, name: &str| Param::Ref(Reference::new(step, name));
    let mut steps = Vec::new();
    for (place, table) in tables.iter().enumerate() {
        let inputs = reading(&table.file, table.sheet.as_deref());
        let constants = inputs.as_object().into_iter().flatten();
        let params = constants.map(|(name, it)| (name.clone(), Param::Constant(it.clone())));
        steps.push(step(format!("read{place}"), "table.read", params.collect()));
    }
    let others: Vec<_> = (1..tables.len()).map(|place| format!("read{place}.table")).collect();
    let params = [
        ("table".to_owned(), output("read0", "table")),
        ("others".to_owned(), Param::Expression(format!("[{}]", others.join(", ")))),
        ("sql".to_owned(), Param::Constant(json!(sql))),
    ];
    steps.push(step("query".into(), "table.query", params.into_iter().collect()));
    let params = [("table".to_owned(), output("query", "table"))];
    steps.push(step("rows".into(), "table.rows", params.into_iter().collect()));
    let outputs = [("rows".to_owned(), output("rows", "items"))].into_iter().collect();
    let workflow = Workflow { steps, outputs, ..Workflow::default() };
    let report = tenon_engine::run(
        &workflow,
        registry,
        Inputs::default(),
        Files::new(folder),
        cancel,
        &drop,
    );
    if let Some(failure) = report.failure {
        return Err(failure.fault.into());
    }
    let rows = report.outputs.into_values().next().unwrap_or_default();
    serde_json::from_value(rows).map_err(AppError::internal)
}

pub(super) fn document(
    registry: &Registry,
    folder: &Path,
    path: &Path,
) -> Result<Document, AppError> {
    let (name, nothing) = (name_of(path), json!({}));
    let steps = match extension(path).as_str() {
        "pdf" => vec![("pdf.read", json!({ "path": name })), ("pdf.text", nothing)],
        "docx" => vec![("word.text", json!({ "file": name }))],
        "html" | "htm" => vec![("file.read", json!({ "file": name })), ("html.to_text", nothing)],
        _ => vec![("file.read", json!({ "file": name }))],
    };
    let text = chain(registry, folder, &steps)?.as_str().unwrap_or_default().to_owned();
    Ok(Document { name, text })
}

pub(super) fn within_limit(
    documents: impl Iterator<Item = Result<Document, AppError>>,
) -> Result<Vec<Document>, AppError> {
    let mut bytes = 0;
    let admit = |document: Result<Document, AppError>| {
        bytes += document.as_ref().map_or(0, |document| document.text.len());
        if bytes > MAX_FOLDER_MEGABYTES * 1_000_000 { Err(too_large()) } else { document }
    };
    documents.map(admit).collect()
}

fn too_large() -> AppError {
    app_error!("chat.too_many_documents", limit = MAX_DOCUMENTS, other_limit = MAX_FOLDER_MEGABYTES)
}
