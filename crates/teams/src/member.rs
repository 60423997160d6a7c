//! A role at work: a specialist, or a supervisor if its tools are roles.

use async_trait::async_trait;
use futures::future::join_all;
use tenon_agent::{Agent, AgentError, AgentTool, Answer, Outcome, ReAct, SpanKind, Tool, Trace};
use tenon_llm::Tier;

use crate::picking::{self, Step};
use crate::tool::{Bound, Notes};
use crate::turn::Desk;
use crate::{Role, TeamKind};

pub(crate) struct Member<'a> {
    pub desk: &'a Desk<'a>,
    pub name: &'a str,
    /// Those of the run that this one is part of.
    pub around: Notes,
    /// What a small model has picked for it already.
    pub steps: Option<Vec<Step>>,
    /// It answers the user, and so knows the conversation.
    pub is_front: bool,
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
        let leaves = self.desk.turn.team.leaves(self.name);
        leaves.into_iter().filter_map(|name| self.desk.tool(name)).any(|tool| tool.writes())
    }

    async fn run(&self, task: &str, trace: &Trace) -> Result<Outcome, AgentError> {
        self.desk.visit(self.name);
        let notes = self.around.inner();
        let worked = match self.desk.model(self.name).profile().tier {
            Tier::Capable => self.react(task, &notes, trace).await,
            Tier::Small => {
                self.desk.budget(self.name).timed(trace, self.pick(task, &notes, trace)).await
            }
        };
        // What the tools found is true whatever became of the model, and may be a refund.
        let answer = match (worked, notes.sentences()) {
            (Ok(answer), _) => answer,
            (Err(AgentError::NoFit { .. }), Some(sentences)) => sentences,
            (Err(_), Some(sentences)) => format!("{sentences}\n\n{}", self.apology()),
            (Err(error), None) => return Err(error),
        };
        let evidence = notes.own().into_iter().map(|note| note.observation.text).collect();
        Ok(Outcome { answer, evidence })
    }
}

impl<'a> Member<'a> {
    pub fn new(desk: &'a Desk<'a>, name: &'a str, around: &Notes) -> Self {
        Self { desk, name, around: around.clone(), steps: None, is_front: false }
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

    fn role(&self) -> &'a Role {
        &self.desk.turn.team.roles[self.name]
    }

    /// A capable model drives the loop itself.
    async fn react(&self, task: &str, notes: &Notes, trace: &Trace) -> Result<String, AgentError> {
        let (desk, role) = (self.desk, self.role());
        let mut tools: Vec<Box<dyn Tool + 'a>> = Vec::new();
        for name in &role.tools {
            if desk.turn.team.roles.contains_key(name) {
                tools.push(Box::new(AgentTool(Member::new(desk, name, notes))));
            } else if let Some(tool) = desk.tool(name) {
                tools.push(Box::new(Bound {
                    tool,
                    words: desk.words.clone(),
                    notes: notes.clone(),
                }));
            }
        }
        let mut agent = ReAct::new(desk.model(self.name), role.persona.trim())
            .limits(desk.limits(self.name))
            .budget(desk.budget(self.name));
        for tool in &tools {
            agent = agent.tool(&**tool);
        }
        for exchange in desk.turn.history.iter().filter(|_| self.is_front) {
            agent = agent.exchange(&exchange.said, &exchange.answered);
        }
        let input = if self.is_front { task.to_owned() } else { self.brief(task) };
        let accept = |answer: Answer| match role.must_call && trace.cost().tool_calls == 0 {
            true => Err("you haven't used a tool yet. Use one first".to_owned()),
            false => self.checked(answer.text()),
        };
        agent.run(input, trace, accept).await
    }

    /// The user's own words travel with each task, so that nothing is lost in retelling.
    fn brief(&self, task: &str) -> String {
        let said = self.desk.words.said().rev().map(|said| format!("\n> {said}"));
        format!(
            "Task: {task}\n\nThe user's own words, the latest last:{}",
            said.collect::<String>()
        )
    }

