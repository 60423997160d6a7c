use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, SourceFile, fields};
use tenon_workflow::Effect;

use super::canvas::{self, Anchor, MARGIN_HELP};
use super::codec::color;
use super::{Picture, codec, frames, resample};
use crate::content;
use crate::help;

fields! {
    pub struct Overlay {
        image: Image => ("Image", "图片"),
        logo: SourceFile => ("Picture to put on top", "叠加的图片").asset("logo"),
        position: Anchor => ("Position", "位置").default("bottom_right"),
        percent: Option<f64> => ("Size in percent", "大小（百分比）").min(1).max(100)
            .help((
                "Of the image's width. Its own size if not given. One that wouldn't fit is made smaller.",
                "占底图宽度的百分之几。不填，就用原来的大小；放不下时会自动缩小。",
            )),
        opacity: u32 => ("Opacity", "不透明度").help(help::OPACITY).min(1).max(100).default(100),
        margin: Option<u32> => ("Margin", "边距").help(MARGIN_HELP).min(0),
    }
}

impl Node for Overlay {
    type Output = Picture;

    fn about() -> About {
        About::new("image.overlay", "Add a picture watermark", "添加图片水印")
            .description(
                "Puts another picture, such as a logo, on top of a picture.",
                "把标志等另一张图片叠加到图片上。",
            )
            .keywords(
                "logo, watermark, stamp, seal, brand, paste, superimpose, photo, badge, sticker, \
                 on top, layer",
                "水印, 标志, 印章, 贴图, 叠加, 角标, 照片, 盖章, 贴上, 图层",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("put badge.png on the photo", "把 badge.png 贴到照片上"),
                json!({ "image": "garden.jpg", "logo": "badge.png" }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
            .example(
                ("add badge.png at the top left, 15% as wide", "左上角加上 badge.png，宽度占 15%"),
                json!({ "image": "garden.jpg", "logo": "badge.png", "position": "top_left", "percent": 15 }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        let Self { image, logo, position, percent, opacity, margin } = self;
        let logo = codec::open(content::read(context.files, &logo)?, &logo)?;
        frames::require_one(&logo)?;
        frames::edit(&image, context, |image| {
            let asked = percent.map_or(1.0, |percent| {
                percent / 100.0 * f64::from(image.width()) / f64::from(logo.width())
            });
            let scale = asked.min(resample::scale_to_fit(logo.size(), image.size()));
            let mark = resample::scaled(&logo, resample::times(logo.size(), scale))?;
            let mark = color::converted(mark, color::profile(&logo), color::profile(image));
            let mut pixels = codec::pixels(image)?.into_owned().into_rgba8();
            canvas::stamp(&mut pixels, &mark.into_rgba8(), position, margin, opacity);
            Ok(Some(canvas::finish(pixels, image.has_color() || logo.has_color())))
        })
    }
}
