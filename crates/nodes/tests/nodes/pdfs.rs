use image::{Rgb, RgbImage};
use lopdf::{
    Dictionary, Document, EncryptionState, EncryptionVersion, Object, ObjectId, Permissions,
    Stream, dictionary, text_string,
};
use serde_json::{Value as Json, json};

use crate::test_env::{TestEnv, encoded, gbk, photo};

const CONTINENTS: [&str; 6] = ["Africa", "America", "Antarctica", "Asia", "Europe", "Oceania"];

pub fn samples(env: TestEnv) -> TestEnv {
    env.with("atlas.pdf", saved(latin(&CONTINENTS)))
        .with("poem.pdf", saved(poem("GBK-EUC-H", gbk("床前明月光"))))
        .with("payslip.pdf", locked("2468"))
        .with("recipes/bread.pdf", saved(latin(&["Bread"])))
        .with("recipes/soup.pdf", saved(latin(&["Soup"])))
}

/// An A5 page for each text. The pages inherit their size and their font.
fn document(font: Dictionary, texts: Vec<Vec<u8>>) -> Document {
    let mut pdf = Document::with_version("1.5");
    let tree = pdf.new_object_id();
    let mut kids = Vec::<Object>::new();
    for text in texts {
        let content = [&b"BT /F1 12 Tf 50 500 Td ("[..], &text, b") Tj ET"].concat();
        let content = pdf.add_object(Stream::new(Dictionary::new(), content));
        let page = dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content };
        kids.push(pdf.add_object(page).into());
    }
    let font = pdf.add_object(font);
    let pages = dictionary! {
        "Type" => "Pages",
        "Count" => kids.len() as i64,
        "Kids" => kids,
        "MediaBox" => [0, 0, 420, 595].map(Object::from).to_vec(),
        "Resources" => dictionary! { "Font" => dictionary! { "F1" => font } },
    };
    pdf.set_object(tree, pages);
    let root = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", root);
    pdf
}

pub fn latin(texts: &[&str]) -> Document {
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" };
    document(font, texts.iter().map(|text| text.as_bytes().to_vec()).collect())
}

/// In a font that isn't embedded, and has no table of its characters.
fn poem(encoding: &str, text: Vec<u8>) -> Document {
    let system = dictionary! {
        "Registry" => Object::string_literal("Adobe"),
        "Ordering" => Object::string_literal("GB1"),
        "Supplement" => 2,
    };
    let glyphs = dictionary! {
        "Type" => "Font", "Subtype" => "CIDFontType0", "BaseFont" => "STSong-Light",
        "CIDSystemInfo" => system,
    };
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "BaseFont" => "STSong-Light",
        "Encoding" => encoding, "DescendantFonts" => vec![glyphs.into()],
    };
    let mut pdf = document(font, vec![text]);
    let info = dictionary! { "Title" => text_string("静夜思"), "Author" => text_string("李白") };
    let info = pdf.add_object(info);
    pdf.trailer.set("Info", info);
    pdf
}

