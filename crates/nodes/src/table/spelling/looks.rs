//! Between a number's text and Excel's code for its format.

use tenon_engine::duration_seconds;

use super::normalize;

pub const DURATION_FORMAT: &str = "[hh]:mm:ss";

/// The format that shows `amount` much as `text` does. None if the general one would.
pub fn format_like(text: &str, amount: f64) -> Option<String> {
    let text = normalize(text);
    if duration_seconds(&text).is_some() {
        return Some(
            if text.matches(':').count() == 1 { "[h]:mm" } else { DURATION_FORMAT }.into(),
        );
    }
    let is_digit = |character: char| character.is_ascii_digit();
    let (start, end) = (text.find(is_digit)?, text.rfind(is_digit)? + 1);
    let number = &text[start..end];
    if *text == amount.to_string() || number.contains(['E', 'e', '/']) {
        return None;
    }
    let [prefix, suffix] = [&text[..start], &text[end..]].map(|unit| {
        match unit.replace(['-', '−', '+', '(', ')', '"'], "") {
            unit if unit.trim().is_empty() => String::new(),
            unit if unit.trim() == "%" => "%".to_owned(),
            unit => format!("\"{unit}\""),
        }
    });
    // The value tells a decimal mark from a thousands separator.
    let digits: String = number.chars().filter(|&character| is_digit(character)).collect();
    let size = amount.abs() * if suffix == "%" { 100.0 } else { 1.0 };
    let decimals = match digits.parse::<f64>().ok()? {
        0.0 => digits.len() - 1,
        whole => ((whole / size).log10().round() as usize).min(digits.len()),
    };
    let is_grouped = number.len() - digits.len() > usize::from(decimals > 0);
    let whole = match digits.len() - decimals {
        width if digits.starts_with('0') => "0".repeat(width.max(1)),
        _ if is_grouped || prefix.contains('"') || suffix.contains('"') => "#,##0".to_owned(),
        _ => "0".to_owned(),
    };
    let point = if decimals > 0 { "." } else { "" };
    Some(format!("{prefix}{whole}{point}{}{suffix}", "0".repeat(decimals)))
}
