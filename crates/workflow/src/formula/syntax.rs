//! Static checks on a formula's syntax tree.

use minijinja::Environment;
use minijinja::machinery::ast::{BinOpKind, CallArg, CompareOpKind, Expr, Stmt};
use minijinja::machinery::{parse, parse_expr};
use minijinja::tests::{is_filter, is_test};
use minijinja::value::ValueKind;
use tenon_messages::msg;

use super::{FORMULA_FUNCTIONS, Formula};
use crate::{Code, Problem, Type};

/// The type at the end of a dotted path, if it is known.
type TypeOf<'t> = &'t dyn Fn(&[&str]) -> Option<Type>;

impl Formula<'_> {
    /// Finds a filter or test that doesn't exist, and text that is compared with a number.
    pub(crate) fn check(self, type_of: TypeOf) -> Result<(), Problem> {
        let environment = Environment::new();
        let state = environment.empty_state();
        let unknown = |kind: &str, name: &str| {
            let hint = msg!("formula.check_spelling");
            Problem::new(Code::BadFormula, msg!("formula.unknown_name", kind, name), hint)
        };
        let problem_in = |expr: &Expr| match expr {
            Expr::Filter(it) if !is_filter(&state, it.name) => {
                (!FORMULA_FUNCTIONS.contains(&it.name)).then(|| unknown("filter", it.name))
            }
            Expr::Test(it) if !is_test(&state, it.name) => Some(unknown("test", it.name)),
            _ => compared(expr).into_iter().find_map(|pair| mismatch(pair, type_of)),
        };
        let mut problem = None;
        self.visit(&mut |root, _| {
            let mut pending = vec![root];
            while let Some(expr) = pending.pop().filter(|_| problem.is_none()) {
                problem = problem_in(expr);
                pending.extend(children(expr));
            }
        });
        problem.map_or(Ok(()), Err)
    }

    /// The end offset of each `a.b` or `a["b"]` whose value goes into the result unchanged, in
    /// order.
    pub fn passed_on(self) -> Vec<u32> {
        let mut ends = Vec::new();
        self.visit(&mut |root, is_result| {
            let mut pending = Vec::from_iter(is_result.then_some(root));
            while let Some(expr) = pending.pop() {
                match expr {
                    Expr::GetAttr(_) | Expr::GetItem(_) => ends.push(expr.span().end_offset),
                    Expr::IfExpr(it) => pending.extend(it.false_expr.iter().chain([&it.true_expr])),
                    Expr::BinOp(it) if matches!(it.op, BinOpKind::Concat) => {
                        pending.extend([&it.left, &it.right]);
                    }
                    Expr::List(it) => pending.extend(&it.items),
                    Expr::Map(it) => pending.extend(&it.values),
                    _ => {}
                }
            }
        });
        ends.sort_unstable();
        ends
    }

    /// Calls `each` with every outermost expression, and whether its value is the result or is
    /// printed. The formula's length has been checked.
    fn visit(self, each: &mut dyn FnMut(&Expr, bool)) {
        match self {
            Self::Expression(source) => parse_expr(source).iter().for_each(|expr| each(expr, true)),
            Self::Template(source) => {
                visit_statements(parse(source, "", Default::default()).ok().as_slice(), each);
            }
        }
    }
}

fn visit_statements(statements: &[Stmt], each: &mut dyn FnMut(&Expr, bool)) {
    for statement in statements {
        match statement {
            Stmt::Template(it) => visit_statements(&it.children, each),
            Stmt::EmitExpr(it) => each(&it.expr, true),
            Stmt::Set(it) => each(&it.expr, false),
            Stmt::IfCond(it) => {
                each(&it.expr, false);
                visit_statements(&it.true_body, each);
                visit_statements(&it.false_body, each);
            }
            Stmt::ForLoop(it) => {
                it.filter_expr.iter().chain([&it.iter]).for_each(|expr| each(expr, false));
                visit_statements(&it.body, each);
                visit_statements(&it.else_body, each);
            }
            Stmt::WithBlock(it) => {
                it.assignments.iter().for_each(|(_, expr)| each(expr, false));
                visit_statements(&it.body, each);
            }
            Stmt::FilterBlock(it) => {
                each(&it.filter, false);
                visit_statements(&it.body, each);
            }
            Stmt::SetBlock(it) => visit_statements(&it.body, each),
            _ => {}
        }
    }
}

