//! Between a file's bytes and a picture.

mod animation;
pub mod color;
mod decode;
mod encode;
mod heic;
mod jpeg;
pub mod metadata;
mod palette;
mod tiff;
mod webp;

use image::ImageFormat;
use tenon_engine::{Image, choices};

pub use self::decode::{draft, frames, open, pixels};
pub use self::encode::{encode, still};
pub use self::jpeg::compress as bare_jpeg;
pub use self::tiff::{bilevel, deflated};
use crate::destination::FileFormat;

/// What went wrong in a library. The caller words it for the user.
type Cause = Box<dyn std::error::Error>;

choices! {
    pub enum Format {
        Jpeg = ("jpeg", "JPEG", "JPEG"),
        Png = ("png", "PNG", "PNG"),
        Webp = ("webp", "WebP", "WebP"),
        Gif = ("gif", "GIF", "GIF"),
        Bmp = ("bmp", "BMP", "BMP"),
        Tiff = ("tiff", "TIFF", "TIFF"),
    }
}

impl Format {
    /// Whether a lower quality gives a smaller file.
    pub fn can_compress(self) -> bool {
        self != Self::Bmp
    }

    /// Whether a file can hold all pages or frames of `image`.
    pub fn can_hold(self, image: &Image) -> bool {
        match self {
            _ if image.frame_count() == 1 => true,
            Self::Tiff => true,
            Self::Gif | Self::Png | Self::Webp => image.plays.is_some(),
            Self::Jpeg | Self::Bmp => false,
        }
    }
}

impl FileFormat for Format {
    const ALL: &[Self] = &[Self::Jpeg, Self::Png, Self::Webp, Self::Gif, Self::Bmp, Self::Tiff];

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Jpeg => &["jpg", "jpeg", "jfif"],
            Self::Png => &["png"],
            Self::Webp => &["webp"],
            Self::Gif => &["gif"],
            Self::Bmp => &["bmp"],
            Self::Tiff => &["tiff", "tif"],
        }
    }
}

impl From<Format> for ImageFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Jpeg => Self::Jpeg,
            Format::Png => Self::Png,
            Format::Webp => Self::WebP,
            Format::Gif => Self::Gif,
            Format::Bmp => Self::Bmp,
            Format::Tiff => Self::Tiff,
        }
    }
}
