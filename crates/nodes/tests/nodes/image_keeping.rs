//! What a picture keeps through an edit: its frames, its colours and its date.

use std::io::Cursor;
use std::sync::LazyLock;

use image::codecs::gif::{GifDecoder, GifEncoder, Repeat};
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Delay, Frame, GenericImageView, Rgb, RgbImage, Rgba, RgbaImage};
use img_parts::ImageICC;
use img_parts::jpeg::Jpeg;
use lopdf::Document;
use serde_json::{Value as Json, json};
use tiff::encoder::{TiffEncoder, colortype};
use turbojpeg::{Compressor, PixelFormat};

use crate::image_files::{jpeg, mean_error};
use crate::image_metadata;
use crate::test_env::{TestEnv, photo};

const HEIC: &[u8] = include_bytes!("../samples/portrait.heic");
const FAX: &[u8] = include_bytes!("../samples/fax.tif");

pub fn samples(env: TestEnv) -> TestEnv {
    static BLINK: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new(&mut bytes);
        encoder.set_repeat(Repeat::Infinite).unwrap();
        for (shade, milliseconds) in [(0, 100), (120, 200), (240, 300)] {
            let pixels = RgbaImage::from_pixel(16, 16, Rgba([shade, 0, 0, 255]));
            let delay = Delay::from_numer_denom_ms(milliseconds, 1);
            encoder.encode_frame(Frame::from_parts(pixels, 0, 0, delay)).unwrap();
        }
        drop(encoder);
        bytes
    });
    let mut lease = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut lease).unwrap();
    for width in [40, 50] {
        encoder.write_image::<colortype::RGB8>(width, 30, &photo(width, 30)).unwrap();
    }
    env.with("blink.gif", &*BLINK).with("lease.tif", lease.into_inner())
}

fn edit(env: &TestEnv, node: &str, arguments: Json, path: &str) {
    env.chain(&[(node, arguments), ("image.save", json!({ "path": path }))]).unwrap();
}

fn exif(env: &TestEnv, path: &str) -> Json {
    env.run("image.exif", json!({ "path": path })).unwrap()
}

#[test]
fn an_edited_photo_keeps_its_date_and_its_location_only_if_asked() {
    let env = image_metadata::samples(TestEnv::new());
    for path in ["a.jpg", "a.png", "a.webp", "a.tiff"] {
        for (node, arguments) in [
            ("image.compress", json!({ "image": "harbor.jpg", "quality": 20 })),
            ("image.resize", json!({ "image": "harbor.jpg", "width": 24 })),
            ("image.compress", json!({ "image": "harbor.jpg", "quality": 100 })),
        ] {
            edit(&env, node, arguments, path);
            let found = exif(&env, path);
            assert_eq!(found["taken"], "2022-08-14 09:30:05", "{node} to {path}");
            assert!(
                found["camera"] == "Acme Z5" && found["latitude"].is_null(),
                "{node} to {path}"
            );
        }
        let save = ("image.save", json!({ "path": path, "keep_location": true }));
        env.chain(&[("image.flip", json!({ "image": "harbor.jpg" })), save]).unwrap();
        assert_eq!(exif(&env, path)["latitude"], -33.5, "{path}");
    }
}

#[test]
fn a_position_in_signed_fractions_is_read() {
    use exif::{Field, In, Tag, Value};
    let angle = |parts: [i32; 3]| Value::SRational(parts.map(|part| (part, 1).into()).into());
    let fields = [(Tag::GPSLatitude, angle([10, 30, 0])), (Tag::GPSLongitude, angle([-20, 15, 0]))]
        .map(|(tag, value)| Field { tag, ifd_num: In::PRIMARY, value });
    let (mut writer, mut block) = (exif::experimental::Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut block, false).unwrap();
    let set =
        |file: &mut Jpeg| img_parts::ImageEXIF::set_exif(file, Some(block.into_inner().into()));
    let found = exif(&TestEnv::new().with("a.jpg", jpeg(&photo(8, 8), 90, set)), "a.jpg");
    assert_eq!([&found["latitude"], &found["longitude"]], [10.5, -20.25]);
}

