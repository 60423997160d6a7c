//! Checks an answer against what the tools and the customer said.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::literals::{amounts, codes, digits, half_width, regex};
use crate::money::{PRICE, Price, money, prices};

/// A code with fewer digits is more likely a year or a model's name than an order.
pub(crate) const ORDER_DIGITS: usize = 5;

static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)(?:order(?: number| no\.)?|订单号?)[\s:：#*]*([A-Z_-]*[0-9]{3}[A-Z0-9_-]*)")
});

/// The prices and order numbers that have a source.
#[derive(Default)]
pub(crate) struct Facts {
    prices: HashSet<Price>,
    /// Numbers that may be a price in any currency.
    amounts: HashSet<i64>,
    codes: HashSet<String>,
}

impl Facts {
    /// From text that marks its prices, so that "7 days" doesn't vouch for "¥7".
    pub fn learn_marked(&mut self, text: &str) {
        self.prices.extend(prices(text));
        self.codes.extend(codes(text).iter().map(|code| code.to_lowercase()));
    }

    /// From text in which any number may be a price, such as a customer's "my budget is 3000".
    pub fn learn_all(&mut self, text: &str) {
        self.learn_marked(text);
        self.amounts.extend(amounts(text));
    }

    pub fn check(&self, answer: &str) -> Result<(), String> {
        let is_known = |price: &Price| {
            self.amounts.contains(&price.amount)
                || self.prices.contains(price)
                || (price.sign.is_empty() && self.prices.iter().any(|it| it.amount == price.amount))
        };
        let unknown = prices(answer).into_iter().filter(|price| !is_known(price));
        let mut unfounded: Vec<String> = unknown.map(|it| money(it.sign, it.amount)).collect();
        let rest = PRICE.replace_all(answer, " ");
        let named = ORDER.captures_iter(&rest).flat_map(|order| codes(&order[1]));
        let long = codes(&rest)
            .into_iter()
            .filter(|code| code.split(['-', '_']).any(|part| digits(part) >= ORDER_DIGITS));
        for code in named.chain(long) {
            if !self.codes.contains(&code.to_lowercase()) && !unfounded.contains(&code) {
                unfounded.push(code);
            }
        }
        if unfounded.is_empty() {
            return Ok(());
        }
        Err(format!(
            "{} came from no tool and not from the customer. Give only prices and order numbers \
             that did, with no other currency, and do no sums of your own",
            unfounded.join(", ")
        ))
    }
}

/// Refuses a number that none of `sources` holds, exactly, rounded or as a percentage.
pub(crate) fn check_figures<'a>(
    answer: &str,
    sources: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    /// Up to here, a whole number may be a day, a count or the number of a list's item.
    const SMALL: f64 = 31.0;
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"));
    let numbers = |text: &str| -> Vec<String> {
        NUMBER.find_iter(&half_width(text)).map(|it| it.as_str().replace(',', "")).collect()
    };
    // In a JSON list, a comma separates two numbers.
    let known = sources.into_iter().flat_map(|it| [numbers(it), numbers(&it.replace(',', " "))]);
    let known: Vec<f64> = known.flatten().filter_map(|number| number.parse().ok()).collect();
    let is_founded = |written: &String| {
        let number: f64 = written.parse().unwrap_or_default();
        let decimals = written.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let rounding = 0.5001 / 10_f64.powi(decimals as i32);
        let is_near = |source: f64| (source - number).abs() <= rounding;
        (decimals == 0 && number <= SMALL)
            || known.iter().any(|&it| is_near(it) || (it < 1.0 && is_near(it * 100.0)))
    };
    match numbers(answer).into_iter().find(|number| !is_founded(number)) {
        Some(number) => Err(format!(
            "{number} came from no tool and not from the user. Give figures as the tools do, and \
             do no sums of your own"
        )),
        None => Ok(()),
    }
}

/// Refuses an answer that shows the team's workings: JSON, or one of `names`.
pub(crate) fn check_plain<'a>(
    answer: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    static JSON: LazyLock<Regex> = LazyLock::new(|| regex(r#"\{\s*"[^"]*"\s*:"#));
    if JSON.is_match(answer) {
        return Err("it shows JSON. Write plain sentences".to_owned());
    }
    // A name such as "supervisor" is also a plain word.
    let is_code = |name: &&str| name.chars().skip(1).any(|c| c.is_ascii_uppercase() || c == '_');
    match names.into_iter().filter(is_code).find(|name| answer.contains(name)) {
        Some(name) => Err(format!("it shows the internal name {name}. Leave that out")),
        None => Ok(()),
    }
}
