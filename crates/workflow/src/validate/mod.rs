//! Finds every problem of a workflow at once.

mod blocks;

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexMap;
use tenon_messages::msg;

pub use self::blocks::{MAX_LANES, condition_field};
use crate::problem::suggest;
use crate::tree::END;
use crate::{
    Catalog, Code, Field, Form, Formula, Label, Param, Params, Policy, Problem, Problems,
    Reference, START, Step, StepKind, Type, Workflow,
};

pub const MAX_STEPS: usize = 2_000;
/// How many control blocks can lie inside each other.
pub const MAX_DEPTH: usize = 16;
/// The highest cap that a while-loop can have.
pub const MAX_PASSES: u32 = 1_000_000;
const MAX_RETRIES: u32 = 100;
const MAX_SECONDS: f64 = 7.0 * 24.0 * 3600.0;
/// Names that mean something else in a formula.
const KEYWORDS: &str = "and or not in is if else true false none True False None loop self \
                        range dict debug namespace";

/// The outputs of one step. A type is `None` where only the run can tell.
type Outputs = IndexMap<String, Option<Type>>;

pub fn validate(workflow: &Workflow, catalog: &dyn Catalog) -> Result<(), Problems> {
    let count = workflow.all_steps().len();
    if count > MAX_STEPS {
        let message = msg!("workflow.too_many_steps", count, limit = MAX_STEPS);
        return Err(
            Problem::new(Code::TooLarge, message, msg!("workflow.too_many_steps.hint")).into()
        );
    }
    let enabled = workflow.enabled(catalog);
    let mut problems = Validator::walk(&enabled, catalog, None).problems;
    if let Cow::Owned(_) = enabled {
        // A disabled step may be incomplete, so only problems with the file's structure count for
        // it.
        let is_of_the_file = |problem: &Problem| {
            matches!(problem.code, Code::BadId | Code::DuplicateId | Code::TooLarge)
        };
        problems.retain(|problem| !is_of_the_file(problem));
        let of_all = Validator::walk(workflow, catalog, None).problems;
        problems.extend(of_all.into_iter().filter(is_of_the_file));
    }
    Problems::or_ok(problems, ())
}

/// Whether formulas can use `id` as a name.
pub fn is_step_id(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == id)
}

/// The outputs that the step `id` can see, the nearest step's first. Disabled steps count too.
pub fn visible_to(id: &str, workflow: &Workflow, catalog: &dyn Catalog) -> Vec<Reference> {
    Validator::walk(workflow, catalog, Some(id)).visible
}

struct Validator<'a> {
    catalog: &'a dyn Catalog,
    ids: HashSet<&'a str>,
    /// The steps that the current one can see. `None` for an unknown node, which is reported once.
    scope: IndexMap<&'a str, Option<Outputs>>,
    problems: Vec<Problem>,
    /// The step whose scope is kept in `visible`.
    watched: Option<&'a str>,
    visible: Vec<Reference>,
}

impl<'a> Validator<'a> {
    fn walk(workflow: &'a Workflow, catalog: &'a dyn Catalog, watched: Option<&'a str>) -> Self {
        let (ids, scope) = (HashSet::from([START, END]), IndexMap::new());
        let mut this =
            Self { catalog, ids, scope, problems: Vec::new(), watched, visible: Vec::new() };
        if workflow.steps.is_empty() {
            this.problems.push(Problem::new(
                Code::Empty,
                msg!("workflow.no_steps"),
                msg!("workflow.add_step"),
            ));
        }
        this.inputs(&workflow.inputs);
        if let Some(trigger) = &workflow.trigger {
            this.problems.extend(trigger.check(&workflow.inputs, catalog).err());
        }
        this.steps(&workflow.steps, 0);
        this.types_of(END, &workflow.outputs);
        this
    }

    fn references(&self) -> Vec<Reference> {
        let of_steps = self.scope.iter().rev().flat_map(|(step, outputs)| {
            outputs.iter().flat_map(Outputs::keys).map(|output| Reference::new(*step, output))
        });
        of_steps.collect()
    }

