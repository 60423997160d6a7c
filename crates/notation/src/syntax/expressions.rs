//! Parses Python's expressions, and MiniJinja's filters.

use serde_json::Value as Json;
use tenon_messages::{Label, MessageArgument, msg};

use super::lex::{self, Part, Token};
use super::{Args, COMPARISON, Comprehension, Expr, NEGATION, NOT, precedence};

/// In one line. It bounds the depth of the tree, and so the stack of all that walks it.
const MAX_OPERATORS: usize = 200;
const RESERVED: [&str; 9] = ["and", "or", "not", "in", "is", "if", "else", "for", "lambda"];

pub type Parsed<T> = Result<T, Label>;

pub struct Cursor<'t> {
    tokens: &'t [Token],
    operators: usize,
}

/// A formula of a plan. `None` if it has anything that the notation lacks.
pub fn parse_expression(source: &str) -> Option<Expr> {
    let lines = lex::lines(source).ok()?;
    let [line] = &lines[..] else { return None };
    let mut cursor = Cursor::new(&line.tokens);
    cursor.expression().ok().filter(|_| cursor.is_done())
}

impl<'t> Cursor<'t> {
    pub fn new(tokens: &'t [Token]) -> Self {
        Self { tokens, operators: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.tokens.is_empty()
    }

    /// Whether the token at `place` is this sign or word.
    pub fn sees(&self, place: usize, wanted: &str) -> bool {
        match self.tokens.get(place) {
            Some(Token::Sign(sign)) => *sign == wanted,
            Some(Token::Name(name)) => name == wanted,
            _ => false,
        }
    }

    /// Takes these signs or words, with a space between each two, if they come next.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let is_next = wanted.split(' ').enumerate().all(|(place, it)| self.sees(place, it));
        if is_next {
            self.tokens = &self.tokens[wanted.split(' ').count()..];
        }
        is_next
    }

