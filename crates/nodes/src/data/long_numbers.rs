//! Numbers travel as `f64`, which would change the last digits of a long id. Such a number is
//! refused, unless the user lets it become text.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use tenon_engine::{Fault, choices, excerpt};
use tenon_messages::msg;
use tenon_workflow::Label;

use crate::help::Help;

choices! {
    pub enum LongNumbers {
        Fail = ("fail", "Stop", "报错"),
        Text = ("text", "Read them as text", "作为文本读取"),
    }
}

/// Up to here, an `f64` holds every whole number.
pub const LARGEST_EXACT: u64 = 1 << f64::MANTISSA_DIGITS;

pub const HELP: Help = (
    "Whole numbers above 9007199254740992 can be kept exactly only as text.",
    "大于 9007199254740992 的整数，只有作为文本读取才不会失真。",
);

static STRING_OR_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*"#).expect("the pattern is valid")
});

/// Whether it spells a whole number beyond those that an `f64` tells apart.
pub fn is_long(number: &str) -> bool {
    let digits = number.strip_prefix('-').unwrap_or(number);
    digits.len() > 15
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && !digits.parse::<u64>().is_ok_and(|size| size <= LARGEST_EXACT)
}

pub fn refusal(number: &str, hint: Label) -> Fault {
    let message = msg!("data.too_many_digits", number = excerpt(number));
    Fault::new("data.long_number", message, hint)
}

impl LongNumbers {
    /// `json` with its long numbers in quotes. serde_json has already rounded one of over 64 bits
    /// when it hands it over.
    pub fn quote_in(self, json: &str) -> Result<Cow<'_, str>, Fault> {
        let (mut quoted, mut copied) = (String::new(), 0);
        for number in STRING_OR_NUMBER.find_iter(json).filter(|token| is_long(token.as_str())) {
            self.allow(number.as_str())?;
            quoted.extend([&json[copied..number.start()], "\"", number.as_str(), "\""]);
            copied = number.end();
        }
        Ok(if copied == 0 { json.into() } else { (quoted + &json[copied..]).into() })
    }
    pub fn allow(self, number: &str) -> Result<(), Fault> {
        match self {
            Self::Text => Ok(()),
            Self::Fail => Err(refusal(number, msg!("data.set_long_numbers"))),
        }
    }
}
