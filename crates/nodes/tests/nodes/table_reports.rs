//! Tables as offices keep them: with notes, statistics, currencies and earlier results among the data.

use rust_xlsxwriter::{Format, Formula, Workbook};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;

use crate::table_samples::{lines, links, saved, through, workbook};
use crate::test_env::TestEnv;

fn sum_and_count() -> (&'static str, Json) {
    let aggregates = json!([{ "function": "sum", "column": "amount" }, { "function": "count" }]);
    ("table.group", json!({ "aggregates": aggregates }))
}

fn totalled(file: impl AsRef<[u8]>) -> Result<String, Fault> {
    Ok(saved(&TestEnv::new().with("a.csv", file), &[sum_and_count()])?.remove(1))
}

fn queried(csv: &str, sql: &str) -> Result<String, Fault> {
    Ok(through(csv, "table.query", json!({ "sql": sql }))?[1..].join(" "))
}

#[test]
fn notes_statistics_and_repeated_headers_are_no_entries() {
    for tail in [
        "Total,175\nChecked by Ada,\n",
        "Total,175\n制表人：王明,审核：李红\n",
        "\nSource: the ledger,\n",
        ",175\n\n* before tax,\n",
        "Total,175\nMax,100\nMin,25\nCount,3\n",
        "who,amount\n",
    ] {
        assert_eq!(
            totalled(format!("who,amount\na,100\nb,50\nc,25\n{tail}")).unwrap(),
            "175,3",
            "{tail}"
        );
    }
    assert_eq!(totalled("who,team,amount\nAda,x,5\nBo,y,9\nMax,x,9\n").unwrap(), "23,3");
    assert_eq!(totalled("who,amount\na,5\nb,9\n\nAnna Lee,\n").unwrap(), "14,3");
    let sorted =
        through("k,n\na,70\nb,20\nTotal,90\nSigned,\n", "table.sort", json!({ "column": "n" }));
    assert_eq!(sorted.unwrap()[1..], ["b,20", "a,70", "Total,90", "Signed,"]);
}

#[test]
fn any_formula_that_sums_up_its_column_makes_a_total() {
    for (formula, result) in [
        ("AVERAGE(C2:C4)", "3"),
        ("MAX(C2:C4)", "6"),
        ("C2+C3+C4", "9"),
        ("ROUND(SUM(C2:C3,C4),2)", "9"),
    ] {
        let book = workbook(|sheet| {
            sheet.write_row(0, 0, ["no", "k", "amount"]).unwrap();
            sheet.write_column(1, 1, ["a", "b", "c", "d"]).unwrap();
            sheet.write_column(1, 2, [1, 2, 6]).unwrap();
            for row in 1..4 {
                let count = Formula::new(format!("SUBTOTAL(3,A$1:A{row})"));
                sheet.write(row, 0, count.set_result(row.to_string())).unwrap();
            }
            sheet.write(4, 2, Formula::new(formula).set_result(result)).unwrap();
        });
        assert_eq!(totalled(book).unwrap(), "9,3", "{formula}");
    }
}

#[test]
fn a_file_without_a_header_keeps_its_first_row() {
    let sum = json!({ "aggregates": [{ "function": "sum", "column": "C" }] });
    let total = |csv| through(csv, "table.group", sum.clone()).unwrap().remove(1);
    assert_eq!(total("2024-03-01,tea,4\n2024-03-02,bread,3\n"), "7");
    assert_eq!(total("a,tea,4.50\nb,bread,3\n"), "7.5");
    assert_eq!(total("shop,2023,2024\na,1,2\n"), "2");
}

