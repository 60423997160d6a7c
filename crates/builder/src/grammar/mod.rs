//! GBNF grammars for the stages' answers. They limit what can be written, and prefer nothing.

mod calls;
mod layout;
mod requirement;

use indexmap::IndexSet;

pub use self::calls::{Vocabulary, line};
pub use self::layout::Layout;
pub use self::requirement::requirement;

/// A sentence of the model's own.
const SENTENCE: &str = r"[^\n]{2,300}";
const HAN: &str = r"\u4E00-\u9FFF";

pub fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            _ if character.is_control() => literal += &format!("\\x{:02X}", u32::from(character)),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// `None` if there is nothing to choose from, which GBNF can't say.
fn one_of(options: impl IntoIterator<Item = String>) -> Option<String> {
    let options: IndexSet<String> = options.into_iter().collect();
    (!options.is_empty()).then(|| format!("({})", Vec::from_iter(options).join(" | ")))
}

/// The rule `said`, for any run of whole words from one line of `messages`. Each Chinese character
/// and each sign counts as a word, and a run ends before any of `stops`.
fn quotation(messages: &[&str], stops: &[char], keeps_case: bool) -> String {
    let spelling = |word: &str| match word.split_at_checked(1) {
        Some((first, rest)) if !keeps_case && first.chars().all(|c| c.is_ascii_alphabetic()) => {
            format!("[{}{}] {}", first.to_lowercase(), first.to_uppercase(), literal(rest))
        }
        _ => literal(word),
    };
    let (mut rules, mut count) = (String::new(), 0);
    for run in messages.iter().flat_map(|it| it.split(|c| c == '\n' || stops.contains(&c))) {
        let characters: Vec<char> = run.trim().chars().collect();
        let is_latin = |c: &char| c.is_ascii_alphanumeric() || *c == '_';
        let belong_together = |a: &char, b: &char| {
            (is_latin(a) && is_latin(b)) || (a.is_whitespace() && b.is_whitespace())
        };
        let mut words = characters.chunk_by(belong_together).map(String::from_iter).peekable();
        while let Some(word) = words.next() {
            // Beside Chinese, a space is a matter of taste.
            let space = match words.next_if(|next| next.trim().is_empty()) {
                None => "",
                Some(_) if word.is_ascii() && words.peek().is_some_and(|it| it.is_ascii()) => {
                    "\" \" "
                }
                Some(_) => "\" \"? ",
            };
            let rest = words.peek().map(|_| format!(" ({space}w{})?", count + 1));
            rules += &format!("w{count} ::= {}{}\n", spelling(&word), rest.unwrap_or_default());
            count += 1;
        }
    }
    let starts = one_of((0..count).map(|place| format!("w{place}")));
    format!("said ::= {}\n{rules}", starts.unwrap_or_else(|| literal(".")))
}

/// Every action in order, each under any headers. After an `if` or a `try`, an earlier one may stand
/// again, in another branch. Until then an outline ends at the last action, and can't run on.
pub fn flow(actions: usize, has_chinese: bool) -> String {
    // The examples may be in another language than the user's.
    let foreign = if has_chinese { "" } else { HAN };
    let rules = (1..=actions).map(|number| {
        let then = |state: &str| match number < actions {
            true => format!(r#""\n" {state}{}"#, number + 1),
            false => String::new(),
        };
        let (plain, nested, branched) = (then("plain"), then("nested"), then("branched"));
        let earlier = one_of((1..=number).map(|it| format!("\"{it}\""))).unwrap_or_default();
        let again = format!(r#"(branch ("\n" margin {earlier}){{1,{number}}})?"#);
        let last = if number == actions { r#"("\n" margin "except:")?"# } else { "" };
        format!(
            "plain{number} ::= \"{number}\" {plain} | loop nested{number} | fork branched{number}\n\
             nested{number} ::= loop{{0,2}} (margin \"{number}\" {nested} | fork branched{number})\n\
             branched{number} ::= (loop | fork | branch-header){{0,3}} margin \"{number}\" {again} {branched}{last}\n"
        )
    });
    format!(
        r#"root ::= plain1
{}margin ::= ("    "){{0,4}}
words ::= " " [^\n:{foreign}]{{1,80}}
loop ::= margin (("for each" | "while") words | "parallel" | "lane") ":\n"
fork ::= margin ("if" words | "try") ":\n"
branch-header ::= margin ("elif" words | "else" | "except") ":\n"
branch ::= "\n" margin ("elif" words | "else") ":"
"#,
        rules.collect::<String>()
    )
}

pub fn any_of(texts: &[&str]) -> String {
    format!("root ::= {}\n", one_of(texts.iter().map(|it| literal(it))).unwrap_or_default())
}

/// One of `moves`, or else `free` and a sentence.
pub fn choice(moves: &[String], free: &str) -> String {
    let options =
        moves.iter().map(|it| literal(it)).chain([format!("{} {SENTENCE}", literal(free))]);
    format!("root ::= {}\n", one_of(options).unwrap_or_default())
}
