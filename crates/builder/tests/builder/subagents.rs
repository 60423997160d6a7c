use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::{Activity, AgentError, SpanKind};
use tenon_builder::*;
use tenon_llm::Tier;
use tenon_scripted::Answer;

use crate::bench::*;

fn tools(request: &Json) -> Vec<&str> {
    let tools = request["tools"].as_array().into_iter().flatten();
    tools.map(|tool| tool["function"]["name"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn each_subagent_has_its_own_prompt_tools_context_and_model() {
    let mut desk = Desk::new(Tier::Capable).await;
    for name in [LEAD, "skeleton"] {
        desk.models.by_agent.insert(name.into(), model(&desk.server, name, Tier::Capable));
    }
    desk.play(say(REQUEST), [Answer::text("NONSENSE"), requirement("裁剪")]).await.unwrap();
    desk.play(say("FOR THE LEAD"), [task("confirm", None), skeleton()]).await.unwrap();
    desk.play(adjust(Stage::Skeleton, "FOR THE SKELETON"), [skeleton()]).await.unwrap();
    desk.play(confirm(Stage::Skeleton), [selection("image.crop", json!({}))]).await.unwrap();

    let requests = desk.server.requests();
    let [first, _, lead, skeleton, _, selection] = &requests[..] else { panic!("{requests:?}") };
    for (request, model, role, own_tools) in [
        (first, "default", "requirement analyst", vec![]),
        (lead, "lead", "LeadAgent", vec!["task"]),
        (skeleton, "skeleton", "control-flow designer", vec![]),
        (selection, "default", "node selector", vec!["search_nodes", "get_node_detail"]),
    ] {
        assert_eq!(request["model"], model);
        assert_eq!(tools(request), own_tools);
        assert_eq!(request["messages"].as_array().unwrap().len(), 2, "a fresh context");
        assert!(request["messages"][0]["content"].as_str().unwrap().contains(role));
    }
    for request in [skeleton, selection] {
        let sent = request.to_string();
        assert!(sent.contains("读取图片"));
        assert!(!sent.contains("NONSENSE") && !sent.contains("FOR THE"), "{sent}");
    }
}

#[tokio::test]
async fn every_dispatch_goes_through_the_task_tool() {
    let desk = Desk::at(Stage::Selection).await;
    let activity = desk.activity.lock().unwrap();
    let started = activity.iter().filter_map(|activity| match activity {
        Activity::Started { kind, name, .. } if *kind != SpanKind::Model => Some(name.as_str()),
        _ => None,
    });
    assert_eq!(
        started.collect::<Vec<_>>(),
        [
            "task",
            "requirement",
            "task",
            "skeleton",
            "task",
            "selection",
            "search_nodes",
            "search_nodes",
            "preview"
        ]
    );
}

#[tokio::test]
async fn selection_searches_the_real_catalog_in_both_languages() {
    let mut desk = Desk::at(Stage::Skeleton).await;
    let calls = Answer::calls([
        ("search_nodes", json!({ "query": "裁剪图片" })),
        ("search_nodes", json!({ "query": "sorting rows" })),
        ("get_node_detail", json!({ "id": "image.crop" })),
        ("get_node_detail", json!({ "id": "image.nope" })),
    ]);
    desk.play(confirm(Stage::Skeleton), [calls, selection("image.crop", json!({}))]).await.unwrap();

    let request = desk.last_request();
    let result = |place: usize| request["messages"][3 + place]["content"].as_str().unwrap();
    assert!(result(0).starts_with("image.crop(image: image, width: integer"), "{}", result(0));
    assert!(result(1).starts_with("table.sort("), "{}", result(1));
    assert!(result(2).contains("Example: "));
    assert!(result(3).starts_with("Error: there is no node"));
    assert_eq!(desk.session.stages()[2].cost.tool_calls, 2 + 4, "by code, and by the model");
    let inputs: Vec<_> = desk.workflow().inputs.into_iter().map(|input| input.name).collect();
    assert_eq!(inputs, ["path", "width", "height", "x", "y"]);
}

#[tokio::test]
async fn a_model_is_told_only_of_the_files_that_the_request_names() {
    let mut desk = Desk::new(Tier::Capable).await;
    desk.files = Names(vec!["shops.csv", "diary.csv"]);
    desk.play(say("读取图片 裁剪 shops.csv"), [requirement("裁剪")]).await.unwrap();
    let sent = desk.last_request().to_string();
    assert!(sent.contains("Oslo") && !sent.contains("diary"), "{sent}");
}

struct Counter;

#[async_trait]
impl SubAgent for Counter {
    fn card(&self) -> Card {
        Card { name: "counter", description: "Counts the actions." }
    }

    async fn run(&self, brief: &Brief, _: &Bench<'_>) -> Result<Report, AgentError> {
        let count = brief.requirement.as_ref().unwrap().actions.len();
        Ok(Report::Text(format!("{} {count}", brief.adjustments[0])))
    }
}

#[tokio::test]
async fn a_new_subagent_is_offered_to_the_lead_and_dispatched() {
    let mut desk = Desk::at(Stage::Requirement).await;
    desk.subagents.add(Counter);
    desk.play(say("how many?"), [task("consult", Some("counter"))]).await.unwrap();
    assert!(desk.last_request().to_string().contains("counter: Counts the actions."));
    assert_eq!(
        desk.session.transcript().last(),
        Some(&Entry::Answer { text: "how many? 2".into() })
    );
}
