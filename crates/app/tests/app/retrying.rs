//! The account of a run whose items failed, and retrying just those.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use serde_json::{Value as Json, json};
use tenon_app::{App, RetryState, RunView};
use tenon_engine::UndoState;
use tenon_store::{RunStatus, RunUndone};
use tenon_tests::site::{Site, reply};

use crate::fixture::{Fixture, latest, register_plan, run, step};

struct Chore {
    fixture: Fixture,
    app: App,
}

impl Chore {
    async fn new() -> Self {
        let fixture = Fixture::new([]).await;
        Self { app: fixture.open().await, fixture }
    }

    fn write(&self, path: &str, text: &str) {
        self.fixture.env.write(path, text);
    }

    fn read(&self, path: &str) -> String {
        self.fixture.env.read(path)
    }

    async fn run(&self, steps: Json) -> RunView {
        let plan = json!({ "name": "Chore", "steps": steps });
        let id = register_plan(&self.fixture, &self.app, None, plan).await;
        run(&self.fixture, &self.app, latest(id)).await
    }

    async fn retry(&self, run: &RunView) -> RunView {
        self.app.runs.retry(None, run.summary.id).await.unwrap()
    }

    async fn refusal(&self, run: &RunView) -> String {
        self.app.runs.retry(None, run.summary.id).await.unwrap_err().code
    }
}

fn formula(source: &str) -> Json {
    json!({ "expression": source })
}

fn text(source: &str) -> Json {
    json!({ "template": source })
}

fn each(id: &str, over: &str, keep_going: bool, body: Json) -> Json {
    json!({ "id": id, "kind": "for_each", "over": formula(over), "keep_going": keep_going, "body": body })
}

fn append(id: &str, line: &str) -> Json {
    step(id, "file.append", json!({ "text": text(line), "path": "log.txt" }))
}

/// Fails while the file is missing.
fn read(id: &str, path: &str) -> Json {
    step(id, "file.read", json!({ "file": text(path) }))
}

fn mailing(server: &Site, keep_going: bool) -> Json {
    let mail = json!({
        "text": "Hello", "to": formula("[item.mail]"), "subject": "News", "from": "me@example.com",
        "server": "127.0.0.1", "port": server.port, "security": "none",
    });
    json!([
        step("rows", "table.rows", json!({ "table": "people.csv" })),
        each("each", "rows.items", keep_going, json!([step("send", "mail.send", mail)])),
    ])
}

fn people(addresses: [&str; 4]) -> String {
    let rows = ["Ana", "Bo", "Cy", "Di"].into_iter().zip(addresses);
    rows.fold("name,mail\n".to_owned(), |all, (name, mail)| format!("{all}{name},{mail}\n"))
}

fn recipients(server: &Site) -> Vec<String> {
    let to = |commands: &str| Some(commands.split_once("RCPT TO:<")?.1.split_once('@')?.0.into());
    server.heard().iter().filter_map(|mail| to(&mail.line)).collect()
}

fn lines(run: &RunView) -> Vec<&str> {
    run.account.lines.iter().map(|line| line.text.en.as_str()).collect()
}

#[tokio::test]
async fn a_corrected_row_is_mailed_and_nobody_twice() {
    let (chore, server) = (Chore::new().await, Site::mail("235 welcome"));
    chore.write("people.csv", &people(["a@x.example", "b at x", "c@x.example", "d at x"]));
    let first = chore.run(mailing(&server, true)).await;
    assert_eq!(lines(&first), ["2 of 4 messages sent. 2 failed."]);
    assert_eq!(first.account.lines[0].text.zh, "共 4 条消息，已发送 2 条，2 条失败。");
    assert_eq!(first.account.lines[0].failures[0].item.as_deref(), Some("Bo, b at x"));
    assert_eq!((first.account.outputs.len(), first.account.notes.len()), (0, 0));

    // Ana's row has changed too, and may be taken for a corrected one.
    chore.write("people.csv", &people(["A@x.example", "b@x.example", "c@x.example", "d at x"]));
    let unsure = chore.retry(&first).await;
    let failure = unsure.report.as_ref().unwrap().failure.as_ref().unwrap();
    assert_eq!(failure.fault.code, "retry.items_changed");
    assert_eq!(chore.refusal(&first).await, "retry.nothing");

    chore.write("people.csv", &people(["a@x.example", "b@x.example", "c@x.example", "d at x"]));
    let second = chore.retry(&unsure).await;
    let told = "3 of 4 messages sent. That includes 2 from before the retry. 1 failed.";
    assert_eq!(lines(&second), [told]);
    let all = people(["a@x.example", "b@x.example", "c@x.example", "d@x.example"]);
    chore.write("people.csv", &all);
    let last = chore.retry(&second).await;
    assert_eq!(
        (last.summary.status, last.retry),
        (Some(RunStatus::Succeeded), RetryState::Unavailable)
    );
    assert_eq!(recipients(&server), ["a", "c", "b", "d"]);
}

