//! Edits of workbooks, from a table step to the file. The workbook crate's tests have the details.

use std::io::{Cursor, Read};

use calamine::{Reader, Xlsx};
use rust_xlsxwriter::Workbook;
use serde_json::{Value as Json, json};

use crate::test_env::TestEnv;

/// A test environment with `a.xlsx`. Cells are separated by `|`.
fn env(sheets: &[(&str, &[&str])]) -> TestEnv {
    let mut workbook = Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(*rows) {
            for (column, text) in (0..).zip(line.split('|')).filter(|it| !it.1.is_empty()) {
                match text.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) if text.starts_with('=') => sheet.write_formula(row, column, text),
                    Err(_) => sheet.write(row, column, text.trim_start_matches('\'')),
                }
                .unwrap();
            }
        }
    }
    let bytes = workbook.save_to_buffer().unwrap();
    TestEnv::new().with("a.xlsx", tenon_workbook::with_results(&bytes).unwrap().unwrap_or(bytes))
}

fn open(env: &TestEnv, file: &str) -> Xlsx<Cursor<Vec<u8>>> {
    Xlsx::new(Cursor::new(env.bytes(file))).unwrap()
}

/// A text that looks like a number gets a leading `'`.
fn values(env: &TestEnv, file: &str, sheet: &str) -> Vec<String> {
    let text = |data: &calamine::Data| match data {
        calamine::Data::String(text) if text.parse::<f64>().is_ok() => format!("'{text}"),
        data => data.to_string(),
    };
    let range = open(env, file).worksheet_range(sheet).unwrap();
    let lines = range.rows().map(|row| row.iter().map(text).collect::<Vec<_>>().join("|"));
    lines.map(|line| line.trim_end_matches('|').to_owned()).collect()
}

fn formulas(env: &TestEnv, sheet: &str) -> Vec<String> {
    let range = open(env, "a.xlsx").worksheet_formula(sheet).unwrap();
    range.used_cells().map(|(.., text)| text.clone()).collect()
}

fn part(env: &TestEnv, file: &str, name: &str) -> String {
    let (mut archive, mut xml) =
        (zip::ZipArchive::new(Cursor::new(env.bytes(file))).unwrap(), String::new());
    archive.by_name(name).unwrap().read_to_string(&mut xml).unwrap();
    xml
}

fn in_place(env: &TestEnv, steps: &[(&str, Json)]) {
    let (read, save) = (
        [("table.read", json!({ "path": "a.xlsx" }))],
        [("table.save", json!({ "path": "a.xlsx" }))],
    );
    env.chain(&[&read[..], steps, &save].concat()).unwrap();
}

const LEDGER: [&str; 8] = [
    "Shop ledger",
    "item|qty|price|sum",
    "nails|5|2|=B3*C3",
    "bolts|2|3|=B4*C4",
    "glue|1|4|=B5*C5",
    "Total|||=SUM(D3:D5)",
    "",
    "Checked by|Ana",
];

#[test]
fn saving_into_a_workbook_changes_one_sheet() {
    let env = env(&[
        ("Orders", &["item|qty", "nails|5", "bolts|2", "nails|5"]),
        ("Returns", &["item|qty", "glue|1"]),
        ("Summary", &["what|value", "total|=SUM(Orders!B2:B4)"]),
    ]);
    let returns = part(&env, "a.xlsx", "xl/worksheets/sheet2.xml");
    in_place(&env, &[("table.dedupe", json!({}))]);
    assert_eq!(values(&env, "a.xlsx", "Orders"), ["item|qty", "nails|5", "bolts|2"]);
    assert_eq!(values(&env, "a.xlsx", "Summary")[1], "total|7");
    assert_eq!(formulas(&env, "Summary"), ["SUM(Orders!B2:B3)"]);
    assert_eq!(part(&env, "a.xlsx", "xl/worksheets/sheet2.xml"), returns);
}

