use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_builder::*;
use tenon_llm::Tier;
use tenon_scripted::Answer;
use tenon_workflow::{Canvas, Param, PlanFile, Reference, Step, StepKind, Workflow, enrich};

use crate::bench::*;

/// The conversation about [`CHEAP`], opened anew from its canvas file after `edit`.
async fn reopened(edit: impl FnOnce(&mut Workflow)) -> Desk {
    let mut desk = Desk::new(Tier::Capable).await;
    desk.build(CHEAP, [filter("price", "40")]).await;
    let mut canvas = desk.session.canvas(&*desk.catalog).unwrap();
    edit(&mut canvas.workflow);
    let canvas = Canvas::read(canvas.write(&*desk.catalog).as_bytes(), &*desk.catalog).unwrap();
    desk.session = Session::of(&canvas, &*desk.catalog).unwrap();
    assert_eq!(desk.workflow(), canvas.workflow);
    desk
}

fn by_hand(workflow: &mut Workflow) {
    let save = workflow.steps.last_mut().unwrap();
    (save.id, save.origin, save.policy.retries) = ("mine".into(), None, 3);
    let StepKind::Node { params, .. } = &mut save.kind else { panic!() };
    params.insert("delimiter".into(), Param::Constant("tab".into()));
    workflow.outputs.clear();
}

fn step(workflow: &Workflow, id: &str) -> Step {
    workflow.all_steps().into_iter().find(|step| step.id == id).unwrap().clone()
}

/// Each difference in English, on one line.
fn differences(desk: &Desk) -> Vec<String> {
    let line = |it: &Difference| {
        let text = |value: &Option<tenon_workflow::Label>| value.clone().unwrap_or_default().en;
        let settings =
            it.settings.iter().map(|it| format!(" {}>{}", text(&it.before), text(&it.after)));
        format!("{:?} {}{}", it.kind, it.step, settings.collect::<String>())
    };
    desk.card().difference.iter().flatten().map(line).collect()
}

/// Says `message`, which the analyst answers with its requirement after `edit`.
async fn change_actions(desk: &mut Desk, message: &str, edit: impl FnOnce(&mut Vec<Json>)) {
    let mut wanted = json!(desk.session.requirement());
    edit(wanted["actions"].as_array_mut().unwrap());
    desk.play(say(message), [task("adjust", Some("requirement")), Answer::json(wanted)])
        .await
        .unwrap();
}

fn blocks(blocks: Json) -> Answer {
    Answer::json(json!({ "blocks": blocks }))
}

#[tokio::test]
async fn a_changed_value_runs_only_the_selector() {
    let mut desk = reopened(|_| {}).await;
    let script = [task("adjust", Some("selection")), filter("price", "25")];
    desk.turn(say("25, not 40"), true, script).await.unwrap();
    let input = desk.last_input();
    assert_eq!((&input["request"], &input["changes"]), (&json!(CHEAP), &json!(["25, not 40"])));
    let [changed] = &differences(&desk)[..] else { panic!() };
    assert!(changed.starts_with("Changed a1 price") && changed.ends_with(" 25"), "{changed}");
    assert!(desk.session.is_finished() && desk.card().findings.is_empty());

    // The next revision knows of this one, and is compared with it.
    let canvas = desk.session.canvas(&*desk.catalog).unwrap();
    desk.session = Session::of(&canvas, &*desk.catalog).unwrap();
    desk.play(adjust(Stage::Selection, "30"), [filter("price", "30")]).await.unwrap();
    assert_eq!(desk.last_input()["clarifications"], json!(["25, not 40"]));
    assert!(differences(&desk)[0].contains("25>"));
}

#[tokio::test]
async fn a_change_by_chat_keeps_the_ids_settings_and_places_of_changes_by_hand() {
    let mut desk = reopened(by_hand).await;
    let before = desk.workflow();
    let sort = json!({ "verb": "table.sort", "name": "Sort", "words": "sort by city" });
    change_actions(&mut desk, "sort by city", |actions| actions.insert(2, sort)).await;
    let sort = json!({ "id": "a2", "node": "table.sort", "arguments": { "column": "city" } });
    let order = json!(["read_table", "a1", "a2", "mine"]);
    let script = [blocks(order), steps(json!(["read_table", "a1", sort, "mine"]))];
    desk.turn(Move::Resume, true, script).await.unwrap();

    let input = desk.last_input();
    assert_eq!(
        input["previous"]["steps"][2]["arguments"],
        json!({ "path": "cheap.csv", "delimiter": "tab" })
    );
    assert_eq!(input["clarifications"], json!(["sort by city"]));
    assert_eq!(differences(&desk), ["Added a2 >city"]);
    let after = desk.workflow();
    assert_eq!(after.steps[..2], before.steps[..2]);
    let (mut expected, link) = (step(&before, "mine"), ("a2".to_owned(), "table".to_owned()));
    let StepKind::Node { params, .. } = &mut expected.kind else { panic!() };
    params["table"] = Param::Ref(link.into());
    assert_eq!(after.steps[3], expected);
}

