//! A document's form fields.

use std::collections::{HashMap, HashSet};

use lopdf::{Dictionary, Document, Object, ObjectId, decode_text_string, dictionary, text_string};

use super::overlay::{self, View};
use super::{array, corners, inherited};

/// The forms of several documents as one.
#[derive(Default)]
pub struct Form {
    settings: Dictionary,
    fonts: Dictionary,
    fields: Vec<Object>,
    names: HashSet<String>,
    /// For a name that was taken, the last number that was put after it.
    numbers: HashMap<String, u32>,
}

impl Form {
    /// Adds the topmost `fields` of a form, which are in `document` already. Fields of one name
    /// share one value, so a name that an earlier form has gets a number.
    pub fn add(&mut self, document: &mut Document, fields: Vec<Object>, settings: &Dictionary) {
        let mut own = HashMap::new();
        for id in fields.iter().filter_map(|field| field.as_reference().ok()) {
            let name = inherited(document, id, "T").and_then(|name| decode_text_string(name).ok());
            let Ok(field) = document.get_dictionary_mut(id) else { continue };
            if let Some(name) = name {
                let free = own.entry(name.clone()).or_insert_with(|| self.claim(&name));
                if *free != name {
                    field.set("T", text_string(free));
                }
            }
            for key in ["DA", "Q"] {
                if let (Ok(usual), false) =
                    (settings.get(key.as_bytes()), field.has(key.as_bytes()))
                {
                    field.set(key, usual.clone());
                }
            }
        }
        self.fields.extend(fields);
        if let Ok(true) = settings.get(b"NeedAppearances").and_then(Object::as_bool) {
            self.settings.set("NeedAppearances", true);
        }
        for (name, font) in settings.get(b"Font").and_then(Object::as_dict).into_iter().flatten() {
            if !self.fonts.has(name) {
                self.fonts.set(name.clone(), font.clone());
            }
        }
    }

    fn claim(&mut self, name: &str) -> String {
        let mut free = name.to_owned();
        while !self.names.insert(free.clone()) {
            let number = self.numbers.entry(name.to_owned()).or_insert(1);
            *number += 1;
            free = format!("{name}_{number}");
        }
        free
    }

    pub fn has_renamed(&self) -> bool {
        !self.numbers.is_empty()
    }

    pub fn write(mut self, document: &mut Document, catalog: &mut Dictionary) {
        if !self.fields.is_empty() {
            self.settings.set("Fields", self.fields);
            self.settings.set("DR", dictionary! { "Font" => self.fonts });
            catalog.set("AcroForm", document.add_object(self.settings));
        }
    }
}

/// Replaces each filled-in field of a page by a mark in the page's text, and returns the marks with
/// their values. The library that extracts text cuts a field's value to its box, splits `120.50` at
/// the point, and puts the values far from their labels.
pub fn mark_values(document: &mut Document, page: ObjectId) -> Vec<(String, String)> {
    let Ok(entries) = document.get_dictionary(page) else { return Vec::new() };
    let (mut marks, mut others, mut drawing) = (Vec::new(), Vec::new(), String::new());
    for annotation in array(document, entries, "Annots") {
        let Some((value, [left, bottom, right, top])) = filled(document, annotation) else {
            others.push(annotation.clone());
            continue;
        };
        let mark = format!("{{F{}}}", marks.len() + 7000);
        let size = (top - bottom).clamp(4.0, 12.0);
        let squeeze = ((right - left) / (4.0 * size)).min(1.0);
        let y = ((top + bottom) / 2.0 - 0.35 * size).max(top - 1.5 * size);
        drawing += &format!("BT /F {size} Tf {squeeze} 0 0 1 {left} {y} Tm ( {mark} ) Tj ET\n");
        marks.push((mark, value));
    }
    if let (false, Ok(entries)) = (marks.is_empty(), document.get_dictionary_mut(page)) {
        entries.set("Annots", others);
        let font =
            dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" };
        let resources = dictionary! { "Font" => dictionary! { "F" => document.add_object(font) } };
        overlay::add(document, page, &View::UNTURNED, drawing, resources);
    }
    marks
}

/// The value and the box of a text or choice field that a viewer shows.
fn filled(document: &Document, annotation: &Object) -> Option<(String, [f32; 4])> {
    const HIDDEN: i64 = 0b10_0011;
    const PASSWORD: i64 = 1 << 13;
    let id = annotation.as_reference().ok()?;
    let get = |key| inherited(document, id, key);
    let flags = |key| get(key).and_then(|flags| flags.as_i64().ok()).unwrap_or(0);
    let is_text = matches!(get("FT")?.as_name().ok()?, b"Tx" | b"Ch");
    if !is_text || flags("F") & HIDDEN != 0 || flags("Ff") & PASSWORD != 0 {
        return None;
    }
    // A list shows the second of each pair, and stores the first.
    let options = get("Opt").and_then(|it| it.as_array().ok()).into_iter().flatten();
    let mut pairs = options.filter_map(|pair| pair.as_array().ok());
    let value = get("V")?;
    let is_chosen = |pair: &&Vec<Object>| {
        pair.first().is_some_and(|it| it.as_str().ok() == value.as_str().ok())
    };
    let shown = pairs.find(is_chosen).and_then(|pair| pair.get(1)).unwrap_or(value);
    let lines = text(shown)?.replace("\r\n", "\n").replace('\r', "\n");
    let lines = lines.trim_start_matches('\u{feff}').trim();
    (!lines.is_empty()).then_some((lines.to_owned(), corners(document, get("Rect")?)?))
}

/// The library's table for one-byte text has no line breaks.
pub fn text(value: &Object) -> Option<String> {
    let bytes = value.as_str().ok()?;
    if bytes.starts_with(b"\xFE\xFF") || bytes.starts_with(b"\xEF\xBB\xBF") {
        return decode_text_string(value).ok();
    }
    let lines = bytes.split(|byte| matches!(byte, b'\r' | b'\n')).filter(|line| !line.is_empty());
    let lines = lines.map(|line| decode_text_string(&Object::string_literal(line)).ok());
    Some(lines.collect::<Option<Vec<_>>>()?.join("\n"))
}
