use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use tenon_engine::{Fault, Frame, Image, ImageContent, Original, fault};
use tenon_messages::{MessageArgument, msg};
use tenon_workflow::Label;

use super::{Cause, animation, color, heic, jpeg, metadata, tiff, webp};
use crate::image::{MAX_MEGAPIXELS, check_size, name_of};

/// For all frames of a picture. It is over 1,000 A4 pages at 300 dpi.
const MAX_TOTAL_MEGAPIXELS: u64 = 10_000;

/// What a file says about one picture in it.
pub struct Header {
    pub size: (u32, u32),
    pub orientation: Orientation,
    pub has_color: bool,
    pub profile: Option<Vec<u8>>,
    pub dpi: Option<u16>,
    pub is_lossy: bool,
}

pub type Frames<'i> = Box<dyn Iterator<Item = Result<Frame, Fault>> + 'i>;

/// The picture in `bytes`, of which only the header is read. Its content tells the format,
/// whatever its name says.
pub fn open(mut bytes: Vec<u8>, path: &Path) -> Result<Image, Fault> {
    let name = msg!("image.quoted_path", path = path.display());
    let format = image::guess_format(&bytes).ok().filter(ImageFormat::reading_enabled);
    if format.is_none() && !heic::is_heic(&bytes) {
        return Err(fault!("image.unknown_format.unrecognized", name));
    }
    let (header, frame_count, plays) =
        survey(&mut bytes, format).map_err(|cause| unreadable(&name, &cause))?;
    let Header { size, orientation, has_color, profile, dpi, is_lossy } = header;
    check_size(&name, size)?;
    let area = u64::from(size.0) * u64::from(size.1);
    if area.saturating_mul(frame_count as u64) > MAX_TOTAL_MEGAPIXELS * 1_000_000 {
        return Err(fault!(
            "image.too_large.frames",
            frame_count,
            name,
            limit = MAX_TOTAL_MEGAPIXELS
        ));
    }
    if format == Some(ImageFormat::Jpeg) && !jpeg::reaches_its_end(&bytes) {
        return Err(damaged(&name, msg!("image.file_cut_short")));
    }
    let exif = metadata::lasting(&bytes);
    let original = Original { format, bytes, size, orientation, has_color, frame_count };
    Ok(Image {
        source: Some(path.to_owned()),
        profile: profile.map(Arc::from),
        exif,
        dpi: dpi.filter(|&dpi| dpi > 1),
        plays: plays.filter(|_| frame_count > 1),
        is_lossy,
        ..ImageContent::Untouched(Arc::new(original)).into()
    })
}

/// The first frame's header, the number of frames, and how often an animation plays.
fn survey(
    bytes: &mut [u8],
    format: Option<ImageFormat>,
) -> Result<(Header, usize, Option<u32>), Cause> {
    let format = match format {
        None => {
            let items = heic::pictures(bytes)?;
            return Ok((heic::header(bytes, items[0])?, items.len(), None));
        }
        Some(ImageFormat::Tiff) => {
            let pages = tiff::pages(bytes)?;
            tiff::start_at(bytes, *pages.first().ok_or_else(|| msg!("image.only_thumbnail"))?);
            return Ok((tiff::header(bytes)?, pages.len(), None));
        }
        Some(format) => format,
    };
    let mut decoder = decoder(bytes, format)?;
    let header = Header {
        size: decoder.dimensions(),
        has_color: decoder.color_type().has_color(),
        // Damaged metadata is no reason to refuse the picture.
        orientation: decoder.orientation().unwrap_or(Orientation::NoTransforms),
        profile: decoder.icc_profile().ok().flatten(),
        dpi: metadata::dpi(bytes, format),
        is_lossy: format == ImageFormat::Jpeg
            || (format == ImageFormat::WebP && webp::is_lossy(bytes)),
    };
    let animation = animation::survey(bytes, format)?;
    Ok((header, animation.map_or(1, |(count, _)| count.max(1)), animation.map(|(_, plays)| plays)))
}

/// The pixels of the picture's first frame, the right way up. What is decoded is not kept, so that
/// a long list of pictures takes no more memory than its files.
pub fn pixels(image: &Image) -> Result<Cow<'_, DynamicImage>, Fault> {
    draft(image, image.size())
}

