//! What format version 1 stored, in `tests/formats/v1`. Every release must open all of it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use tenon_app::{App, Host, ModelChoice, SettingsFile, Source};
use tenon_builder::Move;
use tenon_scripted::Answer;

use crate::fixture::{self, Fixture};

/// Where the files are, as the database and the journal have it.
const FOLDER: &str = "/home/user/chores";

fn released_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/v1").join(name)
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

async fn open() -> (Fixture, App) {
    let fixture = Fixture::new([]).await;
    copy(&released_file("home"), &fixture.env.home());
    copy(&released_file("chores"), &fixture.env.folder());
    let host = fixture.host();
    let settings = Box::new(SettingsFile(host.environment.settings_file()));
    (fixture, App::open(Host { settings, ..host }).await.unwrap())
}

async fn ask(app: &App, command: &str, arguments: Json) -> Json {
    app.dispatch(command, arguments).await.unwrap_or_else(|error| panic!("{command}: {error}"))
}

/// What the command `open` gives for each id that the command `list` gives.
async fn open_each(app: &App, list: &str, open: &str, key: &str) -> Vec<Json> {
    let mut opened = Vec::new();
    for summary in ask(app, list, json!({})).await.as_array().unwrap() {
        opened.push(ask(app, open, json!({ key: summary["id"] })).await);
    }
    opened
}

fn at(values: &[Json], pointer: &str) -> Json {
    values.iter().map(|value| value.pointer(pointer).cloned()).collect()
}

#[tokio::test]
async fn the_database_opens_whole() {
    let (_fixture, app) = open().await;
    let definitions = open_each(&app, "definitions", "definition", "id").await;
    assert_eq!(at(&definitions, "/name"), json!(["Every block", "Copy the rows"]));

    let conversations = open_each(&app, "conversations", "conversation", "conversation").await;
    assert_eq!(at(&conversations, "/definition/id"), json!([definitions[1]["id"]]));
    assert_eq!(at(&conversations, "/folder"), json!([FOLDER]));

    let runs = open_each(&app, "runs", "past_run", "run").await;
    assert_eq!(at(&runs, "/report/status"), json!(["succeeded", "failed"]));
    assert_eq!(runs[0]["report"]["outputs"], every_block_gives());
    assert_eq!(runs[1]["report"]["failure"]["fault"]["code"], "file.not_found");

    let chats = open_each(&app, "chats", "chat", "chat").await;
    assert_eq!(at(&chats, "/turns/0/answer"), json!(["It is refunded."]));
    assert_eq!(ask(&app, "shop", json!({})).await["counts"]["refunds"], 1);
    let orders = app.shop.orders("C1001".into()).await.unwrap();
    let refunded = orders.iter().find(|order| order.settled_by().is_some()).unwrap();
    assert_eq!((&*refunded.items[0].product, refunded.refunds[0].amount), ("SoundBox Mini", 29900));

    let timelines = open_each(&app, "traces", "timeline", "trace").await;
    assert_eq!(timelines.iter().flat_map(|it| it.as_array().unwrap()).count(), 20);

    let trigger = &ask(&app, "triggers", json!({})).await[0];
    assert_eq!(trigger["armed"]["folder"], FOLDER);
    assert_eq!(trigger["trigger"]["time_zone"], "Asia/Shanghai");
    assert_eq!(ask(&app, "facts", json!({})).await[0]["text"], "my invoices are in bills");
    assert_eq!(app.grants.revoke_all().await.unwrap(), 2);
}

#[tokio::test]
async fn its_conversation_is_revised_and_undone() {
    let (fixture, _) = open().await;
    // With settings that can be changed.
    let app = fixture.open().await;
    let id = app.conversations.list().await.unwrap()[0].id;
    app.conversations.set_folder(id, fixture.env.folder()).await.unwrap();
    let endpoint = fixture::endpoint(&fixture.server.base_url());
    fixture::choose(&app, Some(ModelChoice::Endpoint(endpoint))).await;
    let plan = "# copy file\nfile.copy('rows.csv', folder='vault')";
    ["adjust selection", plan].into_iter().for_each(|it| fixture.server.push(Answer::text(it)));

    let revised = fixture::play(&app, id, fixture::say("into vault instead"), true).await;
    assert_eq!(revised.definition.unwrap().version, 2);
    let undone = json!(fixture::play(&app, id, Move::Undo, false).await);
    let change = &undone["session"]["stages"][2]["difference"][0]["settings"][0];
    assert_eq!(json!([change["before"]["en"], change["after"]["en"]]), json!(["vault", "backup"]));
}

#[tokio::test]
async fn the_settings_and_the_mcp_servers_keep_every_value() {
    let (_fixture, app) = open().await;
    let stored = fs::read(released_file("home/settings.json")).unwrap();
    let Json::Object(mut stored) = serde_json::from_slice(&stored).unwrap() else { panic!() };
    // The first release's `tier` no longer means anything.
    for choice in stored["agent_models"].as_object_mut().unwrap().values_mut() {
        choice.as_object_mut().unwrap().remove("tier");
    }
    let read = ask(&app, "settings", json!({})).await;
    for (key, value) in stored.iter().filter(|(key, _)| *key != "version") {
        assert_eq!(read[key], *value, "{key}");
    }
    assert_eq!(app.mcp.names().await.unwrap(), ["almanac"]);
    assert_eq!(app.mcp.tools("almanac", &*app.secrets).await.unwrap_err().code, "secret.not_found");
}

#[tokio::test]
async fn the_journal_undoes_its_run() {
    let (fixture, app) = open().await;
    let run = app.history.list().await.unwrap()[0].id;
    let log = fixture.env.home().join(format!("journal/{run}/log.jsonl"));
    let here = fixture.env.folder().canonicalize().unwrap();
    let moved = fs::read_to_string(&log).unwrap().replace(FOLDER, here.to_str().unwrap());
    fs::write(log, moved).unwrap();

    assert_eq!(fixture.env.read("note.txt"), "你好");
    assert_eq!(app.history.undo(run).await.unwrap().left, []);
    assert_eq!(fixture.env.read("note.txt"), "An earlier note.\n");
    assert!(!here.join("out").exists());
}

#[tokio::test]
async fn the_canvas_runs_as_it_did() {
    let (fixture, app) = open().await;
    let run =
        fixture::run(&fixture, &app, Source::File { path: released_file("canvas.json") }).await;
    assert_eq!(json!(run.report.unwrap().outputs), every_block_gives());
}

fn every_block_gives() -> Json {
    json!({ "sums": ["3", "3"], "n": 16, "why": "file.not_found", "size": "big" })
}

#[tokio::test]
async fn erasing_the_history_keeps_what_the_user_made() {
    let (fixture, app) = open().await;
    assert_eq!(app.erase_history().await.unwrap(), 2);
    for (list, left) in [
        ("runs", 0),
        ("conversations", 0),
        ("chats", 0),
        ("traces", 0),
        ("definitions", 2),
        ("triggers", 1),
        ("facts", 1),
    ] {
        assert_eq!(ask(&app, list, json!({})).await.as_array().unwrap().len(), left, "{list}");
    }
    assert!(
        !fixture.env.home_holds("An earlier note") && !fixture.env.home_holds("It is refunded")
    );
}
