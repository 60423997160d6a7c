//! One action at a time: code calls the two tools for its node and reads the values off its words,
//! and the model chooses wherever those leave several readings. Then the paths are handed out.

use std::collections::HashSet;

use serde_json::{Value as Json, json};
use tenon_agent::AgentError;
use tenon_workflow::Form;

use super::tools::{GetNodeDetail, SearchNodes};
use crate::narrowing::{
    Chore, Draft, Operation, Placer, Reading, Role, Said, Sheet, Slot, Wanted,
    beyond_a_small_model, change_loose_values, choose_operations, missing_heading, phrasebook,
    pick, revised, settle, unexplained, unread_choice,
};
use crate::prompt::Prompt;
use crate::subagents::{Bench, Brief, upstream};
use crate::{Action, Block, Output, Requirement, Selection, Skeleton};

const NODE_PROMPT: Prompt = Prompt(include_str!("../../../prompts/small/selection.node.txt"));

pub async fn run(brief: &Brief, bench: &Bench<'_>) -> Result<Output, AgentError> {
    let (requirement, skeleton) = (upstream(&brief.requirement)?, upstream(&brief.skeleton)?);
    let chore = Chore::new(brief, &requirement.objects, bench.workspace);
    let earlier = match &brief.previous {
        Some(Output::Selection(earlier)) => Some(earlier),
        _ => None,
    };
    if let Some((earlier, failure)) = earlier.zip(brief.failure.as_ref()) {
        let mut mended = earlier.clone();
        mend(&mut mended, failure.step.as_deref(), requirement, &chore, bench).await?;
        return Ok(Output::Selection(mended));
    }
    let first_news = if earlier.is_some() { chore.newest } else { 0 };
    let news: Vec<Said> = (first_news..=chore.newest).map(|it| chore.message(it)).collect();
    let selector = Selector { chore: &chore, earlier, news: &news, bench };

    let mut slots = selector.slots(requirement, skeleton).await?;
    if !brief.adjustments.is_empty() {
        selector.swap_nodes(&mut slots).await?;
    }
    selector.read_values(&mut slots).await?;
    let works = |slot: &&Slot| {
        slot.operation.is_none_or(|it| !matches!(it.role, Role::Reader | Role::Writer))
    };
    let claimed: HashSet<usize> =
        slots.iter().filter(works).flat_map(|it| it.clauses.iter().copied()).collect();
    let Some(selection) = selector.assemble(slots, requirement, skeleton) else {
        return Ok(beyond_a_small_model(brief.messages()[chore.newest], chore.language));
    };
    let spent = news.iter().flat_map(Said::spent).collect();
    let drafts: Vec<Draft> = selection.steps.iter().map(Draft::of).collect();
    let listings =
        drafts.iter().filter(|it| it.node == "file.list").flat_map(|it| it.arguments.keys());
    let filters = listings.chain(selection.only.values().flat_map(|it| it.keys()));
    let filters: Vec<&str> = filters.map(String::as_str).collect();
    let has_own_choice =
        drafts.iter().any(|it| it.node == "file.duplicates" || it.node == "file.rename_all");
    let left_out = |message| {
        unexplained(message, &claimed, &spent)
            .or_else(|| missing_heading(message, &drafts))
            .or_else(|| unread_choice(message, &filters).filter(|_| !has_own_choice))
    };
    if let Some(words) = news.iter().find_map(left_out) {
        return Ok(beyond_a_small_model(&words, chore.language));
    }
    let unused = selection.unused_path(requirement).map(str::to_owned);
    if let Some(reason) = unused.or(selection.check(requirement, skeleton, bench.catalog).err()) {
        tracing::debug!(reason, selection = %json!(selection));
        return Ok(beyond_a_small_model(brief.messages()[chore.newest], chore.language));
    }
    Ok(Output::Selection(selection))
}

struct Selector<'a> {
    chore: &'a Chore,
    earlier: Option<&'a Selection>,
    /// The messages that `earlier` doesn't yet follow.
    news: &'a [Said<'a>],
    bench: &'a Bench<'a>,
}

