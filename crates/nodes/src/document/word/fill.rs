use std::collections::BTreeMap;
use std::mem::take;

use regex::Match;
use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, SourceFolder, TargetFile, TargetFolder, Value,
    fault, fields,
};
use tenon_workflow::Effect;

use super::media::{Media, NO_RELATIONSHIPS, appended};
use super::package::{Package, TYPES};
use super::substitute::{Filler, edited};
use super::values::{Filling, Values};
use crate::content;
use crate::destination::Destination;
use crate::file::Placed;
use crate::file::names::without_forbidden;
use crate::text::fill::{Missing, PLACEHOLDER};

fields! {
    pub struct Fill {
        template: SourceFile => ("Word template", "Word 模板").asset("template")
            .help((
                "A .docx or .dotx file with {name} or {{name}} in it. A table row with {items.price} repeats for each of the items, and {photo:picture} inserts a picture's file.",
                "一个 .docx 或 .dotx 文件，要填内容的地方写成 {姓名} 或 {{姓名}}。含有 {明细.单价} 的表格行会按“明细”逐条重复；{照片:图片} 会插入图片文件。",
            )),
        data: Value => ("Values", "数据")
            .help((
                "A record, such as a table's row, with a value for each name.",
                "一条记录，例如表格的一行。模板里的每个名称都要有对应的值。",
            )),
        path: Option<TargetFile> => ("Save as", "保存为")
            .help((
                "It may have placeholders too, such as {name}.docx.",
                "文件名里也可以用占位符，例如 {姓名}.docx。",
            )),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹"),
        if_missing: Missing => ("If a value is missing", "缺少数据时").default("fail"),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
        pictures: Option<SourceFolder> => ("Folder of its pictures", "图片所在文件夹")
            .help((
                "Where the pictures are that the values name, unless they lie beside the template.",
                "数据里写的图片在哪个文件夹。和模板放在一起的不用填。",
            )),
    }
}

impl Node for Fill {
    type Output = Placed;

    fn about() -> About {
        About::new("word.fill", "Fill in a Word template", "填写 Word 模板")
            .description(
                "Makes a document from a template by filling its placeholders, and keeps the formatting.",
                "用数据替换模板里的占位符来生成文档，格式保持不变。",
            )
            .keywords(
                "docx, mail merge, placeholder, generate, letter, form",
                "模板, 套打, 邮件合并, 占位符, 生成文档, 填充",
            )
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                (
                    r#"fill card.docx with {"guest":"Ada"} and save it as {guest}.docx"#,
                    r#"用 {"guest":"Ada"} 填写 card.docx，保存为 {guest}.docx"#,
                ),
                json!({ "template": "card.docx", "data": { "guest": "Ada" }, "path": "{guest}.docx" }),
                json!({ "path": "Ada.docx" }),
            )
            .example(
                (
                    r#"put {"guest":"Bo"} in the template, into the folder post"#,
                    r#"把 {"guest":"Bo"} 套进模板，放到 post 文件夹"#,
                ),
                json!({ "template": "card.docx", "data": { "guest": "Bo" }, "folder": "post" }),
                json!({ "path": "post/card.docx" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let mut package = Package::open(context.files, &self.template)?;
        let mut names = vec![package.main_part()?];
        names.extend(
            ["header", "footer", "footnotes", "endnotes"].map(|k| package.parts(k)).concat(),
        );
        let values = Values::new(&self.data, self.if_missing, self.pictures.as_deref(), context)?;
        let path = self.path.as_ref().map(|path| named(path, &values)).transpose()?;
        let types = package.read(TYPES)?;
        // Above the ids of Word's own pictures, and of those that an earlier filling added.
        let media = Media::after(1_000_000 + types.matches("/media/added").count());
        let mut filler = Filler { template: &self.template, values, media, context, count: 0 };
        let mut parts = BTreeMap::new();
        for name in names {
            context.checkpoint()?;
            let xml = filler.part(&package.read(&name)?)?;
            let added = take(&mut filler.media.relationships);
            if !added.is_empty() {
                let name = name.replace("word/", "word/_rels/") + ".rels";
                let old = package.has(&name).then(|| package.read(&name)).transpose()?;
                let old = old.filter(|old| old.contains("</"));
                parts.insert(
                    name,
                    appended(old.as_deref().unwrap_or(NO_RELATIONSHIPS), &added).into_bytes(),
                );
            }
            parts.insert(name, xml.into_bytes());
        }
        if filler.count == 0 {
            return Err(fault!("word.no_placeholders", template = self.template.display()));
        }
        // Word refuses a .docx file that still calls itself a template.
        let types = types.replace(".template.main+xml", ".document.main+xml");
        parts.insert(TYPES.to_owned(), appended(&types, &filler.media.types).into_bytes());
        parts.append(&mut filler.media.files);

        let destination = Destination::new(context.files, path, self.folder.clone())?;
        let (path, clash) =
            destination.target_as(context.files, &self.template, "docx", self.if_exists)?;
        let bytes = package.with_parts(&parts)?;
        let path = content::write(context.files, &path, clash, &bytes)?;
        Ok(Placed { path: SourceFile(path) })
    }
}

/// `path` with its placeholders filled. A value can't lead it to another folder.
fn named(path: &TargetFile, values: &Values) -> Result<TargetFile, Fault> {
    let path = path.to_string_lossy();
    let edit = |found: Match| {
        let value = match values.filling(found.as_str())? {
            Filling::Text(text) => without_forbidden(&text).replace('~', "_"),
            Filling::Picture(..) => String::new(),
        };
        let safe = value.trim_matches(|c: char| c == '.' || c.is_whitespace());
        Ok((found.range(), if safe.is_empty() { "_" } else { safe }.to_owned()))
    };
    let edits = PLACEHOLDER.find_iter(&path).map(edit).collect::<Result<Vec<_>, Fault>>()?;
    Ok(TargetFile(edited(&path, 0..path.len(), &edits).into()))
}
