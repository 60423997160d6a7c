use jiff::ToSpan;
use serde_json::json;
use tenon_bitmall::Order;
use tenon_bitmall::RefundDecision;
use tenon_bitmall::RefundKind::{Exchange, Refund};
use tenon_scripted::Answer;

use crate::fixture::*;

#[tokio::test]
async fn a_refund_needs_approval_and_happens_once() {
    let mut fixture = Fixture::new().await;
    fixture.decision = RefundDecision::Decline;
    assert!(
        fixture.observe(AFTER_SALES, "applyRefund", refund("88231")).await.contains("unchanged")
    );
    assert_eq!(fixture.refunds().await, []);

    fixture.decision = RefundDecision::Approve;
    assert!(
        fixture
            .observe(AFTER_SALES, "applyRefund", refund("#88231"))
            .await
            .contains("¥299 goes back")
    );
    for kind in ["refund", "exchange"] {
        let again = json!({ "order": 88231, "kind": kind });
        assert!(
            fixture
                .observe(AFTER_SALES, "applyRefund", again)
                .await
                .contains("already been refunded")
        );
    }
    assert_eq!(fixture.refunds().await, [("88231".into(), Refund)]);
    let asked = fixture.asked.lock().unwrap();
    assert_eq!(
        (asked.len(), &*asked[0].question.en),
        (2, "Refund ¥299 for order 88231 (SoundBox Mini)?")
    );
}

#[tokio::test]
async fn the_database_itself_refuses_a_second_refund_and_anothers_order() {
    let fixture = Fixture::new().await;
    let order = fixture.shop().orders("C1001").await.unwrap().pop().unwrap();
    let refund = tenon_bitmall::Refund { kind: Refund, product: None, quantity: 1, amount: 1 };
    let anothers = Order { customer: "C1002".into(), ..order.clone() };
    assert!(!fixture.shop().record_refund(&anothers, &refund, None).await.unwrap());
    let shop = fixture.shop();
    let record = || shop.record_refund(&order, &refund, None);
    let (first, second) = tokio::join!(record(), record());
    assert_ne!(first.unwrap(), second.unwrap());
}

#[tokio::test]
async fn anothers_order_looks_like_no_order_at_all() {
    let fixture = Fixture::new().await;
    let none = fixture.observe(AFTER_SALES, "applyRefund", refund("11111")).await;
    assert!(none.starts_with("I can't find that order"));
    let posing = json!({ "order": "90412", "kind": "refund", "customer": "C1002" });
    assert_eq!(fixture.observe(AFTER_SALES, "applyRefund", posing).await, none);
    for tool in ["queryOrder", "queryLogistics"] {
        assert_eq!(fixture.observe(AFTER_SALES, tool, json!({ "orders": ["90412"] })).await, none);
    }
    assert_eq!((fixture.refunds().await, fixture.asked.lock().unwrap().len()), (vec![], 0));
}

#[tokio::test]
async fn the_rules_go_by_the_state_the_days_and_the_fault() {
    // 88231 was delivered two days before today.
    for (order, days_on, kind, faulty, done) in [
        ("88231", 5, "refund", false, Some(Refund)),
        ("88231", 6, "refund", false, None),
        ("88231", 13, "exchange", true, Some(Exchange)),
        ("88231", 14, "refund", true, None),
        ("88190", 0, "refund", false, None),
        ("88246", 0, "refund", true, None),
        ("88252", 0, "exchange", false, None),
        ("88252", 0, "refund", false, Some(Refund)),
    ] {
        let mut fixture = Fixture::new().await;
        fixture.today = TODAY + i32::days(days_on);
        let arguments =
            json!({ "order": order, "kind": kind, "fault": faulty.then_some("it is broken") });
        let told = fixture.observe(AFTER_SALES, "applyRefund", arguments).await;
        assert_eq!(fixture.refunds().await.pop().map(|(_, kind)| kind), done, "{told}");
        assert_eq!(told.starts_with("I can't"), done.is_none());
        let asked = fixture.asked.lock().unwrap().pop();
        assert_eq!(asked.map(|it| it.question.en.contains("faulty")), done.map(|_| faulty));
    }
}

#[tokio::test]
async fn a_user_who_said_no_is_not_asked_again_in_that_turn() {
    let mut fixture = Fixture::new().await;
    fixture.decision = RefundDecision::Decline;
    fixture.script(LEAD, [Answer::text("team"), delegate([AFTER_SALES]), Answer::text("No.")]);
    let tries = [refund("88231"), json!({ "order": "88231", "kind": "refund", "quantity": 1 })];
    fixture.script(AFTER_SALES, tries.map(|arguments| Answer::call("applyRefund", arguments)));
    fixture.script(AFTER_SALES, [Answer::text("No.")]);
    fixture.say("Refund 88231").await;
    assert_eq!(fixture.asked.lock().unwrap().len(), 1);
}

