//! A few nodes made for testing the engine, and plans run on them in a temporary folder.

use std::fs;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Map, Value as Json, json};
use tempfile::TempDir;
use tenon_engine::*;
use tenon_workflow::{Canvas, Label, Plan, Workflow, enrich};
use tokio_util::sync::CancellationToken;

fields! {
    pub struct Given { value: Value => ("Value", "值") }
    pub struct Echo { value: Value => ("Value", "值") }
    pub struct Fail { when: bool => ("When", "当") }
    pub struct Panic { why: String => ("Why", "因") }
    pub struct Nap { milliseconds: u64 => ("Time", "时") }
    pub struct Work { milliseconds: u64 => ("Time", "时") }
    pub struct Load { path: SourceFile => ("Path", "路径") }
    pub struct Call { workflow: String => ("Workflow", "流"), n: f64 => ("N", "数") }
    pub struct Store {
        text: String => ("Text", "文本"),
        path: TargetFile => ("Path", "路径"),
        clash: Clash => ("Clash", "冲突").default("replace"),
    }
}

macro_rules! node {
    ($name:ident, $id:literal, |$this:ident, $context:ident| $body:expr) => {
        impl Node for $name {
            type Output = Given;

            fn about() -> About {
                About::new($id, $id, $id)
            }

            fn run(self, $context: &Context) -> Result<Given, Fault> {
                let $this = self;
                $body.map(|value| Given { value })
            }
        }
    };
}

node!(Echo, "test.echo", |this, _context| Ok(this.value));
node!(Fail, "test.fail", |this, _context| match this.when {
    true => Err(Fault::new("test.failed", Label::verbatim("it failed"), Label::verbatim("Don't."))),
    false => Ok(Value::Null),
});
node!(Panic, "test.panic", |this, _context| Err::<Value, _>(())
    .map_err(|()| panic!("{}", this.why)));
node!(Nap, "test.nap", |this, context| {
    context.wait(Duration::from_millis(this.milliseconds)).map(|()| Value::Null)
});
// Stands for computing: it takes time and has no effect. Gives the thread that it ran on.
node!(Work, "test.work", |this, _context| {
    std::thread::sleep(Duration::from_millis(this.milliseconds));
    Ok(Value::Text(format!("{:?}", std::thread::current().id()).into()))
});
node!(Load, "test.load", |this, context| context.files.open(&this.path).map(|mut file| {
    let mut text = String::new();
    file.read_to_string(&mut text).unwrap();
    Value::Text(text.into())
}));
node!(Store, "test.store", |this, context| {
    let content = |out: &mut dyn Write| out.write_all(this.text.as_bytes()).unwrap();
    let written = context.files.write(&this.path, this.clash, |out| {
        content(out);
        Ok(())
    });
    written.map(Value::Path)
});
node!(Call, "test.call", |this, context| {
    let inputs = json!({ "n": this.n });
    context
        .call(&this.workflow, inputs.as_object().unwrap())
        .map(|outputs| outputs["value"].clone())
});

pub fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add::<Echo>();
    registry.add::<Fail>();
    registry.add::<Panic>();
    registry.add::<Nap>();
    registry.add::<Work>();
    registry.add::<Load>();
    registry.add::<Store>();
    registry.add::<Call>();
    registry
}

/// The plan as a workflow, by way of its canvas file.
pub fn compile(plan: Json) -> Workflow {
    let plan: Plan = serde_json::from_value(plan).unwrap();
    let workflow = enrich(&plan, &registry()).unwrap_or_else(|problems| panic!("{problems}"));
    let canvas = Canvas { workflow, history: None };
    assert_eq!(
        Canvas::read(canvas.write(&registry()).as_bytes(), &registry()).as_ref(),
        Ok(&canvas)
    );
    canvas.workflow
}

/// Has two workflows: `double`, and `endless`, which calls itself.
struct Library;

#[async_trait]
impl Host for Library {
    async fn workflow(&self, name: &str) -> Result<Workflow, Fault> {
        let step = match name {
            "double" => echo("a", "start.n * 2"),
            _ => node("a", "call", json!({ "workflow": name, "n": 1 })),
        };
        let inputs = json!({ "properties": { "n": { "type": "number" } } });
        Ok(compile(json!({ "name": name, "inputs": inputs, "steps": [step] })))
    }
}

pub struct TestEnv {
    pub folder: TempDir,
    pub cancel: CancellationToken,
    pub progress: Mutex<Vec<Progress>>,
    /// The run is cancelled when this step begins.
    pub cancel_at: Option<&'static str>,
}

impl TestEnv {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self {
            folder,
            cancel: CancellationToken::new(),
            progress: Mutex::default(),
            cancel_at: None,
        }
    }

    pub fn run(&self, steps: Json) -> RunReport {
        self.run_on(Files::new(self.folder.path()), steps)
    }

    pub fn run_on(&self, files: Files, steps: Json) -> RunReport {
        let workflow = compile(json!({ "name": "test", "steps": steps }));
        let inputs = Inputs::check(&workflow.inputs, &Map::new()).unwrap();
        let mut grant = Grant::derive(
            &workflow,
            &inputs,
            self.folder.path(),
            &registry(),
            &CalledWorkflows::new(),
        );
        grant.workflows.extend(["double", "endless"].map(String::from));
        grant.write.insert(GrantedFolder {
            folder: self.folder.path().canonicalize().unwrap(),
            with_subfolders: true,
        });
        let effects = Effects::new(files, Arc::new(Library), grant);
        run(&workflow, &registry(), inputs, effects, &self.cancel, &|progress| {
            if self.cancel_at == Some(&progress.step) {
                self.cancel.cancel();
            }
            self.progress.lock().unwrap().push(progress);
        })
    }

    /// The value of `expression` after `steps`.
    pub fn value(&self, mut steps: Json, expression: &str) -> Json {
        steps.as_array_mut().unwrap().push(echo("last", expression));
        let report = self.run(steps);
        assert_eq!(report.failure, None);
        let last = report.outputs.iter().rfind(|(name, _)| name.starts_with("value"));
        last.unwrap().1.clone()
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub fn formula(source: &str) -> Json {
    json!({ "expression": source })
}

pub fn node(id: &str, verb: &str, arguments: Json) -> Json {
    json!({ "kind": "node", "id": id, "node": format!("test.{verb}"), "arguments": arguments })
}

pub fn echo(id: &str, expression: &str) -> Json {
    node(id, "echo", json!({ "value": formula(expression) }))
}

pub fn fail(id: &str, when: &str) -> Json {
    node(id, "fail", json!({ "when": formula(when) }))
}

pub fn store(id: &str, path: &str, text: &str) -> Json {
    node(id, "store", json!({ "path": { "template": path }, "text": { "template": text } }))
}

/// A wait that only a cancellation or a timeout ends.
pub fn hang(id: &str) -> Json {
    node(id, "nap", json!({ "milliseconds": 3_600_000 }))
}

pub fn each(id: &str, over: &str, body: Json) -> Json {
    json!({ "kind": "for_each", "id": id, "over": formula(over), "body": body })
}

pub fn with(mut step: Json, key: &str, value: Json) -> Json {
    step[key] = value;
    step
}

pub fn passes(report: &RunReport, step: &str) -> u32 {
    report.steps.iter().find(|record| record.step == step).map_or(0, |record| record.passes)
}

pub fn code(report: &RunReport) -> &str {
    &report.failure.as_ref().unwrap().fault.code
}
