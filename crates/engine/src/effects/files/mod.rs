//! All of a node's access to the user's files. Every path is checked against the grant, and every
//! write is atomic and recorded as a change.

mod changes;
mod claim;
mod disk;
mod lock;
mod numbered;
mod overlay;
mod reading;
mod real_disk;
mod real_path;
mod scope;
mod updating;
mod upkeep;
mod writing;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tenon_platform::PathKey;
use tenon_workflow::{Access, Label};

use self::changes::Changes;
pub use self::changes::{Change, ChangeKind, TextEncoding};
pub use self::claim::Clash;
use self::disk::Disk;
pub(crate) use self::disk::{TempFile, duplicate, if_present};
pub(crate) use self::lock::FolderLock;
pub use self::overlay::Overlay;
pub use self::reading::FileEntry;
use self::real_disk::RealDisk;
pub(crate) use self::real_path::{is_address, real_path, resolve};
pub(crate) use self::scope::LoopItems;
use self::scope::Scope;
use super::EffectGate;
use super::gate::FileVersion;
use crate::{Fault, Grant, Journal, fault};

/// Paths go in and come out as the user wrote them; relative ones lie in the run's folder.
#[derive(Clone)]
pub struct Files {
    folder: Arc<Path>,
    disk: Arc<dyn Disk>,
    /// `None` allows any path, and is for Tenon's own reading and writing.
    grant: Option<Arc<Grant>>,
    /// Locked during each change, so that the journal lists changes in the order in which they
    /// happen.
    changes: Arc<Mutex<Changes>>,
    scope: Arc<Scope>,
    pub(crate) gate: EffectGate,
}

impl Files {
    /// Direct access, with no journal and so no undo.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self::on(folder.into(), Arc::new(RealDisk::new(None)))
    }

    /// Each change is written to `journal` before it is made.
    pub fn journalled(folder: impl Into<PathBuf>, journal: Arc<Journal>) -> Self {
        Self::on(folder.into(), Arc::new(RealDisk::new(Some(journal))))
    }

    /// Changes go to `overlay` alone. Reading sees them.
    pub fn previewed(folder: impl Into<PathBuf>, overlay: Arc<Overlay>) -> Self {
        Self::on(folder.into(), overlay)
    }

    fn on(folder: PathBuf, disk: Arc<dyn Disk>) -> Self {
        let (changes, scope, gate) = Default::default();
        Self { folder: folder.into(), disk, grant: None, changes, scope, gate }
    }

    pub(crate) fn within(self, grant: Arc<Grant>) -> Self {
        Self { grant: Some(grant), ..self }
    }

    /// A view of the same files whose effects wait for another gate.
    pub(crate) fn with_gate(&self, gate: EffectGate) -> Self {
        Self { gate, ..self.clone() }
    }

    /// The same files, for one pass of a loop. `item` is the source that it works on, if any.
    pub(crate) fn for_pass(&self, item: Option<(Arc<LoopItems>, usize)>) -> Self {
        Self { scope: Arc::new(Scope::inside(self.scope.clone(), item)), ..self.clone() }
    }

    /// The notes that tell the user which results were saved under another name.
    pub(crate) fn take_notes(&self) -> Vec<Label> {
        self.scope.take_notes()
    }

    /// Call before starting a program, which may read or change files without the run seeing it.
    pub(crate) fn note_untracked_access(&self) {
        self.scope.forget_all();
        self.changes().forget_origins();
    }

    pub(crate) fn is_preview(&self) -> bool {
        self.disk.is_preview()
    }

    pub fn into_changes(self) -> Vec<Change> {
        self.changes().take()
    }

    /// Whether this run has changed the file at `path`.
    pub fn has_changed(&self, path: &Path) -> bool {
        self.identify(path).is_ok_and(|key| self.changes().has_touched(&key))
    }

    /// Equal for all paths that lead to one place, through links or in another letter case.
    pub fn identify(&self, path: &Path) -> Result<PathKey, Fault> {
        self.observe(path).map(|real| self.key(&real))
    }

    /// Whether there is a file that both paths lead to.
    pub fn is_same_file(&self, one: &Path, other: &Path) -> bool {
        self.identify(one).is_ok_and(|key| self.identify(other) == Ok(key))
            && matches!(self.find(one), Ok(Some(_)))
    }

    fn key(&self, real: &Path) -> PathKey {
        self.disk.keys().key(real)
    }

    /// Fails if the system would refuse to create `path`, or would create something else.
    fn ensure_allowed_name(&self, path: &Path) -> Result<(), Fault> {
        let problem = self.disk.keys().system().name_problem(&path.to_string_lossy());
        problem.map_or(Ok(()), |problem| Err(Fault::name_not_allowed(path, problem)))
    }

    fn changes(&self) -> MutexGuard<'_, Changes> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        resolve(&self.folder, path)
    }

    /// Resolves `path` to its real path, and checks that against the grant.
    fn admit(&self, path: &Path, access: Access) -> Result<PathBuf, Fault> {
        if is_address(path) {
            return Err(fault!("file.is_address", path = path.display()));
        }
        let real = real_path(&self.resolve(path)).map_err(|error| Fault::io(path, &error))?;
        self.check(path, &real, access).map(|()| real)
    }

    /// As [`Files::admit`], and also returns the path to show. If this pass saved its result for
    /// `path` under another name, both paths lead to that file.
    fn follow<'p>(
        &self,
        path: &'p Path,
        access: Access,
    ) -> Result<(Cow<'p, Path>, PathBuf), Fault> {
        let real = self.admit(path, access)?;
        match self.scope.diversion(&self.key(&real)) {
            Some(instead) => self.admit(&instead, access).map(|real| (instead.into(), real)),
            None => Ok((path.into(), real)),
        }
    }

    fn check(&self, path: &Path, real: &Path, access: Access) -> Result<(), Fault> {
        self.grant.as_ref().map_or(Ok(()), |grant| grant.admit_path(path, real, access))
    }

    /// Resolves a file to read, and records that the step's result depends on it.
    fn observe(&self, path: &Path) -> Result<PathBuf, Fault> {
        let (_, real) = self.follow(path, Access::Read)?;
        self.gate.depend_on(|| {
            let (disk, real) = (self.disk.clone(), real.clone());
            Box::new(move || disk.facts(&real).ok().as_ref().map(FileVersion::of))
        });
        Ok(real)
    }
}