#[test]
fn currencies_in_a_column_of_their_own_have_no_sum() {
    let csv = "what,qty,currency,amount\na,1,USD,10\nb,2,EUR,20\nc,3,usd,5\n";
    let fault = totalled(csv).unwrap_err();
    assert!(fault.message.contains("\"10 USD\", and \"20 EUR\""), "{fault}");
    assert_eq!(queried(csv, "SELECT sum(amount) FROM t").unwrap_err().code, "table.mixed_units");
    assert_eq!(queried(csv, "SELECT sum(amount) FROM t WHERE currency = 'EUR'").unwrap(), "20");
    assert_eq!(queried(csv, "SELECT sum(qty) FROM t").unwrap(), "6");
    assert_eq!(
        queried(&csv.replace("amount", "amount_usd"), "SELECT sum(amount_usd) FROM t").unwrap(),
        "35"
    );
    let each =
        json!({ "by": "currency", "aggregates": [{ "function": "sum", "column": "amount" }] });
    assert_eq!(through(csv, "table.group", each).unwrap()[1..], ["USD,15", "EUR,20"]);
}

#[test]
fn a_multiple_of_money_keeps_its_currency_and_a_conversion_does_not() {
    let env = TestEnv::new().with("a.csv", "price,qty,factor\n$10.00,2,1\n€20.00,1,1.5\n");
    let after = |expression: &str| {
        let compute = ("table.compute", json!({ "name": "amount", "expression": expression }));
        saved(&env, &[compute, sum_and_count()])
    };
    assert_eq!(after("price * qty").unwrap_err().code, "table.mixed_units");
    assert_eq!(after("price * factor").unwrap()[1], "40,2");
}

#[test]
fn units_in_formats_are_not_mixed() {
    let book = workbook(|sheet| {
        sheet.write(0, 0, "amount").unwrap();
        for (row, code) in [(1, "0\"万元\""), (2, "0\"元\"")] {
            sheet.write_with_format(row, 0, 5, &Format::new().set_num_format(code)).unwrap();
        }
    });
    assert_eq!(totalled(book).unwrap_err().code, "table.mixed_units");
}

#[test]
fn sql_answers_as_the_other_steps_do_or_stops() {
    let csv = "k,n,q\na,5,1\nb,7,2\nc,about 12,1\n";
    for sql in
        ["SELECT sum(n) FROM t", "SELECT sum(t.n * \"q\") FROM t", "SELECT k FROM t WHERE n > 6"]
    {
        assert_eq!(queried(csv, sql).unwrap_err().code, "table.bad_cell", "{sql}");
    }
    assert_eq!(queried(csv, "SELECT k FROM t WHERE n <> 5").unwrap(), "b c");
    let days = "k,day\na,12/25/23\nb,3/5/24\n";
    assert_eq!(queried(days, "SELECT k FROM t WHERE day >= '2024-01-01'").unwrap(), "b");
    let doubtful = "k,day\na,01/02/2024\nb,02/01/2024\n";
    assert_eq!(
        queried(doubtful, "SELECT k FROM t ORDER BY day").unwrap_err().code,
        "table.ambiguous"
    );
    assert_eq!(queried(doubtful, "SELECT day FROM t WHERE k = 'a'").unwrap(), "01/02/2024");
    let cities = "city\n重庆\n上海\n厦门\n北京\n长沙\n";
    assert_eq!(
        queried(cities, "SELECT city FROM t ORDER BY city").unwrap(),
        "北京 长沙 重庆 上海 厦门"
    );
}

#[test]
fn sql_keeps_offsets_and_does_not_misorder_them() {
    let (sql, late) = ("SELECT at FROM t ORDER BY at", "2024-03-05T23:30:00-05:00");
    let after = |other: &str| queried(&format!("k,at\na,{other}\nb,{late}\n"), sql);
    assert_eq!(after("2024-03-07T01:00:00Z").unwrap(), format!("{late} 2024-03-07T01:00:00Z"));
    assert_eq!(after("2024-03-06T01:00:00Z").unwrap_err().code, "table.not_comparable");
}

