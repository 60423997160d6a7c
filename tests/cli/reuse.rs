//! Running a workflow by its name, and on other files than those that it names.

use serde_json::{Value as Json, json};
use tenon_tests::{Ran, TestEnv, chores};

const TOP: &str = "t = table.read('march.csv')\n\
                   t = table.filter(t, lambda row: row['amount'] > 100)\ntable.save(t, 'top.csv')";
const MARCH: &str = "name,amount,city\nAnn,150,Oslo\nBo,50,Rome\n";
const APRIL: &str = "name,amount,city\nCy,20,Bern\nDi,300,Kyiv\n";

/// Adds the workflow of a plan in the notation, and gives its id.
pub async fn add(env: &TestEnv, name: &str, plan: &str) -> String {
    env.write("plan.py", format!("workflow(name={name:?})\n{plan}"));
    env.tenon(&["compile", "plan.py", "--out", "w.json"]).await.exits(0);
    env.tenon(&["import", "w.json", "--json"]).await.exits(0).text("/definition_id")
}

pub async fn run(env: &TestEnv, name: &str, more: &[&str]) -> Ran {
    env.tenon(&[&["run", name, "--yes", "--json"], more].concat()).await
}

pub fn rows(env: &TestEnv, path: &str) -> Vec<String> {
    env.read(path).trim_start_matches('\u{FEFF}').lines().map(str::to_owned).collect()
}

async fn env_with_top() -> TestEnv {
    let env = TestEnv::default();
    env.write("march.csv", MARCH);
    env.write("april.csv", APRIL);
    add(&env, "Top orders", TOP).await;
    env
}

/// Each input as `name=default`.
fn defaults(inputs: &Json) -> Vec<String> {
    let text = |value: &Json| value.as_str().unwrap().to_owned();
    let pair = |input: &Json| format!("{}={}", text(&input["name"]), text(&input["default"]));
    inputs.as_array().unwrap().iter().map(pair).collect()
}

#[tokio::test]
async fn a_built_workflow_runs_on_another_folder_or_on_some_files() {
    let (env, _server) = crate::env(chores::shrink()).await;
    for photo in ["trip/a.png", "party/b.png", "party/c.png", "party/d.png"] {
        env.photo(photo, 120, 80);
    }
    let built = env.tenon(&["build", chores::SHRINK, "--yes", "--json"]).await.exits(0);
    assert_eq!(defaults(&built.json()["inputs"]), ["source=trip", "target=blog"]);
    let name = built.text("/name");
    let made = |folder: &str| {
        let files = env.folder().join(folder).read_dir().unwrap();
        let mut names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
        names.sort();
        names
    };

    run(&env, &name, &["--input", "source=party", "--input", "target=small"]).await.exits(0);
    assert_eq!(made("small"), ["b.png", "c.png", "d.png"]);
    assert_eq!(env.size_of("small/b.png"), (60, 40));
    run(&env, &name, &["party/b.png", "party/d.png"]).await.exits(0);
    assert_eq!(made("blog"), ["b.png", "d.png"]);
    run(&env, &name, &[]).await.exits(0);
    assert_eq!(made("blog"), ["a.png", "b.png", "d.png"]);
}

#[tokio::test]
async fn every_source_asset_and_target_is_an_input() {
    let cases: [(&str, &[&str]); 6] = [
        (
            "t = table.stack(['a.csv', 'b.csv'])\ntable.save(t, 'all.csv')",
            &["source=a.csv", "source_2=b.csv", "target=all.csv"],
        ),
        ("t = table.sort(table.read('a.csv'), 'n')\ntable.save(t, './a.csv')", &["source=a.csv"]),
        (
            "t = table.read('a.csv')\nworkbook.append(t, 'ledger.xlsx')",
            &["source=a.csv", "target=ledger.xlsx"],
        ),
        (
            "for row in table.rows(table.read('a.csv')):\n  \
             word.fill('offer.docx', row, f\"letters/{row['name']}.docx\")",
            &["source=a.csv", "template=offer.docx", "target=letters"],
        ),
        (
            "for f in file.list('in'):\n  img = image.overlay(image.read(f), 'seal.png')\n  \
             image.save(img, folder='out')",
            &["source=in", "logo=seal.png", "target=out"],
        ),
        ("for f in file.list('in'):\n  file.move(f, f'in/{f.extension}/')", &["source=in"]),
    ];
    let env = TestEnv::default();
    for (plan, inputs) in cases {
        add(&env, "Chore", plan).await;
        let checked = env.tenon(&["check", "w.json", "--json"]).await.exits(0);
        assert_eq!(defaults(&checked.json()["inputs"]), inputs, "{plan}");
    }
}

