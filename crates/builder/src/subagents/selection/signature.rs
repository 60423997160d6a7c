//! A node in one line of the notation, at a fraction of its JSON Schema's tokens.

use tenon_workflow::{Field, Form, Shape};

pub fn signature(form: &Form, has_help: bool) -> String {
    let inputs: Vec<String> = form.inputs.iter().map(input).collect();
    let outputs: Vec<String> =
        form.outputs.iter().map(|output| format!(".{}", output.name)).collect();
    let outputs =
        if outputs.len() > 1 { format!(" -> {}", outputs.join(" ")) } else { String::new() };
    let helped = form.inputs.iter().filter(|field| has_help && !field.help.en.is_empty());
    let help: String = helped.map(|field| format!(" {}: {}", field.name, field.help.en)).collect();
    format!("{}({}){outputs}  # {}{help}", form.id, inputs.join(", "), form.description.en)
}

fn input(field: &Field) -> String {
    let name = &field.name;
    match (kind(&field.shape), &field.default) {
        (Some(kind), _) if field.is_required() => format!("{name}: {kind}"),
        (None, _) if field.is_required() => name.clone(),
        (Some(kind), _) => format!("{name}={kind}"),
        (None, Some(serde_json::Value::Bool(on))) => {
            format!("{name}={}", if *on { "True" } else { "False" })
        }
        (None, Some(default)) => format!("{name}={default}"),
        (None, None) => format!("{name}=None"),
    }
}

/// What an input's name doesn't tell.
fn kind(shape: &Shape) -> Option<String> {
    match shape {
        Shape::Choice { options } => {
            Some(options.iter().map(|it| format!("\"{}\"", it.value)).collect::<Vec<_>>().join("|"))
        }
        Shape::List { item } => Some(match &**item {
            Shape::Record { fields } if fields.iter().any(|it| it.name == "operator") => {
                "lambda row".into()
            }
            Shape::Record { fields } => {
                let names = |fields: &[Field]| {
                    fields.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", ")
                };
                match fields.first().and_then(|first| kind(&first.shape)) {
                    Some(choices) => {
                        format!("[{}({})]", choices.replace('"', ""), names(&fields[1..]))
                    }
                    None => format!("[({})]", names(fields)),
                }
            }
            _ => "[…]".to_owned(),
        }),
        _ => None,
    }
}