pub fn saved(mut pdf: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

pub fn locked(password: &str) -> Vec<u8> {
    saved(encrypted(password))
}

pub fn encrypted(password: &str) -> Document {
    let mut pdf = latin(&["One", "Two"]);
    pdf.trailer.set("ID", vec![Object::string_literal("0123456789abcdef"); 2]);
    let state = EncryptionState::try_from(EncryptionVersion::V2 {
        document: &pdf,
        owner_password: "owner",
        user_password: password,
        key_length: 128,
        permissions: Permissions::all(),
    });
    pdf.encrypt(&state.unwrap()).unwrap();
    pdf
}

pub fn texts(env: &TestEnv, name: &str) -> Json {
    env.run("pdf.text", json!({ "pdf": name })).unwrap()["pages"].take()
}

/// Runs a node, and saves what it makes as `out.pdf`.
pub fn make(env: &TestEnv, node: &str, arguments: Json) -> Document {
    env.chain(&[(node, arguments), ("pdf.save", json!({ "path": "out" }))]).unwrap();
    Document::load_mem(&env.bytes("out.pdf")).unwrap()
}

pub fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn reads_chinese_in_fonts_that_are_not_embedded() {
    let utf16 = "床前明月光".encode_utf16().flat_map(u16::to_be_bytes).collect();
    for (encoding, text) in [("UniGB-UCS2-H", utf16), ("GBK-EUC-H", gbk("床前明月光"))] {
        let env = TestEnv::new().with("a.pdf", saved(poem(encoding, text)));
        assert_eq!(texts(&env, "a.pdf"), json!(["床前明月光"]), "{encoding}");
    }
}

#[test]
fn says_why_there_is_no_text() {
    let env = TestEnv::new().with("locked.pdf", locked("secret")).with("page.pdf", "<html>");
    let env = env.with_image("a.png", photo(8, 8));
    make(&env, "pdf.from_images", json!({ "images": ["a.png"] }));
    for (name, code) in [
        ("out.pdf", "pdf.no_text"),
        ("locked.pdf", "pdf.encrypted"),
        ("page.pdf", "pdf.unreadable"),
    ] {
        assert_eq!(env.run("pdf.text", json!({ "pdf": name })).unwrap_err().code, code);
    }
}

#[test]
fn works_on_an_encrypted_file_that_opens_without_a_password() {
    let env = TestEnv::new().with("a.pdf", locked(""));
    assert_eq!(texts(&env, "a.pdf"), json!(["One", "Two"]));
    make(&env, "pdf.rotate", json!({ "pdf": "a.pdf", "degrees": 360 }));
    assert_eq!(texts(&env, "out.pdf"), json!(["One", "Two"]));
    make(&env, "pdf.pages", json!({ "pdf": "a.pdf", "keep": "2" }));
    assert_eq!(texts(&env, "out.pdf"), json!(["Two"]));
}

#[test]
fn merged_pages_keep_what_they_inherited() {
    let env = samples(TestEnv::new());
    let pdfs = ["recipes/soup.pdf", "poem.pdf", "recipes/soup.pdf"];
    make(&env, "pdf.merge", json!({ "pdfs": pdfs }));
    assert_eq!(texts(&env, "out.pdf"), json!(["Soup", "床前明月光", "Soup"]));
    let facts = env.run("pdf.facts", json!({ "pdf": "out.pdf" })).unwrap();
    assert_eq!([&facts["width"], &facts["height"]], [148, 210]);
}

#[test]
fn picks_pages_as_people_name_them() {
    let env = samples(TestEnv::new());
    for (keep, remove, numbers) in [
        ("2-4,6", "", &[2, 3, 4, 6][..]),
        ("last, 1, 1", "", &[6, 1, 1]),
        ("第２到3页、第5页", "", &[2, 3, 5]),
        ("last-1", "even", &[5, 3, 1]),
        ("4-", "Last", &[4, 5]),
    ] {
        make(&env, "pdf.pages", json!({ "pdf": "atlas.pdf", "keep": keep, "remove": remove }));
        let expected: Vec<_> = numbers.iter().map(|number| CONTINENTS[number - 1]).collect();
        assert_eq!(texts(&env, "out.pdf"), json!(expected), "{keep}");
    }
    for (remove, code) in [
        ("7", "pdf.no_such_page"),
        ("0-2", "pdf.no_such_page"),
        ("cover", "pdf.bad_pages"),
        ("1-6", "pdf.no_pages"),
    ] {
        let refused = env.run("pdf.pages", json!({ "pdf": "atlas.pdf", "remove": remove }));
        assert_eq!(refused.unwrap_err().code, code);
    }
}

#[test]
fn a_removed_page_leaves_the_file() {
    let mut pdf = latin(&["Public", "Hidden text"]);
    let pages: Vec<ObjectId> = pdf.page_iter().collect();
    let picture = pdf.add_object(Stream::new(Dictionary::new(), b"Hidden picture".to_vec()));
    let link = dictionary! { "Subtype" => "Link", "Dest" => vec![pages[1].into(), "Fit".into()] };
    let annotations = [vec![Object::from(pdf.add_object(link))], vec![]];
    let group = pdf.new_object_id();
    let fields = ["Public answer", "Hidden answer"].map(|answer| {
        let value = Object::string_literal(answer);
        pdf.add_object(dictionary! { "Subtype" => "Widget", "Parent" => group, "V" => value })
            .into()
    });
    pdf.set_object(group, dictionary! { "Kids" => Vec::<Object>::from(fields.clone()) });
    for ((page, mut own), field) in pages.iter().zip(annotations).zip(fields) {
        own.push(field);
        let page = pdf.get_dictionary_mut(*page).unwrap();
        page.set("Annots", own);
        page.set("Resources", dictionary! { "XObject" => dictionary! { "Im1" => picture } });
    }
    pdf.add_page_contents(pages[1], b" /Im1 Do".to_vec()).unwrap();
    let env = TestEnv::new().with("a.pdf", saved(pdf));

    let first = make(&env, "pdf.pages", json!({ "pdf": "a.pdf", "remove": "2" }));
    assert!(first.catalog().unwrap().has(b"AcroForm"));
    assert!(holds(&env.bytes("out.pdf"), "Public answer"));
    assert!(!holds(&env.bytes("out.pdf"), "Hidden"));
    make(&env, "pdf.pages", json!({ "pdf": "a.pdf", "keep": "2" }));
    assert!(holds(&env.bytes("out.pdf"), "Hidden picture"));
    assert!(!holds(&env.bytes("out.pdf"), "Public"));
}

#[test]
fn parts_are_saved_under_their_own_names() {
    let env = samples(TestEnv::new());
    let save = json!({ "kind": "node", "id": "save", "node": "pdf.save", "arguments": { "folder": "out" } });
    let steps = json!([
        { "kind": "node", "id": "cut", "node": "pdf.split", "arguments": { "pdf": "atlas.pdf", "every": 4 } },
        { "kind": "for_each", "id": "each", "over": { "expression": "cut.pdfs" }, "body": [save] },
    ]);
    env.steps(steps, "cut").unwrap();
    assert_eq!(texts(&env, "out/atlas-1.pdf"), json!(CONTINENTS[..4]));
    assert_eq!(texts(&env, "out/atlas-2.pdf"), json!(CONTINENTS[4..]));
}

#[test]
fn turns_add_up_and_spare_the_other_pages() {
    let env = TestEnv::new().with("a.pdf", saved(latin(&["a", "b", "c"])));
    make(&env, "pdf.rotate", json!({ "pdf": "a.pdf", "degrees": -90, "pages": "1-2,2" }));
    let pdf = make(&env, "pdf.rotate", json!({ "pdf": "out.pdf", "degrees": 180, "pages": "1" }));
    let angle = |page| pdf.get_dictionary(page).ok()?.get(b"Rotate").ok()?.as_i64().ok();
    assert_eq!(pdf.page_iter().map(angle).collect::<Vec<_>>(), [Some(90), Some(270), None]);
    let refused = env.run("pdf.rotate", json!({ "pdf": "a.pdf", "degrees": 45 }));
    assert_eq!(refused.unwrap_err().code, "pdf.bad_angle");
}

#[test]
fn a_portrait_photo_stands_upright_on_its_page() {
    const TURN_RIGHT: &[u8] =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let jpeg = encoded(RgbImage::from_pixel(32, 16, Rgb([9; 3])), image::ImageFormat::Jpeg);
    let env = TestEnv::new().with("a.jpg", [&jpeg[..2], TURN_RIGHT, &jpeg[2..]].concat());
    let pdf = make(&env, "pdf.from_images", json!({ "images": ["a.jpg"], "paper": "picture" }));
    let facts = env.run("pdf.facts", json!({ "pdf": "out.pdf" })).unwrap();
    assert_eq!((facts["width"].as_u64().unwrap() / 2, &facts["height"]), (74, &json!(297)));
    let page = pdf.page_iter().next().unwrap();
    assert_eq!(pdf.get_page_images(page).unwrap()[0].width, 32);
    assert!(holds(&pdf.get_page_content(page), "0 -1 1 0 0 1 cm"));
}
