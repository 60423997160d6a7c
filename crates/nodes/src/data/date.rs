//! Dates are as a wall clock shows them, without a time zone. Only `date.now` looks at one.

use jiff::civil::{DateTime, Time};
use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use serde_json::json;
use tenon_engine::{
    About, Context, DateOrder, Fault, Node, Registry, choices, excerpt, fault, fields,
};
use tenon_messages::msg;

use crate::date_pattern::translate;
use crate::help::Help;
use crate::table::spelling::{Moment, Spelled};
use crate::text::Text;

const FORMAT_HELP: Help = (
    "Such as YYYY-MM-DD HH:mm:ss or D MMMM YYYY (dddd is the weekday; other letters go in [brackets]), or strftime's %Y-%m-%d.",
    "例如 YYYY年M月D日 或 YYYY-MM-DD HH:mm:ss。dddd 是英文的星期几，其他字母要放在 [方括号] 里。也可以写成 %Y-%m-%d。",
);

fields! {
    pub struct Now {
        time_zone: Option<String> => ("Time zone", "时区")
            .help((
                "Such as Asia/Shanghai. This computer's if not given.",
                "例如 Asia/Shanghai（北京时间）。不填，就用这台电脑的时区。",
            )),
    }

    pub struct Present {
        date: DateTime => ("Date and time", "日期和时间"),
        today: DateTime => ("Date", "日期"),
        utc_offset: f64 => ("Hours ahead of UTC", "与 UTC 的时差（小时）"),
    }

    pub struct Parse {
        text: String => ("Text", "文本"),
        date_order: Option<DateOrder> => ("Day and month", "日月顺序")
            .help(("Decides 01/02/2024.", "决定 01/02/2024 是 1 月 2 日还是 2 月 1 日。")),
        format: Option<String> => ("Format", "格式")
            .help((
                "Only for an unusual spelling, such as YYYYMMDD.",
                "只有日期写法少见时才需要填，例如 YYYYMMDD。",
            )),
    }

    pub struct Format {
        date: DateTime => ("Date", "日期"),
        format: String => ("Format", "格式").help(FORMAT_HELP).default("YYYY-MM-DD"),
    }

    pub struct Add {
        date: DateTime => ("Date", "日期"),
        amount: i64 => ("Amount", "数量").help(("Negative to go back.", "填负数表示往前推。")),
        unit: Unit => ("Unit", "单位").default("days"),
    }

    pub struct Dated {
        date: DateTime => ("Date", "日期"),
    }

    pub struct Difference {
        date: DateTime => ("From", "起始日期"),
        to: DateTime => ("To", "结束日期"),
        unit: Unit => ("Unit", "单位").default("days"),
    }

    pub struct Elapsed {
        number: i64 => ("Whole units", "相差的整数")
            .help(("Negative if the second date is earlier.", "第二个日期更早时，结果是负数。")),
    }
}

choices! {
    pub enum Unit {
        Years = ("years", "Years", "年"),
        Months = ("months", "Months", "月"),
        Weeks = ("weeks", "Weeks", "周"),
        Days = ("days", "Days", "天"),
        Hours = ("hours", "Hours", "小时"),
        Minutes = ("minutes", "Minutes", "分钟"),
        Seconds = ("seconds", "Seconds", "秒"),
    }
}

pub fn register(registry: &mut Registry) {
    registry.add::<Now>();
    registry.add::<Parse>();
    registry.add::<Format>();
    registry.add::<Add>();
    registry.add::<Difference>();
}

impl Node for Now {
    type Output = Present;

    fn about() -> About {
        About::new("date.now", "Current date and time", "当前日期和时间")
            .description(
                "Gives the date and time at which the step runs.",
                "给出运行这一步时的日期和时间。",
            )
            .keywords(
                "today, now, current time, timestamp, clock, right now, present moment",
                "今天, 现在, 当前时间, 时间戳, 此刻, 今日, 当天, 几点",
            )
            .example(
                ("the time in Asia/Shanghai", "Asia/Shanghai 现在的时间"),
                json!({ "time_zone": "Asia/Shanghai" }),
                json!({ "utc_offset": 8 }),
            )
            .example(
                ("today's date in UTC", "UTC 的今天"),
                json!({ "time_zone": "UTC" }),
                json!({ "utc_offset": 0 }),
            )
    }

    fn run(self, _: &Context) -> Result<Present, Fault> {
        let zone = match &self.time_zone {
            None => TimeZone::system(),
            Some(name) => {
                TimeZone::get(name.trim()).map_err(|_| fault!("date.unknown_zone", name))?
            }
        };
        let now = ZonedDateTime::new(Timestamp::now(), zone);
        Ok(Present {
            date: now.date().at(now.hour(), now.minute(), now.second(), 0),
            today: now.date().to_datetime(Time::midnight()),
            utc_offset: f64::from(now.offset().seconds()) / 3600.0,
        })
    }
}

impl Node for Parse {
    type Output = Dated;

    fn about() -> About {
        About::new("date.parse", "Read a date", "文本转日期")
            .description("Reads a date in any usual spelling. A time stays as written, without its time zone.", "识别常见写法的日期；时间保持原样，不换算时区。")
            .keywords(
                "text to date, recognize, convert, normalize date, interpret, written date",
                "转日期, 识别日期, 解析日期, 统一日期, 日期字符串",
            )
            .example(("read it as a date", "把它识别为日期"), json!({ "text": "2024年3月5日" }), json!({ "date": "2024-03-05" }))
            .example(
                ("read the date, which has the day first", "识别日期，日在月前"),
                json!({ "text": "01/02/2024", "date_order": "day_first" }),
                json!({ "date": "2024-02-01" }),
            )
            .example(
                ("the date is written as YYYYMMDD", "日期的写法是 YYYYMMDD"),
                json!({ "text": "20240305", "format": "YYYYMMDD" }),
                json!({ "date": "2024-03-05" }),
            )
    }

