//! Reads all the documents and tables of a folder, within limits. All of it blocks.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use tenon_engine::{path_text, text_path};
use tenon_inspect::{Reader, TableExcerpt, extension};
use tenon_nodes::content_type;
use tenon_teams::research::{Document, FolderContents, TableInfo};
use tenon_workflow::Type;

use crate::app_error;
use crate::error::AppError;

const DOCUMENT_TYPES: [&str; 7] = ["txt", "md", "markdown", "html", "htm", "pdf", "docx"];
const MAX_DOCUMENTS: usize = 2000;
const MAX_FOLDER_MEGABYTES: usize = 5;
const MAX_FILE_BYTES: u64 = 20_000_000;

/// Every file under the reader's folder, relative to it.
pub(crate) fn list_files(reader: &Reader) -> Result<Vec<PathBuf>, AppError> {
    let paths = reader.list(Path::new("."), true)?;
    let readable = paths.iter().filter(|path| is_document(path) || is_table(path));
    if readable.count() > MAX_DOCUMENTS { Err(too_large()) } else { Ok(paths) }
}

pub(crate) fn is_document(path: &Path) -> bool {
    DOCUMENT_TYPES.contains(&extension(path).as_str())
}

pub(crate) fn is_table(path: &Path) -> bool {
    content_type(path) == Some(Type::Table)
}

fn is_small(reader: &Reader, path: &Path) -> bool {
    reader.files().entry(path).is_ok_and(|file| file.bytes <= MAX_FILE_BYTES)
}

fn name_of(path: &Path) -> String {
    path_text(path.strip_prefix(".").unwrap_or(path)).into_owned()
}

/// One that can't be read, such as a scan, doesn't keep the rest from being searched.
pub(crate) fn read_documents(reader: &Reader) -> Result<FolderContents<Document>, AppError> {
    let (paths, mut unread) = (list_files(reader)?, Vec::new());
    let read = paths.iter().filter(|path| !is_table(path)).filter_map(|path| {
        let is_readable = is_document(path) && is_small(reader, path);
        let read = is_readable.then(|| read_document(reader, path).ok()).flatten();
        let read = read.filter(|document| !document.text.trim().is_empty());
        unread.extend(read.is_none().then(|| name_of(path)));
        read.map(Ok)
    });
    let read = within_limit(read)?;
    Ok(FolderContents { read, unread })
}

/// Each sheet of a workbook is a table.
pub(crate) fn read_tables(reader: &Reader) -> Result<FolderContents<TableInfo>, AppError> {
    let (mut read, mut unread) = (Vec::new(), Vec::new());
    for path in list_files(reader)?.into_iter().filter(|path| is_table(path)) {
        let file = name_of(&path);
        if !is_small(reader, &path) {
            unread.push(file);
            continue;
        }
        // A text file has no sheets, and a damaged workbook fails again below.
        let sheets: Vec<Option<String>> = match reader.sheet_names(&path) {
            Ok(names) if names.len() > 1 => names.into_iter().map(Some).collect(),
            _ => vec![None],
        };
        for sheet in sheets {
            match reader.table(&path, sheet.as_deref()) {
                Ok(table) => {
                    let TableExcerpt { columns, row_count, first_rows } = TableExcerpt::of(&table);
                    let (file, first_row) = (file.clone(), json!(first_rows.first()));
                    read.push(TableInfo { file, sheet, columns, row_count, first_row });
                }
                Err(error) if error.code == "table.empty" => {}
                Err(_) => {
                    unread.push(sheet.map_or_else(|| file.clone(), |it| format!("{file} [{it}]")))
                }
            }
        }
    }
    Ok(FolderContents { read, unread })
}

/// The records that `sql` gives over `tables`.
pub(crate) fn query_tables(
    reader: &Reader,
    tables: &[TableInfo],
    sql: &str,
) -> Result<Vec<Json>, AppError> {
    let read = |it: &TableInfo| reader.table(&text_path(&it.file), it.sheet.as_deref());
    let tables = tables.iter().map(read).collect::<Result<_, _>>()?;
    Ok(reader.records(reader.query(tables, sql)?)?)
}

pub(crate) fn read_document(reader: &Reader, path: &Path) -> Result<Document, AppError> {
    Ok(Document { name: name_of(path), text: reader.document_text(path)? })
}

pub(crate) fn within_limit(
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
