//! TIFF as scanners and fax machines write it: with many pages, in black and white or as JPEG.

use std::io::{Cursor, Write};

use exif::{Context, Field, Value};
use flate2::write::ZlibEncoder;
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{ColorType as Pixel, DynamicImage, ImageFormat, RgbImage};
use tenon_engine::Image;
use tenon_messages::msg;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::encoder::{DirectoryEncoder, Rational, TiffEncoder, TiffKindStandard};
use tiff::tags::{CompressionMethod, PhotometricInterpretation as Space, Tag, Type};
use tiff::{ColorType, Directory, TiffResult};

use super::decode::{self, Header};
use super::{Cause, color, jpeg, metadata};

type Reader<'b> = Decoder<Cursor<&'b [u8]>>;
type Out<'o> = &'o mut Cursor<Vec<u8>>;

/// Where the directory of each page starts. Thumbnails are no pages.
pub fn pages(bytes: &[u8]) -> Result<Vec<u64>, Cause> {
    let (mut reader, mut offsets) = (Decoder::new(Cursor::new(bytes))?, Vec::new());
    loop {
        let kind = reader.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.unwrap_or(0);
        offsets.extend(reader.ifd_pointer().filter(|_| kind & 1 == 0).map(|pointer| pointer.0));
        if !reader.more_images() {
            return Ok(offsets);
        }
        reader.next_image()?;
    }
}

/// Makes one of [`pages`] the file's first, which is the only one that the `image` crate reads.
pub fn start_at(file: &mut [u8], offset: u64) {
    match file[..4] {
        [b'I', b'I', 42, 0] => file[4..8].copy_from_slice(&(offset as u32).to_le_bytes()),
        [b'M', b'M', 0, 42] => file[4..8].copy_from_slice(&(offset as u32).to_be_bytes()),
        [b'I', ..] => file[8..16].copy_from_slice(&offset.to_le_bytes()),
        _ => file[8..16].copy_from_slice(&offset.to_be_bytes()),
    }
}

pub fn header(bytes: &[u8]) -> Result<Header, Cause> {
    let mut reader = Decoder::new(Cursor::new(bytes))?;
    let (width, height) = reader.dimensions()?;
    let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| dpi(&mut reader, tag));
    // A fax has half as many lines as dots to the inch.
    let stretch = across.zip(down).map_or(1.0, |(across, down)| across / down);
    let stretch = if (1.5..=4.5).contains(&stretch) { stretch } else { 1.0 };
    let mut number = |tag| reader.find_tag_unsigned::<u16>(tag).ok().flatten();
    let orientation = number(Tag::Orientation).and_then(|it| Orientation::from_exif(it as u8));
    let is_lossy = number(Tag::Compression) == Some(CompressionMethod::ModernJPEG.to_u16());
    Ok(Header {
        size: (width, (f64::from(height) * stretch).round() as u32),
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        has_color: !matches!(reader.colortype()?, ColorType::Gray(_) | ColorType::GrayA(_)),
        profile: reader.get_tag_u8_vec(Tag::IccProfile).ok(),
        dpi: across.map(|dpi| dpi.round() as u16),
        is_lossy,
    })
}

fn dpi(reader: &mut Reader, tag: Tag) -> Option<f64> {
    let per_inch = match reader.find_tag_unsigned::<u16>(Tag::ResolutionUnit).ok()? {
        None | Some(2) => 1.0,
        Some(3) => 2.54,
        _ => return None,
    };
    let tiff::decoder::ifd::Value::Rational(dots, units) = reader.get_tag(tag).ok()? else {
        return None;
    };
    (dots > 0 && units > 0).then(|| f64::from(dots) / f64::from(units) * per_inch)
}