#[tokio::test]
async fn another_file_of_the_same_folder_needs_no_new_grant_and_one_elsewhere_does() {
    let env = env_with_top().await;
    run(&env, "Top orders", &[]).await.exits(0);
    assert_eq!(rows(&env, "top.csv"), ["name,amount,city", "Ann,150,Oslo"]);
    env.tenon(&["run", "Top orders", "april.csv"]).await.exits(0);
    assert_eq!(rows(&env, "top.csv"), ["name,amount,city", "Di,300,Kyiv"]);
    assert_eq!(env.read("march.csv"), MARCH);

    env.write("other/may.csv", APRIL);
    env.tenon(&["run", "Top orders", "other/may.csv"]).await.exits(1).says(&["grant."]);
    env.photo("a.png", 8, 8);
    run(&env, "Top orders", &["a.png"]).await.exits(1).says(&["run.no_place_for_file", "a.png"]);
    run(&env, "Top orders", &["june.csv"]).await.exits(1).says(&["file.not_found", "june.csv"]);
}

#[tokio::test]
async fn a_table_whose_columns_dont_fit_is_refused_before_anything_changes() {
    let env = TestEnv::default();
    env.write("march.csv", MARCH);
    add(&env, "Top", &format!("file.append('ran', 'log.txt')\n{TOP}")).await;
    let on = async |content: &str| {
        env.write("april.csv", content);
        run(&env, "Top", &["--input", "source=april.csv"]).await
    };

    on("name,sum,city\nDi,300,Kyiv\n").await.exits(1).says(&["run.columns_differ", "amount"]);
    assert!(!env.folder().join("log.txt").exists());

    on("Orders in April\n\nCity;Amount;Name\nKyiv;300;Di\nBern;20;Cy\n").await.exits(0);
    assert!(env.read("top.csv").contains("Kyiv") && !env.read("top.csv").contains("Bern"));
    let fewer = on("name,amount\nEd,400\n").await.exits(0);
    assert_eq!(rows(&env, "top.csv"), ["name,amount", "Ed,400"]);
    assert_eq!(
        fewer.text("/notes/0/message/en"),
        "\"april.csv\" lacks columns that \"march.csv\" has: city."
    );

    std::fs::remove_file(env.folder().join("march.csv")).unwrap();
    on("name,sum\nDi,300\n").await.exits(1).says(&["run.columns_differ", "amount"]);
    assert_eq!(rows(&env, "log.txt"), ["ran", "ran"]);
}

#[tokio::test]
async fn columns_that_would_give_a_wrong_result_without_an_error_are_refused() {
    let env = TestEnv::default();
    env.write("march.csv", MARCH);
    env.write("year.csv", MARCH);
    env.write("moved.csv", "amount,name,city\n300,Di,Kyiv\n");
    env.write("renamed.csv", "name,sum,city\nDi,300,Kyiv\n");
    add(&env, "Sort", "table.save(table.sort(table.read('march.csv'), 'B'), 'out.csv')").await;
    add(&env, "Stack", "table.save(table.stack(['march.csv', 'year.csv']), 'out.csv')").await;

    run(&env, "Sort", &["moved.csv"]).await.exits(1).says(&["run.columns_differ", "by letter"]);
    let stacked = run(&env, "Stack", &["--input", "source=renamed.csv"]).await;
    stacked.exits(1).says(&["run.columns_differ", "amount"]);
    run(&env, "Stack", &["moved.csv"]).await.exits(1).says(&["which input"]);
    assert!(!env.folder().join("out.csv").exists());
}

