use tenon_scripted::Answer;
use tenon_tests::{API_KEY, Ran, chores};

use crate::env;

#[tokio::test]
async fn stages_are_confirmed_adjusted_and_rolled_back_by_lines() {
    let script = (chores::crop().into_iter())
        .chain([chores::lead("adjust", "requirement")])
        .chain(chores::compress());
    let (env, server) = env(script).await;
    let lines = ["b", "", "", "b 1", chores::COMPRESS_INSTEAD, "a"];
    let ran = env.typing(&["build", chores::CROP, "--out", "w.json"], &lines).await;
    ran.exits(0).says(&[
        "1/3 需求理解",
        "2. 裁剪",
        "没有这一步",
        "2/3",
        "3/3",
        "裁剪图片",
        "已回到“需求理解”",
        "1/3",
        "2. 裁剪",
        "1/3",
        "2. 压缩",
        "2/3",
        "3/3",
        "压缩图片",
    ]);
    assert_eq!(server.unanswered(), 0);
    let canvas = env.read("w.json");
    assert!(canvas.contains("image.compress") && !canvas.contains("image.crop"));
}

#[tokio::test]
async fn the_end_of_input_confirms_nothing_and_the_conversation_resumes() {
    let (env, server) = env(chores::shrink()).await;
    let left = env.typing(&["build", chores::SHRINK, "--json"], &[""]).await.exits(1);
    let id = left.text("/conversation_id");
    assert_eq!(left.text("/error/code"), "build.unconfirmed");
    left.says(&[&format!("tenon build --resume {id}")]);
    assert_eq!(server.unanswered(), 1);

    let resumed = env.typing(&["build", "--resume", &id, "--json"], &["", ""]).await;
    let resumed = resumed.exits(0).says(&["2/3 The flow", "3/3"]);
    assert!(!resumed.stderr.contains("1/3"));
    assert_eq!(resumed.json()["usage"]["calls"], 1);
}

#[tokio::test]
async fn a_failed_call_is_tried_again_with_enter() {
    let [requirement, skeleton, selection] = chores::shrink();
    let (env, _server) = env([requirement, chores::wrong_key(API_KEY), skeleton, selection]).await;
    let ran = env.typing(&["build", chores::SHRINK], &["", "", "", ""]).await.exits(0);
    ran.says(&["1/3", "model.unauthorized", "TENON_API_KEY", "try again", "2/3", "3/3"]);
}

#[cfg(unix)]
#[tokio::test]
async fn ctrl_c_cancels_the_call_and_not_the_conversation() {
    let (env, server) = env([Answer::hang()].into_iter().chain(chores::shrink())).await;
    let child = env.command(&["build", chores::SHRINK]).spawn().unwrap();
    server.wait_for_requests(1).await;
    let interrupt = format!("kill -INT {}", child.id().unwrap());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    server.wait_for_hangups(1).await;
    Ran::finish(child, &["a"]).await.exits(0).says(&["Stopped.", "try again", "3/3"]);
}

#[tokio::test]
async fn with_no_arguments_it_asks_builds_and_runs() {
    let (env, _server) = env(chores::crop()).await;
    env.photo("photo.png", 200, 100);
    let lines = ["", chores::CROP, "a", "", "photo.png", "80", "40", "10", "", "y"];
    let ran = env.typing(&[], &lines).await.exits(0);
    let ran = ran.says(&["What should the workflow do?", "request.empty", "3/3", "现在运行吗"]);
    assert!(ran.stdout.contains("已创建 photo-edited.png"), "{ran:?}");
    assert_eq!(env.size_of("photo-edited.png"), (80, 40));
}
