//! Lists the recipe files, so that adding one needs no other change.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../../recipes");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        files.extend(Some(entry?.path()).filter(|it| it.extension() == Some("toml".as_ref())));
    }
    files.sort();
    let list: String = files.iter().map(|file| format!("include_str!({file:?}),")).collect();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("recipes.rs"), format!("&[{list}]"))?;
    Ok(())
}
