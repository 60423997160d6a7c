//! The CanvasBuilder: ids, edges and positions all follow from the tree.

use std::collections::HashMap;

use super::wire::{Data, Document, Edge, FORMAT, Meta, Node, Position, kind};
use super::{Canvas, FORMAT_VERSION};
use crate::diagram::branch_id;
use crate::form::Schema;
use crate::tree::END;
use crate::{Block, Catalog, Diagram, Param, Placed, START, Step, StepKind};

impl Canvas {
    /// The file's text. Equal canvases give equal bytes.
    pub fn write(&self, catalog: &dyn Catalog) -> String {
        let workflow = &self.workflow;
        let diagram = Diagram::lay_out(&workflow.figures(catalog));
        let places = diagram.boxes.iter().map(|placed| (placed.figure.id.as_str(), placed));
        let writer = Writer { catalog, places: places.collect() };

        let inputs = Data {
            trigger: workflow.trigger.clone(),
            outputs: Some(Schema::of_fields(&workflow.inputs)),
            ..Data::default()
        };
        let outputs = Data { inputs_values: workflow.outputs.clone(), ..Data::default() };
        let mut nodes = vec![writer.node(START, kind::START, inputs)];
        nodes.extend(workflow.steps.iter().map(|step| writer.step(step)));
        nodes.push(writer.node(END, kind::END, outputs));

        let document = Document {
            format: FORMAT.to_owned(),
            version: FORMAT_VERSION,
            name: workflow.name.clone(),
            edges: chain(&nodes),
            nodes,
            history: self.history.clone(),
        };
        serde_json::to_string_pretty(&document).expect("every map has text keys") + "\n"
    }
}

struct Writer<'a> {
    catalog: &'a dyn Catalog,
    places: HashMap<&'a str, &'a Placed>,
}

impl Writer<'_> {
    fn step(&self, step: &Step) -> Node {
        let (origin, policy, disabled) = (step.origin.clone(), step.policy, step.disabled);
        let data = Data { origin, policy, disabled, ..Data::default() };
        match &step.kind {
            StepKind::Node { node, params } => {
                let form = self.catalog.form(node);
                let data = Data {
                    inputs_values: params.clone(),
                    inputs: form.map(|form| Schema::outline(&form.inputs)),
                    outputs: form.map(|form| Schema::outline(&form.outputs)),
                    ..data
                };
                self.node(&step.id, node, data)
            }
            StepKind::ForEach { items, batch, keep_going, body } => {
                let data = Data {
                    loop_for: Some(items.clone()),
                    loop_outputs: body.results.clone(),
                    batch: *batch,
                    keep_going: *keep_going,
                    ..data
                };
                self.holding(self.node(&step.id, kind::LOOP, data), &body.steps)
            }
            StepKind::While { state, condition, max_passes, body, next } => {
                let data = Data {
                    state: state.clone(),
                    condition: Some(condition.clone()),
                    max_passes: Some(*max_passes),
                    loop_outputs: body.results.clone(),
                    next: next.clone(),
                    ..data
                };
                self.holding(self.node(&step.id, kind::WHILE, data), &body.steps)
            }
            StepKind::If { branches, otherwise } => {
                let conditional = branches.iter().map(|it| branch(Some(&it.condition), &it.block));
                self.forking(
                    self.node(&step.id, kind::IF, data),
                    conditional.chain([branch(None, otherwise)]),
                )
            }
            StepKind::Parallel { lanes } => {
                let lanes = lanes.iter().map(|lane| (Data::default(), lane.as_slice()));
                self.forking(self.node(&step.id, kind::PARALLEL, data), lanes)
            }
            StepKind::Try { body, catch } => self.forking(
                self.node(&step.id, kind::TRY, data),
                [branch(None, body), branch(None, catch)],
            ),
        }
    }

    fn forking<'s>(
        &self,
        container: Node,
        branches: impl IntoIterator<Item = (Data, &'s [Step])>,
    ) -> Node {
        let branch = |(place, (data, steps))| {
            self.holding(self.node(&branch_id(&container.id, place), kind::BRANCH, data), steps)
        };
        let branches: Vec<Node> = branches.into_iter().enumerate().map(branch).collect();
        let (first, last) = self.ends(&container.id);
        let edges = branches.iter().flat_map(|it| [edge(&first, it), edge(it, &last)]).collect();
        Node {
            blocks: [first].into_iter().chain(branches).chain([last]).collect(),
            edges,
            ..container
        }
    }

    fn holding(&self, container: Node, steps: &[Step]) -> Node {
        let (first, last) = self.ends(&container.id);
        let steps = steps.iter().map(|step| self.step(step));
        let blocks: Vec<Node> = [first].into_iter().chain(steps).chain([last]).collect();
        Node { edges: chain(&blocks), blocks, ..container }
    }

    /// The markers at the top and the bottom of a container.
    fn ends(&self, id: &str) -> (Node, Node) {
        let (width, height) = self.places.get(id).map_or((0, 0), |at| (at.width, at.height));
        let marker = |name: &str, kind: &str, y: u32| Node {
            meta: Meta { position: Position { x: width / 2, y } },
            ..self.node(&format!("{id}.{name}"), kind, Data::default())
        };
        (marker(START, kind::BLOCK_START, 0), marker(END, kind::BLOCK_END, height))
    }

    fn node(&self, id: &str, kind: &str, data: Data) -> Node {
        let place = self.places.get(id);
        let position = place.map(|at| Position { x: at.x, y: at.y }).unwrap_or_default();
        Node {
            id: id.to_owned(),
            kind: kind.to_owned(),
            meta: Meta { position },
            data: Box::new(Data { title: place.map(|at| at.figure.title.en.clone()), ..data }),
            blocks: Vec::new(),
            edges: Vec::new(),
        }
    }
}

fn branch<'b>(condition: Option<&Param>, block: &'b Block) -> (Data, &'b [Step]) {
    (
        Data { condition: condition.cloned(), results: block.results.clone(), ..Data::default() },
        &block.steps,
    )
}

fn edge(source: &Node, target: &Node) -> Edge {
    Edge { source: source.id.clone(), target: target.id.clone() }
}

fn chain(nodes: &[Node]) -> Vec<Edge> {
    nodes.windows(2).map(|pair| edge(&pair[0], &pair[1])).collect()
}
