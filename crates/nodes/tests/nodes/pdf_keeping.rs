//! What belongs to a PDF besides its pages, and what is added to them.

use lopdf::{
    Dictionary, Document, Object, ObjectId, Stream, decode_text_string, dictionary, text_string,
};
use serde_json::json;

use crate::pdfs::{encrypted, holds, latin, locked, make, saved, texts};
use crate::scans::drawn;
use crate::test_env::TestEnv;

/// Three pages, with a chapter and a section in it, a link by name, a field and an attachment.
fn book(title: &str) -> Vec<u8> {
    let mut pdf = latin(&["a", "b", "c"]);
    let pages: Vec<_> = pdf.page_iter().collect();
    let place = |page: usize| vec![Object::from(pages[page]), "Fit".into()];
    let end = || Object::string_literal("end");
    let section = pdf.add_object(dictionary! {
        "Title" => text_string(&format!("{title} 结尾")), "A" => dictionary! { "S" => "GoTo", "D" => end() },
    });
    let chapter = pdf.add_object(
        dictionary! { "Title" => text_string(title), "Dest" => place(0), "First" => section },
    );
    let link = pdf.add_object(dictionary! { "Subtype" => "Link", "Dest" => end() });
    let field = pdf.add_object(dictionary! { "Subtype" => "Widget", "T" => text_string("name"), "V" => text_string(title) });
    pdf.get_dictionary_mut(pages[0]).unwrap().set("Annots", vec![link.into(), Object::from(field)]);
    let content =
        pdf.add_object(Stream::new(Dictionary::new(), format!("attached to {title}").into_bytes()));
    let file = dictionary! { "EF" => dictionary! { "F" => content } };
    let names = dictionary! {
        "Dests" => dictionary! { "Names" => vec![end(), place(2).into()] },
        "EmbeddedFiles" => dictionary! { "Names" => vec![text_string("data.xml"), file.into()] },
    };
    let catalog = pdf.catalog_mut().unwrap();
    catalog.set("Outlines", dictionary! { "First" => chapter });
    catalog.set("Names", names);
    saved(pdf)
}

fn page_of(pdf: &Document, item: &Dictionary) -> usize {
    let page = |place: &Object| place.as_array().unwrap()[0].as_reference().unwrap();
    item.get(b"Dest")
        .map_or(0, |place| 1 + pdf.page_iter().position(|it| it == page(place)).unwrap())
}

/// As `title:page(children)`.
pub fn outline(pdf: &Document) -> String {
    fn under(pdf: &Document, parent: &Dictionary) -> String {
        let item = |owner: &Dictionary, key: &[u8]| {
            pdf.get_dictionary(owner.get(key).ok()?.as_reference().ok()?).ok()
        };
        let line = |item: &Dictionary| {
            let title = decode_text_string(item.get(b"Title").unwrap()).unwrap();
            format!("{title}:{}({})", page_of(pdf, item), under(pdf, item))
        };
        std::iter::successors(item(parent, b"First"), |it| item(it, b"Next"))
            .map(line)
            .collect::<Vec<_>>()
            .join(" ")
    }
    under(pdf, pdf.get_dict_in_dict(pdf.catalog().unwrap(), b"Outlines").unwrap())
}

#[test]
fn merging_keeps_bookmarks_links_field_values_and_attachments() {
    let env = TestEnv::new().with("a.pdf", book("one")).with("b.pdf", book("two"));
    let pdf = make(&env, "pdf.merge", json!({ "pdfs": ["a.pdf", "b.pdf"] }));
    assert_eq!(outline(&pdf), "one:1(one 结尾:3()) two:4(two 结尾:6())");
    let pages: Vec<ObjectId> = pdf.page_iter().collect();
    let seen = [0, 3].map(|page| {
        let annotations = pdf.get_page_annotations(pages[page]).unwrap();
        let text = |key: &[u8]| decode_text_string(annotations[1].get(key).unwrap()).unwrap();
        format!("{} {}={}", page_of(&pdf, annotations[0]), text(b"T"), text(b"V"))
    });
    assert_eq!(seen, ["3 name=one", "6 name_2=two"]);
    let names = pdf.get_dict_in_dict(pdf.catalog().unwrap(), b"Names").unwrap();
    let files = pdf.get_dict_in_dict(names, b"EmbeddedFiles").unwrap().get(b"Names").unwrap();
    assert_eq!(files.as_array().unwrap().len(), 4);
    assert!(
        ["attached to one", "attached to two"].iter().all(|it| holds(&env.bytes("out.pdf"), it))
    );
}

#[test]
fn picked_pages_keep_only_their_own_bookmarks() {
    let env = TestEnv::new().with("a.pdf", book("one"));
    for (keep, expected) in
        [("last-1", "one:3(one 结尾:1())"), ("1-2", "one:1()"), ("2-3", "one:0(one 结尾:2())")]
    {
        assert_eq!(
            outline(&make(&env, "pdf.pages", json!({ "pdf": "a.pdf", "keep": keep }))),
            expected
        );
        assert!(holds(&env.bytes("out.pdf"), "attached to one"));
    }
}

