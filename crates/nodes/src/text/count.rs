use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, choices, fields};
use unicode_segmentation::UnicodeSegmentation;

use super::{lines_of, pattern};

fields! {
    pub struct Count {
        text: String => ("Text", "文本"),
        unit: Unit => ("Count", "统计").default("words")
            .help((
                "Each Chinese character is a word. Line breaks are no characters.",
                "一个汉字或一个英文单词算一个字，换行不算字符。",
            )),
        find: Option<String> => ("Or occurrences of", "或统计出现次数"),
        ignore_case: bool => ("Ignore case", "忽略大小写").default(false),
    }

    pub struct Counted {
        count: u64 => ("Count", "数量"),
    }
}

choices! {
    pub enum Unit {
        Words = ("words", "Words", "字数"),
        Characters = ("characters", "Characters", "字符数"),
        Visible = ("characters_without_spaces", "Characters without spaces", "字符数（不计空格）"),
        Lines = ("lines", "Lines", "行数"),
    }
}

impl Node for Count {
    type Output = Counted;

    fn about() -> About {
        About::new("text.count", "Count in text", "统计字数")
            .description(
                "Counts words, characters or lines, or how often something occurs.",
                "统计字数、字符数、行数，或某内容出现的次数。",
            )
            .keywords(
                "word count, length, how many, occurrences, how often",
                "字数, 多少字, 行数, 出现次数, 长度, 多少个字, 词数, 篇幅",
            )
            .example(
                ("how many words is it?", "一共多少字？"),
                json!({ "text": "我爱 green tea。" }),
                json!({ "count": 4 }),
            )
            .example(
                ("count its lines", "数一下有几行"),
                json!({ "text": "a\nb\n", "unit": "lines" }),
                json!({ "count": 2 }),
            )
            .example(
                ("how often does rain come up?", "rain 出现了几次？"),
                json!({ "text": "rain, sun, rain", "find": "rain" }),
                json!({ "count": 2 }),
            )
    }

    fn run(self, _: &Context) -> Result<Counted, Fault> {
        let characters = || lines_of(&self.text).flat_map(|(line, _)| line.graphemes(true));
        let count = match (&self.find, self.unit) {
            (Some(find), _) => {
                pattern::compile(find, false, self.ignore_case)?.find_iter(&self.text).count()
            }
            (_, Unit::Words) => self.text.unicode_words().count(),
            (_, Unit::Characters) => characters().count(),
            (_, Unit::Visible) => characters().filter(|shown| !shown.trim().is_empty()).count(),
            (_, Unit::Lines) => lines_of(&self.text).count(),
        };
        Ok(Counted { count: count as u64 })
    }
}
