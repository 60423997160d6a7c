use std::collections::HashSet;
use std::hash::Hash;

use indexmap::IndexMap;
use serde_json::json;
use sha2::Sha256;
use tenon_engine::{
    About, Context, Fault, FileEntry, Node, SortKey, SourceFile, fields, split_extension,
};
use tenon_workflow::Effect;

use super::hash::digest;
use super::names::{is_litter, natural_key};
use crate::destination::name_of;

fields! {
    pub struct Duplicates {
        files: Vec<SourceFile> => ("Files or folders", "文件或文件夹"),
        recursive: bool => ("Include subfolders", "包含子文件夹").default(false),
    }

    pub struct Found {
        copies: Vec<SourceFile> => ("Extra copies", "多余的副本")
            .help((
                "All but the first of each group by name.",
                "每组按名称排在第一个之后的所有文件。",
            )),
        groups: Vec<Vec<SourceFile>> => ("Groups of equal files", "相同文件的分组"),
    }
}

impl Node for Duplicates {
    type Output = Found;

    fn about() -> About {
        About::new("file.duplicates", "Find duplicate files", "查找重复文件")
            .description(
                "Finds files with the same content, whatever their names. Empty files don't count.",
                "找出内容相同的文件，与文件名无关。空文件不算。",
            )
            .keywords(
                "identical, copies, dedupe, twice, redundant, same content",
                "重复, 相同, 查重, 去重, 一样的文件, 一模一样, 冗余",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("find the identical files in inbox", "找出 inbox 里一模一样的文件"),
                json!({ "files": ["inbox"] }),
                json!({ "copies": ["inbox/scan10.png"] }),
            )
            .example(
                ("look for duplicates in attic and its subfolders", "在 attic 及其子文件夹里查重"),
                json!({ "files": ["attic"], "recursive": true }),
                json!({ "groups": [["attic/key.txt", "attic/box/tin/spare.txt"]] }),
            )
    }

    fn run(self, context: &Context) -> Result<Found, Fault> {
        // Most files differ in size or in their start, and are never read whole.
        const START: u64 = 64 * 1024;
        let files = self.candidates(context)?;
        let groups = refine(vec![files], |file| Ok(file.bytes))?;
        let groups = refine(groups, |file| digest::<Sha256>(context, &file.path, START))?;
        let groups = refine(groups, |file| {
            (file.bytes > START)
                .then(|| digest::<Sha256>(context, &file.path, u64::MAX))
                .transpose()
        })?;
        let paths = |group: Vec<FileEntry>| group.into_iter().map(|f| SourceFile(f.path)).collect();
        let groups: Vec<Vec<_>> = groups.into_iter().map(paths).collect();
        Ok(Found { copies: groups.iter().flat_map(|group| group[1..].to_vec()).collect(), groups })
    }
}

impl Duplicates {
    /// In order of name.
    fn candidates(&self, context: &Context) -> Result<Vec<FileEntry>, Fault> {
        let mut found = Vec::new();
        for given in &self.files {
            match context.files.entry(given)? {
                file if !file.is_folder => found.push(file),
                _ => found.extend(context.files.list(given, self.recursive)?.into_iter().filter(
                    |entry| !is_litter(entry.path.strip_prefix(&given.0).unwrap_or(&entry.path)),
                )),
            }
        }
        // A file that is reached by two paths is no copy of itself: deleting it would lose it.
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for file in found.into_iter().filter(|entry| !entry.is_folder && entry.bytes > 0) {
            if seen.insert(context.files.identify(&file.path)?) {
                files.push(file);
            }
        }
        // Without its extension, `a.jpg` comes before `a (2).jpg` and `a - Copy.jpg`.
        files.sort_by_cached_key(|file| {
            let name = name_of(&file.path).to_string_lossy();
            (SortKey::of(split_extension(&name).0), natural_key(&file.path))
        });
        Ok(files)
    }
}

/// Splits each group by `key`, and drops the files that are then alone.
fn refine<K: Hash + Eq>(
    groups: Vec<Vec<FileEntry>>,
    key: impl Fn(&FileEntry) -> Result<K, Fault>,
) -> Result<Vec<Vec<FileEntry>>, Fault> {
    let mut finer = IndexMap::<_, Vec<FileEntry>>::new();
    for (place, group) in groups.into_iter().enumerate() {
        for file in group {
            finer.entry((place, key(&file)?)).or_default().push(file);
        }
    }
    Ok(finer.into_values().filter(|group| group.len() > 1).collect())
}
