//! Schedules in Chinese.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tenon_workflow::Trigger;

use super::times::{self, DayPart, Time};
use super::{Sighted, pattern};

const NUMBER: &str = "(?:[0-9]{1,4}|[零一二两三四五六七八九十]{1,3})";
const PART: &str = "(?:凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|夜间|深夜|半夜)";
const WEEK: &str = "(?:周|星期|礼拜)";

static SCHEDULE: LazyLock<Regex> = LazyLock::new(|| {
    let time = format!(
        "{PART}? ?{NUMBER} ?(?:[:：][0-9]{{2}}|[点时](?:半|整|钟|[一三]刻| ?{NUMBER} ?分|[0-9]{{2}}|[二三四五]?十五?)?)"
    );
    let day = "[一二三四五六日天1-7]";
    let days = [
        format!("每个?月的?(?:最后一天|第一天|[初底末]| ?{NUMBER} ?[号日](?:[和、] ?{NUMBER} ?[号日])*)?"),
        format!("每个?周末|每个?工作日|工作日每天|工作日|周末|每逢?个?{WEEK}(?:{day}(?:[到至和、]{WEEK}?{day}|{WEEK}{day})*)?"),
        format!("{WEEK}{day}[到至]{WEEK}{day}(?:每天)?|每一?[天日晚早]|天天"),
        // Cron starts anew each week and month, so it can't skip days or weeks.
        format!("(?<skipping>每(?:隔 ?{NUMBER}| ?[2-9两二三四五六七八九十]| ?[0-9]{{2}}) ?(?:天|个?{WEEK}))"),
    ]
    .join("|");
    pattern(&format!(
        "每隔? ?(?<count>{NUMBER}|半)? ?个?(?<unit>分钟|小时|钟头|刻钟)\
         |(?:北京时间)?(?<days>{days})(?:的?(?:北京时间)? ?(?<times>{time}(?:[和、] ?{time})*)|(?<part>{PART}))?"
    ))
});

pub(super) fn schedules(text: &str) -> impl Iterator<Item = Sighted> {
    SCHEDULE.captures_iter(text).filter_map(move |parts| {
        let span = parts.get(0)?.range();
        let is_about_data = is_about_data(&parts, &text[..span.start], &text[span.end..]);
        (!is_about_data).then(|| (span, schedule(&parts)))
    })
}

fn schedule(parts: &Captures) -> Option<Trigger> {
    if parts.name("skipping").is_some() {
        return None;
    }
    let (clock, days) = match parts.name("days") {
        None => (gap(parts)?, "* * *".to_owned()),
        Some(words) => {
            let said = parts.name("times").map_or("", |times| times.as_str());
            let part = day_part(&parts[0]);
            (times::at(&times_in(said, part)?, part)?, days(words.as_str()))
        }
    };
    times::schedule(&clock, &days, parts[0].contains("北京时间").then_some("Asia/Shanghai"))
}

/// "每个月的销售额" and "按每天汇总" say nothing of when to run.
fn is_about_data(parts: &Captures, before: &str, after: &str) -> bool {
    static OBJECT_OF: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            "(?:按照?|统计|计算|汇总|算出?|求出?|列出|找出|筛选出?|保留|去掉|对比|[把将上下本这])$",
        )
    });
    static DOING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:\s*$|[，,。；：！]|一次|都|就|自动|定时|[把将给帮从去]|运行|执行|备份|发|整理|检查|清|下载|抓取|获取|同步|提醒|通知|生成|汇总|合并|压缩|删除)",
        )
    });
    if after.starts_with('的') || OBJECT_OF.is_match(before) {
        return true;
    }
    let has_time = parts.name("times").or(parts.name("part")).is_some();
    let is_exact =
        parts[0].contains(|c: char| c.is_ascii_digit() || "一二两三四五六十半晚早".contains(c));
    !has_time && !(parts[0].contains(['每', '天']) && (is_exact || DOING.is_match(after)))
}

fn gap(parts: &Captures) -> Option<String> {
    let unit = match &parts["unit"] {
        "分钟" => 1,
        "刻钟" => 15,
        _ => 60,
    };
    times::every(match parts.name("count").map(|count| count.as_str()) {
        None => unit,
        Some("半") => unit / 2,
        Some(count) => number(count)? * unit,
    })
}

/// The day, month and weekday fields.
fn days(words: &str) -> String {
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(NUMBER));
    if words.contains('月') {
        let dates = times::list(DATE.find_iter(words).filter_map(|date| number(date.as_str())));
        return match words.contains(['最', '底', '末']) {
            true => "L * *".to_owned(),
            false if dates.is_empty() => "1 * *".to_owned(),
            false => format!("{dates} * *"),
        };
    }
    if words.contains("工作日") {
        return times::weekdays(&[1, 5], true);
    } else if words.contains("周末") {
        return times::weekdays(&[6, 7], false);
    } else if !words.contains(['周', '期', '拜']) {
        return "* * *".to_owned();
    }
    let day = |c: char| if "日天".contains(c) { Some(7) } else { number(&c.to_string()) };
    let named: Vec<u32> = words.trim_end_matches("每天").chars().filter_map(day).collect();
    times::weekdays(if named.is_empty() { &[1] } else { &named }, words.contains(['到', '至']))
}

fn day_part(words: &str) -> Option<DayPart> {
    let parts = [
        ("晨", DayPart::Morning),
        ("早", DayPart::Morning),
        ("上午", DayPart::Morning),
        ("中午", DayPart::Noon),
        ("下午", DayPart::Afternoon),
        ("傍晚", DayPart::Evening),
        ("晚", DayPart::Night),
        ("夜", DayPart::Night),
    ];
    parts.into_iter().find(|(word, _)| words.contains(word)).map(|(_, part)| part)
}

/// `None` if one of them is on no clock.
fn times_in(words: &str, part: Option<DayPart>) -> Option<Vec<Time>> {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!("({NUMBER}) ?[:：点时] ?(半|[一三]刻|{NUMBER})?")));
    let time = |words: &str| {
        let parts = TIME.captures(words)?;
        let minute = match parts.get(2).map(|minute| minute.as_str()) {
            None => 0,
            Some("一刻") => 15,
            Some("半") => 30,
            Some("三刻") => 45,
            Some(minute) => number(minute)?,
        };
        times::time(number(&parts[1])?, minute, day_part(words).or(part))
    };
    words.split(['和', '、']).filter(|words| !words.is_empty()).map(time).collect()
}

/// In digits, or in characters up to 九十九.
fn number(text: &str) -> Option<u32> {
    let digit = |text: &str| {
        let text = text.trim_start_matches('零').replace('两', "二");
        let digits = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
        (0_u32..).zip(digits).find(|(_, digit)| *digit == text).map(|(value, _)| value)
    };
    text.parse().ok().or_else(|| match text.split_once('十') {
        Some((tens, ones)) => Some(digit(tens)?.max(1) * 10 + digit(ones)?),
        None => digit(text),
    })
}
