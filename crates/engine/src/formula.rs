//! Evaluates templates and expressions: those of a workflow, and those that a node applies to each
//! of many rows or items.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Component, Path};
use std::sync::{Arc, LazyLock};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Environment, ErrorKind, Expression, UndefinedBehavior, Value as Jinja};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tenon_workflow::Formula;

use crate::value::{Room, date_text, whole};
use crate::{Fault, Value, excerpt};

/// Instructions for one formula. Making 64 bytes counts as one, so this bounds its memory too.
const FUEL: u64 = 10_000_000;
const TEMPLATE: &str = "template";
/// A variable that no formula can spell, set while a template makes a path.
const MAKES_PATH: &str = "makes a path";

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    // A misspelt name must not turn into an empty part of a path.
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(FUEL));
    let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the delimiters are the default ones"));
    environment.set_formatter(|out, state, value| {
        if leads_elsewhere(value) && state.lookup(MAKES_PATH).is_some_and(|flag| flag.is_true()) {
            let why = format!("the text \"{value}\" would lead out of the folder");
            return Err(minijinja::Error::new(ErrorKind::InvalidOperation, why));
        }
        // Fuel is charged only once a list has been written out.
        if value.as_object().is_some() {
            measure(value, 0, &mut Room::new())?;
        }
        minijinja::escape_formatter(out, state, &as_written(value))
    });
    environment.add_filter("urlencode", urlencode);
    // Models and people write Python's `name.lower()` as readily as `name | lower`.
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment
});

/// Division gives 3.0, and nobody wants that in a file's name.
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
}

enum Program {
    Template(Box<Environment<'static>>),
    Expression(Box<Expression<'static, 'static>>),
}

impl Compiled {
    pub fn new(formula: Formula) -> Result<Self, Fault> {
        let source = formula.source().to_owned();
        formula.paths().map_err(|why| fault(&source, &why))?;
        let program = match formula {
            Formula::Template(_) => {
                let mut environment = Box::new(ENVIRONMENT.clone());
                let added = environment.add_template_owned(TEMPLATE, source.clone());
                added.map(|()| Program::Template(environment))
            }
            Formula::Expression(_) => {
                let compiled = ENVIRONMENT.compile_expression_owned(source.clone());
                compiled.map(|expression| Program::Expression(Box::new(expression)))
            }
        };
        let program = program.map_err(|error| fault(&source, &cause(&error)))?;
        Ok(Self { names: formula.roots().into_iter().collect(), source, program })
    }

    /// The variables that it reads.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// `lookup` gives the value of a variable, if there is one.
    pub fn evaluate(&self, lookup: impl Fn(&str) -> Option<Value>) -> Result<Value, Fault> {
        self.evaluate_as(false, lookup)
    }

    /// In a template that `makes_path`, only a path can lead to another place. Text, which may
    /// come from anyone's cell or page, can't.
    pub(crate) fn evaluate_as(
        &self,
        makes_path: bool,
        lookup: impl Fn(&str) -> Option<Value>,
    ) -> Result<Value, Fault> {
        let variable = |name: &String| Some((Jinja::from(name.as_str()), to_jinja(&lookup(name)?)));
        let flag = makes_path.then(|| (Jinja::from(MAKES_PATH), Jinja::from(true)));
        let variables = Jinja::from_pairs(self.names.iter().filter_map(variable).chain(flag));
        let result = match &self.program {
            Program::Template(environment) => (environment.get_template(TEMPLATE))
                .and_then(|template| template.render(variables))
                .and_then(|text| {
                    Room::new().take(text.len(), 0).map_err(too_large)?;
                    Ok(Value::Text(text.into()))
                }),
            Program::Expression(expression) => expression.eval(variables).and_then(|result| {
                // A value that is only passed on has not grown.
                if result.downcast_object_ref::<View>().is_none() {
                    measure(&result, 0, &mut Room::new())?;
                }
                from_jinja(&result)
            }),
        };
        result.map_err(|error| fault(&self.source, &cause(&error)))
    }
}

fn leads_elsewhere(value: &Jinja) -> bool {
    let is_odd = |part: Component| !matches!(part, Component::Normal(_) | Component::CurDir);
    !value.is_safe() && value.as_str().is_some_and(|text| Path::new(text).components().any(is_odd))
}

/// Takes room for `value` before it is built: `[0] * 10**8` is only a promise of its items.
fn measure(value: &Jinja, depth: usize, room: &mut Room) -> Result<(), minijinja::Error> {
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

fn too_large(why: String) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::InvalidOperation, format!("its result {why}"))
}

