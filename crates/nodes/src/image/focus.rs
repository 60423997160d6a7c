use image::DynamicImage;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::{Picture, canvas, codec, frames};

fields! {
    pub struct Blur {
        image: Image => ("Image", "图片"),
        radius: f64 => ("Radius", "半径").min(1).max(500).default(5)
            .help(("In pixels. Larger is blurrier.", "单位是像素，越大越模糊。")),
    }

    pub struct Sharpen {
        image: Image => ("Image", "图片"),
        radius: f64 => ("Radius", "半径").min(0.5).max(20).default(1)
            .help(("In pixels. Larger is stronger.", "单位是像素，越大效果越强。")),
    }
}

impl Node for Blur {
    type Output = Picture;

    fn about() -> About {
        About::new("image.blur", "Blur an image", "模糊图片")
            .description("Makes a whole picture soft and out of focus.", "让整张图片变得模糊。")
            .keywords(
                "soften, gaussian, fuzzy, obscure, frosted, photo, picture, out of focus, \
                 censor, pixelate, unreadable",
                "虚化, 高斯模糊, 柔化, 毛玻璃, 朦胧, 照片, 打码, 马赛克, 看不清",
            )
            .example(
                ("make the picture blurry", "把图片弄模糊"),
                json!({ "image": "badge.png" }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
            .example(
                ("a gaussian blur with radius 14", "高斯模糊，半径 14"),
                json!({ "image": "garden.jpg", "radius": 14 }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        frames::edit(&self.image, context, |image| {
            filter(image, &|pixels| pixels.fast_blur(self.radius as f32)).map(Some)
        })
    }
}

impl Node for Sharpen {
    type Output = Picture;

    fn about() -> About {
        About::new("image.sharpen", "Sharpen an image", "锐化图片")
            .description("Makes the edges in a picture crisper.", "让图片的边缘更清晰。")
            .keywords(
                "crisp, clearer, detail, unsharp mask, photo, picture, blurry, definition",
                "清晰, 锐利, 锐度, 细节, 照片, 清楚, 发虚",
            )
            .example(
                ("make the photo crisper", "让照片更清晰一点"),
                json!({ "image": "garden.jpg" }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
            .example(
                ("sharpen it with radius 3", "按半径 3 锐化"),
                json!({ "image": "badge.png", "radius": 3 }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        frames::edit(&self.image, context, |image| {
            filter(image, &|pixels| pixels.unsharpen(self.radius as f32, 0)).map(Some)
        })
    }
}

/// Mixes neighbours with each colour weighed by its alpha, so that clear pixels tint nothing.
fn filter(
    image: &Image,
    mix: &dyn Fn(&DynamicImage) -> DynamicImage,
) -> Result<DynamicImage, Fault> {
    let pixels = codec::pixels(image)?;
    if !pixels.has_alpha() {
        return Ok(match pixels.as_flat_samples_f32() {
            Some(_) => mix(&pixels.to_rgb16().into()),
            None => mix(&pixels),
        });
    }
    const FULL: u32 = u16::MAX as u32;
    let mut weighed = pixels.to_rgba16();
    for [color @ .., alpha] in weighed.as_chunks_mut::<4>().0 {
        *color = color.map(|sample| (u32::from(sample) * u32::from(*alpha) / FULL) as u16);
    }
    let mut mixed = mix(&weighed.into()).into_rgba16();
    for [color @ .., alpha] in mixed.as_chunks_mut::<4>().0 {
        let alpha = u32::from(*alpha).max(1);
        *color = color.map(|sample| (u32::from(sample) * FULL / alpha).min(FULL) as u16);
    }
    Ok(canvas::finish(DynamicImage::from(mixed).into_rgba8(), image.has_color()))
}
