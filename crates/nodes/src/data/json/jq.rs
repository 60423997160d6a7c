//! Runs jq by jaq, within limits.
//!
//! jaq has no interrupt hook, but it asks its caller for the program's table before every term.
//! That is where the limits are checked. A query could catch an error, so they stop it by unwinding.
//! One term can take any amount by itself, as `"x" * 10000000000` does. The meter halts that.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use jaq_core::data::HasLut;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, DataT, Filter, Lut, Vars};
use jaq_json::Val;
use tenon_engine::{Fault, Value, excerpt, fault};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::meter;
use crate::data::MAX_DEPTH;
use crate::data::long_numbers::{is_long, refusal};

const MAX_RESULT_MEGABYTES: usize = 200;
/// On top of its data.
const MAX_MEMORY_MEGABYTES: isize = 500;
/// A query may recurse through a small part of the stack. The rest is for deeply nested values.
const MAX_RECURSION_BYTES: usize = 8 << 20;
const STACK_BYTES: usize = 256 << 20;
const CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// Takes the place of the native `range`, which would loop without a check.
const RANGE: &str = "def range($from; $to; $by):
    def up: if . < $to then ., (. + $by | up) else {}[] end;
    def down: if . > $to then ., (. + $by | down) else {}[] end;
    $from | if $by < 0 then down else up end;";

struct Limited;

impl DataT for Limited {
    type V<'a> = Val;
    type Data<'a> = &'a Guard<'a>;
}

struct Guard<'a> {
    lut: &'a Lut<Limited>,
    is_over: &'a AtomicBool,
    stack_start: usize,
}

impl<'a> HasLut<'a, Limited> for &'a Guard<'a> {
    fn lut(&self) -> &'a Lut<Limited> {
        if self.stack_start.abs_diff(stack_position()) > MAX_RECURSION_BYTES {
            resume_unwind(Box::new(over_limit(msg!("json.recursion_too_deep"))));
        }
        if meter::taken() > MAX_MEMORY_MEGABYTES * 1_000_000 {
            resume_unwind(Box::new(out_of_memory()));
        }
        if self.is_over.load(Ordering::Relaxed) {
            resume_unwind(Box::new(()));
        }
        self.lut
    }
}

fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

pub fn run(
    query: String,
    data: Value,
    time: Duration,
    stop: impl Fn() -> bool,
) -> Result<Vec<Value>, Fault> {
    const MAX_QUERY_BYTES: usize = 10_000;
    if query.len() > MAX_QUERY_BYTES {
        return Err(over_limit(msg!("json.query_too_long", limit = MAX_QUERY_BYTES)));
    }
    // Either side sets it: the meter when it halts the worker, this one when it stops waiting.
    let is_over = Arc::new(AtomicBool::new(false));
    let (alive, ended) = mpsc::channel::<()>();
    let (flag, deadline) = (is_over.clone(), Instant::now() + time);
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _alive = alive;
        evaluate(&query, &data, &flag)
    });
    let worker = worker.map_err(|error| failed(&error.to_string()))?;
    while ended.recv_timeout(CHECK_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
        if is_over.load(Ordering::Relaxed) {
            return Err(out_of_memory());
        }
        if Instant::now() > deadline || stop() {
            is_over.store(true, Ordering::Relaxed);
            return Err(over_limit(msg!("json.out_of_time", seconds = time.as_secs_f64())));
        }
    }
    worker.join().unwrap_or_else(|cause| {
        Err(cause.downcast().map_or_else(|_| failed("jq gave up"), |fault| *fault))
    })
}

fn evaluate(query: &str, data: &Value, is_over: &Arc<AtomicBool>) -> Result<Vec<Value>, Fault> {
    let filter = compile(query)?;
    let input = jaq_json::read::parse_single(crate::plain::to_json(data).to_string().as_bytes());
    let input = input.map_err(|error| failed(&error.to_string()))?;
    let guard = Guard { lut: &filter.lut, is_over, stack_start: stack_position() };
    // Halting keeps the memory, so there is room for a last doubling, after which the guard frees it.
    meter::start(2 * MAX_MEMORY_MEGABYTES * 1_000_000, is_over.clone());
    let mut room = MAX_RESULT_MEGABYTES * 1_000_000;
    let results = filter.id.run((Ctx::<Limited>::new(&guard, Vars::new([])), input));
    results
        .map(|result| match result.map_err(|exception| exception.get_err()) {
            Ok(result) => to_value(&result, 0, &mut room),
            Err(Ok(error)) => Err(failed(&error.to_string())),
            Err(Err(_)) => Err(failed("it halted")),
        })
        .collect()
}

