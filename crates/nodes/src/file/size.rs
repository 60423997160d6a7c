use tenon_engine::{Fault, fault};

use crate::table::spelling::{Number, fold};

/// The bytes in a size such as `1.5 MB`. A kilobyte is 1,000 bytes, and a `KiB` 1,024.
pub fn bytes(text: &str) -> Result<u64, Fault> {
    let malformed = || fault!("file.bad_size", text);
    let lower = fold(text);
    let number = lower.trim_end_matches(char::is_alphabetic);
    let unit: u64 = match &lower[number.len()..] {
        "" | "b" | "byte" | "bytes" | "字节" => 1,
        "k" | "kb" => 1_000,
        "m" | "mb" | "兆" => 1_000_000,
        "g" | "gb" => 1_000_000_000,
        "kib" => 1 << 10,
        "mib" => 1 << 20,
        "gib" => 1 << 30,
        _ => return Err(malformed()),
    };
    let number = Number::typed(number.trim()).filter(|it| it.is_bare() && it.value >= 0.0);
    Ok((number.ok_or_else(malformed)?.value * unit as f64).round() as u64)
}
