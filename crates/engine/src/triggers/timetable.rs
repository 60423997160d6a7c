use croner::Cron;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tenon_workflow::{Problem, Schedule};

/// A clock that goes back by more than this is assumed to have been wrong, and the schedule
/// restarts from the new time.
const LONGEST_ADJUSTMENT: SignedDuration = SignedDuration::from_hours(24);

/// A schedule's times. When daylight saving skips a time, it fires right after the gap. When it
/// repeats one, it fires once.
#[derive(Debug, Clone)]
pub struct Timetable {
    cron: Cron,
    zone: TimeZone,
}

impl Timetable {
    pub fn new(schedule: &Schedule) -> Result<Self, Problem> {
        schedule.read().map(|(cron, zone)| Self { cron, zone })
    }

    pub fn next_after(&self, time: Timestamp) -> Option<Timestamp> {
        let whole_second = Timestamp::from_second(time.as_second()).ok()?;
        let start = whole_second.to_zoned_datetime(self.zone.clone());
        self.cron.find_next_occurrence(&start, false).ok().map(|next| next.timestamp())
    }

    /// Whether a scheduled time lies between `served` and `now`. If so, `served` becomes `now`, so
    /// any number of missed times cause one run.
    pub fn take_due(&self, served: &mut Timestamp, now: Timestamp) -> bool {
        let is_due = self.next_after(*served).is_some_and(|next| next <= now);
        if is_due || served.duration_since(now) > LONGEST_ADJUSTMENT {
            *served = now;
        }
        is_due
    }
}
