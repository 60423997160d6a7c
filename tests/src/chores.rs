//! Requests, and a script of one answer for each stage.

use serde_json::{Value as Json, json};
use tenon_scripted::Answer;

/// Names no file and no box, so the workflow has the inputs `path`, `width` and `height`.
pub const CROP: &str = "帮我创建一个工作流，读取图片并裁剪。";
pub const COMPRESS_INSTEAD: &str = "不是裁剪，是压缩";
/// Needs no input.
pub const SHRINK: &str = "shrink every photo in trip to 60 wide, into blog";

pub fn crop() -> [Answer; 3] {
    read_and("crop", "裁剪")
}

/// From the requirement on, after [`COMPRESS_INSTEAD`].
pub fn compress() -> [Answer; 3] {
    read_and("compress", "压缩")
}

pub fn shrink() -> [Answer; 3] {
    [
        Answer::json(json!({
            "title": "Blog photos",
            "objects": [
                { "name": "photos", "role": "source", "path": "trip" },
                { "name": "small copies", "role": "target", "path": "blog" },
            ],
            "actions": [
                { "verb": "resize image", "name": "Shrink", "words": "shrink every photo" },
                { "verb": "save image", "name": "Save", "words": "into blog" },
            ],
            "traits": ["repeated"],
        })),
        Answer::json(json!({ "blocks": [{ "for_each": "photo in trip", "do": ["a1", "a2"] }] })),
        shrink_selection(60),
    ]
}

pub fn shrink_selection(width: u32) -> Answer {
    Answer::json(json!({
        "steps": [{ "id": "each1", "kind": "for_each", "over": "trip", "body": [
            { "id": "a1", "node": "image.resize", "arguments": { "width": width } },
            { "id": "a2", "node": "image.save", "arguments": { "folder": "blog" } },
        ] }],
    }))
}

/// The lead's reading of a typed message: `confirm`, `adjust` or `go_back`.
pub fn lead(action: &str, subagent: &str) -> Answer {
    Answer::call("task", json!({ "action": action, "subagent": subagent }))
}

pub fn wrong_key(key: &str) -> Answer {
    let message = format!("Incorrect API key provided: {key}");
    Answer::status(401, json!({ "error": { "message": message } }).to_string())
}

fn read_and(verb: &str, words: &str) -> [Answer; 3] {
    let answers: [Json; 3] = [
        json!({
            "title": format!("{words}图片"),
            "objects": [{ "name": "图片", "role": "source", "path": null }],
            "actions": [
                { "verb": "read image", "name": "读取", "words": "读取图片" },
                { "verb": format!("{verb} image"), "name": words, "words": words },
            ],
            "traits": ["serial"],
        }),
        json!({ "blocks": ["a1", "a2"] }),
        json!({ "steps": [
            { "id": "a1", "node": "image.read" },
            { "id": "a2", "node": format!("image.{verb}") },
        ] }),
    ];
    answers.map(Answer::json)
}
