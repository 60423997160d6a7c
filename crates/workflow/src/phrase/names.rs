//! Readable names and shapes for a workflow's steps and their outputs.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::Pointer;
use crate::output::{ERROR, FAILURES, INDEX, ITEM, PASSES};
use crate::{
    Access, Catalog, Field, Figure, Label, MAX_DEPTH, NEW_FILE, Param, Params, Reference, START,
    Shape, Step, StepKind, Type, Workflow,
};

/// Limits how far links are followed, since those of a draft can form a cycle.
const MOST_HOPS: usize = 2 * MAX_DEPTH;

pub struct Names<'a> {
    catalog: &'a dyn Catalog,
    inputs: &'a [Field],
    steps: HashMap<&'a str, &'a Step>,
}

impl<'a> Names<'a> {
    pub fn new(workflow: &'a Workflow, catalog: &'a dyn Catalog) -> Self {
        let steps = workflow.all_steps().into_iter().map(|step| (step.id.as_str(), step)).collect();
        Self { catalog, inputs: &workflow.inputs, steps }
    }

    pub fn step(&self, id: &str) -> Option<&'a Step> {
        self.steps.get(id).copied()
    }

    pub fn title(&self, id: &str) -> Label {
        match self.step(id).map(|step| &step.kind) {
            Some(StepKind::Node { node, .. }) => {
                self.catalog.form(node).map_or_else(|| Label::verbatim(node), |f| f.title.clone())
            }
            Some(StepKind::If { .. }) => Figure::branches(id, Vec::new()).title,
            Some(StepKind::ForEach { batch: None, .. }) => Figure::for_each(id, Vec::new()).title,
            Some(StepKind::ForEach { .. }) => Label::new("In batches", "分批处理"),
            Some(StepKind::While { .. }) => Figure::repeat(id, Vec::new()).title,
            Some(StepKind::Parallel { .. }) => Figure::lanes(id, []).title,
            Some(StepKind::Try { .. }) => Figure::attempt(id, Vec::new(), Vec::new()).title,
            None if id == START => Figure::start().title,
            None => Label::verbatim(id),
        }
    }

    /// Such as "this file's extension".
    pub fn words(&self, pointer: &Pointer) -> Label {
        self.field(pointer, MOST_HOPS).title
    }

    /// [`Shape::Json`] where only the run can tell.
    pub fn shape(&self, pointer: &Pointer) -> Shape {
        self.field(pointer, MOST_HOPS).shape
    }

    /// The attributes or fields of a value of this shape.
    pub fn parts(shape: &Shape) -> Vec<Field> {
        if let Shape::Record { fields } = shape {
            return fields.clone();
        }
        let attribute = |(name, ty): &(&str, Type)| {
            let plain = if *ty == Type::Number { Shape::Integer } else { Shape::Text };
            let (en, zh, shape) = match *name {
                "name" => ("name", "名称", plain),
                "stem" => ("name without extension", "名称（不含扩展名）", plain),
                "extension" => ("extension", "扩展名", plain),
                "folder" => ("folder", "所在文件夹", Shape::Folder { access: Access::Read }),
                "width" => ("width", "宽度", plain),
                "height" => ("height", "高度", plain),
                "row_count" => ("number of rows", "行数", plain),
                "columns" => ("column names", "列名", list_of(Shape::Text)),
                "page_count" => ("number of pages", "页数", plain),
                other => (other, other, plain),
            };
            Field::new(*name, Label::new(en, zh), shape)
        };
        shape.ty().attributes().unwrap_or_default().iter().map(attribute).collect()
    }

    fn field(&self, pointer: &Pointer, hops: usize) -> Field {
        let whole = self.output(&pointer.reference(), hops);
        let mut field = whole.unwrap_or_else(|| named(&pointer.output, Shape::Json));
        if let Some(name) = &pointer.part {
            let part = Self::parts(&field.shape).into_iter().find(|part| part.name == *name);
            let Field { title, shape, .. } = part.unwrap_or_else(|| named(name, Shape::Json));
            let Label { en, zh } = &field.title;
            let title = Label::new(format!("{en}'s {}", title.en), format!("{zh}的{}", title.zh));
            field = Field::new(name, title, shape);
        }
        if pointer.count {
            let Label { en, zh } = &field.title;
            field.title = match field.ty() {
                Type::Text => Label::new(format!("the length of {en}"), format!("{zh}的长度")),
                _ => Label::new(format!("number of {en}"), format!("{zh}的数量")),
            };
            field.shape = Shape::Integer;
        }
        field
    }

    fn output(&self, Reference { step, output }: &Reference, hops: usize) -> Option<Field> {
        let among = |fields: &[Field]| fields.iter().find(|field| field.name == *output).cloned();
        if step == START {
            return among(self.inputs);
        }
        let own = |en: &str, zh: &str, shape| Some(Field::new(output, Label::new(en, zh), shape));
        let shape_in = |params: &Params| Some(self.shape_of(params.get(output)?, hops));
        let shape = match (&self.step(step)?.kind, output.as_str()) {
            (StepKind::Node { node, .. }, _) => return among(&self.catalog.form(node)?.outputs),
            (StepKind::ForEach { items, batch, .. }, ITEM) => {
                let item = match self.shape_of(items, hops) {
                    Shape::List { item } => *item,
                    _ => Shape::Json,
                };
                return match item {
                    _ if batch.is_some() => own("this batch", "当前这批", list_of(item)),
                    Shape::File { .. } => own("this file", "当前文件", item),
                    Shape::Folder { .. } => own("this folder", "当前文件夹", item),
                    _ => own("this item", "当前项", item),
                };
            }
            (StepKind::ForEach { .. } | StepKind::While { .. }, INDEX) => {
                return own("passes so far", "已完成的次数", Shape::Integer);
            }
            (StepKind::ForEach { keep_going: true, .. }, FAILURES) => {
                return own("failures", "失败的项", list_of(Shape::Json));
            }
            (StepKind::While { .. }, PASSES) => return own("passes", "重复次数", Shape::Integer),
            (StepKind::Try { .. }, ERROR) => {
                let part = |name, en, zh| Field::new(name, Label::new(en, zh), Shape::Text);
                let fields = vec![part("message", "message", "说明"), part("code", "code", "代码")];
                return own("the error", "错误", Shape::Record { fields });
            }
            (StepKind::ForEach { body, .. }, _) => list_of(shape_in(&body.results)?),
            (StepKind::While { state, body, .. }, _) => {
                shape_in(state).or_else(|| shape_in(&body.results).map(list_of))?
            }
            (StepKind::If { branches, .. }, _) => shape_in(&branches.first()?.block.results)?,
            (StepKind::Try { body, .. }, _) => shape_in(&body.results)?,
            (StepKind::Parallel { .. }, _) => return None,
        };
        // Translates the output names that the enricher and the editor generate.
        match output.as_str() {
            "image" => own("Image", "图片", shape),
            "table" => own("Table", "表格", shape),
            "pdf" => own("PDF", "PDF", shape),
            "result" => own("Result", "结果", shape),
            "results" => own("Results", "各项结果", shape),
            _ => Some(named(output, shape)),
        }
    }

    fn shape_of(&self, param: &Param, hops: usize) -> Shape {
        let pointer = match param {
            Param::Constant(Json::Number(_)) => return Shape::Number,
            Param::Constant(Json::Bool(_)) => return Shape::Boolean,
            Param::Template(_) => return Shape::Text,
            _ => watched_files(param).or_else(|| Pointer::of(param)),
        };
        let followed = pointer.zip(hops.checked_sub(1));
        followed.map_or(Shape::Json, |(pointer, hops)| self.field(&pointer, hops).shape)
    }
}

/// The listing from which a loop over a watched folder takes the new file.
pub(crate) fn watched_files(param: &Param) -> Option<Pointer> {
    let Param::Expression(source) = param else { return None };
    let (files, _) = source.split_once(&format!(" if {START}.{NEW_FILE} is none "))?;
    Pointer::of(&Param::Expression(files.to_owned()))
}

/// A field whose title is just its name.
fn named(name: &str, shape: Shape) -> Field {
    Field::new(name, Label::verbatim(name.replace('_', " ")), shape)
}

fn list_of(item: Shape) -> Shape {
    Shape::List { item: Box::new(item) }
}
