//! A web page as a tree, and the text that a reader sees in it.

use std::cell::Cell;
use std::collections::HashSet;

use ego_tree::NodeId;
use scraper::{ElementRef, Html, Node};
use tenon_engine::{Context, Fault};
use tenon_messages::msg;

use super::{UNSEEN, check, hidden, is_block};

pub struct Page {
    pub html: Html,
    hidden: HashSet<NodeId>,
    skipped_hidden: Cell<bool>,
    skipped_footnote: Cell<bool>,
}

/// Raised text, as it is written on one line.
pub enum Raised {
    Footnote(String),
    Text(String),
}

impl Page {
    pub fn parse(source: &str, context: &Context) -> Result<Self, Fault> {
        check(source)?;
        let html = Html::parse_document(source);
        let hidden = hidden::find(&html, context)?;
        Ok(Self {
            html,
            hidden,
            skipped_hidden: Cell::new(false),
            skipped_footnote: Cell::new(false),
        })
    }

    pub fn is_seen(&self, element: ElementRef) -> bool {
        let is_hidden = self.hidden.contains(&element.id());
        if is_hidden && element.text().any(|text| !text.trim().is_empty()) {
            self.skipped_hidden.set(true);
        }
        !is_hidden && !UNSEEN.contains(&element.value().name())
    }

    /// The page's source, without what is hidden.
    pub fn seen_source(&self) -> String {
        let mut html = self.html.clone();
        for element in
            self.html.root_element().descendent_elements().filter(|it| !self.is_seen(*it))
        {
            if let Some(mut node) = html.tree.get_mut(element.id()) {
                node.detach();
            }
        }
        html.html()
    }

    /// On one line, with single spaces, and without footnote marks.
    pub fn text(&self, element: ElementRef) -> String {
        let mut text = String::new();
        // `None` stands for the end of a block. A page can nest deeper than recursion could go.
        let mut pending: Vec<_> = element.children().rev().map(Some).collect();
        while let Some(next) = pending.pop() {
            let Some(node) = next else {
                text.push(' ');
                continue;
            };
            if let Node::Text(words) = node.value() {
                text.push_str(words);
            }
            let Some(inner) = ElementRef::wrap(node).filter(|inner| self.is_seen(*inner)) else {
                continue;
            };
            match raised(inner, &text) {
                Some(Raised::Footnote(_)) => self.skipped_footnote.set(true),
                Some(Raised::Text(words)) => text += &words,
                None => {
                    // A struck-out old price often stands right before the new one.
                    let stands_apart =
                        matches!(inner.value().name(), "br" | "td" | "th" | "del" | "s" | "strike");
                    if stands_apart || is_block(inner.value()) {
                        text.push(' ');
                        pending.push(None);
                    }
                    pending.extend(node.children().rev().map(Some));
                }
            }
        }
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Tells what was left out of the text that has been taken from it.
    pub fn note(&self, context: &Context) {
        if self.skipped_hidden.get() {
            context.note("html.hidden_text", msg!("html.hidden_text"));
        }
        if self.skipped_footnote.get() {
            context.note("html.footnote_marks", msg!("html.footnote_marks"));
        }
    }
}

/// What a `sup` element means after the text `before`. Its digits must never join a number's.
pub fn raised(element: ElementRef, before: &str) -> Option<Raised> {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    /// A longer text is no mark and no power.
    const MAX_CHARACTERS: usize = 20;
    if element.value().name() != "sup" {
        return None;
    }
    let text: String = element.text().flat_map(str::chars).take(MAX_CHARACTERS + 1).collect();
    if text.chars().count() > MAX_CHARACTERS {
        return None;
    }
    let text = text.trim().to_owned();
    let number = before
        .chars()
        .rev()
        .take_while(|c| c.is_ascii_digit() || matches!(c, '.' | ','))
        .take(3)
        .count();
    let follows_digit = before.ends_with(|c: char| c.is_ascii_digit());
    let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
    let is_mark = text.starts_with(['[', '(', '*', '†', '‡', '§', '注'])
        || element.child_elements().any(|child| child.value().name() == "a")
        // Powers have short bases, as in 10⁶ and 2⁸, and cents have two digits.
        || (follows_digit && text.len() == 1 && (number >= 3 || text.starts_with(|c: char| c.is_ascii_alphabetic())))
        || (before.ends_with('%') && is_digits);
    Some(match text {
        _ if is_mark => Raised::Footnote(text),
        _ if follows_digit && text.contains(|c: char| c.is_ascii_digit()) => {
            Raised::Text(format!("^{text}"))
        }
        _ if is_digits => {
            Raised::Text(text.bytes().map(|digit| DIGITS[usize::from(digit - b'0')]).collect())
        }
        _ => Raised::Text(text),
    })
}
