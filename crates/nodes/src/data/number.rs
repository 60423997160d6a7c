//! Arithmetic as a spreadsheet does it: 15 significant digits, and halves round away from zero.

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, choices, excerpt, fault, fields};
use tenon_messages::msg;

use super::long_numbers::{LARGEST_EXACT, refusal};
use crate::table::spelling::{Number, as_shown, with_commas};
use crate::text::Text;

const DIGITS: usize = 15;

fields! {
    pub struct Parse {
        text: String => ("Text", "文本"),
    }

    pub struct Calculate {
        number: f64 => ("Number", "数字")
            .help((
                "A number, or a formula such as price.number * 3.",
                "一个数字，或者公式，例如 price.number * 3。",
            )),
        operation: Option<Operation> => ("Operation", "运算"),
        by: Option<f64> => ("Second number", "第二个数"),
        decimals: Option<u32> => ("Round to decimals", "保留小数位").max(15),
    }

    pub struct Calculated {
        number: f64 => ("Number", "数字"),
    }

    pub struct Format {
        number: f64 => ("Number", "数字"),
        decimals: Option<u32> => ("Decimals", "小数位").max(15),
        thousands: bool => ("Separate thousands", "千位分隔").default(false),
        digits: u32 => ("Pad with zeros to", "整数部分补零到几位").max(50).default(1),
    }
}

choices! {
    pub enum Operation {
        Add = ("add", "Add", "加"),
        Subtract = ("subtract", "Subtract", "减"),
        Multiply = ("multiply", "Multiply", "乘"),
        Divide = ("divide", "Divide", "除"),
        Remainder = ("remainder", "Remainder", "取余"),
        Power = ("power", "Power", "乘方"),
        Percent = ("percent", "Take a percentage", "取百分之几"),
        RoundUp = ("round_up", "Round up", "向上取整"),
        RoundDown = ("round_down", "Round down", "向下取整"),
        Absolute = ("absolute", "Drop the sign", "绝对值"),
    }
}

impl Node for Parse {
    type Output = Calculated;

    fn about() -> About {
        About::new("number.parse", "Read a number", "文本转数字")
            .description(
                "Reads text such as $1,200.50 as a number. 12% gives 12.",
                "把 ¥1,200.50 这样的文本读成数字；12% 得到 12。",
            )
            .keywords(
                "text to number, amount, price, convert, numeric value",
                "转数字, 金额, 数值, 解析数字, 数字字符串",
            )
            .example(
                ("read the price as a number", "把价格读成数字"),
                json!({ "text": "¥1,200.50" }),
                json!({ "number": 1200.5 }),
            )
            .example(
                ("get the balance's value", "取出余额的数值"),
                json!({ "text": "(75)" }),
                json!({ "number": -75 }),
            )
    }

    fn run(self, _: &Context) -> Result<Calculated, Fault> {
        let number = Number::typed(&self.text).ok_or_else(|| not_a_number(&self.text))?.value;
        if number.abs() >= LARGEST_EXACT as f64 && !self.text.contains(['e', 'E']) {
            return Err(refusal(self.text.trim(), msg!("data.keep_text")));
        }
        Ok(Calculated { number })
    }
}

impl Node for Calculate {
    type Output = Calculated;

    fn about() -> About {
        About::new("number.calculate", "Calculate", "计算")
            .description(
                "Does arithmetic on a number, and rounds the result if asked to.",
                "对数字做运算，并可四舍五入。",
            )
            .keywords(
                "math, arithmetic, plus, minus, times, divide, percent, round, multiply, \
                 subtract, square root",
                "算术, 加, 减, 乘以, 除以, 百分比, 四舍五入, 运算, 取整, 算式",
            )
            .example(
                ("add 0.2 to it", "加上 0.2"),
                json!({ "number": 0.1, "operation": "add", "by": 0.2 }),
                json!({ "number": 0.3 }),
            )
            .example(
                ("share it among 3, to 2 decimals", "除以 3，保留 2 位小数"),
                json!({ "number": 20, "operation": "divide", "by": 3, "decimals": 2 }),
                json!({ "number": 6.67 }),
            )
            .example(
                ("take 15 percent of it", "取它的百分之 15"),
                json!({ "number": 80, "operation": "percent", "by": 15 }),
                json!({ "number": 12 }),
            )
    }

