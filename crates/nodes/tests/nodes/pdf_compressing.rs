use serde_json::json;

use crate::pdfs::{latin, make, saved, texts};
use crate::scans::drawn;
use crate::test_env::{TestEnv, photo};

/// Has `big.pdf`: a page of text, and twice the same photo without loss.
fn env() -> TestEnv {
    let env = TestEnv::new().with("a.pdf", saved(latin(&["Words"])));
    let env = env.with_image("a.png", photo(500, 700));
    make(&env, "pdf.from_images", json!({ "images": ["a.png"] }));
    let merge = ("pdf.merge", json!({ "pdfs": ["out.pdf", "out.pdf", "a.pdf"] }));
    env.chain(&[merge, ("pdf.save", json!({ "path": "big.pdf" }))]).unwrap();
    env
}

#[test]
fn pictures_shrink_and_the_pages_look_the_same() {
    let env = env();
    assert_eq!(make(&env, "pdf.compress", json!({ "pdf": "big.pdf" })).get_pages().len(), 3);
    assert!(env.bytes("out.pdf").len() * 10 < env.bytes("big.pdf").len());
    let (before, after) = (drawn(&env, "big.pdf"), drawn(&env, "out.pdf"));
    let change = before.iter().zip(after.iter()).map(|(a, b)| usize::from(a.abs_diff(*b)));
    assert!(change.sum::<usize>() < 4 * before.len());
    make(&env, "pdf.pages", json!({ "pdf": "out.pdf", "keep": "3" }));
    assert_eq!(texts(&env, "out.pdf"), json!(["Words"]));
}

#[test]
fn a_size_is_kept_to_or_refused() {
    let env = env();
    make(&env, "pdf.compress", json!({ "pdf": "big.pdf", "max_size": "20 KB" }));
    assert!(env.bytes("out.pdf").len() <= 20_000);
    make(&env, "pdf.compress", json!({ "pdf": "big.pdf", "max_size": "50 MB" }));
    assert!(env.bytes("out.pdf") == env.bytes("big.pdf"));
    let refused = env.run("pdf.compress", json!({ "pdf": "big.pdf", "max_size": "1 KB" }));
    assert_eq!(refused.unwrap_err().code, "pdf.cannot_fit");
}
