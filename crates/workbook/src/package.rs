//! The zip archive, its parts, and the relationships between them.

use std::collections::{BTreeMap, HashSet};
use std::io::{BufWriter, Cursor, Read, Seek, Write};

use tenon_messages::msg;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::{Error, Result, damaged};
use crate::xml::{DECLARATION, Element};

const CONTENT_TYPES: &str = "[Content_Types].xml";
pub const RELATIONSHIPS: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const NO_RELATIONSHIPS: &str =
    r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>"#;
const USUAL_TYPES: &str = concat!(
    r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">"#,
    r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#,
    r#"<Default Extension="xml" ContentType="application/xml"/></Types>"#,
);
const MAX_MEGABYTES: u64 = 1000;
/// For a part that is read as a tree, which takes many times its size in memory.
const MAX_TREE_MEGABYTES: usize = 50;
/// About three times as fast as the default level, for files a tenth larger.
const COMPRESSION_LEVEL: i64 = 2;

type Archive = ZipArchive<Cursor<Vec<u8>>>;

#[derive(Clone)]
pub struct Package {
    original: Archive,
    /// The changed parts, each compressed in an archive of its own. `None` marks a removed part.
    changed: BTreeMap<String, Option<Archive>>,
}

pub struct Relationship {
    pub id: String,
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    /// The part that it leads to.
    pub part: String,
}

