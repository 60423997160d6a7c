use rust_xlsxwriter::{
    Chart, ChartType, ConditionalFormatFormula, DataValidation, Format, Table, TableColumn,
    TableFunction,
};
use tenon_workbook::Position;

use crate::files::*;

fn append(bytes: &[u8], header: u32, width: u32, rows: &[&str]) -> Vec<u8> {
    edit(bytes, |book| {
        let mut block = block(book, header, width);
        let start = block.end();
        book.sum_by_formula(&block)?;
        book.add_rows(&mut block, rows.len())?;
        let cells = (start..).zip(rows).flat_map(|(row, line)| {
            (0..)
                .zip(line.split('|'))
                .map(move |(column, it)| (Position::new(row, column), content(it)))
        });
        book.put(0, &cells.collect::<Vec<_>>())
    })
}

#[test]
fn rows_go_above_the_total_and_ranges_grow() {
    let rows = [
        "Ledger",
        "item|qty|double|running",
        "a|1|=B3*2|=SUM($B$3:B3)",
        "b|2|=B4*2|=SUM($B$3:B4)",
        "Total|=SUM(B3:B4)",
        "",
        "Checked by|Ana",
    ];
    let before = workbook_with(&[("L", &rows), ("S", &["=SUM(L!C3:C4)|=L!B5"])], |sheet| {
        let mut chart = Chart::new(ChartType::Bar);
        chart.add_series().set_values("L!$B$3:$B$4");
        sheet.insert_chart(9, 0, &chart).unwrap();
        let rule =
            ConditionalFormatFormula::new().set_rule("=$B3>1").set_format(Format::new().set_bold());
        sheet.add_conditional_format(2, 0, 3, 3, &rule).unwrap();
        let list = DataValidation::new().allow_list_strings(&["a", "b"]).unwrap();
        sheet.add_data_validation(2, 0, 3, 0, &list).unwrap();
    });
    let after = append(&before, 1, 4, &["c|3", "d|4"]);
    assert_eq!(
        values(&after, "L")[3..],
        ["b|2|4|3", "c|3|6|6", "d|4|8|10", "Total|10", "", "Checked by|Ana"]
    );
    assert_eq!(values(&after, "S"), ["20|10"]);
    assert_eq!(formula(&after, "L", "D4"), "SUM($B$3:B4)");
    assert_has(&after, "xl/charts/chart1.xml", "L!$B$3:$B$6");
    assert_has(&after, "xl/drawings/drawing1.xml", "<xdr:row>11</xdr:row>");
    assert_has(&after, FIRST, "sqref=\"A3:D6\"");
    assert_has(&after, FIRST, "sqref=\"A3:A6\"");
}

#[test]
fn an_excel_table_grows_above_its_totals() {
    let before = workbook_with(&[("S", &["", "a|1", "b|2"])], |sheet| {
        let columns = [
            TableColumn::new().set_header("item").set_total_label("Sum of all"),
            TableColumn::new().set_header("qty").set_total_function(TableFunction::Sum),
            TableColumn::new().set_header("double").set_formula("=Table1[@[qty]]*2"),
        ];
        sheet
            .add_table(0, 0, 3, 2, &Table::new().set_columns(&columns).set_total_row(true))
            .unwrap();
    });
    let after = append(&before, 0, 3, &["c|4"]);
    assert_eq!(values(&after, "S")[2..], ["b|2|4", "c|4|8", "Sum of all|7"]);
    assert_has(&after, "xl/tables/table1.xml", "ref=\"A1:C5\"");
    assert_has(&after, "xl/tables/table1.xml", "<autoFilter ref=\"A1:C4\"");
}

#[test]
fn prepared_rows_are_used_before_any_is_inserted() {
    let rows = ["item|qty|double", "a|1|=B2*2", "||=B3*2", "||=B4*2", "Total|=SUM(B2:B4)"];
    let after = append(&workbook(&[("S", &rows)]), 0, 3, &["b|2"]);
    assert_eq!(values(&after, "S")[1..], ["a|1|2", "b|2|4", "||0", "Total|3"]);
}

#[test]
fn a_typed_total_follows_the_data() {
    let after = append(&workbook(&[("S", &["item|qty", "a|1", "b|2", "Total|3"])]), 0, 2, &["c|4"]);
    assert_eq!(values(&after, "S")[3..], ["c|4", "Total|7"]);
}

#[test]
fn a_given_value_replaces_a_formula_only_if_they_differ() {
    let before = workbook(&[("S", &["qty|double", "1|=A2*2"])]);
    let after = append(&before, 0, 2, &["2|4", "3|5"]);
    assert_eq!(values(&after, "S")[2..], ["2|4", "3|5"]);
    assert_eq!([formula(&after, "S", "B3"), formula(&after, "S", "B4")], ["A3*2", ""]);
}

#[test]
fn formats_are_filled_down_but_a_highlight_is_not() {
    let before = workbook_with(&[("S", &["cost"])], |sheet| {
        let money = Format::new().set_num_format("0.00");
        sheet.write_column_with_format(1, 0, [1, 2], &money).unwrap();
        sheet.write_with_format(3, 0, 3, &money.set_background_color("FFFF00")).unwrap();
    });
    assert_has(&append(&before, 0, 1, &["4"]), FIRST, "<c r=\"A5\" s=\"1\"><v>4</v>");
}
