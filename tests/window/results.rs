//! What is drawn is what runs, and what came of it is shown.

use serde_json::json;
use tenon_scripted::{Answer, Scripted};
use tenon_tests::{TestEnv, chores};

use crate::accessibility::findings;
use crate::editing::{EDITOR, add, select};
use crate::running::{RUN, env_for, open_plan, step};
use crate::window::Window;

const ACCOUNT: &str = "What came of it";

#[tokio::test]
async fn a_trial_shows_its_counts_and_rows_and_says_when_nothing_is_left() {
    let script = [
        "title: Old pets\nfrom: pets.csv\nto: old.csv\n- filter rows: keep those over 5\n\
         - save table: into old.csv",
        "1\n2",
        "t = table.read('pets.csv')\n# filter rows\nt = table.filter(t, formula='age > 5')\n\
         # save table\ntable.save(t, 'old.csv')",
    ];
    let model = Scripted::start(script.map(Answer::text)).await;
    let env = env_for(&model);
    env.write("pets.csv", "name,age\nRex,9\nTom,2\n<b>Bo</b>,7\n");
    let window = Window::open(&env).await;
    window.send("Message", "in pets.csv, keep those over 5, into old.csv").await;
    window.part_click("Requirement", "Confirm").await;
    window.part_click("Skeleton", "Confirm").await;
    window.part_shows("Trial", "3 rows → 2 rows").await;
    window.part_shows("The first rows", "<b>Bo</b>").await;
    window.screenshot("trial-en").await;
    assert_eq!(findings(&window).await, [""; 0]);

    window.click_containing("age > 5").await;
    window.fill("Formula", "age > 50").await;
    window.click("Apply").await;
    window.part_shows("Trial", "left nothing of 3 rows.").await;
    window.screenshot("empty-en").await;
}

#[tokio::test]
async fn the_failed_file_is_named_and_retried_and_a_partial_undo_is_remembered() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    env.photo("in/a.png", 8, 8);
    env.write("in/scan.png", "no picture");
    let body = [step("save", "image.save", json!({ "folder": "out" }))];
    let each =
        json!({ "id": "e", "kind": "for_each", "over": "in", "keep_going": true, "body": body });
    let window = open_plan(&env, json!({ "steps": [each] })).await;
    window.click("Run").await;
    window.part_click(RUN, "Start").await;
    window.click("Allow").await;
    window.part_shows(ACCOUNT, "1 of 2 files done. 1 failed.").await;
    window.part_shows("The items that failed", "in/scan.png").await;
    window.screenshot("run-en").await;
    assert_eq!(findings(&window).await, [""; 0]);

    env.photo("in/scan.png", 8, 8);
    env.write("out/a.png", "not to be done again");
    window.click("Retry the failed ones").await;
    window.part_shows(ACCOUNT, "2 of 2 files done.").await;
    assert_eq!(
        (env.size_of("out/scan.png"), &*env.read("out/a.png")),
        ((8, 8), "not to be done again")
    );

    window.shows("Undo takes back the first run and its retries together.").await;
    window.screenshot("retried-en").await;
    env.write("out/scan.png", "edited since");
    window.click("Undo").await;
    window.part_shows("Left alone", "out/a.png").await;
    window.part_shows("Left alone", "out/scan.png").await;
    window.click("Runs").await;
    window.click_containing("Partly undone").await;
    window.part_shows("Left alone", "It was edited after the run.").await;
    window.screenshot("undone-en").await;
}

#[tokio::test]
async fn a_column_is_picked_a_name_is_saved_as_typed_and_the_welcome_stays_away() {
    let mut env = TestEnv::default();
    env.set("HOME", env.folder());
    env.write("pets.csv", "name,age\nRex,9\nTom,2\n");
    let window = Window::open(&env).await;
    window.click("Skip this, and choose in Settings").await;
    window.click("Workflows").await;
    window.click("New workflow").await;
    add(&window, "sort table rows", "Sort rows").await;
    select(&window, "Read a table").await;
    window.fill("Table file", "pets.csv").await;
    select(&window, "Sort rows").await;
    window.choose("Choose a column for By column", "age").await;
    window.part_shows(EDITOR, "By column: age").await;
    window.screenshot("columns-en").await;

    window
        .click_at("//*[@aria-label = 'Workflow editor']//*[@role = 'figure']//*[. = 'End']")
        .await;
    window.click("Add a result").await;
    window.fill("Name", "Youngest").await;
    window.press("ctrl+s").await;
    window.part_click("Workflow", "Run").await;
    window.part_click(RUN, "Preview").await;
    window.part_shows("Youngest", "Tom").await;

    drop(window);
    // Killed so soon after saving, it may offer the editor's draft again, so any screen will do.
    let window = Window::open(&env).await;
    window.shows("No model is ready").await;
    assert!(!window.text_at("//body").await.contains("Skip this"));
}

