//! Reads an operation's values off its words: by the phrasebook's rules, and where those can't, by
//! a reader. A correction's words are read the same way, on top of the values that there are.

mod additions;
mod columns;
mod conditions;
mod facts;
mod files;
mod formula;
mod groups;
mod order;
mod pages;
mod pictures;
mod tables;
mod texts;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use tenon_workflow::{Arguments, Form, Shape};

pub(super) use self::columns::new_names;
pub(super) use self::facts::facts;
pub(super) use self::files::{extensions, with_spellings};
pub(super) use self::formula::added_column;
use super::Chore;
use super::pattern::pattern;
use super::phrasebook::{Operation, Rule};
use super::said::{Hit, Said};
use crate::{ColumnKind, ColumnSample, Pick};

/// The key of an object that lists the readings for the model to choose from.
pub(super) const EITHER: &str = "either";

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reader {
    AddedWords,
    Clash,
    Comparison,
    Conditions,
    Dedupe,
    DroppedColumns,
    Edges,
    Exclusions,
    Fill,
    Format,
    Formula,
    Groups,
    Half,
    Join,
    KeptColumns,
    Kinds,
    Labels,
    Lines,
    Links,
    ListedColumn,
    ListedFiles,
    Markup,
    Numbers,
    Order,
    Origin,
    Pages,
    Pivot,
    Position,
    RenamedColumns,
    Renaming,
    Replace,
    Settings,
    Split,
    SplitColumn,
    TurnedPages,
}

/// A node with its arguments, some of which may still have several readings.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Draft {
    pub node: String,
    pub arguments: Map<String, Json>,
}

impl Draft {
    pub fn new(node: &str, arguments: Json) -> Self {
        Self {
            node: node.to_owned(),
            arguments: arguments.as_object().cloned().unwrap_or_default(),
        }
    }

    pub fn of(pick: &Pick) -> Self {
        Self::new(&pick.node, json!(pick.arguments))
    }

    pub fn set(&mut self, input: &str, value: impl Into<Json>) {
        self.arguments.insert(input.to_owned(), value.into());
    }

    /// Leaves open again each input that names a column.
    pub fn reopen_columns(&mut self, form: &Form, columns: &[ColumnSample]) {
        let names: Vec<&str> = columns.iter().map(|it| it.name.as_str()).collect();
        for field in form.inputs.iter().filter(|it| it.shape == Shape::Column) {
            if let Some((value, any)) =
                self.arguments.get_mut(&field.name).zip(either(names.clone()))
            {
                *value = any;
            }
        }
    }

    pub fn into_pick(self, slot: &str) -> Pick {
        let arguments: Arguments =
            serde_json::from_value(self.arguments.into()).expect("any JSON is an argument");
        Pick { slot: slot.to_owned(), node: self.node, arguments }
    }
}

/// The columns of the table as a step gets it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sheet {
    columns: Vec<ColumnSample>,
    /// The column that an earlier step worked out, and the one that it stands for.
    derived: Option<(String, Option<String>)>,
}

impl Sheet {
    pub fn of(chore: &Chore) -> Self {
        Self { columns: chore.columns.clone(), derived: None }
    }

    /// Follows what `draft` does to the columns.
    pub fn pass(&mut self, draft: &Draft) {
        let (arguments, text) =
            (&draft.arguments, |value: &Json| value.as_str().map(str::to_owned));
        let number = |name: &String| ColumnSample {
            name: name.clone(),
            kind: ColumnKind::Number,
            values: Vec::new(),
        };
        let list = |input: &str| {
            arguments.get(input).and_then(Json::as_array).cloned().unwrap_or_default()
        };
        match &*draft.node {
            "table.compute" => {
                self.derived = arguments.get("name").and_then(text).map(|name| (name, None))
            }
            "table.group" => {
                self.columns.retain(|column| list("by").contains(&json!(column.name)));
                let named = |it: &Json| {
                    Some((text(&it["name"]).or(text(&it["column"]))?, text(&it["column"])))
                };
                self.derived = list("aggregates").first().and_then(named);
            }
            "table.rename" => {
                for pair in list("columns") {
                    let Some((old, new)) = text(&pair["column"]).zip(text(&pair["name"])) else {
                        continue;
                    };
                    self.columns
                        .iter_mut()
                        .filter(|it| it.name == old)
                        .for_each(|it| it.name.clone_from(&new));
                }
                return;
            }
            _ => return,
        }
        self.columns.extend(self.derived.iter().map(|(name, _)| number(name)));
    }

