//! Pictures. They are decoded when a step needs their pixels, edited in memory, and encoded once.

mod adjust;
mod border;
pub mod canvas;
pub mod chart;
pub mod codec;
mod compress;
mod convert;
mod crop;
mod crop_ratio;
mod cut_edges;
mod facts;
mod flatten;
mod focus;
pub mod frames;
mod grayscale;
pub mod ocr;
mod overlay;
mod qr;
mod read;
mod read_exif;
pub mod resample;
mod resize;
mod save;
pub mod showing;
pub mod size_limit;
mod split;
mod stitch;
mod strip_exif;
pub mod svg;
mod text;
mod turn;
mod video;
mod watermark;

use tenon_engine::{Fault, Image, Registry, fault, fields};
use tenon_messages::msg;
use tenon_workflow::Label;

/// Above the 200 megapixels of the largest phone cameras.
const MAX_MEGAPIXELS: u64 = 250;

fields! {
    pub struct Picture {
        image: Image => ("Image", "图片"),
    }
}

pub fn register(registry: &mut Registry) {
    registry.add::<read::Read>();
    registry.add::<save::Save>();
    registry.add::<crop::Crop>();
    registry.add::<crop_ratio::CropRatio>();
    registry.add::<cut_edges::CutEdges>();
    registry.add::<resize::Resize>();
    registry.add::<turn::Rotate>();
    registry.add::<turn::Flip>();
    registry.add::<grayscale::Grayscale>();
    registry.add::<compress::Compress>();
    registry.add::<convert::Convert>();
    registry.add::<adjust::Adjust>();
    registry.add::<focus::Blur>();
    registry.add::<focus::Sharpen>();
    registry.add::<watermark::Watermark>();
    registry.add::<overlay::Overlay>();
    registry.add::<stitch::Stitch>();
    registry.add::<split::Split>();
    registry.add::<flatten::Flatten>();
    registry.add::<border::Border>();
    registry.add::<facts::Facts>();
    registry.add::<text::Text>();
    registry.add::<read_exif::ReadExif>();
    registry.add::<strip_exif::StripExif>();
    registry.add::<qr::Create>();
    registry.add::<qr::Read>();
    registry.add::<chart::Create>();
}

/// What a message calls the picture.
fn name_of(image: &Image) -> Label {
    image.source.as_ref().map_or_else(
        || msg!("image.picture"),
        |path| msg!("image.quoted_path", path = path.display()),
    )
}

/// Refuses a size before any memory is taken for it. `what` starts the message.
pub fn check_size(what: &Label, (width, height): (u32, u32)) -> Result<(), Fault> {
    if u64::from(width) * u64::from(height) <= MAX_MEGAPIXELS * 1_000_000 {
        return Ok(());
    }
    Err(fault!("image.too_large.over_limit", what, width, height, limit = MAX_MEGAPIXELS))
}
