//! Dify's nodes and edges, built from left to right.

use serde_json::{Value as Json, json};
use tenon_workflow::START;

const COLUMN: usize = 300;
const ROW: usize = 140;

/// A node's id, and which of its handles.
pub type Port = (String, String);

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Json>,
    pub edges: Vec<Json>,
    /// The ports that the next node will be connected to.
    pub tails: Vec<Port>,
    /// The iteration that new nodes lie in.
    pub container: Option<String>,
    pub row: usize,
    column: usize,
    lowest_row: usize,
}

/// An iteration that is being filled.
pub struct OpenIteration {
    pub id: String,
    place: usize,
    outside: (Option<String>, usize, usize, usize),
}

impl Graph {
    pub fn start(&mut self, data: Json) {
        self.insert(START.to_owned(), START, START, data);
    }

    /// Returns the new node's id. A step's own id isn't used, since it could be a name that Dify
    /// reserves, such as `env`.
    pub fn add(&mut self, title: &str, kind: &str, data: Json) -> String {
        self.insert(format!("n{}", self.nodes.len()), title, kind, data)
    }

    pub fn open_iteration(&mut self, title: &str, mut data: Json) -> OpenIteration {
        let place = self.nodes.len();
        data["start_node_id"] = format!("n{}", place + 1).into();
        let id = self.add(title, "iteration", data);
        let outside = (self.container.replace(id.clone()), self.column, self.row, self.lowest_row);
        (self.column, self.row, self.lowest_row) = (0, 0, 0);
        self.tails.clear();
        self.add("", "iteration-start", json!({}));
        self.nodes[place + 1]["type"] = "custom-iteration-start".into();
        OpenIteration { id, place, outside }
    }

    pub fn close_iteration(
        &mut self,
        OpenIteration { id, place, outside }: OpenIteration,
        output: Json,
    ) {
        let (columns, rows) = (self.column, self.lowest_row + 2);
        let node = &mut self.nodes[place];
        node["data"]["output_selector"] = output;
        (node["width"], node["height"]) = ((columns * COLUMN).into(), (rows * ROW).into());
        (self.container, self.column, self.row, self.lowest_row) = outside;
        self.column += columns;
        self.lowest_row = self.lowest_row.max(self.row + rows);
        self.tails = vec![(id, "source".to_owned())];
    }

    fn insert(&mut self, id: String, title: &str, kind: &str, mut data: Json) -> String {
        let inside = match &self.container {
            Some(container) => json!({ "isInIteration": true, "iteration_id": container }),
            None => json!({}),
        };
        for (source, handle) in self.tails.drain(..) {
            self.edges.push(json!({
                "id": format!("{source}-{handle}-{id}"),
                "type": "custom",
                "source": source,
                "sourceHandle": handle,
                "target": id,
                "targetHandle": "target",
                "data": inside,
            }));
        }
        (data["type"], data["title"]) = (kind.into(), title.into());
        let position = json!({ "x": 30 + self.column * COLUMN, "y": 70 + self.row * ROW });
        let mut node = json!({ "id": id, "type": "custom", "position": position, "data": data });
        if let Some(container) = &self.container {
            node["parentId"] = json!(container);
            node["data"]["isInIteration"] = true.into();
            node["data"]["iteration_id"] = json!(container);
        }
        self.nodes.push(node);
        self.column += 1;
        self.lowest_row = self.lowest_row.max(self.row);
        self.tails.push((id.clone(), "source".to_owned()));
        id
    }
}
