use async_trait::async_trait;
use serde_json::json;
use tenon_agent::{Activity, AgentError, SpanKind};
use tenon_builder::*;

use crate::bench::*;
use crate::script::{calls, text, texts};

#[tokio::test]
async fn each_subagent_has_its_own_prompt_tools_context_and_model() {
    let mut desk = Desk::new();
    for name in [LEAD, "skeleton"] {
        desk.models.by_agent.insert(name.into(), desk.script.model(name, false));
    }
    desk.play(say(REQUEST), [text("NONSENSE"), requirement("裁剪")]).await.unwrap();
    desk.play(say("FOR THE LEAD"), [text("confirm"), skeleton()]).await.unwrap();
    desk.play(adjust(Stage::Skeleton, "FOR THE SKELETON"), [skeleton()]).await.unwrap();
    desk.play(confirm(Stage::Skeleton), [selection("image.crop(img)")]).await.unwrap();

    let requests = desk.script.requests.lock().unwrap();
    let [first, _, lead, skeleton, _, selection] = &requests[..] else { panic!("{requests:?}") };
    for ((name, request), model, role, own_tools) in [
        (first, "default", "requirement analyst", vec![]),
        (lead, "lead", "LeadAgent", vec![]),
        (skeleton, "skeleton", "control-flow designer", vec![]),
        (selection, "default", "node selector", vec!["search_nodes", "get_node_detail"]),
    ] {
        assert_eq!(name, model);
        assert_eq!(request.tools.iter().map(|tool| &tool.name).collect::<Vec<_>>(), own_tools);
        assert!(texts(request)[0].contains(role));
    }
    for request in [skeleton, selection] {
        let sent = texts(&request.1).concat();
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
    let mut started: Vec<_> = started.collect();
    started.dedup();
    let stages = ["task", "requirement", "task", "skeleton", "task", "selection"];
    assert_eq!(started, [&stages[..], &["search_nodes", "get_node_detail", "preview"]].concat());
}

#[tokio::test]
async fn selection_searches_the_real_catalog_in_both_languages() {
    let mut desk = Desk::at(Stage::Skeleton).await;
    let calls = calls([
        ("search_nodes", json!({ "query": "裁剪图片" })),
        ("search_nodes", json!({ "query": "sorting rows" })),
        ("get_node_detail", json!({ "id": "image.crop" })),
        ("get_node_detail", json!({ "id": "image.nope" })),
    ]);
    desk.play(confirm(Stage::Skeleton), [calls, selection("image.crop(img)")]).await.unwrap();

    let messages = desk.script.sent().pop().unwrap();
    let result = |place: usize| &messages[messages.len() - 4 + place];
    assert!(result(0).starts_with("image.crop(image, width, height"), "{}", result(0));
    assert!(result(1).starts_with("table.sort("), "{}", result(1));
    assert!(result(2).contains("\n  image.crop(\""));
    assert!(result(3).starts_with("Error: there is no node"));
    let inputs: Vec<_> = desk.workflow().inputs.into_iter().map(|input| input.name).collect();
    assert_eq!(inputs, ["path", "width", "height", "x", "y"]);
}

struct Counter;

#[async_trait]
impl SubAgent for Counter {
    fn card(&self) -> Card {
        Card { name: "counter", description: "Counts the actions." }
    }

    async fn run(&self, brief: &Brief, _: &AgentContext<'_>) -> Result<SubAgentReport, AgentError> {
        let count = brief.requirement.as_ref().unwrap().actions.len();
        Ok(SubAgentReport::Text(format!("{} {count}", brief.adjustments[0])))
    }
}

#[tokio::test]
async fn a_new_subagent_is_offered_to_the_lead_and_dispatched() {
    let mut desk = Desk::at(Stage::Requirement).await;
    desk.subagents.add(Counter);
    desk.play(say("how many?"), [text("consult counter")]).await.unwrap();
    assert!(desk.script.sent().pop().unwrap()[0].contains("counter: Counts the actions."));
    assert_eq!(
        desk.session.transcript().last(),
        Some(&TranscriptEntry::Answer { text: "how many? 2".into() })
    );
}
