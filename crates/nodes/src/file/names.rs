//! Choosing, ordering and checking file names.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use tenon_engine::{Fault, SortKey, fault, split_extension};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::kind::Kind;
use crate::help::Help;

pub const EXCLUDE_HELP: Help = (
    "Extensions, names or wildcards, separated by commas. A folder goes with all that is in it.",
    "填扩展名或名称，可以用 * 代表任意文字，多个之间用逗号隔开。排除文件夹时，里面的内容一并排除。",
);

/// Globs for names in lower case.
pub fn globs(pattern: &str) -> Result<GlobSet, Fault> {
    let refused = |why: Label| fault!("file.bad_pattern.glob", pattern, why);
    let malformed =
        |error: globset::Error| refused(msg!("file.pattern_malformed", kind = error.kind()));
    if pattern.contains(['/', '\\']) {
        return Err(refused(msg!("file.pattern_names_folder")));
    }
    // Between braces, commas belong to the glob.
    let separators: &[char] =
        if pattern.contains('{') { &[';'] } else { &[';', ',', '，', '、'] };
    let mut set = GlobSetBuilder::new();
    for part in pattern.to_lowercase().split(separators).map(str::trim).filter(|p| !p.is_empty()) {
        let glob = match part.trim_start_matches('.') {
            _ if part.contains(['*', '?', '[', '{']) => part.to_owned(),
            "jpg" | "jpeg" => "*.{jpg,jpeg}".to_owned(),
            "tif" | "tiff" => "*.{tif,tiff}".to_owned(),
            ending => format!("{{{ending},*.{ending}}}"),
        };
        set.add(GlobBuilder::new(&glob).build().map_err(malformed)?);
    }
    set.build().map_err(malformed)
}

/// Whether a path inside the listed folder is hidden, or was left there by the system or Office.
pub fn is_litter(path: &Path) -> bool {
    const NAMES: [&str; 7] = [
        "Thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
        "Icon\r",
        "__MACOSX",
        "$RECYCLE.BIN",
        "System Volume Information",
    ];
    path.iter().map(|name| name.to_string_lossy()).any(|name| {
        name.starts_with('.')
            || name.starts_with("~$")
            || NAMES.iter().any(|litter| name.eq_ignore_ascii_case(litter))
    })
}

/// Whether `globs` match a path inside the listed folder, or a folder on its way.
pub fn is_excluded(globs: &GlobSet, path: &Path) -> bool {
    !globs.is_empty()
        && path.iter().any(|name| globs.is_match(name.to_string_lossy().to_lowercase()))
}

/// A key that sorts as a file manager does: `2` before `10`, whatever the letter case.
pub fn natural_key(path: &Path) -> (SortKey, PathBuf) {
    (SortKey::of(&path.to_string_lossy()), path.to_owned())
}

/// The extension, with its dot, of a name that someone typed. There a dot may also be part of the
/// words, as in `Letter to Mr.Birch` or `Invoice example.com`, so only a known type of file counts.
pub fn typed_extension(name: &str) -> Option<&str> {
    const WITHOUT_MEDIA_TYPE: [&str; 8] =
        ["bak", "old", "orig", "tmp", "dat", "db", "sqlite", "done"];
    const DOMAINS: [&str; 7] = ["com", "org", "net", "me", "in", "uk", "cn"];
    let extension = split_extension(name).1;
    let (_, last) = extension.rsplit_once('.')?;
    let lower = last.to_ascii_lowercase();
    let is_word = last != lower && last != last.to_ascii_uppercase();
    let is_known = !mime_guess::from_ext(last).is_empty()
        || WITHOUT_MEDIA_TYPE.contains(&&*lower)
        || Kind::is_known(&lower);
    (is_known && !is_word && !DOMAINS.contains(&&*lower)).then_some(extension)
}

/// Splits a typed name into its stem and the extension for a file that is now called `old` and
/// has the extension `own`.
pub fn split_new_name<'n>(name: &'n str, old: &str, own: &'n str) -> (&'n str, &'n str) {
    // In `2024-scan.jpg` for `scan.jpg.pdf`, the ending came along with the old stem.
    let old_stem = old.rsplit_once('.').map_or(old, |(stem, _)| stem);
    if name != old_stem && name.ends_with(old_stem) && typed_extension(old_stem).is_some() {
        let inner = own.rsplit_once('.').map_or("", |(inner, _)| inner);
        return (name.strip_suffix(inner).unwrap_or(name), own);
    }
    let repeats_own = Some(split_extension(name).1).filter(|it| it.eq_ignore_ascii_case(own));
    match repeats_own.or_else(|| typed_extension(name)) {
        Some(extension) => name.split_at(name.len() - extension.len()),
        None => (name, own),
    }
}

pub fn check_name(name: &str) -> Result<(), Fault> {
    // Both separators on every system, so that a workflow means the same wherever it runs.
    if name.contains(['/', '\\']) || Path::new(name).file_name() != Some(name.as_ref()) {
        return Err(fault!("file.bad_name.invalid", name));
    }
    Ok(())
}

/// `text` with `_` for each character that some system forbids in a name, separators among them.
pub fn without_forbidden(text: &str) -> String {
    text.replace(|c: char| c.is_control() || tenon_platform::is_forbidden_in_name(c), "_")
}

/// `_con.txt` for `con.txt`, which is a device on Windows.
pub fn unlike_a_device(name: &str) -> String {
    if tenon_platform::is_device_name(name) { format!("_{name}") } else { name.to_owned() }
}
