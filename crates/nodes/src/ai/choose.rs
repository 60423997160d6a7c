//! Answers of a fixed shape.

use indexmap::IndexSet;
use serde_json::{Map, Value as Json, json};
use tenon_engine::{About, Context, Fault, Node, Value, fields};
use tenon_workflow::Effect;

use super::{ONLY_MATERIAL, TEXT_HELP, ask};

fields! {
    pub struct Classify {
        text: String => ("Text", "文本").help(TEXT_HELP),
        labels: Vec<String> => ("Labels", "类别"),
        instruction: Option<String> => ("How to decide", "判断标准"),
    }

    pub struct Labelled {
        label: String => ("Label", "类别")
            .help(("Always one of the labels.", "一定是所给类别中的一个。")),
    }

    pub struct Extract {
        text: String => ("Text", "文本").help(TEXT_HELP),
        fields: Vec<String> => ("Fields", "字段"),
        instruction: Option<String> => ("Further guidance", "补充要求"),
    }

    pub struct Extracted {
        data: Value => ("Data", "数据")
            .help((
                "Each field as text, or with no value if the text lacks it.",
                "每一项都是文字；原文里没有的，就留空。",
            )),
    }
}

impl Node for Classify {
    type Output = Labelled;

    fn about() -> About {
        About::new("ai.classify", "Classify text", "文本分类")
            .description(
                "Has the language model pick the one label that fits a text best.",
                "让语言模型从给定类别中选出最合适的一个。",
            )
            .keywords(
                "ai, categorize, label, sentiment, topic, tag, judge, spam, complaint, triage, \
                 positive, negative, urgency, mood",
                "分类, 归类, 打标签, 情感, 判断, 好评, 差评, 正面, 负面, 类别, 情绪, 意图",
            )
            .effects(&[Effect::AsksModel])
            .example(
                ("decide if it is praise or complaint", "判断是 praise 还是 complaint"),
                json!({ "text": "The soup was cold.", "labels": ["praise", "complaint"] }),
                json!({ "label": "complaint" }),
            )
            .example(
                ("tag it as sport, food or travel", "归到 sport、food、travel 中的一类"),
                json!({ "text": "这家的饺子很香。", "labels": ["sport", "food", "travel"] }),
                json!({ "label": "food" }),
            )
    }

    fn run(self, context: &Context) -> Result<Labelled, Fault> {
        let labels = names("labels", &self.labels, 2)?;
        let listed = json!(labels);
        let instructions = format!(
            "Pick the label that fits the text best, out of {listed}. {}\n{ONLY_MATERIAL} \
             Answer in JSON, as {{\"label\": \"...\"}}.",
            self.instruction.unwrap_or_default()
        );
        let schema = object([("label", json!({ "type": "string", "enum": listed }))]);
        ask(context, instructions, self.text, Some(schema), |answer| {
            let json: Json = serde_json::from_str(answer).unwrap_or_default();
            let said = json["label"].as_str().or(json.as_str()).unwrap_or(answer).trim();
            let alike = || labels.iter().find(|label| label.to_lowercase() == said.to_lowercase());
            let label = labels.get(said).or_else(alike).ok_or(format!("it is none of {listed}"))?;
            Ok(Labelled { label: (*label).to_owned() })
        })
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
        // In a blank text, such as an empty cell's, a model would find something all the same.
        if self.text.trim().is_empty() {
            let nothing = fields.iter().map(|&name| (name, Json::Null)).collect();
            return Ok(Extracted { data: Value::from_json(&nothing) });
        }
        let instructions = format!(
            "Find these in the text: {}. Copy each as the text has it, or give \"\" if it isn't \
             there. {}\n{ONLY_MATERIAL} Answer with one JSON object that has those keys.",
            json!(fields),
            self.instruction.unwrap_or_default()
        );
        let schema = object(fields.iter().map(|&name| (name, json!({ "type": "string" }))));
        ask(context, instructions, self.text, Some(schema), |answer| {
            let found: Map<String, Json> =
                serde_json::from_str(answer).map_err(|_| "it is no JSON object")?;
            let entry = |&name: &&str| {
                let text = match found.get(name).ok_or(format!("it lacks \"{name}\""))? {
                    Json::Null => String::new(),
                    Json::String(text) => text.trim().to_owned(),
                    Json::Array(_) | Json::Object(_) => {
                        return Err(format!("\"{name}\" is no text"));
                    }
                    other => other.to_string(),
                };
                Ok((name.to_owned(), Json::from(Some(text).filter(|text| !text.is_empty()))))
            };
            let record: Map<_, _> = fields.iter().map(entry).collect::<Result<_, _>>()?;
            Ok(Extracted { data: Value::from_json(&record.into()) })
        })
    }
}

/// The distinct names in a list. A form gives them as one text, with commas between.
fn names<'n>(field: &str, given: &'n [String], least: usize) -> Result<IndexSet<&'n str>, Fault> {
    let parts: Vec<&str> = match given {
        [one] => one.split([',', '，', '、']).collect(),
        several => several.iter().map(String::as_str).collect(),
    };
    let names: IndexSet<_> = parts.into_iter().map(str::trim).filter(|it| !it.is_empty()).collect();
    if names.len() < least {
        let message = format!("\"{field}\" needs at least {least}");
        return Err(Fault::new("ai.too_few", message, "List them, with commas between."));
    }
    Ok(names)
}

fn object<'n>(properties: impl IntoIterator<Item = (&'n str, Json)>) -> Json {
    let properties: Map<_, _> = properties.into_iter().map(|(key, it)| (key.into(), it)).collect();
    let required: Vec<_> = properties.keys().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
