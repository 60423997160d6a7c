use std::path::Path;

use tenon_builder::*;
use tenon_workflow::{Canvas, Param, PlanFile, Reference, Step, StepKind, Workflow, enrich};

use crate::bench::*;
use crate::script::text;

/// The conversation about [`CHEAP`], opened anew from its canvas file after `edit`.
async fn reopened(edit: impl FnOnce(&mut Workflow)) -> Desk {
    let mut desk = Desk::new();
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

/// How the model is shown the workflow after [`by_hand`], in parts.
const READ: &str = "# read table\nread_table = table.read(\"shops.csv\")\n";
const FILTER: &str =
    "# filter table\na1 = table.filter(read_table, lambda row: row[\"price\"] < \"40\")\n";
const SORT: &str = "# sort rows\nsorted = table.sort(column='city')\n";

fn save(table: &str) -> String {
    format!(
        "# save table\n@step(retries=3)\nmine = table.save({table}, \"cheap.csv\", delimiter=\"tab\")\n"
    )
}

/// Says `message`, which the analyst answers with its actions after `edit`.
async fn change_actions(desk: &mut Desk, message: &str, edit: impl FnOnce(&mut Vec<String>)) {
    let actions = desk.session.requirement().unwrap().actions.iter();
    let line = |it: &Action| {
        format!("- {}: {}", it.verb, if it.words.is_empty() { &it.name } else { &it.words })
    };
    let mut lines: Vec<String> = actions.map(line).collect();
    edit(&mut lines);
    let wanted = text(format!("title: Cheap\n{}", lines.join("\n")));
    desk.play(say(message), [text("adjust requirement"), wanted]).await.unwrap();
}

#[tokio::test]
async fn a_changed_value_runs_only_the_selector() {
    let mut desk = reopened(|_| {}).await;
    let script = [text("adjust selection"), filter("price", "25")];
    desk.turn(say("25, not 40"), true, script).await.unwrap();
    let input = desk.last_input();
    assert!(
        input.contains("row['price'] < '40')") && input.contains("Change: 25, not 40"),
        "{input}"
    );
    let [changed] = &differences(&desk)[..] else { panic!() };
    assert!(changed.starts_with("Changed a1 price") && changed.ends_with(" 25"), "{changed}");
    assert!(desk.session.is_finished() && desk.card().findings.is_empty());

    // The next revision knows of this one, and is compared with it.
    let canvas = desk.session.canvas(&*desk.catalog).unwrap();
    desk.session = Session::of(&canvas, &*desk.catalog).unwrap();
    desk.play(adjust(Stage::Selection, "30"), [filter("price", "30")]).await.unwrap();
    assert!(desk.last_input().contains("Then: 25, not 40"));
    assert!(differences(&desk)[0].contains("25>"));
}

#[tokio::test]
async fn a_change_by_chat_keeps_the_ids_settings_and_places_of_changes_by_hand() {
    let mut desk = reopened(by_hand).await;
    let before = desk.workflow();
    change_actions(&mut desk, "sort by city", |it| {
        it.insert(2, "- sort rows: sort by city".into())
    })
    .await;
    let script = [text("1\n2\n3\n4"), text([READ, FILTER, SORT, &save("sorted")].concat())];
    desk.turn(Move::Resume, true, script).await.unwrap();

    let input = desk.last_input();
    assert!(input.contains(&[READ, FILTER, &save("a1")].concat()), "{input}");
    assert!(input.contains("Change: sort by city"));
    assert_eq!(differences(&desk), ["Added a2 >city"]);
    let after = desk.workflow();
    assert_eq!(after.steps[..2], before.steps[..2]);
    let (mut expected, link) = (step(&before, "mine"), ("a2".to_owned(), "table".to_owned()));
    let StepKind::Node { params, .. } = &mut expected.kind else { panic!() };
    params["table"] = Param::Ref(link.into());
    assert_eq!(after.steps[3], expected);
}

#[tokio::test]
async fn a_step_that_is_off_stays_off_and_linked_through_changes_by_chat() {
    let mut desk = reopened(|workflow| {
        by_hand(workflow);
        workflow.steps[1].disabled = true;
    })
    .await;
    let off = step(&desk.workflow(), "a1");
    change_actions(&mut desk, "sort by city", |it| {
        it.insert(1, "- sort rows: sort by city".into())
    })
    .await;
    let plan = [READ, SORT, &save("sorted")].concat();
    desk.turn(Move::Resume, true, [text("1\n2\n3"), text(&plan)]).await.unwrap();
    assert_eq!(differences(&desk), ["Added a1 >city"]);

    let script = [text(plan.replace(", delimiter=\"tab\"", ""))];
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
    let script = [text([READ, FILTER].concat().replace("40", "25"))];
    desk.play(adjust(Stage::Selection, "25, not 40"), script).await.unwrap();
    assert_eq!(differences(&desk).len(), 1);
    assert_eq!(desk.workflow().steps[2..], before.steps[2..]);
    assert!(desk.card().findings.is_empty(), "{:?}", desk.card().findings);
}

#[tokio::test]
async fn removing_a_step_is_told_from_the_real_difference() {
    let mut desk = reopened(by_hand).await;
    let all = text([READ, FILTER, &save("a1")].concat());
    desk.turn(say("remove the filter"), true, [text("adjust selection"), all]).await.unwrap();
    assert!(desk.card().changes_nothing() && !desk.session.is_finished());
    let unchanged =
        TranscriptEntry::Notice { notice: Notice::Unchanged { stage: Stage::Selection } };
    assert!(desk.session.transcript().contains(&unchanged));

    change_actions(&mut desk, "I said remove it", |actions| drop(actions.remove(1))).await;
    let rest = text([READ, &save("read_table")].concat());
    desk.turn(Move::Resume, true, [skeleton(), rest]).await.unwrap();
    assert_eq!(differences(&desk), ["Removed a1"]);
}

#[tokio::test]
async fn a_step_that_needs_a_removed_one_is_flagged_at_once() {
    let mut desk = Desk::at(Stage::Selection).await;
    let script =
        ["image.crop(img)", "image.crop(width=9)"].map(|it| text(format!("# edit picture\n{it}")));
    desk.play(adjust(Stage::Selection, "no reading"), script).await.unwrap();
    assert!(desk.last_input().contains("there is no name `img`"));
}

#[tokio::test]
async fn a_question_or_a_declined_change_leaves_the_workflow_as_it_was() {
    let mut desk = reopened(by_hand).await;
    let before = desk.session.canvas(&*desk.catalog).unwrap();
    desk.turn(say("does it overwrite?"), true, [text("say Yes.")]).await.unwrap();
    assert!(desk.session.is_finished());
    assert_eq!(desk.session.canvas(&*desk.catalog).unwrap(), before);

    let script = [text("adjust requirement"), text("decline: No fax.")];
    desk.turn(say("and fax it"), true, script).await.unwrap();
    desk.turn(say("why not?"), true, [text("say No node.")]).await.unwrap();
    assert_eq!(desk.session.canvas(&*desk.catalog).unwrap(), before);
}

#[tokio::test]
async fn a_loop_keeps_its_id_when_another_comes_before_it() {
    let mut desk = Desk::new();
    let [first, second] =
        ["read", "edit"].map(|verb| format!("# {verb} picture\nsystem.notify('{verb}')\n"));
    let each = |step: &str| format!("for x in [1]:\n  {}\n", step.trim().replace('\n', "\n  "));
    let script =
        [requirement("裁剪"), text("1\nfor each x:\n  2"), text(first.clone() + &each(&second))];
    desk.turn(say(REQUEST), true, script).await.unwrap();

    let script = [text("for each y:\n  1\nfor each x:\n  2"), text(each(&first) + &each(&second))];
    desk.turn(adjust(Stage::Skeleton, "repeat the first too"), true, script).await.unwrap();
    assert!(desk.last_input().contains("Change: repeat the first too"));
    assert_eq!(differences(&desk), ["Added each2 >[1]", "Moved a1"]);
}

#[tokio::test]
async fn a_failed_run_is_fixed_only_once_the_work_is_resumed() {
    let mut desk = reopened(|_| {}).await;
    let calls = desk.script.sent().len();
    desk.session.fix(failure("table.bad_cell")).unwrap();
    assert_eq!(desk.script.sent().len(), calls);
    desk.play(Move::Resume, [filter("price", "40.0")]).await.unwrap();
    assert!(desk.last_input().contains("it fails: it broke"));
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