    fn inputs(&mut self, inputs: &[Field]) {
        for input in inputs {
            let refusal = if input.ty().holds_handles() {
                Some(msg!("value.cannot_be_typed"))
            } else {
                input.default.as_ref().and_then(|default| input.coerce(default).err())
            };
            if let Some(why) = refusal {
                let problem = Problem::new(
                    Code::BadValue,
                    msg!("value.misfit", why),
                    msg!("workflow.change_input"),
                );
                self.problems.push(problem.at(START).in_field(&input.name));
            }
        }
        self.scope.insert(START, Some(outputs_of(inputs)));
    }

    fn steps(&mut self, steps: &'a [Step], depth: usize) {
        for step in steps {
            if self.watched == Some(step.id.as_str()) {
                self.visible = self.references();
            }
            self.id(&step.id);
            self.policy(&step.id, &step.policy);
            let outputs = match &step.kind {
                StepKind::Node { node, params } => self.node(&step.id, node, params),
                _ if depth == MAX_DEPTH => {
                    let message = msg!("workflow.too_deep", limit = MAX_DEPTH);
                    let problem =
                        Problem::new(Code::TooLarge, message, msg!("workflow.too_deep.hint"));
                    self.problems.push(problem.at(&step.id));
                    None
                }
                _ => Some(self.control(step, depth + 1)),
            };
            self.scope.insert(&step.id, outputs);
        }
    }

    fn id(&mut self, id: &'a str) {
        let problem = if !is_step_id(id) {
            let hint = msg!("workflow.bad_id.hint");
            Problem::new(Code::BadId, msg!("workflow.bad_id"), hint)
        } else if !self.ids.insert(id) {
            Problem::new(
                Code::DuplicateId,
                msg!("workflow.id_taken"),
                msg!("workflow.id_taken.hint"),
            )
        } else {
            return;
        };
        self.problems.push(problem.at(id));
    }

    fn node(&mut self, id: &str, node: &str, params: &Params) -> Option<Outputs> {
        let Some(form) = self.catalog.form(node) else {
            self.problems.push(unknown_node(node, self.catalog).at(id));
            return None;
        };
        for (name, param) in params {
            let checked = match form.input(name) {
                Some(field) => self.fits(param, field),
                None => Err(unknown_input(name, form)),
            };
            self.note(checked, id, name);
        }
        for field in form.inputs.iter().filter(|f| f.is_required() && !params.contains_key(&f.name))
        {
            self.problems.push(missing_value().at(id).in_field(&field.name));
        }
        let either = &form.needs_one_of;
        if !either.is_empty() && !either.iter().any(|name| params.contains_key(name)) {
            let hint = msg!("workflow.give_one_of", either = either.join(", "));
            self.problems.push(
                Problem::new(Code::MissingInput, msg!("workflow.value_missing"), hint).at(id),
            );
        }
        Some(outputs_of(&form.outputs))
    }

    fn policy(&mut self, id: &str, policy: &Policy) {
        self.in_range(id, "retries", policy.retries, 0.0, MAX_RETRIES.into());
        self.in_range(id, "retry_delay_seconds", policy.retry_delay_seconds, 0.0, MAX_SECONDS);
        if let Some(seconds) = policy.timeout_seconds {
            self.in_range(id, "timeout_seconds", seconds, 0.001, MAX_SECONDS);
        }
    }

    fn in_range(&mut self, id: &str, field: &str, value: impl Into<f64>, least: f64, most: f64) {
        if !(least..=most).contains(&value.into()) {
            let problem = bad_value(msg!("value.must_be_between", least, most));
            self.problems.push(problem.at(id).in_field(field));
        }
    }

    fn types_of(&mut self, id: &str, params: &Params) -> Outputs {
        let typed = params.iter().map(|(name, param)| {
            let ty = self.type_of(param);
            (name.clone(), self.note(ty, id, name).flatten())
        });
        typed.collect()
    }

    fn note<T>(&mut self, checked: Result<T, Problem>, id: &str, field: &str) -> Option<T> {
        checked.map_err(|problem| self.problems.push(problem.at(id).in_field(field))).ok()
    }

    fn fits(&self, param: &Param, field: &Field) -> Result<(), Problem> {
        match param {
            Param::Constant(serde_json::Value::String(source))
                if field.is_formula && !source.trim().is_empty() =>
            {
                let formula = Formula::Expression(source);
                formula.paths().map_err(unreadable_formula).and_then(|_| formula.check(&|_| None))
            }
            Param::Constant(value) => field.coerce(value).map(drop).map_err(bad_value),
            _ => self.expect(param, &field.ty()),
        }
    }

