//! A model-written camping shop in place of the sample.

use serde_json::{Map, Value as Json, json};
use tenon_bitmall::{ColumnMap, ExistingShop, ImportKind, ShopChanges, SourceRow};
use tenon_scripted::Answer;

use crate::fixture::*;

const PRODUCTS: &str = "name|price (USD)|category|keywords|returnable
山野 TrailLite 2 帐篷|189|帐篷|tent|
山野 TrailLite 3 帐篷|249|帐篷|tent|
CloudRest Sleeping Bag|89.5|sleeping bags|睡袋|
Ember Stove|49.99|stoves||
Ember Stove Pro|79|stoves||
Tent Pegs|6|accessories||
防水袋|12|bags||
Gas Canister|8|fuel||no";

const ORDERS: &str = "order|customer|product|quantity|subtotal|total|status|delivered on
501|C1001|山野 TrailLite 2 帐篷|1|189|240|delivered|2030-03-01
501|C1001|Tent Pegs|6|36|240|delivered|2030-03-01
501|C1001|Gas Canister|1|8|240|delivered|2030-03-01
502|C1001|Ember Stove Pro|1|80|90|paid|
502|C1001|防水袋|1|20|90|paid|
503|C1001|Ember Stove|1||50|paid|
503|C1001|Old Lamp|1||50|paid|
504|C1001|Ember Stove Pro, 防水袋|||91|paid|";

async fn import(fixture: &Fixture, kind: ImportKind, table: &str) {
    let mut lines = table.lines().map(|line| line.split('|'));
    let columns: Vec<String> = lines.next().unwrap().map(String::from).collect();
    let rows = lines.zip(2..).map(|(cells, number)| {
        let cells: Map<String, Json> = columns.iter().cloned().zip(cells.map(Json::from)).collect();
        SourceRow { number, cells: cells.into(), written: Json::Null }
    });
    let products = fixture.shop().products().await.unwrap();
    let shop = ExistingShop { currency: String::new(), products };
    let import = ColumnMap::of(kind, &columns).unwrap().read(&Vec::from_iter(rows), &shop).unwrap();
    fixture.shop().import(&import).await.unwrap();
}

async fn camping_shop() -> Fixture {
    let fixture = Fixture::new().await;
    import(&fixture, ImportKind::Products, PRODUCTS).await;
    import(&fixture, ImportKind::Orders, ORDERS).await;
    fixture
}

async fn set_periods(fixture: &Fixture, return_days: u16, fault_days: Option<u16>) {
    let changes = ShopChanges { currency: None, return_days: Some(return_days), fault_days };
    fixture.shop().configure(changes).await.unwrap();
}

async fn search(fixture: &Fixture, query: &str) -> String {
    fixture.observe(PRODUCT, "searchKnowledge", json!({ "query": query })).await
}

async fn give_back(
    fixture: &Fixture,
    order: &str,
    item: Option<&str>,
    quantity: Option<u32>,
) -> String {
    let arguments = json!({ "order": order, "kind": "refund", "item": item, "quantity": quantity });
    fixture.observe(AFTER_SALES, "applyRefund", arguments).await
}

