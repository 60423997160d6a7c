//! What the window's page may load and call. Widening either takes a change here too.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

const SHELL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../src-tauri");

fn read(path: impl AsRef<Path>) -> Json {
    serde_json::from_slice(&fs::read(Path::new(SHELL).join(path)).unwrap()).unwrap()
}

#[test]
fn the_page_runs_only_its_own_code_and_reaches_no_server() {
    let app = &read("tauri.conf.json")["app"];
    let csp = json!({
        "default-src": "'none'",
        "script-src": "'self'",
        "style-src": "'self'",
        "img-src": "'self' data:",
        "connect-src": "ipc: http://ipc.localhost",
        "base-uri": "'none'",
        "form-action": "'none'",
    });
    assert_eq!(app["security"], json!({ "csp": csp }));
    assert!(app["withGlobalTauri"].is_null());
}

#[test]
fn the_page_has_no_capability_but_events_its_theme_and_file_dialogs() {
    let files = Path::new(SHELL).join("capabilities").read_dir().unwrap();
    let capabilities: Vec<_> = files.map(|file| read(file.unwrap().path())).collect();
    let [only] = &capabilities[..] else { panic!("{capabilities:?}") };
    let permissions = [
        "core:event:allow-listen",
        "core:path:allow-join",
        "core:window:allow-set-theme",
        "dialog:allow-open",
        "dialog:allow-save",
    ];
    assert_eq!(only["permissions"], json!(permissions));
    assert_eq!(only["windows"], json!(["main"]));
    assert!(only["remote"].is_null());
}

#[test]
fn the_shell_can_show_where_a_file_is_but_never_opens_one() {
    let files = Path::new(SHELL).join("src").read_dir().unwrap();
    let source: String =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let after = |start, end| -> Vec<&str> {
        source.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
    };
    assert_eq!(after("generate_handler![", ']'), ["dispatch, reveal, tray::set_language"]);
    assert_eq!(after("tauri_plugin_opener", '('), ["::reveal_item_in_dir"]);
}
