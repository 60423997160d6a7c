use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, choices, fault, fields};

use super::{Text, check_size, text_of};
use crate::data::{Key, record_of};

pub static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{([^{}\n]+)\}\}|\{([^{}\n]+)\}|｛([^｛｝\n]+)｝").expect("the pattern is valid")
});

fields! {
    pub struct Fill {
        text: String => ("Template", "模板").asset("template")
            .help((
                "With placeholders such as {name} or {{name}}.",
                "要填内容的地方写成 {姓名} 或 {{姓名}}。",
            )),
        data: Value => ("Values", "填入的数据")
            .help(("A record, such as a row of a table.", "一条记录，例如表格的一行。")),
        if_missing: Missing => ("If a value is missing", "缺少数据时").default("fail"),
    }
}

choices! {
    pub enum Missing {
        Fail = ("fail", "Stop", "报错"),
        Keep = ("keep", "Keep the placeholder", "保留占位符"),
        Empty = ("empty", "Leave it empty", "留空"),
    }
}

impl Node for Fill {
    type Output = Text;

    fn about() -> About {
        About::new("text.fill", "Fill in a template", "填充模板")
            .description(
                "Puts a record's values in place of the {placeholders} in a text.",
                "把文本中的 {占位符} 换成一条记录里对应的内容。",
            )
            .keywords("mail merge, placeholder, form letter, personalize, substitute", "邮件合并, 占位符, 套用模板, 批量生成, 填入")
            .example(
                (r#"fill it in with {"city":"Oslo"}"#, r#"用 {"city":"Oslo"} 填充模板"#),
                json!({ "text": "Greetings from {city}!", "data": { "city": "Oslo" } }),
                json!({ "text": "Greetings from Oslo!" }),
            )
            .example(
                (r#"put in {"room":12} and leave other placeholders alone"#, r#"填入 {"room":12}，其他占位符保留"#),
                json!({ "text": "{{room}} / {{floor}}", "data": { "room": 12 }, "if_missing": "keep" }),
                json!({ "text": "12 / {{floor}}" }),
            )
    }

    fn run(self, context: &Context) -> Result<Text, Fault> {
        let record = record_of(&self.data, "data")?;
        let (mut text, mut copied) = (String::new(), 0);
        for found in PLACEHOLDER.captures_iter(&self.text) {
            context.checkpoint()?;
            let (placeholder, [name]) = found.extract();
            let name = name.trim();
            let value = record.get(name).or_else(|| Key::parse(name).ok()?.find(&self.data));
            let place = found.get_match();
            // After `"key":`, the template is JSON, and so is its list.
            let is_json = self.text[copied..place.start()].trim_end().ends_with("\":");
            let filling = match (value, self.if_missing) {
                (Some(Value::List(items)), _) if !is_json && items.iter().all(is_single) => {
                    Vec::from_iter(items.iter().map(text_of)).join(", ")
                }
                (Some(value), _) => text_of(value),
                (None, _) if !looks_like_name(name) => continue,
                (None, Missing::Keep) => continue,
                (None, Missing::Empty) => String::new(),
                (None, Missing::Fail) => {
                    let names: Vec<_> = record.keys().take(20).map(String::as_str).collect();
                    return Err(fault!(
                        "text.missing_value",
                        placeholder,
                        names = names.join(", ")
                    ));
                }
            };
            text.extend([&self.text[copied..place.start()], &filling]);
            copied = place.end();
            check_size(text.len())?;
        }
        Ok(Text { text: text + &self.text[copied..] })
    }
}

fn is_single(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Record(_) | Value::Table(_))
}

/// Style sheets and JSON have braces too.
fn looks_like_name(text: &str) -> bool {
    !text.is_empty() && !text.contains([':', ';', '"', '=', ','])
}
