use lopdf::content::{Content, Operation};
use lopdf::{
    Dictionary, Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream,
    StringFormat, dictionary,
};
use pdf_oxide::PdfDocument;

use crate::Result;

const PAGE_BREAK: &str = " | ";

pub fn make(description: &str) -> Result<Vec<u8>> {
    let (password, description) = split_password(description);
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
