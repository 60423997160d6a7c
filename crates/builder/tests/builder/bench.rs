//! The real lead, SubAgents, nodes and endpoint client, against a scripted server.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::{Activity, Trace};
use tenon_builder::*;
use tenon_llm::{Endpoint, EndpointConfig, Model, Provider, Tier};
use tenon_scripted::{Answer, Scripted};
use tenon_workflow::{Catalog, Param, StepKind, Workflow, closest};

pub const REQUEST: &str = "帮我创建一个工作流，读取图片并裁剪。";

static SEARCH: LazyLock<NodeSearch> = LazyLock::new(|| NodeSearch::new(&tenon_nodes::registry()));

/// Files that exist by name alone. A table has the columns `city` and `price`.
pub struct Names(pub Vec<&'static str>);

impl Workspace for Names {
    fn names(&self) -> Vec<String> {
        let is_nested = |name: &&&str| name.contains(['/', '\\']);
        self.0.iter().filter(|name| !is_nested(name)).map(|name| name.to_string()).collect()
    }

    fn look(&self, path: &str) -> Sighting {
        let (exists, is_table) = (self.0.contains(&path), path.ends_with(".csv"));
        let is_folder = exists && !path.contains('.');
        let is_image = is_folder || path.ends_with(".png");
        let column = |name: &str, value: &str| ColumnSample {
            name: name.into(),
            kind: if value.parse::<f64>().is_ok() { ColumnKind::Number } else { ColumnKind::Text },
            values: vec![value.into()],
        };
        let columns = if exists && is_table {
            vec![column("city", "Oslo"), column("price", "3")]
        } else {
            vec![]
        };
        let family = [(is_table, "table"), (is_image, "image")].into_iter().find(|it| it.0);
        let family = family.map(|it| it.1.to_owned());
        let nearest = closest(path, self.0.clone()).filter(|_| !exists).map(str::to_owned);
        Sighting { exists, is_folder, family, columns, nearest, ..Sighting::default() }
    }
}

#[derive(Default)]
pub struct Saved(pub Mutex<Json>);

#[async_trait]
impl Keeper for Saved {
    async fn keep(
        &self,
        session: &Session,
    ) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        *self.0.lock().unwrap() = json!(session);
        Ok(())
    }
}

/// How the next previews end. After those, each passes.
#[derive(Default)]
pub struct Previews(pub Mutex<VecDeque<Option<Preview>>>);

#[async_trait]
impl Previewer for Previews {
    async fn preview(&self, _: Workflow) -> Option<Preview> {
        self.0.lock().unwrap().pop_front().unwrap_or(Some(Preview::default()))
    }
}

#[derive(Default)]
pub struct Remembered(pub Mutex<Vec<Fact>>);

#[async_trait]
impl Memory for Remembered {
    fn facts(&self) -> Vec<Fact> {
        self.0.lock().unwrap().clone()
    }

    async fn remember(&self, fact: &Fact) -> Result<(), BuildError> {
        self.0.lock().unwrap().insert(0, fact.clone());
        Ok(())
    }
}

/// Any code returns its input.
struct Echo;

#[async_trait]
impl coding::Sandbox for Echo {
    async fn run(&self, _: &str, input: &Json) -> Result<Json, String> {
        Ok(input.clone())
    }
}

pub struct Desk {
    pub server: Arc<Scripted>,
    pub session: Session,
    pub subagents: SubAgents,
    pub models: Models,
    pub files: Names,
    pub saved: Saved,
    pub previews: Previews,
    pub memory: Remembered,
    pub activity: Arc<Mutex<Vec<Activity>>>,
    pub catalog: Box<dyn Catalog>,
}

pub fn model(server: &Scripted, name: &str, tier: Tier) -> Arc<dyn Model> {
    let config = EndpointConfig {
        provider: Provider::Custom,
        base_url: server.base_url(),
        model: name.into(),
        api_key: None,
        timeout: Duration::from_secs(60),
        tier,
    };
    Arc::new(Endpoint::new(config).unwrap())
}

impl Desk {
    pub async fn new(tier: Tier) -> Self {
        let server = Scripted::start([]).await;
        Self {
            models: Models::all(model(&server, "default", tier)),
            server: Arc::new(server),
            session: Session::default(),
            subagents: SubAgents::default(),
            files: Names(Vec::new()),
            saved: Saved::default(),
            previews: Previews::default(),
            memory: Remembered::default(),
            activity: Arc::default(),
            catalog: Box::new(tenon_nodes::registry()),
        }
    }

    /// A capable model's conversation, with `stage` waiting at its gate.
    pub async fn at(stage: Stage) -> Self {
        let mut desk = Self::new(Tier::Capable).await;
        desk.play(say(REQUEST), [requirement("裁剪")]).await.unwrap();
        if stage >= Stage::Skeleton {
            desk.play(confirm(Stage::Requirement), [skeleton()]).await.unwrap();
        }
        if stage == Stage::Selection {
            desk.play(confirm(Stage::Skeleton), [selection("image.crop", json!({}))])
                .await
                .unwrap();
        }
        desk
    }

    /// Plays a move, which must use up exactly `script`.
    pub async fn play(
        &mut self,
        played: Move,
        script: impl IntoIterator<Item = Answer>,
    ) -> Result<(), BuildError> {
        self.turn(played, false, script).await
    }

