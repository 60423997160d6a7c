use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, SourceFolder, TargetFolder, fault, fields,
    path_text, split_extension, text_path,
};
use tenon_messages::msg;
use tenon_platform::permissions::{self, PRIVATE_FILE};
use tenon_workflow::Effect;

use super::contents::{ENCODING_HELP, Member, ensure_size, open, total_bytes};
use crate::destination::name_of;
use crate::file::stream::pour;

fields! {
    pub struct Extract {
        file: SourceFile => ("Zip file", "压缩包"),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help((
                "A folder beside the zip file and named like it, if not given.",
                "不填，就解压到压缩包旁边的同名文件夹里。",
            )),
        encoding: Option<String> => ("Encoding", "编码").help(ENCODING_HELP),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
    }

    pub struct Extracted {
        files: Vec<SourceFile> => ("Files", "文件"),
        folder: SourceFolder => ("Folder", "文件夹"),
    }
}

impl Node for Extract {
    type Output = Extracted;

    fn about() -> About {
        About::new("zip.extract", "Unzip", "解压")
            .description(
                "Unpacks a zip, 7z, tar or tar.gz file of up to 100,000 files and 20 GB into a folder.",
                "把 zip、7z、tar 或 tar.gz 压缩包解压到文件夹，最多 10 万个文件、20 GB。",
            )
            .keywords(
                "extract, unpack, decompress, archive, zip, unzip, uncompress",
                "解压缩, 解包, 解开, 压缩包, 解出",
            )
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                ("unpack parcel.zip in the folder desk", "把 parcel.zip 解到 desk 文件夹"),
                json!({ "file": "parcel.zip", "folder": "desk" }),
                json!({ "files": ["desk/card.txt", "desk/gifts/socks.txt"] }),
            )
            .example(
                ("unzip it", "把它解压"),
                json!({ "file": "parcel.zip" }),
                json!({ "folder": "parcel" }),
            )
    }

    fn run(self, context: &Context) -> Result<Extracted, Fault> {
        let mut archive = open(context, &self.file, self.encoding.as_deref())?;
        ensure_size(&self.file, total_bytes(archive.members()))?;
        for member in archive.members().iter().filter(|member| !member.is_litter()) {
            enclosed(member, &self.file)?;
        }
        archive.ensure_readable()?;

        let folder =
            self.folder.as_ref().map_or_else(|| usual_folder(&self.file), |it| it.0.clone());
        context.files.create_folder(&folder)?;
        let (mut files, mut spellings) = (Vec::new(), HashMap::new());
        archive.unpack(&mut |member, content| {
            if member.is_litter() {
                return Ok(());
            }
            let target = folder.join(enclosed(member, &self.file)?);
            if member.is_folder() {
                return context.files.create_folder(&target);
            }
            // `A.txt` and `a.txt` are two files in the archive, even if the disk takes them for one.
            let first = spellings.entry(context.files.identify(&target)?).or_insert(target.clone());
            let is_namesake = *first != target;
            let clash = if is_namesake { Clash::KeepBoth } else { self.if_exists };
            let modified = member.modified.unwrap_or_else(SystemTime::now);
            files.push(SourceFile(context.files.write(&target, clash, |out| {
                if let Some(mode) = member.mode {
                    restrict(out.get_ref(), mode);
                }
                pour(context, (content, &self.file), (out, &target))?;
                let dated = out.flush().and_then(|()| out.get_ref().set_modified(modified));
                dated.map_err(|error| Fault::io(&target, &error))
            })?));
            Ok(())
        })?;
        Ok(Extracted { files, folder: SourceFolder(folder) })
    }
}

fn usual_folder(archive: &Path) -> PathBuf {
    archive.with_file_name(text_path(split_extension(&path_text(name_of(archive))).0))
}

/// Keeps a private file private and a program runnable, and opens no file wider than a new one.
fn restrict(file: &File, packed: u32) {
    let usual = file.metadata().ok().as_ref().and_then(permissions::mode).unwrap_or(PRIVATE_FILE);
    let runnable = (usual & 0o444) >> 2;
    permissions::set_mode(file, ((usual | runnable) & packed & 0o777) | PRIVATE_FILE);
}

/// A member's path, if it is sure to stay inside the folder.
fn enclosed(member: &Member, archive: &Path) -> Result<PathBuf, Fault> {
    let parts: Vec<_> = member.name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    // On Windows, a colon also names a hidden stream of another file.
    let has_drive = |part: &&str| {
        matches!(part.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
            || (cfg!(windows) && part.contains(':'))
    };
    let cause = if member.is_link {
        msg!("zip.is_link")
    } else if member.name.starts_with('/') || parts.iter().any(has_drive) {
        msg!("zip.absolute_path")
    } else if parts.contains(&"..") || (parts.is_empty() && !member.is_folder()) {
        msg!("zip.leads_outside")
    } else {
        return Ok(parts.into_iter().collect());
    };
    Err(fault!("zip.unsafe_entry", name = member.name, archive = archive.display(), cause))
}
