use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, SourceFolder, TargetFolder, fields,
};
use tenon_workflow::Effect;

use super::contents::{ENCODING_HELP, Member, open, unreadable};
use crate::file::stream::pour;

/// The zip library stops at a member that outgrows its stated size, so stated sizes can be trusted.
const MAX_GIGABYTES: u64 = 20;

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
                "Unpacks a zip file of up to 100,000 files and 20 GB into a folder.",
                "把 zip 压缩包解压到文件夹，最多 10 万个文件、20 GB。",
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
        let failed = |error| unreadable(&self.file, &error);
        let (mut archive, members) = open(context.files, &self.file, self.encoding.as_deref())?;
        let bytes = members.iter().map(|member| member.bytes).fold(0, u64::saturating_add);
        if bytes > MAX_GIGABYTES * 1_000_000_000 {
            let name = self.file.display();
            let message = format!("\"{name}\" unpacks to over the limit of {MAX_GIGABYTES} GB");
            return Err(Fault::new("zip.too_large", message, "Unpack it with an archive program."));
        }
        let folder = self.folder.map_or_else(|| self.file.with_extension(""), |folder| folder.0);
        let mut targets = Vec::new();
        for member in &members {
            targets.push(folder.join(enclosed(member, &self.file)?));
            // A password or an unknown compression shows here, before anything is written.
            archive.by_index(member.index).map_err(failed)?;
        }

        context.files.create_folder(&folder)?;
        let mut files = Vec::new();
        for (member, target) in members.iter().zip(targets) {
            if member.is_folder() {
                context.files.create_folder(&target)?;
                continue;
            }
            let mut content = archive.by_index(member.index).map_err(failed)?;
            let modified = member.modified.and_then(system_time).unwrap_or_else(SystemTime::now);
            files.push(SourceFile(context.files.write(&target, self.if_exists, |out| {
                pour(context, (&mut content, &self.file), (out, &target))?;
                let dated = out.flush().and_then(|()| out.get_ref().set_modified(modified));
                dated.map_err(|error| Fault::io(&target, &error))
            })?));
        }
        Ok(Extracted { files, folder: SourceFolder(folder) })
    }
}

fn system_time(local: DateTime) -> Option<SystemTime> {
    TimeZone::system().to_timestamp(local).ok()?.try_into().ok()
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
        "is a link"
    } else if member.name.starts_with('/') || parts.iter().any(has_drive) {
        "is an absolute path"
    } else if parts.contains(&"..") || (parts.is_empty() && !member.is_folder()) {
        "leads out of the folder"
    } else {
        return Ok(parts.into_iter().collect());
    };
    let message = format!("\"{}\" in \"{}\" {cause}", member.name, archive.display());
    let hint =
        "Nothing was unpacked, since this could overwrite other files. Ask for a new archive.";
    Err(Fault::new("zip.unsafe_entry", message, hint))
}
