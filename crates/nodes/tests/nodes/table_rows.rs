use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::test_env::TestEnv;

/// Runs a node on a table whose column `v` holds `cells`, and gives the letters of the rows that
/// come out: `a` is the first. Semicolons leave the decimal mark open.
fn letters(cells: &[&str], reading: Json, node: &str, arguments: Json) -> Result<String, Fault> {
    let rows: String =
        ('a'..).zip(cells).map(|(letter, cell)| format!("{letter};{cell}\n")).collect();
    let env = TestEnv::new().with("a.csv", format!("row;v\n{rows}"));
    let mut read = reading;
    read["path"] = "a.csv".into();
    let outputs = env.chain(&[("table.read", read), (node, arguments)])?;
    let rows = outputs["table"]["first_rows"].as_array().unwrap();
    Ok(rows.iter().map(|row| row[0].as_str().unwrap()).collect())
}

fn condition(operator: &str, value: &str) -> Json {
    json!({ "conditions": [{ "column": "v", "operator": operator, "value": value }] })
}

fn filter(cells: &[&str], operator: &str, value: &str) -> Result<String, Fault> {
    letters(cells, json!({}), "table.filter", condition(operator, value))
}

fn sort(cells: &[&str], order: &str) -> Result<String, Fault> {
    letters(cells, json!({}), "table.sort", json!({ "column": "v", "order": order }))
}

#[test]
fn each_operator_keeps_its_rows() {
    let numbers = ["9", "10", "10.0", "100", "", "N/A"];
    let texts = [" Paris ", "PARIS", "Parish", "Ｐａｒ", "", "Isparis"];
    for (cells, operator, value, kept) in [
        (numbers, "equals", "10", "bc"),
        (numbers, "not_equals", "10", "adef"),
        (numbers, "greater_than", "10", "d"),
        (numbers, "at_least", "10", "bcd"),
        (numbers, "less_than", "10", "a"),
        (numbers, "at_most", "10", "abc"),
        (numbers, "is_empty", "", "e"),
        (numbers, "is_not_empty", "", "abcdf"),
        (texts, "equals", "paris", "ab"),
        (texts, "contains", "paris", "abcf"),
        (texts, "not_contains", "paris", "de"),
        (texts, "starts_with", "par", "abcd"),
        (texts, "ends_with", "IS", "abf"),
        (texts, "less_than", "m", "f"),
    ] {
        assert_eq!(filter(&cells, operator, value).unwrap(), kept, "{operator} {value}");
    }
}

#[test]
fn a_number_is_the_same_in_any_spelling() {
    let spellings = [
        "1234.5",
        "1,234.50",
        "1.234,5",
        "1 234,5",
        "1'234.5",
        "$1,234.50",
        "1234.5元",
        "１２３４.５",
        "1.2345E3",
    ];
    assert_eq!(filter(&spellings, "equals", "1,234.5").unwrap(), "abcdefghi");
    assert_eq!(
        filter(&["-5", "−5", "(5)", "5-", "-$5", "$-5", "($5)", "5"], "equals", "-5").unwrap(),
        "abcdefg"
    );
    assert_eq!(filter(&["7%", "0.07", "8%"], "equals", "7%").unwrap(), "ab");
}

#[test]
fn ids_and_codes_are_not_rounded_together() {
    let ids = ["110101199003070012", "110101199003070011", "99"];
    assert_eq!(filter(&ids, "equals", "110101199003070011").unwrap(), "b");
    assert_eq!(sort(&ids, "ascending").unwrap(), "cba");
    assert_eq!(filter(&["01", "1", "001"], "equals", "01").unwrap(), "a");
}

#[test]
fn a_date_is_the_same_in_any_spelling() {
    let spellings = [
        "2024-03-25",
        "2024/3/25 9:30",
        "25.03.2024",
        "3/25/24",
        "2024年3月25日",
        "25-Mar-24",
        "March 25th, 2024 1:05 PM",
        "2024-03-25T23:59:59.5+08:00",
        "2024-03-26",
    ];
    assert_eq!(filter(&spellings, "equals", "2024-03-25").unwrap(), "abcdefgh");
    assert_eq!(filter(&spellings, "greater_than", "2024年3月25日").unwrap(), "i");
    assert_eq!(filter(&spellings, "greater_than", "2024-03-25 13:00").unwrap(), "ghi");
    let zoned = ["2024-03-25T05:00Z", "2024-03-25T12:00+0800", "2024-03-25 01:00 -05"];
    assert_eq!(sort(&zoned, "ascending").unwrap(), "bac");
}

#[test]
fn the_rest_of_the_column_decides_an_ambiguous_cell() {
    assert_eq!(filter(&["1.234", "2,5"], "greater_than", "1000").unwrap(), "a");
    assert_eq!(filter(&["1.234", "2.5"], "greater_than", "1000").unwrap(), "");
    assert_eq!(filter(&["01/02/2024", "13/01/2024"], "at_least", "2024-02-01").unwrap(), "a");
    assert_eq!(filter(&["01/02/2024", "01/13/2024"], "at_least", "2024-02-01").unwrap(), "");
    assert_eq!(filter(&["01/02/2024", "13/01/2024"], "less_than", "01/02/2024").unwrap(), "b");
}

