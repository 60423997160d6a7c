//! Where an unfinished plan stands in its skeleton, and so how its next line can begin.

use crate::answers::flow::{Line, LineKind};

const INDENT: usize = 4;
/// Each header of an outline, and how it begins in a plan.
const HEADERS: [(&str, &str); 9] = [
    ("for each", "for "),
    ("if", "if "),
    ("elif", "elif "),
    ("else", "else:"),
    ("while", "while "),
    ("try", "try:"),
    ("except", "except"),
    ("parallel", "with parallel"),
    ("lane", "with lane"),
];

pub struct Layout<'a> {
    /// The outline's lines that are still to come.
    left: &'a [Line],
    /// The headers of the open blocks, the outermost first.
    open: Vec<&'static str>,
    /// The innermost of them has no line yet.
    is_empty: bool,
    /// The plan has left the outline, so any block can come next.
    pub is_free: bool,
}

impl<'a> Layout<'a> {
    /// After the whole lines of `text`.
    pub fn of(text: &str, outline: &'a [Line]) -> Self {
        let mut layout = Self { left: outline, open: Vec::new(), is_empty: false, is_free: false };
        text.lines().for_each(|line| layout.take(line));
        layout
    }

    fn take(&mut self, line: &str) {
        let code = line.trim_start();
        let depth = (line.len() - code.len()) / INDENT;
        let expected = self.left.first().filter(|next| next.depth == depth).map(|it| &it.kind);
        self.open.truncate(depth);
        if code.starts_with('#') {
            self.is_free |= !matches!(expected, Some(LineKind::Action(_)));
            let action = self.left.iter().position(|it| matches!(it.kind, LineKind::Action(_)));
            self.left = &self.left[action.map_or(self.left.len(), |place| place + 1)..];
        } else if let Some((keyword, _)) = HEADERS.into_iter().find(|it| code.starts_with(it.1)) {
            match expected {
                Some(LineKind::Header { keyword: next, .. }) if *next == keyword => {
                    self.left = &self.left[1..];
                }
                _ => self.is_free |= !["elif", "else"].contains(&keyword),
            }
            self.open.push(keyword);
            self.is_empty = true;
        } else if !code.starts_with('@') {
            self.is_empty = false;
        }
    }

    /// The place of the action whose comment comes next.
    pub fn next_action(&self) -> Option<usize> {
        self.left.iter().find_map(|line| match line.kind {
            LineKind::Action(place) => Some(place),
            LineKind::Header { .. } => None,
        })
    }

    pub fn indent(&self) -> usize {
        self.open.len() * INDENT
    }

    /// The shallowest depth for a line. A `try` is left only through its `except`.
    fn least_depth(&self) -> usize {
        if self.is_empty {
            return self.open.len();
        }
        let in_try = self.open.iter().rposition(|it| *it == "try").map_or(0, |depth| depth + 1);
        let expected = self.left.first().filter(|_| !self.is_free).map_or(0, |next| next.depth);
        in_try.max(expected.min(self.open.len()))
    }

    fn is_in_parallel(&self, depth: usize) -> bool {
        depth > 0 && self.open[depth - 1] == "parallel"
    }

    /// The indents at which a call or an assignment can stand.
    pub fn statements(&self) -> Vec<usize> {
        let depths = (self.least_depth()..=self.open.len()).filter(|it| !self.is_in_parallel(*it));
        depths.map(|depth| depth * INDENT).collect()
    }

    pub fn comments(&self) -> Vec<usize> {
        let is_due = |indent: &usize| match self.left.first() {
            _ if self.is_free => self.next_action().is_some(),
            Some(Line { depth, kind: LineKind::Action(_) }) => depth * INDENT == *indent,
            _ => false,
        };
        self.statements().into_iter().filter(is_due).collect()
    }

    /// The headers that can come next, each with its indent.
    pub fn headers(&self) -> Vec<(usize, &'static str)> {
        let is_due = |depth: usize, keyword: &str| match self.left.first() {
            _ if self.is_free => true,
            Some(Line { depth: at, kind: LineKind::Header { keyword: next, .. } }) => {
                (*at, *next) == (depth, keyword)
            }
            _ => false,
        };
        let least = self.least_depth();
        let fits = |depth: usize, keyword: &str| {
            let before = self.open.get(depth).copied().filter(|_| !self.is_empty);
            let closes_try = self.open.iter().skip(depth + 1).any(|it| *it == "try");
            match keyword {
                "except" => before == Some("try") && !closes_try && depth + 1 >= least,
                "elif" | "else" => matches!(before, Some("if" | "elif")) && depth >= least,
                _ => {
                    let has_its_place = self.is_in_parallel(depth) == (keyword == "lane");
                    depth >= least && has_its_place && is_due(depth, keyword)
                }
            }
        };
        let all =
            (0..=self.open.len()).flat_map(|depth| HEADERS.map(|(keyword, _)| (depth, keyword)));
        all.filter(|it| fits(it.0, it.1))
            .map(|(depth, keyword)| (depth * INDENT, keyword))
            .collect()
    }

    pub fn can_end(&self) -> bool {
        self.next_action().is_none() && !self.is_empty && !self.open.contains(&"try")
    }
}
