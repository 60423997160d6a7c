//! Puts a picture into a PDF. A photo's JPEG file goes in as it is, and a drawing loses nothing.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use image::DynamicImage;
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};
use tenon_engine::{Context, Fault, Image, fault};
use turbojpeg::Colorspace;

use super::check_size;
use super::overlay::packed;
use crate::image::codec::{self, Format, color, metadata};
use crate::image::{canvas, size_limit};

#[derive(Default)]
pub struct Pictures {
    /// Many photos share one profile.
    profiles: HashMap<Arc<[u8]>, ObjectId>,
    bytes: usize,
}

pub struct Embedded {
    pub id: ObjectId,
    /// The matrix that turns it the right way up within the unit square.
    pub turn: &'static str,
}

struct Samples {
    bytes: Vec<u8>,
    size: (usize, usize),
    channels: usize,
    entries: Dictionary,
}

impl Pictures {
    /// `image` has one frame.
    pub fn add(
        &mut self,
        document: &mut Document,
        image: &Image,
        context: &Context,
    ) -> Result<Embedded, Fault> {
        let is_photo = image.is_lossy || image.quality.is_some() || image.max_bytes.is_some();
        let (samples, turn) =
            if is_photo { photo(image, context)? } else { (exact(image)?, UPRIGHT) };
        let Samples { bytes, size: (width, height), channels, mut entries } = samples;
        self.bytes += bytes.len();
        check_size(self.bytes)?;
        let (device, space) = match channels {
            1 => ("DeviceGray", b"GRAY"),
            4 => ("DeviceCMYK", b"CMYK"),
            _ => ("DeviceRGB", b"RGB "),
        };
        let colors: Object =
            match image.profile.clone().filter(|profile| color::is_for(profile, space)) {
                None => device.into(),
                Some(profile) => {
                    let entries = dictionary! { "N" => channels as i64, "Alternate" => device };
                    let id = self.profiles.entry(profile).or_insert_with_key(|profile| {
                        document.add_object(packed(entries, profile.to_vec()))
                    });
                    vec![Object::from("ICCBased"), (*id).into()].into()
                }
            };
        entries.extend(&dictionary! {
            "Type" => "XObject",
            "Subtype" => "Image",
            "Width" => width as i64,
            "Height" => height as i64,
            "ColorSpace" => colors,
        });
        Ok(Embedded { id: document.add_object(Stream::new(entries, bytes)), turn })
    }
}

const UPRIGHT: &str = "1 0 0 1 0 0";

fn photo(image: &Image, context: &Context) -> Result<(Samples, &'static str), Fault> {
    // Whoever gets the PDF could take the file out again, with its location.
    let bare = metadata::replaced(image.clone(), None, context)?;
    let bytes = match bare.max_bytes {
        Some(limit) => size_limit::encode(&bare, Format::Jpeg, limit, context)?,
        None => codec::encode(&bare, Format::Jpeg, context)?.into_owned(),
    };
    let header = turbojpeg::read_header(&bytes).map_err(refused)?;
    let mut entries = dictionary! { "BitsPerComponent" => 8, "Filter" => "DCTDecode" };
    let channels = match header.colorspace {
        Colorspace::Gray => 1,
        Colorspace::CMYK | Colorspace::YCCK => {
            // JPEG files store these inverted.
            entries.set("Decode", [1, 0, 1, 0, 1, 0, 1, 0].map(Object::Integer).to_vec());
            4
        }
        _ => 3,
    };
    let turn = upright(&bytes);
    Ok((Samples { bytes, size: (header.width, header.height), channels, entries }, turn))
}

fn exact(image: &Image) -> Result<Samples, Fault> {
    let pixels = match codec::pixels(image)?.into_owned() {
        plain @ (DynamicImage::ImageRgb8(_) | DynamicImage::ImageLuma8(_)) => plain,
        other => {
            canvas::finish(canvas::flattened(other.into_rgba8(), canvas::WHITE), image.has_color())
        }
    };
    let bits = codec::bilevel(&pixels);
    let depth = if bits.is_some() { 1 } else { 8 };
    Ok(Samples {
        bytes: codec::deflated(bits.as_deref().unwrap_or(pixels.as_bytes())).map_err(refused)?,
        size: (pixels.width() as usize, pixels.height() as usize),
        channels: pixels.color().channel_count().into(),
        entries: dictionary! { "BitsPerComponent" => depth, "Filter" => "FlateDecode" },
    })
}

/// PDF viewers ignore a photo's EXIF orientation. This is the matrix that applies it.
fn upright(jpeg: &[u8]) -> &'static str {
    let exif = metadata::parse(jpeg).ok();
    let field = exif.as_ref().and_then(|e| e.get_field(exif::Tag::Orientation, exif::In::PRIMARY));
    match field.and_then(|field| field.value.get_uint(0)) {
        Some(2) => "-1 0 0 1 1 0",
        Some(3) => "-1 0 0 -1 1 1",
        Some(4) => "1 0 0 -1 0 1",
        Some(5) => "0 -1 -1 0 1 1",
        Some(6) => "0 -1 1 0 0 1",
        Some(7) => "0 1 1 0 0 0",
        Some(8) => "0 1 -1 0 1 0",
        _ => UPRIGHT,
    }
}

fn refused(error: impl Display) -> Fault {
    fault!("pdf.bad_image", error)
}
