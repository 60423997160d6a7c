//! Reads CSV and TSV.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use csv::{Reader, ReaderBuilder, StringRecord};
use encoding_rs::Encoding;
use tenon_engine::{
    Cell, Container, Context, DecimalMark, Fault, Notation, Table, TableOrigin, TextLayout, fault,
};
use tenon_messages::msg;

use super::grid::{Grid, SAMPLE_ROWS};
use super::header::{Header, header_place};
use super::quotes::{Quotes, Reading};
use super::{no_header, unreadable};
use crate::table::spelling::{Number, Spelled};

/// For a file of one column. Text never holds it.
const NO_SEPARATOR: u8 = 0;

/// A file's text, and the bytes that it was decoded from.
pub struct Decoded<'f> {
    pub text: &'f str,
    pub bytes: &'f [u8],
    pub encoding: &'static Encoding,
}

pub fn read(
    file: &Decoded,
    path: &Path,
    header: Header,
    context: &Context,
) -> Result<Table, Fault> {
    let declared = declared_separator(file.text);
    let mut text = declared.map_or(file.text, |_| after_line(file.text));
    if let Header::After(lines) = header {
        text = (0..lines.min(text.len())).fold(text, |text, _| after_line(text));
        let line = text.split(['\r', '\n']).next().unwrap_or_default();
        if line.trim_matches([',', ';', '|', '\t', ' ']).is_empty() {
            return Err(no_header(path, lines));
        }
    }
    let skipped = &file.text[..file.text.len() - text.len()];
    let separator = declared.unwrap_or_else(|| separator(text));
    let text = &*without_padding(text, separator);
    let sample = sample(text, separator);
    let lines = Lines { skipped, text, separator, path };
    let Records { grid, spans, mut places } =
        lines.read(&Quotes::new(separator, &sample), context)?;
    let header = match header {
        Header::Detected => grid.header_rows(),
        Header::After(_) => 0..1,
        Header::Missing => 0..0,
    };
    let (table, columns) = grid.into_table_under(header.clone())?;
    let start = spans[header.start].start;
    let end = spans[header.clone()].last().map_or(start, |span| span.end);
    // Where numbers have a decimal comma, programs separate cells with something else.
    let decimal_mark = matches!(separator, b',' | NO_SEPARATOR).then_some(DecimalMark::Point);
    let layout = TextLayout {
        separator: (separator != NO_SEPARATOR).then_some(separator),
        encoding: (!file.bytes.is_ascii() || !file.encoding.is_ascii_compatible())
            .then(|| file.encoding.name()),
        has_byte_order_mark: Encoding::for_bom(file.bytes).is_some(),
        has_crlf: text[end..].trim_start_matches(|c| c != '\r' && c != '\n').starts_with('\r'),
        has_decimal_comma: decimal_mark.is_none() && sample.iter().flatten().any(has_decimal_comma),
        preamble: [skipped, &text[..start]].concat(),
        header: text[start..end].to_owned(),
        rows: places.split_off(header.end),
        columns,
        names: table.columns.clone(),
    };
    Ok(Table {
        origin: Some(Arc::new(TableOrigin {
            path: path.to_owned(),
            container: Container::Text(layout),
        })),
        notation: Notation { untyped: true, from_csv: true, decimal_mark, date_order: None },
        ..table
    })
}

fn has_decimal_comma(cell: &Cell) -> bool {
    let reads = |mark| Number::parse(&cell.text(), mark).is_some();
    reads(DecimalMark::Comma) && !reads(DecimalMark::Point)
}

struct Lines<'t> {
    /// What the file has before `text`.
    skipped: &'t str,
    text: &'t str,
    separator: u8,
    path: &'t Path,
}

struct Records<'t> {
    grid: Grid<'t>,
    /// Where in the text the first rows lie, without their line endings.
    spans: Vec<Range<usize>>,
    /// For each row, how many are above it, empty ones included.
    places: Vec<u32>,
}

fn breaks(text: &str) -> usize {
    text.matches('\n').count().max(text.matches('\r').count())
}

