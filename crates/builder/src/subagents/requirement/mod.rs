mod verbs;

use async_trait::async_trait;
use indexmap::IndexMap;
use tenon_agent::{AgentAnswer, AgentError, ReAct};
use tenon_workflow::{Catalog, Trigger};

use self::verbs::VerbCheck;
use super::turn::objection;
use super::{AgentContext, Brief, Card, PromptLimits, SubAgent, SubAgentReport, Turn};
use crate::answers::{obstacle_in, requirement};
use crate::recipes::{Example, Query, kinds};
use crate::{Output, Requirement, Stage, grammar};

const PROMPT: &str = include_str!("../../../prompts/requirement.md");
const LEFT_OUT: &str = "Some words have no line. Give them an action in its place if they ask for \
    something, or else a note: line.";
const MAX_TITLE_CHARS: usize = 80;

pub struct RequirementAgent;

#[async_trait]
impl SubAgent for RequirementAgent {
    fn card(&self) -> Card {
        Card {
            name: Stage::Requirement.name(),
            description: "Says what is to be done to which files: the objects and the actions.",
        }
    }

    async fn run(
        &self,
        brief: &Brief,
        context: &AgentContext<'_>,
    ) -> Result<SubAgentReport, AgentError> {
        let previous = match &brief.previous {
            Some(Output::Requirement(previous)) => Some(previous),
            _ => None,
        };
        let (files, wording) = (brief.files(context.workspace), brief.wording());
        let found = files.iter().map(|(path, it)| it.nearest.as_ref().unwrap_or(path).clone());
        let earlier = previous.into_iter().flat_map(|previous| {
            previous.objects.iter().filter_map(|it| it.path.clone()).chain(watched(previous))
        });
        let paths: Vec<String> =
            found.chain(earlier).chain(brief.remembered_paths.clone()).collect();

        let mut agent = ReAct::new(context.model, PROMPT.to_owned() + &index_of(context.catalog))
            .grammar(grammar::requirement(&brief.messages(), &paths, previous, brief.language()))
            .limits(PromptLimits::of(context.model).limits);
        let revises = brief.change().is_some();
        let text = brief.change().unwrap_or(&wording);
        for example in context.basics() {
            agent = agent.fixed_exchange(question_of(example), answer_of(example));
        }
        for example in
            context.examples(&Query { text, files: &files, revises, ..Query::default() }).await
        {
            agent = agent.exchange(question_of(&example), answer_of(&example));
        }
        let current = previous.map(requirement::write);
        let mut input = Turn { files: Turn::structure(&files), current, ..Turn::of(brief) }.text();
        if let Some(Output::Requirement(attempt)) = &brief.attempt {
            agent = agent.exchange(input, requirement::write(attempt));
            input = format!("{LEFT_OUT}\n{}", objection(&brief.findings, None));
        }
        let accept = |answer: AgentAnswer| match obstacle_in(answer.text()) {
            Some(obstacle) => Ok(Output::Obstacle(obstacle)),
            None => {
                let wanted = requirement::read(answer.text(), context.catalog)?;
                check(wanted, previous, &paths, brief).map(Output::Requirement)
            }
        };
        let mut output = agent.run(input, context.trace, accept).await?;
        if let Output::Requirement(wanted) = &mut output
            && context.model.profile().takes_grammar
        {
            let check = VerbCheck {
                context,
                message: brief.messages().last().unwrap_or(&""),
                language: brief.language(),
                kinds: kinds(&wording, &files),
                earlier: previous.map_or(&[], |previous| &previous.actions),
            };
            check.run(wanted).await;
        }
        Ok(output.into())
    }
}

fn watched(wanted: &Requirement) -> Option<String> {
    match &wanted.trigger {
        Some(Trigger::Folder(watched)) => Some(watched.folder.clone()),
        _ => None,
    }
}

fn question_of(example: &Example) -> String {
    let current = |it: &Example| it.stages.as_ref().map(|(wanted, _)| requirement::write(wanted));
    Turn::of_example(example, current).text()
}

/// A recipe's lines, with the traits that its flow shows.
fn answer_of(example: &Example) -> String {
    let lines = example.recipe.requirement.as_deref().unwrap_or_default().trim();
    let Some((_, skeleton)) = &example.stages else { return lines.to_owned() };
    let blocks = skeleton.outline();
    let has = |kinds: [&str; 2]| kinds.iter().any(|kind| blocks.contains(kind));
    let traits = [
        ("repeated", has(["each", "while"])),
        ("conditional", has(["if", "try"])),
        ("batched", example.recipe.plan.as_ref().is_some_and(|plan| plan.contains("batch="))),
    ];
    let traits: Vec<&str> = traits.into_iter().filter(|it| it.1).map(|it| it.0).collect();
    format!(
        "{lines}\ntraits: {}",
        if traits.is_empty() { "serial".into() } else { traits.join(", ") }
    )
}

/// Words and paths must be the user's, or `known`, or stand in `previous`, which may have been
/// made by hand. So no file can put an action there.
fn check(
    mut wanted: Requirement,
    previous: Option<&Requirement>,
    known: &[String],
    brief: &Brief,
) -> Result<Requirement, String> {
    let is_kept = previous.is_some_and(|previous| previous.title == wanted.title);
    if !is_kept && !(1..=MAX_TITLE_CHARS).contains(&wanted.title.chars().count()) {
        return Err("it needs a short title".to_owned());
    }
    for action in &mut wanted.actions {
        let mut earlier = previous.into_iter().flat_map(|previous| &previous.actions);
        match earlier.find(|it| requirement::words_of(it) == action.words && it.verb == action.verb)
        {
            Some(same) => (action.words, action.name) = (same.words.clone(), same.name.clone()),
            None if let Some(quoted) = brief.quote(&action.words) => action.words = quoted,
            None => {
                let words = &action.words;
                return Err(format!("the user didn't say \"{words}\": copy their words exactly"));
            }
        }
    }
    let was_named = |path: &String| {
        let is_known = |part| known.iter().any(|it| it.split(['/', '\\']).any(|it| it == part));
        let mut parts = path.split(['/', '\\']);
        parts.all(|part| ["", "."].contains(&part) || brief.has_said(part) || is_known(part))
            || brief.context.contains(path)
    };
    let paths = wanted.objects.iter().filter_map(|it| it.path.clone()).chain(watched(&wanted));
    if let Some(path) = paths.into_iter().find(|path| !was_named(path)) {
        return Err(format!("the user named no path \"{path}\": copy it exactly, or leave it out"));
    }
    wanted.remarks = wanted.remarks.iter().filter_map(|words| brief.quote(words)).collect();
    Ok(wanted)
}

/// Nodes by name alone, a line for each family.
fn index_of(catalog: &dyn Catalog) -> String {
    let mut families: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for form in catalog.forms() {
        families.entry(form.family()).or_default().push(form.verb());
    }
    families.iter().map(|(family, verbs)| format!("{family}: {}\n", verbs.join(" "))).collect()
}