    fn names(&self, kind: ColumnKind) -> Vec<String> {
        self.columns.iter().filter(|it| it.kind == kind).map(|it| it.name.clone()).collect()
    }
}

/// One action's steps while their values are read. Most have one.
pub(crate) struct Reading<'f> {
    operation: &'f Operation,
    form: &'f Form,
    pub drafts: Vec<Draft>,
}

impl<'f> Reading<'f> {
    pub fn new(operation: &'f Operation, form: &'f Form, mut drafts: Vec<Draft>) -> Self {
        if drafts.iter().all(|draft| draft.node != form.id) {
            drafts.push(Draft::new(&form.id, Json::Null));
        }
        Self { operation, form, drafts }
    }

    pub fn read(&mut self, said: &Said, sheet: &Sheet) {
        let mut found = Map::new();
        for rule in &self.operation.values {
            let is_open = rule.inputs.keys().any(|input| !found.contains_key(input));
            if let Some(hit) = rule.hit(said).filter(|_| is_open) {
                for (input, value) in &rule.inputs {
                    let value = self
                        .form
                        .input(input)
                        .and_then(|field| field.coerce(&filled(value, &hit)).ok());
                    if let Some(value) = value {
                        found.entry(input).or_insert(value);
                    }
                }
            }
        }
        let replaces = &self.operation.replaces;
        if replaces.iter().any(|input| found.contains_key(input)) {
            self.main().arguments.retain(|input, _| !replaces.contains(input));
        }
        self.main().arguments.extend(found);
        let Some(reader) = self.operation.reader else { return };
        let read = match reader {
            Reader::AddedWords => additions::words,
            Reader::Clash => files::clash,
            Reader::Comparison => tables::comparison,
            Reader::Conditions => conditions::conditions,
            Reader::Dedupe => columns::dedupe,
            Reader::DroppedColumns => columns::dropped,
            Reader::Edges => pictures::edges,
            Reader::Exclusions => files::exclusions,
            Reader::Fill => columns::fill,
            Reader::Format => columns::format,
            Reader::Formula => formula::formula,
            Reader::Groups => groups::groups,
            Reader::Half => pictures::half,
            Reader::Join => tables::join,
            Reader::KeptColumns => columns::kept,
            Reader::Kinds => files::kinds,
            Reader::Labels => formula::labels,
            Reader::Lines => texts::lines,
            Reader::Links => texts::links,
            Reader::ListedColumn => columns::listed,
            Reader::ListedFiles => files::listed,
            Reader::Markup => texts::markup,
            Reader::Numbers => additions::numbers,
            Reader::Order => order::order,
            Reader::Origin => tables::origin,
            Reader::Pages => pages::pages,
            Reader::Pivot => groups::pivot,
            Reader::Position => pictures::position,
            Reader::RenamedColumns => columns::renamed,
            Reader::Renaming => files::renaming,
            Reader::Replace => texts::replace,
            Reader::Settings => texts::settings,
            Reader::Split => columns::split,
            Reader::SplitColumn => columns::split_column,
            Reader::TurnedPages => pages::turned,
        };
        read(self, said, sheet);
    }