#[tokio::test]
async fn a_product_is_found_by_part_kind_or_misspelling_and_several_are_asked_about() {
    let fixture = camping_shop().await;
    let tent = "山野 TrailLite 2 帐篷 costs $189.";
    let closest = |name: &str, line: &str| {
        format!("Nothing is called exactly “{name}”, so this is the closest.\n{line}")
    };
    let which = "2 products fit: 山野 TrailLite 2 帐篷 $189, 山野 TrailLite 3 帐篷 $249. Which one do you mean?";
    let all_tents = format!(
        "{tent}\n山野 TrailLite 3 帐篷 costs $249.\nI recommend 山野 TrailLite 2 帐篷, which costs the least."
    );
    for (name, expected) in [
        ("TrailLite 2", tent.to_owned()),
        ("traillite2", tent.to_owned()),
        ("the Trail Lite ２ tent", tent.to_owned()),
        ("Tralite 2", closest("Tralite 2", tent)),
        ("TrailLite", which.to_owned()),
        ("TrailLite 9", closest("TrailLite 9", which)),
        ("帐蓬", closest("帐蓬", which)),
        ("tents", all_tents.clone()),
        ("帐篷", all_tents),
        ("the ember stove", "Ember Stove costs $49.99.".to_owned()),
        ("stove pro", "Ember Stove Pro costs $79.".to_owned()),
        ("睡袋", "CloudRest Sleeping Bag costs $89.50.".to_owned()),
        ("cloudrset", closest("cloudrset", "CloudRest Sleeping Bag costs $89.50.")),
        ("kayak 2", "We don't sell “kayak 2”.".to_owned()),
    ] {
        let told = fixture.observe(PRODUCT, "compareProducts", json!({ "products": [name] })).await;
        assert_eq!(told, expected, "{name}");
    }
    assert_eq!(search(&fixture, "TrailLite 2 多少钱？").await, tent);
    let both = search(&fixture, "TrailLite 3 or Ember Stove Pro for 2 people").await;
    assert_eq!(both, "Ember Stove Pro costs $79.\n山野 TrailLite 3 帐篷 costs $249.");
}

#[tokio::test]
async fn only_the_shops_own_articles_answer_and_only_for_the_product_asked_about() {
    let fixture = camping_shop().await;
    let told = search(&fixture, "你们的帐篷防水吗？").await;
    assert!(!told.contains("IPX4") && !told.contains('['), "{told}");
    assert_eq!(search(&fixture, "how long to return").await, "I found nothing on that.");

    let articles =
        "title|body\nTrailLite 2 防水|外帐防水 2000 mm。\nTrailLite 3 防水|外帐防水 3000 mm。";
    import(&fixture, ImportKind::Articles, articles).await;
    let told = search(&fixture, "TrailLite 3 防水吗").await;
    assert!(told.contains("3000 mm") && !told.contains("2000 mm"), "{told}");
    assert!(search(&fixture, "你们的帐篷防水吗？").await.contains("2000 mm"));
}

#[tokio::test]
async fn an_answer_must_keep_the_shops_currency_and_may_keep_its_chinese_names() {
    let fixture = camping_shop().await;
    let compare = Answer::call("compareProducts", json!({ "products": ["Ember Stove"] }));
    fixture.script(LEAD, [Answer::text("simple")]);
    fixture.script(GENERAL, [compare, Answer::text("¥49.99."), Answer::text("49.99 dollars.")]);
    assert_eq!(fixture.say("How much is the Ember Stove?").await.answer, "49.99 dollars.");

    let compare = Answer::call("compareProducts", json!({ "products": ["TrailLite 2"] }));
    let answer = "山野 TrailLite 2 帐篷 is $189.";
    fixture.script(LEAD, [Answer::text("simple")]);
    fixture.script(GENERAL, [compare, Answer::text(answer)]);
    assert_eq!(fixture.say("And the TrailLite 2?").await.answer, answer);
}

#[tokio::test]
async fn the_return_periods_are_the_shops_own() {
    let fixture = camping_shop().await;
    let tent = async || give_back(&fixture, "501", Some("tent"), None).await;
    assert!(tent().await.contains("hasn't set its return period"));
    set_periods(&fixture, 18, None).await;
    assert!(tent().await.contains("18 days for any reason, 18 for a fault"));
    set_periods(&fixture, 19, Some(60)).await;
    assert!(search(&fixture, "how long to return").await.contains("19 days"));
    assert!(tent().await.contains("$189 goes back"));
}

