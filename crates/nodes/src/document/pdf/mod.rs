//! PDF files. One travels as the bytes of a whole file, so an untouched one is saved as it was.

mod appearance;
mod assemble;
mod blank;
mod calculation;
mod compress;
mod facts;
mod fill_form;
mod fonts;
mod form;
mod form_fields;
mod from_images;
mod from_markdown;
mod from_office;
mod interleave;
mod lines;
mod merge;
mod names;
mod outline;
mod overlay;
mod pages;
mod password;
mod picture;
pub mod read;
mod read_form;
mod render;
mod resources;
mod rotate;
mod save;
mod scan;
mod searchable;
mod selection;
mod split;
mod stamp;
mod tables;
pub mod text;
mod to_images;
mod typeset;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use lopdf::{DecompressError, Dictionary, Document, LoadOptions, Object, ObjectId, dictionary};
use tenon_engine::{Fault, Pdf, Registry, fault, fields};
use tenon_messages::{MessageArgument, msg};
use tenon_workflow::Label;

/// For all that one step makes.
const MAX_MEGABYTES: usize = 1000;
/// For a stream of objects, and for what a page draws. Pictures stay packed.
const MAX_UNPACKED_BYTES: usize = 100_000_000;

/// In points.
const A4: (f32, f32) = (595.28, 841.89);
const LETTER: (f32, f32) = (612.0, 792.0);

fields! {
    pub struct Made {
        pdf: Pdf => ("PDF", "PDF 文件"),
    }
}

pub fn register(registry: &mut Registry) {
    registry.add::<read::Read>();
    registry.add::<save::Save>();
    registry.add::<text::Text>();
    registry.add::<facts::Facts>();
    registry.add::<merge::Merge>();
    registry.add::<split::Split>();
    registry.add::<pages::Pages>();
    registry.add::<rotate::Rotate>();
    registry.add::<from_images::FromImages>();
    registry.add::<from_markdown::FromMarkdown>();
    registry.add::<from_office::FromOffice>();
    registry.add::<to_images::ToImages>();
    registry.add::<searchable::MakeSearchable>();
    registry.add::<stamp::Stamp>();
    registry.add::<stamp::NumberPages>();
    registry.add::<interleave::Interleave>();
    registry.add::<blank::DropBlank>();
    registry.add::<tables::Tables>();
    registry.add::<compress::Compress>();
    registry.add::<fill_form::FillForm>();
    registry.add::<read_form::ReadForm>();
    registry.add::<password::Protect>();
    registry.add::<password::Unlock>();
}

fn source(pdf: &Pdf) -> &Path {
    pdf.source.as_deref().unwrap_or(Path::new("document.pdf"))
}

fn parse(bytes: &[u8], path: &Path) -> Result<Document, Fault> {
    parse_with(bytes, path, None)
}

fn parse_with(bytes: &[u8], path: &Path, password: Option<String>) -> Result<Document, Fault> {
    let load = |bytes: &[u8], password| {
        let max_decompressed_size = Some(MAX_UNPACKED_BYTES);
        let options = LoadOptions { password, max_decompressed_size, ..LoadOptions::default() };
        Document::load_mem_with_options(bytes, options).map_err(|error| refused(path, error))
    };
    let mut document = load(bytes, None)?;
    if matches!(document.trailer.get(b"Encrypt"), Ok(Object::Dictionary(_))) {
        document = load(&password::with_settings_apart(bytes, document)?, password)?;
    } else if document.trailer.has(b"Encrypt") && password.is_some() {
        document = load(bytes, password)?;
    }
    // One that only restricts printing or editing has been decrypted by now.
    if document.trailer.has(b"Encrypt") && !document.was_encrypted() {
        return Err(fault!("pdf.encrypted", path = path.display()));
    }
    if document.page_iter().next().is_none() {
        return Err(unreadable(path, msg!("pdf.has_no_pages")));
    }
    Ok(document)
}

fn open(pdf: &Pdf) -> Result<Document, Fault> {
    parse(&pdf.bytes, source(pdf))
}

