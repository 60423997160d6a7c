//! Renders a model's Jinja chat template, and keeps the template's markup separate from the
//! messages' text.

use jiff::civil::{DateTime, datetime};
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Error, ErrorKind, Value, context};
use serde::{Deserialize, Serialize};

/// The most common format, for a file without a template.
pub const CHATML: &str = "{% for message in messages %}<|im_start|>{{ message.role }}\n\
                          {{ message.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n\n";

/// Encloses a turn's number, which is a placeholder for its text while the template runs.
const MARK: char = '\u{F8FF}';
/// Far more than a long conversation takes; it ends a template that loops.
const FUEL: u64 = 10_000_000;
/// Takes the place of a template's own system text, where that is longer.
const SHORT_SYSTEM: &str = "You are a helpful assistant.";
/// Two moments that differ in every part, to find the lines that state the date.
const MOMENTS: [DateTime; 2] = [datetime(2025, 1, 1, 1, 1, 1, 0), datetime(2026, 2, 2, 2, 2, 2, 0)];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PromptTurn {
    pub role: PromptRole,
    pub text: String,
}

impl PromptTurn {
    pub fn new(role: PromptRole, text: impl Into<String>) -> Self {
        Self { role, text: text.into() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PromptRole {
    System,
    User,
    Assistant,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PromptPart {
    /// The template's own text, which is the only place where special tokens are parsed.
    Markup(String),
    /// The text of the turn with this index.
    Text(usize),
}

pub struct ChatTemplate {
    environment: Environment<'static>,
}

impl ChatTemplate {
    /// Sets Jinja up as Hugging Face's `transformers` does, which templates are written for.
    pub fn new(source: String, bos_token: &str, eos_token: &str) -> Result<Self, Error> {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?;
        environment.set_syntax(syntax);
        environment.set_fuel(Some(FUEL));
        environment
            .set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function("raise_exception", |message: String| -> Result<Value, Error> {
            Err(Error::new(ErrorKind::InvalidOperation, message))
        });
        environment.add_global("bos_token", bos_token.to_owned());
        environment.add_global("eos_token", eos_token.to_owned());
        environment.add_global("add_generation_prompt", true);
        environment.add_global("enable_thinking", false);
        environment.add_global("thinking", false);
        environment.add_template_owned("chat", without_generation_tags(source))?;
        Ok(Self { environment })
    }

    /// The prompt for the assistant's next turn. The template never sees the turns' text.
    pub fn render(&self, turns: &[PromptTurn]) -> Result<Vec<PromptPart>, Error> {
        let mark = |(index, turn): (usize, &PromptTurn)| PromptTurn::new(turn.role, marked(index));
        let marks: Vec<_> = turns.iter().enumerate().map(mark).collect();
        let is_whole = |prompt: &String| marks.iter().all(|turn| prompt.contains(&turn.text));
        let mut prompt = match self.shortest(&marks) {
            Ok(prompt) if is_whole(&prompt) => prompt,
            // Some templates refuse or drop a system turn, or two turns of one role in a row.
            _ => self.undated(&alternating(&marks))?,
        };
        // Some templates always open a `<think>` block.
        if prompt.trim_end().ends_with("<think>") {
            prompt += "\n</think>\n\n";
        }
        let part = |(position, piece): (usize, &str)| match piece.parse() {
            Ok(index) if position % 2 == 1 && index < turns.len() => PromptPart::Text(index),
            _ => PromptPart::Markup(piece.to_owned()),
        };
        Ok(prompt.split(MARK).enumerate().map(part).collect())
    }

    fn shortest(&self, turns: &[PromptTurn]) -> Result<String, Error> {
        let prompt = self.undated(turns)?;
        if turns.first().is_some_and(|turn| turn.role == PromptRole::System) {
            return Ok(prompt);
        }
        let other =
            self.undated(&[&[PromptTurn::new(PromptRole::System, SHORT_SYSTEM)], turns].concat());
        Ok(other.ok().filter(|other| other.len() < prompt.len()).unwrap_or(prompt))
    }

    /// Leaves out the lines that state the date, which would make saved prompts useless each day.
    /// A line that also holds a turn or a tag stays, with a date that never changes.
    fn undated(&self, turns: &[PromptTurn]) -> Result<String, Error> {
        let (one, other) = (self.at(MOMENTS[0], turns)?, self.at(MOMENTS[1], turns)?);
        let stays = |line: &&str| other.contains(line) || line.contains([MARK, '<', '[']);
        Ok(one.split_inclusive('\n').filter(stays).collect())
    }

    fn at(&self, now: DateTime, turns: &[PromptTurn]) -> Result<String, Error> {
        let message = |turn: &PromptTurn| {
            context! { role => minijinja::value::Serde(turn.role), content => turn.text.clone() }
        };
        let messages: Vec<Value> = turns.iter().map(message).collect();
        let strftime_now = Value::from_function(move |format: String| {
            jiff::fmt::strtime::format(format, now).unwrap_or_default()
        });
        self.environment.get_template("chat")?.render(context! { messages, strftime_now })
    }
}

fn marked(index: usize) -> String {
    format!("{MARK}{index}{MARK}")
}

/// `{% generation %}` marks the text that training learns from, and changes no output.
fn without_generation_tags(mut source: String) -> String {
    for opening in ["{% ", "{%- ", "{%+ ", "{%", "{%-"] {
        for (tag, plain) in [("generation", "if true"), ("endgeneration", "endif")] {
            source = source.replace(&format!("{opening}{tag}"), &format!("{opening}{plain}"));
        }
    }
    source
}

/// The same conversation between only a user and an assistant, who take turns.
fn alternating(turns: &[PromptTurn]) -> Vec<PromptTurn> {
    let mut merged: Vec<PromptTurn> = Vec::new();
    for turn in turns {
        let role = if turn.role == PromptRole::System { PromptRole::User } else { turn.role };
        match merged.last_mut() {
            Some(last) if last.role == role => last.text += &format!("\n\n{}", turn.text),
            _ => merged.push(PromptTurn::new(role, &turn.text)),
        }
    }
    merged
}
