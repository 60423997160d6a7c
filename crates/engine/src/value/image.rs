use std::path::PathBuf;
use std::sync::Arc;

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};
use serde_json::{Value as Json, json};

/// A picture, with its EXIF orientation applied.
#[derive(Debug, Clone)]
pub struct Image {
    pub content: ImageContent,
    /// The file that it was read from, which names the file that it is saved to.
    pub source: Option<PathBuf>,
    /// The ICC profile that says which colours the pixels stand for.
    pub profile: Option<Arc<[u8]>>,
    /// The EXIF tags that stay valid after an edit, such as the date taken, as a TIFF block.
    pub exif: Option<Arc<[u8]>>,
    /// Pixels per inch, which give the size on paper.
    pub dpi: Option<u16>,
    /// How often an animation plays, with 0 for ever. `None` for a still picture, and for pages.
    pub plays: Option<u32>,
    /// Whether its file was compressed with loss, as a photo's is.
    pub is_lossy: bool,
    /// Whether an editing step has handled it, even one that found nothing to change.
    pub is_edited: bool,
    /// The size that its file must not exceed. Saving applies it.
    pub max_bytes: Option<u64>,
    /// The format that a step has asked for. Saving applies it.
    pub format: Option<ImageFormat>,
    /// From 1 to 100, once a step has asked for a smaller file. Saving applies it, so that the
    /// picture is encoded only once.
    pub quality: Option<u8>,
}

#[derive(Debug, Clone)]
pub enum ImageContent {
    /// Not decoded yet. It takes little memory, can be saved without loss, and can be decoded at a
    /// reduced size.
    Untouched(Arc<Original>),
    Pixels(Arc<DynamicImage>),
    /// Two or more decoded frames, after an edit.
    Frames(Arc<Vec<Frame>>),
}

/// A page of a scan, or a frame of an animation.
#[derive(Debug, Clone)]
pub struct Frame {
    pub image: Image,
    /// How long an animation shows it.
    pub milliseconds: u32,
}

/// A picture's file, and what its header says.
#[derive(Debug)]
pub struct Original {
    /// `None` for HEIC, which the `image` crate doesn't know.
    pub format: Option<ImageFormat>,
    pub bytes: Vec<u8>,
    /// Width and height as stored, before `orientation`.
    pub size: (u32, u32),
    pub orientation: Orientation,
    pub has_color: bool,
    pub frame_count: usize,
}

impl Original {
    fn upright_size(&self) -> (u32, u32) {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (width, height) = self.size;
        match self.orientation {
            Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
            _ => (width, height),
        }
    }
}

impl From<ImageContent> for Image {
    fn from(content: ImageContent) -> Self {
        Self {
            content,
            source: None,
            profile: None,
            exif: None,
            dpi: None,
            plays: None,
            is_lossy: false,
            is_edited: false,
            max_bytes: None,
            format: None,
            quality: None,
        }
    }
}

impl Image {
    /// A picture that comes from no file.
    pub fn new(pixels: DynamicImage) -> Self {
        ImageContent::Pixels(Arc::new(pixels)).into()
    }

    /// Of its first frame.
    pub fn size(&self) -> (u32, u32) {
        match &self.content {
            ImageContent::Untouched(original) => original.upright_size(),
            ImageContent::Pixels(pixels) => (pixels.width(), pixels.height()),
            ImageContent::Frames(frames) => frames[0].image.size(),
        }
    }

    pub fn width(&self) -> u32 {
        self.size().0
    }

    pub fn height(&self) -> u32 {
        self.size().1
    }

    pub fn has_color(&self) -> bool {
        match &self.content {
            ImageContent::Untouched(original) => original.has_color,
            ImageContent::Pixels(pixels) => pixels.color().has_color(),
            ImageContent::Frames(frames) => frames.iter().any(|frame| frame.image.has_color()),
        }
    }

    pub fn frame_count(&self) -> usize {
        match &self.content {
            ImageContent::Untouched(original) => original.frame_count,
            ImageContent::Pixels(_) => 1,
            ImageContent::Frames(frames) => frames.len(),
        }
    }

    /// The bytes that its content takes in memory.
    pub fn memory(&self) -> usize {
        match &self.content {
            ImageContent::Untouched(original) => original.bytes.len(),
            ImageContent::Pixels(pixels) => pixels.as_bytes().len(),
            ImageContent::Frames(frames) => frames.iter().map(|frame| frame.image.memory()).sum(),
        }
    }

    /// The original file, as long as the pixels are unchanged.
    pub fn original(&self) -> Option<&Original> {
        match &self.content {
            ImageContent::Untouched(original) => Some(original),
            ImageContent::Pixels(_) | ImageContent::Frames(_) => None,
        }
    }

    /// A still picture with these pixels, and all else as in this one.
    pub fn with_pixels(&self, pixels: DynamicImage) -> Self {
        Self { content: ImageContent::Pixels(Arc::new(pixels)), plays: None, ..self.clone() }
    }

    pub(crate) fn summary(&self) -> Json {
        let mut summary = json!({
            "type": "image",
            "width": self.width(),
            "height": self.height(),
            "color": self.has_color(),
        });
        if let Some(quality) = self.quality {
            summary["quality"] = quality.into();
        }
        if let Some(bytes) = self.max_bytes {
            summary["max_size"] = bytes.into();
        }
        if self.frame_count() > 1 {
            summary["frames"] = self.frame_count().into();
        }
        summary
    }
}
