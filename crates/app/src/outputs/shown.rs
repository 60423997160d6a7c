//! A value in a form that is small enough to send and ready to draw. Whatever is cut says so.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_agent::clip;
use tenon_engine::Value;
use tenon_inspect::{TableExcerpt, picture_url};
use tenon_workflow::{Label, Shape};
use ts_rs::TS;

use super::ShownOutput;
use crate::error::AppError;

const TEXT_CHARACTERS: usize = 20_000;
const CELL_CHARACTERS: usize = 300;
const FIRST_ROWS: usize = 20;
/// Of a list that can't be shown as rows.
const ITEMS: usize = 20;
/// The values inside one output, at any depth.
const PARTS: usize = 400;
/// In pixels: of an output, and of a picture inside one.
const PICTURE_SIDES: (u32, u32) = (960, 320);

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shown {
    Nothing,
    Boolean {
        value: bool,
    },
    /// Also a number, a date or a path. `more` counts the characters that are left out.
    Text {
        text: String,
        more: usize,
    },
    /// A chart is one too. `url` is a data URL, and a stored summary has none.
    Picture {
        url: Option<String>,
        width: u32,
        height: u32,
    },
    Pdf {
        page_count: u32,
    },
    /// A table or a long list of records, or without `columns` a list of short values.
    Rows {
        columns: Option<Vec<String>>,
        row_count: usize,
        first_rows: Vec<Vec<String>>,
        /// What `output_rows` takes. Without it, `first_rows` are all that is left.
        at: Option<Vec<u32>>,
    },
    List {
        items: Vec<Shown>,
        more: usize,
    },
    Record {
        fields: Vec<ShownOutput>,
        more: usize,
    },
}

/// What a report has in place of a picture, a table or a PDF.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Summary {
    Image { width: u32, height: u32 },
    Table(TableExcerpt),
    Pdf { page_count: u32 },
}

pub(super) struct OutputRenderer {
    /// The values were read back from a report.
    is_stored: bool,
    parts_left: usize,
}

impl OutputRenderer {
    pub fn new(is_stored: bool) -> Self {
        Self { is_stored, parts_left: PARTS }
    }

    /// `at` leads to `value`: its place among the outputs, and then in each list or record.
    pub fn show(&mut self, value: &Value, shape: &Shape, at: &[u32]) -> Result<Shown, AppError> {
        self.parts_left = self.parts_left.saturating_sub(1);
        let inner = |place: u32| [at, &[place]].concat();
        Ok(match value {
            Value::Null => Shown::Nothing,
            Value::Boolean(value) => Shown::Boolean { value: *value },
            Value::Text(text) => {
                let shown: String = text.chars().take(TEXT_CHARACTERS).collect();
                Shown::Text { more: text[shown.len()..].chars().count(), text: shown }
            }
            Value::Number(_) | Value::Date(_) | Value::Path(_) => {
                Shown::Text { text: as_text(&value.summary()), more: 0 }
            }
            Value::Formatted(formatted) => Shown::Text { text: formatted.text(), more: 0 },
            Value::Image(image) => {
                let side = if at.len() == 1 { PICTURE_SIDES.0 } else { PICTURE_SIDES.1 };
                let url = Some(picture_url(image, side)?);
                Shown::Picture { url, width: image.width(), height: image.height() }
            }
            Value::Pdf(pdf) => Shown::Pdf { page_count: pdf.page_count },
            Value::Table(table) => {
                self.rows(value, Some(table.columns.to_vec()), table.row_count(), at)
            }
            Value::List(items) if !items.is_empty() && items.iter().all(is_short) => {
                self.rows(value, None, items.len(), at)
            }
            Value::List(items)
                if items.len() > ITEMS
                    && let Some(columns) = columns_of(items) =>
            {
                self.rows(value, Some(columns), items.len(), at)
            }
            Value::List(items) => {
                let shape = if let Shape::List { item } = shape { &**item } else { shape };
                let mut shown = Vec::new();
                for (place, item) in (0..).zip(items.iter().take(ITEMS)) {
                    if self.parts_left > 0 {
                        shown.push(self.show(item, shape, &inner(place))?);
                    }
                }
                Shown::List { more: items.len() - shown.len(), items: shown }
            }
            Value::Record(record) => {
                let is_summary = self.is_stored && record.contains_key("type");
                if is_summary && let Ok(summary) = serde_json::from_value(value.to_json()) {
                    return Ok(Summary::shown(summary));
                }
                let known = if let Shape::Record { fields } = shape { &fields[..] } else { &[] };
                let mut fields = Vec::new();
                for (place, (name, item)) in (0..).zip(record.iter()) {
                    if self.parts_left == 0 {
                        break;
                    }
                    let field = known.iter().find(|field| field.name == *name);
                    let title = field.map_or_else(|| Label::verbatim(name), |it| it.title.clone());
                    let shape = field.map_or(&Shape::Json, |field| &field.shape);
                    let value = self.show(item, shape, &inner(place))?;
                    fields.push(ShownOutput { name: name.clone(), title, value });
                }
                Shown::Record { more: record.len() - fields.len(), fields }
            }
        })
    }

