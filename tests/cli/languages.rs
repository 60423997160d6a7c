use serde_json::json;
use tenon_tests::TestEnv;

use crate::env_with_canvas;

const MISSING: [&str; 2] = ["check", "gone.json"];
const IN_ENGLISH: [&str; 2] = ["error[file.not_found]: \"gone.json\" doesn't exist", "hint: Check"];
const IN_CHINESE: [&str; 2] = ["错误[file.not_found]：“gone.json”不存在", "提示：请检查文件名"];

fn in_china(mut env: TestEnv) -> TestEnv {
    env.set("LANG", "zh_CN.UTF-8");
    env
}

#[tokio::test]
async fn an_error_is_in_the_language_of_the_system() {
    TestEnv::default().tenon(&MISSING).await.exits(1).says(&IN_ENGLISH);
    in_china(TestEnv::default()).tenon(&MISSING).await.exits(1).says(&IN_CHINESE);
}

#[tokio::test]
async fn the_language_in_the_settings_comes_first() {
    for (env, language, said) in
        [(TestEnv::default(), "zh", IN_CHINESE), (in_china(TestEnv::default()), "en", IN_ENGLISH)]
    {
        let settings = json!({ "version": 1, "language": language });
        env.write("../home/settings.json", settings.to_string());
        env.tenon(&MISSING).await.exits(1).says(&said);
    }
}

#[tokio::test]
async fn json_stays_english() {
    let env = in_china(TestEnv::default());
    let ran = env.tenon(&["check", "gone.json", "--json"]).await.exits(1).says(&IN_ENGLISH);
    let error = json!({
        "code": "file.not_found",
        "message": "\"gone.json\" doesn't exist",
        "hint": "Check the name, and the folder that it runs in.",
        "problems": [],
    });
    assert_eq!(ran.json()["error"], error);
}

#[tokio::test]
async fn a_step_fails_in_chinese_with_its_particulars() {
    let env = in_china(env_with_canvas().await);
    env.write("photo.png", "no picture");
    let inputs = ["--input", "path=photo.png", "--input", "width=5", "--input", "height=5"];
    let ran = env.tenon(&[&["run", "crop.json", "--yes"][..], &inputs].concat()).await.exits(1);
    ran.says(&["错误[image.unknown_format]：“photo.png”不是", "（步骤 "]);
}

#[tokio::test]
async fn a_template_asks_and_reports_in_chinese() {
    let env = in_china(TestEnv::default());
    env.write("rows.json", "[1]");
    let inputs = ["--input", "source=rows.json", "--input", "target=rows.csv"];
    let command = [&["run", "template:convert-table", "--yes"][..], &inputs].concat();
    env.tenon(&command).await.exits(1).says(&["这个工作流可以：", "第 1 项不是对象"]);
}

#[tokio::test]
async fn a_mistake_in_a_plan_is_explained_in_chinese() {
    let env = in_china(TestEnv::default());
    env.write("plan.py", "x = (");
    env.tenon(&["compile", "plan.py"]).await.exits(1).says(&["第 1 行：有括号没有闭合"]);
}
