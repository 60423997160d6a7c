//! n8n's nodes and connections, built from left to right.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value as Json, json};

const COLUMN: usize = 220;
const ROW: usize = 180;

/// A node's name, and which of its outputs.
pub type Port = (String, usize);

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Json>,
    pub connections: IndexMap<String, Outputs>,
    /// The ports that the next node will be connected to.
    pub tails: Vec<Port>,
    pub column: usize,
    pub row: usize,
}

#[derive(Default, Serialize)]
pub struct Outputs {
    main: Vec<Vec<Json>>,
}

impl Graph {
    pub fn add(&mut self, name: &str, kind: &str, version: f64, parameters: Json) -> &mut Json {
        self.lead_to(name);
        self.tails.push((name.to_owned(), 0));
        let position = [self.column * COLUMN, self.row * ROW];
        self.column += 1;
        self.place(name, kind, version, json!(position), parameters)
    }

    /// A Switch node, whose item leaves by the output that the expression `which` gives.
    pub fn switch(&mut self, name: &str, outputs: usize, which: &str) {
        let output = format!("={{{{ {which} }}}}");
        let parameters =
            json!({ "mode": "expression", "numberOutputs": outputs, "output": output });
        self.add(name, "switch", 3.2, parameters);
    }

    pub fn lead_to(&mut self, name: &str) {
        for (source, port) in self.tails.drain(..) {
            let ports = &mut self.connections.entry(source).or_default().main;
            ports.resize(ports.len().max(port + 1), Vec::new());
            ports[port].push(json!({ "node": name, "type": "main", "index": 0 }));
        }
    }

    /// Goes on from one output of an earlier node.
    pub fn resume(&mut self, name: &str, port: usize) {
        self.tails = vec![(name.to_owned(), port)];
    }

    pub fn last(&self) -> &str {
        self.nodes.last().and_then(|node| node["name"].as_str()).expect("a node has been added")
    }

    pub fn sticky_note(&mut self, text: &str) {
        let content = format!("## Exported from Tenon\n\n{text}");
        let parameters = json!({ "content": content, "width": 900, "height": 380 });
        self.place("Read me", "stickyNote", 1.0, json!([0, -440]), parameters);
    }

    fn place(&mut self, name: &str, kind: &str, version: f64, at: Json, with: Json) -> &mut Json {
        let version = if version.fract() == 0.0 { json!(version as u32) } else { json!(version) };
        let place = self.nodes.len();
        self.nodes.push(json!({
            "id": format!("node-{place}"),
            "name": name,
            "type": format!("n8n-nodes-base.{kind}"),
            "typeVersion": version,
            "position": at,
            "parameters": with,
        }));
        &mut self.nodes[place]
    }
}
