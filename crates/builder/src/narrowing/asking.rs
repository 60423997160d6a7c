//! The questions that a small model is asked. Each has a few options, and decoding allows no other.

use serde_json::{Map, Value as Json, json};
use tenon_agent::{AgentError, Answer, ReAct, parse};
use tenon_workflow::{Example, Form, Language};

use super::Chore;
use super::candidates::{Candidates, candidates};
use super::kind::Kind;
use super::marks::Class;
use super::pattern::pattern;
use super::route::Wanted;
use super::said::Said;
use super::values::{Draft, EITHER, new_names};
use crate::Bench;
use crate::literals::extension;
use crate::prompt::{Prompt, SMALL_LIMITS};

const OPERATION_PROMPT: Prompt = Prompt(include_str!("../../prompts/small/requirement.txt"));
const VALUES_PROMPT: Prompt = Prompt(include_str!("../../prompts/small/selection.values.txt"));
const NONE: &str = "none";

/// Has the model pick one of `options`, and returns its place. A lone option costs no call.
pub(crate) async fn pick(
    prompt: Prompt,
    input: String,
    options: &[&str],
    bench: &Bench<'_>,
) -> Result<usize, AgentError> {
    if options.len() == 1 {
        return Ok(0);
    }
    let agent = prompt.agent(bench.model).schema(json!({ "type": "string", "enum": options }));
    let accept = |answer: Answer| {
        let picked = answer.text().trim();
        let picked = parse::<String>(picked).unwrap_or_else(|_| picked.to_owned());
        let place = options.iter().position(|option| *option == picked);
        place.ok_or_else(|| format!("it must be one of {}", json!(options)))
    };
    agent.run(input, bench.trace, accept).await
}

/// Which of `options` the words ask for, if any.
pub(super) async fn asks_for(
    words: &str,
    options: &[&str],
    bench: &Bench<'_>,
) -> Result<Option<usize>, AgentError> {
    let input = format!("User: {words}\nOptions: {}", options.join(", "));
    let place = pick(OPERATION_PROMPT, input, &[options, &[NONE]].concat(), bench).await?;
    Ok((place < options.len()).then_some(place))
}

/// The operations that the model finds `said` to ask for. It isn't asked again about those in `known`.
pub(crate) async fn choose_operations(
    said: &Said<'_>,
    known: &[Wanted],
    bench: &Bench<'_>,
) -> Result<Vec<Wanted>, AgentError> {
    let chore = said.chore;
    let Candidates { sure, doubtful } = candidates(said, bench.catalog);
    let is_known = |wanted: &Wanted| known.iter().any(|it| it.operation.is(wanted.operation));
    let (mut chosen, sure): (Vec<_>, Vec<_>) = sure.into_iter().partition(is_known);
    let doubtful = doubtful.into_iter().filter(|choice| !choice.iter().any(is_known));
    for mut choice in sure.into_iter().map(|it| vec![it]).chain(doubtful) {
        let names: Vec<&str> = choice.iter().map(|it| it.operation.name()).collect();
        let mut clauses: Vec<usize> =
            choice.iter().flat_map(|it| it.clauses.iter().copied()).collect();
        clauses.sort_unstable();
        clauses.dedup();
        let words = shown(chore, clauses, names.first().copied().filter(|_| names.len() == 1));
        let picked = asks_for(&words, &names, bench).await?;
        chosen.extend(picked.map(|place| choice.swap_remove(place)));
    }
    Ok(chosen)
}

/// For a request with no operation: whether the model finds it to ask for what its paths suggest.
pub(crate) async fn asks_for_conversion(
    chore: &Chore,
    bench: &Bench<'_>,
) -> Result<bool, AgentError> {
    let Some(name) = chore.conversion() else { return Ok(false) };
    let paths = chore.sources.iter().chain(&chore.targets).map(|it| &it.path).chain(&chore.url);
    let mut clauses: Vec<usize> = paths.filter_map(|it| chore.naming(it)).collect();
    clauses.sort_unstable();
    clauses.dedup();
    Ok(asks_for(&shown(chore, clauses, Some(name)), &[name], bench).await?.is_some())
}

/// The clauses with short names for the paths, whose own words and digits would mislead. A small
/// model knows little Chinese, so there it gets the `gloss` that the phrasebook has for the words.
pub(super) fn shown(
    chore: &Chore,
    clauses: impl IntoIterator<Item = usize>,
    gloss: Option<&str>,
) -> String {
    let plain = |mark: char| match chore.marks.get(mark) {
        Some(it) if it.class == Class::Path => {
            let letter = if chore.targets.iter().any(|target| target.path.ends_with(&it.value)) {
                "b"
            } else {
                "a"
            };
            extension(&it.value).map_or(letter.to_owned(), |end| format!("{letter}.{end}"))
        }
        Some(it) if it.class == Class::Url => "a web address".to_owned(),
        Some(it) => it.written.clone(),
        None => mark.to_string(),
    };
    let text = |place: usize| {
        let (mut text, mut follows_mark) = (String::new(), false);
        for next in chore.clauses[place].marked.trim().chars() {
            let is_mark = chore.marks.get(next).is_some();
            text.extend((is_mark && follows_mark).then_some(' '));
            text += &plain(next);
            follows_mark = is_mark;
        }
        text
    };
    let text = clauses.into_iter().map(text).collect::<Vec<_>>().join(", ");
    match gloss.filter(|_| Language::of(&text) == Language::Zh) {
        Some(gloss) => format!("{text} ({gloss})"),
        None => text,
    }
}

