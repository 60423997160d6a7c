//! Times of day and durations, which are stored as text such as `08:30:00`.

/// Spreadsheets count time in days.
pub const SECONDS_A_DAY: f64 = 86_400.0;

/// The length of `37:30`, `8:05:30` or `-0:00:01.5`.
pub fn duration_seconds(text: &str) -> Option<f64> {
    let text = text.trim();
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let (hours, rest) = text.split_once(':')?;
    let (minutes, rest) = rest.split_once(':').unwrap_or((rest, "00"));
    let (seconds, fraction) = rest.split_once('.').unwrap_or((rest, "0"));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_sixtieth = |part: &str| part.len() == 2 && part < "60";
    let is_valid = [hours, minutes, seconds, fraction].into_iter().all(is_digits)
        && hours.len() < 10
        && is_sixtieth(minutes)
        && is_sixtieth(seconds);
    let number = |part: &str| part.parse::<f64>().ok().filter(|_| is_valid);
    Some(sign * (number(hours)? * 3600.0 + number(minutes)? * 60.0 + number(rest)?))
}

/// Such as `37:30:00`, with milliseconds if there are any.
pub fn duration_text(seconds: f64) -> String {
    let milliseconds = (seconds.abs() * 1000.0).round() as u64;
    let sign = if seconds < 0.0 && milliseconds > 0 { "-" } else { "" };
    let (whole, fraction) = (milliseconds / 1000, milliseconds % 1000);
    let text = format!("{sign}{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
    if fraction == 0 { text } else { format!("{text}.{fraction:03}") }
}
