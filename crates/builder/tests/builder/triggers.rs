use serde_json::{Value as Json, json};
use tenon_builder::trigger::{apply, find};
use tenon_workflow::{NEW_FILE, Plan, Trigger, Workflow, enrich};

/// The trigger in a few words, or nothing.
fn read(wording: &str, source_folder: Option<&str>) -> String {
    let Some(found) = find(wording, source_folder) else { return String::new() };
    assert!(wording.contains(&found.words), "{found:?}");
    let parts = match found.trigger {
        Trigger::Schedule(it) => vec![Some(it.cron), it.time_zone],
        Trigger::Folder(it) => vec![Some(it.folder), it.file_kind, it.pattern],
        Trigger::Webhook {} => vec![Some("webhook".to_owned())],
    };
    parts.into_iter().flatten().collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    let got = cases.iter().map(|(wording, wanted)| (wording, wanted, read(wording, None)));
    let wrong: Vec<_> = got.filter(|(_, wanted, got)| *wanted != got).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn schedules_are_read_in_english() {
    assert_reads(&[
        ("Every morning, zip notes", "0 9 * * *"),
        ("zip notes weekdays at 8:30", "30 8 * * 1-5"),
        ("every 15 minutes fetch the feed", "*/15 * * * *"),
        ("fetch it every half hour on weekdays", "*/30 * * * 1-5"),
        ("every two hours, fetch it", "0 */2 * * *"),
        ("fetch the feed hourly", "0 * * * *"),
        ("Back up notes each night", "0 22 * * *"),
        ("each Friday zip the reports", "0 9 * * 5"),
        ("every weekday morning at 7.45, mail it", "45 7 * * 1-5"),
        ("Mondays at 10 clean up", "0 10 * * 1"),
        ("once a week empty tmp", "0 9 * * 1"),
        ("resize to 600 every day at 5 p.m.", "0 17 * * *"),
        ("at 6pm every Friday mail the totals", "0 18 * * 5"),
        ("every Monday and Thursday evening at 7 tidy up", "0 19 * * 1,4"),
        ("every Friday to Monday at noon", "0 12 * * 5,6,7,1"),
        ("every night at 2 back up", "0 2 * * *"),
        ("every day at midnight", "0 0 * * *"),
        ("daily at 12am UTC", "0 0 * * * | UTC"),
        ("every day at 9am and 5pm Europe/Berlin", "0 9,17 * * * | Europe/Berlin"),
        ("every day, zip notes at 6:15 pm", "15 18 * * *"),
        ("on the 15th of every month total the sales for each week", "0 9 15 * *"),
        ("on the last day of each month at half past six in the evening", "30 18 L * *"),
        ("on the first Monday of every month, mail it", "0 9 * * 1#1"),
        ("every day at 8. No, not every day, every Sunday", "0 9 * * 7"),
    ]);
}

#[test]
fn schedules_are_read_in_chinese() {
    assert_reads(&[
        ("每周一上午九点把报表发给我", "0 9 * * 1"),
        ("每天早上备份 notes", "0 9 * * *"),
        ("每天把 notes 压缩一下", "0 9 * * *"),
        ("工作日 8:30 抓取新闻", "30 8 * * 1-5"),
        ("每晚十点半清理下载", "30 22 * * *"),
        ("每周一到周五下午6点15分汇总", "15 18 * * 1-5"),
        ("每周二、周日中午整理", "0 12 * * 2,7"),
        ("每隔十五分钟检查一次", "*/15 * * * *"),
        ("每半小时抓取一次", "*/30 * * * *"),
        ("请每天定时备份", "0 9 * * *"),
        ("每个工作日早上8点发邮件", "0 8 * * 1-5"),
        ("每星期五下午三点二十清理", "20 15 * * 5"),
        ("每周一次清理", "0 9 * * 1"),
        ("每月25号北京时间凌晨两点备份", "0 2 25 * * | Asia/Shanghai"),
        ("每月最后一天统计每天的销量", "0 9 L * *"),
        ("每天上午9点和下午5点发邮件", "0 9,17 * * *"),
    ]);
}

#[test]
fn watched_folders_and_webhooks_are_read() {
    assert_reads(&[
        ("whenever a PDF lands in inbox, take out its text", "inbox | pdf"),
        ("shrink it when a new photo is added to the trip folder.", "trip | image"),
        ("every time I drop a CSV file into \"raw data\" clean it", "raw data | csv"),
        ("when an invoice arrives in ~/Scans, copy it", "~/Scans"),
        ("as soon as new files show up, sort them", "."),
        ("watch drop for new videos and move them", "drop | video"),
        ("每当 inbox 里有新的 PDF 时，提取文字", "inbox | pdf"),
        ("当有图片放入 相册 文件夹时压缩它", "相册 | image"),
        ("下载文件夹一有新文件就归类", "下载"),
        ("监控 inbox 文件夹，把图片缩小", "inbox"),
        ("每当有新的PDF放进inbox，就提取文字", "inbox | pdf"),
        ("inbox 里一出现新照片就压缩", "inbox | image"),
        ("Whenever a new screenshot appears in Desktop, move it to shots", "Desktop | image"),
        ("when my webhook is called, add a row", "webhook"),
        ("收到 webhook 请求时追加一行", "webhook"),
    ]);
    assert_eq!(read("when a photo lands in My Trip shrink it", Some("My Trip")), "My Trip | image");
    assert_eq!(read("whenever a PDF arrives, copy it out of in", Some("in")), "in | pdf");
    let found = find("Whenever a PDF lands in inbox, take out its text", None).unwrap();
    assert_eq!(found.words, "Whenever a PDF lands in inbox");
}

#[test]
fn words_about_the_data_and_times_that_cron_lacks_are_no_trigger() {
    let none = [
        "shrink every photo in trip",
        "total the sales for each month",
        "one sheet for every week",
        "sum each day's orders",
        "mail the daily report to me",
        "total the sales monthly",
        "keep the orders placed on weekends",
        "open weekly.csv",
        "find the top seller of every month",
        "计算每个人每天的工时",
        "每小时工资乘以 8",
        "stamp \"fresh every morning\" on it",
        "when an email arrives in my inbox",
        "when the image is saved, tell me",
        "post the total to my webhook",
        "every 45 minutes",
        "every other Monday",
        "every day at 27:00",
        "统计每个月的销售额",
        "按每天汇总订单",
        "每月销售额做成图表",
        "把每张照片缩小",
        "只保留工作日的记录",
        "当金额有空值时填 0",
        "把结果发到 webhook",
    ];
    assert_reads(&none.map(|wording| (wording, "")));
}

fn watching(steps: Json) -> Workflow {
    let mut plan: Plan = serde_json::from_value(json!({ "name": "Test", "steps": steps })).unwrap();
    apply(&find("whenever a PDF lands in inbox", None).unwrap().trigger, &mut plan);
    enrich(&plan, &tenon_nodes::registry()).unwrap()
}

#[test]
fn steps_for_one_file_get_the_new_file_of_a_watched_folder() {
    let copy = |arguments| json!({ "kind": "node", "id": "a1", "node": "file.copy", "arguments": arguments });
    let each =
        json!({ "kind": "for_each", "id": "each1", "body": [copy(json!({ "folder": "out" }))] });
    for step in
        [copy(json!({ "folder": "out" })), copy(json!({ "file": "inbox", "folder": "out" })), each]
    {
        let workflow = watching(json!([step]));
        assert_eq!(workflow.nodes(), ["file.list", "file.copy"]);
        let inputs: Vec<_> = workflow.inputs.iter().map(|it| (&*it.name, it.optional)).collect();
        assert_eq!(inputs, [(NEW_FILE, true)]);
    }
}

#[test]
fn a_step_for_the_whole_folder_keeps_the_whole_folder() {
    let merge = json!({ "kind": "node", "id": "a1", "node": "pdf.merge", "arguments": { "pdfs": "inbox" } });
    let workflow = watching(json!([merge]));
    assert!(workflow.trigger.is_some());
    assert!(workflow.inputs.iter().all(|input| input.name != NEW_FILE));
}
