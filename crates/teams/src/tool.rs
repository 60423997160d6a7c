use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use serde_json::{Map, Value as Json, json};
use tenon_agent::{Tool, Trace};
use tenon_llm::ToolSpec;

use crate::ToolContext;

/// A tool that a team's file can name.
#[async_trait]
pub trait TeamTool: Send + Sync {
    fn spec(&self) -> ToolSpec;

    fn writes(&self) -> bool {
        false
    }

    /// The schema of the arguments for this turn, cut down to the values that the conversation
    /// and the results so far allow. `None` if the tool can't be used in this turn.
    fn schema_for_turn(&self, _context: &ToolContext) -> Option<Json> {
        Some(self.spec().parameters)
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        trace: &Trace,
    ) -> Result<Observation, String>;
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Observation {
    /// What the model is told.
    pub text: String,
    /// The same for the user, in their language, if the tool can say it.
    pub sentences: Option<String>,
    /// The parts of `sentences` that a small model's answer must repeat word for word.
    pub key_facts: Vec<String>,
    /// The files and addresses that it comes from.
    pub sources: Vec<String>,
    /// The files that it should have covered, and couldn't read.
    pub unread: Vec<String>,
}

impl Observation {
    /// A result in sentences that both the model and the user can be shown.
    pub fn for_user(sentences: String) -> Self {
        Self { sentences: Some(sentences.clone()), ..Self::for_model(sentences) }
    }

    /// A result that must not be reworded, such as a refusal or a receipt.
    pub fn verbatim(sentences: String) -> Self {
        Self { key_facts: vec![sentences.clone()], ..Self::for_user(sentences) }
    }

    /// A result that is no answer by itself.
    pub fn for_model(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

pub fn spec(name: &str, description: &str, parameters: Json) -> ToolSpec {
    ToolSpec { name: name.to_owned(), description: description.to_owned(), parameters }
}

/// The schema of an object that has all of `properties`.
pub(crate) fn object<const N: usize>(properties: [(&str, Json); N]) -> Json {
    let required = properties.each_ref().map(|(name, _)| *name).to_vec();
    let properties = Map::from_iter(properties.map(|(name, schema)| (name.to_owned(), schema)));
    json!({ "type": "object", "properties": properties, "required": required })
}

#[derive(Debug, Clone)]
pub struct ToolResult {
    pub tool: String,
    pub observation: Observation,
}

/// What the tools returned during one agent's run. Each result is also added to the lists of the
/// supervisors above that agent.
#[derive(Clone, Default)]
pub(crate) struct ToolResults(Vec<Arc<Mutex<Vec<ToolResult>>>>);

impl ToolResults {
    /// An empty list for a run inside this one.
    pub fn nested(&self) -> Self {
        Self(self.0.iter().cloned().chain([Arc::default()]).collect())
    }

    /// The results of this run, and of the runs inside it.
    pub fn all(&self) -> Vec<ToolResult> {
        let own = self.0.last().map(|it| it.lock().unwrap_or_else(PoisonError::into_inner).clone());
        own.unwrap_or_default()
    }

    /// The tools' own sentences, each once.
    pub fn sentences(&self) -> Option<String> {
        let all = self.all().into_iter().filter_map(|result| result.observation.sentences);
        let distinct = Vec::from_iter(indexmap::IndexSet::<String>::from_iter(all));
        (!distinct.is_empty()).then(|| distinct.join("\n\n"))
    }
}

/// A team's tool as the loop calls it.
pub(crate) struct BoundTool<'a> {
    tool: &'a dyn TeamTool,
    spec: ToolSpec,
    context: &'a ToolContext,
    results: ToolResults,
}

impl<'a> BoundTool<'a> {
    /// `None` if the tool can't be used in this turn.
    pub fn new(
        tool: &'a dyn TeamTool,
        context: &'a ToolContext,
        results: &ToolResults,
    ) -> Option<Self> {
        let spec = ToolSpec { parameters: tool.schema_for_turn(context)?, ..tool.spec() };
        Some(Self { tool, spec, context, results: results.clone() })
    }
}

#[async_trait]
impl Tool for BoundTool<'_> {
    fn spec(&self) -> ToolSpec {
        match self.tool.schema_for_turn(self.context) {
            Some(parameters) => ToolSpec { parameters, ..self.spec.clone() },
            None => self.spec.clone(),
        }
    }

    fn writes(&self) -> bool {
        self.tool.writes()
    }

    async fn call(&self, arguments: &str, trace: &Trace) -> Result<String, String> {
        let called = self.tool.call(arguments, self.context, trace).await;
        self.context.set_last_error(called.as_ref().err());
        let observation = called?;
        let result = ToolResult { tool: self.spec.name.clone(), observation };
        for results in &self.results.0 {
            results.lock().unwrap_or_else(PoisonError::into_inner).push(result.clone());
        }
        Ok(result.observation.text)
    }
}
