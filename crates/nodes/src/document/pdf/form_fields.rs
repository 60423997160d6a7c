//! The fields of a form that a person can fill in, and their values.

use indexmap::IndexMap;
use lopdf::{Document, Object, ObjectId};
use tenon_engine::{Fault, fault};

use super::assemble::Source;
use super::{array, dictionary_at, form, inherited, lineage};

pub const OFF: &[u8] = b"Off";

pub struct Field {
    /// With those of the fields above it, as in `address.city`.
    pub name: String,
    pub id: ObjectId,
    pub kind: Kind,
    /// The boxes that show it on the pages.
    pub widgets: Vec<ObjectId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    List,
    /// A checkbox, or buttons of which one can be on.
    Buttons,
}

/// The bits of a field's `Ff` entry.
#[derive(Clone, Copy)]
pub enum Flag {
    Multiline = 12,
    Password = 13,
    PushButton = 16,
    Editable = 18,
    Comb = 24,
}

pub struct Choice {
    pub stored: Object,
    pub shown: String,
}

/// In the order of the pages.
pub fn all(source: &Source) -> Result<Vec<Field>, Fault> {
    let document = &source.document;
    let pages = source.pages.iter().filter_map(|&page| document.get_dictionary(page).ok());
    let annotations = pages.flat_map(|page| array(document, page, "Annots"));
    let mut fields = IndexMap::<ObjectId, Field>::new();
    for widget in annotations.filter_map(|it| it.as_reference().ok()) {
        if let Some(field) = Field::of(document, widget) {
            fields.entry(field.id).or_insert(field).widgets.push(widget);
        }
    }
    if fields.is_empty() {
        return Err(fault!("pdf.no_form", path = source.path.display()));
    }
    Ok(fields.into_values().collect())
}

impl Field {
    fn of(document: &Document, widget: ObjectId) -> Option<Self> {
        let named = lineage(document, widget).filter_map(|(id, entries)| {
            Some((id, form::text(entries.get_deref(b"T", document).ok()?)?))
        });
        let (ids, mut names): (Vec<_>, Vec<_>) = named.unzip();
        names.reverse();
        let kind = match inherited(document, widget, "FT")?.as_name().ok()? {
            b"Tx" => Kind::Text,
            b"Ch" => Kind::List,
            b"Btn" => Kind::Buttons,
            _ => return None,
        };
        let field = Self { name: names.join("."), id: *ids.first()?, kind, widgets: Vec::new() };
        (!field.has(document, Flag::PushButton)).then_some(field)
    }

    pub fn number(&self, document: &Document, key: &str) -> Option<i64> {
        inherited(document, self.id, key)?.as_i64().ok()
    }

    pub fn text(&self, document: &Document, key: &str) -> Option<String> {
        form::text(inherited(document, self.id, key)?)
    }

    pub fn has(&self, document: &Document, flag: Flag) -> bool {
        self.number(document, "Ff").is_some_and(|flags| flags & (1 << flag as u8) != 0)
    }

    /// A list's entries, or the states in which one of the buttons is on.
    pub fn choices(&self, document: &Document) -> Vec<Choice> {
        let options = inherited(document, self.id, "Opt").and_then(|it| it.as_array().ok());
        let options = options.map_or(&[][..], Vec::as_slice);
        if self.kind != Kind::Buttons {
            let choice = |option: &Object| {
                let option = document.dereference(option).ok()?.1;
                let pair = option.as_array().map_or(std::slice::from_ref(option), Vec::as_slice);
                Some(Choice { stored: pair.first()?.clone(), shown: form::text(pair.last()?)? })
            };
            return options.iter().filter_map(choice).collect();
        }
        let choice = |(place, &widget): (usize, &ObjectId)| {
            let state = on_state(document, widget)?;
            let shown = options.get(place).and_then(form::text);
            let shown = shown.unwrap_or_else(|| String::from_utf8_lossy(&state).into_owned());
            Some(Choice { stored: Object::Name(state), shown })
        };
        self.widgets.iter().enumerate().filter_map(choice).collect()
    }

    pub fn is_checkbox(&self, document: &Document) -> bool {
        let choices = self.choices(document);
        self.kind == Kind::Buttons && choices.iter().all(|it| it.stored == choices[0].stored)
    }

    /// As a viewer shows it. Empty if the field is, or if no button is on.
    pub fn value(&self, document: &Document) -> String {
        let Some(value) = inherited(document, self.id, "V") else { return String::new() };
        let choices = self.choices(document);
        let shown = |value: &Object| {
            let is_same = |it: &&Choice| {
                it.stored == *value
                    || form::text(value).is_some_and(|text| Some(text) == form::text(&it.stored))
            };
            choices.iter().find(is_same).map(|it| it.shown.clone()).or_else(|| form::text(value))
        };
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let text = values.iter().filter_map(shown).collect::<Vec<_>>().join(", ");
        text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
    }
}

/// The name of a button's look when it is on.
pub fn on_state(document: &Document, widget: ObjectId) -> Option<Vec<u8>> {
    let looks = dictionary_at(document, document.get_dictionary(widget).ok()?, "AP")?;
    let mut states = dictionary_at(document, looks, "N")?.iter().map(|(state, _)| state);
    states.find(|state| *state != OFF).cloned()
}
