use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::{Picture, canvas, codec, frames};
use crate::help::Help;

const CHANGE_HELP: Help = (
    "The change in percent: above 0 for more, below 0 for less.",
    "增减的百分比：正数增强，负数减弱。",
);

fields! {
    pub struct Adjust {
        image: Image => ("Image", "图片"),
        brightness: Option<f64> => ("Brightness", "亮度").help(CHANGE_HELP).min(-100).max(300),
        contrast: Option<f64> => ("Contrast", "对比度").help(CHANGE_HELP).min(-100).max(300),
        saturation: Option<f64> => ("Saturation", "饱和度").help(CHANGE_HELP).min(-100).max(300),
    }
}

impl Node for Adjust {
    type Output = Picture;

    fn about() -> About {
        About::new("image.adjust", "Adjust light and color", "调整亮度和色彩")
            .description(
                "Changes a picture's brightness, contrast or saturation.",
                "调整图片的亮度、对比度或饱和度。",
            )
            .keywords(
                "brighten, darken, lighten, vivid, faded, exposure, photo, picture, dark, dull, \
                 washed out, overexposed",
                "调亮, 调暗, 提亮, 鲜艳, 调色, 曝光, 照片, 太暗, 太亮, 色彩, 明暗",
            )
            .needs_one_of(&["brightness", "contrast", "saturation"])
            .example(
                ("brighten the photo by 15%", "照片调亮 15%"),
                json!({ "image": "garden.jpg", "brightness": 15 }),
                json!({ "image": { "width": 480, "color": true } }),
            )
            .example(
                ("contrast +25 and saturation -40", "对比度 +25，饱和度 -40"),
                json!({ "image": "garden.jpg", "contrast": 25, "saturation": -40 }),
                json!({ "image": { "width": 480, "color": true } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        const MID_GRAY: f32 = 127.5;
        let [brightness, contrast, saturation] = [self.brightness, self.contrast, self.saturation]
            .map(|change| 1.0 + change.unwrap_or(0.0) as f32 / 100.0);
        frames::edit(&self.image, context, |image| {
            let mut pixels = codec::pixels(image)?.into_owned().into_rgba8();
            for [red, green, blue, _] in pixels.as_chunks_mut::<4>().0 {
                let gray = 0.2126 * f32::from(*red)
                    + 0.7152 * f32::from(*green)
                    + 0.0722 * f32::from(*blue);
                for sample in [red, green, blue] {
                    let shade = (gray + (f32::from(*sample) - gray) * saturation) * brightness;
                    *sample = (MID_GRAY + (shade - MID_GRAY) * contrast + 0.5) as u8;
                }
            }
            Ok(Some(canvas::finish(pixels, image.has_color())))
        })
    }
}