#[test]
fn a_tidied_table_takes_its_workbook_to_a_new_name_and_an_extract_does_not() {
    let env = env(&[
        ("Orders", &["item|qty", "nails|5", "bolts|2", "nails|5"]),
        ("Summary", &["what|value", "all|=SUM(Orders!B2:B4)"]),
    ]);
    let save = |step: (&str, Json), path: &str| {
        let read = ("table.read", json!({ "path": "a.xlsx" }));
        env.chain(&[read, step, ("table.save", json!({ "path": path }))]).unwrap();
    };
    save(("table.dedupe", json!({})), "clean.xlsx");
    assert_eq!(values(&env, "clean.xlsx", "Orders"), ["item|qty", "nails|5", "bolts|2"]);
    assert_eq!(values(&env, "clean.xlsx", "Summary")[1], "all|7");
    save(("table.filter", json!({ "formula": "qty > 2" })), "large.xlsx");
    assert_eq!(open(&env, "large.xlsx").sheet_names(), ["Orders"]);
}

#[test]
fn a_named_sheet_keeps_the_others_if_it_was_edited_or_if_that_is_asked_for() {
    let sort = || vec![("table.sort", json!({ "column": "qty" }))];
    let filter = |remove| vec![("table.filter", json!({ "formula": "qty > 2", "remove": remove }))];
    let (both, one) = (&["Notes", "Orders"][..], &["Orders"][..]);
    for (steps, save, sheets, rows) in [
        (sort(), json!({ "path": "b.xlsx" }), both, "bolts|2 nails|5"),
        (sort(), json!({ "path": "b.xlsx", "sheet": "Orders" }), both, "bolts|2 nails|5"),
        (sort(), json!({ "path": "b.xlsx", "keep_sheets": false }), one, "bolts|2 nails|5"),
        (sort(), json!({ "path": "orders.xlsx" }), one, "bolts|2 nails|5"),
        (vec![], json!({ "path": "b.xlsx" }), one, "nails|5 bolts|2"),
        (filter(true), json!({ "path": "b.xlsx" }), both, "bolts|2"),
        (filter(false), json!({ "path": "b.xlsx" }), one, "nails|5"),
        (filter(false), json!({ "path": "b.xlsx", "keep_sheets": true }), both, "nails|5"),
    ] {
        let env =
            env(&[("Notes", &["x|y", "1|2"]), ("Orders", &["item|qty", "nails|5", "bolts|2"])]);
        let read = vec![("table.read", json!({ "path": "a.xlsx", "sheet": "Orders" }))];
        env.chain(&[read, steps, vec![("table.save", save.clone())]].concat()).unwrap();
        let path = save["path"].as_str().unwrap();
        assert_eq!(open(&env, path).sheet_names(), sheets, "{save}");
        assert_eq!(values(&env, path, "Orders")[1..].join(" "), rows, "{save}");
        assert_eq!(part(&env, path, "xl/workbook.xml").contains("activeTab=\"1\""), sheets == both);
    }
}

#[test]
fn saving_an_unchanged_table_changes_nothing() {
    let env = env(&[("L", &LEDGER), ("Other", &["x|y", "1|2"])]);
    let before = part(&env, "a.xlsx", "xl/worksheets/sheet1.xml");
    in_place(&env, &[]);
    assert_eq!(part(&env, "a.xlsx", "xl/worksheets/sheet1.xml"), before);
}

#[test]
fn titles_formulas_totals_and_notes_outlast_sorting_and_filtering() {
    let env = env(&[("L", &LEDGER)]);
    let cheap =
        json!({ "conditions": [{ "column": "item", "operator": "not_equals", "value": "glue" }] });
    in_place(&env, &[("table.filter", cheap), ("table.sort", json!({ "column": "item" }))]);
    let expected = [
        "Shop ledger",
        "item|qty|price|sum",
        "bolts|2|3|6",
        "nails|5|2|10",
        "Total|||16",
        "",
        "Checked by|Ana",
    ];
    assert_eq!(values(&env, "a.xlsx", "L"), expected);
    assert_eq!(formulas(&env, "L"), ["B3*C3", "B4*C4", "SUM(D3:D4)"]);
}

