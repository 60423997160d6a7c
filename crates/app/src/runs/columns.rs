//! Checks that a table in place of the named one has the columns that the steps need.

use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_engine::{StepNote, text_path};
use tenon_inspect::Reader;
use tenon_messages::msg;
use tenon_nodes::content_type;
use tenon_workflow::{Catalog, Field, Label, Param, START, Shape, StepKind, Type, Workflow};
use tokio_util::sync::CancellationToken;

use super::executor::Executor;
use crate::error::AppError;
use crate::grants::PreparedRun;
use crate::jobs::blocking;
use crate::paths::overlay;

/// A step asked for a column by its name.
const NO_COLUMN: [&str; 2] = ["table.unknown_column", "text.missing_value"];
/// What a missing column causes once rows are records. There can be other causes.
const NO_VALUE: [&str; 2] = ["run.formula", "data.not_found"];

/// The table that a workflow names, and the one in its place.
struct Headers {
    old: Header,
    new: Header,
}

struct Header {
    file: String,
    columns: Vec<String>,
}

impl Executor {
    /// Fails before anything is changed or sent. Gives notes on differences that do no harm.
    pub(super) async fn ensure_columns_fit(
        &self,
        run: &PreparedRun,
        cancel: &CancellationToken,
    ) -> Result<Vec<StepNote>, AppError> {
        let Some(replaced) = &run.replaced else { return Ok(Vec::new()) };
        let catalog = &*self.registry;
        let settings = settings(&run.workflow, catalog);
        let names_columns = |field: &Field| field.ty() == Type::Table || has_columns(&field.shape);
        let combines = settings.iter().any(|(it, _)| it.ty() == Type::list_of(Type::Table));
        if !combines && !settings.iter().any(|(field, _)| names_columns(field)) {
            return Ok(Vec::new());
        }
        let (mut differing, mut unknown) = (Vec::new(), None);
        for (old, new) in replaced.sources.iter().cloned() {
            let registry = self.registry.clone();
            let reader = Reader::new(registry.clone(), &run.folder);
            let (original, file) = (replaced.original.clone(), new.clone());
            match blocking(move || Ok(Headers::read(&reader, &*registry, &original, old, new)))
                .await?
            {
                Some(headers) if headers.moved() => differing.push(headers),
                Some(_) => {}
                None => unknown = unknown.or(Some(file)),
            }
        }
        // In these two cases no step would fail, but they would put values in the wrong column.
        for headers in &differing {
            if combines && !headers.lost().is_empty() {
                return Err(headers.missing_columns());
            }
            if settings.iter().any(|(field, param)| headers.is_by_letter(&field.shape, param)) {
                return Err(headers.moved_columns());
            }
        }
        let lacking = differing.iter().find(|headers| !headers.lost().is_empty());
        let Some(file) = lacking.map(|it| it.new.file.clone()).or(unknown) else {
            return Ok(Vec::new());
        };
        let trial = self.preview_offline(run.clone(), overlay()?, cancel).await?;
        match (trial.failure.map(|failure| failure.fault), lacking) {
            (Some(fault), _) if NO_COLUMN.contains(&&*fault.code) => {
                let message = msg!("run.does_not_fit", file, message = fault.message());
                Err(AppError::new("run.columns_differ", message, fault.hint()))
            }
            (Some(fault), Some(headers)) if NO_VALUE.contains(&&*fault.code) => {
                Err(headers.missing_columns())
            }
            _ => Ok(differing.iter().filter_map(Headers::note).collect()),
        }
    }
}

