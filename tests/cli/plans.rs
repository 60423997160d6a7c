//! Plan files, and the templates as workflows.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_tests::TestEnv;
use tenon_tests::site::{Site, ok, reply};

fn plan(node: &str, arguments: Json) -> String {
    let step = json!({ "id": "only", "kind": "node", "node": node, "arguments": arguments });
    json!({ "name": "One step", "steps": [step] }).to_string()
}

#[tokio::test]
async fn a_plan_is_completed_into_a_canvas_that_runs() {
    let env = TestEnv::default();
    env.photo("a.png", 200, 100);
    let resize = plan("image.resize", json!({ "image": "a.png", "width": 50 }));
    env.write("plan.json", format!("\u{FEFF}{resize}"));

    let printed = env.tenon(&["compile", "plan.json"]).await.exits(0);
    let written = env.tenon(&["compile", "plan.json", "--out", "w.json", "--json"]).await;
    assert_eq!(written.exits(0).text("/out"), "w.json");
    assert_eq!(printed.stdout, env.read("w.json"));
    env.tenon(&["run", "w.json", "--yes"]).await.exits(0);
    assert_eq!(env.size_of("a-edited.png"), (50, 25));
    env.tenon(&["compile", "w.json"]).await.exits(1).says(&["not a plan", "run it as it is"]);
}

#[tokio::test]
async fn a_bad_plan_is_refused_with_the_place_and_writes_nothing() {
    let env = TestEnv::default();
    let good = plan("image.resize", json!({ "width": 50 }));
    let cases = [
        (String::new(), "not_a_plan", "line 1"),
        (good[..40].to_owned(), "not_a_plan", "column 40"),
        (good.replace("arguments", "args"), "not_a_plan", "steps[0]"),
        (good.replacen('{', r#"{"version":2,"#, 1), "newer_format", "Update Tenon"),
        (good.clone() + &" ".repeat(8 << 20), "too_large", "8 MB"),
        (good.replace("resize", "resise"), "unknown_node", "image.resize"),
        (good.replace("50", "\"wide\""), "bad_value", "only.width"),
    ];
    for (text, code, place) in cases {
        env.write("plan.json", text);
        let ran = env.tenon(&["compile", "plan.json", "--out", "w.json", "--json"]).await;
        let ran = ran.exits(1).says(&["plan.invalid", place]);
        assert_eq!(ran.text("/error/problems/0/code"), code);
        assert!(!env.folder().join("w.json").exists());
    }
}

#[tokio::test]
async fn each_file_in_templates_is_listed_in_both_languages_with_source_and_target() {
    let listed = TestEnv::default().tenon(&["templates", "--json"]).await.exits(0).json();
    let mut names = BTreeSet::new();
    for template in listed.as_array().unwrap() {
        names.insert(format!("{}.json", template["name"].as_str().unwrap()));
        for words in [&template["title"], &template["description"]] {
            assert!(words["en"] != "" && !words["zh"].as_str().unwrap().is_ascii(), "{template}");
        }
        let inputs = template["inputs"].as_array().unwrap().iter();
        let is_needed = |input: &&Json| input["default"].is_null() && input["optional"] != true;
        let needed = inputs.filter(is_needed).map(|input| &input["name"]);
        let expected: &[&str] = match template["name"].as_str().unwrap() {
            "reconcile-tables" => &["source", "other", "target", "key", "amount"],
            "customer-statements" => &["source", "target", "customer", "amount"],
            _ => &["source", "target"],
        };
        assert_eq!(json!(Vec::from_iter(needed)), json!(expected));
    }
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("../templates").read_dir().unwrap();
    assert_eq!(names, files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect());
}

#[tokio::test]
async fn a_template_is_exported_and_called_like_any_workflow() {
    let env = TestEnv::default();
    env.write("a.csv", "fruit,kg\npear,2\n");
    let export = ["export", "template:convert-table", "--to", "canvas", "--out", "w.json"];
    env.tenon(&export).await.exits(0);
    let run = ["run", "w.json", "-y", "--input", "source=a.csv", "--input", "target=b.tsv"];
    env.tenon(&run).await.exits(0);
    assert!(env.read("b.tsv").contains("pear\t2"));

    let inputs = json!({ "source": "a.csv", "target": "c.tsv" });
    let call = json!({ "workflow": "template:convert-table", "inputs": inputs });
    env.write("plan.json", plan("workflow.call", call));
    env.tenon(&["compile", "plan.json", "--out", "w.json"]).await.exits(0);
    env.tenon(&["run", "w.json", "-y"]).await.exits(0);
    assert_eq!(env.read("c.tsv"), env.read("b.tsv"));
}

#[tokio::test]
async fn a_target_that_is_no_folder_fails_the_run_and_not_each_photo() {
    let env = TestEnv::default();
    env.photo("in/a.png", 8, 8);
    env.write("taken", "a file");
    let run =
        ["run", "template:resize-photos", "--input", "source=in", "--input", "target=taken", "-y"];
    env.tenon(&run).await.exits(1).says(&["file.not_folder", "taken"]);
    assert_eq!(env.read("taken"), "a file");
}

#[tokio::test]
async fn an_unknown_template_suggests_the_closest() {
    let env = TestEnv::default();
    let ran = env.tenon(&["run", "template:resize_photo"]).await.exits(1);
    ran.says(&["template.unknown", "Did you mean \"resize-photos\"?"]);
    let ran = env.tenon(&["export", "template:", "--to", "canvas"]).await.exits(1);
    ran.says(&["template.unknown", "convert-table", "unzip"]);
}

#[tokio::test]
async fn a_web_answer_is_taken_as_data_or_as_a_table() {
    let site = Site::web(|heard| match heard.line.ends_with(".csv") {
        true => reply(200, &[], "bird,seen\nwren,3\njay,9\n"),
        false => ok(json!([{ "bird": "wren", "seen": 3 }, { "bird": "jay", "seen": 9 }])),
    });
    let (api, csv) = (site.url("/birds"), site.url("/birds.csv"));
    let env = TestEnv::default();
    let plan = format!(
        r#"page = http.request("{api}")
json.save(page, "all.json", compact=True)
file.write(json.get(page, "[1].bird"), "name.txt")
table.save(list.filter(page, lambda b: b["seen"] > 5), "many.csv")
table.save(page.data, "data.csv")
table.save(page, "page.csv")
table.save(table.top(table.read("{csv}"), 1), "first.csv")
for bird in page:
    file.append(bird["bird"], "names.txt")
"#
    );
    env.write("plan.py", plan);
    env.tenon(&["compile", "plan.py", "--out", "w.json"]).await.exits(0);
    env.tenon(&["run", "w.json", "--yes"]).await.exits(0);
    let lines = |file: &str| Vec::from_iter(env.read(file).lines()).join(" ");
    for (file, expected) in [
        ("all.json", r#"[{"bird":"wren","seen":3},{"bird":"jay","seen":9}]"#),
        ("name.txt", "jay"),
        ("many.csv", "bird,seen jay,9"),
        ("data.csv", "bird,seen wren,3 jay,9"),
        ("page.csv", "bird,seen wren,3 jay,9"),
        ("first.csv", "bird,seen wren,3"),
        ("names.txt", "wren jay"),
    ] {
        assert_eq!(lines(file), expected, "{file}");
    }
}
