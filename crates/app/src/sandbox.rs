use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_builder::coding::Sandbox;
use tenon_engine::{Files, Registry, Value, Values, run_node};
use tokio_util::sync::CancellationToken;

use crate::jobs::blocking;

/// Runs a model's code with the real `code.javascript` node.
pub(crate) struct NodeSandbox(pub Arc<Registry>);

#[async_trait]
impl Sandbox for NodeSandbox {
    async fn run(&self, code: &str, input: &Json) -> Result<Json, String> {
        // The node wants an input even for code that reads none.
        let input = if input.is_null() { json!({}) } else { input.clone() };
        let given = Values::from([
            ("input".to_owned(), Value::from_json(&input)),
            ("code".to_owned(), Value::Text(code.into())),
        ]);
        let (registry, never) = (self.0.clone(), CancellationToken::new());
        let run = blocking(move || {
            let outputs = run_node(&registry, "code.javascript", given, Files::new("."), &never)?;
            Ok(outputs["result"].to_json())
        })
        .await;
        run.map_err(|error| error.message)
    }
}
