//! Has a model write its plan line by line. Each line has a grammar of its own, from the skeleton
//! and the names in scope, and a line that doesn't fit is written again from its least sure token.

use std::sync::{Mutex, PoisonError};

use async_trait::async_trait;
use tenon_llm::{
    Delta, Model, ModelError, Profile, Reply, Request, ScoredToken, Stop, Usage, logprob,
};
use tenon_notation::Prefix;

use super::constraints::{Constraints, assigned_name};
use super::{END, FENCE};
use crate::{Action, Fork};

/// A line is written in parts, and given up once it is less probable than `HOPELESS`.
const PART_TOKENS: u32 = 24;
const LINE_PARTS: usize = 8;
const HOPELESS: f32 = -20.0;
const RETRIES: usize = 3;
/// Below this log-probability, another token is no serious alternative.
const FAR_FETCHED: f32 = -4.0;
/// Below this log-probability, a token that the grammar forced shows that the model disagrees.
const FORCED: f32 = -2.5;
/// And below this one, that the rest of the line is no longer what it meant.
const DERAILED: f32 = -8.0;
/// The log-probability that a node counts with if code put it at the start of a line.
const SUGGESTED: f32 = -2.0;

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
        self.constraints.last_action(code)
    }

    /// One more line that begins as `fork` says, whether or not it fits.
    async fn write(
        &self,
        request: &Request,
        draft: &mut Draft,
        fork: &Fork,
    ) -> Result<Vec<ScoredToken>, ModelError> {
        let answer = joined(&draft.tokens);
        let mut request = Request {
            grammar: Some(self.constraints.grammar(&answer, &draft.prefix, draft.is_free)),
            avoid: fork.avoid.clone(),
            max_tokens: Some(PART_TOKENS),
            ..request.clone()
        };
        let mut line = fork.start.clone();
        for _ in 0..LINE_PARTS {
            request.prefill = format!("{answer}{}", joined(&line));
            let reply = match self.model.complete(&request, &drop).await {
                Err(ModelError::Rejected { .. }) if line.len() > fork.start.len() => break,
                reply => reply?,
            };
            // The prompt is read once, and the lines are one answer to it.
            match draft.usage.calls {
                0 => draft.usage = reply.usage,
                _ => draft.usage.output_tokens += reply.usage.output_tokens,
            }
            let mut end = 0;
            for token in reply.tokens {
                let skipped = request.prefill.len().saturating_sub(end).min(token.text.len());
                end += token.text.len();
                if end > request.prefill.len() {
                    line.push(ScoredToken { text: token.text[skipped..].to_owned(), ..token });
                }
            }
            if reply.stop == Stop::Finished || logprob(&line) < HOPELESS {
                break;
            }
            request.avoid.clear();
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
        if !is_call || (fits(&text) && !line.iter().any(|it| it.is_forced_below(FORCED))) {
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

    /// Keeps a name that the model is sure of: the user may have left the naming to it.
    async fn without_foreign_word(
        &self,
        request: &Request,
        draft: &mut Draft,
        line: Vec<ScoredToken>,
    ) -> Result<Vec<ScoredToken>, ModelError> {
        let Some(at) = self.constraints.foreign_word(&joined(&line)) else { return Ok(line) };
        let place = (0..line.len()).rfind(|&it| joined(&line[..it]).len() <= at).unwrap_or(0);
        let fork = Fork { start: line[..place].to_vec(), avoid: vec![line[place].text.clone()] };
        let other = self.write(request, draft, &fork).await?;
        let is_likely = logprob(&other) > logprob(&line) + FAR_FETCHED;
        Ok(if is_likely && self.constraints.foreign_word(&joined(&other)).is_none() {
            other
        } else {
            line
        })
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
        let start = line.iter().position(|it| !it.text.trim().is_empty()).unwrap_or(0);
        let wanted = line.get(start).and_then(|first| first.wanted.as_deref());
        if wanted.is_some_and(|it| it.trim() == "#")
            && self.constraints.next_comment(&code).is_empty()
        {
            // No action is left. It wants to save the result, or to do more than was asked.
            if let Some(last) = self.constraints.closing_line(&code, &draft.prefix, &joined(&line))
            {
                draft.tokens.push(given(last.clone()));
                return Ok(last != END);
            }
            line[start] = given(line[start].text.clone());
        }
        // It may have wanted a block that the skeleton lacks.
        let is_forced = line.iter().take(start + 2).any(|it| it.is_forced_below(FORCED));
        if is_forced && !draft.is_free && !self.constraints.keeps_flow {
            draft.is_free = true;
            line = self.write(request, draft, &fork).await?;
        }
        if fork == Fork::default() {
            line = self.with_a_likely_node(request, draft, line).await?;
            line = self.without_foreign_word(request, draft, line).await?;
        }
        for retries_left in (0..=RETRIES).rev() {
            let text = joined(&line);
            if text.trim() == "#" {
                // The model may have done the action along with the one before.
                let ends = |it: &ScoredToken| {
                    it.is_forced_below(FORCED) && it.wanted.as_deref() == Some(END)
                };
                let is_done = line.iter().any(ends)
                    && self.constraints.would_save_again(&code, &draft.prefix);
                for token in line.iter_mut().filter(|it| it.wanted.is_some()) {
                    *token = given(token.text.clone());
                }
                line.push(given(format!(" {}\n", self.constraints.next_comment(&code))));
                draft.tokens.extend(line.into_iter().chain(is_done.then(|| given(END.to_owned()))));
                return Ok(!is_done);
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
            let next = wrong_turn(&line).filter(|_| retries_left > 0);
            let Some(mut next) = next.filter(|_| read.is_none()) else {
                discount_style(&mut line);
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

        let (mut shown, mut stop) = (0, Stop::Length);
        for _ in 0..self.constraints.most_lines() {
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

/// Where to begin a faulty line again: at its least sure token, of those before the grammar took over.
fn wrong_turn(line: &[ScoredToken]) -> Option<Fork> {
    let own = line.iter().position(|it| it.is_forced_below(DERAILED)).unwrap_or(line.len());
    [&line[..own], line].into_iter().find_map(|tokens| Fork::all(tokens, 1.0).into_iter().next())
}

/// Which name a value gets says nothing about the plan, nor does a remark that the model wanted to add.
fn discount_style(line: &mut [ScoredToken]) {
    let mut left = assigned_name(&joined(line)).map_or(0, str::len);
    for token in line.iter_mut().filter(|token| token.wanted.is_none()) {
        let Some(rest) = left.checked_sub(token.text.len()).filter(|_| left > 0) else { break };
        (left, token.logprob) = (rest, 0.0);
    }
    let is_remark = |wanted: &str| matches!(wanted.trim(), "" | "#");
    for token in line.iter_mut().filter(|it| it.text == "\n") {
        if token.wanted.as_deref().is_some_and(is_remark) {
            *token = given(token.text.clone());
        }
    }
}

fn joined(tokens: &[ScoredToken]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// Text that code writes.
fn given(text: String) -> ScoredToken {
    ScoredToken { text, ..ScoredToken::default() }
}
