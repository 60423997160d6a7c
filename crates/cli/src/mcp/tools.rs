//! The tools and their arguments. The comments on the fields are what an assistant reads.

use std::path::PathBuf;
use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;
use tenon_app::RunInputs;

pub const INSTRUCTIONS: &str = "\
Tenon runs workflows on the user's computer: chores on files, images, tables, text, PDF, Word and \
the web, with preview and undo. Look in list_workflows for one that does the job. Otherwise find \
nodes with search_nodes, read each with get_node, and send a plan to submit_plan. Then \
preview_workflow and run_workflow. Only the user can allow what a workflow touches: on the error \
grant.needed, pass its hint on and wait. Every error has a code, a message and a hint.";

#[derive(Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
pub enum Call {
    SearchNodes(Search),
    GetNode(Node),
    SubmitPlan(Submission),
    ListWorkflows(Nothing),
    GetWorkflow(Workflow),
    PreviewWorkflow(Run),
    RunWorkflow(Run),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// One operation in a few words, such as "resize a photo". Empty lists every node.
    #[serde(default)]
    pub query: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Node {
    /// Such as image.resize.
    pub id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Submission {
    pub plan: Json,
    /// To correct a workflow that you submitted since this server started, its id.
    pub replaces: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("properties" = {}))]
pub struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    /// An id from list_workflows or submit_plan.
    pub id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// An id from list_workflows or submit_plan.
    pub id: String,
    /// By name, as the schema from get_workflow says. A file or a folder is its path.
    #[serde(default)]
    pub inputs: RunInputs,
    /// The absolute path that relative ones start from. Without it, the server's own folder.
    pub folder: Option<PathBuf>,
}

pub fn all() -> Vec<Tool> {
    let looks = || ToolAnnotations::new().read_only(true).open_world(false);
    vec![
        tool::<Search>(
            "search_nodes",
            "Finds the nodes, which are the steps of a workflow, that do something. English or \
             Chinese. Gives up to 10, the best first. Search once for each operation.",
        )
        .annotate(looks()),
        tool::<Node>(
            "get_node",
            "A node's form: its inputs and outputs as JSON Schema, its effects, and examples of \
             its arguments. Read it before you use the node in a plan.",
        )
        .annotate(looks()),
        with_plan_schema(tool::<Submission>("submit_plan", include_str!("submit_plan.md")))
            .annotate(ToolAnnotations::new().destructive(false).open_world(false)),
        tool::<Nothing>("list_workflows", "The user's saved workflows, and the ready templates.")
            .annotate(looks()),
        tool::<Workflow>("get_workflow", "A workflow's steps, and its inputs as JSON Schema.")
            .annotate(looks()),
        tool::<Run>(
            "preview_workflow",
            "Runs a workflow on a scratch copy, and gives its outputs and the changes to files \
             that it would make. No file changes. Mail, programs, MCP tools and requests other \
             than GET are only listed, under `withheld`, and give empty results. It reads the \
             user's files, so it needs the same grant as run_workflow.",
        )
        .annotate(ToolAnnotations::new().read_only(true)),
        tool::<Run>(
            "run_workflow",
            "Runs a workflow, and gives its outputs and its changes to files, which the user can \
             undo. The user must have allowed this version, with the folders, hosts and programs \
             that these inputs lead to. If not, it fails with grant.needed, and says what to ask \
             them. No tool can grant that, or arm a trigger.",
        )
        .annotate(ToolAnnotations::new().destructive(true)),
    ]
}

fn tool<Arguments: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
    Tool::new(name, description, JsonObject::new()).with_input_schema::<Arguments>()
}

/// A `$ref` counts from the root, so that is where the plan's definitions go.
fn with_plan_schema(mut tool: Tool) -> Tool {
    let mut plan: JsonObject =
        serde_json::from_str(include_str!("plan.schema.json")).expect("a test reads the schema");
    let schema = Arc::make_mut(&mut tool.input_schema);
    schema.extend(plan.remove_entry("$defs"));
    schema["properties"]["plan"] = plan.into();
    tool
}
