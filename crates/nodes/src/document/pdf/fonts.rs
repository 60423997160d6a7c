//! Writes text into a PDF with this computer's fonts. Only the characters in use are embedded.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};
use resvg::usvg::fontdb::{Database, Family, ID, Query, Weight};
use subsetter::GlyphRemapper;
use tenon_engine::{Fault, fault};
use tenon_messages::msg;
use ttf_parser::{Face, RawFace, Tag};

use super::overlay::packed;
use crate::image::svg;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Typeface {
    pub is_bold: bool,
    pub is_code: bool,
}

#[derive(Clone, Copy)]
struct Glyph {
    font: usize,
    number: u16,
    /// At size 1.
    width: f32,
}

struct Font {
    id: ID,
    numbers: GlyphRemapper,
    /// The character and the width of each glyph, by its number in the subset.
    glyphs: BTreeMap<u16, (char, f32)>,
}

pub struct Fonts {
    /// The `Font` entry for the resources of whatever shows the text.
    pub resource: ObjectId,
    database: &'static Arc<Database>,
    used: Vec<Font>,
    glyphs: HashMap<(char, Typeface), Glyph>,
}

impl Fonts {
    pub fn new(document: &mut Document) -> Self {
        let resource = document.new_object_id();
        Self { resource, database: svg::fonts(), used: Vec::new(), glyphs: HashMap::new() }
    }

    /// At size 1.
    pub fn width(&mut self, text: &str, typeface: Typeface) -> Result<f32, Fault> {
        drawn(text).map(|character| self.glyph(character, typeface).map(|it| it.width)).sum()
    }

    /// The operators that show `text` at size 1, for use between `BT` and `ET`.
    pub fn show(&mut self, text: &str, typeface: Typeface) -> Result<String, Fault> {
        let glyphs = drawn(text).map(|character| self.glyph(character, typeface));
        let glyphs = glyphs.collect::<Result<Vec<_>, _>>()?;
        let run = |run: &[Glyph]| {
            let codes = Vec::from_iter(run.iter().map(|glyph| format!("{:04X}", glyph.number)));
            format!("/F{} 1 Tf <{}> Tj ", run[0].font, codes.concat())
        };
        Ok(glyphs.chunk_by(|a, b| a.font == b.font).map(run).collect())
    }

    fn glyph(&mut self, character: char, typeface: Typeface) -> Result<Glyph, Fault> {
        if let Some(&glyph) = self.glyphs.get(&(character, typeface)) {
            return Ok(glyph);
        }
        // Hebrew, Arabic and the scripts of South and Southeast Asia join or reorder their letters.
        if matches!(character, '\u{590}'..='\u{109F}' | '\u{1780}'..='\u{17FF}') {
            return Err(fault!("pdf.unknown_script", character));
        }
        let (id, original, width) = self
            .find(character, typeface)
            .ok_or_else(|| svg::no_font(msg!("pdf.character", character)))?;
        let font = self.used.iter().position(|font| font.id == id).unwrap_or_else(|| {
            self.used.push(Font { id, numbers: GlyphRemapper::new(), glyphs: BTreeMap::new() });
            self.used.len() - 1
        });
        let number = self.used[font].numbers.remap(original);
        self.used[font].glyphs.entry(number).or_insert((character, width));
        Ok(*self.glyphs.entry((character, typeface)).or_insert(Glyph { font, number, width }))
    }

    /// The first face that has `character`, with its glyph and its width there.
    fn find(&self, character: char, typeface: Typeface) -> Option<(ID, u16, f32)> {
        // Before the family with Chinese, whose quotes and apostrophes are as wide as a character.
        const TEXT: [&str; 5] =
            ["Arial", "Helvetica", "Liberation Sans", "Noto Sans", "DejaVu Sans"];
        const CODE: [&str; 5] =
            ["Consolas", "Menlo", "Liberation Mono", "DejaVu Sans Mono", "Noto Sans Mono CJK SC"];
        let families = if typeface.is_code { CODE } else { TEXT }.map(Family::Name);
        let weight = if typeface.is_bold { Weight::BOLD } else { Weight::NORMAL };
        let query = |families: &[Family]| {
            self.database.query(&Query { families, weight, ..Query::default() })
        };
        let preferred = [query(&families), query(&[Family::SansSerif])].into_iter().flatten();
        preferred.chain(self.database.faces().map(|face| face.id)).find_map(|id| {
            self.database.with_face_data(id, |data, index| {
                let face = Face::parse(data, index).ok()?;
                let has_outlines = face.tables().glyf.is_some() || face.tables().cff.is_some();
                let glyph = face.glyph_index(character).filter(|_| has_outlines)?;
                let width =
                    f32::from(face.glyph_hor_advance(glyph)?) / f32::from(face.units_per_em());
                Some((id, glyph.0, width))
            })?
        })
    }

