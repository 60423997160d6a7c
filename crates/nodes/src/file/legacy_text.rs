//! Tells the encoding of a few words, such as file names. A general detector needs more than that.
//!
//! Each reading gets a cost: roughly the bits that it takes to write it in its language. Everyday
//! characters are cheap, and rare ones or odd mixtures of scripts are dear.

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8};

const COMMON_HAN: &str = include_str!("common_han.txt");
const COMMON_HANGUL: &str = include_str!("common_hangul.txt");
const WESTERN_LETTERS: &str = "äöüßéèçñáíóúã";
/// These seldom stand before a vowel.
const RARER_WESTERN_LETTERS: &str = "àâêëìîïòôùûõåæøœºª";
const CENTRAL_LETTERS: &str = "ąćęłńśźżčďěňřšťůýžőűăşţșțğı";
const NONSENSE: f64 = 20.0;

#[derive(Clone, Copy, PartialEq)]
enum Script {
    /// Digits, spaces and punctuation go with any.
    Neutral,
    Ascii,
    Accented,
    Cyrillic,
    OtherAlphabet,
    EastAsian,
}

/// GBK in place of a detector's `guess`, if `bytes` are a few words that read better as Chinese.
pub fn prefer_chinese(bytes: &[u8], guess: &'static Encoding) -> &'static Encoding {
    const FEW_BYTES: usize = 64;
    const COST_OF_ANOTHER_LANGUAGE: f64 = 5.0;
    let mut words = bytes.split(u8::is_ascii).filter(|word| !word.is_empty());
    let is_short = bytes.iter().filter(|byte| !byte.is_ascii()).nth(FEW_BYTES).is_none();
    if guess == UTF_8 || !is_short || words.any(|word| word.len() % 2 == 1) {
        return guess;
    }
    let cost_in = |encoding: &'static Encoding| {
        cost(&encoding.decode_without_bom_handling(bytes).0, Some(encoding))
    };
    if cost_in(GBK) < cost_in(guess) + COST_OF_ANOTHER_LANGUAGE { GBK } else { guess }
}

/// The cost of `text`. `encoding` is the one that it was read in, if that has a language.
pub fn cost(text: &str, encoding: Option<&'static Encoding>) -> f64 {
    let mut total = 0.0;
    let mut earlier = [(' ', Script::Neutral); 2];
    for character in text.chars() {
        let (script, own) = character_cost(character, encoding);
        total += own + context_cost(earlier, (character, script));
        earlier = [earlier[1], (character, script)];
    }
    total
}

/// What it adds that a character follows these two.
fn context_cost([first, second]: [(char, Script); 2], (own, script): (char, Script)) -> f64 {
    use Script::{Accented, Ascii, EastAsian, Neutral};
    const LONE_ACCENT: f64 = 3.0;
    let (before, is_lower) = (second.0, second.0.is_lowercase() || own.is_lowercase());
    let mixture = match (first.1, second.1, script) {
        // An accented letter begins a word only if plain ones follow.
        (_, Neutral, Accented) => LONE_ACCENT,
        (Neutral, Accented, Ascii) => -LONE_ACCENT,
        // Korean has spaces between its words, and Chinese and Japanese have none.
        (EastAsian, _, _) if before == ' ' && ('一'..='鿿').contains(&own) => 3.0,
        (_, Neutral, _) | (_, _, Neutral) | (_, Ascii, Accented) | (_, Accented, Ascii) => 0.0,
        (_, Accented, Accented) => 3.0,
        (_, Ascii, EastAsian) | (_, EastAsian, Ascii) if is_lower => 5.0,
        (_, Ascii, EastAsian) | (_, EastAsian, Ascii) => 3.0,
        _ if second.1 == script => 0.0,
        _ => 8.0,
    };
    let spelling = match (before, own) {
        ('õ', 'e') => -2.0,
        (_, 'a' | 'e' | 'i' | 'o' | 'u' | 'y') if RARER_WESTERN_LETTERS.contains(before) => 4.0,
        _ if before.is_lowercase() && own.is_uppercase() => 5.0,
        _ => 0.0,
    };
    mixture + spelling
}

fn character_cost(character: char, encoding: Option<&'static Encoding>) -> (Script, f64) {
    let lower = character.to_lowercase().next().unwrap_or(character);
    let capital = if character.is_uppercase() { 1.5 } else { 0.0 };
    let is = |known: &'static Encoding| encoding == Some(known);
    match character {
        _ if character.is_ascii_alphabetic() => (Script::Ascii, 4.0 + capital),
        '0'..='9' | ' ' | '.' | '_' | '-' | '/' | '\n' => (Script::Neutral, 3.0),
        _ if character.is_ascii() => (Script::Neutral, 7.0),
        _ if WESTERN_LETTERS.contains(lower) => (Script::Accented, 6.0 + capital),
        _ if RARER_WESTERN_LETTERS.contains(lower) => (Script::Accented, 8.0 + capital),
        _ if CENTRAL_LETTERS.contains(lower) => (Script::Accented, 6.5 + capital),
        // macOS writes an accent after its letter.
        '\u{300}'..='\u{328}' => (Script::Accented, 4.0),
        'А'..='я' => (Script::Cyrillic, 5.0 + capital),
        'Ѐ'..='џ' => (Script::Cyrillic, 8.0 + capital),
        'Ά'..='ώ' | 'א'..='ת' | 'ء'..='ي' | 'ก'..='์' => {
            (Script::OtherAlphabet, 5.5 + capital)
        }
        'ぁ'..='ー' if is(SHIFT_JIS) || is(EUC_JP) => (Script::EastAsian, 7.0),
        '･'..='ﾟ' => (Script::EastAsian, 10.0),
        '가'..='힣' => {
            (Script::EastAsian, rarity(character, encoding, COMMON_HANGUL, [8.0, 14.0, NONSENSE]))
        }
        '一'..='鿿' if !is(EUC_KR) => {
            (Script::EastAsian, rarity(character, encoding, COMMON_HAN, [9.0, 13.0, 18.0]))
        }
        '\u{3000}'..='】'
        | '！'..='？'
        | '–'..='…'
        | '·'
        | '°'
        | '£'
        | '§'
        | '€'
        | '№'
        | '«'
        | '»' => (Script::Neutral, 12.0),
        _ => (Script::Neutral, NONSENSE),
    }
}

/// The first of `costs` for a `common` character, the second for another in the first level of its
/// national standard, and else the third.
fn rarity(
    character: char,
    encoding: Option<&'static Encoding>,
    common: &str,
    costs: [f64; 3],
) -> f64 {
    if common.contains(character) {
        return costs[0];
    }
    let mut text = [0; 4];
    let text = character.encode_utf8(&mut text);
    let is_first_level = encoding.is_some_and(|encoding| match *encoding.encode(text).0 {
        [0xB0..=0xD7, 0xA1..=0xFE] if encoding == GBK => true,
        [0xA4..=0xC6, _] if encoding == BIG5 => true,
        [0xB0..=0xCF, _] if encoding == EUC_JP => true,
        [0xB0..=0xC8, 0xA1..=0xFE] if encoding == EUC_KR => true,
        [0x88..=0x97, _] if encoding == SHIFT_JIS => true,
        _ => false,
    });
    if is_first_level { costs[1] } else { costs[2] }
}
