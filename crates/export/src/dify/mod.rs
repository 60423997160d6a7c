//! Exports a Dify workflow app. Dify can't call `tenon`, so the export fails if Dify can't do a
//! step.

mod blocks;
mod graph;
mod request;
mod steps;
mod values;

use std::collections::HashMap;

use indexmap::IndexSet;
use serde_json::{Value as Json, json};
use tenon_messages::msg;
use tenon_workflow::{
    Catalog, Code, Field, Label, Problem, Problems, Reference, START, Shape, Step, Type, Workflow,
};

use self::graph::Graph;
use self::values::Value;
use crate::reads::Reads;
use crate::{Export, Notes};

const DSL_VERSION: &str = "0.7.0";

/// Why Dify can't express something, as the end of "Dify …".
type Refusal = Label;

/// The problems name every step that Dify can't express.
pub fn dify(workflow: &Workflow, catalog: &dyn Catalog) -> Result<Export, Problems> {
    let notes = Notes::of_disabled(workflow);
    let workflow = &*workflow.enabled(catalog);
    let mut builder = Builder {
        catalog,
        reads: Reads::of(workflow),
        graph: Graph::default(),
        scope: HashMap::new(),
        secrets: IndexSet::new(),
        notes,
        problems: Vec::new(),
    };
    builder.start(workflow);
    builder.steps(&workflow.steps);
    if let Err(why) = builder.end(workflow) {
        builder.refuse("end", Code::BadFormula, why);
    }
    let Builder { graph, secrets, notes: Notes(notes), problems, .. } = builder;
    if !problems.is_empty() {
        return Err(Problems(problems));
    }
    let secret = |name| json!({ "name": name, "value_type": "secret", "value": "" });
    let whole = json!({
        "kind": "app",
        "version": DSL_VERSION,
        "app": { "name": workflow.name, "mode": "workflow", "description": "Exported from Tenon" },
        "workflow": {
            "environment_variables": secrets.iter().map(secret).collect::<Json>(),
            "features": {},
            "graph": { "nodes": graph.nodes, "edges": graph.edges },
        },
    });
    // Dify reads YAML 1.1, in which an unquoted `no` or `1:30` is not a string.
    let options = serde_saphyr::ser_options! { quote_all: true };
    let text = serde_saphyr::to_string_with_options(&whole, options).expect("JSON is YAML");
    Ok(Export { text, notes })
}

struct Builder<'w> {
    catalog: &'w dyn Catalog,
    reads: Reads<'w>,
    graph: Graph,
    scope: HashMap<Reference, Value>,
    secrets: IndexSet<String>,
    notes: Notes,
    problems: Vec<Problem>,
}

impl Builder<'_> {
    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            if let Err(why) = self.step(step) {
                let code =
                    if step.bodies().is_empty() { Code::UnknownNode } else { Code::BadBlock };
                self.refuse(&step.id, code, why);
            }
        }
    }

    fn refuse(&mut self, step: &str, code: Code, why: Refusal) {
        self.problems.push(
            Problem::new(code, msg!("dify.refusal", why), msg!("dify.refusal.hint")).at(step),
        );
    }

    fn set(&mut self, step: &str, output: &str, value: Value) {
        self.scope.insert(Reference::new(step, output), value);
    }

    fn start(&mut self, workflow: &Workflow) {
        let mut variables = Vec::new();
        for input in &workflow.inputs {
            match self.input(input) {
                Ok(variable) => variables.push(variable),
                Err(why) => self.refuse(START, Code::BadValue, why),
            }
        }
        self.graph.start(json!({ "variables": variables }));
        if let Some(trigger) = &workflow.trigger {
            let words = trigger.words(self.catalog);
            self.notes.add("no_trigger", None, msg!("export.no_trigger.dify", words));
        }
    }

    fn input(&mut self, input: &Field) -> Result<Json, Refusal> {
        let (name, mut options) = (input.name.as_str(), Vec::new());
        if !is_name(name) {
            return Err(msg!("dify.input_name", name));
        }
        let kind = match &input.shape {
            Shape::File { .. } | Shape::Folder { .. } => {
                return Err(msg!("dify.path_input", name));
            }
            Shape::Text | Shape::Column | Shape::Date => "paragraph",
            Shape::Integer | Shape::Number => "number",
            Shape::Boolean => "checkbox",
            Shape::Choice { options: choices } => {
                options.extend(choices.iter().map(|choice| &choice.value));
                "select"
            }
            _ => "json_object",
        };
        let (mut selector, mut default) = (vec![START, name], json!(input.default));
        if kind == "json_object" {
            selector.push("value");
            default = json!(input.default.as_ref().map(|it| json!({ "value": it }).to_string()));
            self.notes.add("wrapped_input", None, msg!("export.wrapped_input", name));
        }
        let has_bounds = input.minimum.is_some() || input.maximum.is_some();
        if has_bounds || matches!(input.shape, Shape::Integer | Shape::Date) {
            self.notes.add("unchecked_input", None, msg!("export.unchecked_input", name));
        }
        let may_lack = input.optional && input.default.is_none();
        let ty = if may_lack { Type::Json } else { input.ty() };
        self.set(START, name, Value::variable(&selector, ty));
        Ok(json!({
            "variable": name,
            "label": input.title.en,
            "type": kind,
            "required": !may_lack,
            "default": default,
            "options": options,
        }))
    }

    fn end(&mut self, workflow: &Workflow) -> Result<(), Refusal> {
        let mut outputs = Vec::new();
        for (name, param) in &workflow.outputs {
            let value = self.variable(name, &values::term(param)?);
            outputs.push(json!({ "variable": name, "value_selector": value.selector }));
        }
        self.graph.add("end", "end", json!({ "outputs": outputs }));
        Ok(())
    }
}

/// Whether Dify can have a variable of this name.
fn is_name(name: &str) -> bool {
    name.len() <= 30
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