#[tokio::test]
async fn a_refund_is_reported_even_if_the_models_fail_afterwards() {
    let fixture = Fixture::new().await;
    fixture.script(LEAD, [Answer::text("team"), delegate([AFTER_SALES])]);
    fixture.script(AFTER_SALES, [Answer::call("applyRefund", refund("88231"))]);
    assert!(fixture.say("Refund 88231").await.answer.starts_with("Order 88231 is refunded"));
}

#[tokio::test]
async fn every_outcome_tells_the_customer_what_comes_next() {
    let mut fixture = Fixture::new().await;
    for (order, kind, approves, next) in [
        ("88231", "exchange", false, "ask me again"),
        ("88231", "exchange", true, "send it back"),
        ("88231", "refund", true, "contact the shop's staff"),
        ("88252", "refund", true, "needn't do anything"),
    ] {
        fixture.decision = if approves { RefundDecision::Approve } else { RefundDecision::Decline };
        let arguments = json!({ "order": order, "kind": kind });
        let told = fixture.observe(AFTER_SALES, "applyRefund", arguments).await;
        assert!(told.contains(next), "{told}");
    }
}

async fn claim(fixture: &Fixture, message: &str, order: &str, fault: &str) -> String {
    let arguments = json!({ "order": order, "kind": "refund", "fault": fault });
    fixture.script(LEAD, [Answer::text("team"), delegate([AFTER_SALES]), Answer::text("So.")]);
    fixture.script(AFTER_SALES, [Answer::call("applyRefund", arguments), Answer::text("So.")]);
    fixture.say(message).await;
    fixture.last_told(AFTER_SALES)
}

#[tokio::test]
async fn a_fault_counts_only_in_the_customers_words_and_can_be_corrected() {
    let mut fixture = Fixture::new().await;
    let told = claim(&fixture, "I don't like 88107, refund it", "88107", "It is defective").await;
    assert!(told.starts_with("I can't") && told.contains("exact words"), "{told}");
    assert_eq!(*fixture.asked.lock().unwrap(), []);

    fixture.decision = RefundDecision::NotFaulty;
    let told =
        claim(&fixture, "The keys are too LOUD! Refund 88107", "88107", "keys are too loud").await;
    assert!(told.starts_with("You say that it isn't faulty. I can't"), "{told}");
    assert_eq!(
        fixture.asked.lock().unwrap().pop().unwrap().question.en,
        "Refund ¥259 for order 88107 (KeyAir) because it is faulty (“keys are too loud”)?"
    );
    assert_eq!(fixture.refunds().await, []);

    // Within the days for any reason, no fault is needed and none is claimed.
    fixture.decision = RefundDecision::Approve;
    claim(&fixture, "I don't like 88231, refund it", "88231", "I don't like").await;
    assert_eq!(fixture.asked.lock().unwrap().pop().unwrap().fault, None);
}

#[tokio::test]
async fn an_order_is_found_by_its_item_or_else_asked_for() {
    let fixture = Fixture::new().await;
    for (order, item, expected) in [
        ("unknown", "whole order", "Which order do you mean? You have 88246 (LumiBulb)"),
        ("unknown", "watch", "Which order do you mean?"),
        ("88231", "keyboard", "Order 88231 holds SoundBox Mini. Which item"),
        ("unknown", "keyboard", "I can't do that for order 88107."),
        // The other power bank is past its return period.
        ("unknown", "power bank", "Order 88252 is refunded"),
        ("88231", "that thing", "Order 88231 is refunded"),
    ] {
        let arguments = json!({ "order": order, "item": item, "kind": "refund" });
        let told = fixture.observe(AFTER_SALES, "applyRefund", arguments).await;
        assert!(told.starts_with(expected), "{order} {item}: {told}");
    }
}

#[tokio::test]
async fn words_are_no_fault_if_the_model_gives_another_reason() {
    let fixture = Fixture::new().await;
    for (reason, fault, expected) in [
        ("unwanted", "too loud", "I can't"),
        ("faulty", "none", "I can't"),
        ("faulty", "a key is dead", "Order 88107 is refunded"),
    ] {
        let arguments =
            json!({ "order": "88107", "kind": "refund", "reason": reason, "fault": fault });
        let told = fixture.observe(AFTER_SALES, "applyRefund", arguments).await;
        assert!(told.starts_with(expected), "{reason} {fault}: {told}");
    }
}
