//! A folder of files with a journal of its own, and all that can be seen of it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;
use tenon_engine::{Clash, Fault, Files, Journals, UndoReport};

pub const RUN: &str = "run";

/// A file's bytes, date and permissions, a link's target, or nothing for a folder.
pub type Snapshot = BTreeMap<PathBuf, Option<(Vec<u8>, Option<(SystemTime, fs::Permissions)>)>>;

pub struct Tree {
    pub root: TempDir,
    pub journals: Journals,
    pub home: TempDir,
}

impl Tree {
    pub fn of(files: &[(&str, &str)]) -> Self {
        Self::with_home(TempDir::new().unwrap(), files)
    }

    pub fn with_home(home: TempDir, files: &[(&str, &str)]) -> Self {
        let (root, journals) = (TempDir::new().unwrap(), Journals::new(home.path()));
        let tree = Self { root, journals, home };
        files.iter().for_each(|(path, text)| tree.put(path, text));
        tree
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub fn put(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn run(&self, id: &str) -> Files {
        Files::journalled(self.root.path(), self.journals.begin(id).unwrap().into())
    }

    pub fn undo(&self, id: &str) -> UndoReport {
        self.journals.undo(id).unwrap().unwrap_or_default()
    }

    pub fn snapshot(&self) -> Snapshot {
        let entry = |entry: walkdir::Result<walkdir::DirEntry>| {
            let path = entry.unwrap().into_path();
            let facts = fs::symlink_metadata(&path).unwrap();
            let content = if facts.is_symlink() {
                Some((fs::read_link(&path).unwrap().into_os_string().into_encoded_bytes(), None))
            } else {
                let details = Some((facts.modified().unwrap(), facts.permissions()));
                facts.is_file().then(|| (fs::read(&path).unwrap(), details))
            };
            (path, content)
        };
        walkdir::WalkDir::new(self.root.path()).into_iter().map(entry).collect()
    }
}

/// A folder on another disk than the temporary one, where there is such a disk.
pub fn other_disk() -> TempDir {
    TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap()
}

pub fn write(files: &Files, path: &str, clash: Clash, text: &str) -> Result<PathBuf, Fault> {
    let path = Path::new(path);
    files.write(path, clash, |out| out.write_all(text.as_bytes()).map_err(|e| Fault::io(path, &e)))
}
