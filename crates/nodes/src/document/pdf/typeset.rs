//! Lays paragraphs, tables and pictures out on pages. Lengths are in points.

use std::mem::take;

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary, text_string};
use pulldown_cmark::Alignment;
use tenon_engine::{Context, Fault, Image, fault};

use super::bind;
use super::fonts::Fonts;
use super::lines::{Line, wrap};
use super::outline::{self, Bookmark};
use super::overlay::packed;
use super::picture::Pictures;
use crate::document::markdown::{Block, Kind, Paragraph, Span, picture_size, plain};

const MARGIN: f32 = 64.0;
const BODY_SIZE: f32 = 11.0;
const SMALL_SIZE: f32 = 9.5;
const HEADING_SIZES: [f32; 6] = [22.0, 17.0, 14.0, 12.0, 11.0, 11.0];
/// A line's height, in text sizes.
const LEADING: f32 = 1.5;
const GAP: f32 = 8.0;
const INDENT: f32 = 22.0;
const CELL_PADDING: f32 = 4.0;
const SHADE: f32 = 0.94;
const RULE_SHADE: f32 = 0.75;

pub fn typeset(blocks: &[Block], paper: (f32, f32), context: &Context) -> Result<Document, Fault> {
    let mut document = Document::with_version("1.7");
    let (tree, id) = (document.new_object_id(), document.new_object_id());
    let mut setter = Typesetter {
        fonts: Fonts::new(&mut document),
        document,
        tree,
        paper,
        pages: Vec::new(),
        page: Page { id, y: paper.1 - MARGIN, ..Page::default() },
        pictures: Pictures::default(),
        headings: Vec::new(),
    };
    for (place, block) in blocks.iter().enumerate() {
        context.checkpoint()?;
        match block {
            Block::Paragraph(paragraph) => setter.paragraph(paragraph)?,
            Block::Table { alignments, rows } => setter.table(alignments, rows, context)?,
            Block::Picture { image, .. } => setter.picture(image, context)?,
            Block::Rule => {
                setter.make_room(GAP);
                setter.fill(RULE_SHADE, MARGIN, setter.width(), 0.75);
            }
        }
        let is_item = |block: &Block| matches!(block, Block::Paragraph(it) if it.marker.is_some());
        let is_in_list = is_item(block) && blocks.get(place + 1).is_some_and(is_item);
        setter.page.y -= if is_in_list { GAP / 4.0 } else { GAP };
    }
    setter.finish()
}

struct Typesetter {
    document: Document,
    tree: ObjectId,
    paper: (f32, f32),
    pages: Vec<Object>,
    page: Page,
    fonts: Fonts,
    pictures: Pictures,
    /// With their levels.
    headings: Vec<(usize, Bookmark)>,
}

#[derive(Default)]
struct Page {
    id: ObjectId,
    /// The top of the room that is left.
    y: f32,
    drawing: String,
    pictures: Dictionary,
    links: Vec<Object>,
}

/// Where and how the cells of a table's rows are set.
struct Columns<'a> {
    widths: Vec<f32>,
    alignments: &'a [Alignment],
    size: f32,
}

impl Typesetter {
    fn width(&self) -> f32 {
        self.paper.0 - 2.0 * MARGIN
    }

    fn height(&self) -> f32 {
        self.paper.1 - 2.0 * MARGIN
    }

    /// Starts a new page unless `height` fits on this one, and tells whether it did.
    fn make_room(&mut self, height: f32) -> bool {
        let is_full = self.page.y - height < MARGIN && !self.page.drawing.is_empty();
        if is_full {
            self.end_page();
        }
        is_full
    }

    fn end_page(&mut self) {
        let Page { id, drawing, pictures, links, .. } = take(&mut self.page);
        let page = dictionary! {
            "Type" => "Page",
            "Parent" => self.tree,
            "MediaBox" => [0.0, 0.0, self.paper.0, self.paper.1].map(Object::from).to_vec(),
            "Resources" => dictionary! { "Font" => self.fonts.resource, "XObject" => pictures },
            "Contents" => self.document.add_object(packed(Dictionary::new(), drawing.into_bytes())),
            "Annots" => links,
        };
        self.document.set_object(id, page);
        self.pages.push(id.into());
        (self.page.id, self.page.y) = (self.document.new_object_id(), self.paper.1 - MARGIN);
    }

    /// A gray box that hangs from the current height.
    fn fill(&mut self, shade: f32, x: f32, width: f32, height: f32) {
        self.page.drawing +=
            &format!("{shade} g {x} {} {width} {height} re f\n", self.page.y - height);
    }

