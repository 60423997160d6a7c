use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::LazyLock;

use jiff::ZonedDateTime;
use regex::{Captures, Regex};
use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, FileEntry, Node, SourceFile, choices, fault, fields, path_text,
    split_extension, text_path,
};
use tenon_messages::msg;
use tenon_workflow::Effect;

use super::moves::{Move, carry_out};
use super::names::{check_name, split_new_name};
use crate::destination::name_of;

fields! {
    pub struct RenameAll {
        files: Vec<SourceFile> => ("Files", "文件")
            .help(("In the order that they are to be numbered.", "按这里的先后顺序编号。")),
        name: Option<String> => ("New name", "新名称")
            .help((
                "{n} is the running number, {name} the old name and {date} the day of the last change. With none of them, the number is added at the end. Each file keeps its extension, unless this ends in one.",
                "{n} 是编号，{name} 是原名，{date} 是最后修改的日期。都不写，编号就加在末尾。不写扩展名，就沿用原来的。",
            )),
        digits: u32 => ("Digits", "编号位数").min(1).max(12).default(1)
            .help(("3 gives 001.", "填 3，编号就是 001。")),
        start: u32 => ("First number", "起始编号").default(1),
        find: Option<String> => ("Find", "查找")
            .help((
                "Text in the old name, or an extension with its dot.",
                "原名里的文字，或者带点的扩展名（如 .jpeg）。",
            )),
        replace: Option<String> => ("Replace with", "替换为")
            .help(("What was found is removed if not given.", "不填，就删掉找到的文字。")),
        regex: bool => ("Find a regular expression", "按正则表达式查找").default(false)
            .help((
                "It is matched against the name without its extension. In the replacement, $1 is its first group.",
                "只匹配不含扩展名的部分。在“替换为”里，$1 代表第一个分组。",
            )),
        case: Option<Letters> => ("Letter case", "大小写")
            .help(("Of the whole name, its extension too.", "对整个文件名生效，包括扩展名。")),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both")
            .help((
                "Concerns other files only. Two of these files that get one name are both kept.",
                "只针对这批以外的文件。这批文件之间重名时，两个都会保留。",
            )),
    }

    pub struct Renamed {
        files: Vec<SourceFile> => ("Files", "文件"),
    }
}

choices! {
    pub enum Letters {
        Lower = ("lower", "lower case", "小写"),
        Upper = ("upper", "UPPER CASE", "大写"),
    }
}

impl Node for RenameAll {
    type Output = Renamed;

