use serde_json::json;
use tenon_agent::Activity;
use tenon_bitmall::EXTENSION;
use tenon_scripted::Answer;
use tenon_teams::Team;

use crate::fixture::*;

fn tools_of(fixture: &Fixture, role: &str) -> Vec<String> {
    let request = fixture.servers[role].requests().pop().unwrap();
    let tools = request["tools"].as_array().unwrap().iter();
    tools.map(|tool| tool["function"]["name"].as_str().unwrap().to_owned()).collect()
}

/// For each of `roles`, where its start and its end stand among all events.
fn extents<const N: usize>(fixture: &Fixture, roles: [&str; N]) -> [(usize, usize); N] {
    let log = fixture.activity.lock().unwrap();
    roles.map(|role| {
        let started = log.iter().enumerate().find_map(|(at, activity)| match activity {
            Activity::Started { name, span, .. } if name == role => Some((at, *span)),
            _ => None,
        });
        let (start, id) = started.unwrap();
        let is_end = |it: &Activity| matches!(it, Activity::Completed { span, .. } if *span == id);
        (start, log.iter().position(is_end).unwrap())
    })
}

#[tokio::test]
async fn two_topics_reach_two_specialists_at_once_and_come_back_as_one_answer() {
    let fixture = Fixture::new().await;
    let answer = "通勤推荐 AirX（¥399）。再配 WatchFit，套装 ¥899，在 3000 元预算内。";
    fixture.script(LEAD, [Answer::text("team"), delegate([PRODUCT, IOT]), Answer::text(answer)]);
    let compare = json!({ "products": ["比特 AirX", "bandpro"], "need": "通勤" });
    fixture.script(PRODUCT, [Answer::call("compareProducts", compare), Answer::text("选入耳式。")]);
    let arguments = json!({ "need": "运动", "budget": 3000, "owned": ["Phone S1"] });
    fixture.script(IOT, [Answer::call("recommendBundle", arguments), Answer::text("套装 ¥899。")]);
    let reply = fixture.say(FLAGSHIP).await;

    assert_eq!(
        (&*reply.answer, reply.route),
        (answer, [LEAD, PRODUCT, IOT].map(String::from).into())
    );
    assert!(fixture.last_told(PRODUCT).ends_with("推荐 AirX。"));
    assert_eq!(
        fixture.last_told(IOT),
        "您已经有 Phone S1，不用再买。推荐搭配：AirX ¥399 + WatchFit ¥599，合计 ¥899（套装价，省 ¥99）。\
         预算 ¥3000，还剩 ¥2101。"
    );
    assert_eq!(tools_of(&fixture, LEAD), [PRODUCT, AFTER_SALES, IOT]);
    assert_eq!(tools_of(&fixture, PRODUCT), ["compareProducts", "searchKnowledge"]);
    assert_eq!(tools_of(&fixture, IOT), ["recommendBundle", "searchKnowledge"]);
    let brief = fixture.told(IOT).join("\n");
    assert!(brief.contains("Your task: A task for iotSpecialist") && brief.contains(FLAGSHIP));
    assert!(!brief.contains("选入耳式") && !brief.contains(PRODUCT));
    let [product, iot] = extents(&fixture, [PRODUCT, IOT]);
    assert!(iot.0 < product.1, "the second starts before the first ends");
}

#[tokio::test]
async fn an_agent_that_writes_runs_alone() {
    let fixture = Fixture::new().await;
    let all = [PRODUCT, AFTER_SALES, IOT];
    fixture.script(LEAD, [Answer::text("team"), delegate(all), Answer::text("Done.")]);
    for (role, tool) in all.into_iter().zip(["compareProducts", "queryOrder", "recommendBundle"]) {
        fixture.script(role, [Answer::call(tool, json!({})), Answer::text("Done.")]);
    }
    fixture.say("Three things, please.").await;
    let [product, after_sales, iot] = extents(&fixture, all);
    assert!(product.1 < after_sales.0 && after_sales.1 < iot.0);
}

#[tokio::test]
async fn a_simple_question_skips_the_supervisor_and_the_next_knows_the_history() {
    let fixture = Fixture::new().await;
    fixture.script(LEAD, [Answer::text("Simple."), Answer::json(json!({ "kind": "chat" }))]);
    let search = Answer::call("searchKnowledge", json!({ "query": "how long to return" }));
    fixture.script(GENERAL, [search, Answer::text("Seven days.")]);
    let reply = fixture.try_say("how long do I have to return it?").await.unwrap();

    assert_eq!((reply.route, reply.tools), (vec![GENERAL.into()], vec!["searchKnowledge".into()]));
    assert!(fixture.last_told(GENERAL).lines().next().unwrap().contains("within 7 days"));
    assert!(!tools_of(&fixture, GENERAL).contains(&"applyRefund".to_owned()));

    fixture.script(GENERAL, [Answer::text("From delivery.")]);
    fixture.say("Counted from when?").await;
    assert_eq!(
        fixture.told(GENERAL)[1..],
        ["how long do I have to return it?", "Seven days.", "Counted from when?"]
    );
}

