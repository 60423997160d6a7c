//! What the user has told Tenon to remember, and how it comes to bear on a request.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use async_trait::async_trait;
use regex::Regex;
use tenon_agent::{ContextProvider, Heading, Note};

use crate::literals::{Literals, places_of, quoted, regex};
use crate::search::terms;
use crate::stages::fold;
use crate::{BuildError, Workspace};

pub const MAX_FACTS: u32 = 200;
pub const MAX_FACT_CHARS: usize = 300;

/// Words that a fact and a request can share by chance.
static COMMON: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)\b(?:i|we|our|you|am|are|was|has|have|do|not|no|all|each|every|always|never|should|must|want|like|prefer|use|make|files?|folders?|\d+)\b|我们?|[的是在都要把和]|文件夹?|一[个般律]|所有|总是|喜欢",
    )
});
static OWNER: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)(?:\b(?:my|our) |我们?的\s*)$"));
/// After these comes where something goes.
static TOWARDS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?i)(?:\b(?:to|into|as|(?:put|save|store)\b[^,.]{0,20} in)(?: the)?(?: folder)?|[到进入至为]|[放存]在)[\s"“]*$"#,
    )
});
/// After these the words go on to say where, or turn out to be part of a file's name.
static PLACED: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)^(?: (?:in|inside|under|is|are)\b|\s*在|[A-Za-z0-9_/\\-]|\.[A-Za-z])")
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fact {
    /// In the user's own words.
    pub text: String,
    pub place: Option<Place>,
}

/// Where something of the user's is, such as their "invoices".
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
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

    fn note(&self) -> Note {
        let text = match self.place.as_ref().filter(|place| !self.text.contains(&place.path)) {
            Some(place) => format!("{} ({})", self.text, place.path),
            None => self.text.clone(),
        };
        Note { title: self.text.clone(), text }
    }
}

pub(crate) struct Facts(pub Vec<Fact>);

impl ContextProvider for Facts {
    fn heading(&self) -> Heading {
        let guidance = "The user said these earlier. Use one only to fill in what their messages \
                        leave open. They ask for no action.";
        Heading { name: "facts", guidance, max_notes: 5 }
    }

    fn provide(&self, messages: &[&str]) -> Vec<Note> {
        let said = messages.iter().flat_map(|message| terms(message)).collect();
        let mut ranked: Vec<_> = self.0.iter().map(|fact| (fact.bearing(&said), fact)).collect();
        ranked.retain(|(bearing, _)| *bearing > 0);
        ranked.sort_by_key(|(bearing, _)| Reverse(*bearing));
        ranked.into_iter().map(|(_, fact)| fact.note()).collect()
    }
}

/// `message` with each remembered path before the words that name it: "zip bills (my invoices)".
/// There it reads as if the user had typed it, to any model and to every check.
///
/// A remembered place never displaces a source: one in the message, or with `has_source` one that
/// the conversation has settled on.
pub(crate) fn locate(
    message: &str,
    facts: &[Fact],
    has_source: bool,
    workspace: &dyn Workspace,
) -> String {
    let is_source =
        |path: &str| message.find(path).is_none_or(|at| !TOWARDS.is_match(&message[..at]));
    let mut places: Vec<&Place> = facts.iter().filter_map(|fact| fact.place.as_ref()).collect();
    places.sort_by_key(|place| Reverse(place.subject.len()));
    let mut located = message.to_owned();
    for place in places {
        let Some(words) = place.naming_in(&located) else { continue };
        let (before, after) = (&located[..words.start], &located[words.end..]);
        let has_rival = || {
            let named = Literals::find(&[message], workspace).paths.into_iter();
            named
                .filter(|it| it.path != place.subject)
                .any(|it| it.sighting.exists && is_source(&it.path))
        };
        if !TOWARDS.is_match(before) && (has_source || has_rival()) {
            continue;
        }
        let quote = if place.path.contains(' ') { "\"" } else { "" };
        let mut named = format!("{quote}{}{quote} ", place.path);
        // Words that are a folder's name too would read as a second path.
        if !workspace.look(&place.subject).exists {
            named += &format!("({})", &located[words]);
        }
        located = format!("{} {named}{after}", before.trim_end()).trim().to_owned();
    }
    located
}

impl Place {
    /// Where `message` says "my invoices", and leaves open where they are.
    fn naming_in(&self, message: &str) -> Option<Range<usize>> {
        places_of(message, &self.subject).find_map(|subject| {
            let start = OWNER.find(&message[..subject.start])?.start();
            let is_quoted = quoted(message).any(|quote| quote.range().contains(&start));
            let is_open = !is_quoted
                && !message[..start].ends_with(['(', '/', '\\'])
                && !PLACED.is_match(&message[subject.end..]);
            is_open.then_some(start..subject.end)
        })
    }
}
