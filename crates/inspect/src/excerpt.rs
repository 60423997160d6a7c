//! The beginning of a file, or a thumbnail of it, to show to the user.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_engine::{Fault, Image, Row, Table};
use tenon_nodes::{content_type, small_png};
use tenon_workflow::Type;
use ts_rs::TS;

use crate::Reader;

/// In pixels.
pub const THUMBNAIL_SIDE: u32 = 320;
const SHOWN_ROWS: usize = 10;
const MAX_TEXT_BYTES: u64 = 20_000_000;
const SHOWN_CHARACTERS: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FileExcerpt {
    /// `thumbnail` is a data URL.
    Image {
        thumbnail: String,
        width: u32,
        height: u32,
    },
    Table(TableExcerpt),
    /// Its beginning.
    Text {
        text: String,
    },
    Pdf {
        page_count: u32,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TableExcerpt {
    pub columns: Vec<String>,
    pub row_count: u64,
    pub first_rows: Vec<Vec<Json>>,
}

impl FileExcerpt {
    /// Nothing for a file that Tenon can't show. This blocks.
    pub fn of(reader: &Reader, path: &Path) -> Option<Self> {
        Some(match content_type(path) {
            Some(Type::Image) => {
                let image = reader.image(path).ok()?;
                let thumbnail = picture_url(&image, THUMBNAIL_SIDE).ok()?;
                Self::Image { thumbnail, width: image.width(), height: image.height() }
            }
            Some(Type::Table) => Self::Table(TableExcerpt::of(&reader.table(path, None).ok()?)),
            Some(Type::Pdf) => Self::Pdf { page_count: reader.pdf(path).ok()?.page_count },
            _ if reader.files().entry(path).ok()?.bytes > MAX_TEXT_BYTES => return None,
            _ => Self::Text {
                text: reader.text(path).ok()?.chars().take(SHOWN_CHARACTERS).collect(),
            },
        })
    }
}

impl TableExcerpt {
    pub fn of(table: &Table) -> Self {
        let cells = |row: &Row| row.iter().map(|cell| cell.to_value().summary()).collect();
        Self {
            columns: table.columns.to_vec(),
            row_count: table.row_count() as u64,
            first_rows: table.rows.iter().take(SHOWN_ROWS).map(cells).collect(),
        }
    }
}

/// A data URL of `image`, with no side longer than `longest_side` pixels. This blocks.
pub fn picture_url(image: &Image, longest_side: u32) -> Result<String, Fault> {
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(small_png(image, longest_side)?)))
}
