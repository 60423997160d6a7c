use std::borrow::Cow;
use std::io::Cursor;

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Delay, DynamicImage, ImageEncoder, ImageFormat};
use tenon_engine::{Context, Fault, Frame, Image, fault};
use tenon_messages::{Label, msg};

use super::palette::Indexed;
use super::{Cause, Format, color, frames, jpeg, metadata, pixels, tiff, webp};
use crate::image::frames::too_many;

/// For photos that nobody asked to compress.
const JPEG_QUALITY: u8 = 90;
const WEBP_QUALITY: u8 = 80;

type Encoded = Result<Vec<u8>, Cause>;

/// The file for `image`. An untouched picture keeps its bytes, unless compressing makes them fewer.
pub fn encode<'i>(
    image: &'i Image,
    format: Format,
    context: &Context,
) -> Result<Cow<'i, [u8]>, Fault> {
    let original = image.original().filter(|original| original.format == Some(format.into()));
    let original = original.map(|original| &original.bytes[..]);
    if let (None, Some(original)) = (image.quality, original) {
        return Ok(original.into());
    }
    if image.quality.is_some() && !format.can_compress() {
        return Err(fault!("image.cannot_compress", name = name(format)));
    }
    if !format.can_hold(image) {
        return Err(too_many(image, msg!("image.file_of_format", name = name(format))));
    }
    let encoded = if image.frame_count() == 1 {
        still(image, format)?
    } else {
        let frames = frames(image).map(|frame| context.checkpoint().and(frame));
        sequence(image, frames, format).map_err(|cause| cannot_save(format, cause))?
    };
    Ok(original
        .filter(|original| original.len() <= encoded.len())
        .map_or(encoded.into(), Cow::from))
}

/// The file for a picture of one frame, encoded anew.
pub fn still(image: &Image, format: Format) -> Result<Vec<u8>, Fault> {
    let encoded = match format {
        Format::Jpeg => {
            jpeg::encode(&*pixels(image)?, image, image.quality.unwrap_or(JPEG_QUALITY))
        }
        Format::Png => png(&*pixels(image)?, image),
        Format::Gif => gif(image),
        Format::Bmp => written(&in_srgb(image)?, ImageFormat::Bmp),
        Format::Webp => webp(image),
        Format::Tiff => sequence(image, frames(image), format),
    };
    encoded.map_err(|cause| cannot_save(format, cause))
}

fn name(format: Format) -> String {
    format!("{format:?}").to_uppercase()
}

fn cannot_save(format: Format, cause: Cause) -> Fault {
    cause.downcast().map_or_else(
        |error| fault!("image.cannot_save", name = name(format), error = Label::of_error(&*error)),
        |fault| *fault,
    )
}

/// The quality that was asked for, or else `usual` for a photo. Anything else loses nothing.
fn loss(image: &Image, usual: u8) -> Option<u8> {
    image.quality.or(image.is_lossy.then_some(usual))
}

/// For a format that has no place for a profile.
fn in_srgb(image: &Image) -> Result<DynamicImage, Fault> {
    Ok(color::converted(pixels(image)?.into_owned(), color::profile(image), None))
}

fn written(pixels: &DynamicImage, format: ImageFormat) -> Encoded {
    let mut out = Cursor::new(Vec::new());
    pixels.write_to(&mut out, format)?;
    Ok(out.into_inner())
}

/// `exact`, or what `reduce` makes at the picture's quality. A smooth gradient or a flat drawing
/// can take more room once it is reduced.
fn smaller(image: &Image, exact: Vec<u8>, reduce: impl FnOnce(u8) -> Encoded) -> Encoded {
    let reduced = image.quality.map(reduce).transpose()?;
    Ok(reduced.filter(|reduced| reduced.len() < exact.len()).unwrap_or(exact))
}

fn png(pixels: &DynamicImage, image: &Image) -> Encoded {
    let mut exact = Vec::new();
    let mut encoder =
        PngEncoder::new_with_quality(&mut exact, CompressionType::Default, FilterType::Adaptive);
    if let Some(profile) = color::profile(image) {
        encoder.set_icc_profile(profile.to_vec())?;
    }
    whole_numbers(pixels).write_with_encoder(encoder)?;
    let reduce = |quality| Ok(Indexed::new(pixels, quality).to_png(color::rgb_profile(image))?);
    Ok(metadata::add_to_png(smaller(image, exact, reduce)?, image)?)
}

