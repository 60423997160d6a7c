use tenon_workflow::Language;

use crate::fixture::Fixture;

#[tokio::test]
async fn a_template_is_registered_under_its_title() {
    let fixture = Fixture::new([]).await;
    let app = fixture.open().await;
    let templates = app.workflows.templates().await.unwrap();
    for template in &templates {
        let made =
            app.workflows.import_template(template.name.clone(), Language::Zh).await.unwrap();
        assert_eq!((&made.name, &made.inputs), (&template.title.zh, &template.inputs));
    }
    assert!(app.workflows.import_template("none".to_owned(), Language::En).await.is_err());
    assert_eq!(app.workflows.list().await.unwrap().len(), templates.len());
}
