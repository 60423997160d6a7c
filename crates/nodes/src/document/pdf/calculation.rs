//! The fields that a form works out from others, such as a total. A viewer does that only when
//! someone types, so their scripts are run here, in the sandbox.

use std::time::Duration;

use lopdf::{Document, Object};
use serde_json::{Map, Value as Json, json};
use tenon_engine::{Context, Fault};

use super::form_fields::{Field, Kind};
use super::{array, dictionary_at, form, inherited};
use crate::system::sandbox;
use crate::table::spelling::Number;

const TIME: Duration = Duration::from_secs(10);
const MAX_SCRIPT_BYTES: usize = 1_000_000;

pub struct Calculated<'f> {
    pub field: &'f Field,
    /// The value to store, and the text to show. None if its script can't be run.
    pub result: Option<(String, String)>,
}

/// Leaves out the fields that were `given` a value.
pub fn results<'f>(
    document: &Document,
    fields: &'f [Field],
    given: &[&Field],
    context: &Context,
) -> Result<Vec<Calculated<'f>>, Fault> {
    let is_open =
        |field: &&Field| field.kind == Kind::Text && given.iter().all(|it| it.id != field.id);
    let with_script = |field: &'f Field| Some((field, script(document, field, "C")?));
    let mut scripts: Vec<_> = fields.iter().filter(is_open).filter_map(with_script).collect();
    if scripts.is_empty() {
        return Ok(Vec::new());
    }
    let form = document.catalog().ok().and_then(|it| dictionary_at(document, it, "AcroForm"));
    let order = form.map_or(&[][..], |form| array(document, form, "CO"));
    scripts
        .sort_by_key(|(field, _)| order.iter().position(|it| *it == Object::Reference(field.id)));
    let calculated = scripts.iter().map(|(field, calculate)| {
        let format = script(document, field, "F").unwrap_or_default();
        json!({ "name": field.name, "calculate": calculate, "format": format })
    });
    let values: Map<_, _> =
        fields.iter().map(|it| (it.name.clone(), value(document, it))).collect();
    let input = json!({ "values": values, "calculated": Vec::from_iter(calculated) });
    let returned = sandbox::run(include_str!("calculation.js").to_owned(), input, TIME, context);
    context.checkpoint()?;
    let returned = returned.unwrap_or_default();
    let result = |place: usize| serde_json::from_value(returned[place].clone()).ok();
    let fields = scripts.into_iter().map(|(field, _)| field).enumerate();
    Ok(fields.map(|(place, field)| Calculated { field, result: result(place) }).collect())
}

/// The script of an action: `C` calculates, and `F` formats.
fn script(document: &Document, field: &Field, action: &str) -> Option<String> {
    let actions = inherited(document, field.id, "AA")?.as_dict().ok()?;
    match dictionary_at(document, actions, action)?.get_deref(b"JS", document).ok()? {
        Object::Stream(stream) => {
            let bytes = stream.get_plain_content_with_limit(MAX_SCRIPT_BYTES).ok()?;
            form::text(&Object::string_literal(bytes))
        }
        text => form::text(text),
    }
}

/// As a script sees it: a number if it spells one, and for a list the stored value of its choice.
fn value(document: &Document, field: &Field) -> Json {
    let text = match inherited(document, field.id, "V") {
        Some(Object::Name(state)) => String::from_utf8_lossy(state).into_owned(),
        None if field.kind == Kind::Buttons => "Off".to_owned(),
        stored => stored.and_then(form::text).unwrap_or_default(),
    };
    Number::typed(&text).map_or_else(|| text.clone().into(), |number| number.amount().into())
}
