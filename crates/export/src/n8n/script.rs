//! The JavaScript of Code nodes.

use serde_json::{Value as Json, json};
use tenon_workflow::{Param, Params};

use super::Builder;
use crate::term::{Binary, Term, Unary};

/// Functions, with an empty line between each two and none inside.
const HELPERS: [&str; 3] =
    [include_str!("js/values.js"), include_str!("js/steps.js"), include_str!("js/tables.js")];

/// `body`, followed by the helpers that it needs.
pub fn with_helpers(body: &str) -> String {
    let named = |source: &'static str| {
        Some((source.split_once("function ")?.1.split_once('(')?.0, source.trim_end()))
    };
    let mut unused: Vec<_> =
        HELPERS.iter().flat_map(|file| file.split("\n\n")).filter_map(named).collect();
    let mut script = body.to_owned();
    while let Some(place) = unused.iter().position(|(name, _)| calls(&script, name)) {
        script.extend(["\n\n", unused.remove(place).1]);
    }
    script
}

fn calls(script: &str, function: &str) -> bool {
    script.match_indices(function).any(|(place, _)| {
        script[place + function.len()..].starts_with('(')
            && !script[..place].ends_with(char::is_alphanumeric)
    })
}

/// The item of a node's newest run. In a loop, that is the run of the current pass.
pub fn newest(node: &str) -> String {
    format!("$({}).last(0)", json!(node))
}

pub fn object(entries: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let entry =
        |(name, value): (_, String)| format!("{}: {value}", json!(AsRef::<str>::as_ref(&name)));
    let entries: Vec<_> = entries.into_iter().map(entry).collect();
    if entries.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", entries.join(", ")) }
}

impl Builder<'_> {
    pub(super) fn record(&self, params: &Params) -> String {
        object(params.iter().map(|(name, param)| (name, self.value(param))))
    }

    pub(super) fn value(&self, param: &Param) -> String {
        self.term(&Term::of(param).expect("only steps whose formulas can be said are native"))
    }

    fn term(&self, term: &Term) -> String {
        let all = |terms: &[Term]| {
            terms.iter().map(|term| self.term(term)).collect::<Vec<_>>().join(", ")
        };
        match term {
            Term::Constant(value) => Json::to_string(value),
            Term::Output(it) => format!("{}[{}]", self.scope[&*it.step], json!(it.output)),
            Term::Text(pieces) => format!("compose({})", all(pieces)),
            Term::List(items) => format!("[{}]", all(items)),
            Term::Record(entries) => object(entries.iter().map(|(key, it)| (key, self.term(it)))),
            Term::Choice(parts) => {
                let [condition, yes, no] = parts.each_ref().map(|part| self.term(part));
                format!("(holds({condition}) ? {yes} : {no})")
            }
            Term::Replace(parts) => {
                let [text, find, with] = parts.each_ref().map(|part| self.term(part));
                format!("compose({text}).replaceAll(compose({find}), () => compose({with}))")
            }
            Term::Unary(operator, subject) => {
                let subject = self.term(subject);
                match operator {
                    Unary::Not => format!("!holds({subject})"),
                    Unary::IsNone => format!("({subject} === null)"),
                    Unary::Length => format!("sizeOf({subject})"),
                    Unary::Upper => format!("compose({subject}).toUpperCase()"),
                    Unary::Lower => format!("compose({subject}).toLowerCase()"),
                    Unary::Trim => format!("compose({subject}).trim()"),
                    Unary::UrlEncode => format!("escapeForUrl({subject})"),
                }
            }
            Term::Binary(operator, sides) => {
                let [left, right] = sides.each_ref().map(|side| self.term(side));
                match operator {
                    Binary::And => format!("((left) => (holds(left) ? {right} : left))({left})"),
                    Binary::Or => format!("((left) => (holds(left) ? left : {right}))({left})"),
                    Binary::Equal => format!("isSame({left}, {right})"),
                    Binary::Order(sign) => format!("(order({left}, {right}) {sign} 0)"),
                    Binary::Arithmetic(sign) => format!("calculate({left}, '{sign}', {right})"),
                    Binary::In => format!("isIn({left}, {right})"),
                    Binary::Item => format!("itemOf({left}, {right})"),
                    Binary::Join => {
                        format!("[...{left}].map((it) => compose(it)).join(compose({right}))")
                    }
                }
            }
        }
    }
}
