//! `sort`, `min` and `max` of text. minijinja alone would put "9" after "41", and Chinese in the
//! order of its code points.

use minijinja::value::Kwargs;
use minijinja::{Environment, Error, State, Value as Jinja, filters};

use super::operators::number;
use crate::SortKey;

#[derive(PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    Text(SortKey),
}

pub fn register(environment: &mut Environment<'static>) {
    environment.add_filter("sort", |state: &State, items: Jinja, options: Kwargs| {
        let sorted = filters::sort(state, items, options.clone())?;
        Ok::<_, Error>(in_order(&sorted, &options)?.map_or(sorted, Jinja::from))
    });
    environment.add_filter("min", |state: &State, items: Jinja, options: Kwargs| {
        let least = filters::min(state, items.clone(), options.clone())?;
        let filled = in_order(&items, &options)?.into_iter().flatten().find(|it| !is_blank(it));
        Ok::<_, Error>(filled.unwrap_or(least))
    });
    environment.add_filter("max", |state: &State, items: Jinja, options: Kwargs| {
        let most = filters::max(state, items.clone(), options.clone())?;
        let filled = in_order(&items, &options)?.into_iter().flatten().rfind(|it| !is_blank(it));
        Ok::<_, Error>(filled.unwrap_or(most))
    });
}

fn is_blank(value: &Jinja) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// The items, sorted. `None` leaves the sorting to minijinja.
fn in_order(items: &Jinja, options: &Kwargs) -> Result<Option<Vec<Jinja>>, Error> {
    let is_set = |name| options.peek::<Option<bool>>(name).map(Option::unwrap_or_default);
    let attribute = options.peek::<Option<&str>>("attribute")?;
    let key = |item: &Jinja| {
        let value =
            attribute.map_or_else(|| Some(item.clone()), |name| item.get_attr(name).ok())?;
        number(&value).map(Key::Number).or_else(|| Some(Key::Text(SortKey::of(value.as_str()?))))
    };
    let keyed: Option<Vec<_>> = items.try_iter()?.map(|item| Some((key(&item)?, item))).collect();
    let (Some(mut keyed), false) = (keyed, is_set("case_sensitive")?) else { return Ok(None) };
    let is_reversed = is_set("reverse")?;
    keyed.sort_by(|(a, _), (b, _)| {
        let order = a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
        if is_reversed { order.reverse() } else { order }
    });
    Ok(Some(keyed.into_iter().map(|(_, item)| item).collect()))
}
