use std::sync::Arc;

use exif::{Exif, Field, In, Tag};
use jiff::civil::DateTime;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, Value, fault, fields};
use tenon_workflow::Effect;

use super::codec::metadata;
use super::video;
use crate::content;
use crate::file::kind::Kind;

fields! {
    pub struct ReadExif {
        path: SourceFile => ("Photo or video file", "照片或视频文件")
            .help(("JPEG, HEIC, PNG, WebP or TIFF; MP4, MOV, MKV or WebM.", "支持 JPEG、HEIC、PNG、WebP、TIFF，以及 MP4、MOV、MKV 和 WebM。")),
    }

    pub struct Shot {
        taken: Option<DateTime> => ("Date taken", "拍摄时间")
            .help((
                "By the camera's clock. What the photo doesn't record has no value.",
                "以相机的时钟为准。照片没有记录的信息会留空。",
            )),
        camera: Option<String> => ("Camera", "相机"),
        latitude: Option<f64> => ("Latitude", "纬度")
            .help(("In degrees, below 0 in the south.", "单位是度，南纬为负数。")),
        longitude: Option<f64> => ("Longitude", "经度")
            .help(("In degrees, below 0 in the west.", "单位是度，西经为负数。")),
        data: Value => ("All tags", "全部标签")
            .help((
                "As text, by their EXIF names, such as FNumber.",
                "都是文字，使用 EXIF 里的名称，例如 FNumber。",
            )),
    }
}

impl Node for ReadExif {
    type Output = Shot;

    fn about() -> About {
        About::new("image.exif", "Read a photo's EXIF data", "读取照片拍摄信息")
            .description(
                "Tells when, where and with which camera a photo or a video was taken.",
                "读取照片或视频的拍摄时间、地点和相机等 EXIF 信息。",
            )
            .keywords(
                "date taken, shot, GPS, location, camera, lens, metadata, picture, where taken, \
                 iso, aperture, shutter, video, recorded, filmed",
                "拍摄日期, 拍摄时间, 定位, 经纬度, 相机型号, 元数据, 光圈, 快门, 视频, 录像",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("find out when harbor.jpg was shot", "查一下 harbor.jpg 是什么时候拍的"),
                json!({ "path": "harbor.jpg" }),
                json!({ "taken": "2022-08-14 09:30:05", "camera": "Acme Z5" }),
            )
            .example(
                ("get the GPS position of harbor.jpg", "获取 harbor.jpg 的拍摄位置"),
                json!({ "path": "harbor.jpg" }),
                json!({ "latitude": -33.5, "longitude": 151.25 }),
            )
    }

    fn run(self, context: &Context) -> Result<Shot, Fault> {
        if Kind::Video.includes(&self.path) {
            return video::shot(context.files.open(&self.path)?, &self.path);
        }
        let bytes = content::read(context.files, &self.path)?;
        match metadata::parse(&bytes) {
            Ok(exif) => Ok(shot(&exif)),
            Err(error)
                if matches!(error, exif::Error::NotFound(_))
                    || image::guess_format(&bytes).is_ok() =>
            {
                Ok(Shot::unknown())
            }
            Err(_) => Err(fault!("image.unknown_format.no_picture", path = self.path.display())),
        }
    }
}

impl Shot {
    pub(super) fn unknown() -> Self {
        let data = Value::Record(Arc::default());
        Self { taken: None, camera: None, latitude: None, longitude: None, data }
    }
}

fn shot(exif: &Exif) -> Shot {
    let field = |tag| exif.get_field(tag, In::PRIMARY);
    let text = |tag| field(tag).and_then(words);
    // Some programs write dashes or slashes, or add an offset.
    let date = |tag| {
        let digits: String = text(tag)?.chars().filter(char::is_ascii_digit).take(14).collect();
        DateTime::strptime("%Y%m%d%H%M%S", digits).ok()
    };
    let degrees = |tag, side, negative: char| {
        // The standard asks for unsigned fractions, which not every camera writes.
        let parts: Vec<f64> = match &field(tag)?.value {
            exif::Value::Rational(parts) => parts.iter().map(|part| part.to_f64()).collect(),
            exif::Value::SRational(parts) => parts.iter().map(|part| part.to_f64()).collect(),
            exif::Value::Double(parts) => parts.clone(),
            exif::Value::Float(parts) => parts.iter().copied().map(f64::from).collect(),
            other => other.iter_uint()?.map(f64::from).collect(),
        };
        let (&whole, fractions) = parts.split_first()?;
        // Minutes or seconds that aren't used may be written as 0/0.
        let fractions = fractions.iter().zip([60.0, 3600.0]).filter(|(part, _)| !part.is_nan());
        let degrees = whole.abs() + fractions.map(|(part, unit)| part.abs() / unit).sum::<f64>();
        let is_negative = parts.iter().any(|&part| part < 0.0)
            || text(side).is_some_and(|side| side.to_uppercase().starts_with(negative));
        let sign = if is_negative { -1.0 } else { 1.0 };
        degrees.is_finite().then_some(sign * degrees)
    };
    let tags = exif.fields().filter(|field| {
        field.ifd_num == In::PRIMARY
            && field.tag != Tag::MakerNote
            && field.tag.description().is_some()
    });
    let entry = |field: &Field| {
        let text =
            words(field).unwrap_or_else(|| field.display_value().with_unit(exif).to_string());
        (field.tag.to_string(), Value::Text(text.into()))
    };
    Shot {
        taken: date(Tag::DateTimeOriginal).or_else(|| date(Tag::DateTimeDigitized)),
        camera: camera(text(Tag::Make), text(Tag::Model)),
        latitude: degrees(Tag::GPSLatitude, Tag::GPSLatitudeRef, 'S'),
        longitude: degrees(Tag::GPSLongitude, Tag::GPSLongitudeRef, 'W'),
        data: Value::Record(Arc::new(tags.map(entry).collect())),
    }
}

pub(super) fn camera(make: Option<String>, model: Option<String>) -> Option<String> {
    match (make, model) {
        (Some(make), Some(model)) if !names_maker(&model, &make) => Some(format!("{make} {model}")),
        (make, model) => model.or(make),
    }
}

/// As `NIKON D750` names `NIKON CORPORATION`.
fn names_maker(model: &str, make: &str) -> bool {
    let brand = |text: &str| text.split(' ').next().map(str::to_lowercase);
    brand(model) == brand(make)
}

/// The text of a field that holds some. The library's own display quotes and escapes it.
fn words(field: &Field) -> Option<String> {
    let exif::Value::Ascii(parts) = &field.value else { return None };
    let text = String::from_utf8_lossy(parts.first()?).trim().to_owned();
    (!text.is_empty()).then_some(text)
}