#[tokio::test]
async fn one_item_is_refunded_at_its_own_price_and_only_once() {
    let fixture = camping_shop().await;
    set_periods(&fixture, 30, None).await;
    for (order, item, quantity, expected) in [
        ("501", None, None, "Which item do you mean"),
        ("501", Some("山野 TrailLite 3 帐篷"), None, "Which item do you mean"),
        ("501", Some("whole order"), None, "Gas Canister: This product can be returned only if"),
        ("501", Some("pegs"), None, "holds 6 of Tent Pegs. How many"),
        ("501", Some("pegs"), Some(2), "Tent Pegs ×2 of order 501 is refunded: $12 goes back"),
        ("501", Some("pegs"), Some(5), "holds 4 of Tent Pegs"),
        ("501", Some("TrailLite"), None, "$189 goes back"),
        ("501", Some("TrailLite"), None, "already been refunded"),
        // The order had a tenth off.
        ("502", Some("防水袋"), None, "$18 goes back"),
        ("502", Some("whole order"), None, "Ember Stove Pro of order 502 is refunded: $72"),
        ("502", Some("whole order"), None, "already been refunded"),
        ("503", Some("Ember Stove"), None, "doesn't show what each item cost"),
        ("503", Some("whole order"), None, "Order 503 is refunded: $50"),
        // Today's prices add up to its total.
        ("504", Some("防水袋"), None, "$12 goes back"),
    ] {
        let told = give_back(&fixture, order, item, quantity).await;
        assert!(told.contains(expected), "{order} {item:?}: {told}");
    }
    let orders = fixture.shop().orders("C1001").await.unwrap();
    let refunded = orders.iter().map(|order| order.refunds.iter().map(|it| it.amount).sum::<i64>());
    assert_eq!(Vec::from_iter(refunded), [9000, 5000, 1200, 20100]);
    let asked = fixture.asked.lock().unwrap();
    assert_eq!(
        (asked.len(), &*asked[0].question.en),
        (6, "Refund $12 for Tent Pegs ×2 of order 501?")
    );
}

#[tokio::test]
async fn an_order_is_found_by_its_product_and_a_long_list_says_that_it_is_cut() {
    let fixture = camping_shop().await;
    let more: String = (601..606).map(|id| format!("\n{id}|C1001|Gas Canister|8|paid")).collect();
    import(&fixture, ImportKind::Orders, &format!("order|customer|product|total|status{more}"))
        .await;
    let all = fixture.observe(AFTER_SALES, "queryOrder", json!({})).await;
    assert!(all.contains("3 more are not shown") && !all.contains("501"), "{all}");
    let told = fixture.observe(AFTER_SALES, "queryOrder", json!({ "product": "TrailLite" })).await;
    assert!(told.starts_with("Order 501 (") && told.contains("Tent Pegs ×6 $36"), "{told}");
    assert_eq!(told.lines().count(), 1);
}

#[tokio::test]
async fn a_task_that_is_delegated_twice_refunds_once() {
    let fixture = camping_shop().await;
    set_periods(&fixture, 30, None).await;
    let delegations =
        ["Refund a peg", "One peg"].map(|task| Answer::call(AFTER_SALES, json!({ "task": task })));
    fixture.script(LEAD, [Answer::text("team")].into_iter().chain(delegations));
    fixture.script(LEAD, [Answer::text("So.")]);
    for _ in 0..2 {
        let arguments = json!({ "order": "501", "item": "pegs", "quantity": 1, "kind": "refund" });
        fixture.script(AFTER_SALES, [Answer::call("applyRefund", arguments), Answer::text("So.")]);
    }
    fixture.say("Refund one peg of 501").await;
    assert!(fixture.last_told(AFTER_SALES).contains("$6 goes back"));
    assert_eq!(fixture.shop().view().await.unwrap().counts.refunds, 1);
}

#[tokio::test]
async fn a_long_product_name_does_not_decide_the_language() {
    for (message, answer, instruction) in [
        ("CloudRest Sleeping Bag 多少钱", "好的。", "请用中文回答。"),
        ("cloudrest sleeping bag 多少钱？", "好的。", "请用中文回答。"),
        ("Is 山野 TrailLite 2 帐篷 good?", "Yes.", "Write in English."),
    ] {
        let fixture = Fixture::new().await;
        fixture.script(LEAD, [Answer::text("chat")]);
        fixture.script(GENERAL, [Answer::text(answer)]);
        fixture.say(message).await;
        assert!(fixture.told(GENERAL)[0].ends_with(instruction), "{message}");
    }
}
