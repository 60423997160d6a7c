//! Fits a call's arguments to the inputs of its node.

use tenon_messages::msg;
use tenon_workflow::{Arguments, Field, Form, PlanKind, PlanStep, Shape, Type};

use super::settings::Settings;
use super::values::text_of;
use super::{Binding, Lowered, Reader, argument};
use crate::syntax::{Args, Dialect, Expr};

/// A node's inputs by name, lowered.
pub(super) type Given = Vec<(String, Expr)>;

impl<'a> Reader<'a> {
    pub(super) fn call_node(
        &mut self,
        form: &'a Form,
        args: &Args,
        variable: Option<&str>,
        settings: &Settings,
    ) -> Lowered<Expr> {
        let given = self.arguments(form, None, args)?;
        let (form, given) = self.redirected(form, given)?;
        self.push_node(form, given, variable, settings)
    }

    /// Adds a step that the text only implies, and gives its first output.
    pub(super) fn apply<const N: usize>(&mut self, node: &str, values: [Expr; N]) -> Lowered<Expr> {
        let form = self.catalog.form(node).ok_or_else(|| msg!("notation.unknown_node", node))?;
        let step = self.apply_form(form, values)?;
        self.settle(step)
    }

    pub(super) fn apply_form<const N: usize>(
        &mut self,
        form: &'a Form,
        values: [Expr; N],
    ) -> Lowered<Expr> {
        let given = form.inputs.iter().map(|field| field.name.clone()).zip(values).collect();
        self.push_node(form, given, None, &Settings::default())
    }

    pub(super) fn push_node(
        &mut self,
        form: &'a Form,
        given: Given,
        variable: Option<&str>,
        settings: &Settings,
    ) -> Lowered<Expr> {
        let varies = |part: &Expr| matches!(part, Expr::Parameter(_));
        if given.iter().any(|(_, value)| value.any(&varies)) {
            return Err(msg!("notation.node_in_lambda", node = form.id));
        }
        let default = format!("{}_{}", form.verb(), form.family());
        let step = self.new_step(&default, variable, Some(form), settings)?;
        let id = Expr::name(&step.id);
        let kind = PlanKind::Node { node: form.id.clone(), arguments: plan_arguments(&given) };
        self.steps.push(PlanStep { kind, ..step });
        Ok(id)
    }

    /// `subject` is the value whose method was called.
    pub(super) fn arguments(
        &mut self,
        form: &Form,
        subject: Option<Expr>,
        args: &Args,
    ) -> Lowered<Given> {
        let mut fields = form.inputs.iter();
        let subject = subject.and_then(|value| Some((fields.next()?.name.clone(), value)));
        let mut given: Given = subject.into_iter().collect();
        for raw in &args.positional {
            let field = fields.next().ok_or_else(|| {
                msg!("notation.too_many_arguments", node = form.id, count = form.inputs.len())
            })?;
            let mut fitted = self.fit(raw, field, form)?;
            if let [(name, value)] = &mut fitted[..]
                && names_folder(form, name, value)
            {
                "folder".clone_into(name);
            }
            given.extend(fitted);
        }
        for (name, raw) in &args.named {
            // Python can't have `from` or `with` as a name, and its writers add `_`.
            match form.input(name).or_else(|| form.input(name.trim_end_matches('_'))) {
                Some(field) => given.extend(self.fit(raw, field, form)?),
                None => given.push((name.clone(), self.value(raw)?)),
            }
        }
        join_folder_and_name(form, &mut given);
        let is_repeated = |place: usize| given[..place].iter().any(|it| it.0 == given[place].0);
        match (0..given.len().min(2 * form.inputs.len())).find(|&place| is_repeated(place)) {
            Some(place) => {
                Err(msg!("notation.repeated_argument", node = form.id, name = given[place].0))
            }
            None => Ok(given),
        }
    }

    /// A lambda may fill several inputs.
    fn fit(&mut self, raw: &Expr, field: &Field, form: &Form) -> Lowered<Given> {
        if let Expr::Lambda(names, body) = raw {
            return self.lambda(names, body, field, form);
        }
        let value = match &field.shape {
            Shape::List { item } if let Shape::Record { fields } = &**item => {
                self.value(&records(raw, fields))?
            }
            _ => self.value(raw)?,
        };
        let value = self.converted(value, field, form)?;
        let value = match (field.ty(), self.type_of(&value), value) {
            (Type::Json, Type::Table, table) => self.as_records(table)?,
            (Type::List(item), Type::Table, table) if *item == Type::Json => {
                self.as_records(table)?
            }
            (_, _, value) if value.as_json().is_some() => value,
            (Type::List(item), _, Expr::List(items)) if item.is_handle() => {
                let contents = items.into_iter().map(|it| self.content(it, &item));
                Expr::List(contents.collect::<Lowered<_>>()?)
            }
            (Type::List(item), given, one) if *item == given && given != Type::Path => {
                if given == Type::Json { one } else { Expr::List(vec![one]) }
            }
            (_, _, value) => value,
        };
        Ok(vec![(field.name.clone(), value)])
    }

