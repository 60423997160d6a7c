use image::{
    ColorType, DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader, Rgb,
    RgbImage, Rgba, RgbaImage,
};
use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::{ImageEXIF, ImageICC};
use serde_json::json;
use turbojpeg::{Compressor, PixelFormat, Subsamp};

use crate::test_env::{TestEnv, encoded, photo};

pub fn jpeg(pixels: &RgbImage, quality: u8, add_metadata: impl FnOnce(&mut Jpeg)) -> Vec<u8> {
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let (pixels, format) = (&pixels.as_raw()[..], PixelFormat::RGB);
    let image = turbojpeg::Image { pixels, width, pitch: 3 * width, height, format };
    let subsampling = if quality < 90 { Subsamp::Sub2x2 } else { Subsamp::None };
    let bytes = turbojpeg::compress(image, quality.into(), subsampling).unwrap();
    let mut file = Jpeg::from_bytes(bytes.to_vec().into()).unwrap();
    add_metadata(&mut file);
    file.encoder().bytes().into()
}

pub fn mean_error(samples: &[u8], right: &[u8]) -> usize {
    let errors = samples.iter().zip(right).map(|(a, b)| usize::from(a.abs_diff(*b)));
    errors.sum::<usize>() / right.len()
}

fn decoder(env: &TestEnv, name: &str) -> impl ImageDecoder {
    ImageReader::open(env.path(name)).unwrap().into_decoder().unwrap()
}

/// The picture as a viewer shows it, which goes by its EXIF orientation.
pub fn as_viewed(env: &TestEnv, name: &str) -> DynamicImage {
    let mut pixels = env.image(name);
    pixels.apply_orientation(decoder(env, name).orientation().unwrap());
    pixels
}

#[test]
fn a_portrait_phone_photo_is_turned_exactly_once() {
    const TURN_RIGHT: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let white_on_the_left =
        RgbImage::from_fn(64, 32, |x, _| Rgb([if x < 32 { 255 } else { 0 }; 3]));
    let bytes = jpeg(&white_on_the_left, 90, |file| file.set_exif(Some(TURN_RIGHT.into())));
    let env = TestEnv::new().with("a.jpg", bytes);
    env.run("image.save", json!({ "image": "a.jpg", "path": "copy.jpg" })).unwrap();
    env.run("image.save", json!({ "image": "a.jpg", "path": "copy.png" })).unwrap();
    env.run("image.grayscale", json!({ "image": "a.jpg" })).unwrap();
    env.run("image.compress", json!({ "image": "copy.jpg" })).unwrap();
    for name in ["copy.jpg", "copy.png", "a-edited.jpg", "copy-edited.jpg"] {
        let viewed = as_viewed(&env, name);
        assert_eq!(viewed.dimensions(), (32, 64), "{name}");
        assert!(viewed.get_pixel(16, 8)[0] > 200 && viewed.get_pixel(16, 56)[0] < 50, "{name}");
    }
}

#[test]
fn content_tells_the_format_to_read_and_the_name_the_one_to_save() {
    let env = TestEnv::new().with("a.jpg", encoded(photo(8, 8), ImageFormat::Png));
    for (arguments, name, format) in [
        (json!({ "image": "a.jpg", "path": "b.JPEG" }), "b.JPEG", ImageFormat::Jpeg),
        (json!({ "image": "a.jpg", "path": "v1.2" }), "v1.2.jpg", ImageFormat::Jpeg),
        (json!({ "image": "a.jpg", "path": "c.jpg", "format": "gif" }), "c.gif", ImageFormat::Gif),
        (json!({ "image": "a.jpg", "path": "out/" }), "out/a.jpg", ImageFormat::Jpeg),
    ] {
        env.run("image.save", arguments).unwrap();
        assert_eq!(image::guess_format(&env.bytes(name)).unwrap(), format, "{name}");
    }
    let fault = env.run("image.save", json!({ "image": "a.jpg", "path": "a.heic" })).unwrap_err();
    assert_eq!(fault.code, "file.unknown_format");
}

#[test]
fn every_kind_of_pixel_can_be_saved_in_every_format() {
    use ColorType::*;
    for color in [L8, La8, Rgb8, Rgba8, L16, La16, Rgb16, Rgba16, Rgb32F, Rgba32F] {
        let source = if matches!(color, Rgb32F | Rgba32F) { "a.tiff" } else { "a.png" };
        let env = TestEnv::new().with_image(source, DynamicImage::new(6, 4, color));
        for name in ["b.jpg", "b.png", "b.webp", "b.gif", "b.bmp", "b.tif"] {
            let resize = ("image.resize", json!({ "image": source, "width": 3 }));
            let saved = env.chain(&[resize, ("image.save", json!({ "path": name }))]);
            saved.unwrap_or_else(|fault| panic!("{color:?}: {fault}"));
            assert_eq!(env.image(name).dimensions(), (3, 2), "{color:?} as {name}");
        }
    }
}

