//! What the network and a server's framing do to an answer.

use std::time::Duration;

use serde_json::json;
use tenon_llm::Delta::{Restart, Text};
use tenon_llm::Provider::Custom;
use tenon_scripted::Answer;

use crate::harness::*;

#[tokio::test]
async fn characters_split_across_chunks_stay_whole() {
    let stream = format!("data: {}\n\ndata: {}\n\n", says("裁剪图片😀"), finish("stop"));
    let answer = Answer::chunks("text/event-stream", stream.bytes().map(|byte| [byte]));
    let rig = TestEndpoint::new(Custom, [answer]).await;
    assert_eq!(rig.ask(&question()).await.unwrap().text, "裁剪图片😀");
}

#[tokio::test]
async fn every_spelling_of_an_event_stream_is_read() {
    let hi = says("hi");
    for stream in [
        format!("\u{feff}data: {hi}\n\ndata: [DONE]\n\n"),
        format!("\r\n: waiting\r\n\r\nevent: chunk\r\ndata:{hi}\r\n\r\ndata:[DONE]\r\n\r\n"),
        format!("data: {hi}\n\ndata:\n\ndata: {}\n\ndata: [DONE]", finish("stop")),
    ] {
        let rig = TestEndpoint::new(Custom, [Answer::chunks("text/plain", [stream])]).await;
        assert_eq!(rig.ask(&question()).await.unwrap().text, "hi");
    }
}

#[tokio::test]
async fn thinking_is_left_out_wherever_the_pieces_split_it() {
    for (written, answer) in [
        ("\n<think>想 {\"a\": 1} </thin 一想</think>\n\n{\"b\": 2}", "{\"b\": 2}"),
        ("<think>never done", ""),
        ("<thin", "<thin"),
        ("<thing>a</thing>", "<thing>a</thing>"),
        ("Write <think>a</think> first.", "Write <think>a</think> first."),
    ] {
        let chars: Vec<char> = written.chars().collect();
        for size in [1, 3, chars.len()] {
            let events = chars.chunks(size).map(|piece| says(&String::from_iter(piece)));
            let rig =
                TestEndpoint::new(Custom, [Answer::events(events.chain([finish("stop")]))]).await;
            assert_eq!(rig.ask(&question()).await.unwrap().text, answer);
            assert_eq!(rig.shown(), answer);
        }
    }
}

#[tokio::test]
async fn an_answer_that_breaks_off_starts_over() {
    let half = || Answer::events([says("half")]);
    let mid_event = format!("data: {}\n\ndata: {{\"choi", says("half"));
    for broken in [
        half(),
        half().then_break(),
        Answer::chunks("text/event-stream", [mid_event]),
        Answer::events([says("half"), json!({"error": {"message": "overloaded"}})]),
        Answer::events([says("half"), finish("insufficient_system_resource")]),
    ] {
        let rig = TestEndpoint::new(Custom, [broken, Answer::text("whole")]).await;
        assert_eq!(rig.ask(&question()).await.unwrap().text, "whole");
        assert_eq!(rig.deltas(), [Text("half".into()), Restart, Text("whole".into())]);
    }
}

#[tokio::test]
async fn half_an_answer_is_never_a_reply() {
    let rig = TestEndpoint::new(Custom, vec![Answer::events([says("half")]); 3]).await;
    let error = rig.ask(&question()).await.unwrap_err();
    assert_eq!(error.code(), "model.busy");
    assert!(error.to_string().ends_with("the answer broke off"), "{error}");
}

#[tokio::test]
async fn a_break_after_the_end_costs_nothing() {
    let rig =
        TestEndpoint::new(Custom, [Answer::events([says("hi"), finish("stop")]).then_break()])
            .await;
    assert_eq!(rig.ask(&question()).await.unwrap().text, "hi");
}

#[tokio::test]
async fn a_stalled_stream_is_left_and_asked_again() {
    let script = [Answer::events([says("half")]).then_stall(), Answer::text("whole")];
    let rig = TestEndpoint::new(Custom, script)
        .await
        .with(Custom, |c| c.timeout = Duration::from_secs(9));
    assert_eq!(rig.ask(&question()).await.unwrap().text, "whole");
    assert_eq!(rig.shown(), "whole");
    rig.server.wait_for_hangups(1).await;
}

#[tokio::test]
async fn silence_before_the_answer_gets_the_whole_timeout() {
    for silent in [Answer::hang(), Answer::events([]).then_stall()] {
        let rig = TestEndpoint::new(Custom, [silent, Answer::text("too eager")]).await;
        let rig = rig.with(Custom, |config| config.timeout = Duration::from_secs(2));
        let error = rig.ask(&question()).await.unwrap_err();
        assert_eq!(error.to_string(), "the model gave no answer in 2 s");
    }
}

#[tokio::test]
async fn dropping_the_call_hangs_up() {
    for slow in [Answer::hang(), Answer::events([says("half")]).then_stall()] {
        let (rig, request) =
            (TestEndpoint::new(Custom, [slow, Answer::text("next")]).await, question());
        tokio::select! {
            _ = rig.ask(&request) => panic!("the answer never ends"),
            () = rig.server.wait_for_requests(1) => {}
        }
        rig.server.wait_for_hangups(1).await;
        assert_eq!(rig.ask(&request).await.unwrap().text, "next");
    }
}

#[tokio::test]
async fn an_endless_answer_is_refused() {
    let endless = [b"data: ".to_vec()].into_iter().chain(vec![vec![b'x'; 1 << 20]; 33]);
    let rig =
        TestEndpoint::new(Custom, [Answer::chunks("text/event-stream", endless).then_stall()])
            .await;
    let error = rig.ask(&question()).await.unwrap_err();
    assert!(error.to_string().ends_with("its answer is over 32 MiB"), "{error}");

    let rig = TestEndpoint::new(Custom, [Answer::calls(vec![("weigh", json!({})); 257])]).await;
    let error = rig.ask(&with_tools()).await.unwrap_err();
    assert!(error.to_string().ends_with("over 256 tool calls"), "{error}");
}