/// A printer's profile by which every mix of inks comes out as the sRGB colour (40, 150, 200).
fn one_color_press() -> Vec<u8> {
    const LAB: [u8; 3] = [148, 110, 93];
    let ramp: Vec<u8> = (0..=255).collect();
    let identity = [1, 0, 0, 0, 1, 0, 0, 0, 1].map(|n: u32| (n << 16).to_be_bytes()).concat();
    let table = [
        &b"mft1\0\0\0\0\x04\x03\x02\0"[..],
        &identity,
        &ramp.repeat(4),
        &LAB.repeat(16),
        &ramp.repeat(3),
    ]
    .concat();
    let mut profile = vec![0; 128];
    profile[8..24].copy_from_slice(b"\x02\x10\0\0prtrCMYKLab ");
    profile[36..40].copy_from_slice(b"acsp");
    profile.extend(
        [1, u32::from_be_bytes(*b"A2B0"), 144, table.len() as u32].map(u32::to_be_bytes).concat(),
    );
    profile.extend(table);
    let size = profile.len() as u32;
    profile[..4].copy_from_slice(&size.to_be_bytes());
    profile
}

#[test]
fn inks_go_through_their_profile() {
    let (pixels, format) = (&[0, 255, 255, 255].repeat(16 * 16)[..], PixelFormat::CMYK);
    let cyan = turbojpeg::Image { pixels, width: 16, pitch: 64, height: 16, format };
    let mut file =
        Jpeg::from_bytes(Compressor::new().unwrap().compress_to_vec(cyan).unwrap().into()).unwrap();
    file.set_icc_profile(Some(one_color_press().into()));
    let env = TestEnv::new().with("a.jpg", file.encoder().bytes());
    edit(&env, "image.resize", json!({ "image": "a.jpg", "width": 8 }), "b.png");
    let pixel = env.image("b.png").into_rgb8()[(4, 4)].0;
    assert!(mean_error(&pixel, &[40, 150, 200]) < 5, "{pixel:?}");
}

#[test]
fn a_format_without_profiles_gets_the_same_colors_in_srgb() {
    let wide = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    let pixels = RgbImage::from_pixel(8, 8, Rgb([200, 80, 60]));
    let env = TestEnv::new()
        .with("a.jpg", jpeg(&pixels, 100, |file| file.set_icc_profile(Some(wide.into()))));
    env.run("image.save", json!({ "image": "a.jpg", "path": "a.bmp" })).unwrap();
    let pixel = env.image("a.bmp").into_rgb8()[(4, 4)].0;
    assert!(mean_error(&pixel, &[216, 70, 50]) < 3, "{pixel:?}");
}

#[test]
fn an_iphone_photo_is_read_the_right_way_up_and_saved_as_jpeg() {
    let env = TestEnv::new().with("a.HEIC", HEIC);
    env.run("image.resize", json!({ "image": "a.HEIC", "width": 32 })).unwrap();
    let saved = crate::image_files::as_viewed(&env, "a-edited.jpg").into_rgb8();
    assert_eq!(saved.dimensions(), (32, 64));
    for (y, color) in [(10, [220, 40, 30]), (54, [10, 120, 200])] {
        assert!(mean_error(&saved[(16, y)].0, &color) < 4, "{:?}", saved[(16, y)]);
    }
    assert_eq!(exif(&env, "a-edited.jpg")["taken"], "2021-07-04 10:00:00");
}

