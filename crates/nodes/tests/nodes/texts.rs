use serde_json::{Value as Json, json};

use crate::test_env::{TestEnv, gbk, refusal, run};

#[test]
fn filling_takes_chinese_names_and_evaluates_nothing() {
    let data =
        json!({ "客户": "{城市} {{ 7*7 }}", "城市": "A&B", "order": { "no": 12 }, "备注": null });
    let text = "{客户}|{{ 城市 }}|｛城市｝|{order.no}|{备注}|p {color: red}";
    let filled = run("text.fill", json!({ "text": text, "data": data }));
    assert_eq!(filled["text"], "{城市} {{ 7*7 }}|A&B|A&B|12||p {color: red}");

    let fault =
        TestEnv::new().run("text.fill", json!({ "text": "{顾客}", "data": data })).unwrap_err();
    assert_eq!(fault.code, "text.missing_value");
    assert!(fault.hint.contains("客户"), "{}", fault.hint);
    assert_eq!(run("text.template", json!({ "text": "{{ 7*7 }}" }))["text"], "{{ 7*7 }}");
}

#[test]
fn a_replacement_is_literal_unless_it_is_a_regex() {
    let literal = json!({ "text": "a.b a+b", "find": "a.b", "with": r"$1\n" });
    assert_eq!(run("text.replace", literal), json!({ "text": r"$1\n a+b", "count": 1 }));

    let replace =
        |find, with| json!({ "text": "3-5\r\n4-6", "find": find, "with": with, "regex": true });
    assert_eq!(
        run("text.replace", replace(r"^(\d)-(\d)$", r"$2_\1月$$"))["text"],
        "5_3月$\r\n6_4月$"
    );
    assert_eq!(refusal("text.replace", replace(r"\d", "$5")), "text.bad_pattern");
    assert_eq!(refusal("text.replace", replace("(", "")), "text.bad_pattern");
    assert_eq!(refusal("text.replace", replace("", "x")), "text.empty_pattern");
}

#[test]
fn ready_kinds_stop_at_punctuation_and_chinese() {
    for (kind, text, matches) in [
        (
            "emails",
            "请发到li.na@example.cn。'o'neil+x@a.example.org'. @all",
            json!(["li.na@example.cn", "o'neil+x@a.example.org"]),
        ),
        (
            "links",
            "见https://example.org/a?b=1，(www.example.com/x_(y)).",
            json!(["https://example.org/a?b=1", "www.example.com/x_(y)"]),
        ),
        (
            "numbers",
            "共1,234.50元, -3 and 7-9, 1,2345.",
            json!(["1,234.50", "-3", "7", "9", "1", "2345"]),
        ),
        (
            "phones",
            "电话13800138000或010-12345678，证件110101199003070011 2024-03-05 (415) 555-0100, +44 20 7946 0958",
            json!(["13800138000", "010-12345678", "(415) 555-0100", "+44 20 7946 0958"]),
        ),
        (
            "dates",
            "于2024年3月5日 2024-12-31T10:00 v1.2.3 5/3/2024",
            json!(["2024年3月5日", "2024-12-31", "5/3/2024"]),
        ),
    ] {
        assert_eq!(run("text.extract", json!({ "text": text, "kind": kind }))["matches"], matches);
    }
}

#[test]
fn extraction_gives_groups_and_what_follows_a_label() {
    let found = run("text.extract", json!({ "text": "a=1 b=", "pattern": r"(\w)=(\d)?" }));
    assert_eq!(found["groups"], json!([["a", "1"], ["b", ""]]));

    let text = "备注：\r\n重量（净）： 12.5 kg \r\n";
    let first = |after, kind: Json| {
        run("text.extract", json!({ "text": text, "after": after, "kind": kind }))["first"].clone()
    };
    assert_eq!(first("重量（净）:", Json::Null), "12.5 kg");
    assert_eq!(first("重量（净）", json!("numbers")), "12.5");
    assert_eq!(first("备注", Json::Null), "");
    assert_eq!(first("体积", Json::Null), "");
}

#[test]
fn every_kind_of_line_break_ends_a_line_and_is_kept() {
    let text = "a1\r\n\u{3000}\r\nb\ra2\n";
    assert_eq!(run("text.lines", json!({ "text": text }))["items"], json!(["a1", "b", "a2"]));
    assert_eq!(
        run("text.filter_lines", json!({ "text": text, "find": "a" })),
        json!({ "text": "a1\r\na2\n", "count": 2 })
    );
    assert_eq!(
        run("text.trim", json!({ "text": text, "remove": "blank_lines" }))["text"],
        "a1\r\nb\ra2\n"
    );
    assert_eq!(
        run("text.slice", json!({ "text": text, "from": -2, "unit": "lines" }))["text"],
        "b\ra2\n"
    );
    assert_eq!(run("text.lines", json!({ "text": "" }))["count"], 0);
}

