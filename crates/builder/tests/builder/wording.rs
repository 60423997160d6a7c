//! What the builder makes of a request's wording, and what it says back.

use serde_json::{Value as Json, json};
use tenon_builder::*;
use tenon_llm::Tier;
use tenon_scripted::Answer;
use tenon_workflow::{Diagram, FigureKind};

use crate::bench::*;

fn wanted(words: &[&str], trigger: Json) -> Answer {
    let action = |words| json!({ "verb": "file.copy", "name": "Do", "words": words });
    let actions: Vec<Json> = words.iter().map(action).collect();
    Answer::json(json!({ "title": "Chore", "actions": actions, "trigger": trigger }))
}

#[tokio::test]
async fn a_dropped_folder_is_one_path_however_deep_and_whatever_its_name() {
    for path in [
        "Summer Trip/day 1",
        "Summer Trip/Mum and Dad, at sea",
        "/media/usb stick/Summer Trip/day 1",
        r"Summer Trip\day 1",
        r"D:\My Pictures\Summer Trip",
        r"\\nas\family photos\day 1",
    ] {
        for request in
            [format!("gray \"{path}\" into out"), format!("\"{path}\" 里的图变灰，放到 out")]
        {
            let mut desk = Desk::new(Tier::Small).await;
            desk.files = Names(vec!["Summer Trip", path]);
            desk.turn(say(&request), true, [Answer::json(json!("grayscale"))]).await.unwrap();
            assert_eq!(desk.constant("file.list", "folder"), path, "{request}");
            assert_eq!(desk.constant("image.save", "folder"), "out", "{request}");
        }
    }
}

#[tokio::test]
async fn times_that_no_schedule_can_keep_are_named_and_not_approximated() {
    for (request, words) in [
        ("every 45 minutes copy it", "every 45 minutes"),
        ("copy it every other Monday at 9", "every other Monday at 9"),
        ("copy it every day at 9:00 and 17:30", "every day at 9:00 and 17:30"),
        ("每隔45分钟 copy it", "每隔45分钟"),
        ("每两周一次 copy it", "每两周"),
    ] {
        let mut desk = Desk::new(Tier::Capable).await;
        let near_miss = json!({ "kind": "schedule", "cron": "*/45 * * * *" });
        desk.play(say(request), [wanted(&["copy it"], near_miss)]).await.unwrap();
        assert_eq!(desk.session.requirement().unwrap().trigger, None);
        assert_eq!(desk.card().findings, [Finding::ImpossibleSchedule { words: words.into() }]);
    }
    for wording in
        ["every 45 minutes. No, every 30 minutes", "sum it for every 3 days", "每3天的销量"]
    {
        assert_eq!(trigger::impossible(wording), None, "{wording}");
    }
}

#[tokio::test]
async fn a_result_that_a_later_step_passes_by_goes_back_to_the_selector() {
    let read = json!({ "id": "a1", "node": "file.read", "arguments": { "file": "poem.txt" } });
    let script = json!({ "id": "a2", "node": "code.javascript", "task": "rhyme the text" });
    let write = |arguments| json!({ "id": "a3", "node": "file.write", "arguments": arguments });
    let mended = write(json!({ "path": "out.txt", "text": { "expression": "a2.result" } }));
    let mut desk = Desk::new(Tier::Capable).await;
    desk.files = Names(vec!["poem.txt"]);
    let answers = [
        wanted(&["read", "rhyme", "write"], Json::Null),
        Answer::json(json!({ "blocks": ["a1", "a2", "a3"] })),
        steps(json!([read, script, write(json!({ "path": "out.txt" }))])),
        Answer::json(json!({ "example": "a", "code": "return input" })),
        Answer::text("No issues."),
        steps(json!(["a1", "a2", mended])),
    ];
    desk.turn(say("read, rhyme, write"), true, answers).await.unwrap();
    let told = desk.last_input()["findings"][0].to_string();
    assert!(told.contains("No step uses the result of") && told.contains("(a2)"), "{told}");
    assert_eq!((&desk.card().findings[..], desk.card().repairs), (&[][..], 1));
}

#[tokio::test]
async fn a_result_is_unused_if_it_is_lost_and_not_if_the_run_gives_it() {
    let upper = |id| json!({ "id": id, "node": "text.replace", "arguments": { "text": "a", "find": "a", "with": "b" } });
    let each = json!({ "id": "each1", "kind": "for_each", "over": ["x"], "body": [upper("a1"), upper("a2")] });
    let mut desk = Desk::new(Tier::Capable).await;
    let answers = [
        wanted(&["swap", "again"], Json::Null),
        Answer::json(json!({ "blocks": [{ "for_each": "swap", "do": ["a1", "a2"] }] })),
        steps(json!([each])),
        steps(json!(["each1"])),
    ];
    desk.turn(say("swap, again"), true, answers).await.unwrap();
    let [Finding::UnusedResult { step, .. }] = &desk.card().findings[..] else { panic!() };
    assert_eq!(step, "a1");
}

#[tokio::test]
async fn a_branch_has_words_for_a_title_and_they_are_never_out_of_date() {
    let choose = |extensions: &str| {
        let copy = |id| json!([{ "id": id, "node": "file.copy", "arguments": { "folder": id } }]);
        let branches = json!([
            { "condition": format!("item.extension in {extensions}"), "steps": copy("a1") },
            { "condition": "item.stem == 'cv'", "steps": copy("a2") },
        ]);
        let choice = json!({ "id": "if1", "kind": "if", "branches": branches });
        steps(json!([{ "id": "each1", "kind": "for_each", "body": [choice] }]))
    };
    let titles = |desk: &Desk| -> Vec<String> {
        let boxes = Diagram::lay_out(&desk.session.figures(&*desk.catalog)).boxes.into_iter();
        let branches = boxes.map(|it| it.figure).filter(|it| it.kind == FigureKind::Branch);
        branches.map(|it| it.title.en).collect()
    };
    let other = json!({ "if": "it is my cv", "then": ["a2"], "else": [] });
    let choice = json!({ "if": "it is a jpg or png", "then": ["a1"], "else": [other] });
    let answers = [
        wanted(&["copy", "others"], Json::Null),
        Answer::json(json!({ "blocks": [{ "for_each": "file", "do": [choice] }] })),
        choose("['jpg', 'png']"),
    ];
    let mut desk = Desk::new(Tier::Capable).await;
    desk.turn(say("copy, others"), true, answers).await.unwrap();
    assert_eq!(titles(&desk)[0], "If “it is a jpg or png”");
    assert!(titles(&desk)[1].ends_with("is “cv”"), "{:?}", titles(&desk));

    desk.play(adjust(Stage::Selection, "gif too"), [choose("['jpg', 'png', 'gif']")])
        .await
        .unwrap();
    assert!(titles(&desk)[0].contains("gif"), "{:?}", titles(&desk));
}