#[test]
fn saving_beside_the_source_replaces_nothing() {
    let env = TestEnv::new().with_image("a.png", photo(8, 8)).with("a-edited.png", "mine");
    let saved = env.run("image.save", json!({ "image": "a.png", "if_exists": "replace" })).unwrap();
    assert_eq!(saved["path"], "a-edited (2).png");
    assert_eq!(env.text("a-edited.png"), "mine");
    assert_eq!(env.bytes("a-edited (2).png"), env.bytes("a.png"));
}

#[test]
fn transparency_goes_onto_white_in_a_jpeg() {
    let fading = RgbaImage::from_fn(48, 16, |x, _| Rgba([0, 0, 0, [0, 128, 255][x as usize / 16]]));
    let env = TestEnv::new().with_image("a.png", fading);
    env.run("image.save", json!({ "image": "a.png", "path": "a.jpg" })).unwrap();
    let saved = env.image("a.jpg");
    for (x, shade) in [(8, 255), (24, 127), (40, 0)] {
        assert!(saved.get_pixel(x, 8)[0].abs_diff(shade) <= 2, "{:?}", saved.get_pixel(x, 8));
    }
}

#[test]
fn the_color_profile_is_kept_while_it_fits_the_pixels() {
    let profile = [&[7; 16][..], b"RGB ", &[7; 108]].concat();
    let bytes = jpeg(&photo(64, 64), 90, |file| file.set_icc_profile(Some(profile.clone().into())));
    let env = TestEnv::new().with("a.jpg", bytes);
    let profile_after = |node, name: &str| {
        env.chain(&[(node, json!({ "image": "a.jpg" })), ("image.save", json!({ "path": name }))])
            .unwrap();
        decoder(&env, name).icc_profile().unwrap()
    };
    for name in ["b.jpg", "b.png", "b.webp"] {
        assert_eq!(profile_after("image.flip", name).as_ref(), Some(&profile), "{name}");
        assert_eq!(profile_after("image.compress", name).as_ref(), Some(&profile), "{name}");
        assert_eq!(profile_after("image.grayscale", name), None, "{name}");
    }
    // The TIFF decoder doesn't give a profile back under its default limits.
    profile_after("image.flip", "b.tiff");
    assert!(env.bytes("b.tiff").windows(profile.len()).any(|bytes| bytes == profile));
}

#[test]
fn compressing_makes_the_file_smaller_and_keeps_the_picture() {
    let original = photo(160, 120);
    for extension in ["jpg", "png", "webp", "gif"] {
        let source = format!("a.{extension}");
        let env = match extension {
            "jpg" => TestEnv::new().with(&source, jpeg(&original, 92, |_| {})),
            _ => TestEnv::new().with_image(&source, original.clone()),
        };
        let sizes = [60, 20].map(|quality| {
            let name = format!("{quality}.{extension}");
            let compress = ("image.compress", json!({ "image": source, "quality": quality }));
            env.chain(&[compress, ("image.save", json!({ "path": name }))]).unwrap();
            let saved = env.image(&name).into_rgb8();
            let error = mean_error(&saved, &original);
            assert!(error < 10, "{name} is off by {error}");
            env.bytes(&name).len()
        });
        let before = env.bytes(&source).len();
        assert!(sizes[1] < sizes[0] && sizes[0] < before, "{extension}: {before} to {sizes:?}");
    }
}

#[test]
fn compressing_never_makes_an_untouched_file_larger() {
    let env = TestEnv::new().with("a.jpg", jpeg(&photo(160, 120), 30, |_| {}));
    env.run("image.compress", json!({ "image": "a.jpg", "quality": 95 })).unwrap();
    assert_eq!(env.bytes("a-edited.jpg"), env.bytes("a.jpg"));
}

#[test]
fn a_compressed_png_keeps_clear_pixels_clear_and_solid_ones_solid() {
    let mut logo = DynamicImage::from(photo(120, 120)).into_rgba8();
    logo.enumerate_pixels_mut().filter(|(x, ..)| *x < 30).for_each(|(.., pixel)| pixel[3] = 0);
    let env = TestEnv::new().with_image("a.png", logo.clone());
    env.run("image.compress", json!({ "image": "a.png" })).unwrap();
    let saved = env.image("a-edited.png").into_rgba8();
    assert!(env.bytes("a-edited.png").len() * 2 < env.bytes("a.png").len());
    assert!(saved.pixels().zip(logo.pixels()).all(|(after, before)| after[3] == before[3]));
}