/// As [`pixels`], but possibly scaled down, to no less than `width` and `height`.
pub fn draft(image: &Image, (width, height): (u32, u32)) -> Result<Cow<'_, DynamicImage>, Fault> {
    let original = match &image.content {
        ImageContent::Pixels(pixels) => return Ok(Cow::Borrowed(pixels)),
        ImageContent::Frames(frames) => return pixels(&frames[0].image),
        ImageContent::Untouched(original) => original,
    };
    let shrink = (image.width() / width.max(1)).min(image.height() / height.max(1));
    let (bytes, inks) = (&original.bytes[..], color::ink_profile(image.profile.as_deref()));
    let plain = |format| Ok(DynamicImage::from_decoder(decoder(bytes, format)?)?);
    let stored = || -> Result<DynamicImage, Cause> {
        match original.format {
            None => heic::decode(bytes, heic::pictures(bytes)?[0]),
            Some(ImageFormat::Tiff) => tiff::decode(bytes),
            Some(ImageFormat::Jpeg) => {
                jpeg::decode(original, inks, shrink)?.map_or_else(|| plain(ImageFormat::Jpeg), Ok)
            }
            Some(format) => plain(format),
        }
    };
    let mut pixels = stored().map_err(|cause| unreadable(&name_of(image), &cause))?;
    pixels.apply_orientation(original.orientation);
    Ok(Cow::Owned(pixels))
}

/// Each page or frame as a still picture, decoded when its turn comes.
pub fn frames(image: &Image) -> Frames<'_> {
    match &image.content {
        ImageContent::Frames(frames) => Box::new(frames.iter().map(|frame| {
            // Steps that change no pixel have set these on the whole only.
            let Image { exif, format, quality, max_bytes, .. } = image.clone();
            let image = Image { exif, format, quality, max_bytes, ..frame.image.clone() };
            Ok(Frame { image, ..*frame })
        })),
        ImageContent::Untouched(original) if original.frame_count > 1 => {
            stored_frames(image, original).unwrap_or_else(|cause| {
                Box::new(std::iter::once(Err(unreadable(&name_of(image), &cause))))
            })
        }
        _ => Box::new(std::iter::once(Ok(Frame { image: image.clone(), milliseconds: 0 }))),
    }
}

fn stored_frames<'i>(image: &'i Image, original: &'i Original) -> Result<Frames<'i>, Cause> {
    let bytes = &original.bytes[..];
    let failed = move |cause: Cause| unreadable(&name_of(image), &cause);
    let page = move |header: Result<Header, Cause>,
                     decode: &dyn Fn() -> Result<DynamicImage, Cause>| {
        let Header { size, orientation, profile, dpi, is_lossy, .. } = header.map_err(failed)?;
        check_size(&name_of(image), size)?;
        let mut pixels = decode().map_err(failed)?;
        pixels.apply_orientation(orientation);
        let profile = profile.map(Arc::from);
        let image = Image { profile, dpi, is_lossy, ..image.with_pixels(pixels) };
        Ok(Frame { image, milliseconds: 0 })
    };
    Ok(match original.format {
        None => Box::new(
            heic::pictures(bytes)?
                .into_iter()
                .map(move |item| page(heic::header(bytes, item), &|| heic::decode(bytes, item))),
        ),
        Some(ImageFormat::Tiff) => {
            let mut file = bytes.to_vec();
            Box::new(tiff::pages(bytes)?.into_iter().map(move |offset| {
                tiff::start_at(&mut file, offset);
                page(tiff::header(&file), &|| tiff::decode(&file))
            }))
        }
        Some(format) => Box::new(animation::decode(bytes, format)?.map(move |frame| {
            let frame = frame.map_err(|error| failed(error.into()))?;
            let (numerator, denominator) = frame.delay().numer_denom_ms();
            let mut pixels = DynamicImage::from(frame.into_buffer());
            pixels.apply_orientation(original.orientation);
            Ok(Frame { image: image.with_pixels(pixels), milliseconds: numerator / denominator })
        })),
    })
}

pub fn decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, ImageError> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_MEGAPIXELS * 1_000_000 * size_of::<[u16; 4]>() as u64);
    reader.limits(limits);
    reader.into_decoder()
}

fn unreadable(name: &Label, cause: &Cause) -> Fault {
    let is_unsupported = matches!(cause.downcast_ref(), Some(ImageError::Unsupported(_)))
        || matches!(cause.downcast_ref(), Some(::tiff::TiffError::UnsupportedError(_)))
        || matches!(cause.downcast_ref(), Some(heic_rs::Error::Unsupported(_)));
    let cause = Label::of_error(&**cause);
    if !is_unsupported {
        return damaged(name, cause);
    }
    fault!("image.unknown_format.unsupported", name, cause)
}

pub fn damaged(name: &Label, cause: impl MessageArgument) -> Fault {
    fault!("image.damaged", name, cause)
}
