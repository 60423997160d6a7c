//! A picture's pixels at another size.

use image::DynamicImage;
use tenon_engine::{Fault, Image};
use tenon_messages::msg;
use tenon_resample::{SourceRect, resize};

use super::{check_size, codec};

/// The whole picture at `size`.
pub fn scaled(image: &Image, size: (u32, u32)) -> Result<DynamicImage, Fault> {
    resample(image, size, SourceRect::Whole)
}

/// As much of the picture's middle as has the shape of `size`, at that size.
pub fn filling(image: &Image, size: (u32, u32)) -> Result<DynamicImage, Fault> {
    resample(image, size, SourceRect::Middle)
}

/// `size` times `scale`, and at least a pixel each way.
pub fn times((width, height): (u32, u32), scale: f64) -> (u32, u32) {
    let side = |old: u32| (f64::from(old) * scale).round().max(1.0) as u32;
    (side(width), side(height))
}

/// The largest scale at which `size` fits inside `room`.
pub fn scale_to_fit(size: (u32, u32), room: (u32, u32)) -> f64 {
    (f64::from(room.0) / f64::from(size.0)).min(f64::from(room.1) / f64::from(size.1))
}

fn resample(image: &Image, size: (u32, u32), part: SourceRect) -> Result<DynamicImage, Fault> {
    check_size(&msg!("image.resized_picture"), size)?;
    let source = codec::draft(image, size)?;
    let is_there = (source.width(), source.height()) == size;
    Ok(if is_there { source.into_owned() } else { resize(&source, part, size) })
}
