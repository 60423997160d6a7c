use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fault, fields};

use super::{check_size, pattern};

static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\$|[$\\]([0-9]+)|\\[nt\\]").expect("the pattern is valid"));

fields! {
    pub struct Replace {
        text: String => ("Text", "文本"),
        find: String => ("Find", "查找"),
        with: String => ("Replace with", "替换为").default("")
            .help((
                "With a regular expression, $1 is its first group.",
                "使用正则表达式时，$1 代表第一个分组。",
            )),
        regex: bool => ("Regular expression", "正则表达式").default(false),
        ignore_case: bool => ("Ignore case", "忽略大小写").default(false),
    }

    pub struct Replaced {
        text: String => ("Text", "文本"),
        count: u64 => ("Replacements", "替换次数"),
    }
}

impl Node for Replace {
    type Output = Replaced;

    fn about() -> About {
        About::new("text.replace", "Replace text", "替换文本")
            .description(
                "Replaces or removes every occurrence of a word or a pattern.",
                "替换或删除文本中所有出现的某个词或模式。",
            )
            .keywords(
                "find and replace, substitute, swap, change, remove word, regex",
                "查找替换, 换成, 改成, 改为, 删掉文字, 正则",
            )
            .example(
                ("change colour to color everywhere", "把 colour 都改成 color"),
                json!({ "text": "colour, colours", "find": "colour", "with": "color" }),
                json!({ "text": "color, colors", "count": 2 }),
            )
            .example(
                ("take out (draft), in capitals or not", "删掉 (draft)，不分大小写"),
                json!({ "text": "Plan(DRAFT)", "find": "(draft)", "ignore_case": true }),
                json!({ "text": "Plan" }),
            )
            .example(
                (r"replace the pattern \d+ by #", r"用正则 \d+ 替换为 #"),
                json!({ "text": "gate 12", "find": r"\d+", "with": "#", "regex": true }),
                json!({ "text": "gate #" }),
            )
    }

    fn run(self, context: &Context) -> Result<Replaced, Fault> {
        let pattern = pattern::compile(&self.find, self.regex, self.ignore_case)?;
        let with = if self.regex {
            expansion(&self.with, &pattern)?
        } else {
            self.with.replace('$', "$$").into()
        };
        let (mut text, mut copied, mut count) = (String::new(), 0, 0);
        for found in pattern.captures_iter(&self.text) {
            context.checkpoint()?;
            let place = found.get_match();
            text.push_str(&self.text[copied..place.start()]);
            found.expand(&with, &mut text);
            check_size(text.len())?;
            (copied, count) = (place.end(), count + 1);
        }
        Ok(Replaced { text: text + &self.text[copied..], count })
    }
}

/// The replacement as the regex crate takes it, which would read `$1_old` as one name, `\1` as
/// plain text, and a group that isn't there as empty.
pub fn expansion<'w>(with: &'w str, pattern: &Regex) -> Result<Cow<'w, str>, Fault> {
    let mut groups = ESCAPE.captures_iter(with).filter_map(|escape| escape.get(1));
    let exists = |group: &str| group.parse().is_ok_and(|n: usize| n < pattern.captures_len());
    if let Some(group) = groups.find(|group| !exists(group.as_str())) {
        return Err(fault!("text.bad_pattern.no_group", group = group.as_str()));
    }
    Ok(ESCAPE.replace_all(with, |escape: &Captures| match (escape.get(1), &escape[0]) {
        (Some(group), _) => format!("${{{}}}", group.as_str()),
        (_, r"\n") => "\n".to_owned(),
        (_, r"\t") => "\t".to_owned(),
        (_, r"\\") => r"\".to_owned(),
        (_, dollar) => dollar.to_owned(),
    }))
}
