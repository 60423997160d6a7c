use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::Picture;
use crate::file::size;

fields! {
    pub struct Compress {
        image: Image => ("Image", "图片"),
        quality: u32 => ("Quality", "质量").min(1).max(100).default(70)
            .help(("Lower gives a smaller file.", "数值越低，文件越小。")),
        max_size: Option<String> => ("Largest file size", "文件大小上限")
            .help((
                "Such as 150 KB, instead of a quality. The picture gets the best quality that fits, and fewer pixels if it must.",
                "例如 150 KB。填了这里就不看“质量”：在上限内取最好的画质，必要时缩小尺寸。",
            )),
    }
}

impl Node for Compress {
    type Output = Picture;

    fn about() -> About {
        About::new("image.compress", "Compress an image", "压缩图片")
            .description(
                "Makes a picture's file smaller, by a quality or to fit a file size.",
                "按质量减小图片的文件体积，或压到指定大小以内。",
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
            .example(
                ("get it under 20 KB", "压到 20 KB 以内"),
                json!({ "image": "garden.jpg", "max_size": "20 KB" }),
                json!({ "image": { "max_size": 20_000 } }),
            )
    }

    fn run(self, _: &Context) -> Result<Picture, Fault> {
        let max_bytes = self.max_size.as_deref().map(size::bytes).transpose()?;
        let quality = self.quality.try_into().ok().filter(|_| max_bytes.is_none());
        let max_bytes = max_bytes.or(self.image.max_bytes);
        Ok(Picture { image: Image { quality, max_bytes, is_edited: true, ..self.image } })
    }
}
