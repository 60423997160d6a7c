//! Answers that a capable model gave through a relay, played again through the real binary.

use serde_json::Value as Json;
use tenon_scripted::Answer;

use crate::desk;
use crate::hand_made::contents;

fn recorded(file: &str) -> Vec<Answer> {
    let answer = |said: Json| match said["tool_calls"].as_array() {
        Some(calls) => Answer::calls(
            calls.iter().map(|call| (call["name"].as_str().unwrap(), call["arguments"].clone())),
        ),
        None => Answer::json(said),
    };
    serde_json::from_str::<Vec<Json>>(file).unwrap().into_iter().map(answer).collect()
}

#[tokio::test]
async fn a_crop_is_built_and_then_revised_to_a_compression() {
    let (desk, server) = desk(recorded(include_str!("replays/crop_then_compress.json"))).await;
    desk.photo("garden.jpg", 800, 600);
    let crop = "Crop the middle 400x300 out of garden.jpg and save that as share.jpg";
    let change = "not crop, compress instead. JPEG quality 60, same dimensions as the original";
    for (build, size) in [(&[crop][..], (400, 300)), (&[change, "--from", "w.json"], (800, 600))] {
        desk.tenon(&[&["build", "--yes", "--out", "w.json"], build].concat()).await.exits(0);
        desk.tenon(&["run", "w.json", "--yes"]).await.exits(0);
        assert_eq!(desk.size_of("share.jpg"), size);
    }
    assert_eq!(server.unanswered(), 0);
}

#[tokio::test]
async fn downloads_are_sorted_by_a_loop_with_three_branches() {
    let (desk, server) = desk(recorded(include_str!("replays/sort_downloads.json"))).await;
    for name in ["a.JPG", "b.pdf", "c.zip", "kept/d.png"] {
        desk.write(&format!("Downloads/{name}"), name);
    }
    let request = "My Downloads folder is a disaster. Please move the jpg and png files into \
        Downloads/Pictures, PDFs into Downloads/Documents and every other file into \
        Downloads/Other. Whatever is already inside a subfolder should stay where it is.";
    desk.tenon(&["build", request, "--yes", "--out", "w.json"]).await.exits(0);
    desk.tenon(&["run", "w.json", "--yes"]).await.exits(0);
    let files = contents(&desk.folder().join("Downloads")).into_iter().filter(|it| it.1.is_some());
    let sorted = ["Documents/b.pdf", "Other/c.zip", "Pictures/a.JPG", "kept/d.png"];
    assert_eq!(
        (files.map(|it| it.0).collect::<Vec<_>>(), server.unanswered()),
        (sorted.map(String::from).into(), 0)
    );
}
