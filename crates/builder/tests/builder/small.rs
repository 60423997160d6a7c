//! What code does on a small model's behalf, and what it leaves the model to decide.

use serde_json::{Value as Json, json};
use tenon_builder::*;
use tenon_llm::Tier;
use tenon_scripted::Answer;

use crate::bench::*;

async fn desk(files: &[&'static str]) -> Desk {
    Desk { files: Names(files.to_vec()), ..Desk::new(Tier::Small).await }
}

fn picks(options: &[&str]) -> Vec<Answer> {
    options.iter().map(|option| Answer::json(json!(option))).collect()
}

fn schema(desk: &Desk) -> Json {
    desk.last_request()["response_format"]["json_schema"]["schema"].clone()
}

/// Plays `message` through every gate, with a model that picks `options`.
async fn tell(desk: &mut Desk, message: &str, options: &[&str]) {
    desk.turn(say(message), true, picks(options)).await.expect(message);
}

/// Each step as `node{arguments}`, without quotes.
fn steps(desk: &Desk) -> String {
    let selection = desk.session.selection().unwrap_or_else(|| panic!("{:?}", desk.session));
    let step = |pick: &Pick| format!("{}{}", pick.node, json!(pick.arguments)).replace('"', "");
    selection.steps.iter().map(step).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn the_model_picks_among_the_operations_that_the_words_allow_and_may_pick_none() {
    let mut desk = desk(&["IMG 2041.png"]).await;
    tell(&mut desk, "Trim IMG 2041.png to 1,200x30 and save it as v2.png", &["crop"]).await;
    assert_eq!(schema(&desk)["enum"], json!(["crop", "none"]));
    let asked = desk.last_request()["messages"].as_array().unwrap().last().unwrap().clone();
    assert_eq!(asked["content"], "User: Trim a.png to 1,200x30\nOptions: crop");
    assert_eq!(
        steps(&desk),
        "image.read{path:IMG 2041.png} image.crop{height:30,width:1200} image.save{path:v2.png}"
    );

    desk.session = Session::default();
    tell(&mut desk, "My uncle mirrors everything I do. Gray IMG 2041.png", &["none", "grayscale"])
        .await;
    assert_eq!(desk.workflow().nodes(), ["image.read", "image.grayscale", "image.save"]);
}

#[tokio::test]
async fn where_the_words_leave_several_readings_the_model_chooses() {
    let mut desk = desk(&["a.png", "scans"]).await;
    let script = [json!("resize"), json!({ "height": 90 })].map(Answer::json);
    desk.turn(say("resize a.png to 90"), true, script).await.unwrap();
    let readings = ["width", "height", "percent"].map(|input| json!({ "const": { input: 90 } }));
    assert_eq!(schema(&desk)["anyOf"], json!(readings));
    assert_eq!(desk.constant("image.resize", "height"), 90);

    desk.session = Session::default();
    tell(&mut desk, "put what is in scans into done", &["move"]).await;
    assert_eq!(schema(&desk)["enum"], json!(["copy", "move", "none"]));
    assert_eq!(steps(&desk), "file.move{folder:done}");
}

#[tokio::test]
async fn values_are_read_off_the_words_in_both_languages() {
    let files = ["shops.csv", "a.png", "book.pdf", "toc.pdf", "poem.txt", "app.yaml", "scans"];
    let cases: &[(&str, &[&str], &str)] = &[
        (
            "o.csv should have the oslo ones of shops.csv",
            &["filter"],
            "{column:city,operator:equals,value:Oslo}",
        ),
        ("shops.csv: price no more than 8", &["filter"], "{column:price,operator:at_most,value:8}"),
        ("drop the rows of shops.csv with price over 8", &["filter"], "operator:at_most,value:8"),
        (
            "shops.csv 里 price 在 2 到 5 之间的",
            &["filter"],
            "at_least,value:2},{column:price,operator:at_most,value:5",
        ),
        ("shops.csv 按 price 从高到低排", &["sort"], "table.sort{order:descending,column:price}"),
        (
            "the 4 cheapest of shops.csv",
            &["sort", "top"],
            "table.sort{order:ascending,column:price} table.top{count:4}",
        ),
        (
            "average price per city in shops.csv",
            &["group"],
            "by:[city],aggregates:[{function:mean,column:price}]",
        ),
        (
            "add a column called gross to shops.csv, price times 1.2",
            &["compute"],
            "name:gross,expression:price * 1.2",
        ),
        ("shops.csv without the city column", &["drop columns"], "table.drop{columns:[city]}"),
        ("a.png 逆时针转九十度", &["rotate"], "direction:counterclockwise"),
        (
            "shave 12 px off the left of a.png",
            &["trim edges"],
            "x:12,y:0,width:{expression:image.width - 12}",
        ),
        ("remove pages 2 to 3 and the last page from book.pdf", &["pick pages"], "remove:2-3,last"),
        ("poem.txt 里的“雪”换成“雨”，存到 新诗.txt", &["replace"], "text.replace{find:雪,with:雨}"),
        (
            "app.yaml as app.json",
            &["convert"],
            "file.read{file:app.yaml} yaml.parse{} json.save{path:app.json}",
        ),
        (
            "gray all of scans into out, like owl.png -> owl-bw.png",
            &["grayscale"],
            "template:out/{{ item.stem }}-bw.",
        ),
        (
            "everything in scans as one album.pdf",
            &["combine"],
            "pdf.from_images{} pdf.save{path:album.pdf}",
        ),
        ("rotaet a.png 90 degress", &["rotate"], "degrees:90"),
        ("a.png 上下翻转，左右不要变", &["flip"], "direction:vertical"),
        ("the right half of a.png", &["half"], "anchor:right,width:{expression:image.width // 2}"),
        ("a copy of a.png as b.jpg", &["convert"], "image.save{path:b.jpg}"),
        ("join book.pdf and toc.pdf as all.pdf, toc first", &["merge"], "[toc.pdf,book.pdf]"),
        ("把 book.pdf 接在 toc.pdf 后面，合成 all.pdf", &["merge"], "[toc.pdf,book.pdf]"),
        ("Page 2 of book.pdf is just a blank. I want it without that", &["pick pages"], "remove:2"),
        ("The Oslo ones in shops.csv closed. Save it without them", &["filter"], "not_equals"),
        ("shops.csv: one row per city, the last one wins", &["dedupe"], "keep_last:true"),
        ("shops.csv with city in lower case", &["compute"], "(city or '') | lower"),
        (
            "add a tag column to shops.csv: dear if price is over 8, otherwise cheap",
            &["label"],
            r"\dear\ if price > 8 else \cheap\",
        ),
        (
            "If poem.txt contains 'snow', write 'cold' to v.txt. Otherwise write 'warm'",
            &["write words", "write words"],
            "file.write{text:cold,path:v.txt} file.write{text:warm,path:v.txt}",
        ),
        ("every 15 minutes, dedupe shops.csv into once.csv", &["dedupe"], "table.dedupe{}"),
        ("duplicate my scans folder as old_scans", &["copy"], "file.copy"),
        (
            "copy the files of scans that poem.txt lists to out/",
            &["listed files", "copy"],
            "~ item",
        ),
        ("add 'Draft, $1' at the top of poem.txt", &["add words"], r"with:Draft, $$1\n"),
        ("poem.txt 每行加上行号，像“1) ”，存成 b.txt", &["number lines"], r"(index + 1) ~ \)"),
        ("rename the files in scans to lower case", &["rename all"], "rename_all{case:lower}"),
    ];
    for (request, options, expected) in cases {
        let mut desk = desk(&files).await;
        tell(&mut desk, request, options).await;
        assert!(steps(&desk).contains(expected), "{request}: {}", steps(&desk));
    }
}

#[tokio::test]
async fn with_no_file_named_the_words_say_what_is_worked_on() {
    let cases: [(&str, &[&str], &str); 4] = [
        ("帮我建一个工作流，读取照片并旋转。", &["rotate"], "image.rotate"),
        ("Make every photo in a folder 1200 pixels wide", &["resize", "many"], "image.resize"),
        ("Remove the duplicate rows from a spreadsheet", &["dedupe"], "table.dedupe"),
        ("Copy all the PDFs in one folder to another", &["copy", "many"], "file.copy"),
    ];
    for (request, options, node) in cases {
        let mut desk = desk(&[]).await;
        tell(&mut desk, request, options).await;
        let workflow = desk.workflow();
        assert!(workflow.nodes().contains(&node) && !workflow.inputs.is_empty(), "{request}");
    }
}

#[tokio::test]
async fn saying_no_to_an_action_changes_the_requirement_or_by_button_the_node() {
    let mut desk = desk(&[]).await;
    tell(&mut desk, REQUEST, &["crop"]).await;
    assert_eq!(desk.workflow().nodes(), ["image.read", "image.crop", "image.save"], "and no loop");
    let built = desk.session.clone();

    desk.play(adjust(Stage::Selection, "不是裁剪，是压缩"), picks(&["compress"])).await.unwrap();
    assert_eq!(desk.workflow().nodes(), ["image.read", "image.compress", "image.save"]);

    desk.session = built;
    desk.play(say("不是裁剪，是压缩"), picks(&["compress"])).await.unwrap();
    let title = &*desk.session.requirement().unwrap().title;
    assert_eq!((desk.session.latest(), title), (Some(Stage::Requirement), "压缩图片"));
}

#[tokio::test]
async fn a_correction_changes_only_what_it_names() {
    let mut desk = desk(&["a.png"]).await;
    tell(&mut desk, "mirror a.png, 70 pixels tall, as b.png", &["resize", "flip"]).await;
    let corrections: [(&str, &[&str], &str); 4] = [
        ("make that 50", &[], "flip{} image.resize{height:50} image.save{path:b.png}"),
        ("call it c.jpg", &[], "flip{} image.resize{height:50} image.save{path:c.jpg}"),
        ("blur it too", &["blur"], "resize{height:50} image.blur{} image.save{path:c.jpg}"),
        ("don't mirror it", &[], "read{path:a.png} image.resize{height:50} image.blur{}"),
    ];
    for (message, options, expected) in corrections {
        desk.session =
            Session::of(&desk.session.canvas(&*desk.catalog).unwrap(), &*desk.catalog).unwrap();
        tell(&mut desk, message, options).await;
        assert!(steps(&desk).contains(expected), "{message}: {}", steps(&desk));
    }
}

#[tokio::test]
async fn a_workflow_without_history_keeps_its_shape_and_ids() {
    let mut desk = desk(&["scans"]).await;
    tell(&mut desk, "scans at 80 wide into small", &["resize"]).await;
    let ids = |desk: &Desk| {
        desk.workflow().all_steps().iter().map(|it| it.id.clone()).collect::<Vec<_>>()
    };
    let (canvas, before) =
        (tenon_workflow::Canvas { workflow: desk.workflow(), history: None }, ids(&desk));
    desk.session = Session::of(&canvas, &*desk.catalog).unwrap();
    tell(&mut desk, "60 wide, and make them gray", &["grayscale"]).await;
    let nodes = ["file.list", "image.read", "image.resize", "image.grayscale", "image.save"];
    assert_eq!(
        (desk.workflow().nodes(), desk.constant("image.resize", "width")),
        (nodes.into(), json!(60))
    );
    assert!(before.iter().all(|id| ids(&desk).contains(id)));
    assert_eq!(desk.constant("image.save", "folder"), "small");
}

#[tokio::test]
async fn paths_are_found_however_they_are_written() {
    for (request, files, source, target) in [
        ("帮我把成品.png变灰另存为新成品.png", &["成品.png"][..], "成品.png", "新成品.png"),
        ("成品.png变灰，存成品_灰.png", &["成品.png"], "成品.png", "成品_灰.png"),
        ("请处理海报.png，变灰，存到 输出/海报2.png", &["海报.png"], "海报.png", "输出/海报2.png"),
        ("gray \"my pic.png\" as 'your pic.png'.", &[], "my pic.png", "your pic.png"),
        ("b.png exists, but gray a.png -> b.png", &["a.png", "b.png"], "a.png", "b.png"),
        ("gray New Year, e.g. for me@example.com, into web", &["New Year"], "New Year", "web"),
        ("把 相册 里的图变灰，放到 黑白照 文件夹", &["相册"], "相册", "黑白照"),
    ] {
        let mut desk = desk(files).await;
        desk.play(say(request), picks(&["grayscale"])).await.expect(request);
        let requirement = desk.session.requirement().unwrap();
        let paths = [ThingRole::Source, ThingRole::Target]
            .map(|role| requirement.paths(role).collect::<Vec<_>>());
        assert_eq!(paths, [[source], [target]], "{request}");
    }
}

#[tokio::test]
async fn a_folder_gives_a_loop_and_an_if_gives_branches() {
    let mut desk = desk(&["scans"]).await;
    let request =
        "Take scans. If one is wider than 700 flip it, otherwise make it gray. Put them into done";
    tell(&mut desk, request, &["flip", "grayscale"]).await;
    let blocks = desk.session.skeleton().unwrap().walk();
    let places: Vec<_> = blocks.iter().map(|(depth, it)| format!("{depth}{}", it.id())).collect();
    assert_eq!(places, ["0each1", "1a1", "1if1", "2a2", "2a3", "1a4"]);
    assert_eq!(desk.session.selection().unwrap().conditions["if1"], "image.width > 700");
    assert_eq!(desk.constant("image.save", "folder"), "done");
}

#[tokio::test]
async fn what_picking_cannot_express_is_asked_about_or_declined() {
    let cases: [(&str, &[&str], bool); 6] = [
        ("the usual for a.csv, as c.csv", &[], true),
        ("delete the junk in scans", &["trash"], true),
        ("sort a.csv by price, then print it", &["errand"], false),
        ("gray a.png. If it rains, flip it", &[], false),
        ("gray a.png with 3 stars on it", &["grayscale"], false),
        ("sort a.csv by price as c.csv. Highlight the bargains", &["sort"], false),
    ];
    for (request, options, is_question) in cases {
        let mut desk = desk(&["a.csv", "a.png", "scans"]).await;
        tell(&mut desk, request, options).await;
        let obstacle =
            desk.session.obstacle().unwrap_or_else(|| panic!("{request}: {}", steps(&desk)));
        assert_eq!(matches!(obstacle, Obstacle::Question(_)), is_question, "{request}");
    }
}

#[test]
fn the_phrasebook_fits_the_catalog_and_every_pattern_compiles() {
    fn written_in(path: &std::path::Path) -> Vec<String> {
        if let Ok(folder) = path.read_dir() {
            return folder.flat_map(|entry| written_in(&entry.unwrap().path())).collect();
        }
        let source = std::fs::read_to_string(path).unwrap();
        let literal = regex::Regex::new(r#"(?s)pattern!\(\s*("(?:[^"\\]|\\.)*")"#).unwrap();
        let continued = regex::Regex::new(r"\\\n\s*").unwrap();
        let text = |it: regex::Captures| serde_json::from_str(&continued.replace_all(&it[1], ""));
        literal.captures_iter(&source).map(text).map(Result::unwrap).collect()
    }
    let in_code = written_in(concat!(env!("CARGO_MANIFEST_DIR"), "/src/narrowing").as_ref());
    assert!(in_code.len() > 100);
    assert_eq!(check_phrasebook(&tenon_nodes::registry(), in_code), [""; 0]);
    assert_eq!(
        check_phrasebook(&Vec::new(), vec!["<nope>".into()])[0],
        "there is no phrase <nope>"
    );
}

#[test]
fn every_example_in_the_prompt_files_ends_in_json() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("prompts/small");
    let mut examples = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for example in
            text.split("---\n").skip(1).flat_map(|examples| examples.trim().split("\n\n"))
        {
            assert!(
                serde_json::from_str::<Json>(example.lines().last().unwrap()).is_ok(),
                "{example}"
            );
            examples += 1;
        }
    }
    assert!(examples > 0);
}
