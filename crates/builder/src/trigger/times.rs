//! The parts of a schedule that are the same in every language, and the cron pattern they make.

use tenon_workflow::{Schedule, Trigger};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DayPart {
    Morning,
    Noon,
    Afternoon,
    Evening,
    Night,
}

/// An hour and a minute.
pub(super) type Time = (u32, u32);

/// `hour` on a clock of 24 hours.
pub(super) fn time(hour: u32, minute: u32, part: Option<DayPart>) -> Option<Time> {
    let hour = match (part, hour) {
        (Some(DayPart::Morning | DayPart::Evening | DayPart::Night), 12) | (_, 24) => 0,
        (Some(DayPart::Noon), 1..=3)
        | (Some(DayPart::Afternoon | DayPart::Evening), 1..=11)
        | (Some(DayPart::Night), 6..=11) => hour + 12,
        _ => hour,
    };
    (hour < 24 && minute < 60).then_some((hour, minute))
}

/// The minute and hour fields for some times of day, or without any for the usual time of `part`.
/// `None` if one pattern can't hold them all.
pub(super) fn at(times: &[Time], part: Option<DayPart>) -> Option<String> {
    let usual = match part {
        None | Some(DayPart::Morning) => 9,
        Some(DayPart::Noon) => 12,
        Some(DayPart::Afternoon) => 15,
        Some(DayPart::Evening) => 18,
        Some(DayPart::Night) => 22,
    };
    let Some((_, minute)) = times.first() else { return Some(format!("0 {usual}")) };
    let hours = list(times.iter().map(|(hour, _)| *hour));
    times.iter().all(|(_, other)| other == minute).then(|| format!("{minute} {hours}"))
}

/// The minute and hour fields for a gap. Cron starts anew each hour and day, so a gap that doesn't
/// divide them, such as 45 minutes, has none.
pub(super) fn every(minutes: u32) -> Option<String> {
    let hours = minutes / 60;
    match minutes {
        1 => Some("* *".to_owned()),
        60 => Some("0 *".to_owned()),
        1440 => at(&[], None),
        2..60 if 60_u32.is_multiple_of(minutes) => Some(format!("*/{minutes} *")),
        61.. if minutes.is_multiple_of(60) && 24_u32.is_multiple_of(hours) => {
            Some(format!("0 */{hours}"))
        }
        _ => None,
    }
}

pub(super) fn list(numbers: impl IntoIterator<Item = u32>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}

/// The day, month and weekday fields for some weekdays, of which Monday is 1 and Sunday 7.
pub(super) fn weekdays(days: &[u32], is_range: bool) -> String {
    match *days {
        [first, last] if is_range && first <= last => format!("* * {first}-{last}"),
        [first, last] if is_range => format!("* * {}", list((first..=7).chain(1..=last))),
        _ => format!("* * {}", list(days.iter().copied())),
    }
}

/// `None` for a day or a time zone that doesn't exist.
pub(super) fn schedule(clock: &str, days: &str, zone: Option<&str>) -> Option<Trigger> {
    let schedule = Schedule { cron: format!("{clock} {days}"), time_zone: zone.map(str::to_owned) };
    schedule.read().is_ok().then_some(Trigger::Schedule(schedule))
}