#[tokio::test]
async fn a_step_that_is_written_again_keeps_its_policy() {
    let mut desk = reopened(by_hand).await;
    let save = json!({ "id": "mine", "node": "table.save", "arguments": { "path": "cheap.csv" } });
    let script = [steps(json!(["read_table", "a1", save]))];
    desk.play(adjust(Stage::Selection, "no tabs"), script).await.unwrap();
    assert_eq!(step(&desk.workflow(), "mine").policy.retries, 3);
    assert_eq!(differences(&desk).len(), 1);
}

#[tokio::test]
async fn a_step_that_is_off_stays_off_and_linked_through_changes_by_chat() {
    let mut desk = reopened(|workflow| {
        by_hand(workflow);
        workflow.steps[1].disabled = true;
    })
    .await;
    let off = step(&desk.workflow(), "a1");
    let sort = json!({ "verb": "table.sort", "name": "Sort", "words": "sort by city" });
    change_actions(&mut desk, "sort by city", |actions| actions.insert(1, sort)).await;
    let sort = json!({ "id": "a1", "node": "table.sort", "arguments": { "column": "city" } });
    let order = json!(["read_table", "a1", "mine"]);
    let script = [blocks(order), steps(json!(["read_table", sort, "mine"]))];
    desk.turn(Move::Resume, true, script).await.unwrap();
    assert_eq!(differences(&desk), ["Added a1 >city"]);

    let save = json!({ "id": "mine", "node": "table.save", "arguments": { "path": "cheap.csv" } });
    let script = [steps(json!(["read_table", "a1", save]))];
    desk.play(adjust(Stage::Selection, "no tabs"), script).await.unwrap();
    let after = desk.workflow();
    assert_eq!(after.nodes(), ["table.read", "table.filter", "table.sort", "table.save"]);
    assert_eq!(after.steps[1], Step { id: "a1_2".into(), ..off }, "the new step took its id");
    let StepKind::Node { params, .. } = &after.steps[2].kind else { panic!() };
    assert_eq!(params["table"], Param::Ref(Reference::new("a1_2", "table")));
}

#[tokio::test]
async fn no_save_is_added_in_the_place_of_one_that_is_off() {
    let mut desk = reopened(|workflow| {
        by_hand(workflow);
        workflow.steps[2].disabled = true;
    })
    .await;
    let before = desk.workflow();
    let conditions = json!([{ "column": "price", "operator": "less_than", "value": "25" }]);
    let cheaper =
        json!({ "id": "a1", "node": "table.filter", "arguments": { "conditions": conditions } });
    let script = [steps(json!(["read_table", cheaper]))];
    desk.play(adjust(Stage::Selection, "25, not 40"), script).await.unwrap();
    assert_eq!(differences(&desk).len(), 1);
    assert_eq!(desk.workflow().steps[2..], before.steps[2..]);
    assert!(desk.card().findings.is_empty(), "{:?}", desk.card().findings);
}

#[tokio::test]
async fn removing_a_step_is_told_from_the_real_difference() {
    let mut desk = reopened(by_hand).await;
    let all = steps(json!(["read_table", "a1", "mine"]));
    desk.turn(say("remove the filter"), true, [task("adjust", Some("selection")), all])
        .await
        .unwrap();
    assert!(desk.card().changes_nothing() && !desk.session.is_finished());
    let unchanged = Entry::Notice { notice: Notice::Unchanged { stage: Stage::Selection } };
    assert!(desk.session.transcript().contains(&unchanged));

    change_actions(&mut desk, "I said remove it", |actions| drop(actions.remove(1))).await;
    let rest = json!(["read_table", "mine"]);
    desk.turn(Move::Resume, true, [blocks(rest.clone()), steps(rest)]).await.unwrap();
    assert_eq!(differences(&desk), ["Removed a1"]);
}

