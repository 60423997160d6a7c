use std::path::{Path, PathBuf};

use crate::{AppError, app_error};

/// `folder` in full, so that it means the same to every program that shares the database.
pub(crate) fn existing_folder(folder: &Path) -> Result<PathBuf, AppError> {
    std::path::absolute(folder)
        .ok()
        .filter(|full| full.is_dir())
        .ok_or_else(|| app_error!("folder.not_found.named", folder = folder.display()))
}
