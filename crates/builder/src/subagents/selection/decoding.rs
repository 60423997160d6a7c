//! Has a model write its plan line by line. Each line has a grammar of its own, from the skeleton
//! and the names in scope, and a line that doesn't fit is written again from its least sure token.

use std::sync::{Mutex, PoisonError};

use async_trait::async_trait;
use tenon_llm::{Delta, Model, ModelError, Profile, Reply, Request, ScoredToken, Stop, Usage};
use tenon_notation::{Prefix, Variable, read_prefix};
use tenon_workflow::{Code, Form, PlanKind, Problem, Role, START, Type, enrich};

use super::comments::comments;
use crate::answers::flow;
use crate::answers::plan::PlanText;
use crate::grammar::{self, Layout, Vocabulary};
use crate::{Action, Brief, FileSummary, Fork};

pub const FENCE: &str = "```python\n";
const END: &str = "```";
const LINE_TOKENS: u32 = 240;
/// Besides four for each action.
const SPARE_LINES: usize = 16;
const RETRIES: usize = 3;
/// Below this log-probability, another token is no serious alternative.
const FAR_FETCHED: f32 = -4.0;
/// Below this log-probability, a token that the grammar forced shows that the model disagrees.
const FORCED: f32 = -2.5;
/// The log-probability that a node counts with if code put it at the start of a line.
const SUGGESTED: f32 = -2.0;

pub struct Constraints<'a> {
    text: &'a PlanText<'a>,
    outline: Vec<flow::Line>,
    messages: Vec<&'a str>,
    paths: Vec<String>,
    /// Those of the sources. Empty if a source's are unknown.
    columns: Vec<String>,
    current: Vec<&'a str>,
    header: String,
    /// For each action, its comment and the nodes that it is likely to take.
    comments: Vec<String>,
    nodes: &'a [Vec<&'a Form>],
    keeps_flow: bool,
}

impl<'a> Constraints<'a> {
    pub fn new(
        text: &'a PlanText<'a>,
        brief: &'a Brief,
        files: &[(String, FileSummary)],
        current: Option<&'a str>,
        nodes: &'a [Vec<&'a Form>],
    ) -> Self {
        let named = text.requirement.objects.iter().filter_map(|thing| thing.path.clone());
        let found = files.iter().map(|(path, it)| it.nearest.as_ref().unwrap_or(path).clone());
        let earlier =
            current.into_iter().flat_map(crate::literals::quoted).map(|it| it.as_str().to_owned());
        let columns = files.iter().flat_map(|(_, summary)| summary.column_names());
        // The files of a folder may differ, and a failure shows that something was misread.
        let is_known = brief.failure.is_none() && files.iter().all(|(_, it)| !it.is_folder);
        Self {
            text,
            outline: flow::lines(text.skeleton, text.requirement),
            messages: brief.messages(),
            paths: named.chain(found).chain(earlier).collect(),
            columns: columns.filter(|_| is_known).map(str::to_owned).collect(),
            current: current.into_iter().flat_map(str::lines).collect(),
            header: text.header(),
            // In a revision, an action's words may hold the very value that is to change.
            comments: match current {
                Some(_) => text.requirement.actions.iter().map(|it| it.verb.clone()).collect(),
                None if brief.messages().len() == 1 => comments(&brief.request, text.requirement),
                // A later message may have overruled the request's other clauses.
                None => comments("", text.requirement),
            },
            nodes,
            keeps_flow: brief.keeps_flow,
        }
    }

    /// The place of the action whose comment was the last in `code`.
    fn action_of(&self, code: &str) -> Option<usize> {
        let next = Layout::of(code, &self.outline).next_action();
        next.unwrap_or(self.comments.len()).checked_sub(1)
    }

    /// Other ways to begin `line`, if it is its action's first: with a node that the action is
    /// likely to take.
    fn other_starts(&self, code: &str, line: &str) -> Vec<String> {
        let is_first = code.lines().last().is_some_and(|it| it.trim_start().starts_with('#'));
        let nodes = self.action_of(code).filter(|_| is_first).map_or(&[][..], |it| &self.nodes[it]);
        let margin = " ".repeat(Layout::of(code, &self.outline).indent());
        let name = assigned_name(line).map(|name| format!("{} = ", name.trim()));
        let unused = nodes.iter().filter(|form| !line.contains(&format!("{}(", form.id)));
        unused
            .map(|it| format!("{margin}{}{}", name.as_deref().unwrap_or_default(), it.id))
            .collect()
    }

    /// The plan so far, if nothing is wrong with it.
    fn read(&self, code: &str) -> Option<Prefix> {
        let indent = Layout::of(code, &self.outline).indent();
        let text = format!("{}{code}", self.header);
        let mut prefix = read_prefix(&text, indent, self.text.catalog).ok()?;
        // The next line may leave the open blocks, and then sees what they have gathered.
        let outside =
            (0..indent).step_by(4).flat_map(|it| read_prefix(&text, it, self.text.catalog));
        prefix.variables.extend(outside.flat_map(|outside| outside.variables));
        let problems =
            enrich(&prefix.plan, self.text.catalog).err().map(|it| it.0).unwrap_or_default();
        let is_unfinished = |code| matches!(code, Code::Empty | Code::BadBlock);
        let fits = |it: &Problem| is_unfinished(it.code) || it.field.as_deref() == Some("task");
        problems.iter().all(fits).then_some(prefix)
    }

    fn grammar(&self, answer: &str, prefix: &Prefix, is_free: bool) -> String {
        let mut layout = Layout::of(&answer[FENCE.len()..], &self.outline);
        layout.is_free |= is_free;
        // After a step that may make other columns, any name may be one.
        let has_new_columns = prefix.plan.all_steps().into_iter().any(|step| {
            let PlanKind::Node { node, arguments } = &step.kind else { return false };
            let form = self.text.catalog.form(node);
            let gives_table =
                form.is_some_and(|it| it.outputs.iter().any(|it| it.ty() == Type::Table));
            let only_reads = form.is_some_and(|it| it.role == Some(Role::Reader))
                && arguments.keys().all(|name| name == "path" || name == "sheet");
            gives_table && !only_reads
        });
        let start = (!self.header.is_empty())
            .then(|| Variable { name: START.into(), ty: Some(Type::Json) });
        let variables: Vec<Variable> = prefix.variables.iter().cloned().chain(start).collect();
        let vocabulary = Vocabulary {
            forms: self.text.catalog.forms(),
            messages: &self.messages,
            paths: &self.paths,
            columns: if has_new_columns { &[] } else { &self.columns },
            variables: &variables,
            lines: &self.current,
        };
        grammar::line(answer, &layout, &vocabulary)
    }
}

