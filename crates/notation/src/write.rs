//! Writes a plan in the notation. A value is first written as a person would write it. Where that
//! doesn't read back as exactly the same, it is written in its exact form.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value as Json, json};
use tenon_workflow::{
    Argument, Arguments, Catalog, Field, Form, Plan, PlanKind, PlanStep, Policy, Reference, Shape,
    output, unique,
};

use crate::read::{COMPARISONS, MAX_PASSES, names_folder};
use crate::syntax::{Args, Dialect, Expr, parse_expression};

/// A step's id, and one of a node's inputs or else nothing.
type Place = (String, String);

pub fn write(plan: &Plan, catalog: &dyn Catalog) -> String {
    let mut exact = HashSet::new();
    // One mended place can change how a later one reads, so there is more than one round.
    for _ in 0..3 {
        let text = Writer::new(catalog, Some(&exact)).plan(plan);
        match crate::read(&text, catalog) {
            Ok(again) if again == *plan => return text,
            Ok(again) => exact.extend(differences(plan, &again)),
            Err(_) => break,
        }
    }
    Writer::new(catalog, None).plan(plan)
}

/// One call with constant arguments, such as a node's example.
pub fn write_call(form: &Form, arguments: &Map<String, Json>) -> String {
    let constant =
        |(name, value): (&String, &Json)| (name.clone(), Argument::Constant(value.clone()));
    let (catalog, exact) = (Vec::new(), HashSet::new());
    let writer = Writer::new(&catalog, Some(&exact));
    writer.call("", &form.id, Some(form), &arguments.iter().map(constant).collect())
}

fn differences(plan: &Plan, again: &Plan) -> Vec<Place> {
    let others: HashMap<&str, &PlanStep> =
        again.all_steps().into_iter().map(|it| (&*it.id, it)).collect();
    let shallow = |step: &PlanStep| {
        let mut step = step.clone();
        step.bodies_mut().into_iter().for_each(Vec::clear);
        step
    };
    let mut places = Vec::new();
    for step in plan.all_steps() {
        match (&step.kind, others.get(&*step.id).map(|other| (&other.kind, *other))) {
            (
                PlanKind::Node { arguments, .. },
                Some((PlanKind::Node { arguments: read, .. }, _)),
            ) => {
                let changed = arguments.iter().filter(|(name, it)| read.get(*name) != Some(it));
                places.extend(changed.map(|(name, _)| (step.id.clone(), name.clone())));
            }
            (_, Some((_, other))) if shallow(step) == shallow(other) => {}
            _ => places.push((step.id.clone(), String::new())),
        }
    }
    places
}

struct Writer<'a> {
    catalog: &'a dyn Catalog,
    /// The places to write in their exact form. `None` for all.
    exact: Option<&'a HashSet<Place>>,
    /// The outputs that a bare name stands for.
    names: HashMap<Reference, String>,
    taken: HashSet<String>,
    block_counts: HashMap<&'static str, usize>,
    words: String,
    depth: usize,
    text: String,
}

impl<'a> Writer<'a> {
    fn new(catalog: &'a dyn Catalog, exact: Option<&'a HashSet<Place>>) -> Self {
        let (names, taken, block_counts) = Default::default();
        let (words, text) = Default::default();
        Self { catalog, exact, names, taken, block_counts, words, depth: 0, text }
    }

