//! Reads HEIC, the format of iPhone photos.

use heic_rs::context::Context;
use heic_rs::hevc::{self, Frame};
use heic_rs::meta::iref::RefKind;
use heic_rs::props::ItemProps;
use heic_rs::{MatrixCoefficients, Nclx, PixelLayout, Range};
use image::metadata::Orientation;
use image::{DynamicImage, RgbImage, RgbaImage};
use moxcms::ColorProfile;
use tenon_messages::msg;

use super::Cause;
use super::decode::Header;
use crate::image::MAX_MEGAPIXELS;

const MAX_PIXELS: u64 = MAX_MEGAPIXELS * 1_000_000;

pub fn is_heic(bytes: &[u8]) -> bool {
    heic_rs::ftyp::parse(bytes).is_ok()
}

/// The ids of the file's pictures, the main one first, without tiles, thumbnails and depth maps.
pub fn pictures(bytes: &[u8]) -> Result<Vec<u32>, Cause> {
    let meta = Context::open(bytes)?.meta;
    let mut parts = std::collections::HashSet::from([meta.primary]);
    for reference in &meta.refs {
        match reference.kind {
            RefKind::Dimg => parts.extend(&reference.to),
            RefKind::Thmb | RefKind::Auxl => parts.extend([reference.from]),
            _ => {}
        }
    }
    let others = meta.items.iter().filter(|item| {
        (item.is_hevc() || item.is_grid()) && !item.hidden && !parts.contains(&item.id)
    });
    Ok(std::iter::once(meta.primary).chain(others.map(|item| item.id)).collect())
}

pub fn header(bytes: &[u8], item: u32) -> Result<Header, Cause> {
    const DISPLAY_P3: u16 = 12;
    let file = Context::open(bytes)?;
    let properties = properties(&file, item)?;
    let (width, height) = file.coded_size(item, &properties)?;
    let is_p3 = properties.nclx.is_some_and(|nclx| nclx.primaries == DISPLAY_P3);
    let p3 = || is_p3.then(ColorProfile::new_display_p3)?.encode().ok();
    Ok(Header {
        size: heic_rs::transform::transformed_size(width, height, &properties.transforms)?,
        // The file's own transforms turn the picture, and its EXIF tag only repeats them.
        orientation: Orientation::NoTransforms,
        has_color: true,
        profile: properties.icc.map(<[u8]>::to_vec).or_else(p3),
        dpi: None,
        is_lossy: file.alpha_item(item)?.is_none(),
    })
}

pub fn decode(bytes: &[u8], item: u32) -> Result<DynamicImage, Cause> {
    let file = Context::open(bytes)?;
    let properties = properties(&file, item)?;
    // What cameras use when they name only an ICC profile. `heic_rs::decode` assumes the narrower
    // range of video, which clips such a photo's shadows and highlights.
    let as_in_jpeg = Nclx {
        matrix: MatrixCoefficients::Bt601,
        matrix_code: 6,
        range: Range::Full,
        ..Nclx::default()
    };
    let nclx = properties.nclx.unwrap_or(as_in_jpeg);
    let alpha = file.alpha_item(item)?.map(|alpha| planes(&file, alpha)).transpose()?;
    let layout = if alpha.is_some() { PixelLayout::Rgba8 } else { PixelLayout::Rgb8 };
    let planes = planes(&file, item)?;
    let stored = heic_rs::color::convert(&planes, alpha.as_ref(), nclx, layout, MAX_PIXELS, None)?;
    let heic_rs::Image { data, width, height, .. } =
        heic_rs::transform::apply_all(stored, &properties.transforms)?;
    let pixels = match alpha {
        Some(_) => RgbaImage::from_raw(width, height, data).map(Into::into),
        None => RgbImage::from_raw(width, height, data).map(Into::into),
    };
    Ok(pixels.ok_or_else(|| msg!("image.pixels_missing"))?)
}

/// A grid may leave it to its tiles to describe the colours.
fn properties<'f>(file: &Context<'f>, item: u32) -> heic_rs::Result<ItemProps<'f>> {
    let mut own = file.props(item)?;
    if let Some(&tile) = file.grid(item)?.as_ref().and_then(|(_, tiles)| tiles.first()) {
        let tile = file.props(tile)?;
        (own.nclx, own.icc) = (own.nclx.or(tile.nclx), own.icc.or(tile.icc));
    }
    Ok(own)
}

fn planes(file: &Context, item: u32) -> Result<Frame, Cause> {
    let mut pixels = 0;
    let mut coded = |item| -> Result<Frame, Cause> {
        let settings = file.props(item)?.hvcc.ok_or_else(|| msg!("image.no_decoder_settings"))?;
        let parameters = settings.parameter_sets();
        let size = hevc::probe(&parameters)?;
        pixels += u64::from(size.width) * u64::from(size.height);
        if pixels > MAX_PIXELS {
            return Err(msg!("image.tiles_too_large").into());
        }
        Ok(hevc::decode_still(&parameters, &settings.split_nals(&file.item_data(item)?)?)?)
    };
    let Some((grid, tiles)) = file.grid(item)? else { return coded(item) };
    let tiles = tiles.into_iter().map(coded).collect::<Result<Vec<_>, _>>()?;
    Ok(heic_rs::grid::compose(&grid, &tiles, MAX_PIXELS)?)
}
