//! The number formats and links of an xls sheet, which calamine doesn't report. The records are
//! those of BIFF8.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use super::xls_links;

const FORMULA: u16 = 0x06;
const END: u16 = 0x0A;
const SHEET: u16 = 0x85;
const NUMBERS: u16 = 0xBD;
const STYLE: u16 = 0xE0;
const LINK: u16 = 0x1B8;
const NUMBER: u16 = 0x203;
const SHORT_NUMBER: u16 = 0x27E;
const FORMAT: u16 = 0x41E;
const BEGIN: u16 = 0x809;

pub struct Looks {
    /// For each style, the id and the code of its format.
    pub styles: Vec<(u32, String)>,
    /// For each number, its row and column, and its style.
    pub cells: Vec<((u32, u32), u32)>,
    pub links: Vec<((u32, u32), String)>,
}

impl Looks {
    /// `ids` has each style's format, and `codes` those formats that are not built in.
    pub fn new(ids: Vec<u32>, codes: &HashMap<u32, String>, cells: Vec<((u32, u32), u32)>) -> Self {
        let style = |id: u32| {
            let code = codes.get(&id).map(String::as_str).or(ssfmt::format_code_from_id(id));
            (id, code.unwrap_or("General").to_owned())
        };
        Self { styles: ids.into_iter().map(style).collect(), cells, links: Vec::new() }
    }
}

/// None for a file from before Excel 97, and for a damaged one.
pub fn looks(bytes: &[u8], sheet: usize) -> Option<Looks> {
    let mut stream = Vec::new();
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).ok()?;
    file.open_stream("Workbook").ok()?.take(bytes.len() as u64).read_to_end(&mut stream).ok()?;
    let (mut codes, mut ids, mut starts) = (HashMap::new(), Vec::new(), Vec::new());
    for (kind, data) in records(&stream) {
        match kind {
            FORMAT => drop(codes.insert(word(data, 0)?, text(data.get(2..)?)?)),
            STYLE => ids.push(word(data, 2)?),
            SHEET => starts.push(word(data, 0)? | word(data, 2)? << 16),
            _ => {}
        }
    }
    let (mut cells, mut links) = (Vec::new(), Vec::new());
    for (kind, data) in records(stream.get(*starts.get(sheet)? as usize..)?) {
        let count = match kind {
            NUMBER | SHORT_NUMBER | FORMULA => 1,
            NUMBERS => data.len().saturating_sub(6) / 6,
            LINK => {
                let at = (word(data, 0)?, word(data, 4)?);
                links.extend(data.get(8..).and_then(xls_links::address).map(|link| (at, link)));
                continue;
            }
            _ => continue,
        };
        let (row, column) = (word(data, 0)?, word(data, 2)?);
        for place in 0..count {
            cells.push(((row, column + place as u32), word(data, 4 + 6 * place)?));
        }
    }
    Some(Looks { links, ..Looks::new(ids, &codes, cells) })
}

/// The kind and the data of each record of the part that `stream` starts with. A chart is a part
/// inside a sheet's, and is passed over.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let records = std::iter::from_fn(move || {
        let (kind, length) = (word(stream, 0)?, word(stream, 2)?);
        let (data, rest) = stream[4..].split_at_checked(length as usize)?;
        stream = rest;
        Some((kind as u16, data))
    });
    let nested = records.scan(0, |depth, record| {
        *depth += i32::from(record.0 == BEGIN) - i32::from(record.0 == END);
        (*depth > 0).then_some((*depth, record))
    });
    nested.filter(|(depth, _)| *depth == 1).map(|(_, record)| record)
}

pub fn word(data: &[u8], offset: usize) -> Option<u32> {
    Some(u16::from_le_bytes(*data.get(offset..)?.first_chunk()?).into())
}

/// A length, a flag for two bytes a character, and the characters.
fn text(data: &[u8]) -> Option<String> {
    let (length, is_wide) = (word(data, 0)? as usize, data.get(2)? & 1 == 1);
    let unit = |place: usize| match is_wide {
        true => Some(word(data, 3 + 2 * place)? as u16),
        false => data.get(3 + place).map(|&byte| byte.into()),
    };
    Some(String::from_utf16_lossy(&(0..length).map(unit).collect::<Option<Vec<_>>>()?))
}
