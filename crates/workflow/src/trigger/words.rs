//! Puts a trigger into words.

use croner::{CronComponent, CronPattern};

use super::{Schedule, Trigger, WatchedFolder, file_kinds};
use crate::{Catalog, Label};

const WEEKDAYS: [(&str, &str); 7] = [
    ("Sunday", "周日"),
    ("Monday", "周一"),
    ("Tuesday", "周二"),
    ("Wednesday", "周三"),
    ("Thursday", "周四"),
    ("Friday", "周五"),
    ("Saturday", "周六"),
];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// Past this, a list of times is harder to read than the pattern.
const MOST_TIMES: usize = 4;

impl Trigger {
    /// When it starts the workflow, such as "every weekday at 08:30".
    pub fn words(&self, catalog: &dyn Catalog) -> Label {
        match self {
            Self::Schedule(schedule) => schedule.words(),
            Self::Folder(watched) => watched.words(catalog),
            Self::Mail(watched) => watched.words(),
            Self::Webhook {} => Label::new("when its webhook is called", "Webhook 被调用时"),
        }
    }
}

impl WatchedFolder {
    fn words(&self, catalog: &dyn Catalog) -> Label {
        let kind = file_kinds(catalog).iter().find(|it| Some(&it.value) == self.file_kind.as_ref());
        let kind = kind.map(|kind| kind.title.clone());
        let only =
            Label::join(kind.into_iter().chain(self.pattern.iter().map(Label::verbatim)), ", ");
        let place = match self.is(".") {
            true => Label::new("its folder", "所在文件夹"),
            false => Label::new(&self.folder, format!("{} ", self.folder)),
        };
        let (en, zh) =
            (format!("when a file arrives in {}", place.en), format!("{}中有新文件时", place.zh));
        match only.en.is_empty() {
            true => Label::new(en, zh),
            false => Label::new(format!("{en} ({})", only.en), format!("{zh}（{}）", only.zh)),
        }
    }
}

impl Schedule {
    fn words(&self) -> Label {
        let Ok(cron) = self.pattern() else { return Label::verbatim(&self.cron) };
        let Label { en, zh } = everyday_words(&cron.pattern).unwrap_or_else(|| {
            let pattern = &self.cron;
            Label::new(
                format!("by the cron pattern {pattern}"),
                format!("按 cron 表达式 {pattern}"),
            )
        });
        match &self.time_zone {
            Some(zone) => Label::new(format!("{en} ({zone})"), format!("{zh}（{zone}）")),
            None => Label::new(en, zh),
        }
    }
}

/// `None` for a pattern that nobody would say in a few words.
fn everyday_words(pattern: &CronPattern) -> Option<Label> {
    let days = days(pattern)?;
    let (minutes, hours) = (pattern.minutes.values(), pattern.hours.values());
    let times = hours.iter().flat_map(|hour| {
        minutes.iter().map(move |minute| Label::verbatim(format!("{hour:02}:{minute:02}")))
    });
    let times: Vec<Label> = times.collect();
    let gaps = (
        interval(&pattern.seconds, 60)?,
        interval(&pattern.minutes, 60),
        interval(&pattern.hours, 24),
    );
    let repeat = match gaps {
        (n @ ..60, Some(1), Some(1)) => every(n, "second", "秒"),
        (..60, ..) => return None,
        (_, Some(n @ ..60), Some(1)) => every(n, "minute", "分钟"),
        (_, Some(60), Some(n @ ..24)) => every(n, "hour", "小时"),
        _ if times.len() <= MOST_TIMES => {
            let times = Label::list(times);
            let (en, zh) =
                (format!("{} at {}", days.en, times.en), format!("{} {}", days.zh, times.zh));
            return Some(Label::new(en, zh));
        }
        (_, gap_in_minutes, _) => {
            let Label { en, zh } = match (gap_in_minutes, even_gap(&hours)?) {
                (_, n) if minutes.len() == 1 => every(n, "hour", "小时"),
                (Some(n), 1) => every(n, "minute", "分钟"),
                _ => return None,
            };
            let (first, last) = (&times.first()?.en, &times.last()?.en);
            Label::new(format!("{en} from {first} to {last}"), format!("{first} 至 {last} {zh}"))
        }
    };
    Some(match days == every_day() {
        true => repeat,
        false => {
            Label::new(format!("{}, {}", days.en, repeat.en), format!("{}，{}", days.zh, repeat.zh))
        }
    })
}

