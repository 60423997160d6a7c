//! What the builder makes of a request's wording, and what it says back.

use tenon_builder::*;
use tenon_workflow::{Diagram, FigureKind};

use crate::bench::*;
use crate::script::{Answer, text};

/// Each of `words` is an action, and its verb too.
fn wanted(words: &[&str]) -> Answer {
    let actions: String = words.iter().map(|words| format!("\n- {words}: {words}")).collect();
    text(format!("title: Chore{actions}"))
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
            let mut desk = Desk { files: Names(vec!["Summer Trip", path]), ..Desk::new() };
            desk.play(say(&request), [text("ask: How?")]).await.unwrap();
            let files = format!("Files:\n{}: folder\nRequest", serde_json::json!(path));
            assert!(desk.last_input().starts_with(&files), "{}", desk.last_input());
        }
    }
}

#[tokio::test]
async fn words_with_a_slash_are_no_paths() {
    let mut desk = Desk { files: Names(vec!["shops.csv"]), ..Desk::new() };
    desk.play(say("按收/支分组 m/s and/or 3/4"), [text("ask: How?")]).await.unwrap();
    assert!(desk.last_input().starts_with("Request:"), "{}", desk.last_input());
}

#[test]
fn an_id_is_no_number() {
    let kind = |cells: [&str; 2]| ColumnKind::of(&cells.map(str::to_owned));
    assert_eq!(kind(["12", "0.5"]), ColumnKind::Number);
    assert_eq!([kind(["12", "007"]), kind(["13800138000", "13900139000"])], [ColumnKind::Text; 2]);
}

#[tokio::test]
async fn a_result_that_a_later_step_passes_by_goes_back_to_the_selector() {
    let plan = |written: &str| {
        text(format!(
            "# read\npoem = file.read('poem.txt')\n# rhyme\nrhymed = code.javascript(poem, task='rhyme')\n\
             # write\nfile.write({written}path='out.txt')"
        ))
    };
    let mut desk = Desk { files: Names(vec!["poem.txt"]), ..Desk::new() };
    let coded = || [text(r#"{ "example": "a", "code": "return input" }"#), text("No issues.")];
    let answers = [wanted(&["read", "rhyme", "write"]), text("1\n2\n3"), plan("")];
    let answers = answers.into_iter().chain(coded()).chain([plan("rhymed, ")]);
    desk.turn(say("read, rhyme, write"), true, answers).await.unwrap();
    let told = desk.last_input();
    assert!(told.contains("No step uses the result of") && told.contains("(a2)"), "{told}");
    assert_eq!((&desk.card().findings[..], desk.card().repairs), (&[][..], 1));
}

#[tokio::test]
async fn a_result_is_unused_if_it_is_lost_and_not_if_the_run_gives_it() {
    let plan = || {
        text(
            "for x in ['x']:\n  # swap\n  text.replace('a', 'a', 'b')\n  # again\n  text.replace('a', 'a', 'b')",
        )
    };
    let mut desk = Desk::new();
    let answers = [wanted(&["swap", "again"]), text("for each x:\n  1\n  2"), plan(), plan()];
    desk.turn(say("swap, again"), true, answers).await.unwrap();
    let [Finding::UnusedResult { step, .. }] = &desk.card().findings[..] else { panic!() };
    assert_eq!(step, "a1");
}

#[tokio::test]
async fn a_branch_has_words_for_a_title_and_they_are_never_out_of_date() {
    let choose = |extensions: &str| {
        text(format!(
            "for f in file.list():\n  if f.name[-3:] in {extensions}:\n    # copy\n    file.copy(f, 'a')\n  \
             elif f.stem == 'cv':\n    # others\n    file.copy(f, 'b')"
        ))
    };
    let titles = |desk: &Desk| -> Vec<String> {
        let boxes = Diagram::lay_out(&desk.session.figures(&*desk.catalog)).boxes.into_iter();
        let branches = boxes.map(|it| it.figure).filter(|it| it.kind == FigureKind::Branch);
        branches.map(|it| it.title.en).collect()
    };
    let answers = [
        wanted(&["copy", "others"]),
        text("for each file:\n  if it is a jpg or png:\n    1\n  elif it is my cv:\n    2"),
        choose("['jpg', 'png']"),
    ];
    let mut desk = Desk::new();
    desk.turn(say("copy, others"), true, answers).await.unwrap();
    assert_eq!(titles(&desk)[0], "If “it is a jpg or png”");
    assert!(titles(&desk)[1].ends_with("is “cv”"), "{:?}", titles(&desk));

    desk.play(adjust(Stage::Selection, "gif too"), [choose("['jpg', 'png', 'gif']")])
        .await
        .unwrap();
    assert!(titles(&desk)[0].contains("gif"), "{:?}", titles(&desk));
}
