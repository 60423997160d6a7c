//! JSON Schema to GBNF, for compact JSON: exactly what `serde_json::to_string` writes.
//!
//! Whitespace costs tokens and gives the model choices that mean nothing. Keywords that only narrow
//! a value further (`pattern`, `format`, `maximum`) are not enforced.

use std::collections::HashMap;

use serde_json::Value as Json;
use thiserror::Error;

/// The most repetitions that llama.cpp will count. A higher maximum is not enforced.
const MAX_COUNT: u64 = 2000;

const BASICS: &str = r#"char ::= [^"\\\x00-\x1F] | "\\" (["\\bfnrt] | "u00" [01] [0-9a-f])
string ::= "\"" char* "\""
natural ::= "0" | [1-9] [0-9]{0,17}
fraction ::= ("." [0-9]{1,17})? ("e" [+-]? [0-9]{1,2})?
member ::= string ":" value
object ::= "{" (member ("," member)*)? "}"
array ::= "[" (value ("," value)*)? "]"
value ::= object | array | string | "-"? natural fraction | "true" | "false" | "null"
"#;

#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum SchemaError {
    #[error("no value fits the schema")]
    Impossible,
    #[error("the schema's reference {0} leads nowhere")]
    Dangling(String),
    #[error("the schema uses {0}, which decoding can't enforce")]
    Unsupported(String),
}

/// One shape that the output may take: a value between fixed texts.
#[derive(Debug, Clone)]
pub struct OutputForm<'a> {
    pub before: String,
    pub schema: &'a Json,
    pub after: &'static str,
}

impl<'a> OutputForm<'a> {
    pub fn bare(schema: &'a Json) -> Self {
        Self { before: String::new(), schema, after: "" }
    }
}

/// A grammar whose `root` is any one of the forms.
pub fn compile(forms: &[OutputForm]) -> Result<String, SchemaError> {
    let mut rules = Rules { text: BASICS.to_owned(), names: HashMap::new(), count: 0 };
    let mut options = Vec::new();
    for OutputForm { before, schema, after } in forms {
        let mut compiler = Compiler { rules: &mut rules, root: schema, references: HashMap::new() };
        if let Some(value) = compiler.value(schema)? {
            options.push(format!("{} {value} {}", literal(before), literal(after)));
        }
    }
    let root = rules.any_of(options).ok_or(SchemaError::Impossible)?;
    Ok(format!("{}root ::= {root}\n", rules.text))
}

/// The name of a rule, or `None` if no value fits, as with an empty `enum`.
type Compiled = Result<Option<String>, SchemaError>;

struct Rules {
    text: String,
    /// Rule names by the rule's body, so that identical parts share a rule.
    names: HashMap<String, String>,
    count: usize,
}

impl Rules {
    fn new_name(&mut self) -> String {
        self.count += 1;
        format!("r{}", self.count)
    }

    fn define(&mut self, name: &str, body: &str) {
        self.text += &format!("{name} ::= {body}\n");
    }

    fn add(&mut self, body: String) -> String {
        if let Some(name) = self.names.get(&body) {
            return name.clone();
        }
        let name = self.new_name();
        self.define(&name, &body);
        self.names.insert(body, name.clone());
        name
    }

    fn any_of(&mut self, options: impl IntoIterator<Item = String>) -> Option<String> {
        let options = Vec::from_iter(options);
        (!options.is_empty()).then(|| self.add(options.join(" | ")))
    }
}

struct Compiler<'a> {
    rules: &'a mut Rules,
    root: &'a Json,
    references: HashMap<String, Option<String>>,
}

