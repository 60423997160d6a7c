use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, choices, fault, fields};

use super::canvas::{self, COLOR_HELP, COLOR_NAMES};
use super::codec::color;
use super::{Picture, frames, resample};
use crate::help;

fields! {
    pub struct Stitch {
        images: Vec<Image> => ("Images", "图片"),
        layout: Layout => ("Layout", "排列方式").default("column"),
        per_row: Option<u32> => ("Pictures in a row", "每行张数").min(1)
            .help((
                "Makes it a grid. A grid is about square if not given.",
                "填了就排成网格。不填时，网格会尽量接近正方形。",
            )),
        gap: u32 => ("Gap", "间距").help(help::PIXELS).min(0).default(0),
        background: String => ("Background", "背景色").help(COLOR_HELP).default("white")
            .known_values(COLOR_NAMES),
        match_size: bool => ("Match sizes", "统一大小").default(true)
            .help((
                "Shrinks all to the smallest width, or in a row to the smallest height.",
                "都缩小到最窄那张的宽度；横向拼接时，缩小到最矮那张的高度。",
            )),
    }
}

choices! {
    pub enum Layout {
        Column = ("column", "One below the other", "竖向"),
        Row = ("row", "Side by side", "横向"),
        Grid = ("grid", "Grid", "网格"),
    }
}

impl Node for Stitch {
    type Output = Picture;

    fn about() -> About {
        About::new("image.stitch", "Stitch images together", "拼接图片")
            .description(
                "Joins several pictures into one: a column, a row or a grid.",
                "把多张图片竖向、横向或按网格拼成一张。",
            )
            .keywords(
                "join, combine, collage, montage, contact sheet, side by side, stack, photos, \
                 pictures, grid, panorama",
                "拼图, 长图, 合并, 合成, 九宫格, 并排, 照片, 拼成, 网格",
            )
            .example(
                ("join the pictures into one long one", "把这些图片拼成一张长图"),
                json!({ "images": ["garden.jpg", "badge.png"] }),
                json!({ "image": { "width": 96, "height": 168 } }),
            )
            .example(
                ("put them side by side, 12 pixels apart", "横着并排，间隔 12 像素"),
                json!({ "images": ["garden.jpg", "badge.png"], "layout": "row", "gap": 12 }),
                json!({ "image": { "width": 236, "height": 96 } }),
            )
            .example(
                ("make a collage with 2 in each row", "做成每行 2 张的拼图"),
                json!({ "images": ["badge.png", "badge.png", "badge.png"], "layout": "grid", "per_row": 2 }),
                json!({ "image": { "width": 192, "height": 192 } }),
            )
    }

    fn run(mut self, context: &Context) -> Result<Picture, Fault> {
        self.images = frames::flattened(&self.images, context)?;
        let Some(first) = self.images.first() else {
            return Err(fault!("image.no_images"));
        };
        let count = self.images.len();
        let per_row = match (self.per_row, self.layout) {
            (Some(per_row), _) => count.min(per_row as usize),
            (None, Layout::Column) => 1,
            (None, Layout::Row) => count,
            (None, Layout::Grid) => (count - 1).isqrt() + 1,
        };
        let sizes = self.sizes();
        let (mut widths, mut heights) = (vec![0; per_row], vec![0; count.div_ceil(per_row)]);
        for (place, &(width, height)) in sizes.iter().enumerate() {
            widths[place % per_row] = width.max(widths[place % per_row]);
            heights[place / per_row] = height.max(heights[place / per_row]);
        }
        let ((lefts, width), (tops, height)) = (self.lay_out(&widths), self.lay_out(&heights));
        let is_shared = self.images.iter().all(|image| image.profile == first.profile);
        let profile = color::profile(first).filter(|_| is_shared);
        let mut sheet = canvas::filled((width, height), canvas::color(&self.background)?)?;
        for (place, (image, size)) in self.images.iter().zip(sizes).enumerate() {
            context.checkpoint()?;
            let (column, row) = (place % per_row, place / per_row);
            let x = lefts[column] + (widths[column] - size.0) / 2;
            let y = tops[row] + (heights[row] - size.1) / 2;
            let pixels = resample::scaled(image, size)?;
            let pixels = color::converted(pixels, color::profile(image), profile).into_rgba8();
            canvas::draw(&mut sheet, &pixels, (x.into(), y.into()), 100);
        }
        let profile = profile.map(Into::into);
        let is_lossy = self.images.iter().all(|image| image.is_lossy);
        Ok(Picture {
            image: Image { profile, is_lossy, ..Image::new(canvas::finish(sheet, true)) },
        })
    }
}

impl Stitch {
    fn sizes(&self) -> Vec<(u32, u32)> {
        let is_row = self.layout == Layout::Row && self.per_row.is_none();
        let side = |image: &Image| f64::from(if is_row { image.height() } else { image.width() });
        let smallest = self.images.iter().map(side).fold(f64::INFINITY, f64::min);
        let scale = |image| if self.match_size { smallest / side(image) } else { 1.0 };
        self.images.iter().map(|image| resample::times(image.size(), scale(image))).collect()
    }

    /// Where each of `lengths` starts, and where the last one ends.
    fn lay_out(&self, lengths: &[u32]) -> (Vec<u32>, u32) {
        let (mut starts, mut end) = (Vec::new(), 0u32);
        for &length in lengths {
            let start = if starts.is_empty() { 0 } else { end.saturating_add(self.gap) };
            starts.push(start);
            end = start.saturating_add(length);
        }
        (starts, end)
    }
}
