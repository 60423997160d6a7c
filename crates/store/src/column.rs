//! Converts values for the tables, and refuses those that couldn't be read back.

use std::path::Path;

use jiff::Timestamp;
use serde_json::Value as Json;

use crate::StoreError;

/// As deep as `serde_json` reads.
const DEEPEST_JSON: usize = 127;

/// The current time, at a fixed width so that times sort as text.
pub fn now() -> String {
    time(Timestamp::now())
}

pub(crate) fn time(time: Timestamp) -> String {
    format!("{time:.6}")
}

pub(crate) fn folder(folder: &Path) -> Result<&str, StoreError> {
    folder.to_str().ok_or_else(|| StoreError::BadFolder { folder: folder.into() })
}

pub(crate) fn json(value: &Json) -> Result<String, StoreError> {
    let text = fits(value, DEEPEST_JSON).then(|| value.to_string());
    text.ok_or(StoreError::TooDeep { limit: DEEPEST_JSON })
}

fn fits(value: &Json, levels: usize) -> bool {
    match value {
        Json::Array(items) => levels > 0 && items.iter().all(|item| fits(item, levels - 1)),
        Json::Object(fields) => levels > 0 && fields.values().all(|item| fits(item, levels - 1)),
        _ => true,
    }
}
