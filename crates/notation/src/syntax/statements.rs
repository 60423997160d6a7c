//! Parses lines into statements, and their indentation into blocks.

use std::collections::VecDeque;

use tenon_messages::msg;
use tenon_workflow::MAX_DEPTH;

use super::expressions::{Cursor, Parsed};
use super::lex::{self, Line};
use super::{Args, Expr};
use crate::NotationError;

/// Marks the place where an unfinished text is to go on.
pub const PROBE: &str = "__next_line__";
/// Python's statements that a plan can't have.
const UNSUPPORTED: &str = "import from def class return break raise del assert";

#[derive(Debug, Clone)]
pub struct Statement {
    pub line: usize,
    /// The comment lines before it.
    pub comments: Vec<String>,
    /// The arguments of its `@step(…)`.
    pub settings: Vec<(String, Expr)>,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Assign(String, Expr),
    /// `+=`, `append` or `extend`.
    Add(String, Expr),
    Run(Expr),
    If {
        branches: Vec<(Expr, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    For {
        names: Vec<String>,
        over: Expr,
        body: Vec<Statement>,
    },
    While {
        condition: Expr,
        body: Vec<Statement>,
    },
    Try {
        body: Vec<Statement>,
        error: Option<String>,
        catch: Option<Vec<Statement>>,
    },
    Parallel(Vec<Vec<Statement>>),
    Pass,
    Continue,
    Probe,
}

impl Statement {
    pub fn new(line: usize, kind: Kind) -> Self {
        Self { line, comments: Vec::new(), settings: Vec::new(), kind }
    }

    /// `statements` and all that lie inside them.
    pub fn all_in(statements: &[Self]) -> Vec<&Self> {
        let mut all = Vec::new();
        for statement in statements {
            all.push(statement);
            let bodies: Vec<&Vec<Self>> = match &statement.kind {
                Kind::If { branches, otherwise } => {
                    branches.iter().map(|(_, body)| body).chain([otherwise]).collect()
                }
                Kind::For { body, .. } | Kind::While { body, .. } => vec![body],
                Kind::Try { body, catch, .. } => [body].into_iter().chain(catch).collect(),
                Kind::Parallel(lanes) => lanes.iter().collect(),
                _ => Vec::new(),
            };
            all.extend(bodies.into_iter().flat_map(|body| Self::all_in(body)));
        }
        all
    }
}

struct Parser {
    lines: VecDeque<Line>,
    /// The line that an error is reported at.
    number: usize,
    depth: usize,
}

pub fn parse(text: &str) -> Result<Vec<Statement>, NotationError> {
    let mut parser = Parser { lines: lex::lines(text)?.into(), number: 1, depth: 0 };
    let margin = parser.lines.iter().map(|line| line.indent).min().unwrap_or_default();
    parser.block(margin).map_err(|message| NotationError { line: parser.number, message })
}

impl Parser {
    fn block(&mut self, indent: usize) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while let Some(line) = self.lines.pop_front_if(|line| line.indent >= indent) {
            self.number = line.number;
            if line.indent > indent {
                return Err(msg!("notation.bad_indentation"));
            }
            statements.push(self.statement(line)?);
        }
        Ok(statements)
    }

    fn statement(&mut self, mut line: Line) -> Parsed<Statement> {
        let (mut comments, mut settings) = (std::mem::take(&mut line.comments), Vec::new());
        let mut cursor = Cursor::new(&line.tokens);
        if cursor.eat("@ step (") {
            let Args { positional, named } = cursor.arguments()?;
            if !positional.is_empty() || !cursor.is_done() {
                return Err(msg!("notation.unnamed_step_argument"));
            }
            let indent = line.indent;
            let next = self.lines.pop_front_if(|next| next.indent == indent);
            line = next.ok_or_else(|| msg!("notation.no_step_after_settings"))?;
            comments.append(&mut line.comments);
            (settings, self.number) = (named, line.number);
        }
        let kind = self.kind(&mut Cursor::new(&line.tokens), line.indent)?;
        Ok(Statement { line: line.number, comments, settings, kind })
    }

    fn kind(&mut self, cursor: &mut Cursor, indent: usize) -> Parsed<Kind> {
        Ok(if cursor.eat("if") {
            self.branches(cursor, indent)?
        } else if cursor.eat("for") {
            let names = cursor.names()?;
            cursor.expect("in")?;
            Kind::For { names, over: cursor.expression()?, body: self.body(cursor, indent)? }
        } else if cursor.eat("while") {
            Kind::While { condition: cursor.expression()?, body: self.body(cursor, indent)? }
        } else if cursor.eat("try") {
            self.attempt(cursor, indent)?
        } else if cursor.eat("with parallel ( )") {
            cursor.expect(":")?;
            self.lanes(indent)?
        } else {
            simple(cursor)?
        })
    }

    /// What follows a header: the rest of its line, or the lines that are indented under it.
    fn body(&mut self, header: &mut Cursor, indent: usize) -> Parsed<Vec<Statement>> {
        header.expect(":")?;
        if !header.is_done() {
            return Ok(vec![Statement::new(self.number, simple(header)?)]);
        }
        let inner = self.lines.front().map(|line| line.indent).filter(|inner| *inner > indent);
        let inner = inner.ok_or_else(|| msg!("notation.empty_block"))?;
        if self.depth == MAX_DEPTH {
            return Err(msg!("notation.too_deep", limit = MAX_DEPTH));
        }
        self.depth += 1;
        let body = self.block(inner);
        self.depth -= 1;
        body
    }

    /// The next line, if it goes on with the block at `indent` and begins with `word`.
    fn clause(&mut self, word: &str, indent: usize) -> Option<Line> {
        let goes_on =
            |line: &mut Line| line.indent == indent && Cursor::new(&line.tokens).eat(word);
        let mut line = self.lines.pop_front_if(goes_on)?;
        line.tokens.drain(..word.split(' ').count());
        if let Some(next) = self.lines.front_mut() {
            next.comments.splice(..0, line.comments.drain(..));
        }
        self.number = line.number;
        Some(line)
    }

    fn branches(&mut self, cursor: &mut Cursor, indent: usize) -> Parsed<Kind> {
        let mut branches = vec![(cursor.expression()?, self.body(cursor, indent)?)];
        while let Some(line) = self.clause("elif", indent) {
            let mut cursor = Cursor::new(&line.tokens);
            branches.push((cursor.expression()?, self.body(&mut cursor, indent)?));
        }
        let otherwise = match self.clause("else", indent) {
            Some(line) => self.body(&mut Cursor::new(&line.tokens), indent)?,
            None => Vec::new(),
        };
        Ok(Kind::If { branches, otherwise })
    }

    fn attempt(&mut self, cursor: &mut Cursor, indent: usize) -> Parsed<Kind> {
        let body = self.body(cursor, indent)?;
        let Some(line) = self.clause("except", indent) else {
            return Ok(Kind::Try { body, error: None, catch: None });
        };
        let mut cursor = Cursor::new(&line.tokens);
        if !cursor.sees(0, ":") {
            cursor.expect("Exception")?;
        }
        let error = if cursor.eat("as") { Some(cursor.name()?) } else { None };
        Ok(Kind::Try { body, error, catch: Some(self.body(&mut cursor, indent)?) })
    }

    fn lanes(&mut self, indent: usize) -> Parsed<Kind> {
        let inner = self.lines.front().map_or(0, |line| line.indent).max(indent + 1);
        let mut lanes = Vec::new();
        while let Some(line) = self.clause("with lane ( )", inner) {
            lanes.push(self.body(&mut Cursor::new(&line.tokens), inner)?);
        }
        if let Some(line) = self.lines.pop_front_if(|line| line.indent >= inner) {
            self.number = line.number;
            if !Cursor::new(&line.tokens).eat(PROBE) {
                return Err(msg!("notation.not_a_lane"));
            }
            lanes.push(vec![Statement::new(line.number, Kind::Probe)]);
        }
        Ok(Kind::Parallel(lanes))
    }
}

fn simple(cursor: &mut Cursor) -> Parsed<Kind> {
    if let Some(word) = UNSUPPORTED.split(' ').find(|word| cursor.sees(0, word)) {
        return Err(msg!("notation.unsupported_keyword", word));
    }
    let words = [("pass", Kind::Pass), ("continue", Kind::Continue), (PROBE, Kind::Probe)];
    let sign = ["=", "+=", "-=", "*=", "/="].into_iter().find(|sign| cursor.sees(1, sign));
    let kind = if let Some(sign) = sign {
        let name = cursor.name()?;
        cursor.expect(sign)?;
        assignment(name, sign, cursor.expression()?)
    } else if let Some((_, kind)) = words.into_iter().find(|(word, _)| cursor.eat(word)) {
        kind
    } else {
        let value = cursor.expression()?;
        gathering(&value).unwrap_or(Kind::Run(value))
    };
    if cursor.is_done() { Ok(kind) } else { Err(cursor.unexpected(msg!("notation.end_of_line"))) }
}

fn assignment(name: String, sign: &'static str, value: Expr) -> Kind {
    let own = Expr::name(&name);
    match (sign, value) {
        ("=", Expr::Binary("+", left, right)) if *left == own => Kind::Add(name, *right),
        ("=", value) => Kind::Assign(name, value),
        ("+=", value) => Kind::Add(name, value),
        ("-=", value) => Kind::Add(name, Expr::Unary("-", Box::new(value))),
        (_, value) => Kind::Assign(name, own.binary(&sign[..1], value)),
    }
}

/// `rows.append(x)` or `rows.extend(xs)`. A node such as `file.append` is told apart when read.
fn gathering(call: &Expr) -> Option<Kind> {
    let Expr::Call(callee, args) = call else { return None };
    match (callee.as_output()?, &args.positional[..], &args.named[..]) {
        ((list, "append"), [item], []) => {
            Some(Kind::Add(list.into(), Expr::List(vec![item.clone()])))
        }
        ((list, "extend"), [items], []) => Some(Kind::Add(list.into(), items.clone())),
        _ => None,
    }
}
