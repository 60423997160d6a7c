//! Stages and workflows as lines of text.

use std::collections::HashMap;

use tenon_app::ConversationView;
use tenon_builder::{
    Notice, Obstacle, Output, Requirement, Stage, Thing, ThingRole, Trait, TranscriptEntry,
};
use tenon_messages::msg;
use tenon_workflow::{ChipSource, Diagram, Field, Figure, FigureKind, Language, Origin};

use crate::checks;
use crate::running::plain;

pub fn entry(entry: &TranscriptEntry, view: &ConversationView, language: Language) -> Vec<String> {
    match entry {
        // The user has just typed their own message, and a failure is printed as the turn's error.
        TranscriptEntry::User { .. } | TranscriptEntry::Failure { .. } => Vec::new(),
        TranscriptEntry::Answer { text } => text.lines().map(str::to_owned).collect(),
        TranscriptEntry::Notice { notice: told } => vec![notice(told, language)],
        TranscriptEntry::Card { stage } => card(*stage, view, language),
    }
}

/// By the names that `--input` takes.
pub fn inputs(inputs: &[Field], language: Language) -> Vec<String> {
    let heading = (!inputs.is_empty()).then(|| msg!("cli.inputs").text(language));
    heading.into_iter().chain(inputs.iter().map(|field| input(field, language))).collect()
}

pub fn input(field: &Field, language: Language) -> String {
    let note = match &field.default {
        Some(default) => msg!("cli.or_default", value = plain(default)).text(language),
        None if field.optional => msg!("cli.optional").text(language),
        None => String::new(),
    };
    format!("  --input {}=…  ({}{note})", field.name, field.title.get(language))
}

fn card(stage: Stage, view: &ConversationView, language: Language) -> Vec<String> {
    let record = view.session.stages().iter().find(|record| record.stage == stage);
    let body = match record.map(|record| &record.output) {
        Some(Output::Requirement(wanted)) => requirement(wanted, language),
        Some(Output::Skeleton(_) | Output::Selection(_)) => steps(&view.diagram, language),
        Some(Output::Obstacle(Obstacle::Question(text) | Obstacle::Declined(text))) => {
            text.lines().map(|line| format!("  {line}")).collect()
        }
        None => Vec::new(),
    };
    let (number, count) = (stage as usize + 1, Stage::ALL.len());
    let heading = format!("── {number}/{count} {} ──", stage_title(stage, language));
    let checked = record.map(|record| checks::lines(record, language)).unwrap_or_default();
    [vec![String::new(), heading], body, checked, vec![String::new()]].concat()
}

fn stage_title(stage: Stage, language: Language) -> String {
    match stage {
        Stage::Requirement => msg!("cli.stage_requirement").text(language),
        Stage::Skeleton => msg!("cli.stage_flow").text(language),
        Stage::Selection => msg!("cli.stage_steps").text(language),
    }
}

fn notice(notice: &Notice, language: Language) -> String {
    let told = match notice {
        Notice::WentBack { stage } => {
            let title = stage_title(*stage, language);
            msg!("cli.went_back", title)
        }
        Notice::ValueKept { setting, value } => msg!("cli.value_kept", setting, value),
        Notice::ValueChanged { setting, value, now } => {
            msg!("cli.value_changed", setting, value, now)
        }
        Notice::ValueReplaced { setting, value, now } => {
            msg!("cli.value_replaced", setting, now, value)
        }
        Notice::ValueDropped { setting, value } => msg!("cli.value_dropped", setting, value),
        Notice::StepRemoved { title } => msg!("cli.step_gone", title),
        Notice::NewerVersion { version } => msg!("cli.workflow_changed_elsewhere", version),
        Notice::ChangesSetAside => msg!("cli.changes_set_aside"),
        Notice::NothingEarlier => msg!("cli.no_earlier_step"),
        Notice::CardsSetAside => msg!("cli.cards_set_aside"),
        Notice::Undone => msg!("cli.change_undone"),
        Notice::Redone => msg!("cli.redone"),
        Notice::ChangeDeclined => msg!("cli.change_declined"),
        Notice::ChangeDropped => msg!("cli.left_as_it_was"),
        Notice::Unchanged { .. } => msg!("cli.changed_nothing"),
        Notice::NotUnderstood => msg!("cli.not_understood"),
        Notice::StartsByHand => msg!("cli.starts_by_hand"),
        Notice::NeedsArming => msg!("cli.needs_arming"),
        Notice::Cancelled => msg!("cli.stopped"),
    };
    told.text(language)
}

fn requirement(wanted: &Requirement, language: Language) -> Vec<String> {
    let thing = |thing: &Thing| {
        let role = match thing.role {
            ThingRole::Source => msg!("cli.from").text(language),
            ThingRole::Target => msg!("cli.to").text(language),
        };
        match thing.path.as_ref().filter(|path| **path != thing.name) {
            Some(path) => format!("  {role}{} ({path})", thing.name),
            None => format!("  {role}{}", thing.name),
        }
    };
    let flow = |flow: &Trait| match flow {
        Trait::Serial => msg!("cli.serial").text(language),
        Trait::Repeated => msg!("cli.repeats_each_item").text(language),
        Trait::Conditional => msg!("cli.depends_condition").text(language),
        Trait::Batched => msg!("cli.batches").text(language),
        Trait::Triggered => msg!("cli.schedule_event").text(language),
    };
    let mut lines = vec![format!("  {}", wanted.title)];
    lines.extend(wanted.objects.iter().map(thing));
    let actions = (1..).zip(&wanted.actions);
    lines.extend(actions.map(|(n, action)| match action.words.as_str() {
        "" => format!("  {n}. {}", action.name),
        words => format!("  {n}. {}  “{words}”", action.name),
    }));
    if !wanted.traits.is_empty() {
        let traits: Vec<_> = wanted.traits.iter().map(flow).collect();
        lines.push(msg!("cli.flow", traits = traits.join(", ")).text(language));
    }
    lines
}

pub fn steps(diagram: &Diagram, language: Language) -> Vec<String> {
    let mut depths: HashMap<&str, usize> = HashMap::new();
    let mut lines = Vec::new();
    for placed in &diagram.boxes {
        let depth = 1 + placed.parent.as_deref().and_then(|id| depths.get(id)).unwrap_or(&0);
        depths.insert(&placed.figure.id, depth);
        if !matches!(placed.figure.kind, FigureKind::Start | FigureKind::End) {
            let indent = "  ".repeat(depth);
            lines.extend(figure(&placed.figure, language).map(|line| format!("{indent}{line}")));
        }
    }
    lines
}

/// Its title, then the values that the request fixed or that a run will ask for.
fn figure(figure: &Figure, language: Language) -> impl Iterator<Item = String> {
    let origin = match &figure.origin {
        Some(Origin::Asked { words }) if !words.is_empty() => format!("  “{words}”"),
        Some(Origin::Added) => msg!("cli.added_by_tenon").text(language),
        _ => String::new(),
    };
    let chips = figure.chips.iter();
    let values = chips
        .filter(|chip| matches!(chip.source, ChipSource::Given | ChipSource::Input))
        .map(move |chip| format!("    {}: {}", chip.name.get(language), chip.value.get(language)));
    std::iter::once(format!("• {}{origin}", figure.title.get(language))).chain(values)
}
