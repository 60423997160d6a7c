//! What a model is told of the user's files.

use tenon_builder::*;

use crate::bench::*;
use crate::script::text;

/// All that the stages sent while building `request` with this action and plan.
async fn sent(request: &str, verb: &str, plan: &str, may_see_samples: bool) -> Vec<String> {
    let mut desk = Desk::new();
    desk.models = Models::all(desk.script.model("default", may_see_samples));
    desk.files = Names(vec!["shops.csv", "notes.txt", "passwords.txt", "diary.csv"]);
    let source = request.rsplit(' ').next().unwrap();
    let wanted = text(format!("title: T\nfrom: {source}\n- {verb}: {request}"));
    desk.turn(say(request), true, [wanted, text("1"), text(format!("# {verb}\n{plan}"))])
        .await
        .unwrap();
    desk.script.inputs()
}

#[tokio::test]
async fn values_go_only_to_the_selector_and_only_with_consent() {
    let sort =
        |consent| sent("sort shops.csv", "sort rows", "table.sort('shops.csv', 'city')", consent);
    let (with, without) = (sort(true).await, sort(false).await);
    assert_eq!(with.iter().map(|it| it.contains("Oslo")).collect::<Vec<_>>(), [false, false, true]);
    assert!(with[0].contains(r#""shops.csv": columns "city", "price" (number)"#), "{}", with[0]);
    assert!(!without.concat().contains("Oslo") && !with.concat().contains("diary"));
}

#[tokio::test]
async fn secrets_and_files_that_no_action_reads_are_withheld_even_with_consent() {
    let sorted = sent("sort shops.csv", "sort rows", "table.sort('shops.csv', 'city')", true).await;
    let counted = |file: &'static str| async move {
        let plan = format!("text.count(file.read('{file}'))");
        sent(&format!("count words in {file}"), "count in text", &plan, true).await.concat()
    };
    let zipped = sent("zip notes.txt", "zip files", "zip.create('notes.txt')", true).await;
    let notes = counted("notes.txt").await;
    assert!(notes.contains("buy milk"), "{notes}");
    for secret in ["hunter2", "AKIA"] {
        assert!(!sorted.concat().contains(secret) && !notes.contains(secret), "{secret}");
    }
    assert!(
        !zipped.concat().contains("buy milk")
            && !counted("passwords.txt").await.contains("buy milk")
    );
}

#[tokio::test]
async fn without_consent_a_failure_does_not_repeat_a_cell() {
    let mut desk = Desk::new();
    let message = "\"Ada Lovelace\" in \"price\" is no number".to_owned();
    let failing = Preview {
        failure: Some(TrialFailure { message, ..failure("table.bad_cell") }),
        ..Preview::default()
    };
    desk.previews.0.lock().unwrap().push_back(Some(failing));
    desk.build(CHEAP, [filter("price", "40"), filter("price", "40.0")]).await;
    assert!(desk.last_input().contains("\"…\" in \"price\" is no number"), "{}", desk.last_input());
}

#[test]
fn the_docs_list_exactly_what_is_sent() {
    let row = |part: &DisclosedPart| {
        format!("| {} | {} | {} |\n", part.what, part.structure, part.samples)
    };
    let table = PARTS.iter().map(row).collect::<String>().replace("  |", " |");
    let docs = include_str!("../../../../docs/building.md");
    assert!(docs.contains(&format!("|---|---|---|\n{table}\n")), "the table should be:\n{table}");
}