    pub(super) fn as_records(&mut self, value: Expr) -> Lowered<Expr> {
        if self.type_of(&value) == Type::Table {
            self.apply("table.rows", [value])
        } else {
            Ok(value)
        }
    }

    /// An image, a table or a PDF, read first if `value` is its path.
    fn content(&mut self, value: Expr, wanted: &Type) -> Lowered<Expr> {
        match (self.type_of(&value), self.catalog.reader(wanted)) {
            (Type::Text | Type::Path, Some(reader)) => self.apply(&reader.id, [value]),
            _ => Ok(value),
        }
    }

    fn lambda(
        &mut self,
        names: &[String],
        body: &Expr,
        field: &Field,
        form: &Form,
    ) -> Lowered<Given> {
        let is_over_list = form.subject().is_some_and(|it| matches!(it.ty(), Type::List(_)));
        let parameters: &[&'static str] = if is_over_list { &["item", "index"] } else { &["row"] };
        let outer = self.names.clone();
        for (name, parameter) in names.iter().zip(parameters) {
            self.names.insert(name.clone(), Binding::Value(Expr::Parameter(parameter)));
        }
        let body = self.value(body);
        self.names = outer;
        let body = body?;

        let field = match &field.shape {
            Shape::Text if field.name == "key" => {
                let key = key_of(&body).ok_or_else(|| msg!("notation.key_is_formula"))?;
                return Ok(vec![(field.name.clone(), Expr::constant(key))]);
            }
            Shape::Text => Some(field),
            _ => match self.conditions(&body, field, form) {
                Some(conditions) => return Ok(conditions),
                None => form.input("formula"),
            },
        };
        let field = field.ok_or_else(|| msg!("notation.unexpected_lambda", node = form.id))?;
        Ok(own_formula(body, field, form))
    }
}

pub(super) fn plan_arguments(given: &[(String, Expr)]) -> Arguments {
    given.iter().map(|(name, value)| (name.clone(), argument(value))).collect()
}

/// Whether a value that stands in the place of `input` is meant for the node's `folder`.
pub(crate) fn names_folder(form: &Form, input: &str, value: &Expr) -> bool {
    let end = match value {
        Expr::Attribute(_, name) => return input == "path" && name == "folder" && has_folder(form),
        Expr::Format(parts) => parts.last().and_then(Expr::as_text).filter(|it| it.contains('/')),
        _ => value.as_text(),
    };
    let name = end.and_then(|end| end.rsplit(['/', '\\']).next());
    input == "path" && has_folder(form) && name.is_some_and(|it| it == "." || !it.contains('.'))
}

/// Whether a node's `path` can be given as a `folder` and a `name`.
pub fn takes_name(form: &Form) -> bool {
    has_folder(form) && form.input("path").is_some() && form.input("name").is_none()
}

fn join_folder_and_name(form: &Form, given: &mut Given) {
    let place =
        |input: &str| given.iter().position(|it| it.0 == input).filter(|_| takes_name(form));
    let Some((folder, name)) = place("folder").zip(place("name")) else { return };
    "path".clone_into(&mut given[name].0);
    let start = match given[folder].1.as_text() {
        Some(text) => Expr::constant(text.trim_end_matches('/')),
        None => given[folder].1.clone(),
    };
    given[name].1 = text_of([start, Expr::constant("/"), given[name].1.clone()]);
    given.remove(folder);
}

fn has_folder(form: &Form) -> bool {
    form.input("folder").is_some() && form.subject().is_some_and(|it| it.name != "path")
}

/// A node's own formula can't see other steps, so what it takes from them is handed in: as the
/// node's `other`, or else written into the formula's text as JSON.
fn own_formula(mut body: Expr, field: &Field, form: &Form) -> Given {
    const GAP: &str = "\0";
    let has_other = form.input("other").is_some_and(|other| other.shape == Shape::Json);
    let mut outer = Vec::new();
    take_outer(&mut body, &mut |value| {
        outer.push(value);
        match has_other {
            true => Expr::Parameter("other").at(Expr::constant(outer.len() - 1)),
            false => Expr::Parameter(GAP),
        }
    });
    let source = Dialect::Jinja.print(&body);
    if has_other && !outer.is_empty() {
        let other = ("other".to_owned(), Expr::List(outer));
        return vec![(field.name.clone(), Expr::constant(source)), other];
    }
    let values = outer.into_iter().map(|value| Some(value.filter("tojson"))).chain([None]);
    let parts =
        source.split(GAP).zip(values).flat_map(|(text, value)| [Some(Expr::constant(text)), value]);
    vec![(field.name.clone(), text_of(parts.flatten()))]
}

/// Replaces each largest part that reads a step and no parameter.
fn take_outer(value: &mut Expr, replace: &mut dyn FnMut(Expr) -> Expr) {
    if !value.any(&|part| part.as_output().is_some()) {
        return;
    }
    if !value.any(&|part| matches!(part, Expr::Parameter(_))) {
        *value = replace(value.clone());
        return;
    }
    let is_call = matches!(value, Expr::Call(..));
    for (place, child) in value.children_mut().into_iter().enumerate() {
        match child {
            // A method is no value, but what it is called on is.
            Expr::Attribute(receiver, _) if is_call && place == 0 => take_outer(receiver, replace),
            _ => take_outer(child, replace),
        }
    }
}

/// `owner.name` for `item["owner"]["name"]`.
fn key_of(body: &Expr) -> Option<String> {
    let (inner, name) = match body {
        Expr::Attribute(inner, name) => (inner, name.clone()),
        Expr::Index(inner, index) => match index.as_text() {
            Some(name) => (inner, name.to_owned()),
            None => (inner, format!("[{}]", index.as_json()?.as_i64()?)),
        },
        _ => return None,
    };
    if matches!(**inner, Expr::Parameter(_)) {
        return Some(name);
    }
    let dot = if name.starts_with('[') { "" } else { "." };
    Some(format!("{}{dot}{name}", key_of(inner)?))
}

/// Spells out the short ways to write a list of records.
fn records(raw: &Expr, fields: &[Field]) -> Expr {
    let is_field =
        |key: &Expr| fields.iter().any(|field| Some(field.name.as_str()) == key.as_text());
    let is_first_choice = |value: Option<&str>| match fields.first().map(|field| &field.shape) {
        Some(Shape::Choice { options }) => {
            options.iter().any(|it| Some(it.value.as_str()) == value)
        }
        _ => false,
    };
    let in_order = |mut values: Vec<Expr>, named: &[(String, Expr)]| {
        if values.len() > 1
            && !is_first_choice(values[0].as_text())
            && is_first_choice(values[1].as_text())
        {
            values.swap(0, 1);
        }
        let names = fields.iter().map(|field| field.name.clone());
        let entries = names.zip(values).chain(named.iter().cloned());
        Expr::Dict(entries.map(|(name, value)| (Expr::constant(name), value)).collect())
    };
    let record = |raw: &Expr| match raw {
        Expr::Tuple(values) | Expr::List(values) if values.len() <= fields.len() => {
            Some(in_order(values.clone(), &[]))
        }
        Expr::Call(callee, args) => match &**callee {
            // Rows are counted without a column, so a lone argument names the new one.
            Expr::Name(count)
                if count == "count" && args.positional.len() == 1 && args.named.is_empty() =>
            {
                let name = (fields.last()?.name.clone(), args.positional[0].clone());
                Some(in_order(vec![Expr::constant("count")], &[name]))
            }
            Expr::Name(choice) if is_first_choice(Some(choice)) => {
                let values = [Expr::constant(choice.as_str())].into_iter();
                Some(in_order(values.chain(args.positional.iter().cloned()).collect(), &args.named))
            }
            _ => None,
        },
        _ if raw.as_text().is_some() => Some(in_order(vec![raw.clone()], &[])),
        _ => None,
    };
    match raw {
        Expr::List(items) => {
            Expr::List(items.iter().map(|it| record(it).unwrap_or_else(|| it.clone())).collect())
        }
        Expr::Dict(entries)
            if entries.len() < 2 || !entries.iter().all(|(key, _)| is_field(key)) =>
        {
            let pair =
                |(key, value): &(Expr, Expr)| in_order(vec![key.clone(), value.clone()], &[]);
            Expr::List(entries.iter().map(pair).collect())
        }
        _ => record(raw).map_or_else(|| raw.clone(), |only| Expr::List(vec![only])),
    }
}
