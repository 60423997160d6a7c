//! The text of a file of any kind that has some.

use std::path::Path;

use tenon_engine::{Context, Fault, Node, SourceFile, fault};

use super::pdf;
use super::word::body;
use crate::content;
use crate::destination::extension;
use crate::file::kind::Kind;
use crate::image::codec;
use crate::image::ocr::{self, Language};

#[derive(Default)]
pub struct FileText {
    pub text: String,
    /// The words with digits that text recognition may have misread.
    pub doubtful: Vec<String>,
}

pub fn read(path: &Path, context: &Context) -> Result<FileText, Fault> {
    let mut read = FileText::default();
    if Kind::Pdf.includes(path) {
        let pdf = pdf::read::Read { path: SourceFile(path.to_owned()) }.run(context)?.pdf;
        let pages = pdf::text::read(&pdf, Language::Auto, context)?;
        read = FileText { text: pages.pages.join("\n\n"), doubtful: pages.doubtful };
    } else if Kind::Image.includes(path) {
        let image = codec::open(content::read(context.files, path)?, path)?;
        for page in codec::frames(&image) {
            let reading = ocr::read(&ocr::prepare(&page?.image)?, Language::Auto, context)?;
            read.text.extend([&reading.text(), "\n\n"]);
            read.doubtful.extend(reading.doubtful);
        }
    } else if extension(path).as_deref() == Some("docx") {
        read.text = body::whole_text(context.files, path)?;
    } else if Kind::Text.includes(path) {
        read.text = content::decode(&content::read(context.files, path)?, None, path)?.into_owned();
    } else {
        return Err(fault!("file.not_document", path = path.display()));
    }
    Ok(read)
}
