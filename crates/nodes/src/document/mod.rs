//! PDF and Word documents.

pub mod any_text;
mod markdown;
mod markdown_chart;
mod pdf;
mod word;

use std::path::{Path, PathBuf};

use tenon_engine::Registry;

pub fn register(registry: &mut Registry) {
    pdf::register(registry);
    word::register(registry);
}

/// `book-2.pdf` for the second part of `book.pdf`, so that parts saved in one folder don't clash.
pub fn part_name(whole: &Path, number: usize, extension: &str) -> PathBuf {
    let mut name = whole.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}.{extension}"));
    whole.with_file_name(name)
}
