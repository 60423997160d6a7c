use std::io::Cursor;
use std::sync::Arc;

use exif::{Exif, Field, In, Reader, Tag};
use jiff::civil::DateTime;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, Value, fields};
use tenon_workflow::Effect;

use crate::content;

fields! {
    pub struct ReadExif {
        path: SourceFile => ("Photo file", "照片文件")
            .help(("JPEG, HEIC, PNG, WebP or TIFF.", "支持 JPEG、HEIC、PNG、WebP 和 TIFF。")),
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
                "Tells when, where and with which camera a photo was taken.",
                "读取照片的拍摄时间、地点和相机等 EXIF 信息。",
            )
            .keywords(
                "date taken, shot, GPS, location, camera, lens, metadata, picture, where taken, \
                 iso, aperture, shutter",
                "拍摄日期, 拍摄时间, 定位, 经纬度, 相机型号, 元数据, 光圈, 快门",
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
        let bytes = content::read(context.files, &self.path)?;
        let read = Reader::new()
            .continue_on_error(true)
            .read_from_container(&mut Cursor::new(&bytes))
            .or_else(|error| error.distill_partial_result(drop));
        match read {
            Ok(exif) => Ok(shot(&exif)),
            Err(error)
                if matches!(error, exif::Error::NotFound(_))
                    || image::guess_format(&bytes).is_ok() =>
            {
                let data = Value::Record(Arc::default());
                Ok(Shot { taken: None, camera: None, latitude: None, longitude: None, data })
            }
            Err(_) => {
                let message = format!("\"{}\" is no picture", self.path.display());
                let hint = "Give it a JPEG, HEIC, PNG, WebP or TIFF file.";
                Err(Fault::new("image.unknown_format", message, hint))
            }
        }
    }
}

fn shot(exif: &Exif) -> Shot {
    let field = |tag| exif.get_field(tag, In::PRIMARY);
    let text = |tag| field(tag).and_then(words);
    let date = |tag| DateTime::strptime("%Y:%m:%d %H:%M:%S", text(tag)?).ok();
    let degrees = |tag, side, negative: &str| {
        let exif::Value::Rational(parts) = &field(tag)?.value else { return None };
        let parts = parts.iter().zip([1.0, 60.0, 3600.0]);
        let degrees: f64 = parts.map(|(part, per_degree)| part.to_f64() / per_degree).sum();
        let sign = if text(side).as_deref() == Some(negative) { -1.0 } else { 1.0 };
        degrees.is_finite().then_some(sign * degrees)
    };
    let camera = match (text(Tag::Make), text(Tag::Model)) {
        (Some(make), Some(model)) if !names_maker(&model, &make) => Some(format!("{make} {model}")),
        (make, model) => model.or(make),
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
        camera,
        latitude: degrees(Tag::GPSLatitude, Tag::GPSLatitudeRef, "S"),
        longitude: degrees(Tag::GPSLongitude, Tag::GPSLongitudeRef, "W"),
        data: Value::Record(Arc::new(tags.map(entry).collect())),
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
