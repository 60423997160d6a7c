//! Draws SVG, with the fonts of this computer.

use std::sync::LazyLock;

use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Group, Node, Options, Resolvers, Tree};
use tenon_engine::Fault;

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

/// `None` on a computer without fonts.
static FONTS: LazyLock<Option<FontdbResolver>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let names = || fonts.faces().flat_map(|face| &face.families).map(|(name, _)| name.as_str());
    let preferred = FAMILIES.into_iter().find(|family| names().any(|name| name == *family));
    let family = preferred.or_else(|| names().next())?.to_owned();
    fonts.set_sans_serif_family(family);
    Some(FontdbResolver::new(move || fonts))
});

/// `text` on one line, without the characters that XML can't hold.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ")
}

/// Lays out a drawing, with all of its text in the one family that was picked.
pub fn parse(svg: &str) -> Result<Tree, Fault> {
    let no_font = |what: &str| {
        let hint = "Install a font that has it (for Chinese, Noto Sans CJK) and start Tenon again.";
        Fault::new("image.no_font", format!("no font on this computer has {what}"), hint)
    };
    let font = FONTS.as_ref().ok_or_else(|| no_font("the text"))?;
    let resolvers = Resolvers { font, ..Resolvers::default() };
    let style_sheet = Some("text { font-family: sans-serif }".to_owned());
    let options = Options { style_sheet, ..Options::default() };
    let tree = Tree::from_str(svg, &options, &resolvers).map_err(|error| {
        let message = format!("the text can't be drawn: {error}");
        Fault::new("image.cannot_draw", message, "Take unusual characters out of it.")
    })?;
    match missing_glyph(tree.root()) {
        Some(text) => Err(no_font(&format!("\"{text}\""))),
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
    check_size("the drawing", size)?;
    let mut pixmap = Pixmap::new(size.0, size.1).expect("the size is neither zero nor too large");
    resvg::render(tree, transform, &mut pixmap.as_mut());
    let pixels = RgbaImage::from_raw(size.0, size.1, pixmap.take_demultiplied());
    Ok(pixels.expect("a pixmap has four samples for each pixel"))
}