#[tokio::test]
async fn a_loop_that_stopped_goes_on_with_the_rest() {
    let (chore, server) = (Chore::new().await, Site::mail("235 welcome"));
    chore.write("people.csv", &people(["a@x.example", "b at x", "c@x.example", "d@x.example"]));
    let first = chore.run(mailing(&server, false)).await;
    assert_eq!(lines(&first), ["1 of 4 messages sent. 1 failed. It stopped with 2 still to do."]);
    let all = people(["a@x.example", "b@x.example", "c@x.example", "d@x.example"]);
    chore.write("people.csv", &all);
    chore.retry(&first).await;
    assert_eq!(recipients(&server), ["a", "b", "c", "d"]);
}

#[tokio::test]
async fn an_item_that_fails_again_holds_up_no_other() {
    let (chore, server) = (Chore::new().await, Site::mail("235 welcome"));
    chore.write("people.csv", &people(["a@x.example", "b at x", "c@x.example", "d@x.example"]));
    let first = chore.run(mailing(&server, false)).await;
    let second = chore.retry(&first).await;
    let told = "3 of 4 messages sent. That includes 1 from before the retry. 1 failed.";
    assert_eq!((lines(&second), second.summary.status), (vec![told], Some(RunStatus::Failed)));
    let all = people(["a@x.example", "b@x.example", "c@x.example", "d@x.example"]);
    chore.write("people.csv", &all);
    chore.retry(&second).await;
    assert_eq!(recipients(&server), ["a", "c", "d", "b"]);
}

#[tokio::test]
async fn taking_only_what_is_new_gives_no_count_and_no_warning() {
    let chore = Chore::new().await;
    let fresh = step("fresh", "list.only_new", json!({ "items": ["a", "b"] }));
    let each = each("each", "fresh.items", false, json!([append("log", "{{ item }}")]));
    let run = chore.run(json!([fresh, each])).await;
    assert_eq!((lines(&run), run.account.outputs.len()), (vec!["2 of 2 items done."], 0));

    let source = latest(run.summary.definition_id.unwrap());
    let again = crate::fixture::run(&chore.fixture, &chore.app, source).await;
    assert_eq!((lines(&again).len(), &*again.account.notes[0].code), (0, "list.handled_before"));
}

#[tokio::test]
async fn whichever_items_fail_each_is_sent_once_and_the_saved_result_has_them_all() {
    let (chore, failing) = (Chore::new().await, Arc::new(AtomicU8::new(0)));
    let mask = failing.clone();
    let server = Site::web(move |heard| {
        let item: u8 = heard.line["POST /".len()..].parse().unwrap();
        reply(if mask.load(Ordering::SeqCst) >> item & 1 == 1 { 400 } else { 200 }, &[], "")
    });
    for (keep_going, mask) in [true, false].into_iter().flat_map(|it| (1..8).map(move |n| (it, n)))
    {
        failing.store(mask, Ordering::SeqCst);
        let post = json!({ "url": text(&server.url("/{{ item }}")), "method": "POST" });
        let mut looped =
            each("each", "[0, 1, 2]", keep_going, json!([step("post", "http.request", post)]));
        looped["collect"] = json!({ "sent": formula("item") });
        let save = json!({ "text": text("{{ each.sent | join }}"), "path": "all.txt" });
        chore.write("log.txt", "");
        let steps = json!([append("before", "once"), looped, step("save", "file.write", save)]);
        let first = chore.run(steps).await;
        let earlier = server.heard().len();
        failing.store(0, Ordering::SeqCst);
        let second = chore.retry(&first).await;

        assert_eq!(second.summary.status, Some(RunStatus::Succeeded), "{second:?}");
        let is_left =
            |item: &u8| (if keep_going { mask >> item & 1 } else { mask % (2 << item) }) > 0;
        let left: Vec<_> = (0..3).filter(is_left).map(|item| format!("POST /{item}")).collect();
        let sent: Vec<_> = server.heard()[earlier..].iter().map(|it| it.line.clone()).collect();
        assert_eq!(sent, left, "{keep_going} {mask:b}");
        assert_eq!((chore.read("all.txt").trim(), chore.read("log.txt").trim()), ("012", "once"));
    }
}

