use serde_json::json;
use tenon_app::ExportFormat;
use tenon_workflow::Language;

use crate::fixture::{Fixture, latest, register_plan, step};

#[tokio::test]
async fn a_png_is_the_svg_at_twice_its_size_with_its_chinese_drawn() {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let write = step("a", "file.write", json!({ "text": "长".repeat(200), "path": "a.txt" }));
    let id = register_plan(&fixture, &app, None, json!({ "name": "照片", "steps": [write] })).await;
    let path = fixture.env.folder().join("a.png");
    let export =
        || app.workflows.export(latest(id), ExportFormat::Png, Language::Zh, Some(path.clone()));

    let drawing = export().await.unwrap();
    let (width, height) = fixture.env.size_of("a.png");
    assert!(drawing.text.contains(&format!("viewBox=\"0 0 {} {}\"", width / 2, height / 2)));
    assert_eq!(drawing.notes[0].steps, ["a"]);
    assert!(!drawing.notes[0].text.en.contains("pointer"));

    // Characters that were left out, or drawn as boxes, would give the same picture.
    let first = std::fs::read(&path).unwrap();
    app.workflows.rename(id, "表格".into()).await.unwrap();
    export().await.unwrap();
    let second = std::fs::read(&path).unwrap();
    assert!(first != second);

    app.workflows.rename(id, "\u{10FFF0}".into()).await.unwrap();
    assert_eq!(export().await.unwrap_err().code, "image.no_font");
    assert!(std::fs::read(&path).unwrap() == second);
}
