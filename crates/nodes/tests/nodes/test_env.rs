//! A temporary folder in which nodes run the way they do for a user: enriched, then by the engine.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use serde_json::{Map, Value as Json, json};
use tempfile::TempDir;
use tenon_engine::{Effects, Fault, Files, Grant, Inputs, RunReport};
use tenon_workflow::{Plan, enrich};
use tokio_util::sync::CancellationToken;

use crate::world::World;

pub struct TestEnv(TempDir, World);

impl TestEnv {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap(), World::default())
    }

    pub fn within(self, world: World) -> Self {
        Self(self.0, world)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Adds a picture in the format that its name says.
    pub fn with_image(self, name: &str, pixels: impl Into<DynamicImage>) -> Self {
        self.with(name, encoded(pixels, ImageFormat::from_path(name).unwrap()))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> DynamicImage {
        image::open(self.path(name)).unwrap()
    }

    /// Runs nodes one after another, and returns the summary of the last one's outputs.
    pub fn chain(&self, nodes: &[(&str, Json)]) -> Result<Json, Fault> {
        let steps = nodes.iter().enumerate().map(|(place, (node, arguments))| {
            let arguments = self.1.localize(node, arguments.clone());
            json!({ "kind": "node", "id": format!("s{place}"), "node": node, "arguments": arguments })
        });
        self.steps(steps.collect(), &format!("s{}", nodes.len() - 1))
    }

    pub fn run(&self, node: &str, arguments: Json) -> Result<Json, Fault> {
        self.chain(&[(node, arguments)])
    }

    /// Runs the steps of a plan, and returns the summary of the outputs of the step `shown`.
    pub fn steps(&self, steps: Json, shown: &str) -> Result<Json, Fault> {
        let report = self.report(steps);
        match report.failure {
            Some(failure) => Err(failure.fault),
            None => Ok(json!(
                report.steps.iter().find(|record| record.step == shown).unwrap().history[0].outputs
            )),
        }
    }

    /// The English notes of nodes that run one after another.
    pub fn notes_of(&self, nodes: &[(&str, Json)]) -> Vec<String> {
        let step = |(place, (node, arguments)): (usize, &(&str, Json))| json!({ "kind": "node", "id": format!("s{place}"), "node": node, "arguments": arguments });
        let report = self.report(nodes.iter().enumerate().map(step).collect());
        assert_eq!(report.failure, None);
        report.notes.into_iter().map(|note| note.message.en).collect()
    }

    fn report(&self, steps: Json) -> RunReport {
        let plan: Plan = serde_json::from_value(json!({ "name": "test", "steps": steps })).unwrap();
        let registry = tenon_nodes::registry();
        let workflow = enrich(&plan, &registry).unwrap();
        let inputs = Inputs::check(&workflow.inputs, &Map::new()).unwrap();
        let mut grant =
            Grant::derive(&workflow, &inputs, self.0.path(), &registry, &self.1.called());
        // So that a test can reach no other server, whatever its nodes are given.
        grant.hosts = self.1.sites.iter().map(|site| format!("127.0.0.1:{}", site.port)).collect();
        grant.any_host = false;
        grant.mail_servers.retain(|server| server == "127.0.0.1");
        let effects = Effects::new(Files::new(self.0.path()), Arc::new(self.1.clone()), grant);
        tenon_engine::run(&workflow, &registry, inputs, effects, &CancellationToken::new(), &|_| {})
    }
}

/// The outputs of a node that needs no file.
pub fn run(node: &str, arguments: Json) -> Json {
    TestEnv::new().run(node, arguments).unwrap()
}

/// The code with which such a node fails.
pub fn refusal(node: &str, arguments: Json) -> String {
    TestEnv::new().run(node, arguments).unwrap_err().code
}

/// Smooth shades with some grain, which compress about as a photograph does.
pub fn photo(width: u32, height: u32) -> RgbImage {
    let mut state = 1u32;
    RgbImage::from_fn(width, height, |x, y| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let grain = state >> 28;
        Rgb([x * 200 / width, y * 200 / height, 120].map(|shade| (shade + grain) as u8))
    })
}

pub fn encoded(pixels: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}