#[tokio::test]
async fn a_failed_item_goes_on_from_its_failed_step_also_in_an_inner_loop() {
    let chore = Chore::new().await;
    ["a1", "b1", "b2"].into_iter().for_each(|name| chore.write(name, "there"));
    let body = json!([
        append("log", "{{ outer.item }}{{ item }}"),
        read("r", "{{ outer.item }}{{ item }}")
    ]);
    let inner = each("inner", "['1', '2']", true, body);
    let first = chore.run(json!([each("outer", "['a', 'b']", false, json!([inner]))])).await;
    assert_eq!(lines(&first), ["2 of 2 items done.", "3 of 4 items done. 1 failed."]);
    chore.write("a2", "there");
    assert_eq!(chore.retry(&first).await.summary.status, Some(RunStatus::Succeeded));
    assert_eq!(chore.read("log.txt"), "a1\na2\nb1\nb2\n");
}

#[tokio::test]
async fn a_while_loop_or_a_called_workflow_that_failed_after_an_effect_is_not_repeated() {
    let chore = Chore::new().await;
    let (log, fail) = (append("log", "once"), read("r", "missing"));
    for (steps, is_ready) in [(json!([log, fail]), false), (json!([fail, log]), true)] {
        let plan = json!({ "name": "Called", "steps": steps });
        let id = register_plan(&chore.fixture, &chore.app, None, plan).await;
        let call = step("inner", "workflow.call", json!({ "workflow": id }));
        let repeat = json!({ "id": "inner", "kind": "while", "condition": "true", "max_passes": 2, "body": steps });
        for inner in [call, repeat] {
            let failed = chore.run(json!([each("each", "['a']", false, json!([inner]))])).await;
            assert_eq!(failed.retry == RetryState::Ready, is_ready, "{inner}");
            assert_ne!(failed.retry, RetryState::Unavailable);
        }
    }
}

#[tokio::test]
async fn tables_that_were_read_are_saved_again_with_the_one_that_failed() {
    let chore = Chore::new().await;
    chore.write("in/a.csv", "n\n1\n");
    chore.write("in/b.xlsx", "PK\x03\x04 and then cut short");
    chore.write("in/c.csv", "n\n3\n");
    let table = step("read", "table.read", json!({ "path": formula("item") }));
    let steps = |last: Json| {
        json!([
            step("list", "file.list", json!({ "folder": "in" })),
            each("each", "list.files", true, json!([table])),
            step("stack", "table.stack", json!({})),
            last
        ])
    };
    let appended = chore.run(steps(append("log", "{{ stack.table.row_count }}"))).await;
    assert!(matches!(appended.retry, RetryState::Blocked { .. }));
    assert_eq!(chore.refusal(&appended).await, "retry.blocked");
    chore.app.history.undo(appended.summary.id).await.unwrap();

    let first = chore.run(steps(step("save", "table.save", json!({ "path": "all.csv" })))).await;
    assert_eq!(lines(&first), ["2 of 3 files read. 1 failed."]);
    chore.write("b.csv", "n\n2\n");
    chore
        .run(json!([step("s", "table.save", json!({ "table": "b.csv", "path": "b.xlsx" }))]))
        .await;
    let folder = chore.fixture.env.folder();
    std::fs::rename(folder.join("b.xlsx"), folder.join("in/b.xlsx")).unwrap();
    chore.retry(&first).await;
    assert_eq!(chore.read("all.csv").lines().skip(1).collect::<String>(), "123");
}

#[tokio::test]
async fn a_retried_item_replaces_no_result_of_the_first_run() {
    let chore = Chore::new().await;
    chore.write("a", "first");
    let save = step("save", "file.write", json!({ "text": formula("r.text"), "path": "out.txt" }));
    let first = chore
        .run(json!([each("each", "['a', 'b']", true, json!([read("r", "{{ item }}"), save]))]))
        .await;
    chore.write("b", "second");
    chore.retry(&first).await;
    assert_eq!([chore.read("out.txt"), chore.read("out (2).txt")], ["first", "second"]);
}

