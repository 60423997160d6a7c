//! The Teams and Activity screens.

use serde_json::json;
use tenon_scripted::{Answer, Scripted};
use tenon_tests::Desk;

use crate::window::Window;

const APPROVAL: &str = "Your approval is needed";
const AT_WORK: &str = "The team at work";

fn refund(answer: &str) -> [Answer; 5] {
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
