//! Finds what a formula refers to, and rewrites that. The rest of its text stays as it is, so a
//! formula need not be understood to be moved.

mod reference;
mod resolve;

use std::borrow::Cow;
use std::ops::Range;

pub use self::reference::Reference;
pub use self::resolve::Scope;

pub const BROKEN: &str = "#REF!";

#[derive(Debug)]
pub struct Token<'f> {
    pub span: Range<usize>,
    /// Its sheet prefix, such as `'My sheet'!`. May be empty.
    pub prefix: &'f str,
    pub kind: Kind<'f>,
}

#[derive(Debug)]
pub enum Kind<'f> {
    Reference(Reference),
    Name(&'f str),
    /// Without a prefix such as `_xlfn.`.
    Function(&'f str),
    /// `Sales[Amount]`. The specifier has its outer brackets.
    Structured {
        table: &'f str,
        specifier: &'f str,
    },
    /// A range with a computed end, or the `#` of a spilled range.
    Operator,
}

impl Token<'_> {
    /// The sheet that its prefix names. Several are `First:Last`.
    pub fn sheet(&self) -> Option<Cow<'_, str>> {
        let name = self.prefix.strip_suffix('!')?;
        let quoted = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\''));
        Some(quoted.map_or(name.into(), |name| name.replace("''", "'").into()))
    }

    pub fn is_external(&self) -> bool {
        self.prefix.contains('[')
    }

    /// Whether it points into `sheet`. `is_local` says whether its formula is on that sheet.
    pub fn is_on(&self, sheet: &str, is_local: bool) -> bool {
        self.sheet().map_or(is_local, |name| same_name(&name, sheet))
    }
}

/// Letter case doesn't count in the names of sheets, tables and columns.
pub fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

pub fn sheet_prefix(name: &str) -> String {
    format!("'{}'!", name.replace('\'', "''"))
}

pub fn tokens(formula: &str) -> impl Iterator<Item = Token<'_>> {
    let mut scanner = Scanner { text: formula, at: 0 };
    std::iter::from_fn(move || scanner.token())
}

/// `formula` with the tokens replaced for which `replace` gives a text.
pub fn rewrite<'f>(
    formula: &'f str,
    mut replace: impl FnMut(&Token) -> Option<String>,
) -> Cow<'f, str> {
    let (mut text, mut copied) = (String::new(), 0);
    for token in tokens(formula) {
        if let Some(new) = replace(&token).filter(|new| *new != formula[token.span.clone()]) {
            text.extend([&formula[copied..token.span.start], &new]);
            copied = token.span.end;
        }
    }
    if copied == 0 { formula.into() } else { (text + &formula[copied..]).into() }
}

/// Adjusts the relative references of `formula`, as if it were copied by this many rows and
/// columns.
pub fn offset(formula: &str, rows: i64, columns: i64) -> Cow<'_, str> {
    rewrite(formula, |token| {
        let Kind::Reference(reference) = token.kind else { return None };
        let moved = reference.offset(rows, columns);
        Some(moved.map_or_else(|| BROKEN.into(), |moved| format!("{}{moved}", token.prefix)))
    })
}

/// What the formula in row `from` becomes when it is filled to row `to`.
pub fn filled(formula: &str, from: u32, to: u32) -> Cow<'_, str> {
    offset(formula, i64::from(to) - i64::from(from), 0)
}

/// The cells and ranges that it names without a sheet.
pub fn local_references(formula: &str) -> impl Iterator<Item = Reference> {
    tokens(formula).filter_map(|token| match token.kind {
        Kind::Reference(reference) if token.prefix.is_empty() => Some(reference),
        _ => None,
    })
}

pub fn calls(formula: &str, functions: &[&str]) -> bool {
    tokens(formula)
        .any(|token| matches!(token.kind, Kind::Function(name) if is_among(name, functions)))
}

pub fn is_among(name: &str, functions: &[&str]) -> bool {
    functions.iter().any(|known| known.eq_ignore_ascii_case(name))
}

