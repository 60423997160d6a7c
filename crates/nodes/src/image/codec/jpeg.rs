//! JPEG through libjpeg-turbo, which can decode straight to a fraction of the size.

use std::borrow::Cow;

use image::{DynamicImage, GrayImage, RgbImage};
use img_parts::jpeg::{Jpeg, markers};
use img_parts::{ImageEXIF, ImageICC};
use tenon_engine::{Image, Original};
use turbojpeg::{Colorspace, Decompressor, PixelFormat, ScalingFactor, Subsamp};

use super::{Cause, color};
use crate::image::canvas;

/// The pixels as stored, up to `shrink` times smaller. `inks` is the profile of a file in CMYK.
/// `None` is for a file that is whole but that libjpeg-turbo won't give as RGB: one in CMYK without
/// a profile, or one that bends the standard, as some phones' do.
pub fn decode(
    original: &Original,
    inks: Option<&[u8]>,
    shrink: u32,
) -> Result<Option<DynamicImage>, String> {
    // The bindings tell these from harmless warnings only by their words.
    const LOSSES: [&str; 4] = ["remature end", "bad Huffman code", "instead of RST", "scans"];
    match decompress(original, inks, shrink) {
        Ok(pixels) => Ok(pixels),
        Err(turbojpeg::Error::TurboJpegError(why)) if LOSSES.iter().any(|l| why.contains(l)) => {
            Err(why)
        }
        Err(_) => Ok(None),
    }
}

fn decompress(
    original: &Original,
    inks: Option<&[u8]>,
    shrink: u32,
) -> turbojpeg::Result<Option<DynamicImage>> {
    /// A progressive file has about ten, and each is a pass over the whole picture.
    const MAX_SCANS: u32 = 500;
    // Of the eighths that it can scale by, only these have SIMD code.
    let factor = ScalingFactor::new(1, 1 << shrink.clamp(1, 8).ilog2());
    let mut decompressor = Decompressor::new()?;
    decompressor.set_scan_limit(MAX_SCANS)?;
    decompressor.set_scaling_factor(factor)?;
    let is_cmyk = |header: turbojpeg::DecompressHeader| {
        matches!(header.colorspace, Colorspace::CMYK | Colorspace::YCCK)
    };
    let format = match inks {
        Some(_) if is_cmyk(decompressor.read_header(&original.bytes)?) => PixelFormat::CMYK,
        _ if original.has_color => PixelFormat::RGB,
        _ => PixelFormat::GRAY,
    };
    let (width, height) = original.size;
    let (width, height) = (factor.scale(width as usize), factor.scale(height as usize));
    let pitch = width * format.size();
    let mut samples = vec![0; pitch * height];
    let output = turbojpeg::Image { pixels: &mut samples[..], width, pitch, height, format };
    decompressor.decompress(&original.bytes, output)?;
    let (width, height) = (width as u32, height as u32);
    Ok(match format {
        PixelFormat::CMYK => {
            // JPEG files hold inks inverted.
            samples.iter_mut().for_each(|ink| *ink = !*ink);
            RgbImage::from_raw(width, height, color::from_cmyk(&samples, inks)).map(Into::into)
        }
        PixelFormat::RGB => RgbImage::from_raw(width, height, samples).map(Into::into),
        _ => GrayImage::from_raw(width, height, samples).map(Into::into),
    })
}

/// The file for `pixels`, with the metadata of `image`.
pub fn encode(pixels: &DynamicImage, image: &Image, quality: u8) -> Result<Vec<u8>, Cause> {
    let mut bytes = compress(pixels, quality)?;
    if let Some(dpi) = image.dpi {
        let [high, low] = dpi.to_be_bytes();
        bytes[DENSITY].copy_from_slice(&[1, high, low, high, low]);
    }
    let profile = color::profile(image);
    if profile.is_none() && image.exif.is_none() {
        return Ok(bytes);
    }
    let mut file = Jpeg::from_bytes(bytes.into())?;
    file.set_icc_profile(profile.map(|profile| profile.to_vec().into()));
    file.set_exif(image.exif.as_ref().map(|exif| exif.to_vec().into()));
    Ok(file.encoder().bytes().into())
}

/// Where the JFIF header has its unit, and then the pixels per unit across and down.
const DENSITY: std::ops::Range<usize> = 13..18;

pub fn dpi(jpeg: &[u8]) -> Option<u16> {
    match (jpeg.get(6..11)?, jpeg.get(DENSITY)?) {
        (b"JFIF\0", &[1, high, low, ..]) => Some(u16::from_be_bytes([high, low])),
        _ => None,
    }
}

/// From this quality up, colour is stored as finely as brightness.
pub const FULL_COLOR_QUALITY: u8 = 90;

/// A file without metadata.
pub fn compress(pixels: &DynamicImage, quality: u8) -> Result<Vec<u8>, Cause> {
    let has_color = pixels.color().has_color();
    let opaque = match pixels {
        DynamicImage::ImageRgb8(_) | DynamicImage::ImageLuma8(_) => Cow::Borrowed(pixels),
        _ => {
            let flat = canvas::flattened(pixels.to_rgba8(), canvas::WHITE);
            Cow::Owned(canvas::finish(flat, has_color))
        }
    };
    let (format, subsampling) = match quality {
        _ if !has_color => (PixelFormat::GRAY, Subsamp::Gray),
        FULL_COLOR_QUALITY.. => (PixelFormat::RGB, Subsamp::None),
        _ => (PixelFormat::RGB, Subsamp::Sub2x2),
    };
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let pitch = width * format.size();
    let input = turbojpeg::Image { pixels: opaque.as_bytes(), width, pitch, height, format };
    Ok(turbojpeg::compress(input, quality.into(), subsampling)?.to_vec())
}

/// Whether the file has its end marker, which a download that broke off lacks.
pub fn reaches_its_end(jpeg: &[u8]) -> bool {
    // The segments before the scan may hold a thumbnail, with an end marker of its own.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let &[0xFF, marker, high, low, ..] = rest
        && marker != markers::SOS
    {
        let length =
            if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == [0xFF, markers::EOI])
}

/// The file up to the end of its picture. Phones append further pictures, and video.
pub fn without_trailer(jpeg: &[u8]) -> &[u8] {
    let mut at = 0;
    while let Some(rest) = jpeg.get(at..) {
        at += match *rest {
            [0xFF, markers::EOI, ..] => return &jpeg[..at + 2],
            [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
    }
    jpeg
}
