use serde_json::{Value as Json, json};
use tenon_workflow::*;

use crate::catalog::*;

fn with(trigger: Json, over: &str) -> Result<Workflow, Problems> {
    let steps = [each("each1", json!(over), json!([node("a1", "image.compress", json!({}))]))];
    let file = json!({ "name": "Test", "trigger": trigger, "steps": steps });
    enrich(&PlanFile::read(file.to_string().as_bytes())?.plan, &catalog())
}

fn cron(pattern: &str) -> Json {
    json!({ "kind": "schedule", "cron": pattern })
}

#[test]
fn a_trigger_goes_through_plan_and_canvas_and_is_shown_in_words() {
    let zoned =
        json!({ "kind": "schedule", "cron": "0 9 * * MON,7", "time_zone": "Asia/Shanghai" });
    let folder = json!({ "kind": "folder", "folder": "in", "file_kind": "image", "pattern": "a*" });
    for (trigger, en, zh) in [
        (cron("30 8 * * 1-5"), "every weekday at 08:30", "每周一至周五 08:30"),
        (cron("0 9,17 * * *"), "every day at 09:00, 17:00", "每天 09:00、17:00"),
        (cron("*/15 * * * *"), "every 15 minutes", "每 15 分钟"),
        (cron("0 */2 * * 6"), "every Saturday, every 2 hours", "每周六，每 2 小时"),
        (cron("*/5 * * * * *"), "every 5 seconds", "每 5 秒"),
        (cron("* * * * * *"), "every second", "每秒"),
        (cron("0 * * * *"), "every hour", "每小时"),
        (cron("15 * * * *"), "every hour from 00:15 to 23:15", "00:15 至 23:15 每小时"),
        (
            cron("*/15 9-17 * * 1-5"),
            "every weekday, every 15 minutes from 09:00 to 17:45",
            "每周一至周五，09:00 至 17:45 每 15 分钟",
        ),
        (
            cron("0 9 1 1,12 *"),
            "on day 1 of January, December at 09:00",
            "每年 1、12 月 1 日 09:00",
        ),
        (cron("0 9 * 3 1"), "every Monday in March at 09:00", "每年 3 月的每周一 09:00"),
        (cron("*/7 * * * *"), "by the cron pattern */7 * * * *", "按 cron 表达式 */7 * * * *"),
        (cron("0 0 1 * *"), "on day 1 of every month at 00:00", "每月 1 日 00:00"),
        (cron("0 18 L * *"), "on the last day of every month at 18:00", "每月最后一天 18:00"),
        (
            zoned,
            "every Monday, Sunday at 09:00 (Asia/Shanghai)",
            "每周一、周日 09:00（Asia/Shanghai）",
        ),
        (folder, "when a file arrives in in (image, a*)", "in 中有新文件时（image, a*）"),
        (json!({ "kind": "webhook" }), "when its webhook is called", "Webhook 被调用时"),
    ] {
        let canvas = Canvas { workflow: with(trigger.clone(), "in").unwrap(), history: None };
        let text = canvas.write(&catalog());
        assert_eq!(
            serde_json::from_str::<Json>(&text).unwrap()["nodes"][0]["data"]["trigger"],
            trigger
        );
        assert_eq!(Canvas::read(text.as_bytes(), &catalog()).unwrap(), canvas);
        let start = canvas.workflow.figures(&catalog()).remove(0);
        let shown: Vec<_> = start.chips.into_iter().map(|chip| chip.value).collect();
        assert_eq!(shown, [Label::new(en, zh)]);
    }
}

#[test]
fn a_trigger_that_can_never_fire_or_holds_a_token_is_refused() {
    for (trigger, reason) in [
        (cron("every day"), "can't be read"),
        (cron("61 * * * *"), "can't be read"),
        (cron("0 9 30 2 *"), "never comes"),
        (
            json!({ "kind": "schedule", "cron": "0 9 * * *", "time_zone": "Asia/Shangai" }),
            "no time zone",
        ),
        (json!({ "kind": "folder", "folder": " " }), "no folder"),
        (
            json!({ "kind": "folder", "folder": "in", "file_kind": "imag" }),
            "Did you mean \"image\"",
        ),
        (json!({ "kind": "webhook", "token": "x" }), "unknown field `token`"),
        (json!({ "kind": "folder", "folder": "in", "armed": true }), "unknown field `armed`"),
    ] {
        let problems = with(trigger, "in").unwrap_err().to_string();
        assert!(problems.contains(reason), "{problems}");
    }
}

#[test]
fn only_a_loop_over_the_watched_folder_takes_the_new_file() {
    let inputs = |over| with(json!({ "kind": "folder", "folder": "in" }), over).unwrap().inputs;
    let taken: Vec<_> = inputs("./in/").into_iter().map(|it| (it.name, it.optional)).collect();
    assert_eq!(taken, [(NEW_FILE.to_owned(), true)]);
    assert_eq!(inputs("other"), []);
}
