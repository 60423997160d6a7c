//! Whole builds through the real binary, on model-written answers.

use tenon_scripted::Answer;

use crate::env;
use crate::hand_made::contents;

#[tokio::test]
async fn a_crop_is_built_and_then_revised_to_a_compression() {
    let requirement = |action: &str| {
        format!(
            "title: Share\nfrom: garden.jpg\nto: share.jpg\n- {action}\n- save picture: save that as share.jpg"
        )
    };
    let plan = |step: &str| {
        format!(
            "```python\nimg = image.read(\"garden.jpg\")\n{step}\n# save picture\nimage.save(img, \"share.jpg\")\n```"
        )
    };
    let answers = [
        &requirement("crop picture: Crop the middle 400x300 out of garden.jpg"),
        "1\n2",
        &plan("# crop picture\nimg = image.crop(img, 400, 300, anchor=\"center\")"),
        "adjust requirement",
        &requirement("compress picture: compress instead. JPEG quality 60"),
        "1\n2",
        &plan("# compress picture\nimg = image.compress(img, quality=60)"),
    ];
    let (env, server) = env(answers.map(Answer::text)).await;
    env.photo("garden.jpg", 800, 600);
    let crop = "Crop the middle 400x300 out of garden.jpg and save that as share.jpg";
    let change = "not crop, compress instead. JPEG quality 60, same dimensions as the original";
    for (build, size) in [(&[crop][..], (400, 300)), (&[change, "--from", "w.json"], (800, 600))] {
        env.tenon(&[&["build", "--yes", "--out", "w.json"], build].concat()).await.exits(0);
        env.tenon(&["run", "w.json", "--yes"]).await.exits(0);
        assert_eq!(env.size_of("share.jpg"), size);
    }
    assert_eq!(server.unanswered(), 0);
}

#[tokio::test]
async fn downloads_are_sorted_by_a_loop_with_three_branches() {
    let requirement = "title: Sort downloads
from: Downloads
- move pictures: move the jpg and png files into Downloads/Pictures
- move PDFs: PDFs into Downloads/Documents
- move the rest: every other file into Downloads/Other
note: Whatever is already inside a subfolder should stay where it is";
    let flow = "for each file:\n  if a picture:\n    1\n  elif a PDF:\n    2\n  else:\n    3";
    let plan = r#"for f in file.list("Downloads"):
    if f.extension in ["jpg", "png"]:
        # move pictures
        file.move(f, folder="Downloads/Pictures")
    elif f.extension == "pdf":
        # move PDFs
        file.move(f, folder="Downloads/Documents")
    else:
        # move the rest
        file.move(f, folder="Downloads/Other")"#;
    let (env, server) = env([requirement, flow, plan].map(Answer::text)).await;
    for name in ["a.JPG", "b.pdf", "c.zip", "kept/d.png"] {
        env.write(&format!("Downloads/{name}"), name);
    }
    let request = "My Downloads folder is a disaster. Please move the jpg and png files into \
        Downloads/Pictures, PDFs into Downloads/Documents and every other file into \
        Downloads/Other. Whatever is already inside a subfolder should stay where it is.";
    env.tenon(&["build", request, "--yes", "--out", "w.json"]).await.exits(0);
    env.tenon(&["run", "w.json", "--yes"]).await.exits(0);
    let files = contents(&env.folder().join("Downloads")).into_iter().filter(|it| it.1.is_some());
    let sorted = ["Documents/b.pdf", "Other/c.zip", "Pictures/a.JPG", "kept/d.png"];
    assert_eq!(
        (files.map(|it| it.0).collect::<Vec<_>>(), server.unanswered()),
        (sorted.map(String::from).into(), 0)
    );
}