    /// Offers a number that no rule has placed to the inputs that still lack one.
    pub fn offer_numbers(&mut self, said: &Said) {
        let is_needed = |name: &String| {
            self.form.input(name).is_some_and(|it| it.is_required())
                || self.form.needs_one_of.contains(name)
        };
        let has_one = self.form.needs_one_of.iter().any(|input| self.has(input));
        let open =
            self.form.inputs.iter().filter(|it| matches!(it.shape, Shape::Integer | Shape::Number));
        let open: Vec<_> =
            open.filter(|it| !has_one && is_needed(&it.name) && !self.has(&it.name)).collect();
        let Some(hit) = said
            .hits(pattern!("<number>"))
            .into_iter()
            .find(|hit| !hit.is_spent())
            .filter(|_| !open.is_empty())
        else {
            return;
        };
        let (number, known) = (json!(hit.take(0)), self.main().arguments.clone());
        let with = |field: &&tenon_workflow::Field| {
            let value = field.coerce(&number).ok()?;
            Some(known.clone().into_iter().chain([(field.name.clone(), value)]).collect::<Json>())
        };
        if let Some(Json::Object(arguments)) = either(open.iter().filter_map(with).collect()) {
            self.main().arguments = arguments;
        }
    }

    pub fn has(&self, input: &str) -> bool {
        self.drafts
            .iter()
            .any(|draft| draft.node == self.form.id && draft.arguments.contains_key(input))
    }

    fn main(&mut self) -> &mut Draft {
        let main = self.drafts.iter_mut().find(|draft| draft.node == self.form.id);
        main.expect("a reading has a draft of its node")
    }

    fn set(&mut self, input: &str, value: impl Into<Json>) {
        self.main().set(input, value);
    }

    fn offer(&mut self, input: &str, value: Option<impl Into<Json>>) {
        value.into_iter().for_each(|value| self.set(input, value));
    }

    fn list(&mut self, input: &str) -> Vec<Json> {
        self.main().arguments.get(input).and_then(Json::as_array).cloned().unwrap_or_default()
    }

    /// One step for each of `all`, in place of any that has the same value for `key`.
    fn repeat(&mut self, key: &str, all: Vec<Json>) {
        for arguments in all {
            let is_same =
                |it: &&mut Draft| it.arguments.get(key).is_none_or(|old| *old == arguments[key]);
            let new = Draft::new(&self.form.id, arguments.clone());
            match self.drafts.iter_mut().filter(|it| it.node == new.node).find(is_same) {
                Some(old) => old.arguments.extend(new.arguments),
                None => self.drafts.push(new),
            }
        }
    }
}

impl Rule {
    fn hit<'s>(&self, said: &'s Said) -> Option<Hit<'s>> {
        let is_remark = |hit: &Hit| hit.clauses().all(|it| said.chore.clauses[it].is_remark);
        let is_wish = |hit: &Hit| !hit.is_negated() && !is_remark(hit);
        let counts = |hit: &Hit| (self.negated_too || is_wish(hit)) && !hit.is_spent();
        let hit = said.hits(&self.said).into_iter().find(counts);
        hit.filter(|_| self.unless_said.as_ref().is_none_or(|it| !said.has(it)))
    }
}

fn filled(value: &Json, hit: &Hit) -> Json {
    let text = match value {
        Json::Array(items) => return items.iter().map(|it| filled(it, hit)).collect(),
        Json::String(text) if text.contains('$') => text,
        fixed => return fixed.clone(),
    };
    match (text.as_str(), hit.take(0).parse::<f64>()) {
        ("$1*100", Ok(number)) => json!(number * 100.0),
        ("$1+1", Ok(number)) => json!(number + 1.0),
        _ => {
            let piece = |piece: &str| match piece.split_at_checked(1) {
                Some((place @ ("1" | "2"), rest)) => hit.take(usize::from(place == "2")) + rest,
                _ => piece.to_owned(),
            };
            let mut pieces = text.split('$');
            json!(
                pieces
                    .next()
                    .map(str::to_owned)
                    .into_iter()
                    .chain(pieces.map(piece))
                    .collect::<String>()
            )
        }
    }
}

/// The lone option, or all of them for the model to choose from.
fn either<T: Into<Json>>(options: Vec<T>) -> Option<Json> {
    let mut options: Vec<Json> = options.into_iter().map(Into::into).collect();
    if options.len() > 1 { Some(json!({ EITHER: options })) } else { options.pop() }
}
