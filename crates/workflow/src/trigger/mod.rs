//! What starts a workflow automatically. Whether it is armed, and a webhook's token, are stored
//! elsewhere.

mod mail;
mod new_file;
mod words;

use std::path::{Component, Path};

use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Year};
use jiff::civil::date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use tenon_messages::msg;
use ts_rs::TS;

pub use self::mail::{NEW_MAIL, WatchedMailbox};
use crate::problem::suggest;
use crate::{Catalog, Choice, Code, Field, Label, Problem, START, Shape, Type};

/// The input that a watched folder fills with the file that arrived.
pub const NEW_FILE: &str = "new_file";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Trigger {
    Schedule(Schedule),
    Folder(WatchedFolder),
    Mail(WatchedMailbox),
    /// A call from a program on this computer, whose JSON body gives the inputs.
    Webhook {},
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    /// Minute, hour, day, month and weekday. A sixth field in front is the second.
    pub cron: String,
    /// Such as `Asia/Shanghai`. Without one, the computer's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub time_zone: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct WatchedFolder {
    pub folder: String,
    /// One of the kinds of the node that lists files, such as `pdf`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub file_kind: Option<String>,
    /// An extension, or a name with wildcards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub pattern: Option<String>,
}

impl Trigger {
    pub(crate) fn check(&self, inputs: &[Field], catalog: &dyn Catalog) -> Result<(), Problem> {
        match self {
            Self::Schedule(schedule) => schedule.read().map(drop),
            Self::Folder(watched) => watched.check(inputs, catalog),
            Self::Mail(_) | Self::Webhook {} => Ok(()),
        }
    }
}

impl Schedule {
    pub fn read(&self) -> Result<(Cron, TimeZone), Problem> {
        let cron = self.pattern()?;
        // The calendar repeats, so any start date will do for this check.
        if cron.find_next_occurrence(&date(2000, 1, 1).at(0, 0, 0, 0), true).is_err() {
            let message = msg!("trigger.day_never_comes", cron = self.cron);
            return Err(refusal(message, msg!("trigger.check_day_month")));
        }
        let zone = match &self.time_zone {
            None => TimeZone::system(),
            Some(name) => TimeZone::get(name).map_err(|_| {
                let hint = msg!("trigger.time_zone_format");
                refusal(msg!("trigger.no_time_zone", name), hint)
            })?,
        };
        Ok((cron, zone))
    }

    fn pattern(&self) -> Result<Cron, Problem> {
        const LONGEST: usize = 500;
        if self.cron.len() > LONGEST {
            return Err(refusal(
                msg!("trigger.schedule_too_long", limit = LONGEST),
                msg!("trigger.schedule_format"),
            ));
        }
        // Treats a list such as "2:30 and 14:30" as fixed times too, which matters when the clocks
        // change.
        let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard);
        parser.year(Year::Disallowed).build().parse(&self.cron).map_err(|why| {
            let why = why.to_string();
            let why = why.trim_end_matches('.');
            refusal(
                msg!("trigger.bad_schedule", cron = self.cron, why),
                msg!("trigger.schedule_format"),
            )
        })
    }
}

impl WatchedFolder {
    /// Whether `path` is this folder, however its slashes and dots are written.
    pub fn is(&self, path: &str) -> bool {
        let parts = |path| Path::new(path).components().filter(|part| *part != Component::CurDir);
        parts(path).eq(parts(self.folder.as_str()))
    }

    fn check(&self, inputs: &[Field], catalog: &dyn Catalog) -> Result<(), Problem> {
        if self.folder.trim().is_empty() {
            let hint = msg!("trigger.name_a_folder");
            return Err(refusal(msg!("trigger.no_folder_named"), hint));
        }
        let known: Vec<&str> = file_kinds(catalog).iter().map(|it| it.value.as_str()).collect();
        if let Some(kind) = self.file_kind.as_deref().filter(|kind| !known.contains(kind)) {
            let message = msg!("trigger.unknown_file_kind", kind);
            return Err(refusal(message, suggest(kind, &known)));
        }
        if inputs.iter().any(|input| input.name == NEW_FILE && input.ty() != Type::Path) {
            let message = msg!("trigger.new_file_input_no_file", new_file = NEW_FILE);
            return Err(refusal(message, msg!("trigger.make_it_a_file")));
        }
        Ok(())
    }
}

/// The kinds of file that the listing node can filter by.
pub fn file_kinds(catalog: &dyn Catalog) -> &[Choice] {
    let is_type = |option: &Choice| Type::HANDLES.iter().any(|ty| ty.to_string() == option.value);
    let mut inputs = catalog.lister().into_iter().flat_map(|lister| &lister.inputs);
    let kinds = inputs.find_map(|field| match &field.shape {
        Shape::Choice { options } if options.iter().any(is_type) => Some(options.as_slice()),
        _ => None,
    });
    kinds.unwrap_or_default()
}

fn refusal(message: Label, hint: Label) -> Problem {
    Problem::new(Code::BadValue, message, hint).at(START).in_field("trigger")
}
