//! Requests, and a script of one answer for each stage.

use serde_json::json;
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
    let requirement = "title: Blog photos\nfrom: trip\nto: blog\n- shrink: shrink every photo\n\
                       - save: into blog\ntraits: repeated";
    let flow = "for each photo in trip:\n    1\n    2";
    [Answer::text(requirement), Answer::text(flow), shrink_selection(60)]
}

pub fn shrink_selection(width: u32) -> Answer {
    shrink_into(width, "blog")
}

pub fn shrink_into(width: u32, folder: &str) -> Answer {
    Answer::text(format!(
        "for f in file.list('trip'):\n  img = image.read(f)\n  # shrink\n  \
         img = image.resize(img, width={width})\n  # save\n  image.save(img, folder='{folder}')"
    ))
}

/// A change to a workflow that was made by hand, and that sorts pets.csv and saves it.
pub fn sort_pets(column: &str, path: &str) -> Answer {
    Answer::text(format!(
        "# read table\nt = table.read('pets.csv')\n# sort table\nt = table.sort(t, '{column}')\n\
         # save table\ntable.save(t, '{path}')"
    ))
}

/// The lead's reading of a typed message: `adjust` or `open`.
pub fn lead(action: &str, stage: &str) -> Answer {
    Answer::text(format!("{action} {stage}"))
}

/// A failure that the client doesn't try again by itself.
pub fn outage() -> Answer {
    Answer::status(400, json!({ "error": { "message": "the model is away" } }).to_string())
}

pub fn wrong_key(key: &str) -> Answer {
    let message = format!("Incorrect API key provided: {key}");
    Answer::status(401, json!({ "error": { "message": message } }).to_string())
}

fn read_and(verb: &str, words: &str) -> [Answer; 3] {
    [
        format!(
            "title: {words}图片\n- read picture (读取): 读取图片\n\
             - {verb} picture ({words}): {words}\ntraits: serial"
        ),
        "1\n2".to_owned(),
        format!("# read picture\nimg = image.read()\n# {verb} picture\nimage.{verb}(img)"),
    ]
    .map(Answer::text)
}
