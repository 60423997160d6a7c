//! Finds the best file of a picture that stays within a number of bytes.

use tenon_engine::{Context, Fault, Image, fault};
use tenon_messages::msg;

use super::codec::{self, Format};
use super::{frames, name_of, resample};

/// Below the lowest quality, a picture looks better with fewer pixels.
const LOWEST_QUALITY: u8 = 45;
const HIGHEST_QUALITY: u8 = 90;
const SHORTEST_LONG_SIDE: u32 = 32;

pub fn encode(
    image: &Image,
    format: Format,
    limit: u64,
    context: &Context,
) -> Result<Vec<u8>, Fault> {
    let fits = |file: &[u8]| file.len() as u64 <= limit;
    let at = |image: &Image, quality| -> Result<Vec<u8>, Fault> {
        context.checkpoint()?;
        Ok(codec::encode(&Image { quality, ..image.clone() }, format, context)?.into_owned())
    };
    let unreduced = at(image, image.quality)?;
    if fits(&unreduced) {
        return Ok(unreduced);
    }
    let whole = frames::decoded(image, context)?;
    let (mut scaled, mut scale) = (whole.clone(), 1.0);
    let mut best = at(&scaled, Some(LOWEST_QUALITY))?;
    while !fits(&best) {
        // A file's size goes about with its number of pixels.
        scale *= ((limit as f64 / best.len() as f64).sqrt() * 0.97).clamp(0.25, 0.95);
        let size = |image: &Image| resample::times(image.size(), scale);
        if size(image).0.max(size(image).1) < SHORTEST_LONG_SIDE {
            return Err(fault!("image.cannot_fit", name = name_of(image), limit));
        }
        let shrink = |frame: &Image| resample::scaled(frame, size(frame)).map(Some);
        scaled = frames::edit(&whole, context, shrink)?.image;
        best = at(&scaled, Some(LOWEST_QUALITY))?;
    }
    let (mut fitting, mut too_high) = (LOWEST_QUALITY, HIGHEST_QUALITY + 1);
    while too_high - fitting > 3 {
        let quality = fitting.midpoint(too_high);
        match at(&scaled, Some(quality))? {
            file if fits(&file) => (fitting, best) = (quality, file),
            _ => too_high = quality,
        }
    }
    if scaled.size() != image.size() {
        let (width, height) = scaled.size();
        context.note("image.shrunk_to_fit", msg!("image.shrunk_to_fit", width, height));
    }
    Ok(best)
}