#[tokio::test]
async fn a_trigger_is_turned_off_from_a_version_that_has_none() {
    let model = Scripted::start([]).await;
    let env = env_for(&model);
    let steps = [step("a", "text.template", json!({ "text": "hello" }))];
    let trigger = json!({ "kind": "schedule", "cron": "0 9 1 1 *" });
    let window = open_plan(&env, json!({ "trigger": trigger, "steps": steps })).await;
    window.click("Turn on…").await;
    window.click("Turn on").await;
    window.part_shows("Trigger", "Turn off").await;

    window.click("Edit").await;
    window
        .click_at("//*[@aria-label = 'Workflow editor']//*[@role = 'figure']//*[. = 'Start']")
        .await;
    window.choose("It runs", "When I run it").await;
    window.part_click(EDITOR, "Save").await;
    window.part_shows("Trigger", "Runs version 1 · Version 2 has no trigger").await;
    window.screenshot("trigger-en").await;
    window.click("Turn off").await;
    window.has("//*[@aria-label = 'Workflow'][not(.//*[@aria-label = 'Trigger'])]").await;
    assert_eq!(env.tenon(&["trigger", "list", "--json"]).await.json(), json!([]));
}

#[tokio::test]
async fn the_trial_the_account_and_the_columns_are_in_chinese_too() {
    let script = [
        "title: 大额订单\nfrom: 订单.csv\nto: 大额.csv\n- filter rows: 留下金额大于 100 的\n\
         - save table: 存成 大额.csv",
        "1\n2",
        "t = table.read('订单.csv')\n# filter rows\nt = table.filter(t, formula='金额 > 100')\n\
         # save table\ntable.save(t, '大额.csv')",
    ];
    let model = Scripted::start(script.map(Answer::text).into_iter().chain(chores::shrink())).await;
    let env = env_for(&model);
    env.write("../home/settings.json", r#"{"version":1,"language":"zh"}"#);
    let rows = (1..30).map(|n| format!("A{n:03},{},2024-03-{n:02}\n", n * 9));
    env.write("订单.csv", format!("单号,金额,日期\n{}", rows.collect::<Vec<_>>().concat()));
    env.photo("trip/a.png", 120, 80);
    env.photo("trip/c.png", 80, 120);
    let window = Window::open(&env).await;
    window.send("消息", "把 订单.csv 里，留下金额大于 100 的，存成 大额.csv").await;
    window.part_click("需求", "确认").await;
    window.part_click("骨架", "确认").await;
    window.part_shows("试运行", "29 行 → 18 行").await;
    window.screenshot("trial-zh").await;
    window.part_click("节点", "确认").await;
    window.shows("已生成并保存").await;
    window.click("运行").await;
    window.click("开始运行").await;
    window.click("允许").await;
    window.shows("已把 18 行存入 大额.csv。").await;
    window.screenshot("totals-zh").await;

    window.press("ctrl+n").await;
    window.shows("想让 Tenon").await;
    window.send("消息", chores::SHRINK).await;
    window.part_click("需求", "确认").await;
    window.part_click("骨架", "确认").await;
    window.has("//*[@aria-label = '试运行']//img[@alt = 'blog/c.png']").await;
    window.screenshot("pictures-zh").await;
    window.part_click("节点", "确认").await;
    window.shows("已生成并保存").await;
    env.write("trip/b.png", "no picture");
    window.click("运行").await;
    window.click("开始运行").await;
    window.click("允许").await;
    window.part_shows("失败的项", "trip/b.png").await;
    window.shows("重试失败的项").await;
    window.screenshot("run-zh").await;

    window.click("工作流").await;
    window.click("新建工作流").await;
    window.click("添加步骤").await;
    window.fill("这一步要做什么？", "筛选行").await;
    window.click_at("//*[@role = 'option'][.//strong = '筛选行']").await;
    let step = |title| {
        format!("//*[@aria-label = '工作流编辑器']//*[@role = 'figure']//h3[. = '{title}']")
    };
    window.click_at(&step("读取表格")).await;
    window.fill("表格文件", "订单.csv").await;
    window.click_at(&step("筛选行")).await;
    window.has("//option[. = '金额']").await;
    window.screenshot("columns-zh").await;
}

/// Builds a loop with a condition from an English request, up to its Nodes card.
async fn wide_photos(
    language: &str,
    message: &str,
    gates: [[&str; 2]; 2],
) -> (Scripted, TestEnv, Window) {
    let script = [
        "title: Wide photos\nfrom: trip\nto: blog\n- resize picture: halve the wide photos\n\
         - save picture: into blog",
        "for each photo in trip:\n  if it is wide:\n    1\n    2",
        "for f in file.list('trip'):\n  img = image.read(f)\n  \
         if img.width > img.height * 1.2 and f.extension in ['png', 'jpg']:\n    \
         # resize picture\n    img = image.resize(img, width=img.width // 2)\n    \
         # save picture\n    image.save(img, f'blog/{f.stem}.png')",
    ];
    let model = Scripted::start(script.map(Answer::text)).await;
    let env = env_for(&model);
    env.write("../home/settings.json", json!({ "version": 1, "language": language }).to_string());
    env.photo("trip/a.png", 120, 80);
    env.photo("trip/b.png", 80, 120);
    let window = Window::open(&env).await;
    window.send(message, "halve the wide photos in trip, into blog").await;
    for (place, [card, confirm]) in gates.into_iter().enumerate() {
        window.part_shows(card, confirm).await;
        window.screenshot(&format!("gate-{place}-{language}")).await;
        window.part_click(card, confirm).await;
    }
    (model, env, window)
}

#[tokio::test]
async fn formulas_are_shown_in_english_words() {
    let gates = [["Requirement", "Confirm"], ["Skeleton", "Confirm"]];
    let (_model, env, window) = wide_photos("en", "Message", gates).await;
    window.part_shows("Nodes", "is more than Image's height times 1.2 and this file's").await;
    window.part_shows("Nodes", "Width: [Image's width divided by 2 and rounded down]").await;
    window.part_shows("Trial", "blog/a.png").await;
    window.has("//section[@aria-label = 'Nodes'][not(contains(., 'Otherwise'))]").await;
    card_screenshots(&window, "Nodes", "en").await;
    window.part_click("Nodes", "Confirm").await;
    window.shows("Built and saved").await;
    window.click("Run").await;
    window.part_click(RUN, "Start").await;
    window.click("Allow").await;
    window.shows("Run again").await;
    window.screenshot("finished-en").await;
    assert_eq!(env.size_of("blog/a.png"), (60, 40));
}

#[tokio::test]
async fn formulas_and_the_actions_of_an_english_request_are_shown_in_chinese_words() {
    let (_model, env, window) =
        wide_photos("zh", "消息", [["需求", "确认"], ["骨架", "确认"]]).await;
    window.part_shows("节点", "图片的宽度大于图片的高度乘以 1.2，且当前文件的扩展名是").await;
    window.part_shows("需求", "→ 保存图片").await;
    window.part_shows("试运行", "blog/a.png").await;
    card_screenshots(&window, "节点", "zh").await;
    window.part_click("节点", "确认").await;
    window.shows("已生成并保存").await;
    window.click("运行").await;
    window.click("开始运行").await;
    window.click("允许").await;
    window.has("//*[@data-outcome = 'succeeded']").await;
    window.screenshot("finished-zh").await;
    assert_eq!(env.size_of("blog/a.png"), (60, 40));
}

/// The card is taller than the window.
async fn card_screenshots(window: &Window, card: &str, language: &str) {
    for end in ["start", "end"] {
        let card = format!("document.querySelector('section[aria-label=\"{card}\"]')");
        window.evaluate(&format!("{card}.scrollIntoView({{ block: '{end}' }})")).await;
        window.screenshot(&format!("nodes-{end}-{language}")).await;
    }
}
