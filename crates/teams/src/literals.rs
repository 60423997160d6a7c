//! Finds the numbers and codes in a text. What they mean is for a model to say.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;

/// Compiles a pattern that is written in the source.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed, and tests use it")
}

/// Turns the full-width digits and letters that Chinese keyboards type into ASCII.
pub fn half_width(text: &str) -> String {
    let convert = |c: char| match c {
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => {
            char::from_u32(c as u32 - 0xFEE0).unwrap_or(c)
        }
        _ => c,
    };
    text.chars().map(convert).collect()
}

/// The runs of letters, digits and dashes that hold a digit, such as `88231` or `A-17`.
pub fn codes(text: &str) -> Vec<String> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| regex("[A-Za-z0-9]+(?:[-_][A-Za-z0-9]+)*"));
    let text = half_width(text);
    let codes = CODE.find_iter(&text).map(|code| code.as_str().to_owned());
    let codes: IndexSet<_> = codes.filter(|code| digits(code) > 0).collect();
    codes.into_iter().collect()
}

/// How many digits `text` has.
pub fn digits(text: &str) -> usize {
    text.chars().filter(char::is_ascii_digit).count()
}

/// Every number that could be money, in hundredths: 1,299.50, 2k, 1千5, 两千五.
pub fn amounts(text: &str) -> Vec<i64> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?";
        let part = r"(?:[0-9]+(?:\.[0-9]+)?|[一二两三四五六七八九])";
        regex(&format!(
            r"(?:{part}[十百千万]+零?)+{part}?|(?i:rmb|cny)?(?:{number})(?:[kK](?-u:\b))?|[A-Za-z][A-Za-z0-9]*"
        ))
    });
    let text = half_width(text);
    let values = NUMBER.find_iter(&text).filter_map(|number| value(number.as_str()));
    let amounts: IndexSet<_> = values.map(hundredths).collect();
    amounts.into_iter().collect()
}

pub fn hundredths(amount: f64) -> i64 {
    (amount * 100.0).round() as i64
}

fn value(written: &str) -> Option<f64> {
    let written = written.to_lowercase().replace(',', "");
    let mut rest = written.trim_start_matches("rmb").trim_start_matches("cny");
    // In 两千五 the last digit counts a tenth of the unit before it.
    let (mut total, mut scale) = (0.0, 1.0);
    while let Some(first) = rest.chars().next() {
        let (count, length) = match "零一二三四五六七八九".chars().position(|digit| digit == first)
        {
            _ if first == '两' => (2.0, first.len_utf8()),
            Some(0) => {
                (scale, rest) = (1.0, &rest[first.len_utf8()..]);
                continue;
            }
            Some(digit) => (digit as f64, first.len_utf8()),
            None => {
                let end =
                    rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len());
                (rest[..end].parse().ok()?, end)
            }
        };
        rest = &rest[length..];
        let mut unit = None;
        while let Some((size, after)) =
            [('十', 1e1), ('百', 1e2), ('千', 1e3), ('k', 1e3), ('万', 1e4)]
                .into_iter()
                .find_map(|(sign, size)| Some((size, rest.strip_prefix(sign)?)))
        {
            (unit, rest) = (Some(unit.unwrap_or(1.0) * size), after);
        }
        // In 一百二十万 the 万 counts for all that comes before it.
        if unit.is_some_and(|it| it >= 1e4) && total < 1e4 {
            total *= 1e4;
        }
        total += count * unit.unwrap_or(if count < 10.0 { scale } else { 1.0 });
        scale = unit.unwrap_or(10.0) / 10.0;
    }
    (total > 0.0 || written.starts_with('0')).then_some(total)
}
