//! Stray quotes, and CSV files that are saved over themselves.

use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::test_env::{TestEnv, gbk};

fn rows(text: &str) -> Result<Json, Fault> {
    let env = TestEnv::new().with("a.txt", text);
    Ok(env.run("table.read", json!({ "path": "a.txt" }))?["table"]["first_rows"].take())
}

#[test]
fn a_stray_quote_swallows_no_row() {
    let text = "id|title|qty\n1|36\" screen|2\n2|\"Best buy|3\n3|cable|4\n4|stand 12\"|5\n5|\"Heroes\" live|6\n";
    let titles = ["36\" screen", "\"Best buy", "cable", "stand 12\"", "\"Heroes\" live"];
    let expected: Json = (1..)
        .zip(titles)
        .map(|(id, title)| json!([format!("{id}"), title, format!("{}", id + 1)]))
        .collect();
    for separator in ["\t", ",", ";"] {
        for ending in ["\n", "\r\n"] {
            let text = text.replace('|', separator).replace('\n', ending);
            assert_eq!(rows(&text).unwrap(), expected, "{text}");
        }
    }
    let fault = rows("id,title,qty\n1,a,2\n2,\"He said \"no\", twice\",3\n").unwrap_err();
    assert!(fault.code == "table.open_quote" && fault.message.starts_with("line 3"), "{fault}");
}

#[test]
fn a_cell_of_two_lines_is_no_stray_quote() {
    let text = "id,address,qty\n1,\"1 High St, Flat 2\nLeeds, UK\",5\n2,York,6\n";
    assert_eq!(rows(text).unwrap()[0], json!(["1", "1 High St, Flat 2\nLeeds, UK", "5"]));
}

#[test]
fn rows_are_numbered_as_a_spreadsheet_shows_them() {
    let env =
        TestEnv::new().with("a.csv", "Stock\r\n\r\na,b,c\r\n1,\"x\ny\",3\r\n,,\r\n\r\n4,5,6\r\n");
    let read = env.run("table.read", json!({ "path": "a.csv", "row_number_column": "n" })).unwrap();
    assert_eq!(read["table"]["first_rows"], json!([["1", "x\ny", "3", 4], ["4", "5", "6", 7]]));
}

fn over_itself(file: impl AsRef<[u8]>, node: &str, mut arguments: Json) -> Result<Vec<u8>, Fault> {
    let env = TestEnv::new().with("a.csv", file);
    arguments["table"] = "a.csv".into();
    env.chain(&[(node, arguments), ("table.save", json!({ "path": "./a.csv" }))])?;
    Ok(env.bytes("a.csv"))
}

#[test]
fn a_file_saved_over_itself_keeps_how_it_is_written() {
    let utf16 =
        |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf8 = |text: &str| text.as_bytes().to_vec();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [gbk, utf16, utf8];
    for text in [
        "姓名;所在城市;数量\r\n王小明;北京市朝阳区;12\r\n",
        "库存清单\n\n姓名\t所在城市\t\t所在城市\n王小明\t北京市朝阳区\t12\t上海\n",
        "sep=|\n姓名|所在城市|数量\n王小明|北京市朝阳区|12\n",
    ] {
        let twice = format!("{text}{}", text.split_inclusive('\n').next_back().unwrap());
        for encode in encodings {
            assert_eq!(
                over_itself(encode(&twice), "table.dedupe", json!({})).unwrap(),
                encode(text),
                "{text}"
            );
        }
    }
    let half = json!({ "name": "half", "expression": "kg / 2" });
    assert_eq!(
        over_itself("k;kg\na;2,5\n", "table.compute", half).unwrap(),
        b"k;kg;half\na;2,5;1,25\n"
    );
}

#[test]
fn a_character_that_the_encoding_lacks_is_named() {
    let latin = b"name,ville\nRen\xE9 Lef\xE8vre,Orl\xE9ans\nAndr\xE9,B\xE9ziers\n";
    let fault =
        over_itself(latin, "table.compute", json!({ "name": "x", "value": "好" })).unwrap_err();
    assert!(fault.code == "file.unencodable" && fault.message.contains('好'), "{fault}");
}
