//! Steps that the text leaves out: reading a web answer as data or as a table.

use tenon_workflow::{Effect, Field, Form, Type};

use super::arguments::Given;
use super::settings::Settings;
use super::{Lowered, Reader};
use crate::syntax::Expr;

/// The families whose subject is data, and never a plain text.
const DATA_FAMILIES: [&str; 3] = ["json", "yaml", "xml"];
/// These are no text, so they have to be downloaded.
const WORKBOOK_ENDINGS: [&str; 5] = [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"];

impl<'a> Reader<'a> {
    /// `value` as `field` needs it.
    pub(super) fn converted(&mut self, value: Expr, field: &Field, form: &Form) -> Lowered<Expr> {
        let is_data = DATA_FAMILIES.contains(&form.family()) && form.subject() == Some(field);
        match field.ty() {
            Type::Json if is_data => self.as_data(value),
            Type::List(item) if *item == Type::Json => self.as_data(value),
            Type::Table if self.is_records(&value) => self.apply("table.from_rows", [value]),
            Type::Table => match self.table_text(&value)? {
                Some(text) => self.apply("table.parse", [text]),
                None => Ok(value),
            },
            _ => Ok(value),
        }
    }

    /// The call to make instead, if `table.read` is given a web address or an answer.
    pub(super) fn redirected(
        &mut self,
        form: &'a Form,
        mut given: Given,
    ) -> Lowered<(&'a Form, Given)> {
        let is_known = |parser: &&Form| {
            given.iter().all(|(name, _)| name == "path" || parser.input(name).is_some())
        };
        let parser = self.catalog.form("table.parse").filter(is_known);
        if let Some(parser) = parser.filter(|_| form.id == "table.read")
            && let Some(subject) = given.iter_mut().find(|(name, _)| name == "path")
            && let Some(text) = self.table_text(&subject.1)?
        {
            *subject = ("text".to_owned(), text);
            return Ok((parser, given));
        }
        Ok((form, given))
    }

    /// Parses it if it is the text of an answer or a file. Long ids become text, as in `data`.
    pub(super) fn as_data(&mut self, value: Expr) -> Lowered<Expr> {
        let parser = self.catalog.form("json.parse").filter(|_| self.is_fetched_text(&value));
        let Some(parser) = parser else { return Ok(value) };
        let given = [("text", value), ("long_numbers", Expr::constant("text"))];
        let given = given.map(|(name, value)| (name.to_owned(), value)).into();
        let step = self.push_node(parser, given, None, &Settings::default())?;
        self.settle(step)
    }

    /// Whether it is the text that a step got from the network, a program or a file.
    pub(super) fn is_fetched_text(&self, value: &Expr) -> bool {
        let Some((step, output)) = value.as_output() else { return false };
        let Some(Some(form)) = self.forms.get(step) else { return false };
        let is_text = |first: &Field| first.name == output && first.ty() == Type::Text;
        form.effects.iter().any(|it| *it != Effect::WritesFiles)
            && form.outputs.first().is_some_and(is_text)
    }

    /// The text of the table that `value` stands for, unless that is a path.
    fn table_text(&mut self, value: &Expr) -> Lowered<Option<Expr>> {
        if is_address_of_text(value) {
            return self.apply("http.request", [value.clone()]).map(Some);
        }
        Ok(self.is_fetched_text(value).then(|| value.clone()))
    }

    /// Whether it is a list of data, or a node's data or a part of that. A loop's item may be a path.
    fn is_records(&self, value: &Expr) -> bool {
        match (self.type_of(value), value) {
            (Type::List(item), _) => *item == Type::Json,
            (Type::Json, _) if let Some((step, _)) = value.as_output() => {
                matches!(self.forms.get(step), Some(Some(_)))
            }
            (Type::Json, Expr::Attribute(inner, _) | Expr::Index(inner, _)) => {
                self.type_of(inner) == Type::Json && self.is_records(inner)
            }
            _ => false,
        }
    }
}

fn is_address_of_text(value: &Expr) -> bool {
    let parts =
        if let Expr::Format(parts) = value { &parts[..] } else { std::slice::from_ref(value) };
    let [start, end] = [parts.first(), parts.last()].map(|it| it.and_then(Expr::as_text));
    let path = end.and_then(|end| end.split(['?', '#']).next()).unwrap_or_default().to_lowercase();
    start.is_some_and(|it| it.starts_with("https://") || it.starts_with("http://"))
        && !WORKBOOK_ENDINGS.iter().any(|ending| path.ends_with(ending))
}
