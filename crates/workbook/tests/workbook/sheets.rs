use std::io::Cursor;

use rust_xlsxwriter::{Chart, ChartType, Format, Table, TableColumn};
use tenon_workbook::{Workbook, legal_sheet_name};

use crate::files::*;

fn report() -> Vec<u8> {
    let sheets: [(&str, &[&str]); 2] = [
        ("Report", &["", "a|=Payroll!B1*2", "=SUM(Table1[n])|=Report!B2+1"]),
        ("Payroll", &["secret|21"]),
    ];
    workbook_with(&sheets, |sheet| {
        let columns = ["item", "n"].map(|name| TableColumn::new().set_header(name));
        sheet.add_table(0, 0, 1, 1, &Table::new().set_columns(&columns)).unwrap();
        sheet.write_with_format(3, 0, 0.5, &Format::new().set_num_format("0.000%")).unwrap();
        let mut chart = Chart::new(ChartType::Bar);
        chart.add_series().set_values("Report!$B$2:$B$2");
        chart.add_series().set_values("Payroll!$B$1:$B$1");
        sheet.insert_chart(5, 0, &chart).unwrap();
    })
}

const SHOWN: [&str; 4] = ["item|n", "a|42", "42|43", "0.5"];

#[test]
fn a_copy_has_its_own_table_and_chart() {
    let after = edit(&report(), |book| book.copy_sheet(0, "May").map(drop));
    assert_eq!(values(&after, "May"), SHOWN);
    assert_eq!(
        [formula(&after, "May", "A3"), formula(&after, "May", "B3")],
        ["SUM(Table1_2[n])", "'May'!B2+1"]
    );
    assert_has(&after, "xl/charts/chart2.xml", "'May'!$B$2");
    assert_has(&after, "xl/tables/table2.xml", "id=\"2\" name=\"Table1_2\"");
}

#[test]
fn an_extracted_sheet_holds_nothing_of_the_others() {
    let mut out = Cursor::new(Vec::new());
    Workbook::open(report()).unwrap().extract(0).unwrap().save(&mut out).unwrap();
    let after = out.into_inner();
    assert_eq!(values(&after, "Report"), SHOWN);
    assert_eq!(formula(&after, "Report", "A3"), "SUM(Table1[n])");
    for (part, xml) in parts(&after) {
        assert!(!xml.contains("secret") && !xml.contains("Payroll"), "{part}");
    }
}

#[test]
fn an_imported_sheet_brings_its_texts_and_formats() {
    let source = Workbook::open(report()).unwrap();
    let after = edit(&workbook(&[("Report", &["other"])]), |book| {
        book.import_sheet(&source, 0, "Report").map(drop)
    });
    assert_eq!(values(&after, "Report"), ["other"]);
    assert_eq!(values(&after, "Report (2)"), SHOWN);
    assert_has(&after, "xl/styles.xml", "0.000%");
}

#[test]
fn names_are_made_legal() {
    assert_eq!(legal_sheet_name("a/b", &["A_B".into()]), "a_b (2)");
    assert_eq!(legal_sheet_name(&"长".repeat(40), &[]).chars().count(), 31);
}
