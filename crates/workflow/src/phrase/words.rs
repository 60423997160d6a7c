//! Puts formulas into plain words. One that is too involved keeps its spelling, with a name in
//! place of each step's id.

use std::mem::discriminant;

use minijinja::machinery::ast::{BinOp, BinOpKind, CallArg, Expr, Stmt, UnaryOpKind};
use minijinja::value::ValueKind;
use serde_json::Value as Json;

use super::TestOperator::{self, *};
use super::{Names, Pointer, expression, template};
use crate::output::ITEM;
use crate::{Formula, Label, Language, Param, Reference, START, Shape, Type};

impl Names<'_> {
    /// Such as "Image's width is more than 100".
    pub fn condition(&self, param: &Param) -> Label {
        self.plain_condition(param).unwrap_or_else(|| self.spelling(param))
    }

    /// `None` for a condition that is too involved for words.
    pub fn plain_condition(&self, param: &Param) -> Option<Label> {
        match param {
            Param::Ref(reference) => Some(self.has_value(&reference.clone().into(), Holds)),
            _ => self.test(&expression(param)?),
        }
    }

    /// Such as "blog/[this file's name]".
    pub fn value(&self, param: &Param) -> Label {
        self.plain_value(param).unwrap_or_else(|| self.spelling(param))
    }

    /// The source of a formula, with its references in words. It leaves nothing out.
    pub fn spelling(&self, param: &Param) -> Label {
        let formula = match param {
            Param::Constant(Json::Null) => return Label::verbatim("…"),
            Param::Constant(Json::String(text)) => return Label::verbatim(text),
            Param::Constant(value) => return Label::verbatim(value.to_string()),
            Param::Ref(reference) => return self.placeholder(&reference.clone().into()),
            Param::Template(source) => Formula::Template(source),
            Param::Expression(source) => Formula::Expression(source),
        };
        if formula.paths().is_err() {
            return filled_in(Label::new("a formula with a mistake", "有错误的公式"));
        }
        let name = |step: &str, members: &[&str]| match members.split_first() {
            Some((output, rest)) => {
                let part = rest.first().map(|part| (*part).to_owned());
                self.placeholder(&Pointer { part, ..Reference::new(step, *output).into() })
            }
            None => filled_in(self.source_title(step)),
        };
        Label::new(
            formula.without_steps(|step, members| name(step, members).en),
            formula.without_steps(|step, members| name(step, members).zh),
        )
    }

    /// The title of a step that a value comes from. A draft may have lost that step.
    pub(crate) fn source_title(&self, step: &str) -> Label {
        if step == START || self.step(step).is_some() {
            self.title(step)
        } else {
            Label::new("a deleted step", "已删除的步骤")
        }
    }

    /// Whether it is a picture, a table or a PDF, which has no name to show.
    pub(crate) fn is_content(&self, pointer: &Pointer) -> bool {
        self.shape(pointer).ty().holds_handles()
    }

    fn plain_value(&self, param: &Param) -> Option<Label> {
        let filled = |written: &Expr| match (Pointer::read(written), written) {
            (Some(pointer), _) => Some(self.placeholder(&pointer)),
            (_, Expr::Const(it)) => Some(Label::verbatim(it.value.to_string())),
            _ => self.term(written).map(filled_in),
        };
        let Param::Template(source) = param else {
            return match expression(param)? {
                Expr::List(list) if !list.items.is_empty() => {
                    list.items.iter().map(filled).collect::<Option<Vec<_>>>().map(Label::list)
                }
                written => filled(&written),
            };
        };
        let Stmt::Template(whole) = template(source)? else { return None };
        let pieces = whole.children.iter().map(|statement| match statement {
            Stmt::EmitRaw(it) => Some(Label::verbatim(it.raw)),
            Stmt::EmitExpr(it) => filled(&it.expr),
            _ => None,
        });
        Some(Label::join(pieces.collect::<Option<Vec<_>>>()?, ""))
    }

    /// A field of a loop's row needs only its name, as in "Dear [Name]".
    fn placeholder(&self, pointer: &Pointer) -> Label {
        let is_item = pointer.output == ITEM;
        let is_row = is_item && self.shape(&pointer.reference().into()) == Shape::Json;
        filled_in(match &pointer.part {
            Some(column) if is_row && !pointer.count => Label::verbatim(column),
            _ if !is_item && self.is_content(pointer) => {
                phrase(("the result of {0}", "{0}的结果"), &[self.title(&pointer.step)])
            }
            _ => self.words(pointer),
        })
    }

    /// An expression that is read as yes or no.
    fn test(&self, written: &Expr) -> Option<Label> {
        match written {
            Expr::BinOp(it) if is_logic(written) => {
                let side = |side: &Expr| {
                    let is_grouped = is_logic(side) && !continues(side, it);
                    self.test(side).map(|words| if is_grouped { grouped(words) } else { words })
                };
                let joint = match it.op {
                    BinOpKind::ScOr => ("{0} or {1}", "{0}，或{1}"),
                    _ => ("{0} and {1}", "{0}，且{1}"),
                };
                Some(phrase(joint, &[side(&it.left)?, side(&it.right)?]))
            }
            Expr::UnaryOp(it) if matches!(it.op, UnaryOpKind::Not) => match is_logic(&it.expr) {
                true => self.test(&it.expr).map(negated),
                false => self.comparison(&it.expr, true),
            },
            _ => self.comparison(written, false),
        }
    }

    fn comparison(&self, written: &Expr, is_negated: bool) -> Option<Label> {
        let side = |it: &Expr| if is_arithmetic(it) { self.term(it) } else { self.operand(it) };
        let (subject, operator, operand) = match TestOperator::read(written) {
            Some((list @ Expr::List(_), Contains, item)) => {
                let words = match is_negated {
                    true => ("{0} is none of {1}", "{0}不是{1}中的任何一个"),
                    false => ("{0} is one of {1}", "{0}是{1}之一"),
                };
                return Some(phrase(words, &[side(item)?, self.term(list)?]));
            }
            Some(parts) => parts,
            None => {
                let operator = if is_negated { Fails } else { Holds };
                return Some(self.has_value(&Pointer::read(written)?, operator));
            }
        };
        let operator = if is_negated && operator == Contains { Lacks } else { operator };
        let ty = Pointer::read(subject).map_or(Type::Json, |it| self.shape(&it).ty());
        let parts = [side(subject)?, operator.words(&ty), side(operand)?];
        let words = phrase(("{0} {1} {2}", "{0}{1}{2}"), &parts);
        Some(if is_negated && operator != Lacks { negated(words) } else { words })
    }

    fn has_value(&self, pointer: &Pointer, operator: TestOperator) -> Label {
        let parts = [self.words(pointer), operator.words(&self.shape(pointer).ty())];
        phrase(("{0} {1}", "{0}{1}"), &parts)
    }

    /// An expression that is read as a value.
    fn term(&self, written: &Expr) -> Option<Label> {
        if let Some(pointer) = Pointer::read(written) {
            return Some(self.words(&pointer));
        }
        match written {
            Expr::Const(it) => Some(match it.value.kind() {
                ValueKind::String => Label::verbatim(format!("“{}”", it.value)),
                ValueKind::Bool if it.value.is_true() => Label::new("yes", "“是”"),
                ValueKind::Bool => Label::new("no", "“否”"),
                ValueKind::None => Label::new("nothing", "空"),
                _ => Label::verbatim(it.value.to_string()),
            }),
            Expr::UnaryOp(it) if matches!(it.op, UnaryOpKind::Neg) => {
                Some(phrase(("-{0}", "-{0}"), &[self.operand(&it.expr)?]))
            }
            Expr::BinOp(it) if let Some(words) = arithmetic(it.op) => {
                let is_chain = continues(&it.left, it) && matches!(it.op, BinOpKind::Add);
                let left = if is_chain { self.term(&it.left) } else { self.operand(&it.left) };
                Some(phrase(words, &[left?, self.operand(&it.right)?]))
            }
            Expr::BinOp(it)
                if matches!(it.op, BinOpKind::ScOr) && Pointer::read(&it.left).is_some() =>
            {
                let parts = [self.term(&it.left)?, self.operand(&it.right)?];
                Some(phrase(("{0}, or else {1}", "{0}，没有则用{1}"), &parts))
            }
            Expr::Filter(it) if it.args.is_empty() => {
                Some(phrase(filter(it.name)?, &[self.operand(it.expr.as_ref()?)?]))
            }
            Expr::Call(it) if let (Expr::GetAttr(method), []) = (&it.expr, &it.args[..]) => {
                Some(phrase(filter(method.name)?, &[self.operand(&method.expr)?]))
            }
            Expr::Filter(it) if let ("round", [CallArg::Pos(places)]) = (it.name, &it.args[..]) => {
                let parts = [self.operand(it.expr.as_ref()?)?, self.operand(places)?];
                Some(phrase(("{0} to {1} decimal places", "{0}保留{1}位小数"), &parts))
            }
            Expr::List(it) if !it.items.is_empty() => {
                let items = it.items.iter().map(|item| self.operand(item));
                items.collect::<Option<Vec<_>>>().map(Label::list)
            }
            _ => self.test(written),
        }
    }

    /// A term inside another, in brackets if it has an operator of its own.
    fn operand(&self, written: &Expr) -> Option<Label> {
        let words = self.term(written)?;
        let is_compound = match written {
            Expr::UnaryOp(it) => matches!(it.op, UnaryOpKind::Not),
            _ => matches!(written, Expr::BinOp(_) | Expr::Test(_)),
        };
        Some(if is_compound { grouped(words) } else { words })
    }
}

