use serde_json::json;

use crate::test_env::{TestEnv, refusal, run};

pub fn samples(env: TestEnv) -> TestEnv {
    env.with("recipe.json", r#"{"dish": "饺子", "serves": 4}"#)
        .with("posts.jsonl", "{\"id\": 1790000000000000001}\n{\"id\": 7}\n")
}

#[test]
fn setting_a_value_leaves_the_rest_of_a_file_as_it_was() {
    let before =
        r#"{"z":"中文","a":{"n":1,"x":null,"f":0.1},"id":9007199254740992,"e":[],"s":"007"}"#;
    let env = TestEnv::new().with("a.json", format!("\u{feff}{before}"));
    env.chain(&[
        ("json.read", json!({ "file": "a.json" })),
        ("json.set", json!({ "key": "a.n", "value": 25 })),
        ("json.save", json!({ "path": "b.json", "compact": true })),
    ])
    .unwrap();
    assert_eq!(env.text("b.json"), before.replace("\"n\":1", "\"n\":25") + "\n");
}

#[test]
fn a_long_number_is_never_changed_silently() {
    for number in ["9007199254740993", "-9007199254740993", "123456789012345678901234"] {
        assert_eq!(refusal("json.parse", json!({ "text": number })), "data.long_number");
        let fault = TestEnv::new().run("yaml.parse", json!({ "text": number })).unwrap_err();
        assert!(fault.hint.contains("quotes"), "{fault}");
        let text = format!(r#"["\" {number}", {number}]"#);
        let parsed = run("json.parse", json!({ "text": text, "long_numbers": "text" }));
        assert_eq!(parsed["data"], json!([format!("\" {number}"), number]));
        assert_eq!(
            refusal("json.query", json!({ "data": 1, "query": number })),
            "data.long_number"
        );
        assert_eq!(refusal("number.parse", json!({ "text": number })), "data.long_number");
    }
}

#[test]
fn broken_json_names_the_place() {
    let fault = TestEnv::new().run("json.parse", json!({ "text": "{\n\"a\": 1,\n}" })).unwrap_err();
    assert!(fault.message.contains("line 3"), "{fault}");
    for text in ["", "1 2", &"[".repeat(5000)] {
        assert_eq!(refusal("json.parse", json!({ "text": text })), "json.invalid");
    }
}

#[test]
fn keys_reach_into_lists_and_dotted_names() {
    let data = json!({ "a.b": 1, "主机": { "x.org": [5, null, 7] } });
    let get = |key| TestEnv::new().run("json.get", json!({ "data": data, "key": key }));
    assert_eq!(get("a.b").unwrap()["value"], 1);
    assert_eq!(get(r#"主机["x.org"][-1]"#).unwrap()["value"], 7);
    assert_eq!(get(r#"$.主机["x.org"].1"#).unwrap(), json!({ "value": null, "text": "" }));
    assert!(get("主机.y").unwrap_err().hint.contains("x.org"));
    assert_eq!(get("a[").unwrap_err().code, "data.bad_key");

    let set = |key| json!({ "data": { "n": 1, "l": [1] }, "key": key, "value": 2 });
    assert_eq!(run("json.set", set("m.k[0]"))["data"]["m"], json!({ "k": [2] }));
    assert_eq!(run("json.set", set("l[1]"))["data"]["l"], json!([1, 2]));
    assert_eq!(refusal("json.set", set("l[999999999]")), "data.not_found");
    assert_eq!(refusal("json.set", set("n.x")), "data.not_found");
}

#[test]
fn reshaping_drops_no_value() {
    assert_eq!(
        refusal("json.flatten", json!({ "data": { "a.b": 1, "a": { "b": 2 } } })),
        "data.same_name"
    );
    assert_eq!(
        run("json.flatten", json!({ "data": { "a": { "b": [] } } }))["data"],
        json!({ "a.b": [] })
    );
    assert_eq!(refusal("json.record", json!({ "values": [1, 2], "names": ["a"] })), "data.uneven");
    let record = run("json.record", json!({ "values": { "expression": "{'和': 1 + 2}" } }));
    assert_eq!(record["data"], json!({ "和": 3 }));
}

#[test]
fn jq_has_its_library_but_not_the_environment() {
    let query =
        |query| json!({ "data": [{ "k": "乙" }, { "k": "a" }, { "k": "乙" }], "query": query });
    let counts = run("json.query", query("group_by(.k) | map({(.[0].k): length}) | add"));
    assert_eq!(counts["value"], json!({ "a": 1, "乙": 2 }));
    assert_eq!(run("json.query", query("range(2), range(5; 0; -3)"))["items"], json!([0, 1, 5, 2]));
    assert_eq!(run("json.query", query("[range(20000)] | length"))["value"], 20000);
    assert_eq!(run("json.query", query("empty")), json!({ "value": null, "items": [] }));
    for text in ["env", "$ENV", ".[", "import \"a\" as a; ."] {
        assert_eq!(refusal("json.query", query(text)), "json.bad_query", "{text}");
    }
    for text in [".k", "halt", "1 / 0"] {
        assert_eq!(refusal("json.query", query(text)), "json.query_failed", "{text}");
    }
}

#[test]
fn a_query_without_an_end_is_stopped() {
    for query in [
        "[range(1e15)]",
        "try last(repeat(1)) catch 0",
        "def f: 1 + f; f",
        "reduce range(200) as $n (0; [.])",
    ] {
        let arguments = json!({ "data": 1, "query": query, "seconds": 0.2 });
        assert_eq!(refusal("json.query", arguments), "json.query_limit", "{query}");
    }
}

#[test]
fn yaml_keeps_text_as_text_and_bounds_aliases() {
    let parsed = run("yaml.parse", json!({ "text": "a: &x {国家: NO, zip: 007}\nb: *x" }));
    assert_eq!(parsed["data"]["b"], json!({ "国家": "NO", "zip": "007" }));

    let data = json!({ "z": ["no", "007", "1.5", "a: b", "", "two\nlines", null, 2, 0.5, true] });
    let steps = [("yaml.stringify", json!({ "data": data })), ("yaml.parse", json!({}))];
    assert_eq!(TestEnv::new().chain(&steps).unwrap()["data"], data);

    let level = |n: u32| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let bomb = "a0: &a0 [x]\n".to_owned() + &(1..10).map(level).collect::<String>();
    assert_eq!(refusal("yaml.parse", json!({ "text": bomb })), "yaml.too_large");
    for text in [&"[".repeat(5000), "a: 1\na: 2"] {
        assert_eq!(refusal("yaml.parse", json!({ "text": text })), "yaml.invalid");
    }
}

#[test]
fn xml_goes_there_and_back() {
    let data = json!({ "书架": { "@note": "\"a\" & <b>", "书": ["甲 & 乙", { "@id": "01", "#text": "<丙>" }], "空": "" } });
    let steps = [("xml.stringify", json!({ "data": data })), ("xml.parse", json!({}))];
    assert_eq!(TestEnv::new().chain(&steps).unwrap()["data"], data);
    assert_eq!(
        run("xml.parse", json!({ "text": "<a>&#22909;<![CDATA[<&>]]></a>" }))["data"]["a"],
        "好<&>"
    );
    assert_eq!(refusal("xml.stringify", json!({ "data": { "a><b": 1 } })), "xml.unwritable");
}

#[test]
fn xml_reads_no_declared_entity_and_no_broken_document() {
    let declared = r#"<!DOCTYPE a [<!ENTITY x SYSTEM "own.txt">]><a>&x;</a>"#;
    let env = TestEnv::new().with("own.txt", "private");
    let deep = "<a>".repeat(200) + &"</a>".repeat(200);
    for text in [declared, "<a><b></a>", "<a>", "plain", &deep] {
        assert_eq!(env.run("xml.parse", json!({ "text": text })).unwrap_err().code, "xml.invalid");
    }
}

#[test]
fn json_is_indented_by_the_spaces_that_are_asked_for() {
    let env = TestEnv::new();
    env.run("json.save", json!({ "data": { "a": [1] }, "path": "a.json", "indent": 4 })).unwrap();
    assert_eq!(env.text("a.json"), "{\n    \"a\": [\n        1\n    ]\n}\n");
}
