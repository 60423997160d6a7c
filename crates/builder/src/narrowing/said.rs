//! Some of the user's clauses, and where a pattern matches in them.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::Chore;
use super::marks::{Class, Literal};
use super::pattern::{Pattern, pattern};

pub(crate) struct Said<'c> {
    pub chore: &'c Chore,
    sentences: Vec<Sentence>,
    /// The marks that a value was taken from.
    spent: Mutex<HashSet<char>>,
}

struct Sentence {
    /// Its clauses, joined by commas.
    cased: String,
    lower: String,
    /// Where each clause begins, and its place among the chore's.
    clauses: Vec<(usize, usize)>,
}

pub(crate) struct Hit<'s> {
    said: &'s Said<'s>,
    sentence: &'s Sentence,
    pub place: Range<usize>,
    captures: Vec<Range<usize>>,
}

impl<'c> Said<'c> {
    pub(super) fn new(chore: &'c Chore, clauses: impl IntoIterator<Item = usize>) -> Self {
        let clauses: Vec<usize> = clauses.into_iter().collect();
        let sentence = |places: &[usize]| {
            let (mut cased, mut starts) = (String::new(), Vec::new());
            for &place in places {
                cased.extend((!starts.is_empty()).then_some(','));
                starts.push((cased.len(), place));
                cased += &chore.clauses[place].marked;
            }
            Sentence { lower: cased.to_ascii_lowercase(), cased, clauses: starts }
        };
        let together =
            |a: &usize, b: &usize| chore.clauses[*a].sentence == chore.clauses[*b].sentence;
        Self {
            chore,
            sentences: clauses.chunk_by(together).map(sentence).collect(),
            spent: Mutex::default(),
        }
    }

    pub fn clauses(&self) -> impl Iterator<Item = usize> {
        self.sentences.iter().flat_map(|it| &it.clauses).map(|(_, place)| *place)
    }

