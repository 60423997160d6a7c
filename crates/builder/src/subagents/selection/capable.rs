//! Code searches for each action's nodes beforehand, so that the model seldom needs its tools.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};
use tenon_agent::{AgentError, Answer, ReAct, parse};
use tenon_workflow::{Field, Form, Type};

use super::draft::Drafting;
use super::tools::{GetNodeDetail, SearchNodes, signature};
use crate::subagents::{Bench, Brief, index_of, obstacle_in, upstream};
use crate::{Action, Output, Requirement};

const PROMPT: &str = include_str!("../../../prompts/selection.md");
/// Cell values for each file.
const VALUES: usize = 90;
/// Beyond the nodes that are surely needed, a search adds no more once there are this many.
const SHORTLIST: usize = 22;

pub async fn run(brief: &Brief, bench: &Bench<'_>) -> Result<Output, AgentError> {
    let (requirement, skeleton) = (upstream(&brief.requirement)?, upstream(&brief.skeleton)?);
    let drafting = Drafting::new(brief, requirement, skeleton, bench.catalog);
    let input = brief.input([
        ("files", brief.files(bench, VALUES)),
        ("objects", json!(requirement.objects)),
        ("trigger", json!(requirement.trigger)),
        (
            "actions",
            requirement
                .actions
                .iter()
                .map(|it| (&it.id, format!("{}: {}", it.verb, it.words)))
                .collect(),
        ),
        ("skeleton", json!(skeleton.blocks)),
        ("previous", drafting.previous()),
    ]);
    let accept = |answer: Answer| {
        let answer: Json = parse(answer.text())?;
        match obstacle_in(&answer) {
            Some(obstacle) => Ok(Output::Obstacle(obstacle)),
            None => drafting.read(&answer).map(Output::Selection),
        }
    };

    let search = SearchNodes { search: bench.search, catalog: bench.catalog };
    let detail = GetNodeDetail { catalog: bench.catalog };
    let found = shortlist(brief, requirement, &search, bench).await;
    let others = bench.catalog.forms().iter().filter(|form| !found.contains(form));
    let signatures: Vec<String> = found.iter().map(|form| signature(form)).collect();
    let instructions =
        format!("{PROMPT}{}\n\nOther nodes:\n{}", signatures.join("\n"), index_of(others));
    let agent = ReAct::new(bench.model, instructions).tool(&search).tool(&detail);
    agent.run(input, bench.trace, accept).await
}

async fn shortlist<'a>(
    brief: &Brief,
    requirement: &Requirement,
    search: &SearchNodes<'a>,
    bench: &Bench<'a>,
) -> Vec<&'a Form> {
    let catalog = bench.catalog;
    let verbs = |action: &Action| -> Vec<String> {
        action.verb.split(',').map(|verb| verb.trim().to_owned()).collect()
    };
    let named: Vec<String> = requirement.actions.iter().flat_map(verbs).collect();
    // A verb that is a node's id needs no search, so its words are searched for what it missed.
    let queries = requirement.actions.iter().flat_map(|action| {
        let query =
            |verb: String| if catalog.form(&verb).is_some() { action.words.clone() } else { verb };
        verbs(action).into_iter().map(query)
    });
    let queries: IndexSet<String> = queries.chain(brief.adjustments.last().cloned()).collect();
    let in_use: Vec<&str> = match &brief.previous {
        Some(Output::Selection(previous)) => previous.steps.iter().map(|it| &*it.node).collect(),
        _ => Vec::new(),
    };
    let is_needed = |form: &&Form| {
        let id = form.id.as_str();
        PROMPT.contains(id)
            || brief.context.contains(id)
            || named.contains(&form.id)
            || in_use.contains(&id)
    };
    let mut found: IndexMap<&str, &Form> =
        catalog.forms().iter().filter(is_needed).map(|form| (&*form.id, form)).collect();

    let mut hits = Vec::new();
    for query in &queries {
        hits.push(search.for_model(query, |_| true, bench.trace).await);
    }
    // Every search's best hit comes before any search's second.
    for rank in 0..hits.iter().map(Vec::len).max().unwrap_or_default() {
        for &form in hits.iter().filter_map(|hits| hits.get(rank)) {
            if rank == 0 || found.len() < SHORTLIST {
                found.insert(&form.id, form);
            }
        }
    }
    let best = hits.iter().filter_map(|hits| hits.first().copied());
    let best = best.chain(named.iter().filter_map(|id| catalog.form(id)));
    let types: Vec<Type> =
        best.flat_map(|form| form.inputs.iter().chain(&form.outputs)).map(Field::ty).collect();
    let ends = types.iter().flat_map(|ty| [catalog.reader(ty), catalog.writer(ty)]).flatten();
    found.extend(ends.map(|form| (&*form.id, form)));
    found.sorted_by(|a, _, b, _| a.cmp(b)).map(|(_, form)| form).collect()
}