#[test]
fn changed_cells_and_columns_are_written_and_formulas_follow() {
    let env = env(&[("L", &LEDGER[..6])]);
    in_place(
        &env,
        &[
            ("table.compute", json!({ "name": "price", "expression": "price * 10" })),
            ("table.compute", json!({ "name": "half", "expression": "qty / 2" })),
        ],
    );
    let expected = [
        "item|qty|price|sum|half",
        "nails|5|20|100|2.5",
        "bolts|2|30|60|1",
        "glue|1|40|40|0.5",
        "Total|||200",
    ];
    assert_eq!(values(&env, "a.xlsx", "L")[1..], expected);
    assert_eq!(formulas(&env, "L").len(), 4);
}

#[test]
fn a_table_from_elsewhere_gets_a_sheet_of_its_own() {
    let env =
        env(&[("One", &["a|b", "1|2"]), ("Two", &["c|d", "3|4"])]).with("new.csv", "a,b\n5,6\n");
    for _ in 0..2 {
        env.run("table.save", json!({ "table": "new.csv", "path": "a.xlsx" })).unwrap();
    }
    assert_eq!(open(&env, "a.xlsx").sheet_names(), ["One", "Two", "new"]);
    env.run("table.save", json!({ "table": "new.csv", "path": "a.xlsx", "sheet": "two" })).unwrap();
    assert_eq!(values(&env, "a.xlsx", "One"), ["a|b", "1|2"]);
    assert_eq!(values(&env, "a.xlsx", "Two"), ["a|b", "5|6"]);
}

#[test]
fn a_workbook_that_cannot_be_read_is_not_replaced() {
    let env = TestEnv::new().with("a.xlsx", b"PK\x03\x04 cut short").with("new.csv", "a\n1\n");
    let fault = env.run("table.save", json!({ "table": "new.csv", "path": "a.xlsx" })).unwrap_err();
    assert_eq!(fault.code, "workbook.unreadable");
    assert_eq!(env.bytes("a.xlsx"), b"PK\x03\x04 cut short");
}

#[test]
fn a_new_workbook_has_a_header_widths_and_formats() {
    let env = TestEnv::new().with(
        "a.csv",
        "客户,cost,day\n杭州西湖区文具批发有限公司,12.50,2024-03-05\nAna,3.00,2024-03-06\n",
    );
    env.run("table.save", json!({ "table": "a.csv", "path": "a.xlsx" })).unwrap();
    let sheet = part(&env, "a.xlsx", "xl/worksheets/sheet1.xml");
    assert!(
        sheet.contains("state=\"frozen\"") && sheet.contains("max=\"1\" width=\"31\""),
        "{sheet}"
    );
    let styles = part(&env, "a.xlsx", "xl/styles.xml");
    assert!(
        ["<b/>", "\"0.00\"", "\"yyyy-mm-dd\""].iter().all(|it| styles.contains(it)),
        "{styles}"
    );
}

#[test]
fn rows_are_appended_by_name_and_the_changes_are_noted() {
    let env = env(&[("Notes", &["to do|when"]), ("L", &LEDGER)])
        .with("new.csv", "Price;ITEM;qty\n1,5;=tape;4\n");
    let notes =
        env.notes_of(&[("workbook.append", json!({ "table": "new.csv", "path": "a.xlsx" }))]);
    assert_eq!(
        values(&env, "a.xlsx", "L")[4..],
        ["glue|1|4|4", "=tape|4|1.5|6", "Total|||26", "", "Checked by|Ana"]
    );
    assert_eq!(formulas(&env, "L")[3..], ["B6*C6", "SUM(D3:D6)"]);
    let notes = notes.join("\n");
    assert!(notes.contains("L!C6 → 1.5") && notes.contains("L!D7 20 → 26"), "{notes}");
}

