//! Writes WebP. libwebp packs each frame, and the container is put together here, because the
//! bindings hold all frames of an animation in memory and lose the last one's duration.

use image::DynamicImage;
use tenon_engine::Image;
use tenon_messages::msg;

use super::{Cause, color};

type Id = [u8; 4];

/// The chunks that follow the file's header.
pub fn chunks(file: &[u8]) -> impl Iterator<Item = (Id, &[u8])> {
    chunks_in(file.get(12..).unwrap_or_default())
}

fn chunks_in(mut rest: &[u8]) -> impl Iterator<Item = (Id, &[u8])> {
    std::iter::from_fn(move || {
        let (&id, after) = rest.split_first_chunk()?;
        let (&length, after) = after.split_first_chunk()?;
        let (data, after) = after.split_at_checked(u32::from_le_bytes(length) as usize)?;
        rest = after.get(data.len() % 2..).unwrap_or_default();
        Some((id, data))
    })
}

pub fn is_lossy(file: &[u8]) -> bool {
    const FRAME_HEADER: usize = 16;
    chunks(file).any(|(id, data)| match &id {
        b"ANMF" => {
            chunks_in(data.get(FRAME_HEADER..).unwrap_or_default()).any(|(id, _)| id == *b"VP8 ")
        }
        id => id == b"VP8 ",
    })
}

fn push(out: &mut Vec<u8>, id: &Id, data: &[u8]) {
    out.extend(id);
    out.extend((data.len() as u32).to_le_bytes());
    out.extend(data);
    out.resize(out.len() + data.len() % 2, 0);
}

fn three_bytes(numbers: &[u32]) -> Vec<u8> {
    numbers
        .iter()
        .flat_map(|number| number.min(&0xFF_FFFF).to_le_bytes().into_iter().take(3))
        .collect()
}

#[derive(Default)]
pub struct Writer {
    body: Vec<u8>,
    has_alpha: bool,
}

impl Writer {
    /// Adds the one picture, or with `milliseconds` a frame. Without a `quality`, nothing is lost.
    pub fn add(
        &mut self,
        pixels: &DynamicImage,
        quality: Option<u8>,
        milliseconds: Option<u32>,
    ) -> Result<(), Cause> {
        const MAX_SIDE: u32 = 16_383;
        /// For lossless packing, the quality says how hard to try.
        const EFFORT: u8 = 50;
        let (width, height) = (pixels.width(), pixels.height());
        if width.max(height) > MAX_SIDE {
            return Err(msg!("image.too_large_for_webp", limit = MAX_SIDE).into());
        }
        let (samples, layout) = match pixels.has_alpha() {
            true => (pixels.to_rgba8().into_raw(), webp::PixelLayout::Rgba),
            false => (pixels.to_rgb8().into_raw(), webp::PixelLayout::Rgb),
        };
        self.has_alpha |= pixels.has_alpha();
        let file = webp::Encoder::new(&samples, layout, width, height)
            .encode_simple(quality.is_none(), quality.unwrap_or(EFFORT).into())
            .map_err(|error| format!("{error:?}"))?;
        let mut packed = Vec::new();
        for (id, data) in chunks(&file).filter(|(id, _)| id != b"VP8X") {
            push(&mut packed, &id, data);
        }
        match milliseconds {
            None => self.body = packed,
            Some(milliseconds) => {
                const REPLACES_LAST_FRAME: u8 = 0b10;
                let place = three_bytes(&[0, 0, width - 1, height - 1, milliseconds]);
                push(&mut self.body, b"ANMF", &[place, vec![REPLACES_LAST_FRAME], packed].concat());
            }
        }
        Ok(())
    }

    /// The file, with the size and the metadata of `image`.
    pub fn finish(self, image: &Image) -> Vec<u8> {
        let (profile, exif) = (color::rgb_profile(image), image.exif.as_deref());
        let flags = (u8::from(profile.is_some()) << 5)
            | (u8::from(self.has_alpha) << 4)
            | (u8::from(exif.is_some()) << 3)
            | (u8::from(image.plays.is_some()) << 1);
        let mut content = b"WEBP".to_vec();
        if flags != 0 {
            let size = three_bytes(&[image.width() - 1, image.height() - 1]);
            push(&mut content, b"VP8X", &[vec![flags, 0, 0, 0], size].concat());
        }
        if let Some(profile) = profile {
            push(&mut content, b"ICCP", profile);
        }
        if let Some(plays) = image.plays {
            let [low, high] = u16::try_from(plays).unwrap_or(0).to_le_bytes();
            push(&mut content, b"ANIM", &[0, 0, 0, 0, low, high]);
        }
        content.extend(self.body);
        if let Some(exif) = exif {
            push(&mut content, b"EXIF", exif);
        }
        let mut file = Vec::new();
        push(&mut file, b"RIFF", &content);
        file
    }
}
