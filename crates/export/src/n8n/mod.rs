//! Exports an n8n workflow. One item passes from node to node, and a step reads the latest run of
//! an earlier node.
//!
//! Users' text appears only in Code nodes, as string literals. Every other node takes its values
//! from the item, through a fixed expression.

mod blocks;
mod call;
mod graph;
mod native;
mod nodes;
mod opaque;
mod script;
mod split;
mod start;

use std::collections::HashMap;

use serde_json::json;
use tenon_workflow::{
    Block, Branch, Catalog, Label, Param, Params, Reference, Step, StepKind, Workflow, unique,
};

use self::graph::Graph;
use self::split::{Piece, Splitter};
use crate::{Export, ExportNote, Notes};

pub fn n8n(workflow: &Workflow, catalog: &dyn Catalog) -> Export {
    let notes = Notes::of_disabled(workflow);
    let workflow = &with_plain_outputs(&workflow.enabled(catalog), catalog);
    let mut builder = Builder {
        workflow,
        catalog,
        splitter: &Splitter::new(workflow, catalog),
        graph: Graph::default(),
        scope: HashMap::new(),
        notes,
    };
    let time_zone = builder.start();
    builder.steps(&workflow.steps, &workflow.outputs);
    builder.give("end: outputs", &builder.record(&workflow.outputs));

    let Builder { mut graph, notes: Notes(notes), .. } = builder;
    graph.sticky_note(&notes.iter().map(paragraph).collect::<Vec<_>>().join("\n\n"));
    let mut settings = json!({ "executionOrder": "v1" });
    if let Some(zone) = time_zone {
        settings["timezone"] = zone.into();
    }
    let whole = json!({
        "name": workflow.name,
        "active": false,
        "settings": settings,
        "nodes": graph.nodes,
        "connections": graph.connections,
    });
    Export { text: format!("{whole:#}\n"), notes }
}

struct Builder<'w> {
    workflow: &'w Workflow,
    catalog: &'w dyn Catalog,
    splitter: &'w Splitter<'w>,
    graph: Graph,
    /// For each step so far, the JavaScript that gives its outputs.
    scope: HashMap<&'w str, String>,
    notes: Notes,
}

impl<'w> Builder<'w> {
    fn steps(&mut self, steps: &'w [Step], results: &Params) {
        for piece in self.splitter.split(steps, results) {
            match piece {
                Piece::Native(step) => self.step(step),
                Piece::Called(steps) => self.call(steps),
            }
        }
    }

    fn code(&mut self, name: &str, body: &str) {
        self.graph.add(name, "code", 2.0, json!({ "jsCode": script::with_helpers(body) }));
    }

    /// A Code node whose one item is `record`.
    fn give(&mut self, name: &str, record: &str) {
        self.code(name, &format!("return [{{ json: {record} }}];"));
    }

    /// From here on, the outputs of the step `id` are those of the node that was added last.
    fn finish(&mut self, id: &'w str) {
        self.scope.insert(id, script::newest(self.graph.last()) + ".json");
    }
}

/// The same workflow, with a last step that works out the outputs if only `tenon` can.
fn with_plain_outputs(workflow: &Workflow, catalog: &dyn Catalog) -> Workflow {
    let mut plain = workflow.clone();
    if !Splitter::new(workflow, catalog).can_hand_out(&workflow.outputs) {
        let id = unused_id(workflow, "outputs");
        plain.steps.push(binding(&id, workflow.outputs.clone()));
        for (name, param) in &mut plain.outputs {
            *param = Param::Ref(Reference::new(&id, name));
        }
    }
    plain
}

/// A step that does nothing but give `results` as its outputs.
fn binding(id: &str, results: Params) -> Step {
    let block = Block { steps: Vec::new(), results };
    let branch = Branch { condition: Param::Constant(true.into()), block: block.clone() };
    Step::new(id, None, StepKind::If { branches: vec![branch], otherwise: block })
}

fn unused_id(workflow: &Workflow, wanted: &str) -> String {
    let steps = workflow.all_steps();
    unique(wanted, |id| steps.iter().any(|step| step.id == id))
}

/// A sticky note is Markdown, and a note may quote the user, who must not add a link or a tag.
fn paragraph(ExportNote { steps, text: Label { en, .. }, .. }: &ExportNote) -> String {
    let steps = if steps.is_empty() { String::new() } else { format!("{}: ", steps.join(", ")) };
    steps + &en.replace(|c: char| c.is_control() || "[]<>".contains(c), " ")
}
