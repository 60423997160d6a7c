//! Keeps a long conversation short for the model. The session itself keeps every word.

use std::collections::HashSet;

use serde_json::{Value as Json, json};
use tenon_agent::sentences;

use crate::literals::{mentions, numbers, quoted};
use crate::stages::pieces;
use crate::{Brief, Output, Session, Stage};

/// Of the messages after the request.
const THRESHOLD_CHARS: usize = 3_000;
const KEPT_WHOLE: usize = 3;

/// Past the threshold, an older message keeps only the sentences that the workflow rests on. Until
/// steps have been chosen for it, those are all that have a value.
pub(crate) fn condense(brief: &mut Brief, session: &Session) {
    let later = || brief.clarifications.iter().chain(&brief.adjustments);
    if later().map(|message| message.chars().count()).sum::<usize>() <= THRESHOLD_CHARS {
        return;
    }
    let (older, settled) = (later().count().saturating_sub(KEPT_WHOLE), session.settled_messages());
    let used = Used::by(session);
    let messages = brief.clarifications.iter_mut().chain(&mut brief.adjustments);
    let messages: Vec<&mut String> = messages.take(older).collect();
    // From the newest back, so that what was said twice stays where it outranks the most.
    let mut seen = HashSet::new();
    for (place, message) in messages.into_iter().enumerate().rev() {
        let mut kept = sentences(message);
        kept.retain(|it| used.is_in(it) || (place >= settled && has_value(it)));
        kept.retain(|it| seen.insert((*it).to_owned()));
        *message = kept.join("\n");
    }
    brief.clarifications.retain(|message| !message.is_empty());
    brief.adjustments.retain(|message| !message.is_empty());
}

fn has_value(sentence: &str) -> bool {
    let is_path = |word: &str| word.trim_end_matches('.').contains(['/', '\\', '.']);
    !numbers(sentence).is_empty()
        || quoted(sentence).next().is_some()
        || sentence.split_whitespace().any(is_path)
}

/// The values and quotations in the stages' results, and in those of a revision's original.
#[derive(Default)]
struct Used {
    texts: HashSet<String>,
    numbers: Vec<f64>,
}

impl Used {
    fn by(session: &Session) -> Self {
        let original = Stage::ALL.into_iter().filter_map(|stage| session.original_record(stage));
        let mut used = Self::default();
        for record in session.stages().iter().chain(original) {
            match &record.output {
                Output::Requirement(wanted) => {
                    let words = wanted.actions.iter().flat_map(|action| pieces(&action.words));
                    let paths = wanted.objects.iter().filter_map(|thing| thing.path.as_deref());
                    used.texts.extend(words.flat_map(sentences).chain(paths).map(str::to_owned));
                    used.add(&json!(wanted.trigger));
                }
                Output::Selection(selection) => used.add(&json!(selection)),
                Output::Skeleton(_) | Output::Obstacle(_) => {}
            }
        }
        used
    }

    fn add(&mut self, value: &Json) {
        match value {
            Json::Number(number) => self.numbers.extend(number.as_f64()),
            Json::String(text) => {
                // A formula has its values inside.
                self.numbers.extend(numbers(text).iter().filter_map(Json::as_f64));
                self.texts.extend(quoted(text).map(|quote| quote.as_str().to_owned()));
                self.texts.insert(text.clone());
            }
            Json::Array(items) => items.iter().for_each(|item| self.add(item)),
            Json::Object(entries) => entries.values().for_each(|entry| self.add(entry)),
            Json::Null | Json::Bool(_) => {}
        }
    }

    fn is_in(&self, sentence: &str) -> bool {
        numbers(sentence).iter().filter_map(Json::as_f64).any(|it| self.numbers.contains(&it))
            || self.texts.iter().any(|text| mentions(sentence, text))
    }
}
