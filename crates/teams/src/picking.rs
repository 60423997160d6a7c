//! The teams on a small model: code narrows, and the model picks.
//!
//! Code cuts a message into parts, and the model picks a tool for each. Then it picks that tool's
//! arguments from the values in the user's words. What is fixed comes first, for the prompt cache.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value as Json, json};
use tenon_agent::{AgentError, Answer, Limits, ReAct, Trace, estimate_tokens, parse, sentences};
use tenon_llm::{ToolChoice, ToolSpec};

use crate::routing::normalize;
use crate::tool::{Bound, Notes, object};
use crate::turn::Desk;
use crate::words::{digits, regex};
use crate::{Observation, Team};

pub(crate) const NO_TOOL: &str = "none";
/// Decoding is constrained and greedy, so a second repair would only repeat the first.
pub(crate) const LIMITS: Limits = Limits { steps: 2, repairs: 1, tokens: Some(240) };

const MAX_PARTS: usize = 6;
/// A statement of no more tokens than this, such as "It's a gift.", asks for nothing by itself.
const ASIDE_TOKENS: usize = 7;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Step {
    pub tool: String,
    /// The parts of the message that ask for it.
    pub words: String,
}

/// The tools of `role`, or of the roles under it, that `text` asks for.
pub(crate) async fn plan(
    desk: &Desk<'_>,
    role: &str,
    text: &str,
    trace: &Trace,
) -> Result<Vec<Step>, AgentError> {
    let team = desk.turn.team;
    let tools: Vec<_> = team.leaves(role).into_iter().filter_map(|name| desk.tool(name)).collect();
    let specs: Vec<ToolSpec> = tools.iter().map(|tool| tool.spec()).collect();
    let mut menu: Vec<_> = specs.iter().map(|it| (&*it.name, &*it.description)).collect();
    let must_call = team.roles[role].must_call;
    menu.extend((!must_call).then_some((NO_TOOL, "Nothing is asked.")));

    let (mut steps, mut asides) = (Vec::<Step>::new(), String::new());
    let mut latest = 0;
    for part in if must_call { vec![text.to_owned()] } else { parts(text) } {
        let words = desk.words.about(&part);
        let is_open = |place: usize| tools.get(place).is_none_or(|it| it.narrow(&words).is_some());
        let open: Vec<&str> =
            (0..menu.len()).filter(|&at| is_open(at)).map(|at| menu[at].0).collect();
        let instructions = "Pick the tool for the user's words.";
        let tool = choose(desk, role, instructions, &menu, &open, &part, trace).await?;
        // Words that ask for nothing say more about the request before them, or else the next.
        match steps.iter().position(|step| step.tool == tool) {
            Some(place) => latest = place,
            None if tool != NO_TOOL => {
                latest = steps.len();
                steps.push(Step { tool: tool.to_owned(), words: std::mem::take(&mut asides) });
            }
            None => {}
        }
        let words = steps.get_mut(latest).map_or(&mut asides, |step| &mut step.words);
        *words = format!("{words} {part}").trim().to_owned();
    }
    Ok(steps)
}

/// Has `role`'s model pick one of `open`, which are names from `menu`. A lone one costs no call.
pub(crate) async fn choose<'o>(
    desk: &Desk<'_>,
    role: &str,
    instructions: &str,
    menu: &[(&str, &str)],
    open: &[&'o str],
    input: &str,
    trace: &Trace,
) -> Result<&'o str, AgentError> {
    if open.len() <= 1 {
        return Ok(open.first().copied().unwrap_or(NO_TOOL));
    }
    let (team, mut instructions) = (desk.turn.team, instructions.to_owned());
    for (name, description) in menu {
        instructions += &format!("\n{name}: {}", sentences(description).first().unwrap_or(&""));
    }
    let mut agent = ReAct::new(desk.model(role), instructions);
    for example in &team.examples {
        if example.arguments.is_none() && menu.iter().any(|(name, _)| *name == example.tool) {
            agent = agent.example(gloss(&example.says, team), &json!(example.tool));
        }
    }
    let agent = agent.schema(json!({ "type": "string", "enum": open }));
    let accept = |answer: Answer| {
        normalize(answer.text(), open).ok_or_else(|| format!("it must be one of {}", json!(open)))
    };
    agent.limits(LIMITS).budget(desk.budget(role)).run(gloss(input, team), trace, accept).await
}

