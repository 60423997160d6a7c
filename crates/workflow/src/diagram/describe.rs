//! Puts a workflow's steps and values into words.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::{Chip, ChipSource, Figure, FigureKind};
use crate::output::ITEM;
use crate::{
    Block, Catalog, Field, Formula, Label, NEW_FILE, Origin, Param, Policy, Reference, START,
    Shape, Step, StepKind, Trigger, Workflow,
};

impl Workflow {
    /// The workflow's figures, from Start to End.
    pub fn figures(&self, catalog: &dyn Catalog) -> Vec<Figure> {
        let steps = self.all_steps().into_iter().map(|step| (step.id.as_str(), step)).collect();
        let describer = Describer { catalog, steps };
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
        let start = Figure { chips: trigger.chain(asked.map(input)).collect(), ..Figure::start() };
        [vec![start], describer.figures(&self.steps), vec![Figure::end()]].concat()
    }
}

struct Describer<'a> {
    catalog: &'a dyn Catalog,
    steps: HashMap<&'a str, &'a Step>,
}

impl Describer<'_> {
    fn figures(&self, steps: &[Step]) -> Vec<Figure> {
        let described = steps.iter().map(|step| {
            let mut figure = Figure { origin: step.origin.clone(), ..self.figure(step) };
            // Nobody chose an added step, so nobody is after its defaults.
            let is_added = step.origin == Some(Origin::Added);
            figure.chips.retain(|chip| !is_added || chip.source != ChipSource::Default);
            figure.chips.extend(policy_chips(&step.policy));
            figure
        });
        described.collect()
    }

    fn figure(&self, step: &Step) -> Figure {
        let plain = |kind| Figure::new(&step.id, kind, self.title(&step.id));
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
                let conditional =
                    branches.iter().map(|it| (Some(self.formula(&it.condition)), inner(&it.block)));
                Figure::branches(&step.id, conditional.chain([(None, inner(otherwise))]).collect())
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
                    given("As long as", "条件", self.formula(condition)),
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

    fn title(&self, id: &str) -> Label {
        match self.steps.get(id).map(|step| &step.kind) {
            Some(StepKind::Node { node, .. }) => {
                self.catalog.form(node).map_or_else(|| Label::verbatim(node), |f| f.title.clone())
            }
            Some(StepKind::If { .. }) => Figure::branches(id, Vec::new()).title,
            Some(StepKind::ForEach { batch: None, .. }) => Figure::for_each(id, Vec::new()).title,
            Some(StepKind::ForEach { .. }) => Label::new("In batches", "分批处理"),
            Some(StepKind::While { .. }) => Figure::repeat(id, Vec::new()).title,
            Some(StepKind::Parallel { .. }) => Figure::lanes(id, []).title,
            Some(StepKind::Try { .. }) => Figure::attempt(id, Vec::new(), Vec::new()).title,
            None => Label::verbatim(id),
        }
    }

    fn chip(&self, field: &Field, param: &Param) -> Chip {
        let (value, source) = match param {
            Param::Constant(value) if field.default.as_ref() == Some(value) => {
                (constant(value, &field.shape), ChipSource::Default)
            }
            Param::Constant(value) => (constant(value, &field.shape), ChipSource::Given),
            Param::Ref(Reference { step, .. }) if step == START => {
                (asked_each_run(), ChipSource::Input)
            }
            Param::Ref(Reference { output, .. }) if output == ITEM => {
                (Label::new("this one", "当前这个"), ChipSource::Linked)
            }
            Param::Ref(Reference { step, .. }) => {
                let Label { en, zh } = self.title(step);
                (Label::new(format!("from {en}"), format!("来自{zh}")), ChipSource::Linked)
            }
            Param::Expression(source)
                if source.contains(&format!(" if {START}.{NEW_FILE} is none ")) =>
            {
                (
                    Label::new("the new file, or by hand all", "新文件（手动运行时为全部）"),
                    ChipSource::Linked,
                )
            }
            Param::Template(_) | Param::Expression(_) => {
                (Label::verbatim(self.formula(param)), ChipSource::Given)
            }
        };
        Chip { name: field.title.clone(), value, source }
    }

    /// A formula without the steps' ids, which mean nothing to a reader.
    fn formula(&self, param: &Param) -> String {
        let formula = match param {
            Param::Constant(value) => return value.to_string(),
            Param::Ref(reference) => return reference.output.clone(),
            Param::Template(source) => Formula::Template(source),
            Param::Expression(source) => Formula::Expression(source),
        };
        let mut text = formula.source().to_owned();
        for path in formula.paths().unwrap_or_default() {
            if let Some((_, shorter)) = path.split_once('.') {
                text = text.replace(&path, shorter);
            }
        }
        text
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
        (Json::Bool(true), _) => Label::new("yes", "是"),
        (Json::Bool(false), _) => Label::new("no", "否"),
        (Json::String(text), _) => Label::verbatim(text),
        _ => Label::verbatim(value.to_string()),
    }
}
