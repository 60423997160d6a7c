//! A document's bookmarks.

use std::collections::HashSet;

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};

use super::dictionary_at;
use super::names::{Destinations, is_jump};

/// Far more than viewers show, and few enough for recursion.
const MAX_DEPTH: usize = 100;

pub struct Bookmark {
    /// Its title, its look and its target, without its ties to other bookmarks.
    pub entries: Dictionary,
    /// `None` for one that leads to no page, such as a web link.
    pub page: Option<ObjectId>,
    pub is_open: bool,
    pub children: Vec<Bookmark>,
}

pub fn read(document: &Document, destinations: &Destinations) -> Vec<Bookmark> {
    let root = document.catalog().ok().and_then(|it| dictionary_at(document, it, "Outlines"));
    let mut reader = Reader { document, destinations, seen: HashSet::new() };
    root.map(|root| reader.children(root, 0)).unwrap_or_default()
}

struct Reader<'d> {
    document: &'d Document,
    destinations: &'d Destinations,
    /// A damaged file may lead in a circle.
    seen: HashSet<ObjectId>,
}

impl Reader<'_> {
    fn children(&mut self, parent: &Dictionary, depth: usize) -> Vec<Bookmark> {
        let (document, mut bookmarks) = (self.document, Vec::new());
        let mut next = parent.get(b"First");
        while let Ok(id) = next.and_then(Object::as_reference)
            && depth < MAX_DEPTH
            && self.seen.insert(id)
            && let Ok(item) = document.get_dictionary(id)
        {
            let jump = dictionary_at(document, item, "A").filter(|action| is_jump(action));
            let target = item.get(b"Dest").ok().or_else(|| jump?.get(b"D").ok());
            let place = target.and_then(|target| self.destinations.resolve(document, target));
            let mut entries = Dictionary::new();
            for key in
                ["Title", "C", "F", "A"].into_iter().filter(|&it| it != "A" || jump.is_none())
            {
                if let Ok(value) = item.get(key.as_bytes()) {
                    entries.set(key, value.clone());
                }
            }
            let page = place.as_ref().and_then(|place| place.first()?.as_reference().ok());
            if let Some(place) = place {
                entries.set("Dest", place);
            }
            let is_open = item.get(b"Count").and_then(Object::as_i64).is_ok_and(|count| count > 0);
            bookmarks.push(Bookmark {
                entries,
                page,
                is_open,
                children: self.children(item, depth + 1),
            });
            next = item.get(b"Next");
        }
        bookmarks
    }
}

/// Gives the document of `catalog` these bookmarks.
pub fn write(document: &mut Document, catalog: &mut Dictionary, bookmarks: Vec<Bookmark>) {
    if !bookmarks.is_empty() {
        let (id, entries) = (document.new_object_id(), dictionary! { "Type" => "Outlines" });
        write_item(
            document,
            id,
            Bookmark { entries, page: None, is_open: true, children: bookmarks },
        );
        catalog.set("Outlines", id);
    }
}

/// Returns how many bookmarks show under it.
fn write_item(document: &mut Document, id: ObjectId, bookmark: Bookmark) -> i64 {
    let Bookmark { mut entries, is_open, children, .. } = bookmark;
    let ids: Vec<_> = children.iter().map(|_| document.new_object_id()).collect();
    let mut count = 0;
    for (place, mut child) in children.into_iter().enumerate() {
        child.entries.set("Parent", id);
        for (key, neighbor) in [("Prev", ids[..place].last()), ("Next", ids.get(place + 1))] {
            if let Some(&neighbor) = neighbor {
                child.entries.set(key, neighbor);
            }
        }
        count += 1 + write_item(document, ids[place], child);
    }
    if let (Some(&first), Some(&last)) = (ids.first(), ids.last()) {
        entries.set("First", first);
        entries.set("Last", last);
        entries.set("Count", if is_open { count } else { -count });
    }
    document.set_object(id, entries);
    if is_open { count } else { 0 }
}
