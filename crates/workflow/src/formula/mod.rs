//! Analyses and rewrites templates and expressions, which are both in minijinja's language.

mod syntax;

use std::collections::BTreeSet;

use minijinja::Environment;
use minijinja::machinery::{Token, tokenize};
use tenon_messages::{Label, msg};

use crate::{Param, Redirection, Reference};

// minijinja parses brackets, and chains of operators or of `elif`, by recursion. These bound its stack.
const MAX_EXPRESSION_TOKENS: usize = 400;
const MAX_BRACKETS: usize = 24;
const MAX_ELIFS: usize = 100;

/// What Tenon adds to minijinja's filters. Each can also be called as a function.
pub const FORMULA_FUNCTIONS: [&str; 11] = [
    "add_months",
    "day",
    "end_of_month",
    "hours",
    "month",
    "months_between",
    "today",
    "urlencode",
    "weekday",
    "year",
    "years_between",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Formula<'a> {
    Template(&'a str),
    Expression(&'a str),
}

impl Param {
    pub fn formula(&self) -> Option<Formula<'_>> {
        match self {
            Self::Template(source) => Some(Formula::Template(source)),
            Self::Expression(source) => Some(Formula::Expression(source)),
            Self::Constant(_) | Self::Ref(_) => None,
        }
    }

    /// The outputs that it reads. If a step is used as a whole, as in `step[name]`, the output's
    /// name is empty.
    pub fn reads(&self) -> Vec<Reference> {
        if let Self::Ref(reference) = self {
            return vec![reference.clone()];
        }
        let paths = self.formula().and_then(|formula| formula.paths().ok()).unwrap_or_default();
        let reference =
            |path: &String| Reference::new(root(path), path.split('.').nth(1).unwrap_or_default());
        paths.iter().map(reference).collect()
    }

    pub fn redirect(&mut self, to: Redirection) {
        match self {
            Self::Constant(_) => {}
            Self::Ref(reference) => *reference = to(reference).unwrap_or_else(|| reference.clone()),
            Self::Template(source) => *source = Formula::Template(source).redirect(to),
            Self::Expression(source) => *source = Formula::Expression(source).redirect(to),
        }
    }
}

impl<'a> Formula<'a> {
    pub fn source(self) -> &'a str {
        let (Self::Template(source) | Self::Expression(source)) = self;
        source
    }

    /// The dotted paths that it reads, such as `each1.item.name`, or why it can't be parsed.
    pub fn paths(self) -> Result<BTreeSet<String>, Label> {
        self.check_length()?;
        let env = Environment::new();
        let undeclared = |source: &str| match self {
            Self::Template(_) => {
                Environment::new().template_from_str(source).map(|it| it.undeclared_variables(true))
            }
            Self::Expression(_) => env
                .compile_expression_owned(source.to_owned())
                .map(|it| it.undeclared_variables(true)),
        };
        let found = undeclared(self.source()).and_then(|_| {
            let source = self.without_slices();
            undeclared(&self.with_source(&source).without_calls())
        });
        let found = found.map_err(|error| {
            error.detail().map_or_else(|| msg!("formula.syntax_error"), Label::verbatim)
        })?;
        let is_builtin = |path: &String| env.globals().any(|(name, _)| name == root(path));
        // In `step.text.lower()`, the last name is a method, and no part of what is read.
        let without_method = |path: String| match path.rsplit_once('.') {
            Some((value, _)) if self.source().contains(&format!("{path}(")) => value.to_owned(),
            _ => path,
        };
        Ok(found.into_iter().filter(|path| !is_builtin(path)).map(without_method).collect())
    }

    /// The first names of its paths. Empty if it can't be parsed.
    pub fn roots(self) -> BTreeSet<String> {
        self.paths().unwrap_or_default().iter().map(|path| root(path).to_owned()).collect()
    }

    /// The source, with `replacement` wherever the variable `name` stands.
    pub(crate) fn rename(self, name: &str, replacement: &str) -> String {
        let source = self.source();
        let tokens: Vec<_> = self.tokens().collect();
        let (mut renamed, mut copied) = (String::new(), 0);
        for (place, (token, span)) in tokens.iter().enumerate() {
            let before = place.checked_sub(1).map(|place| &tokens[place].0);
            let after = tokens.get(place + 1).map(|(token, _)| token);
            let is_variable = !matches!(before, Some(Token::Dot | Token::Pipe))
                && !matches!(after, Some(Token::Assign));
            if is_variable && matches!(token, Token::Ident(ident) if *ident == name) {
                renamed.push_str(&source[copied..span.start]);
                renamed.push_str(replacement);
                copied = span.end;
            }
        }
        renamed + &source[copied..]
    }

    /// The source without the steps' ids, which mean nothing to a reader. `name` gives the text for
    /// a step with up to two members, such as `each1.item.name`.
    pub(crate) fn without_steps(self, name: impl Fn(&str, &[&str]) -> String) -> String {
        let (steps, tokens) = (self.roots(), Vec::from_iter(self.tokens()));
        let is_value = |place: usize| {
            !matches!(tokens.get(place + 1), Some((Token::ParenOpen | Token::Assign, _)))
        };
        let mut source = self.source().to_owned();
        // From the end, so that the places of the tokens still to come stay as they are.
        for (place, (token, span)) in tokens.iter().enumerate().rev() {
            let Token::Ident(step) = token else { continue };
            let is_member = place > 0 && matches!(tokens[place - 1].0, Token::Dot | Token::Pipe);
            if is_member || !is_value(place) || !steps.contains(*step) {
                continue;
            }
            let (mut members, mut end) = (Vec::new(), span.end);
            for next in [place + 2, place + 4] {
                let pair = tokens.get(next - 1..=next).filter(|_| is_value(next));
                let Some([(Token::Dot, _), (Token::Ident(member), span)]) = pair else { break };
                members.push(*member);
                end = span.end;
            }
            source.replace_range(span.start..end, &name(step, &members));
        }
        source
    }

    /// The source, with each `step.output` replaced as `to` says.
    fn redirect(self, to: Redirection) -> String {
        let (tokens, mut source): (Vec<_>, _) = (self.tokens().collect(), self.source().to_owned());
        // From the end, so that the places of the tokens still to come stay as they are.
        for (place, path) in tokens.windows(3).enumerate().rev() {
            let is_member = place > 0 && matches!(tokens[place - 1].0, Token::Dot);
            if let [(Token::Ident(step), first), (Token::Dot, _), (Token::Ident(output), last)] =
                path
                && !is_member
                && let Some(target) = to(&Reference::new(*step, *output))
            {
                source.replace_range(first.start..last.end, &target.to_string());
            }
        }
        source
    }

    /// The source with `a[1:]` as `a[1+0]`, since minijinja doesn't report what a slice reads.
    fn without_slices(self) -> String {
        let tokens: Vec<_> = self.tokens().collect();
        let (mut source, mut in_square) = (self.source().to_owned(), Vec::new());
        // From the end, so that the places of the tokens still to come stay as they are.
        for (place, (token, span)) in tokens.iter().enumerate().rev() {
            match token {
                Token::BracketClose => in_square.push(true),
                Token::BraceClose | Token::ParenClose => in_square.push(false),
                Token::BracketOpen | Token::BraceOpen | Token::ParenOpen => drop(in_square.pop()),
                Token::Colon if in_square.last() == Some(&true) => {
                    let lacks_left =
                        matches!(tokens[place - 1].0, Token::BracketOpen | Token::Colon);
                    let lacks_right = matches!(tokens[place + 1].0, Token::BracketClose);
                    let zero = |lacks: bool| if lacks { "0" } else { "" };
                    source.replace_range(
                        span.clone(),
                        &format!("{}+{}", zero(lacks_left), zero(lacks_right)),
                    );
                }
                _ => {}
            }
        }
        source
    }

    /// The source with `a.lower()` as `a[0]()` and `year(a)` as `range(a)`, since minijinja reports
    /// what is called as if it were a value.
    fn without_calls(self) -> String {
        let (tokens, mut source): (Vec<_>, _) = (self.tokens().collect(), self.source().to_owned());
        for (place, pair) in tokens.windows(2).enumerate().rev() {
            let [(Token::Ident(name), span), (Token::ParenOpen, _)] = pair else { continue };
            match place.checked_sub(1).map(|place| &tokens[place]) {
                Some((Token::Dot, dot)) => source.replace_range(dot.start..span.end, "[0]"),
                _ if FORMULA_FUNCTIONS.contains(name) => {
                    source.replace_range(span.clone(), "range")
                }
                _ => {}
            }
        }
        source
    }

    fn with_source(self, source: &str) -> Formula<'_> {
        match self {
            Self::Template(_) => Formula::Template(source),
            Self::Expression(_) => Formula::Expression(source),
        }
    }

    fn tokens(self) -> impl Iterator<Item = (Token<'a>, std::ops::Range<usize>)> {
        tokenize(self.source(), matches!(self, Self::Expression(_)), Default::default())
            .map_while(Result::ok)
            .map(|(token, span)| (token, span.start_offset as usize..span.end_offset as usize))
    }

    pub(crate) fn check_length(self) -> Result<(), Label> {
        let (mut run, mut brackets, mut elifs) = (0, 0usize, 0);
        for (token, _) in self.tokens() {
            run = if matches!(token, Token::VariableEnd | Token::BlockEnd) { 0 } else { run + 1 };
            if run > MAX_EXPRESSION_TOKENS {
                return Err(msg!("formula.too_many_tokens", limit = MAX_EXPRESSION_TOKENS));
            }
            match token {
                Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => brackets += 1,
                Token::ParenClose | Token::BracketClose | Token::BraceClose => {
                    brackets = brackets.saturating_sub(1);
                }
                Token::Ident("elif") => elifs += 1,
                _ => {}
            }
            if brackets > MAX_BRACKETS {
                return Err(msg!("formula.too_many_brackets", limit = MAX_BRACKETS));
            }
            if elifs > MAX_ELIFS {
                return Err(msg!("formula.too_many_branches", limit = MAX_ELIFS));
            }
        }
        Ok(())
    }
}

fn root(path: &str) -> &str {
    path.split_once('.').map_or(path, |(root, _)| root)
}
