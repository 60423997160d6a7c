//! A lambda over a row as a node's list of conditions, which a card can put in plain words.

use tenon_workflow::{Field, Form, Shape};

use super::Reader;
use super::arguments::Given;
use crate::syntax::Expr;

/// Each sign with its operator, and the sign that it becomes when its sides are swapped.
pub(crate) const COMPARISONS: [(&str, &str, &str); 6] = [
    ("==", "equals", "=="),
    ("!=", "not_equals", "!="),
    (">", "greater_than", "<"),
    (">=", "at_least", "<="),
    ("<", "less_than", ">"),
    ("<=", "at_most", ">="),
];
/// An order has none: an empty cell is neither more than 5 nor at most 5.
const OPPOSITES: [[&str; 2]; 3] =
    [["equals", "not_equals"], ["contains", "not_contains"], ["is_empty", "is_not_empty"]];

struct Condition {
    column: Expr,
    operator: &'static str,
    /// The record's key for it, and what the column is compared with.
    against: Option<(&'static str, Expr)>,
}

/// Conditions of which all must hold, or else any.
struct Conditions {
    list: Vec<Condition>,
    needs_all: bool,
}

impl Reader<'_> {
    /// `None` if `field` holds no conditions, or if they can't say what `body` says.
    pub(super) fn conditions(&self, body: &Expr, field: &Field, form: &Form) -> Option<Given> {
        let Shape::List { item } = &field.shape else { return None };
        let Shape::Record { fields } = &**item else { return None };
        let Conditions { list, needs_all } = Conditions::of(body)?;
        let is_either = !needs_all && list.len() > 1;
        let record = |Condition { column, operator, against }| {
            let entries = [("column", column), ("operator", Expr::constant(operator))];
            let entry = |(key, value): (&str, Expr)| {
                fields.iter().any(|it| it.name == key).then(|| (Expr::constant(key), value))
            };
            entries.into_iter().chain(against).map(entry).collect::<Option<_>>().map(Expr::Dict)
        };
        let records = list.into_iter().map(record).collect::<Option<_>>()?;
        let mut given = vec![(field.name.clone(), Expr::List(records))];
        if is_either {
            given.push((form.input("must_match")?.name.clone(), Expr::constant("any")));
        }
        Some(given)
    }
}

impl Conditions {
    fn of(test: &Expr) -> Option<Self> {
        match test {
            Expr::Binary(sign @ ("and" | "or"), left, right) => {
                let needs_all = *sign == "and";
                let fits = |side: &Self| side.list.len() == 1 || side.needs_all == needs_all;
                let mut list = Self::of(left).filter(fits)?.list;
                list.extend(Self::of(right).filter(fits)?.list);
                Some(Self { list, needs_all })
            }
            Expr::Unary("not", inner) => Self::of(inner)?.opposite(),
            Expr::Binary(sign @ ("not in" | "is not"), left, right) => {
                let plain = if *sign == "not in" { "in" } else { "is" };
                Self::of(&Expr::Binary(plain, left.clone(), right.clone()))?.opposite()
            }
            Expr::Binary("in", cell, values)
                if let Expr::List(values) | Expr::Tuple(values) = &**values =>
            {
                Self::any_of(values, |value| Condition::compare(cell, "==", value))
            }
            Expr::Call(callee, args) if let Expr::Attribute(cell, method) = &**callee => {
                let operator = match (method.as_str(), &args.positional[..]) {
                    ("startswith", [_]) => "starts_with",
                    ("endswith", [_]) => "ends_with",
                    _ => return Condition::of(test).map(Self::one),
                };
                let values = match &args.positional[0] {
                    Expr::Tuple(values) => &values[..],
                    only => std::slice::from_ref(only),
                };
                Self::any_of(values, |value| Condition::with_value(cell, operator, value))
            }
            _ => Condition::of(test).map(Self::one),
        }
    }

    fn one(condition: Condition) -> Self {
        Self { list: vec![condition], needs_all: true }
    }

    fn any_of(values: &[Expr], condition: impl Fn(&Expr) -> Option<Condition>) -> Option<Self> {
        let list: Vec<_> = values.iter().map(condition).collect::<Option<_>>()?;
        (!list.is_empty()).then_some(Self { list, needs_all: false })
    }

    fn opposite(mut self) -> Option<Self> {
        for condition in &mut self.list {
            let pair = OPPOSITES.iter().find(|pair| pair.contains(&condition.operator))?;
            condition.operator = pair[usize::from(pair[0] == condition.operator)];
        }
        Some(Self { needs_all: !self.needs_all, ..self })
    }
}

impl Condition {
    fn of(test: &Expr) -> Option<Self> {
        match test {
            Expr::Binary("in", part, cell) => Self::with_value(cell, "contains", part),
            Expr::Binary("is", cell, none) if **none == Expr::NULL => {
                Self::compare(cell, "==", none)
            }
            Expr::Binary(sign, left, right) => Self::compare(left, sign, right).or_else(|| {
                let (.., swapped) = COMPARISONS.into_iter().find(|it| it.0 == *sign)?;
                Self::compare(right, swapped, left)
            }),
            _ => Some(Self { column: column(test)?, operator: "is_not_empty", against: None }),
        }
    }

    fn compare(cell: &Expr, sign: &str, value: &Expr) -> Option<Self> {
        let (_, operator, _) = COMPARISONS.into_iter().find(|it| it.0 == sign)?;
        let is_nothing = *value == Expr::NULL || value.as_text() == Some("");
        let (operator, against) = match (sign, column(value)) {
            ("==", _) if is_nothing => ("is_empty", None),
            ("!=", _) if is_nothing => ("is_not_empty", None),
            (_, Some(other)) => (operator, Some(("other_column", other))),
            (_, None) => return Self::with_value(cell, operator, value),
        };
        Some(Self { column: column(cell)?, operator, against })
    }

    fn with_value(cell: &Expr, operator: &'static str, value: &Expr) -> Option<Self> {
        let against = Some(("value", Some(value).filter(|it| !varies(it))?.clone()));
        Some(Self { column: column(cell)?, operator, against })
    }
}

/// The column of a cell. A condition reads numbers and ignores letter case and outer spaces by
/// itself, so calls that only do that are looked through.
fn column(cell: &Expr) -> Option<Expr> {
    let is_row = |value: &Expr| matches!(value, Expr::Parameter(_));
    match cell {
        Expr::Index(row, name) if is_row(row) && !varies(name) => Some((**name).clone()),
        Expr::Attribute(row, name) if is_row(row) => Some(Expr::constant(name.as_str())),
        Expr::Filter(inner, name, _) if name == "float" => column(inner),
        Expr::Format(parts) if parts.len() == 1 => column(&parts[0]),
        Expr::Call(callee, args) => match (&**callee, &args.positional[..]) {
            (Expr::Attribute(inner, method), []) => {
                column(inner).filter(|_| ["lower", "upper", "strip"].contains(&method.as_str()))
            }
            (Expr::Attribute(row, method), [name]) if is_row(row) && method == "get" => {
                Some(name.clone()).filter(|name| !varies(name))
            }
            _ => None,
        },
        _ => None,
    }
}

fn varies(value: &Expr) -> bool {
    value.any(&|part| matches!(part, Expr::Parameter(_)))
}
