//! Small files that stand for huge ones.

use lopdf::{Dictionary, Document, Stream};

use crate::samples;

/// The header of a square picture, without its pixels.
pub fn bitmap(side: u32) -> Vec<u8> {
    let one_plane_of_24_bits = 24 << 16 | 1;
    let fields = [54, 0, 54, 40, side, side, one_plane_of_24_bits, 0, 0, 0, 0, 0, 0];
    b"BM".iter().copied().chain(fields.into_iter().flat_map(u32::to_le_bytes)).collect()
}

/// The archive, with each member stating that it unpacks to `bytes`.
pub fn stating(mut archive: Vec<u8>, bytes: u32) -> Vec<u8> {
    const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
    const SIZE_OFFSET: usize = 24;
    for place in 0..archive.len() {
        if archive[place..].starts_with(DIRECTORY_ENTRY) {
            archive[place + SIZE_OFFSET..][..4].copy_from_slice(&bytes.to_le_bytes());
        }
    }
    archive
}

/// One page that draws the same 10 MB a thousand times.
pub fn pdf() -> Vec<u8> {
    let mut pdf = Document::load_mem(&samples::pdf(&["a"])).unwrap();
    let mut spaces = Stream::new(Dictionary::new(), vec![b' '; 10_000_000]);
    spaces.compress().unwrap();
    let (spaces, page) = (pdf.add_object(spaces), pdf.get_pages()[&1]);
    let contents = vec![lopdf::Object::from(spaces); 1000];
    pdf.get_dictionary_mut(page).unwrap().set("Contents", contents);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

/// An xlsx file with one shared `text`, the XML of its `rows`, and one `merged` area.
pub fn workbook(text: &str, rows: &str, merged: &str) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{TYPES}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let book = format!(
        r#"<workbook xmlns:r="{TYPES}"><sheets><sheet name="A" r:id="r1"/></sheets></workbook>"#
    );
    let merged = format!(r#"<mergeCells><mergeCell ref="{merged}"/></mergeCells>"#);
    samples::zip(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &book),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/a.xml")),
        ("xl/sharedStrings.xml", &format!("<sst><si><t>{text}</t></si></sst>")),
        (
            "xl/worksheets/a.xml",
            &format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>"),
        ),
    ])
}
