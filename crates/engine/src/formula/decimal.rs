//! Arithmetic and rounding as on paper. In binary, 0.1 + 0.2 is not 0.3, and 2.675 rounds to 2.67.

use minijinja::value::Kwargs;
use minijinja::{Environment, Error, Value as Jinja, filters};

use super::operators::{from_number, number};

pub fn register(environment: &mut Environment<'static>) {
    environment.add_filter("round", round);
}

/// None where minijinja's own operator is exact, or has an error to give.
pub fn calculate(sign: &str, a: &Jinja, b: &Jinja) -> Option<Jinja> {
    if !a.is_number() || !b.is_number() || (a.is_integer() && b.is_integer()) {
        return None;
    }
    let (a, b) = (number(a)?, number(b)?);
    let result = match sign {
        "+" => add(a, b),
        "-" => add(a, -b),
        "*" => shortened(a * b, a * b),
        "/" if b != 0.0 => shortened(a / b, a / b),
        _ => return None,
    };
    Some(result.into())
}

pub fn add(a: f64, b: f64) -> f64 {
    shortened(a + b, a.abs().max(b.abs()))
}

/// The short decimal that `number` differs from only by the error of one operation on numbers of
/// that `size`. Without one it stays as it is, so a third times three is still one.
fn shortened(number: f64, size: f64) -> f64 {
    const DIGITS: f64 = 13.0;
    /// Higher powers of ten have no exact value.
    const MAX_PLACES: f64 = 22.0;
    let places = DIGITS - size.abs().log10().ceil();
    if !(0.0..=MAX_PLACES).contains(&places) {
        return number;
    }
    let scale = 10f64.powi(places as i32);
    let short = (number * scale).round() / scale;
    // Adding zero turns -0 into 0.
    if (short - number).abs() <= 2.0 * f64::EPSILON * size.abs() { short + 0.0 } else { number }
}

/// Moves a fraction away from zero by the smallest step, so that a half rounds that way.
pub fn past_half(value: &Jinja) -> Jinja {
    match number(value).filter(|number| value.is_number() && number.fract() != 0.0) {
        Some(number) => number.abs().next_up().copysign(number).into(),
        None => value.clone(),
    }
}

fn round(
    value: Jinja,
    precision: Option<i32>,
    method: Option<&str>,
    options: Kwargs,
) -> Result<Jinja, Error> {
    let value = value.as_str().and(number(&value)).map_or(value, from_number);
    if method.or(options.peek("method")?).is_some_and(|method| method != "common") {
        return filters::round(value, precision, method, options);
    }
    let places = match precision {
        Some(places) => places,
        None => options.get::<Option<i32>>("precision")?.unwrap_or(0),
    };
    options.get::<Option<&str>>("method")?;
    options.assert_all_used()?;
    let given = number(&value).filter(|number| places < 0 || number.fract() != 0.0);
    let Some(given) = given else { return filters::round(value, precision, method, options) };
    let scale = 10f64.powi(places.saturating_abs());
    let rounded = match places {
        0.. => shortened(given * scale, given * scale).round() / scale,
        _ => shortened(given / scale, given / scale).round() * scale,
    };
    Ok(if rounded.is_finite() { from_number(rounded) } else { value })
}
