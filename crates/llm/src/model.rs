use async_trait::async_trait;

use crate::{ModelError, Reply, Request};

/// A language model, on this computer or behind an endpoint.
#[async_trait]
pub trait Model: Send + Sync {
    fn profile(&self) -> &Profile;

    /// Answers one request, and passes pieces to `on_delta` as they arrive.
    /// Dropping the future cancels the call.
    async fn complete(
        &self,
        request: &Request,
        on_delta: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError>;

    fn embedder(&self) -> Option<&dyn Embedder> {
        None
    }
}

/// Turns texts into vectors that lie near each other when the texts mean the same.
#[async_trait]
pub trait Embedder: Send + Sync {
    fn name(&self) -> &str;

    /// A unit vector for each text, in the same order.
    async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelError>;
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Profile {
    pub name: String,
    /// Whether it obeys a request's `grammar`, `prefill` and `avoid`.
    pub takes_grammar: bool,
    /// How many tokens a prompt and its answer may take together, if known.
    pub context_tokens: Option<u32>,
    /// Whether a prompt may hold sample values from the user's files. An endpoint needs consent.
    pub may_see_samples: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delta {
    /// A piece of the answer, or of a tool call's arguments.
    Text(String),
    /// The call starts over, so discard the pieces so far.
    Restart,
}
