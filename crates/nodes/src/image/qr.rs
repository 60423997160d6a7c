use std::path::Path;

use fast_qr::{ECL, QRBuilder};
use image::{GrayImage, Luma};
use rqrr::PreparedImage;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fault, fields};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::{Picture, canvas, codec, name_of, resample};
use crate::content;
use crate::help;

/// What the largest code holds at the medium level of error correction.
const MAX_BYTES: usize = 2331;
/// The blank edge that scanners need, in modules.
const QUIET_ZONE: usize = 4;

fields! {
    pub struct Create {
        text: String => ("Text or link", "文字或链接")
            .help((
                "Up to 2,331 letters, or 777 Chinese characters.",
                "最多 2,331 个字母或 777 个汉字。",
            )),
        size: u32 => ("Size", "边长").help(help::PIXELS).min(32).max(8000).default(512),
    }

    pub struct Read {
        image: Image => ("Image", "图片"),
    }

    pub struct Scanned {
        text: String => ("Text", "内容").help(("Of the topmost code.", "最上面那个二维码的内容。")),
        texts: Vec<String> => ("All codes", "全部内容"),
    }
}

impl Node for Create {
    type Output = Picture;

    fn about() -> About {
        About::new("qr.create", "Make a QR code", "生成二维码")
            .description(
                "Turns a text or link into a QR code picture.",
                "把文字或链接做成二维码图片。",
            )
            .keywords(
                "qrcode, barcode, generate, encode, scannable, link",
                "二维码, 制作, 扫码, 链接, 网址",
            )
            .example(
                (
                    "a QR code for https://example.com/menu",
                    "给 https://example.com/menu 做个二维码",
                ),
                json!({ "text": "https://example.com/menu" }),
                json!({ "image": { "width": 512, "height": 512 } }),
            )
            .example(
                (
                    "encode \"Shelf B7\" as a QR code of 240 pixels",
                    "把“Shelf B7”生成 240 像素的二维码",
                ),
                json!({ "text": "Shelf B7", "size": 240 }),
                json!({ "image": { "width": 240, "height": 240 } }),
            )
    }

    fn run(self, _: &Context) -> Result<Picture, Fault> {
        let bad_text = |why: Label| fault!("qr.bad_text", why, limit = MAX_BYTES);
        match self.text.len() {
            0 => return Err(bad_text(msg!("image.empty"))),
            1..=MAX_BYTES => {}
            _ => return Err(bad_text(msg!("image.too_long"))),
        }
        let code = QRBuilder::new(self.text).ecl(ECL::M).build();
        let code = code.map_err(|_| bad_text(msg!("image.too_long")))?;
        let (size, modules) = (self.size as usize, code.size + 2 * QUIET_ZONE);
        // A whole number of pixels for each module keeps the edges sharp.
        let scale = size / modules;
        if scale < 2 {
            return Err(fault!("qr.too_small", size, modules = 2 * modules));
        }
        let edge = (size - code.size * scale) / 2;
        let module = |at: u32| {
            let module = (at as usize).checked_sub(edge)? / scale;
            (module < code.size).then_some(module)
        };
        let pixels = GrayImage::from_fn(self.size, self.size, |x, y| {
            let is_dark = module(x).zip(module(y)).is_some_and(|(x, y)| code[y][x].value());
            Luma([if is_dark { 0 } else { 255 }])
        });
        Ok(Picture { image: Image::new(pixels.into()) })
    }
}

impl Node for Read {
    type Output = Scanned;

    fn about() -> About {
        About::new("qr.read", "Read a QR code", "识别二维码")
            .description("Gives the text of the QR codes in a picture.", "读出图片中二维码的内容。")
            .keywords(
                "qrcode, scan, decode, recognize, link, picture",
                "二维码, 扫码, 扫描, 解析, 解码",
            )
            .example(
                ("scan the code in the picture", "扫一下图里的二维码"),
                json!({ "image": "ticket.png" }),
                json!({ "text": "Seat 14C" }),
            )
            .example(
                ("list what all its QR codes say", "列出里面所有二维码的内容"),
                json!({ "image": "ticket.png" }),
                json!({ "texts": ["Seat 14C"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Scanned, Fault> {
        let mut texts = Vec::new();
        for frame in codec::frames(&self.image) {
            let mut found = codes(&frame?.image, context)?;
            // An animation shows one code in frame after frame.
            found.retain(|text| self.image.plays.is_none() || !texts.contains(text));
            texts.extend(found);
        }
        if let Some(text) = texts.first().cloned() {
            return Ok(Scanned { text, texts });
        }
        Err(fault!("qr.not_found", name = name_of(&self.image)))
    }
}

fn codes(image: &Image, context: &Context) -> Result<Vec<String>, Fault> {
    // A small code needs many pixels, and a large one in a grainy photo reads better with few.
    const LONGEST_SIDES: [u32; 3] = [4000, 1500, 600];
    let size = image.size();
    let mut scales =
        Vec::from(LONGEST_SIDES.map(|side| resample::scale_to_fit(size, (side, side)).min(1.0)));
    scales.dedup();
    for scale in scales {
        context.checkpoint()?;
        let texts = scan(image, resample::times(size, scale))?;
        if !texts.is_empty() {
            return Ok(texts);
        }
    }
    Ok(Vec::new())
}

/// What the codes say, from the top down.
fn scan(image: &Image, (width, height): (u32, u32)) -> Result<Vec<String>, Fault> {
    let pixels = resample::scaled(image, (width, height))?.into_rgba8();
    let gray = canvas::finish(canvas::flattened(pixels, canvas::WHITE), false);
    let (gray, width, height) = (gray.as_bytes(), width as usize, height as usize);
    let mut prepared =
        PreparedImage::prepare_from_greyscale(width, height, |x, y| gray[y * width + x]);
    let mut grids = prepared.detect_grids();
    grids.sort_by_key(|grid| (grid.bounds[0].y, grid.bounds[0].x));
    let path = image.source.as_deref().unwrap_or(Path::new("image"));
    let mut texts = Vec::new();
    for grid in grids {
        let mut bytes = Vec::new();
        if grid.decode_to(&mut bytes).is_ok() {
            texts.push(content::decode(&bytes, None, path)?.into_owned());
        }
    }
    Ok(texts)
}