    /// Writes a line that hangs from the current height.
    fn write(&mut self, line: &Line, mut x: f32, size: f32) -> Result<(), Fault> {
        let y = self.page.y - 1.1 * size;
        for piece in &line.pieces {
            let (span, width) = (piece.span, piece.width * size);
            let color = if span.link.is_some() { "0.02 0.33 0.75 rg" } else { "0 g" };
            let slant = if span.is_italic { 0.2 * size } else { 0.0 };
            let shown = self.fonts.show(&piece.text, piece.typeface)?;
            self.page.drawing +=
                &format!("{color} BT {size} 0 {slant} {size} {x} {y} Tm {shown}ET\n");
            if span.is_struck {
                self.page.drawing += &format!("{x} {} {width} 0.6 re f\n", y + 0.3 * size);
            }
            if let Some(address) = &span.link {
                let link = dictionary! {
                    "Type" => "Annot",
                    "Subtype" => "Link",
                    "Rect" => [x, y - 0.25 * size, x + width, y + size].map(Object::from).to_vec(),
                    "Border" => vec![Object::Integer(0); 3],
                    "A" => dictionary! { "S" => "URI", "URI" => Object::string_literal(address.as_str()) },
                };
                self.page.links.push(self.document.add_object(link).into());
            }
            x += width;
        }
        Ok(())
    }

    fn paragraph(&mut self, paragraph: &Paragraph) -> Result<(), Fault> {
        let Paragraph { spans, kind, depth, marker } = paragraph;
        let (size, padding) = match *kind {
            Kind::Heading(level) => (HEADING_SIZES[level - 1], 0.0),
            Kind::Code => (SMALL_SIZE, CELL_PADDING),
            Kind::Body | Kind::Quote => (BODY_SIZE, 0.0),
        };
        let (left, height) = (MARGIN + INDENT * *depth as f32, size * LEADING);
        let room = self.width() + MARGIN - left;
        if let Kind::Heading(level) = *kind {
            self.page.y -= if self.page.drawing.is_empty() { 0.0 } else { GAP };
            // A heading never ends a page.
            self.make_room(height + 4.0 * BODY_SIZE * LEADING);
            let place = vec![
                self.page.id.into(),
                "XYZ".into(),
                Object::Null,
                self.page.y.into(),
                Object::Null,
            ];
            let entries = dictionary! { "Title" => text_string(&plain(spans)), "Dest" => place };
            self.headings.push((
                level,
                Bookmark { entries, page: None, is_open: true, children: Vec::new() },
            ));
        }
        let is_bold = matches!(kind, Kind::Heading(_));
        for (number, line) in
            wrap(spans, is_bold, (room - 2.0 * padding) / size, &mut self.fonts)?.iter().enumerate()
        {
            self.make_room(height);
            match kind {
                Kind::Code => self.fill(SHADE, left, room, height + 0.3),
                Kind::Quote => self.fill(RULE_SHADE, MARGIN + 6.0, 2.5, height + 0.3),
                _ => {}
            }
            if let (0, Some(marker)) = (number, marker) {
                let text = marker.number.map_or("•".to_owned(), |number| format!("{number}."));
                let spans = [Span { text, ..Span::default() }];
                let lines = wrap(&spans, false, f32::MAX, &mut self.fonts)?;
                self.write(&lines[0], left - (lines[0].width + 0.5) * size, size)?;
            }
            self.write(line, left + padding, size)?;
            self.page.y -= height;
        }
        Ok(())
    }

    fn picture(&mut self, image: &Image, context: &Context) -> Result<(), Fault> {
        let (width, height) = picture_size(image, (self.width(), self.height()));
        self.make_room(height);
        let picture = self.pictures.add(&mut self.document, image, context)?;
        let name = format!("P{}", self.page.pictures.len());
        self.page.y -= height;
        let (y, turn) = (self.page.y, picture.turn);
        self.page.drawing +=
            &format!("q {width} 0 0 {height} {MARGIN} {y} cm {turn} cm /{name} Do Q\n");
        self.page.pictures.set(name, picture.id);
        Ok(())
    }

    fn table(
        &mut self,
        alignments: &[Alignment],
        rows: &[Vec<Vec<Span>>],
        context: &Context,
    ) -> Result<(), Fault> {
        let mut wanted = vec![1.0f32; alignments.len()];
        for (number, row) in rows.iter().enumerate() {
            context.checkpoint()?;
            for (cell, wanted) in row.iter().zip(&mut wanted) {
                let lines = wrap(cell, number == 0, f32::MAX, &mut self.fonts)?;
                *wanted = lines.iter().map(|line| line.width + 0.01).fold(*wanted, f32::max);
            }
        }
        let columns = Columns::fitted(&wanted, alignments, self.width())?;
        let Some((header, body)) = rows.split_first() else { return Ok(()) };
        let header = columns.wrap(header, true, &mut self.fonts)?;
        let line = columns.size * LEADING;
        let height = |cells: &[Vec<Line>]| {
            line * cells.iter().map(Vec::len).max().unwrap_or(1) as f32 + CELL_PADDING
        };
        self.make_room(height(&header) + 2.0 * line);
        self.row(&header, &columns, true)?;
        for row in body {
            context.checkpoint()?;
            let cells = columns.wrap(row, false, &mut self.fonts)?;
            // A row stays in one piece, unless it is very tall.
            if self.make_room(height(&cells).min(self.height() / 2.0)) {
                self.row(&header, &columns, true)?;
            }
            self.row(&cells, &columns, false)?;
        }
        Ok(())
    }

