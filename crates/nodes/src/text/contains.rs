use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fields};

use super::pattern;

fields! {
    pub struct Contains {
        text: String => ("Text", "文本"),
        find: String => ("Find", "查找"),
        regex: bool => ("Regular expression", "正则表达式").default(false),
        ignore_case: bool => ("Ignore case", "忽略大小写").default(false),
    }

    pub struct Found {
        found: bool => ("Found", "是否包含"),
    }
}

impl Node for Contains {
    type Output = Found;

    fn about() -> About {
        About::new("text.contains", "Check for text", "判断是否包含")
            .description(
                "Tells whether a word or a pattern occurs in a text.",
                "判断文本中是否出现某个词或模式。",
            )
            .keywords(
                "mentions, includes, has, says, search, whether, keyword, appear, starts with, \
                 ends with",
                "包含, 含有, 提到, 出现, 有没有, 关键词, 关键字, 敏感词",
            )
            .example(
                ("does it mention lunch?", "里面有没有提到 lunch？"),
                json!({ "text": "See you at lunch.", "find": "lunch" }),
                json!({ "found": true }),
            )
            .example(
                ("check for urgent, whatever the case", "看看是否含有 urgent，不分大小写"),
                json!({ "text": "No hurry.", "find": "urgent", "ignore_case": true }),
                json!({ "found": false }),
            )
    }

    fn run(self, _: &Context) -> Result<Found, Fault> {
        let pattern = pattern::compile(&self.find, self.regex, self.ignore_case)?;
        Ok(Found { found: pattern.is_match(&self.text) })
    }
}
