//! Puts a workflow's steps and values into words.

use serde_json::Value as Json;

use super::{Chip, ChipSource, Figure, FigureKind};
use crate::output::ITEM;
use crate::phrase::watched_files;
use crate::{
    Block, Catalog, Field, Label, NEW_FILE, NEW_MAIL, Names, Origin, Param, Pointer, Policy,
    Reference, START, Shape, Step, StepKind, Trigger, Workflow,
};

impl Workflow {
    /// The workflow's figures, from Start to End.
    pub fn figures(&self, catalog: &dyn Catalog) -> Vec<Figure> {
        let describer = Describer { catalog, names: Names::new(self, catalog) };
        let input = |field: &Field| Chip {
            name: field.title.clone(),
            value: asked_each_run(),
            source: ChipSource::Input,
        };
        let trigger = self
            .trigger
            .iter()
            .map(|trigger| Chip { value: trigger.words(catalog), ..given("Runs", "触发", "") });
        let is_watching = matches!(self.trigger, Some(Trigger::Folder(_)));
        let asked = self.inputs.iter().filter(|field| !is_watching || field.name != NEW_FILE);
        let asked = asked.filter(|field| field.name != NEW_MAIL);
        let start = Figure { chips: trigger.chain(asked.map(input)).collect(), ..Figure::start() };
        [vec![start], describer.figures(&self.steps), vec![Figure::end()]].concat()
    }
}

struct Describer<'a> {
    catalog: &'a dyn Catalog,
    names: Names<'a>,
}

impl Describer<'_> {
    fn figures(&self, steps: &[Step]) -> Vec<Figure> {
        let described = steps.iter().map(|step| {
            let mut figure = Figure { origin: step.origin.clone(), ..self.figure(step) };
            // The defaults of a step that the enricher added aren't worth showing.
            let is_added = step.origin == Some(Origin::Added);
            figure.chips.retain(|chip| !is_added || chip.source != ChipSource::Default);
            figure.chips.extend(policy_chips(&step.policy));
            if step.disabled {
                figure.disabled = true;
                figure.title = Label::join([figure.title, Label::new(" (off)", "（已停用）")], "");
            }
            figure
        });
        described.collect()
    }

    fn figure(&self, step: &Step) -> Figure {
        let plain = |kind| Figure::new(&step.id, kind, self.names.title(&step.id));
        let inner = |block: &Block| self.figures(&block.steps);
        match &step.kind {
            StepKind::Node { node, params } => {
                let inputs = self.catalog.form(node).into_iter().flat_map(|form| &form.inputs);
                let chips =
                    inputs.filter_map(|field| Some(self.chip(field, params.get(&field.name)?)));
                Figure {
                    node: Some(node.clone()),
                    chips: chips.collect(),
                    ..plain(FigureKind::Step)
                }
            }
            StepKind::If { branches, otherwise } => {
                let conditional = branches
                    .iter()
                    .map(|it| (Some(self.names.condition(&it.condition)), inner(&it.block)));
                Figure::decision(&step.id, conditional.chain([(None, inner(otherwise))]))
            }
            StepKind::ForEach { items, batch, keep_going, body } => {
                let field = Field::new("items", Label::new("Items", "处理对象"), Shape::Json);
                let mut chips = vec![self.chip(&field, items)];
                chips.extend(batch.map(|size| given("At a time", "每批数量", size)));
                chips.extend(keep_going.then(|| Chip {
                    value: Label::new("go on", "继续"),
                    ..given("After a failure", "出错后", "")
                }));
                Figure { chips, children: inner(body), ..plain(FigureKind::ForEach) }
            }
            StepKind::While { condition, max_passes, body, .. } => {
                let chips = vec![
                    Chip {
                        value: self.names.condition(condition),
                        ..given("As long as", "条件", "")
                    },
                    given("Most passes", "最多次数", max_passes),
                ];
                Figure { chips, children: inner(body), ..plain(FigureKind::While) }
            }
            StepKind::Parallel { lanes } => {
                Figure::lanes(&step.id, lanes.iter().map(|steps| self.figures(steps)))
            }
            StepKind::Try { body, catch } => Figure::attempt(&step.id, inner(body), inner(catch)),
        }
    }

    fn chip(&self, field: &Field, param: &Param) -> Chip {
        let (value, source) = match param {
            Param::Constant(value) if field.default.as_ref() == Some(value) => {
                (value_of(field, value), ChipSource::Default)
            }
            Param::Constant(value) => (value_of(field, value), ChipSource::Given),
            Param::Ref(Reference { step, .. }) if step == START => {
                (asked_each_run(), ChipSource::Input)
            }
            Param::Ref(Reference { output, .. }) if output == ITEM => {
                (Label::new("this one", "当前这个"), ChipSource::Linked)
            }
            Param::Ref(Reference { step, .. }) => (self.sources([step]), ChipSource::Linked),
            _ if let Some(pointers) =
                Pointer::several(param).filter(|it| self.are_contents(it)) =>
            {
                (self.sources(pointers.iter().map(|it| &it.step)), ChipSource::Linked)
            }
            _ if watched_files(param).is_some() => {
                let words =
                    Label::new("the new file, or by hand all", "新文件（手动运行时为全部）");
                (words, ChipSource::Linked)
            }
            Param::Template(_) | Param::Expression(_) => {
                (self.names.value(param), ChipSource::Given)
            }
        };
        Chip { name: field.title.clone(), value, source }
    }

    fn sources<'s>(&self, steps: impl IntoIterator<Item = &'s String>) -> Label {
        let titles = steps.into_iter().map(|step| self.names.source_title(step));
        let Label { en, zh } = Label::join(titles, " + ");
        Label::new(format!("from {en}"), format!("来自{zh}"))
    }

    fn are_contents(&self, pointers: &[Pointer]) -> bool {
        !pointers.is_empty() && pointers.iter().all(|it| self.names.is_content(it))
    }
}

