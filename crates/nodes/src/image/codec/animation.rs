//! Reads animated GIF, PNG and WebP files.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Frames, ImageFormat};

use super::{Cause, webp};

/// The number of frames and of plays, if the file is an animation. No pixel is decoded.
pub fn survey(bytes: &[u8], format: ImageFormat) -> Result<Option<(usize, u32)>, Cause> {
    Ok(match format {
        ImageFormat::Gif => {
            let mut options = gif::DecodeOptions::new();
            options.skip_frame_decoding(true);
            let (mut reader, mut count) = (options.read_info(bytes)?, 0);
            // Viewers play the frames that come before a missing end marker.
            while let Ok(Some(_)) = reader.next_frame_info() {
                count += 1;
            }
            let plays = match reader.repeat() {
                gif::Repeat::Infinite => 0,
                gif::Repeat::Finite(repeats) => u32::from(repeats) + 1,
            };
            Some((count, plays))
        }
        ImageFormat::Png => {
            let reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
            reader.info().animation_control.map(|it| (it.num_frames as usize, it.num_plays))
        }
        ImageFormat::WebP => webp::chunks(bytes).find_map(|(id, data)| match (&id, data) {
            (b"ANIM", &[.., low, high]) => {
                let count = webp::chunks(bytes).filter(|(id, _)| id == b"ANMF").count();
                Some((count, u16::from_le_bytes([low, high]).into()))
            }
            _ => None,
        }),
        _ => None,
    })
}

/// Each frame as it is shown, with what stays of the frames before it.
pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<Frames<'_>, Cause> {
    let file = Cursor::new(bytes);
    Ok(match format {
        ImageFormat::Gif => GifDecoder::new(file)?.into_frames(),
        ImageFormat::Png => PngDecoder::new(file)?.apng()?.into_frames(),
        _ => WebPDecoder::new(file)?.into_frames(),
    })
}