#[tokio::test]
async fn a_step_that_needs_a_removed_one_is_flagged_at_once() {
    let mut desk = Desk::at(Stage::Selection).await;
    let crop =
        |width: Json| json!({ "id": "a2", "node": "image.crop", "arguments": { "width": width } });
    let dependent = steps(json!(["a1", crop(json!({ "expression": "a1.image.height" }))]));
    desk.play(adjust(Stage::Selection, "as wide as high"), [dependent]).await.unwrap();
    let script = [steps(json!(["a2"])), steps(json!([crop(json!(9))]))];
    desk.play(adjust(Stage::Selection, "no reading"), script).await.unwrap();
    let objection = desk.last_request()["messages"][3]["content"].to_string();
    assert!(objection.contains("a2.width") && objection.contains("a1"), "{objection}");
}

#[tokio::test]
async fn a_question_or_a_declined_change_leaves_the_workflow_as_it_was() {
    let mut desk = reopened(by_hand).await;
    let before = desk.session.canvas(&*desk.catalog).unwrap();
    desk.turn(say("does it overwrite?"), true, [Answer::text("Yes.")]).await.unwrap();
    assert!(desk.session.is_finished());
    assert_eq!(desk.session.canvas(&*desk.catalog).unwrap(), before);

    let script =
        [task("adjust", Some("requirement")), Answer::json(json!({ "declined": "No fax." }))];
    desk.turn(say("and fax it"), true, script).await.unwrap();
    desk.turn(say("why not?"), true, [Answer::text("No node.")]).await.unwrap();
    assert_eq!(desk.session.canvas(&*desk.catalog).unwrap(), before);
}

#[tokio::test]
async fn a_loop_keeps_its_id_when_another_comes_before_it() {
    let mut desk = Desk::new(Tier::Capable).await;
    let saying =
        |id: &str| json!({ "id": id, "node": "text.template", "arguments": { "text": id } });
    let each =
        |id: &str, step| json!({ "id": id, "kind": "for_each", "over": [1], "body": [step] });
    let once = blocks(json!(["a1", { "for_each": "x", "do": ["a2"] }]));
    let script =
        [requirement("裁剪"), once, steps(json!([saying("a1"), each("each1", saying("a2"))]))];
    desk.turn(say(REQUEST), true, script).await.unwrap();

    let twice =
        blocks(json!([{ "for_each": "y", "do": ["a1"] }, { "for_each": "x", "do": ["a2"] }]));
    let script = [twice, steps(json!([each("each2", json!("a1")), "each1"]))];
    desk.turn(adjust(Stage::Skeleton, "repeat the first too"), true, script).await.unwrap();
    let input = desk.last_input();
    assert_eq!([&input["skeleton"][0]["id"], &input["skeleton"][1]["id"]], ["each2", "each1"]);
    assert_eq!(input["clarifications"], json!(["repeat the first too"]));
    assert_eq!(differences(&desk), ["Added each2 >[1]", "Moved a1"]);
}

#[tokio::test]
async fn a_failed_run_is_fixed_only_once_the_work_is_resumed() {
    let mut desk = reopened(|_| {}).await;
    let calls = desk.server.requests().len();
    desk.session.fix(failure("table.bad_cell")).unwrap();
    assert_eq!(desk.server.requests().len(), calls);
    desk.play(Move::Resume, [filter("price", "40.0")]).await.unwrap();
    assert_eq!(desk.last_input()["failure"]["code"], "table.bad_cell");
    assert!(!desk.session.is_finished(), "the fix waits at its gate");
}

#[test]
fn every_template_and_reference_plan_comes_back_from_its_steps() {
    let catalog = tenon_nodes::registry();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["templates", "tests/requests/reference"];
    let files = folders.iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    for path in files.map(|entry| entry.unwrap().path()) {
        let plan = PlanFile::read(&std::fs::read(&path).unwrap()).unwrap().plan;
        let canvas = Canvas { workflow: enrich(&plan, &catalog).unwrap(), history: None };
        let session = Session::of(&canvas, &catalog).unwrap();
        assert_eq!(session.workflow(&catalog).unwrap(), canvas.workflow, "{path:?}");
    }
}

#[test]
fn a_workflow_too_long_for_a_model_is_refused() {
    let wait = |number| {
        let params = [("seconds".to_owned(), Param::Constant(1.into()))].into();
        Step::new(
            format!("wait{number}"),
            None,
            StepKind::Node { node: "system.wait".into(), params },
        )
    };
    let workflow = Workflow { steps: (0..101).map(wait).collect(), ..Workflow::default() };
    let refusal = Session::of(&Canvas { workflow, history: None }, &tenon_nodes::registry());
    assert_eq!(refusal.unwrap_err().code(), "build.too_many_steps");
}
