use serde_json::Value as Json;
use tenon_llm::{Delta, Message, Model, Reply, Request, Stop, ToolCall, ToolChoice, ToolSpec};

use crate::calls::Calls;
use crate::{Activity, AgentError, Budget, SpanKind, Tool, Trace};

/// One agent's set-up. Each [`ReAct::run`] starts from a fresh context.
pub struct ReAct<'a> {
    model: &'a dyn Model,
    /// The instructions and the examples, which are the same in every run.
    request: Request,
    tools: Vec<&'a dyn Tool>,
    handoff: Option<String>,
    must_call: bool,
    min_calls: usize,
    history: Vec<Message>,
    limits: Limits,
    budget: Budget,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Model calls in one run.
    pub steps: usize,
    /// How often an answer that doesn't fit goes back to the model.
    pub repairs: usize,
    /// The longest answer. `None` leaves it to the model's own limit.
    pub tokens: Option<u32>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 8, repairs: 2, tokens: None }
    }
}

/// How the model ended its work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AgentAnswer<'a> {
    Text(&'a str),
    /// The arguments of a call to the [`ReAct::handoff`] tool.
    Handoff(&'a str),
}

impl<'a> AgentAnswer<'a> {
    pub fn text(self) -> &'a str {
        let (Self::Text(text) | Self::Handoff(text)) = self;
        text
    }
}

impl<'a> ReAct<'a> {
    pub fn new(model: &'a dyn Model, instructions: impl Into<String>) -> Self {
        let request =
            Request { messages: vec![Message::system(instructions)], ..Request::default() };
        Self {
            model,
            request,
            tools: Vec::new(),
            handoff: None,
            must_call: false,
            min_calls: 0,
            history: Vec::new(),
            limits: Limits::default(),
            budget: Budget::default(),
        }
    }

    pub fn tool(mut self, tool: &'a dyn Tool) -> Self {
        self.request.tools.push(tool.spec());
        self.tools.push(tool);
        self
    }

    /// Offers a tool whose call ends the run, for the caller to carry out.
    pub fn handoff(mut self, spec: ToolSpec, choice: ToolChoice) -> Self {
        self.handoff = Some(spec.name.clone());
        self.request.tools.push(spec);
        self.request.tool_choice = choice;
        self
    }

    /// Refuses an answer until a tool has been called. This doesn't apply to an agent without
    /// tools.
    pub fn must_call(self, must_call: bool) -> Self {
        Self { must_call, ..self }
    }

    /// Takes no answer before the model has asked for this many tool calls.
    pub fn min_calls(self, min_calls: usize) -> Self {
        Self { min_calls, ..self }
    }

    /// Adds messages that are the same in every run, such as a worked example with tool calls.
    pub fn fixed_messages(mut self, messages: impl IntoIterator<Item = Message>) -> Self {
        self.request.messages.extend(messages);
        self
    }

    /// Adds a worked example. With a handoff tool, `answer` is the arguments of a call to it.
    pub fn example(mut self, input: impl Into<String>, answer: &Json) -> Self {
        let messages = &mut self.request.messages;
        messages.push(Message::user(input));
        match &self.handoff {
            Some(name) => {
                let id = format!("example{}", messages.len());
                let call = ToolCall { id, name: name.clone(), arguments: answer.to_string() };
                let result = Message::result_of(&call, "done");
                messages.push(Reply { calls: vec![call], ..Reply::default() }.to_message());
                messages.push(result);
            }
            None => messages.push(Message::assistant(answer.to_string())),
        }
        self
    }

    pub fn schema(mut self, schema: Json) -> Self {
        self.request.schema = Some(schema);
        self
    }

    /// GBNF for the answer, which a model that takes a grammar obeys.
    pub fn grammar(mut self, grammar: String) -> Self {
        self.request.grammar = Some(grammar);
        self
    }

    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Adds an exchange that is the same in every run, and so is cached with the instructions.
    pub fn fixed_exchange(mut self, said: impl Into<String>, answered: impl Into<String>) -> Self {
        self.request.messages.extend([Message::user(said), Message::assistant(answered)]);
        self
    }

    /// Adds an earlier exchange of the conversation. The oldest are dropped first when the context
    /// is full.
    pub fn exchange(mut self, said: impl Into<String>, answered: impl Into<String>) -> Self {
        self.history.extend([Message::user(said), Message::assistant(answered)]);
        self
    }

