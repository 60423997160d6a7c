use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::{Tool, Trace};
use tenon_llm::ToolSpec;

use crate::Words;

/// A tool that a team's file can name.
#[async_trait]
pub trait TeamTool: Send + Sync {
    fn spec(&self) -> ToolSpec;

    fn writes(&self) -> bool {
        false
    }

    /// For a small model: the schema of the arguments, cut down to the values that `words` hold.
    /// `None` if they hold too little for a call.
    fn narrow(&self, _words: &Words) -> Option<Json> {
        Some(self.spec().parameters)
    }

    async fn call(
        &self,
        arguments: &str,
        words: &Words,
        trace: &Trace,
    ) -> Result<Observation, String>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Observation {
    /// What the model is told.
    pub text: String,
    /// The same for the user, in their language, if the tool can say it.
    pub sentences: Option<String>,
}

impl Observation {
    /// Sentences that serve both.
    pub fn ready(sentences: String) -> Self {
        Self { text: sentences.clone(), sentences: Some(sentences) }
    }
}

pub(crate) fn spec(name: &str, description: &str, parameters: Json) -> ToolSpec {
    ToolSpec { name: name.to_owned(), description: description.to_owned(), parameters }
}

/// A schema of arguments, each with the values that it may take. One without any is left out.
pub(crate) fn options<const N: usize>(arguments: [(&str, Vec<Json>); N]) -> Json {
    let offered = arguments.into_iter().filter(|(_, values)| !values.is_empty());
    object(offered.map(|(name, values)| (name.to_owned(), json!({ "enum": values }))).collect())
}

/// The schema of an object that has all of `properties`.
pub(crate) fn object(properties: serde_json::Map<String, Json>) -> Json {
    let required: Vec<_> = properties.keys().cloned().collect();
    json!({ "type": "object", "properties": properties, "required": required })
}

#[derive(Debug, Clone)]
pub(crate) struct Note {
    pub tool: String,
    pub observation: Observation,
}

/// What the tools returned during one agent's run. It also counts for every run around that.
#[derive(Clone, Default)]
pub(crate) struct Notes(Vec<Arc<Mutex<Vec<Note>>>>);

impl Notes {
    pub fn inner(&self) -> Self {
        Self(self.0.iter().cloned().chain([Arc::default()]).collect())
    }

    pub fn own(&self) -> Vec<Note> {
        let own = self.0.last().map(|it| it.lock().unwrap_or_else(PoisonError::into_inner).clone());
        own.unwrap_or_default()
    }

    /// The tools' own sentences, each once.
    pub fn sentences(&self) -> Option<String> {
        let all = self.own().into_iter().filter_map(|note| note.observation.sentences);
        let distinct = Vec::from_iter(indexmap::IndexSet::<String>::from_iter(all));
        (!distinct.is_empty()).then(|| distinct.join("\n\n"))
    }
}

/// A team's tool as the loop calls it.
pub(crate) struct Bound<'a> {
    pub tool: &'a dyn TeamTool,
    pub words: Words,
    pub notes: Notes,
}

#[async_trait]
impl Tool for Bound<'_> {
    fn spec(&self) -> ToolSpec {
        self.tool.spec()
    }

    fn writes(&self) -> bool {
        self.tool.writes()
    }

    async fn call(&self, arguments: &str, trace: &Trace) -> Result<String, String> {
        let observation = self.tool.call(arguments, &self.words, trace).await?;
        let note = Note { tool: self.tool.spec().name, observation };
        for notes in &self.notes.0 {
            notes.lock().unwrap_or_else(PoisonError::into_inner).push(note.clone());
        }
        Ok(note.observation.text)
    }
}