    pub fn embed(self, document: &mut Document) -> Result<(), Fault> {
        let mut all = Dictionary::new();
        for (place, font) in self.used.iter().enumerate() {
            let subset = self.database.with_face_data(font.id, |data, index| {
                subsetter::subset(data, index, &font.numbers).ok()
            });
            let subset = subset.flatten().ok_or_else(|| svg::no_font(msg!("image.the_text")))?;
            let name = self.database.face(font.id).map_or("Font", |face| &face.post_script_name);
            // A subset's name starts with six capitals, which differ from those of other subsets.
            let hash = subset
                .iter()
                .fold(0u64, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
            let tag: String =
                (0..6).map(|place| char::from(b'A' + (hash >> (8 * place)) as u8 % 26)).collect();
            let entries = describe(document, font, subset, &format!("{tag}+{name}"));
            all.set(format!("F{place}"), document.add_object(entries));
        }
        document.set_object(self.resource, all);
        Ok(())
    }
}

/// The characters of `text` that have a shape or a width.
fn drawn(text: &str) -> impl Iterator<Item = char> {
    let is_unseen = |c: &char| {
        c.is_control()
            || matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
    };
    text.chars()
        .map(|c| if matches!(c, '\t' | '\u{A0}') { ' ' } else { c })
        .filter(move |c| !is_unseen(c))
}

fn describe(document: &mut Document, font: &Font, subset: Vec<u8>, name: &str) -> Dictionary {
    const SYMBOLIC: i64 = 4;
    let compact =
        RawFace::parse(&subset, 0).ok().and_then(|face| face.table(Tag::from_bytes(b"CFF ")));
    let (kind, key, file) = match compact {
        Some(table) => (
            "CIDFontType0",
            "FontFile3",
            packed(dictionary! { "Subtype" => "CIDFontType0C" }, table.to_vec()),
        ),
        None => (
            "CIDFontType2",
            "FontFile2",
            packed(dictionary! { "Length1" => subset.len() as i64 }, subset.clone()),
        ),
    };
    let descriptor = dictionary! {
        "Type" => "FontDescriptor", "FontName" => name, "Flags" => SYMBOLIC, "ItalicAngle" => 0,
        "FontBBox" => [-500, -300, 1500, 1100].map(Object::from).to_vec(),
        "Ascent" => 880, "Descent" => -200, "CapHeight" => 720, "StemV" => 80,
        key => document.add_object(file),
    };
    let widths = font.glyphs.iter().flat_map(|(&number, &(_, width))| {
        [Object::from(i64::from(number)), vec![Object::from(width * 1000.0)].into()]
    });
    let mut glyphs = dictionary! {
        "Type" => "Font", "Subtype" => kind, "BaseFont" => name,
        "CIDSystemInfo" => dictionary! {
            "Registry" => Object::string_literal("Adobe"),
            "Ordering" => Object::string_literal("Identity"),
            "Supplement" => 0,
        },
        "FontDescriptor" => document.add_object(descriptor),
        "W" => widths.collect::<Vec<_>>(),
    };
    if compact.is_none() {
        glyphs.set("CIDToGIDMap", "Identity");
    }
    dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "BaseFont" => name, "Encoding" => "Identity-H",
        "DescendantFonts" => vec![Object::from(document.add_object(glyphs))],
        "ToUnicode" => document.add_object(packed(Dictionary::new(), characters(font).into_bytes())),
    }
}

/// The table by which a viewer searches and copies the text.
fn characters(font: &Font) -> String {
    const MAX_PER_BLOCK: usize = 100;
    let line = |(number, (character, _)): (&u16, &(char, f32))| {
        let mut units = [0; 2];
        let units = character.encode_utf16(&mut units).iter().map(|unit| format!("{unit:04X}"));
        format!("<{number:04X}> <{}>\n", Vec::from_iter(units).concat())
    };
    let lines: Vec<_> = font.glyphs.iter().map(line).collect();
    let block =
        |lines: &[String]| format!("{} beginbfchar\n{}endbfchar\n", lines.len(), lines.concat());
    format!(
        "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
         /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n\
         /CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n\
         1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n{}\
         endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n",
        Vec::from_iter(lines.chunks(MAX_PER_BLOCK).map(block)).concat()
    )
}
