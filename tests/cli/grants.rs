//! What a run asks for, and what it is refused.

use std::io::{Cursor, Write};

use serde_json::{Value as Json, json};
use tenon_tests::site::{Site, reply};
use tenon_tests::{Ran, TestEnv};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::hand_made::{CANVAS, compile, contents, each_row, formula, step};

async fn run(env: &TestEnv, steps: Json) -> Ran {
    compile(env, steps).await;
    env.tenon(&["run", CANVAS, "--yes", "--json"]).await
}

async fn refusal(env: &TestEnv, steps: Json) -> String {
    run(env, steps).await.exits(1).text("/error/code")
}

async fn grant(env: &TestEnv, steps: Json) -> Json {
    compile(env, steps).await;
    env.tenon(&["run", CANVAS, "--preview", "--yes", "--json"]).await.json()["grant"].take()
}

#[tokio::test]
async fn a_run_asks_once_for_each_version_and_set_of_folders() {
    let env = TestEnv::default();
    ["a/1.txt", "a/2.txt", "b/3.txt"].into_iter().for_each(|path| env.write(path, "text"));
    let copy = |folder: &str| json!([step("copy", "file.copy", json!({ "folder": folder }))]);
    compile(&env, copy("out")).await;
    let run = async |file: &str, typed: &[&str]| {
        env.typing(&["run", CANVAS, "--input", &format!("file={file}")], typed).await
    };
    let asks = ["may:", "Read files in", "/work/a\n", "delete files in", "/work/out and", "[y/N]"];
    for no in [&[][..], &[""], &["n"]] {
        run("a/1.txt", no).await.exits(1).says(&asks).says(&["grant.needed"]);
    }
    assert!(!env.folder().join("out").exists());

    run("a/1.txt", &["y"]).await.exits(0);
    assert_eq!(run("a/2.txt", &[]).await.exits(0).stderr, "");
    run("b/3.txt", &[]).await.exits(1).says(&["/work/b\n", "grant.needed"]);
    compile(&env, copy("out/")).await;
    run("a/1.txt", &[]).await.exits(1).says(&["grant.needed"]);

    compile(&env, copy("out")).await;
    run("a/1.txt", &[]).await.exits(0);
    env.tenon(&["revoke"]).await.exits(0);
    run("a/1.txt", &[]).await.exits(1);
}

#[tokio::test]
async fn what_cant_be_undone_is_said_before_the_run() {
    let env = TestEnv::default();
    let mail = json!({ "text": "Hi", "to": ["a@example.com"], "subject": "Hi",
        "from": "b@example.com", "server": "localhost", "secret": "mail_key" });
    let steps = json!([
        step("run", "system.command", json!({ "program": "sh", "arguments": ["-c", "touch ran"] })),
        step("mail", "mail.send", mail),
        step("post", "http.request", json!({ "url": "http://localhost:9/a", "body": "b" })),
        step("ask", "ai.prompt", json!({ "text": "Hm" })),
    ]);
    compile(&env, steps).await;
    env.tenon(&["run", CANVAS]).await.exits(1).says(&[
        "send data to localhost:9 (can't be undone)",
        "Send mail through localhost (can't be undone)",
        "Send your secret \"mail_key\" to localhost\n",
        "sh -c \"touch ran\" (can't be undone)",
        "Ask the model on this computer",
    ]);
    assert!(contents(&env.folder()).is_empty());
}

#[tokio::test]
async fn a_cell_cant_lead_out_of_the_folder() {
    let env = TestEnv::default();
    env.write("../private.txt", "private");
    let absolute = env.folder().with_file_name("private.txt").display().to_string();
    let write = |path: Json| step("write", "file.write", json!({ "text": "x", "path": path }));
    let cases = [
        ("../escaped", write(formula("'out/' ~ item.name")), "grant.folder"),
        ("../rows.csv", write(formula("'out/' ~ item.name")), "grant.folder"),
        ("../escaped", write(json!({ "template": "out/{{ item.name }}" })), "run.formula"),
        ("../escaped", write(formula("item.name")), "grant.folder"),
        ("~/escaped", write(formula("item.name")), "grant.folder"),
        (&absolute, write(formula("item.name")), "grant.folder"),
        (
            &absolute,
            step("r", "file.read", json!({ "file": formula("item.name") })),
            "grant.folder",
        ),
        ("..", step("l", "file.list", json!({ "folder": formula("item.name") })), "grant.folder"),
    ];
    for (cell, body, code) in cases {
        env.write("rows.csv", format!("name\n{cell}\n"));
        let before = contents(&env.folder());
        assert_eq!(refusal(&env, each_row(body)).await, code, "{cell}");
        assert_eq!(contents(&env.folder()), before);
        assert!(!env.folder().with_file_name("escaped").exists());
        assert_eq!(env.read("../private.txt"), "private");
    }
    env.write("rows.csv", "name\nsub/fine.txt\n");
    run(&env, each_row(write(formula("'out/' ~ item.name")))).await.exits(0);
    assert_eq!(env.read("out/sub/fine.txt"), "x");
}

#[tokio::test]
async fn a_zip_entry_cant_lead_out_of_the_folder() {
    let env = TestEnv::default();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("../escaped", SimpleFileOptions::default()).unwrap();
    zip.write_all(b"x").unwrap();
    env.write("a.zip", zip.finish().unwrap().into_inner());
    let unzip = step("unzip", "zip.extract", json!({ "file": "a.zip", "folder": "out" }));
    assert_eq!(refusal(&env, json!([unzip])).await, "zip.unsafe_entry");
    assert_eq!(contents(&env.folder()).len(), 1);
}

