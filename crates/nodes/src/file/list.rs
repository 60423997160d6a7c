use std::cmp::Ordering;
use std::time::SystemTime;

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use serde_json::json;
use tenon_engine::{
    About, Context, Fault, FileEntry, Node, SourceFile, SourceFolder, choices, fields,
};
use tenon_messages::msg;
use tenon_workflow::{Effect, NodeRole};

use super::kind::Kind;
use super::names::{EXCLUDE_HELP, globs, is_excluded, is_litter, natural_key};
use super::size;
use crate::destination::name_of;

choices! {
    pub enum Order {
        Name = ("name", "By name", "按名称"),
        Newest = ("newest", "Newest first", "最新的在前"),
        Oldest = ("oldest", "Oldest first", "最旧的在前"),
        Largest = ("largest", "Largest first", "最大的在前"),
        Smallest = ("smallest", "Smallest first", "最小的在前"),
    }
}

fields! {
    pub struct List {
        folder: SourceFolder => ("Folder", "文件夹"),
        kind: Kind => ("Kind", "类型").default("any"),
        pattern: Option<String> => ("Pattern", "文件名模式")
            .help((
                "An extension such as png, or a name with wildcards such as IMG_*. Separate several with commas.",
                "填扩展名（如 png），或用 * 代表任意文字的名称（如 IMG_*）。多个之间用逗号隔开。",
            )),
        name_contains: Option<String> => ("Name contains", "文件名包含"),
        recursive: bool => ("Include subfolders", "包含子文件夹").default(false),
        exclude: Option<String> => ("Leave out", "排除").help(EXCLUDE_HELP),
        larger_than: Option<String> => ("Larger than", "大于")
            .help(("Such as 500 KB. A KB is 1,000 bytes.", "例如 500 KB。1 KB 按 1,000 字节算。")),
        smaller_than: Option<String> => ("Smaller than", "小于")
            .help(("Such as 2 GB.", "例如 2 GB。")),
        older_than_days: Option<f64> => ("Unchanged for more days than", "未修改天数超过").min(0),
        newer_than_days: Option<f64> => ("Changed in the last days", "最近几天内修改").min(0),
        modified_after: Option<DateTime> => ("Changed on or after", "修改时间不早于"),
        modified_before: Option<DateTime> => ("Changed before", "修改时间早于"),
        order: Option<Order> => ("Order", "排序")
            .help(("By name if not given.", "不选，就按名称排序。")),
        names: Option<Vec<String>> => ("Only these files", "只要这些文件")
            .help(("Their whole names.", "填完整的文件名。")),
    }

    pub struct Listed {
        files: Vec<SourceFile> => ("Files", "文件"),
    }
}

impl Node for List {
    type Output = Listed;

    fn about() -> About {
        About::new("file.list", "List files", "列出文件")
            .description(
                "Finds the files in a folder, by kind, name, size or date.",
                "按类型、名称、大小或日期找出文件夹中的文件。",
            )
            .keywords(
                "find, search, folder, directory, every, all, browse, subfolders, larger, older, \
                 recent, enumerate, wildcard, look for",
                "查找, 遍历, 目录, 文件夹, 所有, 每个, 子文件夹, 大文件, 最近, 哪些文件, \
                 扫描目录",
            )
            .effects(&[Effect::ReadsFiles])
            .role(NodeRole::Lister)
            .example(
                ("see which pictures are in inbox", "看看 inbox 里有哪些图片"),
                json!({ "folder": "inbox", "kind": "image" }),
                json!({ "files": ["inbox/scan2.png", "inbox/scan10.png"] }),
            )
            .example(
                (
                    "find the txt files under inbox, subfolders too",
                    "查找 inbox 及其子文件夹下的 txt 文件",
                ),
                json!({ "folder": "inbox", "pattern": "txt", "recursive": true }),
                json!({ "files": ["inbox/memo.txt", "inbox/old/draft.txt"] }),
            )
            .example(
                (
                    "get the files under 2 KB in inbox with memo in their name",
                    "取出 inbox 中名字带 memo 且小于 2 KB 的文件",
                ),
                json!({ "folder": "inbox", "name_contains": "memo", "smaller_than": "2 KB" }),
                json!({ "files": ["inbox/memo.txt"] }),
            )
            .example(
                ("list everything in inbox", "列出 inbox 里的全部文件"),
                json!({ "folder": "inbox" }),
                json!({ "files": ["inbox/memo.txt", "inbox/scan2.png", "inbox/scan10.png"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Listed, Fault> {
        let wanted = globs(self.pattern.as_deref().unwrap_or_default())?;
        let excluded = globs(self.exclude.as_deref().unwrap_or_default())?;
        let part = self.name_contains.as_deref().unwrap_or_default().to_lowercase();
        let above = self.larger_than.as_deref().map(size::bytes).transpose()?;
        let below = self.smaller_than.as_deref().map(size::bytes).transpose()?;
        let now = SystemTime::now();
        let is_wanted = |entry: &FileEntry| {
            let name = name_of(&entry.path).to_string_lossy().to_lowercase();
            let inside = entry.path.strip_prefix(&*self.folder).unwrap_or(&entry.path);
            !(entry.is_folder || is_litter(inside) || is_excluded(&excluded, inside))
                && self.kind.includes(&entry.path)
                && (wanted.is_empty() || wanted.is_match(&name))
                && name.contains(&part)
                && above.is_none_or(|bytes| entry.bytes > bytes)
                && below.is_none_or(|bytes| entry.bytes < bytes)
                && self.is_in_period(entry.modified, now)
        };
        let mut files = context.files.list(&self.folder, self.recursive)?;
        if let Some(names) = self.names.as_ref().filter(|names| !names.is_empty()) {
            files.retain(|entry| names.iter().any(|name| name_of(&entry.path) == name.as_str()));
            for entry in files.iter().filter(|entry| !is_wanted(entry)) {
                let file = entry.path.display();
                context.note("file.not_listed", msg!("file.not_listed", file));
            }
        }
        files.retain(is_wanted);
        files.sort_by_cached_key(|entry| natural_key(&entry.path));
        files.sort_by(|a, b| match self.order {
            None | Some(Order::Name) => Ordering::Equal,
            Some(Order::Newest) => b.modified.cmp(&a.modified),
            Some(Order::Oldest) => a.modified.cmp(&b.modified),
            Some(Order::Largest) => b.bytes.cmp(&a.bytes),
            Some(Order::Smallest) => a.bytes.cmp(&b.bytes),
        });
        Ok(Listed { files: files.into_iter().map(|entry| SourceFile(entry.path)).collect() })
    }
}

impl List {
    /// A file without a date is in no period.
    fn is_in_period(&self, modified: Option<SystemTime>, now: SystemTime) -> bool {
        const SECONDS_PER_DAY: f64 = 86_400.0;
        let age = modified.map(|time| now.duration_since(time).unwrap_or_default());
        let days = age.map(|age| age.as_secs_f64() / SECONDS_PER_DAY);
        let date = || Some(ZonedDateTime::try_from(modified?).ok()?.datetime());
        self.older_than_days.is_none_or(|least| days.is_some_and(|days| days > least))
            && self.newer_than_days.is_none_or(|most| days.is_some_and(|days| days <= most))
            && self.modified_after.is_none_or(|start| date().is_some_and(|date| date >= start))
            && self.modified_before.is_none_or(|end| date().is_some_and(|date| date < end))
    }
}
