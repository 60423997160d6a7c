//! Evaluates templates and expressions: those of a workflow, and those that a node applies to each
//! of many rows or items.

mod dates;
mod decimal;
mod methods;
mod operators;
mod order;
mod program;
mod sum;
mod view;

use std::path::{Component, Path};
use std::sync::LazyLock;

use minijinja::value::ValueKind;
use minijinja::{Environment, ErrorKind, State, UndefinedBehavior, Value as Jinja};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tenon_messages::{LabelError, msg};
use tenon_workflow::{Formula, Label};

pub use self::dates::compact_date;
use self::operators::Rules;
use self::program::Program;
use self::view::{View, from_jinja, to_jinja};
use crate::value::{SizeBudget, whole};
use crate::{Fault, Value, excerpt, fault};

/// The instruction limit for one formula. Allocating 64 bytes counts as one instruction, so this
/// also bounds its memory.
const FUEL: u64 = 10_000_000;
/// A flag that is set while a template builds a path. No formula can refer to this name.
const MAKES_PATH: &str = "makes a path";

static FOR_VALUES: LazyLock<Environment<'static>> = LazyLock::new(|| environment(Rules::Values));
static FOR_CELLS: LazyLock<Environment<'static>> = LazyLock::new(|| environment(Rules::Cells));

fn environment(rules: Rules) -> Environment<'static> {
    let mut environment = Environment::new();
    // A misspelt name must not turn into an empty part of a path.
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(FUEL));
    environment.set_formatter(|out, state, value| {
        if leads_elsewhere(value) && makes_path(state) {
            let why = msg!("formula.leads_outside", value);
            return Err(invalid(why));
        }
        // Fuel would be charged only after a list has been printed, so its size is checked first.
        if value.as_object().is_some() {
            measure(value, 0, &mut SizeBudget::new())?;
        }
        minijinja::escape_formatter(out, state, &as_written(value))
    });
    environment.add_filter("urlencode", urlencode);
    dates::register(&mut environment);
    decimal::register(&mut environment);
    methods::register(&mut environment, rules);
    operators::register(&mut environment, rules);
    order::register(&mut environment);
    sum::register(&mut environment);
    environment
}

fn makes_path(state: &State) -> bool {
    state.lookup(MAKES_PATH).is_some_and(|flag| flag.is_true())
}

/// MiniJinja's errors hold a single text, so the translated message travels as their source.
fn invalid(why: Label) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::InvalidOperation, why.en.clone()).with_source(LabelError(why))
}

/// Prints a whole number without `.0`, since division gives floats.
fn as_written(value: &Jinja) -> Jinja {
    let number =
        f64::try_from(value.clone()).ok().filter(|_| value.is_number() && !value.is_integer());
    number.and_then(whole).map_or_else(|| value.clone(), Jinja::from)
}

fn urlencode(value: Jinja) -> Result<String, minijinja::Error> {
    if value.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }
    Ok(escape_for_url(&as_written(&value).to_string()))
}

/// `text` as one segment of a URL's path, or one value in its query.
pub fn escape_for_url(text: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// A formula that is ready to be evaluated many times.
pub struct Compiled {
    source: String,
    names: Vec<String>,
    program: Program,
    environment: &'static Environment<'static>,
}

impl Compiled {
    pub fn new(formula: Formula) -> Result<Self, Fault> {
        let source = formula.source().to_owned();
        formula.paths().map_err(|why| fault(&source, why))?;
        let program = Program::compile(formula).map_err(|error| fault(&source, cause(&error)))?;
        let names = formula.roots().into_iter().collect();
        Ok(Self { names, source, program, environment: &FOR_VALUES })
    }

    /// An expression over a row's cells. Text compares without regard to letter case, and
    /// arithmetic on an empty cell gives nothing.
    pub fn for_cells(source: &str) -> Result<Self, Fault> {
        Ok(Self { environment: &FOR_CELLS, ..Self::new(Formula::Expression(source))? })
    }

    /// The variables that it reads.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// `lookup` gives the value of a variable, if there is one.
    pub fn evaluate(&self, lookup: impl Fn(&str) -> Option<Value>) -> Result<Value, Fault> {
        self.evaluate_as(false, lookup)
    }

    /// With `makes_path`, only path values may be absolute or contain `..`. Text may not, since it
    /// can come from an untrusted cell or web page.
    pub(crate) fn evaluate_as(
        &self,
        makes_path: bool,
        lookup: impl Fn(&str) -> Option<Value>,
    ) -> Result<Value, Fault> {
        let variable = |name: &String| Some((Jinja::from(name.as_str()), to_jinja(&lookup(name)?)));
        let flag = makes_path.then(|| (Jinja::from(MAKES_PATH), Jinja::from(true)));
        let variables = Jinja::from_pairs(self.names.iter().filter_map(variable).chain(flag));
        let mut text = String::new();
        let result = self.program.run(self.environment, variables, &mut text).and_then(|result| {
            let Some(result) = result else {
                SizeBudget::new().take(text.len(), 0).map_err(too_large)?;
                return Ok(Value::Text(text.into()));
            };
            // A value that is passed on unchanged needs no size check.
            if result.downcast_object_ref::<View>().is_none() {
                measure(&result, 0, &mut SizeBudget::new())?;
            }
            from_jinja(&result)
        });
        result.map_err(|error| fault(&self.source, cause(&error)))
    }
}

fn leads_elsewhere(value: &Jinja) -> bool {
    let is_odd = |part: Component| !matches!(part, Component::Normal(_) | Component::CurDir);
    !value.is_safe() && value.as_str().is_some_and(|text| Path::new(text).components().any(is_odd))
}

/// Charges the size of `value` to `room` before it is built. A list such as `[0] * 10**8` is lazy.
fn measure(value: &Jinja, depth: usize, room: &mut SizeBudget) -> Result<(), minijinja::Error> {
    if let Some(View(original)) = value.downcast_object_ref() {
        return room.take_all(original, depth).map_err(too_large);
    }
    room.take(value.as_str().map_or(0, str::len), depth).map_err(too_large)?;
    match value.kind() {
        ValueKind::Seq | ValueKind::Iterable => {
            value.try_iter()?.try_for_each(|item| measure(&item, depth + 1, room))
        }
        ValueKind::Map => value.try_iter()?.try_for_each(|key| {
            measure(&key, depth + 1, room)?;
            measure(&value.get_item(&key)?, depth + 1, room)
        }),
        _ => Ok(()),
    }
}

fn too_large(why: Label) -> minijinja::Error {
    invalid(msg!("formula.bad_result", why))
}

fn cause(error: &minijinja::Error) -> Label {
    if error.kind() == ErrorKind::OutOfFuel {
        return msg!("formula.out_of_fuel", fuel = FUEL / 1_000_000);
    }
    match std::error::Error::source(error).and_then(|source| source.downcast_ref::<LabelError>()) {
        Some(LabelError(why)) => why.clone(),
        None => {
            Label::verbatim(error.detail().map_or_else(|| error.kind().to_string(), str::to_owned))
        }
    }
}

fn fault(source: &str, cause: Label) -> Fault {
    let shown = excerpt(source);
    fault!("run.formula", shown, cause)
}