fn compile(query: &str) -> Result<Filter<Limited>, Fault> {
    let invalid = |cause: String| fault!("json.bad_query", cause);
    let range = load::parse(RANGE, |parser| parser.defs()).expect("the definition is valid");
    let defs =
        range.into_iter().chain(jaq_core::defs()).chain(jaq_std::defs()).chain(jaq_json::defs());
    // The environment holds keys and passwords.
    let funs = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
    let funs = funs.filter(|(name, ..)| !["env", "range"].contains(name));
    let arena = Arena::default();
    let modules =
        Loader::new(defs).load(&arena, File { code: query, path: () }).map_err(|errors| {
            let cause = errors.iter().find_map(|(_, error)| match error {
                load::Error::Io(_) => None,
                load::Error::Lex(errors) => {
                    errors.first().map(|(wanted, at)| (wanted.as_str(), at))
                }
                load::Error::Parse(errors) => {
                    errors.first().map(|(wanted, at)| (wanted.as_str(), at))
                }
            });
            invalid(match cause {
                Some((wanted, &"")) => format!("expected {wanted} at its end"),
                Some((wanted, at)) => format!("expected {wanted} at `{}`", excerpt(at)),
                None => "it can't load modules".to_owned(),
            })
        })?;
    Compiler::default().with_funs(funs).compile(modules).map_err(|errors| {
        let unknown = errors.iter().flat_map(|(_, errors)| errors);
        let unknown: Vec<_> =
            unknown.map(|(name, kind)| format!("no {} `{name}`", kind.as_str())).collect();
        invalid(format!("there is {}", unknown.join(", ")))
    })
}

/// `room` is how many bytes the results may still take.
fn to_value(value: &Val, depth: usize, room: &mut usize) -> Result<Value, Fault> {
    let bytes = if let Val::TStr(text) | Val::BStr(text) = value { text.len() } else { 0 };
    *room = room
        .checked_sub(size_of::<Value>() + bytes)
        .filter(|_| depth <= MAX_DEPTH)
        .ok_or_else(|| {
            over_limit(msg!(
                "json.result_too_large",
                limit = MAX_RESULT_MEGABYTES,
                other_limit = MAX_DEPTH
            ))
        })?;
    let mut inner = |value: &Val| to_value(value, depth + 1, room);
    Ok(match value {
        Val::Null => Value::Null,
        Val::Bool(value) => Value::Boolean(*value),
        Val::Num(_) => match value.to_string() {
            digits if is_long(&digits) => {
                return Err(refusal(&digits, msg!("json.use_tostring")));
            }
            digits => Value::Number(
                (digits.parse().ok().filter(|number: &f64| number.is_finite()))
                    .ok_or_else(|| failed(&format!("it gives {digits}, which is no number")))?,
            ),
        },
        Val::TStr(text) | Val::BStr(text) => Value::Text(String::from_utf8_lossy(text).into()),
        Val::Arr(items) => Value::List(items.iter().map(inner).collect::<Result<_, _>>()?),
        Val::Obj(entries) => {
            let entry = |(name, value)| Ok((crate::text::text_of(&inner(name)?), inner(value)?));
            Value::Record(Arc::new(entries.iter().map(entry).collect::<Result<_, Fault>>()?))
        }
    })
}

fn failed(cause: &str) -> Fault {
    fault!("json.query_failed", cause = excerpt(cause))
}

fn over_limit(cause: Label) -> Fault {
    fault!("json.query_limit", cause)
}

fn out_of_memory() -> Fault {
    over_limit(msg!("json.out_of_memory", limit = MAX_MEMORY_MEGABYTES))
}
