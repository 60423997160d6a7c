use async_trait::async_trait;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use tenon_llm::{ToolSpec, json_in};

use crate::{SpanKind, Trace};

#[async_trait]
pub trait Tool: Send + Sync {
    fn spec(&self) -> ToolSpec;

    /// Whether it changes anything. Such a tool never runs concurrently with another.
    fn writes(&self) -> bool {
        false
    }

    /// How its calls show in a trace.
    fn kind(&self) -> SpanKind {
        SpanKind::Tool
    }

    /// `arguments` is JSON text as the model wrote it. The model is told the result or the error.
    async fn call(&self, arguments: &str, trace: &Trace) -> Result<String, String>;
}

/// The JSON in a model's text as a `T`, or what to tell the model about it.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let json: Json = serde_json::from_str(json_in(text))
        .map_err(|error| format!("it is not valid JSON ({error})"))?;
    serde_path_to_error::deserialize(json).map_err(|error| error.to_string())
}

/// The JSON Schema of `T`, without the references that some providers refuse.
pub fn schema_of<T: JsonSchema>() -> Json {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}