impl<'a> Selector<'a> {
    async fn slots(
        &self,
        requirement: &Requirement,
        skeleton: &Skeleton,
    ) -> Result<Vec<Slot<'a>>, AgentError> {
        let loops =
            skeleton.walk().into_iter().filter(|(_, it)| matches!(it, Block::ForEach { .. }));
        let in_loops: HashSet<&str> = loops.flat_map(|(_, it)| it.slots()).collect();
        let mut slots = Vec::new();
        for action in &requirement.actions {
            let picks =
                self.earlier.into_iter().flat_map(|it| &it.steps).filter(|it| it.slot == action.id);
            let drafts: Vec<Draft> = picks.map(Draft::of).collect();
            let known = phrasebook().by_verb(&action.verb).filter(|it| {
                drafts.is_empty()
                    || it.role == Role::Probe
                    || it.gives.is_some()
                    || drafts.iter().any(|draft| draft.node == it.node)
            });
            let form = match (known, drafts.last()) {
                (Some(operation), _) => {
                    self.search(action, |form| form.id == operation.node).await?
                }
                (None, Some(draft)) => self.detail(&draft.node).await?,
                (None, None) => self.search(action, |_| true).await?,
            };
            slots.push(Slot {
                id: action.id.clone(),
                operation: known.or_else(|| phrasebook().all().find(|it| it.node == form.id)),
                form,
                clauses: self.chore.clauses_of(&action.words),
                case: self.chore.case_of(action),
                is_in_loop: in_loops.contains(&*action.id),
                drafts,
            });
        }
        Ok(slots)
    }

    async fn search(
        &self,
        action: &Action,
        fits: impl Fn(&Form) -> bool,
    ) -> Result<&'a Form, AgentError> {
        let Bench { search, catalog, trace, .. } = *self.bench;
        let options = SearchNodes { search, catalog }
            .for_model(&format!("{} {}", action.verb, action.name), fits, trace)
            .await;
        let ids: Vec<&str> = options.iter().map(|form| form.id.as_str()).collect();
        if ids.is_empty() {
            return Err(AgentError::NoFit {
                reason: format!("no node matches \"{}\"", action.verb),
            });
        }
        let input = format!("Options: {}\nUser: {}", ids.join(", "), action.verb);
        self.detail(ids[pick(NODE_PROMPT, input, &ids, self.bench).await?]).await
    }

    async fn detail(&self, node: &str) -> Result<&'a Form, AgentError> {
        let tool = GetNodeDetail { catalog: self.bench.catalog };
        tool.for_model(node, self.bench.trace).await.map_err(|reason| AgentError::NoFit { reason })
    }

    /// At this stage's gate, "not crop, compress" puts another node in the action's place.
    async fn swap_nodes(&self, slots: &mut [Slot<'a>]) -> Result<(), AgentError> {
        let Some(change) = self.news.last() else { return Ok(()) };
        let wanted = |slot: &Slot| {
            Some(Wanted {
                operation: slot.operation.filter(|it| it.is_asked_for())?,
                clauses: slot.clauses.clone(),
                case: None,
            })
        };
        let before: Vec<Wanted> = slots.iter().filter_map(wanted).collect();
        let is_known = |it: &Operation| before.iter().any(|old| old.operation.is(it));
        let asked = choose_operations(change, &before, self.bench).await?;
        let after = revised(before.clone(), asked, change);
        for new in after.iter().filter(|it| !is_known(it.operation)) {
            let can_yield = |slot: &&mut Slot| {
                slot.operation.is_some_and(|old| {
                    old.is_asked_for()
                        && old.takes == new.operation.takes
                        && after.iter().all(|it| !it.operation.is(old))
                })
            };
            if let Some(slot) = slots.iter_mut().find(can_yield) {
                (slot.operation, slot.form) =
                    (Some(new.operation), self.detail(&new.operation.node).await?);
                (slot.clauses, slot.drafts) = (new.clauses.clone(), Vec::new());
            }
        }
        Ok(())
    }

    async fn read_values(&self, slots: &mut [Slot<'a>]) -> Result<(), AgentError> {
        let (chore, mut sheet) = (self.chore, Sheet::of(self.chore));
        let is_new: Vec<bool> = slots.iter().map(|it| it.drafts.is_empty()).collect();
        let as_wanted = |slot: &Slot| {
            Some(Wanted {
                operation: slot.operation?,
                clauses: slot.clauses.clone(),
                case: slot.case,
            })
        };
        let new: Vec<Wanted> = slots
            .iter()
            .filter(|it| it.drafts.is_empty())
            .filter_map(as_wanted)
            .filter(|it| it.operation.is_asked_for())
            .collect();
        for (slot, is_new) in slots.iter_mut().zip(is_new) {
            let Some(wanted) = as_wanted(slot) else {
                slot.drafts.extend(is_new.then(|| Draft::new(&slot.form.id, Json::Null)));
                continue;
            };
            let mut reading =
                Reading::new(wanted.operation, slot.form, std::mem::take(&mut slot.drafts));
            for message in self.news {
                if !is_new && slot.case.is_none() {
                    slot.clauses.extend(chore.meant_for(&wanted, message, &new));
                }
                let words = chore.said(message.clauses().filter(|it| slot.clauses.contains(it)));
                reading.read(&words, &sheet);
                reading.offer_numbers(&words);
                for draft in &mut reading.drafts {
                    settle(draft, slot.form, &words, self.bench).await?;
                }
                message.spend(words.spent());
            }
            slot.drafts = reading.drafts;
            slot.drafts.iter().for_each(|draft| sheet.pass(draft));
        }
        if let Some(change) = self.news.last().filter(|_| chore.newest > 0) {
            let asked_for =
                slots.iter_mut().filter(|it| it.operation.is_none_or(Operation::is_asked_for));
            change_loose_values(change, asked_for.flat_map(|it| &mut it.drafts));
        }
        Ok(())
    }

    /// `None` if the words leave open what a table of files is to hold.
    fn assemble(
        &self,
        mut slots: Vec<Slot>,
        requirement: &Requirement,
        skeleton: &Skeleton,
    ) -> Option<Selection> {
        let placer = Placer { chore: self.chore, catalog: self.bench.catalog, news: self.news };
        let mut selection = Selection {
            steps: Vec::new(),
            flow: None,
            ..self.earlier.cloned().unwrap_or_default()
        };
        let blocks: Vec<&Block> = skeleton.walk().into_iter().map(|it| it.1).collect();
        selection.details.retain(|id, _| {
            requirement.owner(id).is_some() || blocks.iter().any(|it| it.id() == id)
        });
        // What was made by hand or by another model keeps its links, loops and tests.
        let is_foreign = self.earlier.is_some_and(|it| it.flow.is_none() && !it.inputs.is_empty())
            || slots.iter().any(|it| {
                it.operation.is_none_or(|it| it.role == Role::Lister) || it.clauses.is_empty()
            });
        if is_foreign && self.earlier.is_some() {
            placer.change_paths(&mut slots);
        } else {
            placer.give_sources(&mut slots);
            placer.give_targets(&mut slots);
            let (tests, row) = (placer.tests(&mut slots), placer.tabulate(&mut slots).ok()?);
            placer.link(&mut slots);
            selection.conditions =
                blocks.iter().flat_map(|it| it.condition_keys()).zip(tests).collect();
            let earlier_only = std::mem::take(&mut selection.only);
            selection.loops.clear();
            for block in blocks.iter().filter(|it| matches!(it, Block::ForEach { .. })) {
                let (id, inside) = (block.id().to_owned(), block.slots());
                let items =
                    placer.items(&slots, slots.iter().position(|it| inside.contains(&*it.id))?);
                if items.as_ref().is_none_or(Json::is_string) {
                    let only =
                        json!(earlier_only.get(&id)).as_object().cloned().unwrap_or_default();
                    selection.only.insert(
                        id.clone(),
                        serde_json::from_value(placer.listing(only, &slots).into()).ok()?,
                    );
                }
                if let Some(row) = &row {
                    selection.details.entry(id.clone()).or_default().collect =
                        serde_json::from_value(json!({ "rows": { "expression": row } })).ok()?;
                }
                selection.loops.insert(id, serde_json::from_value(json!(items)).ok()?);
            }
        }
        for Slot { id, drafts, .. } in slots {
            selection.steps.extend(drafts.into_iter().map(|draft| draft.into_pick(&id)));
        }
        Some(selection)
    }
}

/// After a failed trial, the model chooses again among the columns for the step that failed.
async fn mend(
    selection: &mut Selection,
    step: Option<&str>,
    requirement: &Requirement,
    chore: &Chore,
    bench: &Bench<'_>,
) -> Result<(), AgentError> {
    let Some((pick, action)) =
        step.and_then(|step| selection.pick_mut(step).zip(requirement.owner(step)))
    else {
        return Ok(());
    };
    let Some(form) = bench.catalog.form(&pick.node) else { return Ok(()) };
    let mut draft = Draft::of(pick);
    draft.reopen_columns(form, &chore.columns);
    settle(&mut draft, form, &chore.said(chore.clauses_of(&action.words)), bench).await?;
    *pick = draft.into_pick(&pick.slot);
    Ok(())
}
