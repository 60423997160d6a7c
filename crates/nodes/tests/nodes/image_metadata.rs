use std::io::Cursor;
use std::sync::LazyLock;

use exif::experimental::Writer;
use exif::{Field, In, Tag, Value};
use image::{GenericImageView, ImageFormat};
use img_parts::ImageEXIF;
use img_parts::jpeg::{JpegSegment, markers};
use img_parts::png::{Png, PngChunk};
use serde_json::json;

use crate::image_files::{as_viewed, jpeg};
use crate::test_env::{TestEnv, encoded, photo};

pub fn samples(env: TestEnv) -> TestEnv {
    static HARBOR: LazyLock<Vec<u8>> =
        LazyLock::new(|| jpeg(&photo(48, 32), 90, |file| file.set_exif(Some(exif(1).into()))));
    static TICKET: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let env = TestEnv::new();
        env.run("qr.create", json!({ "text": "Seat 14C", "size": 120 })).unwrap();
        env.bytes("image.png")
    });
    env.with("harbor.jpg", &*HARBOR).with("ticket.png", &*TICKET)
}

fn exif(orientation: u16) -> Vec<u8> {
    let text = |text: &str| Value::Ascii(vec![text.into()]);
    let angle = |parts: [u32; 3]| Value::Rational(parts.map(|part| (part, 1).into()).into());
    let fields = [
        (Tag::Orientation, Value::Short(vec![orientation])),
        (Tag::Make, text("Acme")),
        (Tag::Model, text("Z5 ")),
        (Tag::Artist, text("王芳")),
        (Tag::FNumber, Value::Rational(vec![(28, 10).into()])),
        (Tag::DateTimeOriginal, text("2022:08:14 09:30:05")),
        (Tag::GPSLatitude, angle([33, 30, 0])),
        (Tag::GPSLatitudeRef, text("S")),
        (Tag::GPSLongitude, angle([151, 15, 0])),
        (Tag::GPSLongitudeRef, text("E")),
    ]
    .map(|(tag, value)| Field { tag, ifd_num: In::PRIMARY, value });
    let (mut writer, mut bytes) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut bytes, false).unwrap();
    bytes.into_inner()
}

#[test]
fn exif_tags_come_as_text_and_a_picture_without_any_is_no_error() {
    let env = samples(TestEnv::new()).with_image("a.gif", photo(4, 4)).with("a.txt", "some words");
    let read = |name| env.run("image.exif", json!({ "path": name }));
    let tags = &read("harbor.jpg").unwrap()["data"];
    assert_eq!((&tags["Artist"], &tags["FNumber"]), (&json!("王芳"), &json!("f/2.8")));
    for name in ["ticket.png", "a.gif"] {
        let found = read(name).unwrap();
        assert!(found["taken"].is_null() && found["data"] == json!({}), "{name}: {found}");
    }
    assert_eq!(read("a.txt").unwrap_err().code, "image.unknown_format");
}

#[test]
fn stripping_leaves_no_detail_and_changes_no_pixel() {
    let mut phone = jpeg(&photo(48, 32), 90, |file| {
        file.set_exif(Some(exif(6).into()));
        for (marker, text) in [
            (markers::APP1, "http://ns.adobe.com/xap/1.0/\0Acme"),
            (markers::APP13, "Acme"),
            (markers::COM, "Acme"),
        ] {
            file.segments_mut().insert(2, JpegSegment::new_with_contents(marker, text.into()));
        }
    });
    phone.extend(jpeg(&photo(8, 8), 90, |file| file.set_exif(Some(exif(1).into()))));
    let mut png = Png::from_bytes(encoded(photo(48, 32), ImageFormat::Png).into()).unwrap();
    png.chunks_mut().insert(1, PngChunk::new(*b"eXIf", exif(6).into()));
    png.chunks_mut().insert(1, PngChunk::new(*b"tEXt", "Author\0Acme".into()));
    let env = TestEnv::new().with("a.jpg", phone).with("a.png", png.encoder().bytes());
    for (before, after) in [("a.jpg", "a-edited.jpg"), ("a.png", "a-edited.png")] {
        env.run("image.strip_exif", json!({ "image": before })).unwrap();
        assert!(!env.bytes(after).windows(4).any(|bytes| bytes == b"Acme"), "{after}");
        assert_eq!(as_viewed(&env, after).dimensions(), (32, 48), "{after}");
        assert!(as_viewed(&env, after) == as_viewed(&env, before), "{after}");
        let found = env.run("image.exif", json!({ "path": after })).unwrap();
        assert_eq!(found["data"].as_object().unwrap().len(), 1, "{found}");
    }
}

#[test]
fn a_turned_photo_is_measured_and_resized_as_it_is_seen() {
    let bytes = jpeg(&photo(403, 201), 90, |file| file.set_exif(Some(exif(6).into())));
    let env = TestEnv::new().with("a.jpg", bytes);
    assert_eq!(
        env.run("image.facts", json!({ "image": "a.jpg" })).unwrap(),
        json!({ "width": 201, "height": 403, "format": "jpeg", "orientation": "portrait", "frames": 1 })
    );
    for width in [150, 100, 50, 20] {
        let resize = ("image.resize", json!({ "image": "a.jpg", "width": width }));
        env.chain(&[resize, ("image.save", json!({ "path": "b.png" }))]).unwrap();
        let small = env.image("b.png");
        let right = as_viewed(&env, "a.jpg").thumbnail_exact(width, small.height());
        let error = crate::image_files::mean_error(small.as_bytes(), right.as_bytes());
        assert!(small.width() == width && error < 4, "{width} is off by {error}");
    }
}
