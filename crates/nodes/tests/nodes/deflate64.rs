use serde_json::json;

use crate::desk::Desk;

/// Windows Explorer packs large files this way.
#[test]
fn a_zip_file_in_deflate64_is_unpacked() {
    let desk = Desk::new().with("a.zip", include_bytes!("../samples/deflate64.zip"));
    desk.run("zip.extract", json!({ "file": "a.zip", "folder": "out" })).unwrap();
    assert_eq!(desk.text("out/ledger.txt"), "A line of the ledger.\n".repeat(3000));
}
