use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::test_env::TestEnv;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

fn env() -> TestEnv {
    let half_clear =
        RgbaImage::from_fn(20, 20, |x, _| Rgba(if x < 10 { RED } else { [0, 255, 0, 0] }));
    TestEnv::new()
        .with_image("blue.png", RgbaImage::from_pixel(200, 120, Rgba(BLUE)))
        .with_image("red.png", RgbaImage::from_pixel(40, 20, Rgba(RED)))
        .with_image("half.png", half_clear)
}

fn made(env: &TestEnv, node: &str, arguments: Json) -> Result<RgbaImage, Fault> {
    env.chain(&[(node, arguments), ("image.save", json!({ "path": "made.png" }))])?;
    Ok(env.image("made.png").into_rgba8())
}

/// The left, top, right and bottom of the pixels that are `wanted`.
fn extent(pixels: &RgbaImage, wanted: impl Fn([u8; 4]) -> bool) -> [u32; 4] {
    let found = pixels.enumerate_pixels().filter(|(.., pixel)| wanted(pixel.0));
    found.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

#[test]
fn padding_borders_and_flattening_put_their_color_where_it_belongs() {
    let env = env();
    let pad = json!({ "image": "red.png", "width": 20, "height": 20, "fit": "pad" });
    let padded = made(&env, "image.resize", pad).unwrap();
    assert_eq!((padded.dimensions(), padded[(0, 0)].0), ((20, 20), WHITE));
    assert_eq!(extent(&padded, |pixel| pixel == RED), [0, 5, 20, 15]);

    let border = json!({ "image": "half.png", "thickness": 2, "color": "蓝色" });
    let framed = made(&env, "image.border", border).unwrap();
    assert_eq!(extent(&framed, |pixel| pixel != BLUE), [2, 2, 22, 22]);
    assert_eq!(framed[(20, 10)][3], 0);

    let flatten = |color| json!({ "image": "half.png", "background": color });
    let flat = made(&env, "image.flatten", flatten("#00F")).unwrap();
    assert_eq!([flat[(0, 0)].0, flat[(19, 0)].0], [RED, BLUE]);
    assert!(!env.image("made.png").has_alpha());
    let fault = made(&env, "image.flatten", flatten("blurple")).unwrap_err();
    assert_eq!(fault.code, "image.unknown_color");
    let huge = json!({ "image": "red.png", "thickness": u32::MAX });
    assert_eq!(made(&env, "image.border", huge).unwrap_err().code, "image.too_large");
}

#[test]
fn a_ratio_is_read_as_people_write_it() {
    let env = env();
    let crop =
        |ratio| made(&env, "image.crop_ratio", json!({ "image": "red.png", "ratio": ratio }));
    for (ratio, size) in [("3：4", (15, 20)), ("4 x 1", (40, 10)), ("1.5", (30, 20))] {
        assert_eq!(crop(ratio).unwrap().dimensions(), size, "{ratio}");
    }
    for ratio in ["0:1", "wide", "-1:-1", "inf"] {
        assert_eq!(crop(ratio).unwrap_err().code, "image.bad_ratio", "{ratio}");
    }
}

#[test]
fn adjusting_changes_shades_and_not_transparency() {
    let env =
        TestEnv::new().with_image("a.png", RgbaImage::from_pixel(1, 1, Rgba([200, 100, 50, 77])));
    for (name, change, pixel) in [
        ("brightness", 0, [200, 100, 50, 77]),
        ("brightness", 50, [255, 150, 75, 77]),
        ("contrast", -100, [128, 128, 128, 77]),
        ("saturation", -100, [118, 118, 118, 77]),
    ] {
        let adjusted = made(&env, "image.adjust", json!({ "image": "a.png", name: change }));
        assert_eq!(adjusted.unwrap()[(0, 0)].0, pixel, "{name} {change}");
    }
}

#[test]
fn blurring_softens_an_edge_and_sharpening_steepens_it() {
    let edge = RgbImage::from_fn(40, 8, |x, _| Rgb([if x < 20 { 100 } else { 160 }; 3]));
    let env = env().with_image("edge.png", edge).with_image("dot.png", RgbImage::new(1, 1));
    let step = |node| {
        let pixels = made(&env, node, json!({ "image": "edge.png" })).unwrap();
        pixels[(20, 4)][0] - pixels[(19, 4)][0]
    };
    assert!(step("image.blur") < 15 && step("image.sharpen") > 75);
    let blurred = made(&env, "image.blur", json!({ "image": "half.png", "radius": 2 })).unwrap();
    assert!(matches!(blurred[(10, 10)].0, [255, 0, 0, 1..=254]), "{:?}", blurred[(10, 10)]);
    for (node, radius) in [("image.blur", 500), ("image.sharpen", 20)] {
        let dot = made(&env, node, json!({ "image": "dot.png", "radius": radius })).unwrap();
        assert_eq!(dot.into_raw(), [0, 0, 0, 255]);
    }
}

#[test]
fn a_watermark_sits_at_its_position_and_never_runs_off_the_picture() {
    let env = env();
    let mark = |text: &str, position| {
        let arguments =
            json!({ "image": "blue.png", "text": text, "position": position, "size": 20 });
        made(&env, "image.watermark", arguments).map(|pixels| extent(&pixels, |p| p != BLUE))
    };
    let [left, top, right, bottom] = mark("内部资料", "bottom_right").unwrap();
    assert!((110..125).contains(&left) && top > 80 && right <= 197 && bottom <= 117);
    let [left, top, right, bottom] = mark("<a> &\n\"b\"\u{7}", "top_left").unwrap();
    assert!(left >= 3 && top >= 3 && right < 70 && (35..60).contains(&bottom));
    let [left, _, right, _] = mark(&"wide ".repeat(8), "center").unwrap();
    assert!((3..10).contains(&left) && (190..=197).contains(&right));
    assert_eq!(mark(" ", "top").unwrap_err().code, "image.bad_watermark");
    assert_eq!(mark(&"a".repeat(501), "top").unwrap_err().code, "image.bad_watermark");
    let fault = mark("a\u{50000}", "top").unwrap_err();
    assert!(fault.code == "image.no_font" && fault.message.contains('\u{50000}'), "{fault}");
}

#[test]
fn an_overlay_is_scaled_placed_and_blended() {
    let arguments = json!({ "image": "blue.png", "logo": "red.png", "percent": 10, "opacity": 50 });
    let marked = made(&env(), "image.overlay", arguments).unwrap();
    assert_eq!(extent(&marked, |pixel| pixel != BLUE), [177, 107, 197, 117]);
    assert_eq!(marked[(180, 110)].0, [128, 0, 127, 255]);
}

#[test]
fn stitching_keeps_order_and_proportions() {
    let env = env();
    for (mut arguments, size, red) in [
        (json!({ "gap": 4 }), (40, 76), [0, 28, 40, 48]),
        (json!({ "layout": "row" }), (106, 20), [33, 0, 73, 20]),
        (json!({ "layout": "grid" }), (80, 48), [40, 2, 80, 22]),
        (json!({ "match_size": false }), (200, 260), [80, 120, 120, 140]),
    ] {
        arguments["images"] = json!(["blue.png", "red.png", "blue.png"]);
        let sheet = made(&env, "image.stitch", arguments.clone()).unwrap();
        assert_eq!((sheet.dimensions(), extent(&sheet, |p| p == RED)), (size, red), "{arguments}");
    }
    let wide = json!({ "images": ["red.png", "red.png"], "gap": u32::MAX });
    assert_eq!(made(&env, "image.stitch", wide).unwrap_err().code, "image.too_large");
}

#[test]
fn qr_codes_are_read_back_from_the_top_down_and_do_not_replace_each_other() {
    let env = env();
    let texts = ["订单 88-1 ✓", "https://example.com/?a=1&b=2"];
    for text in texts {
        let create = ("qr.create", json!({ "text": text, "size": 150 }));
        env.chain(&[create, ("image.save", json!({ "folder": "codes" }))]).unwrap();
    }
    let stitch = ("image.stitch", json!({ "images": ["codes/image.png", "codes/image (2).png"] }));
    assert_eq!(env.chain(&[stitch, ("qr.read", json!({}))]).unwrap()["texts"], json!(texts));

    let code = |node, arguments| env.run(node, arguments).unwrap_err().code;
    assert_eq!(code("qr.read", json!({ "image": "blue.png" })), "qr.not_found");
    assert_eq!(code("qr.create", json!({ "text": "a".repeat(2332) })), "qr.bad_text");
    assert_eq!(code("qr.create", json!({ "text": "a".repeat(2331), "size": 99 })), "qr.too_small");
}

fn chart(csv: &str, kind: &str) -> Result<RgbaImage, Fault> {
    made(
        &TestEnv::new().with("a.csv", csv),
        "chart.create",
        json!({ "table": "a.csv", "kind": kind }),
    )
}

#[test]
fn bars_and_slices_are_as_large_as_their_numbers() {
    const COLORS: [[u8; 4]; 2] = [[59, 117, 196, 255], [240, 140, 46, 255]];
    for (kind, csv) in [
        ("bar", "地区,去年,今年\n<华东>,\"¥1,200.00\",400\n华北,N/A,\n"),
        ("pie", "地区,销量\n华东,75\n华北,25\n"),
    ] {
        let pixels = chart(csv, kind).unwrap();
        let [first, second] = COLORS.map(|color| pixels.pixels().filter(|p| p.0 == color).count());
        assert!((first as f64 / second as f64 - 3.0).abs() < 0.05, "{kind}: {first}, {second}");
    }
}

#[test]
fn a_table_that_cannot_be_charted_is_refused_with_the_cause() {
    for (csv, kind, code) in [
        ("a,b\nx,y\n", "bar", "chart.no_numbers"),
        ("a,b\n", "line", "chart.no_numbers"),
        ("a,b\nx,1\ny,2\nz,lots\n", "bar", "chart.not_a_number"),
        ("a,b\nx,1\n", "scatter", "chart.not_a_number"),
        ("a,b\nx,5\ny,-1\n", "pie", "chart.no_shares"),
        ("a,b,c\nx,1,2\n", "pie", "chart.too_many_columns"),
        (&format!("a,b\n{}", "x,1\n".repeat(201)), "bar", "chart.too_many_rows"),
    ] {
        assert_eq!(chart(csv, kind).unwrap_err().code, code, "{csv}");
    }
    assert_eq!(chart("a,b\n0,7\n", "scatter").unwrap().dimensions(), (1600, 1000));
}
