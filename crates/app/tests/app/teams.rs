//! Approvals, the models of roles, the graph's state, and the data behind Activity.

use std::pin::Pin;

use serde_json::json;
use tenon_app::RefundDecision::Approve;
use tenon_app::{App, Approval, EndpointChoice, Event, ModelChoice};
use tenon_scripted::Answer;
use tenon_store::{ChatId, KEPT_TRACES, TraceSummary};
use tenon_tests::chores;

use crate::fixture::{Fixture, build, endpoint, register_plan, step};

async fn chat(app: &App, team: &str) -> ChatId {
    app.chats.create(team.into(), None, None).await.unwrap().chat.id
}

fn refund_script() -> [Answer; 3] {
    [
        Answer::text("team"),
        Answer::call("afterSalesSpecialist", json!({ "task": "Refund it" })),
        Answer::call("applyRefund", json!({ "order": "88231", "kind": "refund" })),
    ]
}

async fn approval(app: &App, chat: ChatId) -> Approval {
    loop {
        if let Some(approval) = app.chats.get(chat).await.unwrap().approval {
            return approval;
        }
    }
}

#[tokio::test]
async fn a_refund_waits_for_the_command_that_answers_its_event() {
    let done = ["Refunded.", "It is refunded."].map(Answer::text);
    let (fixture, app, _) = Fixture::ready(refund_script().into_iter().chain(done)).await;
    let id = chat(&app, "bitmall").await;
    let user = async {
        let approval = approval(&app, id).await;
        assert_eq!(app.chats.waiting().await.unwrap(), [id]);
        assert_eq!(app.shop.view().await.unwrap().counts.refunds, 0);
        assert_eq!(
            app.chats.send(id, "Hello?".into()).await.unwrap_err().code,
            "conversation.busy"
        );
        app.chats.answer_approval(approval.id, Approve).await.unwrap();
        approval
    };
    let (turn, approval) = tokio::join!(app.chats.send(id, "Refund 88231".into()), user);

    let heard = fixture.heard(|event| match event {
        Event::ChatApproval { approval, .. } => Some(approval.clone()),
        _ => None,
    });
    assert_eq!(heard, std::slice::from_ref(&approval));
    assert_eq!(app.shop.view().await.unwrap().counts.refunds, 1);
    assert_eq!(
        app.chats.answer_approval(approval.id, Approve).await.unwrap_err().code,
        "chat.no_approval"
    );
    assert_eq!(fixture.open().await.chats.get(id).await.unwrap().turns, [turn.unwrap()]);
}

#[tokio::test]
async fn stopping_a_turn_withdraws_its_question() {
    let (_fixture, app, _) = Fixture::ready(refund_script()).await;
    let id = chat(&app, "bitmall").await;
    let user = async {
        let approval = approval(&app, id).await;
        app.chats.cancel(id).await.unwrap();
        approval
    };
    let (turn, approval) = tokio::join!(app.chats.send(id, "Refund 88231".into()), user);
    assert_eq!(turn.unwrap_err().code, "chat.cancelled");
    assert!(app.chats.answer_approval(approval.id, Approve).await.is_err());
    assert_eq!(app.shop.view().await.unwrap().counts.refunds, 0);
}

#[tokio::test]
async fn the_state_streams_step_by_step_and_the_calls_are_kept_as_a_tree() {
    let run = |code| Answer::call("runJavaScript", json!({ "code": code }));
    let script = [
        Answer::text("Coder."),
        run("oops("),
        run("return 6 * 7"),
        Answer::text("42"),
        Answer::text("finish"),
    ];
    let (fixture, app, _) = Fixture::ready(script).await;
    let turn = app.chats.send(chat(&app, "research").await, "6 times 7?".into()).await.unwrap();

    let states = fixture.heard(|event| match event {
        Event::ChatState { state, .. } => Some((state.messages.len(), state.next.clone().unwrap())),
        _ => None,
    });
    assert_eq!(states, [(1, "coder".into()), (2, "coder".into()), (2, "FINISH".into())]);
    let spans = app.traces.timeline(turn.trace).await.unwrap();
    let coder = spans.iter().find(|span| span.name == "coder").unwrap();
    let inside = spans.iter().filter(|span| span.parent.as_ref() == Some(&coder.id));
    let inside: Vec<_> = inside.map(|span| (span.kind.as_str(), span.succeeded)).collect();
    assert_eq!(
        inside,
        [("model", true), ("tool", false), ("model", true), ("tool", true), ("model", true)]
    );
    assert_eq!((coder.output_tokens, coder.result.as_str()), (3 * Answer::OUTPUT_TOKENS, "42"));
    let total = app.traces.tool_totals().await.unwrap().remove(0);
    assert_eq!((total.name.as_str(), total.calls, total.failures), ("runJavaScript", 2, 1));
    assert!(total.longest_milliseconds >= total.mean_milliseconds && total.mean_milliseconds > 0.0);
}

