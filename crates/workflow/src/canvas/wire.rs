//! The file's own shape: a graph, where [`crate::Workflow`] is a tree.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::form::Schema;
use crate::{Origin, Param, Params, Policy, Trigger};

pub const FORMAT: &str = "tenon-canvas";

/// The built-in node types. Nodes of the catalog differ from these by a dot in their id.
pub mod kind {
    pub const START: &str = "start";
    pub const END: &str = "end";
    pub const BLOCK_START: &str = "block-start";
    pub const BLOCK_END: &str = "block-end";
    pub const LOOP: &str = "loop";
    pub const WHILE: &str = "while";
    pub const IF: &str = "if";
    pub const PARALLEL: &str = "parallel";
    pub const TRY: &str = "try";
    pub const BRANCH: &str = "branch";
}

#[derive(Serialize, Deserialize)]
pub struct Document {
    pub format: String,
    pub version: u64,
    pub name: String,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<Json>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub meta: Meta,
    /// Boxed, since reading keeps several copies on the stack for each level of nesting.
    #[serde(default)]
    pub data: Box<Data>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Node>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edges: Vec<Edge>,
}

/// Layout data. It is derived from the tree, so reading ignores it.
#[derive(Default, Serialize, Deserialize)]
pub struct Meta {
    #[serde(skip_deserializing)]
    pub position: Position,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Position {
    pub x: u32,
    pub y: u32,
}

/// Unknown keys are refused, since a misspelt one would silently drop a setting.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Data {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger: Option<Trigger>,
    #[serde(skip_serializing_if = "Policy::is_default")]
    pub policy: Policy,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Param>,
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub results: Params,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loop_for: Option<Param>,
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub loop_outputs: Params,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep_going: bool,
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub state: Params,
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub next: Params,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_passes: Option<u32>,
    #[serde(skip_serializing_if = "Params::is_empty")]
    pub inputs_values: Params,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Schema>,
}

#[derive(Serialize, Deserialize)]
pub struct Edge {
    #[serde(rename = "sourceNodeID")]
    pub source: String,
    #[serde(rename = "targetNodeID")]
    pub target: String,
}
