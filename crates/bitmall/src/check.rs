//! Checks an answer's prices and order numbers against what the tools and the customer said.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use tenon_teams::literals::{amounts, codes, digits, regex};
use tenon_teams::{Evidence, Exchange};

use crate::TOOLS;
use crate::money::{PRICE, Price, money, prices};

/// A code with fewer digits is more likely a year or a model's name than an order.
pub(crate) const ORDER_DIGITS: usize = 5;

static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)(?:order(?: number| no\.)?|订单号?)[\s:：#*]*([A-Z_-]*[0-9]{3}[A-Z0-9_-]*)")
});

/// Refuses an answer with a price or an order number that is not in the evidence.
pub fn check_facts(answer: &str, evidence: &Evidence<'_>) -> Result<(), String> {
    let mut known = KnownValues::default();
    known.add_numbers(evidence.message);
    for Exchange { said, answered } in evidence.history {
        known.add_numbers(said);
        known.add_prices(answered);
    }
    for result in evidence.results {
        match TOOLS.contains(&&*result.tool) {
            true => known.add_prices(&result.observation.text),
            false => known.add_numbers(&result.observation.text),
        }
    }
    known.check(answer)
}

/// The prices and order numbers that have a source.
#[derive(Default)]
struct KnownValues {
    prices: HashSet<Price>,
    /// Numbers that may be a price in any currency.
    amounts: HashSet<i64>,
    codes: HashSet<String>,
}

impl KnownValues {
    /// Takes only the amounts that are written as prices, so that "7 days" is no source for "¥7".
    fn add_prices(&mut self, text: &str) {
        self.prices.extend(prices(text));
        self.codes.extend(codes(text).iter().map(|code| code.to_lowercase()));
    }

    /// Takes every number as a possible price, as in a customer's "my budget is 3000".
    fn add_numbers(&mut self, text: &str) {
        self.add_prices(text);
        self.amounts.extend(amounts(text));
    }

    fn check(&self, answer: &str) -> Result<(), String> {
        let is_known = |price: &Price| {
            self.amounts.contains(&price.amount)
                || self.prices.contains(price)
                || (price.sign.is_empty() && self.prices.iter().any(|it| it.amount == price.amount))
        };
        let unknown = prices(answer).into_iter().filter(|price| !is_known(price));
        let mut unsourced: Vec<String> = unknown.map(|it| money(it.sign, it.amount)).collect();
        let rest = PRICE.replace_all(answer, " ");
        let named = ORDER.captures_iter(&rest).flat_map(|order| codes(&order[1]));
        let long = codes(&rest)
            .into_iter()
            .filter(|code| code.split(['-', '_']).any(|part| digits(part) >= ORDER_DIGITS));
        for code in named.chain(long) {
            if !self.codes.contains(&code.to_lowercase()) && !unsourced.contains(&code) {
                unsourced.push(code);
            }
        }
        if unsourced.is_empty() {
            return Ok(());
        }
        Err(format!(
            "{} came from no tool and not from the customer. Give only prices and order numbers \
             that did, with no other currency, and do no sums of your own",
            unsourced.join(", ")
        ))
    }
}
