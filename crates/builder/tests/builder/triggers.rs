//! The model says what starts a workflow, and code checks that it can be kept.

use tenon_builder::*;
use tenon_workflow::{NEW_FILE, Trigger, Workflow};

use crate::bench::*;
use crate::script::{Answer, text};

fn copying(start: &str) -> Answer {
    text(format!("title: Copy\n{start}\n- copy file: copy it"))
}

#[tokio::test]
async fn a_schedule_is_the_model_s_and_the_user_is_told_to_arm_it() {
    let mut desk = Desk::new();
    let schedule = |cron| copying(&format!("schedule: every Monday at 9 | {cron}"));
    desk.play(say("every Monday at 9, copy it"), [schedule("at dawn"), schedule("0 9 * * 1")])
        .await
        .unwrap();
    assert!(desk.last_input().contains("can't be read"));
    let trigger = desk.session.requirement().unwrap().trigger.clone();
    assert!(matches!(trigger, Some(Trigger::Schedule(it)) if it.cron == "0 9 * * 1"));
    assert!(
        desk.session
            .transcript()
            .contains(&TranscriptEntry::Notice { notice: Notice::NeedsArming })
    );
}

#[tokio::test]
async fn words_about_a_habit_give_no_schedule_that_the_model_did_not() {
    let mut desk = Desk::new();
    desk.play(say("每个月都得手动 copy it"), [copying("note: 每个月都得手动")]).await.unwrap();
    assert_eq!(desk.session.requirement().unwrap().trigger, None);
}

#[tokio::test]
async fn times_that_no_schedule_can_keep_are_named_and_not_approximated() {
    for cron in ["none", "*/45 * * * *", "0 */7 * * *", "0 9 */2 * *"] {
        let mut desk = Desk::new();
        desk.play(
            say("now and then copy it"),
            [copying(&format!("schedule: now and then | {cron}"))],
        )
        .await
        .unwrap();
        assert_eq!(desk.session.requirement().unwrap().trigger, None);
        assert_eq!(
            desk.card().findings,
            [Finding::ImpossibleSchedule { words: "now and then".into() }]
        );
    }
}

async fn watching(plan: &str) -> Workflow {
    let mut desk = Desk::new();
    let script = [copying("watch: when a PDF lands | inbox | pdf"), text("1"), text(plan)];
    desk.turn(say("when a PDF lands in inbox, copy it"), true, script).await.unwrap();
    desk.workflow()
}

#[tokio::test]
async fn steps_for_one_file_get_the_new_file_of_a_watched_folder() {
    for plan in [
        "# copy file\nfile.copy(folder='out')",
        "# copy file\nfile.copy('inbox', 'out')",
        "for f in file.list('inbox'):\n  # copy file\n  file.copy(f, 'out')",
    ] {
        let workflow = watching(plan).await;
        assert_eq!(workflow.nodes(), ["file.list", "file.copy"]);
        let inputs: Vec<_> = workflow.inputs.iter().map(|it| (&*it.name, it.optional)).collect();
        assert_eq!(inputs, [(NEW_FILE, true)]);
    }
}

#[tokio::test]
async fn a_step_for_the_whole_folder_keeps_the_whole_folder() {
    let workflow = watching("# copy file\npdf.merge('inbox')").await;
    assert!(workflow.trigger.is_some());
    assert!(workflow.inputs.iter().all(|input| input.name != NEW_FILE));
}
