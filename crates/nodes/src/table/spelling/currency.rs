//! Currencies, as cells and column names spell them.

use std::sync::LazyLock;

use regex::Regex;
use tenon_engine::currency;

const CODES: &str = "AED|ARS|AUD|BRL|CAD|CHF|CLP|CNH|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|\
    JPY|KRW|MOP|MXN|MYR|NGN|NOK|NZD|PHP|PKR|PLN|RMB|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR";
const CHINESE_NAMES: &str = "人民币|美元|美金|欧元|英镑|日元|港币|港元|韩元|澳元|加元|新台币";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// The currency that `text` names, if it says nothing else.
pub fn currency_named(text: &str) -> Option<String> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(r"(?i)^(?:{CODES}|{CHINESE_NAMES}|[A-Z]{{0,2}}\p{{Sc}})$"))
    });
    NAME.is_match(text.trim()).then(|| currency(&text.to_uppercase()))
}

/// Whether a column's name says that it is all in one currency, as `amount (USD)` does.
pub fn names_currency(column: &str) -> bool {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let words = format!("{CODES}|base|local|converted");
        pattern(&format!(
            r"(?i)(?:^|[^a-z])(?:{words})(?:$|[^a-z])|{CHINESE_NAMES}|本位?币|折|\p{{Sc}}"
        ))
    });
    WORD.is_match(column)
}

/// Whether a column's name is one that money usually has.
pub fn names_money(column: &str) -> bool {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)amount|price|cost|revenue|salary|balance|payment|^total$|金额|价|费用|余额|收入",
        )
    });
    WORD.is_match(column)
}