#[test]
fn a_formula_sums_the_cells_of_one_currency() {
    let total = |file: Vec<u8>| {
        let cells = json!({ "table": "a.csv", "column": "amount" });
        let text = json!({ "text": { "template": "{{ c.items | sum }}" } });
        let steps = json!([
            { "kind": "node", "id": "c", "node": "table.column", "arguments": cells },
            { "kind": "node", "id": "s", "node": "text.template", "arguments": text },
        ]);
        TestEnv::new().with("a.csv", file).steps(steps, "s")
    };
    assert_eq!(total("k,amount\na,5\nb,7.5\n".into()).unwrap()["text"], "12.5");
    let book = workbook(|sheet| {
        sheet.write(0, 0, "amount").unwrap();
        for (row, code) in [(1, "\"$\"0"), (2, "\"€\"0")] {
            sheet.write_with_format(row, 0, 5, &Format::new().set_num_format(code)).unwrap();
        }
    });
    assert!(total(book).unwrap_err().message.contains("\"$5\", and \"€5\""));
}

#[test]
fn one_date_in_two_spellings_is_one_group() {
    let csv = "day,n\n2024-03-05,1\n2024/3/5,1\n2024-03-06,1\n";
    let each = json!({ "by": "day", "aggregates": [{ "function": "count" }] });
    assert_eq!(through(csv, "table.group", each).unwrap()[1..], ["2024-03-05,2", "2024-03-06,1"]);
    assert_eq!(through(csv, "table.dedupe", json!({})).unwrap().len(), 3);
}

#[test]
fn a_decimal_comma_outlasts_a_filter_and_a_list() {
    let env = TestEnv::new().with("a.csv", "k,amount\na,1.234\nb,\"2,50\"\n");
    let only_a = json!({ "conditions": [{ "column": "k", "operator": "equals", "value": "a" }] });
    assert_eq!(saved(&env, &[("table.filter", only_a), sum_and_count()]).unwrap()[1], "1234,1");

    let env = TestEnv::new().with("a.csv", "k;amount\na;1.234\nb;2.500\n");
    let sum = |mark: Option<&str>| {
        env.chain(&[
            ("table.read", json!({ "path": "a.csv", "decimal_mark": mark })),
            ("table.column", json!({ "column": "amount" })),
            ("list.summarize", json!({})),
        ])
    };
    assert_eq!(sum(Some("comma")).unwrap()["sum"], 3734);
    assert_eq!(sum(None).unwrap_err().code, "table.ambiguous");
}

#[test]
fn a_merged_amount_of_a_web_page_counts_once_and_its_footer_not_at_all() {
    let html = "<table><tr><th>k<th>amount<tr><td>a<td rowspan=2>30<tr><td>b<tr><td>c<td>5\
        <tfoot><tr><td>Due<td>35</table>";
    let found = TestEnv::new().chain(&[("html.table", json!({ "html": html })), sum_and_count()]);
    assert_eq!(found.unwrap()["table"]["first_rows"], json!([[35, 3]]));
}

#[test]
fn hidden_rows_and_sheets_are_noted() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["k", "n"]).unwrap().write_column(1, 0, ["a", "b"]).unwrap();
    sheet.set_row_hidden(1).unwrap();
    book.add_worksheet().set_name("Rates").unwrap().set_hidden(true);
    let env = TestEnv::new().with("a.xlsx", book.save_to_buffer().unwrap());
    let expected = [
        "Also read the rows of \"Sheet1\" that are hidden or filtered out: 1.",
        "Skipped the hidden sheets of \"a.xlsx\": Rates.",
    ];
    assert_eq!(env.notes_of(&[("table.read", json!({ "path": "a.xlsx" }))]), expected);
}

#[test]
fn a_month_that_lacks_a_column_is_stacked_and_a_sheet_of_totals_is_not() {
    let mut book = Workbook::new();
    for (name, width, amount) in [("汇总", 4, 30), ("Jan", 4, 10), ("Feb", 3, 20)] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, ["shop", "amount", "city", "note"].into_iter().take(width)).unwrap();
        sheet.write(1, 0, "east").unwrap().write(1, 1, amount).unwrap();
    }
    let env = TestEnv::new().with("a.csv", book.save_to_buffer().unwrap());
    assert_eq!(saved(&env, &[]).unwrap()[1..], ["east,10,,", "east,20,,"]);
}

