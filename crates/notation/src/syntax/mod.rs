//! The syntax tree, and the ways between it and text.

mod expressions;
mod lex;
mod print;
mod statements;

use serde_json::Value as Json;

pub use self::expressions::parse_expression;
pub use self::print::Dialect;
pub use self::statements::{Kind, PROBE, Statement, parse};

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    /// Never a list or an object.
    Constant(Json),
    Name(String),
    /// What a node's own formula calls the row or item at hand.
    Parameter(&'static str),
    /// An f-string. Its constant texts stand as they are.
    Format(Vec<Expr>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    Attribute(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    /// With its start, end and step. One that is left out is null.
    Slice(Box<Expr>, Box<[Expr; 3]>),
    Call(Box<Expr>, Args),
    Filter(Box<Expr>, String, Args),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// The value, the test, and the value otherwise.
    Choice(Box<[Expr; 3]>),
    Lambda(Vec<String>, Box<Expr>),
    Comprehension(Box<Comprehension>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Args {
    pub positional: Vec<Expr>,
    pub named: Vec<(String, Expr)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Comprehension {
    pub value: Expr,
    pub names: Vec<String>,
    pub over: Expr,
    pub test: Option<Expr>,
}

impl Args {
    pub fn of(positional: impl IntoIterator<Item = Expr>) -> Self {
        Self { positional: positional.into_iter().collect(), named: Vec::new() }
    }

    fn values(&self) -> impl Iterator<Item = &Expr> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.positional.iter_mut().chain(self.named.iter_mut().map(|(_, value)| value))
    }
}

impl Expr {
    pub const NULL: Self = Self::Constant(Json::Null);

    pub fn constant(value: impl Into<Json>) -> Self {
        match value.into() {
            Json::Array(items) => Self::List(items.into_iter().map(Self::constant).collect()),
            Json::Object(entries) => {
                let entry = |(key, value)| (Self::constant(key), Self::constant(value));
                Self::Dict(entries.into_iter().map(entry).collect())
            }
            scalar => Self::Constant(scalar),
        }
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.to_owned())
    }

    /// An output of a step.
    pub fn output(step: &str, output: &str) -> Self {
        Self::name(step).dot(output)
    }

    pub fn dot(self, attribute: &str) -> Self {
        Self::Attribute(Box::new(self), attribute.to_owned())
    }

    pub fn at(self, index: Self) -> Self {
        Self::Index(Box::new(self), Box::new(index))
    }

    pub fn call(self, args: Args) -> Self {
        Self::Call(Box::new(self), args)
    }

    pub fn filter(self, name: &str) -> Self {
        self.filter_with(name, Args::default())
    }

    pub fn filter_with(self, name: &str, args: Args) -> Self {
        Self::Filter(Box::new(self), name.to_owned(), args)
    }

    pub fn binary(self, sign: &'static str, right: Self) -> Self {
        Self::Binary(sign, Box::new(self), Box::new(right))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Constant(value) = self { value.as_str() } else { None }
    }

    /// The step and the output, if that is all it is.
    pub fn as_output(&self) -> Option<(&str, &str)> {
        let Self::Attribute(step, output) = self else { return None };
        if let Self::Name(step) = &**step { Some((step, output)) } else { None }
    }

    /// Its value, if it computes nothing.
    pub fn as_json(&self) -> Option<Json> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::List(items) | Self::Tuple(items) => items.iter().map(Self::as_json).collect(),
            Self::Dict(entries) => {
                let entry = |(key, value): &(Self, Self)| {
                    Some((key.as_text()?.to_owned(), value.as_json()?))
                };
                entries.iter().map(entry).collect()
            }
            _ => None,
        }
    }

    /// Whether `test` holds for it or for any part of it.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Constant(_) | Self::Name(_) | Self::Parameter(_) => Vec::new(),
            Self::Format(items) | Self::List(items) | Self::Tuple(items) => items.iter().collect(),
            Self::Dict(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Self::Attribute(inner, _) | Self::Unary(_, inner) | Self::Lambda(_, inner) => {
                vec![inner]
            }
            Self::Index(left, right) | Self::Binary(_, left, right) => vec![left, right],
            Self::Slice(inner, bounds) => [&**inner].into_iter().chain(bounds.iter()).collect(),
            Self::Call(inner, args) | Self::Filter(inner, _, args) => {
                [&**inner].into_iter().chain(args.values()).collect()
            }
            Self::Choice(parts) => parts.iter().collect(),
            Self::Comprehension(it) => [&it.value, &it.over].into_iter().chain(&it.test).collect(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Constant(_) | Self::Name(_) | Self::Parameter(_) => Vec::new(),
            Self::Format(items) | Self::List(items) | Self::Tuple(items) => {
                items.iter_mut().collect()
            }
            Self::Dict(entries) => {
                entries.iter_mut().flat_map(|(key, value)| [key, value]).collect()
            }
            Self::Attribute(inner, _) | Self::Unary(_, inner) | Self::Lambda(_, inner) => {
                vec![inner]
            }
            Self::Index(left, right) | Self::Binary(_, left, right) => vec![left, right],
            Self::Slice(inner, bounds) => {
                [&mut **inner].into_iter().chain(bounds.iter_mut()).collect()
            }
            Self::Call(inner, args) | Self::Filter(inner, _, args) => {
                [&mut **inner].into_iter().chain(args.values_mut()).collect()
            }
            Self::Choice(parts) => parts.iter_mut().collect(),
            Self::Comprehension(it) => {
                let Comprehension { value, over, test, .. } = &mut **it;
                [value, over].into_iter().chain(test).collect()
            }
        }
    }
}

/// How tightly an operator binds. The order is MiniJinja's, which is Python's with `~` added.
fn precedence(sign: &str) -> Option<u8> {
    Some(match sign {
        "or" => 2,
        "and" => 3,
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in" | "is" | "is not" => COMPARISON,
        "+" | "-" => 6,
        "~" => 7,
        "*" | "/" | "//" | "%" => 8,
        "**" => 9,
        _ => return None,
    })
}

const CHOICE: u8 = 1;
const NOT: u8 = 4;
const COMPARISON: u8 = 5;
const NEGATION: u8 = 10;
const FILTER: u8 = 11;
const ATOM: u8 = 12;
