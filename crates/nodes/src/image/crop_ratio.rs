use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fault, fields};

use super::canvas::Anchor;
use super::{Picture, codec, frames};

fields! {
    pub struct CropRatio {
        image: Image => ("Image", "图片"),
        ratio: String => ("Proportions", "比例").default("1:1")
            .help(("Width to height, such as 16:9.", "宽比高，例如 16:9。")),
        anchor: Anchor => ("Part to keep", "保留位置").default("center"),
    }
}

impl Node for CropRatio {
    type Output = Picture;

    fn about() -> About {
        About::new("image.crop_ratio", "Crop to a shape", "按比例裁剪图片")
            .description(
                "Cuts the largest square, or box of other proportions, out of a picture.",
                "从图片中裁出正方形或指定宽高比的最大区域。",
            )
            .keywords(
                "square, aspect ratio, proportions, widescreen, trim, photo, picture",
                "正方形, 方图, 宽高比, 长宽比, 裁成, 照片",
            )
            .example(
                ("make the photo square", "把照片裁成方的"),
                json!({ "image": "garden.jpg" }),
                json!({ "image": { "width": 360, "height": 360 } }),
            )
            .example(
                ("trim it to 16:9, keeping the top", "裁成 16:9，保留上面"),
                json!({ "image": "garden.jpg", "ratio": "16:9", "anchor": "top" }),
                json!({ "image": { "width": 480, "height": 270 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        let Self { image, ratio, anchor } = self;
        let ratio = parse(&ratio).ok_or_else(|| fault!("image.bad_ratio", ratio))?;
        frames::edit(&image, context, |image| {
            let (old_width, old_height) = image.size();
            let width = ((f64::from(old_height) * ratio).round() as u32).clamp(1, old_width);
            let height = ((f64::from(old_width) / ratio).round() as u32).clamp(1, old_height);
            if (width, height) == image.size() {
                return Ok(None);
            }
            let (x, y) = anchor.corner(old_width - width, old_height - height);
            Ok(Some(codec::pixels(image)?.crop_imm(x, y, width, height)))
        })
    }
}

fn parse(ratio: &str) -> Option<f64> {
    let sides = ratio.split_once([':', '：', '/', 'x', 'X', '×', '比']).unwrap_or((ratio, "1"));
    let side = |text: &str| text.trim().parse().ok().filter(|n: &f64| n.is_finite() && *n > 0.0);
    Some(side(sides.0)? / side(sides.1)?)
}
