//! Copies a file's owner, permissions and extended attributes. Errors are ignored, since not every
//! disk or user supports them. The new file starts out private, so a failure never exposes it.

use std::fs::{File, Metadata};

/// Gives `draft` the owner, group, permissions and extended attributes of the file that it
/// replaces. `old` is `None` if that file can't be opened.
pub fn inherit(draft: &File, facts: &Metadata, old: Option<&File>) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let has_owner = fchown(draft, Some(facts.uid()), None).is_ok();
        unix::apply(draft, facts, old, facts.mode() & if has_owner { 0o7777 } else { 0o777 });
    }
    #[cfg(windows)]
    {
        let _ = old;
        draft.set_permissions(facts.permissions()).ok();
    }
}

/// Gives `draft` the attributes of a copy of `source`. The current user owns it, and its
/// permissions are no wider than those of `source` or of the file that it replaces.
pub fn copy(draft: &File, facts: &Metadata, source: &File, replaced: Option<&Metadata>) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let mut mode = facts.mode() & 0o777;
        if let Some(replaced) = replaced {
            fchown(draft, Some(replaced.uid()), None).ok();
            mode &= replaced.mode() | 0o711;
        }
        unix::apply(draft, facts, Some(source), mode);
    }
    #[cfg(windows)]
    {
        let _ = (source, replaced);
        draft.set_permissions(facts.permissions()).ok();
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{File, Metadata, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use xattr::FileExt;

    pub fn apply(draft: &File, facts: &Metadata, model: Option<&File>, mut mode: u32) {
        if fchown(draft, None, Some(facts.gid())).is_err() {
            // The group has changed, so it gets only the permissions that others have.
            mode = (mode & 0o707) | ((mode & 0o007) << 3);
        }
        if let Some(model) = model {
            for name in model.list_xattr().into_iter().flatten() {
                if let Ok(Some(value)) = model.get_xattr(&name) {
                    draft.set_xattr(&name, &value).ok();
                }
            }
        }
        draft.set_permissions(Permissions::from_mode(mode)).ok();
    }
}
