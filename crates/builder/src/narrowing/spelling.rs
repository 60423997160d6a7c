//! Mends slips of the hand in the words that the phrasebook listens for.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::literals::{mentions, regex};

/// Only words of which no slip is a likely word itself, as "corp" is of "crop".
const WORDS: &str = "clockwise column columns compress copy degrees delete duplicate duplicates \
    every extract first folder grayscale merge move pixels remove rename replace resize rotate sort \
    split unzip";

/// A word stays as it is where `message` also has it spelled right: it may be the typo to replace.
pub(super) fn respelled(clause: &str, message: &str) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u:\b)[A-Za-z]{4,}(?-u:\b)"));
    let mended = |found: &Captures| {
        let typed = found[0].to_lowercase();
        let meant = WORDS.split_whitespace().find(|meant| is_slip(&typed, meant));
        meant.filter(|meant| !mentions(message, meant)).unwrap_or(&found[0]).to_owned()
    };
    WORD.replace_all(clause, mended).into_owned()
}

fn is_slip(typed: &str, meant: &str) -> bool {
    let letters = |word: &str| {
        let mut letters: Vec<u8> = word.bytes().collect();
        letters.sort_unstable();
        letters
    };
    let has_same_ends = typed[..1] == meant[..1] && typed.bytes().last() == meant.bytes().last();
    let lacks_a_letter = typed.len() < meant.len() && (meant.len() > 5 || meant == "every");
    strsim::osa_distance(typed, meant) == 1
        && (letters(typed) == letters(meant)
            || (has_same_ends && (lacks_a_letter || meant.len() > 6)))
}
