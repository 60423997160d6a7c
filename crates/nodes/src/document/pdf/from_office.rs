use std::io::Cursor;
use std::path::Path;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, SourceFile, Utility, fault, fields};
use tenon_messages::msg;
use tenon_workflow::{Effect, Label};
use zip::ZipArchive;

use super::{Made, parse};
use crate::content;
use crate::destination::extension;

const EXTENSIONS: [&str; 14] = [
    "docx", "doc", "odt", "rtf", "wps", "xlsx", "xlsm", "xlsb", "xls", "ods", "pptx", "ppt",
    "ppsx", "odp",
];
const MAX_UNPACKED_MEGABYTES: u128 = 1000;

fields! {
    pub struct FromOffice {
        file: SourceFile => ("Office file", "Office 文件")
            .help((
                "A Word, Excel, PowerPoint or OpenDocument file, old or new.",
                "Word、Excel、PowerPoint 或 OpenDocument 文件，新旧格式都可以。",
            )),
    }
}

impl Node for FromOffice {
    type Output = Made;

    const UTILITIES: &[Utility] = &[Utility::LibreOffice];

    fn about() -> About {
        About::new("pdf.from_office", "Make a PDF of an Office file", "Office 文件转 PDF")
            .description(
                "Converts a document, a workbook or slides to PDF, as LibreOffice prints them.",
                "用 LibreOffice 把文档、工作簿或演示文稿转成 PDF。",
            )
            .keywords(
                "docx to pdf, word to pdf, excel to pdf, pptx, powerpoint, slides",
                "文档转, 幻灯片, 演示文稿, 导出成",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("convert agenda.docx to PDF", "把 agenda.docx 转成 PDF"),
                json!({ "file": "agenda.docx" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
            .example(
                ("I need the workbook as a PDF", "这个工作簿要一份 PDF 版"),
                json!({ "file": "plants.xlsx" }),
                json!({ "pdf": { "page_count": 2 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let path = &*self.file;
        let extension = extension(path).filter(|it| EXTENSIONS.contains(&it.as_str()));
        let extension =
            extension.ok_or_else(|| unreadable(path, msg!("office.other_kind_of_file")))?;
        let document = content::read(context.files, path)?;
        check(&document, path)?;
        let bytes = context
            .office_to_pdf(&document, &extension)?
            .ok_or_else(|| unreadable(path, msg!("office.not_converted")))?;
        let page_count = parse(&bytes, path)?.page_iter().count() as u32;
        let source = Some(path.with_extension("pdf"));
        Ok(Made { pdf: Pdf { bytes: bytes.into(), page_count, source } })
    }
}

/// LibreOffice would print a file that it doesn't recognize as pages of gibberish.
fn check(document: &[u8], path: &Path) -> Result<(), Fault> {
    let is_damaged = || unreadable(path, msg!("office.damaged"));
    if document.starts_with(b"{\\rtf") || cfb::CompoundFile::open(Cursor::new(document)).is_ok() {
        return Ok(());
    }
    let archive = ZipArchive::new(Cursor::new(document)).map_err(|_| is_damaged())?;
    if ["[Content_Types].xml", "mimetype"].iter().all(|it| archive.index_for_name(it).is_none()) {
        return Err(is_damaged());
    }
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_MEGABYTES * 1_000_000) {
        let name = path.display();
        return Err(fault!("file.too_large.unpacked", name, limit = MAX_UNPACKED_MEGABYTES));
    }
    Ok(())
}

fn unreadable(path: &Path, cause: Label) -> Fault {
    fault!("office.unreadable", path = path.display(), cause)
}
