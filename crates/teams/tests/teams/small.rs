use serde_json::{Value as Json, json};
use tenon_llm::Tier;
use tenon_scripted::Answer;
use tenon_store::RefundKind;

use crate::bench::*;

fn pick(tool: &str) -> Answer {
    Answer::json(json!(tool))
}

fn offered(bench: &Bench, role: &str) -> Json {
    let request = bench.servers[role].requests().pop().unwrap();
    request["tools"][0]["function"]["parameters"]["properties"].clone()
}

#[tokio::test]
async fn the_model_picks_a_tool_for_each_part_and_then_among_the_customers_values() {
    let bench = Bench::new(Tier::Small).await;
    bench.script(LEAD, [pick("compareProducts"), pick("recommendBundle")]);
    bench.script(IOT, [Answer::call("recommendBundle", json!({ "owned": ["Phone S1"] }))]);
    let reply = bench.say(FLAGSHIP).await;

    assert_eq!(reply.route, [LEAD, PRODUCT, IOT]);
    assert!(reply.answer.contains("用于通勤，推荐 AirX。") && reply.answer.contains("合计 ¥899"));
    assert_eq!(offered(&bench, IOT), json!({ "owned": { "enum": [["Phone S1"], []] } }));
    assert!(bench.last_told(LEAD).ends_with("预算(budget) 3000。"));
    let requests = bench.servers[LEAD].requests();
    let [first, second] = [0, 1].map(|at| requests[at]["messages"].as_array().unwrap());
    assert_eq!(first[..first.len() - 1], second[..second.len() - 1], "the prefix can be cached");
}

#[tokio::test]
async fn the_same_words_go_wherever_the_model_sends_them() {
    let bench = Bench::new(Tier::Small).await;
    bench.script(LEAD, [pick("queryLogistics")]);
    let reply = bench.say("About order 88231").await;
    assert!(reply.route == [GENERAL] && reply.answer.contains("SF7301946285"));

    bench.script(LEAD, [pick("none")]);
    assert!(bench.say("About order 88231").await.answer.ends_with("What can I do for you?"));

    bench.script(LEAD, [pick("applyRefund")]);
    let wish = json!({ "order": "88252", "kind": "exchange", "faulty": false });
    bench.script(AFTER_SALES, [Answer::call("applyRefund", wish)]);
    assert_eq!(bench.say("About that one").await.route, [LEAD, AFTER_SALES]);
    assert_eq!(bench.refunds().await, [("88231".into(), RefundKind::Exchange)]);
}

#[tokio::test]
async fn a_refund_cannot_be_picked_without_an_order_nor_a_value_that_nobody_said() {
    let bench = Bench::new(Tier::Small).await;
    bench.script(LEAD, [pick("applyRefund"), pick("searchKnowledge")]);
    assert!(bench.say("Can things be returned?").await.answer.contains("within 7 days"));
    assert!(bench.last_told(LEAD).contains("must be one of"));

    bench.script(LEAD, [pick("recommendBundle")]);
    let budgets = [9000, 1000].map(|it| Answer::call("recommendBundle", json!({ "budget": it })));
    bench.script(IOT, budgets);
    let answer =
        bench.say("A running kit for 2 people, 800 or 1k at most, not like 88231").await.answer;
    assert_eq!(offered(&bench, IOT), json!({ "budget": { "enum": [800, 1000] } }));
    assert!(answer.ends_with("leaves ¥101 of your ¥1000."), "{answer}");
}

#[tokio::test]
async fn a_long_address_leaves_a_chinese_message_chinese() {
    let bench = Bench::new(Tier::Small).await;
    bench.script(LEAD, [pick("none")]);
    let reply = bench.say("你好 https://example.com/products/wireless-earbuds/reviews").await;
    assert!(reply.answer.ends_with("请问需要什么帮助？"), "{reply:?}");
}
