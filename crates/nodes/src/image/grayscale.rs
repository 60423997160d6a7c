use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::{Picture, codec, frames};

fields! {
    pub struct Grayscale {
        image: Image => ("Image", "图片"),
    }
}

impl Node for Grayscale {
    type Output = Picture;

    fn about() -> About {
        About::new("image.grayscale", "Make an image gray", "图片转灰度")
            .description(
                "Turns a picture's colors into shades of gray.",
                "把彩色图片变成黑白灰度图。",
            )
            .keywords(
                "black and white, grey, greyscale, monochrome, desaturate, photo, picture, \
                 colorless, gray",
                "黑白, 灰色, 去色, 单色, 照片, 褪色",
            )
            .example(
                ("make the photo black and white", "把照片变成黑白的"),
                json!({ "image": "garden.jpg" }),
                json!({ "image": { "color": false } }),
            )
            .example(
                ("take the color out of it", "去掉颜色"),
                json!({ "image": "badge.png" }),
                json!({ "image": { "color": false } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        frames::edit(&self.image, context, |image| Ok(Some(codec::pixels(image)?.grayscale())))
    }
}
