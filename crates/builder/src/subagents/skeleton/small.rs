//! A loop for many files or for the parts of one, around one if at most. The paths and the operations
//! settle that, so the model is asked only when no file is named.

use tenon_agent::AgentError;
use tenon_workflow::Label;

use crate::literals::may_mean_many;
use crate::narrowing::{Chore, Role, phrasebook, pick};
use crate::prompt::Prompt;
use crate::subagents::{Bench, Brief, upstream};
use crate::{Action, Block, Output, Requirement, Skeleton, Trait};

const REPEAT_PROMPT: Prompt = Prompt(include_str!("../../../prompts/small/skeleton.repeat.txt"));

pub async fn run(brief: &Brief, bench: &Bench<'_>) -> Result<Output, AgentError> {
    let requirement = upstream(&brief.requirement)?;
    let chore = Chore::new(brief, &requirement.objects, bench.workspace);
    let blocks = match &brief.previous {
        Some(Output::Skeleton(earlier))
            if brief.adjustments.is_empty() && is_made_otherwise(earlier, requirement, &chore) =>
        {
            patched(earlier.blocks.clone(), requirement)
        }
        _ => looped(requirement, &chore, has_many(brief, requirement, &chore, bench).await?),
    };
    Skeleton::new(blocks, requirement)
        .map(Output::Skeleton)
        .map_err(|reason| AgentError::NoFit { reason })
}

async fn has_many(
    brief: &Brief,
    requirement: &Requirement,
    chore: &Chore,
    bench: &Bench<'_>,
) -> Result<bool, AgentError> {
    if !chore.sources.is_empty() || chore.url.is_some() {
        let mut operations =
            requirement.actions.iter().filter_map(|it| phrasebook().by_verb(&it.verb));
        return Ok(chore.folder().is_some()
            || (chore.sources.len() > 1 && operations.all(|it| it.with_other.is_none())));
    }
    let wording = brief.wording();
    let words = brief.adjustments.last().unwrap_or(&wording).clone();
    Ok(may_mean_many(&wording) && pick(REPEAT_PROMPT, words, &["one", "many"], bench).await? == 1)
}

fn looped(requirement: &Requirement, chore: &Chore, has_many: bool) -> Vec<Block> {
    let actions = &requirement.actions[..];
    let operation = |action: &Action| phrasebook().by_verb(&action.verb);
    let splitter =
        actions.iter().position(|it| operation(it).is_some_and(|it| it.role == Role::Splitter));
    let gatherer = actions
        .iter()
        .position(|it| operation(it).is_some_and(|it| it.role == Role::Combiner || it.gathers));
    let takes_all_files = |place: usize| place == 0 && chore.folder().is_some();
    let (range, words) = match (splitter, chore.folder()) {
        (Some(place), _) if !has_many || takes_all_files(place) => {
            (place + 1..actions.len(), Label::new("part", "每一份"))
        }
        _ if !has_many => return branched(actions, chore),
        (_, Some(folder)) => {
            let path = &folder.path;
            (
                0..gatherer.unwrap_or(actions.len()),
                Label::new(format!("file in {path}"), format!("{path} 里的文件")),
            )
        }
        _ => (0..gatherer.unwrap_or(actions.len()), Label::new("file", "每个文件")),
    };
    let mut body = branched(&actions[range.clone()], chore);
    if let Some(place) = splitter.filter(|it| range.contains(it)) {
        let parts = Block::for_each(
            Label::new("part", "每一份").get(chore.language).to_owned(),
            body.split_off(place + 1),
        );
        body.push(parts);
    }
    let each =
        (!body.is_empty()).then(|| Block::for_each(words.get(chore.language).to_owned(), body));
    actions[..range.start]
        .iter()
        .map(slot)
        .chain(each)
        .chain(actions[range.end..].iter().map(slot))
        .collect()
}

/// The actions in order, with an if in the place of those that lie in its branches.
fn branched(actions: &[Action], chore: &Chore) -> Vec<Block> {
    let case = |action: &Action| chore.case_of(action);
    let Some(first) = actions.iter().position(|it| case(it).is_some()) else {
        return actions.iter().map(slot).collect();
    };
    let mut otherwise = Vec::new();
    for (place, branch) in chore.cases().iter().enumerate().rev() {
        let own = actions.iter().filter(|it| case(it) == Some(place)).map(slot).collect();
        otherwise = if branch.test.is_some() {
            vec![Block::branches(branch.words.clone(), own, otherwise)]
        } else {
            own
        };
    }
    let after = actions[first..].iter().filter(|it| case(it).is_none()).map(slot);
    actions[..first].iter().map(slot).chain(otherwise).chain(after).collect()
}

/// Whether `earlier` has blocks that the user's words and paths don't account for.
fn is_made_otherwise(earlier: &Skeleton, requirement: &Requirement, chore: &Chore) -> bool {
    let expected = usize::from(requirement.traits.contains(&Trait::Repeated))
        + usize::from(!chore.cases().is_empty());
    let lists_by_itself = requirement
        .actions
        .iter()
        .any(|it| phrasebook().by_verb(&it.verb).is_none_or(|it| it.role == Role::Lister));
    lists_by_itself || earlier.outline().len() > expected
}

/// `blocks` without the actions that are gone, and with each new one after the action before it.
fn patched(mut blocks: Vec<Block>, requirement: &Requirement) -> Vec<Block> {
    let known = Skeleton { blocks: blocks.clone() };
    let is_placed = |action: &Action| known.walk().iter().any(|(_, it)| it.id() == action.id);
    let actions = &requirement.actions;
    let gone: Vec<&str> = known
        .walk()
        .into_iter()
        .map(|it| it.1)
        .filter(|it| it.words().is_none() && requirement.action(it.id()).is_none())
        .map(Block::id)
        .collect();
    for (place, new) in actions.iter().enumerate().filter(|(_, it)| !is_placed(it)) {
        let neighbour = gone.first().copied().or(place.checked_sub(1).map(|it| &*actions[it].id));
        let mut is_put = false;
        Block::each_list(&mut blocks, &mut |list| {
            if let Some(at) = list.iter().position(|it| Some(it.id()) == neighbour) {
                list.insert(at + 1, slot(new));
                is_put = true;
            }
        });
        blocks.splice(..0, (!is_put).then(|| slot(new)));
    }
    Block::each_list(&mut blocks, &mut |list| list.retain(|it| !gone.contains(&it.id())));
    blocks
}

fn slot(action: &Action) -> Block {
    Block::Slot { id: action.id.clone() }
}
