use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, choices, fault, fields};

use super::{Picture, codec, frames};

fields! {
    pub struct Rotate {
        image: Image => ("Image", "图片"),
        degrees: i64 => ("Degrees", "角度").default(90)
            .help(("90, 180 or 270.", "填 90、180 或 270。")),
        direction: Spin => ("Direction", "方向").default("clockwise"),
    }

    pub struct Flip {
        image: Image => ("Image", "图片"),
        direction: Axis => ("Direction", "方向").default("horizontal"),
    }
}

choices! {
    pub enum Spin {
        Clockwise = ("clockwise", "Clockwise", "顺时针"),
        Counterclockwise = ("counterclockwise", "Counterclockwise", "逆时针"),
    }

    pub enum Axis {
        Horizontal = ("horizontal", "Left to right", "水平"),
        Vertical = ("vertical", "Top to bottom", "垂直"),
    }
}

impl Node for Rotate {
    type Output = Picture;

    fn about() -> About {
        About::new("image.rotate", "Rotate an image", "旋转图片")
            .description("Turns a picture by quarter turns.", "把图片旋转 90 度的整数倍。")
            .keywords(
                "turn, spin, sideways, clockwise, counterclockwise, degrees, photo, picture, \
                 upside down, tilted, straighten",
                "转动, 顺时针, 逆时针, 向左转, 向右转, 角度, 照片, 转正, 摆正, 倒过来",
            )
            .example(
                ("spin it round by 180 degrees", "把它转 180 度"),
                json!({ "image": "garden.jpg", "degrees": 180 }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
            .example(
                ("turn the photo to the left", "照片向左转一下"),
                json!({ "image": "garden.jpg", "direction": "counterclockwise" }),
                json!({ "image": { "width": 360, "height": 480 } }),
            )
            .example(
                ("rotate 270° clockwise", "顺时针旋转 270°"),
                json!({ "image": "garden.jpg", "degrees": 270, "direction": "clockwise" }),
                json!({ "image": { "width": 360, "height": 480 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        let Self { image, degrees, direction } = self;
        let clockwise = if direction == Spin::Clockwise { degrees } else { -degrees };
        frames::edit(&image, context, |image| match clockwise.rem_euclid(360) {
            0 => Ok(None),
            90 => Ok(Some(codec::pixels(image)?.rotate90())),
            180 => Ok(Some(codec::pixels(image)?.rotate180())),
            270 => Ok(Some(codec::pixels(image)?.rotate270())),
            _ => Err(fault!("image.bad_angle", degrees)),
        })
    }
}

impl Node for Flip {
    type Output = Picture;

    fn about() -> About {
        About::new("image.flip", "Flip an image", "翻转图片")
            .description("Makes the mirror image of a picture.", "把图片做成镜像。")
            .keywords(
                "mirror, reflect, reverse, horizontal, vertical, photo, picture, left to right",
                "镜像, 水平翻转, 垂直翻转, 左右, 上下, 照片, 对调, 反过来",
            )
            .example(
                ("mirror the photo left to right", "把照片左右镜像"),
                json!({ "image": "garden.jpg", "direction": "horizontal" }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
            .example(
                ("flip it top to bottom", "上下翻转一下"),
                json!({ "image": "badge.png", "direction": "vertical" }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        frames::edit(&self.image, context, |image| {
            Ok(Some(match self.direction {
                Axis::Horizontal => codec::pixels(image)?.fliph(),
                Axis::Vertical => codec::pixels(image)?.flipv(),
            }))
        })
    }
}
