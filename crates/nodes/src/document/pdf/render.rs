//! Draws pages, with Poppler on this computer.

use image::GrayImage;
use tenon_engine::{Context, Fault, Pdf, Utility};
use tenon_messages::msg;

use super::assemble::{Assembly, Source};
use super::overlay::View;
use super::{finish, unreadable};

/// Of a page that is read or looked at. An A4 page at 300 dpi has 3,508.
const MAX_GRAY_SIDE: f32 = 5000.0;

/// The size in pixels that the page at `place` has at `dpi`.
pub fn size(source: &Source, place: usize, dpi: f32) -> (u32, u32) {
    let view = View::of(&source.document, source.pages[place], 0);
    let pixels = |points: f32| (points * dpi / 72.0).ceil() as u32;
    (pixels(view.width), pixels(view.height))
}

pub fn png(source: &Source, place: usize, dpi: f32, context: &Context) -> Result<Vec<u8>, Fault> {
    draw(source, place, dpi, "-png", context)
}

/// At `dpi`, or less for a huge page.
pub fn gray(
    source: &Source,
    place: usize,
    dpi: f32,
    context: &Context,
) -> Result<GrayImage, Fault> {
    let (width, height) = size(source, place, dpi);
    let dpi = dpi * (MAX_GRAY_SIDE / width.max(height) as f32).min(1.0);
    let file = draw(source, place, dpi, "-gray", context)?;
    let parse = || {
        let [_, size, _, shades] = file.splitn(4, |&byte| byte == b'\n').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (width, height) = str::from_utf8(size).ok()?.split_once(' ')?;
        GrayImage::from_raw(width.parse().ok()?, height.parse().ok()?, shades.to_vec())
    };
    parse().ok_or_else(|| unreadable(&source.path, msg!("pdf.page_not_drawn", place = place + 1)))
}

fn draw(
    source: &Source,
    place: usize,
    dpi: f32,
    format: &str,
    context: &Context,
) -> Result<Vec<u8>, Fault> {
    let arguments = [format, "-r", &dpi.to_string(), "-cropbox", "-singlefile", "-"];
    context.utility(Utility::Poppler, &arguments, &single_page(source, place)?.bytes)
}

/// Poppler is handed one page, so the work doesn't grow with the square of a long scan.
pub fn single_page(source: &Source, place: usize) -> Result<Pdf, Fault> {
    let mut assembly = Assembly::new();
    assembly.add_pages(source, &[place]);
    finish(assembly.into_document(), None)
}