/// Calls the step's tool. Where the model writes the arguments, it may mend them once.
pub(crate) async fn call(
    desk: &Desk<'_>,
    role: &str,
    step: &Step,
    notes: &Notes,
    trace: &Trace,
) -> Result<Observation, AgentError> {
    let no_fit = |reason| AgentError::NoFit { reason };
    let words = desk.words.about(&step.words);
    let found = desk.tool(&step.tool).and_then(|tool| Some((tool, tool.narrow(&words)?)));
    let (tool, schema) = found.ok_or_else(|| no_fit(format!("{} can't be used", step.tool)))?;
    let (mut fixed, mut open) = (Map::new(), Map::new());
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        match property["enum"].as_array().map(Vec::as_slice) {
            Some([only]) => fixed.insert(name.clone(), only.clone()),
            _ => open.insert(name.clone(), property.clone()),
        };
    }
    let bound = Bound { tool, words, notes: notes.inner() };
    let (mut input, mut may_mend) = (step.words.clone(), !open.is_empty() && !tool.writes());
    loop {
        let mut arguments = fixed.clone();
        if !open.is_empty() {
            arguments.extend(fill(desk, role, tool.spec(), &open, &input, trace).await?);
        }
        let arguments = Json::from(arguments).to_string();
        match tenon_agent::call(&bound, &arguments, trace).await {
            Ok(_) => return Ok(bound.notes.own().swap_remove(0).observation),
            Err(error) if std::mem::take(&mut may_mend) => {
                input += &format!("\n{arguments} failed: {error}");
            }
            Err(error) => return Err(no_fit(error)),
        }
    }
}

/// The values of the `open` arguments.
async fn fill(
    desk: &Desk<'_>,
    role: &str,
    spec: ToolSpec,
    open: &Map<String, Json>,
    input: &str,
    trace: &Trace,
) -> Result<Map<String, Json>, AgentError> {
    let team = desk.turn.team;
    let only_open = |arguments: &Map<String, Json>| -> Map<String, Json> {
        open.keys().filter_map(|name| Some((name.clone(), arguments.get(name)?.clone()))).collect()
    };
    let examples = team.examples.iter().filter(|example| example.tool == spec.name);
    let narrowed = ToolSpec { parameters: object(open.clone()), ..spec.clone() };
    let mut agent =
        ReAct::new(desk.model(role), &spec.description).handoff(narrowed, ToolChoice::Required);
    for example in Vec::from_iter(examples) {
        if let Some(arguments) = &example.arguments {
            agent = agent.example(gloss(&example.says, team), &only_open(arguments).into());
        }
    }
    // Not every endpoint enforces a schema.
    let accept = |answer: Answer| {
        let arguments = only_open(&parse(answer.text())?);
        for (name, value) in &arguments {
            if open[name]["enum"].as_array().is_some_and(|values| !values.contains(value)) {
                return Err(format!("{name} must be one of {}", open[name]["enum"]));
            }
        }
        Ok(arguments)
    };
    agent.limits(LIMITS).budget(desk.budget(role)).run(gloss(input, team), trace, accept).await
}

/// The sentences of a message, also cut where one turns to another question.
fn parts(text: &str) -> Vec<String> {
    static TURN: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)[，,]\s*(?:另外|顺便|还有|然后|再|and |also |plus )| and (?:also|how|what|where|when|which) ",
        )
    });
    let mut parts: Vec<String> = Vec::new();
    let mut is_aside_before = false;
    for sentence in sentences(text) {
        let cuts = TURN.find_iter(sentence).map(|turn| turn.start()).chain([sentence.len()]);
        let mut start = 0;
        for end in cuts {
            let part = &sentence[std::mem::replace(&mut start, end)..end];
            let part = part.trim_start_matches([',', '，', ' ']);
            let is_aside = part.ends_with(['.', '。', '!', '！'])
                && estimate_tokens(part) <= ASIDE_TOKENS
                && digits(part) < 3;
            let is_joined = is_aside || is_aside_before || parts.len() == MAX_PARTS;
            is_aside_before = is_aside && (is_aside_before || parts.is_empty());
            match parts.last_mut() {
                Some(last) if is_joined => *last += &format!(" {part}"),
                _ => parts.extend((!part.is_empty()).then(|| part.to_owned())),
            }
        }
    }
    parts
}

/// `text` with the English after each Chinese word of the glossary: `退款(refund)`.
fn gloss(text: &str, team: &Team) -> String {
    let entries = team.glossary.iter().flat_map(|(english, words)| {
        words.iter().filter(|word| !word.is_empty()).map(move |word| (word, english))
    });
    let (mut glossed, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let here = entries.clone().filter(|(word, _)| rest.starts_with(word.as_str()));
        let entry = here.max_by_key(|(word, _)| word.len());
        let (word, after) = rest.split_at(entry.map_or(first.len_utf8(), |(word, _)| word.len()));
        glossed += word;
        glossed.extend(entry.map(|(_, english)| format!("({english})")));
        rest = after;
    }
    glossed
}
