use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::{Picture, canvas, codec, frames};

fields! {
    pub struct Flatten {
        image: Image => ("Image", "图片"),
        background: String => ("Background", "背景色").default("white")
            .known_values(canvas::COLOR_NAMES)
            .help((
                "A name such as white, or a code such as #1E90FF.",
                "填颜色名（如“白色”）或色号（如 #1E90FF）。",
            )),
    }
}

impl Node for Flatten {
    type Output = Picture;

    fn about() -> About {
        About::new("image.flatten", "Fill in transparency", "填充透明背景")
            .description(
                "Puts a solid color behind the transparent parts of a picture.",
                "给图片的透明部分垫上纯色背景。",
            )
            .keywords(
                "transparent, alpha, opaque, white background, see-through, picture, \
                 transparency, solid color",
                "透明, 白底, 底色, 背景色, 去除透明, 不透明, 纯色, 垫底",
            )
            .example(
                ("get rid of the transparency", "去掉透明背景"),
                json!({ "image": "badge.png" }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
            .example(
                ("make the see-through parts #F5F0E6", "透明的地方填成 #F5F0E6"),
                json!({ "image": "badge.png", "background": "#F5F0E6" }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        let background = canvas::color(&self.background)?;
        frames::edit(&self.image, context, |image| {
            let pixels = codec::pixels(image)?;
            let flat = || canvas::finish(canvas::flattened(pixels.to_rgba8(), background), true);
            Ok(pixels.has_alpha().then(flat))
        })
    }
}