impl Compiler<'_> {
    fn value(&mut self, schema: &Json) -> Compiled {
        if *schema == false {
            return Ok(None);
        }
        if let Some(constant) = schema.get("const") {
            return Ok(self.rules.any_of([json_literal(constant)]));
        }
        if let Some(values) = schema["enum"].as_array() {
            return Ok(self.rules.any_of(values.iter().map(json_literal)));
        }
        for keyword in ["$ref", "allOf", "anyOf", "oneOf"] {
            let Some(operand) = schema.get(keyword) else { continue };
            return match operand {
                _ if schema.get("properties").is_some() => {
                    Err(SchemaError::Unsupported(format!("{keyword} beside properties")))
                }
                Json::String(pointer) => self.reference(pointer),
                Json::Array(options) if keyword != "allOf" || options.len() == 1 => {
                    self.any_of(options, Self::value)
                }
                _ => Err(SchemaError::Unsupported(keyword.to_owned())),
            };
        }
        let has = |keywords: [&str; 2]| keywords.iter().any(|word| schema.get(word).is_some());
        match &schema["type"] {
            Json::Array(kinds) => self.any_of(kinds, |this, kind| this.typed(kind, schema)),
            Json::Null if has(["properties", "additionalProperties"]) => self.object(schema),
            Json::Null if has(["items", "prefixItems"]) => self.array(schema),
            Json::Null => Ok(Some("value".to_owned())),
            kind => self.typed(kind, schema),
        }
    }

    fn any_of(
        &mut self,
        options: &[Json],
        each: impl Fn(&mut Self, &Json) -> Compiled,
    ) -> Compiled {
        let options: Vec<_> =
            options.iter().map(|option| each(self, option)).collect::<Result<_, _>>()?;
        Ok(self.rules.any_of(options.into_iter().flatten()))
    }

    fn reference(&mut self, pointer: &str) -> Compiled {
        if let Some(rule) = self.references.get(pointer) {
            return Ok(rule.clone());
        }
        let target =
            resolve(self.root, pointer).ok_or_else(|| SchemaError::Dangling(pointer.to_owned()))?;
        // Named before it is compiled, because it may be recursive.
        let name = self.rules.new_name();
        self.references.insert(pointer.to_owned(), Some(name.clone()));
        let rule = self.value(target)?;
        if let Some(rule) = &rule {
            self.rules.define(&name, rule);
        }
        self.references.insert(pointer.to_owned(), rule.clone());
        Ok(rule)
    }

    fn typed(&mut self, kind: &Json, schema: &Json) -> Compiled {
        let unsigned = schema["minimum"].as_f64().is_some_and(|minimum| minimum >= 0.0);
        let sign = if unsigned { "" } else { r#""-"? "# };
        let body = match kind.as_str() {
            Some("object") => return self.object(schema),
            Some("array") => return self.array(schema),
            Some("string") => {
                let min = schema["minLength"].as_u64().unwrap_or(0);
                let count = count(min, schema["maxLength"].as_u64())?;
                count.map(|count| format!(r#""\"" char{count} "\"""#))
            }
            Some("integer") => Some(format!("{sign}natural")),
            Some("number") => Some(format!("{sign}natural fraction")),
            Some("boolean") => Some(r#""true" | "false""#.to_owned()),
            Some("null") => Some(literal("null")),
            _ => return Err(SchemaError::Unsupported(format!("the type {kind}"))),
        };
        Ok(self.rules.any_of(body))
    }

    fn object(&mut self, schema: &Json) -> Compiled {
        let additional = &schema["additionalProperties"];
        let properties = schema["properties"].as_object();
        let Some(properties) = properties.filter(|all| !all.is_empty() || additional.is_null())
        else {
            return self.map(additional);
        };
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);

        // Works backwards from the last property. `opening` is what may follow `{`, and `following`
        // is what may follow an earlier member.
        let mut opening = literal("}");
        let mut following = literal("}");
        for (name, property) in properties.iter().rev() {
            let is_required = required.iter().any(|required| required == name);
            let value = match self.value(property)? {
                Some(value) => value,
                None if is_required => return Ok(None),
                None => continue,
            };
            let key = literal(&format!("{}:", Json::from(name.as_str())));
            let member = self.rules.add(format!("{key} {value} {following}"));
            (opening, following) = if is_required {
                (member.clone(), format!(r#""," {member}"#))
            } else {
                let following = self.rules.add(format!(r#""," {member} | {following}"#));
                (self.rules.add(format!("{member} | {opening}")), following)
            };
        }
        Ok(Some(self.rules.add(format!(r#""{{" {opening}"#))))
    }

    fn map(&mut self, values: &Json) -> Compiled {
        let members = self.value(values)?.map_or_else(String::new, |value| {
            format!(r#"(string ":" {value} ("," string ":" {value})*)?"#)
        });
        Ok(Some(self.rules.add(format!(r#""{{" {members} "}}""#))))
    }

    fn array(&mut self, schema: &Json) -> Compiled {
        let min = schema["minItems"].as_u64().unwrap_or(0);
        let max = schema["maxItems"].as_u64();
        let prefix = schema["prefixItems"].as_array().map_or(&[][..], Vec::as_slice);
        // The first item has no comma before it, so it always gets its own rule.
        let places =
            if prefix.is_empty() { std::slice::from_ref(&schema["items"]) } else { prefix };
        let places = &places[..places.len().min(max.map_or(usize::MAX, |max| max as usize))];

        let placed = places.len() as u64;
        let repeats = count(min.saturating_sub(placed), max.map(|max| max - placed))?;
        let mut rest = match (self.value(&schema["items"])?, repeats) {
            (Some(item), Some(repeats)) if max != Some(placed) => {
                let next = self.rules.add(format!(r#""," {item}"#));
                Some(format!(r#"{next}{repeats} "]""#))
            }
            _ => (min <= placed).then(|| literal("]")),
        };
        for (index, place) in places.iter().enumerate().rev() {
            let comma = literal(if index == 0 { "" } else { "," });
            let item = self.value(place)?.zip(rest);
            let go_on = item.map(|(item, rest)| format!("{comma} {item} {rest}"));
            let end = (index as u64 >= min).then(|| literal("]"));
            rest = self.rules.any_of(go_on.into_iter().chain(end));
        }
        Ok(rest.map(|rest| self.rules.add(format!(r#""[" {rest}"#))))
    }
}

/// The part of `root` that a local `$ref` names.
pub(crate) fn resolve<'a>(root: &'a Json, pointer: &str) -> Option<&'a Json> {
    root.pointer(pointer.strip_prefix('#')?)
}

/// A repetition suffix, or `None` if the bounds cross.
fn count(min: u64, max: Option<u64>) -> Result<Option<String>, SchemaError> {
    match max {
        _ if min > MAX_COUNT => Err(SchemaError::Unsupported(format!("a least length of {min}"))),
        Some(max) if max < min => Ok(None),
        Some(max) if max <= MAX_COUNT => Ok(Some(format!("{{{min},{max}}}"))),
        _ => Ok(Some(format!("{{{min},}}"))),
    }
}

fn json_literal(value: &Json) -> String {
    literal(&value.to_string())
}

/// `text` is JSON, so it holds no control character.
fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
