use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_builder::coding::Sandbox;
use tenon_engine::Registry;

use crate::app::blocking;
use crate::chain::chain;

/// Runs a model's code with the real `code.javascript` node.
pub(crate) struct NodeSandbox(pub Arc<Registry>);

#[async_trait]
impl Sandbox for NodeSandbox {
    async fn run(&self, code: &str, input: &Json) -> Result<Json, String> {
        // The node wants an input even for code that reads none.
        let input = if input.is_null() { json!({}) } else { input.clone() };
        let step = [("code.javascript", json!({ "input": input, "code": code }))];
        let registry = self.0.clone();
        let run = blocking(move || chain(&registry, Path::new("."), &step)).await;
        run.map_err(|error| error.message)
    }
}
