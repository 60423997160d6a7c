use rust_xlsxwriter::Workbook;
use serde_json::{Value as Json, json};

use crate::table_samples::through;
use crate::test_env::TestEnv;

fn standard(csv: &str) -> Vec<String> {
    through(csv, "table.standardize", json!({})).unwrap()
}

#[test]
fn other_spellings_give_the_clean_table() {
    let clean = ["cost,count,day", "1234.50,1200,2024-03-25", "-0.75,3,2024-02-01", "0.00,n/a,"];
    for csv in [
        &clean.join("\n"),
        "cost;count;day\n1.234,50;1.200;25.03.2024\n-0,75;3;01.02.2024\n0,00;n/a;",
        "cost,count,day\n\"1,234.50\",\"1,200\",3/25/2024\n(0.75), 3,2/1/2024\n0.00,n/a,",
        "cost;count;day\n1\u{A0}234,50;１２００;2024年3月25日\n,75-;3;1 Feb 2024\n0,00;n/a;",
    ] {
        assert_eq!(standard(csv), clean, "{csv}");
    }
}

#[test]
fn what_would_lose_something_stays_as_written() {
    let lines = [
        "code,id,phone,price,picks,short,zoned",
        "007,110101199003070011,+49 170 123,\"$1,200\",\"1,2\",25/03/24,2024-03-25T10:00+08:00",
        "1 200,5,555 123,\"1,300\",\"1,2,3\",26/03/2024,2024-03-26",
    ];
    assert_eq!(standard(&lines.join("\n")), lines);
}

#[test]
fn a_doubt_is_named_unless_another_column_settles_it() {
    for (csv, remedy) in [("a;b\nx;1.234", "decimal_mark"), ("a,b\nx,01/02/2024", "date_order")] {
        let fault = through(csv, "table.standardize", json!({})).unwrap_err();
        assert!(fault.message.contains("row 1 of \"b\"") && fault.hint.contains(remedy), "{fault}");
    }
    assert_eq!(standard("a,b\n01/02/2024,12/31/2024")[1], "2024-01-02,2024-12-31");
}

#[test]
fn numbers_that_a_workbook_holds_as_text_become_numbers() {
    let mut workbook = Workbook::new();
    let rows = [["code", "cost"], ["01", "1.234,5"], ["12", "7"]];
    workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    let env = TestEnv::new().with("a.xlsx", workbook.save_to_buffer().unwrap());
    let standardize = ("table.standardize", json!({ "table": "a.xlsx" }));
    env.chain(&[standardize, ("table.save", json!({ "path": "b.json" }))]).unwrap();
    let saved: Json = serde_json::from_str(&env.text("b.json")).unwrap();
    assert_eq!(saved, json!([{ "code": "01", "cost": 1234.5 }, { "code": "12", "cost": 7 }]));
}