/// A model whose every answer is a plan.
pub struct LineByLine<'a> {
    model: &'a dyn Model,
    constraints: Constraints<'a>,
    /// For the first answer only.
    fork: Mutex<Option<Fork>>,
    last: Mutex<Vec<ScoredToken>>,
}

/// An answer as it grows.
struct Draft {
    tokens: Vec<ScoredToken>,
    prefix: Prefix,
    is_free: bool,
    usage: Usage,
}

impl<'a> LineByLine<'a> {
    pub fn new(model: &'a dyn Model, constraints: Constraints<'a>, fork: Option<Fork>) -> Self {
        Self { model, constraints, fork: Mutex::new(fork), last: Mutex::default() }
    }

    /// Those of the last answer.
    pub fn tokens(&self) -> Vec<ScoredToken> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The action at which the last answer broke off, if it did.
    pub fn stuck_at(&self) -> Option<&Action> {
        let answer = joined(&self.tokens());
        let code = answer.strip_prefix(FENCE).filter(|code| !code.ends_with(END))?;
        self.constraints.text.requirement.actions.get(self.constraints.action_of(code).unwrap_or(0))
    }

    /// One more line that begins as `fork` says, whether or not it fits.
    async fn write(
        &self,
        request: &Request,
        draft: &mut Draft,
        fork: &Fork,
    ) -> Result<Vec<ScoredToken>, ModelError> {
        let answer = joined(&draft.tokens);
        let prefill = format!("{answer}{}", joined(&fork.start));
        let request = Request {
            grammar: Some(self.constraints.grammar(&answer, &draft.prefix, draft.is_free)),
            prefill: prefill.clone(),
            avoid: fork.avoid.clone(),
            max_tokens: Some(LINE_TOKENS),
            ..request.clone()
        };
        let reply = self.model.complete(&request, &drop).await?;
        // The prompt is read once, and the lines are one answer to it.
        match draft.usage.calls {
            0 => draft.usage = reply.usage,
            _ => draft.usage.output_tokens += reply.usage.output_tokens,
        }

        let mut line = fork.start.clone();
        let mut end = 0;
        for token in reply.tokens {
            let skipped = prefill.len().saturating_sub(end).min(token.text.len());
            end += token.text.len();
            if end > prefill.len() {
                line.push(ScoredToken { text: token.text[skipped..].to_owned(), ..token });
            }
        }
        Ok(line)
    }

    /// If the model reached for something that isn't there, it tries the action's likely nodes.
    async fn with_a_likely_node(
        &self,
        request: &Request,
        draft: &mut Draft,
        line: Vec<ScoredToken>,
    ) -> Result<Vec<ScoredToken>, ModelError> {
        let (code, text) = (joined(&draft.tokens).split_off(FENCE.len()), joined(&line));
        let fits = |text: &str| self.constraints.read(&format!("{code}{text}")).is_some();
        let is_call = text.ends_with(")\n") && !text.trim_start().starts_with('@');
        if !is_call || (fits(&text) && !line.iter().any(is_forced)) {
            return Ok(line);
        }
        let mut best = (fits(&text), logprob(&line), line);
        for start in self.constraints.other_starts(&code, &text) {
            let start = vec![ScoredToken { logprob: SUGGESTED, ..given(start) }];
            let other = match self.write(request, draft, &Fork { start, avoid: Vec::new() }).await {
                Err(ModelError::Rejected { .. }) => continue,
                other => other?,
            };
            if fits(&joined(&other)) && (!best.0 || logprob(&other) > best.1) {
                best = (true, logprob(&other), other);
            }
        }
        Ok(best.2)
    }

