use std::cmp::Ordering;

use compact_str::CompactString;
use tenon_engine::{Cell, DecimalMark, Notation, SECONDS_A_DAY, duration_seconds};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::{Spelled, normalize};

/// The digits that Excel keeps of a number, and that an `f64` is sure to.
const EXACT_DIGITS: usize = 15;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Number {
    pub value: f64,
    /// What `value` lacks of a long whole number, so that two 18-digit ids still differ.
    remainder: i32,
    pub unit: Option<Unit>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    Money(char),
    Percent,
    /// The value is in days, as in a spreadsheet.
    Duration,
}

impl Number {
    /// A number that the user typed. English and Chinese both have a decimal point.
    pub fn typed(text: &str) -> Option<Self> {
        Self::READINGS.into_iter().find_map(|mark| Self::parse(text, mark))
    }

    /// Whether `value` says all that the text did.
    pub fn is_bare(&self) -> bool {
        self.unit.is_none()
    }

    /// The value to calculate with: 0.12 for `12%`.
    pub fn amount(&self) -> f64 {
        if self.unit == Some(Unit::Percent) { as_shown(self.value / 100.0) } else { self.value }
    }

    /// A quick look that rules out most words and dates, and no number.
    pub fn may_be(text: &str) -> bool {
        let mut dashes = 0;
        text.bytes().all(|byte| {
            dashes += usize::from(byte == b'-');
            !byte.is_ascii_alphabetic() || matches!(byte, b'e' | b'E')
        }) && (dashes < 2 || text.contains(['e', 'E']))
    }

    pub fn order(&self, other: &Self) -> Ordering {
        let by_value = self.value.partial_cmp(&other.value).unwrap_or(Ordering::Equal);
        by_value.then(self.remainder.cmp(&other.remainder))
    }

    /// How a cell stands to what the user typed. A spreadsheet holds `12%` as 0.12.
    pub fn against(&self, typed: &Self) -> Ordering {
        if typed.unit == Some(Unit::Percent) && self.unit.is_none() {
            let value = format!("{}e-2", typed.value).parse().unwrap_or(typed.value / 100.0);
            return self.order(&Self { value, ..*typed });
        }
        self.order(typed)
    }
}

impl Spelled for Number {
    type Reading = DecimalMark;

    const READINGS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

    fn noun() -> Label {
        msg!("table.number")
    }

    fn doubt() -> Label {
        msg!("table.unclear_decimal_mark")
    }

    fn remedy() -> Label {
        msg!("table.set_decimal_mark")
    }

    fn parse(text: &str, mark: DecimalMark) -> Option<Self> {
        if text.len() <= EXACT_DIGITS
            && let Ok(whole) = text.parse::<u64>()
        {
            return Some(Self { value: whole as f64, remainder: 0, unit: None });
        }
        if !Self::may_be(text) {
            return None;
        }
        let text = normalize(text);
        if let Some(seconds) = duration_seconds(&text) {
            let value = seconds / SECONDS_A_DAY;
            return Some(Self { value, remainder: 0, unit: Some(Unit::Duration) });
        }
        let (is_negative, text) = strip_sign(&text);
        let (unit, text) = strip_unit(text);
        // The sign may stand on either side of a currency symbol.
        let (is_negative, text) = if is_negative { (true, text) } else { strip_sign(text) };
        let digits = plain_digits(text, mark)?;
        let value = digits.parse::<f64>().ok().filter(|value| value.is_finite())?;
        let whole = Some(&digits).filter(|d| d.len() > EXACT_DIGITS).and_then(|d| d.parse().ok());
        let remainder = whole.and_then(|whole: i128| i32::try_from(whole - value as i128).ok());
        let sign = if is_negative { -1 } else { 1 };
        let remainder = remainder.unwrap_or(0).saturating_mul(sign);
        Some(Self { value: value * f64::from(sign), remainder, unit })
    }

    fn depends_on_reading(text: &str) -> bool {
        text.bytes().any(|byte| matches!(byte, b'.' | b',' | 0x80..))
    }

