//! Draws on top of a page, and leaves what it has as it is.

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};

use super::{corners, inherited, lineage, rotation};

/// A page as a viewer shows it. Lengths are in points, from the bottom left.
pub struct View {
    pub width: f32,
    pub height: f32,
    /// From the view to the page's own coordinates.
    matrix: [f32; 6],
}

impl View {
    /// The page's own coordinates, as far as they can reach.
    pub const UNTURNED: Self =
        Self { width: 14_400.0, height: 14_400.0, matrix: [1.0, 0.0, 0.0, 1.0, 0.0, 0.0] };

    /// `turn` is in degrees clockwise, on top of the page's own rotation.
    pub fn of(document: &Document, page: ObjectId, turn: i64) -> Self {
        let area = |key| corners(document, inherited(document, page, key)?);
        let paper = area("MediaBox").unwrap_or([0.0, 0.0, 612.0, 792.0]);
        let crop = area("CropBox").unwrap_or(paper);
        let (left, bottom) = (crop[0].max(paper[0]), crop[1].max(paper[1]));
        let (right, top) = (crop[2].min(paper[2]), crop[3].min(paper[3]));
        let (across, down) = ((right - left).max(1.0), (top - bottom).max(1.0));
        let (width, height, matrix) = match (rotation(document, page) + turn) % 360 {
            90 => (down, across, [0.0, 1.0, -1.0, 0.0, right, bottom]),
            180 => (across, down, [-1.0, 0.0, 0.0, -1.0, right, top]),
            270 => (down, across, [0.0, -1.0, 1.0, 0.0, left, top]),
            _ => (across, down, [1.0, 0.0, 0.0, 1.0, left, bottom]),
        };
        Self { width, height, matrix }
    }
}

/// `drawing` is in the coordinates of `view`, and uses only `resources`.
pub fn add(
    document: &mut Document,
    page: ObjectId,
    view: &View,
    drawing: String,
    resources: Dictionary,
) {
    let entries = dictionary! {
        "Type" => "XObject",
        "Subtype" => "Form",
        "BBox" => [0.0, 0.0, view.width, view.height].map(Object::from).to_vec(),
        "Matrix" => view.matrix.map(Object::from).to_vec(),
        "Resources" => resources,
    };
    let layer = document.add_object(packed(entries, drawing.into_bytes()));
    let owner =
        lineage(document, page).find(|(_, node)| node.has(b"Resources")).map_or(page, |(id, _)| id);
    let resources = indirect(document, owner, "Resources");
    let layers = indirect(document, resources, "XObject");
    let Ok(layers) = document.get_dictionary_mut(layers) else { return };
    let mut name = format!("Layer{}", layer.0);
    while layers.has(name.as_bytes()) {
        name.push('x');
    }
    layers.set(name.as_str(), layer);

    // The page's own drawing may leave the colour or the coordinates changed.
    let [before, after] = ["q\n".to_owned(), format!("\nQ /{name} Do\n")]
        .map(|text| document.add_object(Stream::new(Dictionary::new(), text.into_bytes())));
    let contents = [vec![before], document.get_page_contents(page), vec![after]].concat();
    if let Ok(page) = document.get_dictionary_mut(page) {
        page.set("Contents", contents.into_iter().map(Object::from).collect::<Vec<_>>());
    }
}

pub fn packed(entries: Dictionary, content: Vec<u8>) -> Stream {
    let mut stream = Stream::new(entries, content);
    // It stays as it is if that fails.
    stream.compress().ok();
    stream
}

/// The dictionary under `key`, as an object of its own that can be changed in place.
fn indirect(document: &mut Document, owner: ObjectId, key: &str) -> ObjectId {
    let entries = match document.get_dictionary(owner).and_then(|owner| owner.get(key.as_bytes())) {
        Ok(&Object::Reference(id)) if document.get_dictionary(id).is_ok() => return id,
        Ok(Object::Dictionary(entries)) => entries.clone(),
        _ => Dictionary::new(),
    };
    let id = document.add_object(entries);
    if let Ok(owner) = document.get_dictionary_mut(owner) {
        owner.set(key, id);
    }
    id
}
