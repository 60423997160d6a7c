//! Tracks, for the run and for each loop pass, which files it has read and which belong to other
//! items.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use tenon_platform::{PathKey, PathKeys};
use tenon_workflow::Label;

use super::{real_path, resolve};
use crate::effects::gate::FileVersion;
use crate::{Value, text_path};

/// The whole run, or one pass of a loop.
#[derive(Default)]
pub(super) struct Scope {
    outer: Option<Arc<Scope>>,
    /// The item of a for-each that this pass works on.
    item: Option<(Arc<LoopItems>, usize)>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The version of each file at its first read, until the run changes it.
    read: HashMap<PathKey, FileVersion>,
    /// Maps a path that belonged to another item to the path that was written instead.
    diverted: HashMap<PathKey, PathBuf>,
    /// Maps a path that was taken to the numbered path that was written instead.
    numbered: HashMap<PathKey, PathBuf>,
    /// The folders of the texts that it, or a pass inside it, has read.
    text_folders: BTreeSet<PathBuf>,
    notes: Vec<Label>,
}

/// The loop items that a file was made from, outermost loop first.
pub(super) type Lineage = Vec<SourceItem>;

#[derive(Clone, PartialEq)]
pub(super) enum SourceItem {
    /// An item that is a path or a text, and so has the same identity in every loop.
    Named(PathBuf),
    Item {
        of_loop: u64,
        index: usize,
    },
    /// The run that this one retries.
    EarlierRun,
}

impl Scope {
    pub fn inside(outer: Arc<Self>, item: Option<(Arc<LoopItems>, usize)>) -> Self {
        Self { outer: Some(outer), item, state: Mutex::default() }
    }

    pub fn note_read(&self, key: PathKey, stamp: FileVersion) {
        self.state().read.entry(key).or_insert(stamp);
    }

    pub fn note_text_folder(&self, folder: &Path) {
        for scope in self.outwards() {
            scope.state().text_folders.insert(folder.to_owned());
        }
    }

    /// Those of this pass alone if it has any, so that it doesn't get another item's.
    pub fn text_folders(&self) -> BTreeSet<PathBuf> {
        let mut known = self.outwards().map(|scope| scope.state().text_folders.clone());
        known.find(|folders| !folders.is_empty()).unwrap_or_default()
    }

    /// Whether the file has changed since it was read. If so, the earlier read is forgotten.
    pub fn take_outdated(&self, key: &PathKey, now: &FileVersion) -> bool {
        let is_outdated = self
            .outwards()
            .any(|scope| scope.state().read.get(key).is_some_and(|stamp| stamp != now));
        if is_outdated {
            self.forget(key);
        }
        is_outdated
    }

    pub fn forget(&self, key: &PathKey) {
        for scope in self.outwards() {
            scope.state().read.remove(key);
        }
    }

    pub fn forget_all(&self) {
        self.outwards().for_each(|scope| scope.state().read.clear());
    }

    pub fn origin(&self) -> Lineage {
        let items = self.outwards().filter_map(|scope| scope.item.as_ref());
        let mut origin: Lineage = items.map(|(items, index)| items.source(*index)).collect();
        origin.reverse();
        origin
    }

    /// Whether the file at `real` is another item of a loop, or another item's result. False if
    /// this pass has read the file, since writing it is then an update.
    pub fn is_another_items(
        &self,
        keys: &PathKeys,
        folder: &Path,
        real: &Path,
        made_from: Option<&Lineage>,
    ) -> bool {
        let key = keys.key(real);
        let mut own = self.origin();
        for scope in self.outwards() {
            if scope.state().read.contains_key(&key) {
                return false;
            }
            let Some((items, index)) = &scope.item else { continue };
            let source = own.pop();
            let naming = items.naming(keys, folder, real);
            let is_foreign = match made_from.and_then(|origin| origin.get(own.len())) {
                Some(maker) => Some(maker) != source.as_ref(),
                None => !naming.is_empty() && naming.binary_search(index).is_err(),
            };
            if is_foreign {
                return true;
            }
        }
        false
    }

