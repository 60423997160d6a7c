//! Finds the values in a message. Each becomes one character from a private plane of Unicode, so
//! that a pattern can ask for "a number" or "a column", and no word in a name is taken for a verb.

mod dates;
mod names;
mod numbers;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tenon_workflow::Trigger;

use super::kind::extension_named;
use super::pattern::pattern;
use crate::literals::{Literals, addresses, places_of, regex};
use crate::{ColumnKind, ColumnSample, trigger};

const FIRST_MARK: u32 = 0xF0000;
const MARKS_A_CLASS: u32 = 0x1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Path,
    Url,
    Quote,
    /// A column of text, of numbers or of dates.
    Text,
    Numeric,
    Dated,
    Cell,
    Number,
    /// Of a file, with its unit.
    Size,
    Date,
    /// A date that shows how dates are to be written.
    SampleDate,
    Extension,
    Key,
    Sheet,
    /// An example, or a value that a correction takes back.
    Aside,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Literal {
    pub class: Class,
    /// As a node takes it: a column as the table spells it, a number in digits, a date's first day.
    pub value: String,
    /// As the user wrote it.
    pub written: String,
    /// A cell's columns, or the day after a date's last.
    pub more: Vec<String>,
    /// It may as well be an ordinary word, so no step has to use it.
    pub is_soft: bool,
}

/// What the files say about the words that may come.
#[derive(Default)]
pub(super) struct Vocabulary {
    pub columns: Vec<ColumnSample>,
    pub sheets: Vec<String>,
    pub keys: Vec<String>,
    pub has_keys: bool,
    /// Words in capitals may be something to look for.
    pub is_text: bool,
    /// The sources' names, which `orders` may mean rather than the column `order`.
    pub names: String,
}

impl Class {
    pub const ALL: [Self; 15] = [
        Self::Path,
        Self::Url,
        Self::Quote,
        Self::Text,
        Self::Numeric,
        Self::Dated,
        Self::Cell,
        Self::Number,
        Self::Size,
        Self::Date,
        Self::SampleDate,
        Self::Extension,
        Self::Key,
        Self::Sheet,
        Self::Aside,
    ];

    /// Its marks, for a regular expression's class.
    pub fn range(self) -> String {
        let first = FIRST_MARK + self as u32 * MARKS_A_CLASS;
        format!(r"\u{{{first:x}}}-\u{{{:x}}}", first + MARKS_A_CLASS - 1)
    }

    pub fn is_column(self) -> bool {
        matches!(self, Self::Text | Self::Numeric | Self::Dated)
    }

    fn of(kind: ColumnKind) -> Self {
        match kind {
            ColumnKind::Text => Self::Text,
            ColumnKind::Number => Self::Numeric,
            ColumnKind::Date => Self::Dated,
        }
    }
}

/// The literals of a conversation, by their marks.
#[derive(Default)]
pub(crate) struct Marks(Vec<Literal>);

impl Marks {
    pub fn get(&self, mark: char) -> Option<&Literal> {
        self.0.get((u32::from(mark).checked_sub(FIRST_MARK)? % MARKS_A_CLASS) as usize)
    }

    /// `None` once the marks have run out.
    pub fn add(&mut self, literal: Literal) -> Option<char> {
        let place = u32::try_from(self.0.len()).ok().filter(|place| *place < MARKS_A_CLASS)?;
        let mark = char::from_u32(FIRST_MARK + literal.class as u32 * MARKS_A_CLASS + place)?;
        self.0.push(literal);
        Some(mark)
    }
}

pub(super) fn is_mark(character: char) -> bool {
    u32::from(character) >= FIRST_MARK
}

/// The literals of one message. What is found first keeps its place.
pub(super) struct Finder<'t> {
    text: &'t str,
    found: Vec<(Range<usize>, Literal)>,
}

