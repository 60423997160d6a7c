//! The Teams and Activity screens.

use serde_json::json;
use tenon_scripted::{Answer, Scripted};
use tenon_tests::Desk;

use crate::window::Window;

const APPROVAL: &str = "Your approval is needed";
const AT_WORK: &str = "The team at work";

pub fn refund(answer: &str) -> [Answer; 5] {
    [
        Answer::text("team"),
        Answer::call("afterSalesSpecialist", json!({ "task": "Refund order 88231" })),
        Answer::call("applyRefund", json!({ "order": "88231", "kind": "refund" })),
        Answer::text(answer),
        Answer::text(answer),
    ]
}

async fn refunds(desk: &Desk) -> u64 {
    desk.tenon(&["shop", "show", "--json"]).await.json()["counts"]["refunds"].as_u64().unwrap()
}

#[tokio::test]
async fn bitmall_refunds_only_what_is_approved() {
    let script = [refund("Then it stays yours."), refund("It is **refunded**. <img src=x>")];
    let model = Scripted::start(script.into_iter().flatten()).await;
    let desk = Desk::with_endpoint(&model.base_url());
    let window = Window::open(&desk).await;

    window.click("Teams").await;
    window.shows("Who is on this team").await;
    window.send("Message", "Please refund order 88231").await;
    window.part_shows(APPROVAL, "Refund ¥299 for order 88231").await;
    window.part_shows(AT_WORK, "After-sales specialist").await;
    window.click("Decline").await;
    window.shows("Then it stays yours.").await;
    assert_eq!(refunds(&desk).await, 0);

    window.send("Message", "Do refund it after all").await;
    window.part_shows(APPROVAL, "88231").await;
    window.click("Activity").await;
    window.part_shows("Timeline", "Under way").await;
    window.click("Teams").await;
    window.click("Approve").await;
    window.has("//strong[. = 'refunded']").await;
    window.part_shows("Chat", "<img src=x>").await;
    assert_eq!(refunds(&desk).await, 1);
    window.click("Shop").await;
    window.has("//li[contains(., '88231')][contains(., 'refunded')]").await;
    drop(window);

    let window = Window::open(&desk).await;
    window.click("Activity").await;
    window.has("//tr[th = 'Refund or exchange'][td[1] = '2']").await;
    window.part_shows("Calls", "Supervisor").await;
    window.click("Teams").await;
    window.click("Please refund order 88231").await;
    window.part_shows("Chat", "Then it stays yours.").await;
    window.part_shows(AT_WORK, "Refund or exchange").await;
}

#[tokio::test]
async fn research_shows_its_steps_and_review_its_declaration() {
    let model = Scripted::start([
        Answer::text("coder"),
        Answer::call("runJavaScript", json!({ "code": "return 6 * 7" })),
        Answer::text("It is 42."),
        Answer::json(json!({ "next": "FINISH" })),
        Answer::json(json!({ "example": "abc", "code": "return input.toUpperCase()" })),
        Answer::text("no issues"),
    ])
    .await;
    let desk = Desk::with_endpoint(&model.base_url());
    let window = Window::open(&desk).await;

    window.click("Teams").await;
    window.choose("Team", "Research").await;
    window.send("Message", "What is 6 times 7?").await;
    for step in ["Next: Coder", "It is 42.", "Finished"] {
        window.part_shows("Step by step", step).await;
    }

    window.click("New conversation").await;
    window.choose("Team", "Code and review").await;
    window.send("Message", "Put a text in capitals").await;
    for words in ["Passed", "input.toUpperCase()", "ABC"] {
        window.part_shows("Review of the script", words).await;
    }
}

#[tokio::test]
async fn a_stopped_message_comes_back_and_can_be_sent_again() {
    let script = [Answer::hang()].into_iter().chain(refund("unsaid").into_iter().take(3));
    let model = Scripted::start(script).await;
    let desk = Desk::with_endpoint(&model.base_url());
    let window = Window::open(&desk).await;

    window.click("Teams").await;
    window.shows("Who is on this team").await;
    window.send("Message", "Please refund order 88231").await;
    model.wait_for_requests(1).await;
    window.click("Stop").await;
    model.wait_for_hangups(1).await;
    window.part_shows("Chat", "stopped").await;
    window.has("//textarea[. = 'Please refund order 88231']").await;

    window.part_click("Chat", "Send").await;
    window.part_shows(APPROVAL, "88231").await;
    window.click("Stop").await;
    window.has("//textarea[. = 'Please refund order 88231']").await;
    assert!(!window.has_part(APPROVAL).await);
    assert_eq!(refunds(&desk).await, 0);
}

#[tokio::test]
async fn the_shop_takes_a_table_once_it_is_put_right() {
    let model = Scripted::start([]).await;
    let desk = Desk::with_endpoint(&model.base_url());
    let window = Window::open(&desk).await;
    window.click("Settings").await;
    window.choose("Language", "简体中文").await;
    window.click("团队").await;
    window.click("店铺").await;

    for (table, outcome) in [
        ("名称;价格\n台灯;89\n风扇;\n", "第 2 行的“价格”是空的"),
        ("名称;价格\n台灯;89\n风扇;129\n", "已导入"),
    ] {
        desk.write("goods.csv", table);
        window.click("导入：商品").await;
        window.answer_dialog("导入到店铺", &desk.folder().join("goods.csv")).await;
        window.shows(outcome).await;
    }
    window.has("//li[contains(., '风扇')][contains(., '¥129')]").await;
    assert_eq!(desk.tenon(&["shop", "show", "--json"]).await.json()["counts"]["products"], 2);
}
