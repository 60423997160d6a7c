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
            let en = cron.describe().trim_end_matches('.').to_owned();
            Label::new(en, format!("按 cron 表达式 {}", self.cron))
        });
        match &self.time_zone {
            Some(zone) => Label::new(format!("{en} ({zone})"), format!("{zh}（{zone}）")),
            None => Label::new(en, zh),
        }
    }
}

/// `None` for a pattern that nobody would say in a few words.
fn everyday_words(pattern: &CronPattern) -> Option<Label> {
    if pattern.seconds.values() != [0] || pattern.months.values().len() != 12 {
        return None;
    }
    let days = days(pattern)?;
    let (minutes, hours) = (pattern.minutes.values(), pattern.hours.values());
    let repeat = match (interval(&pattern.minutes, 60), interval(&pattern.hours, 24)) {
        (Some(1), Some(1)) => Label::new("every minute", "每分钟"),
        (Some(60), Some(1)) => Label::new("every hour", "每小时"),
        (Some(n), Some(1)) => Label::new(format!("every {n} minutes"), format!("每 {n} 分钟")),
        (Some(60), Some(n)) if n < 24 => {
            Label::new(format!("every {n} hours"), format!("每 {n} 小时"))
        }
        _ if minutes.len() * hours.len() > MOST_TIMES => return None,
        _ => {
            let times = hours.iter().flat_map(|hour| {
                minutes.iter().map(move |minute| Label::verbatim(format!("{hour:02}:{minute:02}")))
            });
            let times = listed(times);
            let (en, zh) =
                (format!("{} at {}", days.en, times.en), format!("{} {}", days.zh, times.zh));
            return Some(Label::new(en, zh));
        }
    };
    Some(match days == every_day() {
        true => repeat,
        false => {
            Label::new(format!("{}, {}", days.en, repeat.en), format!("{}，{}", days.zh, repeat.zh))
        }
    })
}

/// The gap between a field's values, if they start at 0 and share its `period` out evenly.
fn interval(field: &CronComponent, period: u16) -> Option<u16> {
    let values = field.values();
    let gap = values.get(1).copied().unwrap_or(period);
    let is_even =
        period.is_multiple_of(gap) && values.into_iter().eq((0..period).step_by(gap.into()));
    is_even.then_some(gap)
}

fn days(pattern: &CronPattern) -> Option<Label> {
    if pattern.days.has_modifiers() || pattern.days_of_week.has_modifiers() {
        let is_last = pattern.is_dow_wildcard() && pattern.as_str().contains(" L ");
        return is_last.then(|| Label::new("on the last day of every month", "每月最后一天"));
    }
    // Sunday is both 0 and 7.
    let named = pattern.days_of_week.values();
    let weekdays: Vec<u16> =
        (1..=7).filter(|day| named.contains(day) || named.contains(&(day % 7))).collect();
    Some(match (pattern.is_dom_wildcard(), weekdays.as_slice()) {
        (true, [1, 2, 3, 4, 5, 6, 7]) => every_day(),
        (true, [1, 2, 3, 4, 5]) => Label::new("every weekday", "每周一至周五"),
        (true, _) => {
            let names = weekdays.iter().map(|day| WEEKDAYS[usize::from(day % 7)]);
            let Label { en, zh } = listed(names.map(|(en, zh)| Label::new(en, zh)));
            Label::new(format!("every {en}"), format!("每{zh}"))
        }
        (false, _) if pattern.is_dow_wildcard() => {
            let dates = pattern.days.values().into_iter();
            let Label { en, zh } = listed(dates.map(|day| Label::verbatim(day.to_string())));
            Label::new(format!("on day {en} of every month"), format!("每月 {zh} 日"))
        }
        (false, _) => return None,
    })
}

fn every_day() -> Label {
    Label::new("every day", "每天")
}

fn listed(labels: impl Iterator<Item = Label>) -> Label {
    let (en, zh): (Vec<_>, Vec<_>) = labels.map(|label| (label.en, label.zh)).unzip();
    Label::new(en.join(", "), zh.join("、"))
}
