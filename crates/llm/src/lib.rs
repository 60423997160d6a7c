//! What Tenon asks of a language model, and models behind an HTTP endpoint.

mod address;
mod capabilities;
mod endpoint;
mod error;
mod failure;
mod message;
mod model;
mod partial;
mod prompted_tools;
mod provider;
mod schema;
mod text;
mod transport;
mod wire;

pub use address::base_address;
pub use endpoint::{Endpoint, EndpointConfig};
pub use error::ModelError;
pub use message::{
    Message, Reply, Request, ScoredToken, Stop, ToolCall, ToolChoice, ToolSpec, Usage, logprob,
};
pub use model::{Delta, Embedder, Model, Profile};
pub use provider::Provider;
pub use text::json_in;
