//! Markdown as the flat list of paragraphs, tables and pictures that Word and PDF are made from.

use std::mem::take;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, Tag, TagEnd};
use tenon_engine::{Context, Fault, Files, Image, fault};
use tenon_messages::msg;
use tenon_workflow::Language;
use url::Url;

use super::markdown_chart;
use crate::content;
use crate::help::Help;
use crate::image::{codec, frames};
use crate::text::markdown_source::MarkdownSource;

const MAX_MEGABYTES: usize = 10;
/// Word's own limit for lists.
const MAX_DEPTH: usize = 9;

pub const PICTURES_HELP: Help = (
    "Where the paths of its pictures start. The Markdown file's folder if not given.",
    "文中图片的路径从这个文件夹算起。不填，就是 Markdown 文件所在的文件夹。",
);

pub enum Block {
    Paragraph(Paragraph),
    /// The first row is the header.
    Table {
        alignments: Vec<Alignment>,
        rows: Vec<Vec<Vec<Span>>>,
    },
    Picture {
        image: Image,
        description: String,
    },
    Rule,
}

pub struct Paragraph {
    pub spans: Vec<Span>,
    pub kind: Kind,
    /// How many lists and quotes it is in.
    pub depth: usize,
    /// Set for the first paragraph of a list's item.
    pub marker: Option<Marker>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Body,
    /// From 1 to 6.
    Heading(usize),
    Quote,
    Code,
}

#[derive(Clone, Copy)]
pub struct Marker {
    /// Counts the document's lists, from 1.
    pub list: usize,
    /// `None` for a bullet.
    pub number: Option<u64>,
}

#[derive(Clone, Default)]
pub struct Span {
    /// It may have line breaks.
    pub text: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_struck: bool,
    pub is_code: bool,
    /// A web or mail address.
    pub link: Option<String>,
}

pub fn plain(spans: &[Span]) -> String {
    spans.iter().map(|span| &*span.text).collect()
}

/// The size on paper, in points, at which `image` fits `room`.
pub fn picture_size(image: &Image, room: (f32, f32)) -> (f32, f32) {
    const SCREEN_DPI: u16 = 96;
    let (width, height) = (image.width() as f32, image.height() as f32);
    let natural = 72.0 / f32::from(image.dpi.unwrap_or(SCREEN_DPI));
    let scale = natural.min(room.0 / width).min(room.1 / height);
    (width * scale, height * scale)
}

pub fn parse(text: &str, pictures: Option<&Path>, context: &Context) -> Result<Vec<Block>, Fault> {
    if text.len() > MAX_MEGABYTES * 1_000_000 {
        return Err(fault!("text.too_large.markdown", limit = MAX_MEGABYTES));
    }
    let source = MarkdownSource::new(text, context);
    let mut reader = Reader::default();
    let mut events = source.events();
    while let Some(event) = events.next() {
        context.checkpoint()?;
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = &event
            && let Some(settings) = markdown_chart::settings(info)
        {
            let table = text_until(TagEnd::CodeBlock, &mut events);
            reader.pictures.push(markdown_chart::draw(settings, &table, context)?);
            reader.end_paragraph();
            continue;
        }
        let Event::Start(Tag::Image { dest_url, .. }) = event else {
            reader.read(event);
            continue;
        };
        let description = text_until(TagEnd::Image, &mut events);
        if let Some(link) = outside(&dest_url) {
            context.note("markdown.web_picture", msg!("markdown.web_picture", link));
            let text = if description.is_empty() { link.clone() } else { description };
            reader.spans.push(Span { text, link: Some(link), ..Span::default() });
            continue;
        }
        let link = PathBuf::from(&*percent_decode_str(&dest_url).decode_utf8_lossy());
        let path = match pictures {
            Some(folder) => folder.join(link),
            None => beside_text(link, context.files)?,
        };
        let image = codec::open(content::read(context.files, &path)?, &path)?;
        frames::require_one(&image)?;
        reader.pictures.push(Block::Picture { image, description });
        if reader.rows.is_empty() {
            reader.end_paragraph();
        }
    }
    reader.end_paragraph();
    Ok(reader.blocks)
}

/// Where a link leads from the file that the text was read from, or else from the run's folder.
fn beside_text(link: PathBuf, files: &Files) -> Result<PathBuf, Fault> {
    let exists = |path: &Path| matches!(files.find(path), Ok(Some(_)));
    let paths: Vec<_> = files.text_folders().iter().map(|folder| folder.join(&link)).collect();
    let mut found = paths.iter().filter(|path| exists(path));
    let Some(first) = found.next() else {
        return Ok(paths.first().filter(|_| !exists(&link)).cloned().unwrap_or(link));
    };
    match found.find(|other| !files.is_same_file(first, other)) {
        Some(other) => {
            Err(fault!("markdown.which_picture", first = first.display(), other = other.display()))
        }
        None => Ok(first.clone()),
    }
}

