use calamine::{Data, Reader, Xlsx};
use jiff::civil::date;
use rust_xlsxwriter::{Format, Workbook};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::test_env::{TestEnv, gbk};

/// The header, then the rows.
fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Json, Fault> {
    let table =
        TestEnv::new().with(name, content).run("table.read", json!({ "path": name }))?["table"]
            .take();
    let rows = table["first_rows"].as_array().unwrap().iter().cloned();
    Ok([table["columns"].clone()].into_iter().chain(rows).collect())
}

fn convert(from: &str, content: impl AsRef<[u8]>, to: &str) -> TestEnv {
    let env = TestEnv::new().with(from, content);
    env.run("table.save", json!({ "table": from, "path": to })).unwrap();
    env
}

fn first_sheet(env: &TestEnv, name: &str) -> Vec<Vec<Data>> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(env.path(name)).unwrap();
    assert!(workbook.worksheet_formula("Sheet1").unwrap().is_empty());
    workbook.worksheet_range("Sheet1").unwrap().rows().map(<[Data]>::to_vec).collect()
}

#[test]
fn a_csv_as_people_save_it_reads_like_the_clean_one() {
    let clean = "姓名,所在城市,数量\n王小明,北京市朝阳区,12\n李华,上海市浦东新区,7\n";
    let expected = json!([
        ["姓名", "所在城市", "数量"],
        ["王小明", "北京市朝阳区", "12"],
        ["李华", "上海市浦东新区", "7"]
    ]);
    let with_mark = format!("\u{FEFF}{clean}");
    let texts = [
        clean.to_owned(),
        with_mark.clone(),
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', "|"),
        clean.replace(',', ", "),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\n\r\n,,\r\n  \r\n"),
        clean.replace('\n', ",\n"),
        clean.replacen(',', " , ", 2),
        format!("sep=;\r\n{}", clean.replace(',', ";")),
        format!("Stock list\n\n{clean}"),
        format!("Stock list,,\n,,\n{clean}"),
        format!("Stock, as counted\n{}", clean.replace(',', ";")),
        format!("Stock list\nExported,2024-03-05\nBy,Ann\n{clean}"),
    ];
    for text in texts {
        assert_eq!(read("a.csv", &text).unwrap(), expected, "{text}");
    }
    let utf16: Vec<u8> = with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("a.CSV", utf16).unwrap(), expected);
    assert_eq!(read("a.csv", gbk(clean)).unwrap(), expected);
    assert_eq!(read("export.xls", clean.replace(',', "\t")).unwrap(), expected);
}

#[test]
fn odd_shapes_lose_no_cell() {
    for (text, expected) in [
        ("a,a,,a_2\n1,2,3,4", json!([["a", "a_3", "column_3", "a_2"], ["1", "2", "3", "4"]])),
        ("a,b\nx\ny,z,w", json!([["a", "b", "column_3"], ["x", null, null], ["y", "z", "w"]])),
        ("a,b\nx,y,z\np,q,r", json!([["a", "b", "column_3"], ["x", "y", "z"], ["p", "q", "r"]])),
        (",a\nx,y\nz,w", json!([["column_1", "a"], ["x", "y"], ["z", "w"]])),
        ("# of pots,plant\n3,fern", json!([["# of pots", "plant"], ["3", "fern"]])),
        ("name\nAnn Lee\nLee, Bo", json!([["name"], ["Ann Lee"], ["Lee, Bo"]])),
        ("price\n1,5\n2,5", json!([["price"], ["1,5"], ["2,5"]])),
        ("a;b, c\n1,5;2,5", json!([["a", "b, c"], ["1,5", "2,5"]])),
        ("id,tags\n1,a;b;c\n2,d;e;f", json!([["id", "tags"], ["1", "a;b;c"], ["2", "d;e;f"]])),
        ("a, b\n5\" nail, \"x\"\", y\"", json!([["a", "b"], ["5\" nail", "x\", y"]])),
        ("a,b\n", json!([["a", "b"]])),
    ] {
        assert_eq!(read("a.csv", text).unwrap(), expected, "{text}");
    }
}