    pub async fn turn(
        &mut self,
        played: Move,
        accept_all: bool,
        script: impl IntoIterator<Item = Answer>,
    ) -> Result<(), BuildError> {
        script.into_iter().for_each(|answer| self.server.push(answer));
        let log = self.activity.clone();
        let trace = Trace::new(move |activity| log.lock().unwrap().push(activity));
        let lead = Lead {
            subagents: &self.subagents,
            models: &self.models,
            catalog: &*self.catalog,
            search: &SEARCH,
            workspace: &self.files,
            keeper: &self.saved,
            previewer: &self.previews,
            sandbox: &Echo,
            memory: &self.memory,
            providers: &[&Skills::new(Vec::new())],
        };
        let outcome = lead.turn(&mut self.session, played, accept_all, &trace).await;
        assert_eq!(self.server.unanswered(), 0, "{outcome:?} in {:?}", self.session);
        outcome
    }

    pub fn last_request(&self) -> Json {
        self.server.requests().pop().unwrap()
    }

    /// What the SubAgent or the lead was last given.
    pub fn last_input(&self) -> Json {
        serde_json::from_str(self.last_request()["messages"][1]["content"].as_str().unwrap())
            .unwrap()
    }

    pub fn card(&self) -> &StageRecord {
        self.session.stages().last().unwrap()
    }

    pub fn workflow(&self) -> Workflow {
        self.session.workflow(&*self.catalog).unwrap()
    }

    /// The constant that the step with this node is given.
    pub fn constant(&self, node: &str, input: &str) -> Json {
        let workflow = self.workflow();
        let found = workflow.all_steps().into_iter().find_map(|step| match &step.kind {
            StepKind::Node { node: id, params } if id == node => params.get(input).cloned(),
            _ => None,
        });
        let Some(Param::Constant(value)) = found else { panic!("{node}.{input} is {found:?}") };
        value
    }
}

pub fn say(text: &str) -> Move {
    Move::Say { text: text.to_owned() }
}

pub fn confirm(stage: Stage) -> Move {
    Move::Confirm { stage }
}

pub fn adjust(stage: Stage, text: &str) -> Move {
    Move::Adjust { stage, text: text.to_owned() }
}

pub fn requirement(words: &str) -> Answer {
    Answer::json(json!({
        "title": words,
        "objects": [{ "name": "图片", "role": "source", "path": null }],
        "actions": [
            { "verb": "read image", "name": "读取", "words": "读取图片" },
            { "verb": "edit image", "name": words, "words": words },
        ],
        "traits": ["serial"],
    }))
}

pub fn skeleton() -> Answer {
    Answer::json(json!({ "blocks": ["a1", "a2"] }))
}

pub fn selection(node: &str, arguments: Json) -> Answer {
    let steps = json!([{ "id": "a1", "node": "image.read" }, { "id": "a2", "node": node, "arguments": arguments }]);
    Answer::json(json!({ "steps": steps }))
}

pub fn task(action: &str, subagent: Option<&str>) -> Answer {
    Answer::call("task", json!({ "action": action, "subagent": subagent }))
}

pub const CHEAP: &str = "keep rows of shops.csv with price under 40, save as cheap.csv";

/// The requirement and the skeleton for [`CHEAP`].
pub fn cheap() -> [Answer; 2] {
    let objects = json!([
        { "name": "shops", "role": "source", "path": "shops.csv" },
        { "name": "cheap shops", "role": "target", "path": "cheap.csv" },
    ]);
    let actions = json!([
        { "verb": "table.filter", "name": "Keep", "words": "keep rows … price under 40" },
        { "verb": "table.save", "name": "Save", "words": "save as cheap.csv" },
    ]);
    [Answer::json(json!({ "title": "Cheap", "objects": objects, "actions": actions })), skeleton()]
}

/// A selection for [`CHEAP`].
pub fn filter(column: &str, value: &str) -> Answer {
    let conditions = json!([{ "column": column, "operator": "less_than", "value": value }]);
    steps(json!([
        { "id": "a1", "node": "table.filter", "arguments": { "table": "shops.csv", "conditions": conditions } },
        { "id": "a2", "node": "table.save", "arguments": { "path": "cheap.csv" } },
    ]))
}

pub fn steps(steps: Json) -> Answer {
    Answer::json(json!({ "steps": steps }))
}

impl Desk {
    /// Says `request` beside shops.csv, and accepts all: [`cheap`], then `selections`.
    pub async fn build(&mut self, request: &str, selections: impl IntoIterator<Item = Answer>) {
        self.files.0.push("shops.csv");
        self.turn(say(request), true, cheap().into_iter().chain(selections)).await.unwrap();
    }

    /// The next previews fail at the step `a1`, with these codes.
    pub fn will_fail(&self, codes: &[&str]) {
        let failing =
            |code: &&str| Some(Preview { failure: Some(failure(code)), ..Preview::default() });
        self.previews.0.lock().unwrap().extend(codes.iter().map(failing));
    }
}

pub fn failure(code: &str) -> Failure {
    Failure {
        step: Some("a1".into()),
        code: code.into(),
        message: "it broke".into(),
        hint: "Mend it.".into(),
    }
}
