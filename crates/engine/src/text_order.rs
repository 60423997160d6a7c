//! The order that people expect of text, in tables, lists, formulas and folders alike.

use std::cmp::Ordering;

use pinyin::ToPinyin;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Characters that are pronounced differently in names and places than in the dictionary's first
/// entry.
const READINGS: [(&str, &str); 9] = [
    ("重庆", "chong2"),
    ("蚌埠", "beng4"),
    ("长", "chang2"),
    ("厦", "xia4"),
    ("曾", "zeng1"),
    ("翟", "zhai2"),
    ("缪", "miao4"),
    ("覃", "qin2"),
    ("佛", "fo2"),
];

/// A key for natural sorting: `2` before `10`, ignoring letter case and accents. Chinese comes
/// after other scripts, in pinyin order.
#[derive(Debug, Clone)]
pub struct SortKey(String);

impl SortKey {
    pub fn of(text: &str) -> Self {
        let text = text.trim();
        if text.is_ascii() {
            return Self(text.to_ascii_lowercase());
        }
        let plain = text.nfkd().filter(|&character| !is_combining_mark(character));
        let plain = plain.collect::<String>().to_lowercase();
        let mut key = String::new();
        for (place, character) in plain.char_indices() {
            if let Some(usual) = character.to_pinyin() {
                let special = READINGS.iter().find(|(word, _)| plain[place..].starts_with(word));
                key.push(char::MAX);
                key.push_str(special.map_or(usual.with_tone_num_end(), |(_, reading)| reading));
            }
            key.push(character);
        }
        Self(key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Ord for SortKey {
    fn cmp(&self, other: &Self) -> Ordering {
        natord::compare(&self.0, &other.0)
    }
}

impl PartialOrd for SortKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SortKey {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for SortKey {}
