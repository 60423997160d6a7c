//! Finds the facts in what the user typed. Nothing else is ever a source of facts.

use std::sync::LazyLock;

use regex::Regex;
use tenon_agent::sentences;

use super::{Fact, RememberedPlace};
use crate::literals::regex;
use crate::{BuildError, Workspace};

/// "Remember to…" and "记住要…" give an order, not a fact.
static ASKING: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^(?:(?:please|also|and),? )*remember(?: that\b|\s*[:,]| ((?:my|our|i|we)\b))|^(?:请|帮我)*记(?:住|一下)",
    )
});
static ORDER: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:[要把将别]|不要)"));
static WHEREABOUTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?ix)^(?:
            (?:all\ )?(?:my|our)\ ([^,]{1,40}?)\ (?:is|are|lives?)\ (?:(?:all|now|kept|stored|saved)\ )*(?:in|at|under)
          | (?:i|we)\ (?:keep|store)\ (?:all\ )?(?:my|our)\ ([^,]{1,40}?)\ (?:in|at|under)
        )\ (.+)
        | ^我们?的\s*([^,，的里]{1,16}?)\s*(?:都|现在|一般)*(?:存放|保存|[放存])?在\s*(.+)",
    )
});
/// Where a path may end and a request begin.
static PAUSE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i), |，| (?:and|so|now)\b"));
static AROUND_A_PATH: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^(?:the )?(?:(?:folder|file|directory) )?(.+?)(?: folder| directory|\s*(?:文件夹|目录)?(?:[里下]面?|中)?)$",
    )
});
static ROOTED: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:~?/|~\\|[A-Za-z]:[\\/]|\\\\)"));

const STOPS: [char; 9] = ['.', '!', ';', ',', '。', '！', '；', '，', ' '];

/// The facts in one message.
#[derive(Default)]
pub(crate) struct Statements {
    pub facts: Vec<Fact>,
    /// The message says "remember".
    pub is_explicit: bool,
    /// It has other words too.
    pub has_more: bool,
}

impl Statements {
    pub fn of(message: &str, workspace: &dyn Workspace) -> Self {
        let mut found = Self::default();
        for sentence in sentences(message) {
            let asked = after_asking(sentence);
            let words = asked.unwrap_or(sentence).trim_end_matches(STOPS);
            if sentence.ends_with(['?', '？']) {
                found.has_more = true;
            } else if let Some(fact) = whereabouts(words, workspace) {
                found.has_more |= words[fact.text.len()..].trim() != "now" && fact.text != words;
                found.is_explicit |= asked.is_some();
                found.facts.push(fact);
            } else if asked.is_some() {
                found.is_explicit = true;
                found.facts.push(Fact { text: words.to_owned(), place: None });
            } else {
                found.has_more = true;
            }
        }
        found
    }
}

impl Fact {
    /// All of `text` as one fact, with or without a "remember that" before it.
    pub fn told(text: &str, workspace: &dyn Workspace) -> Result<Self, BuildError> {
        let text = text.trim();
        let text = after_asking(text).unwrap_or(text).trim_end_matches(STOPS);
        let mut fact = Self { text: text.to_owned(), place: None };
        fact.check()?;
        fact.place = whereabouts(text, workspace).and_then(|it| it.place);
        Ok(fact)
    }
}

fn after_asking(sentence: &str) -> Option<&str> {
    let asking = ASKING.captures(sentence)?;
    let start = asking.get(1).map_or(asking[0].len(), |subject| subject.start());
    let words = sentence[start..].trim_start_matches([' ', ':', ',', '：', '，']);
    (words.contains(char::is_alphanumeric) && !ORDER.is_match(words)).then_some(words)
}

/// "My prices are in euros" names no place, so a path must exist, or begin at a root.
fn whereabouts(words: &str, workspace: &dyn Workspace) -> Option<Fact> {
    let parts = WHEREABOUTS.captures(words)?;
    let mut parts = parts.iter().skip(1).flatten();
    let (subject, rest) = (parts.next()?.as_str(), parts.next()?);
    let pauses = PAUSE.find_iter(rest.as_str()).map(|pause| pause.start());
    let ends: Vec<usize> = pauses.take(4).chain([rest.len()]).collect();
    let reading = |end: &usize| {
        let written = rest.as_str()[..*end].trim();
        let bare = AROUND_A_PATH.captures(written).and_then(|it| it.get(1));
        let unquoted =
            |path: &str| path.trim_matches([' ', '"', '\'', '“', '”', '「', '」', '`']).to_owned();
        [(*end, unquoted(bare.map_or(written, |it| it.as_str()))), (*end, unquoted(written))]
    };
    let mut longest_first = ends.iter().rev().flat_map(reading);
    let (end, path) = longest_first
        .find(|(_, path)| !path.is_empty() && workspace.look(path).exists)
        .or_else(|| ends.iter().flat_map(reading).next().filter(|it| ROOTED.is_match(&it.1)))?;
    let place = Some(RememberedPlace { subject: subject.trim().to_owned(), path });
    Some(Fact { text: words[..rest.start() + end].to_owned(), place })
}