#[tokio::test]
async fn the_builders_turns_are_kept_too_and_the_oldest_traces_go() {
    let (fixture, app, id) = Fixture::ready(chores::crop()).await;
    build(&app, id, chores::CROP).await;
    let trace = app.traces.list().await.unwrap().remove(0);
    assert_eq!((trace.team.as_deref(), trace.title.as_str()), (None, chores::CROP));
    assert!(app.traces.tool_totals().await.unwrap().iter().any(|total| total.name == "task"));

    let store = fixture.store().await;
    for number in 0..KEPT_TRACES {
        store
            .add_trace(&TraceSummary { id: number.to_string(), ..trace.clone() }, &[])
            .await
            .unwrap();
    }
    assert_eq!(app.traces.list().await.unwrap().len(), KEPT_TRACES as usize);
    assert_eq!(app.traces.timeline(trace.id).await.unwrap(), []);
}

#[tokio::test]
async fn a_role_has_the_model_of_the_settings_or_else_of_its_file() {
    let (fixture, app, _) = Fixture::ready(["Hi.", "Hi."].map(Answer::text)).await;
    let folder = app.teams.list().await.unwrap().folder;
    let file = r#"format = 1
        title = "Desk"
        lead = "clerk"
        roles.clerk = { card = "Greets.", persona = "Greet.", model = "from-file" }"#;
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("desk.toml"), file).unwrap();
    let id = chat(&app, "desk").await;
    // As the window calls it, which needs a future that can move between threads.
    let sent: Pin<Box<dyn Future<Output = _> + Send>> =
        Box::pin(app.dispatch("send_chat", json!({ "chat": id, "message": "Hello" })));
    sent.await.unwrap();

    let key = app.teams.list().await.unwrap().teams.pop().unwrap().roles.remove(0).model_key;
    let own =
        EndpointChoice { model: "from-settings".into(), ..endpoint(&fixture.server.base_url()) };
    let mut settings = app.settings.get().await.unwrap();
    settings.agent_models.insert(key, ModelChoice::Endpoint(own));
    app.set_settings(settings).await.unwrap();
    app.chats.send(id, "Hello".into()).await.unwrap();
    let models: Vec<_> = fixture.server.requests().iter().map(|it| it["model"].clone()).collect();
    assert_eq!(models, ["from-file", "from-settings"]);
}

#[tokio::test]
async fn a_refund_is_in_its_chat_at_once_and_stays_there_if_the_turn_is_stopped() {
    let (fixture, app, _) =
        Fixture::ready(refund_script().into_iter().chain([Answer::hang()])).await;
    let id = chat(&app, "bitmall").await;
    let user = async {
        app.chats.answer_approval(approval(&app, id).await.id, Approve).await.unwrap();
        fixture.server.wait_for_requests(4).await;
        // What the next start would find, if Tenon ended now.
        assert_eq!(fixture.open().await.chats.get(id).await.unwrap().turns.len(), 1);
        app.chats.cancel(id).await.unwrap();
    };
    let (turn, ()) = tokio::join!(app.chats.send(id, "Refund 88231".into()), user);
    let turn = turn.unwrap();
    assert!(turn.unfinished && turn.answer.starts_with("Order 88231 is refunded: ¥299"));
    assert_eq!(app.chats.get(id).await.unwrap().turns, [turn]);
    assert_eq!(app.chats.list().await.unwrap()[0].title, "Refund 88231");
}

#[tokio::test]
async fn a_workflows_chinese_input_gets_a_name_that_every_provider_takes() {
    let call = Answer::call("echo", json!({ "input_2": "你好", "input_1": "!" }));
    let (fixture, app, _) = Fixture::ready([call, Answer::text("Done.")]).await;
    let text = json!({ "text": { "template": "{{ start.问候 }}{{ start.input_1 }}" } });
    let plan = json!({
        "name": "Echo",
        "inputs": { "properties": { "问候": { "type": "string" }, "input_1": { "type": "string" } } },
        "steps": [step("echo", "text.template", text)],
    });
    let id = register_plan(&fixture, &app, None, plan).await;
    let file = format!(
        r#"format = 1
        title = "Echo"
        lead = "clerk"
        roles.clerk = {{ card = "Echoes.", persona = "Echo.", tools = ["echo"] }}
        workflows.echo = {{ id = "{id}", description = "Echoes." }}"#
    );
    let folder = app.teams.list().await.unwrap().folder;
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("echo.toml"), file).unwrap();
    let chat =
        app.chats.create("echo".into(), None, Some(fixture.env.folder())).await.unwrap().chat;
    app.chats.send(chat.id, "Say hello".into()).await.unwrap();

    let request = fixture.server.requests().pop().unwrap();
    let inputs = request["tools"][0]["function"]["parameters"]["properties"].as_object().unwrap();
    assert_eq!(Vec::from_iter(inputs.keys()), ["input_2", "input_1"]);
    assert_eq!(inputs["input_2"]["description"], "问候.");
    let result = request["messages"].as_array().unwrap().last().unwrap()["content"].to_string();
    assert!(result.contains("你好!"), "{result}");
}
