//! Schedules in English.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tenon_workflow::Trigger;

use super::times::{self, DayPart, Time};
use super::{Sighted, pattern};

const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const NUMBERS: &str = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve";
const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];
const DAY: &str = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const PART: &str = "(?:morning|afternoon|evening|night)";

fn clock() -> String {
    format!(
        r"(?:noon|midnight|(?:half past )?(?:[0-9]{{1,2}}(?:[:.][0-9]{{2}})?|{NUMBERS})(?: ?[ap]\.m\.| ?[ap]m\b| o'clock|\b))"
    )
}

static SCHEDULE: LazyLock<Regex> = LazyLock::new(|| {
    let clock = clock();
    let times = format!("{clock}(?: and (?:at )?{clock})?(?: in the {PART}| at night)?");
    let zone = r"(?: \(?(?<zone>utc\b|gmt\b|(?:beijing|china) time|(?:africa|america|asia|australia|europe|pacific)/[a-z_]+)\)?)?";
    let more_days = format!("(?:(?:,? and |, ?| to | through |-){DAY}s?)*");
    let date = "[0-9]{1,2}(?:st|nd|rd|th)";
    // Cron starts anew each week and month, so it can't skip days or weeks.
    let several = NUMBERS.trim_start_matches("one|");
    let skipping = format!(
        "(?<skipping>every (?:other (?:day|week|{DAY})|(?:[2-9]|[0-9]{{2,3}}|{several}) (?:days|weeks)|fortnight)(?: on {DAY}s?)?)"
    );
    let days = [
        skipping,
        format!(
            "(?:on )?the (?:{date}(?: and (?:the )?{date})?|first|second|third|fourth|last)(?: day| {DAY})? of (?:every|each) month"
        ),
        format!("(?:(?:every|each) month|monthly|once a month)(?: on the (?:{date}|first|last)(?: day)?)?"),
        format!("(?:(?:every|each) week|weekly|once a week)(?: on {DAY}s?{more_days})?"),
        format!("(?:every|each) {DAY}{more_days}"),
        format!("(?:on )?{DAY}s{more_days}"),
        "(?:every|each) (?:week ?day|work(?:ing)? ?day|business day|weekend|day)".to_owned(),
        "(?:on )?week(?:day|end)s|daily|nightly|once a day".to_owned(),
        format!("(?:every|each) {PART}"),
    ]
    .join("|");
    let gap = format!(
        "every (?:(?<count>[0-9]{{1,4}}|{NUMBERS}|fifteen|twenty|thirty|other|half(?: an)?|quarter(?: of an)?)[ -]?)?(?<unit>min(?:ute)?|hour|hr)s?|hourly|once an hour"
    );
    pattern(&format!(
        r"\b(?:(?<gap>{gap})(?: on (?<on>week(?:day|end)s))?\b|(?:at (?<before>{times}),? )?(?<days>(?:{days})(?: (?:in the |at )?{PART}s?)?)\b(?:,? at (?<after>{times}))?{zone})"
    ))
});

pub(super) fn schedules(text: &str) -> impl Iterator<Item = Sighted> {
    SCHEDULE.captures_iter(text).filter_map(move |parts| {
        let span = parts.get(0)?.range();
        let is_about_data = is_about_data(&parts, &text[..span.start], &text[span.end..]);
        (!is_about_data).then(|| (span, schedule(&parts, text)))
    })
}

fn schedule(parts: &Captures, text: &str) -> Option<Trigger> {
    if parts.name("skipping").is_some() {
        return None;
    }
    let lower = |name| parts.name(name).map(|part| part.as_str().to_lowercase());
    let (clock, days) = match lower("days") {
        None => (gap(lower("count"), lower("unit"))?, days(&lower("on").unwrap_or_default())),
        Some(words) => {
            let said = lower("after").or(lower("before")).or_else(|| time_elsewhere(text));
            let said = said.unwrap_or_default();
            let part = day_part(&said.replace("midnight", "")).or(day_part(&words));
            (times::at(&times_in(&said, part)?, part)?, days(&words))
        }
    };
    let zone = parts.name("zone").map(|zone| match zone.as_str() {
        name if name.contains('/') => name,
        name if name.contains(' ') => "Asia/Shanghai",
        _ => "UTC",
    });
    times::schedule(&clock, &days, zone)
}

