use std::collections::{HashMap, HashSet};

use image::{DynamicImage, GrayImage, RgbImage};
use lopdf::{Document, Object, ObjectId, Stream};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fault, fields};
use tenon_messages::msg;
use tenon_resample::{SourceRect, resize};
use tenon_workflow::Label;
use turbojpeg::PixelFormat;

use super::overlay::View;
use super::{MAX_UNPACKED_BYTES, Made, cannot_save, open, source};
use crate::file::size;
use crate::image::{check_size, codec, resample};

/// Dots per inch and JPEG quality, from the usual to the least at which a scan stays legible.
const LEVELS: [(f32, u8); 4] = [(150.0, 70), (120.0, 60), (100.0, 45), (75.0, 35)];

fields! {
    pub struct Compress {
        pdf: Pdf => ("PDF", "PDF 文件"),
        max_size: Option<String> => ("Largest file size", "文件大小上限")
            .help((
                "Such as 2 MB. Its pictures get as coarse as that takes.",
                "例如 2 MB。为了不超过上限，会进一步降低图片的清晰度。",
            )),
    }
}

impl Node for Compress {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.compress", "Compress a PDF", "压缩 PDF")
            .description(
                "Makes a PDF's file smaller, mostly by compressing its pictures. Text stays sharp.",
                "减小 PDF 文件的体积，主要是压缩其中的图片，文字不受影响。",
            )
            .keywords(
                "shrink pdf, smaller pdf, too big to send, file size",
                "体积, 太大, 瘦身, 压小",
            )
            .example(
                ("make the PDF smaller", "把 PDF 压缩一下"),
                json!({ "pdf": "notice.pdf" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
            .example(
                ("get the PDF under 2 MB", "把 PDF 压到 2 MB 以内"),
                json!({ "pdf": "atlas.pdf", "max_size": "2 MB" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let limit = self.max_size.as_deref().map(size::bytes).transpose()?;
        let fits = |bytes: usize| limit.is_none_or(|limit| bytes as u64 <= limit);
        let mut document = open(&self.pdf)?;
        if limit.is_some() && fits(self.pdf.bytes.len()) {
            return Ok(Made { pdf: self.pdf });
        }
        // A picture is equal to another only once their profiles and masks are shared.
        while share_equal_streams(&mut document) {
            context.checkpoint()?;
        }
        document.compress();
        let mut smallest = self.pdf.bytes.len();
        for level in LEVELS {
            let bytes = saved(document.clone(), level, context)?;
            if bytes.len() < smallest && fits(bytes.len()) {
                return Ok(Made { pdf: Pdf { bytes: bytes.into(), ..self.pdf } });
            }
            if limit.is_none() {
                context.note("pdf.not_smaller", msg!("pdf.not_smaller"));
                return Ok(Made { pdf: self.pdf });
            }
            smallest = smallest.min(bytes.len());
        }
        let (name, kilobytes) = (source(&self.pdf).display(), smallest.div_ceil(1000));
        Err(fault!("pdf.cannot_fit", name, kilobytes))
    }
}

/// A merged file has one font or logo many times. Returns whether there was any such.
fn share_equal_streams(document: &mut Document) -> bool {
    document.prune_objects();
    let mut seen: HashMap<&[u8], Vec<(ObjectId, &Stream)>> = HashMap::new();
    let mut shared = HashMap::new();
    for (&id, object) in &document.objects {
        let Object::Stream(stream) = object else { continue };
        let alike = seen.entry(&stream.content).or_default();
        match alike.iter().find(|(_, other)| other.dict == stream.dict) {
            Some(&(first, _)) => drop(shared.insert(id, first)),
            None => alike.push((id, stream)),
        }
    }
    document.traverse_objects(|object| {
        if let Object::Reference(id) = object {
            *id = shared.get(id).copied().unwrap_or(*id);
        }
    });
    !shared.is_empty()
}

fn saved(
    mut document: Document,
    (dpi, quality): (f32, u8),
    context: &Context,
) -> Result<Vec<u8>, Fault> {
    // No picture shows larger than the largest page.
    let sides = document.page_iter().map(|page| View::of(&document, page, 0));
    let longest = sides.map(|view| view.width.max(view.height)).fold(1.0, f32::max);
    let side = (longest * dpi / 72.0).ceil() as u32;
    let streams =
        || document.objects.iter().filter_map(|(id, it)| Some((*id, it.as_stream().ok()?)));
    let mask = |(_, stream): (_, &Stream)| stream.dict.get(b"SMask").ok()?.as_reference().ok();
    let masks: HashSet<ObjectId> = streams().filter_map(mask).collect();
    let mut smaller = Vec::new();
    for (id, stream) in streams().filter(|(id, _)| !masks.contains(id)) {
        context.checkpoint()?;
        smaller.extend(recompressed(&document, stream, side, quality).map(|it| (id, it.into())));
    }
    document.objects.extend::<Vec<(_, Object)>>(smaller);
    let mut bytes = Vec::new();
    document.save_modern(&mut bytes).map_err(cannot_save)?;
    Ok(bytes)
}

/// The picture as a JPEG of at most `side` pixels, if that is clearly smaller.
fn recompressed(document: &Document, stream: &Stream, side: u32, quality: u8) -> Option<Stream> {
    let (pixels, was_lossy) = pixels(document, stream)?;
    let size = (pixels.width(), pixels.height());
    let scale = resample::scale_to_fit(size, (side, side));
    let pixels = if scale < 1.0 {
        resize(&pixels, SourceRect::Whole, resample::times(size, scale))
    } else {
        pixels
    };
    let jpeg = codec::bare_jpeg(&pixels, quality).ok()?;
    // JPEG blurs a drawing, which only a large gain is worth.
    let tenths = if was_lossy { 9 } else { 5 };
    let mut entries = stream.dict.clone();
    entries.remove(b"DecodeParms");
    entries.set("Filter", "DCTDecode");
    entries.set("Width", pixels.width());
    entries.set("Height", pixels.height());
    (10 * jpeg.len() < tenths * stream.content.len()).then(|| Stream::new(entries, jpeg))
}

/// The samples of a gray or RGB picture whose exact values don't matter, and whether it is a JPEG.
fn pixels(document: &Document, stream: &Stream) -> Option<(DynamicImage, bool)> {
    let get = |key: &str| stream.dict.get_deref(key.as_bytes(), document).ok();
    let number = |key| u32::try_from(get(key)?.as_i64().ok()?).ok().filter(|&it| it > 0);
    let is_keyed = get("Mask").is_some_and(|mask| mask.as_array().is_ok());
    let is_matted =
        get("SMask").and_then(|it| it.as_stream().ok()).is_some_and(|it| it.dict.has(b"Matte"));
    if get("Subtype")?.as_name().ok()? != b"Image"
        || number("BitsPerComponent")? != 8
        || is_keyed
        || is_matted
    {
        return None;
    }
    let (width, height) = (number("Width")?, number("Height")?);
    check_size(&Label::default(), (width, height)).ok()?;
    let format = format(document, get("ColorSpace")?)?;
    let filters = stream.filters().unwrap_or_default();
    let (samples, is_jpeg) = match filters.split_last() {
        Some((&b"DCTDecode", _)) if stream.dict.has(b"DecodeParms") => return None,
        Some((&b"DCTDecode", outer)) => {
            let jpeg = unwrapped(stream, outer)?;
            let header = turbojpeg::read_header(&jpeg).ok()?;
            if (header.width, header.height) != (width as usize, height as usize) {
                return None;
            }
            (turbojpeg::decompress(&jpeg, format).ok()?.pixels, true)
        }
        _ => (stream.get_plain_content_with_limit(MAX_UNPACKED_BYTES).ok()?, false),
    };
    if samples.len() != width as usize * height as usize * format.size() {
        return None;
    }
    let pixels = match format {
        PixelFormat::GRAY => GrayImage::from_raw(width, height, samples)?.into(),
        _ => RgbImage::from_raw(width, height, samples)?.into(),
    };
    Some((pixels, is_jpeg))
}

/// The stream's content once the `filters` around its last one are undone.
fn unwrapped(stream: &Stream, filters: &[&[u8]]) -> Option<Vec<u8>> {
    if filters.is_empty() {
        return Some(stream.content.clone());
    }
    let mut outer = stream.clone();
    outer.dict.set("Filter", Vec::from_iter(filters.iter().map(|it| Object::Name(it.to_vec()))));
    outer.decompressed_content_with_limit(MAX_UNPACKED_BYTES).ok()
}

fn format(document: &Document, colors: &Object) -> Option<PixelFormat> {
    let parts = colors.as_array().map_or(std::slice::from_ref(colors), Vec::as_slice);
    let channels = match parts.first()?.as_name().ok()? {
        b"DeviceGray" | b"CalGray" => 1,
        b"DeviceRGB" | b"CalRGB" => 3,
        b"ICCBased" => {
            let profile = document.dereference(parts.get(1)?).ok()?.1.as_stream().ok()?;
            profile.dict.get(b"N").and_then(Object::as_i64).ok()?
        }
        _ => return None,
    };
    match channels {
        1 => Some(PixelFormat::GRAY),
        3 => Some(PixelFormat::RGB),
        _ => None,
    }
}
