//! What a picture's file says besides its pixels.

use std::io::Cursor;
use std::sync::Arc;

use exif::experimental::Writer;
use exif::{Exif, Field, In, Reader, Tag, Value};
use image::ImageFormat;
use image::metadata::Orientation;
use img_parts::jpeg::{Jpeg, markers};
use img_parts::png::{Png, PngChunk};
use img_parts::webp::{CHUNK_XMP, WebP};
use img_parts::{Bytes, ImageEXIF};
use tenon_engine::{Context, Fault, Image, ImageContent, Original};
use tenon_messages::msg;

use super::decode::damaged;
use super::jpeg;
use crate::image::{frames, name_of};

/// The tags that an edit leaves true. Thumbnails, which would show what was cropped away, and
/// serial numbers are not among them.
const LASTING: [Tag; 26] = [
    Tag::DateTime,
    Tag::DateTimeOriginal,
    Tag::DateTimeDigitized,
    Tag::OffsetTime,
    Tag::OffsetTimeOriginal,
    Tag::OffsetTimeDigitized,
    Tag::SubSecTimeOriginal,
    Tag::SubSecTimeDigitized,
    Tag::Make,
    Tag::Model,
    Tag::LensMake,
    Tag::LensModel,
    Tag::Artist,
    Tag::Copyright,
    Tag::ImageDescription,
    Tag::ExifVersion,
    Tag::ExposureTime,
    Tag::ExposureProgram,
    Tag::ExposureBiasValue,
    Tag::FNumber,
    Tag::PhotographicSensitivity,
    Tag::MeteringMode,
    Tag::Flash,
    Tag::FocalLength,
    Tag::FocalLengthIn35mmFilm,
    Tag::WhiteBalance,
];

/// A file's EXIF data, without the tags that are damaged.
pub fn parse(file: &[u8]) -> Result<Exif, exif::Error> {
    const PREFIX: &[u8] = b"Exif\0\0";
    // Some programs start a WebP file's block as they do a JPEG file's.
    let is_webp = file.get(8..12) == Some(b"WEBP");
    let mut chunks = super::webp::chunks(file).take_while(|_| is_webp);
    let block = chunks.find_map(|(id, data)| data.strip_prefix(PREFIX).filter(|_| id == *b"EXIF"));
    Reader::new()
        .continue_on_error(true)
        .read_from_container(&mut Cursor::new(block.unwrap_or(file)))
        .or_else(|error| error.distill_partial_result(drop))
}

pub fn parse_block(block: &[u8]) -> Option<Exif> {
    Reader::new().read_raw(block.to_vec()).ok()
}

fn is_location(field: &Field) -> bool {
    field.tag.context() == exif::Context::Gps
}

/// The block for [`Image::exif`].
pub fn lasting(file: &[u8]) -> Option<Arc<[u8]>> {
    let exif = parse(file).ok()?;
    block(exif.fields().filter(|field| {
        field.ifd_num == In::PRIMARY
            && (LASTING.contains(&field.tag) || is_location(field))
            && !matches!(field.value, Value::Unknown(..))
    }))
}

/// `None` if there are no fields.
fn block<'f>(fields: impl Iterator<Item = &'f Field>) -> Option<Arc<[u8]>> {
    let (mut writer, mut out) = (Writer::new(), Cursor::new(Vec::new()));
    let mut seen = std::collections::HashSet::new();
    fields.filter(|field| seen.insert(field.tag)).for_each(|field| writer.push_field(field));
    writer.write(&mut out, false).ok()?;
    Some(out.into_inner().into())
}

const INCHES_PER_METRE: f64 = 39.3701;

pub fn dpi(file: &[u8], format: ImageFormat) -> Option<u16> {
    match format {
        ImageFormat::Jpeg => jpeg::dpi(file).or_else(|| {
            let exif = parse(file).ok()?;
            let field = |tag| exif.get_field(tag, In::PRIMARY).map(|field| &field.value);
            let is_inch = field(Tag::ResolutionUnit).is_none_or(|it| it.get_uint(0) == Some(2));
            let Value::Rational(dots) = field(Tag::XResolution)? else { return None };
            is_inch.then_some(dots.first()?.to_f64().round() as u16)
        }),
        ImageFormat::Png => {
            let density =
                png::Decoder::new(Cursor::new(file)).read_info().ok()?.info().pixel_dims?;
            let dpi = (f64::from(density.xppu) / INCHES_PER_METRE).round() as u16;
            (density.unit == png::Unit::Meter).then_some(dpi)
        }
        _ => None,
    }
}