#[test]
fn what_is_no_table_names_its_cause() {
    for (name, content, code, cause) in [
        ("a.csv", "", "table.empty", "no header"),
        ("a.csv", ",,\n,,\n", "table.empty", "no header"),
        ("a.csv", "a,b\n1,\"2\n3,4\n", "table.open_quote", "line 2"),
        ("a.xlsx", "PK\x03\x04 cut short", "table.unreadable", "damaged"),
        ("a.xls", "<html><table>", "table.unreadable", "web page"),
        ("a.json", "[{\"a\": 1}, 2]", "table.unreadable", "item 2"),
        ("a.json", "[{\"a\": 1}", "table.unreadable", "line 1"),
    ] {
        let fault = read(name, content).unwrap_err();
        assert!(fault.code == code && fault.message.contains(cause), "{content}: {fault:?}");
    }
    let padded = format!("{}x\n{}", "a,".repeat(5_000), "1,2\n".repeat(5_000));
    assert_eq!(read("a.csv", padded).unwrap_err().code, "table.too_large");
}

#[test]
fn csv_cells_survive_a_read_and_save() {
    let text = "code,id,price,note,when\r\n\
        01,110101199003070011,1.50,\"a \"\"b\"\", c\nd\",3/4/24\r\n\
        +7, 1e5 ,\"1,5\",=1+1,\r\n";
    assert_eq!(convert("a.csv", text, "b.csv").text("b.csv"), text);
}

#[test]
fn a_csv_with_chinese_has_the_mark_that_excel_needs() {
    assert_eq!(
        convert("a.csv", "a;b\n1;你好\n", "b.csv").text("b.csv"),
        "\u{FEFF}a,b\r\n1,你好\r\n"
    );
}

