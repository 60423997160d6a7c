use serde_json::{Value as Json, json};

use crate::archives::{member, zipped};
use crate::test_env::TestEnv;

pub fn samples(env: TestEnv) -> TestEnv {
    let dishes = table(&[&["dish", "price"], &["soup", "4"]]);
    let wines = table(&[&["wine", "year"], &["Rioja", "2019"]]);
    env.with("card.docx", docx(&paragraph(&["Dear {guest},"]), ""))
        .with("menu.docx", docx(&(paragraph(&["Menu"]) + &dishes + &wines), ""))
}

pub fn docx(body: &str, header: &str) -> Vec<u8> {
    let w = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
    zipped(&[
        ("[Content_Types].xml", "<Types></Types>"),
        ("word/document.xml", &format!("<w:document {w}><w:body>{body}</w:body></w:document>")),
        ("word/header1.xml", &format!("<w:hdr {w}>{header}</w:hdr>")),
        ("word/media/logo.png", "{guest}"),
    ])
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

pub fn paragraph(runs: &[&str]) -> String {
    format!("<w:p>{}</w:p>", runs.iter().map(|text| run(text)).collect::<String>())
}

/// A cell may have its settings first, up to a bar.
fn table(rows: &[&[&str]]) -> String {
    let cell = |cell: &&str| {
        let (settings, text) = cell.split_once('|').unwrap_or(("", cell));
        format!("<w:tc><w:tcPr>{settings}</w:tcPr>{}</w:tc>", paragraph(&[text]))
    };
    let row = |row: &&[&str]| format!("<w:tr>{}</w:tr>", row.iter().map(cell).collect::<String>());
    format!("<w:tbl>{}</w:tbl>", rows.iter().map(row).collect::<String>())
}

fn text(env: &TestEnv, name: &str) -> Json {
    env.run("word.text", json!({ "file": name })).unwrap()["text"].take()
}

#[test]
fn text_is_what_a_reader_sees() {
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph(&["Boxed"]));
    let body = [
        &paragraph(&["甲", "&amp;乙 &lt; &#x4E19;"]),
        r#"<w:p><w:pPr><w:tabs><w:tab w:val="left"/></w:tabs></w:pPr>"#,
        "<w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:br/><w:t>c</w:t></w:r></w:p><w:p/>",
        "<w:p><w:del><w:r><w:delText>old</w:delText><w:tab/></w:r></w:del>",
        &format!("<w:moveFrom>{}</w:moveFrom><w:ins>{}</w:ins>", run("moved"), run("new")),
        "<w:r><w:instrText>PAGE</w:instrText></w:r>",
        &format!("<mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback></w:p>"),
    ];
    let env = TestEnv::new().with("a.docx", docx(&body.concat(), ""));
    assert_eq!(text(&env, "a.docx"), "甲&乙 < 丙\na\tb\nc\n\nnew\nBoxed");
}