#[test]
fn merging_a_folder_again_does_not_double_its_rows() {
    for target in ["in/all.csv", "in/all.xlsx"] {
        let env =
            TestEnv::new().with("in/1.csv", "k,n\na,1.50\n").with("in/2.csv", "k,n\nb,2\nc,4\n");
        let merge = |env: &TestEnv| {
            let stack = ("table.stack", json!({ "tables": "in" }));
            env.chain(&[stack, ("table.save", json!({ "path": target }))])?;
            Ok::<_, Fault>(
                env.run("table.read", json!({ "path": target }))?["table"]["row_count"].take(),
            )
        };
        assert_eq!(merge(&env).unwrap(), 3);
        let env = env.with("in/3.csv", "k,n\nd,9\n");
        assert_eq!(merge(&env).unwrap(), 4);
        let env = env.with("in/3.csv", "k,n\nd,8\n");
        assert_eq!(merge(&env).unwrap_err().code, "table.stacked_twice");
    }
}

#[test]
fn a_table_with_anything_of_its_own_is_stacked() {
    for [one, two, both] in
        [["k\na\n", "k\nb\n", "k\na\nb\n"], ["k,n\na,1\n", "k,n\nb,2\n", "k,n,m\na,1,x\nb,2,y\n"]]
    {
        let env = TestEnv::new().with("in/1.csv", one).with("in/2.csv", two).with("in/3.csv", both);
        let stacked = env.run("table.stack", json!({ "tables": "in" })).unwrap();
        assert_eq!(stacked["table"]["row_count"], 4, "{both}");
    }
}

#[test]
fn a_link_lasts_through_a_list_of_rows() {
    let book = workbook(|sheet| {
        sheet.write_row(0, 0, ["a", "b"]).unwrap();
        sheet.write_url_with_text(1, 0, "https://example.com/1", "one").unwrap();
        let link = Formula::new(r#"HYPERLINK("https://example.com/2","two")"#);
        sheet.write(1, 1, link.set_result("two")).unwrap();
    });
    let env = TestEnv::new().with("a.xlsx", book);
    let steps = [
        ("table.rows", json!({ "table": "a.xlsx" })),
        ("table.from_rows", json!({})),
        ("table.save", json!({ "path": "b.xlsx" })),
    ];
    env.chain(&steps).unwrap();
    let links = links(&env, "b.xlsx");
    assert!(links.contains("example.com/1") && links.contains("example.com/2"), "{links}");
}

#[test]
fn all_of_a_table_goes_into_json_and_text() {
    let rows: String = (1..=12).map(|number| format!("r{number},{number}\n")).collect();
    let env = TestEnv::new().with("a.csv", format!("k,n\n{rows}Total,78\n"));
    let after = |node: &str, arguments: Json| {
        let read = json!({ "kind": "node", "id": "t", "node": "table.read", "arguments": { "path": "a.csv" } });
        env.steps(
            json!([read, { "kind": "node", "id": "s", "node": node, "arguments": arguments }]),
            "s",
        )
        .unwrap()
    };
    // A plain link to a table is refused before the run, but a formula may give one.
    let table = json!({ "expression": "[t.table] | first" });
    after("json.save", json!({ "data": table, "path": "a.jsonl" }));
    assert_eq!(lines(&env, "a.jsonl")[11], r#"{"k":"r12","n":"12"}"#);
    let sum = after("json.query", json!({ "data": table, "query": "map(.n | tonumber) | add" }));
    assert_eq!(sum["value"], 78);
    after("file.write", json!({ "text": { "template": "{{ t.table }}" }, "path": "a.txt" }));
    assert_eq!(lines(&env, "a.txt")[12], "r12\t12");
}
