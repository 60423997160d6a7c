use serde_json::json;
use tenon_engine::{About, Context, Fault, FieldType, Node, Value, choices, fields};

use super::pattern;
use crate::data::check_length;

fields! {
    pub struct Extract {
        text: String => ("Text", "文本"),
        kind: Option<Kind> => ("What to find", "提取内容"),
        pattern: Option<String> => ("Regular expression", "正则表达式")
            .help((
                "If it has (groups), the first one is what is extracted.",
                "含有 (括号分组) 时，提取的是第一组。",
            )),
        after: Option<String> => ("After the label", "位于此标签之后")
            .help((
                "Plain words. Alone, it gives the rest of their line.",
                "直接填文字。只填这一项时，提取同一行里它后面的内容。",
            )),
        ignore_case: bool => ("Ignore case", "忽略大小写").default(false),
    }

    pub struct Extracted {
        matches: Vec<String> => ("Matches", "匹配项"),
        first: String => ("First match", "第一个匹配项")
            .help(("Empty if there is none.", "没有找到就留空。")),
        groups: Value => ("Groups of each match", "各匹配项的分组")
            .help((
                "A list with a list of texts for each match.",
                "一个列表，每个匹配项在其中对应一组文字。",
            )),
        count: u64 => ("Count", "数量"),
    }
}

choices! {
    pub enum Kind {
        Emails = ("emails", "Email addresses", "邮箱地址"),
        Links = ("links", "Links", "网址"),
        Numbers = ("numbers", "Numbers", "数字"),
        Phones = ("phones", "Phone numbers", "电话号码"),
        Dates = ("dates", "Dates in digits", "日期"),
    }
}

impl Kind {
    /// Letters and word boundaries are ASCII, since Chinese puts no space around an address.
    fn pattern(self) -> &'static str {
        match self {
            Self::Emails => r"[A-Za-z0-9_](?:'?[A-Za-z0-9._%+-])*@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}",
            Self::Links => concat!(
                r#"(?i:https?://|(?-u:\b)www\.)(?:[!-~&&[^<>"()\[\]]]|\([!-~&&[^()]]*\))*"#,
                r"(?:[A-Za-z0-9/=_#%&+~-]|\([!-~&&[^()]]*\))",
            ),
            Self::Numbers => {
                r"(?:(?-u:\B)-)?(?:[0-9]{1,3}(?:,[0-9]{3})+(?-u:\b)|[0-9]+)(?:\.[0-9]+)?"
            }
            Self::Phones => concat!(
                r"(?:\+[0-9]{1,3}[ -]?(?:\([0-9]{1,4}\)[ -]?)?[0-9](?:[ -]?[0-9]){6,10}",
                r"|\([0-9]{2,4}\) ?[0-9]{3,4}[ -]?[0-9]{4}",
                r"|(?-u:\b)(?:1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}",
                r"|0[0-9]{2,3}[ -][0-9]{3,4}[ -]?[0-9]{4}",
                r"|[0-9]{3}[ .-][0-9]{3}[ .-][0-9]{4}))(?-u:\b)",
            ),
            Self::Dates => concat!(
                r"(?-u:\b)(?:[0-9]{4}年[0-9]{1,2}月[0-9]{1,2}[日号]",
                r"|[0-9]{4}[-/.](?:1[0-2]|0?[1-9])[-/.](?:[12][0-9]|3[01]|0?[1-9])",
                r"|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}(?-u:\b))",
            ),
        }
    }
}

impl Node for Extract {
    type Output = Extracted;

    fn about() -> About {
        About::new("text.extract", "Extract from text", "从文本中提取")
            .description(
                "Finds all emails, links, numbers, phone numbers, dates or matches of a pattern, or what follows a label.",
                "找出文本中所有的邮箱、网址、数字、电话、日期、正则匹配项，或某个标签后面的内容。",
            )
            .keywords(
                "find all, pull out, collect, regex, match, email addresses, urls, \
                 phone numbers, pattern, regular expression",
                "提取, 找出, 抓取, 正则, 匹配, 邮箱, 链接, 手机号",
            )
            .needs_one_of(&["pattern", "kind", "after"])
            .example(
                ("pull out the links", "把里面的网址找出来"),
                json!({ "text": "See https://example.org/a.", "kind": "links" }),
                json!({ "matches": ["https://example.org/a"] }),
            )
            .example(
                ("get what comes after Subject", "取出 Subject 后面的内容"),
                json!({ "text": "Subject: Picnic\nBring a hat.", "after": "Subject" }),
                json!({ "first": "Picnic" }),
            )
            .example(
                (r"find everything that matches #(\w+)", r"找出所有匹配 #(\w+) 的内容"),
                json!({ "text": "#tea and #cake", "pattern": r"#(\w+)" }),
                json!({ "matches": ["tea", "cake"], "count": 2 }),
            )
    }

    fn run(self, context: &Context) -> Result<Extracted, Fault> {
        let wanted = self.pattern.as_deref().or(self.kind.map(Kind::pattern));
        let source = match &self.after {
            None => wanted.unwrap_or_default().to_owned(),
            Some(label) => {
                let label = regex::escape(label.trim().trim_end_matches([':', '：']));
                let space = r"[\s&&[^\r\n]]*";
                match wanted {
                    Some(wanted) => format!(r"{label}[\s:：$€£¥￥]*({wanted})"),
                    None => format!(r"{label}{space}(?:[:：]{space}|{space})((?:\S.*?)??){space}$"),
                }
            }
        };
        let pattern = pattern::compile(&source, true, self.ignore_case)?;
        // The group that follows a label gives way to the user's own.
        let skipped = if self.after.is_some() && pattern.captures_len() > 2 { 2 } else { 1 };
        let (mut matches, mut groups) = (Vec::new(), Vec::<Vec<_>>::new());
        for found in pattern.captures_iter(&self.text).filter(|found| !found[0].is_empty()) {
            context.checkpoint()?;
            check_length(matches.len() + 1)?;
            let parts = || found.iter().skip(skipped);
            matches.push(parts().flatten().next().unwrap_or(found.get_match()).as_str().to_owned());
            groups.push(
                parts().map(|part| part.map_or("", |part| part.as_str()).to_owned()).collect(),
            );
        }
        let first = matches.first().cloned().unwrap_or_default();
        Ok(Extracted { count: matches.len() as u64, matches, first, groups: groups.into_value() })
    }
}
