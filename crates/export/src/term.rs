//! The subset of formulas that can be translated to JavaScript, Jinja and Python.

use minijinja::machinery::ast::{BinOpKind, CallArg, Expr, Stmt, UnaryOpKind};
use minijinja::machinery::{parse, parse_expr};
use minijinja::syntax::SyntaxConfig;
use serde_json::Value as Json;
use tenon_workflow::{Param, Reference};

#[derive(Debug, Clone, PartialEq)]
pub enum Term {
    Constant(Json),
    Output(Reference),
    /// The terms, converted to text and concatenated.
    Text(Vec<Term>),
    List(Vec<Term>),
    Record(Vec<(String, Term)>),
    /// The condition, the term if it holds, and the term if not.
    Choice(Box<[Term; 3]>),
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<[Term; 2]>),
    /// The text, what to find, and what to put in its place.
    Replace(Box<[Term; 3]>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Not,
    IsNone,
    Length,
    Upper,
    Lower,
    Trim,
    UrlEncode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    And,
    Or,
    Equal,
    /// `<`, `<=`, `>` or `>=`.
    Order(&'static str),
    /// `+`, `-`, `*`, `/`, `//` or `%`.
    Arithmetic(&'static str),
    In,
    Item,
    Join,
}

impl Term {
    /// `None` for a formula outside this subset.
    pub fn of(param: &Param) -> Option<Self> {
        match param {
            Param::Constant(value) => Some(Self::Constant(value.clone())),
            Param::Ref(reference) => Some(Self::Output(reference.clone())),
            Param::Expression(source) => expression(&parse_expr(source).ok()?),
            Param::Template(source) => {
                let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build().ok()?;
                statement(&parse(source, "template", syntax).ok()?)
            }
        }
    }

    pub fn constant(value: impl Into<Json>) -> Self {
        Self::Constant(value.into())
    }

    pub fn unary(self, operator: Unary) -> Self {
        Self::Unary(operator, self.into())
    }

    pub fn binary(self, operator: Binary, right: Self) -> Self {
        Self::Binary(operator, [self, right].into())
    }

    pub fn choose(self, yes: Self, no: Self) -> Self {
        Self::Choice([self, yes, no].into())
    }
}

fn statement(written: &Stmt) -> Option<Term> {
    let text = |parts: &[Stmt]| parts.iter().map(statement).collect::<Option<_>>().map(Term::Text);
    match written {
        Stmt::Template(template) => text(&template.children),
        Stmt::EmitRaw(raw) => Some(Term::constant(raw.raw)),
        Stmt::EmitExpr(emitted) => expression(&emitted.expr),
        Stmt::IfCond(it) => {
            Some(expression(&it.expr)?.choose(text(&it.true_body)?, text(&it.false_body)?))
        }
        _ => None,
    }
}

fn expression(written: &Expr) -> Option<Term> {
    Some(match written {
        Expr::Const(constant) => Term::Constant(serde_json::to_value(&constant.value).ok()?),
        Expr::GetAttr(get) => match &get.expr {
            Expr::Var(step) => Term::Output(Reference::new(step.id, get.name)),
            other => expression(other)?.binary(Binary::Item, Term::constant(get.name)),
        },
        Expr::GetItem(get) => {
            expression(&get.expr)?.binary(Binary::Item, expression(&get.subscript_expr)?)
        }
        Expr::List(list) => Term::List(list.items.iter().map(expression).collect::<Option<_>>()?),
        Expr::Map(map) => {
            let entry = |(key, value): (&Expr, &Expr)| {
                Some((key.as_const()?.as_str()?.to_owned(), expression(value)?))
            };
            Term::Record(map.keys.iter().zip(&map.values).map(entry).collect::<Option<_>>()?)
        }
        Expr::IfExpr(it) => {
            let otherwise = expression(it.false_expr.as_ref()?)?;
            expression(&it.test_expr)?.choose(expression(&it.true_expr)?, otherwise)
        }
        Expr::UnaryOp(it) => match it.op {
            UnaryOpKind::Not => expression(&it.expr)?.unary(Unary::Not),
            UnaryOpKind::Neg => {
                Term::constant(0).binary(Binary::Arithmetic("-"), expression(&it.expr)?)
            }
        },
        Expr::BinOp(it) => operation(&it.op, expression(&it.left)?, expression(&it.right)?)?,
        Expr::Test(test) if test.name == "none" => expression(&test.expr)?.unary(Unary::IsNone),
        Expr::Filter(it) => filter(it.name, expression(it.expr.as_ref()?)?, &it.args)?,
        _ => return None,
    })
}

fn operation(kind: &BinOpKind, left: Term, right: Term) -> Option<Term> {
    let operator = match kind {
        BinOpKind::Concat => return Some(Term::Text(vec![left, right])),
        BinOpKind::Ne => return Some(left.binary(Binary::Equal, right).unary(Unary::Not)),
        BinOpKind::Pow => return None,
        BinOpKind::Eq => Binary::Equal,
        BinOpKind::Lt => Binary::Order("<"),
        BinOpKind::Lte => Binary::Order("<="),
        BinOpKind::Gt => Binary::Order(">"),
        BinOpKind::Gte => Binary::Order(">="),
        BinOpKind::ScAnd => Binary::And,
        BinOpKind::ScOr => Binary::Or,
        BinOpKind::Add => Binary::Arithmetic("+"),
        BinOpKind::Sub => Binary::Arithmetic("-"),
        BinOpKind::Mul => Binary::Arithmetic("*"),
        BinOpKind::Div => Binary::Arithmetic("/"),
        BinOpKind::FloorDiv => Binary::Arithmetic("//"),
        BinOpKind::Rem => Binary::Arithmetic("%"),
        BinOpKind::In => Binary::In,
    };
    Some(left.binary(operator, right))
}

fn filter(name: &str, subject: Term, arguments: &[CallArg]) -> Option<Term> {
    Some(match (name, arguments) {
        ("length" | "count", []) => subject.unary(Unary::Length),
        ("upper", []) => subject.unary(Unary::Upper),
        ("lower", []) => subject.unary(Unary::Lower),
        ("trim", []) => subject.unary(Unary::Trim),
        ("urlencode", []) => subject.unary(Unary::UrlEncode),
        ("join", [CallArg::Pos(between)]) => subject.binary(Binary::Join, expression(between)?),
        ("replace", [CallArg::Pos(find), CallArg::Pos(with)]) => {
            Term::Replace([subject, expression(find)?, expression(with)?].into())
        }
        _ => return None,
    })
}