    fn plan(mut self, plan: &Plan) -> String {
        self.taken = plan.all_steps().into_iter().map(|step| step.id.clone()).collect();
        let whole = json!(Plan { steps: Vec::new(), ..plan.clone() });
        let fields = [
            (!plan.name.is_empty()).then_some("name"),
            plan.trigger.as_ref().map(|_| "trigger"),
            (!plan.inputs.is_empty()).then_some("inputs"),
        ];
        let field = |name: &str| (name.to_owned(), Expr::constant(whole[name].clone()));
        let mut named: Vec<_> = fields.into_iter().flatten().map(field).collect();
        named
            .extend(plan.outputs.iter().map(|outputs| ("outputs".to_owned(), exact_dict(outputs))));
        self.named_call("workflow", named);
        plan.steps.iter().for_each(|step| self.step(step));
        self.text
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn named_call(&mut self, name: &str, named: Vec<(String, Expr)>) {
        if !named.is_empty() {
            let arguments = Dialect::Python.arguments(&Args { positional: Vec::new(), named });
            self.line(&format!("{name}({arguments})"));
        }
    }

    fn is_exact(&self, step: &str, input: &str) -> bool {
        self.exact.is_none_or(|exact| exact.contains(&(step.to_owned(), input.to_owned())))
    }

    fn step(&mut self, step: &PlanStep) {
        let id = step.id.as_str();
        let is_exact = self.is_exact(id, "");
        if let PlanKind::ForEach { collect, .. } = &step.kind {
            for name in collect.keys().filter(|_| !is_exact) {
                self.line(&format!("{name} = []"));
            }
        }
        self.preamble(step, is_exact);
        let results = |place: usize| step.results.get(place).filter(|_| !is_exact);
        match &step.kind {
            PlanKind::Node { node, arguments } => {
                let form = self.catalog.form(node);
                self.line(&format!("{id} = {}", self.call(id, node, form, arguments)));
                let first = form.and_then(|form| form.outputs.first());
                self.names.extend(first.map(|it| (Reference::new(id, &it.name), id.to_owned())));
            }
            PlanKind::If { branches, otherwise } => {
                for (place, branch) in branches.iter().enumerate() {
                    let word = if place == 0 { "if" } else { "elif" };
                    let test = self.condition(&branch.condition, is_exact);
                    self.block(&format!("{word} {test}"), &branch.steps, results(place), "{} = {}");
                }
                if !otherwise.is_empty() || results(branches.len()).is_some() {
                    self.block("else", otherwise, results(branches.len()), "{} = {}");
                }
            }
            PlanKind::Try { body, catch } => {
                self.block("try", body, results(0), "{} = {}");
                let error = self.new_name("error", Reference::new(id, output::ERROR));
                self.block(&format!("except Exception as {error}"), catch, results(1), "{} = {}");
            }
            PlanKind::ForEach { over, only, body, collect, .. } => {
                let over = self.over(over.as_ref(), only, is_exact);
                let item = self.new_name("item", Reference::new(id, output::ITEM));
                let collect = Some(collect).filter(|_| !is_exact);
                self.block(&format!("for {item} in {over}"), body, collect, "{}.append({})");
            }
            PlanKind::While { condition, body, .. } => {
                self.block(
                    &format!("while {}", self.condition(condition, is_exact)),
                    body,
                    None,
                    "",
                );
            }
            PlanKind::Parallel { lanes } => {
                self.line("with parallel():");
                self.depth += 1;
                lanes.iter().for_each(|lane| self.block("with lane()", lane, None, ""));
                self.depth -= 1;
            }
        }
        let handed_on = match &step.kind {
            PlanKind::ForEach { collect, .. } => Some(collect).filter(|_| !is_exact),
            _ => results(0),
        };
        for name in handed_on.into_iter().flat_map(Arguments::keys) {
            self.names.retain(|_, other| other != name);
            self.names.insert(Reference::new(id, name), name.clone());
        }
    }

    /// The comment and the `@step(…)` before a step.
    fn preamble(&mut self, step: &PlanStep, is_exact: bool) {
        let mut settings: Vec<(&str, Expr)> = Vec::new();
        let mut set = |name, value: Json, default: Json| {
            settings.extend((value != default).then(|| (name, Expr::constant(value))));
        };
        let prefix = match step.kind {
            PlanKind::Node { .. } => None,
            PlanKind::If { .. } => Some("if"),
            PlanKind::ForEach { .. } => Some("each"),
            PlanKind::While { .. } => Some("while"),
            PlanKind::Parallel { .. } => Some("parallel"),
            PlanKind::Try { .. } => Some("try"),
        };
        if let Some(prefix) = prefix {
            let count = self.block_counts.entry(prefix).and_modify(|n| *n += 1).or_insert(1);
            set("id", json!(step.id), json!(format!("{prefix}{count}")));
        }
        let words = &step.words;
        if words.trim() != words || words.contains(char::is_control) {
            set("words", json!(words), Json::Null);
        } else if *words != self.words {
            self.line(format!("# {words}").trim_end());
            self.words = words.clone();
        }
        set("added", json!(step.added), json!(false));
        let Policy { retries, retry_delay_seconds, timeout_seconds } = step.policy;
        set("retries", json!(retries), json!(0));
        set("retry_delay_seconds", json!(retry_delay_seconds), json!(0.0));
        set("timeout_seconds", json!(timeout_seconds), Json::Null);
        let dicts = match &step.kind {
            PlanKind::ForEach { batch, keep_going, only, collect, .. } => {
                set("batch", json!(batch), Json::Null);
                set("keep_going", json!(keep_going), json!(false));
                if is_exact { vec![("only", only), ("collect", collect)] } else { Vec::new() }
            }
            PlanKind::While { max_passes, state, next, collect, .. } => {
                set("max_passes", json!(max_passes), json!(MAX_PASSES));
                vec![("state", state), ("next", next), ("collect", collect)]
            }
            _ => Vec::new(),
        };
        let dicts = dicts.into_iter().filter(|(_, dict)| !dict.is_empty());
        settings.extend(dicts.map(|(name, dict)| (name, exact_dict(dict))));
        if is_exact && !step.results.is_empty() {
            settings.push(("results", Expr::List(step.results.iter().map(exact_dict).collect())));
        }
        self.named_call(
            "@step",
            settings.into_iter().map(|(name, it)| (name.into(), it)).collect(),
        );
    }

    /// Ends with a line for each of `results`: `pattern`, with its name and its value for `{}`.
    fn block(
        &mut self,
        header: &str,
        steps: &[PlanStep],
        results: Option<&Arguments>,
        pattern: &str,
    ) {
        self.line(&format!("{header}:"));
        self.depth += 1;
        let length = self.text.len();
        steps.iter().for_each(|step| self.step(step));
        for (name, value) in results.into_iter().flatten() {
            let value = Dialect::Python.print(&self.value(value, false));
            self.line(&pattern.replacen("{}", name, 1).replacen("{}", &value, 1));
        }
        if self.text.len() == length {
            self.line("pass");
        }
        self.depth -= 1;
    }

    fn new_name(&mut self, name: &str, output: Reference) -> String {
        let name = unique(name, |name| self.taken.contains(name));
        self.taken.insert(name.clone());
        self.names.insert(output, name.clone());
        name
    }

    fn over(&self, over: Option<&Argument>, only: &Arguments, is_exact: bool) -> String {
        let is_folder =
            !only.is_empty() || matches!(over, Some(Argument::Constant(Json::String(_))));
        match (self.catalog.lister().filter(|_| is_folder && !is_exact), over) {
            (Some(lister), Some(folder)) => {
                let folder = lister.subject().map(|field| (field.name.clone(), folder.clone()));
                self.call(
                    "",
                    &lister.id,
                    Some(lister),
                    &folder.into_iter().chain(only.clone()).collect(),
                )
            }
            _ => Dialect::Python.print(&over.map_or(Expr::NULL, |it| self.value(it, is_exact))),
        }
    }

    fn call(&self, step: &str, node: &str, form: Option<&Form>, arguments: &Arguments) -> String {
        let (mut args, mut left) = (Args::default(), arguments.clone());
        for (form, field) in
            form.iter().flat_map(|form| form.inputs.iter().map(move |it| (form, it)))
        {
            let Some(argument) = left.shift_remove(&field.name) else { continue };
            let is_exact = self.is_exact(step, &field.name);
            let short = match &argument {
                Argument::Constant(value) if !is_exact => short_form(value, field, &mut left),
                _ => None,
            };
            let is_short = short.is_some();
            let value = short.unwrap_or_else(|| self.value(&argument, is_exact));
            let is_next = args.named.is_empty() && form.inputs[args.positional.len()] == *field;
            let is_plain =
                field.is_required() || is_short || ["path", "by"].contains(&&*field.name);
            if is_next && is_plain && !is_exact && !names_folder(form, &field.name, &value) {
                args.positional.push(value);
            } else {
                args.named.push((field.name.clone(), value));
            }
        }
        args.named.extend(left.iter().map(|(name, it)| (name.clone(), exact_form(it))));
        format!("{node}({})", Dialect::Python.arguments(&args))
    }

    fn condition(&self, source: &str, is_exact: bool) -> String {
        Dialect::Python
            .print(&self.value(&Argument::Expression { expression: source.into() }, is_exact))
    }

    fn value(&self, argument: &Argument, is_exact: bool) -> Expr {
        let parsed = match argument {
            Argument::Expression { expression } if !is_exact => parse_expression(expression),
            Argument::Template { template } if !is_exact => parse_template(template),
            _ => None,
        };
        parsed.and_then(|it| self.as_python(it)).unwrap_or_else(|| exact_form(argument))
    }

    /// `None` if it has a name that only the enricher knows, such as `item`.
    fn as_python(&self, mut value: Expr) -> Option<Expr> {
        if let Some((step, output)) = value.as_output() {
            let name = self.names.get(&Reference::new(step, output)).map(|name| Expr::name(name));
            let is_step = self.taken.contains(step) && !self.names.values().any(|it| it == step);
            let is_known = is_step || step == tenon_workflow::START || self.has_node(step);
            return name.or(is_known.then_some(value));
        }
        if let Expr::Name(_) = value {
            return None;
        }
        for child in value.children_mut() {
            *child = self.as_python(child.clone())?;
        }
        Some(match value {
            Expr::Filter(inner, name, args) if args == Args::default() => match name.as_str() {
                "length" => Expr::name("len").call(Args::of([*inner])),
                "int" | "float" | "abs" | "sum" | "min" | "max" => {
                    Expr::name(&name).call(Args::of([*inner]))
                }
                _ => Expr::Filter(inner, name, args),
            },
            other => other,
        })
    }

    fn has_node(&self, id: &str) -> bool {
        self.names.iter().any(|(output, name)| output.step == id && name == id)
    }
}

fn exact_form(argument: &Argument) -> Expr {
    let call = |name, source: &str| Expr::name(name).call(Args::of([Expr::constant(source)]));
    match argument {
        Argument::Constant(value) => Expr::constant(value.clone()),
        Argument::Expression { expression } => call("formula", expression),
        Argument::Template { template } => call("template", template),
    }
}

fn exact_dict(arguments: &Arguments) -> Expr {
    let entry = |(name, it): (&String, &Argument)| (Expr::constant(name.as_str()), exact_form(it));
    Expr::Dict(arguments.iter().map(entry).collect())
}

fn parse_template(template: &str) -> Option<Expr> {
    let mut pieces = template.split("{{");
    let mut parts = vec![Expr::constant(pieces.next()?)];
    for piece in pieces {
        let (source, text) = piece.split_once("}}")?;
        parts.extend([parse_expression(source)?, Expr::constant(text)]);
    }
    Some(Expr::Format(parts))
}

/// Conditions as a lambda, and totals as calls. It takes from `others` what the lambda says too.
fn short_form(value: &Json, field: &Field, others: &mut Arguments) -> Option<Expr> {
    let Shape::List { item } = &field.shape else { return None };
    let Shape::Record { fields } = &**item else { return None };
    let records = value.as_array()?.iter();
    if fields.iter().any(|field| field.name == "operator") {
        let is_either = others.get("must_match") == Some(&Argument::constant("any"));
        let tests = records.map(test).collect::<Option<Vec<_>>>()?;
        if is_either && tests.len() > 1 {
            others.shift_remove("must_match");
        }
        let sign = if is_either { "or" } else { "and" };
        let body = tests.into_iter().reduce(|left, right| left.binary(sign, right))?;
        return Some(Expr::Lambda(vec!["row".to_owned()], Box::new(body)));
    }
    let [first @ Field { shape: Shape::Choice { .. }, .. }, second, rest @ ..] = &fields[..] else {
        return None;
    };
    let call = |record: &Json| {
        let given = |field: &Field| Some(Expr::constant(record.get(&field.name)?.clone()));
        let named = rest.iter().filter_map(|field| Some((field.name.clone(), given(field)?)));
        let args = Args { positional: given(second).into_iter().collect(), named: named.collect() };
        Some(Expr::name(record[&first.name].as_str()?).call(args))
    };
    records.map(call).collect::<Option<_>>().map(Expr::List)
}

fn test(condition: &Json) -> Option<Expr> {
    let cell_of = |column: &Json| Expr::name("row").at(Expr::constant(column.clone()));
    let cell = cell_of(&condition["column"]);
    let value = condition
        .get("other_column")
        .map_or_else(|| Expr::constant(condition["value"].clone()), cell_of);
    Some(match condition["operator"].as_str()? {
        "is_empty" => cell.binary("==", Expr::constant("")),
        "is_not_empty" => cell.binary("!=", Expr::constant("")),
        "contains" => value.binary("in", cell),
        "not_contains" => value.binary("not in", cell),
        "starts_with" => cell.dot("startswith").call(Args::of([value])),
        "ends_with" => cell.dot("endswith").call(Args::of([value])),
        operator => cell.binary(COMPARISONS.into_iter().find(|it| it.1 == operator)?.0, value),
    })
}