/// The first page, whose size has been checked.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, Cause> {
    let header = header(bytes)?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = header.size.0 as usize * header.size.1 as usize * 4 + (1 << 24);
    let mut reader = Decoder::new(Cursor::new(bytes))?.with_limits(limits);
    let (width, height) = reader.dimensions()?;
    let rgb = |samples| {
        RgbImage::from_raw(width, height, samples).ok_or_else(|| msg!("image.pixels_missing"))
    };
    let pixels: DynamicImage = match reader.colortype()? {
        ColorType::CMYK(8) => {
            let inks = color::ink_profile(header.profile.as_deref());
            rgb(color::from_cmyk(&samples(&mut reader)?, inks))?.into()
        }
        ColorType::YCbCr(8) => {
            let mut samples = samples(&mut reader)?;
            samples.as_chunks_mut::<3>().0.iter_mut().for_each(|pixel| *pixel = from_ycbcr(*pixel));
            rgb(samples)?.into()
        }
        _ => DynamicImage::from_decoder(decode::decoder(bytes, ImageFormat::Tiff)?)?,
    };
    Ok(match header.size.1 == height {
        true => pixels,
        false => pixels.resize_exact(width, header.size.1, FilterType::Nearest),
    })
}

fn samples(reader: &mut Reader) -> Result<Vec<u8>, Cause> {
    match reader.read_image()? {
        DecodingResult::U8(samples) => Ok(samples),
        _ => Err(msg!("image.not_8_bit").into()),
    }
}

fn from_ycbcr([y, blue, red]: [u8; 3]) -> [u8; 3] {
    let (y, blue, red) = (f32::from(y), f32::from(blue) - 128.0, f32::from(red) - 128.0);
    [y + 1.402 * red, y - 0.344_136 * blue - 0.714_136 * red, y + 1.772 * blue]
        .map(|shade| (shade + 0.5) as u8)
}

pub struct Writer<'o>(TiffEncoder<Out<'o>>);

impl<'o> Writer<'o> {
    pub fn new(out: Out<'o>) -> Result<Self, Cause> {
        Ok(Self(TiffEncoder::new(out)?))
    }

    /// Adds a page. With a `quality` it is stored as JPEG, unless it is black and white.
    pub fn add(
        &mut self,
        pixels: &DynamicImage,
        image: &Image,
        quality: Option<u8>,
    ) -> Result<(), Cause> {
        let strip = Strip::new(pixels, quality)?;
        let exif = image.exif.as_deref().and_then(metadata::parse_block);
        let fields = |context| {
            let all = exif.iter().flat_map(|exif| exif.fields());
            all.filter(|field| field.tag.context() == context).collect::<Vec<_>>()
        };
        let mut pointers = Vec::new();
        for (context, tag) in
            [(Context::Exif, Tag::ExifDirectory), (Context::Gps, Tag::GpsDirectory)]
        {
            let fields = fields(context);
            if !fields.is_empty() {
                let mut directory = self.0.extra_directory()?;
                write_fields(&mut directory, &fields)?;
                pointers.push((tag, directory.finish_with_offsets()?.offset));
            }
        }
        let mut page = self.0.image_directory()?;
        let start = u32::try_from(page.write_data(&strip.bytes[..])?)?;
        write_fields(&mut page, &fields(Context::Tiff))?;
        let layout = [
            (Tag::ImageWidth, pixels.width()),
            (Tag::ImageLength, pixels.height()),
            (Tag::RowsPerStrip, pixels.height()),
            (Tag::StripOffsets, start),
            (Tag::StripByteCounts, u32::try_from(strip.bytes.len())?),
        ];
        for (tag, value) in pointers.into_iter().chain(layout) {
            page.write_tag(tag, value)?;
        }
        for (tag, values) in &strip.tags {
            page.write_tag(*tag, &values[..])?;
        }
        if let Some(dpi) = image.dpi {
            page.write_tag(Tag::XResolution, Rational { n: dpi.into(), d: 1 })?;
            page.write_tag(Tag::YResolution, Rational { n: dpi.into(), d: 1 })?;
        }
        if let Some(profile) =
            color::profile(image).filter(|_| strip.has_color == image.has_color())
        {
            page.write_tag(Tag::IccProfile, profile)?;
        }
        Ok(page.finish()?)
    }
}

/// A page's packed pixels, and the tags that say how to read them.
struct Strip {
    bytes: Vec<u8>,
    has_color: bool,
    tags: Vec<(Tag, Vec<u16>)>,
}

