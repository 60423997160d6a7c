//! A node's form: its id, inputs, outputs, effects and examples.

mod coerce;
mod field;
mod schema;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use ts_rs::TS;

pub use field::{Access, Choice, Field, Outside, Shape};
pub(crate) use schema::Schema;
pub use schema::as_schema;

use crate::{Label, Type};

#[derive(Debug, Clone, PartialEq)]
pub struct Form {
    /// `family.verb`, such as `image.crop`. Saved in canvases, so it never changes.
    pub id: String,
    pub title: Label,
    pub description: Label,
    /// Other words that people use for it, in both languages.
    pub keywords: Vec<String>,
    /// The first is the subject: what the node works on.
    pub inputs: Vec<Field>,
    /// Optional inputs of which at least one must be given.
    pub needs_one_of: Vec<String>,
    pub outputs: Vec<Field>,
    pub effects: Vec<Effect>,
    pub role: Option<NodeRole>,
    pub examples: Vec<Example>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    ReadsFiles,
    WritesFiles,
    /// Moves or deletes the file that it works on.
    MovesFiles,
    /// Makes web requests.
    Network,
    /// Sends mail or chat messages, which can't be taken back.
    SendsMessages,
    /// Reads a connected mailbox.
    ReadsMail,
    /// Marks or moves emails there, or adds a draft.
    ChangesMail,
    RunsCommands,
    /// Sends text to the configured model.
    AsksModel,
    /// Has whatever effects the other workflow has.
    CallsWorkflow,
    Notifies,
}

/// A purpose for which the enricher may insert the node by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeRole {
    /// Opens a file: its first input is a path, and its first output is the content.
    Reader,
    /// Saves a file: its first input is the content, and it needs no other.
    Writer,
    /// Lists the files of the folder in its first input. A choice named after a type filters them.
    Lister,
}

/// A use of a node: a test of the node, and a worked example for people and models.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Example {
    /// How someone would ask for it.
    pub request: Label,
    /// An image or a table is given as the path of a sample file.
    pub arguments: Map<String, Json>,
    /// A subset of the outputs' summary, which the test expects.
    pub gives: Json,
}

impl Form {
    pub fn family(&self) -> &str {
        self.id.split_once('.').map_or("", |(family, _)| family)
    }

    pub fn verb(&self) -> &str {
        self.id.split_once('.').map_or(&self.id, |(_, verb)| verb)
    }

    pub fn input(&self, name: &str) -> Option<&Field> {
        self.inputs.iter().find(|field| field.name == name)
    }

    pub fn subject(&self) -> Option<&Field> {
        self.inputs.first()
    }

    /// The node's `form.json`.
    pub fn to_json(&self) -> Json {
        let mut inputs = json!(Schema::of_fields(&self.inputs));
        if !self.needs_one_of.is_empty() {
            let either = self.needs_one_of.iter().map(|name| json!({ "required": [name] }));
            inputs["anyOf"] = either.collect();
        }
        json!({
            "id": self.id,
            "title": self.title,
            "description": self.description,
            "inputs": inputs,
            "outputs": Schema::of_fields(&self.outputs),
            "effects": self.effects,
            "examples": self.examples,
        })
    }
}

/// The nodes that exist.
pub trait Catalog: Send + Sync {
    fn forms(&self) -> &[Form];

    fn form(&self, id: &str) -> Option<&Form> {
        self.forms().iter().find(|form| form.id == id)
    }

    /// The node that opens a file as a value of type `content`.
    fn reader(&self, content: &Type) -> Option<&Form> {
        let gives = |form: &Form| form.outputs.first().is_some_and(|f| f.ty() == *content);
        self.forms().iter().find(|form| form.role == Some(NodeRole::Reader) && gives(form))
    }

    /// The node that saves a value of type `content`.
    fn writer(&self, content: &Type) -> Option<&Form> {
        let takes = |form: &Form| form.subject().is_some_and(|f| f.ty() == *content);
        self.forms().iter().find(|form| form.role == Some(NodeRole::Writer) && takes(form))
    }

    fn lister(&self) -> Option<&Form> {
        self.forms().iter().find(|form| form.role == Some(NodeRole::Lister))
    }
}

impl Catalog for Vec<Form> {
    fn forms(&self) -> &[Form] {
        self
    }
}
