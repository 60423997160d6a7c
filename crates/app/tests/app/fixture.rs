use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use secrecy::SecretString;
use serde_json::{Map, Value as Json, json};
use tenon_app::{
    App, AppError, ConversationView, EndpointChoice, Environment, Event, Host, Keychain,
    ModelChoice, Settings, SettingsStore, Source, TurnEnd, TurnOutcome,
};
use tenon_builder::Move;
use tenon_llm::Provider;
use tenon_scripted::{Answer, Scripted};
use tenon_store::{ConversationId, DefinitionId, Store};
use tenon_tests::TestEnv;

/// All that outlives an [`App`].
pub struct Fixture {
    pub env: TestEnv,
    pub server: Scripted,
    pub memory: Memory,
    pub events: Arc<Mutex<Vec<Event>>>,
}

/// Settings and a keychain.
#[derive(Clone, Default)]
pub struct Memory {
    pub settings: Arc<Mutex<Map<String, Json>>>,
    keys: Arc<Mutex<HashMap<String, SecretString>>>,
}

impl SettingsStore for Memory {
    fn load(&self) -> Result<Map<String, Json>, AppError> {
        Ok(self.settings.lock().unwrap().clone())
    }

    fn save(&self, entries: Map<String, Json>) -> Result<(), AppError> {
        self.settings.lock().unwrap().extend(entries);
        Ok(())
    }
}

impl Keychain for Memory {
    fn get(&self, account: &str) -> Result<Option<SecretString>, AppError> {
        Ok(self.keys.lock().unwrap().get(account).cloned())
    }

    fn set(&self, account: &str, key: Option<&SecretString>) -> Result<(), AppError> {
        let mut keys = self.keys.lock().unwrap();
        keys.remove(account);
        keys.extend(key.map(|key| (account.to_owned(), key.clone())));
        Ok(())
    }
}

impl Fixture {
    /// No model is chosen yet.
    pub async fn new(script: impl IntoIterator<Item = Answer>) -> Self {
        let server = Scripted::start(script).await;
        Self { env: TestEnv::default(), server, memory: Memory::default(), events: Arc::default() }
    }

    /// With the scripted endpoint chosen, and a new conversation.
    pub async fn ready(script: impl IntoIterator<Item = Answer>) -> (Self, App, ConversationId) {
        let fixture = Self::new(script).await;
        let app = fixture.open().await;
        choose(&app, Some(ModelChoice::Endpoint(endpoint(&fixture.server.base_url())))).await;
        let id = fixture.conversation(&app).await;
        (fixture, app, id)
    }

    pub async fn open(&self) -> App {
        App::open(self.host()).await.unwrap()
    }

    pub fn host(&self) -> Host {
        let mut environment =
            Environment::read(|name| self.env.variables.get(name).cloned()).unwrap();
        environment.worker = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app/worker.sh");
        let events = self.events.clone();
        Host {
            environment,
            settings: Box::new(self.memory.clone()),
            keychain: Arc::new(self.memory.clone()),
            listener: Arc::new(move |event| events.lock().unwrap().push(event)),
        }
    }

    pub async fn store(&self) -> Store {
        Store::open(self.env.home().join("tenon.sqlite")).await.unwrap()
    }

    pub async fn conversation(&self, app: &App) -> ConversationId {
        app.conversations.create(Some(self.env.folder())).await.unwrap().id
    }

    pub fn heard<T>(&self, pick: impl Fn(&Event) -> Option<T>) -> Vec<T> {
        self.events.lock().unwrap().iter().filter_map(pick).collect()
    }
}

pub fn endpoint(base_url: &str) -> EndpointChoice {
    let (base_url, model) = (base_url.to_owned(), "scripted".to_owned());
    EndpointChoice { provider: Provider::Custom, base_url, model }
}

pub async fn choose(app: &App, model: Option<ModelChoice>) {
    app.set_settings(Settings { model, ..Settings::default() }).await.unwrap();
}

pub fn say(text: &str) -> Move {
    Move::Say { text: text.to_owned() }
}

/// Plays a move that must reach its gate.
pub async fn play(app: &App, id: ConversationId, played: Move, all: bool) -> ConversationView {
    let outcome = app.conversations.turn(id, played, all).await.unwrap();
    assert!(matches!(outcome.end, TurnEnd::Done), "{:?}", outcome.end);
    outcome.conversation
}

pub async fn build(app: &App, id: ConversationId, request: &str) -> Source {
    let definition = play(app, id, say(request), true).await.definition.unwrap();
    Source::Definition { id: definition.id, version: Some(definition.version) }
}

/// `done`, `cancelled`, or the code of the error.
pub fn ending(outcome: &TurnOutcome) -> &str {
    match &outcome.end {
        TurnEnd::Done => "done",
        TurnEnd::Cancelled => "cancelled",
        TurnEnd::Failed { error } | TurnEnd::NeedsModel { error } => &error.code,
    }
}

/// Allows what the workflow asks for, and runs it in the desk's folder.
pub async fn run(fixture: &Fixture, app: &App, source: Source) -> tenon_app::RunView {
    let (folder, inputs) = (fixture.env.folder(), tenon_app::RunInputs::new());
    let review = app.grants.review(source.clone(), folder.clone(), inputs.clone()).await.unwrap();
    app.grants.grant(review.fingerprint).await.unwrap();
    app.runs.run(source, folder, inputs).await.unwrap()
}

pub fn step(id: &str, node: &str, arguments: Json) -> Json {
    json!({ "id": id, "kind": "node", "node": node, "arguments": arguments })
}

/// Registers a plan's workflow: as a new definition, or as the next version of `existing`.
pub async fn register_plan(
    fixture: &Fixture,
    app: &App,
    existing: Option<DefinitionId>,
    plan: Json,
) -> DefinitionId {
    fixture.env.write("plan.json", plan.to_string());
    let path = fixture.env.folder().join("plan.json");
    let canvas = app.workflows.canvas(Source::Plan { path }).await.unwrap();
    let name = plan["name"].as_str().unwrap();
    fixture.store().await.register(existing, name, &canvas).await.unwrap().id
}

/// Saves the next version in the editor, with another value for one input.
pub async fn edit_by_hand(app: &App, id: DefinitionId, step: &str, input: &str, value: Json) {
    let (key, entry) =
        (json!({ "kind": "input", "name": input }), json!({ "kind": "fixed", "value": value }));
    let edit = json!({ "kind": "set", "step": step, "key": key, "entry": entry });
    let draft = app.drafts.open(id).await.unwrap().draft;
    let edited = app.drafts.edit(draft, serde_json::from_value(edit).unwrap()).await.unwrap();
    app.drafts.save(edited.draft, Some(id)).await.unwrap();
}

pub fn latest(id: DefinitionId) -> Source {
    Source::Definition { id, version: None }
}
