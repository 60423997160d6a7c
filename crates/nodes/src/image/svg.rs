//! Draws SVG, with the fonts of this computer.

use std::sync::{Arc, LazyLock};

use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Group, Node, Options, Resolvers, Tree};
use tenon_engine::{Fault, fault};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::check_size;

/// Those with Chinese first: left to the fallback, it would get whichever face comes first, be it
/// bold or Japanese.
const FAMILIES: [&str; 9] = [
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "Arial",
    "Noto Sans",
    "DejaVu Sans",
];

/// This computer's fonts, with the one that was picked as the sans-serif family.
pub fn fonts() -> &'static Arc<Database> {
    static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
        let mut fonts = Database::new();
        fonts.load_system_fonts();
        let names = || fonts.faces().flat_map(|face| &face.families).map(|(name, _)| name.as_str());
        let preferred = FAMILIES.into_iter().find(|family| names().any(|name| name == *family));
        let family = preferred.or_else(|| names().next()).unwrap_or_default().to_owned();
        fonts.set_sans_serif_family(family);
        Arc::new(fonts)
    });
    &FONTS
}

pub fn no_font(what: Label) -> Fault {
    fault!("image.no_font", what)
}

/// `text` on one line, without the characters that XML can't hold.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ")
}

/// Lays out a drawing, with all of its text in the one family that was picked.
pub fn parse(svg: &str) -> Result<Tree, Fault> {
    static RESOLVER: LazyLock<FontdbResolver> =
        LazyLock::new(|| FontdbResolver::new(|| fonts().clone()));
    if fonts().is_empty() {
        return Err(no_font(msg!("image.the_text")));
    }
    let resolvers = Resolvers { font: &*RESOLVER, ..Resolvers::default() };
    let style_sheet = Some("text { font-family: sans-serif }".to_owned());
    let options = Options { style_sheet, ..Options::default() };
    let tree = Tree::from_str(svg, &options, &resolvers)
        .map_err(|error| fault!("image.cannot_draw", error))?;
    match missing_glyph(tree.root()) {
        Some(text) => Err(no_font(msg!("image.quoted_text", text))),
        None => Ok(tree),
    }
}

fn missing_glyph(group: &Group) -> Option<&str> {
    group.children().iter().find_map(|node| match node {
        Node::Group(group) => missing_glyph(group),
        Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.find(|glyph| glyph.id.0 == 0).map(|glyph| glyph.text.as_str())
        }
        _ => None,
    })
}

pub fn render(tree: &Tree, transform: Transform, size: (u32, u32)) -> Result<RgbaImage, Fault> {
    check_size(&msg!("image.drawing"), size)?;
    let mut pixmap = Pixmap::new(size.0, size.1).expect("the size is neither zero nor too large");
    resvg::render(tree, transform, &mut pixmap.as_mut());
    let pixels = RgbaImage::from_raw(size.0, size.1, pixmap.take_demultiplied());
    Ok(pixels.expect("a pixmap has four samples for each pixel"))
}
