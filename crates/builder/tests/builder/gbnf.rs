//! Enough of GBNF to tell whether a text fits a grammar, and to make one up that does.

use std::collections::{BTreeSet, HashMap};
use std::iter::Peekable;
use std::str::Chars;

enum Node {
    Text(String),
    /// Ranges, and whether a character must lie outside them.
    Class(Vec<(char, char)>, bool),
    Rule(String),
    Sequence(Vec<Node>),
    Either(Vec<Node>),
    Repeat(Box<Node>, usize, usize),
}

pub struct Grammar(HashMap<String, Node>);

type Source<'a> = Peekable<Chars<'a>>;
type Ends = BTreeSet<usize>;

impl Grammar {
    pub fn new(text: &str) -> Self {
        let rules = text.lines().filter(|line| !line.is_empty()).map(|line| {
            let (name, body) = line.split_once(" ::= ").unwrap();
            (name.to_owned(), either(&mut body.chars().peekable()))
        });
        Self(rules.collect())
    }

    pub fn accepts(&self, text: &str) -> bool {
        self.ends(&self.0["root"], text, 0, &mut HashMap::new()).contains(&text.len())
    }

    fn ends<'g>(
        &'g self,
        node: &'g Node,
        text: &str,
        at: usize,
        memo: &mut HashMap<(&'g str, usize), Ends>,
    ) -> Ends {
        let mut after = |node: &'g Node, starts: &Ends| -> Ends {
            starts.iter().flat_map(|&at| self.ends(node, text, at, memo)).collect()
        };
        match node {
            Node::Text(own) => {
                text[at..].starts_with(own).then_some(at + own.len()).into_iter().collect()
            }
            Node::Class(ranges, is_outside) => {
                let fits =
                    |c: &char| ranges.iter().any(|it| (it.0..=it.1).contains(c)) != *is_outside;
                text[at..]
                    .chars()
                    .next()
                    .filter(fits)
                    .map(|c| at + c.len_utf8())
                    .into_iter()
                    .collect()
            }
            Node::Rule(name) => {
                if !memo.contains_key(&(name, at)) {
                    let ends = self.ends(&self.0[name], text, at, memo);
                    memo.insert((name, at), ends);
                }
                memo[&(name.as_str(), at)].clone()
            }
            Node::Sequence(nodes) => {
                nodes.iter().fold([at].into(), |starts, node| after(node, &starts))
            }
            Node::Either(nodes) => {
                nodes.iter().flat_map(|node| after(node, &[at].into())).collect()
            }
            Node::Repeat(node, least, most) => {
                let (mut all, mut starts) = (Ends::new(), Ends::from([at]));
                for count in 0..=*most {
                    all.extend(starts.iter().filter(|_| count >= *least));
                    starts = &after(node, &starts) - &all;
                    if starts.is_empty() {
                        break;
                    }
                }
                all
            }
        }
    }

    /// `pick` chooses one of that many options. `None` if the text runs on and on.
    pub fn make_up(&self, pick: &mut dyn FnMut(usize) -> usize) -> Option<String> {
        let (mut text, mut waiting) = (String::new(), vec![&self.0["root"]]);
        for _ in 0..5_000 {
            let Some(node) = waiting.pop() else { return Some(text) };
            match node {
                Node::Text(own) => text += own,
                Node::Class(_, true) => text.push('x'),
                Node::Class(ranges, false) => text.push(ranges[pick(ranges.len())].0),
                Node::Rule(name) => waiting.push(&self.0[name]),
                Node::Sequence(nodes) => waiting.extend(nodes.iter().rev()),
                Node::Either(nodes) => waiting.push(&nodes[pick(nodes.len())]),
                Node::Repeat(node, least, _) => waiting.extend(vec![&**node; least + pick(3) / 2]),
            }
        }
        None
    }
}

fn either(source: &mut Source) -> Node {
    let mut options = vec![Vec::new()];
    while let Some(next) = source.next().filter(|&next| next != ')') {
        let sequence = options.last_mut().unwrap();
        let mut repeat = |least, most| Node::Repeat(Box::new(sequence.pop().unwrap()), least, most);
        let node = match next {
            ' ' => continue,
            '|' => {
                options.push(Vec::new());
                continue;
            }
            '(' => either(source),
            '"' => Node::Text(characters(source, '"').into_iter().map(|it| it.0).collect()),
            '[' => class(source),
            '?' => repeat(0, 1),
            '*' => repeat(0, usize::MAX),
            '+' => repeat(1, usize::MAX),
            '{' => {
                let counts: String = source.take_while(|&c| c != '}').collect();
                let (least, most) = counts.split_once(',').unwrap_or((&counts, &counts));
                repeat(least.parse().unwrap(), most.parse().unwrap())
            }
            first => {
                assert!(first.is_ascii_alphabetic(), "{first} begins no rule");
                let rest = std::iter::from_fn(|| {
                    source.next_if(|c| c.is_ascii_alphanumeric() || *c == '-')
                });
                Node::Rule([first].into_iter().chain(rest).collect())
            }
        };
        options.last_mut().unwrap().push(node);
    }
    Node::Either(options.into_iter().map(Node::Sequence).collect())
}

/// Each with whether it was escaped.
fn characters(source: &mut Source, end: char) -> Vec<(char, bool)> {
    let mut found = Vec::new();
    while let Some(next) = source.next().filter(|&next| next != end) {
        let escaped = (next == '\\').then(|| match source.next().unwrap() {
            'n' => '\n',
            code @ ('x' | 'u') => {
                let hex: String = source.take(if code == 'x' { 2 } else { 4 }).collect();
                char::from_u32(u32::from_str_radix(&hex, 16).unwrap()).unwrap()
            }
            other => other,
        });
        found.push((escaped.unwrap_or(next), escaped.is_some()));
    }
    found
}

fn class(source: &mut Source) -> Node {
    let is_outside = source.next_if_eq(&'^').is_some();
    let (all, mut ranges) = (characters(source, ']'), Vec::new());
    let mut rest = &all[..];
    while let [(first, _), after @ ..] = rest {
        let (last, after) = match after {
            [('-', false), (last, _), after @ ..] => (last, after),
            _ => (first, after),
        };
        ranges.push((*first, *last));
        rest = after;
    }
    Node::Class(ranges, is_outside)
}
