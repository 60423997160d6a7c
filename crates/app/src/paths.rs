//! Small helpers for folders and files.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tenon_engine::{Clash, Fault, Files, Overlay};

use crate::app_error;
use crate::error::AppError;

/// `folder` in full, so that it means the same to every program that shares the database.
pub(crate) fn existing_folder(folder: &Path) -> Result<PathBuf, AppError> {
    std::path::absolute(folder)
        .ok()
        .filter(|full| full.is_dir())
        .ok_or_else(|| app_error!("folder.not_found.named", folder = folder.display()))
}

pub(crate) fn write_whole(path: &Path, content: impl AsRef<[u8]>) -> Result<(), AppError> {
    Files::new(".").write(path, Clash::Replace, |out| {
        out.write_all(content.as_ref()).map_err(|error| Fault::io(path, &error))
    })?;
    Ok(())
}

/// Where a preview's changes go.
pub(crate) fn overlay() -> Result<Arc<Overlay>, AppError> {
    let overlay = Overlay::new().map_err(|error| Fault::io(&std::env::temp_dir(), &error));
    Ok(Arc::new(overlay?))
}