#[test]
fn appended_text_takes_the_type_of_its_column() {
    let append = |csv: &str| {
        let env = env(&[("S", &["code|cost", "'1001|2.5"])]).with("new.csv", csv);
        let outcome = env.run("workbook.append", json!({ "table": "new.csv", "path": "a.xlsx" }));
        outcome.map(|_| values(&env, "a.xlsx", "S")).map_err(|fault| fault.code)
    };
    assert_eq!(append("code,cost\n1002,$4.50\n").unwrap()[2], "'1002|4.5");
    assert_eq!(
        append("code,cost,note\n7,1,new\n").unwrap(),
        ["code|cost|note", "'1001|2.5", "'7|1|new"]
    );
    assert_eq!(append("code,price\n7,1\n").unwrap_err(), "table.unknown_column");
    assert_eq!(append("x,y\n7,1\n").unwrap_err(), "table.unknown_column");
}

#[test]
fn append_does_not_choose_between_like_sheets() {
    let env =
        env(&[("Jan", &["a|b", "1|2"]), ("Feb", &["a|b", "3|4"])]).with("new.csv", "a,b\n5,6\n");
    let fault =
        env.run("workbook.append", json!({ "table": "new.csv", "path": "a.xlsx" })).unwrap_err();
    assert_eq!(
        (&*fault.code, &*fault.hint),
        ("workbook.which_sheet", "Set \"sheet\" to one of: Jan, Feb.")
    );
}

#[test]
fn rows_are_updated_by_key() {
    let update = |csv: &str, add_missing: bool| {
        let env = env(&[("L", &LEDGER)]).with("new.csv", csv);
        let arguments = json!({ "table": "new.csv", "path": "a.xlsx", "key": ["item"], "add_missing": add_missing });
        env.run("workbook.update", arguments)
            .map(|_| values(&env, "a.xlsx", "L"))
            .map_err(|it| it.code)
    };
    let csv = "item,qty,price\nBolts,,30\ntape,1,1\n";
    assert_eq!(update(csv, false).unwrap()[3..6], ["bolts|2|30|60", "glue|1|4|4", "Total|||74"]);
    assert_eq!(update(csv, true).unwrap()[5..7], ["tape|1|1|1", "Total|||75"]);
    assert_eq!(update("item,qty\nglue,2\nglue,3\n", false).unwrap_err(), "workbook.repeated_key");
}

#[test]
fn a_value_never_becomes_a_formula() {
    let env = env(&[("S", &["1|=A1*2"])]);
    for (cell, value) in [("A1", json!("21")), ("S!C1", json!("=A1")), ("D1", json!("007"))] {
        env.run("workbook.set_cell", json!({ "path": "a.xlsx", "cell": cell, "value": value }))
            .unwrap();
    }
    env.run("workbook.set_cell", json!({ "path": "a.xlsx", "cell": "E1", "formula": "=B1+1" }))
        .unwrap();
    assert_eq!(values(&env, "a.xlsx", "S"), ["21|42|=A1|'007|43"]);
    let fault =
        env.run("workbook.set_cell", json!({ "path": "a.xlsx", "cell": "nowhere", "value": 1 }));
    assert_eq!(fault.unwrap_err().code, "workbook.bad_cell");
}

#[test]
fn only_matching_rows_of_data_are_highlighted() {
    let env = env(&[("L", &LEDGER[..6])]);
    let conditions = json!([{ "column": "sum", "operator": "greater_than", "value": "5" }]);
    let outputs =
        env.run("workbook.highlight", json!({ "path": "a.xlsx", "conditions": conditions }));
    assert_eq!(outputs.unwrap()["count"], 2);
    let sheet = part(&env, "a.xlsx", "xl/worksheets/sheet1.xml");
    assert_eq!(sheet.matches(" s=\"1\"").count(), 8, "{sheet}");
    assert!(sheet.contains("r=\"A3\" s=\"1\"") && sheet.contains("r=\"D4\" s=\"1\""), "{sheet}");
}