fn every(number: u16, en: &str, zh: &str) -> Label {
    match number {
        1 => Label::new(format!("every {en}"), format!("每{zh}")),
        _ => Label::new(format!("every {number} {en}s"), format!("每 {number} {zh}")),
    }
}

/// The gap between the values, if it is the same throughout.
fn even_gap(values: &[u16]) -> Option<u16> {
    let mut gaps = values.windows(2).map(|pair| pair[1] - pair[0]);
    let first = gaps.next()?;
    gaps.all(|gap| gap == first).then_some(first)
}

/// The step between a cron field's values, if they start at 0 and divide its `period` evenly.
fn interval(field: &CronComponent, period: u16) -> Option<u16> {
    let values = field.values();
    let gap = values.get(1).copied().unwrap_or(period);
    let is_even =
        period.is_multiple_of(gap) && values.into_iter().eq((0..period).step_by(gap.into()));
    is_even.then_some(gap)
}

fn days(pattern: &CronPattern) -> Option<Label> {
    let months = months(pattern);
    let Label { en: of_months, zh: zh_months } =
        months.clone().unwrap_or_else(|| Label::new("every month", "每月"));
    if pattern.days.has_modifiers() || pattern.days_of_week.has_modifiers() {
        let is_last = pattern.is_dow_wildcard() && pattern.as_str().contains(" L ");
        let (en, zh) = (format!("on the last day of {of_months}"), format!("{zh_months}最后一天"));
        return is_last.then(|| Label::new(en, zh));
    }
    if !pattern.is_dom_wildcard() {
        let Label { en, zh } = Label::list(pattern.days.values().iter().map(u16::to_string));
        let (en, zh) = (format!("on day {en} of {of_months}"), format!("{zh_months} {zh} 日"));
        return pattern.is_dow_wildcard().then(|| Label::new(en, zh));
    }
    let days = weekdays(&pattern.days_of_week.values());
    Some(match months {
        Some(Label { en, zh }) => {
            Label::new(format!("{} in {en}", days.en), format!("{zh}的{}", days.zh))
        }
        None => days,
    })
}

fn weekdays(named: &[u16]) -> Label {
    // Sunday is both 0 and 7.
    let weekdays: Vec<u16> =
        (1..=7).filter(|day| named.contains(day) || named.contains(&(day % 7))).collect();
    match weekdays.as_slice() {
        [1, 2, 3, 4, 5, 6, 7] => every_day(),
        [1, 2, 3, 4, 5] => Label::new("every weekday", "每周一至周五"),
        _ => {
            let names = weekdays.iter().map(|day| WEEKDAYS[usize::from(day % 7)]);
            let Label { en, zh } = Label::list(names.map(|(en, zh)| Label::new(en, zh)));
            Label::new(format!("every {en}"), format!("每{zh}"))
        }
    }
}

/// `None` for all of them.
fn months(pattern: &CronPattern) -> Option<Label> {
    let numbers = pattern.months.values();
    let name = |number: &u16| Label::new(MONTHS[usize::from(number - 1)], number.to_string());
    let Label { en, zh } = Label::list(numbers.iter().map(name));
    (numbers.len() < MONTHS.len()).then(|| Label::new(en, format!("每年 {zh} 月")))
}

fn every_day() -> Label {
    Label::new("every day", "每天")
}
