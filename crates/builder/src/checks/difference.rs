//! What really differs between two workflows, whatever a model says that it did.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tenon_workflow::{
    Catalog, ChipSource, Figure, FigureKind, Label, Names, Param, Params, Step, StepKind, Workflow,
};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Difference {
    pub kind: DifferenceKind,
    /// `start` for the name, the trigger and the inputs.
    pub step: String,
    pub title: Label,
    pub settings: Vec<SettingChange>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    Added,
    Removed,
    Changed,
    /// Its settings may have changed too.
    Moved,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SettingChange {
    pub name: Label,
    pub before: Option<Label>,
    pub after: Option<Label>,
}

/// Steps are the same if their ids and their nodes are. Removed ones come first.
pub fn difference(before: &Workflow, after: &Workflow, catalog: &dyn Catalog) -> Vec<Difference> {
    let (old, new) = (outline(before, catalog), outline(after, catalog));
    let names = [before, after].map(|workflow| Names::new(workflow, catalog));
    let is_shared = |id: &str| {
        let both = old.get(id).zip(new.get(id));
        both.is_some_and(|(a, b)| {
            (a.figure.kind, &a.figure.node) == (b.figure.kind, &b.figure.node)
        })
    };
    let place = |all: &IndexMap<String, Entry>, id: &str| {
        let parent = all[id].parent.clone();
        let stayed = |id: &str| is_shared(id) && old[id].parent == new[id].parent;
        let mut siblings = all.iter().filter(|(id, it)| it.parent == parent && stayed(id));
        let rank = siblings.position(|(other, _)| other == id);
        (parent, rank)
    };
    let of = |kind, entry: &Entry, settings| {
        let (step, title) = (entry.figure.id.clone(), entry.figure.title.clone());
        Difference { kind, step, title, settings }
    };

    let removed = old.iter().filter(|(id, _)| !is_shared(id));
    let mut found: Vec<_> =
        removed.map(|(_, it)| of(DifferenceKind::Removed, it, vec![])).collect();
    for (id, entry) in &new {
        if !is_shared(id) {
            let given = entry.figure.chips.iter().filter(|chip| chip.source == ChipSource::Given);
            let settings = given.cloned().map(|chip| SettingChange {
                name: chip.name,
                before: None,
                after: Some(chip.value),
            });
            found.push(of(DifferenceKind::Added, entry, settings.collect()));
            continue;
        }
        let settings = changes(&old[id], entry, &names, is_shared);
        if place(&old, id) != place(&new, id) {
            found.push(of(DifferenceKind::Moved, entry, settings));
        } else if !settings.is_empty() {
            found.push(of(DifferenceKind::Changed, entry, settings));
        }
    }
    found
}

struct Entry {
    figure: Figure,
    parent: String,
    is_off: bool,
    /// By their English names.
    settings: IndexMap<String, (Label, Param)>,
}

fn changes(
    old: &Entry,
    new: &Entry,
    [old_names, new_names]: &[Names; 2],
    is_shared: impl Fn(&str) -> bool,
) -> Vec<SettingChange> {
    let mut names = old.settings.clone();
    names.extend(new.settings.clone());
    let changed = names.into_iter().filter_map(|(key, (name, _))| {
        let [before, after] = [old, new].map(|it| it.settings.get(&key).map(|(_, value)| value));
        // A link that only follows an added or a removed step is no news.
        let follows = matches!((before, after), (Some(Param::Ref(a)), Some(Param::Ref(b)))
            if !is_shared(&a.step) || !is_shared(&b.step));
        if before == after || follows {
            return None;
        }
        let in_words = |entry: &Entry, names: &Names, value: &Param| match entry
            .figure
            .chips
            .iter()
            .find(|chip| chip.name == name)
        {
            Some(chip) => chip.value.clone(),
            None if entry.figure.kind == FigureKind::If => names.condition(value),
            None => names.value(value),
        };
        let (before, after) = match (
            before.map(|it| in_words(old, old_names, it)),
            after.map(|it| in_words(new, new_names, it)),
        ) {
            (a, b) if a == b => {
                (before.map(|it| old_names.spelling(it)), after.map(|it| new_names.spelling(it)))
            }
            differing => differing,
        };
        Some(SettingChange { name, before, after })
    });
    let state = |entry: &Entry| match entry.is_off {
        true => Some(Label::new("switched off", "已停用")),
        false => Some(Label::new("switched on", "已启用")),
    };
    let switch = (old.is_off != new.is_off).then(|| SettingChange {
        name: Label::new("State", "状态"),
        before: state(old),
        after: state(new),
    });
    changed.chain(switch).collect()
}

fn outline(workflow: &Workflow, catalog: &dyn Catalog) -> IndexMap<String, Entry> {
    let steps = workflow.all_steps();
    let mut entries = IndexMap::new();
    let figures = workflow.figures(catalog).into_iter().rev();
    let mut waiting: Vec<_> = figures.map(|figure| (String::new(), figure)).collect();
    while let Some((parent, mut figure)) = waiting.pop() {
        let children = std::mem::take(&mut figure.children).into_iter().rev();
        waiting.extend(children.map(|child| (figure.id.clone(), child)));
        let step = steps.iter().find(|step| step.id == figure.id);
        let settings = match step {
            Some(step) => settings(step, catalog),
            None if figure.kind == FigureKind::Start => start_settings(workflow),
            None => continue,
        };
        let settings = settings.into_iter().map(|it| (it.0.en.clone(), it)).collect();
        let is_off = step.is_some_and(|step| step.disabled);
        entries.insert(figure.id.clone(), Entry { figure, parent, is_off, settings });
    }
    entries
}

fn constant(en: &str, zh: &str, value: impl Serialize) -> Option<(Label, Param)> {
    let value = json!(value);
    (!value.is_null()).then(|| (Label::new(en, zh), Param::Constant(value)))
}

fn start_settings(workflow: &Workflow) -> Vec<(Label, Param)> {
    let own =
        [constant("Name", "名称", &workflow.name), constant("Runs", "触发", &workflow.trigger)];
    let inputs = workflow.inputs.iter().map(|input| {
        let value = input.default.clone().unwrap_or_else(|| input.ty().to_string().into());
        (input.title.clone(), Param::Constant(value))
    });
    own.into_iter().flatten().chain(inputs).collect()
}

fn settings(step: &Step, catalog: &dyn Catalog) -> Vec<(Label, Param)> {
    let named = |en: &str, zh: &str, params: &Params| -> Vec<(Label, Param)> {
        let label = |name| Label::new(format!("{en} {name}"), format!("{zh} {name}"));
        params.iter().map(|(name, param)| (label(name), param.clone())).collect()
    };
    let mut found = Vec::new();
    match &step.kind {
        StepKind::Node { node, params } => {
            for field in catalog.form(node).into_iter().flat_map(|form| &form.inputs) {
                let default = field.default.clone().map(Param::Constant);
                let value = params.get(&field.name).cloned().or(default);
                found.extend(value.map(|value| (field.title.clone(), value)));
            }
        }
        StepKind::If { branches, .. } => {
            let conditions =
                (1..).zip(branches).map(|(n, it)| (format!("{n}"), it.condition.clone()));
            found = named("Condition", "条件", &conditions.collect());
        }
        StepKind::ForEach { items, batch, keep_going, body } => {
            found = named("Gathers", "收集", &body.results);
            // One that gathers just its last output does so without anybody's asking.
            found.retain(|(_, result)| !matches!(result, Param::Ref(_)));
            found.push((Label::new("Items", "处理对象"), items.clone()));
            found.extend(constant("At a time", "每批数量", batch));
            found.extend(constant("After a failure", "出错后", keep_going.then_some(true)));
        }
        StepKind::While { state, condition, max_passes, body, next } => {
            found = named("Gathers", "收集", &body.results);
            found.extend([named("First", "初始", state), named("Next", "下一轮", next)].concat());
            found.push((Label::new("As long as", "条件"), condition.clone()));
            found.extend(constant("Most passes", "最多次数", max_passes));
        }
        StepKind::Parallel { .. } | StepKind::Try { .. } => {}
    }
    found.extend(constant("Attempts", "尝试次数", step.policy.retries + 1));
    found.extend(constant(
        "Seconds between attempts",
        "重试间隔秒数",
        step.policy.retry_delay_seconds,
    ));
    found.extend(constant("Seconds allowed", "限时秒数", step.policy.timeout_seconds));
    found
}
