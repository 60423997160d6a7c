//! Reads a trigger off a request, as a path or a number is read off it: with no model.

mod chinese;
mod english;
mod folder;
mod times;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tenon_workflow::{Argument, Arguments, Plan, PlanKind, PlanStep, Trigger, WatchedFolder};

use crate::literals::{quoted, regex};

/// The names under which a node takes one file, or what is in one.
const ONE_FILE: [&str; 5] = ["path", "file", "image", "table", "pdf"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub trigger: Trigger,
    /// As they stand in the request.
    pub words: String,
}

/// The place of a trigger's words, and the trigger. `None` for times that cron can't express.
type Sighted = (Range<usize>, Option<Trigger>);

/// The last trigger that `wording` asks for, since later words correct earlier ones.
/// `source_folder` is watched if the words name no folder themselves.
pub fn find(wording: &str, source_folder: Option<&str>) -> Option<Found> {
    let (span, trigger) = last(wording, source_folder)?;
    Some(Found { trigger: trigger?, words: wording[span].trim().to_owned() })
}

/// The words of the last trigger that `wording` asks for, if it is a schedule that can't be kept.
pub fn impossible(wording: &str) -> Option<String> {
    let (span, trigger) = last(wording, None)?;
    trigger.is_none().then(|| wording[span].trim().to_owned())
}

fn last(wording: &str, source_folder: Option<&str>) -> Option<Sighted> {
    static REFUSAL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:\bnot|n't|instead of|不是|不要|不用|别)\s*$"));
    let quotes: Vec<_> = quoted(wording).map(|quote| quote.range()).collect();
    let is_meant = |(span, _): &Sighted| {
        !quotes.iter().any(|quote| quote.contains(&span.start))
            && !REFUSAL.is_match(&wording[..span.start])
    };
    let sighted = (english::schedules(wording).chain(chinese::schedules(wording)))
        .chain(folder::arrivals(wording, source_folder))
        .chain(webhooks(wording));
    sighted.filter(is_meant).max_by_key(|(span, _)| (span.end, span.len()))
}

/// Gives `plan` the trigger. For a watched folder, steps that work on one file are put in a loop
/// over the folder, which the enricher narrows to the new file.
pub fn apply(trigger: &Trigger, plan: &mut Plan) {
    plan.trigger = Some(trigger.clone());
    let Trigger::Folder(watched) = trigger else { return };
    let is_loop = |step: &PlanStep| matches!(step.kind, PlanKind::ForEach { .. });
    let mut all = plan.steps.iter().flat_map(PlanStep::with_inner);
    if !all.any(is_loop) && !plan.steps.first().is_some_and(|step| takes_whole(step, watched)) {
        let mut body = std::mem::take(&mut plan.steps);
        if let Some(PlanKind::Node { arguments, .. }) = body.first_mut().map(|step| &mut step.kind)
        {
            arguments.retain(|name, it| !(ONE_FILE.contains(&name.as_str()) && is(it, watched)));
        }
        let (only, collect) = (Arguments::new(), Arguments::new());
        let each =
            PlanKind::ForEach { over: None, only, batch: None, keep_going: false, body, collect };
        plan.steps.push(PlanStep::new("each_new_file", "", each));
    }
    for (place, step) in plan.steps.iter_mut().enumerate() {
        let PlanKind::ForEach { over, only, .. } = &mut step.kind else { continue };
        // A later loop that names nothing goes over what an earlier step gives.
        if over.as_ref().map_or(place == 0, |over| is(over, watched)) {
            *over = Some(Argument::constant(watched.folder.as_str()));
            for (name, value) in [("kind", &watched.file_kind), ("pattern", &watched.pattern)] {
                if let Some(value) = value {
                    only.entry(name.to_owned()).or_insert(Argument::constant(value.as_str()));
                }
            }
        }
    }
}

/// Whether the step works on the folder as a whole, as one that merges or zips its files does.
fn takes_whole(step: &PlanStep, watched: &WatchedFolder) -> bool {
    let PlanKind::Node { arguments, .. } = &step.kind else { return false };
    arguments.iter().any(|(name, it)| !ONE_FILE.contains(&name.as_str()) && is(it, watched))
}

fn is(argument: &Argument, watched: &WatchedFolder) -> bool {
    match argument {
        Argument::Constant(value) => match value.as_array().map(Vec::as_slice) {
            Some([only]) => only.as_str(),
            _ => value.as_str(),
        }
        .is_some_and(|path| watched.is(path)),
        Argument::Expression { .. } | Argument::Template { .. } => false,
    }
}

/// A webhook that the workflow itself calls is no trigger.
fn webhooks(wording: &str) -> impl Iterator<Item = Sighted> {
    static CALLED: LazyLock<Regex> = LazyLock::new(|| {
        let when = r"\b(?:when(?:ever)?|(?:each|every) time)";
        let hook = r"(?:(?:an?|my|our|the|its|this) )?(?:incoming )?web ?hook";
        pattern(&format!(
            "{when} {hook}(?: call| request)? (?:(?:is|gets) (?:called|hit|triggered|received)\
             |fires|arrives|comes in)\
             |{when} (?:i|we|someone|something|[a-z]+ [a-z]+) (?:calls?|hits?|gets?|receives?) {hook}\
             |\\b(?:triggered|started) (?:by|from|via|through) {hook}\
             |(?:每?当)?(?:我的)? ?webhook ?被?(?:调用|触发)(?:的时候|时|后)\
             |(?:每?当)?收到 ?webhook ?(?:请求|调用)?(?:的时候|时|后)\
             |(?:通过|由|用) ?webhook ?来?(?:触发|启动)"
        ))
    });
    CALLED.find_iter(wording).map(|found| (found.range(), Some(Trigger::Webhook {})))
}

/// In any letter case.
fn pattern(source: &str) -> Regex {
    regex(&format!("(?i){source}"))
}
