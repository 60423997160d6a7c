//! What a workbook's cells look like, and workbooks of several sheets.

use jiff::civil::date;
use rust_xlsxwriter::{Format, Workbook};
use serde_json::{Value as Json, json};

use crate::table_samples::{lines, saved, workbook};
use crate::test_env::TestEnv;

fn shown(code: &str) -> Format {
    Format::new().set_num_format(code)
}

fn staff() -> TestEnv {
    let book = workbook(|sheet| {
        sheet.write_row(0, 0, ["name", "raise", "salary", "bonus", "id", "start"]).unwrap();
        sheet.write(1, 0, "Alder").unwrap();
        let cells =
            [(0.035, "0.0%"), (4250.5, "\"$\"#,##0.00"), (1000.0 / 3.0, "0.00"), (42.0, "00000")];
        for (column, (number, code)) in (1..).zip(cells) {
            sheet.write_with_format(1, column, number, &shown(code)).unwrap();
        }
        sheet.write_datetime_with_format(1, 5, date(2024, 3, 5), &shown("d mmmm yyyy")).unwrap();
    });
    TestEnv::new().with("a.csv", book)
}

/// The text that `node` makes after `steps`, with the rows in `rows.items`.
fn text_after(steps: &[(&str, Json)], node: &str, arguments: Json) -> Json {
    let step = |id: &str, node: &str, arguments: &Json| json!({ "kind": "node", "id": id, "node": node, "arguments": arguments });
    let mut all = vec![step("read", "table.read", &json!({ "path": "a.csv" }))];
    all.extend(steps.iter().enumerate().map(|(place, it)| step(&format!("s{place}"), it.0, &it.1)));
    all.extend([step("rows", "table.rows", &json!({})), step("last", node, &arguments)]);
    staff().steps(all.into(), "last").unwrap()["text"].take()
}

#[test]
fn text_made_from_a_cell_reads_as_in_excel() {
    let letter = json!({ "text": "{raise} to {salary}, bonus {bonus}, from {start}", "data": { "expression": "rows.items[0]" } });
    let expected = "3.5% to $4,250.50, bonus 333.33, from 5 March 2024";
    assert_eq!(text_after(&[], "text.fill", letter.clone()), expected);
    let steps = [
        ("table.sort", json!({ "column": "name" })),
        ("table.join", json!({ "other": "a.csv", "on": "name", "bring": ["id"] })),
        ("table.compute", json!({ "name": "x", "value": "1", "before": "name" })),
        ("table.query", json!({ "sql": "SELECT * FROM t" })),
        ("table.drop", json!({ "columns": ["name"] })),
    ];
    assert_eq!(text_after(&steps, "text.fill", letter), expected);
    let sum =
        [("table.group", json!({ "aggregates": [{ "function": "sum", "column": "salary" }] }))];
    let picked =
        json!({ "text": "{pay}", "data": { "expression": "{'pay': rows.items[0]['salary']}" } });
    assert_eq!(text_after(&sum, "text.fill", picked), "$4,250.50");
}

#[test]
fn a_template_shows_the_format_and_calculates_with_the_value() {
    let template = "{% for r in rows.items %}{{ r.salary }} {{ r['id'] }} {{ r.salary * 2 }} \
        {{ r.start if r.raise > 0.03 else 0 }} {{ r.start + 1 }}{% endfor %}";
    let text = text_after(&[], "text.trim", json!({ "text": { "template": template } }));
    assert_eq!(text, "$4,250.50 00042 8501 5 March 2024 2024-03-06");
}

#[test]
fn a_csv_gets_whole_values_and_the_zeros_of_a_code() {
    assert_eq!(
        saved(&staff(), &[]).unwrap()[1],
        "Alder,0.035,4250.5,333.333333333333,00042,2024-03-05"
    );
}

