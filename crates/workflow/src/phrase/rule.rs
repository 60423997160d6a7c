//! A condition as a list of simple tests, of which all or any must hold.

use minijinja::machinery::ast::{BinOpKind, CallArg, Expr, UnaryOpKind};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Names, Pointer, TextPiece, expression, quoted};
use crate::{Label, Param, Type};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ConditionRule {
    /// Whether one test is enough. Otherwise all must hold.
    pub any: bool,
    pub tests: Vec<ConditionTest>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ConditionTest {
    pub subject: Pointer,
    pub operator: TestOperator,
    /// Unused by an operator that looks at the subject alone.
    pub operand: TextPiece,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TestOperator {
    Equals,
    Differs,
    Above,
    AtLeast,
    Below,
    AtMost,
    Contains,
    Lacks,
    StartsWith,
    EndsWith,
    /// It is yes, or not empty.
    Holds,
    Fails,
}

use TestOperator::*;

impl TestOperator {
    /// Those that make sense for a subject of this type, the most usual first.
    pub fn suited_to(ty: &Type) -> &'static [Self] {
        match ty {
            Type::Boolean => &[Holds, Fails],
            Type::Number => &[Above, AtLeast, Below, AtMost, Equals, Differs],
            Type::Date => &[Above, AtLeast, Below, AtMost],
            Type::Text => &[Equals, Differs, Contains, Lacks, StartsWith, EndsWith, Holds, Fails],
            Type::List(_) | Type::Table => &[Holds, Fails],
            Type::Json => {
                &[Equals, Differs, Above, AtLeast, Below, AtMost, Contains, Lacks, Holds, Fails]
            }
            Type::Path | Type::Image | Type::Pdf => &[],
        }
    }

    pub fn takes_operand(self) -> bool {
        !matches!(self, Holds | Fails)
    }

    /// What follows a subject of this type.
    pub fn words(self, ty: &Type) -> Label {
        let (en, zh) = match (self, ty) {
            (Above, Type::Date) => ("is after", "晚于"),
            (AtLeast, Type::Date) => ("is not before", "不早于"),
            (Below, Type::Date) => ("is before", "早于"),
            (AtMost, Type::Date) => ("is not after", "不晚于"),
            (Holds, Type::Boolean) => ("is yes", "为“是”"),
            (Fails, Type::Boolean) => ("is no", "为“否”"),
            (Equals, _) => ("is", "等于"),
            (Differs, _) => ("is not", "不等于"),
            (Above, _) => ("is more than", "大于"),
            (AtLeast, _) => ("is at least", "不小于"),
            (Below, _) => ("is less than", "小于"),
            (AtMost, _) => ("is at most", "不大于"),
            (Contains, _) => ("contains", "包含"),
            (Lacks, _) => ("doesn't contain", "不包含"),
            (StartsWith, _) => ("starts with", "开头是"),
            (EndsWith, _) => ("ends with", "结尾是"),
            (Holds, _) => ("is not empty", "不为空"),
            (Fails, _) => ("is empty", "为空"),
        };
        Label::new(en, zh)
    }

    /// The subject, the operator and the operand of a comparison.
    pub(super) fn read<'e, 's>(
        written: &'e Expr<'s>,
    ) -> Option<(&'e Expr<'s>, Self, &'e Expr<'s>)> {
        let (subject, name, arguments) = match written {
            Expr::BinOp(it) => {
                return Some(match it.op {
                    BinOpKind::Eq => (&it.left, Equals, &it.right),
                    BinOpKind::Ne => (&it.left, Differs, &it.right),
                    BinOpKind::Gt => (&it.left, Above, &it.right),
                    BinOpKind::Gte => (&it.left, AtLeast, &it.right),
                    BinOpKind::Lt => (&it.left, Below, &it.right),
                    BinOpKind::Lte => (&it.left, AtMost, &it.right),
                    BinOpKind::In => (&it.right, Contains, &it.left),
                    _ => return None,
                });
            }
            Expr::Test(it) => (&it.expr, it.name, &it.args),
            Expr::Call(it) if let Expr::GetAttr(method) = &it.expr => {
                (&method.expr, method.name, &it.args)
            }
            _ => return None,
        };
        match (name, arguments.as_slice()) {
            ("startingwith" | "startswith", [CallArg::Pos(start)]) => {
                Some((subject, StartsWith, start))
            }
            ("endingwith" | "endswith", [CallArg::Pos(end)]) => Some((subject, EndsWith, end)),
            _ => None,
        }
    }
}

impl ConditionRule {
    /// `None` for a condition that is too complex for a rule.
    pub fn of(param: &Param, names: &Names) -> Option<Self> {
        let mut rule = Self::default();
        if let Param::Ref(reference) = param {
            rule.tests.push(ConditionTest::alone(reference.clone().into(), Holds));
            return Some(rule);
        }
        let written = expression(param)?;
        rule.any = matches!(&written, Expr::BinOp(it) if matches!(it.op, BinOpKind::ScOr));
        rule.gather(&written, names)?;
        Some(rule)
    }

    /// `None` without a test.
    pub fn to_param(&self, names: &Names) -> Option<Param> {
        let sources: Vec<_> = self.tests.iter().map(|test| test.source(names)).collect();
        let joint = if self.any { " or " } else { " and " };
        (!sources.is_empty()).then(|| Param::Expression(sources.join(joint)))
    }

    fn gather(&mut self, written: &Expr, names: &Names) -> Option<()> {
        if let Expr::BinOp(it) = written
            && matches!((&it.op, self.any), (BinOpKind::ScOr, true) | (BinOpKind::ScAnd, false))
        {
            self.gather(&it.left, names)?;
            return self.gather(&it.right, names);
        }
        self.tests.push(ConditionTest::read(written, names)?);
        Some(())
    }
}

impl ConditionTest {
    /// The number that the operand stands for. Digits such as `01` stay text beside plain data.
    pub fn number(&self, names: &Names) -> Option<f64> {
        let TextPiece::Text { text } = &self.operand else { return None };
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite())?;
        match names.shape(&self.subject).ty() {
            Type::Number => Some(number),
            Type::Json => (number.to_string() == *text).then_some(number),
            _ => None,
        }
    }

    fn alone(subject: Pointer, operator: TestOperator) -> Self {
        Self { subject, operator, operand: TextPiece::Text { text: String::new() } }
    }

    fn read(written: &Expr, names: &Names) -> Option<Self> {
        if let Expr::UnaryOp(it) = written
            && matches!(it.op, UnaryOpKind::Not)
        {
            let test = Self::read(&it.expr, names)?;
            return match test.operator {
                Holds => Some(Self { operator: Fails, ..test }),
                Contains => Some(Self { operator: Lacks, ..test }),
                _ => None,
            };
        }
        let Some((subject, operator, operand)) = TestOperator::read(written) else {
            return Some(Self::alone(Pointer::read(written)?, Holds));
        };
        let number = literal_number(operand);
        let operand = match number {
            Some(number) => TextPiece::Text { text: number.to_string() },
            None => TextPiece::read(operand)?,
        };
        let test = Self { subject: Pointer::read(subject)?, operator, operand };
        // The rule must convert back exactly, and not turn 5 into "5" or the reverse.
        (test.number(names) == number).then_some(test)
    }

    fn source(&self, names: &Names) -> String {
        let subject = self.subject.source();
        let operand = match (&self.operand, self.number(names)) {
            (_, Some(number)) => number.to_string(),
            (TextPiece::Text { text }, _) => quoted(text),
            (TextPiece::Pointer { pointer }, _) => pointer.source(),
        };
        match self.operator {
            Equals => format!("{subject} == {operand}"),
            Differs => format!("{subject} != {operand}"),
            Above => format!("{subject} > {operand}"),
            AtLeast => format!("{subject} >= {operand}"),
            Below => format!("{subject} < {operand}"),
            AtMost => format!("{subject} <= {operand}"),
            Contains => format!("{operand} in {subject}"),
            Lacks => format!("{operand} not in {subject}"),
            StartsWith => format!("{subject} is startingwith({operand})"),
            EndsWith => format!("{subject} is endingwith({operand})"),
            Holds => subject,
            Fails => format!("not {subject}"),
        }
    }
}

fn literal_number(written: &Expr) -> Option<f64> {
    match written {
        Expr::Const(it) if it.value.is_number() => f64::try_from(it.value.clone()).ok(),
        Expr::UnaryOp(it) if matches!(it.op, UnaryOpKind::Neg) => Some(-literal_number(&it.expr)?),
        _ => None,
    }
}
