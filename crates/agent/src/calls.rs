//! Executes tool calls. Reads run concurrently, writes run one at a time, and a repeated call is
//! refused.

use futures::future::join_all;
use serde_json::Value as Json;
use tenon_llm::{Message, ToolCall};

use crate::{AgentError, Tool, Trace, parse};

const WARNING: &str = "you made this same call before, and its result is above. Use that: \
                       repeating it again ends your work";

/// Calls each tool with its arguments, in a span of its own. The results keep the calls' order.
async fn call_all(calls: &[(&dyn Tool, &str)], trace: &Trace) -> Vec<Result<String, String>> {
    let mut results = Vec::new();
    for batch in calls.chunk_by(|(a, _), (b, _)| !a.writes() && !b.writes()) {
        let mut running = Vec::new();
        for (tool, arguments) in batch {
            running.push(call(*tool, arguments, trace));
        }
        results.extend(join_all(running).await);
    }
    results
}

/// Calls one tool in a span of its own.
pub async fn call(tool: &dyn Tool, arguments: &str, trace: &Trace) -> Result<String, String> {
    let run = |trace: Trace| async move {
        let result = tool.call(arguments, &trace).await;
        let (Ok(text) | Err(text)) = &result;
        trace.note(text);
        result
    };
    trace.span(tool.kind(), &tool.spec().name, run).await
}

/// The calls of one run.
#[derive(Default)]
pub(crate) struct Calls(Vec<PastCall>);

struct PastCall {
    tool: String,
    arguments: Json,
    writes: bool,
    is_warned: bool,
}

impl Calls {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A result for each of `calls`. `offered` names every tool that the model was told of.
    pub async fn answer(
        &mut self,
        calls: &[ToolCall],
        tools: &[&dyn Tool],
        offered: &str,
        trace: &Trace,
    ) -> Result<Vec<Message>, AgentError> {
        let (mut admitted, mut refusals) = (Vec::new(), Vec::new());
        // A repeat ends the run only if the model was warned about it in an earlier turn.
        let warned: Vec<_> = (self.0.iter().filter(|made| made.is_warned))
            .map(|made| (made.tool.clone(), made.arguments.clone()))
            .collect();
        for call in calls {
            let arguments =
                parse(&call.arguments).unwrap_or_else(|_| call.arguments.clone().into());
            let Some(&tool) = tools.iter().find(|tool| tool.spec().name == call.name) else {
                refusals.push(Some(format!("there is no such tool. Your tools are: [{offered}]")));
                continue;
            };
            let is_same =
                |made: &&mut PastCall| made.tool == call.name && made.arguments == arguments;
            if let Some(made) = self.0.iter_mut().find(is_same) {
                if warned.contains(&(call.name.clone(), arguments)) {
                    return Err(AgentError::Repeating { tool: call.name.clone() });
                }
                made.is_warned = true;
                refusals.push(Some(WARNING.to_owned()));
                continue;
            }
            let writes = tool.writes();
            // After a write, the same read may well give another result.
            self.0.retain(|made| made.writes || !writes);
            self.0.push(PastCall { tool: call.name.clone(), arguments, writes, is_warned: false });
            admitted.push((tool, call.arguments.as_str()));
            refusals.push(None);
        }
        let mut results = call_all(&admitted, trace).await.into_iter();
        let message = |(call, refusal): (&ToolCall, Option<String>)| {
            let result = refusal.map(Err).or_else(|| results.next());
            let result = result.expect("each admitted call has a result");
            Message::result_of(call, result.unwrap_or_else(|error| format!("Error: {error}")))
        };
        Ok(calls.iter().zip(refusals).map(message).collect())
    }
}
