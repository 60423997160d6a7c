//! Cell styles. An existing one never changes: a variant of it is added.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::xml::Element;

pub const BLANK: &str = concat!(
    r#"<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">"#,
    r#"<fonts count="1"><font><sz val="11"/><name val="Calibri"/><family val="2"/></font></fonts>"#,
    r#"<fills count="2"><fill><patternFill patternType="none"/></fill>"#,
    r#"<fill><patternFill patternType="gray125"/></fill></fills>"#,
    r#"<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"#,
    r#"<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>"#,
    r#"<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>"#,
    r#"<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#,
    "</styleSheet>",
);

/// The lists of the part, in the schema's order.
const LISTS: [&str; 11] = [
    "numFmts",
    "fonts",
    "fills",
    "borders",
    "cellStyleXfs",
    "cellXfs",
    "cellStyles",
    "dxfs",
    "tableStyles",
    "colors",
    "extLst",
];
const FIRST_CUSTOM_FORMAT: u32 = 164;
const HEADER_FILL: &str = "DDE5F0";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Restyle {
    NumberFormat(String),
    /// Six hexadecimal digits.
    Fill(String),
    Bold,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormatKind {
    General,
    Date,
    Text,
    Other,
}

#[derive(Clone)]
pub struct Styles {
    pub root: Element,
    pub is_edited: bool,
    kinds: Vec<FormatKind>,
    derived: HashMap<(u32, Restyle), u32>,
}

impl Styles {
    pub fn new(root: Element) -> Self {
        let kinds = kinds(&root);
        Self { root, is_edited: false, kinds, derived: HashMap::new() }
    }

    pub fn kind(&self, style: u32) -> FormatKind {
        self.kinds.get(style as usize).copied().unwrap_or(FormatKind::General)
    }

    pub fn header(&mut self) -> u32 {
        let bold = self.derive(0, Restyle::Bold);
        self.derive(bold, Restyle::Fill(HEADER_FILL.into()))
    }

    pub fn without_number_format(&mut self, style: u32) -> u32 {
        match self.kind(style) {
            FormatKind::General => style,
            _ => self.derive(style, Restyle::NumberFormat("General".into())),
        }
    }

    /// The style that differs from `style` by `change`.
    pub fn derive(&mut self, style: u32, change: Restyle) -> u32 {
        let key = (style, change);
        if let Some(&known) = self.derived.get(&key) {
            return known;
        }
        let base = self.nth("cellXfs", style).unwrap_or_else(|| self.root.make("xf"));
        let variant = match &key.1 {
            Restyle::NumberFormat(code) => {
                base.with("numFmtId", self.format_id(code)).with("applyNumberFormat", 1)
            }
            Restyle::Fill(color) => {
                let color = self.root.make("fgColor").with("rgb", format!("FF{color}"));
                let pattern = self.root.make("patternFill").with("patternType", "solid");
                let fill = self.root.make("fill").holding(pattern.holding(color));
                base.with("fillId", self.intern("fills", fill)).with("applyFill", 1)
            }
            Restyle::Bold => {
                let font = self.nth("fonts", base.number("fontId").unwrap_or(0));
                let mut font = font.unwrap_or_else(|| self.root.make("font"));
                font.ensure("b", &["i", "strike", "u", "sz", "color", "name"]).unset("val");
                base.with("fontId", self.intern("fonts", font)).with("applyFont", 1)
            }
        };
        let index = self.intern("cellXfs", variant);
        self.kinds = kinds(&self.root);
        self.derived.insert(key, index);
        index
    }

    /// Imports `style` from `other`, and returns its index here.
    pub fn import(&mut self, other: &Self, style: u32) -> u32 {
        let Some(mut copy) = other.nth("cellXfs", style) else { return 0 };
        copy.set_prefix(self.root.prefix());
        for (key, list) in [("fontId", "fonts"), ("fillId", "fills"), ("borderId", "borders")] {
            let index = self.import_item(other, list, copy.number(key).unwrap_or(0));
            copy.set(key, index);
        }
        let format =
            other.root.items("numFmts").find(|it| it.get("numFmtId") == copy.get("numFmtId"));
        if let Some(code) = format.and_then(|format| format.get("formatCode")) {
            copy.set("numFmtId", self.format_id(code));
        }
        copy.retain(|child| child.name() != "extLst");
        let index = self.intern("cellXfs", copy.with("xfId", 0));
        self.kinds = kinds(&self.root);
        index
    }

    /// Imports an item of a list in `other`, and returns its index here.
    pub fn import_item(&mut self, other: &Self, list: &str, index: u32) -> u32 {
        let Some(mut item) = other.nth(list, index) else { return 0 };
        item.set_prefix(self.root.prefix());
        self.intern(list, item)
    }

    fn nth(&self, list: &str, index: u32) -> Option<Element> {
        self.root.items(list).nth(index as usize).cloned()
    }

    fn format_id(&mut self, code: &str) -> u32 {
        if code.eq_ignore_ascii_case("General") {
            return 0;
        }
        let known = self.root.items("numFmts").find(|item| item.get("formatCode") == Some(code));
        if let Some(id) = known.and_then(|item| item.number("numFmtId")) {
            return id;
        }
        let ids = self.root.items("numFmts").filter_map(|item| item.number::<u32>("numFmtId"));
        let id = ids.max().unwrap_or(0).saturating_add(1).max(FIRST_CUSTOM_FORMAT);
        let format = self.root.make("numFmt").with("numFmtId", id).with("formatCode", code);
        self.intern("numFmts", format);
        id
    }

    /// The index of `item` in `list`, to which it is added if it is missing.
    fn intern(&mut self, list: &str, item: Element) -> u32 {
        if let Some(place) = self.root.items(list).position(|known| *known == item) {
            return place as u32;
        }
        self.is_edited = true;
        let later = LISTS.iter().position(|&name| name == list).map_or(0, |place| place + 1);
        let list = self.root.ensure(list, &LISTS[later..]);
        let place = list.children().count();
        list.push(item);
        list.set("count", place + 1);
        place as u32
    }
}

fn kinds(root: &Element) -> Vec<FormatKind> {
    let custom =
        |item: &Element| Some((item.number("numFmtId")?, kind_of(item.get("formatCode")?)));
    let custom: HashMap<u32, FormatKind> = root.items("numFmts").filter_map(custom).collect();
    let kind = |style: &Element| {
        let id = style.number("numFmtId").unwrap_or(0);
        custom.get(&id).copied().unwrap_or(match id {
            0 => FormatKind::General,
            14..=22 | 27..=36 | 45..=47 | 50..=58 => FormatKind::Date,
            49 => FormatKind::Text,
            _ => FormatKind::Other,
        })
    };
    root.items("cellXfs").map(kind).collect()
}

pub fn kind_of(code: &str) -> FormatKind {
    match symbols(code).unwrap_or_default().to_ascii_lowercase() {
        symbols if symbols == "general" => FormatKind::General,
        symbols if symbols == "@" => FormatKind::Text,
        symbols if symbols.contains(['y', 'm', 'd', 'h', 's']) => FormatKind::Date,
        _ => FormatKind::Other,
    }
}

/// A number format without its literal text and its brackets. `None` if one of those never ends.
fn symbols(code: &str) -> Option<String> {
    let (mut symbols, mut characters) = (String::new(), code.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => characters.find(|&c| c == '"')?,
            '[' => characters.find(|&c| c == ']')?,
            '\\' | '_' | '*' => characters.next()?,
            symbol => {
                symbols.push(symbol);
                symbol
            }
        };
    }
    Some(symbols)
}

/// Excel offers to repair a workbook that has a malformed format.
pub fn check_format(code: &str) -> Result<()> {
    let is_sound = |symbols: String| {
        let symbols = symbols.to_ascii_lowercase().replace("general", "").replace("am/pm", "");
        let is_unknown = |c: char| c.is_ascii_alphabetic() && !"abdeghmsy".contains(c);
        symbols.split(';').count() <= 4 && !symbols.contains(is_unknown)
    };
    let is_plain = (1..=255).contains(&code.len()) && !code.contains(char::is_control);
    match is_plain && symbols(code).is_some_and(is_sound) {
        true => Ok(()),
        false => Err(Error::BadNumberFormat(code.to_owned())),
    }
}
