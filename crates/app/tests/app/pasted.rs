use serde_json::json;
use tenon_app::{ApiKey, ExportFormat, Service, Source};
use tenon_builder::{Move, Stage};
use tenon_editor::DraftEdit;
use tenon_llm::Provider;
use tenon_tests::chores;
use tenon_workflow::Language;

use crate::fixture::{Fixture, play, say, step};

#[tokio::test]
async fn a_value_from_the_keychain_is_refused_until_it_is_removed() {
    let (fixture, app, id) = Fixture::ready(chores::crop()).await;
    let service = Service { provider: Provider::Custom, base_url: fixture.server.base_url() };
    app.secrets.set_api_key(service, ApiKey::from("key of the model".to_owned())).await.unwrap();
    for (name, value) in [("shop", "open sesame"), ("mail", "swordfish"), ("short", "图片")] {
        app.secrets.set(name.to_owned(), value.to_owned().into()).await.unwrap();
    }
    for value in ["key of the model", "open sesame", "swordfish"] {
        let text = format!("{}密码是{value}。", chores::CROP);
        for played in [say(&text), Move::Adjust { stage: Stage::Requirement, text: text.clone() }] {
            let error = app.conversations.turn(id, played, true).await.unwrap_err();
            assert_eq!(error.code, "secret.pasted");
            assert!(!format!("{error:?}").contains(value) && !fixture.env.home_holds(value));
        }
    }
    assert!(fixture.server.received().is_empty());

    app.secrets.remove("mail".to_owned()).await.unwrap();
    play(&app, id, say(&format!("{} swordfish", chores::CROP)), false).await;
}

#[tokio::test]
async fn an_obvious_token_is_refused_and_what_only_resembles_one_is_not() {
    let (fixture, app, _) = Fixture::ready([]).await;
    let is_refused = async |text: &str| {
        let outcome =
            app.conversations.turn(fixture.conversation(&app).await, say(text), false).await;
        outcome.is_err_and(|error| error.code == "secret.pasted")
    };
    let filler = "a1B2".repeat(10);
    for text in [
        format!("send Authorization: Bearer {filler}"),
        format!("密钥是sk-{filler}。"),
        format!("use sk-proj-{filler}"),
        format!("use AQ.{filler}"),
        format!("use ghp_{filler}"),
        "get https://ann:hunter2@example.com/a.csv".to_owned(),
        format!("post to https://hooks.slack.com/services/T0/B0/{filler}"),
        format!("post to https://a1.api.powerplatform.com:443/invoke?api-version=1&sig={filler}"),
        format!("post to https://discord.com/api/webhooks/12/{filler}"),
        format!("发到https://open.feishu.cn/open-apis/bot/v2/hook/{filler}"),
        format!("发到https://oapi.dingtalk.com/robot/send?access_token={filler}"),
        format!("发到https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key={filler}"),
    ] {
        assert!(is_refused(&text).await, "{text}");
    }
    assert!(fixture.server.received().is_empty());
    for text in [
        "send the secret shop-key as a bearer token",
        "copy sk-annual-report-2024-final-version-for-print.pdf and task-list.csv",
        "get https://example.com:8443/@ann and mail it to bo@example.com",
        "从 https://example.com:8443，发给bo@example.com",
        "post to hooks.slack.com with the secret team-chat",
    ] {
        assert!(!is_refused(text).await, "{text}");
    }
}

#[tokio::test]
async fn a_workflow_with_a_token_in_a_step_is_not_imported_revised_run_or_exported() {
    let (fixture, app, _) = Fixture::ready([]).await;
    let token = format!("ghp_{}", "a1B2".repeat(10));
    let write = step("a", "file.write", json!({ "text": token, "path": "a.txt" }));
    fixture.env.write("plan.json", json!({ "name": "Note", "steps": [write] }).to_string());
    let source = Source::Plan { path: fixture.env.folder().join("plan.json") };

    fixture.env.write("note.json", app.workflows.canvas(source.clone()).await.unwrap());
    let imported = app.workflows.import(fixture.env.folder().join("note.json")).await;
    assert_eq!(imported.unwrap_err().code, "secret.pasted");

    let revised = app.conversations.revise(source.clone(), Some(fixture.env.folder())).await;
    assert_eq!(revised.unwrap_err().code, "secret.pasted");

    let ran = app.runs.run(source.clone(), fixture.env.folder(), Default::default()).await;
    assert_eq!(ran.unwrap_err().code, "secret.pasted");
    assert!(!fixture.env.home_holds(&token));

    let out = fixture.env.folder().join("out.json");
    let exported =
        app.workflows.export(source, ExportFormat::Canvas, Language::En, Some(out.clone())).await;
    assert_eq!(exported.unwrap_err().code, "secret.pasted");
    assert!(!out.exists());
}

#[tokio::test]
async fn a_token_does_not_get_into_a_draft() {
    let (_fixture, app, _) = Fixture::ready([]).await;
    let draft = app.drafts.create("Note".to_owned()).await.unwrap().draft;
    let edit = DraftEdit::Rename { name: format!("ghp_{}", "a1B2".repeat(10)) };
    assert_eq!(app.drafts.edit(draft, edit).await.unwrap_err().code, "secret.pasted");
}
