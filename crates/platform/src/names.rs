//! Each system's rules for file names. They work on text, so any system can test them all.

use std::ffi::{OsStr, OsString};

use unicode_normalization::UnicodeNormalization;

use crate::{path_text, text_path};

/// Starts a Windows path that is taken exactly as it is written.
const VERBATIM: &str = r"\\?\";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

/// Why Windows would refuse a path, or put the file somewhere else than it says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameProblem {
    /// Also the colon of `C:notes.txt` or `at 10:30.txt`, which names a drive or a hidden stream.
    Character(char),
    /// Such as `NUL` or `con.txt`.
    Device,
    /// Windows drops a dot or a space from the end of a name.
    Ending,
}

impl System {
    pub const CURRENT: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };

    /// What keeps this system from creating `path`, if anything.
    pub fn name_problem(self, path: &str) -> Option<NameProblem> {
        if self != Self::Windows {
            return None;
        }
        let path = path.strip_prefix(VERBATIM).unwrap_or(path);
        let mut names = after_drive(path).unwrap_or(path).split(['/', '\\']);
        names.find_map(|name| match name.chars().find(|&c| is_forbidden_in_name(c)) {
            Some(character) => Some(NameProblem::Character(character)),
            None if matches!(name, "." | "..") => None,
            None if is_device_name(name) => Some(NameProblem::Device),
            None => name.ends_with(['.', ' ']).then_some(NameProblem::Ending),
        })
    }

    /// Normalizes `name`, so that all names of the same file compare equal.
    pub(crate) fn fold(self, name: &OsStr, ignores_case: bool) -> OsString {
        let text = path_text(name);
        let folded: String = match (self, ignores_case) {
            // macOS also takes `é` and `e` with a combining accent for the same.
            (Self::MacOs, true) => text.to_lowercase().to_uppercase().nfd().collect(),
            (Self::MacOs, false) => text.nfd().collect(),
            (_, true) => text.chars().map(capital).collect(),
            (_, false) => return name.to_owned(),
        };
        text_path(&folded).into()
    }
}

/// NTFS and exFAT compare letter by letter, so `ß` is not `SS`.
fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    if capitals.len() == 1 { capitals.next().unwrap_or(letter) } else { letter }
}

/// Whether some system forbids the character in a name. Separators count.
pub fn is_forbidden_in_name(character: char) -> bool {
    character < ' ' || r#"/\:*?"<>|"#.contains(character)
}

/// Whether Windows takes the name for a device, whatever its extension.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ');
    let stem = stem.to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    let is_digit = |text: &str| matches!(text.as_bytes(), [b'0'..=b'9']);
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|number| is_digit(number) || matches!(number, "¹" | "²" | "³"))
}

/// Turns `\\?\C:\notes` into `C:\notes`, if Windows reads both alike. Long paths lose the prefix
/// too: the standard library adds it back where needed, and a file's path must start with its
/// folder's.
pub fn without_verbatim(path: &str) -> Option<&str> {
    let plain = path.strip_prefix(VERBATIM)?;
    after_drive(plain).and(System::Windows.name_problem(plain).is_none().then_some(plain))
}

fn after_drive(path: &str) -> Option<&str> {
    let is_absolute =
        matches!(path.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':', b'\\' | b'/', ..]);
    is_absolute.then(|| &path[3..])
}
