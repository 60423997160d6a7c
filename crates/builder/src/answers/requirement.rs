//! A requirement as lines of `key: value`.

use serde_json::json;
use tenon_workflow::{
    Catalog, Language, START, Schedule, Trigger, WatchedFolder, WatchedMailbox, Workflow,
    file_kinds, validate,
};

use super::{one_line, unfenced};
use crate::stages::{MAX_ACTIONS, capitalized};
use crate::{Action, Requirement, Thing, ThingRole, Trait};

/// Stands for the words of a trigger that an earlier message set.
pub const AS_BEFORE: &str = "as before";
/// Stands for the cron of times that cron can't say.
pub const NO_CRON: &str = "none";

pub fn read(answer: &str, catalog: &dyn Catalog) -> Result<Requirement, String> {
    let mut wanted = Requirement::default();
    for line in unfenced(answer).lines().map(str::trim).filter(|line| !line.is_empty()) {
        let wrong = || format!("\"{line}\" is none of the lines that a requirement has");
        if let Some(item) = line.strip_prefix("- ") {
            add(&mut wanted.actions, action(item).ok_or_else(wrong)?);
            continue;
        }
        let (key, value) = line.split_once(':').ok_or_else(wrong)?;
        let value = value.trim();
        let fields: Vec<&str> = value.split('|').map(str::trim).collect();
        let thing = |role| Thing { name: value.to_owned(), role, path: Some(value.to_owned()) };
        match key {
            "title" => value.clone_into(&mut wanted.title),
            "from" => add(&mut wanted.objects, thing(ThingRole::Source)),
            "to" => add(&mut wanted.objects, thing(ThingRole::Target)),
            "note" => add(&mut wanted.remarks, value.to_owned()),
            "traits" => {
                let named = value.split(',').map(|name| serde_json::from_value(json!(name.trim())));
                named.flatten().for_each(|it| add(&mut wanted.traits, it));
            }
            _ => {
                match trigger(key, &fields, catalog).ok_or_else(wrong)? {
                    Trigger::Schedule(Schedule { cron, .. }) if !is_regular(&cron) => {
                        wanted.impossible_schedule = Some(fields[0].to_owned());
                    }
                    trigger => wanted.trigger = Some(trigger),
                }
                wanted.remarks.extend((fields[0] != AS_BEFORE).then(|| fields[0].to_owned()));
            }
        }
    }
    if !(1..=MAX_ACTIONS).contains(&wanted.actions.len()) {
        return Err(format!("it needs 1 to {MAX_ACTIONS} actions, or `ask:` or `decline:`"));
    }
    wanted.number_actions();
    wanted.traits.retain(|it| *it != Trait::Triggered);
    wanted.traits.extend(wanted.trigger.as_ref().map(|_| Trait::Triggered));

    let triggered = Workflow { trigger: wanted.trigger.clone(), ..Workflow::default() };
    let mut problems = validate(&triggered, catalog).err().into_iter().flat_map(|it| it.0);
    match problems.find(|problem| problem.step.as_deref() == Some(START)) {
        Some(problem) => Err(problem.to_string()),
        None => Ok(wanted),
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// `VERB: WORDS`, or with a Chinese name, `VERB (NAME): WORDS`.
fn action(item: &str) -> Option<Action> {
    let (head, words) = item.split_once([':', '：'])?;
    let head = head.trim();
    let named = head.strip_suffix([')', '）']).and_then(|it| it.split_once(['(', '（']));
    let (verb, name) = match named.filter(|(_, name)| name.contains(Language::is_han)) {
        Some((verb, name)) => (verb.trim(), name.trim().to_owned()),
        None => (head, capitalized(head)),
    };
    let (verb, words) = (verb.to_owned(), words.trim().to_owned());
    (!verb.is_empty()).then_some(Action { id: String::new(), verb, name, words })
}

fn trigger(key: &str, fields: &[&str], catalog: &dyn Catalog) -> Option<Trigger> {
    let field =
        |place: usize| fields.get(place).filter(|it| !it.is_empty()).map(|&it| it.to_owned());
    Some(match key {
        "schedule" => Trigger::Schedule(Schedule { cron: field(1)?, time_zone: field(2) }),
        "watch" => {
            let is_kind = |name: &String| file_kinds(catalog).iter().any(|it| it.value == *name);
            let filters = || [field(2), field(3)].into_iter().flatten();
            let (file_kind, pattern) = (filters().find(is_kind), filters().find(|it| !is_kind(it)));
            Trigger::Folder(WatchedFolder { folder: field(1)?, file_kind, pattern })
        }
        "mail" => Trigger::Mail(WatchedMailbox::default()),
        "webhook" => Trigger::Webhook {},
        _ => return None,
    })
}

/// Cron takes `*/45` for minutes, and then fires at 0 and 45 past every hour.
fn is_regular(cron: &str) -> bool {
    const PERIODS: [u32; 5] = [12, 1, 24, 60, 60];
    let divides = |(field, period): (&str, u32)| {
        let step = field.strip_prefix("*/").and_then(|step| step.parse::<u32>().ok());
        step.is_none_or(|step| period.is_multiple_of(step))
    };
    cron != NO_CRON && cron.split_whitespace().rev().skip(1).zip(PERIODS).all(divides)
}

/// An action that was made by hand has no words, so its name stands in for them.
pub fn words_of(action: &Action) -> String {
    one_line(if action.words.is_empty() { &action.name } else { &action.words })
}

pub fn write(wanted: &Requirement) -> String {
    let mut lines = vec![format!("title: {}", one_line(&wanted.title))];
    lines.extend(wanted.paths(ThingRole::Source).map(|path| format!("from: {path}")));
    lines.extend(wanted.paths(ThingRole::Target).map(|path| format!("to: {path}")));
    for action in &wanted.actions {
        let name = action.name.contains(Language::is_han).then(|| format!(" ({})", action.name));
        let name = name.unwrap_or_default().replace([':', '：'], " ");
        lines.push(format!("- {}{name}: {}", action.verb, words_of(action)));
    }
    lines.extend(wanted.trigger.iter().map(|trigger| {
        let (key, fields) = match trigger {
            Trigger::Schedule(it) => ("schedule", vec![Some(&it.cron), it.time_zone.as_ref()]),
            Trigger::Folder(it) => {
                ("watch", vec![Some(&it.folder), it.file_kind.as_ref(), it.pattern.as_ref()])
            }
            Trigger::Mail(_) => ("mail", Vec::new()),
            Trigger::Webhook {} => ("webhook", Vec::new()),
        };
        let fields: String = fields.into_iter().flatten().map(|it| format!(" | {it}")).collect();
        format!("{key}: {AS_BEFORE}{fields}")
    }));
    lines.join("\n")
}
