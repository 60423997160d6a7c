use std::sync::LazyLock;

use quick_xml::escape::{escape, unescape};
use regex::Regex;

use super::archive;
use crate::Result;

const DOCUMENT: &str = "word/document.xml";
const NAMESPACE: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";

pub fn make(description: &str) -> Result<Vec<u8>> {
    let paragraph = |text: &str| {
        format!(r#"<w:p><w:r><w:t xml:space="preserve">{}</w:t></w:r></w:p>"#, escape(text))
    };
    let row = |line: &&str| {
        let cells = line[1..].strip_suffix('|').unwrap_or(&line[1..]).split('|');
        let cells = cells.map(|cell| format!("<w:tc>{}</w:tc>", paragraph(cell.trim())));
        format!("<w:tr>{}</w:tr>", cells.collect::<String>())
    };
    let lines: Vec<&str> = description.lines().collect();
    let blocks = lines.chunk_by(|a, b| a.starts_with('|') && b.starts_with('|')).map(|block| {
        if block[0].starts_with('|') {
            format!("<w:tbl>{}</w:tbl>", block.iter().map(row).collect::<String>())
        } else {
            paragraph(block[0])
        }
    });
    let body: String = blocks.collect();
    let xml = format!(r#"<w:document xmlns:w="{NAMESPACE}"><w:body>{body}</w:body></w:document>"#);
    archive::pack(&[("[Content_Types].xml", b"<Types/>".to_vec()), (DOCUMENT, xml.into_bytes())])
}

pub fn describe(bytes: &[u8]) -> Result<String> {
    static BREAK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"</w:p>|<w:(br|tab)\b[^>]*>").unwrap());
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").unwrap());
    let xml = archive::text(bytes, DOCUMENT)?;
    Ok(unescape(&TAG.replace_all(&BREAK.replace_all(&xml, "\n"), ""))?.into_owned())
}
