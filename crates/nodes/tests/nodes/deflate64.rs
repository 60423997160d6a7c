use serde_json::json;

use crate::test_env::TestEnv;

/// Windows Explorer packs large files this way.
#[test]
fn a_zip_file_in_deflate64_is_unpacked() {
    let env = TestEnv::new().with("a.zip", include_bytes!("../samples/deflate64.zip"));
    env.run("zip.extract", json!({ "file": "a.zip", "folder": "out" })).unwrap();
    assert_eq!(env.text("out/ledger.txt"), "A line of the ledger.\n".repeat(3000));
}
