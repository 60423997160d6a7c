//! Archives. Their content goes from file to file, and is never held in memory.

mod contents;
mod create;
mod extract;
mod list;
mod names;
mod packing;
mod seven_zip;
mod tar_file;
mod zip_file;

use tenon_engine::Registry;

pub fn register(registry: &mut Registry) {
    registry.add::<create::Create>();
    registry.add::<extract::Extract>();
    registry.add::<list::List>();
}
