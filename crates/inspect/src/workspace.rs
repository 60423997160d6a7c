//! What the builder may know of the user's files. Some of it goes to the model, so it is bounded.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use tenon_builder::{FileSummary, Workspace};
use tenon_engine::Registry;
use tenon_nodes::content_type;
use tenon_workflow::{Type, closest};

use crate::sampling::sample;
use crate::{Reader, extension};

const EXTENSIONS: usize = 8;
/// Of a folder's files, and of its subfolders.
const NAMES: usize = 4;

/// A conversation's folder for one turn. It looks at each path once.
pub struct FolderWorkspace {
    reader: Reader,
    seen: Mutex<HashMap<String, FileSummary>>,
}

impl Workspace for FolderWorkspace {
    fn names(&self) -> Vec<String> {
        self.names_in(Path::new("."))
    }

    fn look(&self, path: &str) -> FileSummary {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.entry(path.to_owned()).or_insert_with(|| self.summarize(Path::new(path))).clone()
    }

    fn has(&self, path: &str) -> bool {
        self.reader.files().find(Path::new(path)).is_ok_and(|found| found.is_some())
    }
}

impl FolderWorkspace {
    pub fn new(root: &Path, registry: Arc<Registry>) -> Self {
        Self { reader: Reader::new(registry, root), seen: Mutex::default() }
    }

    fn summarize(&self, path: &Path) -> FileSummary {
        match self.reader.files().find(path).ok().flatten() {
            None => FileSummary { nearest: self.nearest(path), ..FileSummary::default() },
            Some(entry) if entry.is_folder => self.summarize_folder(path),
            Some(_) => FileSummary { exists: true, ..self.content(path) },
        }
    }

    fn summarize_folder(&self, folder: &Path) -> FileSummary {
        let files = self.reader.list(folder, false).unwrap_or_default();
        let subfolders = self.reader.subfolders(folder).unwrap_or_default();
        let mut by_extension: IndexMap<String, Vec<&PathBuf>> = IndexMap::new();
        for file in &files {
            by_extension.entry(extension(file)).or_default().push(file);
        }
        by_extension.sort_by_cached_key(|_, files| Reverse(files.len()));
        // If at least half of the files are pictures, tables or PDFs, the first of those is sampled.
        let typical = Type::HANDLES.into_iter().find_map(|kind| {
            let of_kind: Vec<_> =
                files.iter().filter(|it| content_type(it).as_ref() == Some(&kind)).collect();
            of_kind.first().copied().filter(|_| of_kind.len() * 2 >= files.len())
        });
        let typical = typical.or(by_extension.first().map(|(_, files)| files[0]));
        let name = |path: &PathBuf| Some(path.file_name()?.to_str()?.to_owned());
        // One of each extension before a second of any.
        let in_turn =
            (0..NAMES).flat_map(|place| by_extension.values().filter_map(move |it| it.get(place)));
        let extensions = by_extension.keys().filter(|it| !it.is_empty()).take(EXTENSIONS);
        FileSummary {
            exists: true,
            is_folder: true,
            extensions: extensions.cloned().collect(),
            files: in_turn.filter_map(|path| name(path)).take(NAMES).collect(),
            subfolders: subfolders.iter().filter_map(name).take(NAMES).collect(),
            sampled: typical.and_then(name),
            ..typical.map(|file| self.content(file)).unwrap_or_default()
        }
    }

    fn content(&self, path: &Path) -> FileSummary {
        sample(&self.reader, path).unwrap_or_default()
    }

    /// The path with each part that isn't there replaced by the likeliest that is.
    fn nearest(&self, path: &Path) -> Option<String> {
        let mut found = PathBuf::new();
        for part in path {
            if self.reader.files().find(&found.join(part)).ok()?.is_some() {
                found.push(part);
            } else {
                let names = self.names_in(&Path::new(".").join(&found));
                // A shared extension alone makes short names look alike: out.xlsx and input.xlsx.
                let part = part.to_str()?;
                let has_like_stem = |name: &&str| closest(stem(part), [stem(name)]).is_some();
                let names = names.iter().map(String::as_str).filter(has_like_stem);
                found.push(closest(part, names)?);
            }
        }
        found.to_str().map(str::to_owned)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = self.reader.files().list(folder, false).unwrap_or_default().into_iter();
        let mut names: Vec<String> =
            entries.filter_map(|entry| Some(entry.path.file_name()?.to_str()?.into())).collect();
        names.sort();
        names
    }
}

/// With its dot, so that one wrong character of three still counts as near.
fn stem(name: &str) -> &str {
    name.rfind('.').map_or(name, |dot| &name[..=dot])
}