struct Scanner<'f> {
    text: &'f str,
    at: usize,
}

impl<'f> Scanner<'f> {
    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    fn word_end(&self, from: usize) -> usize {
        (from..).find(|&at| !self.byte(at).is_some_and(is_word)).unwrap_or(from)
    }

    /// Just past the quoted text that starts at `from`. A doubled quote doesn't end it.
    fn quote_end(&self, from: usize) -> usize {
        let (quote, mut at) = (self.byte(from), from + 1);
        while at < self.text.len() {
            match (self.byte(at) == quote, self.byte(at + 1) == quote) {
                (true, true) => at += 2,
                (true, false) => return at + 1,
                _ => at += 1,
            }
        }
        self.text.len()
    }

    /// Just past the brackets that open at `from`. An apostrophe escapes the next character.
    fn bracket_end(&self, from: usize) -> usize {
        let (mut depth, mut at) = (0, from);
        while let Some(byte) = self.byte(at) {
            at += if byte == b'\'' { 2 } else { 1 };
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            if depth == 0 {
                return at;
            }
        }
        self.text.len()
    }

    /// Just past the sheet prefix at `start`, if there is one.
    fn prefix_end(&self, start: usize) -> Option<usize> {
        let mut end = match self.byte(start)? {
            b'\'' => self.quote_end(start),
            b'[' => self.word_end(self.bracket_end(start)),
            _ => self.word_end(start),
        };
        if self.byte(end) == Some(b':') && Reference::parse(&self.text[start..end]).is_none() {
            end = self.word_end(end + 1);
        }
        (self.byte(end) == Some(b'!')).then_some(end + 1)
    }

    fn token(&mut self) -> Option<Token<'f>> {
        loop {
            let start = self.at;
            self.at += 1;
            match self.byte(start)? {
                b'"' => self.at = self.quote_end(start),
                b'#' if self.byte(self.at).is_some_and(|byte| byte.is_ascii_alphabetic()) => {
                    let rest = &self.text[start..];
                    self.at =
                        if rest.starts_with("#N/A") { start + 4 } else { self.word_end(self.at) };
                }
                b'#' | b':' => {
                    return Some(Token { span: start..self.at, prefix: "", kind: Kind::Operator });
                }
                byte if is_word(byte) || matches!(byte, b'\'' | b'[') => {
                    let body = self.prefix_end(start).unwrap_or(start);
                    let (kind, end) = self.body(body);
                    self.at = end.max(start + 1);
                    if let Some(kind) = kind {
                        return Some(Token {
                            span: start..end,
                            prefix: &self.text[start..body],
                            kind,
                        });
                    }
                }
                _ => {}
            }
        }
    }

    /// The token at `start`, and where it ends. A number has no kind.
    fn body(&self, start: usize) -> (Option<Kind<'f>>, usize) {
        let (text, end) = (self.text, self.word_end(start));
        let word = &text[start..end];
        match self.byte(end) {
            Some(b'(') if !word.is_empty() => {
                let name = word.trim_start_matches("_xlfn.").trim_start_matches("_xlws.");
                return (Some(Kind::Function(name)), end);
            }
            Some(b'[') => {
                let close = self.bracket_end(end);
                return (
                    Some(Kind::Structured { table: word, specifier: &text[end..close] }),
                    close,
                );
            }
            Some(b':') => {
                let far = self.word_end(end + 1);
                let range = Reference::parse(&text[start..far]);
                if range.is_some() && !matches!(self.byte(far), Some(b'(' | b'!')) {
                    return (range.map(Kind::Reference), far);
                }
            }
            _ => {}
        }
        let is_name = word.starts_with(|c: char| !c.is_ascii_digit() && c != '.');
        let name = || is_name.then_some(Kind::Name(word));
        (Reference::parse(word).map(Kind::Reference).or_else(name), end)
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_.$\\?".contains(&byte)
}
