use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, choices, fault, fields};

use super::canvas::{self, Anchor, COLOR_HELP, COLOR_NAMES};
use super::{Picture, frames, resample};
use crate::help;

fields! {
    pub struct Resize {
        image: Image => ("Image", "图片"),
        width: Option<u32> => ("Width", "宽度").help(help::PIXELS).min(1),
        height: Option<u32> => ("Height", "高度").help(help::PIXELS).min(1),
        percent: Option<f64> => ("Percent", "百分比").min(0.1)
            .help((
                "Of the present size, instead of width and height.",
                "缩放到现在大小的百分之几。填了这里，就不用填宽度和高度。",
            )),
        fit: Fit => ("Fit", "适应方式").default("inside")
            .help(("Counts when both width and height are given.", "同时填了宽度和高度才起作用。")),
        only_shrink: bool => ("Never enlarge", "只缩小不放大").default(false),
        background: String => ("Padding color", "留白颜色").help(COLOR_HELP).default("white")
            .known_values(COLOR_NAMES),
    }
}

choices! {
    pub enum Fit {
        Inside = ("inside", "Fit inside", "等比缩放到范围内"),
        Fill = ("fill", "Fill, and cut off the rest", "填满并裁掉多余部分"),
        Pad = ("pad", "Fit inside, and pad the rest", "等比缩放并留白补齐"),
        Stretch = ("stretch", "Stretch", "拉伸"),
    }
}

impl Node for Resize {
    type Output = Picture;

    fn about() -> About {
        About::new("image.resize", "Resize an image", "缩放图片")
            .description(
                "Changes a picture's width and height, keeping its proportions.",
                "按比例改变图片的宽和高。",
            )
            .keywords(
                "scale, shrink, enlarge, thumbnail, wide, tall, pixels, dimensions, pad, \
                 letterbox, photo, picture, downscale, upscale, bigger, half size",
                "缩小, 放大, 调整大小, 尺寸, 缩略图, 宽, 高, 像素, 补边, 照片, 等比",
            )
            .needs_one_of(&["width", "height", "percent"])
            .example(
                ("make it 240 pixels wide", "把宽度调成 240 像素"),
                json!({ "image": "garden.jpg", "width": 240 }),
                json!({ "image": { "width": 240, "height": 180 } }),
            )
            .example(
                ("scale the photo down to 25%", "照片缩小到 25%"),
                json!({ "image": "garden.jpg", "percent": 25 }),
                json!({ "image": { "width": 120, "height": 90 } }),
            )
            .example(
                (
                    "no taller than 270, and leave smaller ones alone",
                    "高度不超过 270，小图不要放大",
                ),
                json!({ "image": "garden.jpg", "height": 270, "only_shrink": true }),
                json!({ "image": { "width": 360, "height": 270 } }),
            )
            .example(
                ("a thumbnail that fills exactly 160x90", "做成正好填满 160x90 的缩略图"),
                json!({ "image": "garden.jpg", "width": 160, "height": 90, "fit": "fill" }),
                json!({ "image": { "width": 160, "height": 90 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        frames::edit(&self.image, context, |image| {
            let size = self.size(image)?;
            let padded =
                self.width.zip(self.height).filter(|_| self.fit == Fit::Pad).unwrap_or(size);
            if padded != size {
                let mut sheet = canvas::filled(padded, canvas::color(&self.background)?)?;
                let (x, y) = Anchor::Center.corner(padded.0 - size.0, padded.1 - size.1);
                let inner = resample::scaled(image, size)?.into_rgba8();
                canvas::draw(&mut sheet, &inner, (x.into(), y.into()), 100);
                Ok(Some(canvas::finish(sheet, true)))
            } else if size == image.size() {
                Ok(None)
            } else if self.fit == Fit::Fill {
                resample::filling(image, size).map(Some)
            } else {
                resample::scaled(image, size).map(Some)
            }
        })
    }
}

impl Resize {
    fn size(&self, image: &Image) -> Result<(u32, u32), Fault> {
        let (old_width, old_height) = (f64::from(image.width()), f64::from(image.height()));
        let across = self.width.map(|width| f64::from(width) / old_width);
        let down = self.height.map(|height| f64::from(height) / old_height);
        let (across, down) = match (across, down, self.percent) {
            (None, None, Some(percent)) => (percent / 100.0, percent / 100.0),
            (Some(scale), None, None) | (None, Some(scale), None) => (scale, scale),
            (Some(a), Some(b), None) if matches!(self.fit, Fit::Inside | Fit::Pad) => {
                (a.min(b), a.min(b))
            }
            (Some(across), Some(down), None) => (across, down),
            _ => {
                return Err(fault!("image.unclear_size"));
            }
        };
        // Both sides give way alike, so that the shape stays the one that was asked for.
        let excess = if self.only_shrink { across.max(down).max(1.0) } else { 1.0 };
        let side = |old: f64, scale: f64| (old * scale / excess).round().max(1.0) as u32;
        Ok((side(old_width, across), side(old_height, down)))
    }
}