#[tokio::test]
async fn a_partly_undone_run_keeps_what_was_left_and_is_not_retried() {
    let chore = Chore::new().await;
    let body = json!([append("log", "{{ item }}"), read("r", "{{ item }}")]);
    let id = chore.run(json!([each("each", "['a']", false, body)])).await.summary.id;
    chore.write("log.txt", "edited since");
    let undone = chore.app.history.undo(id).await.unwrap();
    let later = chore.fixture.open().await.history.get(id).await.unwrap();
    assert_eq!((undone.left.len(), &later.left), (1, &undone.left));
    assert_eq!(later.retry, RetryState::Unavailable);
}

/// A run and two retries, each of which logs one more of three new items.
async fn three_attempts(chore: &Chore) -> Vec<RunView> {
    chore.write("log.txt", "before\n");
    chore.write("a", "there");
    let fresh = step("fresh", "list.only_new", json!({ "items": ["a", "b", "c"] }));
    let body = json!([read("r", "{{ item }}"), append("log", "{{ item }}")]);
    let mut runs = vec![chore.run(json!([fresh, each("each", "fresh.items", true, body)])).await];
    for name in ["b", "c"] {
        chore.write(name, "there");
        runs.push(chore.retry(runs.last().unwrap()).await);
    }
    assert_eq!(chore.read("log.txt"), "before\na\nb\nc\n");
    runs
}

#[tokio::test]
async fn undoing_a_run_or_any_of_its_retries_takes_back_all_and_makes_their_items_new() {
    for undone in 0..3 {
        let chore = Chore::new().await;
        let runs = three_attempts(&chore).await;
        assert_eq!(lines(&runs[2]), ["3 of 3 items done. That includes 2 from before the retry."]);
        let notes = Vec::from_iter(runs[2].account.notes.iter().map(|note| &*note.message.en));
        assert_eq!(notes, ["Later runs leave out these 3 items, unless you undo this run."]);
        assert_eq!(runs[2].other_changes, 2);

        let outcome = chore.app.history.undo(runs[undone].summary.id).await.unwrap();
        assert_eq!((outcome.restored.len(), outcome.left), (1, vec![]));
        assert_eq!(chore.read("log.txt"), "before\n");
        let listed = chore.app.history.list().await.unwrap().into_iter().map(|run| run.undone);
        assert_eq!(Vec::from_iter(listed), [Some(RunUndone::Wholly); 3]);
        let source = latest(runs[0].summary.definition_id.unwrap());
        assert_eq!(lines(&run(&chore.fixture, &chore.app, source).await), ["3 of 3 items done."]);
    }
}

#[tokio::test]
async fn a_file_that_several_attempts_changed_is_left_alone_once_until_it_can_be_restored() {
    let chore = Chore::new().await;
    let runs = three_attempts(&chore).await;
    chore.write("log.txt", "edited since, and longer");
    assert_eq!(chore.app.history.undo(runs[2].summary.id).await.unwrap().left.len(), 1);
    let first = chore.app.history.get(runs[0].summary.id).await.unwrap();
    assert_eq!((first.undo, first.left.len()), (UndoState::Partly, 1));

    chore.write("log.txt", "before\na\nb\nc\n");
    assert_eq!(chore.app.history.undo(first.summary.id).await.unwrap().left, []);
    assert_eq!(chore.read("log.txt"), "before\n");
}

#[tokio::test]
async fn a_retry_that_changed_nothing_still_undoes_the_first_run() {
    let chore = Chore::new().await;
    chore.write("a", "there");
    let body = json!([read("r", "{{ item }}"), append("log", "{{ item }}")]);
    let first = chore.run(json!([each("each", "['a', 'b']", true, body)])).await;
    let again = chore.retry(&first).await;
    assert_eq!((again.undo, again.other_changes), (UndoState::Ready, 1));
    chore.app.history.undo(again.summary.id).await.unwrap();
    assert!(!chore.fixture.env.folder().join("log.txt").exists());
    assert_eq!(chore.refusal(&again).await, "retry.nothing");
}
