//! Pictures for people to look at, as PNG files.

use resvg::tiny_skia::Transform;
use tenon_engine::{Fault, Image};

use super::codec::{Format, still};
use super::{resample, svg};

/// Pixels for each unit of a drawing, so that it is sharp on a dense screen.
const SHARP_SCALE: f64 = 2.0;
/// A drawing that would have more pixels is drawn less sharp, down to its own size.
const SHARP_PIXELS: f64 = 50e6;

/// `image` with no side longer than `longest` pixels.
pub fn small_png(image: &Image, longest: u32) -> Result<Vec<u8>, Fault> {
    let scale = resample::scale_to_fit(image.size(), (longest, longest)).min(1.0);
    let pixels = resample::scaled(image, resample::times(image.size(), scale))?;
    png(&Image { quality: None, exif: None, ..image.with_pixels(pixels) })
}

/// An SVG drawing, with the fonts of this computer. It fails if none has one of its characters.
pub fn drawing_as_png(drawing: &str) -> Result<Vec<u8>, Fault> {
    let tree = svg::parse(drawing)?;
    let size = tree.size().to_int_size().dimensions();
    let area = f64::from(size.0) * f64::from(size.1);
    let scale = (SHARP_PIXELS / area).sqrt().clamp(1.0, SHARP_SCALE);
    let transform = Transform::from_scale(scale as f32, scale as f32);
    png(&Image::new(svg::render(&tree, transform, resample::times(size, scale))?.into()))
}

fn png(image: &Image) -> Result<Vec<u8>, Fault> {
    still(image, Format::Png)
}
