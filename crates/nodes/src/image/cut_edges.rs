use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fault, fields};

use super::{Picture, codec, frames};
use crate::help;

fields! {
    pub struct CutEdges {
        image: Image => ("Image", "图片"),
        each_side: Option<u32> => ("Off each side", "每边裁掉").min(0)
            .help(("In pixels, for the sides that have no number of their own.", "单位是像素，用于没有单独填写的边。")),
        top: Option<u32> => ("Off the top", "顶部裁掉").help(help::PIXELS).min(0),
        bottom: Option<u32> => ("Off the bottom", "底部裁掉").help(help::PIXELS).min(0),
        left: Option<u32> => ("Off the left", "左边裁掉").help(help::PIXELS).min(0),
        right: Option<u32> => ("Off the right", "右边裁掉").help(help::PIXELS).min(0),
    }
}

impl Node for CutEdges {
    type Output = Picture;

    fn about() -> About {
        About::new("image.cut_edges", "Cut off edges", "裁掉边缘")
            .description(
                "Takes so many pixels off the sides of a picture.",
                "从图片的各边裁掉指定的像素。",
            )
            .keywords(
                "shave, chop off, remove a strip, margins, edge, bar",
                "去边, 黑边, 白边, 边缘, 一条",
            )
            .needs_one_of(&["each_side", "top", "bottom", "left", "right"])
            .example(
                ("take 10 pixels off all round", "四周各裁掉 10 像素"),
                json!({ "image": "garden.jpg", "each_side": 10 }),
                json!({ "image": { "width": 460, "height": 340 } }),
            )
            .example(
                (
                    "remove 30 pixels at the bottom and 5 on the left",
                    "底部去掉 30 像素，左边去掉 5 像素",
                ),
                json!({ "image": "garden.jpg", "bottom": 30, "left": 5 }),
                json!({ "image": { "width": 475, "height": 330 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        let [top, bottom, left, right] = [self.top, self.bottom, self.left, self.right]
            .map(|side| side.or(self.each_side).unwrap_or(0));
        frames::edit(&self.image, context, |image| {
            let (width, height) = (image.width(), image.height());
            let kept_width = width.saturating_sub(left).saturating_sub(right);
            let kept_height = height.saturating_sub(top).saturating_sub(bottom);
            if kept_width == 0 || kept_height == 0 {
                return Err(fault!("image.nothing_left", width, height));
            }
            Ok(Some(codec::pixels(image)?.crop_imm(left, top, kept_width, kept_height)))
        })
    }
}
