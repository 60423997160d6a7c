use async_trait::async_trait;
use tenon_agent::{AgentAnswer, AgentError, ReAct};
use tenon_workflow::Language;

use super::{AgentContext, Brief, Card, PromptLimits, SubAgent, SubAgentReport, Turn, upstream};
use crate::answers::flow;
use crate::recipes::{Example, Query};
use crate::{Disclosure, FileSummary, Output, Requirement, Stage, grammar};

const PROMPT: &str = include_str!("../../prompts/skeleton.md");
const EXAMPLES: usize = 3;

pub struct SkeletonAgent;

#[async_trait]
impl SubAgent for SkeletonAgent {
    fn card(&self) -> Card {
        Card {
            name: Stage::Skeleton.name(),
            description: "Arranges the actions in loops and conditions.",
        }
    }

    async fn run(
        &self,
        brief: &Brief,
        context: &AgentContext<'_>,
    ) -> Result<SubAgentReport, AgentError> {
        let requirement = upstream(&brief.requirement)?;
        let (files, text) = (brief.files(context.workspace), &brief.wording());
        let mut agent = ReAct::new(context.model, PROMPT)
            .grammar(grammar::flow(requirement.actions.len(), text.contains(Language::is_han)))
            .limits(PromptLimits::of(context.model).limits);
        // A message that changed the requirement seldom changes the flow.
        let change = brief.change().filter(|_| !brief.adjustments.is_empty());
        let query = Query {
            text: change.unwrap_or(text),
            files: &files,
            requirement: Some(requirement),
            revises: change.is_some(),
            ..Query::default()
        };
        let flow_of = |example: &Example| {
            let (wanted, skeleton) = example.stages.as_ref()?;
            Some(flow::write(skeleton, wanted, flow::number))
        };
        for example in
            context.nearest(&query, PromptLimits::of(context.model).examples.min(EXAMPLES)).await
        {
            let Example { stages: Some((wanted, skeleton)), .. } = &*example else { continue };
            let turn = asking(Turn::of_example(&example, flow_of), wanted, &example.files());
            agent = agent.exchange(turn, flow::write(skeleton, wanted, flow::number));
        }
        let current = match &brief.previous {
            Some(Output::Skeleton(previous)) => {
                Some(flow::write(previous, requirement, flow::number))
            }
            _ => None,
        };
        let input = asking(Turn { current, ..Turn::of(brief) }, requirement, &files);
        let accept =
            |answer: AgentAnswer| flow::read(answer.text(), requirement).map(Output::Skeleton);
        agent.run(input, context.trace, accept).await.map(SubAgentReport::from)
    }
}

/// Of the files, it matters here only which are folders.
fn asking(turn: Turn, wanted: &Requirement, files: &[(String, FileSummary)]) -> String {
    let folders = files.iter().filter(|(_, summary)| summary.is_folder);
    let bare = FileSummary { exists: true, is_folder: true, ..FileSummary::default() };
    let files = folders.map(|(path, _)| Disclosure::Structure.describe(path, &bare)).collect();
    let actions = (1..).zip(&wanted.actions).map(|(number, it)| format!("{number} {}", it.verb));
    Turn { files, given: Some(("Actions", actions.collect::<Vec<_>>().join("\n"))), ..turn }.text()
}