    /// Redirects `taken` to `instead` for the rest of the pass.
    pub fn divert(&self, taken: PathKey, instead: &Path, note: Label) {
        let mut state = self.state();
        state.diverted.insert(taken, instead.to_owned());
        state.notes.push(note);
    }

    pub fn diversion(&self, key: &PathKey) -> Option<PathBuf> {
        self.outwards().find_map(|scope| scope.state().diverted.get(key).cloned())
    }

    pub fn has_read(&self, key: &PathKey) -> bool {
        self.outwards().any(|scope| scope.state().read.contains_key(key))
    }

    pub fn set_numbered(&self, key: &PathKey, instead: Option<&Path>) {
        let numbered = &mut self.state().numbered;
        match instead {
            Some(instead) => numbered.insert(key.clone(), instead.to_owned()),
            None => numbered.remove(key),
        };
    }

    pub fn has_numbered(&self) -> bool {
        self.outwards().any(|scope| !scope.state().numbered.is_empty())
    }

    pub fn numbered(&self, key: &PathKey) -> Option<PathBuf> {
        self.outwards().find_map(|scope| scope.state().numbered.get(key).cloned())
    }

    pub fn take_notes(&self) -> Vec<Label> {
        std::mem::take(&mut self.state().notes)
    }

    fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| scope.outer.as_deref())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The items of one for-each. Their paths are only looked up once a pass is about to replace a file.
pub(crate) struct LoopItems {
    id: u64,
    values: Arc<[Value]>,
    by_name: OnceLock<HashMap<OsString, PathsWithName>>,
}

/// The items' paths that share a file name, ignoring letter case.
#[derive(Default)]
struct PathsWithName {
    paths: Vec<(usize, PathBuf)>,
    by_key: OnceLock<HashMap<PathKey, Vec<usize>>>,
}

impl LoopItems {
    pub fn new(values: Arc<[Value]>) -> Self {
        static LOOPS: AtomicU64 = AtomicU64::new(0);
        Self { id: LOOPS.fetch_add(1, Ordering::Relaxed), values, by_name: OnceLock::new() }
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    fn source(&self, index: usize) -> SourceItem {
        match &self.values[index] {
            Value::Path(path) => SourceItem::Named(path.clone()),
            Value::Text(text) => SourceItem::Named(text_path(text)),
            _ => SourceItem::Item { of_loop: self.id, index },
        }
    }

    /// The indexes of the items that refer to the file at `real`, in order.
    fn naming(&self, keys: &PathKeys, folder: &Path, real: &Path) -> &[usize] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, PathsWithName>::new();
            for (index, value) in self.values.iter().enumerate() {
                visit_paths(value, &mut |path| {
                    let name = keys.fold(path.file_name().unwrap_or_default());
                    by_name.entry(name).or_default().paths.push((index, path));
                });
            }
            by_name
        });
        let Some(namesakes) = real.file_name().and_then(|name| by_name.get(&keys.fold(name)))
        else {
            return &[];
        };
        let by_key = namesakes.by_key.get_or_init(|| {
            let mut by_key = HashMap::<_, Vec<_>>::new();
            for (index, path) in &namesakes.paths {
                if let Ok(real) = real_path(&resolve(folder, path)) {
                    by_key.entry(keys.key(&real)).or_default().push(*index);
                }
            }
            by_key
        });
        by_key.get(&keys.key(real)).map_or(&[], Vec::as_slice)
    }
}

/// Any text may be a path, such as a cell of a row.
fn visit_paths(value: &Value, visit: &mut dyn FnMut(PathBuf)) {
    const LONGEST_PATH: usize = 4096;
    match value.plain() {
        Value::Path(path) => visit(path.clone()),
        Value::Text(text) if text.len() <= LONGEST_PATH => visit(text_path(text)),
        Value::List(items) => items.iter().for_each(|item| visit_paths(item, visit)),
        Value::Record(record) => record.values().for_each(|item| visit_paths(item, visit)),
        _ => {}
    }
}
