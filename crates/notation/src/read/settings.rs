//! `@step(…)`, `workflow(…)` and `input(…)`: what a plan has besides calls and blocks.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use tenon_messages::msg;
use tenon_workflow::{
    Access, Arguments, Field, Label, Policy, Reference, START, Shape, as_schema, is_step_id, unique,
};

use super::{Lowered, Reader, argument, exact};
use crate::syntax::{Args, Expr};

/// The passes of a while that sets no limit.
pub(crate) const MAX_PASSES: u32 = 100;

#[derive(Debug, Default)]
pub(super) struct Settings {
    pub id: Option<String>,
    pub words: Option<String>,
    pub added: bool,
    pub policy: Policy,
    pub keep_going: bool,
    pub batch: Option<u32>,
    pub max_passes: Option<u32>,
    pub results: Option<Expr>,
    pub only: Arguments,
    pub collect: Arguments,
    pub state: Arguments,
    pub next: Arguments,
}

#[derive(Deserialize)]
struct Inputs(#[serde(with = "as_schema")] Vec<Field>);

impl Reader<'_> {
    pub(super) fn settings(&self, given: &[(String, Expr)]) -> Lowered<Settings> {
        let mut settings = Settings::default();
        for (name, value) in given {
            match name.as_str() {
                "id" => settings.id = constant(name, value)?,
                "words" => settings.words = constant(name, value)?,
                "added" => settings.added = constant(name, value)?,
                "retries" => settings.policy.retries = constant(name, value)?,
                "retry_delay_seconds" => {
                    settings.policy.retry_delay_seconds = constant(name, value)?;
                }
                "timeout_seconds" => settings.policy.timeout_seconds = constant(name, value)?,
                "keep_going" => settings.keep_going = constant(name, value)?,
                "batch" => settings.batch = constant(name, value)?,
                "max_passes" => settings.max_passes = constant(name, value)?,
                "results" => settings.results = Some(value.clone()),
                "only" => settings.only = exact_arguments(value)?,
                "collect" => settings.collect = exact_arguments(value)?,
                "state" => settings.state = exact_arguments(value)?,
                "next" => settings.next = exact_arguments(value)?,
                _ => return Err(msg!("notation.unknown_step_setting", name)),
            }
        }
        Ok(settings)
    }

    pub(super) fn results(&self, given: &Expr) -> Lowered<Vec<Arguments>> {
        let Expr::List(blocks) = given else { return Err(msg!("notation.results_not_list")) };
        blocks.iter().map(exact_arguments).collect()
    }

    pub(super) fn header(&mut self, args: &Args) -> Lowered<()> {
        if !args.positional.is_empty() {
            return Err(msg!("notation.unnamed_workflow_argument"));
        }
        for (name, value) in &args.named {
            match name.as_str() {
                "name" => self.plan.name = constant(name, value)?,
                "trigger" => self.plan.trigger = constant(name, value)?,
                "inputs" => {
                    constant::<Inputs>(name, value)?.0.into_iter().for_each(|it| self.declare(it));
                }
                "outputs" => self.plan.outputs = Some(exact_arguments(value)?),
                _ => return Err(msg!("notation.unknown_workflow_field", name)),
            }
        }
        Ok(())
    }

    /// Adds an input of the workflow, named after the `variable` that it is assigned to.
    pub(super) fn input(&mut self, args: &Args, variable: Option<&str>) -> Lowered<Expr> {
        let name = variable.filter(|name| is_step_id(name)).unwrap_or("value");
        let name = unique(name, |name| self.plan.inputs.iter().any(|input| input.name == name));
        let title = args.positional.first().and_then(Expr::as_text).or(variable).unwrap_or(&name);
        let mut field = Field::new(&name, Label::verbatim(title), Shape::Text);
        for (setting, value) in &args.named {
            match (setting.as_str(), value.as_text()) {
                ("default", _) => field.default = value.as_json(),
                ("type", Some("text")) => {}
                ("type", Some("number")) => field.shape = Shape::Number,
                ("type", Some("date")) => field.shape = Shape::Date,
                ("type", Some("file")) => field.shape = Shape::File { access: Access::Read },
                ("type", Some("folder")) => field.shape = Shape::Folder { access: Access::Read },
                _ => {
                    return Err(msg!("notation.bad_input"));
                }
            }
        }
        self.declare(field);
        Ok(Expr::output(START, &name))
    }

    fn declare(&mut self, input: Field) {
        self.types.insert(Reference::new(START, &input.name), input.ty());
        self.plan.inputs.push(input);
    }
}

fn constant<T: DeserializeOwned>(name: &str, value: &Expr) -> Lowered<T> {
    let value: Json = value.as_json().ok_or_else(|| msg!("notation.not_constant", name))?;
    serde_json::from_value(value).map_err(|error| msg!("notation.bad_setting", name, error))
}

fn exact_arguments(given: &Expr) -> Lowered<Arguments> {
    let refusal = || msg!("notation.needs_dict");
    let Expr::Dict(entries) = given else { return Err(refusal()) };
    let entry = |(key, value): &(Expr, Expr)| {
        let is_exact = value.as_json().is_some() || exact(value).is_some();
        Some((key.as_text().filter(|_| is_exact)?.to_owned(), argument(value)))
    };
    entries.iter().map(entry).collect::<Option<_>>().ok_or_else(refusal)
}
