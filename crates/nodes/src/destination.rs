//! Where a file goes, from the optional `path` and `folder` of the node that puts it there.

use std::ffi::OsStr;
use std::path::{Path, PathBuf, is_separator};

use tenon_engine::{
    Clash, Fault, Files, TargetFile, TargetFolder, fault, path_text, split_extension, text_path,
};

use crate::file::names::typed_extension;

pub enum Destination {
    /// Under a name that the user chose.
    File(PathBuf),
    /// Under the name that the file has.
    Folder(PathBuf),
    Unspecified,
}

/// A format that content can be saved in.
pub trait FileFormat: Copy + PartialEq + 'static {
    const ALL: &[Self];

    /// In lower case, the usual one first.
    fn extensions(self) -> &'static [&'static str];

    fn of(path: &Path) -> Option<Self> {
        let extension = extension(path)?;
        Self::ALL.iter().copied().find(|format| format.extensions().contains(&&*extension))
    }
}

pub struct Target<F> {
    pub path: PathBuf,
    pub format: F,
    pub clash: Clash,
}

impl Destination {
    /// With both, `path` lies in `folder`.
    pub fn new(
        files: &Files,
        path: Option<TargetFile>,
        folder: Option<TargetFolder>,
    ) -> Result<Self, Fault> {
        let path = match (path, folder) {
            (None, None) => return Ok(Self::Unspecified),
            (None, Some(folder)) => return Ok(Self::Folder(folder.0)),
            (Some(path), None) => path.0,
            (Some(path), Some(folder)) if path.starts_with(&*folder) => path.0,
            (Some(path), Some(folder)) => folder.join(&*path),
        };
        let is_folder = path.to_string_lossy().ends_with(is_separator)
            || files.find(&path)?.is_some_and(|entry| entry.is_folder);
        Ok(if is_folder { Self::Folder(path) } else { Self::File(path) })
    }

    /// Where to save content that was read from `source`. The format is the one `asked` for, or
    /// else that of the name that the user chose, or else the `usual` one. The extension follows.
    pub fn target<F: FileFormat>(
        self,
        files: &Files,
        source: &Path,
        asked: Option<F>,
        usual: F,
        clash: Clash,
    ) -> Result<Target<F>, Fault> {
        let format = match &self {
            Self::File(path) => {
                let named = asked.or(F::of(path));
                if named.is_none() {
                    refuse_extension(path, F::ALL.iter().map(|format| format.extensions()[0]))?;
                }
                named
            }
            _ => asked,
        };
        let format = format.unwrap_or(usual);
        let (path, clash) = self.place(files, source, format.extensions(), clash);
        Ok(Target { path, format, clash })
    }

    /// As [`Destination::target`], for content that has only one format.
    pub fn target_as(
        self,
        files: &Files,
        source: &Path,
        only: &'static str,
        clash: Clash,
    ) -> Result<(PathBuf, Clash), Fault> {
        if let Self::File(path) = &self
            && extension(path).as_deref() != Some(only)
        {
            refuse_extension(path, [only])?;
        }
        Ok(self.place(files, source, &[only], clash))
    }

    /// Where to save under one of `extensions`, the usual one first. With none, any will do.
    pub fn place(
        self,
        files: &Files,
        source: &Path,
        extensions: &[&str],
        clash: Clash,
    ) -> (PathBuf, Clash) {
        match self {
            Self::File(path) => match extensions.first() {
                Some(usual) if !has_one_of(&path, extensions) && !ends_in_type(&path) => {
                    (path.with_added_extension(usual), clash)
                }
                _ => (with_extension(path, extensions), clash),
            },
            Self::Unspecified => (with_extension(edited(source), extensions), Clash::KeepBoth),
            Self::Folder(folder) => {
                let path = with_extension(folder.join(name_of(source)), extensions);
                let clash = clash_in_folder(files, source, &path, clash);
                (path, clash)
            }
        }
    }
}

/// What to do if `path` exists, where its name only follows from that of `source`. Two sources can
/// give one name, as `a.png` and `a.jpg` do, and neither result may replace the other or its source.
fn clash_in_folder(files: &Files, source: &Path, path: &Path, clash: Clash) -> Clash {
    let is_taken = clash == Clash::Replace
        && (files.has_changed(path) || files.belongs_to_another_item(path))
        && !files.is_same_file(path, source);
    if is_taken { Clash::KeepBoth } else { clash }
}

fn has_one_of(path: &Path, extensions: &[&str]) -> bool {
    extension(path).is_some_and(|own| extensions.contains(&&*own))
}

fn ends_in_type(path: &Path) -> bool {
    typed_extension(&path_text(name_of(path))).is_some()
}

/// A name without an extension passes, since it gets one.
fn refuse_extension(
    path: &Path,
    known: impl IntoIterator<Item = &'static str>,
) -> Result<(), Fault> {
    let Some(extension) = extension(path) else { return Ok(()) };
    // `Letter to Mr.Birch` ends in a word, and `out.jpgg` in a mistake.
    let name = path_text(name_of(path));
    let ending = split_extension(&name).1;
    if ending != ending.to_lowercase() && ending != ending.to_uppercase() {
        return Ok(());
    }
    Err(fault!(
        "file.unknown_format.extension",
        path = path.display(),
        extension,
        known = Vec::from_iter(known).join(", ")
    ))
}

fn with_extension(path: PathBuf, extensions: &[&str]) -> PathBuf {
    match (extension(&path), extensions.first()) {
        (Some(own), Some(usual)) if !extensions.contains(&&*own) => path.with_extension(usual),
        (None, Some(usual)) => path.with_added_extension(usual),
        _ => path,
    }
}

/// `photo-edited.jpg` for `photo.jpg`.
fn edited(source: &Path) -> PathBuf {
    let name = path_text(name_of(source));
    let (stem, extension) = split_extension(&name);
    source.with_file_name(text_path(&format!("{stem}-edited{extension}")))
}

pub fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

/// The extension in lower case. What follows the dot in `report v1.2` or `Dr. Lee` is none.
pub fn extension(path: &Path) -> Option<String> {
    let text = path.extension()?.to_str()?;
    let is_extension = text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && text.bytes().any(|byte| byte.is_ascii_alphabetic());
    is_extension.then(|| text.to_ascii_lowercase())
}
