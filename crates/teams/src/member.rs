//! Runs one role as an agent: a specialist, or a supervisor if its tools are roles.

use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use tenon_agent::{
    Agent, AgentError, AgentTool, Answer, Outcome, ReAct, SpanKind, Tool, Trace, clip,
};

use crate::tool::{BoundTool, ToolResults};
use crate::turn::TurnState;
use crate::{TeamKind, TeamRole};

const FINDING_CHARACTERS: usize = 1200;
const LAST_ANSWER_CHARACTERS: usize = 500;

/// The checked answers that one supervisor has had so far. Its later tasks carry them.
#[derive(Clone, Default)]
pub(crate) struct Findings(Arc<Mutex<Vec<String>>>);

impl Findings {
    fn add(&self, answer: &str) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.push(clip(answer, FINDING_CHARACTERS));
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
        let results = self.outer.nested();
        let worked = self.react(task, &results, trace).await;
        // A research tool's result may be only a step on the way to the answer.
        let do_tools_answer = self.state.turn.team.kind == TeamKind::Supervisor;
        // If the model fails, the user must still learn what the tools found or changed.
        let answer = match (worked, results.sentences()) {
            (Ok(answer), _) => answer,
            (Err(AgentError::NoFit { .. }), Some(sentences)) if do_tools_answer => sentences,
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
        Self { state, name, outer: state.context.results.clone(), findings: None, must_call }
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

    async fn react(
        &self,
        task: &str,
        results: &ToolResults,
        trace: &Trace,
    ) -> Result<String, AgentError> {
        let (state, tools) = (self.state, self.tools(results));
        let mut agent = ReAct::new(state.model(self.name), state.persona(self.name))
            .limits(state.limits(self.name))
            .budget(state.budget(self.name))
            .must_call(self.must_call);
        for tool in &tools {
            agent = agent.tool(&**tool);
        }
        let input = match &self.findings {
            Some(findings) => self.brief(task, findings),
            None => {
                agent = state.with_history(agent);
                task.to_owned()
            }
        };
        agent.run(input, trace, |answer: Answer| self.checked(answer.text())).await
    }

    fn tools(&self, results: &ToolResults) -> Vec<Box<dyn Tool + 'a>> {
        let (state, findings) = (self.state, Findings::default());
        let mut tools: Vec<Box<dyn Tool + 'a>> = Vec::new();
        for name in &self.role().tools {
            if state.turn.team.roles.contains_key(name) {
                tools.push(Box::new(AgentTool(Member::delegate(state, name, results, &findings))));
            } else if let Some(tool) = state.tool(name)
                && let Some(bound) = BoundTool::new(tool, &state.context, results)
            {
                tools.push(Box::new(bound));
            }
        }
        tools
    }

    /// A task comes with the user's own words, in case the supervisor left something out.
    fn brief(&self, task: &str, findings: &Findings) -> String {
        let (earlier, message) = (self.state.recent_history(), self.state.turn.message);
        let mut lines: Vec<_> =
            earlier.iter().map(|it| format!("Earlier message: {}", it.said)).collect();
        if let Some(last) = earlier.last() {
            lines.push(format!("Its answer: {}", clip(&last.answered, LAST_ANSWER_CHARACTERS)));
        }
        lines.push(format!("Message: {message}"));
        lines.extend(findings.all().iter().map(|it| format!("Found so far: {it}")));
        if task != message {
            lines.push(format!("Your task: {task}"));
        }
        lines.join("\n")
    }

    fn checked(&self, answer: &str) -> Result<String, String> {
        if answer.trim().is_empty() {
            return Err("it is empty".to_owned());
        }
        self.state.check_facts(answer)?;
        if self.findings.is_none() {
            self.state.check_presentation(answer)?;
        }
        Ok(answer.trim().to_owned())
    }
}