impl<'t> Finder<'t> {
    /// `earlier` is all that was said before.
    pub fn find(
        text: &'t str,
        earlier: &str,
        paths: &Literals,
        words: &Vocabulary,
    ) -> Vec<(Range<usize>, Literal)> {
        let mut finder = Self { text, found: Vec::new() };
        for address in addresses(text) {
            finder.add(address.clone(), Class::Url, &text[address]);
        }
        // The numbers and days of a schedule are the trigger's.
        let schedule =
            trigger::find(text, None).filter(|it| matches!(it.trigger, Trigger::Schedule(_)));
        for place in schedule.iter().flat_map(|it| places_of(text, &it.words)) {
            finder.add(place.clone(), Class::Aside, &text[place]);
        }
        let mut named: Vec<_> = paths.paths.iter().map(|it| (it, Class::Path)).collect();
        named.extend(paths.asides.iter().map(|it| (it, Class::Aside)));
        let mut spellings: Vec<_> = (named.iter())
            .flat_map(|(named, class)| named.spellings.iter().map(move |it| (it, *named, *class)))
            .collect();
        spellings.sort_by_key(|(spelling, ..)| std::cmp::Reverse(spelling.len()));
        for (spelling, named, class) in spellings {
            // A folder's name may also be a column's, or begin a longer word.
            let is_column = words.columns.iter().any(|it| it.name.eq_ignore_ascii_case(spelling));
            for place in places_of(text, spelling).take(if is_column { 1 } else { usize::MAX }) {
                finder.add(finder.with_quotes(place), class, &named.path);
            }
        }
        finder.quotes(words);
        finder.names(words);
        finder.dates(words);
        finder.extensions();
        finder.numbers();
        finder.capitals(words);
        finder.set_aside(earlier);
        finder.found.sort_by_key(|(place, _)| place.start);
        finder.found
    }

    fn add(&mut self, place: Range<usize>, class: Class, value: &str) -> Option<&mut Literal> {
        if self.found.iter().any(|(taken, _)| taken.start < place.end && place.start < taken.end) {
            return None;
        }
        let (value, written) = (value.to_owned(), self.text[place.clone()].to_owned());
        self.found
            .push((place, Literal { class, value, written, more: Vec::new(), is_soft: false }));
        self.found.last_mut().map(|(_, literal)| literal)
    }

    fn with_quotes(&self, place: Range<usize>) -> Range<usize> {
        let before =
            self.text[..place.start].chars().next_back().filter(|c| "\"'“‘「『`《".contains(*c));
        let after = self.text[place.end..].chars().next().filter(|c| "\"'”’」』`》".contains(*c));
        before
            .zip(after)
            .map_or(place.clone(), |(a, b)| place.start - a.len_utf8()..place.end + b.len_utf8())
    }

    fn extensions(&mut self) {
        static WORD: LazyLock<Regex> =
            LazyLock::new(|| regex(r"(\*?\.)?(?-u:\b)([A-Za-z][A-Za-z0-9]{1,7})(?-u:\b)"));
        for parts in WORD.captures_iter(self.text) {
            let place = parts.get_match().range();
            let is_dotted = parts.get(1).is_some()
                && !self.text[..place.start].ends_with(|c: char| c.is_ascii_alphanumeric());
            if let Some(extension) = extension_named(&parts[2], is_dotted, &self.text[place.end..])
            {
                let start = if is_dotted { place.start } else { place.end - parts[2].len() };
                self.add(start..place.end, Class::Extension, &extension);
            }
        }
    }

    fn capitals(&mut self, words: &Vocabulary) {
        static CAPITALS: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u:\b)[A-Z]{3,}(?-u:\b)"));
        let is_jargon = pattern!("^(utf|gbk|bom|urls?|ascii|all|caps|only|not|upper~|lower~|and)$");
        for word in CAPITALS
            .find_iter(self.text)
            .filter(|it| words.is_text && !is_jargon.is_in(it.as_str()))
        {
            self.add(word.range(), Class::Quote, word.as_str())
                .into_iter()
                .for_each(|it| it.is_soft = true);
        }
    }

    fn set_aside(&mut self, earlier: &str) {
        let introduces_example = pattern!(
            "(like|e\\.g\\.?|such as|format|the form|[,(] say|.*(比如|例如|像|形如|格式|写成\
             |统一成))[,:：，是为]? $"
        );
        let takes_back = pattern!(
            "(not|instead of|rather than|.*(不是|不按|不要按?|别按|不用)) (by|per|the\
             |on)? $"
        );
        for (place, literal) in &mut self.found {
            let (before, after) = (&self.text[..place.start], &self.text[place.end..]);
            let is_example = introduces_example.is_in(before)
                && !pattern!("(would|d|should) like $").is_in(before);
            literal.class = match literal.class {
                Class::Date
                    if is_example
                        || pattern!("^ (这样|这种|的格式|格式|style|format)").is_in(after) =>
                {
                    Class::SampleDate
                }
                Class::Number | Class::Cell | Class::Extension
                    if is_example && !before.trim_end().ends_with('成') =>
                {
                    Class::Aside
                }
                Class::Path | Class::Url => continue,
                _ if takes_back.is_in(before)
                    && places_of(earlier, &literal.written).next().is_some() =>
                {
                    Class::Aside
                }
                class => class,
            };
        }
    }
}
