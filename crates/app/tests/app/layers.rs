//! The modules depend on each other in one direction.

use std::fs;
use std::path::Path;

/// A module's file, or all the files in its folder.
fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn a_module_uses_only_those_in_earlier_groups_of_the_crate_root() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = source_of(&folder.join("lib")).replace('\r', "");
    let mut allowed = vec!["app_error"];
    for group in root.split("\n\n") {
        let declared = group.lines().filter_map(|it| it.strip_prefix("mod ")?.strip_suffix(';'));
        let modules: Vec<&str> = declared.collect();
        for module in &modules {
            for import in source_of(&folder.join(module)).split("use crate::").skip(1) {
                let used = import.split([':', ';']).next().unwrap();
                assert!(allowed.contains(&used), "{module} uses {used}");
            }
        }
        allowed.extend(modules);
    }
    assert!(allowed.contains(&"commands"));
}