fn given(en: &str, zh: &str, value: impl ToString) -> Chip {
    Chip {
        name: Label::new(en, zh),
        value: Label::verbatim(value.to_string()),
        source: ChipSource::Given,
    }
}

fn policy_chips(policy: &Policy) -> impl Iterator<Item = Chip> {
    let retries = (policy.retries > 0).then(|| given("Retries", "重试次数", policy.retries));
    retries
        .into_iter()
        .chain(policy.timeout_seconds.map(|it| given("Seconds allowed", "限时秒数", it)))
}

fn asked_each_run() -> Label {
    Label::new("you choose", "运行时填写")
}

fn value_of(field: &Field, value: &Json) -> Label {
    let known = field.known_values.iter().flatten().find(|known| *value == known.value);
    known.map_or_else(|| constant(value, &field.shape), |known| known.title.clone())
}

fn constant(value: &Json, shape: &Shape) -> Label {
    match (value, shape) {
        (Json::String(text), Shape::Choice { options }) => {
            let chosen = options.iter().find(|option| option.value == *text);
            chosen.map_or_else(|| Label::verbatim(text), |option| option.title.clone())
        }
        (Json::Array(items), Shape::List { item }) => {
            Label::join(items.iter().map(|value| constant(value, item)), ", ")
        }
        (Json::Object(values), Shape::Record { fields }) => {
            let part = |field: &Field| Some(constant(values.get(&field.name)?, &field.shape));
            Label::join(fields.iter().filter_map(part), " ")
        }
        (Json::Null, _) => Label::verbatim("…"),
        (Json::Bool(true), _) => Label::new("yes", "是"),
        (Json::Bool(false), _) => Label::new("no", "否"),
        (Json::String(text), _) => Label::verbatim(text),
        _ => Label::verbatim(value.to_string()),
    }
}