    fn run(self, context: &Context) -> Result<Dated, Fault> {
        let text = self.text.trim();
        let invalid = || fault!("date.invalid", text = excerpt(text));
        if let Some(format) = &self.format {
            let date = strtime::parse(translate(format).strftime, text)
                .and_then(|parts| parts.to_datetime());
            return Ok(Dated { date: date.map_err(|_| invalid())? });
        }
        let readings =
            Moment::READINGS.map(|it| Moment::parse(text, self.date_order.unwrap_or(it)));
        if readings.iter().flatten().any(Moment::has_offset) {
            context.note("date.zone_left_out", msg!("date.zone_left_out"));
        }
        match readings.map(|moment| Some(moment?.civil)) {
            [Some(a), Some(b)] if a != b => {
                Err(fault!("date.ambiguous", text, doubt = Moment::doubt()))
            }
            [a, b] => Ok(Dated { date: a.or(b).ok_or_else(invalid)? }),
        }
    }
}

impl Node for Format {
    type Output = Text;

    fn about() -> About {
        About::new("date.format", "Format a date", "格式化日期")
            .description("Writes a date as text in a chosen format.", "按指定格式把日期写成文本。")
            .keywords(
                "date to text, date stamp, weekday, month name, year, yyyy, day of the week, \
                 spell out",
                "日期格式, 年月日, 星期, 日期转文本, 周几, 日期写法",
            )
            .example(
                ("write it as DD.MM.YYYY", "写成 DD.MM.YYYY"),
                json!({ "date": "2024-03-05", "format": "DD.MM.YYYY" }),
                json!({ "text": "05.03.2024" }),
            )
            .example(
                ("show it in the form dddd HH:mm", "按 dddd HH:mm 显示"),
                json!({ "date": "2024-03-05 14:30", "format": "dddd HH:mm" }),
                json!({ "text": "Tuesday 14:30" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let text = strtime::format(translate(&self.format).strftime, self.date)
            .map_err(|error| fault!("date.bad_format", error))?;
        Ok(Text { text })
    }
}

impl Node for Add {
    type Output = Dated;

    fn about() -> About {
        About::new("date.add", "Add to a date", "日期加减")
            .description(
                "Moves a date forward or back. A day that the month lacks becomes its last.",
                "把日期往后或往前推；当月没有那一天时取月末。",
            )
            .keywords(
                "days later, ago, deadline, due date, subtract, shift, next week, postpone, \
                 expiry, from now",
                "几天后, 几天前, 到期日, 推迟, 提前, 往后推, 顺延",
            )
            .example(
                ("10 days later", "10 天之后"),
                json!({ "date": "2024-12-25", "amount": 10 }),
                json!({ "date": "2025-01-04" }),
            )
            .example(
                ("put it off by 1 month", "推迟 1 个月"),
                json!({ "date": "2024-01-31", "amount": 1, "unit": "months" }),
                json!({ "date": "2024-02-29" }),
            )
    }

    fn run(self, _: &Context) -> Result<Dated, Fault> {
        let date =
            self.unit.add(self.date, self.amount).map_err(|_| fault!("date.out_of_range"))?;
        Ok(Dated { date })
    }
}

impl Node for Difference {
    type Output = Elapsed;

    fn about() -> About {
        About::new("date.difference", "Time between dates", "日期间隔")
            .description(
                "Counts the whole days, months or other units from one date to another.",
                "计算两个日期之间相差的整天数、整月数等。",
            )
            .keywords(
                "days between, how long, until, since, age, duration, elapsed, countdown, \
                 overdue, how old, days left",
                "相差几天, 间隔, 距离, 年龄, 时长, 相隔, 倒计时, 过了多久, 还剩, 天数, 工龄",
            )
            .example(
                ("how many days until 2024-03-01?", "到 2024-03-01 还有几天？"),
                json!({ "date": "2024-02-20", "to": "2024-03-01" }),
                json!({ "number": 10 }),
            )
            .example(
                ("the age in years on 2024-06-01", "到 2024-06-01 是几周岁"),
                json!({ "date": "1990-06-02", "to": "2024-06-01", "unit": "years" }),
                json!({ "number": 33 }),
            )
    }

    fn run(self, _: &Context) -> Result<Elapsed, Fault> {
        let (from, to) = (self.date.min(self.to), self.date.max(self.to));
        let seconds = from.duration_until(to).as_secs();
        // A month has passed when adding one gets no further than `to`, so that the two steps agree.
        let months = i64::from(to.year() - from.year()) * 12 + i64::from(to.month() - from.month());
        let months = months - i64::from(Unit::Months.add(from, months).is_ok_and(|date| date > to));
        let number = match self.unit {
            Unit::Years => months / 12,
            Unit::Months => months,
            Unit::Weeks => seconds / (7 * 24 * 3600),
            Unit::Days => seconds / (24 * 3600),
            Unit::Hours => seconds / 3600,
            Unit::Minutes => seconds / 60,
            Unit::Seconds => seconds,
        };
        Ok(Elapsed { number: if self.to < self.date { -number } else { number } })
    }
}

impl Unit {
    fn add(self, date: DateTime, amount: i64) -> Result<DateTime, jiff::Error> {
        let span = Span::new();
        date.checked_add(match self {
            Self::Years => span.try_years(amount),
            Self::Months => span.try_months(amount),
            Self::Weeks => span.try_weeks(amount),
            Self::Days => span.try_days(amount),
            Self::Hours => span.try_hours(amount),
            Self::Minutes => span.try_minutes(amount),
            Self::Seconds => span.try_seconds(amount),
        }?)
    }
}
