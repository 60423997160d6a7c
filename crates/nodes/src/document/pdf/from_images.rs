use std::io::Cursor;

use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, choices, fields};
use turbojpeg::Colorspace;

use super::{Made, bind, check_size, finish, nothing_given};
use crate::image::codec::{self, Format};

choices! {
    pub enum Paper {
        A4 = ("a4", "A4", "A4"),
        Letter = ("letter", "US Letter", "美式信纸"),
        Picture = ("picture", "The picture's shape", "与图片形状相同"),
    }
}

fields! {
    pub struct FromImages {
        images: Vec<Image> => ("Images", "图片"),
        paper: Paper => ("Paper", "纸张").default("a4")
            .help(("A wide picture gets a landscape page.", "横向的图片会放在横向的页面上。")),
    }
}

impl Node for FromImages {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.from_images", "Make a PDF of images", "图片转 PDF")
            .description(
                "Puts pictures into one PDF, each on its own page.",
                "把多张图片做成一个 PDF，每张一页。",
            )
            .keywords(
                "convert, photos, pictures, scans, jpg to pdf, album",
                "图片转, 照片, 扫描件, 合成, 转成, 相册",
            )
            .example(
                ("turn the pictures in inbox into a PDF", "把 inbox 里的图片做成 PDF"),
                json!({ "images": "inbox" }),
                json!({ "pdf": { "page_count": 2 } }),
            )
            .example(
                ("put garden.jpg in a PDF on Letter paper", "用美式信纸把 garden.jpg 转成 PDF"),
                json!({ "images": ["garden.jpg"], "paper": "letter" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let first = self.images.first().ok_or_else(|| nothing_given("pictures"))?;
        let mut document = Document::with_version("1.7");
        let tree = document.new_object_id();
        let (mut pages, mut bytes) = (Vec::new(), 0);
        for image in &self.images {
            context.checkpoint()?;
            let jpeg = codec::encode(image, Format::Jpeg)?.to_vec();
            bytes += jpeg.len();
            check_size(bytes)?;
            let mut page = page(&mut document, image, jpeg, self.paper)?;
            page.set("Parent", tree);
            pages.push(document.add_object(page).into());
        }
        bind(&mut document, tree, pages, Dictionary::new());
        let name = first.source.as_ref().map(|path| path.with_extension("pdf"));
        Ok(Made { pdf: finish(document, name)? })
    }
}

/// A page that shows the picture as large as it fits. Lengths are in points.
fn page(
    pdf: &mut Document,
    image: &Image,
    jpeg: Vec<u8>,
    paper: Paper,
) -> Result<Dictionary, Fault> {
    const A4: (f32, f32) = (595.28, 841.89);
    let (width, height) = (image.width() as f32, image.height() as f32);
    let (short, long) = match paper {
        Paper::A4 => A4,
        Paper::Letter => (612.0, 792.0),
        Paper::Picture => (A4.1 * width.min(height) / width.max(height), A4.1),
    };
    let (across, down) = if width > height { (long, short) } else { (short, long) };
    let scale = (across / width).min(down / height);
    let (width, height) = (width * scale, height * scale);
    let (left, bottom) = ((across - width) / 2.0, (down - height) / 2.0);
    let turn = upright(&jpeg);
    let drawing = format!("q {width} 0 0 {height} {left} {bottom} cm {turn} cm /Picture Do Q");
    let picture = pdf.add_object(embedded(jpeg)?);
    Ok(dictionary! {
        "Type" => "Page",
        "MediaBox" => [0.0, 0.0, across, down].map(Object::from).to_vec(),
        "Resources" => dictionary! { "XObject" => dictionary! { "Picture" => picture } },
        "Contents" => pdf.add_object(Stream::new(Dictionary::new(), drawing.into_bytes())),
    })
}

fn embedded(jpeg: Vec<u8>) -> Result<Stream, Fault> {
    let header = turbojpeg::read_header(&jpeg).map_err(|error| {
        let message = format!("a picture can't be put in a PDF: {error}");
        Fault::new("pdf.bad_image", message, "Save it as PNG, and use that.")
    })?;
    let (space, range) = match header.colorspace {
        Colorspace::Gray => ("DeviceGray", vec![0, 1]),
        // JPEG files store these inverted.
        Colorspace::CMYK | Colorspace::YCCK => ("DeviceCMYK", [1, 0].repeat(4)),
        _ => ("DeviceRGB", [0, 1].repeat(3)),
    };
    let entries = dictionary! {
        "Type" => "XObject",
        "Subtype" => "Image",
        "Width" => header.width as i64,
        "Height" => header.height as i64,
        "ColorSpace" => space,
        "Decode" => range.into_iter().map(Object::Integer).collect::<Vec<_>>(),
        "BitsPerComponent" => 8,
        "Filter" => "DCTDecode",
    };
    Ok(Stream::new(entries, jpeg))
}

/// An untouched photo goes in as it is, and PDF viewers ignore its EXIF orientation. This is the
/// matrix that applies it.
fn upright(jpeg: &[u8]) -> &'static str {
    let exif = exif::Reader::new().read_from_container(&mut Cursor::new(jpeg)).ok();
    let field = exif.as_ref().and_then(|e| e.get_field(exif::Tag::Orientation, exif::In::PRIMARY));
    match field.and_then(|field| field.value.get_uint(0)) {
        Some(2) => "-1 0 0 1 1 0",
        Some(3) => "-1 0 0 -1 1 1",
        Some(4) => "1 0 0 -1 0 1",
        Some(5) => "0 -1 -1 0 1 1",
        Some(6) => "0 -1 1 0 0 1",
        Some(7) => "0 1 1 0 0 0",
        Some(8) => "0 1 -1 0 1 0",
        _ => "1 0 0 1 0 0",
    }
}
