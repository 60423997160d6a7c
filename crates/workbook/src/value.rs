//! What callers put in cells.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use jiff::civil::{DateTime, Time, date};
use tenon_messages::msg;
use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Result};
use crate::sheet::Stored;
use crate::strings;

/// Excel's limit, in UTF-16 units.
const MAX_TEXT: usize = 32_767;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum CellValue {
    #[default]
    Empty,
    Number(f64),
    /// Stays text, whatever it starts with.
    Text(String),
    Boolean(bool),
    Date(DateTime),
    /// Such as `#N/A`.
    Error(String),
}

/// A value, with the format to use if its cell has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Content {
    pub value: CellValue,
    pub number_format: Option<Arc<str>>,
    pub link: Option<Arc<str>>,
}

impl From<CellValue> for Content {
    fn from(value: CellValue) -> Self {
        Self { value, ..Self::default() }
    }
}

impl Content {
    /// The number format without which a cell would show it badly.
    pub(crate) fn format(&self) -> Option<&str> {
        self.number_format.as_deref().or(match self.value {
            CellValue::Date(date) if date.time() == Time::midnight() => Some("yyyy-mm-dd"),
            CellValue::Date(_) => Some("yyyy-mm-dd hh:mm:ss"),
            // From twelve digits on, Excel would show 1.23457E+11.
            CellValue::Number(n) if n.fract() == 0.0 && (1e11..1e15).contains(&n.abs()) => {
                Some("0")
            }
            _ => None,
        })
    }

    /// The link, if it leads to a page, a mailbox, a cell or a document. Any other could start a
    /// program.
    pub(crate) fn safe_link(&self) -> Option<&str> {
        const MAX_LENGTH: usize = 2079;
        self.link.as_deref().filter(|link| {
            let scheme = link.split(':').next().unwrap_or_default().to_ascii_lowercase();
            (matches!(&*scheme, "http" | "https" | "mailto")
                || link.starts_with('#')
                || is_document(link))
                && link.len() <= MAX_LENGTH
                && !link.contains(char::is_control)
        })
    }

    /// About how many digits wide it is shown. A Chinese character takes two.
    pub(crate) fn width(&self) -> usize {
        let section = |format: &str| format.split(';').next().unwrap_or_default().width();
        match (&self.value, self.format()) {
            (CellValue::Text(text), _) => {
                text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0)
            }
            (CellValue::Date(_), Some(format)) => section(format).clamp(10, 24),
            (CellValue::Number(number), Some(format)) => {
                let digits = format!("{number:.0}").len();
                digits + digits / 3 + section(format).saturating_sub(4).clamp(1, 8)
            }
            (CellValue::Number(number), None) => number.to_string().len().min(12),
            (value, _) => value.to_string().len(),
        }
    }
}

impl CellValue {
    pub(crate) fn stored(&self, epoch: Epoch, prefix: &str) -> Result<Stored> {
        let text =
            |text: &str| match text.len() > MAX_TEXT && text.encode_utf16().count() > MAX_TEXT {
                true => Err(Error::TooLarge(msg!("workbook.text_too_long", limit = MAX_TEXT))),
                false => Ok(Stored::Inline(strings::item(text, prefix).into())),
            };
        Ok(match self {
            Self::Empty => Stored::Empty,
            &Self::Number(number) if number.is_finite() => Stored::Number(number),
            Self::Number(_) => Stored::Error("#NUM!".into()),
            Self::Text(content) => text(content)?,
            &Self::Boolean(value) => Stored::Boolean(value),
            &Self::Date(date) => match epoch.serial(date) {
                Some(serial) => Stored::Number(serial),
                None => text(&self.to_string())?,
            },
            Self::Error(error) => Stored::Error(error.as_str().into()),
        })
    }
}

impl Display for CellValue {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Number(number) => {
                ironcalc_base::number_format::to_excel_precision(*number, 15).fmt(out)
            }
            Self::Text(text) | Self::Error(text) => text.fmt(out),
            Self::Boolean(value) => out.write_str(if *value { "TRUE" } else { "FALSE" }),
            Self::Date(date) if date.time() == Time::midnight() => date.date().fmt(out),
            Self::Date(date) => write!(out, "{} {}", date.date(), date.time()),
        }
    }
}

/// The day from which a workbook counts its dates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Epoch {
    Year1900,
    Year1904,
}

impl Epoch {
    const SECONDS_A_DAY: f64 = 86_400.0;

    fn start(self) -> DateTime {
        match self {
            Self::Year1900 => date(1899, 12, 30).into(),
            Self::Year1904 => date(1904, 1, 1).into(),
        }
    }

    /// `None` for a date before the workbook's first.
    pub fn serial(self, moment: DateTime) -> Option<f64> {
        let days = moment.duration_since(self.start()).as_secs_f64() / Self::SECONDS_A_DAY;
        match self {
            // Excel takes 1900 for a leap year.
            Self::Year1900 if days < 61.0 => (days >= 2.0).then_some(days - 1.0),
            _ => (days >= 0.0).then_some(days),
        }
    }

    pub fn date(self, serial: f64) -> Option<DateTime> {
        let days = if self == Self::Year1900 && serial < 60.0 { serial + 1.0 } else { serial };
        let seconds = jiff::SignedDuration::from_secs((days * Self::SECONDS_A_DAY).round() as i64);
        self.start().checked_add(seconds).ok().filter(|_| serial >= 1.0)
    }
}

/// Whether `link` is the path of a document or a picture, and names no other computer.
fn is_document(link: &str) -> bool {
    const TYPES: &str = "pdf docx xlsx pptx odt ods odp txt jpg jpeg png gif tif tiff";
    let path = link.strip_prefix("file:///").unwrap_or(link).replace('\\', "/");
    let path = path.get(1..).and_then(|rest| rest.strip_prefix(':')).unwrap_or(&path);
    let extension = path.rsplit('.').next().unwrap_or_default();
    TYPES.split(' ').any(|it| it.eq_ignore_ascii_case(extension))
        && !path.starts_with("//")
        && !path.contains([':', '#', '?'])
}
