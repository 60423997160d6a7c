//! Finds products as customers name them: in full, in part, by kind or misspelt.
//!
//! Text is cut into units: words, numbers and Chinese characters. A term is a unit or two
//! neighbours, so that `Trail Lite` finds `TrailLite` and Chinese needs no dictionary.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;
use tenon_teams::literals::half_width;
use tenon_teams::search::{is_stop_word, tokens};
use tenon_workflow::Language;

/// A bit for each unit of a text.
type Units = u128;

/// The shortest word that may be misspelt or cut short. In a sentence most short words are
/// ordinary ones, such as "cost" beside a product called "coat".
const FUZZY_IN_NAME: usize = 4;
const FUZZY_IN_SENTENCE: usize = 6;
/// A word this long may have two wrong letters.
const LONG_WORD: usize = 8;

#[derive(Default)]
pub(super) struct NameIndex {
    /// For each term, the entries that have it, and the units of the name that it covers. A term
    /// of a kind covers none.
    postings: HashMap<String, Vec<(usize, Units)>>,
    /// The terms that are single words.
    words: IndexSet<String>,
    /// Each entry's name, and then its kinds, without spaces.
    texts: Vec<String>,
    /// The units of each entry's name.
    names: Vec<Units>,
    /// Those of them that are no Chinese characters.
    whole_words: Vec<Units>,
}

/// The entries that fit some words of a text equally well.
pub(super) struct NameMatch {
    pub entries: Vec<usize>,
    /// The words are their category or a keyword, so the customer may mean any of them.
    pub is_kind: bool,
    /// The words are a whole name, or so much of one that they are unlikely to be ordinary words.
    pub is_named: bool,
    /// No spelling was corrected, and in [`NameIndex::find`] no word was left over.
    pub is_exact: bool,
    covered: Units,
}

struct Term {
    key: String,
    units: Units,
    /// A number, a letter or a stop word, which counts only next to another term.
    is_weak: bool,
    is_word: bool,
}

#[derive(Clone, Copy)]
struct Hit {
    in_text: Units,
    in_name: Units,
    is_weak: bool,
    is_corrected: bool,
}

/// A cache of word stems. Stemming is slow, and a catalog repeats its words.
type Stems = HashMap<String, String>;

