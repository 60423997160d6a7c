//! Makes a new document of pages from others. Only what those pages use is copied, so nothing of
//! a page that is left out stays behind in the file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use indexmap::IndexSet;
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};
use tenon_engine::{Context, Fault, Pdf};
use tenon_messages::msg;

use super::form::Form;
use super::names::{self, Destinations};
use super::outline::{self, Bookmark};
use super::{array, bind, dictionary_at, inherited, lineage, open, resources, source};

/// The lists that say how a document's layers are shown at first.
const LAYER_SETTINGS: [&str; 5] = ["OFF", "Order", "Locked", "RBGroups", "AS"];

pub struct Source {
    pub document: Document,
    pub path: PathBuf,
    pub pages: Vec<ObjectId>,
    annotations: HashSet<ObjectId>,
    destinations: Destinations,
    bookmarks: Vec<Bookmark>,
}

impl Source {
    pub fn open(pdf: &Pdf) -> Result<Self, Fault> {
        let document = open(pdf)?;
        let pages: Vec<_> = document.page_iter().collect();
        let annotations = pages.iter().flat_map(|&page| annotations(&document, page)).collect();
        let destinations = Destinations::of(&document);
        let bookmarks = outline::read(&document, &destinations);
        Ok(Self {
            document,
            path: source(pdf).to_owned(),
            pages,
            annotations,
            destinations,
            bookmarks,
        })
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.pages.len()).collect()
    }

    pub fn has_attachments(&self) -> bool {
        !names::entries(&self.document, "EmbeddedFiles").is_empty()
    }
}

#[derive(Default)]
pub struct Assembly {
    pub pages: Vec<Object>,
    document: Document,
    tree: ObjectId,
    catalog: Dictionary,
    form: Form,
    bookmarks: Vec<Bookmark>,
    attachments: BTreeMap<Vec<u8>, Object>,
    /// The attachments that programs look for, such as an invoice's XML.
    associated: Vec<Object>,
    layers: Vec<Object>,
    layer_settings: [Vec<Object>; LAYER_SETTINGS.len()],
}

impl Assembly {
    pub fn new() -> Self {
        let mut document = Document::with_version("1.7");
        Self { tree: document.new_object_id(), document, ..Self::default() }
    }

    /// Adds the pages at `places`, which count from 0, and what belongs to no page: attached files,
    /// and bookmarks that lead elsewhere. The title comes from the first source that has one.
    pub fn add(&mut self, source: &Source, places: &[usize]) {
        self.copy(source, places, true);
    }

    /// Adds only the pages, with their own bookmarks and fields.
    pub fn add_pages(&mut self, source: &Source, places: &[usize]) {
        self.copy(source, places, false);
    }

