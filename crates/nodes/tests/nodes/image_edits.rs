use image::{GenericImageView, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::test_env::TestEnv;

/// Edits a picture of 40 × 20, in which each pixel's red and green are its x and y.
fn edit(node: &str, mut arguments: Json) -> Result<RgbImage, Fault> {
    let env = TestEnv::new()
        .with_image("a.png", RgbImage::from_fn(40, 20, |x, y| Rgb([x as u8, y as u8, 0])));
    arguments["image"] = "a.png".into();
    env.run(node, arguments).map(|_| env.image("a-edited.png").into_rgb8())
}

/// Where the edited picture's top left pixel was.
fn corner(node: &str, arguments: Json) -> (u8, u8) {
    let [x, y, _] = edit(node, arguments).unwrap().get_pixel(0, 0).0;
    (x, y)
}

#[test]
fn a_crop_is_placed_by_x_and_y_or_else_by_its_anchor() {
    let crop = |mut arguments: Json| {
        (arguments["width"], arguments["height"]) = (10.into(), 4.into());
        corner("image.crop", arguments)
    };
    assert_eq!(crop(json!({})), (15, 8));
    assert_eq!(crop(json!({ "x": 30, "y": 16, "anchor": "top" })), (30, 16));
    assert_eq!(crop(json!({ "x": 3 })), (3, 0));
    let anchors = "top_left top top_right left center right bottom_left bottom bottom_right";
    for (place, anchor) in (0..).zip(anchors.split(' ')) {
        assert_eq!(crop(json!({ "anchor": anchor })), (place % 3 * 15, place / 3 * 8), "{anchor}");
    }
}

#[test]
fn a_box_outside_the_picture_is_refused() {
    for arguments in [
        json!({ "width": 41, "height": 1 }),
        json!({ "width": 10, "height": 10, "y": 11 }),
        json!({ "width": 10, "height": 10, "x": u32::MAX }),
    ] {
        let fault = edit("image.crop", arguments).unwrap_err();
        assert_eq!(fault.code, "image.crop_outside");
        assert!(fault.message.contains("40 × 20"), "{fault}");
    }
}

#[test]
fn resizing_keeps_proportions_unless_told_otherwise() {
    for (arguments, size) in [
        (json!({ "width": 10 }), (10, 5)),
        (json!({ "height": 40 }), (80, 40)),
        (json!({ "height": 40, "only_shrink": true }), (40, 20)),
        (json!({ "percent": 0.1 }), (1, 1)),
        (json!({ "width": 10, "height": 10 }), (10, 5)),
        (json!({ "width": 10, "height": 10, "fit": "stretch" }), (10, 10)),
        (json!({ "width": 30, "height": 30, "fit": "fill", "only_shrink": true }), (20, 20)),
    ] {
        assert_eq!(
            edit("image.resize", arguments.clone()).unwrap().dimensions(),
            size,
            "{arguments}"
        );
    }
    assert_eq!(
        corner("image.resize", json!({ "width": 20, "height": 20, "fit": "fill" })),
        (10, 0)
    );
}

#[test]
fn an_unclear_or_enormous_size_is_refused() {
    let code = |arguments| edit("image.resize", arguments).unwrap_err().code;
    assert_eq!(code(json!({ "width": 10, "percent": 50 })), "image.unclear_size");
    assert_eq!(code(json!({ "width": 4_000_000 })), "image.too_large");
    assert_eq!(code(json!({ "percent": 1e30 })), "image.too_large");
}

#[test]
fn the_color_of_clear_pixels_does_not_bleed_when_resizing() {
    let stripes = RgbaImage::from_fn(8, 8, |x, _| {
        Rgba(if x % 2 == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] })
    });
    let env = TestEnv::new().with_image("a.png", stripes);
    env.run("image.resize", json!({ "image": "a.png", "width": 2 })).unwrap();
    assert_eq!(env.image("a-edited.png").get_pixel(0, 0)[1], 0);
}

#[test]
fn turns_and_flips_go_the_way_that_they_say() {
    assert_eq!(corner("image.rotate", json!({})), (0, 19));
    assert_eq!(corner("image.rotate", json!({ "degrees": 180 })), (39, 19));
    assert_eq!(corner("image.rotate", json!({ "degrees": -90 })), (39, 0));
    assert_eq!(corner("image.rotate", json!({ "direction": "counterclockwise" })), (39, 0));
    assert_eq!(corner("image.flip", json!({})), (39, 0));
    assert_eq!(corner("image.flip", json!({ "direction": "vertical" })), (0, 19));
    assert_eq!(edit("image.rotate", json!({ "degrees": 45 })).unwrap_err().code, "image.bad_angle");
}

#[test]
fn edges_are_cut_by_their_own_number_or_else_by_that_for_each_side() {
    let cut = edit("image.cut_edges", json!({ "each_side": 2, "top": 5, "right": 0 })).unwrap();
    assert_eq!((cut.dimensions(), cut.get_pixel(0, 0).0), ((38, 13), [2, 5, 0]));
    let fault = edit("image.cut_edges", json!({ "each_side": 10 })).unwrap_err();
    assert_eq!(fault.code, "image.nothing_left");
}
