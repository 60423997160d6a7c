//! Results as a person reads them.

use serde_json::json;
use tenon_scripted::Answer;
use tenon_tests::TestEnv;

use crate::hand_made::{CANVAS, compile, each, formula, step};

#[tokio::test]
async fn a_run_says_which_item_failed_and_retry_does_only_that_one() {
    let env = TestEnv::default();
    env.photo("in/a.png", 8, 8);
    env.write("in/b.png", "no picture");
    let save = step("save", "image.save", json!({ "folder": "out" }));
    let mut looped = each(json!("in"), json!([save]));
    looped["keep_going"] = json!(true);
    compile(&env, json!([looped])).await;
    let told = env.tenon(&["run", CANVAS, "--yes"]).await.exits(1).stdout;
    assert!(told.contains("1 of 2 files done. 1 failed.\n  in/b.png failed because "), "{told}");
    assert!(!told.contains(['[', '{']), "{told}");

    env.photo("in/b.png", 8, 8);
    let id = told.split_once("tenon retry ").unwrap().1.lines().next().unwrap();
    let retried = env.tenon(&["retry", id, "--json"]).await.exits(0).json();
    assert_eq!(retried["changes"].as_array().unwrap().len(), 1);
    assert_eq!(retried["outputs"]["results"], json!(["out/a.png", "out/b.png"]));
    assert_eq!(retried["can_retry"], false);
    let again = env.tenon(&["retry", id, "--json"]).await.exits(1);
    assert_eq!(again.text("/error/code"), "retry.nothing");
}

#[tokio::test]
async fn rows_are_printed_as_a_table() {
    let env = TestEnv::default();
    env.write("a.csv", "品名,n\n打印纸,3\nink,12\n");
    let read = step("read", "table.read", json!({ "path": "a.csv" }));
    let rows = step("rows", "table.rows", json!({ "table": formula("read.table") }));
    compile(&env, json!([read, rows])).await;
    let told = env.tenon(&["run", CANVAS, "--yes"]).await.exits(0).stdout;
    assert_eq!(
        told,
        "No file was changed.\nRows:\n  品名    n\n  打印纸  3\n  ink     12\n2 rows read.\n"
    );
}

#[tokio::test]
async fn the_card_has_the_counts_and_the_first_rows() {
    let script = [
        "title: Old pets\nfrom: pets.csv\nto: old.csv\n- filter rows: keep those over 5\n\
         - save table: into old.csv",
        "1\n2",
        "t = table.read('pets.csv')\n# filter rows\nt = table.filter(t, formula='age > 5')\n\
         # save table\ntable.save(t, 'old.csv')",
    ];
    let (env, _server) = crate::env(script.map(Answer::text)).await;
    env.write("pets.csv", "name,age\nRex,9\nTom,2\nBo,3\n");
    let request = "in pets.csv, keep those over 5, into old.csv";
    let built = env.tenon(&["build", request, "--yes", "--json"]).await.exits(0);
    let built = built.says(&["3 rows → 1 row", "name  age", "Rex   9"]).json();
    let filter = &built["trial"]["results"]["steps"][1];
    assert_eq!((&filter["taken"], &filter["given"]), (&json!(3), &json!(1)));
}
