//! Values in Dify. A Template node makes text, and only a Code node can make anything else.
//!
//! Users' text appears in both as JSON string literals, which Jinja and Python read alike.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use tenon_messages::msg;
use tenon_workflow::{Param, Type};

use super::{Builder, Refusal};
use crate::term::{Binary, Term, Unary};

/// Functions, with two empty lines between each two.
const HELPERS: &str = include_str!("helpers.py");

#[derive(Debug, Clone)]
pub struct Value {
    pub ty: Type,
    pub python: String,
    /// `None` if Jinja can't express it.
    jinja: Option<String>,
    /// The variables that it reads, by their names in the code.
    variables: IndexMap<String, Vec<String>>,
    /// The variable's selector, if the value is just one variable. Otherwise empty.
    pub selector: Vec<String>,
}

impl Value {
    pub fn variable(selector: &[&str], ty: Type) -> Self {
        let name = format!("{}_{}", selector[0], selector[1]);
        let selector: Vec<String> = selector.iter().map(|&part| part.to_owned()).collect();
        let variables = [(name.clone(), selector.clone())].into();
        Self { ty, python: name.clone(), jinja: Some(name), variables, selector }
    }

    /// The syntax for this variable in a node's text field.
    pub fn placeholder(&self) -> String {
        format!("{{{{#{}#}}}}", self.selector.join("."))
    }

    /// Combines `parts` with `write`, for syntax that Python and Jinja share.
    pub fn of(ty: Type, parts: &[Self], write: impl Fn(&[String]) -> String) -> Self {
        Self::spelled(ty, parts, &write, |parts| Some(write(parts)))
    }

    /// A call of a function in `helpers.py`.
    pub fn call(ty: Type, function: &str, parts: &[Self]) -> Self {
        Self::spelled(ty, parts, |parts| format!("{function}({})", parts.join(", ")), |_| None)
    }

    fn spelled(
        ty: Type,
        parts: &[Self],
        python: impl Fn(&[String]) -> String,
        jinja: impl Fn(&[String]) -> Option<String>,
    ) -> Self {
        let in_jinja: Option<Vec<_>> = parts.iter().map(|part| part.jinja.clone()).collect();
        Self {
            ty,
            python: python(&parts.iter().map(|part| part.python.clone()).collect::<Vec<_>>()),
            jinja: in_jinja.and_then(|parts| jinja(&parts)),
            variables: parts.iter().flat_map(|part| part.variables.clone()).collect(),
            selector: Vec::new(),
        }
    }

    /// Parses a value that was stored as JSON text.
    pub fn unpacked(self) -> Self {
        Self::call(self.ty.clone(), "parse_json", &[self])
    }

    /// `function` in Python, and `filter` in Jinja.
    fn filtered(self, ty: Type, function: &str, filter: &str) -> Self {
        let python = |it: &[String]| format!("{function}({})", it[0]);
        Self::spelled(ty, &[self], python, |it| Some(format!("({} | {filter})", it[0])))
    }

    /// Converts it to text as a template would.
    fn shown(self) -> Self {
        match self.ty {
            Type::Text | Type::Date => self,
            Type::Boolean => self.filtered(Type::Text, "str", "string"),
            // Tenon writes 3.0 as 3.
            Type::Number => Self::spelled(
                Type::Text,
                &[self],
                |it| format!("show({})", it[0]),
                |it| Some(format!("(({} ~ \";\") | replace(\".0;\", \"\") | trim(\";\"))", it[0])),
            ),
            _ => Self::call(Type::Text, "show", &[self]),
        }
    }
}

pub fn term(param: &Param) -> Result<Term, Refusal> {
    Term::of(param).ok_or_else(|| {
        let source = param.formula().map_or("", |formula| formula.source());
        msg!("dify.formula", source)
    })
}

impl Builder<'_> {
    pub(super) fn variable(&mut self, title: &str, term: &Term) -> Value {
        self.store(title, self.value(term))
    }

    pub(super) fn text(&mut self, title: &str, term: Term) -> Value {
        self.variable(title, &Term::Text(vec![term]))
    }

    /// Computes `value` in a node here, for later steps. A type that Dify might refuse is stored as
    /// JSON text.
    pub(super) fn keep(&mut self, title: &str, value: Value) -> Value {
        if is_plain(&value.ty) || value.ty == Type::list_of(Type::Text) {
            return self.store(title, value);
        }
        let ty = value.ty.clone();
        Value { ty, ..self.store(title, Value::call(Type::Text, "pack", &[value])) }.unpacked()
    }

    /// Returns `value` as a variable, and adds a node to compute it unless it is one already.
    pub(super) fn store(&mut self, title: &str, value: Value) -> Value {
        if !value.selector.is_empty() {
            return value;
        }
        let variable = |(name, selector)| json!({ "variable": name, "value_selector": selector });
        let variables: Json = value.variables.iter().map(variable).collect();
        if let (Type::Text, Some(jinja)) = (&value.ty, &value.jinja) {
            let data = json!({ "template": format!("{{{{ {jinja} }}}}"), "variables": variables });
            let node = self.graph.add(title, "template-transform", data);
            return Value::variable(&[&node, "output"], Type::Text);
        }
        // An output's type has to be declared, and only an object can hold any.
        let names: Vec<_> = value.variables.keys().map(String::as_str).collect();
        let main = format!(
            "def main({}):\n    return {{\"result\": {{\"value\": {}}}}}\n",
            names.join(", "),
            value.python
        );
        let data = json!({
            "code_language": "python3",
            "code": with_helpers(main),
            "variables": variables,
            "outputs": { "result": { "type": "object", "children": null } },
        });
        let node = self.graph.add(title, "code", data);
        self.notes.add("needs_sandbox", None, msg!("export.needs_sandbox"));
        Value::variable(&[&node, "result", "value"], value.ty)
    }

    pub(super) fn value(&self, term: &Term) -> Value {
        let all = |terms: &[Term]| terms.iter().map(|term| self.value(term)).collect::<Vec<_>>();
        let shown = |terms: &[Term]| all(terms).into_iter().map(Value::shown).collect::<Vec<_>>();
        match term {
            Term::Constant(value) => constant(value),
            // Only a step that has been refused leaves an output unset.
            Term::Output(it) => {
                self.scope.get(it).cloned().unwrap_or_else(|| constant(&Json::Null))
            }
            Term::Text(pieces) => match &shown(pieces)[..] {
                [] => constant(&"".into()),
                [only] => only.clone(),
                pieces => Value::of(Type::Text, pieces, |it| format!("({})", it.join(" + "))),
            },
            Term::List(items) => list(&all(items)),
            Term::Record(entries) => record(entries.iter().map(|(key, it)| (key, self.value(it)))),
            Term::Choice(parts) => {
                let parts = all(&parts[..]);
                Value::of(common(&parts[1..]), &parts, |it| {
                    format!("({} if {} else {})", it[1], it[0], it[2])
                })
            }
            Term::Replace(parts) => Value::of(Type::Text, &shown(&parts[..]), |it| {
                format!("{}.replace({}, {})", it[0], it[1], it[2])
            }),
            Term::Unary(operator, subject) => unary(*operator, self.value(subject)),
            Term::Binary(operator, sides) => binary(*operator, &all(&sides[..])),
        }
    }
}

