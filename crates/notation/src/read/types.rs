//! The type of a lowered value, as far as it is known before a run.

use tenon_workflow::{Reference, Type};

use super::Reader;
use crate::syntax::Expr;

const TEXT_METHODS: &str =
    "lower upper title capitalize strip lstrip rstrip replace format zfill join strftime";

impl Reader<'_> {
    pub(super) fn type_of(&self, value: &Expr) -> Type {
        match value {
            Expr::Constant(value) => Type::of_constant(value),
            Expr::Format(_) | Expr::Binary("~", ..) => Type::Text,
            Expr::List(items) | Expr::Tuple(items) => {
                let types = items.iter().map(|item| self.type_of(item));
                Type::list_of(types.reduce(common).unwrap_or(Type::Json))
            }
            Expr::Attribute(inner, name) => match value.as_output() {
                Some((step, output)) => self.output_type(step, output),
                None => {
                    let attributes = self.type_of(inner).attributes().unwrap_or_default();
                    let found = attributes.iter().find(|(known, _)| known == name);
                    found.map_or(Type::Json, |(_, ty)| ty.clone())
                }
            },
            Expr::Index(inner, _) => item_of(self.type_of(inner)),
            Expr::Slice(inner, _) => self.type_of(inner),
            Expr::Filter(inner, name, args) => match name.as_str() {
                "sum" if !args.named.is_empty() => item_of(self.type_of(inner)),
                "length" | "int" | "float" | "round" | "abs" | "sum" => Type::Number,
                "string" | "join" | "lower" | "upper" | "trim" => Type::Text,
                "sort" | "list" | "reverse" | "unique" => {
                    Type::list_of(item_of(self.type_of(inner)))
                }
                _ => Type::Json,
            },
            Expr::Call(callee, _) => match &**callee {
                Expr::Attribute(_, method) if TEXT_METHODS.split(' ').any(|it| it == method) => {
                    Type::Text
                }
                _ => Type::Json,
            },
            Expr::Binary("+" | "-" | "*" | "/" | "//" | "%" | "**", left, right) => {
                common(self.type_of(left), self.type_of(right))
            }
            Expr::Choice(parts) => common(self.type_of(&parts[0]), self.type_of(&parts[2])),
            _ => Type::Json,
        }
    }

    fn output_type(&self, step: &str, output: &str) -> Type {
        let known = match self.forms.get(step) {
            Some(Some(form)) => form.outputs.iter().find(|it| it.name == output).map(|it| it.ty()),
            _ => self.types.get(&Reference::new(step, output)).cloned(),
        };
        known.unwrap_or(Type::Json)
    }
}

pub(super) fn item_of(list: Type) -> Type {
    if let Type::List(item) = list { *item } else { Type::Json }
}

/// The type of a value that is one or the other. An empty list is a list of anything.
pub(super) fn common(one: Type, other: Type) -> Type {
    match (one, other) {
        (one, other) if one == other => one,
        (Type::List(one), Type::List(other)) => {
            Type::List(if *one == Type::Json { other } else { one })
        }
        _ => Type::Json,
    }
}
