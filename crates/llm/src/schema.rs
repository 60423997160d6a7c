//! Reduces JSON Schemas to the subsets that providers accept. Callers check answers against the
//! full schema.

use serde_json::{Map, Value as Json, json};

const SHAPE: [&str; 4] = ["type", "description", "enum", "required"];
const BOUNDS: [&str; 4] = ["minimum", "maximum", "minItems", "maxItems"];

/// With no references, only common keywords, one type a value, and enums only of text.
pub(crate) fn plain(schema: &Json) -> Json {
    let mut schema = inline(schema, schema, &mut Vec::new());
    visit(&mut schema, &mut |node| {
        let options = node.get("enum").and_then(Json::as_array).cloned().unwrap_or_default();
        let options: Vec<Json> = options.into_iter().filter(|option| !option.is_null()).collect();
        if !options.is_empty() && options.iter().all(Json::is_string) {
            node.insert("enum".into(), options.into());
            node.entry("type").or_insert("string".into());
        } else {
            node.shift_remove("enum");
        }
        if let Some(Json::Array(mut types)) = node.get("type").cloned() {
            if let Some(null) = types.iter().position(|name| name == "null") {
                types.remove(null);
                node.insert("nullable".into(), true.into());
            }
            match types.as_slice() {
                [only] => node.insert("type".into(), only.clone()),
                _ => node.shift_remove("type"),
            };
        }
    });
    schema
}

/// With no references or bounds, and every object closed to other properties.
/// `None` if a value is free-form: closing it would forbid the right answer.
pub(crate) fn closed(schema: &Json) -> Option<Json> {
    let mut schema = inline(schema, schema, &mut Vec::new());
    let mut free_form = false;
    visit(&mut schema, &mut |node| {
        node.retain(|keyword, _| !BOUNDS.contains(&keyword.as_str()));
        let is_object = node.get("type").is_some_and(|types| {
            types == "object" || types.as_array().is_some_and(|all| all.contains(&json!("object")))
        });
        if node.contains_key("properties") {
            node.insert("additionalProperties".into(), false.into());
        } else {
            free_form |=
                is_object || ["type", "enum", "anyOf"].iter().all(|k| !node.contains_key(*k));
        }
    });
    (!free_form).then_some(schema)
}

/// As OpenAI's strict mode wants it: closed, with every property required. `None` if that would
/// forbid the right answer, as it does for a property that may be left out and can't be null.
pub(crate) fn strict(schema: &Json) -> Option<Json> {
    let (mut schema, mut fits) = (closed(schema)?, true);
    visit(&mut schema, &mut |node| {
        let Some(Json::Object(properties)) = node.get("properties") else { return };
        let required = node.get("required").and_then(Json::as_array);
        let is_required = |name: &str| required.is_some_and(|all| all.iter().any(|it| it == name));
        fits &= properties.iter().all(|(name, value)| is_required(name) || is_nullable(value));
        let names: Json = properties.keys().cloned().collect();
        node.insert("required".into(), names);
    });
    fits.then_some(schema)
}

fn is_nullable(schema: &Json) -> bool {
    schema["type"] == "null"
        || schema["type"].as_array().is_some_and(|types| types.iter().any(|it| it == "null"))
        || schema["anyOf"].as_array().is_some_and(|options| options.iter().any(is_nullable))
}

/// `open` holds the references being expanded. One that recurs becomes "any value".
fn inline<'a>(schema: &'a Json, root: &'a Json, open: &mut Vec<&'a str>) -> Json {
    let mut out = json!({});
    if let Some(reference) = schema["$ref"].as_str()
        && let Some(target) = reference.strip_prefix('#').and_then(|place| root.pointer(place))
        && !open.contains(&reference)
    {
        open.push(reference);
        out = inline(target, root, open);
        open.pop();
    } else if let Some([only]) = schema["allOf"].as_array().map(Vec::as_slice) {
        out = inline(only, root, open);
    }

    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("properties", Json::Object(properties)) => {
                for (name, property) in properties {
                    out["properties"][name] = inline(property, root, open);
                }
            }
            ("anyOf" | "oneOf", Json::Array(options)) => {
                out["anyOf"] = options.iter().map(|option| inline(option, root, open)).collect();
            }
            ("items", _) => out["items"] = inline(value, root, open),
            ("const", _) => out["enum"] = json!([value]),
            (kept, _) if SHAPE.contains(&kept) || BOUNDS.contains(&kept) => {
                out[kept] = value.clone()
            }
            _ => {}
        }
    }
    if out["type"] == "array" && out["items"].is_null() {
        out["items"] = json!({});
    }
    out
}

fn visit(schema: &mut Json, change: &mut impl FnMut(&mut Map<String, Json>)) {
    let Json::Object(node) = schema else { return };
    change(node);
    for (keyword, value) in node {
        match (keyword.as_str(), value) {
            ("properties", Json::Object(all)) => all.values_mut().for_each(|s| visit(s, change)),
            ("anyOf", Json::Array(all)) => all.iter_mut().for_each(|s| visit(s, change)),
            ("items", item) => visit(item, change),
            _ => {}
        }
    }
}
