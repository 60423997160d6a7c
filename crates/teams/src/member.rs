//! Runs one role as an agent: a specialist, or a supervisor if its tools are roles.

use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use indexmap::IndexSet;
use tenon_agent::{
    Agent, AgentAnswer, AgentError, AgentTool, Limits, Outcome, ReAct, SpanKind, Tool, Trace, clip,
};
use tenon_llm::Message;

use crate::checks::{Evidence, check_faithful};
use crate::tool::{BoundTool, ToolResults};
use crate::turn::TurnState;
use crate::{Exchange, TeamKind, TeamRole};

const FINDING_CHARACTERS: usize = 1200;
const LAST_ANSWER_CHARACTERS: usize = 500;
/// A small model that writes more is most likely repeating itself.
const SMALL_ANSWER_TOKENS: u32 = 300;

/// The checked answers that one supervisor has had so far. Its later tasks carry them.
#[derive(Clone, Default)]
pub(crate) struct Findings(Arc<Mutex<Vec<String>>>);

impl Findings {
    fn add(&self, answer: &str) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.push(answer.to_owned());
    }

    /// Each answer once. `None` if there is none.
    fn joined(&self) -> Option<String> {
        let distinct = Vec::from_iter(IndexSet::<String>::from_iter(self.all()));
        (!distinct.is_empty()).then(|| distinct.join("\n\n"))
    }

    fn all(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

pub(crate) struct Member<'a> {
    state: &'a TurnState<'a>,
    name: &'a str,
    /// The tool results of the run that this one is part of.
    outer: ToolResults,
    /// Its supervisor's findings. `None` for the role that answers the user.
    findings: Option<Findings>,
    must_call: bool,
    /// The separate things that the message asks, as triage found them.
    topics: Vec<String>,
}

#[async_trait]
impl Agent for Member<'_> {
    fn name(&self) -> &str {
        self.name
    }

    fn description(&self) -> &str {
        &self.role().card
    }

    fn writes(&self) -> bool {
        let leaves = self.state.turn.team.leaf_tools(self.name);
        leaves.into_iter().filter_map(|name| self.state.tool(name)).any(|tool| tool.writes())
    }

    async fn run(&self, task: &str, trace: &Trace) -> Result<Outcome, AgentError> {
        self.state.add_to_route(self.name);
        let (results, gathered) = (self.outer.nested(), Findings::default());
        let worked = self.react(task, &results, &gathered, trace).await;
        // A research tool's result may be only a step on the way to the answer.
        let do_tools_answer = self.state.turn.team.kind == TeamKind::Supervisor;
        // If the model fails, the user must still learn what the tools found or changed.
        let answer = match (worked, results.sentences()) {
            (Ok(answer), _) => answer,
            (Err(AgentError::NoFit { .. }), Some(sentences)) if do_tools_answer => {
                gathered.joined().filter(|_| self.follows_examples()).unwrap_or(sentences)
            }
            (Err(_), Some(sentences)) => {
                format!("{sentences}\n\n{}", self.state.incomplete_notice())
            }
            (Err(error), None) => return Err(error),
        };
        if let Some(findings) = &self.findings {
            findings.add(&answer);
        }
        let evidence = results.all().into_iter().map(|result| result.observation.text).collect();
        Ok(Outcome { answer, evidence })
    }
}

impl<'a> Member<'a> {
    /// The role that reads the conversation and answers the user.
    pub fn responder(state: &'a TurnState<'a>, name: &'a str, must_call: bool) -> Self {
        let must_call = must_call || state.turn.team.roles[name].must_call;
        Self {
            state,
            name,
            outer: state.context.results.clone(),
            findings: None,
            must_call,
            topics: Vec::new(),
        }
    }

    pub fn with_topics(self, topics: Vec<String>) -> Self {
        Self { topics, ..self }
    }

    /// A role that gets its tasks from a supervisor.
    pub fn delegate(
        state: &'a TurnState<'a>,
        name: &'a str,
        outer: &ToolResults,
        findings: &Findings,
    ) -> Self {
        let (outer, findings) = (outer.clone(), Some(findings.clone()));
        Self { outer, findings, ..Self::responder(state, name, false) }
    }

    /// Runs in a span of its own.
    pub async fn answer(&self, task: &str, trace: &Trace) -> Result<String, AgentError> {
        let run = |trace: Trace| async move {
            let answer = self.run(task, &trace).await.map(|outcome| outcome.answer);
            trace.note(answer.as_ref().map_or_else(AgentError::to_string, String::clone));
            answer
        };
        trace.span(SpanKind::Agent, self.name, run).await
    }

