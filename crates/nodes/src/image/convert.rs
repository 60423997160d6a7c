use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::Picture;
use super::codec::Format;

fields! {
    pub struct Convert {
        image: Image => ("Image", "图片"),
        format: Format => ("Format", "格式")
            .help((
                "Saving applies it, unless the file's name has another extension.",
                "保存时生效；如果文件名写了别的扩展名，以文件名为准。",
            )),
    }
}

impl Node for Convert {
    type Output = Picture;

    fn about() -> About {
        About::new("image.convert", "Change an image's format", "转换图片格式")
            .description("Chooses the format that a picture is saved in.", "指定图片保存时的格式。")
            .keywords("file type, turn into, jpg, jpeg, png, webp", "转成, 转为, 改格式, 文件类型")
            .example(
                ("turn the photo into a PNG", "把照片转成 PNG"),
                json!({ "image": "garden.jpg", "format": "png" }),
                json!({ "image": { "color": true } }),
            )
            .example(
                ("make it a WebP", "改成 WebP 格式"),
                json!({ "image": "badge.png", "format": "webp" }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
    }

    fn run(self, _: &Context) -> Result<Picture, Fault> {
        Ok(Picture { image: Image { format: Some(self.format.into()), ..self.image } })
    }
}
