//! Looks into the user's files outside a workflow.
//!
//! [`Reader`] reads them with the same nodes, and so the same limits, as a workflow does.
//! [`FolderWorkspace`] summarizes them for the builder, and [`FileExcerpt`] is what the user is shown.

mod excerpt;
mod reader;
mod sampling;
mod workspace;

use std::path::Path;

pub use excerpt::{FileExcerpt, THUMBNAIL_SIDE, TableExcerpt, picture_url};
pub use reader::Reader;
pub use workspace::FolderWorkspace;

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
