//! A node in one line of the notation, at a fraction of its JSON Schema's tokens.

use tenon_workflow::{Field, Form, Shape};

pub fn signature(form: &Form, has_help: bool) -> String {
    // A small model copies every option that stands in the brackets, so its options follow them.
    let (inputs, options): (Vec<&Field>, Vec<&Field>) =
        form.inputs.iter().partition(|field| has_help || field.is_required());
    let inputs: Vec<String> = inputs.into_iter().map(input).collect();
    let options: Vec<String> = options.into_iter().map(option).collect();
    let options = if options.is_empty() {
        String::new()
    } else {
        format!(" Options: {}", options.join(", "))
    };
    let outputs: Vec<String> =
        form.outputs.iter().map(|output| format!(".{}", output.name)).collect();
    let outputs =
        if outputs.len() > 1 { format!(" -> {}", outputs.join(" ")) } else { String::new() };
    let helped = form.inputs.iter().filter(|field| has_help && !field.help.en.is_empty());
    let help: String = helped.map(|field| format!(" {}: {}", field.name, field.help.en)).collect();
    format!("{}({}){outputs}  # {}{help}{options}", form.id, inputs.join(", "), form.description.en)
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

fn option(field: &Field) -> String {
    // Without its range, a percentage is taken for a share.
    let range = field.minimum.zip(field.maximum).map(|(min, max)| format!("{min} to {max}"));
    match kind(&field.shape).or(range) {
        Some(kind) => format!("{} ({kind})", field.name),
        None => field.name.clone(),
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
