use std::sync::{Arc, OnceLock, Weak};

use base64::prelude::{BASE64_STANDARD, Engine};
use tenon_app::{App, Event, ExportFormat, FileExcerpt, RunInputs, Source};
use tenon_store::RunStatus;
use tenon_tests::chores;
use tenon_workflow::Language;

use crate::fixture::{Fixture, build, run};

#[tokio::test]
async fn a_run_reports_its_progress_and_is_stored() {
    let (fixture, app, id) = Fixture::ready(chores::shrink()).await;
    (1..=3).for_each(|n| fixture.env.photo(&format!("trip/{n}.png"), 120, 60));
    let source = build(&app, id, chores::SHRINK).await;
    let run = run(&fixture, &app, source).await;
    assert_eq!(run.summary.status, Some(RunStatus::Succeeded));
    assert_eq!(run.report.as_ref().unwrap().changes.len(), 3);
    let resizing = fixture.heard(|event| match event {
        Event::RunProgress { progress, .. } if progress.step == "a1" => {
            Some((progress.running, progress.passes))
        }
        _ => None,
    });
    assert_eq!(resizing.last(), Some(&(false, 3)));

    let app = fixture.open().await;
    assert_eq!(app.history.get(run.summary.id).await.unwrap(), run);
    assert_eq!(app.history.list().await.unwrap(), [run.summary]);
}

#[tokio::test]
async fn a_preview_shows_a_file_before_and_after_and_a_run_needs_the_grant() {
    let (fixture, app, id) = Fixture::ready(chores::shrink()).await;
    fixture.env.photo("trip/1.png", 120, 60);
    fixture.env.photo("blog/1.png", 7, 7);
    let (source, folder) = (build(&app, id, chores::SHRINK).await, fixture.env.folder());
    let refused = app.runs.run(source.clone(), folder.clone(), RunInputs::new()).await;
    assert_eq!(refused.unwrap_err().code, "grant.needed");

    let preview = app.runs.preview(source.clone(), folder, RunInputs::new()).await.unwrap();
    let compared = app.runs.compare(preview.id, preview.report.changes[0].clone()).await.unwrap();
    assert_eq!(
        (fixture.env.size_of("blog/1.png"), app.history.list().await.unwrap()),
        ((7, 7), vec![])
    );
    let size = |excerpt| match excerpt {
        Some(FileExcerpt::Image { width, height, .. }) => (width, height),
        other => panic!("{other:?}"),
    };
    run(&fixture, &app, source).await;
    assert_eq!(
        [compared.before, compared.after].map(size),
        [(7, 7), fixture.env.size_of("blog/1.png")]
    );
}

#[tokio::test]
async fn a_cancelled_run_is_stored_as_such() {
    let (fixture, app, id) = Fixture::ready(chores::shrink()).await;
    fixture.env.photo("trip/1.png", 120, 60);
    let source = build(&app, id, chores::SHRINK).await;
    let itself: Arc<OnceLock<Weak<App>>> = Arc::default();
    let known = itself.clone();
    let mut host = fixture.host();
    host.listener = Arc::new(move |_| known.get().unwrap().upgrade().unwrap().cancel_all());
    let app = Arc::new(App::open(host).await.unwrap());
    itself.get_or_init(|| Arc::downgrade(&app));

    let run = run(&fixture, &app, source).await;
    assert_eq!(run.summary.status, Some(RunStatus::Cancelled));
    assert!(!fixture.env.folder().join("blog").exists());
}

#[tokio::test]
async fn a_run_with_missing_inputs_doesnt_start() {
    let (fixture, app, id) = Fixture::ready(chores::crop()).await;
    let source = build(&app, id, chores::CROP).await;
    let error = app.runs.run(source, fixture.env.folder(), RunInputs::new()).await.unwrap_err();
    let fields: Vec<_> = error.problems.iter().filter_map(|p| p.field.as_deref()).collect();
    assert_eq!(fields, ["path", "width", "height"]);
    assert_eq!(app.history.list().await.unwrap(), []);
}

#[tokio::test]
async fn an_exported_canvas_imports_as_the_same_workflow() {
    let (fixture, app, id) = Fixture::ready(chores::crop()).await;
    let (source, path) = (build(&app, id, chores::CROP).await, fixture.env.folder().join("w.json"));
    app.workflows
        .export(source.clone(), ExportFormat::Canvas, Language::En, Some(path.clone()))
        .await
        .unwrap();
    fixture
        .env
        .write("w.json", format!("\u{feff}{}", fixture.env.read("w.json").replace('\n', "\r\n")));
    let imported = app.workflows.import(path).await.unwrap();
    assert_eq!(imported.diagram, app.conversations.get(id).await.unwrap().diagram);
    let copy = Source::Definition { id: imported.id, version: None };
    assert_eq!(imported.name, "裁剪图片 (2)");
    app.workflows.rename(imported.id, "裁剪图片".into()).await.unwrap();
    assert_eq!(
        app.workflows.canvas(copy).await.unwrap(),
        app.workflows.canvas(source).await.unwrap()
    );
}

#[tokio::test]
async fn only_a_picture_has_a_thumbnail_and_it_is_small() {
    let (Fixture { env, .. }, app, _) = Fixture::ready([]).await;
    env.photo("wide.JPG", 960, 300);
    env.write("notes.txt", "no picture");
    let url = app.runs.thumbnail(env.folder(), "wide.JPG".into()).await.unwrap().unwrap();
    let png = BASE64_STANDARD.decode(url.strip_prefix("data:image/png;base64,").unwrap());
    env.write("small.png", png.unwrap());
    assert_eq!(env.size_of("small.png"), (320, 100));
    assert_eq!(app.runs.thumbnail(env.folder(), "notes.txt".into()).await.unwrap(), None);
    let gone = app.runs.thumbnail(env.folder(), "gone.png".into()).await;
    assert_eq!(gone.unwrap_err().code, "file.not_found");
}
