//! Sums that agree with what a spreadsheet shows.

use rust_xlsxwriter::{Format, Formula};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::table_samples::{saved, through, workbook};
use crate::test_env::TestEnv;

const SALES: &str = "region,amount\nNorth,100\nSouth,50\nTotal,150\n";
const GROUPED: &str = "region,shop,amount\nNorth,a,10\nNorth,b,25\nNorth total,,35\n\
    South,c,7\nSouth total,,7\nGrand total,,42\n";

fn sum_of_amount() -> Json {
    json!({ "aggregates": [{ "function": "sum", "column": "amount" }] })
}

fn sum(file: impl AsRef<[u8]>) -> Result<String, Fault> {
    let lines = saved(&TestEnv::new().with("a.csv", file), &[("table.group", sum_of_amount())])?;
    Ok(lines[1].clone())
}

#[test]
fn total_rows_are_not_counted_again() {
    for (csv, expected) in [
        (SALES, "150"),
        (GROUPED, "42"),
        ("地区,amount\n华北,100\n华南,50\n合  计：,150\n", "150"),
        ("region,amount\nTotal,150\nNorth,100\nSouth,50\n", "150"),
        ("region,amount\nNorth,100\nSouth,50\n,150\n", "150"),
        ("region;amount\nNord;1.000,25\nSüd;50,50\nYhteensä;1.050,75\n", "1050.75"),
        ("day,shop,note,amount\n2024-03-01,a,x,12\n2024-03-02,b,y,13\nEverything,,,25\n", "25"),
        ("k,amount,share\na,33.3,1%\nb,33.3,2%\nc,33.3,3%\nTotal,100,50%\n", "99.9"),
        ("k,amount\na,10\nb,20\nTotal,30\nAverage,15\n", "30"),
        ("k,amount\na,100\nb,50\nAll,150\n", "150"),
        ("k,amount\nCompany total,321\na,1\nb,20\nc,300\n", "321"),
        ("k,amount\nTotal,28\nNorth total,21\na,1\nb,20\nSouth total,7\nc,7\n", "28"),
        ("地区,amount\n全国,3210.5\n北京,10.5\n上海,200\n广东,3000\n", "3210.5"),
        ("k,amount\na,8:30\nb,1:45\nTotal,10:15\n", "10:15:00"),
    ] {
        assert_eq!(sum(csv).unwrap(), expected, "{csv}");
    }
}

#[test]
fn a_name_or_a_coincidence_makes_no_total() {
    for (csv, expected) in [
        ("supplier,amount\nShell,100\nTotal,70\nEsso,50\n", "220"),
        ("supplier,amount\nShell,100\nEsso,50\nTotal,20\n", "170"),
        ("id,item,amount\n1,soap,4\n2,brush,9\n3,Total Care paste,6\n", "19"),
        ("id,amount,note\n1,5,x\n2,5,y\n3,10,\n", "20"),
        ("k,amount\na,300\nb,200\nc,100\n", "600"),
        ("id,shop,amount\n1,a,100\n2,b,200\n3,c,300\n", "600"),
        (
            "day,what,amount\n2024-03-01,bill,100.25\n2024-03-02,bill,50.10\n2024-03-09,paid,150.35\n",
            "300.7",
        ),
    ] {
        assert_eq!(sum(csv).unwrap(), expected, "{csv}");
    }
}

#[test]
fn a_row_that_may_be_a_total_stops_a_sum_until_the_user_says() {
    for csv in
        ["k,amount\na,100\nb,200\nc,300\nd,600\n", "k,amount\na,100\nb,200\nc,300\nTotal,550\n"]
    {
        let fault = sum(csv).unwrap_err();
        assert!(
            fault.code == "table.unsure_total" && fault.message.starts_with("row 4"),
            "{fault}"
        );
    }
    let env = TestEnv::new().with("a.csv", "k,amount\na,100\nb,200\nc,300\nd,600\n");
    for (totals, expected) in [("last", 600), ("none", 1200)] {
        let read = ("table.read", json!({ "path": "a.csv", "totals": totals }));
        let outputs = env.chain(&[read, ("table.group", sum_of_amount())]).unwrap();
        assert_eq!(outputs["table"]["first_rows"], json!([[expected]]));
    }
}

#[test]
fn a_row_that_only_may_be_a_total_is_never_dropped() {
    let lines = through("qty,note\n1,x\n1,x\n2,\n", "table.dedupe", json!({})).unwrap();
    assert_eq!(lines[1..], ["1,x", "2,"]);
    let fault = sum("k,amount\nAll regions,321\na,1\nb,20\nc,300\n").unwrap_err();
    assert_eq!(fault.code, "table.unsure_total");
}

#[test]
fn sql_compares_no_words_with_a_number() {
    let query = |sql| through(SALES, "table.query", json!({ "sql": sql }));
    for sql in ["SELECT * FROM t WHERE region > 5", "SELECT * FROM t WHERE 5 <= region"] {
        assert!(query(sql).unwrap_err().message.contains("\"North\""), "{sql}");
    }
    let fitting = "SELECT count(*) FROM t WHERE length(region) > 4 AND region > 'O'";
    assert_eq!(query(fitting).unwrap()[1], "1");
}

#[test]
fn a_formula_tells_a_total_whatever_its_label() {
    let book = workbook(|sheet| {
        sheet.write_row(0, 0, ["k", "amount", "running"]).unwrap();
        sheet.write_column(1, 0, ["a", "b", "c", "d"]).unwrap();
        sheet.write_column(1, 1, [1, 2]).unwrap().write(4, 1, 4).unwrap();
        sheet.write(2, 2, Formula::new("SUM(B$2:B3)").set_result("3")).unwrap();
        sheet.write(3, 1, Formula::new("SUBTOTAL(9,B2:B3)").set_result("3")).unwrap();
    });
    assert_eq!(sum(book).unwrap(), "7");
}