#[test]
fn sheets_are_added_copied_and_split_out() {
    let env = env(&[("S", &["n|m", "2|=T!A1*A2"]), ("T", &["21"])]).with("new.csv", "a\n1\n");
    env.run("workbook.add_sheet", json!({ "table": "new.csv", "path": "a.xlsx", "sheet": "T" }))
        .unwrap();
    env.run("workbook.copy_sheet", json!({ "path": "a.xlsx", "sheet": "S", "name": "May" }))
        .unwrap();
    assert_eq!(open(&env, "a.xlsx").sheet_names(), ["S", "T", "T (2)", "May"]);
    env.run("workbook.split", json!({ "path": "a.xlsx", "folder": "out" })).unwrap();
    assert_eq!(open(&env, "out/May.xlsx").sheet_names(), ["May"]);
    assert_eq!(values(&env, "out/May.xlsx", "May"), ["n|m", "2|42"]);
}

#[test]
fn rows_are_highlighted_by_a_column_letter_or_a_formula() {
    let by_letter = json!([{ "column": "A", "operator": "contains", "value": "l" }]);
    for (input, test, count) in [
        ("conditions", by_letter, 3),
        ("formula", json!("row['qty'] * 2 > 3"), 2),
        ("formula", json!("B > 1 and (price == 2 or price == 4)"), 1),
    ] {
        let arguments = json!({ "path": "a.xlsx", input: test });
        let outputs = env(&[("L", &LEDGER)]).run("workbook.highlight", arguments);
        assert_eq!(outputs.unwrap()["count"], count, "{test}");
    }
}

#[test]
fn a_range_with_an_open_end_stops_at_the_last_row_of_data() {
    for cell in ["E3:E", "E:E", "L!$E$3:$E"] {
        let env = env(&[("L", &LEDGER)]);
        let fill = json!({ "path": "a.xlsx", "cell": cell, "formula": "=B3*2" });
        env.run("workbook.set_cell", fill).unwrap();
        let rows = ["nails|5|2|10|10", "bolts|2|3|6|4", "glue|1|4|4|2", "Total|||20"];
        assert_eq!(values(&env, "a.xlsx", "L")[2..6], rows, "{cell}");
    }
}

#[test]
fn rows_go_under_their_table_and_not_under_a_longer_list_beside_it() {
    let rows = ["item|qty||kinds", "nails|5||metal", "bolts|2||wood", "|||glass", "|||paper"];
    let env = env(&[("Stock", &rows), ("Sum", &["=SUM(Stock!B2:B3)"])])
        .with("b.csv", "item,qty\nglue,1\n");
    env.run("workbook.append", json!({ "table": "b.csv", "path": "a.xlsx" })).unwrap();
    assert_eq!(values(&env, "a.xlsx", "Stock")[3..], ["glue|1||glass", "|||paper"]);
    assert_eq!(values(&env, "a.xlsx", "Sum"), ["8"]);
}

#[test]
fn the_changed_cells_are_listed_row_by_row_as_they_show() {
    let rows = format!("day,qty\n{}", "2024-03-05,3\n".repeat(20));
    let env = env(&[("S", &["day|qty|twice", "|1|=B2*2"])]).with("b.csv", rows);
    let notes = env.notes_of(&[("workbook.append", json!({ "table": "b.csv", "path": "a.xlsx" }))]);
    let first_row = ": S!A3 → 2024-03-05, S!B3 → 3, S!C3 → =B3*2, S!A4";
    assert!(notes[0].contains(first_row), "{notes:?}");
}