    fn role(&self) -> &'a TeamRole {
        &self.state.turn.team.roles[self.name]
    }

    /// Whether it has a small model and examples for it. Its answers are then checked more strictly.
    fn follows_examples(&self) -> bool {
        self.state.has_small_model(self.name) && !self.role().examples.is_empty()
    }

    /// `gathered` collects the answers of the roles that this one delegates to.
    async fn react(
        &self,
        task: &str,
        results: &ToolResults,
        gathered: &Findings,
        trace: &Trace,
    ) -> Result<String, AgentError> {
        let (state, tools) = (self.state, self.tools(results, gathered));
        let agent = match self.follows_examples() {
            true => self.agent_with_examples(),
            false => ReAct::new(state.model(self.name), state.persona(self.name))
                .limits(state.limits(self.name)),
        };
        let mut agent = agent.budget(state.budget(self.name)).must_call(self.must_call);
        for tool in &tools {
            agent = agent.tool(&**tool);
        }
        let input = match &self.findings {
            Some(findings) => {
                brief(state.recent_history(), state.turn.message, &findings.all(), task)
            }
            None => {
                agent = state.with_history(agent);
                with_topics(task, &self.topics)
            }
        };
        let accept = |answer: AgentAnswer| self.checked(answer.text(), results, gathered);
        agent.run(input, trace, accept).await
    }

    /// The examples show which language to answer in, so one cached prompt serves both.
    fn agent_with_examples<'r>(&self) -> ReAct<'r>
    where
        'a: 'r,
    {
        let (state, role) = (self.state, self.role());
        let limits = state.limits(self.name);
        // Asked to repair an answer, a small model repeats it. The tools' sentences are quicker.
        let repairs = if self.must_call { 0 } else { limits.repairs };
        let mut agent = ReAct::new(state.model(self.name), role.persona.trim())
            .limits(Limits { repairs, tokens: Some(SMALL_ANSWER_TOKENS), ..limits })
            .min_calls(if self.must_call { self.topics.len() } else { 0 });
        for (number, example) in role.examples.iter().enumerate() {
            let (earlier, message) = (example.earlier.as_slice(), &example.message);
            let input = if self.findings.is_some() {
                brief(earlier, message, &[], example.task.as_ref().unwrap_or(message))
            } else {
                for Exchange { said, answered } in earlier {
                    agent = agent.fixed_exchange(said, answered);
                }
                with_topics(message, &example.topics)
            };
            agent = agent.fixed_messages([Message::user(input)]);
            agent = agent.fixed_messages(example.work(number));
        }
        agent
    }

    fn tools(&self, results: &ToolResults, gathered: &Findings) -> Vec<Box<dyn Tool + 'a>> {
        let state = self.state;
        let mut tools: Vec<Box<dyn Tool + 'a>> = Vec::new();
        for name in &self.role().tools {
            if state.turn.team.roles.contains_key(name) {
                tools.push(Box::new(AgentTool(Member::delegate(state, name, results, gathered))));
            } else if let Some(tool) = state.tool(name)
                && let Some(bound) = BoundTool::new(tool, &state.context, results)
            {
                tools.push(Box::new(bound));
            }
        }
        tools
    }

    fn checked(
        &self,
        answer: &str,
        results: &ToolResults,
        gathered: &Findings,
    ) -> Result<String, String> {
        if answer.trim().is_empty() {
            return Err("it is empty".to_owned());
        }
        self.state.check_facts(answer)?;
        // Only where the tools' sentences can take the answer's place.
        let is_strict = self.follows_examples() && results.sentences().is_some();
        if is_strict {
            let (message, history) = (self.state.turn.message, self.state.turn.history);
            let evidence = Evidence { message, history, results: &results.all() };
            check_faithful(answer, &evidence, &gathered.all())?;
        }
        if is_strict || self.findings.is_none() {
            self.state.check_presentation(answer)?;
        }
        Ok(answer.trim().to_owned())
    }
}

/// A task comes with the user's own words, in case the supervisor left something out.
fn brief(earlier: &[Exchange], message: &str, findings: &[String], task: &str) -> String {
    let mut lines: Vec<_> =
        earlier.iter().map(|it| format!("Earlier message: {}", it.said)).collect();
    if let Some(last) = earlier.last() {
        lines.push(format!("Its answer: {}", clip(&last.answered, LAST_ANSWER_CHARACTERS)));
    }
    lines.push(format!("Message: {message}"));
    for finding in findings {
        lines.push(format!("Found so far: {}", clip(finding, FINDING_CHARACTERS)));
    }
    if task != message {
        lines.push(format!("Your task: {task}"));
    }
    lines.join("\n")
}

/// A message is followed by its topics, so that none is overlooked or sent to the wrong specialist.
fn with_topics(message: &str, topics: &[String]) -> String {
    match topics {
        [] => message.to_owned(),
        _ => format!("{message}\nTopics: {}", topics.join(", ")),
    }
}