    fn rows(&self, value: &Value, columns: Option<Vec<String>>, count: usize, at: &[u32]) -> Shown {
        let first_rows = rows_of(value, 0..FIRST_ROWS).unwrap_or_default();
        let at = (!self.is_stored).then(|| at.to_vec());
        Shown::Rows { columns, row_count: count, first_rows, at }
    }
}

impl Summary {
    fn shown(self) -> Shown {
        match self {
            Self::Image { width, height } => Shown::Picture { url: None, width, height },
            Self::Pdf { page_count } => Shown::Pdf { page_count },
            Self::Table(TableExcerpt { columns, row_count, first_rows }) => {
                let cells = |row: &Vec<Json>| row.iter().map(|it| cut(&as_text(it))).collect();
                let first_rows = first_rows.iter().map(cells).collect();
                let (columns, row_count) = (Some(columns), row_count as usize);
                Shown::Rows { columns, row_count, first_rows, at: None }
            }
        }
    }
}

pub(super) fn value_at<'v>(value: &'v Value, at: &[u32]) -> Option<&'v Value> {
    at.iter().try_fold(value, |value, &place| match value {
        Value::List(items) => items.get(place as usize),
        Value::Record(record) => record.get_index(place as usize).map(|(_, item)| item),
        _ => None,
    })
}

/// As many of the `page` as there are. Nothing for a value that has no rows.
pub(super) fn rows_of(value: &Value, page: Range<usize>) -> Option<Vec<Vec<String>>> {
    match value {
        Value::Table(table) => {
            let rows = table.rows.iter().skip(page.start).take(page.len());
            Some(
                rows.map(|row| (0..row.len()).map(|place| cut(&row.shown(place))).collect())
                    .collect(),
            )
        }
        Value::List(items) => {
            let items = items.iter().skip(page.start).take(page.len());
            let cell = |value: &Value| cut(&as_text(&value.summary()));
            let row = |item: &Value| match item {
                Value::Record(record) => record.values().map(cell).collect(),
                item => vec![cell(item)],
            };
            Some(items.map(row).collect())
        }
        _ => None,
    }
}

/// Of a list that is a table in all but its type: records with the same names, and short values.
fn columns_of(items: &[Value]) -> Option<Vec<String>> {
    let Value::Record(first) = items.first()? else { return None };
    let is_cell = |value: &Value| is_short(value) || matches!(value, Value::Boolean(_));
    let is_row = |item: &Value| matches!(item, Value::Record(it) if it.keys().eq(first.keys()) && it.values().all(is_cell));
    items.iter().all(is_row).then(|| first.keys().cloned().collect())
}

fn is_short(value: &Value) -> bool {
    match value {
        Value::Null | Value::Number(_) | Value::Date(_) | Value::Formatted(_) | Value::Path(_) => {
            true
        }
        Value::Text(text) => !text.contains('\n'),
        _ => false,
    }
}

pub(super) fn as_text(json: &Json) -> String {
    match json {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn cut(text: &str) -> String {
    clip(text, CELL_CHARACTERS)
}