/// A phrase in English and in Chinese, with `{0}`, `{1}` and so on for its parts.
type Pattern = (&'static str, &'static str);

fn arithmetic(operator: BinOpKind) -> Option<Pattern> {
    Some(match operator {
        BinOpKind::Add => ("{0} plus {1}", "{0}加{1}"),
        BinOpKind::Sub => ("{0} minus {1}", "{0}减{1}"),
        BinOpKind::Mul => ("{0} times {1}", "{0}乘以{1}"),
        BinOpKind::Div => ("{0} divided by {1}", "{0}除以{1}"),
        BinOpKind::FloorDiv => ("{0} divided by {1} and rounded down", "{0}除以{1}的整数商"),
        BinOpKind::Rem => ("the remainder of {0} divided by {1}", "{0}除以{1}的余数"),
        _ => return None,
    })
}

fn filter(name: &str) -> Option<Pattern> {
    Some(match name {
        "length" | "count" => ("the length of {0}", "{0}的长度"),
        "sum" => ("the sum of {0}", "{0}的总和"),
        "round" => ("{0} rounded", "{0}四舍五入"),
        "int" => ("{0} as a whole number", "{0}取整"),
        "lower" => ("{0} in lower case", "{0}的小写"),
        "upper" => ("{0} in capitals", "{0}的大写"),
        // These change only how a value is held or sent.
        "float" | "string" | "urlencode" => ("{0}", "{0}"),
        _ => return None,
    })
}