#[test]
fn a_total_stays_while_it_is_true() {
    let after = |csv, node, arguments| through(csv, node, arguments).unwrap()[1..].join(" ");
    let test = |operator: &str, column: &str, value: &str| json!({ "conditions": [{ "column": column, "operator": operator, "value": value }] });
    assert_eq!(after(SALES, "table.dedupe", json!({})), "North,100 South,50 Total,150");
    let by_amount = || json!({ "column": "amount" });
    assert_eq!(after(SALES, "table.sort", by_amount()), "South,50 North,100 Total,150");
    assert_eq!(
        after(GROUPED, "table.sort", by_amount()),
        "South,c,7 North,a,10 North,b,25 Grand total,,42"
    );
    assert_eq!(after(SALES, "table.filter", test("greater_than", "amount", "60")), "North,100");
    assert_eq!(after(SALES, "table.filter", test("greater_than", "amount", "120")), "");
    assert_eq!(after(SALES, "table.filter", test("equals", "region", "total")), "Total,150");
    assert_eq!(after(SALES, "table.top", json!({ "count": 1, "from_end": true })), "South,50");
    assert_eq!(after(SALES, "table.query", json!({ "sql": "SELECT sum(amount) FROM t" })), "150");
    let squared = json!({ "name": "x", "expression": "amount * amount" });
    assert_eq!(after(SALES, "table.compute", squared), "North,100,10000 South,50,2500 Total,150,");
}

#[test]
fn a_step_says_that_it_left_a_total_out() {
    let env = TestEnv::new().with("a.csv", SALES);
    let notes = env.notes_of(&[("table.rows", json!({ "table": "a.csv" }))]);
    assert_eq!(notes, ["Left out the total row (Total)."]);
}

#[test]
fn different_currencies_have_no_sum() {
    let csv = "what,amount\nhotel,$10.00\ntrain,€20.00\nhotel,$5\n";
    let fault = sum(csv).unwrap_err();
    assert_eq!(fault.code, "table.mixed_units");
    assert!(fault.message.contains("$10.00") && fault.message.contains("€20.00"), "{fault}");
    let each = json!({ "by": "what", "aggregates": [{ "function": "sum", "column": "amount" }] });
    assert_eq!(through(csv, "table.group", each).unwrap()[1..], ["hotel,15", "train,20"]);
    let query = through(csv, "table.query", json!({ "sql": "SELECT SUM(amount) FROM t" }));
    assert_eq!(query.unwrap_err().code, "table.mixed_units");
    assert_eq!(sum("what,amount\na,¥3\nb,4元\nc,￥6\nd,1\n").unwrap(), "14");
    assert_eq!(sum("what,amount\na,8:30\nb,7.5\n").unwrap_err().code, "table.mixed_units");

    let formatted = |codes: [&str; 2]| {
        workbook(|sheet| {
            sheet
                .write_row(0, 0, ["what", "amount"])
                .unwrap()
                .write_column(1, 0, ["a", "b"])
                .unwrap();
            for (row, code) in (1..).zip(codes) {
                sheet.write_with_format(row, 1, 10, &Format::new().set_num_format(code)).unwrap();
            }
        })
    };
    let mixed = sum(formatted(["\"$\"#,##0.00", "#,##0.00 [$€-407]"])).unwrap_err();
    assert!(mixed.message.contains("$10.00") && mixed.message.contains("10.00 €"), "{mixed}");
    assert_eq!(sum(formatted(["[$$-409]0", "[$-407]0.00_€"])).unwrap(), "20");
}

#[test]
fn a_merged_amount_counts_once() {
    let book = workbook(|sheet| {
        sheet
            .write_row(0, 0, ["item", "amount"])
            .unwrap()
            .write_column(1, 0, ["a", "b", "c"])
            .unwrap();
        sheet.merge_range(1, 1, 2, 1, "", &Format::new()).unwrap();
        sheet.write(1, 1, 30).unwrap().write(3, 1, 5).unwrap();
    });
    assert_eq!(sum(&book).unwrap(), "35");
    let column = ("table.column", json!({ "table": "a.xlsx", "column": "amount" }));
    let env = TestEnv::new().with("a.xlsx", book);
    assert_eq!(env.chain(&[column, ("list.summarize", json!({}))]).unwrap()["sum"], 35);
}

#[test]
fn an_error_cell_is_not_passed_over() {
    let csv = "k,amount\na,5\nb,#DIV/0!\nc,N/A\n";
    assert!(sum(csv).unwrap_err().message.starts_with("\"#DIV/0!\" in row 2"));
    let positive = json!({ "table": "a.csv", "conditions": [{ "column": "amount", "operator": "greater_than", "value": "0" }] });
    let notes = TestEnv::new().with("a.csv", csv).notes_of(&[("table.filter", positive)]);
    assert!(notes[0].contains("\"#DIV/0!\" in row 2"), "{notes:?}");
    let doubled = through(csv, "table.compute", json!({ "name": "x", "expression": "amount * 2" }));
    assert_eq!(doubled.unwrap()[1..], ["a,5,10", "b,#DIV/0!,#DIV/0!", "c,N/A,"]);
}

#[test]
fn medians_and_distinct_counts() {
    let aggregates = json!([{ "function": "median", "column": "v" }, { "function": "count_distinct", "column": "k" }]);
    let lines =
        through("k,v\na,9\nA ,1\nb,2\n,4\n", "table.group", json!({ "aggregates": aggregates }));
    assert_eq!(lines.unwrap()[1], "3,2");
}
