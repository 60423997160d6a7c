//! What a model that decodes under a grammar is allowed to write.

use serde_json::{Value as Json, json};
use tenon_scripted::Answer;

use crate::fixture::*;

/// In the request before the last, which is the one that led to a call.
fn offered(fixture: &Fixture, role: &str, tool: &str) -> Json {
    let request = fixture.servers[role].requests().into_iter().nth_back(1).unwrap();
    let mut tools = request["tools"].as_array().unwrap().iter().map(|it| &it["function"]);
    tools.find(|it| it["name"] == tool).unwrap()["parameters"]["properties"].clone()
}

async fn look_up(fixture: &Fixture, message: &str) {
    fixture.script(LEAD, [Answer::text("simple")]);
    fixture.script(GENERAL, [Answer::call("queryOrder", json!({})), Answer::text("So.")]);
    fixture.say(message).await;
}

#[tokio::test]
async fn order_numbers_and_budgets_are_those_of_the_conversation() {
    let fixture = Fixture::new().await;
    look_up(&fixture, "Where is my parcel?").await;
    assert_eq!(offered(&fixture, GENERAL, "queryOrder")["orders"]["maxItems"], 0);
    assert_eq!(offered(&fixture, GENERAL, "compareProducts")["budget"]["enum"], json!([0]));

    look_up(&fixture, "I have 800 or 1k for 2 of them").await;
    assert_eq!(
        offered(&fixture, GENERAL, "compareProducts")["budget"]["enum"],
        json!([800, 1000, 0])
    );

    look_up(&fixture, "And 88231, or was it ９０４１２?").await;
    let orders = &offered(&fixture, GENERAL, "queryLogistics")["orders"];
    assert_eq!(orders["items"]["enum"], json!(["88231", "90412"]));
}

#[tokio::test]
async fn a_refund_can_name_only_an_order_that_has_come_up_and_quote_only_the_customer() {
    let fixture = Fixture::new().await;
    let find = Answer::call("queryOrder", json!({ "product": "keyboard" }));
    fixture.script(LEAD, [Answer::text("team"), delegate([AFTER_SALES]), Answer::text("So.")]);
    fixture.script(AFTER_SALES, [find, Answer::text("So.")]);
    fixture.say("My keyboard is dead, can I return it?").await;
    let before = offered(&fixture, AFTER_SALES, "applyRefund");
    assert_eq!(before["order"]["enum"], json!(["unknown"]));
    assert_eq!(before["fault"]["enum"], json!(["My keyboard is dead", "can I return it", "none"]));

    let after = fixture.servers[AFTER_SALES].requests().pop().unwrap();
    let order = &after["tools"][2]["function"]["parameters"]["properties"]["order"];
    assert_eq!(order["enum"], json!(["88107", "unknown"]));
    let lookup = &after["tools"][0]["function"]["parameters"];
    assert_eq!(lookup["required"], json!(["orders", "product"]));
}

#[tokio::test]
async fn a_question_must_be_looked_up_before_it_is_answered() {
    let fixture = Fixture::new().await;
    fixture.script(LEAD, [Answer::text("simple")]);
    let search = Answer::call("searchKnowledge", json!({ "query": "return" }));
    fixture.script(GENERAL, [Answer::text("Thirty days."), search, Answer::text("Seven days.")]);
    assert_eq!(fixture.say("How long can I return it?").await.answer, "Seven days.");

    let requests = fixture.servers[GENERAL].requests();
    let is_forced = requests.iter().map(|request| request["tool_choice"] == "required");
    assert_eq!(Vec::from_iter(is_forced), [true, true, false]);
}