fn is_arithmetic(written: &Expr) -> bool {
    matches!(written, Expr::BinOp(it) if arithmetic(it.op).is_some())
}

fn is_logic(written: &Expr) -> bool {
    matches!(written, Expr::BinOp(it) if matches!(it.op, BinOpKind::ScAnd | BinOpKind::ScOr))
}

/// Whether `side` has the operator of `whole`, as in `a + b + c`.
fn continues(side: &Expr, whole: &BinOp) -> bool {
    matches!(side, Expr::BinOp(it) if discriminant(&it.op) == discriminant(&whole.op))
}

fn grouped(words: Label) -> Label {
    phrase(("({0})", "（{0}）"), &[words])
}

fn negated(words: Label) -> Label {
    phrase(("not ({0})", "不满足（{0}）"), &[words])
}

/// Marks what a run fills in.
fn filled_in(words: Label) -> Label {
    phrase(("[{0}]", "【{0}】"), &[words])
}

fn phrase((en, zh): Pattern, parts: &[Label]) -> Label {
    Label::new(fill(en, parts, Language::En), fill(zh, parts, Language::Zh))
}

fn fill(pattern: &str, parts: &[Label], language: Language) -> String {
    // Chinese sets numbers apart with spaces.
    let is_apart = |a: char, b: char| Language::is_han(a) && (b.is_ascii_digit() || b == '-');
    let mut text = String::new();
    for piece in pattern.split(['{', '}']) {
        let part = piece.parse::<usize>().ok().and_then(|place| parts.get(place));
        let piece = part.map_or(piece, |part| part.get(language));
        let ends = text.chars().next_back().zip(piece.chars().next());
        if ends.is_some_and(|(a, b)| is_apart(a, b) || is_apart(b, a)) {
            text.push(' ');
        }
        text.push_str(piece);
    }
    text
}
