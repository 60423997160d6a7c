//! Files as they are, whatever is in them.

mod append;
mod archive;
mod duplicates;
mod facts;
mod folders;
mod hash;
pub mod kind;
pub mod legacy_text;
mod list;
mod moves;
pub mod names;
mod relative;
mod rename;
mod rename_all;
pub mod size;
mod stream;
mod text;
mod transfer;
mod trash;

use tenon_engine::{Registry, SourceFile, fields};

fields! {
    /// Where a node has put a file.
    pub struct Placed {
        path: SourceFile => ("Path", "路径"),
    }
}

pub fn register(registry: &mut Registry) {
    registry.add::<list::List>();
    registry.add::<facts::Exists>();
    registry.add::<facts::Facts>();
    registry.add::<transfer::CopyFile>();
    registry.add::<transfer::MoveFile>();
    registry.add::<rename::Rename>();
    registry.add::<text::Read>();
    registry.add::<text::Write>();
    registry.add::<append::Append>();
    registry.add::<rename_all::RenameAll>();
    registry.add::<trash::Trash>();
    registry.add::<folders::Folders>();
    registry.add::<folders::CreateFolder>();
    registry.add::<folders::CopyFolder>();
    registry.add::<hash::Hash>();
    registry.add::<duplicates::Duplicates>();
    registry.add::<relative::Relative>();
    archive::register(registry);
}