#[test]
fn durations_add_up() {
    let book = workbook(|sheet| {
        sheet.write_row(0, 0, ["who", "worked"]).unwrap();
        for (row, (who, hours)) in (1..).zip([("Alder", 37.5), ("Birch", 8.25), ("Alder", 40.0)]) {
            sheet.write(row, 0, who).unwrap();
            sheet.write_with_format(row, 1, hours / 24.0, &shown("[h]:mm")).unwrap();
        }
    });
    let sum = json!({ "by": "who", "aggregates": [{ "function": "sum", "column": "worked" }] });
    let summed = saved(&TestEnv::new().with("a.csv", book), &[("table.group", sum)]).unwrap();
    assert_eq!(summed, ["who,worked", "Alder,77:30:00", "Birch,08:15:00"]);
}

#[test]
fn a_header_of_two_rows_names_each_column_once() {
    let expected = ["shop,Q1 units,Q1 sales,Q2 units,Q2 sales", "east,1,10,2,20"];
    let book = workbook(|sheet| {
        sheet.merge_range(0, 0, 0, 4, "Report", &Format::new()).unwrap();
        sheet.merge_range(1, 0, 2, 0, "shop", &Format::new()).unwrap();
        sheet.merge_range(1, 1, 1, 2, "Q1", &Format::new()).unwrap();
        sheet.merge_range(1, 3, 1, 4, "Q2", &Format::new()).unwrap();
        sheet.write_row(2, 1, ["units", "sales", "units", "sales"]).unwrap();
        sheet.write(3, 0, "east").unwrap().write_row(3, 1, [1, 10, 2, 20]).unwrap();
    });
    for file in [
        &book[..],
        b"shop,Q1,,Q2,\n,units,sales,units,sales\neast,1,10,2,20\n",
        b",Q1,,Q2,\nshop,units,sales,units,sales\neast,1,10,2,20\n",
    ] {
        assert_eq!(saved(&TestEnv::new().with("a.csv", file), &[]).unwrap(), expected);
    }
    let notes = TestEnv::new()
        .with("a.xlsx", book)
        .notes_of(&[("table.read", json!({ "path": "a.xlsx" }))]);
    assert_eq!(notes, ["Took rows 2 to 3 of \"a.xlsx\" together as the header."]);
    let plain = TestEnv::new().with("a.csv", "name,,phone\nAnn,Lee,\nBo,Li,555\n");
    assert_eq!(saved(&plain, &[]).unwrap().len(), 3);
}

fn months() -> TestEnv {
    let mut book = Workbook::new();
    for (name, column, amount) in
        [("Jan", "month", 10), ("Feb", "month", 20), ("Goals", "goal", 99)]
    {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, [column, "amount"]).unwrap();
        sheet.write(1, 0, name).unwrap().write(1, 1, amount).unwrap();
    }
    TestEnv::new().with("in/a.xlsx", book.save_to_buffer().unwrap())
}

#[test]
fn stacking_and_converting_take_every_sheet_with_the_same_columns() {
    let (env, save) = (months(), || ("table.save", json!({ "path": "out.csv" })));
    env.chain(&[("table.stack", json!({ "tables": "in", "source_column": "from" })), save()])
        .unwrap();
    assert_eq!(lines(&env, "out.csv")[1..], ["Jan,10,a.xlsx (Jan)", "Feb,20,a.xlsx (Feb)"]);

    let notes = env.notes_of(&[("table.standardize", json!({ "table": "in/a.xlsx" })), save()]);
    assert_eq!(lines(&env, "out.csv")[1..], ["Jan,10", "Feb,20"]);
    assert!(notes[0].starts_with("Read sheet \"Jan\" of the 3"), "{notes:?}");
    assert!(notes[1].ends_with("Feb.") && notes[2].ends_with("Goals."), "{notes:?}");

    env.chain(&[("table.read", json!({ "path": "in/a.xlsx", "sheet": "Jan" })), save()]).unwrap();
    assert_eq!(lines(&env, "out.csv")[1..], ["Jan,10"]);
}