#[test]
fn a_fields_value_is_read_whole_and_beside_its_label() {
    let long = "Two nights in a hotel near the station, and breakfast on both days";
    let values = ["120.50", "7.25", long, "王芳"];
    let mut pdf = latin(&["Sum:"; 4]);
    let mut fields = Vec::new();
    for (page, value) in pdf.page_iter().collect::<Vec<_>>().into_iter().zip(values) {
        let rectangle = [90, 492, 190, 516].map(Object::from).to_vec();
        let field = dictionary! { "Subtype" => "Widget", "FT" => "Tx", "V" => text_string(value), "Rect" => rectangle };
        fields.push(Object::from(pdf.add_object(field)));
        pdf.get_dictionary_mut(page).unwrap().set("Annots", fields[fields.len() - 1..].to_vec());
    }
    pdf.catalog_mut().unwrap().set("AcroForm", dictionary! { "Fields" => fields });
    let pages = texts(&TestEnv::new().with("a.pdf", saved(pdf)), "a.pdf");
    for (page, value) in pages.as_array().unwrap().iter().zip(values) {
        let (label, rest) = page.as_str().unwrap().split_once(' ').unwrap();
        assert_eq!((label, rest.trim_start_matches(' ')), ("Sum:", value));
    }
}

#[test]
fn a_photos_location_stays_out_of_a_pdf() {
    let env = crate::image_metadata::samples(TestEnv::new());
    make(&env, "pdf.from_images", json!({ "images": ["harbor.jpg"] }));
    assert!(holds(&env.bytes("harbor.jpg"), "Exif") && !holds(&env.bytes("out.pdf"), "Exif"));
}

#[test]
fn page_numbers_stand_at_the_bottom_however_a_page_is_turned() {
    let env = TestEnv::new()
        .with("a.pdf", saved(latin(&["a", "b", "c"])))
        .with("empty.pdf", saved(latin(&[""])));
    make(
        &env,
        "pdf.number_pages",
        json!({ "pdf": "a.pdf", "format": "第{page}页/{pages}", "pages": "2-3" }),
    );
    let pages = texts(&env, "out.pdf").to_string().replace("\\n", "").replace(' ', "");
    assert_eq!(pages, r#"["a","b第1页/2","c第2页/2"]"#);
    for degrees in [0, 90, 180, 270] {
        let turn = ("pdf.rotate", json!({ "pdf": "empty.pdf", "degrees": degrees }));
        let number = ("pdf.number_pages", json!({ "position": "bottom_right", "start": 888 }));
        env.chain(&[turn, number, ("pdf.save", json!({ "path": "b.pdf" }))]).unwrap();
        let page = drawn(&env, "b.pdf");
        let ink: Vec<_> = page.enumerate_pixels().filter(|(.., shade)| shade[0] < 200).collect();
        let is_in_corner =
            ink.iter().all(|(x, y, _)| x + 45 > page.width() && y + 35 > page.height());
        assert!(ink.len() > 20 && is_in_corner, "{degrees}");
    }
}

#[test]
fn a_protected_pdf_opens_with_its_password_alone() {
    let env =
        TestEnv::new().with("a.pdf", saved(latin(&["Salary"]))).with("old.pdf", locked("secret"));
    env.chain(&[
        ("pdf.protect", json!({ "pdf": "a.pdf", "password": "口令7" })),
        ("pdf.save", json!({ "path": "b.pdf" })),
    ])
    .unwrap();
    assert!(!holds(&env.bytes("b.pdf"), "Salary"));
    assert_eq!(env.run("pdf.text", json!({ "pdf": "b.pdf" })).unwrap_err().code, "pdf.encrypted");
    let refused = env.run("pdf.unlock", json!({ "file": "b.pdf", "password": "7" }));
    assert_eq!(refused.unwrap_err().code, "pdf.wrong_password");
    for (file, password, first) in
        [("b.pdf", "口令7", "Salary"), ("old.pdf", "secret", "One"), ("old.pdf", "owner", "One")]
    {
        make(&env, "pdf.unlock", json!({ "file": file, "password": password }));
        assert_eq!(texts(&env, "out.pdf")[0], first, "{password}");
    }
}

#[test]
fn a_pdf_with_its_encryption_settings_in_the_trailer_opens() {
    let inline = |password| {
        let mut pdf = encrypted(password);
        let settings = pdf.get_encrypted().unwrap().clone();
        pdf.trailer.set("Encrypt", settings);
        saved(pdf)
    };
    let env = TestEnv::new().with("a.pdf", inline("secret")).with("restricted.pdf", inline(""));
    make(&env, "pdf.unlock", json!({ "file": "a.pdf", "password": "secret" }));
    assert_eq!(texts(&env, "out.pdf"), json!(["One", "Two"]));
    let refused = env.run("pdf.unlock", json!({ "file": "a.pdf", "password": "guess" }));
    assert_eq!(refused.unwrap_err().code, "pdf.wrong_password");
    make(&env, "pdf.pages", json!({ "pdf": "restricted.pdf", "keep": "2" }));
    assert_eq!(texts(&env, "out.pdf"), json!(["Two"]));
}

#[test]
fn fronts_and_backs_alternate_unless_one_is_missing() {
    let env = TestEnv::new()
        .with("a.pdf", saved(latin(&["1", "3", "5"])))
        .with("b.pdf", saved(latin(&["4", "2"])));
    make(
        &env,
        "pdf.interleave",
        json!({ "fronts": "a.pdf", "backs": "b.pdf", "reverse_backs": true }),
    );
    assert_eq!(texts(&env, "out.pdf"), json!(["1", "2", "3", "4", "5"]));
    let refused = env.run("pdf.interleave", json!({ "fronts": "b.pdf", "backs": "a.pdf" }));
    assert_eq!(refused.unwrap_err().code, "pdf.uneven");
}