    fn copy(&mut self, source: &Source, places: &[usize], is_whole: bool) {
        let from = &source.document;
        let pages: Vec<_> = places.iter().map(|&place| source.pages[place]).collect();
        let kept: IndexSet<_> = pages.iter().flat_map(|&page| annotations(from, page)).collect();
        let new_pages: Vec<_> = pages.iter().map(|_| self.document.new_object_id()).collect();
        let mut copier = Copier {
            source,
            kept_annotations: &kept,
            target: &mut self.document,
            // Links to a page that is there twice lead to the first.
            new_ids: pages.iter().copied().zip(new_pages.iter().copied()).rev().collect(),
            waiting: Vec::new(),
        };
        for (&page, &id) in pages.iter().zip(&new_pages) {
            let mut copy = copier.dictionary(&standalone(from, page));
            copy.set("Parent", self.tree);
            copier.target.set_object(id, copy);
            self.pages.push(id.into());
        }
        let mut info = copier.target.trailer.clone();
        copier.adopt(&from.trailer, &["Info"], &mut info);
        copier.target.trailer = info;
        self.bookmarks.extend(copier.bookmarks(&source.bookmarks, is_whole));
        let mut form = Dictionary::new();
        if let Ok(catalog) = from.catalog() {
            copier.adopt(catalog, &["OutputIntents", "Lang", "PageMode"], &mut self.catalog);
            if let Some(own) = dictionary_at(from, catalog, "AcroForm") {
                copier.adopt(own, &["DA", "Q", "NeedAppearances"], &mut form);
                let fonts =
                    dictionary_at(from, own, "DR").and_then(|it| dictionary_at(from, it, "Font"));
                form.set("Font", fonts.map(|fonts| copier.dictionary(fonts)).unwrap_or_default());
            }
            if let Some(layers) = dictionary_at(from, catalog, "OCProperties") {
                self.layers.extend(copier.items(layers, "OCGs"));
                let usual = dictionary_at(from, layers, "D");
                for (key, list) in LAYER_SETTINGS.iter().zip(&mut self.layer_settings) {
                    list.extend(usual.into_iter().flat_map(|usual| copier.items(usual, key)));
                }
            }
            if is_whole {
                self.associated.extend(copier.items(catalog, "AF"));
                for (name, file) in names::entries(from, "EmbeddedFiles") {
                    // Viewers show the name in the file's own entry, so any free key will do.
                    let mut key = name.to_vec();
                    while self.attachments.contains_key(&key) {
                        key.extend(format!("{:06}", self.attachments.len()).bytes());
                    }
                    self.attachments.insert(key, copier.object(file));
                }
            }
        }
        let fields: IndexSet<_> = kept.iter().filter_map(|&id| form_field(from, id)).collect();
        let fields = fields.into_iter().map(|field| copier.reference(field)).collect();
        copier.finish();
        self.form.add(&mut self.document, fields, &form);
    }

    /// Tells what had to change for the sources to fit together.
    pub fn note(&self, context: &Context) {
        if self.form.has_renamed() {
            context.note("pdf.fields_renamed", msg!("pdf.fields_renamed"));
        }
    }

    pub fn into_document(mut self) -> Document {
        self.form.write(&mut self.document, &mut self.catalog);
        outline::write(&mut self.document, &mut self.catalog, self.bookmarks);
        if !self.attachments.is_empty() {
            let pairs = self
                .attachments
                .into_iter()
                .flat_map(|(key, file)| [Object::string_literal(key), file]);
            let files = dictionary! { "Names" => pairs.collect::<Vec<_>>() };
            self.catalog.set("Names", dictionary! { "EmbeddedFiles" => files });
        }
        if !self.associated.is_empty() {
            self.catalog.set("AF", self.associated);
        }
        if !self.layers.is_empty() {
            let lists = LAYER_SETTINGS.into_iter().zip(self.layer_settings.map(Object::Array));
            let layers = dictionary! { "OCGs" => self.layers, "D" => Dictionary::from_iter(lists) };
            self.catalog.set("OCProperties", layers);
        }
        bind(&mut self.document, self.tree, self.pages, self.catalog);
        self.document
    }
}

/// A page with all that it inherits, and without its ties to the other pages.
fn standalone(document: &Document, id: ObjectId) -> Dictionary {
    let mut page = document.get_dictionary(id).cloned().unwrap_or_default();
    for key in ["Resources", "MediaBox", "CropBox", "Rotate"] {
        if let Some(value) = inherited(document, id, key) {
            page.set(key, value.clone());
        }
    }
    page.remove(b"Parent");
    page.remove(b"B");
    let contents = document.get_page_contents(id);
    let streams = contents.iter().filter_map(|&id| document.get_object(id).ok()?.as_stream().ok());
    resources::drop_unused(document, &mut page, &streams.collect::<Vec<_>>());
    page
}

fn annotations(document: &Document, page: ObjectId) -> impl Iterator<Item = ObjectId> {
    let list = document.get_dictionary(page).and_then(|page| page.get_deref(b"Annots", document));
    list.and_then(Object::as_array).into_iter().flatten().filter_map(|id| id.as_reference().ok())
}

/// The topmost field that an annotation shows, if it is part of a form.
fn form_field(document: &Document, annotation: ObjectId) -> Option<ObjectId> {
    let kind = document.get_dictionary(annotation).ok()?.get(b"Subtype").ok()?.as_name().ok()?;
    lineage(document, annotation).last().filter(|_| kind == b"Widget").map(|(id, _)| id)
}