impl<'t> Lines<'t> {
    fn read(&self, quotes: &Quotes, context: &Context) -> Result<Records<'t>, Fault> {
        let text = self.text;
        let (mut grid, mut spans, mut row) = (Grid::new(self.path), Vec::new(), Vec::new());
        let (mut records, mut record) = (reader(text, self.separator), StringRecord::new());
        let (mut base, mut next, mut is_in_table, mut has_noted) = (0usize, 0usize, false, false);
        let (mut places, mut place, mut end) = (Vec::new(), breaks(self.skipped), 0);
        while records.read_record(&mut record).map_err(|error| unreadable(self.path, error))? {
            context.checkpoint()?;
            let start = text.len() - text[next..].trim_start_matches(['\r', '\n']).len();
            next = base + records.position().byte() as usize;
            let mut raw = text[start..next].trim_end_matches(['\r', '\n']);
            match quotes.judge(raw) {
                Reading::Usual => row.extend(record.iter().map(Cell::from)),
                Reading::Unclosed => return Err(self.open_quote(start)),
                Reading::Literal(line) => {
                    row.extend(quotes.split(line).iter().map(|cell| Cell::from(&**cell)));
                    if is_in_table && row.len() != quotes.width {
                        return Err(self.open_quote(start));
                    }
                    if line.len() < raw.len() {
                        (raw, base, next) = (line, start + line.len(), start + line.len());
                        records = reader(&text[base..], self.separator);
                    }
                    if !std::mem::replace(&mut has_noted, true) {
                        self.note_quote(start, context);
                    }
                }
            }
            is_in_table |= row.len() == quotes.width;
            grid.take(&mut row)?;
            (place, end) = (place + breaks(&text[end..start]), start + raw.len());
            places.resize(grid.row_count(), place as u32);
            if spans.len() < grid.row_count().min(SAMPLE_ROWS) {
                spans.push(start..end);
            }
        }
        Ok(Records { grid, spans, places })
    }

    fn line_at(&self, offset: usize) -> usize {
        breaks(self.skipped) + breaks(&self.text[..offset]) + 1
    }

    fn open_quote(&self, offset: usize) -> Fault {
        let line = self.line_at(offset);
        fault!("table.open_quote", line, path = self.path.display())
    }

    fn note_quote(&self, offset: usize, context: &Context) {
        let (line, file) = (self.line_at(offset), self.path.display());
        context.note("table.stray_quote", msg!("table.stray_quote", line, file));
    }
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

fn after_line(text: &str) -> &str {
    let end = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
    end.strip_prefix("\r\n").or_else(|| end.get(1..)).unwrap_or_default()
}

/// From Excel's first line `sep=;`.
fn declared_separator(text: &str) -> Option<u8> {
    let (line, _) = text.split_once(['\r', '\n'])?;
    match line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => Some(*separator),
        _ => None,
    }
}

/// The separator that splits the header, and most rows into no more cells than the header has.
/// Of two that do equally well, the one that gives more columns, and then the rarer in prose.
fn separator(text: &str) -> u8 {
    let score = |separator: u8| {
        let rows = sample(text, separator);
        let width = rows.first().map_or(0, Vec::len);
        let agreeing = rows.iter().filter(|row| (2..=width).contains(&row.len())).count();
        (width != 1).then_some((agreeing, width, separator))
    };
    let scores = b",|;\t".iter().copied().filter_map(score);
    let best = scores.max_by_key(|&(agreeing, width, _)| (agreeing, width));
    best.map_or(NO_SEPARATOR, |(.., separator)| separator)
}

/// The header and the first rows under it.
fn sample(text: &str, separator: u8) -> Vec<Vec<Cell>> {
    let records = reader(text, separator).into_records().map_while(Result::ok);
    let rows = records.map(|record| record.iter().map(Cell::from).collect::<Vec<_>>());
    let rows = rows.filter(|row| !row.iter().all(Cell::is_blank));
    let mut rows: Vec<_> = rows.take(SAMPLE_ROWS).collect();
    rows.split_off(header_place(&rows))
}

/// In a file typed as `a, b, "c, d"`, the spaces belong to the separator. The `csv` crate can trim
/// them, but would not see the quotes behind them.
fn without_padding(text: &str, separator: u8) -> Cow<'_, str> {
    let is_padded =
        |row: &Vec<Cell>| row.len() > 1 && row[1..].iter().all(|cell| cell.text().starts_with(' '));
    if !sample(text, separator).first().is_some_and(is_padded) {
        return text.into();
    }
    let (mut at_start, mut is_quoted, mut in_quotes) = (true, false, false);
    let is_kept = |&character: &char| {
        if at_start && character == ' ' {
            return false;
        }
        is_quoted = if at_start { character == '"' } else { is_quoted };
        in_quotes ^= is_quoted && character == '"';
        at_start = !in_quotes && [separator.into(), '\r', '\n'].contains(&character);
        true
    };
    text.chars().filter(is_kept).collect()
}