#[cfg(unix)]
#[tokio::test]
async fn a_link_cant_lead_out_of_the_folder() {
    let env = TestEnv::default();
    env.write("../elsewhere/private.txt", "private");
    env.write("out/own.txt", "own");
    let link = |to: &str, at: &str| std::os::unix::fs::symlink(to, env.folder().join(at)).unwrap();
    link("../../elsewhere", "out/folder");
    link("../../elsewhere/private.txt", "out/file.txt");
    link("../../elsewhere/nothing-yet.txt", "out/dangling.txt");
    link("own.txt", "out/harmless.txt");
    let path = formula("'out/' ~ item.name");
    let write = step("write", "file.write", json!({ "text": "x", "path": path }));
    let read = step("read", "file.read", json!({ "file": path }));
    for name in ["folder/private.txt", "folder/new/a.txt", "file.txt", "dangling.txt"] {
        env.write("rows.csv", format!("name\n{name}\n"));
        for body in [&write, &read] {
            assert_eq!(refusal(&env, each_row(body.clone())).await, "grant.folder", "{name}");
        }
    }
    let elsewhere = contents(&env.folder().with_file_name("elsewhere"));
    assert_eq!(elsewhere, [("private.txt".into(), Some(b"private".into()))].into());

    let all = step("list", "file.list", json!({ "folder": "out", "recursive": true }));
    assert_eq!(run(&env, json!([all])).await.json()["outputs"]["files"], json!(["out/own.txt"]));
    env.write("rows.csv", "name\nharmless.txt\n");
    run(&env, each_row(write)).await.exits(0);
    assert_eq!(env.read("out/own.txt"), "x");
}

#[tokio::test]
async fn tenons_own_data_is_closed_to_a_workflow() {
    let env = TestEnv::default();
    let write =
        step("write", "file.write", json!({ "text": "{}", "path": "../home/settings.json" }));
    assert_eq!(refusal(&env, json!([write])).await, "grant.folder");
}

#[tokio::test]
async fn a_redirect_to_another_host_is_refused_unless_the_step_names_it() {
    let (env, other) = (TestEnv::default(), Site::replying([reply(200, &[], "far")]));
    let far = other.url("/far");
    let site = Site::web(move |heard| match heard.line.as_str() {
        "GET /away" => reply(302, &[("location", &far)], ""),
        "GET /moved" => reply(302, &[("location", "/here")], ""),
        _ => reply(200, &[], "near"),
    });
    let get = |arguments: Json| step("get", "http.request", arguments);
    let away = site.url("/away");
    assert_eq!(refusal(&env, json!([get(json!({ "url": away }))])).await, "grant.redirect");
    env.write("rows.csv", format!("url\n{away}\n"));
    let from_data = each_row(get(json!({ "url": formula("item.url") })));
    assert_eq!(refusal(&env, from_data).await, "grant.redirect");
    assert!(other.heard().is_empty());

    let moved = run(&env, json!([get(json!({ "url": site.url("/moved") }))])).await;
    assert_eq!(moved.exits(0).text("/outputs/text"), "near");
    let named = get(json!({ "url": away, "other_hosts": [other.url("")] }));
    assert_eq!(run(&env, json!([named])).await.exits(0).text("/outputs/text"), "far");
}

#[tokio::test]
async fn data_cant_name_a_program_a_secret_a_mail_server_or_a_workflow() {
    let (mut env, site) = (TestEnv::default(), Site::replying([reply(200, &[], "")]));
    env.set("TENON_SECRET_TRUE", "a-stored-secret");
    env.write("rows.csv", "name\nsh\n");
    let cell = formula("item.name");
    let mail = json!({ "text": "Hi", "to": ["a@example.com"], "subject": "Hi",
        "from": "b@example.com", "server": formula("'localhost' if item.name else ''"),
        "port": site.port });
    let cases = [
        ("system.command", json!({ "program": cell }), "grant.command"),
        ("http.request", json!({ "url": site.url("/"), "secret": cell }), "grant.secret"),
        ("chat.send", json!({ "text": "Hi", "service": "slack", "secret": cell }), "grant.secret"),
        ("mail.send", mail, "grant.host"),
        ("workflow.call", json!({ "workflow": cell }), "grant.workflow"),
    ];
    for (node, arguments, code) in cases {
        assert_eq!(refusal(&env, each_row(step("a", node, arguments))).await, code);
    }
    assert!(site.heard().is_empty());
}

#[tokio::test]
async fn a_formula_grants_the_host_only_if_its_fixed_part_ends_it() {
    let env = TestEnv::default();
    env.write("rows.csv", "id\n");
    let get =
        |url: &str| each_row(step("get", "http.request", json!({ "url": { "template": url } })));
    let fixed = grant(&env, get("https://example.com/items/{{ item.id }}")).await;
    assert_eq!((&fixed["hosts"], &fixed["any_host"]), (&json!(["example.com"]), &json!(false)));
    let open = grant(&env, get("https://example.com{{ item.id }}")).await;
    assert_eq!((&open["hosts"], &open["any_host"]), (&json!([]), &json!(true)));
}

#[tokio::test]
async fn a_called_workflow_is_part_of_the_grant() {
    let env = TestEnv::default();
    env.write("in/a.txt", "a");
    let call = json!({ "workflow": "template:zip-folder", "inputs": { "source": "in", "target": "in.zip" } });
    compile(&env, json!([step("call", "workflow.call", call)])).await;
    env.tenon(&["run", CANVAS]).await.exits(1).says(&["/work/in and its subfolders"]);
    env.tenon(&["run", CANVAS, "--yes"]).await.exits(0);
}
