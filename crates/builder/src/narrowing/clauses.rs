//! Cuts a message into clauses of marked text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tenon_workflow::Language;

use super::marks::{Class, Literal, Marks, is_mark};
use super::pattern::pattern;
use super::spelling::respelled;
use crate::literals::regex;

#[derive(Debug, Clone)]
pub(crate) struct Clause {
    /// As the user wrote it.
    pub text: String,
    /// With its literals as marks, and with plain punctuation and spacing.
    pub marked: String,
    pub message: usize,
    /// Counted through the whole conversation.
    pub sentence: usize,
    /// The branch of an "if" that it belongs to.
    pub case: Option<usize>,
    /// It only says what must stay as it is, so its words ask for nothing.
    pub is_remark: bool,
}

/// Adds the clauses of `text`, whose `literals` are in order.
pub(super) fn add_clauses(
    clauses: &mut Vec<Clause>,
    marks: &mut Marks,
    (message, text): (usize, &str),
    literals: Vec<(Range<usize>, Literal)>,
) {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)(?<stop>\n|[.!?;]+(?: |$)|[!?;])|[,:](?: *(?:and )?then(?-u:\b)| *and(?-u:\b))?| -+ | (?:and then|then|and|but) |然后|并且?|接着|再|--",
        )
    });
    let (marked, origins) = mark(text, literals, marks);
    let mut sentence = clauses.last().map_or(0, |clause| clause.sentence + 1);
    let mut start = 0;
    let breaks =
        BREAK.captures_iter(&marked).map(|it| (it.get_match().range(), it.name("stop").is_some()));
    for (gap, is_stop) in breaks.chain([(marked.len()..marked.len(), true)]) {
        let (before, after) = (&marked[start..gap.start], &marked[gap.end..]);
        if gap.start < marked.len() && goes_on(before, marked[gap.clone()].trim(), after, marks) {
            continue;
        }
        let own = text[origins[start]..origins[gap.start]].trim();
        if !own.is_empty() {
            let marked = respelled(&respaced(before), text);
            let (text, is_remark) = (own.to_owned(), is_remark(&marked));
            clauses.push(Clause { text, marked, message, sentence, case: None, is_remark });
        }
        (start, sentence) = (gap.end, sentence + usize::from(is_stop));
    }
}

fn is_remark(marked: &str) -> bool {
    let stays = pattern!(
        "(stays?|remains?|left|kept) (exactly )?(as|the same|untouched|unchanged|alone|put|where\
         |empty|blank|whole)|untouched $|else … (identical|the same)|^hands off\
         |(has to|have to|must|should) stay|as is $|^leave .* (alone|as|be)\
         |^(please )?(don't|dont|do not|never) (change|touch|edit|alter|re-?order|mess|add)\
         |^(same|still in|in the same|keep the) … (order|height|dimensions)|<blank> … means\
         |^(and |but )?now (it's|it is|they're|they are)\
         |<column> as (an? |real |plain )?numbers?|head(er|ing)s?( row)? (just |only )once\
         |(不要?|别|不能)(变|动|乱|改|丢|加|碰)|(不用|别)管|照旧|保持原|原样保留"
    );
    stays.is_in(marked) && !pattern!("<path>|<number>|<size>|<quote>|<date>|<cell>").is_in(marked)
}