#[test]
fn every_page_of_a_tiff_is_edited_saved_and_put_in_a_pdf() {
    let env = TestEnv::new().with("fax.tif", FAX);
    for node in ["image.compress", "image.flip"] {
        env.chain(&[
            (node, json!({ "image": "fax.tif" })),
            ("image.save", json!({ "folder": "out" })),
        ])
        .unwrap();
        assert_eq!(env.run("image.facts", json!({ "image": "out/fax.tif" })).unwrap()["frames"], 3);
    }
    let save = json!({ "kind": "node", "id": "save", "node": "image.save", "arguments": { "folder": "pages", "format": "png" } });
    let steps = json!([
        { "kind": "node", "id": "cut", "node": "image.split", "arguments": { "image": "out/fax.tif" } },
        { "kind": "for_each", "id": "each", "over": { "expression": "cut.images" }, "body": [save] },
    ]);
    env.steps(steps, "cut").unwrap();
    for number in 1..=3 {
        let page = env.image(&format!("pages/fax-{number}.png")).into_luma8();
        let black = (0..64).filter(|&x| page[(x, 9)][0] == 0);
        assert_eq!((page.dimensions(), black.min()), ((64, 64), Some(64 - 16 * number)));
    }
    env.chain(&[
        ("pdf.from_images", json!({ "images": ["fax.tif"] })),
        ("pdf.save", json!({ "path": "a.pdf" })),
    ])
    .unwrap();
    assert_eq!(Document::load_mem(&env.bytes("a.pdf")).unwrap().page_iter().count(), 3);
    let refused = env.run("image.save", json!({ "image": "fax.tif", "path": "a.jpg" }));
    assert_eq!(refused.unwrap_err().code, "image.many_frames");
}

#[test]
fn an_animation_keeps_its_frames_and_their_times() {
    let env = samples(TestEnv::new());
    edit(&env, "image.resize", json!({ "image": "blink.gif", "width": 8 }), "a.png");
    edit(&env, "image.flip", json!({ "image": "a.png" }), "a.webp");
    edit(&env, "image.flip", json!({ "image": "a.webp" }), "a.gif");
    let webp = WebPDecoder::new(Cursor::new(env.bytes("a.webp"))).unwrap().into_frames();
    let gif = GifDecoder::new(Cursor::new(env.bytes("a.gif"))).unwrap().into_frames();
    for frames in [webp, gif] {
        let seen = |frame: Frame| {
            (frame.buffer().width(), frame.buffer()[(4, 4)][0], frame.delay().numer_denom_ms().0)
        };
        let frames: Vec<_> = frames.map(|frame| seen(frame.unwrap())).collect();
        assert_eq!(frames, [(8, 0, 100), (8, 120, 200), (8, 240, 300)]);
    }
}

#[test]
fn a_photo_saved_as_webp_is_smaller_than_its_jpeg() {
    let env = TestEnv::new().with("a.jpg", jpeg(&photo(320, 240), 90, |_| {}));
    env.run("image.save", json!({ "image": "a.jpg", "path": "a.webp" })).unwrap();
    assert!(env.bytes("a.webp").len() < env.bytes("a.jpg").len());
    assert!(mean_error(&env.image("a.webp").into_rgb8(), &photo(320, 240)) < 6);
}

#[test]
fn a_size_limit_is_kept_and_well_used() {
    let env = TestEnv::new().with("a.jpg", jpeg(&photo(640, 480), 95, |_| {}));
    let limited = |size: &str, path: &str| {
        edit(&env, "image.compress", json!({ "image": "a.jpg", "max_size": size }), path);
        (env.bytes(path).len(), env.image(path).dimensions())
    };
    assert!(matches!(limited("40 KB", "b.jpg"), (25_000..=40_000, (640, 480))));
    assert!(matches!(limited("3 KB", "b.jpg"), (1500..=3000, (..640, _))));
    assert!(matches!(limited("8 KB", "b.png"), (..=8000, _)));
    limited("5 MB", "b.jpg");
    assert_eq!(env.bytes("b.jpg"), env.bytes("a.jpg"));
    let refused = env.run("image.compress", json!({ "image": "a.jpg", "max_size": "150" }));
    assert_eq!(refused.unwrap_err().code, "image.cannot_fit");
}

#[test]
fn an_overlay_keeps_the_margin_that_is_asked_for() {
    let env = TestEnv::new().with_image("a.png", RgbImage::new(40, 40));
    let env = env.with_image("dot.png", RgbImage::from_pixel(1, 1, Rgb([255; 3])));
    for margin in [0, 7] {
        edit(
            &env,
            "image.overlay",
            json!({ "image": "a.png", "logo": "dot.png", "margin": margin }),
            "b.png",
        );
        assert_eq!(env.image("b.png").get_pixel(39 - margin, 39 - margin)[0], 255);
    }
}
