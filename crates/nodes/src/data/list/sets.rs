//! The steps that ask which items are the same.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use tenon_engine::{About, Context, Fault, Node, Value, fields};

use super::{Items, KEY_HELP, keys};
use crate::help::Help;
use crate::table::spelling::fold;

const CASE_HELP: Help = (
    "Also ignores surrounding space and full-width forms.",
    "同时忽略首尾的空格和全角、半角的区别。",
);

fields! {
    pub struct Unique {
        items: Vec<Value> => ("Items", "列表"),
        key: Option<String> => ("By key", "依据的键").help(KEY_HELP),
        ignore_case: bool => ("Ignore case", "忽略大小写").help(CASE_HELP).default(false),
    }

    pub struct Compare {
        items: Vec<Value> => ("First list", "第一个列表"),
        other: Vec<Value> => ("Second list", "第二个列表"),
        key: Option<String> => ("By key", "依据的键").help(KEY_HELP),
        ignore_case: bool => ("Ignore case", "忽略大小写").help(CASE_HELP).default(false),
    }

    pub struct Compared {
        only_first: Vec<Value> => ("Only in the first", "仅在第一个中"),
        only_second: Vec<Value> => ("Only in the second", "仅在第二个中"),
        both: Vec<Value> => ("In both", "两者都有"),
    }

    pub struct Group {
        items: Vec<Value> => ("Items", "列表"),
        key: Option<String> => ("By key", "依据的键").help(KEY_HELP),
        ignore_case: bool => ("Ignore case", "忽略大小写").help(CASE_HELP).default(false),
    }

    pub struct Groups {
        groups: Vec<Members> => ("Groups", "分组"),
    }

    pub struct Members {
        key: Value => ("Shared value", "共同的值"),
        count: u64 => ("Count", "数量"),
        items: Vec<Value> => ("Items", "列表"),
    }
}

impl Node for Unique {
    type Output = Items;

    fn about() -> About {
        About::new("list.unique", "Remove repeated items", "列表去重")
            .description("Keeps the first of items that are the same.", "相同的项只保留第一个。")
            .keywords("distinct, dedupe, duplicates, only once", "去重, 重复, 唯一, 不重复")
            .example(
                ("drop the repeats", "去掉重复的"),
                json!({ "items": ["fig", "yam", "fig"] }),
                json!({ "items": ["fig", "yam"], "count": 2 }),
            )
            .example(
                ("one for each isbn", "每个 isbn 只留一条"),
                json!({ "items": [{ "isbn": 1, "copy": 1 }, { "isbn": 1, "copy": 2 }], "key": "isbn" }),
                json!({ "items": [{ "copy": 1 }] }),
            )
    }

    fn run(self, _: &Context) -> Result<Items, Fault> {
        let identities = identities(&self.items, self.key.as_deref(), self.ignore_case)?;
        let mut seen = HashSet::new();
        Ok(picked(&self.items, &identities, |identity| seen.insert(identity)).into_iter().collect())
    }
}

impl Node for Compare {
    type Output = Compared;

    fn about() -> About {
        About::new("list.compare", "Compare two lists", "比较两个列表")
            .description(
                "Tells which items are in only one of two lists, and which are in both.",
                "找出两个列表各自独有的项和共有的项。",
            )
            .keywords(
                "difference, intersection, missing from, in common, not in, overlap, both lists, \
                 union",
                "差集, 交集, 缺少, 共有, 对比名单, 并集, 都有, 两份名单",
            )
            .example(
                ("which of them are not among Ann and Bo?", "哪些不在 Ann、Bo 之中？"),
                json!({ "items": ["Ann", "Cy"], "other": ["Ann", "Bo"] }),
                json!({ "only_first": ["Cy"], "only_second": ["Bo"], "both": ["Ann"] }),
            )
            .example(
                ("what it has in common with RED, in any case", "和 RED 共有的项，不分大小写"),
                json!({ "items": ["red", "tan"], "other": ["RED"], "ignore_case": true }),
                json!({ "both": ["red"] }),
            )
    }

    fn run(self, _: &Context) -> Result<Compared, Fault> {
        let first = identities(&self.items, self.key.as_deref(), self.ignore_case)?;
        let second = identities(&self.other, self.key.as_deref(), self.ignore_case)?;
        let [in_first, in_second] = [&first, &second].map(HashSet::<_>::from_iter);
        Ok(Compared {
            only_first: picked(&self.items, &first, |identity| !in_second.contains(identity)),
            only_second: picked(&self.other, &second, |identity| !in_first.contains(identity)),
            both: picked(&self.items, &first, |identity| in_second.contains(identity)),
        })
    }
}

impl Node for Group {
    type Output = Groups;

    fn about() -> About {
        About::new("list.group", "Group items", "列表分组")
            .description(
                "Gathers and counts the items that share a value.",
                "把值相同的项归为一组并计数。",
            )
            .keywords(
                "group by, tally, frequency, bucket, count each, cluster",
                "分组, 归类, 频次, 各有多少, 归组",
            )
            .example(
                ("tally the votes", "统计各选项的票数"),
                json!({ "items": ["yes", "no", "yes"] }),
                json!({ "groups": [{ "key": "yes", "count": 2 }, { "key": "no", "count": 1 }] }),
            )
            .example(
                ("bundle them by team", "按 team 归类"),
                json!({ "items": [{ "team": "A" }, { "team": "A" }], "key": "team" }),
                json!({ "groups": [{ "key": "A", "items": [{ "team": "A" }, { "team": "A" }] }] }),
            )
    }

    fn run(self, _: &Context) -> Result<Groups, Fault> {
        let mut groups = IndexMap::new();
        for (item, key) in self.items.iter().zip(keys(&self.items, self.key.as_deref())?) {
            let new = || Members { key: key.clone(), count: 0, items: Vec::new() };
            let group = groups.entry(identity(key, self.ignore_case)).or_insert_with(new);
            group.items.push(item.clone());
            group.count += 1;
        }
        Ok(Groups { groups: groups.into_values().collect() })
    }
}

/// A number is the same as the text that spells it, since one list may come from a text file.
fn identity(value: &Value, ignore_case: bool) -> String {
    let mut json = value.to_json();
    json.sort_all_objects();
    let text = if let Json::String(text) = json { text } else { json.to_string() };
    if ignore_case { fold(&text) } else { text }
}

fn identities(items: &[Value], key: Option<&str>, ignore_case: bool) -> Result<Vec<String>, Fault> {
    // An item without a value under the key is the same only as its exact copy.
    let judged = items.iter().zip(keys(items, key)?);
    let judged = judged.map(|(item, key)| if matches!(key, Value::Null) { item } else { key });
    Ok(judged.map(|value| identity(value, ignore_case)).collect())
}

fn picked<'i>(
    items: &[Value],
    identities: &'i [String],
    mut wanted: impl FnMut(&'i String) -> bool,
) -> Vec<Value> {
    let picked = items.iter().zip(identities).filter(|&(_, identity)| wanted(identity));
    picked.map(|(item, _)| item.clone()).collect()
}
