use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, choices, fields};
use unicode_segmentation::UnicodeSegmentation;

use super::Text;

fields! {
    pub struct Case {
        text: String => ("Text", "文本"),
        to: Letters => ("Change to", "转换为"),
    }
}

choices! {
    pub enum Letters {
        Lower = ("lower", "lower case", "小写"),
        Upper = ("upper", "UPPER CASE", "大写"),
        Title = ("title", "Each Word With A Capital", "单词首字母大写"),
        Snake = ("snake", "words_with_underscores", "小写并用下划线连接"),
        Kebab = ("kebab", "words-with-hyphens", "小写并用连字符连接"),
    }
}

impl Node for Case {
    type Output = Text;

    fn about() -> About {
        About::new("text.case", "Change letter case", "转换大小写")
            .description(
                "Puts a text in lower, upper or title case, or makes a slug of it.",
                "把文本转成小写、大写、首字母大写，或用下划线、连字符连接。",
            )
            .keywords(
                "lowercase, uppercase, capitals, capitalize, slug, caps, title case, camel case, \
                 snake case",
                "大写, 小写, 大小写, 首字母, 驼峰",
            )
            .example(
                ("make it all capitals", "全部改成大写"),
                json!({ "text": "Exit", "to": "upper" }),
                json!({ "text": "EXIT" }),
            )
            .example(
                ("capitalize each word", "每个单词首字母大写"),
                json!({ "text": "ada's NEW hat", "to": "title" }),
                json!({ "text": "Ada's New Hat" }),
            )
            .example(
                ("turn it into a slug with hyphens", "改成用连字符连接的小写形式"),
                json!({ "text": "Hello, Big World!", "to": "kebab" }),
                json!({ "text": "hello-big-world" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let joined = |separator| {
            let words = self.text.split(|c: char| !c.is_alphanumeric());
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(separator).to_lowercase()
        };
        let text = match self.to {
            Letters::Lower => self.text.to_lowercase(),
            Letters::Upper => self.text.to_uppercase(),
            Letters::Title => self.text.split_word_bounds().map(capitalized).collect(),
            Letters::Snake => joined("_"),
            Letters::Kebab => joined("-"),
        };
        Ok(Text { text })
    }
}

fn capitalized(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    first.to_uppercase() + &rest.to_lowercase()
}
