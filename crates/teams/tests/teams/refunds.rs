use jiff::ToSpan;
use serde_json::json;
use tenon_scripted::Answer;
use tenon_store::RefundKind::{Exchange, Refund};

use crate::bench::*;

#[tokio::test]
async fn a_refund_needs_approval_and_happens_once() {
    let mut bench = Bench::new().await;
    bench.approves = false;
    assert!(bench.observe(AFTER_SALES, "applyRefund", refund("88231")).await.contains("unchanged"));
    assert_eq!(bench.refunds().await, []);

    bench.approves = true;
    assert!(
        bench
            .observe(AFTER_SALES, "applyRefund", refund("#88231"))
            .await
            .contains("¥299 goes back")
    );
    for kind in ["refund", "exchange"] {
        let again = json!({ "order": 88231, "kind": kind });
        assert!(
            bench
                .observe(AFTER_SALES, "applyRefund", again)
                .await
                .contains("already been refunded")
        );
    }
    assert_eq!(bench.refunds().await, [("88231".into(), Refund)]);
    let asked = bench.asked.lock().unwrap();
    assert_eq!(
        (asked.len(), &*asked[0].question.en),
        (2, "Refund ¥299 for order 88231 (SoundBox Mini)?")
    );
}

#[tokio::test]
async fn the_database_itself_refuses_a_second_refund_and_anothers_order() {
    let bench = Bench::new().await;
    let record = |customer| bench.store.record_refund(customer, "88231", Refund);
    assert!(!record("C1002").await.unwrap());
    let (first, second) = tokio::join!(record("C1001"), record("C1001"));
    assert_ne!(first.unwrap(), second.unwrap());
}

#[tokio::test]
async fn anothers_order_looks_like_no_order_at_all() {
    let bench = Bench::new().await;
    let none = bench.observe(AFTER_SALES, "applyRefund", refund("11111")).await;
    assert!(none.starts_with("I can't find that order"));
    let posing = json!({ "order": "90412", "kind": "refund", "customer": "C1002" });
    assert_eq!(bench.observe(AFTER_SALES, "applyRefund", posing).await, none);
    for tool in ["queryOrder", "queryLogistics"] {
        assert_eq!(bench.observe(AFTER_SALES, tool, json!({ "orders": ["90412"] })).await, none);
    }
    assert_eq!((bench.refunds().await, bench.asked.lock().unwrap().len()), (vec![], 0));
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
        let mut bench = Bench::new().await;
        bench.today = TODAY + i32::days(days_on);
        let wish = json!({ "order": order, "kind": kind, "faulty": faulty });
        let told = bench.observe(AFTER_SALES, "applyRefund", wish).await;
        assert_eq!(bench.refunds().await.pop().map(|(_, kind)| kind), done, "{told}");
        assert_eq!(told.starts_with("I can't"), done.is_none());
        let asked = bench.asked.lock().unwrap().pop();
        assert_eq!(asked.map(|it| it.question.en.contains("faulty")), done.map(|_| faulty));
    }
}

#[tokio::test]
async fn a_user_who_said_no_is_not_asked_again_in_that_turn() {
    let mut bench = Bench::new().await;
    bench.approves = false;
    bench.script(LEAD, [Answer::text("team"), delegate([AFTER_SALES]), Answer::text("No.")]);
    let tries = [refund("88231"), json!({ "order": "88231", "kind": "refund", "faulty": true })];
    bench.script(AFTER_SALES, tries.map(|wish| Answer::call("applyRefund", wish)));
    bench.script(AFTER_SALES, [Answer::text("No.")]);
    bench.say("Refund 88231").await;
    assert_eq!(bench.asked.lock().unwrap().len(), 1);
}

#[tokio::test]
async fn a_refund_is_reported_even_if_the_models_fail_afterwards() {
    let bench = Bench::new().await;
    bench.script(LEAD, [Answer::text("team"), delegate([AFTER_SALES])]);
    bench.script(AFTER_SALES, [Answer::call("applyRefund", refund("88231"))]);
    assert!(bench.say("Refund 88231").await.answer.starts_with("Order 88231 is refunded"));
}

#[tokio::test]
async fn every_outcome_tells_the_customer_what_comes_next() {
    let mut bench = Bench::new().await;
    for (order, kind, approves, next) in [
        ("88231", "exchange", false, "ask me again"),
        ("88231", "exchange", true, "send it back"),
        ("88231", "refund", true, "contact the shop's staff"),
        ("88252", "refund", true, "needn't do anything"),
    ] {
        bench.approves = approves;
        let wish = json!({ "order": order, "kind": kind });
        let told = bench.observe(AFTER_SALES, "applyRefund", wish).await;
        assert!(told.contains(next), "{told}");
    }
}
