use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use pulldown_cmark::Alignment;
use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Node, SourceFile, SourceFolder, TargetFile, fields,
};
use tenon_workflow::{Effect, Language};
use zip::ZipWriter;

use super::media::{Media, NO_RELATIONSHIPS, RELATIONSHIPS, appended};
use super::package::{TYPES, pack, unreadable};
use super::substitute::markup;
use crate::content;
use crate::destination::Destination;
use crate::document::markdown::{self, Block, Kind, Marker, PICTURES_HELP, Paragraph, Span};
use crate::file::Placed;

const W: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
/// Word counts in twentieths of a point. This is A4 within margins of an inch.
const TEXT_WIDTH: usize = 9026;
const TEXT_HEIGHT: usize = 13_958;
const INDENT: usize = 440;

fields! {
    pub struct FromMarkdown {
        text: String => ("Markdown", "Markdown 文本"),
        path: TargetFile => ("Save as", "保存为"),
        pictures: Option<SourceFolder> => ("Folder of its pictures", "图片所在文件夹").help(PICTURES_HELP),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
    }
}

impl Node for FromMarkdown {
    type Output = Placed;

    fn about() -> About {
        About::new("word.from_markdown", "Make a Word document of Markdown", "Markdown 转 Word")
            .description(
                "Saves a text as a .docx file, with its headings, lists, tables, pictures and charts.",
                "把文本存成 .docx 文件，支持标题、列表、表格、图片和图表。",
            )
            .keywords("md to docx, text to word, write a report", "生成报告, 写成文档, 存成文档")
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                ("save the report as harvest.docx", "把报告存成 harvest.docx"),
                json!({ "text": "# Harvest\n\nWe picked **12** pears.", "path": "harvest.docx" }),
                json!({ "path": "harvest.docx" }),
            )
            .example(
                ("write it to scans.docx, with the pictures from inbox", "写入 scans.docx，图片在 inbox 里"),
                json!({ "text": "![A scan](scan2.png)", "path": "scans.docx", "pictures": "inbox" }),
                json!({ "path": "scans.docx" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let destination = Destination::new(context.files, Some(self.path), None)?;
        let (path, clash) = destination.target_as(
            context.files,
            Path::new("document.docx"),
            "docx",
            self.if_exists,
        )?;
        let mut writer = Writer::default();
        for block in markdown::parse(&self.text, self.pictures.as_deref(), context)? {
            context.checkpoint()?;
            writer.block(&block, context)?;
        }
        let bytes = pack(ZipWriter::new(Cursor::new(Vec::new())), &writer.into_parts());
        let bytes = bytes.map_err(|error| unreadable(&path, error))?;
        Ok(Placed { path: SourceFile(content::write(context.files, &path, clash, &bytes)?) })
    }
}

/// Shares the page's width by the longest text of each column. A very long one wraps.
fn column_widths(count: usize, rows: &[Vec<Vec<Span>>]) -> Vec<usize> {
    const LONGEST: usize = 24;
    const PADDING: usize = 4;
    // A Chinese character is as wide as two letters.
    let width = |cell: &Vec<Span>| -> usize {
        markdown::plain(cell).chars().map(|it| if Language::is_han(it) { 2 } else { 1 }).sum()
    };
    let longest = |place: usize| rows.iter().filter_map(|row| row.get(place)).map(width).max();
    let wanted: Vec<_> =
        (0..count).map(|place| longest(place).unwrap_or(0).min(LONGEST) + PADDING).collect();
    let total: usize = wanted.iter().sum();
    wanted.iter().map(|width| TEXT_WIDTH * width / total).collect()
}

#[derive(Default)]
struct Writer {
    body: String,
    media: Media,
    /// Each list's first number, or `None` for bullets.
    lists: BTreeMap<usize, Option<u64>>,
}

impl Writer {
    fn block(&mut self, block: &Block, context: &Context) -> Result<(), Fault> {
        let xml = match block {
            Block::Paragraph(paragraph) => self.paragraph(paragraph),
            Block::Table { alignments, rows } => self.table(alignments, rows),
            Block::Picture { image, description } => {
                let size = markdown::picture_size(image, (TEXT_WIDTH as f32 / 20.0, TEXT_HEIGHT as f32 / 21.0));
                format!("<w:p><w:r>{}</w:r></w:p>", self.media.picture(image, size, description, "w:", context)?)
            }
            Block::Rule => "<w:p><w:pPr><w:pBdr><w:bottom w:val='single' w:sz='6' w:color='BFBFBF'/></w:pBdr></w:pPr></w:p>".to_owned(),
        };
        self.body += &xml;
        Ok(())
    }

    fn paragraph(&mut self, Paragraph { spans, kind, depth, marker }: &Paragraph) -> String {
        let style: &str = match kind {
            Kind::Heading(level) => &format!("Heading{level}"),
            Kind::Quote => "Quote",
            Kind::Code => "Code",
            Kind::Body if marker.is_some() => "ListParagraph",
            Kind::Body => "Normal",
        };
        let left = depth * INDENT;
        let place = match *marker {
            Some(Marker { list, number }) => {
                self.lists.entry(list).or_insert(number);
                format!(
                    "<w:numPr><w:ilvl w:val='0'/><w:numId w:val='{list}'/></w:numPr><w:ind w:left='{left}' w:hanging='360'/>"
                )
            }
            None if left > 0 => format!("<w:ind w:left='{left}'/>"),
            None => String::new(),
        };
        format!("<w:p><w:pPr><w:pStyle w:val='{style}'/>{place}</w:pPr>{}</w:p>", self.runs(spans))
    }

    fn runs(&mut self, spans: &[Span]) -> String {
        let run = |span: &Span| {
            let looks = [
                (span.is_code, "<w:rFonts w:ascii='Consolas' w:hAnsi='Consolas'/>"),
                (span.is_bold, "<w:b/>"),
                (span.is_italic, "<w:i/>"),
                (span.is_struck, "<w:strike/>"),
                (span.link.is_some(), "<w:color w:val='0554BF'/><w:u w:val='single'/>"),
            ];
            let look: String =
                looks.into_iter().filter_map(|(is_on, xml)| is_on.then_some(xml)).collect();
            let run = format!("<w:r><w:rPr>{look}</w:rPr>{}</w:r>", markup(&span.text, "w:"));
            match &span.link {
                Some(address) => {
                    format!("<w:hyperlink r:id='{}'>{run}</w:hyperlink>", self.media.link(address))
                }
                None => run,
            }
        };
        spans.iter().map(run).collect()
    }

    fn table(&mut self, alignments: &[Alignment], rows: &[Vec<Vec<Span>>]) -> String {
        let widths = column_widths(alignments.len(), rows).into_iter();
        let columns: String = widths.map(|width| format!("<w:gridCol w:w='{width}'/>")).collect();
        let mut xml = format!(
            "<w:tbl><w:tblPr><w:tblStyle w:val='Ruled'/><w:tblW w:w='5000' w:type='pct'/>\
             <w:tblLook w:val='0620' w:firstRow='1'/></w:tblPr><w:tblGrid>{columns}</w:tblGrid>"
        );
        for (number, row) in rows.iter().enumerate() {
            xml += if number == 0 { "<w:tr><w:trPr><w:tblHeader/></w:trPr>" } else { "<w:tr>" };
            for (cell, alignment) in row.iter().zip(alignments) {
                let side = match alignment {
                    Alignment::Right => "right",
                    Alignment::Center => "center",
                    Alignment::Left | Alignment::None => "left",
                };
                let runs = self.runs(cell);
                xml += &format!(
                    "<w:tc><w:p><w:pPr><w:pStyle w:val='Cell'/><w:jc w:val='{side}'/></w:pPr>{runs}</w:p></w:tc>"
                );
            }
            xml += "</w:tr>";
        }
        // Without a paragraph after it, Word joins a table to the next.
        xml + "</w:tbl><w:p><w:pPr><w:spacing w:after='0'/></w:pPr></w:p>"
    }

    fn numbering(&self) -> String {
        let (mut kinds, mut uses) = (String::new(), String::new());
        for (list, first) in &self.lists {
            let (format, text) =
                if first.is_some() { ("decimal", "%1.") } else { ("bullet", "•") };
            let first = first.unwrap_or(1);
            kinds += &format!(
                "<w:abstractNum w:abstractNumId='{list}'><w:lvl w:ilvl='0'><w:start w:val='{first}'/>\
                 <w:numFmt w:val='{format}'/><w:lvlText w:val='{text}'/></w:lvl></w:abstractNum>"
            );
            uses += &format!("<w:num w:numId='{list}'><w:abstractNumId w:val='{list}'/></w:num>");
        }
        format!("<w:numbering {W}>{kinds}{uses}</w:numbering>")
    }

    fn into_parts(self) -> BTreeMap<String, Vec<u8>> {
        const TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml";
        let numbering = self.numbering();
        let Media { mut files, mut types, mut relationships, .. } = self.media;
        let document = format!(
            "<w:document {W} xmlns:r='{RELATIONSHIPS}'><w:body>{}<w:sectPr><w:pgSz w:w='11906' w:h='16838'/>\
             <w:pgMar w:top='1440' w:right='1440' w:bottom='1440' w:left='1440' w:header='720' w:footer='720' w:gutter='0'/>\
             </w:sectPr></w:body></w:document>",
            self.body
        );
        // Without this setting, Word opens the file as one from 2007.
        let settings = format!(
            "<w:settings {W}><w:compat><w:compatSetting w:name='compatibilityMode' \
             w:uri='http://schemas.microsoft.com/office/word' w:val='15'/></w:compat></w:settings>"
        );
        let relation = |kind: &str, target: &str| {
            format!("<Relationship Id='{kind}' Type='{RELATIONSHIPS}/{kind}' Target='{target}'/>")
        };
        let styles = include_str!("styles.xml").to_owned();
        for (kind, xml) in [("styles", styles), ("numbering", numbering), ("settings", settings)] {
            types +=
                &format!("<Override PartName='/word/{kind}.xml' ContentType='{TYPE}.{kind}+xml'/>");
            relationships += &relation(kind, &format!("{kind}.xml"));
            files.insert(format!("word/{kind}.xml"), xml.into_bytes());
        }
        let types = format!(
            "<Types xmlns='http://schemas.openxmlformats.org/package/2006/content-types'>\
             <Default Extension='rels' ContentType='application/vnd.openxmlformats-package.relationships+xml'/>\
             <Default Extension='xml' ContentType='application/xml'/>\
             <Override PartName='/word/document.xml' ContentType='{TYPE}.document.main+xml'/>{types}</Types>"
        );
        let parts = [
            (TYPES, types),
            (
                "_rels/.rels",
                appended(NO_RELATIONSHIPS, &relation("officeDocument", "word/document.xml")),
            ),
            ("word/_rels/document.xml.rels", appended(NO_RELATIONSHIPS, &relationships)),
            ("word/document.xml", document),
        ];
        files.extend(parts.map(|(name, xml)| (name.to_owned(), xml.into_bytes())));
        files
    }
}