impl NameIndex {
    /// Each entry is a name and the words for its kind.
    pub fn new<'a>(entries: impl IntoIterator<Item = (&'a str, Vec<&'a str>)>) -> Self {
        let (mut index, mut stems) = (Self::default(), Stems::new());
        for (entry, (name, kinds)) in entries.into_iter().enumerate() {
            let mut text = String::new();
            for (place, phrase) in [name].into_iter().chain(kinds).enumerate() {
                let units = units(phrase);
                text += &units.concat();
                if place == 0 {
                    index.names.push(all_of(&units));
                    let words = (0..units.len()).filter(|&at| !is_han(&units[at]));
                    index.whole_words.push(words.fold(0, |all: Units, at| all | 1 << at));
                }
                for term in terms(&units, false, &mut stems) {
                    if term.is_word {
                        index.words.insert(term.key.clone());
                    }
                    let in_name = if place == 0 { term.units } else { 0 };
                    index.postings.entry(term.key).or_default().push((entry, in_name));
                }
            }
            index.texts.push(text);
        }
        index
    }

    /// What a sentence mentions, the best match first.
    pub fn mentions(&self, sentence: &str) -> Vec<NameMatch> {
        self.matches(&units(sentence), FUZZY_IN_SENTENCE)
    }

    /// What a name stands for, or else comes closest to. Several matches if it lists several names.
    pub fn find(&self, name: &str) -> Vec<NameMatch> {
        let units = units(name);
        let mut matches = self.matches(&units, FUZZY_IN_NAME);
        let mut place = 0..;
        matches.retain(|found| place.next() == Some(0) || found.is_named);
        let covered = matches.iter().fold(0, |all: Units, found| all | found.covered);
        let is_used = |(at, unit): (usize, &String)| covered >> at & 1 == 1 || is_stop_word(unit);
        if !units.iter().enumerate().all(is_used) {
            matches.iter_mut().for_each(|found| found.is_exact = false);
        }
        if matches.is_empty() {
            matches.extend(self.by_characters(&units));
        }
        matches
    }

    /// Takes the best match, then the best for the words that are left, and so on.
    fn matches(&self, units: &[String], fuzzy_from: usize) -> Vec<NameMatch> {
        let hits = self.hits(units, fuzzy_from);
        let (mut free, mut matches) = (all_of(units), Vec::new());
        loop {
            let scored: Vec<NameMatch> =
                hits.iter().filter_map(|(&entry, hits)| self.score(entry, hits, free)).collect();
            let rank = |found: &NameMatch| {
                let is_whole = self.is_whole(found.entries[0], &hits, found.covered);
                (found.covered.count_ones(), is_whole, found.is_kind, found.covered.reverse_bits())
            };
            let Some(best) = scored.iter().map(rank).max() else { return matches };
            let tied = scored.into_iter().filter(|found| rank(found) == best);
            let merged = tied.reduce(|mut all, found| {
                all.entries.extend(found.entries);
                all.is_named &= found.is_named;
                all
            });
            matches.extend(merged.inspect(|found| free &= !found.covered));
        }
    }

    fn hits(&self, units: &[String], fuzzy_from: usize) -> BTreeMap<usize, Vec<Hit>> {
        let terms = terms(units, true, &mut Stems::new());
        let known = terms.iter().filter(|term| self.postings.contains_key(&term.key));
        let known = known.fold(0, |all: Units, term| all | term.units);
        let mut hits = BTreeMap::<usize, Vec<Hit>>::new();
        for term in &terms {
            let length = units[term.units.trailing_zeros() as usize].chars().count();
            let is_corrected = term.is_word && term.units & known == 0 && length >= fuzzy_from;
            let keys = if is_corrected { self.nearest(&term.key) } else { vec![&term.key] };
            for &(entry, in_name) in
                keys.into_iter().filter_map(|it| self.postings.get(it)).flatten()
            {
                let hit = Hit { in_text: term.units, in_name, is_weak: term.is_weak, is_corrected };
                hits.entry(entry).or_default().push(hit);
            }
        }
        hits
    }

    /// The known words that `word` is most likely a misspelling or a part of.
    fn nearest(&self, word: &str) -> Vec<&String> {
        let distance = |known: &String| {
            if word.len() >= FUZZY_IN_NAME && known.contains(word) {
                return Some(1);
            }
            let allowed = if known.len() >= LONG_WORD { 2 } else { 1 };
            let may_be = known.chars().next() == word.chars().next()
                && known.len().abs_diff(word.len()) <= allowed;
            may_be.then(|| strsim::osa_distance(known, word)).filter(|it| *it <= allowed)
        };
        let near: Vec<_> = self.words.iter().filter_map(|it| Some((distance(it)?, it))).collect();
        let least = near.iter().map(|(distance, _)| *distance).min();
        near.into_iter().filter(|(it, _)| Some(*it) == least).map(|(_, known)| known).collect()
    }

    fn score(&self, entry: usize, hits: &[Hit], free: Units) -> Option<NameMatch> {
        let usable = || hits.iter().filter(move |hit| hit.in_text & !free == 0);
        let mut covered: Units =
            usable().filter(|hit| !hit.is_weak).fold(0, |all, hit| all | hit.in_text);
        while let Some(next) = usable().find(|hit| {
            hit.in_text & !covered != 0 && hit.in_text & (covered << 1 | covered >> 1) != 0
        }) {
            covered |= next.in_text;
        }
        let used = || usable().filter(move |hit| hit.in_text & !covered == 0);
        let in_name = used().fold(0, |all: Units, hit| all | hit.in_name);
        let by_kind =
            used().filter(|hit| hit.in_name == 0).fold(0, |all: Units, hit| all | hit.in_text);
        let (name, is_kind) = (self.names[entry], by_kind == covered);
        // Two words of the name, where a Chinese character is half a word.
        let is_much = in_name.count_ones() + (in_name & self.whole_words[entry]).count_ones() >= 4;
        (covered != 0).then(|| NameMatch {
            entries: vec![entry],
            is_kind,
            is_named: in_name == name || (is_much && !is_kind),
            is_exact: !used().any(|hit| hit.is_corrected),
            covered,
        })
    }

    /// Whether the `covered` units of the text hold all of the entry's name.
    fn is_whole(&self, entry: usize, hits: &BTreeMap<usize, Vec<Hit>>, covered: Units) -> bool {
        let used = hits[&entry].iter().filter(|hit| hit.in_text & !covered == 0);
        used.fold(0, |all: Units, hit| all | hit.in_name) == self.names[entry]
    }

    /// A Chinese word with a wrong character has none of its pairs left, but half its characters.
    fn by_characters(&self, units: &[String]) -> Option<NameMatch> {
        let characters: Vec<&String> = units.iter().filter(|unit| is_han(unit)).collect();
        let shared =
            |text: &String| characters.iter().filter(|it| text.contains(it.as_str())).count();
        let most = self.texts.iter().map(shared).max()?;
        let entries = (0..self.texts.len()).filter(|&entry| shared(&self.texts[entry]) == most);
        (most > 0 && most * 2 >= characters.len()).then(|| NameMatch {
            entries: entries.collect(),
            is_kind: false,
            is_named: false,
            is_exact: false,
            covered: 0,
        })
    }
}

fn units(text: &str) -> Vec<String> {
    let characters: Vec<char> = half_width(text).to_lowercase().chars().collect();
    let class = |c: char| (c.is_alphabetic(), c.is_numeric());
    let runs = characters
        .chunk_by(|&a, &b| class(a) == class(b) && !Language::is_han(a) && !Language::is_han(b));
    let units = runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter);
    units.take(Units::BITS as usize - 1).collect()
}

fn all_of(units: &[String]) -> Units {
    (1 << units.len()) - 1
}

fn is_han(unit: &str) -> bool {
    unit.starts_with(Language::is_han)
}

/// A Chinese character of a name is a term only if it stands alone. Any of a query may be one.
fn terms(units: &[String], is_query: bool, stems: &mut Stems) -> Vec<Term> {
    let mut stem =
        |word: String| stems.entry(word).or_insert_with_key(|word| tokens(word).concat()).clone();
    let is_number = |unit: &str| unit.starts_with(char::is_numeric);
    let mut terms = Vec::new();
    for (at, unit) in units.iter().enumerate() {
        let next = units.get(at + 1).filter(|next| is_han(next) == is_han(unit));
        let is_in_run = next.is_some() || (at > 0 && is_han(&units[at - 1]));
        if is_query || !is_han(unit) || !is_in_run {
            let is_weak = is_number(unit) || unit.len() == 1 || is_stop_word(unit);
            let is_word = !is_weak && !is_han(unit);
            terms.push(Term { key: stem(unit.clone()), units: 1 << at, is_weak, is_word });
        }
        if let Some(next) = next {
            let is_weak =
                (is_number(unit) && is_number(next)) || (is_stop_word(unit) && is_stop_word(next));
            if !is_weak {
                let key = stem(format!("{unit}{next}"));
                terms.push(Term { key, units: 3 << at, is_weak, is_word: false });
            }
        }
    }
    terms
}
