use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::Picture;

fields! {
    pub struct Compress {
        image: Image => ("Image", "图片"),
        quality: u32 => ("Quality", "质量").min(1).max(100).default(70)
            .help(("Lower gives a smaller file.", "数值越低，文件越小。")),
    }
}

impl Node for Compress {
    type Output = Picture;

    fn about() -> About {
        About::new("image.compress", "Compress an image", "压缩图片")
            .description(
                "Makes a picture's file smaller, at the same width and height.",
                "减小图片的文件体积，宽高不变。",
            )
            .keywords(
                "file size, quality, optimize, lighter, reduce, space, photo, picture, \
                 too heavy, upload limit",
                "体积, 质量, 画质, 优化, 瘦身, 省空间, 照片, 太大, 压小, 压到",
            )
            .example(
                ("make the picture take less space", "让图片少占点空间"),
                json!({ "image": "badge.png" }),
                json!({ "image": { "width": 96, "quality": 70 } }),
            )
            .example(
                ("compress it at quality 55", "按质量 55 压缩"),
                json!({ "image": "garden.jpg", "quality": 55 }),
                json!({ "image": { "width": 480, "quality": 55 } }),
            )
    }

    fn run(self, _: &Context) -> Result<Picture, Fault> {
        Ok(Picture { image: Image { quality: self.quality.try_into().ok(), ..self.image } })
    }
}