#[test]
fn a_doubt_is_an_error_only_where_it_changes_the_result() {
    let (numbers, dates) = (["7", "1.234"], ["01/02/2024", "02/01/2024"]);
    assert_eq!(filter(&numbers, "greater_than", "0").unwrap(), "ab");
    assert_eq!(filter(&dates, "less_than", "2025-01-01").unwrap(), "ab");

    let fault = filter(&numbers, "greater_than", "100").unwrap_err();
    assert!(fault.message.starts_with("\"1.234\" in row 2 of \"v\""), "{fault}");
    assert!(fault.code == "table.ambiguous" && fault.hint.contains("decimal_mark"));
    assert!(sort(&dates, "ascending").unwrap_err().hint.contains("date_order"));
    assert_eq!(
        filter(&["2024-01-15"], "at_most", "01/02/2024").unwrap_err().code,
        "table.ambiguous"
    );

    let comma = json!({ "decimal_mark": "comma" });
    assert_eq!(
        letters(&numbers, comma, "table.filter", condition("greater_than", "100")).unwrap(),
        "b"
    );
    let day_first = json!({ "date_order": "day_first" });
    assert_eq!(letters(&dates, day_first, "table.sort", json!({ "column": "v" })).unwrap(), "ba");
}

#[test]
fn commas_between_cells_mean_a_decimal_point() {
    let env = TestEnv::new().with("a.csv", "row,v\na,1.234\nb,7\n");
    let kept = env.chain(&[
        ("table.read", json!({ "path": "a.csv" })),
        ("table.filter", condition("less_than", "2")),
    ]);
    assert_eq!(kept.unwrap()["table"]["first_rows"], json!([["a", "1.234"]]));
}

#[test]
fn a_comparison_that_cannot_be_made_names_its_cause() {
    let fault = filter(&["5", "about 12"], "greater_than", "3").unwrap_err();
    assert_eq!(fault.message, "\"about 12\" in row 2 of \"v\" is not a number");
    assert_eq!(
        filter(&["Ann", "Bo"], "greater_than", "3").unwrap_err().code,
        "table.not_comparable"
    );
    assert_eq!(filter(&["5", "6"], "greater_than", "five").unwrap_err().code, "table.bad_value");
    assert_eq!(filter(&["2024-03-05"], "at_least", "2024-03").unwrap_err().code, "table.bad_value");
    let bare = json!({ "conditions": [{ "column": "v", "operator": "equals" }] });
    assert_eq!(
        letters(&["5"], json!({}), "table.filter", bare).unwrap_err().code,
        "table.no_value"
    );
}

#[test]
fn sorting_is_stable_and_puts_empty_cells_last() {
    let numbers = ["10", "", "9", "soon", "10.0", "-2.5"];
    assert_eq!(sort(&numbers, "ascending").unwrap(), "fcaedb");
    assert_eq!(sort(&numbers, "descending").unwrap(), "aecfdb");
    assert_eq!(sort(&["item10", " ", "Item9", "apple", "APPLE"], "ascending").unwrap(), "decab");
}

#[test]
fn a_few_numbers_do_not_upset_a_column_of_words() {
    assert_eq!(sort(&["Emma", "1984", "Candide"], "descending").unwrap(), "acb");
    assert_eq!(sort(&["due", "1.5", "N/A", "due", "1.25", "due"], "ascending").unwrap(), "ebadfc");
}

#[test]
fn duplicates_ignore_case_and_space_and_empty_keys_are_all_kept() {
    let cells = ["a@x.org", " A@X.org", "", "", "01", "1"];
    assert_eq!(
        letters(&cells, json!({}), "table.dedupe", json!({ "columns": ["v"] })).unwrap(),
        "acdef"
    );
    let last = json!({ "columns": ["v"], "keep_last": true });
    assert_eq!(letters(&cells, json!({}), "table.dedupe", last).unwrap(), "bcdef");
}

#[test]
fn columns_are_found_as_people_name_them() {
    let env = TestEnv::new().with("a.csv", "Name,Amount（元）,\"City, State\"\nAnn,1,Rome\n");
    let select =
        |columns: Json| env.run("table.select", json!({ "table": "a.csv", "columns": columns }));
    let chosen = |columns| select(columns).unwrap()["table"]["first_rows"][0].take();
    assert_eq!(chosen(json!(["city, state", " NAME ", "name"])), json!(["Rome", "Ann"]));
    assert_eq!(chosen(json!("amount(元), name")), json!(["1", "Ann"]));
    let fault = select(json!(["Nme"])).unwrap_err();
    assert_eq!(fault.code, "table.unknown_column");
    assert_eq!(fault.hint, "Did you mean \"Name\"? It has: Name, Amount（元）, City, State.");
}
