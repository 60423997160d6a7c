use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

use crate::{Label, Type};

/// One input or output, of a node or of a workflow.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Field {
    pub name: String,
    pub title: Label,
    /// Anything that the title doesn't explain. May be empty.
    pub help: Label,
    pub shape: Shape,
    /// May be left without a value.
    pub optional: bool,
    pub default: Option<Json>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    /// Common values of a free text, such as colours. The node takes each by its titles too.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub known_values: Option<Vec<Choice>>,
    /// Optional, but also asked for whenever the step has to ask for a required value.
    #[serde(skip)]
    pub asked_along: bool,
    /// Its text is an expression that the node evaluates itself, for each row or item.
    #[serde(skip)]
    pub is_formula: bool,
    /// The external resource that its value names, which the user has to grant.
    #[serde(skip)]
    pub reaches: Option<Outside>,
    /// Set if its file is part of the workflow, as a template is. The value is the name of the
    /// workflow's input for that file.
    #[serde(skip)]
    pub asset: Option<&'static str>,
    /// Set if this input is derived from a [path in the workflow](crate::NamedPath), and not
    /// declared.
    #[serde(skip)]
    pub is_named_path: bool,
}

/// The kind of external resource that an input names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outside {
    Url,
    /// Other hosts that a request may be redirected to.
    Hosts,
    /// The HTTP method.
    Method,
    /// A request's body, which makes POST the default method.
    Body,
    MailServer,
    /// The address of a connected mailbox.
    MailAccount,
    /// The name of a secret that goes to the step's server.
    Secret,
    /// The name of a secret that is the address.
    SecretUrl,
    Program,
    /// The arguments of a program or a tool.
    Arguments,
    /// The name of an MCP server in the user's `mcp.json`.
    McpServer,
    McpTool,
    Workflow,
    WorkflowInputs,
}

/// The values that a field takes. Finer than [`Type`]: it also picks the control in a form and
/// the options that a small model gets.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    Text,
    /// The name of a column of the node's table.
    Column,
    Integer,
    Number,
    Boolean,
    /// `2024-03-05`, with or without a time.
    Date,
    File {
        access: Access,
    },
    Folder {
        access: Access,
    },
    Image,
    Table,
    Pdf,
    Json,
    Choice {
        options: Vec<Choice>,
    },
    List {
        item: Box<Shape>,
    },
    Record {
        fields: Vec<Field>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Read,
    Write,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Choice {
    pub value: String,
    pub title: Label,
}

impl Field {
    pub fn new(name: impl Into<String>, title: Label, shape: Shape) -> Self {
        Self {
            name: name.into(),
            title,
            help: Label::default(),
            shape,
            optional: false,
            default: None,
            minimum: None,
            maximum: None,
            known_values: None,
            asked_along: false,
            is_formula: false,
            reaches: None,
            asset: None,
            is_named_path: false,
        }
    }

    pub fn help(self, (en, zh): (&str, &str)) -> Self {
        Self { help: Label::new(en, zh), ..self }
    }

    pub fn optional(self, optional: bool) -> Self {
        Self { optional, ..self }
    }

    pub fn default(self, value: impl Into<Json>) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    pub fn min(self, minimum: impl Into<f64>) -> Self {
        Self { minimum: Some(minimum.into()), ..self }
    }

    pub fn max(self, maximum: impl Into<f64>) -> Self {
        Self { maximum: Some(maximum.into()), ..self }
    }

    /// Each in English and in Chinese.
    pub fn known_values(self, values: &[(&str, &str)]) -> Self {
        let known =
            |&(en, zh): &(&str, &str)| Choice { value: en.into(), title: Label::new(en, zh) };
        Self { known_values: Some(values.iter().map(known).collect()), ..self }
    }

    pub fn asked_along(self) -> Self {
        Self { asked_along: true, ..self }
    }

    pub fn formula(self) -> Self {
        Self { is_formula: true, ..self }
    }

    pub fn reaches(self, outside: Outside) -> Self {
        Self { reaches: Some(outside), ..self }
    }

    pub fn asset(self, input: &'static str) -> Self {
        Self { asset: Some(input), ..self }
    }

    pub fn ty(&self) -> Type {
        self.shape.ty()
    }

    /// Whether someone has to give a value.
    pub fn is_required(&self) -> bool {
        !self.optional && self.default.is_none()
    }
}

impl Shape {
    pub fn ty(&self) -> Type {
        match self {
            Self::Text | Self::Column | Self::Choice { .. } => Type::Text,
            Self::Integer | Self::Number => Type::Number,
            Self::Boolean => Type::Boolean,
            Self::Date => Type::Date,
            Self::File { .. } | Self::Folder { .. } => Type::Path,
            Self::Image => Type::Image,
            Self::Table => Type::Table,
            Self::Pdf => Type::Pdf,
            Self::Json | Self::Record { .. } => Type::Json,
            Self::List { item } => Type::list_of(item.ty()),
        }
    }
}
