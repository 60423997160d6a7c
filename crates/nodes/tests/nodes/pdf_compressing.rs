use serde_json::json;

use crate::desk::{Desk, photo};
use crate::pdfs::{latin, make, saved, texts};
use crate::scans::drawn;

/// Has `big.pdf`: a page of text, and twice the same photo without loss.
fn desk() -> Desk {
    let desk = Desk::new().with("a.pdf", saved(latin(&["Words"])));
    let desk = desk.with_image("a.png", photo(500, 700));
    make(&desk, "pdf.from_images", json!({ "images": ["a.png"] }));
    let merge = ("pdf.merge", json!({ "pdfs": ["out.pdf", "out.pdf", "a.pdf"] }));
    desk.chain(&[merge, ("pdf.save", json!({ "path": "big.pdf" }))]).unwrap();
    desk
}

#[test]
fn pictures_shrink_and_the_pages_look_the_same() {
    let desk = desk();
    assert_eq!(make(&desk, "pdf.compress", json!({ "pdf": "big.pdf" })).get_pages().len(), 3);
    assert!(desk.bytes("out.pdf").len() * 10 < desk.bytes("big.pdf").len());
    let (before, after) = (drawn(&desk, "big.pdf"), drawn(&desk, "out.pdf"));
    let change = before.iter().zip(after.iter()).map(|(a, b)| usize::from(a.abs_diff(*b)));
    assert!(change.sum::<usize>() < 4 * before.len());
    make(&desk, "pdf.pages", json!({ "pdf": "out.pdf", "keep": "3" }));
    assert_eq!(texts(&desk, "out.pdf"), json!(["Words"]));
}

#[test]
fn a_size_is_kept_to_or_refused() {
    let desk = desk();
    make(&desk, "pdf.compress", json!({ "pdf": "big.pdf", "max_size": "20 KB" }));
    assert!(desk.bytes("out.pdf").len() <= 20_000);
    make(&desk, "pdf.compress", json!({ "pdf": "big.pdf", "max_size": "50 MB" }));
    assert!(desk.bytes("out.pdf") == desk.bytes("big.pdf"));
    let refused = desk.run("pdf.compress", json!({ "pdf": "big.pdf", "max_size": "1 KB" }));
    assert_eq!(refused.unwrap_err().code, "pdf.cannot_fit");
}
