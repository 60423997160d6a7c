//! Nodes that compute and rewrite cells.

use calamine::{Data, Reader, Xlsx};
use serde_json::{Value as Json, json};

use crate::table_samples::{lines, saved, through};
use crate::test_env::TestEnv;

fn formula(expression: &str) -> Json {
    json!({ "name": "x", "expression": expression })
}

/// The last cell of each row.
fn computed(csv: &str, expression: &str) -> Vec<String> {
    let lines = through(csv, "table.compute", formula(expression)).unwrap();
    lines[1..].iter().map(|line| line.rsplit(',').next().unwrap().to_owned()).collect()
}

#[test]
fn a_formula_gives_the_number_that_a_person_would() {
    assert_eq!(computed("长,宽\n19.9,3\n1.1,1.1\n-2,0\n", "长 * 宽"), ["59.7", "1.21", "0"]);
    assert_eq!(computed("a,b\n100.1,100\n12345678.91,12345678.9\n", "a - b"), ["0.1", "0.01"]);
    assert_eq!(
        computed("a,b\n1,3\n1,8000000000000\n", "a / b"),
        ["0.333333333333333", "0.000000000000125"]
    );
    assert_eq!(
        computed("Net weight;Loss\n1.234,5;10%\n", "row[\"Net weight\"] * loss"),
        ["123.45"]
    );
}

#[test]
fn a_formula_keeps_codes_and_passes_over_gaps() {
    assert_eq!(computed("id,n\n007,1\n12,\n", "id ~ '-' ~ n"), ["007-1", "12-"]);
    assert_eq!(computed("a,b\n1,2\n3,\n4,N/A\n", "a * b"), ["2", "", ""]);
    assert_eq!(computed("a,b\n1,2\n3,\n", "a + (b or 0)"), ["3", "3"]);
    assert_eq!(computed("a,day\n1,25.03.2024\n", "day.split('-')[1]"), ["03"]);
    let doubled =
        through("a,b\n1,2\n", "table.compute", json!({ "name": "A", "expression": "a * 2" }));
    assert_eq!(doubled.unwrap(), ["a,b", "2,2"]);
}

#[test]
fn a_formula_that_has_no_answer_names_its_cause() {
    for (csv, expression, code, cause) in [
        ("a,b\n1,2\n3,0\n", "a / b", "table.formula", "row 2"),
        ("a,b\n1,2\nabout 3,2\n", "a * b", "table.formula", "row 2"),
        ("a,b\n1,2\n", "a + c", "table.unknown_column", "\"c\""),
        ("a,b\n1,2\n", "row['c'] + 1", "table.formula", "row 1"),
        ("a;b\n1.234;2\n", "a * b", "table.ambiguous", "1.234"),
    ] {
        let fault = through(csv, "table.compute", formula(expression)).unwrap_err();
        assert!(fault.code == code && fault.message.contains(cause), "{expression}: {fault:?}");
    }
}

#[test]
fn text_that_a_step_made_never_becomes_a_formula() {
    let env = TestEnv::new().with("a.csv", "a,b\nx=1+1,2\n");
    for (node, arguments) in [
        ("table.compute", json!({ "name": "a", "expression": "a.lstrip('x')" })),
        ("table.compute", json!({ "name": "a", "value": "=1+1" })),
        ("table.replace", json!({ "find": "x" })),
        ("table.query", json!({ "sql": "SELECT substr(a, 2), b FROM t" })),
        ("table.from_rows", json!({ "items": [{ "a": "=1+1", "b": "2" }] })),
    ] {
        let steps = [(node, arguments), ("table.save", json!({ "path": "out.xlsx" }))];
        assert_eq!(saved(&env, &steps).unwrap()[1], "'=1+1,2", "{node}");
        let mut workbook: Xlsx<_> = calamine::open_workbook(env.path("out.xlsx")).unwrap();
        assert!(workbook.worksheet_formula("Sheet1").unwrap().is_empty());
        let cells = [Data::String("=1+1".into()), Data::Float(2.0)];
        assert_eq!(workbook.worksheet_range("Sheet1").unwrap()[1], cells, "{node}");
    }
}

