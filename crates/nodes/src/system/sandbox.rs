//! QuickJS with the language's own objects and nothing else, under limits of time and memory.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::promise::MaybePromise;
use rquickjs::{CatchResultExt, CaughtError, Coerced, Ctx, Function, Runtime};
use serde_json::Value as Json;
use tenon_engine::{Context, Fault, excerpt, fault};
use tenon_messages::{MessageArgument, msg};

const MAX_MEGABYTES: usize = 256;
const SCRIPT_STACK: usize = 4 << 20;
/// With room for the frames between two of the interpreter's own checks.
const THREAD_STACK: usize = 4 * SCRIPT_STACK;
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

/// The script gets a thread of its own. Its stack is then of a known size, and the step ends on
/// time even inside a long built-in call, which the interpreter doesn't interrupt.
pub fn run(code: String, input: Json, time: Duration, context: &Context) -> Result<Json, Fault> {
    let (deadline, is_stopped) = (Instant::now() + time, context.stop_signal());
    let (sender, receiver) = mpsc::channel();
    let script = move || {
        let interrupt = move || is_stopped() || Instant::now() >= deadline;
        sender.send(evaluate(&code, input.to_string(), interrupt)).ok();
    };
    thread::Builder::new().stack_size(THREAD_STACK).spawn(script).map_err(failed)?;
    loop {
        let received = receiver.recv_timeout(WATCH_INTERVAL);
        context.checkpoint()?;
        match received {
            Ok(Ok(result)) => return Ok(result),
            _ if Instant::now() >= deadline => {
                return Err(fault!("code.timeout", seconds = time.as_secs_f64()));
            }
            Ok(Err(fault)) => return Err(fault),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(failed(msg!("code.interpreter_crashed")));
            }
        }
    }
}

fn evaluate(
    code: &str,
    input: String,
    interrupt: impl FnMut() -> bool + Send + 'static,
) -> Result<Json, Fault> {
    let runtime = Runtime::new().map_err(failed)?;
    runtime.set_memory_limit(MAX_MEGABYTES * 1_000_000);
    runtime.set_max_stack_size(SCRIPT_STACK);
    runtime.set_interrupt_handler(Some(Box::new(interrupt)));
    let realm = rquickjs::Context::full(&runtime).map_err(failed)?;
    let returned = realm.with(|ctx| call(&ctx, code, input).catch(&ctx).map_err(thrown))?;
    let returned = returned.ok_or_else(|| fault!("code.no_result"))?;
    serde_json::from_str(&returned).map_err(failed)
}

/// What the code returns, as JSON text.
fn call(ctx: &Ctx, code: &str, input: String) -> rquickjs::Result<Option<String>> {
    let mut options = EvalOptions::default();
    (options.strict, options.filename) = (false, Some("line".to_owned()));
    // The code starts on the first line, so that errors give its own line numbers.
    let function: Function =
        ctx.eval_with_options(format!("(function (input) {{{code}\n}})"), options)?;
    let returned: MaybePromise = function.call((ctx.json_parse(input)?,))?;
    let value: rquickjs::Value = returned.finish()?;
    ctx.json_stringify(value)?.map(|text| text.to_string()).transpose()
}

fn thrown(error: CaughtError) -> Fault {
    let (message, stack) = match error {
        CaughtError::Exception(error) => (error.message(), error.stack()),
        // With no memory left for an error, the interpreter throws null.
        CaughtError::Value(value) if value.is_null() => (Some("out of memory".to_owned()), None),
        CaughtError::Value(value) => (value.get::<Coerced<String>>().ok().map(|it| it.0), None),
        CaughtError::Error(error) => (Some(error.to_string()), None),
    };
    let message = excerpt(&message.unwrap_or_default());
    if message == "out of memory" {
        return fault!("code.out_of_memory", limit = MAX_MEGABYTES);
    }
    let line = stack.as_deref().and_then(|stack| stack.split_once("line:")?.1.split(':').next());
    match line.and_then(|line| line.parse::<u32>().ok()) {
        Some(line) => failed(format!("{message} (line {line})")),
        None => failed(message),
    }
}

fn failed(cause: impl MessageArgument) -> Fault {
    fault!("code.failed", cause)
}
