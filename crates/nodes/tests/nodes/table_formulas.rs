//! Formulas over rows, and comparisons of two columns.

use serde_json::{Value as Json, json};

use crate::table_samples::through;
use crate::test_env::run;

const ORDERS: &str = "k,city,Unit price,qty,paid,note,sent,due\n\
    a,Oslo,5,30,150,Late again,2024-01-31,15/02/2024\n\
    b,bergen ,20,,,,2024-03-01,28/02/2024\n\
    c,Rome,100,2,\"1,000\",,,13/03/2024\n";

/// The first cell of each row that is left.
fn kept(arguments: Json) -> String {
    let lines = through(ORDERS, "table.filter", arguments).unwrap();
    lines[1..].iter().map(|line| &line[..1]).collect()
}

#[test]
fn a_formula_picks_rows_as_conditions_do() {
    for (formula, expected) in [
        ("row['Unit price'] * qty > 100", "ac"),
        ("qty < 10", "c"),
        ("1 < qty < 10", "c"),
        ("qty * 2 > 50 or city == 'BERGEN'", "ab"),
        ("city in ['oslo', 'Bergen']", "ab"),
        ("city not in ['oslo']", "bc"),
        ("'late' in note or qty == 2", "ac"),
        ("city.startswith('r')", "c"),
        ("row[\"qty\"] == ''", "b"),
        ("note is none", "bc"),
        ("due - sent > 10", "a"),
        ("due < '2024-03-01' and due.month == 2 and due < today()", "ab"),
    ] {
        assert_eq!(kept(json!({ "formula": formula })), expected, "{formula}");
    }
    let not_rome = json!([{ "column": "city", "operator": "not_equals", "value": "rome" }]);
    assert_eq!(kept(json!({ "formula": "qty > 1", "conditions": not_rome })), "a");
    assert_eq!(kept(json!({ "formula": "qty > 10", "remove": true })), "bc");
    let fault = through(ORDERS, "table.filter", json!({ "formula": "city > 5" })).unwrap_err();
    assert!(fault.message.contains("\"Oslo\" is not a number"), "{fault}");
}

#[test]
fn two_columns_compare_as_numbers_dates_or_text() {
    for (column, operator, other, expected) in [
        ("paid", "greater_than", "Unit price", "ac"),
        ("sent", "greater_than", "due", "b"),
        ("qty", "not_equals", "paid", "ac"),
        ("note", "contains", "k", "a"),
        ("city", "equals", "city", "abc"),
    ] {
        let condition = json!({ "column": column, "operator": operator, "other_column": other });
        assert_eq!(
            kept(json!({ "conditions": [condition] })),
            expected,
            "{column} {operator} {other}"
        );
    }
}

#[test]
fn dates_and_times_can_be_calculated_with() {
    let csv = "year,day,start,end\n7,31/01/2024,8:30,17:00\n";
    for (expression, expected) in [
        ("day + 30", "2024-03-01"),
        ("day - '2023-12-31'", "31"),
        ("(day - '2023-12-31').days", "31"),
        ("add_months(day, 1)", "2024-02-29"),
        ("end_of_month(day + 1)", "2024-02-29"),
        ("year(day) + year", "2031"),
        ("weekday(day)", "3"),
        ("years_between('2000-02-01', day)", "23"),
        ("months_between('2023-10-31', day)", "3"),
        ("day.strftime('%d.%m.%Y')", "31.01.2024"),
        ("end - start", "08:30:00"),
        ("hours(end - start)", "8.5"),
        ("(end - start) * 24", "8.5"),
        ("day + start", "2024-01-31 08:30:00"),
        ("start < '10:00'", "true"),
        ("year.zfill(3) ~ '-7'.zfill(4)", "007-007"),
        ("'{:03d} {:.2f}'.format(year, year / 2)", "007 3.50"),
    ] {
        let lines = through(csv, "table.compute", json!({ "name": "x", "expression": expression }));
        assert_eq!(lines.unwrap()[1].rsplit(',').next().unwrap(), expected, "{expression}");
    }
    let unsure = json!({ "formula": "day < '2024-03-01'" });
    let fault = through("k,day\na,01/02/2024\n", "table.filter", unsure).unwrap_err();
    assert_eq!(fault.code, "table.ambiguous");
    assert!(fault.message.starts_with("\"01/02/2024\" in row 1"), "{fault}");
}

#[test]
fn chinese_sorts_by_pinyin() {
    let names = ["张三", "Émile", "林一", "李四", "阿明", "Zoe", "王五"];
    let sorted = ["Émile", "Zoe", "阿明", "李四", "林一", "王五", "张三"];
    let lines = through(
        &format!("name\n{}\n", names.join("\n")),
        "table.sort",
        json!({ "column": "name" }),
    );
    assert_eq!(lines.unwrap()[1..], sorted);
    assert_eq!(run("list.sort", json!({ "items": names }))["items"], json!(sorted));
}

#[test]
fn a_pattern_replaces_with_its_groups() {
    let replaced = |whole: bool| {
        let arguments =
            json!({ "find": r"(\d+)-(\w)", "with": r"$2_\1", "regex": true, "whole_cell": whole });
        through("a,b\n12-x,no 3-y\n", "table.replace", arguments).unwrap()[1].clone()
    };
    assert_eq!([replaced(false), replaced(true)], ["x_12,no y_3", "x_12,no 3-y"]);
}

#[test]
fn the_first_rows_of_each_group_are_kept() {
    let lines = through("k,v\na,1\nb,2\na,4\na,8\n", "table.top", json!({ "count": 2, "by": "k" }));
    assert_eq!(lines.unwrap()[1..], ["a,1", "b,2", "a,4"]);
}

#[test]
fn eight_digits_are_a_date_where_one_is_asked_for() {
    let csv = "day\n20250420\n20250501\n";
    let cells = |node, arguments| through(csv, node, arguments).unwrap()[1..].join(" ");
    let slashed = json!({ "column": "day", "kind": "date", "pattern": "YYYY/MM/DD" });
    assert_eq!(cells("table.format", slashed.clone()), "2025/04/20 2025/05/01");
    let late = json!([{ "column": "day", "operator": "at_least", "value": "2025-04-21" }]);
    assert_eq!(cells("table.filter", json!({ "conditions": late })), "20250501");
    assert_eq!(cells("table.filter", json!({ "formula": "month(day) == 4" })), "20250420");
    let next = json!({ "name": "day", "expression": "day + 1" });
    assert_eq!(cells("table.compute", next), "20250421 20250502");
    let fault = through("day\n20251340\n", "table.format", slashed).unwrap_err();
    assert_eq!(fault.code, "table.bad_cell");
}
