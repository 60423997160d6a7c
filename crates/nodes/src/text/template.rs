use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fields};

use super::Text;

fields! {
    pub struct Template {
        text: String => ("Text", "文本")
            .help((
                "Fixed text, or a template with results of earlier steps in it.",
                "可以是固定的文字，也可以插入前面步骤的结果。",
            )),
    }
}

impl Node for Template {
    type Output = Text;

    fn about() -> About {
        About::new("text.template", "Compose text", "编写文本")
            .description(
                "Makes a text for later steps, from fixed words and earlier results.",
                "用固定的文字和前面步骤的结果拼出一段文本，供后续步骤使用。",
            )
            .keywords(
                "compose, message, sentence, say, string, constant, variables, interpolate, \
                 greeting",
                "拼接, 文案, 消息, 一句话, 生成文本, 变量, 组句",
            )
            .example(
                ("make the message \"All done\"", "生成一条消息“All done”"),
                json!({ "text": "All done" }),
                json!({ "text": "All done" }),
            )
            .example(
                ("use the greeting \"Good morning\"", "问候语用“Good morning”"),
                json!({ "text": "Good morning" }),
                json!({ "text": "Good morning" }),
            )
    }

    // The engine has rendered the template by now. To render again would evaluate the user's data.
    fn run(self, _: &Context) -> Result<Text, Fault> {
        Ok(Text { text: self.text })
    }
}
