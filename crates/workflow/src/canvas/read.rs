//! Reads canvas JSON into a tree of steps, and refuses a graph that isn't a tree.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value as Json;
use tenon_messages::msg;

use super::wire::{Document, Edge, FORMAT, Node, kind};
use super::{Canvas, FORMAT_VERSION, MAX_CANVAS_BYTES};
use crate::{
    Block, Branch, Catalog, Code, Label, Param, Problem, Problems, Step, StepKind, Workflow,
    validate,
};

impl Canvas {
    /// The valid workflow in a canvas file, or all that is wrong with it.
    pub fn read(bytes: &[u8], catalog: &dyn Catalog) -> Result<Self, Problems> {
        let canvas = Self::read_draft(bytes)?;
        validate(&canvas.workflow, catalog).map(|()| canvas)
    }

    /// The tree in a canvas file, whose steps may still have problems.
    pub fn read_draft(bytes: &[u8]) -> Result<Self, Problems> {
        let Document { name, nodes, edges, history, .. } = parse(bytes)?;
        let (start, steps, end) = sequence(nodes, &edges, (kind::START, kind::END), None)?;
        let inputs = start.data.outputs.unwrap_or_default().to_fields();
        let inputs = inputs.map_err(|why| damaged(msg!("canvas.bad_input", why)).at(&start.id))?;
        let (trigger, outputs) = (start.data.trigger, end.data.inputs_values);
        let workflow = Workflow { name, trigger, inputs, steps, outputs };
        Ok(Self { workflow, history })
    }
}

/// The text of a canvas file or a plan file, which `what` names.
pub(crate) fn decode<'b>(
    bytes: &'b [u8],
    what: &str,
    damaged: fn(Label) -> Problem,
) -> Result<Cow<'b, str>, Problem> {
    if bytes.len() > MAX_CANVAS_BYTES {
        let message = msg!("canvas.too_large", limit = MAX_CANVAS_BYTES >> 20);
        let hint = msg!("canvas.check_kind", what);
        return Err(Problem::new(Code::TooLarge, message, hint));
    }
    // Windows editors add a byte order mark, and some save as UTF-16.
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged { Err(damaged(msg!("canvas.not_utf8"))) } else { Ok(text) }
}

fn parse(bytes: &[u8]) -> Result<Document, Problem> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<Json>,
        version: Option<u64>,
    }

    let text = decode(bytes, "canvas", damaged)?;
    let header: Header =
        serde_json::from_str(&text).map_err(|error| damaged(msg!("canvas.file_damaged", error)))?;
    if header.format != Some(FORMAT.into()) {
        let hint = msg!("canvas.choose_exported_file");
        return Err(Problem::new(Code::NotACanvas, msg!("canvas.not_tenon_canvas"), hint));
    }
    if let Some(version) = header.version.filter(|&version| version > FORMAT_VERSION) {
        let message = msg!("canvas.format_version_newer", version, format_version = FORMAT_VERSION);
        return Err(Problem::new(Code::NewerFormat, message, msg!("hint.update_tenon")));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text))
        .map_err(|error| damaged(msg!("canvas.damaged_at", error)))
}

/// Follows the edges from a block's start marker to its end marker. Returns the steps and both
/// markers.
fn sequence(
    nodes: Vec<Node>,
    edges: &[Edge],
    (first_kind, last_kind): (&str, &str),
    container: Option<&str>,
) -> Result<(Node, Vec<Step>, Node), Problem> {
    let mut next = successors(&nodes, edges)?;
    let first = only(&nodes, first_kind, container)?.to_owned();
    only(&nodes, last_kind, container)?;

    let order: Vec<String> = nodes.iter().map(|node| node.id.clone()).collect();
    let mut waiting: HashMap<String, Node> = order.iter().cloned().zip(nodes).collect();
    let mut take = |id: &str| waiting.remove(id).ok_or_else(|| no_tree(msg!("canvas.circle"), id));
    let first = take(&first)?;
    let (mut steps, mut current) = (Vec::new(), first.id.clone());
    let last = loop {
        let target = next.remove(current.as_str());
        let node = take(target.ok_or_else(|| no_tree(msg!("canvas.no_edge_leaves"), &current))?)?;
        if node.kind == last_kind {
            break node;
        }
        current.clone_from(&node.id);
        steps.push(step(node)?);
    };
    if let Some(stray) = order.iter().find(|id| waiting.contains_key(*id)) {
        return Err(no_tree(msg!("canvas.unreachable"), stray));
    }
    if !next.is_empty() {
        return Err(no_tree(msg!("canvas.edge_leaves_last"), &last.id));
    }
    Ok((first, steps, last))
}

fn successors<'e>(nodes: &[Node], edges: &'e [Edge]) -> Result<HashMap<&'e str, &'e str>, Problem> {
    let mut ids = HashSet::new();
    if let Some(twin) = nodes.iter().find(|node| !ids.insert(node.id.as_str())) {
        let problem =
            Problem::new(Code::DuplicateId, msg!("canvas.id_taken"), msg!("canvas.id_taken.hint"));
        return Err(problem.at(&twin.id));
    }
    let mut next = HashMap::new();
    for Edge { source, target } in edges {
        if let Some(end) = [source, target].into_iter().find(|end| !ids.contains(end.as_str())) {
            return Err(no_tree(msg!("canvas.edge_leaves_block"), end));
        }
        if next.insert(source.as_str(), target.as_str()).is_some() {
            return Err(no_tree(msg!("canvas.two_edges_leave"), source));
        }
    }
    Ok(next)
}

