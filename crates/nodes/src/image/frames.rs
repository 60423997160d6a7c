//! Pictures of several pages or frames. An edit applies to each, and none is dropped.

use std::sync::Arc;

use image::DynamicImage;
use tenon_engine::{Context, Fault, Frame, Image, ImageContent, fault};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::{Picture, codec, name_of};

/// For the decoded frames that one step holds.
const MAX_MEGABYTES: usize = 1000;

/// `image` with each frame changed. `change` gives `None` for a frame that stays as it is.
pub fn edit(
    image: &Image,
    context: &Context,
    change: impl Fn(&Image) -> Result<Option<DynamicImage>, Fault>,
) -> Result<Picture, Fault> {
    let (mut frames, mut bytes, mut is_changed) = (Vec::new(), 0, false);
    for frame in codec::frames(image) {
        context.checkpoint()?;
        let mut frame = frame?;
        if let Some(pixels) = change(&frame.image)? {
            frame.image = frame.image.with_pixels(pixels);
            is_changed = true;
        }
        if !frames.is_empty() {
            count_memory(&mut bytes, &frame.image)?;
        }
        frames.push(frame);
    }
    let content = match &frames[..] {
        _ if !is_changed => image.content.clone(),
        [only] => only.image.content.clone(),
        _ => ImageContent::Frames(Arc::new(frames)),
    };
    Ok(Picture { image: Image { content, is_edited: true, ..image.clone() } })
}

/// `image` without its file, so that saving encodes it anew.
pub fn decoded(image: &Image, context: &Context) -> Result<Image, Fault> {
    Ok(edit(image, context, |frame| Ok(Some(codec::pixels(frame)?.into_owned())))?.image)
}

/// The pages and frames of all `images`, each as a picture of its own.
pub fn flattened(images: &[Image], context: &Context) -> Result<Vec<Image>, Fault> {
    let (mut all, mut bytes) = (Vec::new(), 0);
    for whole in images {
        note_all_used(whole, context);
        for frame in codec::frames(whole) {
            context.checkpoint()?;
            let Frame { image, .. } = frame?;
            if whole.frame_count() > 1 {
                count_memory(&mut bytes, &image)?;
            }
            all.push(image);
        }
    }
    Ok(all)
}

/// Says so if one picture is taken as several.
pub fn note_all_used(image: &Image, context: &Context) {
    let (name, count) = (name_of(image), image.frame_count());
    if count > 1 {
        context.note("image.all_frames", msg!("image.all_frames", count, name));
    }
}

/// For a picture that goes onto or into something else.
pub fn require_one(image: &Image) -> Result<(), Fault> {
    if image.frame_count() == 1 { Ok(()) } else { Err(too_many(image, msg!("image.this_place"))) }
}

pub fn too_many(image: &Image, place: Label) -> Fault {
    let (name, count) = (name_of(image), image.frame_count());
    let (parts, formats) = match image.plays {
        Some(_) => (msg!("image.frames"), msg!("image.gif_webp_png")),
        None => (msg!("image.pages"), msg!("image.tiff_pdf")),
    };
    fault!("image.many_frames", name, count, parts, place, formats)
}

fn count_memory(bytes: &mut usize, frame: &Image) -> Result<(), Fault> {
    *bytes += frame.memory();
    if *bytes <= MAX_MEGABYTES * 1_000_000 {
        return Ok(());
    }
    let name = name_of(frame);
    Err(fault!("image.too_large.frames_unpacked", name, limit = MAX_MEGABYTES))
}
