use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, fields};
use tenon_workflow::Effect;

use super::contents::{ENCODING_HELP, open, total_bytes};
use crate::help;

fields! {
    pub struct List {
        file: SourceFile => ("Zip file", "压缩包"),
        encoding: Option<String> => ("Encoding", "编码").help(ENCODING_HELP),
    }

    pub struct Listed {
        names: Vec<String> => ("Names", "文件名"),
        size: u64 => ("Unpacked size", "解压后大小").help(help::BYTES),
    }
}

impl Node for List {
    type Output = Listed;

    fn about() -> About {
        About::new("zip.list", "Look inside a zip file", "查看压缩包内容")
            .description(
                "Names the files in a zip, 7z or tar file without unpacking it.",
                "不解压，列出 zip、7z 或 tar 压缩包里的文件。",
            )
            .keywords(
                "archive, contents, inside, peek, entries, look inside",
                "压缩包, 清单, 里面有什么, 预览, 包内文件",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("see what is in parcel.zip", "看看 parcel.zip 里有什么"),
                json!({ "file": "parcel.zip" }),
                json!({ "names": ["card.txt", "gifts/socks.txt"] }),
            )
            .example(
                ("how big is the archive once unpacked?", "这个压缩包解压后有多大？"),
                json!({ "file": "parcel.zip" }),
                json!({ "size": 9 }),
            )
    }

    fn run(self, context: &Context) -> Result<Listed, Fault> {
        let archive = open(context, &self.file, self.encoding.as_deref())?;
        let files = archive.members().iter().filter(|it| !it.is_folder() && !it.is_litter());
        let names = files.map(|member| member.name.clone()).collect();
        Ok(Listed { names, size: total_bytes(archive.members()) })
    }
}