    /// Every match, in order.
    pub fn hits(&self, pattern: &Pattern) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        for sentence in &self.sentences {
            for parts in pattern.regex().captures_iter(&sentence.lower) {
                let captures = parts.iter().skip(1).flatten().map(|it| it.range()).collect();
                let hit = Hit { said: self, sentence, place: parts.get_match().range(), captures };
                // "At least 2" doesn't ask for the least two.
                let is_a_bound = ["least", "most"].iter().any(|it| hit.text().starts_with(it))
                    && hit.before().split_whitespace().next_back() == Some("at");
                hits.extend((!is_a_bound).then_some(hit));
            }
        }
        hits
    }

    /// The first match that the user doesn't say no to.
    pub fn find(&self, pattern: &Pattern) -> Option<Hit<'_>> {
        self.hits(pattern).into_iter().find(|hit| !hit.is_negated())
    }

    pub fn has(&self, pattern: &Pattern) -> bool {
        self.sentences.iter().any(|sentence| pattern.regex().is_match(&sentence.lower))
    }

    /// The first value that `pattern` captures, which is then spent.
    pub fn take(&self, pattern: &Pattern) -> Option<String> {
        self.find(pattern).map(|hit| hit.take(0))
    }

    /// The same for each of its clauses alone.
    pub fn each_clause<T>(&self, mut read: impl FnMut(&Said) -> T) -> Vec<T> {
        let alone = |place| {
            let clause = Said::new(self.chore, [place]);
            let result = read(&clause);
            self.spend(clause.spent());
            result
        };
        self.clauses().map(alone).collect()
    }

    pub fn spend(&self, marks: impl IntoIterator<Item = char>) {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner).extend(marks);
    }

    pub fn spent(&self) -> HashSet<char> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl<'s> Hit<'s> {
    /// The literals in the whole match.
    pub fn literals(&self) -> impl Iterator<Item = &'s Literal> + use<'s> {
        let marks = &self.said.chore.marks;
        self.sentence.cased[self.place.clone()].chars().filter_map(|mark| marks.get(mark))
    }

    pub fn captures(&self) -> usize {
        self.captures.len()
    }

    /// The literal that a capture is, if it is one.
    pub fn literal(&self, capture: usize) -> Option<&'s Literal> {
        let mut characters = self.sentence.cased[self.captures.get(capture)?.clone()].chars();
        characters
            .next()
            .filter(|_| characters.next().is_none())
            .and_then(|it| self.said.chore.marks.get(it))
    }

    pub fn is(&self, capture: usize, class: Class) -> bool {
        self.literal(capture).is_some_and(|literal| literal.class == class)
    }

    /// A capture as a node takes it. It is then spent.
    pub fn take(&self, capture: usize) -> String {
        let Some(place) = self.captures.get(capture) else { return String::new() };
        let marked = &self.sentence.cased[place.clone()];
        self.said.spend(marked.chars());
        if let Some(literal) = self.literal(capture).filter(|it| it.class != Class::Extension) {
            return literal.value.clone();
        }
        let written =
            |c: char| self.said.chore.marks.get(c).map_or(c.to_string(), |it| it.written.clone());
        let text: String = marked.chars().map(written).collect();
        // Chinese doesn't show where a word ends, but 的 and a verb of saving never go on one.
        let end = ["的", "帮我", "存到", "存成", "放到"]
            .iter()
            .filter_map(|it| text.find(it))
            .filter(|at| *at > 0)
            .min();
        let text = &text[..end.unwrap_or(text.len())];
        let particles = ["就行", "即可", "就好", "这样", "吧", "了", "的", "."];
        particles.iter().fold(text.trim(), |text, end| text.trim_end_matches(end)).to_owned()
    }

    /// Whether a capture holds a literal that an earlier reading has spent.
    pub fn is_spent(&self) -> bool {
        let spent = self.said.spent();
        let marks = self.captures.iter().flat_map(|it| self.sentence.cased[it.clone()].chars());
        marks
            .filter(|it| self.said.chore.marks.get(*it).is_some_and(|it| !it.class.is_column()))
            .any(|it| spent.contains(&it))
    }

    /// The names of the columns in the whole match, which are then spent.
    pub fn take_columns(&self) -> Vec<String> {
        let is_column =
            |mark: &char| self.said.chore.marks.get(*mark).is_some_and(|it| it.class.is_column());
        self.said.spend(self.sentence.cased[self.place.clone()].chars().filter(is_column));
        self.literals().filter(|it| it.class.is_column()).map(|it| it.value.clone()).collect()
    }

    /// The places of the clauses that it touches.
    pub fn clauses(&self) -> impl Iterator<Item = usize> + use<'s> {
        let (starts, Range { start, end }) = (&self.sentence.clauses, self.place.clone());
        let first = starts.iter().rposition(|(at, _)| *at <= start).unwrap_or(0);
        starts[first..].iter().take_while(move |(at, _)| *at < end.max(start + 1)).map(|it| it.1)
    }

    pub fn text(&self) -> &'s str {
        &self.sentence.lower[self.place.clone()]
    }

    /// The match in the user's own letter case.
    pub fn cased(&self) -> &'s str {
        &self.sentence.cased[self.place.clone()]
    }

    /// The marked text before it in its clause.
    pub fn before(&self) -> &'s str {
        let start = self.sentence.clauses.iter().map(|it| it.0).rfind(|at| *at <= self.place.start);
        &self.sentence.lower[start.unwrap_or(0)..self.place.start]
    }

    pub fn after(&self) -> &'s str {
        let end = self.sentence.clauses.iter().map(|it| it.0).find(|at| *at > self.place.end);
        &self.sentence.lower[self.place.end..end.map_or(self.sentence.lower.len(), |at| at - 1)]
    }

    /// "Don't crop", "no cropping or padding", "不是裁剪", "裁剪不用了".
    pub fn is_negated(&self) -> bool {
        let before = pattern!(
            "(not|no|nothing|[a-z]+n't|dont|never|without|instead of|rather than|skip\
             |forget|stop|undo)( (it|them|may|should|gets|the|that|any|be|to|get|want|need\
             |bother|about|[a-z]+ing|[a-z]+ or)){0,3} $|.*(不是|不要|不用|不需要|不必|不想\
             |不做|不能|无需|取消|[^分特区性类级识]别)[再去给把它被]{0,2}$\
             |^别[再去给把它]{0,2}$|.*不$"
        );
        before.is_in(self.before()) || pattern!("^[^,]{0,2}就?(不用|不要|算)了").is_in(self.after())
    }
}