fn cause(error: &minijinja::Error) -> String {
    if error.kind() == ErrorKind::OutOfFuel {
        return format!("it is over the limit of {} million instructions", FUEL / 1_000_000);
    }
    error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
}

fn fault(source: &str, cause: &str) -> Fault {
    let shown = excerpt(source);
    let hint = "Check the formula's names, and the values that they have.";
    Fault::new("run.formula", format!("the formula `{shown}` failed: {cause}"), hint)
}

fn to_jinja(value: &Value) -> Jinja {
    match value {
        Value::Null => ().into(),
        Value::Boolean(value) => (*value).into(),
        Value::Number(number) => whole(*number).map_or_else(|| (*number).into(), Jinja::from),
        Value::Text(text) => text.clone().into(),
        Value::Date(date) => date_text(*date).into(),
        shared => Jinja::from_object(View(shared.clone())),
    }
}

fn from_jinja(value: &Jinja) -> Result<Value, minijinja::Error> {
    if let Some(View(original)) = value.downcast_object_ref() {
        return Ok(original.clone());
    }
    Ok(match value.kind() {
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        ValueKind::None => Value::Null,
        ValueKind::Bool => Value::Boolean(value.is_true()),
        ValueKind::Number => Value::Number(f64::try_from(value.clone())?),
        ValueKind::Seq | ValueKind::Iterable => {
            Value::List(value.try_iter()?.map(|item| from_jinja(&item)).collect::<Result<_, _>>()?)
        }
        ValueKind::Map => {
            let entry = |key: Jinja| Ok((key.to_string(), from_jinja(&value.get_item(&key)?)?));
            Value::Record(Arc::new(
                value.try_iter()?.map(entry).collect::<Result<_, minijinja::Error>>()?,
            ))
        }
        _ => Value::Text(value.to_string().into()),
    })
}

/// A value as a formula sees it, without a copy. The attributes are those of
/// [`tenon_workflow::Type::attributes`].
#[derive(Debug)]
struct View(Value);

impl Object for View {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        match self.0 {
            Value::List(_) => ObjectRepr::Seq,
            Value::Record(_) => ObjectRepr::Map,
            _ => ObjectRepr::Plain,
        }
    }

    fn get_value(self: &Arc<Self>, key: &Jinja) -> Option<Jinja> {
        let text = |part: Option<&OsStr>| Jinja::from(part.unwrap_or_default().to_string_lossy());
        Some(match (&self.0, key.as_str().unwrap_or_default()) {
            (Value::List(items), _) => to_jinja(items.get(key.as_usize()?)?),
            (Value::Record(record), name) => to_jinja(record.get(name)?),
            (Value::Path(path), "name") => text(path.file_name()),
            (Value::Path(path), "stem") => text(path.file_stem()),
            // In lower case, so that `== "jpg"` holds for a camera's IMG_1.JPG too.
            (Value::Path(path), "extension") => {
                text(path.extension().map(OsStr::to_ascii_lowercase).as_deref())
            }
            (Value::Path(path), "folder") => {
                let parent = path.parent().map(|parent| parent.as_os_str());
                let folder =
                    text(parent.filter(|parent| !parent.is_empty()).or(Some(".".as_ref())));
                // It is part of a path already, so it may lead anywhere.
                Jinja::from_safe_string(folder.to_string())
            }
            (Value::Image(image), "width") => image.width().into(),
            (Value::Image(image), "height") => image.height().into(),
            (Value::Pdf(pdf), "page_count") => pdf.page_count.into(),
            (Value::Table(table), "row_count") => table.row_count().into(),
            (Value::Table(table), "columns") => table.columns.iter().map(String::as_str).collect(),
            _ => return None,
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match &self.0 {
            Value::List(items) => Enumerator::Seq(items.len()),
            Value::Record(record) => {
                Enumerator::Values(record.keys().map(|key| key.as_str().into()).collect())
            }
            _ => Enumerator::NonEnumerable,
        }
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::Path(path) => write!(f, "{}", path.display()),
            other => write!(f, "{}", other.to_json()),
        }
    }
}
