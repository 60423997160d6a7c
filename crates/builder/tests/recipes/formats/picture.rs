use std::io::Cursor;

use exif::experimental::Writer;
use exif::{Field, In, Tag, Value};
use fast_qr::QRBuilder;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, RgbaImage};
use img_parts::{DynImage, ImageEXIF};
use quick_xml::escape::escape;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};
use turbojpeg::{PixelFormat, Subsamp};

use crate::Result;

pub fn make(description: &str, format: ImageFormat) -> Result<Vec<u8>> {
    if let Some(text) = description.strip_prefix("qr ") {
        return encode(qr_code(text)?, format);
    }
    if let Some(text) = description.strip_prefix("text ") {
        return encode(printed(text)?, format);
    }
    let (size, taken) = description.split_once(" taken ").unwrap_or((description, ""));
    let (width, height) = size.split_once('x').ok_or("a picture needs a size such as 800x400")?;
    let bytes = encode(gradient(width.parse()?, height.parse()?), format)?;
    if taken.is_empty() { Ok(bytes) } else { with_date(bytes, taken) }
}

fn gradient(width: u32, height: u32) -> RgbImage {
    let row: Vec<u8> = (0..width).flat_map(|x| [200, (x * 255 / width) as u8, 40]).collect();
    RgbImage::from_raw(width, height, row.repeat(height as usize)).unwrap()
}

fn qr_code(text: &str) -> Result<RgbImage> {
    const SCALE: u32 = 4;
    const MARGIN: u32 = 4;
    let code = QRBuilder::new(text).build().map_err(|_| "the text is too long for a QR code")?;
    let module =
        |at: u32| Some((at / SCALE).checked_sub(MARGIN)? as usize).filter(|it| *it < code.size);
    let side = (code.size as u32 + 2 * MARGIN) * SCALE;
    Ok(RgbImage::from_fn(side, side, |x, y| {
        let is_dark = module(x).zip(module(y)).is_some_and(|(x, y)| code[y][x].value());
        Rgb([if is_dark { 0 } else { 255 }; 3])
    }))
}

/// Black on white, as on a scan.
fn printed(text: &str) -> Result<RgbImage> {
    const WIDTH: u32 = 1000;
    const LINE_HEIGHT: u32 = 64;
    let height = (text.lines().count() as u32 + 1) * LINE_HEIGHT;
    let line = |(number, line): (u32, &str)| {
        format!(r#"<text x="40" y="{}">{}</text>"#, number * LINE_HEIGHT + 10, escape(line))
    };
    let lines: String = (1..).zip(text.lines()).map(line).collect();
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-size="40"
            font-family="Noto Sans CJK SC, WenQuanYi Micro Hei, DejaVu Sans, Arial">{lines}</svg>"#
    );
    let font = FontdbResolver::system();
    let resolvers = Resolvers { font: &font, ..Resolvers::default() };
    let drawing = Tree::from_str(&svg, &Options::default(), &resolvers)?;
    let mut canvas = Pixmap::new(WIDTH, height).unwrap();
    canvas.fill(Color::WHITE);
    resvg::render(&drawing, Transform::identity(), &mut canvas.as_mut());
    let pixels = RgbaImage::from_raw(WIDTH, height, canvas.take_demultiplied()).unwrap();
    Ok(DynamicImage::from(pixels).into_rgb8())
}

fn encode(pixels: RgbImage, format: ImageFormat) -> Result<Vec<u8>> {
    // The image crate's JPEG encoder is slow in a debug build.
    if format == ImageFormat::Jpeg {
        let (width, height) = (pixels.width() as usize, pixels.height() as usize);
        let (pixels, format) = (&pixels.as_raw()[..], PixelFormat::RGB);
        let image = turbojpeg::Image { pixels, width, pitch: 3 * width, height, format };
        return Ok(turbojpeg::compress(image, 95, Subsamp::None)?.to_vec());
    }
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(pixels).write_to(&mut bytes, format)?;
    Ok(bytes.into_inner())
}

fn with_date(bytes: Vec<u8>, day: &str) -> Result<Vec<u8>> {
    let value = Value::Ascii(vec![format!("{} 12:00:00", day.replace('-', ":")).into()]);
    let field = Field { tag: Tag::DateTimeOriginal, ifd_num: In::PRIMARY, value };
    let (mut writer, mut exif) = (Writer::new(), Cursor::new(Vec::new()));
    writer.push_field(&field);
    writer.write(&mut exif, false)?;
    let mut file = DynImage::from_bytes(bytes.into())?.ok_or("this format holds no date")?;
    file.set_exif(Some(exif.into_inner().into()));
    Ok(file.encoder().bytes().into())
}

/// Fails unless the picture is in the format that its name says.
pub fn describe(bytes: &[u8], format: ImageFormat, expected: &str) -> Result<String> {
    const SAMPLES: usize = 500;
    let pixels = image::load_from_memory_with_format(bytes, format)?.into_rgb8();
    let mut samples = pixels.pixels().step_by(pixels.pixels().len().div_ceil(SAMPLES));
    let is_gray = samples.all(|Rgb([r, g, b])| r.abs_diff(*g).max(g.abs_diff(*b)) <= 2);
    // What is drawn in black and white, such as a QR code, needn't be called gray.
    let is_drawn = pixels.get_pixel(0, 0).0 == [255; 3] && !expected.contains("gray");
    let color = if is_gray && !is_drawn { " gray" } else { "" };
    Ok(format!("{}x{}{color}", pixels.width(), pixels.height()))
}