impl Headers {
    /// `None` unless both are tables that can be read, which last month's may no longer be.
    fn read(
        reader: &Reader,
        catalog: &dyn Catalog,
        workflow: &Workflow,
        old: String,
        new: String,
    ) -> Option<Self> {
        content_type(Path::new(&old)).filter(|it| *it == Type::Table)?;
        let form = catalog.reader(&Type::Table)?;
        let (subject, named) = (&form.subject()?.name, Param::Constant(json!(old)));
        // With the sheet and the header row that the workflow's own step reads.
        let own = workflow.all_steps().into_iter().find_map(|step| match &step.kind {
            StepKind::Node { node, params } if *node == form.id => {
                (params.get(subject) == Some(&named)).then_some(params)
            }
            _ => None,
        });
        let constants = own.into_iter().flatten().filter_map(|(name, param)| match param {
            Param::Constant(value) => Some((name.clone(), value.clone())),
            _ => None,
        });
        let settings = constants.collect();
        let header = |file: String| {
            let columns = reader.table_with(&text_path(&file), &settings).ok()?.columns.to_vec();
            Some(Header { file, columns })
        };
        Some(Self { old: header(old)?, new: header(new)? })
    }

    /// Whether any of the old columns is no longer in its place.
    fn moved(&self) -> bool {
        let mut new = self.new.columns.iter();
        !self.old.columns.iter().all(|old| new.next().is_some_and(|new| is_same(old, new)))
    }

    fn lost(&self) -> Vec<&str> {
        let is_lost = |old: &&str| !self.new.columns.iter().any(|new| is_same(old, new));
        self.old.columns.iter().map(String::as_str).filter(is_lost).collect()
    }

    /// Whether a setting says `C` or `B:D` where no column has that name.
    fn is_by_letter(&self, shape: &Shape, param: &Param) -> bool {
        let Param::Constant(value) = param else { return false };
        let is_letters = |text: &str| {
            (1..=3).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_uppercase())
        };
        columns_in(shape, value).into_iter().any(|column| {
            column.split(':').all(is_letters)
                && !self.old.columns.iter().any(|it| is_same(it, column))
        })
    }

    fn missing_columns(&self) -> AppError {
        let (old, new, lost) = (&self.old.file, &self.new.file, self.lost().join(", "));
        self.refusal(msg!("run.lacks_columns", new, old, lost))
    }

    fn moved_columns(&self) -> AppError {
        let (old, new) = (&self.old.file, &self.new.file);
        self.refusal(msg!("run.columns_moved", new, old))
    }

    fn refusal(&self, message: Label) -> AppError {
        let list = self.new.columns.join(", ");
        AppError::new("run.columns_differ", message, msg!("run.it_has", list))
    }

    fn note(&self) -> Option<StepNote> {
        let (old, new) = (&self.old.file, &self.new.file);
        let lost = Some(self.lost()).filter(|lost| !lost.is_empty())?;
        let message = msg!("run.lacks_columns_sentence", new, old, lost = Label::list(lost.iter()));
        let (step, code) = (START.to_owned(), "run.fewer_columns".to_owned());
        Some(StepNote { step, code, message, item: None, more: 0 })
    }
}

fn is_same(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

fn settings<'a>(workflow: &'a Workflow, catalog: &'a dyn Catalog) -> Vec<(&'a Field, &'a Param)> {
    let mut found = Vec::new();
    for step in workflow.all_steps().into_iter().filter(|step| !step.disabled) {
        let StepKind::Node { node, params } = &step.kind else { continue };
        let fields = catalog.form(node).into_iter().flat_map(|form| &form.inputs);
        found.extend(fields.filter_map(|field| Some((field, params.get(&field.name)?))));
    }
    found
}

fn has_columns(shape: &Shape) -> bool {
    match shape {
        Shape::List { item } => has_columns(item),
        Shape::Record { fields } => fields.iter().any(|field| has_columns(&field.shape)),
        other => *other == Shape::Column,
    }
}

fn columns_in<'v>(shape: &Shape, value: &'v Json) -> Vec<&'v str> {
    match (shape, value) {
        (Shape::Column, Json::String(column)) => vec![column],
        (Shape::List { item }, Json::Array(items)) => {
            items.iter().flat_map(|value| columns_in(item, value)).collect()
        }
        (Shape::Record { fields }, Json::Object(_)) => {
            fields.iter().flat_map(|field| columns_in(&field.shape, &value[&field.name])).collect()
        }
        _ => Vec::new(),
    }
}