    fn row(
        &mut self,
        cells: &[Vec<Line>],
        columns: &Columns,
        is_header: bool,
    ) -> Result<(), Fault> {
        let (size, width) = (columns.size, columns.widths.iter().sum());
        let count = cells.iter().map(Vec::len).max().unwrap_or(1);
        if is_header {
            self.fill(SHADE, MARGIN, width, count as f32 * size * LEADING + CELL_PADDING);
        }
        self.page.y -= CELL_PADDING / 2.0;
        for number in 0..count {
            self.make_room(size * LEADING);
            let mut x = MARGIN + CELL_PADDING;
            for ((cell, width), alignment) in
                cells.iter().zip(&columns.widths).zip(columns.alignments)
            {
                if let Some(line) = cell.get(number) {
                    let spare = width - 2.0 * CELL_PADDING - line.width * size;
                    let shift = match alignment {
                        Alignment::Right => spare,
                        Alignment::Center => spare / 2.0,
                        Alignment::Left | Alignment::None => 0.0,
                    };
                    self.write(line, x + shift, size)?;
                }
                x += width;
            }
            self.page.y -= size * LEADING;
        }
        self.page.y -= CELL_PADDING / 2.0;
        self.fill(RULE_SHADE, MARGIN, width, 0.5);
        Ok(())
    }

    fn finish(mut self) -> Result<Document, Fault> {
        self.end_page();
        let Self { mut document, tree, pages, fonts, headings, .. } = self;
        fonts.embed(&mut document)?;
        if let Some(title) =
            headings.first().and_then(|(_, first)| first.entries.get(b"Title").ok())
        {
            let info = document.add_object(dictionary! { "Title" => title.clone() });
            document.trailer.set("Info", info);
        }
        let mut catalog = Dictionary::new();
        outline::write(
            &mut document,
            &mut catalog,
            nested(&mut headings.into_iter().peekable(), 0),
        );
        bind(&mut document, tree, pages, catalog);
        Ok(document)
    }
}

/// The headings up to the next one of level `above` or higher, each with those under it.
fn nested(
    headings: &mut std::iter::Peekable<impl Iterator<Item = (usize, Bookmark)>>,
    above: usize,
) -> Vec<Bookmark> {
    let mut bookmarks = Vec::new();
    while let Some((level, bookmark)) = headings.next_if(|(level, _)| *level > above) {
        bookmarks.push(Bookmark { children: nested(headings, level), ..bookmark });
    }
    bookmarks
}

impl<'a> Columns<'a> {
    /// Short columns get the width that they want at size 1, and long ones share the rest.
    fn fitted(wanted: &[f32], alignments: &'a [Alignment], page: f32) -> Result<Self, Fault> {
        /// In text sizes: enough for a date or an amount, which must not be cut.
        const UNBROKEN: f32 = 7.5;
        const SMALLEST_SIZE: f32 = 4.0;
        let room = page - 2.0 * CELL_PADDING * wanted.len() as f32;
        let size =
            (room / wanted.iter().map(|width| width.min(UNBROKEN)).sum::<f32>()).min(SMALL_SIZE);
        if size < SMALLEST_SIZE {
            return Err(fault!("pdf.table_too_wide", count = wanted.len()));
        }
        let mut order: Vec<_> = (0..wanted.len()).collect();
        order.sort_by(|&a, &b| wanted[a].total_cmp(&wanted[b]));
        let (mut widths, mut left) = (vec![0.0; wanted.len()], room);
        for (done, column) in order.into_iter().enumerate() {
            widths[column] = (wanted[column] * size).min(left / (wanted.len() - done) as f32);
            left -= widths[column];
        }
        let extra = 2.0 * CELL_PADDING + left / wanted.len() as f32;
        Ok(Self {
            widths: widths.into_iter().map(|width| width + extra).collect(),
            alignments,
            size,
        })
    }

    fn wrap<'s>(
        &self,
        row: &'s [Vec<Span>],
        is_bold: bool,
        fonts: &mut Fonts,
    ) -> Result<Vec<Vec<Line<'s>>>, Fault> {
        let cells = row.iter().zip(&self.widths);
        cells
            .map(|(cell, width)| {
                wrap(cell, is_bold, (width - 2.0 * CELL_PADDING) / self.size, fonts)
            })
            .collect()
    }
}
