//! A small state graph: each node returns an update, and an edge leads to the next node.

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};
use tenon_agent::AgentError;
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct GraphState {
    /// An update appends to these.
    pub messages: Vec<GraphMessage>,
    /// An update replaces this: a worker's name, or FINISH.
    pub next: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct GraphMessage {
    /// A role's name, or `None` for the user.
    pub from: Option<String>,
    pub text: String,
}

/// What a node changes, in the state's own shape.
pub(crate) type Update = GraphState;

type Work<'a> = dyn Fn(GraphState) -> BoxFuture<'a, Result<Update, AgentError>> + Send + Sync + 'a;

pub(crate) enum Edge<'a> {
    To(&'a str),
    /// To the node that `next` names. If it names none, the graph ends.
    ToNext,
}

#[derive(Default)]
pub(crate) struct Graph<'a>(Vec<(&'a str, Box<Work<'a>>, Edge<'a>)>);

impl<'a> Graph<'a> {
    /// The first node is the entry.
    pub fn add(
        &mut self,
        name: &'a str,
        edge: Edge<'a>,
        work: impl Fn(GraphState) -> BoxFuture<'a, Result<Update, AgentError>> + Send + Sync + 'a,
    ) {
        self.0.push((name, Box::new(work), edge));
    }

    /// Works on `state`, and shows it to `on_state` after each node.
    pub async fn run(
        &self,
        state: &mut GraphState,
        steps: usize,
        on_state: &(dyn Fn(&GraphState) + Send + Sync),
    ) -> Result<(), AgentError> {
        let mut place = 0;
        for _ in 0..steps {
            let (_, work, edge) = &self.0[place];
            let Update { messages, next } = work(state.clone()).await?;
            state.messages.extend(messages);
            state.next = next.or(state.next.take());
            on_state(state);
            let target = match edge {
                Edge::To(name) => Some(*name),
                Edge::ToNext => state.next.as_deref(),
            };
            match self.0.iter().position(|(name, ..)| Some(*name) == target) {
                Some(next) => place = next,
                None => return Ok(()),
            }
        }
        Err(AgentError::OutOfSteps { steps })
    }
}
