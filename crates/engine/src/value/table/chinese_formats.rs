//! The codes of Chinese Excel's number formats, which the library lacks.

use super::Cell;

const WEEKDAYS: [char; 7] = ['一', '二', '三', '四', '五', '六', '日'];
const HALF_DAY: &str = "上午/下午";

struct Numerals {
    tag: &'static str,
    digits: [char; 10],
    /// For ones, tens, hundreds and thousands.
    places: [&'static str; 4],
}

const NUMERALS: [Numerals; 2] = [
    Numerals {
        tag: "[DBNum1]",
        digits: ['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九'],
        places: ["", "十", "百", "千"],
    },
    Numerals {
        tag: "[DBNum2]",
        digits: ['零', '壹', '贰', '叁', '肆', '伍', '陆', '柒', '捌', '玖'],
        places: ["", "拾", "佰", "仟"],
    },
];

pub fn has_weekday(code: &str) -> bool {
    code.contains("aaa")
}

/// The code in terms that the library knows. [`finish`] completes what it then shows.
pub fn prepare(code: &str, cell: &Cell) -> String {
    let mut code = NUMERALS
        .iter()
        .fold(code.replace(HALF_DAY, "AM/PM"), |code, numerals| code.replace(numerals.tag, ""));
    if let Cell::Date(date) = cell {
        let day = WEEKDAYS[date.weekday().to_monday_zero_offset() as usize];
        code =
            code.replace("aaaa", &format!("\"星期{day}\"")).replace("aaa", &format!("\"{day}\""));
    }
    code
}

pub fn finish(mut shown: String, code: &str, cell: &Cell) -> String {
    if code.contains(HALF_DAY) {
        shown = shown.replace("AM", "上午").replace("PM", "下午");
    }
    let Some(numerals) = NUMERALS.iter().find(|numerals| code.contains(numerals.tag)) else {
        return shown;
    };
    let is_number = matches!(cell, Cell::Number(_));
    let mut text = String::new();
    for run in
        Vec::from_iter(shown.chars()).chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        let digits: Vec<usize> =
            run.iter().filter_map(|it| Some(it.to_digit(10)? as usize)).collect();
        // Years, decimals and codes are read digit by digit.
        let is_amount = match is_number {
            true => code.contains("General") && !text.ends_with('.'),
            false => digits.len() <= 2,
        };
        if digits.is_empty() {
            text.extend(run);
        } else if is_amount && digits.iter().any(|&digit| digit > 0) {
            let amount = numerals.amount(&digits);
            text += if is_number {
                &amount
            } else {
                amount.strip_prefix('一').filter(|it| it.starts_with('十')).unwrap_or(&amount)
            };
        } else {
            text.extend(digits.iter().map(|&digit| numerals.digits[digit]));
        }
    }
    text
}

impl Numerals {
    /// As in 壹万零贰佰: zeros between other digits are said once, unless they end a group of four.
    fn amount(&self, digits: &[usize]) -> String {
        const GROUPS: [&str; 3] = ["", "万", "亿"];
        let (mut text, mut skipped_zero) = (String::new(), false);
        for (number, group) in digits.rchunks(4).enumerate().rev() {
            for (place, &digit) in group.iter().rev().enumerate().rev() {
                if digit == 0 {
                    skipped_zero = !text.is_empty();
                    continue;
                }
                text.extend(std::mem::take(&mut skipped_zero).then_some(self.digits[0]));
                text.push(self.digits[digit]);
                text += self.places[place];
            }
            if group.iter().any(|&digit| digit > 0) {
                text += GROUPS.get(number).unwrap_or(&"兆");
                skipped_zero = false;
            }
        }
        text
    }
}