    fn held_by(cell: &Cell) -> Option<Self> {
        let &Cell::Number(value) = cell else { return None };
        Some(Self { value, remainder: 0, unit: None })
    }

    fn preferred(notation: Notation) -> Option<DecimalMark> {
        notation.decimal_mark
    }
}

/// Spreadsheets show and compare 15 digits, so that 0.1 + 0.2 is 0.3 there.
pub fn as_shown(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

/// Adds in decimal, so that no cent is lost however many numbers there are.
pub fn sum(numbers: &[f64]) -> f64 {
    const PLACES: u32 = 9;
    let in_units = |number: f64| {
        (0..=PLACES).find_map(|places| {
            let scale = f64::from(10u32.pow(places));
            let digits = (number * scale).round();
            let is_exact = digits.abs() < 1e18 && digits / scale == number;
            is_exact.then(|| digits as i128 * 10i128.pow(PLACES - places))
        })
    };
    let (mut units, mut rest) = (0i128, 0.0);
    for &number in numbers {
        match in_units(number) {
            Some(more) => units += more,
            None => rest += number,
        }
    }
    let exact: f64 =
        format!("{units}e-{PLACES}").parse().expect("digits and an exponent are a number");
    if rest == 0.0 { exact } else { as_shown(exact + rest) }
}

/// `1,234,567` for `1234567`.
pub fn with_commas(digits: &str) -> String {
    let mut text = String::new();
    for (place, digit) in digits.char_indices() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Whether it is written like a number, but would not survive as one: `007`, a long id, a phone
/// number with its `+`, or a part number such as `12E3`.
pub fn is_code(text: &str) -> bool {
    let text = text.trim().as_bytes();
    let is_digits = |text: &[u8]| text.iter().all(u8::is_ascii_digit);
    match text {
        [b'0', b'0'..=b'9', ..] => is_digits(text),
        [b'+', rest @ ..] => rest.len() > 6 && is_digits(rest),
        _ if is_digits(text) => text.len() > EXACT_DIGITS,
        _ => text.splitn(2, |byte| byte.eq_ignore_ascii_case(&b'e')).all(is_digits),
    }
}

/// Takes off `-5`, `+5`, and the accountants' `(5)` and `5-`.
fn strip_sign(text: &str) -> (bool, &str) {
    let in_brackets = || text.strip_prefix('(')?.strip_suffix(')');
    match text.strip_prefix(['-', '−']).or_else(|| text.strip_suffix('-')).or_else(in_brackets) {
        Some(rest) => (true, rest.trim()),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn strip_unit(text: &str) -> (Option<Unit>, &str) {
    const MONEY: [char; 7] = ['$', '€', '£', '¥', '₹', '₩', '元'];
    if let Some(rest) = text.strip_suffix('%') {
        return (Some(Unit::Percent), rest.trim());
    }
    match text.strip_prefix(MONEY).or_else(|| text.strip_suffix(MONEY)) {
        Some(rest) => {
            (text.chars().find(|sign| MONEY.contains(sign)).map(Unit::Money), rest.trim())
        }
        None => (None, text),
    }
}

/// `1234.5` for `1.234,5`, if its groups of thousands are where they belong.
fn plain_digits(text: &str, mark: DecimalMark) -> Option<CompactString> {
    let (mark, separator) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let end_of_whole = text.find([mark, 'e', 'E']).unwrap_or(text.len());
    let (whole, rest) = text.split_at(end_of_whole);
    let mut groups = whole.split([separator, ' ', '\'', '’']).peekable();
    let first = groups.next()?;
    if groups.peek().is_some() && (!(1..=3).contains(&first.len()) || first.starts_with('0')) {
        return None;
    }
    let mut digits = CompactString::from(first);
    while let Some(group) = groups.next() {
        // India groups by two, except at the end: 12,34,567.
        let is_indian = group.len() == 2 && separator == ',' && groups.peek().is_some();
        if group.len() != 3 && !is_indian {
            return None;
        }
        digits.push_str(group);
    }
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    match rest.strip_prefix(mark) {
        Some(fraction) => digits.extend([".", fraction]),
        None => digits.push_str(rest),
    }
    Some(digits)
}
