use std::collections::HashMap;

use regex::Match;
use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, TargetFile, TargetFolder, Value, fields,
};
use tenon_workflow::Effect;

use super::package::Package;
use super::substitute::{Edit, edited, substitute};
use crate::content;
use crate::destination::Destination;
use crate::file::Placed;
use crate::file::names::without_forbidden;
use crate::text::fill::{self, Missing, PLACEHOLDER};

fields! {
    pub struct Fill {
        template: SourceFile => ("Word template", "Word 模板")
            .help((
                "A .docx or .dotx file with {name} or {{name}} in it.",
                "一个 .docx 或 .dotx 文件，要填内容的地方写成 {姓名} 或 {{姓名}}。",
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
        let (mut changed, mut filled) = (HashMap::new(), 0);
        for name in names {
            context.checkpoint()?;
            let xml = substitute(&package.read(&name)?, &self.template, &mut |text| {
                self.edits(text, context).inspect(|edits| filled += edits.len())
            })?;
            changed.insert(name, xml);
        }
        if filled == 0 {
            let message = format!("\"{}\" has no placeholders", self.template.display());
            let hint = "Write a name in braces, such as {name}, wherever a value is to go.";
            return Err(Fault::new("word.no_placeholders", message, hint));
        }
        // Word refuses a .docx file that still calls itself a template.
        const TYPES: &str = "[Content_Types].xml";
        let types = package.read(TYPES)?.replace(".template.main+xml", ".document.main+xml");
        changed.insert(TYPES.to_owned(), types);

        let path = self.path.as_ref().map(|path| self.named(path, context)).transpose()?;
        let destination = Destination::new(context.files, path, self.folder)?;
        let (path, clash) =
            destination.target_as(context.files, &self.template, "docx", self.if_exists)?;
        let bytes = package.with_parts(&changed)?;
        let path = content::write(context.files, &path, clash, &bytes)?;
        Ok(Placed { path: SourceFile(path) })
    }
}

impl Fill {
    /// The placeholders in `text`, each with what `text.fill` makes of it.
    fn edits(&self, text: &str, context: &Context) -> Result<Vec<Edit>, Fault> {
        let edit = |found: Match| {
            let (text, data) = (found.as_str().to_owned(), self.data.clone());
            let filled = fill::Fill { text, data, if_missing: self.if_missing }.run(context)?;
            Ok((found.range(), filled.text))
        };
        PLACEHOLDER.find_iter(text).map(edit).collect()
    }

    /// `path` with its placeholders filled. A value can't lead it to another folder.
    fn named(&self, path: &TargetFile, context: &Context) -> Result<TargetFile, Fault> {
        let path = path.to_string_lossy();
        let mut edits = self.edits(&path, context)?;
        for (_, value) in &mut edits {
            let safe = without_forbidden(value).replace('~', "_");
            let safe = safe.trim_matches(|c: char| c == '.' || c.is_whitespace());
            *value = if safe.is_empty() { "_" } else { safe }.to_owned();
        }
        Ok(TargetFile(edited(&path, 0..path.len(), &edits).into()))
    }
}
