//! Python's ways with dates. In a formula a date is text such as `2024-03-05`, and a span is days.

use serde_json::Value as Json;

use crate::syntax::{Args, Expr};

/// `raw` as formulas say it, if it is one of these ways.
pub(super) fn plain(raw: &Expr) -> Option<Expr> {
    let (callee, Args { positional, named }) = match raw {
        Expr::Attribute(span, name)
            if name == "days" && matches!(**span, Expr::Binary("-", ..)) =>
        {
            return Some((**span).clone());
        }
        Expr::Call(callee, args) => (&**callee, args),
        _ => return None,
    };
    let (owner, name) = match callee {
        Expr::Name(name) => (None, name.as_str()),
        Expr::Attribute(owner, name) => (Some(&**owner), name.as_str()),
        _ => return None,
    };
    let is_module = |name| owner == Some(&Expr::name(name));
    let is_library = owner.is_none() || is_module("datetime");
    let today = || Expr::name("today").call(Args::of([]));
    match (name, &positional[..], &named[..]) {
        ("timedelta", [days], []) if is_library => Some(days.clone()),
        ("timedelta", [], [(unit, count)]) if is_library => match unit.as_str() {
            "days" => Some(count.clone()),
            "weeks" => Some(count.clone().binary("*", Expr::constant(7))),
            _ => None,
        },
        ("date" | "datetime", [_, _, _], []) if is_library => {
            let number = |part: &Expr| part.as_json().as_ref().and_then(Json::as_u64);
            let parts: Vec<u64> = positional.iter().map(number).collect::<Option<_>>()?;
            Some(Expr::constant(format!("{:04}-{:02}-{:02}", parts[0], parts[1], parts[2])))
        }
        ("today", [], []) if is_module("datetime") || is_module("date") => Some(today()),
        ("date", [], []) => owner.cloned(),
        _ => None,
    }
}