pub fn text_until<'t>(end: TagEnd, events: &mut impl Iterator<Item = Event<'t>>) -> String {
    let inner = events.take_while(|event| *event != Event::End(end));
    let words = inner.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    });
    words.collect()
}

/// The address, if it leads to the web or to a mailbox.
fn outside(address: &str) -> Option<String> {
    Url::parse(address)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
        .map(Into::into)
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    spans: Vec<Span>,
    /// The look of each inline element that is open.
    looks: Vec<Span>,
    kind: Option<Kind>,
    quotes: usize,
    /// The next marker of each list that is open.
    lists: Vec<Marker>,
    list_count: usize,
    marker: Option<Marker>,
    alignments: Vec<Alignment>,
    rows: Vec<Vec<Vec<Span>>>,
    /// They follow the paragraph or the table that they stand in.
    pictures: Vec<Block>,
    is_in_comment: bool,
}

impl Reader {
    fn read(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Code(text) => {
                self.spans.push(Span { text: text.into_string(), is_code: true, ..self.look() })
            }
            Event::Html(html) | Event::InlineHtml(html)
                if self.is_in_comment || html.trim().starts_with("<!--") =>
            {
                self.is_in_comment = !html.contains("-->");
            }
            Event::InlineHtml(html) if html.replace([' ', '/'], "") == "<br>" => self.write("\n"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text),
            // Chinese has no spaces between its words, also where the source's line ends.
            Event::SoftBreak
                if self.spans.last().is_some_and(|it| it.text.ends_with(Language::is_han)) => {}
            Event::SoftBreak => self.write(" "),
            Event::HardBreak => self.write("\n"),
            Event::FootnoteReference(name) => self.write(&format!("[{name}]")),
            Event::TaskListMarker(is_done) => self.write(if is_done { "[x] " } else { "[ ] " }),
            Event::Rule => self.blocks.push(Block::Rule),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Emphasis => self.looks.push(Span { is_italic: true, ..self.look() }),
            Tag::Strong => self.looks.push(Span { is_bold: true, ..self.look() }),
            Tag::Strikethrough => self.looks.push(Span { is_struck: true, ..self.look() }),
            Tag::Link { dest_url, .. } => {
                self.looks.push(Span { link: outside(&dest_url), ..self.look() })
            }
            Tag::FootnoteDefinition(name) => self.write(&format!("[{name}] ")),
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::Paragraph | Tag::TableCell => {}
            block => {
                self.end_paragraph();
                match block {
                    Tag::Heading { level, .. } => self.kind = Some(Kind::Heading(level as usize)),
                    Tag::CodeBlock(_) => self.kind = Some(Kind::Code),
                    Tag::BlockQuote(_) => self.quotes += 1,
                    Tag::Table(alignments) => self.alignments = alignments,
                    Tag::List(number) => {
                        self.list_count += 1;
                        self.lists.push(Marker { list: self.list_count, number });
                    }
                    Tag::Item => {
                        self.marker = self.lists.last().copied();
                        if let Some(Marker { number: Some(next), .. }) = self.lists.last_mut() {
                            *next += 1;
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link => {
                drop(self.looks.pop())
            }
            TagEnd::TableCell => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(take(&mut self.spans));
                }
            }
            TagEnd::TableHead | TagEnd::TableRow => {}
            TagEnd::Table => {
                let (alignments, rows) = (take(&mut self.alignments), take(&mut self.rows));
                self.blocks.push(Block::Table { alignments, rows });
                self.blocks.append(&mut self.pictures);
            }
            block => {
                self.end_paragraph();
                self.kind = None;
                match block {
                    TagEnd::BlockQuote(_) => self.quotes -= 1,
                    TagEnd::List(_) => self.lists.truncate(self.lists.len().saturating_sub(1)),
                    TagEnd::Item => self.marker = None,
                    _ => {}
                }
            }
        }
    }

    fn look(&self) -> Span {
        self.looks.last().cloned().unwrap_or_default()
    }

    fn write(&mut self, text: &str) {
        self.spans.push(Span {
            text: text.to_owned(),
            is_code: self.kind == Some(Kind::Code),
            ..self.look()
        });
    }

    fn end_paragraph(&mut self) {
        let mut spans = take(&mut self.spans);
        if let Some(last) = spans.last_mut() {
            last.text.truncate(last.text.trim_end_matches('\n').len());
        }
        if spans.iter().any(|span| !span.text.trim().is_empty()) {
            let kind = self.kind.unwrap_or(if self.quotes > 0 { Kind::Quote } else { Kind::Body });
            let depth = (self.lists.len() + self.quotes).min(MAX_DEPTH);
            self.blocks.push(Block::Paragraph(Paragraph {
                spans,
                kind,
                depth,
                marker: self.marker.take(),
            }));
        }
        self.blocks.append(&mut self.pictures);
    }
}
