//! Colours, places, and drawing one picture onto another.

use image::{DynamicImage, Rgba, RgbaImage};
use tenon_engine::{Fault, choices};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::check_size;
use crate::help::Help;

pub type Color = Rgba<u8>;

pub const WHITE: Color = Rgba([255; 4]);
pub const COLOR_HELP: Help = (
    "A name such as white or transparent, or a code such as #1E90FF.",
    "填颜色名（如“白色”“透明”）或色号（如 #1E90FF）。",
);
/// As CSS spells them, and in Chinese. A colour with two Chinese names is shown by the first.
pub const COLOR_NAMES: &[(&str, &str)] = &[
    ("white", "白色"),
    ("black", "黑色"),
    ("gray", "灰色"),
    ("red", "红色"),
    ("orange", "橙色"),
    ("yellow", "黄色"),
    ("green", "绿色"),
    ("cyan", "青色"),
    ("blue", "蓝色"),
    ("purple", "紫色"),
    ("pink", "粉色"),
    ("pink", "粉红色"),
    ("brown", "棕色"),
    ("gold", "金色"),
    ("transparent", "透明"),
];
pub const MARGIN_HELP: Help = (
    "In pixels from the edges; a fortieth of the shorter side if not given.",
    "距图片边缘多少像素。不填，就取图片短边的四十分之一。",
);

/// A colour as CSS spells it, or by its Chinese name.
pub fn color(text: &str) -> Result<Color, Fault> {
    let name = text.trim().trim_end_matches('色');
    let known = COLOR_NAMES.iter().find(|(_, zh)| zh.trim_end_matches('色') == name);
    let name = known.map_or(name, |(en, _)| *en);
    let svgtypes::Color { red, green, blue, alpha } =
        name.replace("light ", "light").replace("dark ", "dark").parse().map_err(|_| {
            Fault::new(
                "image.unknown_color",
                msg!("image.no_color", text),
                Label::new(COLOR_HELP.0, COLOR_HELP.1),
            )
        })?;
    Ok(Rgba([red, green, blue, alpha]))
}

choices! {
    pub enum Anchor {
        Center = ("center", "Center", "中间"),
        TopLeft = ("top_left", "Top left", "左上"),
        Top = ("top", "Top", "上"),
        TopRight = ("top_right", "Top right", "右上"),
        Left = ("left", "Left", "左"),
        Right = ("right", "Right", "右"),
        BottomLeft = ("bottom_left", "Bottom left", "左下"),
        Bottom = ("bottom", "Bottom", "下"),
        BottomRight = ("bottom_right", "Bottom right", "右下"),
    }
}

impl Anchor {
    /// The top left corner of a box that leaves this many pixels to spare.
    pub fn corner(self, across: u32, down: u32) -> (u32, u32) {
        match self {
            Self::TopLeft => (0, 0),
            Self::Top => (across / 2, 0),
            Self::TopRight => (across, 0),
            Self::Left => (0, down / 2),
            Self::Center => (across / 2, down / 2),
            Self::Right => (across, down / 2),
            Self::BottomLeft => (0, down),
            Self::Bottom => (across / 2, down),
            Self::BottomRight => (across, down),
        }
    }
}

/// How far a watermark keeps from the edges of a picture of this size.
pub fn margin((width, height): (u32, u32)) -> u32 {
    width.min(height) / 40
}

pub fn filled(size: (u32, u32), color: Color) -> Result<RgbaImage, Fault> {
    check_size(&msg!("image.new_picture"), size)?;
    let samples = color.0.repeat(size.0 as usize * size.1 as usize);
    Ok(RgbaImage::from_raw(size.0, size.1, samples).expect("there is a color for each pixel"))
}

/// Draws `top` with its corner at `(x, y)`, and leaves out what falls off the canvas. `opacity` is
/// in percent.
pub fn draw(canvas: &mut RgbaImage, top: &RgbaImage, (x, y): (i64, i64), opacity: u32) {
    let (canvas_width, top_width) = (canvas.width() as usize, top.width() as usize);
    let skipped = |offset: i64| (offset.max(0) as usize, (-offset).max(0) as usize);
    let ((canvas_x, top_x), (canvas_y, top_y)) = (skipped(x), skipped(y));
    let under_rows = canvas.as_chunks_mut::<4>().0.chunks_mut(canvas_width).skip(canvas_y);
    let over_rows = top.as_chunks::<4>().0.chunks(top_width).skip(top_y);
    for (unders, overs) in under_rows.zip(over_rows) {
        for (under, over) in unders.iter_mut().skip(canvas_x).zip(overs.iter().skip(top_x)) {
            *under = blend(*under, *over, opacity);
        }
    }
}

/// Draws a watermark, a margin away from the edges that `position` puts it at.
pub fn stamp(
    canvas: &mut RgbaImage,
    mark: &RgbaImage,
    position: Anchor,
    margin: Option<u32>,
    opacity: u32,
) {
    let across = canvas.width().saturating_sub(mark.width());
    let down = canvas.height().saturating_sub(mark.height());
    let margin = margin.unwrap_or_else(|| self::margin(canvas.dimensions()));
    // `side` is 0 at the near edge, 1 in the middle and 2 at the far edge.
    let place = |side: u32, spare: u32| match side {
        0 => margin.min(spare),
        1 => spare / 2,
        _ => spare.saturating_sub(margin),
    };
    let (column, row) = position.corner(2, 2);
    draw(canvas, mark, (place(column, across).into(), place(row, down).into()), opacity);
}

pub fn flattened(mut pixels: RgbaImage, background: Color) -> RgbaImage {
    for pixel in pixels.as_chunks_mut::<4>().0 {
        *pixel = blend(background.0, *pixel, 100);
    }
    pixels
}

/// In whole numbers, because `image`'s blend rounds down and leaves solid pixels slightly clear.
fn blend(under: [u8; 4], over: [u8; 4], opacity: u32) -> [u8; 4] {
    match (u32::from(over[3]) * opacity + 50) / 100 {
        0 => under,
        255 => over,
        alpha => {
            let (above, below) = (alpha * 255, u32::from(under[3]) * (255 - alpha));
            let total = above + below;
            let mix = |channel: usize| {
                let sum = u32::from(over[channel]) * above + u32::from(under[channel]) * below;
                ((sum + total / 2) / total) as u8
            };
            [mix(0), mix(1), mix(2), ((total + 127) / 255) as u8]
        }
    }
}

/// The canvas without an alpha channel, unless it needs one.
pub fn finish(canvas: RgbaImage, has_color: bool) -> DynamicImage {
    let is_opaque = canvas.as_chunks::<4>().0.iter().all(|pixel| pixel[3] == 255);
    let pixels = DynamicImage::from(canvas);
    match (has_color, is_opaque) {
        (true, true) => pixels.into_rgb8().into(),
        (true, false) => pixels,
        (false, true) => pixels.into_luma8().into(),
        (false, false) => pixels.into_luma_alpha8().into(),
    }
}