    /// Works on `input` until `accept` takes an answer. What `accept` refuses goes back to the
    /// model with the reason.
    pub async fn run<T>(
        &self,
        input: impl Into<String>,
        trace: &Trace,
        accept: impl Fn(AgentAnswer) -> Result<T, String>,
    ) -> Result<T, AgentError> {
        self.budget.timed(trace, self.work(input.into(), trace, accept)).await
    }

    /// The model's first reply as it is, with any probabilities. No tool is run.
    pub async fn ask_once(
        &self,
        input: impl Into<String>,
        trace: &Trace,
    ) -> Result<Reply, AgentError> {
        self.ask(&self.first_request(input.into()), trace).await
    }

    fn first_request(&self, input: String) -> Request {
        let mut request = self.request.clone();
        request.fixed_messages = request.messages.len();
        request.max_tokens = self.limits.tokens;
        request.messages.extend(self.history.iter().cloned());
        request.messages.push(Message::user(input));
        request
    }

    async fn work<T>(
        &self,
        input: String,
        trace: &Trace,
        accept: impl Fn(AgentAnswer) -> Result<T, String>,
    ) -> Result<T, AgentError> {
        let mut request = self.first_request(input);
        let offered: Vec<_> = self.request.tools.iter().map(|tool| tool.name.as_str()).collect();
        let offered = offered.join(", ");

        let (mut repairs, mut history, mut calls) = (0, self.history.len(), Calls::default());
        let mut asked = 0;
        for _ in 0..self.limits.steps {
            // A result may have changed which values a tool's schema allows.
            for spec in self.tools.iter().map(|tool| tool.spec()) {
                if let Some(old) = request.tools.iter_mut().find(|it| it.name == spec.name) {
                    *old = spec;
                }
            }
            let has_too_few = (self.must_call && calls.is_empty()) || asked < self.min_calls;
            let needs_call = has_too_few && !self.tools.is_empty();
            request.tool_choice =
                if needs_call { ToolChoice::Required } else { self.request.tool_choice };
            self.budget.fit(&mut request, &mut history)?;
            let reply = self.ask(&request, trace).await?;
            request.messages.push(reply.to_message());
            let handoff = reply.calls.iter().find(|call| Some(&call.name) == self.handoff.as_ref());
            let answer = match handoff {
                Some(call) => AgentAnswer::Handoff(&call.arguments),
                None if reply.calls.is_empty() => AgentAnswer::Text(&reply.text),
                None => {
                    let results = calls.answer(&reply.calls, &self.tools, &offered, trace).await?;
                    asked += results.len();
                    request.messages.extend(results);
                    continue;
                }
            };
            let reason = match (reply.stop, accept(answer)) {
                (Stop::Length, _) => "it was cut off at the token limit, so make it shorter".into(),
                // Not every provider enforces the choice of a tool.
                (Stop::Finished, _) if needs_call => {
                    "you haven't used a tool yet. Use one first".into()
                }
                (Stop::Finished, Ok(accepted)) => return Ok(accepted),
                (Stop::Finished, Err(reason)) => reason,
            };
            tracing::debug!(repairs, "an answer didn't fit");
            if repairs == self.limits.repairs {
                return Err(AgentError::NoFit { reason });
            }
            repairs += 1;
            let objection = format!("That answer doesn't fit: {reason}\nAnswer again, in full.");
            // Providers want a result for every call.
            request
                .messages
                .extend(reply.calls.iter().map(|call| Message::result_of(call, &objection)));
            if reply.calls.is_empty() {
                request.messages.push(Message::user(objection));
            }
        }
        Err(AgentError::OutOfSteps { steps: self.limits.steps })
    }

    async fn ask(&self, request: &Request, trace: &Trace) -> Result<Reply, AgentError> {
        let call = |trace: Trace| async move {
            let on_delta = |delta| {
                trace.report(|span| match delta {
                    Delta::Text(text) => Activity::Wrote { span, text },
                    Delta::Restart => Activity::Restarted { span },
                });
            };
            let reply = self.model.complete(request, &on_delta).await;
            let reply = reply.inspect_err(|error| trace.note(error.to_string()))?;
            let calls =
                reply.calls.iter().map(|call| format!(" {}({})", call.name, call.arguments));
            trace.note((reply.text.clone() + &calls.collect::<String>()).trim());
            trace.add_cost(|cost| cost.usage += reply.usage);
            Ok(reply)
        };
        trace.span(SpanKind::Model, &self.model.profile().name, call).await
    }
}
