//! Turns a recipe's short description of a file into its bytes, and back. This uses libraries and
//! no node, so that a node's mistake in writing can't be undone by the same one in reading.

mod archive;
mod pdf;
mod picture;
mod video;
mod word;
mod workbook;

use encoding_rs::{Encoding, UTF_8};
use rusqlite::{Connection, MAIN_DB};
use serde_json::Value as Json;

pub use self::workbook::filled_rows;
use crate::Result;

enum Kind {
    Picture(image::ImageFormat),
    Workbook,
    Pdf,
    Word,
    Video,
    Zip,
    Database,
    Json,
    Text,
}

fn kind(name: &str) -> Kind {
    let extension = name.rsplit_once('.').unwrap_or_default().1.to_lowercase();
    match extension.as_str() {
        "xlsx" | "xlsm" => Kind::Workbook,
        "pdf" => Kind::Pdf,
        "docx" | "dotx" => Kind::Word,
        "mp4" | "mov" => Kind::Video,
        "zip" => Kind::Zip,
        "db" | "sqlite" => Kind::Database,
        "json" => Kind::Json,
        other => image::ImageFormat::from_extension(other)
            .filter(image::ImageFormat::writing_enabled)
            .map_or(Kind::Text, Kind::Picture),
    }
}

pub fn make(name: &str, description: &str) -> Result<Vec<u8>> {
    if description == "damaged" {
        return Ok(description.into());
    }
    // No library here writes HEIC.
    if name.ends_with(".heic") {
        return Ok(include_bytes!("../../../../nodes/tests/samples/portrait.heic").to_vec());
    }
    match kind(name) {
        Kind::Picture(format) => picture::make(description.trim(), format),
        Kind::Workbook => workbook::make(description),
        Kind::Pdf => pdf::make(description),
        Kind::Word => word::make(description),
        Kind::Video => video::make(description),
        Kind::Zip => archive::make(description),
        Kind::Database => {
            let mut database = Connection::open_in_memory()?;
            database.execute_batch(description)?;
            Ok(database.serialize(MAIN_DB)?.to_vec())
        }
        Kind::Json | Kind::Text => {
            let (encoding, text) = split_encoding(description);
            Ok(encoding.encode(text).0.into_owned())
        }
    }
}

/// The file's description, normalized, and in the form that `expected` has.
pub fn describe(name: &str, bytes: &[u8], expected: &str) -> Result<String> {
    let description = match kind(name) {
        Kind::Picture(format) => picture::describe(bytes, format, expected)?,
        Kind::Workbook => workbook::describe(bytes, expected)?,
        Kind::Pdf => pdf::describe(bytes, expected)?,
        Kind::Word => word::describe(bytes)?,
        Kind::Zip => archive::names(bytes)?.join("\n"),
        Kind::Database | Kind::Json | Kind::Text | Kind::Video => {
            split_encoding(expected).0.decode_with_bom_removal(bytes).0.into_owned()
        }
    };
    Ok(normalize(name, &description))
}

/// One spelling for all descriptions of the same content.
pub fn normalize(name: &str, description: &str) -> String {
    let text = split_encoding(description).1.trim_end();
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut lines: Vec<&str> = text.lines().collect();
    match kind(name) {
        Kind::Pdf => return words(text),
        Kind::Word => return words(&text.replace('|', " ")),
        Kind::Json => {
            if let Ok(mut data) = serde_json::from_str::<Json>(text) {
                data.sort_all_objects();
                return data.to_string();
            }
        }
        Kind::Workbook => lines.iter_mut().for_each(|line| *line = line.trim_end_matches(',')),
        Kind::Zip => lines.sort_unstable(),
        Kind::Picture(_) | Kind::Database | Kind::Text | Kind::Video => {}
    }
    lines.join("\n")
}

/// Takes off a first line such as `encoding gbk`.
fn split_encoding(description: &str) -> (&'static Encoding, &str) {
    let named = description.strip_prefix("encoding ").and_then(|rest| {
        let (label, text) = rest.split_once('\n')?;
        Some((Encoding::for_label(label.as_bytes())?, text))
    });
    named.unwrap_or((UTF_8, description))
}