fn gif(image: &Image) -> Encoded {
    let pixels = DynamicImage::from(in_srgb(image)?.into_rgba8());
    let reduce = |quality| written(&Indexed::new(&pixels, quality).to_pixels(), ImageFormat::Gif);
    smaller(image, written(&pixels, ImageFormat::Gif)?, reduce)
}

fn webp(image: &Image) -> Encoded {
    let pixels = pixels(image)?;
    let at = |quality| -> Encoded {
        let mut writer = webp::Writer::default();
        writer.add(&pixels, quality, None)?;
        Ok(writer.finish(image))
    };
    match image.is_lossy {
        true => at(loss(image, WEBP_QUALITY)),
        false => smaller(image, at(None)?, |quality| at(Some(quality))),
    }
}

/// The file for the pages or the animation of `image`.
fn sequence(
    image: &Image,
    frames: impl Iterator<Item = Result<Frame, Fault>>,
    format: Format,
) -> Encoded {
    let mut out = Cursor::new(Vec::new());
    let reduced = |pixels: DynamicImage| match image.quality {
        Some(quality) => Indexed::new(&pixels, quality).to_pixels().into_rgba8(),
        None => pixels.into_rgba8(),
    };
    let plays = image.plays.unwrap_or(0);
    match format {
        Format::Webp => {
            let mut writer = webp::Writer::default();
            for frame in frames {
                let Frame { image, milliseconds } = frame?;
                writer.add(&*pixels(&image)?, loss(&image, WEBP_QUALITY), Some(milliseconds))?;
            }
            return Ok(writer.finish(image));
        }
        Format::Gif => {
            /// The library's own advice for animations, on its scale from 1 to 30.
            const SPEED: i32 = 10;
            let mut encoder = GifEncoder::new_with_speed(&mut out, SPEED);
            match plays {
                0 => encoder.set_repeat(Repeat::Infinite)?,
                1 => {}
                _ => encoder
                    .set_repeat(Repeat::Finite((plays - 1).try_into().unwrap_or(u16::MAX)))?,
            }
            for frame in frames {
                let Frame { image, milliseconds } = frame?;
                let delay = Delay::from_numer_denom_ms(milliseconds, 1);
                encoder.encode_frame(image::Frame::from_parts(
                    reduced(in_srgb(&image)?),
                    0,
                    0,
                    delay,
                ))?;
            }
        }
        Format::Png => {
            let mut info = png::Info::with_size(image.width(), image.height());
            info.color_type = png::ColorType::Rgba;
            info.icc_profile = color::rgb_profile(image).map(Into::into);
            let mut encoder = png::Encoder::with_info(&mut out, info)?;
            encoder.set_animated(image.frame_count().try_into()?, plays)?;
            let mut writer = encoder.write_header()?;
            for frame in frames {
                let Frame { image, milliseconds } = frame?;
                writer.set_frame_delay(milliseconds.try_into().unwrap_or(u16::MAX), 1000)?;
                writer.write_image_data(&reduced(pixels(&image)?.into_owned()))?;
            }
            writer.finish()?;
            return Ok(metadata::add_to_png(out.into_inner(), image)?);
        }
        _ => {
            let mut writer = tiff::Writer::new(&mut out)?;
            for frame in frames {
                let page = frame?.image;
                writer.add(&*pixels(&page)?, &page, page.quality)?;
            }
        }
    }
    Ok(out.into_inner())
}

/// TIFF files can hold floating-point samples, which PNG can't.
fn whole_numbers(pixels: &DynamicImage) -> Cow<'_, DynamicImage> {
    match pixels {
        DynamicImage::ImageRgb32F(_) => Cow::Owned(pixels.to_rgb16().into()),
        DynamicImage::ImageRgba32F(_) => Cow::Owned(pixels.to_rgba16().into()),
        _ => Cow::Borrowed(pixels),
    }
}
