//! The real lead, SubAgents, recipes and nodes, with a scripted model.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex};

use async_trait::async_trait;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use tenon_agent::{Activity, Trace};
use tenon_builder::*;
use tenon_workflow::{Catalog, Param, StepKind, Workflow, closest};

use crate::script::{Answer, Script, text};

pub const REQUEST: &str = "帮我创建一个工作流，读取图片并裁剪。";

static SEARCH: LazyLock<NodeSearch> = LazyLock::new(|| NodeSearch::new(&tenon_nodes::registry()));

static RECIPES: LazyLock<RecipeIndex> = LazyLock::new(RecipeIndex::default);

/// Files that exist by name alone. Every table has the same columns, and every text the same lines.
pub struct Names(pub Vec<&'static str>);

impl Workspace for Names {
    fn names(&self) -> Vec<String> {
        let is_nested = |name: &&&str| name.contains(['/', '\\']);
        self.0.iter().filter(|name| !is_nested(name)).map(|name| name.to_string()).collect()
    }

    fn look(&self, path: &str) -> FileSummary {
        let (exists, is_table) = (self.0.contains(&path), path.ends_with(".csv"));
        let is_folder = exists && !path.contains('.');
        let column = |name: &str, value: &str| ColumnSample {
            name: name.into(),
            letter: None,
            kind: if value.parse::<f64>().is_ok() { ColumnKind::Number } else { ColumnKind::Text },
            values: vec![value.into()],
        };
        let columns = if exists && is_table {
            vec![column("city", "Oslo"), column("price", "3"), column("Password", "hunter2")]
        } else {
            vec![]
        };
        let lines = ["buy milk", "wifi password: hunter2", "AKIA1234567890ABCDEF1234"];
        let first_lines =
            lines.into_iter().filter(|_| path.ends_with(".txt")).map(Into::into).collect();
        let nearest = closest(path, self.0.clone()).filter(|_| !exists).map(str::to_owned);
        FileSummary { exists, is_folder, first_lines, columns, nearest, ..FileSummary::default() }
    }
}

#[derive(Default)]
pub struct Saved(pub Mutex<Json>);

#[async_trait]
impl SessionSaver for Saved {
    async fn keep(
        &self,
        session: &Session,
    ) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        *self.0.lock().unwrap() = json!(session);
        Ok(())
    }
}

/// How the next previews end. After those, each passes and creates the paths that its steps name.
#[derive(Default)]
pub struct Previews(pub Mutex<VecDeque<Option<Preview>>>);

#[async_trait]
impl Previewer for Previews {
    async fn preview(&self, workflow: Workflow) -> Option<Preview> {
        let params = workflow.all_steps().into_iter().flat_map(|step| step.settings());
        let named = json!(params.collect::<Vec<_>>()).to_string();
        self.0.lock().unwrap().pop_front().unwrap_or(Some(created(&named)))
    }
}

pub fn created(path: &str) -> Preview {
    let change = FileChange { kind: "created".into(), path: path.into(), from: None };
    Preview { changes: vec![change], ..Preview::default() }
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
    pub script: Arc<Script>,
    pub session: Session,
    pub subagents: SubAgents,
    pub models: Models,
    pub files: Names,
    /// A recipe's files, in place of `files`.
    pub inline: Option<IndexMap<String, String>>,
    pub learned: Vec<Recipe>,
    pub saved: Saved,
    pub previews: Previews,
    pub memory: Remembered,
    pub activity: Arc<Mutex<Vec<Activity>>>,
    pub catalog: Box<dyn Catalog>,
}

impl Desk {
    pub fn new() -> Self {
        let script = Arc::new(Script::default());
        Self {
            models: Models::all(script.model("default", false)),
            script,
            inline: None,
            learned: Vec::new(),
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

    /// A conversation, with `stage` waiting at its gate.
    pub async fn at(stage: Stage) -> Self {
        let mut desk = Self::new();
        desk.play(say(REQUEST), [requirement("裁剪")]).await.unwrap();
        if stage >= Stage::Skeleton {
            desk.play(confirm(Stage::Requirement), [skeleton()]).await.unwrap();
        }
        if stage == Stage::Selection {
            desk.play(confirm(Stage::Skeleton), [selection("image.crop(img)")]).await.unwrap();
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
        self.script.answers.lock().unwrap().extend(script);
        let inline = self.inline.as_ref().map(InlineFiles);
        let log = self.activity.clone();
        let trace = Trace::new(move |activity| log.lock().unwrap().push(activity));
        let lead = Lead {
            subagents: &self.subagents,
            models: &self.models,
            catalog: &*self.catalog,
            search: &SEARCH,
            recipes: &RECIPES,
            learned: &self.learned,
            workspace: inline.as_ref().map_or(&self.files as &dyn Workspace, |it| it),
            saver: &self.saved,
            previewer: &self.previews,
            sandbox: &Echo,
            memory: &self.memory,
            providers: &[&Skills::new(Vec::new())],
        };
        let outcome = lead.turn(&mut self.session, played, accept_all, &trace).await;
        assert_eq!(
            self.script.answers.lock().unwrap().len(),
            0,
            "{outcome:?} in {:?}",
            self.session
        );
        outcome
    }

    /// What the SubAgent or the lead was last given.
    pub fn last_input(&self) -> String {
        self.script.inputs().pop().unwrap()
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
    text(format!(
        "title: {words}\n- read picture (读取): 读取图片\n- edit picture ({words}): {words}\ntraits: serial"
    ))
}

pub fn skeleton() -> Answer {
    text("1\n2")
}

/// For [`requirement`], with `call` on the picture `img`.
pub fn selection(call: &str) -> Answer {
    text(format!("```python\n# read picture\nimg = image.read()\n# edit picture\n{call}\n```"))
}

pub const CHEAP: &str = "keep rows of shops.csv with price under 40, save as cheap.csv";
pub const CHEAP_LINES: &str = "title: Cheap\nfrom: shops.csv\nto: cheap.csv\n\
    - filter rows: keep rows … price under 40\n- save table: save as cheap.csv";

/// The requirement and the skeleton for [`CHEAP`].
pub fn cheap() -> [Answer; 2] {
    [text(CHEAP_LINES), skeleton()]
}

/// A selection for [`CHEAP`].
pub fn filter(column: &str, value: &str) -> Answer {
    text(format!(
        "t = table.read('shops.csv')\n# filter rows\nt = table.filter(t, lambda row: row['{column}'] < '{value}')\n\
         # save table\ntable.save(t, 'cheap.csv')"
    ))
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

pub fn failure(code: &str) -> TrialFailure {
    TrialFailure {
        step: Some("a1".into()),
        code: code.into(),
        message: "it broke".into(),
        hint: "Mend it.".into(),
        zh: None,
    }
}
