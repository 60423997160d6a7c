//! An empty Tauri window with no plugins, which bench/window.py measures Tenon against.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("examples/empty/tauri.conf.json"))
}
