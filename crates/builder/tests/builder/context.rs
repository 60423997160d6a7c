//! The lead's context providers: facts, skills, titles and compaction.

use serde_json::{Value as Json, json};
use tenon_builder::*;

use crate::bench::*;
use crate::script::{Answer, text};

async fn knowing(files: &[&'static str], facts: &[&str]) -> Desk {
    let mut desk = Desk { files: Names(files.to_vec()), ..Desk::new() };
    for fact in facts {
        desk.turn(say(fact), true, []).await.unwrap();
    }
    desk
}

fn question() -> [Answer; 1] {
    [text("ask: How?")]
}

fn kept(desk: &Desk) -> Json {
    let fact = |Fact { text, place }| match place {
        Some(RememberedPlace { subject, path }) => json!([subject, path]),
        None => json!(text),
    };
    desk.memory.facts().into_iter().map(fact).collect()
}

#[tokio::test]
async fn a_message_that_is_only_a_fact_is_kept_and_builds_nothing() {
    for (message, fact) in [
        ("My invoices are in bills.", json!(["invoices", "bills"])),
        ("remember that my tax forms are in the bills folder", json!(["tax forms", "bills"])),
        ("I keep my songs in \"rock and roll\"", json!(["songs", "rock and roll"])),
        ("our scans are in ~/not/there", json!(["scans", "~/not/there"])),
        ("我的发票都放在bills文件夹里。", json!(["发票", "bills"])),
        ("记住：我的合同在 资料中", json!(["合同", "资料中"])),
        ("Please remember: thumbnails are 300 wide!", json!("thumbnails are 300 wide")),
        ("remember my prices are in euros", json!("my prices are in euros")),
        ("请记住，缩略图一律 300 宽", json!("缩略图一律 300 宽")),
    ] {
        let desk = knowing(&["bills", "rock and roll", "资料中"], &[message]).await;
        assert_eq!(kept(&desk), json!([fact]), "{message}");
        let [TranscriptEntry::User { .. }, TranscriptEntry::Answer { text }] =
            desk.session.transcript()
        else {
            panic!("{:?}", desk.session)
        };
        assert!(text.contains(&desk.memory.facts()[0].text));
        assert_eq!((desk.session.request(), desk.session.pending()), ("", None));
    }
}

#[tokio::test]
async fn what_only_resembles_a_fact_is_a_request() {
    for message in [
        "my prices are in euros",
        "my dates are in dd/mm/yyyy",
        "remember to crop them",
        "my invoices are in bills?",
        "write \"remember that milk is out\" on it",
        "记住要保存",
        "我的问题在第二行",
    ] {
        let mut desk = knowing(&["bills"], &[]).await;
        desk.play(say(message), question()).await.unwrap();
        assert_eq!((kept(&desk), desk.session.request()), (json!([]), message));
    }
}

#[tokio::test]
async fn a_fact_within_a_request_or_as_an_answer_is_kept_and_the_work_goes_on() {
    for message in ["My invoices are in bills. Zip them.", "my invoices are in bills, zip them"] {
        let mut desk = knowing(&["bills", "mail"], &[]).await;
        desk.play(say(message), question()).await.unwrap();
        assert!(desk.last_input().ends_with(&format!("Request: {message}")));
        desk.play(say("remember that my letters are in mail"), question()).await.unwrap();
        assert_eq!(kept(&desk), json!([["letters", "mail"], ["invoices", "bills"]]));
    }
}

#[tokio::test]
async fn a_fact_at_a_gate_passes_none_even_with_accept_all() {
    let mut desk = Desk::at(Stage::Requirement).await;
    desk.turn(say("记住：封面是正方形"), true, []).await.unwrap();
    assert_eq!(desk.session.latest(), Some(Stage::Requirement));
    let told = TranscriptEntry::Answer { text: "已记住：“封面是正方形”".into() };
    assert_eq!(desk.session.transcript().last(), Some(&told));
}

#[tokio::test]
async fn the_model_is_told_of_a_remembered_path_and_may_take_it() {
    let mut desk = knowing(&["logo.png"], &["my badge is in logo.png"]).await;
    let wanted = text("title: Badge\nfrom: logo.png\n- resize picture: resize my badge");
    desk.play(say("resize my badge"), [wanted]).await.unwrap();
    assert!(desk.last_input().contains("my badge is in logo.png"));
    let wanted = desk.session.requirement().unwrap();
    assert_eq!(wanted.paths(ThingRole::Source).collect::<Vec<_>>(), ["logo.png"]);
}

#[tokio::test]
async fn only_what_bears_on_the_request_reaches_the_stages_and_the_cards_name_it() {
    let facts = ["remember that I always want prices rounded", "remember that I use a blue logo"];
    let mut desk = knowing(&[], &facts).await;
    desk.build(&format!("{CHEAP}, anonymized"), [filter("price", "40")]).await;
    for input in desk.script.inputs() {
        let told = ["I always want prices rounded", "table.drop", "blue logo"]
            .map(|it| input.contains(it));
        assert_eq!(told, [true, true, false]);
    }
    let cited = json!([
        { "provider": "facts", "title": "I always want prices rounded" },
        { "provider": "skills", "title": "anonymize" },
    ]);
    assert!(desk.session.stages().iter().all(|card| json!(card.context) == cited));
}

#[tokio::test]
async fn an_ordinary_build_sends_the_same_with_facts_as_without() {
    let facts = ["my invoices are in ~/bills", "remember that I use a blue logo"];
    let mut sent = Vec::new();
    for facts in [&facts[..], &[]] {
        let mut desk = knowing(&[], facts).await;
        desk.build(CHEAP, [filter("price", "40")]).await;
        sent.push(desk.script.sent());
    }
    assert_eq!(sent[0], sent[1]);
}

#[tokio::test]
async fn the_built_in_skills_name_only_real_nodes() {
    let catalog = Desk::new().catalog;
    for skill in Skills::new(Vec::new()).all() {
        let words = skill.recipe.split_whitespace().map(|it| it.trim_matches([',', '.', ':']));
        let nodes: Vec<_> = words.filter(|word| word.contains('.')).collect();
        assert!(
            !nodes.is_empty() && nodes.iter().all(|id| catalog.form(id).is_some()),
            "{nodes:?}"
        );
    }
}

#[tokio::test]
async fn a_title_is_short_and_in_the_users_language() {
    let rambling = format!("Could you please {}", "shuffle everything ".repeat(9));
    for (request, proposed, title) in [
        ("tidy up", Some("Tidying"), "Tidying"),
        ("帮我创建一个工作流，整理照片。谢谢", Some("Tidying"), "整理照片"),
        ("Hi! Please tidy up. Thanks", Some("整理"), "tidy up"),
        (&rambling, None, "shuffle everything shuffle everything shuffle everything…"),
    ] {
        let answer = proposed.map(|it| text(format!("title: {it}\n- tidy: {request}")));
        let mut desk = Desk::new();
        desk.play(say(request), answer.map_or_else(question, |it| [it])).await.unwrap();
        assert_eq!(desk.session.title(), title);
    }
}

#[tokio::test]
async fn a_long_conversation_is_condensed_for_the_model_alone() {
    let chatter = "Well, I wonder about it now and then. ".repeat(20);
    let mut said = vec![format!("{chatter}Try 77."), format!("{chatter}Go with 55.")];
    said.extend(["Hm", "So", "Right"].map(|word| format!("{chatter}{word}.")));
    let mut desk = Desk::new();
    desk.build(CHEAP, [filter("price", "40")]).await;
    for (place, message) in said.iter().enumerate() {
        let limit = if place == 0 { "77" } else { "55" };
        desk.play(adjust(Stage::Selection, message), [filter("price", limit)]).await.unwrap();
        if place == 2 {
            assert!(desk.last_input().contains(&said[0]));
        }
    }
    let input = desk.last_input();
    assert!(input.contains(&format!(
        "Request: {CHEAP}\nThen: Go with 55.\nThen: {}\nThen: {}\n",
        said[2], said[3]
    )));
    assert!(input.contains(&format!("Change: {}", said[4])));
    assert_eq!(desk.card().adjustments, said);
    for text in said {
        assert!(desk.session.transcript().contains(&TranscriptEntry::User { text }));
    }
}

#[tokio::test]
async fn a_value_that_no_step_has_taken_yet_outlasts_compaction() {
    let chatter = "Well, I wonder about it now and then. ".repeat(30);
    let mut desk = Desk::new();
    desk.play(say("shrink it"), question()).await.unwrap();
    for ending in ["Make it 640 wide. Call it tiny.png", "Hm", "So", "Right"] {
        desk.play(say(&format!("{chatter}{ending}")), question()).await.unwrap();
    }
    assert!(desk.last_input().contains("Then: Make it 640 wide.\nCall it tiny.png\nThen:"));
}