    fn expect(&self, param: &Param, wanted: &Type) -> Result<(), Problem> {
        match self.type_of(param)? {
            Some(given) if !wanted.accepts(&given) => Err(wrong_type(wanted.label(), &given)),
            _ => Ok(()),
        }
    }

    fn type_of(&self, param: &Param) -> Result<Option<Type>, Problem> {
        match param {
            Param::Constant(value) => Ok(Some(Type::of_constant(value))),
            Param::Ref(Reference { step, output }) => self.follow(&[step, output]),
            Param::Template(source) => {
                self.formula(Formula::Template(source)).map(|()| Some(Type::Text))
            }
            Param::Expression(source) => self.formula(Formula::Expression(source)).map(|()| None),
        }
    }

    fn formula(&self, formula: Formula) -> Result<(), Problem> {
        for path in &formula.paths().map_err(unreadable_formula)? {
            self.follow(&path.split('.').collect::<Vec<_>>())?;
        }
        // `follow` looks no further than an output's attribute.
        formula.check(&|path| self.follow(path).ok().flatten().filter(|_| path.len() <= 3))
    }

    /// The type at the end of a path of step, output and attribute.
    fn follow(&self, path: &[&str]) -> Result<Option<Type>, Problem> {
        let missing = |message: Label, name: &str, known: Vec<&str>| {
            Problem::new(Code::BadReference, message, suggest(name, &known))
        };
        let [step, rest @ ..] = path else { return Ok(None) };
        let Some(outputs) = self.scope.get(step) else {
            let message = msg!("workflow.unknown_step", step);
            return Err(missing(message, step, self.scope.keys().rev().copied().collect()));
        };
        let (Some(outputs), [output, rest @ ..]) = (outputs, rest) else { return Ok(None) };
        let Some(ty) = outputs.get(*output) else {
            let message = msg!("workflow.unknown_output", step, output);
            return Err(missing(message, output, outputs.keys().map(String::as_str).collect()));
        };
        let (Some(ty), [attribute, ..]) = (ty, rest) else { return Ok(ty.clone()) };
        let Some(attributes) = ty.attributes() else { return Ok(None) };
        match attributes.iter().find(|(name, _)| name == attribute) {
            Some((_, ty)) => Ok(Some(ty.clone())),
            None => {
                let message =
                    msg!("workflow.unknown_attribute", ty = ty.label(), step, output, attribute);
                Err(missing(message, attribute, attributes.iter().map(|(name, _)| *name).collect()))
            }
        }
    }
}

fn outputs_of(fields: &[Field]) -> Outputs {
    fields.iter().map(|field| (field.name.clone(), Some(field.ty()))).collect()
}

fn wrong_type(wanted: Label, given: &Type) -> Problem {
    let hint = msg!("workflow.wrong_type.hint", wanted);
    Problem::new(Code::WrongType, msg!("workflow.wrong_type", wanted, given = given.label()), hint)
}

fn unreadable_formula(why: Label) -> Problem {
    let hint = msg!("formula.unreadable.hint");
    Problem::new(Code::BadFormula, msg!("formula.unreadable", why), hint)
}

fn missing_value() -> Problem {
    let hint = msg!("workflow.needs_value.hint");
    Problem::new(Code::MissingInput, msg!("workflow.needs_value"), hint)
}

fn bad_value(why: Label) -> Problem {
    Problem::new(Code::BadValue, msg!("value.misfit", why), msg!("workflow.change_value"))
}

fn unknown_node(node: &str, catalog: &dyn Catalog) -> Problem {
    let known = catalog.forms().iter().map(|form| form.id.as_str());
    let hint = match crate::closest(node, known) {
        Some(id) => msg!("workflow.did_you_mean_node", id),
        None => msg!("workflow.search_nodes"),
    };
    Problem::new(Code::UnknownNode, msg!("workflow.unknown_node", node), hint)
}

fn unknown_input(name: &str, form: &Form) -> Problem {
    let known: Vec<_> = form.inputs.iter().map(|field| field.name.as_str()).collect();
    Problem::new(
        Code::UnknownInput,
        msg!("workflow.unknown_input", id = form.id),
        suggest(name, &known),
    )
}
