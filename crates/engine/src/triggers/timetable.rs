use croner::Cron;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tenon_workflow::{Problem, Schedule};

/// A clock that goes back further than this was wrong before, and is not merely being adjusted.
const LONGEST_ADJUSTMENT: SignedDuration = SignedDuration::from_hours(24);

/// A schedule's times. A time of day that the clocks skip comes right after the gap, and one that
/// they repeat comes once.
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

    /// Whether a time has come since `served`, which then moves up to `now`. So however many were
    /// missed, they are caught up on once.
    pub fn take_due(&self, served: &mut Timestamp, now: Timestamp) -> bool {
        let is_due = self.next_after(*served).is_some_and(|next| next <= now);
        if is_due || served.duration_since(now) > LONGEST_ADJUSTMENT {
            *served = now;
        }
        is_due
    }
}
