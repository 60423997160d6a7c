//! The Teams and Activity screens.

use serde_json::json;
use tenon_scripted::{Answer, Scripted};
use tenon_tests::TestEnv;
use tenon_tests::site::{Site, reply};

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

async fn refunds(env: &TestEnv) -> u64 {
    env.tenon(&["shop", "show", "--json"]).await.json()["counts"]["refunds"].as_u64().unwrap()
}

#[tokio::test]
async fn bitmall_refunds_only_what_is_approved() {
    let script = [refund("Then it stays yours."), refund("It is **refunded**. <img src=x>")];
    let model = Scripted::start(script.into_iter().flatten()).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    let window = Window::open(&env).await;

    window.click("Teams").await;
    window.shows("Who is on this team").await;
    window.send("Message", "Please refund order 88231").await;
    window.part_shows(APPROVAL, "Refund ¥299 for order 88231").await;
    window.part_shows(AT_WORK, "After-sales specialist").await;
    window.click("Decline").await;
    window.shows("Then it stays yours.").await;
    assert_eq!(refunds(&env).await, 0);

    window.send("Message", "Do refund it after all").await;
    window.part_shows(APPROVAL, "88231").await;
    window.click("Activity").await;
    window.part_shows("Timeline", "Under way").await;
    window.click("Teams").await;
    window.click("Approve").await;
    window.has("//strong[. = 'refunded']").await;
    window.part_shows("Chat", "<img src=x>").await;
    assert_eq!(refunds(&env).await, 1);
    window.click("Shop").await;
    window.has("//li[contains(., '88231')][contains(., 'refunded')]").await;
    drop(window);

    let window = Window::open(&env).await;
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
    let env = TestEnv::with_endpoint(&model.base_url());
    let window = Window::open(&env).await;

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
    let env = TestEnv::with_endpoint(&model.base_url());
    let window = Window::open(&env).await;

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
    assert_eq!(refunds(&env).await, 0);
}

#[tokio::test]
async fn the_shop_takes_a_table_once_it_is_put_right() {
    let model = Scripted::start([]).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    let window = Window::open(&env).await;
    window.click("Settings").await;
    window.choose("Language", "简体中文").await;
    window.click("团队").await;
    window.click("店铺").await;

    for (table, outcome) in [
        ("名称;价格\n台灯;89\n风扇;\n", "第 3 行的“价格”是空的"),
        ("名称;价格\n台灯;89\n风扇;129\n", "已导入"),
    ] {
        env.write("goods.csv", table);
        window.click("导入：商品").await;
        window.answer_dialog("导入到店铺", &env.folder().join("goods.csv")).await;
        window.shows(outcome).await;
    }
    window.has("//li[contains(., '风扇')][contains(., '¥129')]").await;
    assert_eq!(env.tenon(&["shop", "show", "--json"]).await.json()["counts"]["products"], 2);
}

#[tokio::test]
async fn a_chat_that_is_not_open_is_marked_and_keeps_its_failed_message() {
    let script = refund("unsaid").into_iter().take(3).chain([Answer::hang()]);
    let model = Scripted::start(script).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    let window = Window::open(&env).await;
    let marked = |title: &str, mark: &str| {
        format!("//nav//li/button[contains(., '{title}')]/*[@aria-label = '{mark}']")
    };

    window.click("Teams").await;
    window.shows("Who is on this team").await;
    window.send("Message", "Please refund order 88231").await;
    window.part_shows(APPROVAL, "88231").await;
    window.click("New conversation").await;
    window.has(&marked("Please refund", "Waiting for your approval")).await;
    window.click("Please refund order 88231").await;
    window.click("Approve").await;
    model.wait_for_requests(4).await;
    window.click("Stop").await;
    window.part_shows("Chat", "Order 88231 is refunded").await;
    window.part_shows("Chat", "cut short").await;

    // This message fails only once the user has left its chat.
    let (release, released) = std::sync::mpsc::channel::<()>();
    let site = Site::web(move |_| {
        released.recv().ok();
        reply(401, &[], "")
    });
    drop(window);
    let env = TestEnv::with_endpoint(&site.url("/v1"));
    let window = Window::open(&env).await;
    window.click("Teams").await;
    window.shows("Who is on this team").await;
    window.send("Message", "Where is my parcel?").await;
    window.part_shows("Chat", "at work").await;
    window.click("New conversation").await;
    window.shows("Who is on this team").await;
    drop(release);
    window.click_at(&marked("Where is my parcel?", "The last message failed")).await;
    window.has("//textarea[. = 'Where is my parcel?']").await;
    window.part_shows("Chat", "Check the key in Settings").await;
}

#[tokio::test]
async fn an_imported_shop_has_its_own_customers_currency_and_periods() {
    let claim = json!({ "order": "70300", "item": "Mug", "kind": "refund", "fault": "too small" });
    let turn = |answer: &str| {
        let mut script = refund(answer);
        script[2] = Answer::call("applyRefund", claim.clone());
        script
    };
    let model =
        Scripted::start([turn("Then I can't."), turn("It is done.")].into_iter().flatten()).await;
    let env = TestEnv::with_endpoint(&model.base_url());
    let day = jiff::ZonedDateTime::now().date();
    let rows = (1..=300).flat_map(|n| {
        ["Mug,$4.50", "Pot,$20"]
            .map(|item| format!("{},K{n:03},{item},delivered,{day}\n", 70000 + n))
    });
    let header = "order,customer,product,subtotal,status,delivered on\n";
    env.write("orders.csv", format!("{header}{}", rows.collect::<String>()));
    env.tenon(&["shop", "import", "orders", "orders.csv"]).await.exits(0);
    let window = Window::open(&env).await;

    window.click("Teams").await;
    window.shows("Where is my latest order?").await;
    assert!(!window.text_at("//body").await.contains("88231"));
    window.fill("Speak as customer", "K300").await;
    window.has("//datalist[count(option) = 1]/option[@value = 'K300']").await;
    window.click("Shop").await;
    window.has("//li[contains(., '70300')][contains(., '$24.50')]").await;
    window.shows("takes no returns until").await;
    window.fill("Days to return for any reason", "0").await;
    window.fill("Days to return if faulty", "30").await;
    window.click("Save the settings").await;
    window.has("//section[@aria-label = 'Currency and returns'][not(p)]").await;
    window.click("Back to the chat").await;

    window.send("Message", "The mug is too small, please refund it").await;
    window
        .part_shows(APPROVAL, "$4.50 for Mug of order 70300 because it is faulty (“too small”)")
        .await;
    window.click("It isn't faulty").await;
    window.shows("Then I can't.").await;
    assert_eq!(refunds(&env).await, 0);
    window.send("Message", "It is too small to hold water, really").await;
    window.click("Approve").await;
    window.shows("It is done.").await;
    window.click("Shop").await;
    window.has("//li[contains(., '70300')][contains(., 'partly refunded')]").await;
}
