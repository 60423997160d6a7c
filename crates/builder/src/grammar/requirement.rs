//! A requirement can quote only what the user said.

use tenon_workflow::Language;

use super::{HAN, SENTENCE, literal, one_of, quotation};
use crate::Requirement;
use crate::answers::one_line;
use crate::answers::requirement::{AS_BEFORE, NO_CRON, words_of};

/// `paths` can be named though nobody spelled them so, such as the nearest to a slip.
pub fn requirement(
    messages: &[&str],
    paths: &[String],
    previous: Option<&Requirement>,
    language: Language,
) -> String {
    let actions = previous.into_iter().flat_map(|previous| &previous.actions);
    let either = |own: &str, known: Vec<String>| {
        one_of(known.iter().map(|it| literal(it)).chain([own.to_owned()])).unwrap_or_default()
    };
    let words = either(
        r#"said ((" " | " "? "…" " "?) said){0,5}"#,
        actions.clone().map(words_of).collect(),
    );
    let verb = either(r"[a-zA-Z] [a-zA-Z0-9 -]{1,40}", actions.map(|it| it.verb.clone()).collect());
    let path = either(r#"said ("/" said)? | ".""#, paths.to_vec());
    let start = either("words", previous.iter().map(|_| AS_BEFORE.to_owned()).collect());
    // The examples may be in another language than the user's.
    let (name, foreign) = match language {
        Language::Zh => ("name", ""),
        Language::En if messages.iter().any(|it| it.contains(Language::is_han)) => ("name?", ""),
        Language::En => ("", HAN),
    };
    let title = either(
        &format!(r"[^\n{foreign}]{{2,80}}"),
        previous.iter().map(|it| one_line(&it.title)).collect(),
    );
    format!(
        r#"root ::= ("decline: " | "ask: ") {SENTENCE} | "title: " {title} place* aside* action (action | aside)* traits?
place ::= ("\nfrom: " | "\nto: ") {path}
action ::= "\n- " {verb} {name} ": " words
name ::= " (" [^\n:：()]{{0,16}} [{HAN}] [^\n:：()]{{0,16}} ")"
aside ::= "\n" ("note: " words | "schedule: " {start} " | " cron | "watch: " {start} " | " {path} (" | " [^\n|]{{1,40}})? | "mail: " {start} | "webhook: " {start})
words ::= {words}
cron ::= "{NO_CRON}" | field (" " field){{4}} (" | " [A-Z] [A-Za-z/_+0-9-]{{2,40}})?
field ::= [0-9*/,L#-]{{1,40}}
traits ::= "\ntraits: " trait (", " trait){{0,2}}
trait ::= "serial" | "repeated" | "conditional" | "batched"
{}"#,
        quotation(messages, &['|'], false)
    )
}
