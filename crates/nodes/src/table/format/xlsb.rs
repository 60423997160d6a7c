//! The number formats and links of an xlsb sheet, which calamine doesn't report. The records are
//! those of BIFF12.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use quick_xml::events::Event;
use zip::ZipArchive;

use super::ods::attribute;
use super::xls::{Looks, word};

const ROW: u32 = 0;
const SHORT_NUMBER: u32 = 2;
const NUMBER: u32 = 5;
const NUMBER_FORMULA: u32 = 9;
const FORMAT: u32 = 44;
const STYLE: u32 = 47;
const SHEET: u32 = 156;
const LINK: u32 = 494;
const BEGIN_CELL_STYLES: u32 = 617;
const END_CELL_STYLES: u32 = 618;

/// None for a damaged file.
pub fn looks(bytes: &[u8], sheet: &str) -> Option<Looks> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut part = |name: &str| {
        let mut content = Vec::new();
        archive.by_name(&format!("xl/{name}")).ok()?.read_to_end(&mut content).ok()?;
        Some(content)
    };
    let (mut codes, mut ids, mut is_cell_style) = (HashMap::new(), Vec::new(), false);
    for (kind, data) in records(&part("styles.bin")?) {
        match kind {
            FORMAT => drop(codes.insert(word(data, 0)?, text(data.get(2..)?)?.0)),
            BEGIN_CELL_STYLES | END_CELL_STYLES => is_cell_style = kind == BEGIN_CELL_STYLES,
            STYLE if is_cell_style => ids.push(word(data, 2)?),
            _ => {}
        }
    }
    let relation = records(&part("workbook.bin")?).find_map(|(kind, data)| {
        let (relation, rest) = text(data.get(8..).filter(|_| kind == SHEET)?)?;
        (text(rest)?.0 == sheet).then_some(relation)
    })?;
    let target = targets(&part("_rels/workbook.bin.rels")?).remove(&relation)?;
    let (folder, name) = target.rsplit_once('/')?;
    let addresses = targets(&part(&format!("{folder}/_rels/{name}.rels")).unwrap_or_default());
    let (mut cells, mut links, mut row) = (Vec::new(), Vec::new(), 0);
    for (kind, data) in records(&part(&target)?) {
        match kind {
            ROW => row = long(data)?,
            SHORT_NUMBER | NUMBER | NUMBER_FORMULA => {
                cells.push(((row, long(data)?), word(data, 4)?));
            }
            LINK => links.extend(link(data, &addresses)),
            _ => {}
        }
    }
    Some(Looks { links, ..Looks::new(ids, &codes, cells) })
}

/// The record has a range of cells, the id of an address, and a place within that.
fn link(data: &[u8], addresses: &HashMap<String, String>) -> Option<((u32, u32), String)> {
    let (relation, rest) = text(data.get(16..)?)?;
    let (address, place) = (addresses.get(&relation).map_or("", String::as_str), text(rest)?.0);
    let address = if place.is_empty() { address.to_owned() } else { format!("{address}#{place}") };
    Some(((long(data)?, long(data.get(8..)?)?), address))
}

/// What a part's relations lead to, by their ids.
fn targets(relations: &[u8]) -> HashMap<String, String> {
    let (mut reader, mut targets) = (quick_xml::Reader::from_reader(relations), HashMap::new());
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                targets.extend(attribute(&tag, "Id").zip(attribute(&tag, "Target")));
            }
            Ok(Event::Eof) | Err(_) => return targets,
            Ok(_) => {}
        }
    }
}

/// The kind and the data of each record.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (short_number(&mut stream)?, short_number(&mut stream)?);
        Some((kind, stream.split_off(..length as usize)?))
    })
}

/// Seven bits a byte, the lowest first. The eighth says that more follow.
fn short_number(stream: &mut &[u8]) -> Option<u32> {
    let length = stream.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
    let bytes = stream.split_off(..length)?.iter().rev();
    Some(bytes.fold(0, |number, byte| number << 7 | u32::from(byte & 0x7F)))
}

fn long(data: &[u8]) -> Option<u32> {
    data.first_chunk().copied().map(u32::from_le_bytes)
}

/// A length and that many characters of two bytes, and what follows them.
fn text(data: &[u8]) -> Option<(String, &[u8])> {
    let (units, rest) = data.get(4..)?.split_at_checked((long(data)? as usize).checked_mul(2)?)?;
    Some((encoding_rs::UTF_16LE.decode_without_bom_handling(units).0.into_owned(), rest))
}