impl Strip {
    fn new(pixels: &DynamicImage, quality: Option<u8>) -> Result<Self, Cause> {
        use CompressionMethod::{Deflate, ModernJPEG};
        let kind = pixels.color();
        if let Some(bits) = bilevel(pixels) {
            return Ok(Self::of(deflated(&bits)?, Deflate, Space::BlackIsZero, vec![1]));
        }
        if matches!(kind, Pixel::La8 | Pixel::La16) {
            return Self::new(&pixels.to_rgba8().into(), quality);
        }
        if let Some(quality) = quality.filter(|_| !kind.has_alpha()) {
            let bytes = jpeg::compress(pixels, quality)?;
            if !kind.has_color() {
                return Ok(Self::of(bytes, ModernJPEG, Space::BlackIsZero, vec![8]));
            }
            let mut strip = Self::of(bytes, ModernJPEG, Space::YCbCr, vec![8; 3]);
            let step = if quality < jpeg::FULL_COLOR_QUALITY { 2 } else { 1 };
            strip.tags.push((Tag::ChromaSubsampling, vec![step; 2]));
            return Ok(strip);
        }
        let channels = usize::from(kind.channel_count());
        let bits = kind.bits_per_pixel() / channels as u16;
        let space = if kind.has_color() { Space::RGB } else { Space::BlackIsZero };
        let mut strip =
            Self::of(deflated(pixels.as_bytes())?, Deflate, space, vec![bits; channels]);
        const STRAIGHT_ALPHA: u16 = 2;
        const FLOAT: u16 = 3;
        strip.tags.extend(kind.has_alpha().then(|| (Tag::ExtraSamples, vec![STRAIGHT_ALPHA])));
        strip.tags.extend((bits == 32).then(|| (Tag::SampleFormat, vec![FLOAT; channels])));
        Ok(strip)
    }

    /// `bits` has an entry for each channel.
    fn of(bytes: Vec<u8>, method: CompressionMethod, space: Space, bits: Vec<u16>) -> Self {
        let tags = vec![
            (Tag::Compression, vec![method.to_u16()]),
            (Tag::PhotometricInterpretation, vec![space.to_u16()]),
            (Tag::SamplesPerPixel, vec![bits.len() as u16]),
            (Tag::BitsPerSample, bits),
        ];
        Self { bytes, has_color: space != Space::BlackIsZero, tags }
    }
}

/// A bit for each pixel and 1 for white, if the picture has only black and white.
pub fn bilevel(pixels: &DynamicImage) -> Option<Vec<u8>> {
    let gray =
        pixels.as_luma8().filter(|gray| gray.iter().all(|shade| matches!(shade, 0 | 255)))?;
    let pack = |shades: &[u8]| {
        shades.iter().zip(0..).map(|(shade, bit)| shade & (0x80 >> bit)).sum::<u8>()
    };
    Some(gray.chunks(gray.width() as usize).flat_map(|row| row.chunks(8).map(pack)).collect())
}

pub fn deflated(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn write_fields(
    directory: &mut DirectoryEncoder<Out, TiffKindStandard>,
    fields: &[&Field],
) -> TiffResult<()> {
    let mut entries = Directory::empty();
    for field in fields {
        let (kind, bytes): (_, Vec<u8>) = match &field.value {
            Value::Ascii(parts) => (Type::ASCII, [parts.join(&0), vec![0]].concat()),
            Value::Byte(bytes) => (Type::BYTE, bytes.clone()),
            Value::Undefined(bytes, _) => (Type::UNDEFINED, bytes.clone()),
            Value::Short(all) => {
                (Type::SHORT, all.iter().flat_map(|it| it.to_ne_bytes()).collect())
            }
            Value::Rational(all) => {
                let parts = all.iter().flat_map(|it| [it.num, it.denom]);
                (Type::RATIONAL, parts.flat_map(u32::to_ne_bytes).collect())
            }
            Value::SRational(all) => {
                let parts = all.iter().flat_map(|it| [it.num, it.denom]);
                (Type::SRATIONAL, parts.flat_map(i32::to_ne_bytes).collect())
            }
            _ => continue,
        };
        let tag = Tag::from_u16_exhaustive(field.tag.number());
        entries.extend([(tag, directory.write_entry_bytes(kind, &bytes)?)]);
    }
    directory.extend_from(&entries);
    Ok(())
}
