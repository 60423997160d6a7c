//! A large file that is passed along travels by path, not through memory.

use std::fs::File;

use serde_json::json;
use tenon_tests::{TestEnv, binary};

const FILE_BYTES: u64 = 400 << 20;
const MEMORY_BYTES: u64 = 200 << 20;

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_twice_the_size_of_memory_is_copied_moved_and_hashed() {
    let env = TestEnv::default();
    File::create(env.folder().join("film.mp4")).unwrap().set_len(FILE_BYTES).unwrap();
    let step = |id: &str, arguments| json!({ "id": id, "kind": "node", "node": format!("file.{id}"), "arguments": arguments });
    let steps = [
        step("copy", json!({ "file": "film.mp4", "folder": "copies" })),
        step("move", json!({ "folder": "done" })),
        step("hash", json!({})),
    ];
    env.write("plan.json", json!({ "name": "Large", "steps": steps }).to_string());
    env.tenon(&["compile", "plan.json", "--out", "large.json"]).await.exits(0);

    let ran = std::process::Command::new("prlimit")
        .arg(format!("--data={MEMORY_BYTES}"))
        .arg(binary("tenon"))
        .args(["run", "large.json", "--yes"])
        .current_dir(env.folder())
        .env("TENON_HOME", env.home())
        // Each thread's stack counts as memory, and there is one a core.
        .env("TOKIO_WORKER_THREADS", "2")
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    assert_eq!(env.folder().join("done/film.mp4").metadata().unwrap().len(), FILE_BYTES);
}
