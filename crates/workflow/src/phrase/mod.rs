//! The simple formulas that the window can show as words and build from menus: a pointer to a
//! value, text with pointers in it, and a rule made of simple tests.

mod names;
mod rule;
mod words;

use minijinja::machinery::ast::{Expr, Stmt};
use minijinja::machinery::{parse, parse_expr};
use minijinja::syntax::SyntaxConfig;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

pub use self::names::Names;
pub(crate) use self::names::watched_files;
pub use self::rule::{ConditionRule, ConditionTest, TestOperator};
use crate::{Formula, Param, Reference};

/// A reference to an earlier step's output, to one of its attributes, or to its length.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Pointer {
    pub step: String,
    pub output: String,
    /// An attribute, or a record's field.
    pub part: Option<String>,
    /// Whether it stands for the number of items.
    pub count: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TextPiece {
    Text { text: String },
    Pointer { pointer: Pointer },
}

impl From<Reference> for Pointer {
    fn from(Reference { step, output }: Reference) -> Self {
        Self { step, output, part: None, count: false }
    }
}

impl Pointer {
    pub fn of(param: &Param) -> Option<Self> {
        match param {
            Param::Ref(reference) => Some(reference.clone().into()),
            _ => Self::read(&expression(param)?),
        }
    }

    /// The pointers of an expression that is a list of pointers only.
    pub fn several(param: &Param) -> Option<Vec<Self>> {
        let Expr::List(list) = expression(param)? else { return None };
        list.items.iter().map(Self::read).collect()
    }

    pub fn reference(&self) -> Reference {
        Reference::new(&self.step, &self.output)
    }

    pub fn is_whole(&self) -> bool {
        self.part.is_none() && !self.count
    }

    pub fn to_param(&self) -> Param {
        if self.is_whole() {
            Param::Ref(self.reference())
        } else {
            Param::Expression(self.source())
        }
    }

    /// As a formula spells it.
    pub fn source(&self) -> String {
        let member = |name: &String| {
            let is_word = name.chars().all(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_');
            match is_word && name.starts_with(char::is_alphabetic) {
                true => format!(".{name}"),
                false => format!("[{}]", quoted(name)),
            }
        };
        let members: String = [&self.output].into_iter().chain(&self.part).map(member).collect();
        format!("{}{members}{}", self.step, if self.count { " | length" } else { "" })
    }

    fn read(written: &Expr) -> Option<Self> {
        if let Expr::Filter(filter) = written {
            let counted = Self::read(filter.expr.as_ref()?)?;
            let counts = filter.name == "length" && filter.args.is_empty() && !counted.count;
            return counts.then_some(Self { count: true, ..counted });
        }
        let (owner, name) = match written {
            Expr::GetAttr(get) => (&get.expr, get.name.to_owned()),
            Expr::GetItem(get) => (&get.expr, get.subscript_expr.as_const()?.as_str()?.to_owned()),
            _ => return None,
        };
        match owner {
            Expr::Var(step) => Some(Reference::new(step.id, name).into()),
            _ => Some(Self { part: Some(name), ..Self::read(owner).filter(Self::is_whole)? }),
        }
    }
}

impl TextPiece {
    /// The pieces of a template that holds only text and pointers.
    pub fn split(source: &str) -> Option<Vec<Self>> {
        let Stmt::Template(whole) = template(source)? else { return None };
        let mut pieces = Vec::new();
        for statement in &whole.children {
            let piece = match statement {
                Stmt::EmitRaw(raw) => Self::Text { text: raw.raw.to_owned() },
                Stmt::EmitExpr(emitted) => Self::read(&emitted.expr)?,
                _ => return None,
            };
            match (pieces.last_mut(), piece) {
                (Some(Self::Text { text }), Self::Text { text: more }) => text.push_str(&more),
                (_, piece) => pieces.push(piece),
            }
        }
        Some(pieces)
    }

    /// Builds a template from pieces, escaping any braces in their text.
    pub fn join(pieces: &[Self]) -> String {
        let written = |piece: &Self| match piece {
            Self::Text { text } => text.replace('{', "{{ \"{\" }}"),
            Self::Pointer { pointer } => format!("{{{{ {} }}}}", pointer.source()),
        };
        pieces.iter().map(written).collect()
    }

    fn read(written: &Expr) -> Option<Self> {
        Some(match written {
            Expr::Const(constant) => Self::Text { text: constant.value.as_str()?.to_owned() },
            _ => Self::Pointer { pointer: Pointer::read(written)? },
        })
    }
}

fn expression(param: &Param) -> Option<Expr<'_>> {
    let Param::Expression(source) = param else { return None };
    Formula::Expression(source).check_length().ok()?;
    parse_expr(source).ok()
}

fn template(source: &str) -> Option<Stmt<'_>> {
    Formula::Template(source).check_length().ok()?;
    let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build().ok()?;
    parse(source, "template", syntax).ok()
}

fn quoted(text: &str) -> String {
    Json::from(text).to_string()
}
