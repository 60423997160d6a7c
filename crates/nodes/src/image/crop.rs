use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fault, fields};

use super::canvas::Anchor;
use super::{Picture, codec, frames};
use crate::help;

fields! {
    pub struct Crop {
        image: Image => ("Image", "图片"),
        width: u32 => ("Width", "宽度").help(help::PIXELS).min(1),
        height: u32 => ("Height", "高度").help(help::PIXELS).min(1),
        x: Option<u32> => ("From the left", "距左边").help(help::PIXELS).min(0).asked_along(),
        y: Option<u32> => ("From the top", "距顶部").help(help::PIXELS).min(0).asked_along(),
        anchor: Option<Anchor> => ("Part to keep", "保留位置")
            .help((
                "Places the box when x and y don't. The center if none of them is given.",
                "没填“距左边”和“距顶部”时，按这里定位。都不填，就保留中间。",
            )),
    }
}

impl Node for Crop {
    type Output = Picture;

    fn about() -> About {
        About::new("image.crop", "Crop an image", "裁剪图片")
            .description("Cuts a rectangle out of a picture.", "从图片中裁出一个矩形区域。")
            .keywords(
                "crop a photo, crop a picture, cut out, trim, clip, region, area, box, photo, coordinates, rectangle",
                "裁切, 剪裁, 截取, 裁成, 区域, 照片, 坐标, 局部, 切掉, 矩形",
            )
            .example(
                ("trim the picture to 320 by 180", "把图片裁成 320×180"),
                json!({ "image": "garden.jpg", "width": 320, "height": 180 }),
                json!({ "image": { "width": 320, "height": 180 } }),
            )
            .example(
                ("cut out a 150x90 area starting at (35, 60)", "从 (35, 60) 开始截取 150x90 的区域"),
                json!({ "image": "garden.jpg", "width": 150, "height": 90, "x": 35, "y": 60 }),
                json!({ "image": { "width": 150, "height": 90 } }),
            )
            .example(
                ("keep only a 128 pixel square in the bottom right corner", "只保留右下角 128 像素见方的一块"),
                json!({ "image": "garden.jpg", "width": 128, "height": 128, "anchor": "bottom_right" }),
                json!({ "image": { "width": 128, "height": 128 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        let Self { image, width, height, x, y, anchor } = self;
        let anchor =
            anchor.unwrap_or(if x.or(y).is_some() { Anchor::TopLeft } else { Anchor::Center });
        frames::edit(&image, context, |image| {
            let (left, top) = anchor
                .corner(image.width().saturating_sub(width), image.height().saturating_sub(height));
            let (x, y) = (x.unwrap_or(left), y.unwrap_or(top));
            if x.saturating_add(width) > image.width() || y.saturating_add(height) > image.height()
            {
                return Err(fault!(
                    "image.crop_outside",
                    width,
                    height,
                    x,
                    y,
                    other_width = image.width(),
                    other_height = image.height()
                ));
            }
            Ok(Some(codec::pixels(image)?.crop_imm(x, y, width, height)))
        })
    }
}