    fn run(self, _: &Context) -> Result<Calculated, Fault> {
        let a = self.number;
        let incomplete =
            |message| Fault::new("number.incomplete", message, msg!("number.give_both_operation"));
        let number = match (self.operation, self.by) {
            (None, None) => a,
            (None, Some(_)) => {
                return Err(incomplete(msg!("data.operation_missing")));
            }
            (Some(Operation::RoundUp), _) => rounded(a, self.decimals.unwrap_or(0), f64::ceil),
            (Some(Operation::RoundDown), _) => rounded(a, self.decimals.unwrap_or(0), f64::floor),
            (Some(Operation::Absolute), _) => a.abs(),
            (Some(_), None) => return Err(incomplete(msg!("data.second_number_missing"))),
            (Some(Operation::Add), Some(b)) => settled(a + b, a.abs().max(b.abs())),
            (Some(Operation::Subtract), Some(b)) => settled(a - b, a.abs().max(b.abs())),
            (Some(Operation::Multiply), Some(b)) => a * b,
            (Some(Operation::Divide), Some(b)) => a / b,
            (Some(Operation::Remainder), Some(b)) => {
                settled(a - b * as_shown(a / b).floor(), a.abs())
            }
            (Some(Operation::Power), Some(b)) => a.powf(b),
            (Some(Operation::Percent), Some(b)) => a * b / 100.0,
        };
        if !number.is_finite() {
            return Err(fault!("number.undefined"));
        }
        Ok(Calculated { number: nearest(number, self.decimals) })
    }
}

impl Node for Format {
    type Output = Text;

    fn about() -> About {
        About::new("number.format", "Format a number", "格式化数字")
            .description(
                "Writes a number with fixed decimals, commas or leading zeros.",
                "把数字写成固定小数位、带千位分隔或前面补零的文本。",
            )
            .keywords(
                "decimal places, thousands separator, leading zeros, pad, money",
                "小数位, 千分位, 补零, 金额格式, 两位小数, 位数",
            )
            .example(
                ("show it with commas and 2 decimals", "加千分位，保留 2 位小数"),
                json!({ "number": 1234567.5, "decimals": 2, "thousands": true }),
                json!({ "text": "1,234,567.50" }),
            )
            .example(
                ("pad it to 4 digits", "补零到 4 位"),
                json!({ "number": 27, "digits": 4 }),
                json!({ "text": "0027" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let number = nearest(self.number, self.decimals);
        let plain = number.abs().to_string();
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let whole = format!("{whole:0>width$}", width = self.digits as usize);
        let mut text = String::from(if number < 0.0 { "-" } else { "" });
        text += &if self.thousands { with_commas(&whole) } else { whole };
        let width = self.decimals.map_or(fraction.len(), |decimals| decimals as usize);
        if width > 0 {
            text += &format!(".{fraction:0<width$.width$}");
        }
        Ok(Text { text })
    }
}

pub fn not_a_number(text: &str) -> Fault {
    fault!("number.invalid", text = excerpt(text))
}

/// A sum without the noise of its `largest` term, which shows when terms cancel: 100.1 - 100.
fn settled(sum: f64, largest: f64) -> f64 {
    let whole_digits = largest.max(f64::MIN_POSITIVE).log10().floor() + 1.0;
    let decimals = (DIGITS as f64 - whole_digits).max(0.0) as usize;
    as_shown(format!("{sum:.decimals$}").parse().unwrap_or(sum))
}

fn nearest(number: f64, decimals: Option<u32>) -> f64 {
    decimals.map_or_else(|| as_shown(number), |decimals| rounded(number, decimals, f64::round))
}

fn rounded(number: f64, decimals: u32, round: fn(f64) -> f64) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    if number.fract() == 0.0 { number } else { as_shown(round(as_shown(number * scale)) / scale) }
}