struct Copier<'a> {
    source: &'a Source,
    kept_annotations: &'a IndexSet<ObjectId>,
    target: &'a mut Document,
    new_ids: HashMap<ObjectId, ObjectId>,
    /// Objects that have a new id, and are yet to be copied.
    waiting: Vec<(ObjectId, &'a Object)>,
}

impl Copier<'_> {
    /// Copies those of `keys` that `into` lacks.
    fn adopt(&mut self, from: &Dictionary, keys: &[&str], into: &mut Dictionary) {
        for key in keys {
            if let (Ok(value), false) = (from.get(key.as_bytes()), into.has(key.as_bytes())) {
                into.set(*key, self.object(value));
            }
        }
    }

    fn items(&mut self, owner: &Dictionary, key: &str) -> Vec<Object> {
        let source = self.source;
        array(&source.document, owner, key).iter().map(|item| self.object(item)).collect()
    }

    /// Those that lead to a page that is copied, with those above them.
    fn bookmarks(&mut self, all: &[Bookmark], keeps_pageless: bool) -> Vec<Bookmark> {
        let mut kept = Vec::new();
        for bookmark in all {
            let children = self.bookmarks(&bookmark.children, keeps_pageless);
            let page = bookmark.page.and_then(|page| self.new_ids.get(&page).copied());
            let is_pageless = bookmark.page.is_none() && bookmark.children.is_empty();
            if page.is_some() || !children.is_empty() || (is_pageless && keeps_pageless) {
                let mut entries = self.dictionary(&bookmark.entries);
                if page.is_none() {
                    entries.remove(b"Dest");
                }
                kept.push(Bookmark { entries, page, is_open: bookmark.is_open, children });
            }
        }
        kept
    }

    fn finish(mut self) {
        while let Some((id, object)) = self.waiting.pop() {
            let copy = self.object(object);
            self.target.set_object(id, copy);
        }
    }

    fn object(&mut self, object: &Object) -> Object {
        match object {
            Object::Reference(id) => self.reference(*id),
            Object::Array(items) => Object::Array(items.iter().map(|i| self.object(i)).collect()),
            Object::Dictionary(entries) => self.dictionary(entries).into(),
            Object::Stream(stream) => {
                let mut entries = stream.dict.clone();
                entries.remove(b"Length");
                resources::drop_unused(&self.source.document, &mut entries, &[stream]);
                Stream::new(self.dictionary(&entries), stream.content.clone()).into()
            }
            plain => plain.clone(),
        }
    }

    fn dictionary(&mut self, entries: &Dictionary) -> Dictionary {
        let mut copy = Dictionary::new();
        for (key, value) in entries {
            // Two documents may use one name for a place, so links spell their targets out.
            let is_target = key == b"Dest" || (key == b"D" && names::is_jump(entries));
            let Source { destinations, document, .. } = self.source;
            let place = is_target.then(|| destinations.resolve(document, value)).flatten();
            let mut value = self.object(place.map(Object::Array).as_ref().unwrap_or(value));
            if let (b"Kids", Object::Array(kids)) = (&key[..], &mut value) {
                kids.retain(|kid| !kid.is_null());
            }
            copy.set(key.clone(), value);
        }
        copy
    }

    /// A link or a form may lead to a page that is left out. Such a reference becomes null.
    fn reference(&mut self, id: ObjectId) -> Object {
        if let Some(&new) = self.new_ids.get(&id) {
            return new.into();
        }
        let Ok(object) = self.source.document.get_object(id) else { return Object::Null };
        if matches!(object.type_name(), Ok(b"Page" | b"Pages" | b"Catalog"))
            || (self.source.annotations.contains(&id) && !self.kept_annotations.contains(&id))
        {
            return Object::Null;
        }
        let new = self.target.new_object_id();
        self.new_ids.insert(id, new);
        self.waiting.push((new, object));
        new.into()
    }
}