#[test]
fn patterns_rewrite_numbers_and_dates() {
    let format = |cell: &str, kind: &str, pattern: &str| {
        let arguments = json!({ "column": "v", "kind": kind, "pattern": pattern });
        through(&format!("k;v\na;{cell}\n"), "table.format", arguments)
            .map(|lines| lines[1][2..].to_owned())
    };
    for (cell, kind, pattern, expected) in [
        ("2,675", "text", "0.00", None),
        ("1002.675", "number", "0.00", Some("1002.68")),
        ("-1234567,5", "number", "$#,##0", Some("\"-$1,234,568\"")),
        ("-0.001", "number", "0.0", Some("0.0")),
        ("0.125", "number", "0.0%", Some("12.5%")),
        ("42", "text", "00000", Some("00042")),
        ("n/a", "number", "0", Some("n/a")),
        ("soon", "date", "YYYY", None),
        ("2024-03-05 17:08", "date", "yyyy年m月d日 hh:mm", Some("2024年3月5日 17:08")),
        ("March 5, 2024 9:30", "date", "DD/MM/YY", Some("05/03/24")),
        ("2024-03-05", "date", "%b %Y", Some("Mar 2024")),
        ("2024-03-05", "date", "[week of] D MMM", Some("week of 5 Mar")),
        ("2024-03-05", "date", "short", None),
        ("5", "number", "0,00", None),
    ] {
        assert_eq!(format(cell, kind, pattern).ok().as_deref(), expected, "{cell} as {pattern}");
    }
}

#[test]
fn a_forced_type_lasts_through_later_steps() {
    let env = TestEnv::new().with("a.csv", "zip,n,m\n12345,007,3\n");
    let steps = [
        ("table.format", json!({ "column": "zip", "kind": "text" })),
        ("table.format", json!({ "column": "n", "kind": "number" })),
        ("table.rename", json!({ "columns": [{ "column": "zip", "name": "code" }] })),
        ("table.select", json!({ "columns": ["m", "n", "code"] })),
        ("table.save", json!({ "path": "out.json" })),
    ];
    saved(&env, &steps).unwrap();
    assert_eq!(lines(&env, "out.json")[1].trim(), r#"{"m": 3, "n": 7, "code": "12345"}"#);
}

#[test]
fn columns_can_swap_names_but_not_share_one() {
    let rename =
        |columns: Json| through("a,b\n1,2\n", "table.rename", json!({ "columns": columns }));
    let (first, second) =
        (json!({ "column": "a", "name": "b" }), json!({ "column": "b", "name": "a" }));
    assert_eq!(rename(json!([first, second])).unwrap(), ["b,a", "1,2"]);
    assert_eq!(rename(json!([first])).unwrap_err().code, "table.bad_names");
}

#[test]
fn cleaning_cells_loses_nothing() {
    let filled = through("a,b\n,1\nx,2\n ,3\n,4\n", "table.fill", json!({}));
    assert_eq!(filled.unwrap(), ["a,b", ",1", "x,2", "x,3", "x,4"]);
    assert_eq!(through("a,b\n,1\n", "table.fill", json!({ "value": "00" })).unwrap()[1], "00,1");
    assert_eq!(
        through("a,b\n\u{3000}王 芳\u{A0},01 \n", "table.trim", json!({})).unwrap()[1],
        "王 芳,01"
    );
    let arguments = json!({ "column": "a", "separator": "、", "names": ["b", "c"], "keep": true });
    let split = through("a,b\n甲、乙、丙,1\n丁,2\n", "table.split_column", arguments);
    assert_eq!(split.unwrap(), ["a,b,c,b_2", "甲、乙、丙,甲,乙、丙,1", "丁,丁,,2"]);
}

#[test]
fn rows_come_back_from_a_list_as_they_were() {
    let env = TestEnv::new().with("a.csv", "id,price,note\n007,1.50,\n110101199003070011,2,好\n");
    let back = saved(&env, &[("table.rows", json!({})), ("table.from_rows", json!({}))]);
    assert_eq!(back.unwrap(), lines(&env, "a.csv"));
    let from = |items: Json| {
        saved(&env, &[("table.from_rows", json!({ "items": items, "columns": ["b", "a"] }))])
    };
    assert_eq!(from(json!([])).unwrap(), ["b,a"]);
    assert_eq!(from(json!([{ "a": 1, "c": 2 }, null, [3, 4]])).unwrap(), ["b,a", ",1", "3,4"]);
    assert_eq!(from(json!([{ "c": 2 }])).unwrap_err().code, "table.unknown_column");
}
