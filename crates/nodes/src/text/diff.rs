use std::time::Duration;

use serde_json::json;
use similar::{ChangeTag, TextDiff};
use tenon_engine::{About, Context, Fault, Node, fields};

use super::lines_of;

/// After this, the difference is still right, but may not be the shortest.
const SEARCH_TIME: Duration = Duration::from_secs(5);

fields! {
    pub struct Diff {
        text: String => ("Old text", "原文本"),
        other: String => ("New text", "新文本"),
    }

    pub struct Difference {
        text: String => ("Differences", "差异")
            .help((
                "A unified diff. Empty if the lines are the same.",
                "逐行列出增删的内容（unified diff 格式）。各行都相同时为空。",
            )),
        same: bool => ("Same", "是否相同"),
        added: Vec<String> => ("Added lines", "新增的行"),
        removed: Vec<String> => ("Removed lines", "删除的行"),
    }
}

impl Node for Diff {
    type Output = Difference;

    fn about() -> About {
        About::new("text.diff", "Compare two texts", "比较两段文本")
            .description(
                "Shows which lines were added and removed. The kind of line break doesn't count.",
                "逐行列出新增和删除的内容，不计换行符的差别。",
            )
            .keywords(
                "difference, changes, versions, what changed, compare, revisions",
                "对比, 差异, 改动, 不同, 版本, 改了什么, 两版",
            )
            .example(
                ("what changed, now that it says closed?", "改成 closed 之后有什么不同？"),
                json!({ "text": "open", "other": "closed" }),
                json!({ "same": false, "added": ["closed"], "removed": ["open"] }),
            )
            .example(
                ("is it the same as v2?", "和 v2 一样吗？"),
                json!({ "text": "v2\r\n", "other": "v2" }),
                json!({ "same": true, "text": "" }),
            )
    }

    fn run(self, _: &Context) -> Result<Difference, Fault> {
        let [old, new] = [&self.text, &self.other]
            .map(|text| lines_of(text).flat_map(|(line, _)| [line, "\n"]).collect::<String>());
        let diff =
            TextDiff::configure().timeout(SEARCH_TIME).diff_lines(old.as_str(), new.as_str());
        let lines = |tag| {
            let changes = diff.iter_all_changes().filter(|change| change.tag() == tag);
            changes.map(|change| change.value().trim_end_matches('\n').to_owned()).collect()
        };
        Ok(Difference {
            text: diff.unified_diff().header("old", "new").to_string(),
            same: old == new,
            added: lines(ChangeTag::Insert),
            removed: lines(ChangeTag::Delete),
        })
    }
}
