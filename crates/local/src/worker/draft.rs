//! Guesses the next tokens by prompt lookup. An answer mostly copies its request and its examples,
//! and a few tokens in one batch cost little more than one. The model still chooses each token.

/// The kernels take tokens in fours.
const GROUP: usize = 4;
/// A match this long is worth a guess, and one this long a second group.
const SHORT_MATCH: usize = 2;
const LONG_MATCH: usize = 4;
const LONGEST_MATCH: usize = 16;

/// What followed the latest and longest earlier match of the end of `text`. It fills up the group
/// of the `unread` last tokens.
pub fn draft<T: PartialEq>(text: &[T], unread: usize) -> &[T] {
    let match_before = |end: usize| {
        let pairs = text[..end].iter().rev().zip(text.iter().rev());
        pairs.take(LONGEST_MATCH).take_while(|(a, b)| a == b).count()
    };
    let best = (1..text.len()).map(|end| (match_before(end), end)).max();
    let Some((length, end)) = best.filter(|(length, _)| *length >= SHORT_MATCH) else { return &[] };
    let more = if length >= LONG_MATCH { GROUP } else { 0 };
    let count = unread.next_multiple_of(GROUP) - unread + more;
    &text[end..text.len().min(end + count)]
}
