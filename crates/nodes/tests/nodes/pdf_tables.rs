use serde_json::{Value as Json, json};

use crate::pdfs::{latin, make, saved};
use crate::test_env::TestEnv;

pub fn samples(env: TestEnv) -> TestEnv {
    env.with("fares.pdf", unruled(&["stop\tfare\nQuay\t2.50\nMill\t3.10"]))
}

/// Pages of lines with no rules, in which a tab leads to the next column.
fn unruled(pages: &[&str]) -> Vec<u8> {
    let mut pdf = latin(&vec![""; pages.len()]);
    for (page, text) in Vec::from_iter(pdf.page_iter()).into_iter().zip(pages) {
        let mut content = String::new();
        for (line, y) in text.lines().zip((0..560).rev().step_by(14)) {
            for (cell, x) in line.split('\t').zip((20..).step_by(100)) {
                content += &format!("BT /F1 9 Tf {x} {y} Td ({cell}) Tj ET\n");
            }
        }
        pdf.change_page_content(page, content.into_bytes()).unwrap();
    }
    saved(pdf)
}

fn as_csv(env: &TestEnv, arguments: Json) -> Vec<String> {
    env.chain(&[("pdf.tables", arguments), ("table.save", json!({ "path": "out.csv" }))]).unwrap();
    env.text("out.csv").trim_start_matches('\u{feff}').lines().map(str::to_owned).collect()
}

#[test]
fn a_statement_without_rules_keeps_its_empty_and_wrapped_cells_over_pages() {
    let first = "Statement of your account for the month of March\n\n\n\n\
        Date\tDetails\tOut\tIn\n1 Mar\tRent for the shop\t900.00\t\n\tand its yard\n2 Mar\tCard sales\t\t41.50\n\n\n\n\nPage 1";
    let env = TestEnv::new()
        .with("a.pdf", unruled(&[first, "9 Mar\tPower\t88.10\t\n10 Mar\tRefund\t\t5.00"]));
    assert_eq!(
        as_csv(&env, json!({ "pdf": "a.pdf" })),
        [
            "Date,Details,Out,In",
            "1 Mar,Rent for the shop and its yard,900.00,",
            "2 Mar,Card sales,,41.50",
            "9 Mar,Power,88.10,",
            "10 Mar,Refund,,5.00",
        ]
    );
}

#[test]
fn a_long_table_in_chinese_comes_whole_and_a_small_one_by_its_number() {
    let rows = Vec::from_iter((1..=50).map(|n| format!("第{n}项,办公用品,{}.50", n * n % 97)));
    let lines: String = rows.iter().map(|row| format!("|{}|\n", row.replace(',', "|"))).collect();
    let text =
        format!("|部门|人数|\n|-|-:|\n|行政|3|\n\n## 明细\n\n|名称|类别|金额|\n|-|-|-:|\n{lines}");
    let env = TestEnv::new();
    assert_eq!(make(&env, "pdf.from_markdown", json!({ "text": text })).get_pages().len(), 2);
    let whole = as_csv(&env, json!({ "pdf": "out.pdf" }));
    assert_eq!((&*whole[0], &whole[1..]), ("名称,类别,金额", &rows[..]));
    assert_eq!(as_csv(&env, json!({ "pdf": "out.pdf", "number": 1 })), ["部门,人数", "行政,3"]);
}

#[test]
fn prose_and_scans_give_no_table() {
    let env =
        crate::scans::samples(TestEnv::new()).with("a.pdf", unruled(&["One line\nand another"]));
    for (pdf, code) in [("a.pdf", "pdf.no_such_table"), ("notice.pdf", "pdf.scanned_table")] {
        assert_eq!(env.run("pdf.tables", json!({ "pdf": pdf })).unwrap_err().code, code);
    }
}
