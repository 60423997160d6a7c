//! The order in which several files are put together.

use std::path::Path;

use super::Chore;
use super::pattern::pattern;
use super::said::Said;
use crate::literals::places_of;

impl Chore {
    /// As they were named, unless the words give one of them another place.
    pub(super) fn sources_in_order(&self) -> Vec<&str> {
        let mut order: Vec<&str> = self.sources.iter().map(|it| &*it.path).collect();
        for place in 0..self.clauses.len() {
            let clause = self.said([place]);
            if !beside_another(&mut order, &clause) {
                self.at_an_end(&mut order, place);
            }
        }
        order
    }

    /// "With the form first", "cover.pdf 放最前面", "it goes in between".
    fn at_an_end(&self, order: &mut Vec<&str>, clause: usize) {
        let spots = [
            (
                0,
                pattern!(
                    "first|(at|on|to) the (front|start|beginning|top)|on top|in front|最前|[在放]前|开头"
                ),
            ),
            (order.len() - 1, pattern!("last|(at|on|to) the (end|back|bottom)|最后|[在放]后|末尾")),
            (1, pattern!("between|in the middle|中间")),
        ];
        let said = self.said([clause]);
        for (spot, words) in spots {
            for hit in said.hits(words) {
                let is_a_sequence = hit.before().trim().is_empty() || hit.after().contains("page");
                let is_new = |it: &&str| self.naming(it).is_some_and(|at| self.message_of(at) > 0);
                let newest = || order.last().copied().filter(|it| spot == 1 && is_new(it));
                let moved = self.last_named(order, hit.before()).or_else(newest);
                if let Some(moved) = moved.filter(|_| !is_a_sequence) {
                    order.retain(|it| *it != moved);
                    order.insert(spot.min(order.len()), moved);
                }
            }
        }
    }

    /// The file that `words` name last, by its path or its bare name.
    fn last_named<'p>(&self, paths: &[&'p str], words: &str) -> Option<&'p str> {
        let place = |path: &str| {
            let is_it = |mark: char| self.marks.get(mark).is_some_and(|it| it.value == path);
            let stem = Path::new(path).file_stem()?.to_str()?;
            words.rfind(is_it).max(places_of(words, stem).last().map(|it| it.start))
        };
        paths.iter().filter_map(|path| Some((place(path)?, *path))).max().map(|it| it.1)
    }
}

/// "Put a.pdf after b.pdf", "在 b.pdf 前面加上 a.pdf". Whether the clause says such a thing.
fn beside_another(order: &mut Vec<&str>, clause: &Said) -> bool {
    let ways = [
        (
            (0, 1, true),
            pattern!(
                "<path> … (after|behind|under~|below|beneath|the (end|back|bottom) of) … <path>\
                 |append~ <path> … to <path>|<path> … [在到] <path> 的?(后|之后|末尾|最后|下)"
            ),
        ),
        (
            (0, 1, false),
            pattern!(
                "<path> … (before|above|(in front|on top) of|the (front|start|beginning|top) of) \
                 … <path>|<path> … [在到] <path> 的?(前|之前|开头|最前|上)"
            ),
        ),
        ((1, 0, true), pattern!("<path> 的?(后|之后|末尾|最后|下)[^,]*[加接放插拼] … <path>")),
        ((1, 0, false), pattern!("<path> 的?(前|之前|开头|最前|上)[^,]*[加接放插拼] … <path>")),
    ];
    for ((moved, fixed, is_after), words) in ways {
        let Some(hit) = clause.find(words) else { continue };
        let place = |order: &[&str], capture| order.iter().position(|it| *it == hit.take(capture));
        let Some(from) = place(order, moved).filter(|_| place(order, fixed).is_some()) else {
            continue;
        };
        let path = order.remove(from);
        order.insert(place(order, fixed).map_or(from, |it| it + usize::from(is_after)), path);
        return true;
    }
    false
}
