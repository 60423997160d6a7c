//! Background notes that are added to an agent's prompt when they are relevant to its task.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use ts_rs::TS;

/// A source of notes. It selects them without calling a model.
pub trait ContextProvider: Send + Sync {
    fn heading(&self) -> NotesHeading;

    /// The notes that are relevant to the user's `messages`, the best first.
    fn provide(&self, messages: &[&str]) -> Vec<ContextNote>;
}

/// How a provider's notes are introduced in the prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NotesHeading {
    pub name: &'static str,
    /// Tells the model how to use the notes. It is sent only if there are any.
    pub guidance: &'static str,
    pub max_notes: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ContextNote {
    /// The name that the user sees.
    pub title: String,
    pub text: String,
}

/// A note that a model was given, for showing to the user.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ContextCitation {
    pub provider: String,
    pub title: String,
}

/// The notes of all providers that have any.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ContextNotes(Vec<(NotesHeading, Vec<ContextNote>)>);

impl ContextNotes {
    pub fn gather<'a>(
        providers: impl IntoIterator<Item = &'a dyn ContextProvider>,
        messages: &[&str],
    ) -> Self {
        let section = |provider: &dyn ContextProvider| {
            let (heading, mut notes) = (provider.heading(), provider.provide(messages));
            notes.truncate(heading.max_notes);
            (!notes.is_empty()).then_some((heading, notes))
        };
        Self(providers.into_iter().filter_map(section).collect())
    }

    pub fn contains(&self, part: &str) -> bool {
        self.0.iter().flat_map(|(_, notes)| notes).any(|note| note.text.contains(part))
    }

    pub fn citations(&self) -> Vec<ContextCitation> {
        let cited = self.0.iter().flat_map(|(heading, notes)| {
            let provider = heading.name;
            notes.iter().map(move |it| ContextCitation {
                provider: provider.into(),
                title: it.title.clone(),
            })
        });
        cited.collect()
    }

    /// For a model: an object with a key for each provider that has notes.
    pub fn to_json(&self) -> Json {
        let sections = self.0.iter().map(|(heading, notes)| {
            let notes: Vec<&str> = notes.iter().map(|note| note.text.as_str()).collect();
            (heading.name.to_owned(), json!({ "guidance": heading.guidance, "notes": notes }))
        });
        Json::Object(sections.collect::<Map<_, _>>())
    }
}