    fn checked(&self, answer: &str) -> Result<String, String> {
        if answer.trim().is_empty() {
            return Err("it is empty".to_owned());
        }
        if self.desk.turn.team.kind == TeamKind::Supervisor {
            self.desk.check_facts(answer)?;
        }
        if self.is_front {
            self.desk.check_manner(answer)?;
        }
        Ok(answer.trim().to_owned())
    }

    /// A small model picks the steps and their values, and code makes the calls on its behalf.
    async fn pick(&self, task: &str, notes: &Notes, trace: &Trace) -> Result<String, AgentError> {
        let mut steps = match &self.steps {
            Some(steps) => steps.clone(),
            None => picking::plan(self.desk, self.name, task, trace).await?,
        };
        steps.truncate(self.desk.limits(self.name).steps);
        if steps.is_empty() {
            return self.without_tools(task, trace).await;
        }
        let mut parts = Vec::new();
        let writes = |step: &Step| match self.holder(step, notes) {
            Some(member) => member.writes(),
            None => self.desk.tool(&step.tool).is_some_and(|tool| tool.writes()),
        };
        let mut batches = Vec::new();
        batches.extend(steps.chunk_by(|a, b| !writes(a) && !writes(b)));
        for batch in batches {
            let mut running = Vec::new();
            for step in batch {
                running.push(self.take(step, notes, trace));
            }
            parts.extend(join_all(running).await);
        }
        if parts.iter().all(Result::is_err) {
            return parts.swap_remove(0);
        }
        let parts = parts.into_iter().map(|part| part.unwrap_or_else(|_| self.apology().into()));
        Ok(Vec::from_iter(indexmap::IndexSet::<String>::from_iter(parts)).join("\n\n"))
    }

    /// The member under this one that has the step's tool, unless this one has it itself.
    fn holder(&self, step: &Step, notes: &Notes) -> Option<Member<'a>> {
        let (team, tools) = (self.desk.turn.team, &self.role().tools);
        let name = tools.iter().find(|name| team.leaves(name).contains(&*step.tool));
        let name = name.filter(|_| !tools.contains(&step.tool))?;
        Some(Member { steps: Some(vec![step.clone()]), ..Member::new(self.desk, name, notes) })
    }

    async fn take(&self, step: &Step, notes: &Notes, trace: &Trace) -> Result<String, AgentError> {
        if let Some(member) = self.holder(step, notes) {
            return member.answer(&step.words, trace).await;
        }
        let observation = picking::call(self.desk, self.name, step, notes, trace).await?;
        match observation.sentences {
            // A small model words these worse than the tool does, and takes far longer.
            Some(sentences) => Ok(sentences),
            None => self.word(format!("{}\nResult: {}", step.words, observation.text), trace).await,
        }
    }

    /// A role that has tools says what they can do, rather than answer from memory.
    async fn without_tools(&self, task: &str, trace: &Trace) -> Result<String, AgentError> {
        if self.role().tools.is_empty() {
            return self.word(task.to_owned(), trace).await;
        }
        let words = &self.desk.words;
        let offer = self.desk.turn.team.description.get(words.language);
        let question = words.pick(" What can I do for you?", "请问需要什么帮助？");
        Ok(format!("{offer}{question}").trim().to_owned())
    }

    async fn word(&self, input: String, trace: &Trace) -> Result<String, AgentError> {
        ReAct::new(self.desk.model(self.name), self.role().persona.trim())
            .limits(picking::LIMITS)
            .budget(self.desk.budget(self.name))
            .run(input, trace, |answer| self.checked(answer.text()))
            .await
    }

    fn apology(&self) -> &'static str {
        self.desk.words.pick(
            "I couldn't finish everything. Please ask again for what is missing.",
            "有一部分没能处理完，缺少的内容请再问我一次。",
        )
    }
}