#[test]
fn letters_are_the_columns_of_the_file() {
    let book = workbook(|sheet| {
        sheet.write_row(0, 1, ["x", "y", "z"]).unwrap().write_row(1, 1, [1, 2, 3]).unwrap();
    });
    let env = TestEnv::new().with("a.csv", book);
    let select = |columns: Json| saved(&env, &[("table.select", json!({ "columns": columns }))]);
    assert_eq!(select(json!(["D", "B:C"])).unwrap()[0], "z,x,y");
    assert_eq!(select(json!(["A"])).unwrap_err().code, "table.unknown_column");
    let steps = [
        ("table.drop", json!({ "columns": ["B"] })),
        ("table.compute", json!({ "name": "n", "expression": "C * D", "after": "C" })),
    ];
    assert_eq!(saved(&env, &steps).unwrap(), ["y,n,z", "2,6,3"]);
}

#[test]
fn keys_match_across_kinds_of_file() {
    let book = workbook(|sheet| {
        sheet.write_row(0, 0, ["who", "day", "sum", "found"]).unwrap();
        sheet.write(1, 0, "ANN ").unwrap().write(1, 2, 12.5).unwrap().write(1, 3, "yes").unwrap();
        sheet.write_datetime_with_format(1, 1, date(2024, 3, 25), &shown("d/m/yy")).unwrap();
    });
    let env =
        TestEnv::new().with("a.csv", "who,day,sum\nＡnn,25/03/2024,12.50\n").with("b.xlsx", book);
    let join = ("table.join", json!({ "other": "b.xlsx", "on": ["who", "day", "sum"] }));
    assert_eq!(saved(&env, &[join]).unwrap()[1], "Ａnn,25/03/2024,12.50,yes");
}

#[test]
fn dates_stay_dates_through_sql() {
    let env = TestEnv::new().with("a.csv", "k,day\na,25/03/2024\nb,\n");
    let query = ("table.query", json!({ "sql": "SELECT max(day) AS last FROM t" }));
    saved(&env, &[query, ("table.save", json!({ "path": "b.xlsx" }))]).unwrap();
    let mut book: calamine::Xlsx<_> = calamine::open_workbook(env.path("b.xlsx")).unwrap();
    let sheet = calamine::Reader::worksheet_range_at(&mut book, 0).unwrap().unwrap();
    assert!(matches!(sheet[1][0], calamine::Data::DateTime(_)), "{sheet:?}");
}

#[test]
fn hours_past_a_day_and_chinese_weekdays_are_read() {
    let book = workbook(|sheet| {
        sheet.write_row(0, 0, ["worked", "day"]).unwrap();
        sheet.write_with_format(1, 0, 1.25, &shown("h:mm")).unwrap();
        let weekday = shown("m\"月\"d\"日\" aaaa");
        sheet.write_datetime_with_format(1, 1, date(2024, 3, 5), &weekday).unwrap();
    });
    let as_text = ("table.format", json!({ "column": "day", "kind": "text" }));
    let lines = saved(&TestEnv::new().with("a.csv", book), &[as_text]).unwrap();
    assert_eq!(lines[1], "30:00:00,3月5日 星期二");
}

#[test]
fn chinese_numerals_and_times_read_as_in_excel() {
    let capitals = "[DBNum2][$-804]General";
    // 45366 is Friday, 15 March 2024.
    for (number, code, expected) in [
        (1234.5, capitals, "壹仟贰佰叁拾肆.伍"),
        (100_020_010.0, capitals, "壹亿零贰万零壹拾"),
        (45366.0, "[DBNum1][$-804]yyyy\"年\"m\"月\"d\"日\";@", "二〇二四年三月十五日"),
        (45366.0, "[$-804]aaaa;@", "星期五"),
        (45366.625, "m\"月\"d\"日\"上午/下午h\"时\"", "3月15日下午3时"),
    ] {
        let book = workbook(|sheet| {
            sheet.write(0, 0, "a").unwrap().write_with_format(1, 0, number, &shown(code)).unwrap();
        });
        let as_text = ("table.format", json!({ "column": "a", "kind": "text" }));
        assert_eq!(saved(&TestEnv::new().with("a.csv", book), &[as_text]).unwrap()[1], expected);
    }
}
