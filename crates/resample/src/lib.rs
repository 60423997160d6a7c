//! Resizes pixels. `fast_image_resize` is generic, so its code is compiled into whichever crate
//! calls it. This small one is optimized in every profile, and seldom built again.

use fast_image_resize::images::TypedImageRef;
use fast_image_resize::pixels::{U8, U8x3, U8x4, U16x4};
use fast_image_resize::{IntoImageViewMut, PixelTrait, ResizeOptions, Resizer};
use image::{ColorType, DynamicImage};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceRect {
    Whole,
    /// As much of the middle as has the shape of the new size.
    Middle,
}

/// Four of the resizer's thirteen kinds of pixel are enough: the rare ones are converted.
pub fn resize(source: &DynamicImage, part: SourceRect, size: (u32, u32)) -> DynamicImage {
    use ColorType::{L8, L16, La8, La16, Rgb8, Rgba8, Rgba16};
    let options = &match part {
        SourceRect::Whole => ResizeOptions::new(),
        SourceRect::Middle => ResizeOptions::new().fit_into_destination(None),
    };
    let deep = || typed::<U16x4>(&source.to_rgba16().into(), size, options);
    match source.color() {
        L8 => typed::<U8>(source, size, options),
        Rgb8 => typed::<U8x3>(source, size, options),
        Rgba8 => typed::<U8x4>(source, size, options),
        Rgba16 => typed::<U16x4>(source, size, options),
        La8 => typed::<U8x4>(&source.to_rgba8().into(), size, options).into_luma_alpha8().into(),
        L16 => deep().into_luma16().into(),
        La16 => deep().into_luma_alpha16().into(),
        color if color.has_alpha() => deep(),
        _ => deep().into_rgb16().into(),
    }
}

fn typed<P: PixelTrait>(
    source: &DynamicImage,
    (width, height): (u32, u32),
    options: &ResizeOptions,
) -> DynamicImage {
    const FITS: &str = "P is the picture's kind of pixel";
    let from = TypedImageRef::<P>::from_buffer(source.width(), source.height(), source.as_bytes());
    let mut resized = DynamicImage::new(width, height, source.color());
    let mut to = resized.image_view_mut::<P>().expect(FITS);
    Resizer::new()
        .resize_typed(&from.expect(FITS), &mut to, options)
        .expect("the part to resize lies inside the picture");
    drop(to);
    resized
}
