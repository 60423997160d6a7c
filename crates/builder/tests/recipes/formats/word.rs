use std::sync::LazyLock;

use quick_xml::escape::{escape, unescape};
use regex::Regex;

use super::archive;
use crate::Result;

const DOCUMENT: &str = "word/document.xml";
const NAMESPACE: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/word/document.xml"
 ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>
</Types>"#;
const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Target="word/document.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>
</Relationships>"#;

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
    archive::pack(&[
        ("[Content_Types].xml", TYPES.into()),
        ("_rels/.rels", RELATIONSHIPS.into()),
        (DOCUMENT, xml.into_bytes()),
    ])
}

pub fn describe(bytes: &[u8]) -> Result<String> {
    static BREAK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"</w:p>|<w:(br|tab)\b[^>]*>").unwrap());
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").unwrap());
    let xml = archive::text(bytes, DOCUMENT)?;
    Ok(unescape(&TAG.replace_all(&BREAK.replace_all(&xml, "\n"), ""))?.into_owned())
}
