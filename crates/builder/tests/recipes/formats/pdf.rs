use lopdf::content::{Content, Operation};
use lopdf::{
    Dictionary, Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream,
    StringFormat, dictionary, text_string,
};
use pdf_oxide::PdfDocument;

use crate::Result;

const PAGE_BREAK: &str = " | ";

pub fn make(description: &str) -> Result<Vec<u8>> {
    let (password, description) = split_password(description);
    let mut pdf = Document::with_version("1.5");
    let tree = pdf.new_object_id();
    let (mut pages, mut fields) = (Vec::<Object>::new(), Vec::<Object>::new());
    for text in description.split(PAGE_BREAK) {
        let content = pdf.add_object(Stream::new(Dictionary::new(), content(text).encode()?));
        let boxes = lines(text).filter_map(|(line, height)| field(line, height));
        let boxes = Vec::from_iter(boxes.map(|field| Object::from(pdf.add_object(field))));
        let mut page = dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content };
        if !boxes.is_empty() {
            fields.extend(boxes.clone());
            page.set("Annots", boxes);
        }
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
    let mut catalog = dictionary! { "Type" => "Catalog", "Pages" => tree };
    if !fields.is_empty() {
        catalog.set("AcroForm", dictionary! { "Fields" => fields });
    }
    let root = pdf.add_object(catalog);
    pdf.trailer.set("Root", root);
    if let Some(password) = password {
        pdf.trailer.set("ID", vec![Object::string_literal("0123456789abcdef"); 2]);
        let state = EncryptionState::try_from(EncryptionVersion::V2 {
            document: &pdf,
            owner_password: password,
            user_password: password,
            key_length: 128,
            permissions: Permissions::all(),
        })?;
        pdf.encrypt(&state)?;
    }
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes)?;
    Ok(bytes)
}

/// Takes off a first line such as `password 1234`.
fn split_password(description: &str) -> (Option<&str>, &str) {
    let split = description.strip_prefix("password ").and_then(|rest| rest.split_once('\n'));
    split.map_or((None, description), |(password, text)| (Some(password), text))
}

/// Each line with its height on the page.
fn lines(text: &str) -> impl Iterator<Item = (&str, i64)> {
    text.lines().zip((0..800).rev().step_by(16))
}

/// The form field of a line such as `[[name]] Ada`.
fn field(line: &str, height: i64) -> Option<Dictionary> {
    let (name, value) = line.strip_prefix("[[")?.split_once("]]")?;
    Some(dictionary! {
        "Type" => "Annot", "Subtype" => "Widget", "FT" => "Tx", "F" => 4,
        "T" => text_string(name), "V" => text_string(value.trim()),
        "Rect" => [50, height - 3, 300, height + 12].map(Object::from).to_vec(),
    })
}

fn content(text: &str) -> Content {
    let mut operations = Vec::new();
    let printed = lines(text).filter(|&(line, height)| field(line, height).is_none());
    let cells = printed.flat_map(|(line, height)| {
        line.split('\t').zip((50..).step_by(120)).map(move |(cell, left)| (cell, left, height))
    });
    for (line, left, height) in cells {
        let (font, bytes) = if line.is_ascii() {
            ("Latin", line.as_bytes().to_vec())
        } else {
            ("Chinese", line.encode_utf16().flat_map(u16::to_be_bytes).collect())
        };
        operations.extend([
            Operation::new("BT", vec![]),
            Operation::new("Tf", vec![font.into(), 12.into()]),
            Operation::new("Td", vec![i64::into(left), height.into()]),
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
    let (password, expected) = split_password(expected);
    let pdf = PdfDocument::from_bytes(bytes.to_vec())?;
    let lock = match (pdf.is_encrypted(), password) {
        (false, _) => String::new(),
        (true, Some(it)) if pdf.authenticate(it.as_bytes())? => format!("password {it}\n"),
        (true, _) => return Err("it has an unexpected password".into()),
    };
    let count = pdf.page_count()?;
    if let Some((number, unit @ ("page" | "pages"))) = expected.trim().split_once(' ')
        && number.parse::<usize>().is_ok()
    {
        return Ok(format!("{lock}{count} {unit}"));
    }
    let mut pages = Vec::new();
    for page in 0..count {
        pages.push(pdf.extract_text(page)?);
    }
    Ok(lock + &pages.join(PAGE_BREAK))
}
