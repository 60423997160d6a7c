//! The system's trash.

use std::io;
use std::path::{Path, PathBuf};

/// Only the trash of Linux desktops exposes where its files are.
pub const CAN_RESTORE: bool = cfg!(target_os = "linux");

pub fn move_to_trash(path: &Path) -> io::Result<()> {
    let context = trash::TrashContext::new();
    // The default goes through Finder, which asks for permission and plays a sound for each file.
    #[cfg(target_os = "macos")]
    let context = {
        use trash::macos::{DeleteMethod, TrashContextExtMacos};
        let mut context = context;
        context.set_delete_method(DeleteMethod::NsFileManager);
        context
    };
    context.delete(path).map_err(io::Error::other)
}

/// For each item in the trash: where it came from, and the file that records this.
pub fn records() -> io::Result<Vec<(PathBuf, PathBuf)>> {
    #[cfg(target_os = "linux")]
    {
        let items = trash::os_limited::list().map_err(io::Error::other)?;
        Ok(items.into_iter().map(|item| (item.original_path(), item.id.into())).collect())
    }
    #[cfg(not(target_os = "linux"))]
    Ok(Vec::new())
}
