#![allow(clippy::unwrap_used)]

use std::fs;
use std::io::ErrorKind;

use tempfile::TempDir;
use tenon_platform::NameProblem::{Character, Device, Ending};
use tenon_platform::{System, disk, without_verbatim};

#[test]
fn a_colon_is_allowed_only_in_the_drive_of_a_whole_path() {
    for (path, problem) in [
        (r"C:\Users\Ann\a.txt", None),
        ("d:/out/../a.txt", None),
        (r"\\server\share\a.txt", None),
        (r"\\?\C:\a.txt", None),
        (r"C:\", None),
        ("C:", Some(Character(':'))),
        ("C:a.txt", Some(Character(':'))),
        (r"out\C:\a.txt", Some(Character(':'))),
        (r"C:\a.txt:hidden", Some(Character(':'))),
    ] {
        assert_eq!(System::Windows.name_problem(path), problem, "{path}");
        assert_eq!(System::Linux.name_problem(path), None);
    }
}

#[test]
fn windows_reserves_devices_and_drops_endings() {
    for (path, problem) in [
        ("nul", Some(Device)),
        (r"out\Com1.tar.gz", Some(Device)),
        ("CON .txt", Some(Device)),
        ("LPT²", Some(Device)),
        ("a.txt ", Some(Ending)),
        ("Acme Inc./a.txt", Some(Ending)),
        ("a\nb", Some(Character('\n'))),
        ("COM10", None),
        ("a.nul", None),
        (".hidden/发票：一月.txt", None),
    ] {
        assert_eq!(System::Windows.name_problem(path), problem, "{path}");
    }
}

#[test]
fn a_long_windows_path_starts_as_its_folder_does() {
    let long = format!(r"C:\{}a.txt", r"folder\".repeat(60));
    assert_eq!(without_verbatim(&format!(r"\\?\{long}")), Some(&*long));
    for needs_it in [r"\\?\C:\nul", r"\\?\C:\a.", r"\\?\UNC\server\share"] {
        assert_eq!(without_verbatim(needs_it), None);
    }
}

#[test]
fn a_rename_takes_a_name_that_is_in_use_only_if_told_to() {
    let folder = TempDir::new().unwrap();
    let [from, to] = ["from", "to"].map(|name| folder.path().join(name));
    fs::write(&from, "new").unwrap();
    fs::write(&to, "old").unwrap();
    assert_eq!(disk::rename(&from, &to, false).unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(fs::read_to_string(&to).unwrap(), "old");
    disk::rename(&from, &to, true).unwrap();
    assert_eq!((from.exists(), fs::read_to_string(&to).unwrap()), (false, "new".to_owned()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_in_another_case_is_an_entry_of_its_own() {
    let folder = TempDir::new().unwrap();
    let [file, hard, soft] = ["ab", "AB", "Ab"].map(|name| folder.path().join(name));
    fs::write(&file, "").unwrap();
    fs::hard_link(&file, &hard).unwrap();
    disk::symlink(&file, &soft).unwrap();
    let is_same =
        [&file, &hard, &soft].map(|other| tenon_platform::is_same_entry(&file, other).unwrap());
    assert_eq!(is_same, [true, false, false]);
}
