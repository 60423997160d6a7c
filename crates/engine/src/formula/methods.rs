//! Python's methods of text. Models and people write `name.lower()` as readily as `name | lower`.

use jiff::fmt::strtime;
use minijinja::value::{ValueKind, from_args};
use minijinja::{Environment, Error, State, Value as Jinja};
use minijinja_contrib::pycompat::unknown_method_callback as python;
use tenon_messages::msg;

use super::operators::{Rules, as_digits, fold, from_number, number};
use super::{dates, decimal, invalid};

const BYTES_PER_FUEL: usize = 64;

pub fn register(environment: &mut Environment<'static>, rules: Rules) {
    environment.set_unknown_method_callback(move |state, value, method, arguments| {
        let value = as_digits(value.clone());
        match (value.as_str(), method) {
            (Some(text), "zfill") => {
                let (width,): (usize,) = from_args(arguments)?;
                zfill(state, text, width)
            }
            (Some(_), "strftime") => {
                let (pattern,): (&str,) = from_args(arguments)?;
                let text = strtime::format(pattern, dates::required(&value)?);
                text.map(Jinja::from).map_err(|_| invalid(msg!("formula.no_date_pattern", pattern)))
            }
            // `{:.2f}` is also meant for a cell that is text.
            (Some(pattern), "format") => {
                let rounds = rounds_all(pattern);
                let mut format = |read: fn(&Jinja) -> Jinja| {
                    let values = arguments.iter().map(read);
                    let values = values.map(|it| if rounds { decimal::past_half(&it) } else { it });
                    python(state, &value, method, &Vec::from_iter(values))
                };
                format(Jinja::clone)
                    .or_else(|_| format(|it| number(it).map_or_else(|| it.clone(), from_number)))
            }
            (Some(_), "startswith" | "endswith") if rules == Rules::Cells => {
                let arguments: Vec<_> = arguments.iter().map(folded).collect();
                python(state, &folded(&value), method, &arguments)
            }
            _ => python(state, &value, method, arguments),
        }
    });
}

/// Whether each field of a pattern has a number of decimals, as `{:.2f}` does.
fn rounds_all(pattern: &str) -> bool {
    let mut fields = pattern.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
    fields.all(|(field, _)| field.contains('.'))
}

fn zfill(state: &State, text: &str, width: usize) -> Result<Jinja, Error> {
    state.consume_fuel((width / BYTES_PER_FUEL) as u64)?;
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let zeros = "0".repeat(width.saturating_sub(text.chars().count()));
    Ok(format!("{sign}{zeros}{digits}").into())
}

/// Normalizes a text, or each text of a list, as for comparing cells.
fn folded(value: &Jinja) -> Jinja {
    let one = |value: Jinja| value.as_str().map_or_else(|| value.clone(), |text| fold(text).into());
    match value.try_iter() {
        Ok(items) if value.kind() == ValueKind::Seq => items.map(one).collect(),
        _ => one(value.clone()),
    }
}
