//! Cuts a text into logical lines of tokens.

use serde_json::Number;
use tenon_messages::{Label, msg};

use crate::{MAX_BYTES, NotationError};

const MAX_BRACKETS: usize = 64;
/// The longer first, so that `<=` is not read as `<`.
const SIGNS: [&str; 31] = [
    "**", "//", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "+", "-", "*", "/", "%", "~", "|",
    "<", ">", "=", "(", ")", "[", "]", "{", "}", ",", ":", ".", "@", "!",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Name(String),
    Number(Number),
    Text(String),
    Format(Vec<Part>),
    Sign(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Text(String),
    /// What stands in braces, and its format, such as `.2f`.
    Value(Vec<Token>, String),
}

#[derive(Debug)]
pub struct Line {
    pub number: usize,
    pub indent: usize,
    /// The comment lines since the last line of code.
    pub comments: Vec<String>,
    pub tokens: Vec<Token>,
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    brackets: usize,
}

pub fn lines(text: &str) -> Result<Vec<Line>, NotationError> {
    if text.len() > MAX_BYTES {
        let message = msg!("notation.too_large", limit = MAX_BYTES >> 20);
        return Err(NotationError { line: 1, message });
    }
    let text = text.replace("\r\n", "\n");
    let mut lexer = Lexer { rest: &text, line: 1, brackets: 0 };
    let (mut lines, mut comments) = (Vec::new(), Vec::new());
    while !lexer.rest.is_empty() {
        let margin = lexer.take_while(|c| c != '\n' && c.is_whitespace());
        let indent = margin.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let number = lexer.line;
        if lexer.eat("#") {
            comments.push(lexer.take_while(|c| c != '\n').trim().to_owned());
        }
        let tokens = lexer.tokens(&["\n"]);
        let tokens = tokens.map_err(|message| NotationError { line: number, message })?;
        if !tokens.is_empty() {
            lines.push(Line { number, indent, comments: std::mem::take(&mut comments), tokens });
        }
        lexer.next();
    }
    Ok(lines)
}

impl<'a> Lexer<'a> {
    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        self.line += usize::from(next == '\n');
        Some(next)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, holds: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !holds(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// Up to the first of `ends` that is in no bracket.
    fn tokens(&mut self, ends: &[&str]) -> Result<Vec<Token>, Label> {
        let (mut tokens, outside) = (Vec::new(), self.brackets);
        while let Some(next) = self.rest.chars().next() {
            if self.brackets == outside && ends.iter().any(|end| self.rest.starts_with(end)) {
                break;
            } else if next.is_whitespace() {
                self.next();
            } else if self.eat("\\\n") {
                self.line += 1;
            } else if next == '#' {
                self.take_while(|c| c != '\n');
            } else {
                tokens.push(self.token(next, outside)?);
            }
        }
        if self.brackets == outside { Ok(tokens) } else { Err(msg!("notation.unclosed_bracket")) }
    }

    fn token(&mut self, next: char, outside: usize) -> Result<Token, Label> {
        if next.is_ascii_digit() {
            return self.number();
        }
        let word = self.take_while(|c| c.is_alphanumeric() || c == '_');
        if self.rest.starts_with(['"', '\'']) && ["", "r", "f", "rf", "fr"].contains(&word) {
            return self.text(word.contains('r'), word.contains('f'));
        } else if !word.is_empty() {
            return Ok(Token::Name(word.to_owned()));
        }
        let sign = SIGNS.into_iter().find(|sign| self.eat(sign));
        match sign.ok_or_else(|| msg!("notation.stray_character", next))? {
            sign @ ("(" | "[" | "{") => self.open().map(|()| Token::Sign(sign)),
            ")" | "]" | "}" if self.brackets == outside => {
                Err(msg!("notation.stray_bracket", next))
            }
            sign @ (")" | "]" | "}") => {
                self.brackets -= 1;
                Ok(Token::Sign(sign))
            }
            sign => Ok(Token::Sign(sign)),
        }
    }

    fn open(&mut self) -> Result<(), Label> {
        self.brackets += 1;
        if self.brackets > MAX_BRACKETS {
            return Err(msg!("notation.too_many_brackets", limit = MAX_BRACKETS));
        }
        Ok(())
    }

    fn number(&mut self) -> Result<Token, Label> {
        let is_digit = |c: char| c.is_ascii_digit() || c == '_';
        let mut written = self.take_while(is_digit).to_owned();
        for marks in [&["."][..], &["e", "e-", "e+", "E"]] {
            let goes_on = |mark: &&&str| {
                self.rest.strip_prefix(**mark).is_some_and(|it| it.starts_with(is_digit))
            };
            if let Some(mark) = marks.iter().find(goes_on) {
                self.eat(mark);
                written += mark;
                written += self.take_while(is_digit);
            }
        }
        let written = written.replace('_', "");
        let whole = written.parse::<u64>().ok().map(Number::from);
        let number = whole.or_else(|| Number::from_f64(written.parse().ok()?));
        number.map(Token::Number).ok_or_else(|| msg!("notation.number_too_large", written))
    }

    fn text(&mut self, is_raw: bool, is_format: bool) -> Result<Token, Label> {
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| self.eat(quote));
        let quote = quote.unwrap_or_default();
        let (mut parts, mut text) = (Vec::new(), String::new());
        while !self.eat(quote) {
            match self.next().filter(|&c| c != '\n' || quote.len() > 1) {
                None => return Err(msg!("notation.unclosed_quote")),
                Some('\\') if is_raw => text.extend(['\\'].into_iter().chain(self.next())),
                Some('\\') => self.escape(&mut text),
                Some('{') if is_format && !self.eat("{") => {
                    parts.extend([Part::Text(std::mem::take(&mut text)), self.placeholder()?]);
                }
                Some('}') if is_format && self.eat("}") => text.push('}'),
                Some(other) => text.push(other),
            }
        }
        if !is_format {
            return Ok(Token::Text(text));
        }
        parts.push(Part::Text(text));
        Ok(Token::Format(parts))
    }

    /// As in Python, a backslash that begins no escape stays, which keeps `"\d+"` a pattern.
    fn escape(&mut self, text: &mut String) {
        const PLAIN: [(&str, char); 6] =
            [("n", '\n'), ("t", '\t'), ("r", '\r'), ("\\", '\\'), ("\"", '"'), ("'", '\'')];
        let coded = self.rest.strip_prefix('u').and_then(|rest| rest.get(..4));
        let coded = coded.and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
        if let Some(character) = coded {
            self.rest = &self.rest["u0000".len()..];
            text.push(character);
        } else {
            let plain = PLAIN.into_iter().find(|(code, _)| self.eat(code));
            text.push(plain.map_or('\\', |(_, character)| character));
        }
    }

    fn placeholder(&mut self) -> Result<Part, Label> {
        self.open()?;
        let tokens = self.tokens(&["}", ":", "\n"])?;
        self.brackets -= 1;
        let format = if self.eat(":") { self.take_while(|c| c != '}' && c != '\n') } else { "" };
        if !self.eat("}") {
            return Err(msg!("notation.unclosed_placeholder"));
        }
        Ok(Part::Value(tokens, format.to_owned()))
    }
}