/// `image` without its GPS position.
pub fn without_location(image: Image, context: &Context) -> Result<Image, Fault> {
    const IN_XMP: &[u8] = b"exif:GPS";
    let exif = image.exif.as_deref().and_then(parse_block);
    let fields = || exif.iter().flat_map(|exif| exif.fields());
    let is_in_xmp = |file: &Original| file.bytes.windows(IN_XMP.len()).any(|it| it == IN_XMP);
    if !fields().any(is_location) && !image.original().is_some_and(is_in_xmp) {
        return Ok(image);
    }
    if fields().any(|field| field.tag == Tag::GPSLatitude) {
        context.note("image.location_removed", msg!("image.location_removed"));
    }
    replaced(image, block(fields().filter(|field| !is_location(field))), context)
}

/// `image` with `exif` as its only hidden details. Where the format allows, no pixel is decoded.
pub fn replaced(image: Image, exif: Option<Arc<[u8]>>, context: &Context) -> Result<Image, Fault> {
    let image = Image { exif, ..image };
    let Some(original) = image.original() else { return Ok(image) };
    let exif = with_orientation(image.exif.as_deref(), original.orientation);
    let rewritten = match original.format {
        Some(ImageFormat::Jpeg) => in_jpeg(&original.bytes, exif),
        Some(ImageFormat::Png) => in_png(&original.bytes, exif),
        Some(ImageFormat::WebP) => in_webp(&original.bytes, exif),
        Some(ImageFormat::Tiff) => return frames::decoded(&image, context),
        // GIF and BMP have no such details, and HEIC is always encoded anew.
        _ => return Ok(image),
    };
    let bytes = rewritten.map_err(|error| damaged(&name_of(&image), error))?.into();
    let content = ImageContent::Untouched(Arc::new(Original { bytes, ..*original }));
    Ok(Image { content, ..image })
}

/// The block for pixels that are stored as they were, and may need turning.
fn with_orientation(exif: Option<&[u8]>, orientation: Orientation) -> Option<Bytes> {
    let value = Value::Short(vec![orientation.to_exif().into()]);
    let turn = Field { tag: Tag::Orientation, ifd_num: In::PRIMARY, value };
    let turn = (orientation != Orientation::NoTransforms).then_some(&turn);
    let exif = exif.and_then(parse_block);
    let fields = exif.iter().flat_map(|exif| exif.fields());
    block(fields.chain(turn)).map(|block| block.to_vec().into())
}

fn in_jpeg(bytes: &[u8], exif: Option<Bytes>) -> img_parts::Result<Bytes> {
    let mut file = Jpeg::from_bytes(Bytes::copy_from_slice(jpeg::without_trailer(bytes)))?;
    file.segments_mut().retain(|segment| match segment.marker() {
        markers::APP0 => segment.contents().starts_with(b"JFIF\0"),
        markers::APP2 => segment.contents().starts_with(b"ICC_PROFILE\0"),
        // It says how the colours are stored.
        markers::APP14 => segment.contents().starts_with(b"Adobe"),
        marker => !matches!(marker, markers::APP1..=markers::APP15 | markers::COM),
    });
    file.set_exif(exif);
    Ok(file.encoder().bytes())
}

fn in_png(bytes: &[u8], exif: Option<Bytes>) -> img_parts::Result<Bytes> {
    const VISIBLE: &str =
        "IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT";
    let mut file = Png::from_bytes(Bytes::copy_from_slice(bytes))?;
    file.chunks_mut()
        .retain(|chunk| VISIBLE.split(' ').any(|kind| kind.as_bytes() == chunk.kind()));
    file.set_exif(exif);
    Ok(file.encoder().bytes())
}

fn in_webp(bytes: &[u8], exif: Option<Bytes>) -> img_parts::Result<Bytes> {
    let mut file = WebP::from_bytes(Bytes::copy_from_slice(bytes))?;
    file.remove_chunks_by_id(CHUNK_XMP);
    file.set_exif(exif);
    Ok(file.encoder().bytes())
}

/// A PNG file that has no metadata yet, with the EXIF data and the density of `image`.
pub fn add_to_png(bytes: Vec<u8>, image: &Image) -> img_parts::Result<Vec<u8>> {
    if image.exif.is_none() && image.dpi.is_none() {
        return Ok(bytes);
    }
    let mut file = Png::from_bytes(bytes.into())?;
    file.set_exif(image.exif.as_ref().map(|exif| exif.to_vec().into()));
    if let Some(dpi) = image.dpi {
        let per_metre = ((f64::from(dpi) * INCHES_PER_METRE).round() as u32).to_be_bytes();
        let density = [&per_metre[..], &per_metre, &[png::Unit::Meter as u8]].concat();
        file.chunks_mut().insert(1, PngChunk::new(*b"pHYs", density.into()));
    }
    Ok(file.encoder().bytes().into())
}
