//! A small catalog with one node for each thing that the enricher tells apart.

use serde_json::{Value as Json, json};
use tenon_workflow::*;

pub fn field(name: &str, shape: Shape) -> Field {
    Field::new(name, Label::new(name, format!("{name}中")), shape)
}

fn form(id: &str, inputs: Vec<Field>, output: Field) -> Form {
    Form {
        id: id.to_owned(),
        title: Label::verbatim(id),
        description: Label::default(),
        keywords: Vec::new(),
        inputs,
        needs_one_of: Vec::new(),
        outputs: vec![output],
        effects: Vec::new(),
        role: None,
        examples: Vec::new(),
    }
}

pub fn choice(values: &[&str]) -> Shape {
    let option = |value: &&str| Choice { value: value.to_string(), title: Label::verbatim(*value) };
    Shape::Choice { options: values.iter().map(option).collect() }
}

pub fn list(item: Shape) -> Shape {
    Shape::List { item: Box::new(item) }
}

pub fn catalog() -> Vec<Form> {
    let file = |name| field(name, Shape::File { access: Access::Read });
    let target = || field("path", Shape::File { access: Access::Write }).optional(true);
    let image = |name| field(name, Shape::Image);
    let number = |name| field(name, Shape::Integer).min(1);
    let kind = field("kind", choice(&["any", "image"])).default("any");
    let folder = field("folder", Shape::Folder { access: Access::Read });
    let files = field("files", list(Shape::File { access: Access::Read }));
    let crop = vec![image("image"), number("width"), number("x").optional(true).asked_along()];
    let resize =
        vec![image("image"), number("width").optional(true), number("percent").optional(true)];
    vec![
        Form { role: Some(NodeRole::Lister), ..form("file.list", vec![folder, kind], files) },
        Form {
            effects: vec![Effect::MovesFiles],
            ..form("file.move", vec![file("file"), target()], file("path"))
        },
        form("file.exists", vec![file("path")], field("exists", Shape::Boolean)),
        Form {
            role: Some(NodeRole::Reader),
            ..form("image.read", vec![file("path")], image("image"))
        },
        Form {
            role: Some(NodeRole::Writer),
            ..form("image.save", vec![image("image"), target()], file("path"))
        },
        form("image.crop", crop, image("image")),
        Form {
            needs_one_of: vec!["width".into(), "percent".into()],
            ..form("image.resize", resize, image("image"))
        },
        form("image.compress", vec![image("image"), number("quality").default(70)], image("image")),
        form("image.overlay", vec![image("image"), image("mark")], image("image")),
        form("image.stitch", vec![field("images", list(Shape::Image))], image("image")),
    ]
}

pub fn node(id: &str, node: &str, arguments: Json) -> Json {
    json!({ "kind": "node", "id": id, "words": "do it", "node": node, "arguments": arguments })
}

pub fn each(id: &str, over: Json, body: Json) -> Json {
    json!({ "kind": "for_each", "id": id, "over": over, "body": body })
}

pub fn when(id: &str, condition: &str, then: Json, otherwise: Json) -> Json {
    let branches = json!([{ "condition": condition, "steps": then }]);
    json!({ "kind": "if", "id": id, "branches": branches, "otherwise": otherwise })
}

pub fn try_enrich(steps: Json) -> Result<Workflow, Problems> {
    enrich(&serde_json::from_value(json!({ "name": "Test", "steps": steps })).unwrap(), &catalog())
}

pub fn enriched(steps: Json) -> Workflow {
    try_enrich(steps).unwrap_or_else(|problems| panic!("{problems}"))
}

/// Every step on a line of its own, without its depth.
pub fn listing(workflow: &Workflow) -> Vec<String> {
    let show = |param: &Param| match param {
        Param::Constant(value) => value.to_string(),
        Param::Ref(reference) => reference.to_string(),
        Param::Template(source) | Param::Expression(source) => format!("`{source}`"),
    };
    let line = |step: &Step| {
        let name = match &step.kind {
            StepKind::Node { node, .. } => node.as_str(),
            _ => "block",
        };
        let params: Vec<_> = step.params().into_iter().map(show).collect();
        format!("{} = {name}({})", step.id, params.join(", "))
    };
    workflow.all_steps().into_iter().map(line).collect()
}
