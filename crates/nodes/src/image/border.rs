use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::canvas::{self, COLOR_HELP, COLOR_NAMES};
use super::{Picture, codec, frames};

fields! {
    pub struct Border {
        image: Image => ("Image", "图片"),
        thickness: u32 => ("Thickness", "粗细").min(1).default(10)
            .help(("In pixels, added on each side.", "单位是像素，四边各加这么宽。")),
        color: String => ("Color", "颜色").help(COLOR_HELP).default("white")
            .known_values(COLOR_NAMES),
    }
}

impl Node for Border {
    type Output = Picture;

    fn about() -> About {
        About::new("image.border", "Add a border", "添加边框")
            .description("Puts a frame of one color around a picture.", "在图片四周加上纯色边框。")
            .keywords(
                "frame, margin, edge, outline, mat, photo, picture, surround",
                "边框, 白边, 留白, 描边, 相框, 照片, 四周, 外框, 黑边, 镶边",
            )
            .example(
                ("give the photo a border of 24 pixels", "给照片加 24 像素的边"),
                json!({ "image": "garden.jpg", "thickness": 24 }),
                json!({ "image": { "width": 528, "height": 408 } }),
            )
            .example(
                ("frame it in #333333", "加上 #333333 颜色的边框"),
                json!({ "image": "badge.png", "color": "#333333" }),
                json!({ "image": { "width": 116, "height": 116 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        let (thickness, color) = (self.thickness, canvas::color(&self.color)?);
        let grown = |side: u32| side.saturating_add(thickness.saturating_mul(2));
        frames::edit(&self.image, context, |image| {
            let mut framed = canvas::filled((grown(image.width()), grown(image.height())), color)?;
            let pixels = codec::pixels(image)?.into_owned().into_rgba8();
            // Replaced, not drawn over: the frame's colour must not show through clear pixels.
            image::imageops::replace(&mut framed, &pixels, thickness.into(), thickness.into());
            Ok(Some(canvas::finish(framed, true)))
        })
    }
}