#[tokio::test]
async fn a_long_result_returns_as_summary_key_points_and_evidence() {
    let fixture = Fixture::new().await;
    fixture.script(LEAD, [Answer::text("team"), delegate([PRODUCT]), Answer::text("AirX.")]);
    let essay =
        format!("I compared them. {}It costs ¥399. {0}Take the AirX.", "It is nice. ".repeat(80));
    let compare = Answer::call("compareProducts", json!({ "products": ["earbuds"] }));
    fixture.script(PRODUCT, [compare, Answer::text(essay)]);
    fixture.say("Tell me all about it.").await;

    let digest = fixture.last_told(LEAD);
    let parts = [
        "Summary: I compared",
        "Key points:",
        "- It costs ¥399.",
        "Take the AirX.\nEvidence:\n- AirX (¥399)",
    ];
    assert!(digest.len() < 600 && parts.iter().all(|part| digest.contains(part)), "{digest}");
}

#[tokio::test]
async fn a_supervisor_can_be_another_supervisors_tool() {
    let file = r#"
        format = 1
        title = "Nested"
        lead = "chief"
        roles.chief = { card = "Leads.", persona = "Lead.", tools = ["manager"] }
        roles.manager = { card = "Manages.", persona = "Manage.", tools = ["clerk"] }
        roles.clerk = { card = "Looks up.", persona = "Look up.", tools = ["queryOrder"] }
    "#;
    let fixture = Fixture::of(Team::parse("nested", file, &EXTENSION).unwrap()).await;
    fixture.script("chief", [delegate(["manager"]), Answer::text("You paid ¥299.")]);
    fixture.script("manager", [delegate(["clerk"]), Answer::text("¥299")]);
    let query = Answer::call("queryOrder", json!({ "orders": [88231] }));
    fixture.script("clerk", [query, Answer::text("¥299")]);

    assert_eq!(fixture.say("What did I pay?").await.route, ["chief", "manager", "clerk"]);
    let tool = &fixture.servers["chief"].requests()[0]["tools"][0]["function"];
    assert_eq!(
        (&tool["description"], &tool["parameters"]["required"]),
        (&json!("Manages."), &json!(["task"]))
    );
}

#[tokio::test]
async fn a_later_task_carries_the_checked_findings_of_earlier_ones() {
    let fixture = Fixture::new().await;
    let steps = [delegate([PRODUCT]), delegate([IOT]), Answer::text("Both for ¥899.")];
    fixture.script(LEAD, [Answer::text("team")].into_iter().chain(steps));
    let compare = Answer::call("compareProducts", json!({ "products": ["AirX", "BandPro"] }));
    let answers = ["AirX is ¥350.", "AirX is the cheaper, at ¥399."].map(Answer::text);
    fixture.script(PRODUCT, [compare].into_iter().chain(answers));
    let arguments = Answer::call("recommendBundle", json!({ "need": "AirX and a watch" }));
    fixture.script(IOT, [arguments, Answer::text("¥899.")]);
    fixture.say("AirX or BandPro? I want the cheaper of those two, with a watch.").await;

    let told = fixture.told(IOT);
    assert!(told[0].starts_with("You are a shop's specialist for sets."));
    assert!(told[1].contains("Found so far: AirX is the cheaper, at ¥399."), "{told:?}");
    assert!(!told[1].contains("¥350") && told[3].contains("AirX ¥399 + WatchFit ¥599"));
}

#[tokio::test]
async fn a_specialist_knows_the_last_answer_and_the_language() {
    let fixture = Fixture::new().await;
    fixture.script(LEAD, [Answer::text("chat")]);
    fixture.script(GENERAL, [Answer::text("有 AirX 和 BandPro。")]);
    fixture.say("你好 https://example.com/products/wireless-earbuds/reviews").await;
    fixture.script(LEAD, [Answer::text("team"), delegate([PRODUCT]), Answer::text("好的。")]);
    fixture.script(PRODUCT, [Answer::call("compareProducts", json!({})), Answer::text("好的。")]);
    fixture.say("AirX?").await;

    let told = fixture.told(PRODUCT);
    assert!(
        told[0].ends_with("请用中文回答。") && told[1].contains("Its answer: 有 AirX 和 BandPro。")
    );
}
