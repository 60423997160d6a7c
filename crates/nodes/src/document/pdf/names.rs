//! What a document keeps by name: the targets of its links, and its attached files.

use std::collections::{HashMap, HashSet};

use lopdf::{Dictionary, Document, Object};

use super::{array, dictionary_at};

/// The entries of one of the catalog's name trees, such as `EmbeddedFiles`.
pub fn entries<'d>(document: &'d Document, tree: &str) -> Vec<(&'d [u8], &'d Object)> {
    let names =
        document.catalog().ok().and_then(|catalog| dictionary_at(document, catalog, "Names"));
    let mut pending = Vec::from_iter(names.and_then(|names| dictionary_at(document, names, tree)));
    // A damaged file may lead in a circle.
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    while let Some(node) = pending.pop() {
        for [name, value] in array(document, node, "Names").as_chunks::<2>().0 {
            let name = document.dereference(name).and_then(|(_, name)| name.as_str());
            found.extend(name.map(|name| (name, value)));
        }
        let kids =
            array(document, node, "Kids").iter().rev().filter_map(|kid| kid.as_reference().ok());
        pending.extend(
            kids.filter(|&id| seen.insert(id)).filter_map(|id| document.get_dictionary(id).ok()),
        );
    }
    found
}

/// Named places, each as the page and the view that it stands for.
pub struct Destinations(HashMap<Vec<u8>, Vec<Object>>);

impl Destinations {
    pub fn of(document: &Document) -> Self {
        let old =
            document.catalog().ok().and_then(|catalog| dictionary_at(document, catalog, "Dests"));
        let old =
            old.into_iter().flat_map(Dictionary::iter).map(|(name, place)| (&name[..], place));
        let place = |(name, place): (&[u8], &Object)| {
            let place = match document.dereference(place).ok()?.1 {
                Object::Dictionary(wrapper) => array(document, wrapper, "D"),
                place => &place.as_array().ok()?[..],
            };
            Some((name.to_vec(), place.to_vec()))
        };
        Self(old.chain(entries(document, "Dests")).filter_map(place).collect())
    }

    /// The page and the view that a link's target means, whether it names them or spells them out.
    pub fn resolve(&self, document: &Document, target: &Object) -> Option<Vec<Object>> {
        match document.dereference(target).ok()?.1 {
            Object::Name(name) | Object::String(name, _) => self.0.get(name).cloned(),
            Object::Array(place) => Some(place.clone()),
            _ => None,
        }
    }
}

/// Whether it is the action of a link within the document.
pub fn is_jump(action: &Dictionary) -> bool {
    matches!(action.get(b"S").and_then(Object::as_name), Ok(b"GoTo"))
}
