//! What the placeholders of a Word template stand for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use tenon_engine::{Context, Fault, Image, Node, Row, Table, Value, fault};

use super::formats::formatted;
use crate::content;
use crate::data::{Key, record_of};
use crate::image::codec;
use crate::text::fill::{Fill, Missing};
use crate::text::text_of;

pub enum Filling {
    Text(String),
    /// With the width in points that the placeholder asks for.
    Picture(Image, Option<f32>),
}

pub struct Values<'v> {
    data: &'v Value,
    if_missing: Missing,
    pictures: Option<&'v Path>,
    context: &'v Context<'v>,
    /// For each list that is being repeated, its name and the current item.
    pub items: Vec<(String, Value)>,
}

impl<'v> Values<'v> {
    pub fn new(
        data: &'v Value,
        if_missing: Missing,
        pictures: Option<&'v Path>,
        context: &'v Context<'v>,
    ) -> Result<Self, Fault> {
        record_of(data, "data")?;
        Ok(Self { data, if_missing, pictures, context, items: Vec::new() })
    }

    /// The name and the items of the list that `{lines.price}` asks to repeat.
    pub fn list(&self, placeholder: &str) -> Option<(String, Vec<Value>)> {
        let (name, _) = self.split(placeholder);
        if self.find(name).is_some() {
            return None;
        }
        name.match_indices('.').find_map(|(dot, _)| {
            let items = match self.find(&name[..dot])? {
                Value::List(items) => items.to_vec(),
                Value::Table(table) => records(table),
                _ => return None,
            };
            Some((name[..dot].to_owned(), items))
        })
    }

    pub fn filling(&self, placeholder: &str) -> Result<Filling, Fault> {
        static PICTURE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)^(?:picture|图片)\s*(?:([0-9]+(?:\.[0-9]+)?)\s*(?:cm|厘米))?$")
                .expect("the pattern is valid")
        });
        const POINTS_PER_CM: f32 = 72.0 / 2.54;
        let (name, format) = self.split(placeholder);
        let Some(value) = self.find(name) else { return self.missing(name, placeholder) };
        let picture = format.and_then(|format| PICTURE.captures(format));
        let width = picture.as_ref().and_then(|found| found.get(1)?.as_str().parse::<f32>().ok());
        let width = width.map(|centimetres| centimetres * POINTS_PER_CM);
        Ok(match value {
            Value::Image(image) => Filling::Picture(image.clone(), width),
            _ if picture.is_none() => {
                Filling::Text(prose(value, format, placeholder, self.context)?)
            }
            _ => match text_of(value).trim() {
                "" => Filling::Text(String::new()),
                path => {
                    let path = self.picture_path(Path::new(path));
                    let bytes = content::read(self.context.files, &path)?;
                    Filling::Picture(codec::open(bytes, &path)?, width)
                }
            },
        })
    }

    /// A cell may give a picture's name alone, or its whole path.
    fn picture_path(&self, given: &Path) -> PathBuf {
        let folder = self.pictures.filter(|folder| !given.starts_with(folder));
        folder.map_or_else(|| given.to_owned(), |folder| folder.join(given))
    }

    /// The name in a placeholder, and the format after its colon. A name may have a colon itself.
    fn split<'p>(&self, placeholder: &'p str) -> (&'p str, Option<&'p str>) {
        let inner = placeholder.trim_matches(['{', '}', '｛', '｝']).trim();
        match inner.split_once([':', '：']) {
            Some((name, format)) if self.find(inner).is_none() => {
                (name.trim(), Some(format.trim()))
            }
            _ => (inner, None),
        }
    }

    fn find(&self, name: &str) -> Option<&Value> {
        let (data, key) = match self.item(name) {
            Some((item, "")) => return Some(item),
            // The one blank row of an empty list.
            Some((item @ Value::Null, _)) => return Some(item),
            Some(found) => found,
            None => (self.data, name),
        };
        let own = if let Value::Record(record) = data { record.get(key) } else { None };
        own.or_else(|| Key::parse(key).ok()?.find(data))
    }

    /// The current item that `name` starts with, and the rest of the name.
    fn item<'n>(&self, name: &'n str) -> Option<(&Value, &'n str)> {
        self.items.iter().rev().find_map(|(list, item)| {
            let rest = name.strip_prefix(list.as_str())?;
            Some((item, if rest.is_empty() { rest } else { rest.strip_prefix('.')? }))
        })
    }

    /// What `text.fill` makes of a name without a value, with the names that there are.
    fn missing(&self, name: &str, placeholder: &str) -> Result<Filling, Fault> {
        let data = self.item(name).map_or(self.data, |(item, _)| item).clone();
        let text = format!("{{{name}}}");
        let filled =
            Fill { text: text.clone(), data, if_missing: self.if_missing }.run(self.context)?.text;
        Ok(Filling::Text(if filled == text { placeholder.to_owned() } else { filled }))
    }
}

fn records(table: &Table) -> Vec<Value> {
    let record = |row: &Row| {
        let cells = (0..row.len()).map(|place| row.value(place));
        Value::Record(Arc::new(table.columns.iter().cloned().zip(cells).collect()))
    };
    table.rows.iter().filter(|row| row.is_data()).map(record).collect()
}

/// A value as it reads in a letter.
fn prose(
    value: &Value,
    format: Option<&str>,
    placeholder: &str,
    context: &Context,
) -> Result<String, Fault> {
    match value {
        Value::List(items) => {
            let items = items.iter().map(|item| prose(item, format, placeholder, context));
            Ok(items.collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        Value::Record(_) | Value::Table(_) | Value::Image(_) | Value::Pdf(_) => {
            Err(fault!("word.not_text", placeholder))
        }
        _ => format
            .map_or_else(|| Ok(text_of(value)), |it| formatted(value, it, placeholder, context)),
    }
}