#[test]
fn characters_are_what_a_reader_sees() {
    let text = "e\u{301}👨‍👩‍👧 好\n";
    assert_eq!(run("text.count", json!({ "text": text, "unit": "characters" }))["count"], 4);
    assert_eq!(run("text.slice", json!({ "text": text, "from": 2, "to": 2 }))["text"], "👨‍👩‍👧");
    assert_eq!(run("text.slice", json!({ "text": text, "from": 9, "to": 99 }))["text"], "");
    assert_eq!(run("text.count", json!({ "text": "今天，it's 3.5度。" }))["count"], 5);
}

#[test]
fn text_and_list_steps_link_to_each_other() {
    let env = TestEnv::new().with("tags.txt", gbk("#Tea 和 #cake，还有 #tea 都是今天的话题"));
    env.chain(&[
        ("file.read", json!({ "file": "tags.txt", "encoding": "gbk" })),
        ("text.case", json!({ "to": "lower" })),
        ("text.extract", json!({ "pattern": "#([a-z]+)" })),
        ("list.unique", json!({})),
        ("list.sort", json!({})),
        ("text.join", json!({ "separator": r"\t" })),
        ("file.write", json!({ "path": "out.txt" })),
    ])
    .unwrap();
    assert_eq!(env.text("out.txt"), "cake\ttea");
}

#[test]
fn a_diff_is_unified() {
    let diff = run("text.diff", json!({ "text": "a\r\nb\r\n", "other": "a\n丙" }));
    assert_eq!(diff["text"], "--- old\n+++ new\n@@ -1,2 +1,2 @@\n a\n-b\n+丙\n");
}

#[test]
fn transcoding_loses_no_character() {
    let env = TestEnv::new().with("a.txt", "\u{feff}你好").with("b.txt", "好😀");
    let convert =
        |file, to| env.run("text.transcode", json!({ "file": file, "to": to, "path": "out.txt" }));
    for (to, bytes) in [
        ("gbk", gbk("你好")),
        ("utf-8", "你好".into()),
        ("utf-16le", vec![0xff, 0xfe, 0x60, 0x4f, 0x7d, 0x59]),
    ] {
        convert("a.txt", to).unwrap();
        assert_eq!(env.bytes("out.txt"), bytes);
    }
    assert_eq!(convert("b.txt", "gbk").unwrap_err().message, "GBK can't encode \"😀\"");
    assert_eq!(env.bytes("out.txt").len(), 6);
    assert_eq!(
        env.run("text.transcode", json!({ "file": "a.txt" })).unwrap()["path"],
        "a-edited.txt"
    );
}

#[test]
fn decoding_undoes_encoding() {
    let text = " 1+1 <b>&amp; \"好\" 'x' 100%\r\n";
    for format in ["base64", "url", "html"] {
        let steps = [
            ("text.encode", json!({ "text": text, "format": format })),
            ("text.decode", json!({ "format": format })),
        ];
        assert_eq!(TestEnv::new().chain(&steps).unwrap()["text"], text);
    }
    for (text, format) in [("a!", "base64"), ("/w==", "base64"), ("%C4%E3", "url")] {
        assert_eq!(
            refusal("text.decode", json!({ "text": text, "format": format })),
            "text.not_decodable"
        );
    }
}

#[test]
fn markdown_runs_no_script_unless_allowed_to() {
    let text = "a <script>x</script> [b](JavaScript:x) [c](c.html)";
    let html = |allow| {
        run("text.markdown", json!({ "text": text, "whole_page": false, "allow_html": allow }))
                ["text"]
                .clone()
    };
    assert_eq!(
        html(false),
        "<p>a &lt;script&gt;x&lt;/script&gt; <a href=\"\">b</a> <a href=\"c.html\">c</a></p>\n"
    );
    assert!(html(true).as_str().unwrap().contains("<script>"));
}

#[test]
fn a_page_gives_only_what_it_shows() {
    let html = "<title>t</title><style>p{}</style><p>一\n  <i>two</i><br>三</p><script>x</script>\
        <table><tr><td>a </td> <td></td><td>c</td></tr></table><pre> x\n  y</pre><p hidden>h</p>";
    assert_eq!(run("html.to_text", json!({ "html": html }))["text"], "一 two\n三\na\t\tc\n x\n  y");
    let nested = |depth| json!({ "html": "<div>".repeat(depth) + "x", "format": "markdown" });
    assert_eq!(run("html.to_text", nested(190))["text"], "x");
    assert_eq!(refusal("html.to_text", nested(300)), "html.not_convertible");
}

#[test]
fn a_list_is_filled_in_as_words_except_in_json() {
    let fill =
        json!({ "text": "Bring {items}. \"items\": {items}", "data": { "items": ["tea", 2] } });
    assert_eq!(run("text.fill", fill)["text"], "Bring tea, 2. \"items\": [\"tea\",2]");
}
