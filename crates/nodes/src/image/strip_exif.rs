use std::sync::Arc;

use image::ImageFormat;
use image::metadata::Orientation;
use img_parts::jpeg::{Jpeg, markers};
use img_parts::png::{Png, PngChunk};
use img_parts::{Bytes, ImageEXIF};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, ImageContent, Node, Original, fields};

use super::{Picture, codec, name_of};

fields! {
    pub struct StripExif {
        image: Image => ("Image", "图片")
            .help((
                "A JPEG or PNG loses no quality, and keeps only its color profile and which way is up.",
                "JPEG 和 PNG 的画质不受影响，只保留色彩配置和朝向信息。",
            )),
    }
}

impl Node for StripExif {
    type Output = Picture;

    fn about() -> About {
        About::new("image.strip_exif", "Remove a photo's EXIF data", "清除照片拍摄信息")
            .description(
                "Removes the place, date, camera and other hidden details from a photo.",
                "去掉照片里的位置、时间、相机等隐藏信息。",
            )
            .keywords(
                "privacy, GPS, location, metadata, anonymize, scrub, erase, picture, geotag, \
                 camera details",
                "隐私, 定位, 位置信息, 元数据, 抹掉, 脱敏, 拍摄信息",
            )
            .example(
                ("take the location out of the photo", "去掉照片里的定位"),
                json!({ "image": "harbor.jpg" }),
                json!({ "image": { "width": 48, "height": 32 } }),
            )
            .example(
                ("wipe its metadata", "清除它的元数据"),
                json!({ "image": "badge.png" }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
    }

    fn run(self, _: &Context) -> Result<Picture, Fault> {
        let image = self.image;
        // Pixels are saved without any metadata.
        let Some(original) = image.original() else { return Ok(Picture { image }) };
        let exif = orientation_only(original.orientation);
        let stripped = match original.format {
            ImageFormat::Jpeg => jpeg(&original.bytes, exif),
            ImageFormat::Png => png(&original.bytes, exif),
            ImageFormat::Gif | ImageFormat::Bmp => return Ok(Picture { image }),
            _ => {
                let pixels = codec::pixels(&image)?.into_owned();
                return Ok(Picture { image: image.with_pixels(pixels) });
            }
        };
        let bytes = stripped.map_err(|error| codec::damaged(&name_of(&image), &error))?.into();
        let content = ImageContent::Untouched(Arc::new(Original { bytes, ..*original }));
        Ok(Picture { image: Image { content, ..image } })
    }
}

/// EXIF data with that one tag, if the picture needs it to stand the right way up.
fn orientation_only(orientation: Orientation) -> Option<Bytes> {
    const HEADER: &[u8] = b"MM\0*\0\0\0\x08\0\x01";
    const ONE_SHORT_FOR_ORIENTATION: &[u8] = b"\x01\x12\0\x03\0\0\0\x01";
    let value = [0, orientation.to_exif(), 0, 0];
    (orientation != Orientation::NoTransforms)
        .then(|| [HEADER, ONE_SHORT_FOR_ORIENTATION, &value, &[0; 4]].concat().into())
}

fn jpeg(bytes: &[u8], exif: Option<Bytes>) -> img_parts::Result<Bytes> {
    let mut file = Jpeg::from_bytes(Bytes::copy_from_slice(codec::without_trailer(bytes)))?;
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

fn png(bytes: &[u8], exif: Option<Bytes>) -> img_parts::Result<Bytes> {
    const VISIBLE: &str =
        "IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT";
    let mut file = Png::from_bytes(Bytes::copy_from_slice(bytes))?;
    let chunks = file.chunks_mut();
    chunks.retain(|chunk| VISIBLE.split(' ').any(|kind| kind.as_bytes() == chunk.kind()));
    if let Some(exif) = exif {
        // After the header, since readers don't look for it behind the pixels.
        chunks.insert(1, PngChunk::new(*b"eXIf", exif));
    }
    Ok(file.encoder().bytes())
}
