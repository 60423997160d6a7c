//! What every node has to keep to.

use std::collections::HashSet;

use serde_json::Value as Json;
use tenon_workflow::{
    Access, Catalog, Effect, Field, Form, Label, Language, NodeRole, Shape, Type,
};

fn forms() -> Vec<Form> {
    tenon_nodes::registry().forms().to_vec()
}

/// A node's inputs and outputs, and the fields of the records in them.
fn fields(form: &Form) -> Vec<&Field> {
    let mut fields: Vec<_> = form.inputs.iter().chain(&form.outputs).collect();
    for field in fields.clone() {
        if let Shape::List { item } = &field.shape
            && let Shape::Record { fields: inner } = &**item
        {
            fields.extend(inner);
        }
    }
    fields
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}

fn has_han(text: &str) -> bool {
    text.chars().any(Language::is_han)
}

fn is_bilingual(label: &Label) -> bool {
    !label.en.is_empty() && !has_han(&label.en) && has_han(&label.zh)
}

#[test]
fn ids_and_names_are_well_formed() {
    for form in forms() {
        assert!(is_name(form.family()) && is_name(form.verb()), "{}", form.id);
        for field in fields(&form) {
            assert!(is_name(&field.name), "{}: {}", form.id, field.name);
            if let Shape::Choice { options } = &field.shape {
                let values: HashSet<_> = options.iter().map(|option| &*option.value).collect();
                assert!(
                    values.len() == options.len() && values.into_iter().all(is_name),
                    "{}",
                    form.id
                );
            }
        }
    }
}

#[test]
fn everything_is_in_both_languages() {
    for form in forms() {
        let titles = fields(&form).into_iter().map(|field| &field.title);
        let helps = fields(&form).into_iter().map(|field| &field.help);
        let helps = helps.filter(|help| **help != Label::default());
        let requests = form.examples.iter().map(|example| &example.request);
        let own = [&form.title, &form.description];
        for label in own.into_iter().chain(titles).chain(helps).chain(requests) {
            assert!(is_bilingual(label), "{}: {label:?}", form.id);
        }
        let chinese = form.keywords.iter().filter(|word| has_han(word)).count();
        assert!(chinese >= 3 && form.keywords.len() - chinese >= 3, "{}", form.id);
        assert!(
            form.keywords.iter().all(|word| !word.is_empty() && !word.contains('，')),
            "{}",
            form.id
        );
    }
}

#[test]
fn defaults_fit_and_alternatives_are_optional_inputs() {
    for form in forms() {
        for field in fields(&form) {
            if let Some(default) = &field.default {
                assert_eq!(
                    field.coerce(default).as_ref(),
                    Ok(default),
                    "{}: {}",
                    form.id,
                    field.name
                );
            }
        }
        for name in &form.needs_one_of {
            assert!(form.input(name).is_some_and(|field| field.optional), "{}: {name}", form.id);
        }
        // A required subject is linked to an earlier output, which must never choose what runs.
        let runs = |effect: &Effect| matches!(effect, Effect::RunsCommands | Effect::CallsWorkflow);
        let is_linked = form.subject().unwrap().is_required();
        let needs_nothing = ["date.now", "mailbox.search"].contains(&form.id.as_str());
        assert_eq!(is_linked, !needs_nothing && !form.effects.iter().any(runs), "{}", form.id);
    }
}

#[test]
fn a_node_that_takes_a_path_declares_its_effect() {
    for form in forms() {
        for field in &form.inputs {
            let (Shape::File { access } | Shape::Folder { access }) = field.shape else { continue };
            let effect =
                if access == Access::Read { Effect::ReadsFiles } else { Effect::WritesFiles };
            let declares = |effect| form.effects.contains(&effect);
            assert!(
                declares(effect) || declares(Effect::MovesFiles),
                "{}: {}",
                form.id,
                field.name
            );
        }
    }
}

#[test]
fn roles_have_the_shape_that_the_enricher_expects() {
    let forms = forms();
    let lister = forms.lister().unwrap();
    assert!(matches!(lister.inputs[0].shape, Shape::Folder { .. }));
    assert_eq!(lister.outputs[0].ty(), Type::list_of(Type::Path));
    let is_used = |ty: &Type| forms.iter().flat_map(fields).any(|field| field.ty() == *ty);
    let handles: Vec<_> = Type::HANDLES.into_iter().filter(is_used).collect();
    for content in &handles {
        assert!(matches!(forms.reader(content).unwrap().inputs[0].shape, Shape::File { .. }));
        assert_eq!(forms.writer(content).unwrap().outputs[0].ty(), Type::Path);
        assert!(lister.input("kind").unwrap().coerce(&content.to_string().into()).is_ok());
    }
    let inserted: Vec<_> = forms.iter().filter(|form| form.role.is_some()).collect();
    for form in &inserted {
        let asks = form.inputs[1..].iter().any(Field::is_required) || !form.needs_one_of.is_empty();
        assert!(!asks, "{} needs more than its subject", form.id);
    }
    let count = |role| inserted.iter().filter(|form| form.role == Some(role)).count();
    let handles = handles.len();
    assert_eq!(
        [NodeRole::Reader, NodeRole::Writer, NodeRole::Lister].map(count),
        [handles, handles, 1]
    );
}

/// The texts and numbers in `value` that a request has to spell out.
fn literals(value: &Json, shape: &Shape) -> Vec<String> {
    match (value, shape) {
        (_, Shape::Choice { .. } | Shape::Boolean) => Vec::new(),
        (Json::Array(items), Shape::List { item }) => {
            items.iter().flat_map(|value| literals(value, item)).collect()
        }
        (_, Shape::Record { fields }) => {
            let given = fields.iter().filter_map(|field| Some((value.get(&field.name)?, field)));
            given.flat_map(|(value, field)| literals(value, &field.shape)).collect()
        }
        (Json::String(text), _) => vec![text.clone()],
        _ => vec![value.to_string()],
    }
}

/// A small model learns from the examples to copy values from a request, and to invent none.
#[test]
fn examples_spell_out_their_arguments() {
    for form in forms() {
        assert!((2..=4).contains(&form.examples.len()), "{}", form.id);
        for example in &form.examples {
            let Label { en, zh } = &example.request;
            assert!(example.gives.as_object().is_some_and(|gives| !gives.is_empty()), "{en}");
            let others = Shape::Record { fields: form.inputs[1..].to_vec() };
            for literal in literals(&example.arguments.clone().into(), &others) {
                assert!(en.contains(&literal) && zh.contains(&literal), "{en}: {literal}");
            }
        }
    }
}
