//! How real nodes are joined when a plan leaves it to the enricher.

use serde_json::{Value as Json, json};

use crate::test_env::{TestEnv, photo};

fn node(id: &str, node: &str, arguments: Json) -> Json {
    json!({ "kind": "node", "id": id, "node": node, "arguments": arguments })
}

#[test]
fn of_several_outputs_of_one_type_the_first_is_linked() {
    let nodes = [("list.summarize", json!({ "items": [1, 2, 4] })), ("number.format", json!({}))];
    assert_eq!(TestEnv::new().chain(&nodes).unwrap()["text"], "7");
}

#[test]
fn two_results_of_one_run_never_replace_each_other() {
    let env =
        TestEnv::new().with_image("in/a.bmp", photo(4, 2)).with_image("in/a.png", photo(6, 2));
    let save = node("save", "image.save", json!({ "folder": "out", "format": "jpeg" }));
    env.steps(json!([{ "kind": "for_each", "id": "each", "over": "in", "body": [save] }]), "each")
        .unwrap();
    assert_eq!([env.image("out/a.jpg").width(), env.image("out/a (2).jpg").width()], [4, 6]);
}

#[test]
fn parts_that_nothing_takes_are_each_saved() {
    let env = TestEnv::new().with("t.csv", "team,n\nred,1\nblue,2\n");
    let saved = env.steps(
        json!([node("split", "table.split", json!({ "table": "t.csv", "column": "team" }))]),
        "each_table",
    );
    let paths = saved.unwrap()["results"].clone();
    let texts: Vec<_> =
        paths.as_array().unwrap().iter().map(|path| env.text(path.as_str().unwrap())).collect();
    assert_eq!(texts, ["team,n\r\nred,1\r\n", "team,n\r\nblue,2\r\n"]);
}

#[test]
fn a_loop_hands_its_record_to_a_step_that_takes_one() {
    let fill = node("fill", "text.fill", json!({ "text": "Hi {name}" }));
    let each =
        json!({ "kind": "for_each", "id": "each", "over": [{ "name": "Jo" }], "body": [fill] });
    assert_eq!(TestEnv::new().steps(json!([each]), "each").unwrap()["results"], json!(["Hi Jo"]));
}
