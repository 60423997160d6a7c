//! What the user has told Tenon to remember, and how it comes to bear on a request.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::LazyLock;

use async_trait::async_trait;
use regex::Regex;
use tenon_agent::{ContextNote, ContextProvider, NotesHeading};

use crate::BuildError;
use crate::literals::regex;
use crate::search::terms;
use crate::stages::fold;

pub const MAX_FACTS: u32 = 200;
pub const MAX_FACT_CHARS: usize = 300;

/// Words that a fact and a request can share by chance.
static COMMON: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)\b(?:i|we|our|you|am|are|was|has|have|do|not|no|all|each|every|always|never|should|must|want|like|prefer|use|make|files?|folders?|\d+)\b|我们?|[的是在都要把和]|文件夹?|一[个般律]|所有|总是|喜欢",
    )
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fact {
    /// In the user's own words.
    pub text: String,
    pub place: Option<RememberedPlace>,
}

/// Where something of the user's is, such as their "invoices".
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RememberedPlace {
    pub subject: String,
    pub path: String,
}

/// Keeps facts from one conversation to the next.
#[async_trait]
pub trait Memory: Send + Sync {
    /// The newest first, with paths that hold in this conversation's folder.
    fn facts(&self) -> Vec<Fact>;

    /// Keeps `fact` in place of any on its topic.
    async fn remember(&self, fact: &Fact) -> Result<(), BuildError>;
}

impl Fact {
    /// Two facts on one topic can't both be kept.
    pub fn topic(&self) -> String {
        match &self.place {
            Some(place) => format!("place:{}", fold(&place.subject)),
            None => format!("text:{}", fold(&self.text)),
        }
    }

    pub(crate) fn check(&self) -> Result<(), BuildError> {
        match self.text.chars().count() {
            characters @ 0 => Err(BuildError::BadFact { characters }),
            characters if characters > MAX_FACT_CHARS => Err(BuildError::BadFact { characters }),
            _ => Ok(()),
        }
    }

    /// How many telling words it shares with `said`. A place needs all of its subject.
    fn bearing(&self, said: &HashSet<String>) -> usize {
        let own: HashSet<String> = match &self.place {
            Some(place) => terms(&place.subject).into_iter().collect(),
            None => terms(&COMMON.replace_all(&self.text, " ")).into_iter().collect(),
        };
        let shared = own.intersection(said).count();
        if self.place.is_some() && shared < own.len() { 0 } else { shared }
    }

    fn note(&self) -> ContextNote {
        let text = match self.place.as_ref().filter(|place| !self.text.contains(&place.path)) {
            Some(place) => format!("{} ({})", self.text, place.path),
            None => self.text.clone(),
        };
        ContextNote { title: self.text.clone(), text }
    }
}

pub(crate) struct Facts(pub Vec<Fact>);

impl ContextProvider for Facts {
    fn heading(&self) -> NotesHeading {
        let guidance = "The user said these earlier. Use one only to fill in what their messages \
                        leave open. They ask for no action.";
        NotesHeading { name: "facts", guidance, max_notes: 5 }
    }

    fn provide(&self, messages: &[&str]) -> Vec<ContextNote> {
        let said = messages.iter().flat_map(|message| terms(message)).collect();
        let mut ranked: Vec<_> = self.0.iter().map(|fact| (fact.bearing(&said), fact)).collect();
        ranked.retain(|(bearing, _)| *bearing > 0);
        ranked.sort_by_key(|(bearing, _)| Reverse(*bearing));
        ranked.into_iter().map(|(_, fact)| fact.note()).collect()
    }
}
