//! Text recognition, and the other nodes that look at a PDF's pages.

use std::sync::LazyLock;

use image::{GrayImage, Luma};
use serde_json::json;

use crate::pdfs::{latin, make, saved, texts};
use crate::test_env::TestEnv;

/// Black lines of text on white, as a PNG file.
fn printed(lines: &[&str]) -> Vec<u8> {
    let text =
        |(row, line)| format!("<text x='30' y='{}' font-size='22'>{line}</text>", 50 + 40 * row);
    let lines: String = lines.iter().enumerate().map(text).collect();
    let drawing = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='500' height='350'>\
         <rect width='500' height='350' fill='white'/>{lines}</svg>"
    );
    tenon_nodes::drawing_as_png(&drawing).unwrap()
}

pub fn samples(env: TestEnv) -> TestEnv {
    static FILES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
        let env = TestEnv::new().with("a.png", printed(&["Closed on Monday"]));
        make(&env, "pdf.from_images", json!({ "images": ["a.png"] }));
        [env.bytes("a.png"), env.bytes("out.pdf")]
    });
    let duplex = saved(latin(&["Front", "", "Back"]));
    env.with("sign.png", &FILES[0]).with("notice.pdf", &FILES[1]).with("duplex.pdf", duplex)
}

#[test]
fn chinese_is_read_without_being_named_and_has_no_stray_spaces() {
    let lines = ["本月会议改在星期五下午举行", "请各部门提前准备材料"];
    let found = TestEnv::new()
        .with("a.png", printed(&lines))
        .run("image.text", json!({ "image": "a.png" }));
    let (found, right) = (found.unwrap()["text"].as_str().unwrap().to_owned(), lines.join("\n"));
    let misread = found.chars().zip(right.chars()).filter(|(a, b)| a != b).count();
    assert!(found.chars().count() == right.chars().count() && misread <= 1, "{found}");
}

#[test]
fn a_scanned_page_among_others_is_read_also_when_it_is_stamped() {
    let env = samples(TestEnv::new()).with("a.pdf", saved(latin(&["One", ""])));
    make(&env, "pdf.merge", json!({ "pdfs": ["a.pdf", "notice.pdf"] }));
    assert_eq!(texts(&env, "out.pdf"), json!(["One", "", "Closed on Monday"]));
    make(
        &env,
        "pdf.stamp",
        json!({ "pdf": "notice.pdf", "text": "Copy", "position": "bottom", "opacity": 100 }),
    );
    assert_eq!(texts(&env, "out.pdf"), json!(["Closed on Monday\nCopy"]));
}

#[test]
fn a_searchable_scan_has_its_words_and_looks_the_same_even_upside_down() {
    let lines = ["The library is closed on Monday.", "Please return your books by Friday."];
    let env = TestEnv::new().with("a.png", printed(&lines));
    let pdf = ("pdf.from_images", json!({ "images": ["a.png"], "paper": "picture" }));
    env.chain(&[
        pdf,
        ("pdf.rotate", json!({ "degrees": 180 })),
        ("pdf.save", json!({ "path": "a.pdf" })),
    ])
    .unwrap();
    make(&env, "pdf.make_searchable", json!({ "pdf": "a.pdf", "language": "english" }));
    let layer =
        pdf_oxide::PdfDocument::from_bytes(env.bytes("out.pdf")).unwrap().extract_text(0).unwrap();
    assert!(layer.contains("library") && layer.contains("Friday."), "{layer}");
    assert_eq!(drawn(&env, "a.pdf"), drawn(&env, "out.pdf"));
}

/// The first page, at 72 dpi.
pub fn drawn(env: &TestEnv, name: &str) -> GrayImage {
    let steps = json!([
        { "kind": "node", "id": "draw", "node": "pdf.to_images", "arguments": { "pdf": name, "dpi": 72, "pages": "1" } },
        { "kind": "node", "id": "save", "node": "image.save", "arguments": { "image": { "expression": "draw.images[0]" }, "path": "page.png" } },
    ]);
    env.steps(steps, "save").unwrap();
    env.image("page.png").into_luma8()
}

#[test]
fn dust_and_shadow_are_blank_but_a_signature_is_not() {
    let dusty = GrayImage::from_fn(827, 1169, |x, y| {
        Luma([if x < 8 || (x % 97 == 0 && y % 89 == 0) { 30 } else { 235 }])
    });
    let mut signed = dusty.clone();
    (400..440).for_each(|x| (900..902).for_each(|y| signed.put_pixel(x, y + x % 7, Luma([60]))));
    let dark = GrayImage::from_pixel(83, 117, Luma([40]));
    let env = TestEnv::new()
        .with_image("1.png", dusty)
        .with_image("2.png", signed)
        .with_image("3.png", dark);
    make(&env, "pdf.from_images", json!({ "images": ["2.png", "1.png", "3.png"] }));
    assert_eq!(
        env.run("pdf.drop_blank", json!({ "pdf": "out.pdf" })).unwrap()["removed"],
        json!([2])
    );
}
