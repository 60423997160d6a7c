//! Prints an expression as the notation, or as a formula of a plan.

use serde_json::Value as Json;

use super::{ATOM, Args, CHOICE, COMPARISON, Expr, FILTER, NEGATION, NOT, precedence};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Python,
    Jinja,
}

impl Dialect {
    pub fn print(self, value: &Expr) -> String {
        self.operand(value, 0)
    }

    /// The parts of an f-string as a MiniJinja template.
    pub fn template(parts: &[Expr]) -> String {
        let is_inert = |text: &&str| {
            !text.ends_with('{') && ["{{", "{%", "{#"].iter().all(|mark| !text.contains(mark))
        };
        let part = |part: &Expr| match part.as_text().filter(is_inert) {
            Some(text) => text.to_owned(),
            None => format!("{{{{ {} }}}}", Self::Jinja.print(part)),
        };
        parts.iter().map(part).collect()
    }

    /// In brackets, if it binds less tightly than `least`.
    fn operand(self, value: &Expr, least: u8) -> String {
        let (text, level) = self.with_level(value);
        if level < least { format!("({text})") } else { text }
    }

    fn with_level(self, value: &Expr) -> (String, u8) {
        let atom = |value: &Expr| self.operand(value, ATOM);
        let text = match value {
            Expr::Constant(value) => self.constant(value),
            Expr::Name(name) => name.clone(),
            Expr::Parameter(name) => (*name).to_owned(),
            Expr::Format(parts) => return self.format(parts),
            Expr::Tuple(items) if self == Self::Python && items.len() > 1 => {
                format!("({})", self.list(items).join(", "))
            }
            Expr::List(items) | Expr::Tuple(items) => format!("[{}]", self.list(items).join(", ")),
            Expr::Dict(entries) => {
                let entry =
                    |(key, value): &_| format!("{}: {}", self.print(key), self.print(value));
                let inner = entries.iter().map(entry).collect::<Vec<_>>().join(", ");
                // Two closing braces would end a template's placeholder.
                format!("{{{inner}{}}}", if inner.ends_with('}') { " " } else { "" })
            }
            Expr::Attribute(inner, name) => format!("{}.{name}", atom(inner)),
            Expr::Index(inner, index) => format!("{}[{}]", atom(inner), self.print(index)),
            Expr::Slice(inner, bounds) => {
                let bound =
                    |it: &Expr| if *it == Expr::NULL { String::new() } else { self.print(it) };
                let [start, end, step] = bounds.each_ref().map(bound);
                let colon = if step.is_empty() { "" } else { ":" };
                format!("{}[{start}:{end}{colon}{step}]", atom(inner))
            }
            Expr::Call(callee, args) => format!("{}({})", atom(callee), self.arguments(args)),
            Expr::Filter(inner, name, args) => {
                let mut text = format!("{} | {name}", self.operand(inner, FILTER));
                if *args != Args::default() {
                    text += &format!("({})", self.arguments(args));
                }
                return (text, FILTER);
            }
            Expr::Unary("not", inner) => return (format!("not {}", self.operand(inner, NOT)), NOT),
            Expr::Unary(sign, inner) => return (format!("{sign}{}", atom(inner)), NEGATION),
            Expr::Binary(sign, left, right) => {
                let level = precedence(sign).unwrap_or_default();
                let on_the_left = match *sign {
                    "is" | "is not" => FILTER,
                    _ if level == COMPARISON => level + 1,
                    _ => level,
                };
                let (left, right) =
                    (self.operand(left, on_the_left), self.operand(right, level + 1));
                return (format!("{left} {sign} {right}"), level);
            }
            Expr::Choice(parts) => {
                let [value, test] = [0, 1].map(|place| self.operand(&parts[place], CHOICE + 1));
                return (format!("{value} if {test} else {}", self.print(&parts[2])), CHOICE);
            }
            Expr::Lambda(names, body) => {
                return (format!("lambda {}: {}", names.join(", "), self.print(body)), 0);
            }
            Expr::Comprehension(it) => {
                let (value, over) = (self.print(&it.value), self.operand(&it.over, CHOICE + 1));
                let test = it.test.iter().map(|test| format!(" if {}", self.print(test)));
                format!(
                    "[{value} for {} in {over}{}]",
                    it.names.join(", "),
                    String::from_iter(test)
                )
            }
        };
        let level = if text.starts_with('-') { NEGATION } else { ATOM };
        (text, level)
    }

    fn list(self, items: &[Expr]) -> Vec<String> {
        items.iter().map(|item| self.print(item)).collect()
    }

    pub fn arguments(self, Args { positional, named }: &Args) -> String {
        let named = named.iter().map(|(name, value)| format!("{name}={}", self.print(value)));
        self.list(positional).into_iter().chain(named).collect::<Vec<_>>().join(", ")
    }

    fn constant(self, value: &Json) -> String {
        match (self, value) {
            (Self::Python, Json::Null) => "None".to_owned(),
            (Self::Python, Json::Bool(true)) => "True".to_owned(),
            (Self::Python, Json::Bool(false)) => "False".to_owned(),
            (Self::Jinja, Json::Null) => "none".to_owned(),
            (_, Json::String(text)) => format!("\"{}\"", escape(text)),
            (_, other) => other.to_string(),
        }
    }

    fn format(self, parts: &[Expr]) -> (String, u8) {
        if self == Self::Python {
            let part = |part: &Expr| match (part.as_text(), self.operand(part, CHOICE)) {
                (Some(text), _) => escape(text).replace('{', "{{").replace('}', "}}"),
                (None, value) if value.starts_with('{') => format!("{{ {value} }}"),
                (None, value) => format!("{{{value}}}"),
            };
            return (format!("f\"{}\"", parts.iter().map(part).collect::<String>()), ATOM);
        }
        let joined = match parts {
            [only] => Some(only.clone().filter("string")),
            _ => parts.iter().cloned().reduce(|left, right| left.binary("~", right)),
        };
        self.with_level(&joined.unwrap_or(Expr::constant("")))
    }
}

/// With only the escapes that Python and MiniJinja share.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '\n' => escaped += "\\n",
            '\t' => escaped += "\\t",
            _ if character.is_control() => escaped += &format!("\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped
}
