use serde::{Deserialize, Serialize};
use serde_json::json;
use tenon_agent::{AgentError, Answer, ReAct, parse};

use crate::subagents::{Bench, Brief, upstream};
use crate::{Block, Output, Skeleton};

const PROMPT: &str = include_str!("../../../prompts/skeleton.md");

#[derive(Deserialize)]
struct Draft {
    blocks: Vec<DraftBlock>,
}

/// A block as a model writes it: with no id, since code gives those.
#[derive(Deserialize, Serialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a block is an action's id, a for_each, an if, a while, a try or a parallel"
)]
enum DraftBlock {
    Slot(String),
    ForEach {
        for_each: String,
        r#do: Vec<DraftBlock>,
    },
    While {
        r#while: String,
        r#do: Vec<DraftBlock>,
    },
    If {
        r#if: String,
        then: Vec<DraftBlock>,
        #[serde(default)]
        r#else: Vec<DraftBlock>,
    },
    Try {
        r#try: String,
        r#do: Vec<DraftBlock>,
        #[serde(default)]
        catch: Vec<DraftBlock>,
    },
    Parallel {
        parallel: String,
        lanes: Vec<Vec<DraftBlock>>,
    },
}

pub async fn run(brief: &Brief, bench: &Bench<'_>) -> Result<Output, AgentError> {
    let requirement = upstream(&brief.requirement)?;
    let previous = match &brief.previous {
        Some(Output::Skeleton(skeleton)) => json!({ "blocks": drafts(&skeleton.blocks) }),
        _ => json!(null),
    };
    let input = brief.input([("actions", json!(requirement.actions)), ("previous", previous)]);
    let accept =
        |answer: Answer| Skeleton::new(blocks(parse::<Draft>(answer.text())?.blocks), requirement);
    ReAct::new(bench.model, PROMPT).run(input, bench.trace, accept).await.map(Output::Skeleton)
}

fn blocks(drafts: Vec<DraftBlock>) -> Vec<Block> {
    let id = String::new;
    let block = |draft| match draft {
        DraftBlock::Slot(id) => Block::Slot { id },
        DraftBlock::ForEach { for_each, r#do } => Block::for_each(for_each, blocks(r#do)),
        DraftBlock::While { r#while, r#do } => {
            Block::While { id: id(), words: r#while, body: blocks(r#do) }
        }
        DraftBlock::If { r#if, then, r#else } => {
            Block::branches(r#if, blocks(then), blocks(r#else))
        }
        DraftBlock::Try { r#try, r#do, catch } => {
            Block::Try { id: id(), words: r#try, body: blocks(r#do), catch: blocks(catch) }
        }
        DraftBlock::Parallel { parallel, lanes } => {
            let lanes = lanes.into_iter().map(blocks).collect();
            Block::Parallel { id: id(), words: parallel, lanes }
        }
    };
    drafts.into_iter().map(block).collect()
}

fn drafts(blocks: &[Block]) -> Vec<DraftBlock> {
    let draft = |block: &Block| {
        let words = block.words().unwrap_or_default().to_owned();
        match block {
            Block::Slot { id } => DraftBlock::Slot(id.clone()),
            Block::ForEach { body, .. } => {
                DraftBlock::ForEach { for_each: words, r#do: drafts(body) }
            }
            Block::While { body, .. } => DraftBlock::While { r#while: words, r#do: drafts(body) },
            Block::If { then, else_if, otherwise, .. } => {
                let r#else = else_if.iter().rfold(drafts(otherwise), |r#else, case| {
                    vec![DraftBlock::If {
                        r#if: case.words.clone(),
                        then: drafts(&case.then),
                        r#else,
                    }]
                });
                DraftBlock::If { r#if: words, then: drafts(then), r#else }
            }
            Block::Try { body, catch, .. } => {
                DraftBlock::Try { r#try: words, r#do: drafts(body), catch: drafts(catch) }
            }
            Block::Parallel { lanes, .. } => {
                let lanes = lanes.iter().map(|lane| drafts(lane)).collect();
                DraftBlock::Parallel { parallel: words, lanes }
            }
        }
    };
    blocks.iter().map(draft).collect()
}
