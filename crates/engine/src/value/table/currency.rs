//! The currency that a cell's format shows.

use std::sync::LazyLock;

use regex::Regex;

/// The currency or the unit that a format shows, such as `€` for `#,##0.00 [$€-407]`.
pub fn currency_in(format: &str) -> Option<String> {
    // The first two alternatives skip look-alikes: a locale code, and padding as wide as a sign.
    static UNIT: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"\[\$-|_.|\[\$([^\]-]+)|([A-Z]{0,3}[\p{Sc}元])|"\s*(\p{L}{1,4})\.?\s*""#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut signs = UNIT.captures_iter(format);
    signs.find_map(|parts| parts.iter().skip(1).flatten().next().map(|it| currency(it.as_str())))
}

/// One name for each of the currencies that have several.
pub fn currency(sign: &str) -> String {
    match sign.trim() {
        "￥" | "元" | "CNY" | "RMB" | "CN¥" | "人民币" => "¥",
        "USD" | "US$" | "美元" | "美金" => "$",
        "EUR" | "欧元" => "€",
        "GBP" | "英镑" => "£",
        "HK$" | "港币" | "港元" => "HKD",
        other => other,
    }
    .to_owned()
}