fn children<'e, 's>(expr: &'e Expr<'s>) -> Vec<&'e Expr<'s>> {
    let arguments = |arguments: &'e [CallArg<'s>]| {
        arguments.iter().map(|argument| match argument {
            CallArg::Pos(expr)
            | CallArg::Kwarg(_, expr)
            | CallArg::PosSplat(expr)
            | CallArg::KwargSplat(expr) => expr,
        })
    };
    match expr {
        Expr::Var(_) | Expr::Const(_) => Vec::new(),
        Expr::Slice(it) => {
            [&it.start, &it.stop, &it.step].into_iter().flatten().chain([&it.expr]).collect()
        }
        Expr::UnaryOp(it) => vec![&it.expr],
        Expr::BinOp(it) => vec![&it.left, &it.right],
        Expr::Compare(it) => it.ops.iter().map(|op| &op.expr).chain([&it.expr]).collect(),
        Expr::IfExpr(it) => it.false_expr.iter().chain([&it.test_expr, &it.true_expr]).collect(),
        Expr::Filter(it) => arguments(&it.args).chain(&it.expr).collect(),
        Expr::Test(it) => arguments(&it.args).chain([&it.expr]).collect(),
        Expr::GetAttr(it) => vec![&it.expr],
        Expr::GetItem(it) => vec![&it.expr, &it.subscript_expr],
        Expr::Call(it) => arguments(&it.args).chain([&it.expr]).collect(),
        Expr::List(it) => it.items.iter().collect(),
        Expr::Tuple(it) => it.items.iter().collect(),
        Expr::Map(it) => it.keys.iter().chain(&it.values).collect(),
    }
}

/// The pairs that `expr` itself compares.
fn compared<'e, 's>(expr: &'e Expr<'s>) -> Vec<[&'e Expr<'s>; 2]> {
    use BinOpKind::{Eq, Gt, Gte, In, Lt, Lte, Ne};
    match expr {
        Expr::BinOp(it) => match (it.op, &it.right) {
            (Eq | Ne | Lt | Lte | Gt | Gte, right) => vec![[&it.left, right]],
            (In, Expr::List(list)) => list.items.iter().map(|item| [&it.left, item]).collect(),
            _ => Vec::new(),
        },
        Expr::Compare(it) => {
            let lefts = [&it.expr].into_iter().chain(it.ops.iter().map(|op| &op.expr));
            let pairs = lefts.zip(&it.ops);
            pairs
                .filter(|(_, op)| !matches!(op.op, CompareOpKind::In | CompareOpKind::NotIn))
                .map(|(left, op)| [left, &op.expr])
                .collect()
        }
        _ => Vec::new(),
    }
}

fn mismatch(pair: [&Expr; 2], type_of: TypeOf) -> Option<Problem> {
    // `n == ""` asks whether there is a value.
    if pair.iter().any(|expr| expr.as_const().is_some_and(|value| value.as_str() == Some(""))) {
        return None;
    }
    let ([Type::Number, other] | [other, Type::Number]) =
        [infer(pair[0], type_of)?, infer(pair[1], type_of)?]
    else {
        return None;
    };
    matches!(other, Type::Text | Type::Date | Type::Path).then(|| {
        let hint = msg!("formula.compares_with_number.hint");
        Problem::new(
            Code::BadFormula,
            msg!("formula.compares_with_number", other = other.label()),
            hint,
        )
    })
}

fn infer(expr: &Expr, type_of: TypeOf) -> Option<Type> {
    match expr {
        Expr::Const(_) | Expr::UnaryOp(_) => match expr.as_const()?.kind() {
            ValueKind::String => Some(Type::Text),
            ValueKind::Number => Some(Type::Number),
            _ => None,
        },
        Expr::GetAttr(_) => type_of(&path(expr)?),
        Expr::Slice(it) => infer(&it.expr, type_of).filter(|ty| *ty == Type::Text),
        Expr::Filter(it) => match it.name {
            "int" | "float" | "round" | "abs" | "length" | "count" | "sum" => Some(Type::Number),
            "string" | "lower" | "upper" | "title" | "trim" | "join" | "replace" => {
                Some(Type::Text)
            }
            _ => None,
        },
        Expr::BinOp(it) => match it.op {
            BinOpKind::Concat => Some(Type::Text),
            BinOpKind::Add | BinOpKind::Sub | BinOpKind::Mul | BinOpKind::Div => {
                let is_number = |expr| infer(expr, type_of) == Some(Type::Number);
                (is_number(&it.left) && is_number(&it.right)).then_some(Type::Number)
            }
            _ => None,
        },
        _ => None,
    }
}

fn path<'s>(expr: &Expr<'s>) -> Option<Vec<&'s str>> {
    match expr {
        Expr::Var(it) => Some(vec![it.id]),
        Expr::GetAttr(it) => Some([path(&it.expr)?, vec![it.name]].concat()),
        _ => None,
    }
}
