//! Answers that are one of a few labels.

use serde_json::{Value as Json, json};
use tenon_engine::{About, Context, Fault, Node, fields};
use tenon_workflow::Effect;

use super::{ONLY_MATERIAL, TEXT_HELP, ask, long_text, names, object};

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
        let labels = Vec::from_iter(names("labels", &self.labels, 2)?);
        let task = format!(
            "Pick the label that fits the text best, out of {}. {}",
            json!(labels),
            self.instruction.unwrap_or_default()
        );
        let label = long_text::as_whole(context, &self.text, &task, |text| {
            pick(context, &task, &labels, text)
        })?;
        Ok(Labelled { label: label.to_owned() })
    }
}

pub fn pick<'l>(
    context: &Context,
    task: &str,
    labels: &[&'l str],
    text: &str,
) -> Result<&'l str, Fault> {
    let listed = json!(labels);
    let instructions =
        format!("{task}\n{ONLY_MATERIAL} Answer in JSON, as {{\"label\": \"...\"}}.");
    let schema = object([("label", json!({ "type": "string", "enum": listed }))]);
    ask(context, &instructions, text, Some(&schema), |answer| {
        let json: Json = serde_json::from_str(answer).unwrap_or_default();
        let said = json["label"].as_str().or(json.as_str()).unwrap_or(answer).trim();
        let alike = || labels.iter().find(|label| label.to_lowercase() == said.to_lowercase());
        let label = labels.iter().find(|label| **label == said).or_else(alike);
        label.copied().ok_or(format!("it is none of {listed}"))
    })
}
