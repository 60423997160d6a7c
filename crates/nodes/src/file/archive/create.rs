use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, FileEntry, Files, Node, SourceFile, TargetFile, TargetFolder,
    fault, fields,
};
use tenon_messages::msg;
use tenon_workflow::Effect;

use super::packing::{Format, pack};
use crate::destination::{Destination, extension, name_of};
use crate::file::Placed;
use crate::file::names::{EXCLUDE_HELP, globs, is_excluded};

fields! {
    pub struct Create {
        files: Vec<SourceFile> => ("Files or folders", "文件或文件夹")
            .help((
                "Their paths in the archive start below the folder that holds them all.",
                "压缩包里的层级，从它们共同所在的文件夹往下算起。",
            )),
        path: Option<TargetFile> => ("Save as", "保存为")
            .help((
                "With neither path nor folder, it is saved beside the first of them, as NAME.zip. A name that ends in .7z, .tar or .tar.gz gives that format.",
                "这里和目标文件夹都不填，就存在第一项旁边，名为“原名.zip”。名字以 .7z、.tar 或 .tar.gz 结尾，就存成那种格式。",
            )),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help(("The archive is named like the first of them.", "压缩包与第一项同名。")),
        exclude: Option<String> => ("Leave out", "排除").help(EXCLUDE_HELP),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
    }
}

impl Node for Create {
    type Output = Placed;

    fn about() -> About {
        About::new("zip.create", "Make a zip file", "打包成 zip")
            .description(
                "Packs files or whole folders into a zip file, and keeps their structure.",
                "把文件或整个文件夹打成 zip 压缩包，保留目录结构。",
            )
            .keywords(
                "zip, archive, pack, compress, bundle, zipped",
                "压缩, 打包, 压缩包, 归档, 打个包",
            )
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                ("pack the folder inbox as mail.zip", "把 inbox 文件夹压缩成 mail.zip"),
                json!({ "files": ["inbox"], "path": "mail.zip" }),
                json!({ "path": "mail.zip" }),
            )
            .example(
                (
                    "bundle notes.txt and garden.jpg in both.zip",
                    "把 notes.txt 和 garden.jpg 打包为 both.zip",
                ),
                json!({ "files": ["notes.txt", "garden.jpg"], "path": "both.zip" }),
                json!({ "path": "both.zip" }),
            )
            .example(
                ("zip inbox without the png files", "打包 inbox，不要 png 文件"),
                json!({ "files": ["inbox"], "exclude": "png" }),
                json!({ "path": "inbox.zip" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let files = context.files;
        let first = files.entry(self.files.first().ok_or_else(nothing_to_pack)?)?;
        let usual = usual_path(files, &first)?;
        let (path, clash) = match Destination::new(files, self.path, self.folder)? {
            Destination::Unspecified => (usual, Clash::KeepBoth),
            Destination::File(path) if Format::of(&path).is_some() => (path, self.if_exists),
            named => named
                .target_as(files, name_of(&usual).as_ref(), "zip", self.if_exists)
                .map_err(with_all_formats)?,
        };
        let members = members(context, &self.files, &self.exclude.unwrap_or_default(), &path)?;
        let path = files.write(&path, clash, |out| pack(context, &members, out, &path))?;
        Ok(Placed { path: SourceFile(path) })
    }
}

fn with_all_formats(fault: Fault) -> Fault {
    const CODE: &str = "file.unknown_format";
    if fault.code == CODE { Fault::new(CODE, fault.message(), msg!("zip.endings")) } else { fault }
}

fn usual_path(files: &Files, first: &FileEntry) -> Result<PathBuf, Fault> {
    let path = &first.path;
    Ok(match path.file_name() {
        None => path.join(name_of(&files.locate(path)?)).with_added_extension("zip"),
        Some(_) if first.is_folder || extension(path).is_none() => path.with_added_extension("zip"),
        Some(_) => path.with_extension("zip"),
    })
}

/// What goes into the archive, by its path in there. An earlier version of the archive doesn't.
fn members(
    context: &Context,
    given: &[SourceFile],
    exclude: &str,
    archive: &Path,
) -> Result<BTreeMap<PathBuf, FileEntry>, Fault> {
    let (files, excluded) = (context.files, globs(exclude)?);
    let mut found = BTreeMap::new();
    let mut root: Option<PathBuf> = None;
    for path in given {
        let entry = files.entry(path)?;
        let folder = if entry.is_folder { &path.0 } else { path.parent().unwrap_or(Path::new("")) };
        let folder = files.locate(folder)?;
        if entry.is_folder {
            for inner in files.list(path, true)? {
                let below = inner.path.strip_prefix(&path.0).unwrap_or(&inner.path);
                found.insert(folder.join(below), inner);
            }
            found.insert(folder.clone(), entry);
            let links = files.links(path)?.into_iter();
            links
                .filter(|link| !is_excluded(&excluded, link))
                .for_each(|it| note_link(&it, context));
        } else {
            found.insert(folder.join(name_of(path)), entry);
        }
        let holds_all = |above: &&Path| root.as_ref().is_none_or(|root| root.starts_with(above));
        let Some(shared) = folder.ancestors().find(holds_all) else {
            return Err(fault!("zip.no_common_folder", path = path.display()));
        };
        root = Some(shared.to_owned());
    }
    if let Ok(itself) = files.locate(archive) {
        found.remove(&itself);
    }
    let root = root.unwrap_or_default();
    let inside = |(real, entry): (PathBuf, FileEntry)| {
        let name = real.strip_prefix(&root).ok()?;
        (real != root && !is_excluded(&excluded, name)).then(|| (name.to_owned(), entry))
    };
    let members: BTreeMap<_, _> = found.into_iter().filter_map(inside).collect();
    if members.is_empty() { Err(nothing_to_pack()) } else { Ok(members) }
}

/// What a link leads to may lie outside the grant, and the link alone is refused on unpacking.
fn note_link(link: &Path, context: &Context) {
    let link = link.display();
    context.note("zip.link", msg!("file.link_left_out", link));
}

fn nothing_to_pack() -> Fault {
    fault!("zip.empty")
}
