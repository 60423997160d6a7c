//! `tenon trigger` and `tenon serve`.

use std::fs;
use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value as Json, json};
use tenon_tests::TestEnv;
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr, Command};
use tokio::time::{sleep, timeout};

/// Turns a test that would wait forever into one that fails.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    process: Child,
    log: Lines<BufReader<ChildStderr>>,
}

impl Server {
    pub fn start(env: &TestEnv) -> Self {
        let mut process = env.command(&["serve"]).spawn().unwrap();
        Self { log: BufReader::new(process.stderr.take().unwrap()).lines(), process }
    }

    /// Waits for the next line with `part`. No run may end before it.
    pub async fn says(&mut self, part: &str) -> String {
        loop {
            let line = timeout(PATIENCE, self.log.next_line()).await.expect(part);
            let line = line.unwrap().expect(part);
            if line.contains(part) {
                return line;
            }
            assert!(!line.contains(": done") && !line.contains("error["), "before {part}: {line}");
        }
    }

    pub async fn stop(mut self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.process.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
        self.says("Stopped").await;
        assert_eq!(self.process.wait().await.unwrap().code(), Some(0));
    }
}

pub fn node(id: &str, node: &str, arguments: Json) -> Json {
    json!({ "id": id, "kind": "node", "node": node, "arguments": arguments })
}

pub fn note(text: Json) -> Json {
    node("note", "file.append", json!({ "text": text, "path": "log/runs.txt" }))
}

pub fn notes(env: &TestEnv) -> Vec<String> {
    env.read("log/runs.txt").lines().map(str::to_owned).collect()
}

pub async fn import(env: &TestEnv, mut plan: Json) -> String {
    plan["name"] = json!("Chore");
    env.write("plan.json", plan.to_string());
    env.tenon(&["compile", "plan.json", "--out", "w.json"]).await.exits(0);
    env.tenon(&["trigger", "import", "w.json", "--json"]).await.exits(0).text("/definition_id")
}

pub async fn arm(env: &TestEnv, id: &str) -> Json {
    env.tenon(&["trigger", "arm", id, "--yes", "--json"]).await.exits(0).json()
}

async fn state(env: &TestEnv) -> Json {
    env.tenon(&["trigger", "list", "--json"]).await.exits(0).json()[0]["armed"].take()
}

/// Notes each text file of `inbox`, renames it there, and takes `more` steps.
async fn renaming(env: &TestEnv, more: &[Json]) -> String {
    env.write("inbox/old.txt", "old");
    let rename =
        node("a2", "file.rename", json!({ "name": { "template": "seen-{{ item.name }}" } }));
    let body = [&[note(json!({ "template": "{{ item.name }}" })), rename], more].concat();
    let each = json!({ "id": "each", "kind": "for_each", "over": "inbox", "only": { "pattern": "txt" }, "body": body });
    let trigger = json!({ "kind": "folder", "folder": "inbox", "pattern": "txt" });
    import(env, json!({ "trigger": trigger, "steps": [each] })).await
}

async fn until(is_so: impl Fn() -> bool) {
    let wait = async {
        while !is_so() {
            sleep(Duration::from_millis(20)).await;
        }
    };
    timeout(PATIENCE, wait).await.unwrap();
}

#[tokio::test]
async fn only_the_user_arms_and_only_with_the_grant() {
    let env = TestEnv::default();
    let trigger = json!({ "kind": "schedule", "cron": "30 8 * * 1-5", "time_zone": "UTC" });
    let id = import(&env, json!({ "trigger": trigger, "steps": [note(json!("x"))] })).await;
    let listed = env.tenon(&["trigger", "list"]).await.exits(0).stdout;
    assert!(listed.contains("Chore: every weekday at 08:30 (UTC) (not armed)"), "{listed}");

    env.typing(&["trigger", "arm", &id], &["n"]).await.exits(1).says(&["log", "grant."]);
    assert_eq!(state(&env).await, Json::Null);
    let armed = env.typing(&["trigger", "arm", &id], &["y"]).await.exits(0).stdout;
    assert!(armed.contains("tenon serve"), "{armed}");
    assert!(state(&env).await["next_time"].as_str().unwrap().ends_with("T08:30:00Z"));
    env.tenon(&["trigger", "disarm", &id]).await.exits(0);
    assert_eq!(state(&env).await, Json::Null);

    let plain = import(&env, json!({ "steps": [note(json!("x"))] })).await;
    env.tenon(&["trigger", "arm", &plain, "--yes"]).await.exits(1).says(&["trigger.none"]);
}