impl Chore {
    /// What the paths alone ask for.
    fn conversion(&self) -> Option<&'static str> {
        let ending = |path: &str| extension(path).map(str::to_lowercase);
        let (source, target) = (self.sources.first(), self.targets.first());
        let is_file = target.is_some_and(|it| !it.is_folder);
        let new_ending = target.and_then(|it| ending(&it.path)).or_else(|| self.target_extension());
        // Whoever names a part of the content wants more than all of it in another format.
        let part = pattern!(
            "<column>|<cell>|half|corner|heading|title|keys?\
             |(first|last) (line|row|paragraph)|.*(一半|标题|[首末]行)"
        );
        let stays = pattern!(
            ".*(stay|keep|same|intact|as (it is|they are|(the )?keys)|leading zero|别变|不变|保持|保留\
             |原样|别丢)"
        );
        let names_a_part = |clause: &Said| {
            clause.has(part)
                && clause.clauses().all(|it| !self.clauses[it].is_remark)
                && !clause.has(stays)
                && !clause.has(pattern!("[{] <column>|name|.*名"))
        };
        let columns = self.whole().hits(pattern!("<column>")).len();
        let lists_a_column = columns == 1 && self.target_kind() == Some(Kind::Text);
        let has_part = self.whole().each_clause(names_a_part).contains(&true);
        if self.naming.is_none() && has_part && !lists_a_column {
            return None;
        }
        match source {
            Some(_) if self.target_kind() == Some(Kind::Zip) => Some("zip"),
            None => {
                let is_data = self.url.as_ref()?.ends_with(".json");
                let wants_a_part = is_data && self.target_kind() == Some(Kind::Text);
                target.filter(|_| !wants_a_part).map(|_| "download")
            }
            Some(_) if self.sources.len() == 2 && self.naming.is_some() => Some("fill template"),
            Some(source) if is_file && (source.is_folder || self.sources.len() > 1) => {
                let gathers = pattern!(
                    "one|single|together|combin~|merg~|join~|gather~|collect~|followed by|then\
                     |.*([合拼凑汇接]|一[个张份本])"
                );
                let is_listing = !new_names(&self.whole()).is_empty();
                (is_listing
                    || self.clauses.len() < 3
                    || !source.is_folder
                    || self.whole().has(gathers))
                .then_some("combine")
            }
            Some(source) if source.kind() == Kind::Zip => {
                let is_listed = self.target_kind() == Some(Kind::Text)
                    && self.whole().has(pattern!("names|list~|.*(文件名|清单|列)"));
                target.filter(|it| it.is_folder).map(|_| "unzip").or(is_listed.then_some("list"))
            }
            Some(source) if new_ending.is_some() && new_ending != ending(&source.path) => {
                Some("convert")
            }
            Some(_) => self
                .whole()
                .has(pattern!(
                    "<sheet>|minif~|compact~|semicolon -? (separated|delimited)|.*用分号\
                     |indent~|pretty~|.*(缩进|格式化|美化)"
                ))
                .then_some("convert"),
        }
    }
}

/// Has the model choose wherever `draft` has several readings of `words`.
pub(crate) async fn settle(
    draft: &mut Draft,
    form: &Form,
    words: &Said<'_>,
    bench: &Bench<'_>,
) -> Result<(), AgentError> {
    let open = Json::from(draft.arguments.clone());
    if fits(&open, &open) {
        return Ok(());
    }
    let words = shown(words.chore, words.clauses(), None);
    let is_setting = |name: &String| form.subject().is_none_or(|it| it.name != *name);
    let mut agent = ReAct::new(
        bench.model,
        format!("{}\n{}", VALUES_PROMPT.instructions(), form.description.en),
    );
    for Example { request, arguments, .. } in &form.examples {
        let settings: Map<_, _> =
            arguments.clone().into_iter().filter(|(name, _)| is_setting(name)).collect();
        agent = agent.example(request.get(Language::of(&words)), &settings.into());
    }
    let accept = |answer: Answer| {
        let picked: Map<String, Json> = parse(answer.text())?;
        if fits(&picked.clone().into(), &open) {
            Ok(picked)
        } else {
            Err("it must follow the schema".to_owned())
        }
    };
    draft.arguments =
        agent.limits(SMALL_LIMITS).schema(schema(&open)).run(words, bench.trace, accept).await?;
    Ok(())
}

/// Allows the readings of `open` and nothing else.
fn schema(open: &Json) -> Json {
    match open {
        _ if fits(open, open) => json!({ "const": open }),
        Json::Object(entries) => match entries.get(EITHER).and_then(Json::as_array) {
            Some(options) => json!({ "anyOf": options.iter().map(schema).collect::<Json>() }),
            None => json!({
                "type": "object",
                "properties": entries.iter().map(|(name, it)| (name.as_str(), schema(it))).collect::<Json>(),
                "required": entries.keys().map(String::as_str).collect::<Json>(),
                "additionalProperties": false,
            }),
        },
        _ => {
            let items: Vec<Json> = open.as_array().into_iter().flatten().map(schema).collect();
            json!({ "type": "array", "minItems": items.len(), "maxItems": items.len(), "prefixItems": items })
        }
    }
}

/// Whether `value` is one of the readings of `open`.
fn fits(value: &Json, open: &Json) -> bool {
    match (value, open) {
        (_, Json::Object(entries)) if entries.contains_key(EITHER) => {
            entries[EITHER].as_array().into_iter().flatten().any(|option| fits(value, option))
        }
        (Json::Object(given), Json::Object(entries)) => {
            given.len() == entries.len()
                && entries
                    .iter()
                    .all(|(name, it)| given.get(name).is_some_and(|value| fits(value, it)))
        }
        (Json::Array(given), Json::Array(items)) => {
            given.len() == items.len() && given.iter().zip(items).all(|(a, b)| fits(a, b))
        }
        _ => value == open,
    }
}
