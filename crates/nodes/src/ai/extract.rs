//! Named facts out of free text.

use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::{Map, Value as Json, json};
use tenon_engine::{About, Context, Fault, Node, Value, fields};
use tenon_messages::msg;
use tenon_workflow::Effect;

use super::{ONLY_MATERIAL, TEXT_HELP, ask, evidence, long_text, names, object};

fields! {
    pub struct Extract {
        text: String => ("Text", "文本").help(TEXT_HELP),
        fields: Vec<String> => ("Fields", "字段"),
        instruction: Option<String> => ("Further guidance", "补充要求")
            .help((
                "With this, a value may be worked out. Without it, it has to stand in the text.",
                "填了这里，模型可以推断或改写；不填，就只取原文里有的内容。",
            )),
    }

    pub struct Extracted {
        data: Value => ("Data", "数据")
            .help((
                "Each field as text, or with no value if the text lacks it.",
                "每一项都是文字；原文里没有的，就留空。",
            )),
    }
}

impl Node for Extract {
    type Output = Extracted;

    fn about() -> About {
        const TEXT: &str = "Choir meets in the old chapel on Friday.";
        About::new("ai.extract", "Extract fields from text", "从文本提取字段")
            .description(
                "Has the language model find named facts in free text, and gives them as a record.",
                "让语言模型从文字中找出指定的信息，整理成一条记录。",
            )
            .keywords(
                "ai, pull out, structured, entities, details, parse, key facts, free text, \
                 unstructured",
                "提取, 抽取, 信息, 字段, 结构化, 关键信息, 实体",
            )
            .effects(&[Effect::AsksModel])
            .example(
                ("pull the place and the day out of the notice", "从通知里提取 place 和 day"),
                json!({ "text": TEXT, "fields": ["place", "day"] }),
                json!({ "data": { "place": "the old chapel", "day": "Friday" } }),
            )
            .example(
                ("have the AI find day and fee", "让 AI 找出 day 和 fee"),
                json!({ "text": TEXT, "fields": ["day", "fee"] }),
                json!({ "data": { "day": "Friday", "fee": null } }),
            )
    }

    fn run(self, context: &Context) -> Result<Extracted, Fault> {
        let fields = names("fields", &self.fields, 1)?;
        let values = find(context, &self.text, &fields, self.instruction.as_deref())?;
        let must_quote = self.instruction.is_none();
        let entry = |(name, value): (&str, Option<String>)| {
            let value = match value {
                Some(value) if must_quote && !evidence::is_in(&self.text, &value) => {
                    context.note("ai.not_in_text", msg!("ai.not_in_text", name, value));
                    None
                }
                value => value,
            };
            (name.to_owned(), value.map_or(Value::Null, |text| Value::Text(text.into())))
        };
        let record = fields.iter().copied().zip(values).map(entry).collect();
        Ok(Extracted { data: Value::Record(Arc::new(record)) })
    }
}

/// What the model gives for each field. Where the parts of a long text disagree, it is shown the
/// passages around all their values, and decides between them.
pub fn find(
    context: &Context,
    text: &str,
    fields: &IndexSet<&str>,
    guidance: Option<&str>,
) -> Result<Vec<Option<String>>, Fault> {
    // In a blank text, such as an empty cell's, a model would find something all the same.
    if text.trim().is_empty() {
        return Ok(vec![None; fields.len()]);
    }
    // An embedded model has to write compact JSON, and garbles its values unless it has seen some.
    let form = Json::from_iter(fields.iter().map(|&name| (name, "...")));
    let instructions = format!(
        "Find these in the text: {}. Copy each as the text has it, or give \"\" if it isn't \
         there. {}\n{ONLY_MATERIAL} Answer with one compact JSON object: {form}",
        json!(fields),
        guidance.unwrap_or_default()
    );
    let schema = object(fields.iter().map(|&name| (name, json!({ "type": "string" }))));
    let parts = long_text::in_parts(context, text, long_text::MAX_PART_BYTES, |part| {
        ask(context, &instructions, part, Some(&schema), |answer| values(answer, fields))
    })?;
    let candidates = |field: usize| {
        IndexSet::<&String>::from_iter(
            parts.iter().filter_map(|(_, values)| values[field].as_ref()),
        )
    };
    let candidates = Vec::from_iter((0..fields.len()).map(candidates));
    if candidates.iter().all(|values| values.len() <= 1) {
        return Ok(candidates.iter().map(|values| values.first().copied().cloned()).collect());
    }
    let passages = parts.iter().flat_map(|(part, values)| {
        values.iter().flatten().map(|value| evidence::passage(part, value))
    });
    let passages = Vec::from_iter(passages.collect::<IndexSet<_>>()).join("\n…\n");
    long_text::check_shorter(&passages, text)?;
    find(context, &passages, fields, guidance)
}

fn values(answer: &str, fields: &IndexSet<&str>) -> Result<Vec<Option<String>>, String> {
    let found: Map<String, Json> =
        serde_json::from_str(answer).map_err(|_| "it is no JSON object")?;
    let value = |&name: &&str| {
        let text = match found.get(name).ok_or(format!("it lacks \"{name}\""))? {
            Json::Null => String::new(),
            Json::String(text) => text.trim().to_owned(),
            Json::Array(_) | Json::Object(_) => return Err(format!("\"{name}\" is no text")),
            other => other.to_string(),
        };
        // A stray comma stands in any text, and would pass for a value that was found.
        let text = text.trim_start_matches([',', ' ']);
        Ok(Some(text.to_owned()).filter(|text| !text.trim_matches(['.', ':', '…']).is_empty()))
    };
    fields.iter().map(value).collect()
}