#[test]
fn a_format_that_cannot_be_compressed_gives_way_unless_it_was_asked_for() {
    let env = TestEnv::new().with_image("a.bmp", photo(64, 64));
    let compress = || ("image.compress", json!({ "image": "a.bmp" }));
    env.chain(&[compress()]).unwrap();
    assert!(env.bytes("a-edited.png").len() < env.bytes("a.bmp").len());
    let fault = env.chain(&[compress(), ("image.save", json!({ "path": "b.bmp" }))]).unwrap_err();
    assert_eq!(fault.code, "image.cannot_compress");
}

#[test]
fn what_is_no_whole_picture_is_refused() {
    let thumbnail = jpeg(&photo(8, 8), 90, |_| {});
    let whole = jpeg(&photo(64, 64), 90, |file| {
        file.segments_mut()
            .insert(1, JpegSegment::new_with_contents(markers::APP9, thumbnail.into()));
    });
    let mut enormous = whole.clone();
    let frame = enormous.windows(4).rposition(|bytes| bytes == [0xFF, 0xC0, 0, 17]).unwrap();
    enormous[frame + 5..frame + 9].copy_from_slice(&[0x3E, 0x80, 0x3E, 0x80]);
    for (bytes, code) in [
        (&b""[..], "image.unknown_format"),
        (b"\0\0\0\x18ftypavif\0\0\0\0mif1avif", "image.unknown_format"),
        (&whole[..whole.len() - 200], "image.damaged"),
        (&enormous, "image.too_large"),
    ] {
        let fault = TestEnv::new()
            .with("a.jpg", bytes)
            .run("image.read", json!({ "path": "a.jpg" }))
            .unwrap_err();
        assert_eq!(fault.code, code, "{fault}");
    }
}

#[test]
fn a_damaged_body_fails_the_first_step_that_needs_pixels() {
    let png = encoded(photo(64, 64), ImageFormat::Png);
    let mut holed = jpeg(&photo(64, 64), 90, |_| {});
    holed.drain(holed.len() - 600..holed.len() - 2);
    let env = TestEnv::new().with("a.png", &png[..png.len() / 2]).with("a.jpg", holed);
    for name in ["a.png", "a.jpg"] {
        assert_eq!(env.run("image.facts", json!({ "image": name })).unwrap()["width"], 64);
        let fault = env.run("image.resize", json!({ "image": name, "width": 8 })).unwrap_err();
        assert!(fault.code == "image.damaged" && fault.message.contains(name), "{fault}");
    }
}

#[test]
fn every_kind_of_jpeg_keeps_its_color_when_shrunk() {
    let flat = |pixel: &[u8], format, is_progressive| {
        let mut compressor = Compressor::new().unwrap();
        compressor.set_progressive(is_progressive).unwrap();
        if format == PixelFormat::GRAY {
            compressor.set_subsamp(Subsamp::Gray).unwrap();
        }
        let (pixels, pitch) = (&pixel.repeat(32 * 32)[..], 32 * pixel.len());
        let image = turbojpeg::Image { pixels, width: 32, pitch, height: 32, format };
        compressor.compress_to_vec(image).unwrap()
    };
    let orange = [200, 100, 50];
    let mut stray_bytes = flat(&orange, PixelFormat::RGB, false);
    let scan = stray_bytes.windows(2).position(|bytes| bytes == [0xFF, markers::SOS]).unwrap();
    stray_bytes.splice(scan..scan, [0; 3]);
    for (kind, bytes, color) in [
        ("progressive", flat(&orange, PixelFormat::RGB, true), orange),
        ("gray", flat(&[90], PixelFormat::GRAY, false), [90; 3]),
        // JPEG files hold inks inverted.
        ("CMYK", flat(&[200, 100, 50, 255], PixelFormat::CMYK, false), orange),
        ("stray bytes", stray_bytes, orange),
    ] {
        let env = TestEnv::new().with("a.jpg", bytes);
        env.run("image.resize", json!({ "image": "a.jpg", "width": 7 })).unwrap();
        let pixel = env.image("a-edited.jpg").into_rgb8()[(3, 3)].0;
        assert!(mean_error(&pixel, &color) < 3, "{kind}: {pixel:?}");
    }
}
