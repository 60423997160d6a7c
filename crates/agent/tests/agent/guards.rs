use std::time::Duration;

use serde_json::json;
use tenon_agent::{Activity, AgentError, Budget, ReAct, SpanKind, Trace, sentences};
use tenon_scripted::{Answer, Scripted};

use crate::{Double, last_messages, model, recorded};

#[tokio::test]
async fn a_repeated_call_is_warned_and_then_stopped() {
    let server = Scripted::start((0..5).map(|_| Answer::call("double", json!({ "n": 1 })))).await;
    let (model, (trace, _)) = (model(&server), recorded());
    let outcome = ReAct::new(&model, "Count.").tool(&Double).run("1", &trace, |_| Ok(())).await;

    assert_eq!(outcome, Err(AgentError::Repeating { tool: "double".into() }));
    assert!(last_messages(&server, 1)[0].contains("same call before"));
    assert_eq!((server.requests().len(), trace.cost().tool_calls), (3, 1));
}

#[tokio::test]
async fn the_oldest_exchanges_make_room_and_what_still_does_not_fit_is_never_sent() {
    let server = Scripted::start([Answer::text("3")]).await;
    let (model, (trace, _)) = (model(&server), recorded());
    let agent = ReAct::new(&model, "Count.")
        .exchange("old ".repeat(200), "1")
        .exchange("recent", "2")
        .budget(Budget { context: Some(100), time: None });

    agent.run("now", &trace, |_| Ok(())).await.unwrap();
    assert_eq!(last_messages(&server, 4), ["Count.", "recent", "2", "now"]);
    let outcome = agent.run("长".repeat(101), &trace, |_| Ok(())).await;
    assert!(matches!(outcome, Err(AgentError::OutOfTokens { limit: 100, .. })));
    assert_eq!(server.requests().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn the_time_budget_counts_work_but_not_the_wait_for_the_user() {
    let (budget, trace) =
        (Budget { context: None, time: Some(Duration::from_secs(5)) }, recorded().0);
    let minute = || async {
        tokio::time::sleep(Duration::from_secs(60)).await;
        Ok(())
    };
    assert_eq!(budget.timed(&trace, trace.while_paused(minute())).await, Ok(()));
    assert_eq!(budget.timed(&trace, minute()).await, Err(AgentError::OutOfTime { seconds: 5 }));
}

#[tokio::test(start_paused = true)]
async fn the_wait_for_the_user_is_in_no_call_s_time() {
    let (trace, log) = recorded();
    let seconds = |count| tokio::time::sleep(Duration::from_secs(count));
    let asking = |trace: Trace| async move {
        seconds(2).await;
        trace.while_paused(seconds(60)).await;
        Ok::<_, ()>(())
    };
    for _ in 0..2 {
        trace.span(SpanKind::Tool, "ask", asking).await.unwrap();
    }
    let time = |activity: &Activity| match activity {
        Activity::Started { start: time, .. } | Activity::Completed { milliseconds: time, .. } => {
            (time / 1e3).round()
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(Vec::from_iter(log.lock().unwrap().iter().map(time)), [0.0, 2.0, 2.0, 2.0]);
}

#[tokio::test]
async fn every_call_completes_with_its_trace_tokens_and_result() {
    let server =
        Scripted::start([Answer::call("double", json!({ "n": 4 })), Answer::text("eight")]).await;
    let (model, (trace, log)) = (model(&server), recorded());
    ReAct::new(&model, "Count.").tool(&Double).run("4", &trace, |_| Ok(())).await.unwrap();

    let log = log.lock().unwrap();
    let completed = log.iter().filter_map(|activity| match activity {
        Activity::Completed { trace: id, result, cost, .. } if *id == trace.id() => {
            Some((result.as_str(), cost.usage.output_tokens))
        }
        _ => None,
    });
    assert_eq!(Vec::from_iter(completed), [(r#"double({"n":4})"#, 10), ("8", 0), ("eight", 10)]);
}

#[test]
fn a_dot_in_a_number_or_an_address_ends_no_sentence() {
    assert_eq!(
        sentences("It is 3.5 at http://a.test/?q=1. 好吗？？行"),
        ["It is 3.5 at http://a.test/?q=1.", "好吗？", "行"]
    );
}
