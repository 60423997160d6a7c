//! Lowers an expression to a formula over steps' outputs. The calls of nodes in it become steps.

use tenon_messages::{Label, msg};
use tenon_workflow::{Effect, Form, Type, closest};

use super::settings::Settings;
use super::{Binding, Lowered, Reader, dates, exact};
use crate::syntax::{Args, Comprehension, Expr, Kind, Statement};

/// Holds the list of a comprehension that has to be a loop.
const MADE: &str = "made values";
/// Called on a web answer, these mean its data.
const DATA_METHODS: [&str; 5] = ["json", "get", "keys", "values", "items"];
/// Those that formulas have for texts and lists.
const METHODS: &str = "upper lower islower isupper isspace isdigit isnumeric isalnum isalpha isascii strip \
    lstrip rstrip replace title split splitlines capitalize count find format rfind startswith endswith join \
    zfill strftime";

impl<'a> Reader<'a> {
    /// `raw` as one value: a step stands for its first output.
    pub(super) fn value(&mut self, raw: &Expr) -> Lowered<Expr> {
        let lowered = self.lower(raw)?;
        self.settle(lowered)
    }

    pub(super) fn settle(&self, lowered: Expr) -> Lowered<Expr> {
        let Expr::Name(step) = &lowered else { return Ok(lowered) };
        let first = self.forms.get(step).copied().flatten().and_then(|form| form.outputs.first());
        let first = first.ok_or_else(|| msg!("notation.step_without_value", step))?;
        Ok(Expr::output(step, &first.name))
    }