#[test]
fn text_does_not_become_a_formula_by_being_saved_as_csv() {
    let texts = ["=1+1", "@SUM(A1)", "-2+cmd|x", "-5", "+44 (20) 7946", "@ann"];
    let rows: Json = texts.iter().map(|text| json!({ "=a": text })).collect();
    let saved = convert("a.json", rows.to_string(), "b.csv").text("b.csv");
    let expected = ["'=a", "'=1+1", "'@SUM(A1)", "'-2+cmd|x", "-5", "+44 (20) 7946", "@ann"];
    assert_eq!(saved.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn an_xlsx_gets_numbers_and_dates_and_keeps_codes_and_doubts_as_text() {
    let text = "code;id;price;note;day;unsure;unsure day\n\
        01;110101199003070011;1.234,5;=1+1;25.12.2024;1.234;01/02/2024\n\
        10;5;n/a;x;01.02.2024;5;03/04/2024\n";
    let env = convert("a.csv", text, "b.xlsx");
    let rows = first_sheet(&env, "b.xlsx");
    let text = |text: &str| Data::String(text.to_owned());
    assert_eq!(
        rows[1][..4],
        [text("01"), text("110101199003070011"), Data::Float(1234.5), text("=1+1")]
    );
    assert_eq!(rows[2][..3], [text("10"), text("5"), text("n/a")]);
    assert!(
        matches!(&rows[2][4], Data::DateTime(day) if day.to_ymd_hms_milli() == (2024, 2, 1, 0, 0, 0, 0))
    );
    assert_eq!(rows[1][5..], [text("1.234"), text("01/02/2024")]);
}

#[test]
fn a_workbook_gives_dates_and_the_first_sheet_with_data() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Blank").unwrap();
    workbook.add_worksheet().set_hidden(true).write(0, 0, "lookup").unwrap();
    workbook
        .add_worksheet()
        .set_name("Cover")
        .unwrap()
        .write_column(0, 0, ["Exported", "today"])
        .unwrap();
    let sheet = workbook.add_worksheet().set_name("Data").unwrap();
    let style = |pattern| Format::new().set_num_format(pattern);
    sheet.write(0, 0, "Visits").unwrap();
    sheet.write_row(2, 1, ["day", "at", "time", "sum", "zip"]).unwrap();
    sheet.write_with_format(3, 1, 46205, &style("d/m/yy")).unwrap();
    sheet
        .write_datetime_with_format(3, 2, date(2024, 3, 5).at(9, 30, 0, 0), &style("d/m/yy h:mm"))
        .unwrap();
    sheet.write_with_format(3, 3, 0.75, &style("h:mm")).unwrap();
    sheet.write(3, 4, 0.1 + 0.2).unwrap().write(3, 5, "12345").unwrap();
    let env = convert("a.xlsx", workbook.save_to_buffer().unwrap(), "b.json");
    let row = json!({ "day": "2026-07-02", "at": "2024-03-05 09:30:00", "time": "18:00:00", "sum": 0.3, "zip": "12345" });
    assert_eq!(env.text("b.json").parse::<Json>().unwrap(), json!([row]));

    let sheet = |sheet| env.run("table.read", json!({ "path": "a.xlsx", "sheet": sheet }));
    assert_eq!(sheet(" data").unwrap(), sheet("4").unwrap());
    assert_eq!(sheet("Blank").unwrap_err().code, "table.empty");
    assert!(sheet("Dta").unwrap_err().hint.contains("Blank, Sheet2, Cover, Data"));
}

#[test]
fn json_rows_may_differ_in_keys_and_be_wrapped_or_on_lines() {
    let (first, second) =
        (r#"{"id": 110101199003070011, "tags": [1]}"#, r#"{"ok": true, "id": 2}"#);
    let expected =
        json!([["id", "tags", "ok"], ["110101199003070011", "[1]", null], [2, null, true]]);
    for text in [
        format!("[{first}, {second}]"),
        format!("{{\"total\": 2, \"errors\": [], \"data\": [{first}, {second}]}}"),
        format!("{first}\n{second}\n"),
    ] {
        assert_eq!(read("a.json", &text).unwrap(), expected, "{text}");
    }
}

#[test]
fn json_gets_the_numbers_of_a_csv() {
    let env = convert("a.csv", "zip,n,price,note\n01,2,$3,\"a\"\"\"\n10,-1.50,$4,\n", "b.json");
    let expected = json!([
        { "zip": "01", "n": 2, "price": "$3", "note": "a\"" },
        { "zip": "10", "n": -1.5, "price": "$4", "note": null },
    ]);
    assert_eq!(env.text("b.json").parse::<Json>().unwrap(), expected);
}

#[test]
fn text_from_a_typed_source_becomes_a_number_only_among_numbers() {
    let rows = json!([{ "zip": "12345", "sum": 5 }, { "zip": "54321", "sum": "1,200.5" }]);
    let saved: Json = convert("a.json", rows.to_string(), "b.json").text("b.json").parse().unwrap();
    assert_eq!(saved[1], json!({ "zip": "54321", "sum": 1200.5 }));
}

#[test]
fn an_empty_result_keeps_its_header() {
    let env = TestEnv::new().with("a.csv", "a,b\n1,2\n");
    for name in ["b.csv", "b.tsv", "b.xlsx", "b.json"] {
        let none =
            json!({ "table": "a.csv", "conditions": [{ "column": "a", "operator": "is_empty" }] });
        env.chain(&[("table.filter", none), ("table.save", json!({ "path": name }))]).unwrap();
    }
    assert_eq!(
        ["b.csv", "b.tsv", "b.json"].map(|name| env.text(name)),
        ["a,b\r\n", "a\tb\r\n", "[]\n"]
    );
    assert_eq!(first_sheet(&env, "b.xlsx"), [["a", "b"].map(|name| Data::String(name.into()))]);
}

#[test]
fn a_long_id_in_a_json_table_keeps_every_digit() {
    let env = TestEnv::new().with("a.json", r#"[{"id": 123456789012345678901234567}, {"id": 7}]"#);
    env.run("table.save", json!({ "table": "a.json", "path": "a.csv" })).unwrap();
    assert_eq!(env.text("a.csv"), "id\r\n123456789012345678901234567\r\n7\r\n");
}