    /// Adds the next line to `draft`. Says whether the answer goes on.
    async fn add_line(
        &self,
        request: &Request,
        draft: &mut Draft,
        mut fork: Fork,
    ) -> Result<bool, ModelError> {
        let code = joined(&draft.tokens).split_off(FENCE.len());
        let mut line = self.write(request, draft, &fork).await?;
        if !draft.is_free && !self.constraints.keeps_flow && line.iter().take(2).any(is_forced) {
            draft.is_free = true;
            line = self.write(request, draft, &fork).await?;
        }
        if fork == Fork::default() {
            line = self.with_a_likely_node(request, draft, line).await?;
        }
        for retries_left in (0..=RETRIES).rev() {
            let text = joined(&line);
            if text.trim() == "#" {
                let action = Layout::of(&code, &self.constraints.outline).next_action();
                let comment = action.map(|place| self.constraints.comments[place].as_str());
                line.push(given(format!(" {}\n", comment.unwrap_or_default())));
                draft.tokens.extend(line);
                return Ok(true);
            }
            if text == END {
                // How the fence is cut into tokens says nothing about the plan.
                let logprob = line.first().map_or(0.0, |first| first.logprob);
                draft.tokens.push(ScoredToken { logprob, ..given(text) });
                return Ok(false);
            }
            // A line that needs the next one, as `@step` does, is judged along with that.
            let read = match text.trim_start().starts_with('@') {
                true => Some(draft.prefix.clone()),
                false if !text.ends_with('\n') || code.ends_with(&format!("\n{text}")) => None,
                false => self.constraints.read(&format!("{code}{text}")),
            };
            let next = Fork::all(&line, 1.0).into_iter().next().filter(|_| retries_left > 0);
            let Some(mut next) = next.filter(|_| read.is_none()) else {
                // Which name a value gets says nothing about the plan.
                let mut left = assigned_name(&text).map_or(0, str::len);
                for token in line.iter_mut().filter(|token| token.wanted.is_none()) {
                    let Some(rest) = left.checked_sub(token.text.len()).filter(|_| left > 0) else {
                        break;
                    };
                    (left, token.logprob) = (rest, 0.0);
                }
                draft.tokens.extend(line);
                return Ok(read.map(|prefix| draft.prefix = prefix).is_some());
            };
            if next.start == fork.start {
                next.avoid.append(&mut fork.avoid);
            }
            fork = next;
            // If the model has no likely other line, the fault lies earlier, and goes back in words.
            let is_likely = |other: &Vec<ScoredToken>| {
                other.get(fork.start.len()).is_some_and(|it| it.logprob > FAR_FETCHED)
            };
            match self.write(request, draft, &fork).await {
                Ok(other) if is_likely(&other) => line = other,
                Ok(_) | Err(ModelError::Rejected { .. }) => {
                    draft.tokens.extend(line);
                    return Ok(false);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }
}

#[async_trait]
impl Model for LineByLine<'_> {
    fn profile(&self) -> &Profile {
        self.model.profile()
    }

    async fn complete(
        &self,
        request: &Request,
        on_delta: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let fork = self.fork.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Fork { start: mut tokens, avoid } =
            fork.unwrap_or(Fork { start: vec![given(FENCE.into())], avoid: Vec::new() });
        let whole_lines =
            tokens.iter().rposition(|token| token.text.ends_with('\n')).map_or(0, |at| at + 1);
        let mut fork = Fork { start: tokens.split_off(whole_lines), avoid };
        let prefix = self.constraints.read(&joined(&tokens)[FENCE.len()..]);
        let prefix = prefix.unwrap_or(Prefix { plan: Default::default(), variables: Vec::new() });
        let mut draft = Draft { tokens, prefix, is_free: false, usage: Usage::default() };

        let most =
            SPARE_LINES + 4 * self.constraints.outline.len() + self.constraints.current.len();
        let (mut shown, mut stop) = (0, Stop::Length);
        for _ in 0..most {
            let goes_on = self.add_line(request, &mut draft, std::mem::take(&mut fork)).await?;
            on_delta(Delta::Text(joined(&draft.tokens[shown..])));
            shown = draft.tokens.len();
            if !goes_on {
                stop = Stop::Finished;
                break;
            }
        }
        let Draft { tokens, usage, .. } = draft;
        self.last.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&tokens);
        Ok(Reply { text: joined(&tokens), stop, usage, tokens, ..Reply::default() })
    }
}

fn joined(tokens: &[ScoredToken]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// Text that code writes.
fn given(text: String) -> ScoredToken {
    ScoredToken { text, ..ScoredToken::default() }
}

fn logprob(tokens: &[ScoredToken]) -> f32 {
    tokens.iter().map(|token| token.logprob).sum()
}

fn is_forced(token: &ScoredToken) -> bool {
    token.wanted.is_some() && token.logprob < FORCED
}

/// With the margin before it.
fn assigned_name(line: &str) -> Option<&str> {
    let (name, _) = line.split_once(" = ")?;
    name.trim().chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name)
}
