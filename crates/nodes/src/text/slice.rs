use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, choices, fields};
use unicode_segmentation::UnicodeSegmentation;

use super::{Text, lines_of};
use crate::data::span;
use crate::help;

fields! {
    pub struct Slice {
        text: String => ("Text", "文本"),
        from: i64 => ("From", "从第几个").help(help::PLACE).default(1),
        to: i64 => ("To", "到第几个").help(help::INCLUDED).default(-1),
        unit: Unit => ("Counted in", "单位").default("characters"),
    }
}

choices! {
    pub enum Unit {
        Characters = ("characters", "Characters", "字符"),
        Lines = ("lines", "Lines", "行"),
    }
}

impl Node for Slice {
    type Output = Text;

    fn about() -> About {
        About::new("text.slice", "Take part of a text", "截取文本")
            .description(
                "Takes a run of characters or lines by their position.",
                "按位置截取一段字符或若干行。",
            )
            .keywords(
                "substring, first characters, last lines, truncate, head, tail, excerpt",
                "截取, 前几个字, 最后几行, 子串, 截断, 前几位, 后几位",
            )
            .example(
                ("keep the first 4 characters", "只留前 4 个字"),
                json!({ "text": "春眠不觉晓", "to": 4 }),
                json!({ "text": "春眠不觉" }),
            )
            .example(
                ("take lines 2 to 3", "取第 2 到 3 行"),
                json!({ "text": "a\nb\nc\nd", "from": 2, "to": 3, "unit": "lines" }),
                json!({ "text": "b\nc\n" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let text = match self.unit {
            Unit::Characters => {
                let characters = self.text.graphemes(true);
                let span = span(self.from, self.to, characters.clone().count())?;
                characters.skip(span.start).take(span.len()).collect()
            }
            Unit::Lines => {
                let lines = lines_of(&self.text);
                let span = span(self.from, self.to, lines.clone().count())?;
                lines.skip(span.start).take(span.len()).flat_map(<[_; 2]>::from).collect()
            }
        };
        Ok(Text { text })
    }
}
