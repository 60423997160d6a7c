//! What a step works on, as far as the paths tell.

use serde::Deserialize;

use super::pattern::pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Nothing,
    /// A file as it is, unread.
    File,
    Zip,
    Image,
    Table,
    Pdf,
    Word,
    Text,
    Html,
    Yaml,
    Xml,
    Json,
    List,
    /// A table's row, or what is known of one file.
    Record,
    Url,
    Feed,
}

/// The usual spelling of each group comes first.
const EXTENSIONS: [(Kind, &[&str]); 11] = [
    (Kind::Image, &["jpg", "jpeg", "png", "webp", "gif", "bmp", "tif", "tiff"]),
    (Kind::Table, &["csv", "tsv", "xlsx", "xls", "xlsm", "ods"]),
    (Kind::Pdf, &["pdf"]),
    (Kind::Word, &["docx", "dotx"]),
    (
        Kind::Text,
        &["txt", "md", "markdown", "log", "ini", "conf", "cfg", "srt", "env", "toml", "b64"],
    ),
    (Kind::Html, &["html", "htm"]),
    (Kind::Yaml, &["yaml", "yml"]),
    (Kind::Xml, &["xml", "rss", "atom"]),
    (Kind::Json, &["json", "jsonl"]),
    (Kind::Zip, &["zip"]),
    (
        Kind::File,
        &[
            "mp3", "mp4", "mov", "wav", "flac", "avi", "mkv", "heic", "svg", "ppt", "pptx", "doc",
            "epub", "tmp", "bak", "psd", "raw",
        ],
    ),
];

impl Kind {
    pub fn of_extension(extension: &str) -> Self {
        let has_it = |(_, known): &&(Kind, &[&str])| {
            known.iter().any(|it| it.eq_ignore_ascii_case(extension))
        };
        EXTENSIONS.iter().find(has_it).map_or(Self::File, |(kind, _)| *kind)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Html | Self::Yaml | Self::Xml)
    }

    /// Whether a step that takes `self` can work on `given` as it is.
    pub fn accepts(self, given: Self) -> bool {
        self == given || (self == Self::Text && given.is_text())
    }

    /// For a new file that nobody has named.
    pub fn extension(self) -> &'static str {
        EXTENSIONS.iter().find(|(kind, _)| *kind == self).map_or("txt", |(_, known)| known[0])
    }
}

/// The extension that `word` names: `PDFs`, `.docx`, `Excel`. `after` is the text that follows.
pub(super) fn extension_named(word: &str, is_dotted: bool, after: &str) -> Option<String> {
    let word = word.to_lowercase();
    let is_known = |it: &&str| EXTENSIONS.iter().any(|(_, known)| known.contains(it));
    let is_before_noun = pattern!("^ (files?|doc~|archives?|文件|文档|格式|压缩包)").is_in(after);
    let extension = match word.as_str() {
        _ if is_dotted => &word,
        "excel" => "xlsx",
        "markdown" => "md",
        "word" if is_before_noun => "docx",
        "text" if pattern!("^ files?").is_in(after) => "txt",
        other => {
            let known = [other, other.trim_end_matches('s')].into_iter().find(is_known)?;
            let is_a_word_too = ["log", "zip", "doc", "raw", "env", "atom", "rss"].contains(&known);
            Some(known).filter(|known| !is_a_word_too || (is_before_noun && *known != "zip"))?
        }
    };
    Some(extension.to_owned())
}
