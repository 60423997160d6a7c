//! Dates in formulas, where they are text such as `2024-03-05` or `2024-03-05 09:30:00`.

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Span, Unit, ZonedDateTime};
use minijinja::{Environment, Error, Value as Jinja};
use tenon_messages::msg;

use super::invalid;
use super::operators::from_number;
use crate::value::date_text;
use crate::{SECONDS_A_DAY, duration_seconds, excerpt};

/// The attributes that a formula can read on a date, and on the difference of two dates.
pub const PARTS: [&str; 4] = ["year", "month", "day", "days"];

pub fn register(environment: &mut Environment<'static>) {
    environment.add_filter("today", || ZonedDateTime::now().date().to_string());
    environment.add_filter("year", |date: Jinja| required(&date).map(DateTime::year));
    environment.add_filter("month", |date: Jinja| required(&date).map(DateTime::month));
    environment.add_filter("day", |date: Jinja| required(&date).map(DateTime::day));
    environment.add_filter("weekday", |date: Jinja| {
        required(&date).map(|date| date.weekday().to_monday_one_offset())
    });
    environment.add_filter("end_of_month", |date: Jinja| {
        required(&date).map(|date| date.date().last_of_month().to_string())
    });
    environment.add_filter("add_months", add_months);
    environment.add_filter("months_between", |from: Jinja, to: Jinja| {
        between(&from, &to, Unit::Month).map(|span| span.get_months())
    });
    environment.add_filter("years_between", |from: Jinja, to: Jinja| {
        between(&from, &to, Unit::Year).map(|span| span.get_years())
    });
    environment.add_filter("hours", hours);
}

pub fn starts_like_one(text: &str) -> bool {
    matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _, ..])
}

pub fn parse(value: &Jinja) -> Option<DateTime> {
    value.as_str().filter(|text| starts_like_one(text))?.parse().ok()
}

/// `20240305`, as banks export it. It is also a number, so it counts only where a date is asked for.
pub fn compact_date(text: &str) -> Option<Date> {
    let is_compact = text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    let date: Date = Some(text).filter(|_| is_compact)?.parse().ok()?;
    (1900..2100).contains(&date.year()).then_some(date)
}

pub fn required(value: &Jinja) -> Result<DateTime, Error> {
    let compact = || compact_date(&value.to_string()).map(DateTime::from);
    parse(value).or_else(compact).ok_or_else(|| no_date(value))
}

pub fn no_date(value: &Jinja) -> Error {
    invalid(msg!("formula.no_date", value = excerpt(&value.to_string())))
}

/// One of [`PARTS`].
pub fn part(value: &Jinja, name: &str) -> Option<Jinja> {
    match name {
        "year" => Some(parse(value)?.year().into()),
        "month" => Some(parse(value)?.month().into()),
        "day" => Some(parse(value)?.day().into()),
        "days" if value.is_number() => {
            Some(from_number(f64::try_from(value.clone()).ok()?.floor()))
        }
        _ => None,
    }
}

pub fn days_between(from: DateTime, to: DateTime) -> Jinja {
    from_number(to.duration_since(from).as_secs_f64() / SECONDS_A_DAY)
}

pub fn add_days(date: DateTime, days: f64) -> Result<Jinja, Error> {
    let later = SignedDuration::try_from_secs_f64((days * SECONDS_A_DAY).round())
        .and_then(|duration| date.checked_add(duration));
    Ok(date_text(later.map_err(out_of_range)?).into())
}

/// A day that the target month lacks, such as the 31st, becomes its last day.
fn add_months(date: Jinja, months: i64) -> Result<String, Error> {
    let date = required(&date)?;
    let later = Span::new().try_months(months).and_then(|span| date.checked_add(span));
    later.map(date_text).map_err(out_of_range)
}

fn between(from: &Jinja, to: &Jinja, unit: Unit) -> Result<Span, Error> {
    required(from)?.until((unit, required(to)?)).map_err(out_of_range)
}

/// The hours of a duration, or of a number of days such as the difference of two dates.
fn hours(value: Jinja) -> Result<Jinja, Error> {
    let seconds = match value.as_str() {
        Some(text) => duration_seconds(text),
        None => f64::try_from(value.clone()).ok().map(|days| (days * SECONDS_A_DAY).round()),
    };
    let refused = || invalid(msg!("formula.no_duration", value = excerpt(&value.to_string())));
    Ok(from_number(seconds.ok_or_else(refused)? / 3600.0))
}

fn out_of_range(_: jiff::Error) -> Error {
    invalid(msg!("formula.date_out_of_range"))
}
