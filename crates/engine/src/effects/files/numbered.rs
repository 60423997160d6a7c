//! Lets later steps find a file that an earlier step had to save under a numbered name.

use std::path::{Path, PathBuf};

use tenon_messages::msg;
use tenon_workflow::{Access, Label};

use super::Files;
use super::claim::Claim;

impl Files {
    /// The file that an earlier step was to save as `path`, if it got a number because the name was
    /// taken, and a note that says so.
    pub(crate) fn saved_instead_of(&self, path: &Path) -> Option<(PathBuf, Label)> {
        if !self.scope.has_numbered() {
            return None;
        }
        let instead = self.scope.numbered(&self.key(&self.admit(path, Access::Read).ok()?))?;
        let (meant, name) = (path.display(), instead.display());
        let note = msg!("file.numbered", name, meant);
        Some((instead, note))
    }

    /// Redirects the name to the numbered file, unless the run has already read the old file by
    /// that name.
    pub(super) fn note_numbered(&self, claim: &Claim) {
        match &claim.beside {
            Some(taken) if !self.scope.has_read(taken) => {
                self.scope.set_numbered(taken, Some(&claim.path));
            }
            Some(_) => {}
            None => self.scope.set_numbered(&claim.key, None),
        }
    }
}
