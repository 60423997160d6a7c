//! A small view of a file, as what it is. It is read by the same nodes as in a workflow.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tenon_engine::{Files, Registry};
use tenon_nodes::content_type;
use tenon_workflow::Type;
use ts_rs::TS;

use crate::chain::chain_on;
use crate::thumbnail::{LONGEST_SIDE, thumbnail};

const MAX_TEXT_BYTES: u64 = 20_000_000;
const SHOWN_CHARACTERS: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Glimpse {
    /// `thumbnail` is a data URL.
    Image {
        thumbnail: String,
        width: u32,
        height: u32,
    },
    Table(TableGlimpse),
    /// Its beginning.
    Text {
        text: String,
    },
    Pdf {
        page_count: u32,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TableGlimpse {
    pub columns: Vec<String>,
    pub row_count: u64,
    pub first_rows: Vec<Vec<Json>>,
}

/// Nothing for a file that Tenon can't show. This blocks.
pub(crate) fn glimpse(registry: &Registry, files: &Files, path: &Path) -> Option<Glimpse> {
    let run = |nodes: &[(&str, Json)]| chain_on(registry, files.clone(), nodes).ok();
    let named = json!({ "path": path.to_string_lossy() });
    let number = |summary: &Json, name: &str| u32::try_from(summary[name].as_u64()?).ok();
    match content_type(path) {
        Some(Type::Image) => {
            let image = run(&[("image.read", named)])?;
            let thumbnail = thumbnail(registry, files, path, LONGEST_SIDE).ok()?;
            let (width, height) = (number(&image, "width")?, number(&image, "height")?);
            Some(Glimpse::Image { thumbnail, width, height })
        }
        Some(Type::Table) => {
            serde_json::from_value(run(&[("table.read", named)])?).ok().map(Glimpse::Table)
        }
        Some(Type::Pdf) => {
            Some(Glimpse::Pdf { page_count: number(&run(&[("pdf.read", named)])?, "page_count")? })
        }
        _ if files.entry(path).ok()?.bytes > MAX_TEXT_BYTES => None,
        _ => {
            let text = run(&[("file.read", json!({ "file": named["path"] }))])?;
            Some(Glimpse::Text { text: text.as_str()?.chars().take(SHOWN_CHARACTERS).collect() })
        }
    }
}