impl Package {
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(Error::CompoundFile);
        }
        let original = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut package = Self { original, changed: BTreeMap::new() };
        // The zip library stops at a part that outgrows its stated size.
        let mut size = 0u64;
        for index in 0..package.original.len() {
            size = size.saturating_add(package.original.by_index_raw(index)?.size());
        }
        if size > MAX_MEGABYTES * 1_000_000 {
            let cause = msg!("workbook.unpacks_over_limit", limit = MAX_MEGABYTES);
            return Err(Error::TooLarge(cause));
        }
        Ok(package)
    }

    pub fn empty() -> Result<Self> {
        let mut package =
            Self::open(ZipWriter::new(Cursor::new(Vec::new())).finish()?.into_inner())?;
        package.put(CONTENT_TYPES, &USUAL_TYPES)?;
        Ok(package)
    }

    pub fn comment(&self) -> &[u8] {
        self.original.comment()
    }

    pub fn has(&self, part: &str) -> bool {
        let is_original = || self.original.index_for_name(part).is_some();
        self.changed.get(part).map_or_else(is_original, Option::is_some)
    }

    pub fn parts(&self) -> Vec<String> {
        let original = self.original.file_names().flatten().map(|name| name.into_owned());
        let added = self.changed.keys().filter(|part| self.original.index_for_name(part).is_none());
        original.chain(added.cloned()).filter(|part| self.has(part)).collect()
    }

    pub fn bytes(&mut self, part: &str) -> Result<Vec<u8>> {
        let archive = self.changed.get_mut(part).and_then(Option::as_mut);
        let file = archive.unwrap_or(&mut self.original).by_name(part);
        let mut file = file.map_err(|error| damaged(format!("{part}: {error}")))?;
        let mut bytes = Vec::with_capacity(file.size() as usize);
        file.read_to_end(&mut bytes).map_err(|error| damaged(format!("{part}: {error}")))?;
        Ok(bytes)
    }

    pub fn text(&mut self, part: &str) -> Result<String> {
        let text = String::from_utf8(self.bytes(part)?);
        let mut text = text.map_err(|_| damaged(msg!("workbook.part_not_utf8", part)))?;
        if text.starts_with('\u{FEFF}') {
            text.remove(0);
        }
        Ok(text)
    }

    pub fn tree(&mut self, part: &str) -> Result<Element> {
        parse_tree(&self.text(part)?, part)
    }

    pub fn stream(
        &mut self,
        part: &str,
        content: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_level(Some(COMPRESSION_LEVEL));
        archive.start_file(part, options)?;
        let mut out = BufWriter::with_capacity(1 << 16, &mut archive);
        content(&mut out)?;
        out.flush()?;
        drop(out);
        self.changed.insert(part.to_owned(), Some(ZipArchive::new(archive.finish()?)?));
        Ok(())
    }

    pub fn put(&mut self, part: &str, root: &impl std::fmt::Display) -> Result<()> {
        self.stream(part, |out| Ok(write!(out, "{DECLARATION}{root}")?))
    }

    /// The part is written anew only if `change` changes something.
    pub fn edit(&mut self, part: &str, change: impl FnOnce(&mut Element)) -> Result<()> {
        let before = self.tree(part)?;
        let mut root = before.clone();
        change(&mut root);
        if root == before { Ok(()) } else { self.put(part, &root) }
    }

    /// The relationships of `part` to other parts. Those of the package are under `""`.
    pub fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>> {
        let list = relationships_of(part);
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        let root = self.tree(&list)?;
        let inner = root.children().filter(|item| item.get("TargetMode") != Some("External"));
        let read = |item: &Element| {
            Some(Relationship {
                id: item.get("Id")?.to_owned(),
                kind: item.get("Type")?.rsplit('/').next()?.to_owned(),
                part: self.as_stored(resolve(part, item.get("Target")?)),
            })
        };
        Ok(inner.filter_map(read).collect())
    }

    /// Letter case doesn't count in a part's name.
    fn as_stored(&self, part: String) -> String {
        if self.has(&part) {
            return part;
        }
        self.parts().into_iter().find(|known| known.eq_ignore_ascii_case(&part)).unwrap_or(part)
    }

    /// The parts of one kind that `part` leads to.
    pub fn related(&mut self, part: &str, kind: &str) -> Result<Vec<String>> {
        let found = self.relationships(part)?.into_iter().filter(|found| found.kind == kind);
        Ok(found.map(|found| found.part).filter(|part| self.has(part)).collect())
    }

    pub fn edit_relationships(
        &mut self,
        part: &str,
        change: impl FnOnce(&mut Element),
    ) -> Result<()> {
        let list = relationships_of(part);
        if !self.has(&list) {
            self.put(&list, &NO_RELATIONSHIPS)?;
        }
        self.edit(&list, change)
    }

    /// Adds a relationship of one `kind` for each target, and gives their ids.
    pub fn relate(&mut self, part: &str, kind: &str, targets: &[&str]) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        if targets.is_empty() {
            return Ok(ids);
        }
        self.edit_relationships(part, |root| {
            let taken: HashSet<_> =
                root.children().filter_map(|item| item.get("Id")).map(str::to_owned).collect();
            let free = (1..).map(|number| format!("rId{number}")).filter(|id| !taken.contains(id));
            for (target, id) in targets.iter().zip(free) {
                let item = root.make("Relationship").with("Id", &id);
                let item = item.with("Type", format!("{RELATIONSHIPS}/{kind}"));
                root.push(match kind {
                    "hyperlink" => item.with("Target", target).with("TargetMode", "External"),
                    _ => item.with("Target", relative(part, target)),
                });
                ids.push(id);
            }
        })?;
        Ok(ids)
    }

    /// Removes relationships of `part`, and the parts that nothing else refers to.
    pub fn unrelate(&mut self, part: &str, ids: &HashSet<String>) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let before = self.reachable()?;
        let is_kept = |item: &mut Element| item.get("Id").is_none_or(|id| !ids.contains(id));
        self.edit_relationships(part, |root| root.retain(is_kept))?;
        let after = self.reachable()?;
        let lost: HashSet<&str> = before.difference(&after).map(String::as_str).collect();
        for &part in &lost {
            self.changed.insert(part.to_owned(), None);
            self.changed.insert(relationships_of(part), None);
        }
        let is_lost = |name: &str| lost.contains(name.trim_start_matches('/'));
        self.edit(CONTENT_TYPES, |root| {
            root.retain(|item| !item.get("PartName").is_some_and(is_lost));
        })
    }

    fn reachable(&mut self) -> Result<HashSet<String>> {
        let (mut found, mut waiting) = (HashSet::new(), vec![String::new()]);
        while let Some(part) = waiting.pop() {
            let parts = self.relationships(&part)?.into_iter().map(|found| found.part);
            waiting.extend(parts.filter(|part| found.insert(part.clone())));
        }
        Ok(found)
    }

    pub fn content_type(&mut self, part: &str) -> Result<Option<String>> {
        let (root, name) = (self.tree(CONTENT_TYPES)?, format!("/{part}"));
        let having = |key, value: &str| {
            root.children()
                .find(|item| item.get(key).is_some_and(|it| it.eq_ignore_ascii_case(value)))
        };
        let item =
            having("PartName", &name).or_else(|| having("Extension", part.rsplit('.').next()?));
        Ok(item.and_then(|item| item.get("ContentType")).map(str::to_owned))
    }

    pub fn declare(&mut self, part: &str, content_type: &str) -> Result<()> {
        self.edit(CONTENT_TYPES, |root| {
            let item = root.make("Override").with("PartName", format!("/{part}"));
            root.push(item.with("ContentType", content_type));
        })
    }

    /// A name like that of `part` that no part has had.
    pub fn free_name(&self, part: &str) -> String {
        let (stem, extension) = part.rsplit_once('.').unwrap_or((part, "xml"));
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let numbered = (1..).map(|number| format!("{stem}{number}.{extension}"));
        let mut names = std::iter::once(part.to_owned()).chain(numbered);
        let is_free = |name: &String| !self.has(name) && !self.changed.contains_key(name);
        names.find(is_free).expect("numbers don't run out")
    }

    /// Parts that didn't change are copied without being unpacked.
    pub fn write(&mut self, out: impl Write + Seek, comment: &str) -> Result<()> {
        let mut archive = ZipWriter::new(out);
        archive.set_comment(comment)?;
        for part in self.parts() {
            let source = self.changed.get_mut(&part).and_then(Option::as_mut);
            let source = source.unwrap_or(&mut self.original);
            let index = source.index_for_name(&part).ok_or_else(|| damaged(&part))?;
            archive.raw_copy_file(source.by_index_raw(index)?)?;
        }
        archive.finish()?;
        Ok(())
    }
}

pub fn parse_tree(xml: &str, part: &str) -> Result<Element> {
    if xml.len() > MAX_TREE_MEGABYTES * 1_000_000 {
        let cause = msg!("workbook.part_over_limit", part, limit = MAX_TREE_MEGABYTES);
        return Err(Error::TooLarge(cause));
    }
    Element::parse(xml)
}

/// The folder with its slash, and the file name.
fn split(part: &str) -> (&str, &str) {
    part.split_at(part.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn relationships_of(part: &str) -> String {
    let (folder, name) = split(part);
    format!("{folder}_rels/{name}.rels")
}

pub fn relative(from: &str, to: &str) -> String {
    to.strip_prefix(split(from).0).map_or_else(|| format!("/{to}"), str::to_owned)
}

fn resolve(from: &str, target: &str) -> String {
    let folder = if target.starts_with('/') { "" } else { split(from).0 };
    let mut steps = Vec::new();
    for step in folder.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => steps.truncate(steps.len().saturating_sub(1)),
            step => steps.push(step),
        }
    }
    steps.join("/")
}
