use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::Picture;
use super::codec::metadata;

fields! {
    pub struct StripExif {
        image: Image => ("Image", "图片")
            .help((
                "A JPEG, PNG or WebP loses no quality, and keeps only its color profile and which way is up.",
                "JPEG、PNG 和 WebP 的画质不受影响，只保留色彩配置和朝向信息。",
            )),
    }
}

impl Node for StripExif {
    type Output = Picture;

    fn about() -> About {
        About::new("image.strip_exif", "Remove a photo's EXIF data", "清除照片拍摄信息")
            .description(
                "Removes the place, date, camera and other hidden details from a photo.",
                "去掉照片里的位置、时间、相机等隐藏信息。",
            )
            .keywords(
                "privacy, GPS, location, metadata, anonymize, scrub, erase, picture, geotag, \
                 camera details",
                "隐私, 定位, 位置信息, 元数据, 抹掉, 脱敏, 拍摄信息",
            )
            .example(
                ("take the location out of the photo", "去掉照片里的定位"),
                json!({ "image": "harbor.jpg" }),
                json!({ "image": { "width": 48, "height": 32 } }),
            )
            .example(
                ("wipe its metadata", "清除它的元数据"),
                json!({ "image": "badge.png" }),
                json!({ "image": { "width": 96, "height": 96 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Picture, Fault> {
        Ok(Picture { image: metadata::replaced(self.image, None, context)? })
    }
}