    pub fn expect(&mut self, wanted: &str) -> Parsed<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.unexpected(format!("`{wanted}`"))) }
    }

    pub fn unexpected(&self, wanted: impl MessageArgument) -> Label {
        let found = match self.tokens.first() {
            None => msg!("notation.end_of_line"),
            Some(Token::Name(name)) => Label::verbatim(format!("`{name}`")),
            Some(Token::Sign(sign)) => Label::verbatim(format!("`{sign}`")),
            Some(_) => msg!("notation.a_value"),
        };
        msg!("notation.unexpected", wanted, found)
    }

    pub fn name(&mut self) -> Parsed<String> {
        let [Token::Name(name), rest @ ..] = self.tokens else {
            return Err(self.unexpected(msg!("notation.a_name")));
        };
        self.tokens = rest;
        Ok(name.clone())
    }

    pub fn names(&mut self) -> Parsed<Vec<String>> {
        let mut names = vec![self.name()?];
        while self.eat(",") {
            names.push(self.name()?);
        }
        Ok(names)
    }

    fn count_operator(&mut self) -> Parsed<()> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            return Err(msg!("notation.too_many_operators", limit = MAX_OPERATORS));
        }
        Ok(())
    }

    pub fn expression(&mut self) -> Parsed<Expr> {
        if self.eat("lambda") {
            self.count_operator()?;
            let names = self.names()?;
            self.expect(":")?;
            return Ok(Expr::Lambda(names, Box::new(self.expression()?)));
        }
        let value = self.operation(0)?;
        if !self.eat("if") {
            return Ok(value);
        }
        self.count_operator()?;
        let test = self.operation(0)?;
        self.expect("else")?;
        Ok(Expr::Choice(Box::new([value, test, self.expression()?])))
    }

    /// Takes operators that bind at least as tightly as `least`.
    fn operation(&mut self, least: u8) -> Parsed<Expr> {
        let mut left = self.prefixed()?;
        let mut compared: Option<Expr> = None;
        while let Some((sign, level)) = self.operator(least) {
            self.count_operator()?;
            let right = self.operation(level + 1)?;
            let middle = compared.take().filter(|_| level == COMPARISON);
            // Only a small middle is copied, or nested chains would double at each level.
            let is_small = !right.any(&|it| matches!(it, Expr::Binary("and", ..)));
            compared = (level == COMPARISON && is_small).then(|| right.clone());
            left = match middle {
                Some(middle) => left.binary("and", middle.binary(sign, right)),
                None => left.binary(sign, right),
            };
        }
        Ok(left)
    }

    fn operator(&mut self, least: u8) -> Option<(&'static str, u8)> {
        let sign = match self.tokens.first()? {
            Token::Sign(sign) => *sign,
            _ => ["or", "and", "in", "not in", "is not", "is"]
                .into_iter()
                .find(|sign| Cursor::new(self.tokens).eat(sign))?,
        };
        let level = precedence(sign).filter(|level| *level >= least)?;
        self.eat(sign).then_some((sign, level))
    }

    fn prefixed(&mut self) -> Parsed<Expr> {
        if let [Token::Sign("-"), Token::Number(number), rest @ ..] = self.tokens {
            self.tokens = rest;
            let whole = number.as_u64().and_then(|it| 0i64.checked_sub_unsigned(it));
            let value = whole.map_or_else(|| number.as_f64().map(|it| -it).into(), Json::from);
            return self.suffixes(Expr::Constant(value));
        }
        for (sign, level) in [("not", NOT), ("-", NEGATION)] {
            if self.eat(sign) {
                self.count_operator()?;
                return Ok(Expr::Unary(sign, Box::new(self.operation(level)?)));
            }
        }
        let atom = self.atom()?;
        self.suffixes(atom)
    }

    fn suffixes(&mut self, mut value: Expr) -> Parsed<Expr> {
        loop {
            value = if self.eat(".") {
                value.dot(&self.name()?)
            } else if self.eat("(") {
                value.call(self.arguments()?)
            } else if self.eat("[") {
                self.subscript(value)?
            } else if self.eat("|") {
                let name = self.name()?;
                let args = if self.eat("(") { self.arguments()? } else { Args::default() };
                value.filter_with(&name, args)
            } else {
                return Ok(value);
            };
            self.count_operator()?;
        }
    }

    /// After the opening bracket.
    pub fn arguments(&mut self) -> Parsed<Args> {
        let mut args = Args::default();
        while !self.eat(")") {
            if self.sees(1, "=") {
                let name = self.name()?;
                self.expect("=")?;
                args.named.push((name, self.expression()?));
            } else if args.named.is_empty() {
                args.positional.push(self.item()?);
            } else {
                return Err(msg!("notation.positional_after_named"));
            }
            self.separator(")")?;
        }
        Ok(args)
    }

    fn separator(&mut self, end: &str) -> Parsed<()> {
        if self.eat(",") || self.sees(0, end) {
            return Ok(());
        }
        Err(self.unexpected(msg!("notation.comma_or_end", end)))
    }

    fn subscript(&mut self, value: Expr) -> Parsed<Expr> {
        let mut bounds = [Expr::NULL; 3];
        let mut colons = 0;
        loop {
            if !self.sees(0, ":") && (colons == 0 || !self.sees(0, "]")) {
                bounds[colons] = self.expression()?;
            }
            if colons == 2 || !self.eat(":") {
                break;
            }
            colons += 1;
        }
        self.expect("]")?;
        if colons > 0 {
            return Ok(Expr::Slice(Box::new(value), Box::new(bounds)));
        }
        let [index, ..] = bounds;
        Ok(value.at(index))
    }

    /// An expression, or a comprehension that begins with one.
    fn item(&mut self) -> Parsed<Expr> {
        let value = self.expression()?;
        if !self.eat("for") {
            return Ok(value);
        }
        let names = self.names()?;
        self.expect("in")?;
        let over = self.operation(0)?;
        let test = if self.eat("if") { Some(self.operation(0)?) } else { None };
        Ok(Expr::Comprehension(Box::new(Comprehension { value, names, over, test })))
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let (token, rest) = match self.tokens {
            [Token::Name(name), ..] if RESERVED.contains(&name.as_str()) => None,
            [token @ Token::Sign("(" | "[" | "{"), rest @ ..] => Some((token, rest)),
            [Token::Sign(_), ..] | [] => None,
            [token, rest @ ..] => Some((token, rest)),
        }
        .ok_or_else(|| self.unexpected(msg!("notation.a_value")))?;
        self.tokens = rest;
        Ok(match token {
            Token::Number(number) => Expr::constant(number.clone()),
            Token::Text(text) => Expr::constant(text.as_str()),
            Token::Format(parts) => {
                Expr::Format(parts.iter().map(|part| self.part(part)).collect::<Parsed<_>>()?)
            }
            Token::Name(name) => match name.as_str() {
                "True" | "true" => Expr::constant(true),
                "False" | "false" => Expr::constant(false),
                "None" | "none" | "null" => Expr::NULL,
                _ => Expr::name(name),
            },
            Token::Sign("{") => self.dict()?,
            Token::Sign("[") => self.sequence("]")?,
            Token::Sign(_) => self.sequence(")")?,
        })
    }

    fn sequence(&mut self, end: &str) -> Parsed<Expr> {
        let mut items = Vec::new();
        while !self.eat(end) {
            let item = self.item()?;
            let stands_alone = end == ")" || matches!(item, Expr::Comprehension(_));
            if items.is_empty() && stands_alone && self.eat(end) {
                return Ok(item);
            }
            items.push(item);
            self.separator(end)?;
        }
        Ok(if end == ")" { Expr::Tuple(items) } else { Expr::List(items) })
    }

    fn dict(&mut self) -> Parsed<Expr> {
        let mut entries = Vec::new();
        while !self.eat("}") {
            let key = self.expression()?;
            self.expect(":")?;
            entries.push((key, self.expression()?));
            self.separator("}")?;
        }
        Ok(Expr::Dict(entries))
    }

    fn part(&mut self, part: &Part) -> Parsed<Expr> {
        let (tokens, format) = match part {
            Part::Text(text) => return Ok(Expr::constant(text.as_str())),
            Part::Value(tokens, format) => (tokens, format),
        };
        let mut inner = Cursor { tokens, operators: self.operators };
        let value = inner.expression()?;
        if !inner.is_done() {
            return Err(inner.unexpected("`}`"));
        }
        self.operators = inner.operators;
        Ok(if format.is_empty() {
            value
        } else if format.starts_with('%') && format.len() > 1 {
            value.dot("strftime").call(Args::of([Expr::constant(format.as_str())]))
        } else {
            Expr::constant(format!("{{:{format}}}")).dot("format").call(Args::of([value]))
        })
    }
}
