use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, Stream, StringFormat, dictionary};
use pdf_oxide::PdfDocument;

use crate::Result;

const PAGE_BREAK: &str = " | ";

pub fn make(description: &str) -> Result<Vec<u8>> {
    let mut pdf = Document::with_version("1.5");
    let tree = pdf.new_object_id();
    let mut pages = Vec::<Object>::new();
    for text in description.split(PAGE_BREAK) {
        let content = pdf.add_object(Stream::new(Dictionary::new(), content(text).encode()?));
        let page = dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content };
        pages.push(pdf.add_object(page).into());
    }
    let latin = dictionary! {
        "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica",
        "Encoding" => "WinAnsiEncoding",
    };
    let fonts = dictionary! {
        "Latin" => pdf.add_object(latin),
        "Chinese" => pdf.add_object(chinese_font()),
    };
    let pages = dictionary! {
        "Type" => "Pages",
        "Count" => pages.len() as i64,
        "Kids" => pages,
        "MediaBox" => [0, 0, 595, 842].map(Object::from).to_vec(),
        "Resources" => dictionary! { "Font" => fonts },
    };
    pdf.set_object(tree, pages);
    let root = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", root);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes)?;
    Ok(bytes)
}

fn content(text: &str) -> Content {
    let mut operations = Vec::new();
    for (line, height) in text.lines().zip((0..800).rev().step_by(16)) {
        let (font, bytes) = if line.is_ascii() {
            ("Latin", line.as_bytes().to_vec())
        } else {
            ("Chinese", line.encode_utf16().flat_map(u16::to_be_bytes).collect())
        };
        operations.extend([
            Operation::new("BT", vec![]),
            Operation::new("Tf", vec![font.into(), 12.into()]),
            Operation::new("Td", vec![50.into(), i64::into(height)]),
            Operation::new("Tj", vec![Object::String(bytes, StringFormat::Hexadecimal)]),
            Operation::new("ET", vec![]),
        ]);
    }
    Content { operations }
}

/// One that every reader knows, so that it needn't be embedded.
fn chinese_font() -> Dictionary {
    let system = dictionary! {
        "Registry" => Object::string_literal("Adobe"),
        "Ordering" => Object::string_literal("GB1"),
        "Supplement" => 2,
    };
    let glyphs = dictionary! {
        "Type" => "Font", "Subtype" => "CIDFontType0", "BaseFont" => "STSong-Light",
        "CIDSystemInfo" => system,
    };
    dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "BaseFont" => "STSong-Light",
        "Encoding" => "UniGB-UCS2-H", "DescendantFonts" => vec![glyphs.into()],
    }
}

pub fn describe(bytes: &[u8], expected: &str) -> Result<String> {
    let pdf = PdfDocument::from_bytes(bytes.to_vec())?;
    let count = pdf.page_count()?;
    if let Some((number, unit @ ("page" | "pages"))) = expected.trim().split_once(' ')
        && number.parse::<usize>().is_ok()
    {
        return Ok(format!("{count} {unit}"));
    }
    let mut pages = Vec::new();
    for page in 0..count {
        pages.push(pdf.extract_text(page)?);
    }
    Ok(pages.join(PAGE_BREAK))
}
