//! Stages and workflows as lines of text.

use std::collections::HashMap;

use tenon_app::ConversationView;
use tenon_builder::{Entry, Notice, Obstacle, Output, Requirement, Stage, Thing, ThingRole, Trait};
use tenon_workflow::{ChipSource, Diagram, Field, Figure, FigureKind, Label, Language, Origin};

use crate::checks;
use crate::running::plain;
use crate::terminal::pick;

pub fn entry(entry: &Entry, view: &ConversationView, language: Language) -> Vec<String> {
    match entry {
        // The user has just typed the one, and the other is printed as the turn's error.
        Entry::User { .. } | Entry::Failure { .. } => Vec::new(),
        Entry::Answer { text } => text.lines().map(str::to_owned).collect(),
        Entry::Notice { notice: told } => vec![notice(told, language)],
        Entry::Card { stage } => card(*stage, view, language),
    }
}

/// By the names that `--input` takes.
pub fn inputs(inputs: &[Field], language: Language) -> Vec<String> {
    let heading = (!inputs.is_empty()).then(|| pick(language, "Inputs:", "输入：").to_owned());
    heading.into_iter().chain(inputs.iter().map(|field| input(field, language))).collect()
}

pub fn input(field: &Field, language: Language) -> String {
    let note = match &field.default {
        Some(default) => format!("{}{}", pick(language, ", or else ", "，默认为 "), plain(default)),
        None if field.optional => pick(language, ", optional", "，可选").to_owned(),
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

fn stage_title(stage: Stage, language: Language) -> &'static str {
    match stage {
        Stage::Requirement => pick(language, "What you want", "需求理解"),
        Stage::Skeleton => pick(language, "The flow", "流程骨架"),
        Stage::Selection => pick(language, "The steps", "节点选择"),
    }
}

fn notice(notice: &Notice, language: Language) -> String {
    let text = |label: &Label| label.get(language).to_owned();
    let told = match notice {
        Notice::WentBack { stage } => {
            let title = stage_title(*stage, language);
            Label::new(
                format!("Back at “{title}”. What came after it is cleared; u brings it back."),
                format!("已回到“{title}”，之后的结果已清除，输入 u 可以恢复。"),
            )
        }
        Notice::ValueKept { setting, value } => {
            let (setting, value) = (text(setting), text(value));
            Label::new(
                format!("{setting} stays {value}, as you set it."),
                format!("“{setting}”保持你设定的 {value}。"),
            )
        }
        Notice::ValueReplaced { setting, value, now } => {
            let (setting, value, now) = (text(setting), text(value), text(now));
            Label::new(
                format!("{setting} is now {now}. You had set {value}."),
                format!("“{setting}”现在是 {now}，你之前设定的是 {value}。"),
            )
        }
        Notice::ValueDropped { setting, value } => {
            let (setting, value) = (text(setting), text(value));
            Label::new(
                format!("{setting}, which you had set to {value}, went with its step."),
                format!("你设定的“{setting}”（{value}）已随它的步骤一起去掉。"),
            )
        }
        Notice::StepRemoved { title } => {
            let title = text(title);
            Label::new(format!("The step “{title}” is gone."), format!("步骤“{title}”已去掉。"))
        }
        Notice::NewerVersion { version } => Label::new(
            format!("The workflow was changed elsewhere. This goes on from version {version}."),
            format!("工作流在别处改过，现在从第 {version} 版继续。"),
        ),
        Notice::ChangesSetAside => Label::new(
            "Of your unconfirmed changes, only the values carry over; u brings back the rest.",
            "未确认的改动里只保留了你设定的值，输入 u 可以恢复其余部分。",
        ),
        Notice::NothingEarlier => {
            Label::new("There is no earlier step.", "前面没有可以回到的步骤了。")
        }
        Notice::CardsSetAside => Label::new(
            "The later stages will be made again, with the values that you set.",
            "之后的阶段会重新生成，你设定的值会保留。",
        ),
        Notice::Undone => Label::new("Undone.", "已撤销。"),
        Notice::Redone => Label::new("Redone.", "已重做。"),
        Notice::ChangeDeclined => Label::new(
            "That can't be done, so nothing was changed.",
            "这个改动做不到，因此一切保持原样。",
        ),
        Notice::ChangeDropped => Label::new("It is left as it was.", "已保持原样。"),
        Notice::Unchanged { .. } => {
            Label::new("That changed nothing. Try other words.", "结果没有变化，请换个说法。")
        }
        Notice::NotUnderstood => Label::new(
            "That wasn't understood. Confirm, say what to change, or go back.",
            "没有听懂。请确认、说明要改什么，或回到上一步。",
        ),
        Notice::StartsByHand => Label::new(
            "This workflow starts when you run it, not by itself.",
            "这个工作流需要手动运行，不会自动启动。",
        ),
        Notice::NeedsArming => Label::new(
            "It starts by itself only once you arm it, with: tenon trigger arm ID",
            "启用后它才会自动启动：tenon trigger arm ID",
        ),
        Notice::Cancelled => Label::new("Stopped.", "已停止。"),
    };
    text(&told)
}

fn requirement(wanted: &Requirement, language: Language) -> Vec<String> {
    let thing = |thing: &Thing| {
        let role = match thing.role {
            ThingRole::Source => pick(language, "From: ", "来源："),
            ThingRole::Target => pick(language, "To:   ", "去向："),
        };
        match thing.path.as_ref().filter(|path| **path != thing.name) {
            Some(path) => format!("  {role}{} ({path})", thing.name),
            None => format!("  {role}{}", thing.name),
        }
    };
    let flow = |flow: &Trait| match flow {
        Trait::Serial => pick(language, "one step after another", "按顺序执行"),
        Trait::Repeated => pick(language, "repeats for each item", "逐个重复"),
        Trait::Conditional => pick(language, "depends on a condition", "按条件判断"),
        Trait::Batched => pick(language, "in batches", "分批处理"),
        Trait::Triggered => pick(language, "on a schedule or an event", "定时或由事件触发"),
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
        lines.push(format!("  {}{}", pick(language, "Flow: ", "流程："), traits.join(", ")));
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
        Some(Origin::Added) => pick(language, "  (added)", "  （自动添加）").to_owned(),
        _ => String::new(),
    };
    let chips = figure.chips.iter();
    let values = chips
        .filter(|chip| matches!(chip.source, ChipSource::Given | ChipSource::Input))
        .map(move |chip| format!("    {}: {}", chip.name.get(language), chip.value.get(language)));
    std::iter::once(format!("• {}{origin}", figure.title.get(language))).chain(values)
}