    fn about() -> About {
        About::new("file.rename_all", "Rename many files", "批量重命名")
            .description(
                "Renames a list of files by a pattern with a running number, or by find and replace.",
                "按带序号的格式或用查找替换，给一批文件改名。",
            )
            .keywords(
                "batch, bulk, number, sequence, prefix, suffix, names, renumber, naming pattern",
                "批量, 改名, 编号, 序号, 前缀, 后缀, 文件名, 统一命名, 按顺序命名",
            )
            .needs_one_of(&["name", "find", "case"])
            .effects(&[Effect::MovesFiles])
            .example(
                ("call them day plus a number of 2 digits", "都改叫 day 加 2 位序号"),
                json!({ "files": ["notes.txt", "garden.jpg"], "name": "day", "digits": 2 }),
                json!({ "files": ["day01.txt", "day02.jpg"] }),
            )
            .example(
                ("in their names, change scan to page", "把文件名里的 scan 换成 page"),
                json!({ "files": ["inbox/scan2.png", "inbox/scan10.png"], "find": "scan", "replace": "page" }),
                json!({ "files": ["inbox/page2.png", "inbox/page10.png"] }),
            )
            .example(
                ("rename them to {n}-{name}, counting from 5", "按 {n}-{name} 改名，从 5 开始编号"),
                json!({ "files": ["notes.txt", "garden.jpg"], "name": "{n}-{name}", "start": 5 }),
                json!({ "files": ["5-notes.txt", "6-garden.jpg"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Renamed, Fault> {
        let regex = self.find.as_deref().filter(|_| self.regex).map(compile).transpose()?;
        let (mut moves, mut seen) = (Vec::new(), HashSet::new());
        for file in &self.files {
            let entry = context.files.entry(file)?;
            if entry.is_folder {
                let hint = msg!("file.list_files_first");
                return Err(Fault::io(file, &ErrorKind::IsADirectory.into()).with_hint(hint));
            }
            let number = u64::from(self.start) + moves.len() as u64;
            let name = text_path(&self.new_name(&entry, number, regex.as_ref())?);
            let folder = context.files.locate(file.parent().unwrap_or(Path::new("")))?;
            let (real, real_target) = (folder.join(name_of(file)), folder.join(&name));
            if seen.insert(real.clone()) {
                moves.push(Move {
                    at: entry.path,
                    to: file.with_file_name(name),
                    real,
                    real_target,
                });
            }
        }
        carry_out(context.files, &mut moves, self.if_exists)?;
        Ok(Renamed { files: moves.into_iter().map(|done| SourceFile(done.at)).collect() })
    }
}

impl RenameAll {
    fn new_name(
        &self,
        file: &FileEntry,
        number: u64,
        regex: Option<&Regex>,
    ) -> Result<String, Fault> {
        let old = path_text(name_of(&file.path));
        let (stem, extension) = split_extension(&old);
        let replacement = self.replace.as_deref().unwrap_or_default();
        let (mut stem, mut extension) = (stem.to_owned(), extension.to_owned());
        match (self.find.as_deref().filter(|find| !find.is_empty()), regex) {
            (_, Some(regex)) => stem = regex.replace_all(&stem, braced(replacement)).into_owned(),
            (Some(find), _) if find.starts_with('.') && ends_with(&extension, find) => {
                extension.truncate(extension.len() - find.len());
                let dotted = format!(".{}", replacement.trim_start_matches('.'));
                extension += dotted.trim_end_matches('.');
            }
            (Some(find), _) => stem = stem.replace(find, replacement),
            (None, _) => {}
        }
        if let Some(pattern) = &self.name {
            let (pattern, new_extension) = split_new_name(pattern.trim(), &old, &extension);
            let number = format!("{number:0width$}", width = self.digits as usize);
            stem = spell_out(pattern, &number, &stem, file)?;
            extension = new_extension.to_owned();
        }
        if stem.is_empty() {
            return Err(fault!("file.bad_name.empty", old));
        }
        let name = match (stem + &extension, self.case) {
            (name, Some(Letters::Lower)) => name.to_lowercase(),
            (name, Some(Letters::Upper)) => name.to_uppercase(),
            (name, None) => name,
        };
        check_name(&name).map(|()| name)
    }
}

fn ends_with(extension: &str, end: &str) -> bool {
    extension.to_ascii_lowercase().ends_with(&end.to_ascii_lowercase())
}

fn compile(pattern: &str) -> Result<Regex, Fault> {
    Regex::new(pattern).map_err(|error| fault!("file.bad_pattern.regex", pattern, error))
}

/// `${1}_x` for `$1_x` and `\1_x`. The library would look for a group named `1_x`.
fn braced(replacement: &str) -> String {
    static GROUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\$|[$\\](\d+)").expect("the pattern is valid"));
    let brace = |found: &Captures| match found.get(1) {
        Some(number) => format!("${{{}}}", number.as_str()),
        None => found[0].to_owned(),
    };
    GROUP.replace_all(replacement, brace).into_owned()
}

fn spell_out(pattern: &str, number: &str, stem: &str, file: &FileEntry) -> Result<String, Fault> {
    if !pattern.contains('{') {
        return Ok(format!("{pattern}{number}"));
    }
    let changed = file.modified.and_then(|time| ZonedDateTime::try_from(time).ok());
    let date = changed.map(|time| time.date().to_string());
    let mut pieces = pattern.split('{');
    let mut name = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (value, rest) = match (piece.split_once('}'), &date) {
            (Some(("n", rest)), _) => (number, rest),
            (Some(("name", rest)), _) => (stem, rest),
            (Some(("date", rest)), Some(date)) => (date.as_str(), rest),
            _ => {
                return Err(fault!("file.bad_name.braces", pattern));
            }
        };
        name.extend([value, rest]);
    }
    Ok(name)
}
