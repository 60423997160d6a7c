//! ICC profiles. Where there is none, or a damaged one, colours are taken for sRGB, as viewers do.

use image::DynamicImage;
use moxcms::{CmsError, ColorProfile, Layout, TransformOptions};
use tenon_engine::Image;

use crate::image::canvas;

/// Whether `profile` is for this colour space, such as `b"RGB "`.
pub fn is_for(profile: &[u8], space: &[u8; 4]) -> bool {
    profile.get(16..20) == Some(space)
}

/// The picture's profile, if it still describes the pixels: one for RGB doesn't fit gray, and
/// inks become sRGB when they are decoded.
pub fn profile(image: &Image) -> Option<&[u8]> {
    let space = if image.has_color() { b"RGB " } else { b"GRAY" };
    image.profile.as_deref().filter(|profile| is_for(profile, space))
}

/// The profile for a file that holds even gray pixels as RGB.
pub fn rgb_profile(image: &Image) -> Option<&[u8]> {
    profile(image).filter(|_| image.has_color())
}

pub fn ink_profile(profile: Option<&[u8]>) -> Option<&[u8]> {
    profile.filter(|profile| is_for(profile, b"CMYK"))
}

/// The sRGB samples that these amounts of ink print as.
pub fn from_cmyk(inks: &[u8], profile: Option<&[u8]>) -> Vec<u8> {
    let printed = profile.and_then(|_| transform(inks, profile, None, Layout::Rgb).ok());
    printed.unwrap_or_else(|| {
        let light = |ink: u8, black: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
        let pixels = inks.as_chunks::<4>().0.iter();
        pixels.flat_map(|&[c, m, y, k]| [c, m, y].map(|ink| light(ink, k))).collect()
    })
}

/// The pixels that look under the profile `to` as `pixels` do under `from`.
pub fn converted(pixels: DynamicImage, from: Option<&[u8]>, to: Option<&[u8]>) -> DynamicImage {
    let [from, to] = [from, to].map(|profile| profile.filter(|profile| is_for(profile, b"RGB ")));
    if from == to || !pixels.color().has_color() {
        return pixels;
    }
    let mut pixels = pixels.into_rgba8();
    if let Ok(samples) = transform(&pixels, from, to, Layout::Rgba) {
        pixels.copy_from_slice(&samples);
    }
    canvas::finish(pixels, true)
}

/// `samples` has four for each pixel, be they RGBA or CMYK.
fn transform(
    samples: &[u8],
    from: Option<&[u8]>,
    to: Option<&[u8]>,
    layout: Layout,
) -> Result<Vec<u8>, CmsError> {
    let parse = |profile: Option<&[u8]>| {
        profile.map_or_else(|| Ok(ColorProfile::new_srgb()), ColorProfile::new_from_slice)
    };
    let options = TransformOptions::default();
    let transform =
        parse(from)?.create_transform_8bit(Layout::Rgba, &parse(to)?, layout, options)?;
    let mut out = vec![0; samples.len() / 4 * layout.channels()];
    transform.transform(samples, &mut out)?;
    Ok(out)
}
