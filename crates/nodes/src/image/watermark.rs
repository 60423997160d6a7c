use image::{Pixel, Rgba, RgbaImage};
use quick_xml::escape::escape;
use resvg::tiny_skia::Transform;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fault, fields};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::canvas::{self, Anchor, COLOR_HELP, COLOR_NAMES, MARGIN_HELP};
use super::{Picture, codec, frames, resample, svg};
use crate::help;

const MAX_CHARACTERS: usize = 500;
/// The size that text is laid out at, before it is scaled.
const EM: f32 = 100.0;

fields! {
    pub struct Watermark {
        image: Image => ("Image", "图片"),
        text: String => ("Text", "文字")
            .help((
                "Up to 500 characters, on one line or several.",
                "最多 500 个字符，可以分成多行。",
            )),
        position: Anchor => ("Position", "位置").default("bottom_right"),
        size: Option<u32> => ("Text size", "字号").min(4)
            .help((
                "In pixels; a twentieth of the shorter side if not given. Text that wouldn't fit is made smaller.",
                "单位是像素。不填，就取图片短边的二十分之一；放不下时会自动缩小。",
            )),
        color: String => ("Color", "颜色").help(COLOR_HELP).default("white")
            .known_values(COLOR_NAMES),
        opacity: u32 => ("Opacity", "不透明度").help(help::OPACITY).min(1).max(100).default(70),
        tile: bool => ("Repeat all over", "平铺").default(false)
            .help((
                "At a slant, instead of once at the position.",
                "斜着铺满整张图，而不是只在所选位置写一次。",
            )),
        margin: Option<u32> => ("Margin", "边距").help(MARGIN_HELP).min(0),
    }
}

impl Node for Watermark {
    type Output = Picture;

    fn about() -> About {
        About::new("image.watermark", "Add a text watermark", "添加文字水印")
            .description("Writes text onto a picture.", "在图片上写上文字。")
            .keywords(
                "stamp, caption, label, copyright, sign, write on, photo, picture",
                "水印, 加字, 版权, 署名, 标注, 照片, 防盗, 盗图",
            )
            .example(
                ("stamp \"© Studio 9\" on the photo", "给照片加上水印“© Studio 9”"),
                json!({ "image": "garden.jpg", "text": "© Studio 9" }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
            .example(
                ("write \"Lot 4\" in the top left, at size 36", "在左上角写上“Lot 4”，字号 36"),
                json!({ "image": "garden.jpg", "text": "Lot 4", "position": "top_left", "size": 36 }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
            .example(
                ("cover it with \"SAMPLE\" at 30% opacity", "铺满“SAMPLE”水印，不透明度 30%"),
                json!({ "image": "garden.jpg", "text": "SAMPLE", "opacity": 30, "tile": true }),
                json!({ "image": { "width": 480, "height": 360 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        frames::edit(&self.image, context, |image| {
            let mark = self.mark(image.size())?;
            let mut pixels = codec::pixels(image)?.into_owned().into_rgba8();
            if self.tile {
                let (across, down) = (mark.width() * 5 / 4 + 1, mark.height() * 5 / 4 + 1);
                for (row, y) in (0..pixels.height()).step_by(down as usize).enumerate() {
                    context.checkpoint()?;
                    let start = if row % 2 == 0 { 0 } else { -i64::from(across / 2) };
                    for x in (start..pixels.width().into()).step_by(across as usize) {
                        canvas::draw(&mut pixels, &mark, (x, y.into()), self.opacity);
                    }
                }
            } else {
                canvas::stamp(&mut pixels, &mark, self.position, self.margin, self.opacity);
            }
            Ok(Some(canvas::finish(pixels, true)))
        })
    }
}

impl Watermark {
    /// The text on a clear ground that is just large enough.
    fn mark(&self, (width, height): (u32, u32)) -> Result<RgbaImage, Fault> {
        let bad_text = |why: Label| fault!("image.bad_watermark", why, limit = MAX_CHARACTERS);
        if self.text.chars().count() > MAX_CHARACTERS {
            return Err(bad_text(msg!("image.too_long")));
        }
        let tree = svg::parse(&self.drawing()?)?;
        let bounds = tree.root().children().first().and_then(|text| text.abs_stroke_bounding_box());
        let bounds = bounds.ok_or_else(|| bad_text(msg!("image.empty")))?;
        let extent = (bounds.width().ceil() as u32, bounds.height().ceil() as u32);

        let margins = 2 * canvas::margin((width, height));
        let size = self.size.unwrap_or((width.min(height) / 20).max(12));
        let largest = resample::scale_to_fit(extent, (width - margins, height - margins));
        let scale = (f64::from(size) / f64::from(EM)).min(largest);
        let transform = Transform::from_translate(-bounds.x(), -bounds.y())
            .post_scale(scale as f32, scale as f32);
        svg::render(&tree, transform, resample::times(extent, scale))
    }

    fn drawing(&self) -> Result<String, Fault> {
        let color = canvas::color(&self.color)?;
        let Rgba([red, green, blue, alpha]) = color;
        let alpha = f32::from(alpha) / 255.0;
        // A faint outline keeps the text legible on a ground of its own colour.
        let outline = if color.to_luma()[0] > 127 { "black" } else { "white" };
        let slant = if self.tile { -30 } else { 0 };
        let align = match self.position.corner(2, 0) {
            (0, _) if !self.tile => "start",
            (2, _) if !self.tile => "end",
            _ => "middle",
        };
        let line = |(place, line): (usize, &str)| {
            let y = place as f32 * EM * 1.3;
            format!(r#"<tspan x="0" y="{y}">{}</tspan>"#, escape(svg::printable(line)))
        };
        let lines: String = self.text.trim().lines().enumerate().map(line).collect();
        Ok(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">
                <text font-family="sans-serif" font-size="{EM}" text-anchor="{align}"
                    transform="rotate({slant})" fill="rgb({red},{green},{blue})" fill-opacity="{alpha}"
                    stroke="{outline}" stroke-opacity="0.4" stroke-width="6" stroke-linejoin="round"
                    paint-order="stroke">{lines}</text>
            </svg>"#
        ))
    }
}
