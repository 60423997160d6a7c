use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use tenon_app::{App, Event, RunInputs, Shown, Source, StepOutputs};
use tenon_store::RunId;
use tenon_workflow::Label;

use crate::fixture::{Fixture, latest, register_plan, run, step};

async fn with_steps(steps: Json) -> (Fixture, App, Source) {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let id = register_plan(&fixture, &app, None, json!({ "name": "Chore", "steps": steps })).await;
    (fixture, app, latest(id))
}

async fn watch(fixture: &Fixture, app: &App, source: &Source) -> RunId {
    let (folder, inputs) = (fixture.env.folder(), RunInputs::new());
    let review = app.grants.review(source.clone(), folder.clone(), inputs.clone()).await.unwrap();
    app.grants.grant(review.fingerprint).await.unwrap();
    let watched = app.runs.watch_run(Some("pane".into()), source.clone(), folder, inputs);
    watched.await.unwrap().summary.id
}

async fn outputs(app: &App, run: RunId, step: &str) -> StepOutputs {
    app.runs.step_outputs(run, Some(step.into())).await.unwrap()
}

#[tokio::test]
async fn the_newest_watched_run_gives_every_row_and_an_earlier_one_says_what_is_left() {
    let (fixture, app, source) =
        with_steps(json!([step("a", "table.read", json!({ "path": "a.csv" }))])).await;
    let rows: String = (1..=1_000).map(|n| format!("0{n},名{n}\n")).collect();
    fixture.env.write("a.csv", format!("code,name\n{rows}"));
    let first = watch(&fixture, &app, &source).await;
    // A trigger's run, say, which nobody watches.
    let unwatched = run(&fixture, &app, source.clone()).await.summary.id;
    let started = fixture.heard(|event| match event {
        Event::RunStarted { run, watcher } => Some((*run, watcher.clone())),
        _ => None,
    });
    assert_eq!(started, [(first, Some("pane".into())), (unwatched, None)]);

    let whole = outputs(&app, first, "a").await;
    assert_eq!((whole.is_stored, &whole.outputs[0].title), (false, &Label::new("Table", "表格")));
    let Shown::Rows { row_count: 1_000, at: Some(at), .. } = &whole.outputs[0].value else {
        panic!("{whole:?}")
    };
    let page = |from, count| app.runs.output_rows(first, Some("a".into()), at.clone(), from, count);
    assert_eq!(page(998, 50).await.unwrap(), [["0999", "名999"], ["01000", "名1000"]]);
    assert_eq!(page(0, u32::MAX).await.unwrap().len(), 500);
    assert!(page(u32::MAX, 1).await.unwrap().is_empty());
    let nowhere = app.runs.output_rows(first, Some("a".into()), vec![0, 7], 0, 1).await;
    assert_eq!(nowhere.unwrap_err().code, "app.bad_call");

    watch(&fixture, &app, &source).await;
    assert_eq!(page(0, 1).await.unwrap_err().code, "run.values_gone");
    let left = outputs(&app, first, "a").await;
    let Shown::Rows { row_count: 1_000, at: None, first_rows, .. } = &left.outputs[0].value else {
        panic!("{left:?}")
    };
    assert_eq!((left.is_stored, first_rows.len()), (true, 10));
}

#[tokio::test]
async fn a_step_in_a_loop_shows_its_first_picture_in_a_preview_and_a_loop_its_list() {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    fixture.env.photo("in/a.png", 120, 60);
    fixture.env.photo("in/b.png", 120, 240);
    let source = Source::Template { name: "resize-photos".into() };
    let inputs = json!({ "source": "in", "target": "out", "width": 30 });
    let preview = async || {
        let (watcher, inputs) = (Some("pane".into()), inputs.as_object().unwrap().clone());
        app.runs
            .watch_preview(watcher, source.clone(), fixture.env.folder(), inputs)
            .await
            .unwrap()
            .id
    };
    let first = preview().await;
    let boxes = app.workflows.check(source.clone()).await.unwrap().diagram.boxes;
    let resize = boxes.iter().find(|it| it.figure.node.as_deref() == Some("image.resize")).unwrap();

    let resized = outputs(&app, first, &resize.figure.id).await;
    let Shown::Picture { url: Some(url), width: 30, height: 15 } = &resized.outputs[0].value else {
        panic!("{resized:?}")
    };
    let png = BASE64_STANDARD.decode(url.strip_prefix("data:image/png;base64,").unwrap());
    fixture.env.write("shown.png", png.unwrap());
    assert_eq!(fixture.env.size_of("shown.png"), (30, 15));

    let looped = outputs(&app, first, resize.parent.as_ref().unwrap()).await.outputs.remove(0);
    assert!(matches!(looped.value, Shown::Rows { columns: None, row_count: 2, .. }), "{looped:?}");
    assert_ne!(looped.title.en, looped.title.zh);

    preview().await;
    assert_eq!(app.runs.step_outputs(first, None).await.unwrap_err().code, "run.values_gone");
}

#[tokio::test]
async fn a_long_list_of_records_is_paged_like_a_table() {
    let (fixture, app, source) =
        with_steps(json!([step("a", "json.read", json!({ "file": "a.json" }))])).await;
    let records: Json = (1..=90).map(|n| json!({ "n": n, "even": n % 2 == 0 })).collect();
    fixture.env.write("a.json", json!({ "found": records }).to_string());
    let ran = watch(&fixture, &app, &source).await;
    let shown = outputs(&app, ran, "a").await.outputs.remove(0).value;
    let Shown::Record { fields, more: 0 } = &shown else { panic!("{shown:?}") };
    let Shown::Rows { columns: Some(columns), at: Some(at), .. } = &fields[0].value else {
        panic!("{shown:?}")
    };
    assert_eq!(columns, &["n", "even"]);
    let last = app.runs.output_rows(ran, Some("a".into()), at.clone(), 89, 5).await;
    assert_eq!(last.unwrap(), [["90", "true"]]);
}

#[tokio::test]
async fn a_long_text_says_how_much_is_left_out_and_outlasts_a_later_failure() {
    let steps = json!([
        step("a", "file.read", json!({ "file": "long.txt" })),
        step("b", "file.read", json!({ "file": "gone.txt" })),
    ]);
    let (fixture, app, source) = with_steps(steps).await;
    fixture.env.write("long.txt", "字".repeat(20_007));
    let failed = watch(&fixture, &app, &source).await;
    let shown = outputs(&app, failed, "a").await.outputs.remove(0).value;
    assert!(shown == Shown::Text { text: "字".repeat(20_000), more: 7 });
    assert_eq!(outputs(&app, failed, "b").await.outputs, []);

    let ends = fixture.heard(|event| match event {
        Event::RunProgress { progress: it, .. } if !it.running => {
            Some((it.has_failed, it.milliseconds > 0.0))
        }
        _ => None,
    });
    assert_eq!(ends, [(false, true), (true, true)]);
}

#[tokio::test]
async fn values_past_the_bound_on_memory_are_let_go_from_the_first_step_on() {
    let text =
        |id| step(id, "text.template", json!({ "text": { "expression": "'x' * 80000000" } }));
    let plan = json!({ "name": "Big", "steps": [text("a"), text("b"), text("c"), text("d")], "outputs": {} });
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let source = latest(register_plan(&fixture, &app, None, plan).await);
    let ran = watch(&fixture, &app, &source).await;
    assert_eq!(app.history.get(ran).await.unwrap().report.unwrap().failure, None);
    assert!(outputs(&app, ran, "a").await.is_stored);
    assert!(!outputs(&app, ran, "b").await.is_stored);
}
