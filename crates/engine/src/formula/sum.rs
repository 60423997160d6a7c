//! A `sum` filter that accepts table cells. A loop's running total uses it too.

use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, State, Value as Jinja, filters};
use tenon_messages::msg;

use super::operators::{from_number, number};
use super::view::View;
use super::{decimal, invalid};
use crate::{Value, currency_in};

pub fn register(environment: &mut Environment<'static>) {
    environment.add_filter("sum", sum);
}

fn sum(
    state: &State,
    mut items: Jinja,
    attribute: Option<&str>,
    start: Option<Jinja>,
    options: Kwargs,
) -> Result<Jinja, Error> {
    refuse_mixed_currencies(&items)?;
    if matches!(items.kind(), ValueKind::Seq | ValueKind::Iterable) {
        // A CSV file's numbers are text, and its empty cells add nothing.
        let filled = items.try_iter()?.filter(|item| !item.is_none() && item.as_str() != Some(""));
        let spelled = |item: Jinja| item.as_str().and(number(&item)).map_or(item, from_number);
        items = filled.map(spelled).collect();
    }
    let has_start = start.is_some() || options.has("start");
    let sum = filters::sum(state, items.clone(), attribute, start, options)?;
    if sum.is_integer() || has_start {
        return Ok(sum);
    }
    let numbers: Option<Vec<f64>> = items.try_iter()?.map(|item| number(&item)).collect();
    Ok(numbers.map_or(sum, |numbers| numbers.into_iter().fold(0.0, decimal::add).into()))
}

fn refuse_mixed_currencies(items: &Jinja) -> Result<(), Error> {
    let Some(View(Value::List(items))) = items.downcast_object_ref() else { return Ok(()) };
    let mut money = items.iter().filter_map(|item| match item {
        Value::Formatted(cell) => Some((currency_in(cell.style.format.as_deref()?)?, cell)),
        _ => None,
    });
    let Some((currency, first)) = money.next() else { return Ok(()) };
    let Some((_, other)) = money.find(|(other, _)| *other != currency) else { return Ok(()) };
    let (first, other) = (first.text(), other.text());
    Err(invalid(msg!("formula.mixed_units", first, other)))
}