fn constant(value: &Json) -> Value {
    let spelled = match value {
        Json::Array(items) => return list(&items.iter().map(constant).collect::<Vec<_>>()),
        Json::Object(entries) => {
            return record(entries.iter().map(|(key, it)| (key, constant(it))));
        }
        Json::Null => "None".to_owned(),
        Json::Bool(value) => if *value { "True" } else { "False" }.to_owned(),
        Json::Number(_) | Json::String(_) => value.to_string(),
    };
    Value::of(Type::of_constant(value), &[], |_| spelled.clone())
}

fn list(items: &[Value]) -> Value {
    Value::of(Type::list_of(common(items)), items, |it| format!("[{}]", it.join(", ")))
}

fn record<'k>(entries: impl Iterator<Item = (&'k String, Value)>) -> Value {
    let (keys, values): (Vec<_>, Vec<_>) = entries.unzip();
    Value::of(Type::Json, &values, |values| {
        let entries =
            keys.iter().zip(values).map(|(key, value)| format!("{}: {value}", json!(key)));
        format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
    })
}

/// Dify refuses a Code node's result that is deep, or has a list of lists or of mixed items.
pub fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::Text | Type::Date | Type::Number | Type::Boolean)
}

/// The type of all `values`, or JSON if they differ.
pub fn common(values: &[Value]) -> Type {
    let first = values.first().map(|value| &value.ty);
    first.filter(|&ty| values.iter().all(|value| value.ty == *ty)).cloned().unwrap_or(Type::Json)
}

fn unary(operator: Unary, subject: Value) -> Value {
    let method = |name: &str| {
        Value::of(Type::Text, &[subject.clone().shown()], |it| format!("{}.{name}()", it[0]))
    };
    match operator {
        Unary::Not => Value::of(Type::Boolean, &[subject], |it| format!("(not {})", it[0])),
        Unary::IsNone => Value::of(Type::Boolean, &[subject], |it| format!("({} == None)", it[0])),
        Unary::Length => subject.filtered(Type::Number, "len", "length"),
        Unary::Upper => method("upper"),
        Unary::Lower => method("lower"),
        Unary::Trim => method("strip"),
        Unary::UrlEncode => {
            let filter = r#"urlencode | replace("/", "%2F")"#;
            subject.shown().filtered(Type::Text, "escape_for_url", filter)
        }
    }
}

fn binary(operator: Binary, sides: &[Value]) -> Value {
    let infix = |ty, sign: &str| Value::of(ty, sides, |it| format!("({} {sign} {})", it[0], it[1]));
    match operator {
        Binary::And => infix(common(sides), "and"),
        Binary::Or => infix(common(sides), "or"),
        Binary::Equal => infix(Type::Boolean, "=="),
        Binary::In => infix(Type::Boolean, "in"),
        Binary::Order(sign) => infix(Type::Boolean, sign),
        Binary::Arithmetic(sign) => infix(common(sides), sign),
        Binary::Item => {
            let ty =
                if let Type::List(item) = &sides[0].ty { (**item).clone() } else { Type::Json };
            Value::of(ty, sides, |it| format!("{}[{}]", it[0], it[1]))
        }
        Binary::Join if sides[0].ty == Type::list_of(Type::Text) => {
            Value::of(Type::Text, sides, |it| format!("{}.join({})", it[1], it[0]))
        }
        Binary::Join => Value::call(Type::Text, "join_shown", sides),
    }
}

fn with_helpers(mut code: String) -> String {
    let mut parts = HELPERS.split("\n\n\n");
    let imports = parts.next().unwrap_or_default();
    let named = |source: &'static str| {
        Some((source.strip_prefix("def ")?.split_inclusive('(').next()?, source.trim_end()))
    };
    let (mut unused, length): (Vec<_>, _) = (parts.filter_map(named).collect(), code.len());
    while let Some(place) = unused.iter().position(|(call, _)| code.contains(call)) {
        code.extend(["\n\n", unused.remove(place).1, "\n"]);
    }
    if code.len() == length { code } else { format!("{imports}\n\n\n{code}") }
}
