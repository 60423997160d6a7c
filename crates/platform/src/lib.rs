//! What Linux, macOS and Windows do differently. The code that is compiled for only some of them is
//! gathered here, with few dependencies, so that `make check-platforms` can check it on Linux.

pub mod attributes;
pub mod disk;
mod names;
mod notification;
mod open_files;
mod path_key;
mod path_text;
pub mod permissions;
pub mod process;
pub mod trash;
#[cfg(windows)]
mod windows;

pub use names::{NameProblem, System, is_device_name, is_forbidden_in_name, without_verbatim};
pub use notification::notify;
pub use open_files::{is_in_use, open_for_writing};
pub use path_key::{PathKey, PathKeys, is_same_entry};
pub use path_text::{path_text, text_path};
