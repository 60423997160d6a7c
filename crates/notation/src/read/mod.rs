//! Turns statements into a plan. Each call of a node becomes a step, and each name stands for the
//! formula that was assigned to it.

mod arguments;
mod blocks;
mod builtins;
mod conditions;
mod dates;
mod implied;
mod loops;
mod prune;
mod settings;
mod types;
mod values;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use tenon_messages::{Label, msg};
use tenon_workflow::{
    Argument, Arguments, Catalog, END, Form, Plan, PlanKind, PlanStep, Reference, START, Type,
    is_step_id, unique,
};

pub(crate) use self::arguments::names_folder;
pub use self::arguments::takes_name;
pub(crate) use self::conditions::COMPARISONS;
pub(crate) use self::settings::MAX_PASSES;
use self::settings::Settings;
use crate::NotationError;
use crate::syntax::{Args, Dialect, Expr, Kind, PROBE, Statement, parse};

/// Gathers what is printed inside a block, since a run's outputs can't see into one.
const PRINTED: &str = "printed values";
/// Of all the formulas that names stand for, each time that one is used.
const MAX_EXPANSION: usize = 4 << 20;
const MAX_FORMULA_DEPTH: usize = 256;

type Lowered<T> = Result<T, Label>;
type Naming<'a> = &'a mut dyn FnMut(&ParsedStep) -> String;

/// A step that needs an id.
#[derive(Debug, Clone, Copy)]
pub struct ParsedStep<'a> {
    /// Such as `sort_table` or `each1`.
    pub default: &'a str,
    /// The name that it is assigned to.
    pub variable: Option<&'a str>,
    /// `None` for a block.
    pub form: Option<&'a Form>,
    /// Every comment before it.
    pub comments: &'a [String],
}

/// The beginning of a plan, and the names that its next line can use.
#[derive(Debug, Clone, PartialEq)]
pub struct Prefix {
    pub plan: Plan,
    pub variables: Vec<Variable>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// `None` if a loop is gathering it, so that it can only be added to.
    pub ty: Option<Type>,
}

pub fn read(text: &str, catalog: &dyn Catalog) -> Result<Plan, NotationError> {
    read_naming(text, catalog, &mut by_variable)
}

/// `naming` proposes each step's id, in reading order. One that is taken gets a number.
pub fn read_naming(
    text: &str,
    catalog: &dyn Catalog,
    naming: Naming,
) -> Result<Plan, NotationError> {
    Ok(Reader::new(catalog, naming, false).finish(text)?.plan)
}

/// Reads whole lines of an unfinished plan, whose next line has `indent` spaces.
pub fn read_prefix(
    text: &str,
    indent: usize,
    catalog: &dyn Catalog,
) -> Result<Prefix, NotationError> {
    let text = format!("{text}{}{PROBE}", " ".repeat(indent));
    Reader::new(catalog, &mut by_variable, true).finish(&text)
}

fn by_variable(step: &ParsedStep) -> String {
    step.variable.filter(|name| is_step_id(name)).unwrap_or(step.default).to_owned()
}

#[derive(Debug, Clone, PartialEq)]
enum Binding {
    /// A formula over steps' ids. A bare id is that step with all its outputs.
    Value(Expr),
    /// What this pass of a loop has added so far.
    Gathering(Expr),
    /// Why it can't be read here.
    Unusable(Label),
}

type Names = IndexMap<String, Binding>;

struct Reader<'a> {
    catalog: &'a dyn Catalog,
    naming: Naming<'a>,
    is_prefix: bool,
    plan: Plan,
    /// The steps so far of the block being read.
    steps: Vec<PlanStep>,
    names: Names,
    /// Each step so far by its id, with its form if it is a node.
    forms: HashMap<String, Option<&'a Form>>,
    /// The types of blocks' outputs and of the workflow's inputs.
    types: HashMap<Reference, Type>,
    /// Blocks' outputs that stay only if something reads them.
    optional: HashSet<Reference>,
    block_counts: HashMap<&'static str, usize>,
    comments: Vec<String>,
    variables: Vec<Variable>,
    line: usize,
    depth: usize,
    expansion: usize,
}

impl<'a> Reader<'a> {
    fn new(catalog: &'a dyn Catalog, naming: Naming<'a>, is_prefix: bool) -> Self {
        Self {
            catalog,
            naming,
            is_prefix,
            plan: Plan::default(),
            steps: Vec::new(),
            names: [(PRINTED.to_owned(), Binding::Value(Expr::List(Vec::new())))].into(),
            forms: [(START.to_owned(), None), (END.to_owned(), None)].into(),
            types: HashMap::new(),
            optional: HashSet::new(),
            block_counts: HashMap::new(),
            comments: Vec::new(),
            variables: Vec::new(),
            line: 1,
            depth: 0,
            expansion: 0,
        }
    }

