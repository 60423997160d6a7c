use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use serde_json::json;
use tenon_engine::{About, Clash, Context, Entry, Fault, Files, Node, SourceFile, fields};
use tenon_workflow::Effect;

use super::names::check_name;
use crate::destination::{extension, name_of};

fields! {
    pub struct RenameAll {
        files: Vec<SourceFile> => ("Files", "文件").help("In the order that they are to be numbered."),
        name: Option<String> => ("New name", "新名称")
            .help("{n} is the running number, {name} the old name and {date} the day of the last change. With none of them, the number is added at the end. Each file keeps its extension, unless this ends in one."),
        digits: u32 => ("Digits", "编号位数").help("3 gives 001.").min(1).max(12).default(1),
        start: u32 => ("First number", "起始编号").default(1),
        find: Option<String> => ("Find", "查找").help("Text in the old name, or an extension with its dot."),
        replace: Option<String> => ("Replace with", "替换为").help("What was found is removed if not given."),
        if_exists: Clash => ("If it exists", "如果已存在")
            .help("Concerns other files only. Two of these files that get one name are both kept.").default("keep_both"),
    }

    pub struct Renamed {
        files: Vec<SourceFile> => ("Files", "文件"),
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
            .needs_one_of(&["name", "find"])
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
        let (mut moves, mut seen) = (Vec::new(), HashSet::new());
        for file in &self.files {
            let entry = context.files.entry(file)?;
            if entry.is_folder {
                let hint = "List the files in it first, and rename those.".to_owned();
                return Err(Fault { hint, ..Fault::io(file, &ErrorKind::IsADirectory.into()) });
            }
            let name = self.new_name(&entry, u64::from(self.start) + moves.len() as u64)?;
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
    fn new_name(&self, file: &Entry, number: u64) -> Result<String, Fault> {
        let old = name_of(&file.path).to_string_lossy();
        let (stem, mut ending) = split_name(&old);
        let replacement = self.replace.as_deref().unwrap_or_default();
        let mut stem = stem.to_owned();
        match self.find.as_deref().filter(|find| !find.is_empty()) {
            Some(find) if find.eq_ignore_ascii_case(ending) => ending = replacement,
            Some(find) => stem = stem.replace(find, replacement),
            None => {}
        }
        if let Some(pattern) = &self.name {
            let (pattern, new_ending) = split_name(pattern.trim());
            let number = format!("{number:0width$}", width = self.digits as usize);
            stem = spell_out(pattern, &number, &stem, file)?;
            ending = if new_ending.is_empty() { ending } else { new_ending };
        }
        if stem.is_empty() {
            let message = format!("nothing would be left of the name \"{old}\"");
            return Err(Fault::new("file.bad_name", message, "Give a text to replace it with."));
        }
        let name = stem + ending;
        check_name(&name).map(|()| name)
    }
}

/// The stem, and the extension with its dot.
fn split_name(name: &str) -> (&str, &str) {
    name.split_at(name.len() - extension(name.as_ref()).map_or(0, |found| found.len() + 1))
}

fn spell_out(pattern: &str, number: &str, stem: &str, file: &Entry) -> Result<String, Fault> {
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
                let message = format!("\"{pattern}\" has braces that stand for nothing");
                return Err(Fault::new("file.bad_name", message, "Use {n}, {name} or {date}."));
            }
        };
        name.extend([value, rest]);
    }
    Ok(name)
}

struct Move {
    /// Where the file is now.
    at: PathBuf,
    to: PathBuf,
    /// Where it started and where it is to go, in the one spelling that can be compared.
    real: PathBuf,
    real_target: PathBuf,
}

/// Renames each file after the one that has its new name, so that a chain needs no detour. In a
/// circle, one file steps aside first, under a name that is easy to find if the run is stopped.
fn carry_out(files: &Files, moves: &mut [Move], clash: Clash) -> Result<(), Fault> {
    // Many disks ignore letter case.
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut ours: HashSet<_> = moves.iter().map(|step| folded(&step.real)).collect();
    let mut waiting: HashMap<_, _> = moves.iter().map(|step| step.real.clone()).zip(0..).collect();
    for first in 0..moves.len() {
        let mut chain: Vec<usize> = Vec::new();
        let mut next = waiting.remove(&moves[first].real);
        while let Some(place) = next {
            chain.push(place);
            next = waiting.remove(&moves[place].real_target);
        }
        let Some((&last, earlier)) = chain.split_last() else { continue };
        if let Some(&place) = earlier.iter().find(|&&p| moves[p].real == moves[last].real_target) {
            let blocker = &mut moves[place];
            let aside = blocker.at.with_added_extension("renaming");
            blocker.at = files.rename(&blocker.at, &aside, Clash::KeepBoth)?;
        }
        for &place in chain.iter().rev() {
            let step = &mut moves[place];
            let is_ours = ours.contains(&folded(&step.real_target));
            step.at =
                files.rename(&step.at, &step.to, if is_ours { Clash::KeepBoth } else { clash })?;
            ours.insert(folded(&step.real.with_file_name(name_of(&step.at))));
        }
    }
    Ok(())
}
