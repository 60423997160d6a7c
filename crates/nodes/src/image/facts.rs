use std::cmp::Ordering;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, choices, fields};

use super::codec::Format;
use crate::destination::FileFormat;

fields! {
    pub struct Facts {
        image: Image => ("Image", "图片"),
    }

    pub struct Found {
        width: u32 => ("Width", "宽度"),
        height: u32 => ("Height", "高度"),
        format: Option<Format> => ("Format", "格式")
            .help((
                "Of its file. None for HEIC, and once a step has changed the picture.",
                "图片文件的格式。HEIC 图片，或图片被前面的步骤改动过，就没有这一项。",
            )),
        orientation: Orientation => ("Orientation", "方向"),
        frames: u64 => ("Pages or frames", "页数或帧数"),
    }
}

choices! {
    pub enum Orientation {
        Landscape = ("landscape", "Landscape", "横向"),
        Portrait = ("portrait", "Portrait", "竖向"),
        Square = ("square", "Square", "正方形"),
    }
}

impl Node for Facts {
    type Output = Found;

    fn about() -> About {
        About::new("image.facts", "Measure an image", "获取图片信息")
            .description(
                "Tells a picture's width, height and format, and whether it is landscape, portrait or square.",
                "给出图片的宽、高、格式，以及它是横图、竖图还是方图。",
            )
            .keywords(
                "dimensions, resolution, size, pixels, info, properties, photo, picture, \
                 orientation",
                "尺寸, 分辨率, 宽高, 像素, 横版, 竖版, 属性, 照片",
            )
            .example(
                ("find the resolution of the photo", "看看照片的分辨率"),
                json!({ "image": "garden.jpg" }),
                json!({ "width": 480, "height": 360, "format": "jpeg", "orientation": "landscape" }),
            )
            .example(
                ("tell me what shape it is", "判断它是什么形状的图"),
                json!({ "image": "badge.png" }),
                json!({ "format": "png", "orientation": "square" }),
            )
    }

    fn run(self, _: &Context) -> Result<Found, Fault> {
        let (width, height) = self.image.size();
        let stored = self.image.original().and_then(|original| original.format);
        let format = Format::ALL.iter().copied().find(|&format| Some(format.into()) == stored);
        let orientation = match width.cmp(&height) {
            Ordering::Greater => Orientation::Landscape,
            Ordering::Less => Orientation::Portrait,
            Ordering::Equal => Orientation::Square,
        };
        Ok(Found { width, height, format, orientation, frames: self.image.frame_count() as u64 })
    }
}