#[test]
fn merged_cells_keep_their_columns() {
    let body = table(&[
        &["team", "name", "code"],
        &[r#"<w:vMerge w:val="restart"/>|red"#, "Ann", "01"],
        &["<w:vMerge/>|", "Bo", "02"],
        &[r#"<w:gridSpan w:val="2"/>|total"#, "03"],
    ]);
    let env = TestEnv::new().with("a.docx", docx(&body, ""));
    let found = env.run("word.tables", json!({ "file": "a.docx" })).unwrap();
    let rows = json!([["red", "Ann", "01"], ["red", "Bo", "02"], ["total", null, "03"]]);
    assert_eq!(found["table"]["first_rows"], rows);
    let refused = env.run("word.tables", json!({ "file": "a.docx", "number": 2 }));
    assert_eq!(refused.unwrap_err().code, "word.no_such_table");
}

#[test]
fn fills_a_placeholder_wherever_word_cut_it() {
    let line = "致{{ 姓名 }}，{sum}{sum}!";
    let cuts: Vec<_> = line.char_indices().map(|(place, _)| place).collect();
    let pairs =
        cuts.iter().flat_map(|&a| cuts.iter().filter(move |&&b| a <= b).map(move |&b| (a, b)));
    let lines: Vec<_> =
        pairs.map(|(a, b)| paragraph(&[&line[..a], &line[a..b], &line[b..]])).collect();
    let env = TestEnv::new().with("a.docx", docx(&lines.concat(), ""));
    let data = json!({ "姓名": "王", "sum": 7 });
    env.run("word.fill", json!({ "template": "a.docx", "data": data, "path": "b.docx" })).unwrap();
    let steps = json!([
        { "kind": "node", "id": "read", "node": "word.text", "arguments": { "file": "b.docx" } },
        { "kind": "node", "id": "save", "node": "file.write", "arguments": { "path": "b.txt" } },
    ]);
    env.steps(steps, "save").unwrap();
    assert_eq!(env.text("b.txt"), vec!["致王，77!"; lines.len()].join("\n"));
}

#[test]
fn values_stay_text_and_take_the_formatting_of_their_place() {
    let bold = "<w:r><w:rPr><w:b/></w:rPr><w:t>{gu</w:t></w:r>";
    let body = format!("<w:p>{bold}{}</w:p>{}", run("est} x"), table(&[&["{note}"]]));
    let env = TestEnv::new().with("a.docx", docx(&body, &paragraph(&["To {guest}"])));
    let data = json!({ "guest": "../A&B", "note": "</w:t>{guest}\u{1}" });
    let arguments = json!({ "template": "a.docx", "data": data, "path": "out/{guest}.docx" });
    env.run("word.fill", arguments).unwrap();
    assert_eq!(text(&env, "out/_A&B.docx"), "../A&B x\n</w:t>{guest}");
    let part = |name| member(env.bytes("out/_A&B.docx"), name);
    assert!(
        part("word/document.xml")
            .contains(r#"<w:b/></w:rPr><w:t xml:space="preserve">../A&amp;B<"#)
    );
    assert!(part("word/header1.xml").contains("To ../A&amp;B"));
    assert_eq!(part("word/media/logo.png"), "{guest}");
}

#[test]
fn says_what_is_wrong_with_a_template() {
    let env = samples(TestEnv::new())
        .with("old.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
        .with("other.docx", zipped(&[("xl/workbook.xml", "")]))
        .with("deep.docx", docx(&"<w:p>".repeat(10_000), ""));
    for (template, cause) in [
        ("card.docx", "guest"),
        ("menu.docx", "no placeholders"),
        ("old.doc", "old .doc"),
        ("other.docx", "another kind"),
        ("deep.docx", "too deeply"),
    ] {
        let refused = env.run("word.fill", json!({ "template": template, "data": { "a": 1 } }));
        assert!(refused.unwrap_err().message.contains(cause), "{template}");
    }
}

fn filled(body: &str, data: Json) -> Result<Json, tenon_engine::Fault> {
    let env = TestEnv::new().with("a.docx", docx(body, ""));
    env.run("word.fill", json!({ "template": "a.docx", "data": data, "path": "b.docx" }))?;
    Ok(text(&env, "b.docx"))
}

#[test]
fn rows_and_paragraphs_repeat_for_a_list_which_is_never_shown_as_json() {
    let body = table(&[&["what", "sum"], &["{items.name} for {to}", "{items.sum}"]])
        + &paragraph(&["- {items", ".name}"])
        + &paragraph(&["{tags}; first {items.0.name}"]);
    let items = json!([{ "name": "tea", "sum": 3 }, { "name": "{to}", "sum": 4.5 }]);
    let data = json!({ "to": "Bo", "items": items, "tags": ["a", "b"], "none": [] });
    let expected = "what\tsum\ntea for Bo\t3\n{to} for Bo\t4.5\n- tea\n- {to}\na, b; first tea";
    assert_eq!(filled(&body, data.clone()).unwrap(), expected);
    assert_eq!(filled(&table(&[&["{none.a}", "x"]]), data.clone()).unwrap(), "\tx");
    for (line, code) in [
        ("{items}", "word.not_text"),
        ("{items.cost}", "text.missing_value"),
        ("{items.name}{none.a}", "word.two_lists"),
    ] {
        assert_eq!(filled(&paragraph(&[line]), data.clone()).unwrap_err().code, code);
    }
}

#[test]
fn a_table_and_a_picture_from_earlier_steps_fill_a_template() {
    let body = table(&[&["{rows.name}", "{rows.photo:picture 2.54 cm}"]]);
    let env = TestEnv::new()
        .with("a.docx", docx(&body, &paragraph(&["({logo})"])))
        .with("a.csv", "name,photo\nAnn,ann.png\nBo,\n");
    let env = env.with_image("ann.png", crate::test_env::photo(20, 10));
    let data = json!({ "expression": "{'rows': rows.table, 'logo': logo.image}" });
    let steps = json!([
        { "kind": "node", "id": "rows", "node": "table.read", "arguments": { "path": "a.csv" } },
        { "kind": "node", "id": "logo", "node": "image.read", "arguments": { "path": "ann.png" } },
        { "kind": "node", "id": "fill", "node": "word.fill", "arguments": { "template": "a.docx", "data": data, "path": "b.docx" } },
    ]);
    env.steps(steps, "fill").unwrap();
    assert_eq!(text(&env, "b.docx"), "Ann\t\nBo\t");
    let part = |name| member(env.bytes("b.docx"), name);
    assert_eq!(
        part("word/document.xml").matches("<wp:extent cx='914400' cy='457200'/>").count(),
        1
    );
    assert!(part("word/header1.xml").contains("r:embed='added1000002'"));
    assert!(part("word/_rels/header1.xml.rels").contains("media/added1000002.png"));
}

#[test]
fn a_placeholder_can_give_its_value_a_format() {
    let data = json!({ "sum": -4250.5, "rate": 0.035, "due": "2024-03-05", "csv": "12.5", "open": "01/02/2024" });
    let line = paragraph(&[
        "{sum:$#,##0.00} {rate:0.0%} {due:D MMMM YYYY} {due：YYYY年M月D日} {csv:000.00元}",
    ]);
    let expected = "-$4,250.50 3.5% 5 March 2024 2024年3月5日 012.50元";
    assert_eq!(filled(&line, data.clone()).unwrap(), expected);
    for line in ["{open:YYYY-MM-DD}", "{due:0.00}", "{sum:.2f}"] {
        assert_eq!(filled(&paragraph(&[line]), data.clone()).unwrap_err().code, "word.bad_format");
    }
}

#[test]
fn a_picture_comes_from_the_folder_of_pictures_by_its_name_or_its_path() {
    let env = TestEnv::new()
        .with("a.docx", docx(&paragraph(&["{photo:picture}"]), ""))
        .with_image("staff/ann.png", crate::test_env::photo(96, 48));
    for photo in ["ann.png", "staff/ann.png"] {
        let fill = json!({ "template": "a.docx", "data": { "photo": photo }, "pictures": "staff" });
        let made = env.run("word.fill", fill).unwrap();
        let xml = member(env.bytes(made["path"].as_str().unwrap()), "word/document.xml");
        assert!(xml.contains("cx='914400'"), "{photo}");
    }
}
