//! `tenon memory` and `tenon skills`, and what they do for `tenon build`.

use std::fs;

use serde_json::json;
use tenon_scripted::Answer;
use tenon_tests::TestEnv;

use crate::env;

#[tokio::test]
async fn a_fact_said_once_finds_the_folder_in_a_later_build() {
    let requirement = "title: Invoices\nfrom: papers/2031\n- zip files: zip my invoices";
    let script = [requirement, "1", "# zip files\nzip.create(['papers/2031'])"];
    let (env, server) = env(script.map(Answer::text)).await;
    env.write("papers/2031/a.txt", "paid");

    let fact = "my invoices are in papers/2031";
    let told = env.tenon(&["build", fact, "--yes", "--json"]).await.exits(0).json();
    assert_eq!(told["answer"], format!("Remembered: “{fact}”"));
    assert!(told.get("definition_id").is_none() && server.received().is_empty());

    let built = env.tenon(&["build", "zip my invoices", "--yes", "--json"]).await.exits(0);
    assert!(server.requests()[0].to_string().contains(fact));
    let id = built.says(&[&format!("From memory: {fact}")]).text("/definition_id");
    env.tenon(&["run", &id, "--yes"]).await.exits(0);
    assert!(env.folder().join("papers/2031.zip").is_file());
}

#[tokio::test]
async fn facts_are_added_listed_and_forgotten() {
    let env = TestEnv::default();
    env.tenon(&["memory", "add", "covers", "are", "square"]).await.exits(0);
    env.tenon(&["memory", "add", "记住：我的发票在 ~/票据"]).await.exits(0);
    let listed = env.tenon(&["memory", "list"]).await.exits(0).stdout;
    assert_eq!(listed, "  2  我的发票在 ~/票据\n  1  covers are square\n");

    env.tenon(&["memory", "forget", "1"]).await.exits(0);
    env.tenon(&["memory", "forget", "1"]).await.exits(1).says(&["fact.not_found"]);
    let left = env.tenon(&["memory", "list", "--json"]).await.exits(0).json();
    assert_eq!((left.as_array().unwrap().len(), &left[0]["path"]), (1, &json!("~/票据")));
}

#[tokio::test]
async fn skills_are_listed_with_what_is_wrong_with_a_file() {
    let env = TestEnv::default();
    fs::create_dir_all(env.home().join("skills")).unwrap();
    fs::write(env.home().join("skills/bare.md"), "Crop them.").unwrap();
    let listed = env.tenon(&["skills"]).await.exits(0).says(&["skill.invalid", "bare.md"]);
    assert!(listed.stdout.contains("dated-backup (built in)"), "{}", listed.stdout);
}