    pub(super) fn lower(&mut self, raw: &Expr) -> Lowered<Expr> {
        Ok(match raw {
            _ if exact(raw).is_some() => raw.clone(),
            _ if let Some(plain) = dates::plain(raw) => self.lower(&plain)?,
            Expr::Name(name) => self.look_up(name)?,
            Expr::Format(parts) => {
                text_of(parts.iter().map(|part| self.value(part)).collect::<Lowered<Vec<_>>>()?)
            }
            Expr::Attribute(inner, name) => {
                let inner = self.lower(inner)?;
                self.attribute(inner, name)?
            }
            Expr::Index(inner, index) => {
                let (inner, index) = (self.value(inner)?, self.value(index)?);
                match self.type_of(&inner) {
                    Type::Table => self.apply("table.column", [inner, index])?,
                    _ if index.as_text().is_some() => self.as_data(inner)?.at(index),
                    _ => inner.at(index),
                }
            }
            Expr::Call(callee, args) => self.call(callee, args)?,
            Expr::Binary(sign @ ("is" | "is not"), left, test) => {
                self.value(left)?.binary(sign, (**test).clone())
            }
            Expr::Binary(sign, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                match *sign {
                    "+" => self.plus(left, right),
                    "in" | "not in" => left.binary(sign, self.as_plain(right)),
                    _ => left.binary(sign, right),
                }
            }
            Expr::Choice(_) => self.without_effects(|this| this.lower_parts(raw))?,
            Expr::Lambda(..) => return Err(msg!("notation.misplaced_lambda")),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension)?,
            _ => self.lower_parts(raw)?,
        })
    }

    fn lower_parts(&mut self, raw: &Expr) -> Lowered<Expr> {
        let mut lowered = raw.clone();
        for part in lowered.children_mut() {
            *part = self.value(part)?;
        }
        Ok(lowered)
    }

    /// For what may not be evaluated, since its steps would run all the same.
    pub(super) fn without_effects<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let before = self.steps.len();
        let lowered = lower(self)?;
        let steps = self.steps[before..].iter().flat_map(|step| step.with_inner());
        let mut forms = steps.filter_map(|step| self.forms[&step.id]);
        match forms.find(|form| form.effects.iter().any(|it| *it != Effect::ReadsFiles)) {
            Some(form) => Err(msg!("notation.needs_own_line", node = form.id)),
            None => Ok(lowered),
        }
    }

    fn look_up(&mut self, name: &str) -> Lowered<Expr> {
        match self.names.get(name).cloned() {
            Some(Binding::Value(value)) => self.expand(&value, 0).map(|()| value),
            Some(Binding::Gathering(_)) => Err(msg!("notation.still_gathering", name)),
            Some(Binding::Unusable(why)) => Err(msg!("notation.about_name", name, why)),
            None if self.forms.contains_key(name) => Ok(Expr::name(name)),
            None => Err(msg!("notation.unknown_name", name)),
        }
    }

    fn attribute(&mut self, inner: Expr, name: &str) -> Lowered<Expr> {
        let has_output = |form: &Form| form.outputs.iter().any(|output| output.name == name);
        if let Expr::Name(step) = &inner
            && self.forms[step].is_none_or(has_output)
        {
            return Ok(inner.dot(name));
        }
        let inner = self.settle(inner)?;
        let is_own = Type::Path.attributes().into_iter().flatten().any(|(own, _)| *own == name);
        let facts = self.catalog.form("file.facts").filter(|form| !is_own && has_output(form));
        Ok(match (self.type_of(&inner), name, facts) {
            (Type::Path, "suffix", _) => text_of([Expr::constant("."), inner.dot("extension")]),
            (Type::Path, "parent", _) => inner.dot("folder"),
            (Type::Path, _, Some(facts)) => self.apply_form(facts, [inner])?.dot(name),
            _ => inner.dot(name),
        })
    }

    /// A path is text to everything but its own attributes.
    pub(super) fn as_plain(&self, value: Expr) -> Expr {
        if self.type_of(&value) == Type::Path { value.filter("string") } else { value }
    }

    pub(super) fn plus(&self, left: Expr, right: Expr) -> Expr {
        let is_text = |value: &Expr| matches!(self.type_of(value), Type::Text | Type::Path);
        match (left, right) {
            (left, right) if is_text(&left) || is_text(&right) => text_of([left, right]),
            (Expr::List(left), Expr::List(right)) => Expr::List([left, right].concat()),
            (Expr::List(none), right) if none.is_empty() => right,
            (left, right) if left == Expr::constant(0) => right,
            (left, right) => left.binary("+", right),
        }
    }

    /// The node that a call names. A variable may have a family's name, so `text.split(",")` is a
    /// method of the variable, and `text.split(text, ",")` the node.
    pub(super) fn node_of(&self, callee: &Expr, args: &Args) -> Option<&'a Form> {
        let (family, verb) = callee.as_output()?;
        let form = self.catalog.form(&format!("{family}.{verb}"))?;
        let is_text = |binding: &Binding| match binding {
            Binding::Value(value) => {
                self.settle(value.clone()).is_ok_and(|it| self.type_of(&it) == Type::Text)
            }
            _ => false,
        };
        let is_method = ["split", "replace", "count"].contains(&verb)
            && self.names.get(family).is_some_and(is_text)
            && args.named.is_empty()
            && args.positional.first().is_none_or(|first| first.as_text().is_some());
        (!is_method).then_some(form)
    }

    fn call(&mut self, callee: &Expr, args: &Args) -> Lowered<Expr> {
        if let Some(form) = self.node_of(callee, args) {
            return self.call_node(form, args, None, &Settings::default());
        }
        let (receiver, method) = match callee {
            Expr::Name(name) => return self.builtin(name, args),
            Expr::Attribute(receiver, method) => (&**receiver, method),
            _ => return Err(msg!("notation.not_callable")),
        };
        if let Expr::Name(family) = receiver
            && !self.names.contains_key(family)
            && !self.forms.contains_key(family)
        {
            return Err(self.no_node(&format!("{family}.{method}")));
        }
        let mut value = self.value(receiver)?;
        if self.is_fetched_text(&value) && DATA_METHODS.contains(&method.as_str()) {
            value = self.as_data(value)?;
            if method == "json" {
                return Ok(value);
            }
        }
        let ty = self.type_of(&value);
        if ty.is_handle() {
            let id = format!("{ty}.{method}");
            let form = self.catalog.form(&id).ok_or_else(|| self.no_node(&id))?;
            let arguments = self.arguments(form, Some(value), args)?;
            return self.push_node(form, arguments, None, &Settings::default());
        }
        if *args == Args::of([])
            && let Some(total) = self.total(&value, method)
        {
            return total;
        }
        if let ("contains", [part], []) = (method.as_str(), &args.positional[..], &args.named[..]) {
            return Ok(self.value(part)?.binary("in", self.as_plain(value)));
        }
        if matches!(ty, Type::Text | Type::List(_)) && !METHODS.split(' ').any(|it| it == method) {
            return Err(msg!("notation.unknown_method", method));
        }
        Ok(self.as_plain(value).dot(method).call(self.lower_arguments(args)?))
    }

    fn no_node(&self, id: &str) -> Label {
        let known = self.catalog.forms().iter().map(|form| form.id.as_str());
        match closest(id, known) {
            Some(nearest) => msg!("notation.misspelt_node", node = id, nearest),
            None => msg!("notation.unknown_node", node = id),
        }
    }

    pub(super) fn lower_arguments(&mut self, args: &Args) -> Lowered<Args> {
        let mut lowered = args.clone();
        let named = lowered.named.iter_mut().map(|(_, value)| value);
        for value in lowered.positional.iter_mut().chain(named) {
            *value = self.value(value)?;
        }
        Ok(lowered)
    }

    /// `list.filter` and `list.map`, or a loop if it calls a node for each item.
    fn comprehension(&mut self, comprehension: &Comprehension) -> Lowered<Expr> {
        let Comprehension { value, names, over, test } = comprehension;
        let calls_node = |part: &Expr| match part {
            Expr::Call(callee, args) => self.node_of(callee, args).is_some(),
            _ => false,
        };
        if names.len() == 1 && ![value].into_iter().chain(test).any(|it| it.any(&calls_node)) {
            let apply = |verb: &str, items: Expr, formula: &Expr| {
                let formula = Expr::Lambda(names.clone(), Box::new(formula.clone()));
                Expr::output("list", verb).call(Args::of([items, formula]))
            };
            let mut items = over.clone();
            if let Some(test) = test {
                items = apply("filter", items, test);
            }
            if *value != Expr::name(&names[0]) {
                items = apply("map", items, value);
            }
            return self.lower(&items);
        }
        let statement = |kind| vec![Statement::new(self.line, kind)];
        let mut body = statement(Kind::Add(MADE.to_owned(), Expr::List(vec![value.clone()])));
        if let Some(test) = test {
            body = statement(Kind::If { branches: vec![(test.clone(), body)], otherwise: vec![] });
        }
        let outer = self.names.clone();
        self.bind(MADE, Binding::Value(Expr::List(Vec::new())))?;
        self.for_each(names, over, &body, &Settings::default())?;
        let made = self.look_up(MADE);
        self.names = outer;
        made
    }
}

/// The parts joined as text, with constants run together.
pub(super) fn text_of(parts: impl IntoIterator<Item = Expr>) -> Expr {
    let mut joined: Vec<Expr> = Vec::new();
    let flat = |part| if let Expr::Format(inner) = part { inner } else { vec![part] };
    for part in parts.into_iter().flat_map(flat) {
        let text = match &part {
            Expr::Constant(number) if number.is_number() => Some(number.to_string()),
            _ => part.as_text().map(str::to_owned),
        };
        match (text, joined.last_mut()) {
            (Some(text), _) if text.is_empty() => {}
            (Some(text), Some(Expr::Constant(serde_json::Value::String(last)))) => *last += &text,
            (Some(text), _) => joined.push(Expr::constant(text)),
            (None, _) => joined.push(part),
        }
    }
    match &joined[..] {
        [] => Expr::constant(""),
        [only] if only.as_text().is_some() => only.clone(),
        _ => Expr::Format(joined),
    }
}