/// The marked text, and for each of its bytes and its end the place in `text`.
fn mark(
    text: &str,
    literals: Vec<(Range<usize>, Literal)>,
    marks: &mut Marks,
) -> (String, Vec<usize>) {
    let (mut marked, mut origins, mut at) = (String::new(), Vec::new(), 0);
    let mut literals = literals.into_iter().peekable();
    while let Some(next) = text[at..].chars().next() {
        let start = at;
        if let Some((place, literal)) = literals.next_if(|(place, _)| place.start == at) {
            let is_ordinal = literal.class == Class::Number && !literal.more.is_empty();
            marked.extend(marks.add(literal));
            at = place.end;
            let suffix = text[at..].get(..2).filter(|it| ["st", "nd", "rd", "th"].contains(it));
            if is_ordinal
                || (suffix.is_some() && text[start..].starts_with(|c: char| c.is_ascii_digit()))
            {
                marked += "th";
                at += if is_ordinal { 0 } else { 2 };
            }
        } else {
            match next {
                '。' => marked.push('\n'),
                '；' => marked += "; ",
                '→' | '⇒' => marked += "->",
                '×' => marked.push('x'),
                '*' if marked.trim_end().ends_with(is_mark) => marked.push('x'),
                '’' => marked.push('\''),
                '～' | '~' | '–' | '—' => marked.push('-'),
                '￥' => marked.push('¥'),
                '\u{ff01}'..='\u{ff5e}' => marked.extend(char::from_u32(u32::from(next) - 0xfee0)),
                '\n' => marked.push('\n'),
                _ if next.is_whitespace() || is_mark(next) => marked.push(' '),
                _ => marked.push(next),
            }
            at += next.len_utf8();
        }
        origins.resize(marked.len(), start);
    }
    origins.push(text.len());
    (marked, origins)
}

/// Whether `gap` only joins the parts of a list or a phrase.
fn goes_on(before: &str, gap: &str, after: &str, marks: &Marks) -> bool {
    let class = |mark: Option<char>| mark.and_then(|mark| marks.get(mark)).map(|it| it.class);
    let rest = after.trim_start().trim_start_matches("the ");
    let (left, right) = (class(before.trim_end().chars().next_back()), class(rest.chars().next()));
    let is_list = left.zip(right).is_some_and(|(a, b)| a == b || (a.is_column() && b.is_column()));
    match gap.to_lowercase().as_str() {
        "." => pattern!("(e\\.g|i\\.e|vs)$").is_in(before),
        "\n" | "!" | "?" | ";" => false,
        // In `a.png, b.png is the logo` the second path begins a clause of its own.
        "," if is_list => {
            left != Some(Class::Path)
                || !pattern!("^ <path> (is|has|should|gets|是|里|的|就?不|也)").is_in(after)
        }
        ":" => {
            is_list
                || left.is_some_and(|it| it != Class::Path && it != Class::Url)
                || pattern!("(columns?|order|.*列|.*顺序) $").is_in(before)
        }
        "-" | "--" if after.starts_with('>') => true,
        "-" | "--" => left.zip(right).is_some_and(|(a, _)| a != Class::Path),
        "and" if left == Some(Class::Path) => is_list,
        "and" => {
            let has_verb = pattern!(
                "^[a-z]+ (it|them|the|that|this|those|to|by|as|in|into|an?|all|every~|me|only\
                 |out|up|<mark>)"
            );
            let is_phrase = pattern!(
                "^(white|height|width|over|above|up|below|under|last|so|bottom|right|the|with\
                 |whose|where)"
            );
            !has_verb.is_in(after) || is_phrase.is_in(after)
        }
        "then" | ", then" => is_list || after.trim_start().starts_with("by "),
        "but" => pattern!("(all|every~|nothing|anything) $").is_in(before),
        "并" => before.ends_with('合') || after.starts_with(['排', '列', '到', '成']),
        "再" => {
            before.ends_with(['不', '别'])
                || after.starts_with(['加', '乘', '减', '除']) && left.is_some()
        }
        _ => is_list,
    }
}

/// No space within Chinese, and one between it and an English word, however the user types.
fn respaced(text: &str) -> String {
    let is_dense = |c: char| Language::is_han(c) || is_mark(c);
    let (mut spaced, mut had_space) = (String::new(), false);
    for next in text.trim().chars() {
        if next == ' ' {
            had_space = true;
            continue;
        }
        if let Some(last) = spaced.chars().next_back() {
            let meet = |a: char, b: char| a.is_ascii_alphabetic() && Language::is_han(b);
            if meet(last, next)
                || meet(next, last)
                || (had_space && !(is_dense(last) && is_dense(next)))
            {
                spaced.push(' ');
            }
        }
        spaced.push(next);
        had_space = false;
    }
    spaced
}
