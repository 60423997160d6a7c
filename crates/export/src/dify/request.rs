//! `http.request` as Dify's HTTP Request node.

use std::slice;

use serde_json::{Value as Json, json};
use tenon_messages::msg;
use tenon_workflow::{Policy, Type};

use super::steps::retry_config;
use super::values::Value;
use super::{Builder, Refusal, is_name};
use crate::settings::Settings;
use crate::term::{Binary, Term, Unary};

impl Builder<'_> {
    pub(super) fn request(
        &mut self,
        id: &str,
        step: &Settings,
        policy: &Policy,
    ) -> Result<(), Refusal> {
        let fixed = [
            "method",
            "headers",
            "body_format",
            "secret",
            "auth",
            "auth_name",
            "on_error",
            "retries",
        ];
        if let Some(name) = fixed.into_iter().find(|name| !step.is_fixed(name)) {
            return Err(msg!("dify.request_setting", name));
        }
        if step.params.contains_key("encoding") || step.is("body_format", &["form", "json"]) {
            return Err(msg!("dify.request_body"));
        }
        let (method, retries) = step.method_and_retries();
        // An error status fails the node only if retrying is on.
        let fails = step.is("on_error", &["fail"]);
        if !fails && policy.retries > 0 {
            return Err(msg!("dify.request_retry"));
        }
        let url = self.text(&format!("{id}: address"), self.address(step)?);
        let mut headers = header_lines(&step.get("headers"))?;
        let mut body = json!({ "type": "none", "data": [] });
        if step.params.contains_key("body") {
            let given = self.value(&step.term("body")?);
            if !headers.to_lowercase().lines().any(|line| line.starts_with("content-type:")) {
                let kind = if step.is("body_format", &["text"]) {
                    "text/plain; charset=utf-8".to_owned()
                } else {
                    let kind = Value::call(Type::Text, "content_type_of", slice::from_ref(&given));
                    self.store(&format!("{id}: content type"), kind).placeholder()
                };
                headers += &format!("Content-Type: {kind}\n");
            }
            let text = if given.ty == Type::Text {
                given
            } else {
                Value::call(Type::Text, "text_of", &[given])
            };
            let text = self.store(&format!("{id}: body"), text).placeholder();
            body = json!({ "type": "raw-text", "data": [{ "key": "", "type": "text", "value": text }] });
        }
        let data = json!({
            "method": method,
            "url": url.placeholder(),
            "authorization": self.authorization(id, step)?,
            "headers": headers,
            "params": "",
            "body": body,
            "retry_config": retry_config(policy, retries, fails)?,
        });
        let node = self.graph.add(id, "http-request", data);
        let text = Value::variable(&[&node, "body"], Type::Text);
        let status = Value::variable(&[&node, "status_code"], Type::Number);
        let ok = Value::of(Type::Boolean, slice::from_ref(&status), |it| {
            format!("({} // 100 == 2)", it[0])
        });
        self.set(id, "data", Value::call(Type::Json, "json_or_none", slice::from_ref(&text)));
        self.set(id, "headers", Value::variable(&[&node, "headers"], Type::Json));
        self.set(id, "text", text);
        self.set(id, "status", status);
        self.set(id, "ok", ok);
        self.notes.add("request", Some(id), msg!("export.request.dify"));
        Ok(())
    }

    /// With the query, whose values are escaped.
    fn address(&self, step: &Settings) -> Result<Term, Refusal> {
        let entries = match step.term("query")? {
            Term::Constant(Json::Null) => Vec::new(),
            Term::Constant(Json::Object(entries)) => {
                entries.into_iter().map(|(name, value)| (name, Term::Constant(value))).collect()
            }
            Term::Record(entries) => entries,
            _ => return Err(msg!("dify.query_names")),
        };
        let url = Term::Text(vec![step.term("url")?]);
        let has_query = Term::constant("?").binary(Binary::In, url.clone());
        let (mut pieces, mut sign) =
            (vec![url], has_query.choose(Term::constant("&"), Term::constant("?")));
        for (name, value) in entries {
            if !matches!(self.value(&value).ty, Type::Text | Type::Date | Type::Number) {
                return Err(msg!("dify.query_value", name));
            }
            let [name, value] = [Term::constant(name), value].map(|it| it.unary(Unary::UrlEncode));
            pieces.extend([
                std::mem::replace(&mut sign, Term::constant("&")),
                name,
                Term::constant("="),
                value,
            ]);
        }
        Ok(Term::Text(pieces))
    }

    /// A secret becomes an environment variable of the app, with no value.
    fn authorization(&mut self, id: &str, step: &Settings) -> Result<Json, Refusal> {
        let Json::String(secret) = step.get("secret") else {
            return Ok(json!({ "type": "no-auth" }));
        };
        let name = secret.replace('-', "_");
        if !is_name(&name) {
            return Err(msg!("dify.secret_name", secret));
        }
        let key = format!("{{{{#env.{name}#}}}}");
        let config = match (step.get("auth").as_str(), step.get("auth_name")) {
            (Some("bearer"), _) => json!({ "type": "bearer", "api_key": key }),
            (Some("header"), Json::String(header)) => {
                json!({ "type": "custom", "header": header, "api_key": key })
            }
            _ => {
                return Err(msg!("dify.secret_place"));
            }
        };
        self.notes.add("needs_secret", Some(id), msg!("export.needs_secret", name));
        self.secrets.insert(name);
        Ok(json!({ "type": "api-key", "config": config }))
    }
}

/// Dify takes headers as lines of one text, and fills in its variables first.
fn header_lines(headers: &Json) -> Result<String, Refusal> {
    let refusal = || msg!("dify.headers");
    let line = |(name, value): (&String, &Json)| {
        let line = format!("{name}: {}", value.as_str()?);
        let is_plain = line.chars().all(|c| c == ' ' || c.is_ascii_graphic());
        (is_plain && !line.contains("{{#") && !name.contains(':')).then(|| line + "\n")
    };
    match headers {
        Json::Null => Ok(String::new()),
        Json::Object(entries) => {
            entries.iter().map(line).collect::<Option<_>>().ok_or_else(refusal)
        }
        _ => Err(refusal()),
    }
}