    fn finish(mut self, text: &str) -> Result<Prefix, NotationError> {
        let read = self.sequence(&parse(text)?, false);
        read.map_err(|message| NotationError { line: self.line, message })?;
        if let Some(Binding::Value(printed)) = self.names.get(PRINTED).cloned()
            && printed != Expr::List(Vec::new())
        {
            self.add_output("results", &printed);
        }
        let mut plan = Plan { steps: self.steps, ..self.plan };
        prune::unread_results(&mut plan, &self.optional);
        Ok(Prefix { plan, variables: self.variables })
    }

    /// `ends_pass` if a loop's pass has nothing to do after these statements.
    fn sequence(&mut self, statements: &[Statement], ends_pass: bool) -> Lowered<()> {
        for (place, statement) in statements.iter().enumerate() {
            let rest = &statements[place + 1..];
            if let Some(branch) = blocks::guard(statement, rest).filter(|_| ends_pass) {
                return self.statement(&branch, true);
            }
            let is_last = rest.iter().all(|it| matches!(it.kind, Kind::Probe));
            self.statement(statement, ends_pass && is_last)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, ends_pass: bool) -> Lowered<()> {
        self.line = statement.line;
        self.comments.extend(statement.comments.iter().cloned());
        let settings = self.settings(&statement.settings)?;
        match &statement.kind {
            Kind::Assign(name, value) => {
                let value = self.assigned(value, Some(name), &settings)?;
                self.bind(name, Binding::Value(value))
            }
            Kind::Add(name, value) => self.add_to(name, value),
            Kind::Run(value) => self.run(value, &settings),
            Kind::If { branches, otherwise } => {
                self.branches(branches, otherwise, &settings, ends_pass)
            }
            Kind::Try { body, error, catch } => {
                self.attempt(body, error.as_deref(), catch.as_deref(), &settings, ends_pass)
            }
            Kind::Parallel(lanes) => self.lanes(lanes, &settings),
            Kind::For { names, over, body } => self.for_each(names, over, body, &settings),
            Kind::While { condition, body } => self.repeat(condition, body, &settings),
            Kind::Continue if !ends_pass => Err(msg!("notation.misplaced_continue")),
            Kind::Probe if self.is_prefix => {
                self.variables = self.variables_in_scope();
                Ok(())
            }
            Kind::Probe => Err(msg!("notation.unknown_name", name = PROBE)),
            Kind::Pass | Kind::Continue => Ok(()),
        }
    }

    /// The value of a whole statement, whose name and settings go to the step that gives it.
    fn assigned(&mut self, value: &Expr, name: Option<&str>, settings: &Settings) -> Lowered<Expr> {
        let Expr::Call(callee, args) = value else { return self.lower(value) };
        if **callee == Expr::name("input") {
            return self.input(args, name);
        }
        match self.node_of(callee, args) {
            Some(form) => self.call_node(form, args, name, settings),
            None => self.lower(value),
        }
    }

    fn run(&mut self, value: &Expr, settings: &Settings) -> Lowered<()> {
        if let Expr::Call(callee, args) = value {
            if **callee == Expr::name("print") {
                return self.print(args);
            } else if **callee == Expr::name("workflow") {
                return self.header(args);
            }
        }
        match self.assigned(value, None, settings)? {
            Expr::Name(_) => Ok(()),
            _ => Err(msg!("notation.unused_value")),
        }
    }

    fn print(&mut self, args: &Args) -> Lowered<()> {
        let (name, value) = match &args.positional[..] {
            [Expr::Name(name)] => (name.as_str(), Expr::name(name)),
            [only] => ("result", only.clone()),
            several => {
                let spaced = several.iter().flat_map(|it| [Expr::constant(" "), it.clone()]);
                ("result", Expr::Format(spaced.skip(1).collect()))
            }
        };
        if self.depth > 0 {
            return self.add_to(PRINTED, &Expr::List(vec![value]));
        }
        let value = self.value(&value)?;
        let value = self.as_records(value)?;
        self.add_output(name, &value);
        Ok(())
    }

    fn add_output(&mut self, name: &str, value: &Expr) {
        let outputs = self.plan.outputs.get_or_insert_default();
        let name = free_key(name, outputs);
        outputs.insert(name, argument(value));
    }

    fn add_to(&mut self, name: &str, addition: &Expr) -> Lowered<()> {
        if let Expr::List(only) = addition
            && !self.names.contains_key(name)
            && let Some(form) = self.catalog.form(&format!("{name}.append"))
        {
            let args = Args::of(only.iter().cloned());
            return self.call_node(form, &args, None, &Settings::default()).map(drop);
        }
        let addition = self.value(addition)?;
        let sum = match self.names.get(name).cloned() {
            Some(Binding::Gathering(so_far)) => Binding::Gathering(self.plus(so_far, addition)),
            _ => {
                let so_far = self.value(&Expr::name(name))?;
                Binding::Value(self.plus(so_far, addition))
            }
        };
        self.bind(name, sum)
    }

    fn bind(&mut self, name: &str, binding: Binding) -> Lowered<()> {
        if let Binding::Value(value) | Binding::Gathering(value) = &binding {
            self.expand(value, 0)?;
        }
        self.names.insert(name.to_owned(), binding);
        Ok(())
    }

    /// Counts `value` against the limits: `a = [a, a]` doubles with every line.
    fn expand(&mut self, value: &Expr, depth: usize) -> Lowered<()> {
        self.expansion += 1 + value.as_text().map_or(0, str::len);
        if depth > MAX_FORMULA_DEPTH || self.expansion > MAX_EXPANSION {
            return Err(msg!("notation.formula_too_large"));
        }
        value.children().into_iter().try_for_each(|child| self.expand(child, depth + 1))
    }

    fn variables_in_scope(&self) -> Vec<Variable> {
        let variable = |(name, binding): (&String, &Binding)| {
            let ty = match binding {
                Binding::Value(value) => Some(self.type_of(&self.settle(value.clone()).ok()?)),
                Binding::Gathering(_) => None,
                Binding::Unusable(_) => return None,
            };
            (name != PRINTED).then(|| Variable { name: name.clone(), ty })
        };
        self.names.iter().filter_map(variable).collect()
    }

    /// A step without its kind, which a block knows only once its body is read.
    fn new_step(
        &mut self,
        default: &str,
        variable: Option<&str>,
        form: Option<&'a Form>,
        settings: &Settings,
    ) -> Lowered<PlanStep> {
        if self.forms.len() > tenon_workflow::MAX_STEPS + 1 {
            return Err(msg!("notation.too_many_steps", limit = tenon_workflow::MAX_STEPS));
        }
        let id = settings.id.clone().unwrap_or_else(|| {
            let step = ParsedStep { default, variable, form, comments: &self.comments };
            unique(&(self.naming)(&step), |id| self.forms.contains_key(id))
        });
        self.forms.insert(id.clone(), form);
        let words = settings.words.as_ref().or(self.comments.last()).map_or("", String::as_str);
        let step = PlanStep::new(&id, words, PlanKind::Parallel { lanes: Vec::new() });
        let results = settings.results.as_ref().map(|it| self.results(it)).transpose()?;
        let (policy, added) = (settings.policy, settings.added);
        Ok(PlanStep { policy, added, results: results.unwrap_or_default(), ..step })
    }

    fn new_block(&mut self, prefix: &'static str, settings: &Settings) -> Lowered<PlanStep> {
        let count = *self.block_counts.entry(prefix).and_modify(|n| *n += 1).or_insert(1);
        self.new_step(&format!("{prefix}{count}"), None, None, settings)
    }

    /// Reads a block that sees `names`. Gives its steps, and the names as it leaves them.
    fn inside(
        &mut self,
        names: Names,
        body: &[Statement],
        ends_pass: bool,
    ) -> Lowered<(Vec<PlanStep>, Names)> {
        let outer_names = std::mem::replace(&mut self.names, names);
        let outer_steps = std::mem::take(&mut self.steps);
        self.depth += 1;
        self.sequence(body, ends_pass)?;
        self.depth -= 1;
        let steps = std::mem::replace(&mut self.steps, outer_steps);
        Ok((steps, std::mem::replace(&mut self.names, outer_names)))
    }
}

/// A lowered value as a plan holds it.
fn argument(value: &Expr) -> Argument {
    match (value, value.as_json()) {
        (_, Some(constant)) => Argument::Constant(constant),
        (Expr::Format(parts), _) => Argument::Template { template: Dialect::template(parts) },
        _ => exact(value)
            .unwrap_or_else(|| Argument::Expression { expression: Dialect::Jinja.print(value) }),
    }
}

/// What `formula("…")` or `template("…")` stands for.
fn exact(value: &Expr) -> Option<Argument> {
    let Expr::Call(callee, Args { positional, .. }) = value else { return None };
    let (Expr::Name(name), [source]) = (&**callee, &positional[..]) else { return None };
    match (name.as_str(), source.as_text()?.to_owned()) {
        ("formula", expression) => Some(Argument::Expression { expression }),
        ("template", template) => Some(Argument::Template { template }),
        _ => None,
    }
}

/// A lowered value as a condition.
fn condition(value: &Expr) -> String {
    match exact(value) {
        Some(Argument::Expression { expression }) => expression,
        _ => Dialect::Jinja.print(value),
    }
}

/// A name for a block's or a run's output, after the variable that holds it.
fn free_key(variable: &str, taken: &Arguments) -> String {
    let name = match variable {
        PRINTED => "printed",
        _ if is_step_id(variable) => variable,
        _ => "value",
    };
    let own = [tenon_workflow::output::ITEM, tenon_workflow::output::INDEX];
    unique(name, |name| taken.contains_key(name) || own.contains(&name))
}