fn finish(mut document: Document, source: Option<PathBuf>) -> Result<Pdf, Fault> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).map_err(cannot_save)?;
    Ok(Pdf { bytes: bytes.into(), page_count: document.page_iter().count() as u32, source })
}

/// Makes `pages`, whose parent is `tree`, the pages of a new document.
fn bind(document: &mut Document, tree: ObjectId, pages: Vec<Object>, mut catalog: Dictionary) {
    let count = pages.len() as i64;
    document.set_object(tree, dictionary! { "Type" => "Pages", "Count" => count, "Kids" => pages });
    catalog.set("Type", "Catalog");
    catalog.set("Pages", tree);
    let root = document.add_object(catalog);
    document.trailer.set("Root", root);
}

/// A page or a form field, and then those above it.
fn lineage(document: &Document, id: ObjectId) -> impl Iterator<Item = (ObjectId, &Dictionary)> {
    // A damaged file may lead in a circle.
    const MAX_DEPTH: usize = 64;
    let node = |id| Some((id, document.get_dictionary(id).ok()?));
    let parent = move |(_, child): &(ObjectId, &Dictionary)| {
        node(child.get(b"Parent").and_then(Object::as_reference).ok()?)
    };
    std::iter::successors(node(id), parent).take(MAX_DEPTH)
}

/// An attribute that a page has itself, or takes from the tree above it.
fn inherited<'d>(document: &'d Document, page: ObjectId, key: &str) -> Option<&'d Object> {
    lineage(document, page).find_map(|(_, node)| node.get_deref(key.as_bytes(), document).ok())
}

/// In degrees, clockwise.
fn rotation(document: &Document, page: ObjectId) -> i64 {
    let degrees = inherited(document, page, "Rotate").and_then(|angle| angle.as_float().ok());
    (degrees.unwrap_or(0.0) as i64).rem_euclid(360)
}

/// The dictionary under `key`, whether it stands there or is referred to.
fn dictionary_at<'d>(
    document: &'d Document,
    owner: &'d Dictionary,
    key: &str,
) -> Option<&'d Dictionary> {
    owner.get_deref(key.as_bytes(), document).and_then(Object::as_dict).ok()
}

/// The array under `key`, or an empty one.
fn array<'d>(document: &'d Document, owner: &'d Dictionary, key: &str) -> &'d [Object] {
    owner.get_deref(key.as_bytes(), document).and_then(Object::as_array).map_or(&[], Vec::as_slice)
}

/// A rectangle's left, bottom, right and top.
fn corners(document: &Document, rectangle: &Object) -> Option<[f32; 4]> {
    let edge = |place: usize| {
        document.dereference(rectangle.as_array().ok()?.get(place)?).ok()?.1.as_float().ok()
    };
    let [a, b, c, d] = [edge(0)?, edge(1)?, edge(2)?, edge(3)?];
    Some([a.min(c), b.min(d), a.max(c), b.max(d)])
}

fn cannot_save(error: impl Display) -> Fault {
    fault!("pdf.cannot_save", error)
}

fn check_size(bytes: usize) -> Result<(), Fault> {
    if bytes <= MAX_MEGABYTES * 1_000_000 {
        return Ok(());
    }
    Err(fault!("pdf.too_large.result", limit = MAX_MEGABYTES))
}

fn refused(path: &Path, error: lopdf::Error) -> Fault {
    if let lopdf::Error::InvalidPassword = error {
        return fault!("pdf.wrong_password", path = path.display());
    }
    let lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) = error else {
        return unreadable(path, error);
    };
    let (name, limit) = (path.display(), MAX_UNPACKED_BYTES / 1_000_000);
    fault!("pdf.too_large.part", name, limit)
}

fn unreadable(path: &Path, cause: impl MessageArgument) -> Fault {
    fault!("pdf.unreadable", path = path.display(), cause)
}

fn nothing_given(what: Label) -> Fault {
    fault!("pdf.no_pages.nothing_given", what)
}
