use std::cmp::Ordering;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;
use jiff::tz::Offset;
use tenon_engine::{Cell, DateOrder, Notation, compact_date};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::{Spelled, fold};

/// A date, with or without a time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    pub civil: DateTime,
    has_time: bool,
    offset: Option<Offset>,
    /// The year had two digits.
    assumes_century: bool,
}

impl Moment {
    /// Whether `civil` says all that the text did, and no more.
    pub fn is_bare(&self) -> bool {
        self.offset.is_none() && !self.assumes_century
    }

    pub fn has_offset(&self) -> bool {
        self.offset.is_some()
    }

    pub fn order(&self, other: &Self) -> Ordering {
        self.instant().cmp(&other.instant())
    }

    /// How a cell stands to what the user typed. A date without a time means that whole day.
    pub fn against(&self, typed: &Self) -> Ordering {
        match (typed.has_time, typed.offset) {
            (false, _) => self.civil.date().cmp(&typed.civil.date()),
            (true, None) => self.civil.cmp(&typed.civil),
            (true, Some(_)) => self.order(typed),
        }
    }

    fn instant(&self) -> DateTime {
        let ahead = self.offset.map_or(0, Offset::seconds);
        self.civil.saturating_sub(SignedDuration::from_secs(ahead.into()))
    }
}

impl Spelled for Moment {
    type Reading = DateOrder;

    const READINGS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

    fn noun() -> Label {
        msg!("table.date")
    }

    fn doubt() -> Label {
        msg!("table.unclear_date_order")
    }

    fn remedy() -> Label {
        msg!("table.set_date_order")
    }

    fn parse(text: &str, order: DateOrder) -> Option<Self> {
        if let [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes()
            && let Ok(date) = text.parse::<Date>()
        {
            let civil = date.to_datetime(Time::midnight());
            return Some(Self { civil, has_time: false, offset: None, assumes_century: false });
        }
        let text = fold(text);
        let (day, clock) = match text.find(':') {
            Some(colon) => text.split_at(text[..colon].trim_end_matches(is_digit).len()),
            None => (&*text, ""),
        };
        let (date, assumes_century) = date(day.strip_suffix('t').unwrap_or(day).trim(), order)?;
        let has_time = !clock.is_empty();
        let (time, offset) = if has_time { time(clock)? } else { (Time::midnight(), None) };
        Some(Self { civil: date.to_datetime(time), has_time, offset, assumes_century })
    }

    fn depends_on_reading(text: &str) -> bool {
        !text.as_bytes().get(..4).is_some_and(|year| year.iter().all(u8::is_ascii_digit))
    }

    fn held_by(cell: &Cell) -> Option<Self> {
        let (civil, has_time) = match *cell {
            Cell::Date(civil) => (civil, true),
            Cell::Number(_) => (compact_date(&cell.text())?.into(), false),
            _ => return None,
        };
        Some(Self { civil, has_time, offset: None, assumes_century: false })
    }

    fn preferred(notation: Notation) -> Option<DateOrder> {
        notation.date_order
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// The date, and whether its century is assumed.
fn date(text: &str, order: DateOrder) -> Option<(Date, bool)> {
    if let Some(date) = compact_date(text) {
        return Some((date, false));
    }
    let separators = ['-', '/', '.', ',', ' ', '年', '月', '日', '号'];
    let mut parts = text.split(separators).filter(|part| !part.is_empty());
    let (a, b, c) = (parts.next()?, parts.next()?, parts.next()?);
    if parts.next().is_some() {
        return None;
    }
    let (year, month, day) = match (month_named(a), month_named(b)) {
        _ if a.len() == 4 && a.starts_with(is_digit) || text.contains('年') => (a, b, c),
        (Some(_), _) => (c, a, b),
        (_, Some(_)) => (c, b, a),
        // Version numbers and codes look like 1.2.10 and 10-11-12.
        _ if c.len() != 4 && !text.contains('/') && [a, b].iter().any(|part| part.len() != 2) => {
            return None;
        }
        _ if order == DateOrder::DayFirst => (c, b, a),
        _ => (c, a, b),
    };
    let month = month_named(month).or_else(|| month.parse().ok())?;
    let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|ending| day.strip_suffix(ending));
    let day = ordinal.unwrap_or(day).parse().ok()?;
    let (year, assumes_century) = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year) => (year, false),
        // The same turn of the century as in C's strptime.
        (2, year @ 69..) => (1900 + year, true),
        (2, year) => (2000 + year, true),
        _ => return None,
    };
    Some((Date::new(year, month, day).ok()?, assumes_century))
}

fn month_named(word: &str) -> Option<i8> {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    if word.len() < 3 || word.starts_with(is_digit) {
        return None;
    }
    (1..).zip(MONTHS.split(' ')).find_map(|(month, name)| name.starts_with(word).then_some(month))
}

/// A time such as `9:30`, `9:30:15 pm` or `09:30:15.5+08:00`.
fn time(text: &str) -> Option<(Time, Option<Offset>)> {
    let (clock, zone) = text.split_at(text.find(['+', '-', 'z', 'u']).unwrap_or(text.len()));
    let offset = match zone.trim_start_matches("utc") {
        _ if zone.is_empty() => None,
        "" | "z" => Some(Offset::UTC),
        zone => ["%:z", "%z", "%:::z"].iter().find_map(|f| strtime::parse(f, zone).ok())?.offset(),
    };
    let clock = clock.replace(' ', "");
    let format = match (clock.matches(':').count(), clock.ends_with('m')) {
        (1, false) => "%H:%M",
        (1, true) => "%I:%M%p",
        (_, false) => "%H:%M:%S%.f",
        (_, true) => "%I:%M:%S%p",
    };
    Some((Time::strptime(format, clock).ok()?, offset))
}