#[tokio::test]
async fn times_missed_after_a_kill_are_caught_up_on_once() {
    let env = TestEnv::default();
    let mut killed = Server::start(&env);
    killed.says("Serving").await;
    // Three seconds in a row, within one minute.
    let soon = Timestamp::now() + SignedDuration::from_secs(15);
    let at = soon.to_zoned_datetime(TimeZone::UTC);
    let first = at.second().min(57);
    let cron = format!("{first}-{} {} {} * * *", first + 2, at.minute(), at.hour());
    let trigger = json!({ "kind": "schedule", "cron": cron, "time_zone": "UTC" });
    let id = import(&env, json!({ "trigger": trigger, "steps": [note(json!("ran"))] })).await;
    arm(&env, &id).await;
    killed.says("ready").await;
    killed.process.kill().await.unwrap();
    until(|| Timestamp::now() > soon + SignedDuration::from_secs(3)).await;

    let mut server = Server::start(&env);
    server.says("Chore: done").await;
    let next: Timestamp = state(&env).await["next_time"].as_str().unwrap().parse().unwrap();
    assert!(next > soon + SignedDuration::from_hours(23));
    server.stop("TERM").await;
    assert_eq!(notes(&env), ["ran"]);
}

#[tokio::test]
async fn a_watched_folder_fires_once_a_file_and_never_for_the_workflows_own_doing() {
    let env = TestEnv::default();
    let id = renaming(&env, &[]).await;
    let mut server = Server::start(&env);
    server.says("Serving").await;
    arm(&env, &id).await;
    server.says("ready").await;

    for (name, content) in
        [("a.txt", "h"), ("a.txt", "half"), ("a.txt", "whole"), ("b.csv", "x"), ("c.txt.part", "x")]
    {
        env.write(&format!("inbox/{name}"), content);
        sleep(Duration::from_millis(300)).await;
    }
    server.says("done").await;
    assert_eq!(env.read("inbox/seen-a.txt"), "whole");

    // Had the rename or the undoing fired, that would come before the next file's run.
    env.write("inbox/d.txt", "x");
    server.says("done").await;
    assert_eq!(notes(&env), ["a.txt", "d.txt"]);
    let run = state(&env).await["last_run"]["id"].as_str().unwrap().to_owned();
    env.tenon(&["undo", &run]).await.exits(0);
    env.write("inbox/e.txt", "x");
    server.says("done").await;
    assert_eq!(notes(&env), ["a.txt", "e.txt"]);

    env.tenon(&["run", &id, "--yes"]).await.exits(0);
    env.write("inbox/f.txt", "x");
    server.says("done").await;
    assert_eq!(notes(&env)[2..], ["d.txt", "old.txt", "seen-a.txt", "seen-e.txt", "f.txt"]);
    server.stop("INT").await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_watched_folder_waits_for_a_writer_that_pauses() {
    use std::io::Write;
    let env = TestEnv::default();
    arm(&env, &renaming(&env, &[]).await).await;
    let mut server = Server::start(&env);
    server.says("ready").await;
    let mut slow = std::fs::File::create(env.folder().join("inbox/slow.txt")).unwrap();
    slow.write_all(b"first half, ").unwrap();
    // The older file would have its run first.
    sleep(Duration::from_millis(50)).await;
    env.write("inbox/quick.txt", "whole");
    server.says("done").await;
    assert_eq!(notes(&env), ["quick.txt"]);

    slow.write_all(b"second half").unwrap();
    drop(slow);
    server.says("done").await;
    assert_eq!(env.read("inbox/seen-slow.txt"), "first half, second half");
}

#[tokio::test]
async fn a_second_server_takes_over_after_a_kill_and_repeats_nothing() {
    let env = TestEnv::default();
    let seconds = json!({ "expression": "600 if item.stem == 'slow' else 0" });
    let id = renaming(&env, &[node("a3", "system.wait", json!({ "seconds": seconds }))]).await;
    arm(&env, &id).await;
    env.write("inbox/slow.txt", "came while nothing was running");
    let mut first = Server::start(&env);
    first.says("ready").await;
    let mut second = Server::start(&env);
    second.says("Another Tenon").await;

    until(|| env.folder().join("inbox/seen-slow.txt").exists()).await;
    env.write("inbox/next.txt", "x");
    first.process.kill().await.unwrap();
    second.says("trigger.interrupted").await;
    second.says("done").await;
    assert_eq!(state(&env).await["is_served"], true);

    env.write("inbox/slow.txt", "again");
    until(|| env.folder().join("inbox/seen-slow (2).txt").exists()).await;
    let pid = second.process.id().unwrap();
    Command::new("sh").args(["-c", &format!("kill -TERM {pid}")]).status().await.unwrap();
    second.says("run.cancelled").await;
    assert_eq!(second.process.wait().await.unwrap().code(), Some(0));
    assert_eq!(notes(&env), ["slow.txt", "next.txt", "slow.txt"]);
}

#[tokio::test]
async fn a_folder_that_is_gone_is_reported_and_watched_again_when_it_is_back() {
    let env = TestEnv::default();
    let id = renaming(&env, &[]).await;
    arm(&env, &id).await;
    let (inbox, away) = (env.folder().join("inbox"), env.folder().join("away"));
    fs::rename(&inbox, &away).unwrap();
    let mut server = Server::start(&env);
    server.says("file.not_found").await;
    assert_eq!(state(&env).await["problem"]["code"], "file.not_found");

    env.write("away/a.txt", "x");
    fs::rename(&away, &inbox).unwrap();
    server.says("done").await;
    assert_eq!(notes(&env), ["a.txt"]);
    assert_eq!(state(&env).await["problem"], Json::Null);
}

async fn call(armed: &Json, body: Json) -> (u16, Json) {
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let request = client.post(armed["trigger"]["armed"]["url"].as_str().unwrap()).json(&body);
    let response = request.bearer_auth(armed["token"].as_str().unwrap()).send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[tokio::test]
async fn a_webhook_runs_its_calls_one_at_a_time_within_the_grant() {
    let env = TestEnv::default();
    let steps = [
        node("before", "file.append", json!({ "text": "in", "path": "log/runs.txt" })),
        node("pause", "system.wait", json!({ "seconds": 0.2 })),
        node("after", "file.append", json!({})),
    ];
    let id = import(&env, json!({ "trigger": { "kind": "webhook" }, "steps": steps })).await;
    env.tenon(&["trigger", "arm", &id, "--yes"]).await.exits(1).says(&["run.bad_inputs", "path"]);
    let arming = ["trigger", "arm", &id, "--input", "path=log/runs.txt", "--yes", "--json"];
    let armed = env.tenon(&arming).await.exits(0).json();
    let mut server = Server::start(&env);
    server.says("ready").await;

    let out = || call(&armed, json!({ "text": "out" }));
    let (one, other) = tokio::join!(out(), out());
    assert_eq!((one.0, other.0), (200, 200), "{one:?} {other:?}");
    assert_eq!(notes(&env), ["in", "out", "in", "out"]);
    server.says("done").await;
    server.says("done").await;

    assert_eq!(call(&armed, json!({})).await.0, 422);
    server.says("run.bad_inputs").await;
    assert_eq!(call(&armed, json!({ "text": "x", "path": "other/a.txt" })).await.0, 403);
    server.says("grant.needed").await;
    assert!(!env.folder().join("other").exists());
    assert_eq!(state(&env).await["problem"]["code"], "grant.needed");

    let again = env.tenon(&arming).await.exits(0).json();
    assert_eq!(again["trigger"]["armed"]["url"], armed["trigger"]["armed"]["url"]);
    server.says("ready").await;
    assert_eq!(out().await.0, 401);
    assert_eq!(call(&again, json!({ "text": "out" })).await.0, 200);
    assert!(!env.home_holds(again["token"].as_str().unwrap()));
}

/// Builds `request`, whose one action is "copy … into kept", with this line for its trigger.
async fn built(request: &str, trigger: &str, flow: &str, plan: &str) -> (TestEnv, String) {
    let requirement = format!("title: Chore\n{trigger}\n- copy file: copy … into kept");
    let script = [&requirement, flow, plan].map(tenon_scripted::Answer::text);
    let (env, _server) = crate::env(script).await;
    env.write("inbox/old.txt", "old");
    let built = env.tenon(&["build", request, "--yes", "--json"]).await.exits(0);
    let id = built.says(&["tenon trigger arm"]).text("/definition_id");
    assert_eq!(state(&env).await, Json::Null);
    (env, id)
}

#[tokio::test]
async fn a_schedule_in_a_request_is_built_and_then_armed() {
    let request = "every Monday at 9:15, copy inbox/old.txt into kept";
    let plan = "# copy file\nfile.copy('inbox/old.txt', 'kept')";
    let (env, id) = built(
        request,
        "from: inbox/old.txt\nschedule: every Monday at 9:15 | 15 9 * * 1",
        "1",
        plan,
    )
    .await;
    let listed = env.tenon(&["trigger", "list"]).await.exits(0).stdout;
    assert!(listed.contains("every Monday at 09:15"), "{listed}");
    arm(&env, &id).await;
    let next: Timestamp = state(&env).await["next_time"].as_str().unwrap().parse().unwrap();
    assert_eq!((next.as_second() % 900, next > Timestamp::now()), (0, true));
}

#[tokio::test]
async fn a_watched_folder_in_a_request_is_built_armed_and_served() {
    let request = "whenever a new file arrives in inbox, copy it into kept";
    let plan = "for f in file.list('inbox'):\n  # copy file\n  file.copy(f, 'kept')";
    let watch = "watch: whenever a new file arrives | inbox";
    let (env, id) = built(request, watch, "for each file:\n  1", plan).await;
    arm(&env, &id).await;
    let mut server = Server::start(&env);
    server.says("ready").await;
    env.write("inbox/new.txt", "new");
    server.says("Chore: done").await;
    server.stop("TERM").await;
    assert_eq!(env.read("kept/new.txt"), "new");
    assert!(!env.folder().join("kept/old.txt").exists());
}

#[tokio::test]
async fn a_schedule_takes_only_what_is_new_from_the_folder_that_it_was_armed_with() {
    let env = TestEnv::default();
    env.write("scans/a.txt", "a");
    env.write(
        "plan.py",
        "workflow(name='Log', trigger={'kind': 'schedule', 'cron': '* * * * * *'})\n\
         for f in list.only_new(file.list('inbox')):\n  file.append(f.name, 'log/runs.txt')",
    );
    env.tenon(&["compile", "plan.py", "--out", "w.json"]).await.exits(0);
    env.tenon(&["import", "w.json"]).await.exits(0);
    env.tenon(&["trigger", "arm", "Log", "--input", "source=scans", "--yes"]).await.exits(0);
    let mut server = Server::start(&env);
    server.says("done").await;
    server.says("done").await;
    env.write("b.txt", "b");
    fs::rename(env.folder().join("b.txt"), env.folder().join("scans/b.txt")).unwrap();
    until(|| notes(&env).len() > 1).await;
    assert_eq!(notes(&env), ["a.txt", "b.txt"]);
}

#[tokio::test]
async fn neither_a_webhook_call_nor_arming_a_watch_moves_a_named_path() {
    let env = TestEnv::default();
    let watching = renaming(&env, &[]).await;
    let elsewhere = ["trigger", "arm", &watching, "--input", "source=other", "--yes"];
    env.tenon(&elsewhere).await.exits(1).says(&["run.bad_inputs", "source"]);

    let plan = json!({ "trigger": { "kind": "webhook" }, "steps": [note(json!("x"))] });
    let armed = arm(&env, &import(&env, plan).await).await;
    let mut server = Server::start(&env);
    server.says("ready").await;
    assert_eq!(call(&armed, json!({ "target": "log/other.txt" })).await.0, 422);
    assert!(!env.folder().join("log").exists());
}
