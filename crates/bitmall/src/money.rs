//! Currencies, and amounts in hundredths as they are written.

use std::sync::LazyLock;

use regex::Regex;
use tenon_teams::literals::{amounts, half_width, regex};

/// A sign, and the other ways to name its currency.
const CURRENCIES: [(&str, &str); 6] = [
    ("¥", "￥ 元 块钱 人民币 yuan rmb cny"),
    ("$", "美元 dollar dollars usd"),
    ("€", "欧元 euro euros eur"),
    ("£", "英镑 gbp"),
    ("₹", "inr"),
    ("₩", "krw"),
];

/// A number with a currency before or after it, or else one with a decimal point.
pub(crate) static PRICE: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?";
    let numerals = "[一二两三四五六七八九十百千万零]{2,}";
    let codes = "rmb|cny|usd|eur|gbp|inr|krw";
    let names = format!(r"元|块钱|美元|欧元|英镑|(?:yuan|dollars?|euros?|{codes})(?-u:\b)");
    regex(&format!(
        r"(?ix) (?<before>[¥￥$€£₹₩]|{codes}) [\s*]* (?<first>{number})
        | (?<second>{number}|{numerals}) [\s*]* (?<after>{names})
        | [0-9]+ (?:,[0-9]{{3}})* (?:\.[0-9]+)+"
    ))
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Price {
    /// Empty for an amount that only its two decimals mark as money.
    pub sign: &'static str,
    pub amount: i64,
}

pub(crate) fn prices(text: &str) -> Vec<Price> {
    let price = |found: regex::Captures| {
        let Some(currency) = found.name("before").or(found.name("after")) else {
            let (_, decimals) = found[0].split_once('.')?;
            let amount = *amounts(&found[0]).first()?;
            return (decimals.len() == 2).then_some(Price { sign: "", amount });
        };
        let number = found.name("first").or(found.name("second"))?;
        Some(Price { sign: sign(currency.as_str())?, amount: *amounts(number.as_str()).first()? })
    };
    PRICE.captures_iter(&half_width(text)).filter_map(price).collect()
}

fn sign(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let is_named =
        |(sign, names): &(&str, &str)| *sign == name || names.split(' ').any(|known| known == name);
    CURRENCIES.into_iter().find(is_named).map(|(sign, _)| sign)
}

/// How a shop writes the currency that `name` stands for: `$` for `USD`, and `CHF` or `HK$` as is.
pub(crate) fn currency(name: &str) -> Option<String> {
    static OTHER: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:[A-Z]{3}|[A-Z]{0,3}\p{Sc})$"));
    let name = name.trim();
    sign(name).or(OTHER.is_match(name).then_some(name)).map(str::to_owned)
}

/// `¥399`, `$39.90`, `CHF 20.00` or `20.00`. Without a known sign the decimals stay, so that
/// [`prices`] still finds the amount.
pub(crate) fn money(currency: &str, hundredths: i64) -> String {
    let gap = if currency.ends_with(char::is_alphabetic) { " " } else { "" };
    match (hundredths / 100, hundredths % 100) {
        (whole, 0) if sign(currency).is_some() => format!("{currency}{whole}"),
        (whole, rest) => format!("{currency}{gap}{whole}.{rest:02}"),
    }
}