/// The id of the block's one node of this kind.
fn only<'n>(nodes: &'n [Node], kind: &str, container: Option<&str>) -> Result<&'n str, Problem> {
    match nodes.iter().filter(|node| node.kind == kind).collect::<Vec<_>>()[..] {
        [node] => Ok(&node.id),
        ref found => {
            let message = msg!("canvas.must_be_one", count = found.len(), kind);
            let problem = Problem::new(Code::NotATree, message, msg!("canvas.export_again"));
            Err(Problem { step: container.map(str::to_owned), ..problem })
        }
    }
}

fn step(node: Node) -> Result<Step, Problem> {
    let Node { id, kind, data, blocks, edges, .. } = node;
    let lacks = |key: &str| damaged(msg!("canvas.lacks_key", key)).at(&id);
    let misshapen = |shape: Label| no_tree(msg!("canvas.must_have", shape), &id);
    if data.trigger.is_some() {
        return Err(damaged(msg!("canvas.misplaced_trigger")).at(&id));
    }
    let kind = match kind.as_str() {
        kind::LOOP => StepKind::ForEach {
            items: data.loop_for.ok_or_else(|| lacks("loopFor"))?,
            batch: data.batch,
            keep_going: data.keep_going,
            body: Block { steps: body(&id, blocks, &edges)?, results: data.loop_outputs },
        },
        kind::WHILE => StepKind::While {
            state: data.state,
            condition: data.condition.ok_or_else(|| lacks("condition"))?,
            max_passes: data.max_passes.ok_or_else(|| lacks("maxPasses"))?,
            body: Block { steps: body(&id, blocks, &edges)?, results: data.loop_outputs },
            next: data.next,
        },
        kind::IF => {
            let mut all = branches(&id, blocks, &edges)?;
            let last = all.pop();
            let conditional = all
                .into_iter()
                .map(|(condition, block)| Some(Branch { condition: condition?, block }));
            match (conditional.collect(), last) {
                (Some(branches), Some((None, otherwise))) => StepKind::If { branches, otherwise },
                _ => return Err(misshapen(msg!("canvas.condition_every_branch"))),
            }
        }
        kind::TRY => match <[_; 2]>::try_from(branches(&id, blocks, &edges)?) {
            Ok([(None, body), (None, catch)]) => StepKind::Try { body, catch },
            _ => return Err(misshapen(msg!("canvas.two_plain_branches"))),
        },
        kind::PARALLEL => {
            let lane = |(condition, block): (Option<Param>, Block)| {
                (condition.is_none() && block.results.is_empty()).then_some(block.steps)
            };
            let lanes: Option<_> = branches(&id, blocks, &edges)?.into_iter().map(lane).collect();
            StepKind::Parallel {
                lanes: lanes
                    .ok_or_else(|| misshapen(msg!("canvas.branches_without_conditions")))?,
            }
        }
        _ if !blocks.is_empty() => return Err(no_tree(msg!("canvas.only_control_block"), &id)),
        _ => StepKind::Node { node: kind, params: data.inputs_values },
    };
    Ok(Step { id, origin: data.origin, policy: data.policy, disabled: data.disabled, kind })
}

fn body(container: &str, blocks: Vec<Node>, edges: &[Edge]) -> Result<Vec<Step>, Problem> {
    let markers = (kind::BLOCK_START, kind::BLOCK_END);
    sequence(blocks, edges, markers, Some(container)).map(|(_, steps, _)| steps)
}

/// Each branch's condition and block, in the order in which they are listed.
fn branches(
    id: &str,
    blocks: Vec<Node>,
    edges: &[Edge],
) -> Result<Vec<(Option<Param>, Block)>, Problem> {
    let first = only(&blocks, kind::BLOCK_START, Some(id))?;
    let last = only(&blocks, kind::BLOCK_END, Some(id))?;
    let inner: Vec<&Node> = blocks.iter().filter(|n| n.id != first && n.id != last).collect();
    let expected: HashSet<_> =
        inner.iter().flat_map(|n| [(first, &*n.id), (&*n.id, last)]).collect();
    let found: HashSet<_> = edges.iter().map(|edge| (&*edge.source, &*edge.target)).collect();
    let holds_only_branches =
        inner.len() + 2 == blocks.len() && inner.iter().all(|node| node.kind == kind::BRANCH);
    if found != expected || !holds_only_branches {
        return Err(no_tree(msg!("canvas.only_branches"), id));
    }
    let branch = |Node { id, data, blocks, edges, .. }: Node| {
        let steps = body(&id, blocks, &edges)?;
        Ok((data.condition, Block { steps, results: data.results }))
    };
    blocks.into_iter().filter(|node| node.kind == kind::BRANCH).map(branch).collect()
}

fn damaged(message: Label) -> Problem {
    Problem::new(Code::NotACanvas, message, msg!("canvas.export_again"))
}

fn no_tree(message: Label, id: &str) -> Problem {
    Problem::new(Code::NotATree, message, msg!("canvas.join_in_one_line")).at(id)
}