/// "Sales for each month", "each day's rows" and "the daily report" say nothing of when to run.
fn is_about_data(parts: &Captures, before: &str, after: &str) -> bool {
    static OBJECT_OF: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\b(?:for|of|by|from|per|in|into|to|with|except|the|an?|my|our|other|are|is)\s+$")
    });
    static SELECTING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(?:group|sum|total|average|count|split|keep|drop|only|rows?|taken|sold|made|placed)\b[^,.;]*$",
        )
    });
    static CLAUSE_ENDS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:[,.;:!](?:\s|$)|\s*$|\s+(?:and|then)\b)"));
    let words = parts[0].to_lowercase();
    let has_time = parts.name("before").or(parts.name("after")).is_some();
    let says_every = words.contains("every") || words.starts_with("once");
    if after.starts_with(['\'', '’', '_', '/', '-']) || OBJECT_OF.is_match(before) {
        return true;
    }
    let is_adjective = !words.contains("each") && !CLAUSE_ENDS.is_match(after);
    !has_time && !says_every && (is_adjective || SELECTING.is_match(before))
}

fn gap(count: Option<String>, unit: Option<String>) -> Option<String> {
    let unit = if unit.is_some_and(|unit| unit.starts_with("min")) { 1 } else { 60 };
    times::every(match count.as_deref() {
        None => unit,
        Some("other") => 2 * unit,
        Some(half) if half.starts_with("half") => unit / 2,
        Some(quarter) if quarter.starts_with("quarter") => unit / 4,
        Some(count) => number(count)? * unit,
    })
}

/// The day, month and weekday fields.
fn days(words: &str) -> String {
    static WEEKDAY: LazyLock<Regex> = LazyLock::new(|| pattern(DAY));
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]+"));
    let place = |day: regex::Match| (1..).zip(DAYS).find(|(_, it)| day.as_str().starts_with(it));
    let named: Vec<u32> = WEEKDAY.find_iter(words).filter_map(place).map(|(n, _)| n).collect();
    let has = |word: &str| words.contains(word);
    if has("month") {
        let dates: Vec<u32> = DATE.find_iter(words).filter_map(|it| number(it.as_str())).collect();
        let ordinal = (1..).zip(ORDINALS).find(|(_, word)| has(word)).map(|(n, _)| n);
        let nth = dates.first().copied().or(ordinal).unwrap_or(1);
        return match (named.first(), has("last")) {
            (Some(day), true) => format!("* * {day}L"),
            (Some(day), false) => format!("* * {day}#{nth}"),
            (None, true) => "L * *".to_owned(),
            (None, false) if dates.is_empty() => format!("{nth} * *"),
            (None, false) => format!("{} * *", times::list(dates)),
        };
    }
    match named[..] {
        [_, ..] => times::weekdays(&named, has(" to ") || has("through") || has("-")),
        [] if has("weekend") => times::weekdays(&[6, 7], false),
        [] if ["weekday", "week day", "work", "business"].into_iter().any(has) => {
            times::weekdays(&[1, 5], true)
        }
        [] if has("week") => times::weekdays(&[1], false),
        [] => "* * *".to_owned(),
    }
}

fn day_part(words: &str) -> Option<DayPart> {
    let parts = [
        ("morning", DayPart::Morning),
        ("afternoon", DayPart::Afternoon),
        ("evening", DayPart::Evening),
        ("night", DayPart::Night),
    ];
    parts.into_iter().find(|(word, _)| words.contains(word)).map(|(_, part)| part)
}

/// A time that stands apart from its days has to look like nothing else.
fn time_elsewhere(text: &str) -> Option<String> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\bat (noon|midnight|[0-9]{1,2}(?::[0-9]{2})? ?[ap]m|[0-9]{1,2}:[0-9]{2})\b")
    });
    TIME.captures(text).map(|parts| parts[1].to_lowercase())
}

/// `None` if one of them is on no clock.
fn times_in(words: &str, part: Option<DayPart>) -> Option<Vec<Time>> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"\b(?:noon|midnight|(?<half>half past )?(?<hour>[0-9]+|{NUMBERS})(?:[:.](?<minute>[0-9]+))?(?: ?(?<side>[ap])\.?m)?)"
        ))
    });
    let time = |parts: Captures| {
        let Some(hour) = parts.name("hour") else {
            return Some((if &parts[0] == "noon" { 12 } else { 0 }, 0));
        };
        let minute = match parts.name("minute") {
            Some(minute) => number(minute.as_str())?,
            None => parts.name("half").map_or(0, |_| 30),
        };
        let side = parts.name("side").map(|side| match side.as_str() {
            "a" => DayPart::Morning,
            _ => DayPart::Afternoon,
        });
        times::time(number(hour.as_str())?, minute, side.or(part))
    };
    TIME.captures_iter(words).map(time).collect()
}

fn number(word: &str) -> Option<u32> {
    let mut spelt =
        (1..).zip(NUMBERS.split('|')).chain([(15, "fifteen"), (20, "twenty"), (30, "thirty")]);
    word.parse().ok().or_else(|| spelt.find(|(_, it)| *it == word).map(|(number, _)| number))
}
