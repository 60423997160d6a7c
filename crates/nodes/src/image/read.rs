use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, fields};
use tenon_workflow::{Effect, NodeRole};

use super::{Picture, codec};
use crate::content;

fields! {
    pub struct Read {
        path: SourceFile => ("Image file", "图片文件"),
    }
}

impl Node for Read {
    type Output = Picture;

    fn about() -> About {
        About::new("image.read", "Read an image", "读取图片")
            .description(
                "Opens a JPEG, PNG, HEIC, WebP, GIF, BMP or TIFF picture, turned the right way up.",
                "打开 JPEG、PNG、HEIC、WebP、GIF、BMP 或 TIFF 图片，并按拍摄方向转正。",
            )
            .keywords("open, load, photo, picture", "打开, 载入, 加载, 照片, 图像")
            .effects(&[Effect::ReadsFiles])
            .role(NodeRole::Reader)
            .example(
                ("open the photo garden.jpg", "打开照片 garden.jpg"),
                json!({ "path": "garden.jpg" }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
            .example(
                ("load badge.png", "读取 badge.png"),
                json!({ "path": "badge.png" }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        let bytes = content::read(context.files, &self.path)?;
        Ok(Picture { image: codec::open(bytes, &self.path)? })
    }
}