#[tokio::test]
async fn a_name_holds_the_date_or_the_name_of_the_source() {
    let env = env_with_top().await;
    let today = || jiff::ZonedDateTime::now().date().to_string();
    let before = today();
    let target = ["april.csv", "--input", "target=out/{month}/{source} {today}.csv"];
    run(&env, "Top orders", &target).await.exits(0);
    let paths = [before, today()].map(|day| format!("out/{}/april {day}.csv", &day[..7]));
    let path = paths.iter().find(|path| env.folder().join(path).exists()).unwrap();
    assert_eq!(rows(&env, path), ["name,amount,city", "Di,300,Kyiv"]);

    let plan = "t = table.read('march.csv')\nfacts = file.facts('march.csv')\n\
                table.save(t, f'{facts.stem}_copy.csv')";
    add(&env, "Copy", plan).await;
    run(&env, "Copy", &["april.csv"]).await.exits(0);
    assert_eq!(rows(&env, "april_copy.csv"), Vec::from_iter(APRIL.lines()));
}

#[tokio::test]
async fn workflows_are_listed_and_found_by_name_and_a_run_is_shown() {
    let env = env_with_top().await;
    let listed = env.tenon(&["workflows", "--json"]).await.exits(0).json();
    assert_eq!((&listed[0]["name"], &listed[1]), (&json!("Top orders"), &Json::Null));
    assert_eq!(defaults(&listed[0]["inputs"]), ["source=march.csv", "target=top.csv"]);

    let id = run(&env, "top ORDERS", &["april.csv"]).await.exits(0).text("/run_id");
    let shown = env.tenon(&["show", &id, "--json"]).await.exits(0);
    assert_eq!(shown.json()["inputs"], json!({ "source": "april.csv" }));
    assert_eq!([shown.text("/status"), shown.text("/changes/0/path")], ["succeeded", "top.csv"]);
    let shown = env.tenon(&["show", &id]).await.exits(0).stdout;
    for part in ["Top orders", "--input source=april.csv", "top.csv", "tenon undo"] {
        assert!(shown.contains(part), "{shown}");
    }

    run(&env, "Top order", &[]).await.exits(1).says(&["Did you mean \"Top orders\"?"]);
    let twin = add(&env, "TOP ORDERS", TOP).await;
    run(&env, "top orders", &[]).await.exits(1).says(&["workflow.ambiguous", &twin]);
}

#[tokio::test]
async fn a_bundle_carries_its_template_and_logo_to_another_computer_and_no_data() {
    let env = TestEnv::default();
    env.write("forms/letter.txt", "Dear {name}");
    env.photo("forms/logo.png", 10, 10);
    env.write("people.csv", "name\nAnn\n");
    let plan = "form = file.read('forms/letter.txt')\n\
                for row in table.rows(table.read('people.csv')):\n  \
                file.write(text.fill(form, row), f\"out/{row['name']}.txt\")\n\
                image.save(image.overlay(image.read('a.png'), 'forms/logo.png'), 'b.png')";
    add(&env, "Letters", plan).await;
    let export = ["export", "Letters", "--to", "bundle", "--out", "l.zip", "--json"];
    let exported = env.tenon(&export).await.exits(0);
    assert_eq!(exported.json()["files"], json!(["forms/letter.txt", "forms/logo.png"]));
    let bundle = env.folder().join("l.zip");
    let entries = || zip::ZipArchive::new(std::fs::File::open(&bundle).unwrap()).unwrap().len();
    assert_eq!(entries(), 3);
    let canvas = env.tenon(&["export", "Letters", "--to", "canvas"]).await;
    canvas.exits(0).says(&["forms/letter.txt", "bundle"]);

    let other = TestEnv::default();
    other.write("people.csv", "name\nBo\n");
    other.photo("a.png", 80, 60);
    other.tenon(&["import", bundle.to_str().unwrap()]).await.exits(0);
    run(&other, "Letters", &[]).await.exits(0);
    assert_eq!(other.read("out/Bo.txt").trim(), "Dear Bo");
    assert_eq!(other.size_of("b.png"), (80, 60));

    env.tenon(&[&export[..], &["--with", "source"]].concat()).await.exits(0);
    assert_eq!(entries(), 4);
    let unknown = env.tenon(&[&export[..], &["--with", "target"]].concat()).await;
    unknown.exits(1).says(&["bundle.unknown_input"]);
    std::fs::remove_file(env.folder().join("forms/logo.png")).unwrap();
    env.tenon(&export).await.exits(1).says(&["file.not_found", "logo.png"]);
    assert_eq!(entries(), 4);
    other.write("broken.zip", "no zip");
    other.tenon(&["import", "broken.zip"]).await.exits(1).says(&["bundle.invalid"]);
}
